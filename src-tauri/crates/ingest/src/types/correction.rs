//! Corrections that the user makes.

use fathom_trace::Amendment;
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, PartialEq, Eq, Deserialize, Type)]
pub struct NewCorrection {
    /// The runs that it matches now are corrected. A choice of scorer ignores it. If it is empty, a choice of
    /// score holds for runs that are imported later too.
    pub query: String,
    pub amendment: Amendment,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct CorrectionView {
    pub id: String,
    pub amendment: Amendment,
    /// What it does, in a sentence.
    pub summary: String,
    pub run_count: u32,
    /// Selects its runs; null for a choice of scorer, or of score for every file.
    pub query: Option<String>,
    pub created: String,
}
