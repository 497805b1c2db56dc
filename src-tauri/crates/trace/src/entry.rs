//! What joining and pairing need to know of a record, without its text.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Ending, Key, Settings, TokenTotal};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum EntryKind {
    Log,
    Row,
    Sample,
}

/// A logged run, result row or dataset sample, as seen at one path.
#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    /// The store's number for it, which depends on import order and so decides nothing.
    pub number: i64,
    pub id: String,
    pub kind: EntryKind,
    pub path: String,
    /// The hash of the whole file's content.
    pub source: Key,
    /// Counts records of its kind in the file, from 0.
    pub position: u32,
    pub facts: Facts,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    pub sample: Option<String>,
    /// The id was written as a JSON string, where `1` and `"1"` could be two samples.
    pub sample_is_text: bool,
    /// Ids that a log's path may be naming, likeliest first.
    pub path_samples: Vec<String>,
    /// The first of `path_samples` was marked as an id, as in `sample_7`.
    pub path_sample_is_marked: bool,
    pub dataset: Option<String>,
    pub dataset_from_path: bool,
    /// The path without its condition, equal for sibling files of one experiment.
    pub family: String,
    pub settings: Settings,
    /// The log file that a row names.
    pub log_name: Option<String>,
    pub question: Option<Key>,
    pub expected: Option<Key>,
    /// The expected answer's normalised values, hashed.
    pub expected_values: Option<Key>,
    pub context: Option<Key>,
    pub context_chars: Option<u64>,
    pub context_chunks: Option<Key>,
    pub system_prompt: Option<Key>,
    pub answer: Option<String>,
    pub ending: Ending,
    pub ending_detail: Option<String>,
    pub score: Option<f64>,
    pub seconds: Option<f64>,
    pub tokens: TokenTotal,
    pub step_count: u32,
    pub sub_call_count: u32,
    pub nested_run_count: u32,
    pub deepest_level: Option<u32>,
    /// The first step's timestamp, as written.
    pub started: Option<String>,
    /// Counts earlier rows of its file that say the same.
    pub occurrence: u32,
    /// It came from CSV, which rounds numbers and has no header of settings.
    pub is_flat: bool,
    pub parent: Option<String>,
}

/// The evidence that joined a row to a log or to a dataset's sample, strongest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum JoinBasis {
    /// The row names the log's file.
    FileName,
    /// Both state the same sample id.
    SampleId,
    /// The log's path names the row's sample and condition.
    Path,
    /// Both hold the same answers in the same order.
    Order,
}

/// How surely two runs are of one sample.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum PairBasis {
    Confirmed,
    Probable,
}
