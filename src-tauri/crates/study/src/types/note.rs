//! Notes, and the board on which they become codes.

use fathom_trace::text::Segment;
use fathom_trace::{Code, Note, Span, StepPath};
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, Type)]
pub struct NewNote {
    pub run: String,
    pub text: String,
    pub step: Option<StepPath>,
    /// Text to look for in the step, or in the whole run if there is no step.
    pub quote: Option<String>,
    /// A selection made in the window, which stands in for `step` and `quote`.
    pub span: Option<Span>,
    /// The user if null.
    pub author: Option<String>,
}

/// A note in its opened run.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct PlacedNote {
    #[serde(flatten)]
    pub note: Note,
    /// Where the quote stands now.
    pub span: Option<Span>,
    /// Its step or quote can no longer be found.
    pub detached: bool,
}

/// The notes of some runs, those of labels included.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Board {
    /// Oldest first.
    pub notes: Vec<NoteCard>,
    /// Of notes that feed no code yet: a model's groups, and then those of the remaining notes' words.
    pub groups: Vec<NoteGroup>,
    /// Everyone with a note on these runs, whoever was asked for.
    pub authors: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct NoteCard {
    #[serde(flatten)]
    pub note: Note,
    /// It is a label's own note, and has that label's id.
    pub is_of_label: bool,
    pub sample: Option<String>,
    pub condition: String,
    /// Its text, with the words marked that put it in its group. Empty if none did.
    pub marked: Vec<Segment>,
    /// The codes that it feeds.
    pub codes: Vec<NoteCode>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct NoteCode {
    pub code: String,
    /// The id of the label that it became.
    pub label: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct NoteGroup {
    /// A name for its code: the words that its notes share, or the model's.
    pub title: String,
    pub definition: Option<String>,
    /// Null where Fathom grouped them by their words.
    pub model: Option<String>,
    pub notes: Vec<String>,
}

/// Makes a label of each note.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, Type)]
pub struct NoteSorting {
    pub notes: Vec<String>,
    /// A code's name or title. If there is no such code, it is made.
    pub code: String,
    /// For a new code.
    pub definition: Option<String>,
    /// The user if null.
    pub author: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct NotesSorted {
    pub code: Code,
    pub is_new_code: bool,
    /// The ids of the new labels. A note that fed the code already gives none.
    pub labels: Vec<String>,
    pub summary: String,
}
