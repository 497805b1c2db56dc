//! Runs that are like a code's examples.

use fathom_trace::text::Segment;
use fathom_trace::{Code, RunSummary, Span, StepPath};
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, Type)]
pub struct SimilarRequest {
    pub code: String,
    /// The runs to rank. Examples count wherever they are.
    #[serde(default)]
    pub query: String,
    /// Neither flags nor the habits that repeat them are used.
    #[serde(default)]
    pub without_flags: bool,
    /// The ids of runs to leave out.
    #[serde(default)]
    pub skipped: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct SimilarRun {
    pub run: String,
    /// One sentence.
    pub why: String,
}

/// The first of the runs with no verdict on a code. There are none until it has a "yes".
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Candidates {
    pub code: Code,
    pub yes: u32,
    pub no: u32,
    /// How many runs were ranked.
    pub total: u32,
    pub runs: Vec<Candidate>,
    /// The user's latest verdicts on runs that were found this way, oldest first.
    pub recent: Vec<bool>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Candidate {
    pub summary: RunSummary,
    pub condition: String,
    pub why: String,
    /// The parts of `why`, the weightiest first.
    pub reasons: Vec<String>,
    pub excerpt: Option<CandidateExcerpt>,
}

/// What shows one of a candidate's reasons, or else its answer.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct CandidateExcerpt {
    /// `note`, or as after `in:` in a query.
    pub field: String,
    pub step: Option<StepPath>,
    pub span: Option<Span>,
    pub segments: Vec<Segment>,
}
