//! Lists of runs, search hits and pairs.

use fathom_trace::text::Segment;
use fathom_trace::{PairBasis, RunSummary, Span, StepPath, Unshown};
use serde::Serialize;
use specta::Type;

pub use fathom_store::{Change, KeptConnections, Page, Sort, SortKey};

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct RunPage {
    pub total: u64,
    /// The query has words to look for, so `search` has hits to show.
    pub has_text: bool,
    /// Question, answer and expected answer are clipped to a line.
    pub runs: Vec<RunSummary>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct SearchResults {
    /// Counts hits: texts that match, in runs that match the whole query.
    pub total: u64,
    pub hits: Vec<Hit>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Hit {
    pub run: String,
    pub step: Option<StepPath>,
    /// As after `in:`.
    pub field: String,
    pub snippet: String,
    /// The snippet again, with the matches marked.
    pub segments: Vec<Segment>,
    /// The first match; null in a field, and for a query of filters alone, whose hits are runs.
    pub span: Option<Span>,
    /// Set if that match is output which reached no model.
    pub unshown: Option<Unshown>,
    /// Clipped as in a list.
    pub summary: RunSummary,
}

/// One sample at two depths; `a` is the lower.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Pair {
    pub a: RunSummary,
    pub b: RunSummary,
    pub change: Change,
    pub basis: PairBasis,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Type)]
pub struct PairPage {
    /// Pairs with the change asked for. The four counts below cover every change.
    pub total: u64,
    pub broke: u64,
    pub fixed: u64,
    pub same: u64,
    pub unscored: u64,
    /// Broke, fixed, same, unscored; those with logs on both sides first.
    pub pairs: Vec<Pair>,
}
