//! A model that suggests codes for runs, and how well it does.

use fathom_analysis::coding::Accuracy;
use fathom_engine::{Budget, Spent};
use fathom_study::JudgeSuggestion;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::ModelChoice;

#[derive(Debug, Clone, Default, Deserialize, Type)]
pub struct JudgeRequest {
    pub query: String,
    pub model: ModelChoice,
    /// None means every code in use.
    pub codes: Vec<String>,
    /// Whose reviews a trial is measured against; null for everyone's.
    pub author: Option<String>,
    /// The model's window in tokens; null for what its server lists. Longer runs are shortened to fit.
    pub window: Option<u32>,
    pub temperature: Option<f64>,
    /// The most runs in a trial.
    pub trial_size: Option<u32>,
    /// Asks again where the saved reply could not be read.
    pub retry: bool,
    pub budget: Option<Budget>,
}

/// What judging would take. Making it calls no model.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct JudgePlan {
    pub model: String,
    pub host: String,
    pub codes: Vec<String>,
    /// Pinned examples that the model is shown.
    pub examples: u32,
    pub window: u32,
    /// With where it comes from: “an assumed window of 16,000 tokens”.
    pub window_in_words: String,
    pub budget: Budget,
    pub batch: JudgeWork,
    pub trial_work: JudgeWork,
    /// Null until this judge, as it is now set up, has been tried.
    pub trial: Option<JudgeTrial>,
    /// Why the batch may not start yet.
    pub obstacle: Option<String>,
    /// Why there can be no trial.
    pub trial_obstacle: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct JudgeWork {
    pub runs: u32,
    /// Runs with no saved verdict: one call each.
    pub calls: u32,
    pub likely_tokens: u64,
    /// Null if the model has no known price.
    pub likely_dollars: Option<f64>,
    /// How many of this judge's calls the estimate rests on. With none, it is a guess from the prompts' length.
    pub measured_calls: u32,
}

/// The judge against people's reviews.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct JudgeTrial {
    /// Reviewed runs with a readable reply. The figures are of these.
    pub runs: u32,
    pub unreadable: u32,
    /// Over every pair of a run and a code.
    pub overall: JudgeAccuracy,
    /// Those that the judge or a reviewer applied.
    pub codes: Vec<JudgeAccuracy>,
    pub disagreements: Vec<JudgeDisagreement>,
    /// What to know before quoting it.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct JudgeAccuracy {
    /// Null for all codes together.
    pub code: Option<String>,
    #[serde(flatten)]
    pub accuracy: Accuracy,
    /// Cohen's. Null if both sides always said the same one thing.
    pub kappa: Option<f64>,
    /// Those of the true positives that were labelled only after this model had suggested them.
    pub after_suggestion: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct JudgeDisagreement {
    pub run: String,
    pub title: String,
    pub code: String,
    /// What the judge said. Null if it missed a code that the reviewers applied.
    pub suggestion: Option<JudgeSuggestion>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct JudgedRun {
    pub run: String,
    /// Its sample and condition.
    pub title: String,
    /// The verdict was saved earlier, and no call was made.
    pub cached: bool,
    /// The model saw only part of it.
    pub shortened: bool,
    pub suggestions: Vec<JudgeSuggestion>,
    /// Why there is no verdict: the reply could not be read, or the provider failed.
    pub error: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Type)]
pub struct JudgeProgress {
    pub total: u32,
    /// Failed ones too.
    pub done: u32,
    pub cached: u32,
    pub failed: u32,
    pub verified: u32,
    pub unverified: u32,
    pub spent: Spent,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct JudgeReport {
    pub model: String,
    #[serde(flatten)]
    pub progress: JudgeProgress,
    /// Why it ended early. The same request goes on from there.
    pub stopped: Option<String>,
    pub runs: Vec<JudgedRun>,
    /// As things stand afterwards, with the trial's figures.
    pub plan: JudgePlan,
}

/// A model that has flags in the study.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct JudgeSummary {
    pub model: String,
    pub flags: u32,
    pub runs: u32,
}

/// What came of asking a model to group notes. The groups themselves are on the board.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct GroupsProposed {
    pub groups: u32,
    pub notes_sent: u32,
    /// The latest, for which one call had no room.
    pub notes_left_out: u32,
    pub spent: Spent,
}
