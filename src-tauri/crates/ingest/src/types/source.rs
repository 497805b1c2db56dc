//! Sources, their mappings, and watched folders.

use fathom_trace::{Mapping, Role};
use serde::{Deserialize, Serialize};
use specta::Type;

use super::SkippedFile;

/// A path that was imported, with every version that was seen at it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct SourceView {
    pub path: String,
    pub format: String,
    /// Of its text, unpacked.
    pub bytes: u64,
    /// More than one if it was written over with other runs.
    pub versions: u32,
    /// Without those that were replaced.
    pub runs: u32,
    /// Runs of its earlier versions that are outside the lists and the figures.
    pub replaced: u32,
    /// Those of `runs` that only an earlier version holds, as nothing replaced them.
    pub left_over: u32,
    /// A dataset's.
    pub samples: u32,
    /// On its runs.
    pub labels: u32,
    pub problems: u32,
    pub on_disk: OnDisk,
    /// It can be given a mapping.
    pub is_table: bool,
    pub is_demo: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum OnDisk {
    Same,
    Changed,
    /// It is there, but only reading it can tell whether it changed: it is in an archive, or made of several files.
    Present,
    Missing,
}

/// What dropping the earlier versions of some sources does, or did.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct EarlierVersions {
    /// The sources that have any.
    pub files: Vec<String>,
    /// The runs that nothing replaced. They count until they are dropped.
    pub left_over: u32,
}

/// What removing some sources does, or did.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Removal {
    pub files: Vec<String>,
    /// The runs that no other source tells of.
    pub runs: u32,
    /// On any of their runs. All are kept, and come back with the files.
    pub labels: u32,
    pub marks: u32,
    pub notes: u32,
    /// Those of `files` that may not be on disk any more as the study has them.
    pub only_copies: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct TablePreview {
    pub columns: Vec<ColumnPreview>,
    /// Where its runs could be.
    pub places: Vec<RunPlace>,
    /// The one asked for, or else the present one, with all that was worked out.
    #[specta(skip)]
    pub mapping: Mapping,
    pub score_out_of: Option<f64>,
    /// The user has had a say in the present one.
    pub is_remembered: bool,
    /// Why the mapping cannot be used.
    pub refusal: Option<String>,
    /// It has no answers and no scores, so its rows are samples and not runs.
    pub is_dataset: bool,
    /// The first rows, as the mapping reads them.
    pub rows: Vec<RowPreview>,
    pub problems: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct ColumnPreview {
    /// As written. `a.b` is the member `b` of the object `a`.
    pub name: String,
    /// It is a field of each step, and not of the run.
    pub is_of_a_step: bool,
    pub values: Vec<Option<String>>,
    pub used_as: FieldUse,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum FieldUse {
    Role {
        role: Role,
    },
    /// It tells apart runs of one sample. One called `condition` makes conditions wherever it differs.
    Setting {
        name: String,
    },
    /// It is one of the run's own fields.
    Kept,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct RunPlace {
    pub title: String,
    pub is_chosen: bool,
    /// Chooses it.
    pub change: MappingChange,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum MappingChange {
    Field {
        field: String,
        used_as: FieldUse,
    },
    /// No field plays the role.
    NoField {
        role: Role,
    },
    /// With a field, that also becomes the score.
    ScoreOutOf {
        field: Option<String>,
        best: Option<f64>,
    },
    /// All else is then worked out afresh.
    Runs {
        runs: Vec<String>,
    },
    /// Whether the file's own records are steps or runs. All else is then worked out afresh.
    Records {
        are_steps: bool,
    },
    /// A row is one run, though its columns look like those of several arms. The same.
    NoArms,
    /// The files hold neither runs nor samples.
    NoRuns,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct RowPreview {
    pub id: Option<String>,
    pub question: Option<String>,
    pub answer: Option<String>,
    pub expected: Option<String>,
    pub score: Option<f64>,
    pub condition: Option<String>,
    pub step_count: u32,
    /// The captions of the first steps.
    pub steps: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Type)]
pub struct WatchView {
    pub folder: String,
    /// Why nothing arrives: the folder is missing, or watching failed.
    pub trouble: Option<String>,
    /// Its files in no known format, as they last were.
    pub skipped: Vec<SkippedFile>,
    /// Those of them that a mapping could read.
    pub unknown_tables: Vec<String>,
}
