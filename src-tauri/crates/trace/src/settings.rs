//! A run's condition: an open map of settings, each with its basis.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use specta::Type;

pub const MODEL: &str = "model";
/// `rlm`, `plain` for a single model call, `chat` for messages and tool calls, or what the log calls it.
pub const METHOD: &str = "method";
/// What ran the loop, where that is not the reference library: `dspy`, `inspect`.
pub const FRAMEWORK: &str = "framework";
/// The depth allowed, which is not the depth reached.
pub const DEPTH: &str = "depth";
pub const MAX_STEPS: &str = "max_steps";
/// A short fingerprint of the system prompt.
pub const SYSTEM_PROMPT: &str = "system_prompt";
/// The name that the user's harness gave the condition.
pub const EXPERIMENT: &str = "experiment";
/// Which repeat or seed this is.
pub const REPEAT: &str = "repeat";
/// `yes` if the replies came from a script and not from a model.
pub const SCRIPTED: &str = "scripted";
/// `yes` for a re-run, which keeps it out of the experiment's conditions.
pub const RERUN: &str = "rerun";

pub const TEMPERATURE: &str = "temperature";
pub const MAX_TOKENS: &str = "max_tokens";
pub const TOP_P: &str = "top_p";
pub const REASONING_EFFORT: &str = "reasoning_effort";
/// The model that sub-calls go to.
pub const SUB_MODEL: &str = "sub_model";
/// The provider of a client that only sub-calls use. A log may state it, and show its model only in those calls.
pub const SUB_BACKEND: &str = "sub_backend";
/// A fingerprint of the message that the user put before the first turn.
pub const PROLOGUE: &str = "prologue";
/// How much of a cell's output the model is shown.
pub const MAX_OUTPUT_CHARS: &str = "max_output_chars";
/// The logged model that a re-run's model stands in for.
pub const SUBSTITUTE_FOR: &str = "substitute_for";
/// The scorer of the run that a re-run started from.
pub const SCORED_BY: &str = "scored_by";
/// Whose words a re-run's loop uses between turns, where its original has words of its own.
pub const WORDING: &str = "wording";
pub const LOGGED_WORDING: &str = "as logged";
/// `none` for a REPL with no function that calls a model.
pub const HELPERS: &str = "helpers";
/// What a re-run could not take over from its original.
pub const NOT_KEPT: &str = "not_kept";
/// The step at which a re-run leaves its parent, and a fingerprint of the edit if there is one.
pub const FORK: &str = "fork";
/// A fingerprint of the question, where a re-run changed it.
pub const QUESTION: &str = "question";
/// The same of its context.
pub const CONTEXT: &str = "context";
/// The window that the user gave, where it decides how text is cut.
pub const WINDOW: &str = "window";
pub const COMPACTION: &str = "compaction";
pub const VOTES: &str = "votes";
pub const PASSAGES: &str = "passages";
pub const EMBEDDER: &str = "embedder";
pub const CHUNK_CHARS: &str = "chunk_chars";
pub const ROUNDS: &str = "rounds";
pub const CONFIDENCE_BY: &str = "confidence_by";
/// The [`METHOD`] of a run that answers a question about the study, and is no part of its experiment.
pub const INVESTIGATION: &str = "fathom-ask";
/// The [`DATASET`] of runs that began with a new question and a file.
pub const NEW_QUESTIONS: &str = "new-questions";
/// Part of the sample, but a setting wherever conditions are told apart or corrected.
pub const DATASET: &str = "dataset";

/// What the columns say that the user mapped as the condition.
pub const CONDITION: &str = "condition";

/// The key or the columns under which a file keeps one arm's runs.
pub const ARM: &str = "arm";
/// The words of their folders, or of their files' names, where nothing else tells runs of one sample apart.
pub const FOLDER: &str = "folder";
pub const FILE: &str = "file";

/// The settings that tell one result row from another that reads the same. Row ids hash them, in this order.
pub const IDENTIFYING: [&str; 7] = [MODEL, METHOD, DEPTH, MAX_STEPS, TEMPERATURE, REPEAT, EXPERIMENT];

/// These name a run and do not change how it behaves.
pub const BOOKKEEPING: [&str; 7] = [EXPERIMENT, REPEAT, RERUN, SCRIPTED, SUBSTITUTE_FOR, SCORED_BY, NOT_KEPT];

/// These change how a run behaves, though few experiments vary them.
pub const TUNING: [&str; 6] = [SYSTEM_PROMPT, PROLOGUE, MAX_TOKENS, TOP_P, REASONING_EFFORT, SUB_MODEL];

/// What can be changed in a re-run. Two re-runs that differ in one of these are never repeats of each other.
pub const OF_THE_LAB: [&str; 18] = [
    SYSTEM_PROMPT,
    WORDING,
    HELPERS,
    TOP_P,
    REASONING_EFFORT,
    MAX_TOKENS,
    SUB_MODEL,
    FORK,
    QUESTION,
    CONTEXT,
    WINDOW,
    COMPACTION,
    VOTES,
    PASSAGES,
    EMBEDDER,
    CHUNK_CHARS,
    ROUNDS,
    CONFIDENCE_BY,
];

/// The value of [`SYSTEM_PROMPT`] for a prompt's text.
pub fn fingerprint(prompt: &str) -> String {
    crate::short_id(&[prompt])[..6].into()
}

/// A model's name, whichever case and separators it was written with. `heron-2.5` is `Heron_2-5`, and is not `heron-25`.
pub fn model_spelling(name: &str) -> String {
    name.trim().to_lowercase().replace(['.', '_', ' '], "-")
}

/// Whether two values of the setting `name` mean the same.
pub fn are_equal(name: &str, a: &str, b: &str) -> bool {
    a == b || ([MODEL, SUB_MODEL].contains(&name) && model_spelling(a) == model_spelling(b))
}

/// Where a setting came from, weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    Path,
    Results,
    Log,
    User,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Setting {
    pub value: String,
    pub basis: Basis,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings(BTreeMap<String, Setting>);

impl Settings {
    /// Sets `name`, unless it already has a value whose basis is at least as strong.
    pub fn offer(&mut self, name: &str, value: impl Into<String>, basis: Basis) {
        if self.0.get(name).is_none_or(|held| held.basis < basis) {
            self.0.insert(name.to_owned(), Setting { value: value.into(), basis });
        }
    }

    /// Changes the value, if there is one, and keeps its basis.
    pub fn respell(&mut self, name: &str, value: &str) {
        self.0.get_mut(name).into_iter().for_each(|held| value.clone_into(&mut held.value));
    }

    pub fn remove(&mut self, name: &str) {
        self.0.remove(name);
    }

    pub fn offer_all(&mut self, other: &Self) {
        other.iter().for_each(|(name, setting)| self.offer(name, &setting.value, setting.basis));
    }

    pub fn get(&self, name: &str) -> Option<&Setting> {
        self.0.get(name)
    }

    pub fn value(&self, name: &str) -> Option<&str> {
        self.get(name).map(|setting| setting.value.as_str())
    }

    pub fn number(&self, name: &str) -> Option<u32> {
        self.value(name)?.parse().ok()
    }

    pub fn is_investigation(&self) -> bool {
        self.value(METHOD) == Some(INVESTIGATION)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.0.values_mut().map(|setting| &mut setting.value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Setting)> {
        self.0.iter().map(|(name, setting)| (name.as_str(), setting))
    }
}
