//! Failure codes, and their application to runs.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Span, StepPath};

/// A failure category in the codebook.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Code {
    /// As typed in queries and commands: `format-collapse`.
    pub name: String,
    pub title: String,
    pub definition: String,
    pub group: String,
    /// The one character that applies it in the window.
    pub key: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Label {
    pub id: String,
    pub run: String,
    pub code: String,
    /// A step, or a sub-call such as `3.2`.
    pub step: Option<StepPath>,
    pub quote: Option<String>,
    /// Where the quote stands now.
    pub span: Option<Span>,
    /// Its run, step or quote can no longer be found.
    pub detached: bool,
    pub note: Option<String>,
    pub author: String,
    /// RFC 3339, in UTC.
    pub created: String,
}
