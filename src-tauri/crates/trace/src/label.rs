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
    /// Its place in the palette of codes.
    pub colour: u32,
    /// It keeps its labels, and is no longer offered or flagged.
    pub retired: bool,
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
    /// It is pinned to its code as an example.
    pub is_example: bool,
    pub origin: LabelOrigin,
    /// The id of the note that it was made from.
    pub from_note: Option<String>,
}

/// How a verdict on a code came about. All but a review speak of that code alone, on a run that was picked for it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum LabelOrigin {
    /// The author read the run.
    #[default]
    Review,
    /// A note was put under the code.
    Note,
    /// Fathom suggested the run, as it is like the code's examples.
    Suggestion,
    /// It was a field of the user's files.
    Field,
}

impl LabelOrigin {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Review => "review",
            Self::Note => "note",
            Self::Suggestion => "suggestion",
            Self::Field => "field",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        [Self::Review, Self::Note, Self::Suggestion, Self::Field].into_iter().find(|it| it.name() == name)
    }
}

/// What an author says of a run, short of a label.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Remark {
    /// They read it, so a code that was in the codebook and that they did not apply is absent.
    Reviewed,
    /// Their "no" for one code. A label of their own outweighs it.
    Absent {
        code: String,
        #[serde(default)]
        origin: LabelOrigin,
    },
    ScoreIsWrong {
        /// Their verdict: the opposite of the score that they saw. The study fills it in.
        #[serde(default)]
        is_right: Option<bool>,
    },
    DecisiveStep {
        step: StepPath,
        /// Absent where the step is the author's judgement.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        tested: Option<StepTest>,
    },
    FlagRejected {
        code: String,
    },
    /// Settles a disagreement among authors.
    Ruling {
        code: String,
        applies: bool,
    },
    /// The passages of the input that the answer rests on. An author's last list holds for all runs of the sample.
    Evidence {
        passages: Vec<EvidencePassage>,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct EvidencePassage {
    pub quote: String,
    /// Where it was selected, in UTF-16 units, in case the input has it twice. None means any place that has it.
    pub start: Option<u32>,
}

/// The forks that showed a step to be decisive: those from it or an earlier step, and those from later ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct StepTest {
    pub right_before: u32,
    pub tries_before: u32,
    pub right_after: u32,
    pub tries_after: u32,
    /// They had another model than the run, or other settings.
    pub is_changed: bool,
}

impl Remark {
    pub fn code(&self) -> Option<&str> {
        match self {
            Self::Absent { code, .. } | Self::FlagRejected { code } | Self::Ruling { code, .. } => Some(code),
            Self::Reviewed
            | Self::ScoreIsWrong { .. }
            | Self::DecisiveStep { .. }
            | Self::Evidence { .. } => None,
        }
    }

    pub fn code_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Absent { code, .. } | Self::FlagRejected { code } | Self::Ruling { code, .. } => Some(code),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Mark {
    pub run: String,
    pub author: String,
    pub remark: Remark,
    /// It was taken back. It is kept, so that a colleague's copy learns of that.
    pub removed: bool,
    /// RFC 3339, in UTC.
    pub changed: String,
    /// For a review or a "no", the id of the list of codes that it speaks of.
    #[serde(default)]
    pub codebook: Option<String>,
}

/// With a code, it is a detector: the runs that match are flagged.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct SavedQuery {
    pub name: String,
    pub query: String,
    pub code: Option<String>,
}

/// Words that lost in a merge, as another version was changed later. They stay in sight until they are dismissed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct ReplacedText {
    pub id: String,
    pub kind: ReplacedKind,
    /// A label's or a note's id, a code's name or a run's id, as `kind` says.
    pub subject: String,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum ReplacedKind {
    Note,
    Definition,
    Mark,
}
