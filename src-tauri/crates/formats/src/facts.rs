//! Gives the records of one file their ids, and the facts that joining and pairing need.

use std::collections::{HashMap, HashSet};

use fathom_trace::{
    Basis, Ending, EntryKind, Facts, Field, FileName, Harness, Key, Run, Settings, Step, normalise_answer,
    settings, short_id,
};

use crate::names::{self, PathHints};
use crate::record::Record;
use crate::table::known::RowIdentity;

/// Of an answer or an expected answer, when the two are compared word by word.
const MOST_WORDS: usize = 50_000;

pub struct Describer {
    path: String,
    hints: PathHints,
    shape: Option<Key>,
    file_name: Option<FileName>,
    occurrences: HashMap<Key, u32>,
    id_occurrences: HashMap<Key, u32>,
    /// Records' own settings, each with the same and the path's.
    completed: Recent<Settings>,
    /// The same for what a row's id is made from.
    identifying: Recent<String>,
}

/// What was made of the latest few settings. A file's rows share them, in runs or in turn.
#[derive(Default)]
struct Recent<T>(Vec<(Settings, T)>);

impl<T> Recent<T> {
    const KEPT: usize = 32;

    fn get_or_make(&mut self, settings: &Settings, make: impl FnOnce() -> T) -> &T {
        let at = self.0.iter().rposition(|(known, _)| known == settings).unwrap_or_else(|| {
            self.0.drain(..(self.0.len() + 1).saturating_sub(Self::KEPT));
            self.0.push((settings.clone(), make()));
            self.0.len() - 1
        });
        &self.0[at].1
    }
}

fn condition(held: &Settings) -> String {
    settings::IDENTIFYING.map(|name| held.value(name).unwrap_or_default()).join("\0")
}

/// How many earlier records have said the same.
fn count(seen: &mut HashMap<Key, u32>, sample: &str, answer: &str, condition: &str) -> u32 {
    let earlier = seen.entry(Key::of(&[sample, &normalise_answer(answer), condition])).or_default();
    std::mem::replace(earlier, *earlier + 1)
}

impl Describer {
    /// `shape` is that of a file which is read by a mapping.
    pub fn new(path: &str, shape: Option<Key>) -> Self {
        let (file_name, occurrences, id_occurrences, completed, identifying) = Default::default();
        let (path, hints) = (path.to_owned(), PathHints::of(path));
        Self { path, hints, shape, file_name, occurrences, id_occurrences, completed, identifying }
    }

    /// The record's id and facts. `is_alone` is whether the file holds no other record.
    pub fn describe(&mut self, record: &Record, is_alone: bool) -> (String, Facts) {
        let former_id = record.former.as_ref().map(|row| self.row_id(row));
        if let Some(name) = record.random_name.as_ref().filter(|_| self.file_name.is_none()) {
            self.path = names::before_word(&self.path, name).into();
            self.hints = PathHints::of(&self.path);
        }
        let mut facts = self.facts(record, is_alone);
        if record.kind == EntryKind::Row {
            let [sample, answer] = [&facts.sample, &facts.answer].map(|it| it.as_deref().unwrap_or_default());
            facts.occurrence = count(&mut self.occurrences, sample, answer, &condition(&facts.settings));
        } else if record.run.harness == Harness::Conversation && !record.has_own_steps {
            // Only if neither the log nor its path calls it anything else.
            let basis = facts.settings.get(settings::METHOD).map_or(Basis::Log, |method| method.basis);
            facts.settings.offer(settings::METHOD, "chat", basis);
        }
        facts.former_id = former_id;
        (record.row.as_ref().map_or_else(|| record.own_id(), |row| self.row_id(row)), facts)
    }

    fn row_id(&mut self, row: &RowIdentity) -> String {
        let condition = self.identifying.get_or_make(&row.settings, || {
            let mut held = row.settings.clone();
            names::complete_method(&mut held);
            self.hints.offer_every_guess(&mut held);
            condition(&held)
        });
        let occurrence = count(&mut self.id_occurrences, &row.said[0], &row.said[1], condition);
        short_id(&["row", &row.content, condition, &occurrence.to_string()])
    }

    fn settings_with_path(&mut self, own: &Settings) -> Settings {
        let complete = || {
            let mut completed = own.clone();
            names::complete_method(&mut completed);
            self.hints.offer_settings(&mut completed);
            completed
        };
        self.completed.get_or_make(own, complete).clone()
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
        let marked = self.hints.samples.first().filter(|_| self.hints.sample_is_marked);
        let id = sample.id.as_ref().or(marked).map(String::as_str);
        let file_name =
            self.file_name.get_or_insert_with(|| names::file_name(&self.path, id, is_alone)).clone();
        let is_unscored = !is_log && run.score.is_none();
        let submits = run.submitting_line().is_some();
        Facts {
            file_name,
            repeat_marks: self.hints.repeat_marks,
            shape: self.shape.or(record.shape),
            run_id: record.run_id.clone(),
            former_id: None,
            part_ids: record.part_ids.clone(),
            is_left_out: record.is_left_out,
            omits_answer: (record.omits_answer || submits) && run.answer.is_none(),
            overlap: run
                .answer
                .as_ref()
                .zip(sample.expected.as_ref())
                .filter(|_| is_unscored)
                .map(|(a, b)| overlap(a, &b.text)),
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
            parsed_answer: None,
            ending: if submits { Ending::Answered } else { run.ending },
            ending_detail: run.ending_detail.clone(),
            obstacles: run.obstacles(),
            score: run.score,
            seconds: run.seconds,
            ledger: run.ledger(),
            sub_call_count: run.sub_call_count() as u32,
            nested_run_count: run.nested_run_count() as u32,
            deepest_level: run.known_level().map(|level| level as u32),
            has_cut_output: run.has_cut_output() == Some(true),
            has_compacted_history: run.has_compacted_history(),
            steps: run.logged_steps().map(step_key).collect(),
            transcript: (!run.steps.is_empty()).then(|| transcript_key(run)),
            started: run.steps.first().and_then(|step| step.timestamp.clone()),
            occurrence: 0,
            is_flat: record.is_flat,
            parent: run.parent.clone(),
            is_demo: false,
        }
    }
}

fn overlap(answer: &str, expected: &str) -> f32 {
    let [a, b] = [answer, expected].map(str::to_lowercase);
    let words =
        |text| str::split(text, |c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).take(MOST_WORDS);
    let [a, b]: [HashSet<_>; 2] = [&a, &b].map(|text| words(text).collect());
    2.0 * a.intersection(&b).count() as f32 / (a.len() + b.len()).max(1) as f32
}

fn step_key(step: &Step) -> Key {
    let own = [&step.timestamp, &step.answer].map(|text| text.as_deref().unwrap_or_default());
    let cells = step.cells.iter().flat_map(|cell| [&*cell.code, &cell.stdout, &cell.stderr]);
    let replies = step.calls().map(|call| call.response.as_str());
    Key::of(&own.into_iter().chain([&*step.message]).chain(cells).chain(replies).collect::<Vec<_>>())
}

/// A hash of every text in its steps.
pub fn transcript_key(run: &Run) -> Key {
    let passages = run.step_passages();
    Key::of(
        &passages.iter().flat_map(|passage| [passage.place.field.scope(), passage.text]).collect::<Vec<_>>(),
    )
}
