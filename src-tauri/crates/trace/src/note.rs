//! Words about a run, with no code.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::StepPath;

/// It changes no count, and does not make its run reviewed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Note {
    pub id: String,
    pub run: String,
    pub text: String,
    /// A step, or a sub-call such as `3.2`.
    pub step: Option<StepPath>,
    pub quote: Option<String>,
    pub author: String,
    /// `author` is a model. Its quote was checked, and its words were not.
    pub is_by_model: bool,
    /// RFC 3339, in UTC.
    pub created: String,
}
