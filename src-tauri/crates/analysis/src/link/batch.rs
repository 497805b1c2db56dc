//! The records of one table, one dataset or one folder of logs, cut down to what claims are made from.

use std::collections::HashMap;
use std::hash::Hash;

use fathom_trace::{Ending, Entry, Key, Settings, normalise_answer, settings};

use super::condition::{ModelFit, model_fit, own_settings_agree, settings_agree};
use super::key;

#[derive(Debug, Default)]
pub struct Batch {
    pub(super) files: Vec<File>,
    pub(super) conditions: Vec<Condition>,
    pub(super) briefs: Vec<Brief>,
    condition_numbers: HashMap<Key, usize>,
}

#[derive(Debug)]
pub(super) struct File {
    pub path: String,
    pub content: Key,
    pub shape: Option<Key>,
    pub repeat_marks: Key,
}

#[derive(Debug)]
pub(super) struct Condition {
    /// The identifying ones, but for the repeat.
    pub settings: Settings,
    /// The others that its records state.
    pub others: Settings,
    pub dataset: Option<String>,
    pub dataset_from_path: bool,
}

#[derive(Debug)]
pub(super) struct Brief {
    pub number: i64,
    pub id: Key,
    pub file: usize,
    pub condition: usize,
    pub repeat: Option<Key>,
    pub sample: Option<Box<str>>,
    pub path_samples: Box<[String]>,
    pub log_name: Option<Box<str>>,
    /// Normalised.
    pub answer: Option<Box<str>>,
    pub omits_answer: bool,
    pub failed: bool,
    pub started: Option<Box<str>>,
    pub question: Option<Key>,
    pub expected: Option<Key>,
    pub context: Option<Key>,
    pub context_chars: Option<u64>,
    pub run_id: Option<Key>,
    pub score: Option<f64>,
    pub overlap: Option<f32>,
    pub seconds: Option<f64>,
    pub tokens: Option<u64>,
}

impl Batch {
    /// Entries must come file by file, each in its own order. Those that stand apart are passed over.
    pub fn push(&mut self, entry: Entry) {
        let facts = entry.facts;
        if facts.stands_apart() {
            return;
        }
        if self.files.last().is_none_or(|file| file.content != entry.file_content || file.path != entry.path)
        {
            self.files.push(File {
                path: entry.path,
                content: entry.file_content,
                shape: facts.shape,
                repeat_marks: facts.repeat_marks,
            });
        }
        let names = settings::IDENTIFYING.into_iter().filter(|name| *name != settings::REPEAT);
        let stated: Vec<_> = names.filter_map(|name| Some((name, facts.settings.get(name)?))).collect();
        let is_other = |(name, _): &(&str, _)| facts.shape.is_some() && !settings::IDENTIFYING.contains(name);
        let others: Vec<_> = facts.settings.iter().filter(is_other).collect();
        let condition = key((&stated, &others, &facts.dataset, facts.dataset_from_path));
        let condition = *self.condition_numbers.entry(condition).or_insert_with(|| {
            let [settings, others] = [&stated, &others].map(|listed| {
                let mut held = Settings::default();
                listed.iter().for_each(|(name, setting)| held.offer(name, &setting.value, setting.basis));
                held
            });
            let dataset = facts.dataset.as_deref().map(str::to_lowercase);
            self.conditions.push(Condition {
                settings,
                others,
                dataset,
                dataset_from_path: facts.dataset_from_path,
            });
            self.conditions.len() - 1
        });
        self.briefs.push(Brief {
            number: entry.number,
            id: Key::of(&[&entry.id]),
            file: self.files.len() - 1,
            condition,
            repeat: facts.settings.value(settings::REPEAT).map(|repeat| Key::of(&[repeat])),
            sample: facts.sample.map(Into::into),
            path_samples: facts.path_samples.into(),
            log_name: facts.log_name.map(Into::into),
            answer: facts.answer.map(|answer| normalise_answer(&answer).into()),
            omits_answer: facts.omits_answer,
            failed: facts.ending == Ending::Error,
            started: facts.started.map(Into::into),
            question: facts.question_words,
            expected: facts.expected_values,
            context: facts.context,
            context_chars: facts.context_chars,
            run_id: facts.run_id.map(|id| Key::of(&[&id])),
            score: facts.score,
            overlap: facts.overlap,
            seconds: facts.seconds,
            tokens: facts.ledger.total().usage.map(|usage| usage.total()),
        });
    }

    /// A hash of all that claims on or by these logs are made from, with their numbers counted from `first`.
    pub fn into_evidence_of_logs(mut self, first: i64) -> Key {
        for brief in &mut self.briefs {
            // Only copies of tables are told by their times and tokens.
            (brief.number, brief.seconds, brief.tokens) = (brief.number - first, None, None);
        }
        key((self.files, self.conditions, self.briefs))
    }

    pub fn is_empty(&self) -> bool {
        self.briefs.is_empty()
    }

    /// The positions of the briefs under each key.
    pub(super) fn index<K: Eq + Hash>(&self, key: impl Fn(&Brief) -> Option<K>) -> HashMap<K, Vec<usize>> {
        let mut index: HashMap<K, Vec<usize>> = HashMap::new();
        for (position, brief) in self.briefs.iter().enumerate() {
            key(brief).into_iter().for_each(|key| index.entry(key).or_default().push(position));
        }
        index
    }
}

impl Condition {
    /// Whether two tables' rows could be of one run.
    pub fn is_like(&self, other: &Self) -> bool {
        self.fit(other) >= Some(ModelFit::Possible) && own_settings_agree(&self.others, &other.others)
    }

    /// None if the two cannot be of one run.
    pub fn fit(&self, other: &Self) -> Option<ModelFit> {
        let both_stated = !self.dataset_from_path && !other.dataset_from_path;
        let agree = settings_agree(&self.settings, &other.settings)
            && !differ(&self.others.value(settings::ARM), &other.others.value(settings::ARM))
            && !(both_stated && differ(&self.dataset, &other.dataset));
        Some(model_fit(&self.settings, &other.settings)).filter(|fit| agree && *fit != ModelFit::Different)
    }
}

/// Both are known, and they are not the same.
pub(super) fn differ<T: PartialEq>(a: &Option<T>, b: &Option<T>) -> bool {
    a.is_some() && b.is_some() && a != b
}
