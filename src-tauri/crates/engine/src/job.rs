//! What to run, and what is heard of it.

use std::collections::BTreeMap;

use fathom_trace::{ConfidenceBasis, Context, Ending, Protocol, Step, StepPath, Usage};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Budget, Compaction, Spent, Wording};

#[derive(Debug, Clone, Default)]
pub struct Job {
    pub question: Option<String>,
    pub context: Context,
    /// Fathom's own if absent.
    pub system_prompt: Option<String>,
    /// How the answer is handed in; through the `answer` dict if absent.
    pub protocol: Option<Protocol>,
    /// The logged run's, for all that the RLM loop says after the system prompt. Fathom's own if absent.
    pub wording: Option<Wording>,
    /// The REPL has no function that calls a model.
    pub has_no_helpers: bool,
    pub repl: ReplRules,
    /// Packages that the logged run imported and the sandbox lacks. The model is told of them.
    pub missing_packages: Vec<String>,
    pub limits: Limits,
    /// At depth 0, the RLM loop is one plain call.
    pub strategy: Strategy,
    pub options: Options,
    pub budget: Budget,
    /// Its money is what other runs have left. Running out is then no failure of its own, and it ends as cancelled.
    pub shares_its_dollars: bool,
    /// The same for its tokens.
    pub shares_its_tokens: bool,
    pub compaction: Option<Compaction>,
    pub fork: Option<Fork>,
    /// Past `limits.sub_calls` a call gets an error for its reply, and the run goes on to its answer.
    pub outlives_sub_calls: bool,
    /// This and the rest go into the log, and never to the model.
    pub parent: Option<String>,
    pub sample_id: Option<String>,
    pub dataset: Option<String>,
    pub expected: Option<String>,
    /// In place of the strategy's name.
    pub method: Option<&'static str>,
    pub settings: BTreeMap<String, String>,
}

/// Where the logged harness behaved otherwise than Fathom's loop does. Its faults may be what a re-run is to study.
#[derive(Debug, Clone, Default)]
pub struct ReplRules {
    /// Functions of the REPL or of Python that it did not have.
    pub undefined: Vec<String>,
    /// Python's functions that it had set to `None`.
    pub disabled: Vec<String>,
    /// `FINAL(x)` on a line of code is read as text, and hands in the letter x.
    pub reads_tags_in_code: bool,
    /// Calling `FINAL` or `FINAL_VAR` hands in nothing.
    pub ignores_tag_calls: bool,
    /// A `FINAL_VAR` of a missing variable hands in its error.
    pub takes_error_as_answer: bool,
}

impl Job {
    pub fn effective_strategy(&self) -> Strategy {
        match self.strategy {
            Strategy::Rlm if self.limits.depth == 0 => Strategy::Plain,
            strategy => strategy,
        }
    }

    /// The question, unless the context is that same text.
    pub fn own_question(&self) -> Option<&str> {
        self.question
            .as_deref()
            .filter(|question| *question != self.context.text && !question.trim().is_empty())
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Strategy {
    #[default]
    Rlm,
    Plain,
    Chunking,
    Rag,
    Vote,
    Refine,
    Branch,
}

impl Strategy {
    pub const ALL: [Self; 7] =
        [Self::Rlm, Self::Plain, Self::Chunking, Self::Rag, Self::Vote, Self::Refine, Self::Branch];

    pub fn name(self) -> &'static str {
        match self {
            Self::Rlm => "rlm",
            Self::Plain => "plain",
            Self::Chunking => "chunking",
            Self::Rag => "rag",
            Self::Vote => "vote",
            Self::Refine => "refine",
            Self::Branch => "branch",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|strategy| strategy.name().eq_ignore_ascii_case(name))
    }

    /// Its requests hold the whole context, which must then fit the window.
    pub fn sends_whole_context(self) -> bool {
        !matches!(self, Self::Rlm | Self::Chunking | Self::Rag)
    }
}

/// The settings of the strategies that run no code.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Options {
    /// Samples in each vote.
    pub votes: u32,
    /// How many passages `rag` answers from.
    pub passages: u32,
    /// The largest chunk, if it should be smaller than the window allows.
    pub chunk_chars: Option<u32>,
    /// The most rounds of `refine`.
    pub rounds: u32,
    pub confidence_by: ConfidenceBasis,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            votes: 5,
            passages: 8,
            chunk_chars: None,
            rounds: 5,
            confidence_by: ConfidenceBasis::SelfReported,
        }
    }
}

/// How the root run begins, before the model takes over.
#[derive(Debug, Clone, Default)]
pub struct Fork {
    pub replayed: Vec<Step>,
    /// The user's message for the step after those.
    pub edited: Option<String>,
}

/// Where a run stands.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct RerunStatus {
    /// The step that began last, at any level.
    pub step: Option<StepPath>,
    /// Null until a call has ended, and when the provider did not count it.
    pub last_call: Option<Usage>,
    /// The size of that step's request, where the strategy keeps a history.
    pub history_chars: Option<u64>,
    pub history_cap: Option<u64>,
    pub spent: Spent,
    /// It has an answer, if only a draft.
    pub has_answer: bool,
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

#[derive(Debug, Clone, PartialEq)]
pub enum Event {
    /// What the run is waiting for.
    Activity {
        step: Option<StepPath>,
        text: String,
    },
    /// A step's reply so far, or the end of a long one.
    Writing {
        step: StepPath,
        text: String,
    },
    Status(RerunStatus),
    /// A call was paid for. Its step's line comes later, so this is for [`crate::killed_ending`].
    Paid(String),
    /// Why the limit in dollars that the user gave cannot be held. No more calls are sent.
    Unpriced(String),
    /// Something that the user should know, though the run goes on.
    Warning(String),
}

/// How a run ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RunEnd {
    pub ending: Ending,
    pub answer: Option<String>,
    /// Why there is no answer.
    pub detail: Option<String>,
}

impl RunEnd {
    pub(crate) fn answered(ending: Ending, answer: String) -> Self {
        Self { ending, answer: Some(answer), detail: None }
    }

    pub(crate) fn stopped(ending: Ending, detail: impl ToString) -> Self {
        Self { ending, answer: None, detail: Some(detail.to_string()) }
    }
}
