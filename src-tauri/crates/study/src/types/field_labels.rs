//! A field of the user's files, taken as labels.

use fathom_trace::Code;
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, Type)]
pub struct FieldLabelsRequest {
    /// Named as in a query.
    pub field: String,
    pub query: String,
    /// A run with no value is a "no" for the field's codes. Otherwise it counts neither way.
    pub empty_means_no: bool,
}

/// What taking the field does.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Type)]
pub struct FieldLabels {
    pub field: String,
    pub author: String,
    /// The commonest first.
    pub codes: Vec<FieldCode>,
    /// The values that make no code, such as "none", and how many runs have one.
    pub negatives: Vec<String>,
    pub negative_runs: u32,
    /// Runs of the field's files that have no value.
    pub empty_runs: u32,
    /// Some labels came from this field before.
    pub is_repeat: bool,
    pub labels_added: u32,
    pub labels_removed: u32,
    /// Those that gain or lose a label or a "no".
    pub runs_changed: u32,
    pub summary: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct FieldCode {
    #[serde(flatten)]
    pub code: Code,
    /// It was not in the codebook.
    pub is_new: bool,
    /// As the files spell it.
    pub values: Vec<String>,
    pub runs: u32,
}
