//! Importing.

use fathom_trace::Problem;
use serde::{Deserialize, Serialize};
use specta::Type;

use super::MappingChange;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum ImportPhase {
    /// Another import is at work on this study.
    Waiting,
    Copying,
    Reading,
    Joining,
    /// The runs are in the study by now, and cancelling only puts this off.
    Flagging,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct ImportProgress {
    pub phase: ImportPhase,
    pub path: Option<String>,
    /// Bytes of this phase; `total` is 0 where unknown.
    pub done: u64,
    pub total: u64,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Type)]
pub struct ImportReport {
    /// Files that were recognised and read, now or earlier.
    pub files: u64,
    pub runs_added: u64,
    /// Bad lines, files that were skipped, and joins left open.
    pub problems: Vec<Problem>,
    pub read: Vec<FileReport>,
    pub skipped: Vec<SkippedFile>,
    /// All of those by kind, the ones that were read first.
    pub kinds: Vec<FileKind>,
    /// The skipped files that may hold runs.
    pub unknown_tables: Vec<String>,
    /// What the paths of its data files begin with: their folder, or the only one's path.
    pub within: String,
    pub cancelled: bool,
}

/// The sources in one folder, as they are read now.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ImportSummary {
    /// Selects their runs.
    pub query: String,
    /// Those of the datasets among them.
    pub samples: u64,
    pub kinds: Vec<FileKind>,
    pub questions: Vec<Question>,
    /// Bad lines, and joins left open.
    pub problems: Vec<Problem>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Type)]
pub struct FileReport {
    pub path: String,
    /// Its name for people, such as "RLM log", "Inspect log" or "results table".
    pub format: String,
    /// The study held this content at this path already.
    pub unchanged: bool,
    pub logged_runs: u64,
    pub rows: u64,
    pub samples: u64,
    /// Its runs that have a result row, or its rows that have a log.
    pub joined: u64,
    /// Its runs or rows that another file also holds, and that count once.
    pub twins: u64,
    /// Its runs or rows that a dataset gave a question and context, or its samples that were so used.
    pub with_dataset: u64,
    /// The above in a sentence.
    pub summary: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct SkippedFile {
    pub path: String,
    pub reason: String,
    pub state: FileState,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum FileState {
    Read,
    /// It has records, though no answer, score or steps were found. A mapping could read it.
    MayHoldRuns,
    /// It is missing, damaged, past a limit, or data in a form that Fathom does not read.
    Unreadable,
    /// The user said that it holds no runs.
    LeftOut,
    /// Means and counts over runs.
    Totals,
    /// Code, pictures, notes and settings.
    Other,
}

/// Files that were read in one way, or skipped for one reason.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct FileKind {
    /// Such as `*/traces/*.json`.
    pub pattern: String,
    pub paths: Vec<String>,
    pub state: FileState,
    /// Null if they were skipped.
    pub format: Option<String>,
    /// A mapping reads them, or could.
    pub is_mapped: bool,
    /// What they hold, or why they were skipped.
    pub summary: String,
}

/// A choice that the files leave open, and that changes the figures.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Question {
    /// It stays the same while the question is open.
    pub id: String,
    pub text: String,
    pub choices: Vec<Choice>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Choice {
    pub label: String,
    /// The files are read so until the user answers.
    pub is_chosen: bool,
    pub answer: Answer,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Answer {
    /// For the files of the shape of the one at `path`.
    Mapping {
        path: String,
        change: MappingChange,
    },
    Setting {
        query: String,
        name: String,
        value: String,
    },
    Repeats {
        setting: String,
        are_repeats: bool,
    },
}
