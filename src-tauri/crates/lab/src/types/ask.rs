//! Asking a model about the study.

use fathom_engine::Budget;
use fathom_trace::{RunSummary, Span, Stop};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::ModelChoice;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum AskMode {
    /// Simple if the runs fit one request, and else recursive.
    #[default]
    Auto,
    /// The runs are written out in one request.
    Simple,
    /// The model reads the runs through code.
    Recursive,
}

/// Which runs a question is about, and how the model is to read them.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, Type)]
pub struct AskScope {
    pub query: String,
    pub mode: AskMode,
    /// The model's window in tokens.
    pub window: Option<u64>,
}

#[derive(Debug, Clone, Default, Deserialize, Type)]
pub struct AskRequest {
    pub question: String,
    pub scope: AskScope,
    pub model: ModelChoice,
    pub max_steps: Option<u32>,
    /// For `llm_query` and its like, all together.
    pub max_calls: Option<u32>,
    pub budget: Option<Budget>,
    /// In place of the budget's own.
    pub max_dollars: Option<f64>,
}

/// What asking would do.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct AskPlan {
    pub runs: u64,
    /// Never `auto`.
    pub mode: AskMode,
    /// A sentence that names the mode, and says why it is that one.
    pub reason: String,
}

/// A question about the study, and its answer as checked against the study now.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Investigation {
    /// The id of the run that did the work.
    pub run: String,
    pub question: String,
    /// As the model wrote it. Null if it gave none.
    pub answer: Option<String>,
    /// The answer again, with its citations apart.
    pub parts: Vec<AnswerPart>,
    pub citations: Vec<Citation>,
    /// A sentence on how many of them were verified.
    pub evidence: String,
    /// The cited runs that are in the study, once each.
    pub cited_runs: Vec<String>,
    /// Cut after 200 characters.
    pub query: String,
    /// How many runs matched it then.
    pub run_count: Option<u32>,
    pub mode: AskMode,
    pub mode_reason: Option<String>,
    /// Why it stopped without an answer.
    pub ending_detail: Option<String>,
    /// Why the reply that holds the answer ended early.
    pub stop: Option<Stop>,
    pub summary: RunSummary,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum AnswerPart {
    Text {
        text: String,
    },
    /// A place in `citations`, from 0.
    Citation {
        index: u32,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Citation {
    /// The whole id if the study has the run, and else what the model wrote.
    pub run: String,
    /// As cited; where none was, the step that holds the quote.
    pub step: Option<String>,
    pub quote: Option<String>,
    /// The quote stands in that run and step. This does not say that it supports the claim.
    pub verified: bool,
    /// Why it is not verified.
    pub problem: Option<String>,
    /// Where a verified quote stands, unless it runs across a message's prose and code.
    pub span: Option<Span>,
    /// Clipped as in a list. Null if the study has no such run.
    pub summary: Option<RunSummary>,
}
