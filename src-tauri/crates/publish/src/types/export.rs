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
    /// The most examples of each code in a gallery.
    pub examples: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    /// Runs, steps, sub-calls or labels.
    Csv,
    Jsonl,
    /// Counts and a gallery, or one of them.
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
    Counts,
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
