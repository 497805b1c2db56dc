//! Files for spreadsheets, scripts, papers and colleagues.

use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, PartialEq, Eq, Deserialize, Type)]
pub struct ExportRequest {
    pub format: ExportFormat,
    /// Null for the format's usual content.
    pub content: Option<ExportContent>,
    pub query: String,
    /// Only this author's labels.
    pub author: Option<String>,
    /// The most examples of each code in a gallery; 10 if null.
    pub examples: Option<u32>,
    #[serde(default)]
    pub table: TableChoice,
}

/// What goes into the counts, and so into the gallery and the methods.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, Type)]
pub struct TableChoice {
    /// Empty for every code that some run has, the most frequent first.
    pub codes: Vec<String>,
    /// The factors to split by; null for the conditions.
    pub by: Option<Vec<String>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    /// Runs, steps, sub-calls, labels, verdicts or counts.
    Csv,
    Jsonl,
    /// Methods, counts and a gallery, or one of them.
    Markdown,
    Latex,
    /// For another study to merge: labels with their codebook, or the codebook alone.
    Exchange,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum ExportContent {
    Runs,
    /// Those of nested runs too.
    Steps,
    /// Sub-calls, at every level.
    Calls,
    Labels,
    /// Those that are no label's own.
    Notes,
    /// A yes or a no for each run and code that has one.
    Verdicts,
    Counts,
    Methods,
    Gallery,
    Codebook,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Packed {
    pub file: String,
    pub runs: u64,
    pub labels: u64,
    /// What was left out, and where an earlier pack was kept, in sentences.
    pub remarks: Vec<String>,
}
