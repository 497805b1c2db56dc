//! What the user knows better than the files do.

use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Amendment {
    /// A setting or the `dataset`. A null value makes it unknown.
    Setting { name: String, value: Option<String> },
    /// The runs are of the same sample as the run `with`; if that is null, each is of a sample of its own.
    Pair { with: Option<String> },
    /// The log is scored by the result row `row`; if that is null, by none.
    Join { row: Option<String> },
    /// The scorer for every run of a dataset, or of none. A null scorer lets Fathom choose.
    Scorer {
        dataset: Option<String>,
        scorer: Option<String>,
        /// Its scores count in place of the logged ones.
        #[serde(default)]
        in_figures: bool,
    },
    /// This field is the score. With no runs named, it holds for every file that has the field, now or later.
    Score { field: String },
    /// A score that is marked as wrong, now or later, counts as its opposite.
    Verdicts,
    /// The runs, which their file no longer holds, leave the experiment.
    Drop,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Correction {
    pub id: String,
    pub amendment: Amendment,
    /// The ids of the runs when they were corrected.
    pub runs: Vec<String>,
    /// RFC 3339, in UTC.
    pub created: String,
}

/// An amendment of one run, with the ids that it names resolved to entries.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Override {
    pub entry: i64,
    /// The entry of `with` or `row`.
    pub other: Option<i64>,
    pub amendment: Amendment,
}

impl Amendment {
    /// The id of the second run that it names.
    pub fn other(&self) -> Option<&str> {
        match self {
            Self::Pair { with: other } | Self::Join { row: other } => other.as_deref(),
            Self::Setting { .. } | Self::Scorer { .. } | Self::Score { .. } | Self::Verdicts | Self::Drop => {
                None
            }
        }
    }
}
