//! Review queues, and what the labels add up to.

use fathom_analysis::coding::{Accuracy, CodeAgreement, CodeCount, Together};
use fathom_analysis::experiment::Condition;
use fathom_trace::{Code, RunSummary};
use serde::{Deserialize, Serialize};
use specta::Type;

/// The same plan over the same runs gives the same queue, in any study.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct QueuePlan {
    pub query: String,
    pub order: QueueOrder,
    /// The most runs to take.
    pub size: Option<u32>,
    pub seed: u32,
    /// Flags, other people's labels and the condition are hidden, and the order does not give them away.
    pub blind: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum QueueOrder {
    /// Sample by sample.
    #[default]
    All,
    Random,
    /// At random, and equally many from each condition.
    Stratified,
    FlaggedFirst,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Queue {
    pub number: u32,
    pub plan: QueuePlan,
    /// Where the user left off, from 0.
    pub position: u32,
    pub total: u32,
    /// By the user.
    pub reviewed: u32,
    pub created: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct QueueRun {
    pub run: String,
    pub is_reviewed: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct LabelResults {
    /// Selects the runs that were counted.
    pub query: String,
    /// Whose labels these are; null for everyone's together.
    pub author: Option<String>,
    /// Everyone who has reviewed one of these runs.
    pub authors: Vec<String>,
    pub runs: u32,
    pub reviewed: u32,
    /// Those of the reviewed runs that shares are taken from.
    pub sampled: u32,
    /// The random queues that those are in. With none, shares are of all reviewed runs.
    pub sample: Vec<Queue>,
    /// The runs that `recheck:any` matches.
    pub recheck: u32,
    /// Runs whose score was marked as wrong.
    pub misscored: u32,
    pub conditions: Vec<ReviewedCondition>,
    /// What a table of the counts can be split by.
    pub factors: Vec<CountedFactor>,
    pub codes: Vec<CodeResult>,
    pub together: Vec<Together>,
    pub detectors: Vec<DetectorResult>,
    /// For each model, the codes that it suggested or missed.
    pub judges: Vec<JudgeResult>,
    /// What to know before quoting them.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct ReviewedCondition {
    pub condition: Condition,
    /// Its group's title.
    pub group: String,
    pub query: String,
    pub runs: u32,
    pub reviewed: u32,
    pub sampled: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct CountedFactor {
    pub name: String,
    pub title: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct CodeResult {
    pub code: Code,
    pub total: CodeCount,
    /// In the order of `conditions`.
    pub by_condition: Vec<CodeCount>,
    /// Some runs that its shares should cover were reviewed without it.
    pub is_partial: bool,
    /// The runs that `recheck:` matches for it.
    pub recheck: u32,
    /// They select the runs that have it: in all, and in each condition.
    pub query: String,
    pub queries: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct DetectorResult {
    pub detector: String,
    pub code: String,
    pub is_own: bool,
    #[serde(flatten)]
    pub accuracy: Accuracy,
}

/// A judge against the reviews, on the runs that it read for a code.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct JudgeResult {
    pub model: String,
    pub code: String,
    /// Those that were also reviewed. The figures are of these.
    pub runs: u32,
    #[serde(flatten)]
    pub accuracy: Accuracy,
    /// Those of the true positives that were labelled only after this model had suggested them.
    pub after_suggestion: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Agreement {
    pub authors: Vec<String>,
    /// Runs that at least two of them reviewed.
    pub shared_runs: u32,
    pub codes: Vec<CodeAgreement>,
    pub unsettled: u32,
    /// The first 500, unsettled ones first.
    pub disagreements: Vec<Dispute>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Dispute {
    /// Clipped as in a list.
    pub run: RunSummary,
    pub code: String,
    pub applied_by: Vec<String>,
    pub withheld_by: Vec<String>,
    /// Whether the code applies, once someone has settled it.
    pub ruling: Option<bool>,
}

/// The runs with a verdict on one code, by their numbers, in ascending order.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Verdicts {
    pub yes: Vec<i64>,
    pub no: Vec<i64>,
}
