//! The reading map as a story stores it. Places are shares of the document's length, from 0 to 1.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::Attempt;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct ReadingPanel {
    pub attempt: Attempt,
    pub map: DocumentMap,
    /// Who was shown the marked passages.
    pub remark: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct DocumentMap {
    /// "25,105 characters"
    pub length: String,
    /// The main model's, and then that of all its helpers.
    pub rows: Vec<DocumentRow>,
    pub marks: Vec<DocumentMark>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct DocumentRow {
    pub name: String,
    /// "Shown 80%"
    pub share: String,
    pub parts: Vec<DocumentPart>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct DocumentPart {
    pub start: f64,
    pub end: f64,
    pub kind: PartKind,
    /// When it was shown, on its track's clock; null if that is not known.
    pub seconds: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum PartKind {
    Shown,
    /// Printed, and cut by the harness.
    Cut,
    /// Sent in a call that failed.
    Failed,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct DocumentMark {
    /// "The question"
    pub text: String,
    pub places: Vec<f64>,
    /// It was shown to no model.
    pub is_missed: bool,
}
