//! Labels, flags and the codebook.

use fathom_trace::{Code, Label, LabelOrigin, Mark, Span, StepPath};
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, Type)]
pub struct NewLabel {
    pub run: String,
    pub code: String,
    pub step: Option<StepPath>,
    /// Text to look for in the step, or in the whole run if there is no step.
    pub quote: Option<String>,
    /// A selection made in the window, which stands in for `step` and `quote`.
    pub span: Option<Span>,
    pub note: Option<String>,
    /// The user if null.
    pub author: Option<String>,
    #[serde(default)]
    pub origin: LabelOrigin,
    /// The id of the note that it is made from.
    #[serde(default)]
    pub from_note: Option<String>,
}

/// A detector's suggestion of a code. It is no label until someone accepts it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct FlagView {
    pub run: String,
    pub code: String,
    /// A starting code, the name of a saved query, or a judge's model.
    pub detector: String,
    /// A model suggested it, and not a rule.
    pub is_judged: bool,
    /// Of a run's built-in flags, the lowest is the likeliest cause. Null for a symptom, and for any other flag.
    pub rank: Option<u32>,
    pub step: Option<StepPath>,
    pub quote: Option<String>,
    pub span: Option<Span>,
    /// A sentence that a person can check.
    pub evidence: String,
    /// How a built-in detector did on runs that it was not written from. Null for any other flag.
    pub reliability: Option<String>,
    pub state: FlagState,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum FlagState {
    Open,
    /// The user has labelled the run with its code.
    Accepted,
    Rejected,
}

/// What has been said of a run, besides its labels.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Type)]
pub struct RunReview {
    /// The user's name.
    pub author: String,
    pub flags: Vec<FlagView>,
    /// Everyone's, oldest first.
    pub marks: Vec<Mark>,
    /// The codes that came after the user's review, and have had no verdict of theirs since.
    pub recheck: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Codebook {
    pub codes: Vec<CodeView>,
    /// The keys that a code may have.
    pub keys: Vec<String>,
    /// How many starting codes are unused and can be dropped, and how many have been.
    pub droppable: u32,
    pub dropped: u32,
    /// The latest change that can be undone.
    pub last_change: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct CodeView {
    #[serde(flatten)]
    pub code: Code,
    pub usage: CodeUsage,
    /// Names that it had, and codes that were merged into it.
    pub former_names: Vec<String>,
    pub label_count: u32,
    pub examples: Vec<Label>,
    pub detectors: Vec<DetectorView>,
}

/// What a study makes of a code, in the order in which codes are offered.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum CodeUsage {
    /// It was made or reworded in this study, or by a colleague.
    Own,
    /// A starting code that has a label, a key or a detector of the user's.
    Used,
    /// A starting code that only flags have.
    Flagged,
    Unused,
    /// A starting code that is out of the codebook. A label brings it back.
    Dropped,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct CodeChoices {
    pub codes: Vec<CodeChoice>,
    /// The keys that a code may have, in the order in which they are given out.
    pub keys: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct CodeChoice {
    #[serde(flatten)]
    pub code: Code,
    pub usage: CodeUsage,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct DetectorView {
    pub name: String,
    /// A sentence, or for the user's own its query.
    pub rule: String,
    pub is_own: bool,
}

/// What is null stays as it is, or for a new code is chosen by Fathom.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, Type)]
pub struct CodeDraft {
    /// In any spelling: "Wrong tool" gives `wrong-tool`.
    pub name: Option<String>,
    pub title: Option<String>,
    pub definition: Option<String>,
    pub group: Option<String>,
    /// It is taken from any code that has it. Empty for none.
    pub key: Option<String>,
    pub colour: Option<u32>,
    pub retired: Option<bool>,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum CodebookChange {
    Add {
        draft: CodeDraft,
    },
    /// Also renames and retires.
    Edit {
        code: String,
        draft: CodeDraft,
    },
    Merge {
        code: String,
        into: String,
    },
    /// Moves some of a code's labels, by id, to a new code.
    Split {
        code: String,
        draft: CodeDraft,
        labels: Vec<String>,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct CodebookChanged {
    pub summary: String,
    /// The code that came of it.
    pub code: Code,
}

/// What a colleague's file brought.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Type)]
pub struct MergeReport {
    pub labels_added: u32,
    pub labels_changed: u32,
    pub labels_known: u32,
    /// Labels on runs that are not in the study. They are kept, and appear when their runs are imported.
    pub labels_waiting: u32,
    pub marks_added: u32,
    pub notes_added: u32,
    pub notes_changed: u32,
    /// Notes that the file removed. Each can be restored.
    pub notes_removed: Vec<String>,
    pub codes_added: Vec<String>,
    /// Changed later in the file than here.
    pub codes_changed: Vec<String>,
    /// Labels that the file took off. Each can be restored, with its note.
    pub labels_removed: Vec<String>,
    /// Notes, definitions and marks that lost to a later version, and are kept beside it.
    pub texts_kept: u32,
    pub authors: Vec<String>,
    pub summary: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct JudgeSuggestion {
    pub code: String,
    pub step: Option<StepPath>,
    pub quote: Option<String>,
    pub span: Option<Span>,
    /// The model's own words, which nothing checks.
    pub reason: String,
    /// The code was asked about, and the quote is evidence in the place cited. Only such a suggestion becomes a flag.
    pub verified: bool,
    /// Why it is not verified.
    pub problem: Option<String>,
}
