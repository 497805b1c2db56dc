//! What a study holds, in counts.

use serde::Serialize;
use specta::Type;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Status {
    pub name: String,
    pub folder: String,
    pub runs: u64,
    pub sources: u64,
    pub labels: u64,
    /// The demo's part of those three. Null unless the study has both the demo and runs of its own.
    pub demo: Option<DemoCounts>,
    /// The name that new labels get.
    pub author: String,
    pub is_read_only: bool,
    /// Why the latest backup of the edits failed.
    pub backup_failure: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
pub struct DemoCounts {
    pub runs: u64,
    pub sources: u64,
    pub labels: u64,
}

/// Counts of the demo's runs that fit a query.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
pub struct DemoShare {
    pub shown: u32,
    /// The query did not ask for them.
    pub left_out: u32,
}
