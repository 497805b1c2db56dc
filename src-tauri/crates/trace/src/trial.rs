//! What statistics need to know of a run, small enough to hold for a whole study.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{CompactLedger, Ending, Key, Loss, Price, ScoreBasis, Settings, Signs};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Trial {
    /// The store's number for the run.
    pub number: i64,
    pub id: String,
    /// Its place in the study's list of setups.
    pub setup: usize,
    /// Numbers the samples, in the order of their ids.
    pub sample: usize,
    pub sample_id: Option<Arc<str>>,
    /// Equal for runs that are surely of one sample.
    pub sure_key: Key,
    pub score: Option<f64>,
    pub scoring: Scoring,
    /// Equal for equal answers.
    pub answer: Option<Key>,
    pub ending: Ending,
    pub lost: Option<Loss>,
    pub has_steps: bool,
    pub is_demo: bool,
    /// None where no log shows it.
    pub deepest_level: Option<u32>,
    pub recursed: bool,
    pub seconds: Option<f64>,
    pub ledger: CompactLedger,
    /// The day that it began, as `2026-05-13`.
    pub day: Option<Arc<str>>,
}

impl Trial {
    /// The sample's id as written.
    pub fn sample_name(&self) -> Option<String> {
        self.sample_id.as_deref().map(str::to_owned)
    }

    /// Fathom made the score.
    pub fn is_own_score(&self) -> bool {
        self.score.is_some() && self.scoring.basis == Some(ScoreBasis::Fathom)
    }
}

/// Where a trial's score comes from, and the others that it has.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Scoring {
    pub basis: Option<ScoreBasis>,
    pub logged: Option<f64>,
    pub own: Option<f64>,
    /// The scorer that gave `own`.
    pub scorer: Option<Arc<str>>,
    pub signs: Signs,
    pub rescaled: Option<Rescaled>,
    /// Its partial credit counts as wrong, as it stands among other scorers' scores.
    pub lost_credit: bool,
}

/// What was done to a score so that a figure keeps to one scale.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rescaled {
    ByFathom,
    LeftOut,
}

/// What the runs of one batch share.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Setup {
    pub key: Key,
    /// With the dataset as one of them.
    pub settings: Settings,
    /// A hash of the path of the results file that lists them.
    pub table: Option<Key>,
    /// The names of their results file and of their logs.
    pub file_names: [Option<FileName>; 2],
    pub shape: Option<Key>,
    /// Their files give neither an id nor a question, so nothing shows which runs are of one sample.
    pub is_anonymous: bool,
}

/// A path without what differs between repeats, shards or samples.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileName {
    /// Its folders and its stem, with `/` between them.
    pub path: String,
    pub holds_one_run: bool,
}

/// How the user wants the runs summed up.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Preferences {
    /// The settings that make a condition; None lets Fathom choose.
    pub condition_keys: Option<Vec<String>>,
    /// For each setting that the user has ruled on, whether runs that differ only in it are repeats.
    pub repeats: BTreeMap<String, bool>,
    /// Names, each with the settings of the condition that it was given to. Oldest first.
    pub condition_names: Vec<(BTreeMap<String, String>, String)>,
    /// The settings of the conditions that the user chose as their groups' baselines. Oldest first.
    pub baselines: Vec<BTreeMap<String, String>>,
    /// The user's own prices.
    pub prices: Vec<Price>,
}
