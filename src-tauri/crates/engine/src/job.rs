//! What to run, and what is heard of it.

use fathom_trace::{Context, Ending, Protocol, StepPath};

#[derive(Debug, Clone, Default)]
pub struct Job {
    pub question: Option<String>,
    pub context: Context,
    /// Fathom's own if absent.
    pub system_prompt: Option<String>,
    /// How the answer is handed in; through the `answer` dict if absent.
    pub protocol: Option<Protocol>,
    pub limits: Limits,
    /// This and the rest go into the log, and never to the model.
    pub parent: Option<String>,
    pub sample_id: Option<String>,
    pub dataset: Option<String>,
    pub expected: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    /// 0 is one plain call, 1 allows plain helpers, 2 one layer of nested runs, and so on.
    pub depth: u32,
    /// For each run of the tree. An answer is then asked for in one more step.
    pub steps: u32,
    /// For the whole tree.
    pub sub_calls: usize,
    /// For the prompts of all sub-calls together, which are held in memory and logged.
    pub sub_call_bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { depth: 1, steps: 30, sub_calls: 1000, sub_call_bytes: 200_000_000 }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Event {
    /// What the run is waiting for.
    Activity { step: Option<StepPath>, text: String },
    /// A step's whole reply so far.
    Writing { step: StepPath, text: String },
}

/// How a run ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Outcome {
    pub ending: Ending,
    pub answer: Option<String>,
    /// Why there is no answer.
    pub detail: Option<String>,
}

impl Outcome {
    pub(crate) fn answered(ending: Ending, answer: String) -> Self {
        Self { ending, answer: Some(answer), detail: None }
    }

    pub(crate) fn stopped(ending: Ending, detail: impl ToString) -> Self {
        Self { ending, answer: None, detail: Some(detail.to_string()) }
    }
}
