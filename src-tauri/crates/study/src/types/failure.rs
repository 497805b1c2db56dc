//! Why runs failed: one run's likeliest cause, and the causes of many.

use fathom_analysis::habits::HabitComparison;
use fathom_trace::{CauseBasis, Span, StepPath};
use serde::Serialize;
use specta::Type;

/// A wrong run's likeliest cause. It is a suggestion unless its basis is a label.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct RunCause {
    pub code: String,
    pub title: String,
    pub definition: String,
    pub basis: CauseBasis,
    /// A label's author, a detector's code, a judge's model, or a saved query's name.
    pub by: String,
    pub step: Option<StepPath>,
    pub quote: Option<String>,
    pub span: Option<Span>,
    /// A flag's sentence, which a person can check. It is never a label's note.
    pub evidence: Option<String>,
}

fathom_redact::texts! {
    RunCause { code, title, definition, by, quote, evidence } except { basis, step, span };
}

/// Each wrong run is counted once: under its likeliest cause, or as unexplained.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Failures {
    pub scored: u32,
    pub wrong: u32,
    /// The wrong runs that have some credit.
    pub partly_right: u32,
    /// The wrong runs whose cause is a label.
    pub confirmed: u32,
    /// The unexplained runs that have no logged steps.
    pub without_steps: u32,
    /// Who says so, in a few words: "Suggested by rules; 12 confirmed".
    pub basis: String,
    /// The commonest first.
    pub causes: Vec<FailureRow>,
    pub unexplained: FailureRow,
    /// Codes on runs of which they are not the likeliest cause: symptoms, second causes, and trouble in right runs.
    pub also_seen: Vec<FailureRow>,
    /// The ways to divide the counts by condition, the most telling first.
    pub splits: Vec<Split>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct FailureRow {
    /// Null for the unexplained.
    pub code: Option<String>,
    pub title: String,
    pub description: String,
    pub count: u32,
    /// Its runs that are labelled with its code.
    pub confirmed: u32,
    /// Selects its runs.
    pub query: String,
    /// For each split, a count for each column.
    pub counts: Vec<Vec<u32>>,
    /// The best examples first: confirmed, and with logged steps.
    #[serde(skip)]
    pub runs: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Split {
    /// "Depth", or "Condition".
    pub title: String,
    pub columns: Vec<SplitColumn>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct SplitColumn {
    pub label: String,
    /// Null if its conditions have several.
    pub colour: Option<u32>,
    /// Selects its conditions. With a row's query, it selects the runs of their cell.
    pub query: String,
    pub scored: u32,
    pub wrong: u32,
}

/// Why two sides score differently.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ComparisonReasons {
    /// Side B's wrong runs, in the pairs where it is right less often than A. Without repeats, those that broke.
    pub broke: Setbacks,
    /// The same of side A.
    pub fixed: Setbacks,
    pub habits: HabitComparison,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Setbacks {
    pub pairs: u32,
    /// Why `pairs` is more than the comparison's count of those that broke or were fixed, if it is.
    pub note: Option<String>,
    pub failures: Failures,
}
