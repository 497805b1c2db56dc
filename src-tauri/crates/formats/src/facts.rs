//! Gives the records of one file their ids, and the facts that joining and pairing need.

use std::collections::HashMap;

use fathom_trace::{
    Basis, EntryKind, Facts, Field, Harness, Key, Run, Step, normalise_answer, settings, short_id,
};

use crate::names::{self, PathHints};
use crate::record::Record;

pub struct Describer {
    hints: PathHints,
    occurrences: HashMap<Key, u32>,
    unmapped_occurrences: HashMap<Key, u32>,
    answers_so_far: Key,
    /// The last record's own settings, and the same with the path's: most rows of a file share them.
    completed: Option<(settings::Settings, settings::Settings)>,
}

impl Describer {
    pub fn new(path: &str) -> Self {
        Self {
            hints: PathHints::of(path),
            occurrences: HashMap::new(),
            unmapped_occurrences: HashMap::new(),
            answers_so_far: Key(0),
            completed: None,
        }
    }

    /// The record's id and facts. `is_alone` is whether the file holds no other record.
    pub fn describe(&mut self, record: &Record, is_alone: bool) -> (String, Facts) {
        let mut facts = self.facts(record, is_alone);
        let sample = facts.sample.as_deref().unwrap_or_default();
        let answer = normalise_answer(facts.answer.as_deref().unwrap_or_default());
        self.answers_so_far = Key::of(&[&self.answers_so_far.0.to_string(), sample, &answer]);
        facts.answers_so_far = self.answers_so_far;
        if record.kind != EntryKind::Row {
            if record.run.harness == Harness::Conversation {
                // Only if neither the log nor its path calls it anything else.
                let basis = facts.settings.get(settings::METHOD).map_or(Basis::Log, |method| method.basis);
                facts.settings.offer(settings::METHOD, "chat", basis);
            }
            return (record.own_id(), facts);
        }
        let (id, occurrence) = row_id(&mut self.occurrences, record, &record.run, &facts.settings);
        facts.occurrence = occurrence;
        let Some(unmapped) = &record.unmapped else { return (id, facts) };
        let settings = self.settings_with_path(&unmapped.settings);
        (row_id(&mut self.unmapped_occurrences, record, unmapped, &settings).0, facts)
    }

    fn settings_with_path(&mut self, own: &settings::Settings) -> settings::Settings {
        if let Some((_, completed)) = self.completed.as_ref().filter(|(last, _)| last == own) {
            return completed.clone();
        }
        let mut completed = own.clone();
        names::complete_method(&mut completed);
        self.hints.offer_settings(&mut completed);
        self.completed.insert((own.clone(), completed)).1.clone()
    }

    fn facts(&mut self, record: &Record, is_alone: bool) -> Facts {
        let (run, sample) = (&record.run, &record.run.sample);
        let is_log = record.kind == EntryKind::Log;
        // Fathom names the file of a re-run or an investigation, so its path says nothing of the experiment.
        let path_speaks = run.parent.is_none() && !run.settings.is_investigation();
        let named_dataset = run.settings.value(settings::EXPERIMENT).and_then(names::benchmark);
        let named_dataset = named_dataset.or_else(|| self.hints.dataset.clone()).filter(|_| path_speaks);
        let path_names_sample = is_log && path_speaks && sample.id.is_none();
        let plain_context = sample.context.as_ref().filter(|context| !context.is_json);
        let measured_chars = || plain_context.map(|context| context.text.chars().count() as u64);
        Facts {
            sample: sample.id.clone(),
            path_samples: if path_names_sample { self.hints.samples.clone() } else { Vec::new() },
            path_sample_is_marked: path_names_sample && is_alone && self.hints.sample_is_marked,
            dataset_from_path: sample.dataset.is_none(),
            dataset: sample.dataset.clone().or(named_dataset),
            family: self.hints.family.clone(),
            settings: if path_speaks { self.settings_with_path(&run.settings) } else { run.settings.clone() },
            fields: run.fields.clone(),
            log_name: record.log_name.clone(),
            question: sample.question.as_deref().map(|text| Field::Question.key(text)),
            question_words: sample.question.as_deref().map(|text| Key::of(&[&normalise_answer(text)])),
            expected: sample.expected.as_ref().map(|expected| Field::Expected.key(&expected.text)),
            expected_values: sample.expected.as_ref().map(|expected| Key::of(&[&expected.normalised()])),
            context: sample.context.as_ref().map(|context| Field::Context.key(&context.text)),
            context_chars: sample.context_size.as_ref().map(|size| size.chars).or_else(measured_chars),
            context_chunks: sample
                .context_size
                .as_ref()
                .and_then(|size| Some(Key::of(&[size.chunks.as_ref()?]))),
            system_prompt: run.system_prompt.as_deref().map(|text| Field::SystemPrompt.key(text)),
            answer: run.answer.clone(),
            ending: run.ending,
            ending_detail: run.ending_detail.clone(),
            score: run.score,
            seconds: run.seconds,
            ledger: run.ledger(),
            sub_call_count: run.sub_call_count() as u32,
            nested_run_count: run.nested_run_count() as u32,
            deepest_level: (!run.steps.is_empty() && !run.omits_sub_calls())
                .then(|| run.deepest_level() as u32),
            steps: run.logged_steps().map(step_key).collect(),
            transcript: (!run.steps.is_empty()).then(|| transcript_key(run)),
            started: run.steps.first().and_then(|step| step.timestamp.clone()),
            occurrence: 0,
            answers_so_far: Key(0),
            columns: record.columns.clone(),
            is_flat: record.is_flat,
            parent: run.parent.clone(),
        }
    }
}

/// The id, and how many earlier rows have said the same.
fn row_id(
    seen: &mut HashMap<Key, u32>,
    record: &Record,
    run: &Run,
    held: &settings::Settings,
) -> (String, u32) {
    let sample = run.sample.id.as_deref().unwrap_or_default();
    let answer = normalise_answer(run.answer.as_deref().unwrap_or_default());
    let condition = settings::IDENTIFYING.map(|name| held.value(name).unwrap_or_default()).join("\0");
    let earlier = seen.entry(Key::of(&[sample, &answer, &condition])).or_default();
    let occurrence = std::mem::replace(earlier, *earlier + 1);
    (short_id(&["row", &record.identity, &condition, &occurrence.to_string()]), occurrence)
}

fn step_key(step: &Step) -> Key {
    let own = [&step.timestamp, &step.answer].map(|text| text.as_deref().unwrap_or_default());
    let cells = step.cells.iter().flat_map(|cell| [&*cell.code, &cell.stdout, &cell.stderr]);
    let replies = step.calls().map(|call| call.response.as_str());
    Key::of(&own.into_iter().chain([&*step.message]).chain(cells).chain(replies).collect::<Vec<_>>())
}

fn transcript_key(run: &Run) -> Key {
    let passages = run.step_passages();
    Key::of(
        &passages.iter().flat_map(|passage| [passage.place.field.scope(), passage.text]).collect::<Vec<_>>(),
    )
}
