//! Scorers compared with the logged scores.

use fathom_trace::RunSummary;
use serde::Serialize;
use specta::Type;

/// How each scorer does on the runs of one dataset that have an answer and an expected answer.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct DatasetScores {
    pub dataset: Option<String>,
    pub runs: u32,
    /// Those that also have a logged score, and its mean.
    pub logged: u32,
    pub logged_mean: Option<f64>,
    /// Those that Fathom leaves unscored until a scorer is chosen.
    pub unsure: u32,
    /// Fathom's scores count in place of the logged ones.
    pub in_figures: bool,
    /// The user's choice of scorer.
    pub chosen: Option<String>,
    pub scorers: Vec<ScorerResult>,
    /// Runs on which the logged score and the scorers shown do not all agree.
    pub disagreement_count: u32,
    /// The first 200; those where Fathom's own score disputes the logged one come first.
    pub disagreements: Vec<Disagreement>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ScorerResult {
    /// As it is chosen: `exact`, or with a pass mark `key-terms:0.6`.
    pub name: String,
    pub definition: String,
    /// Runs whose own score it gives.
    pub in_use: u32,
    /// It takes part in `disagreements`.
    pub is_shown: bool,
    pub mean: f64,
    /// Runs to which it gives the logged score.
    pub agreeing: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Disagreement {
    /// Clipped as in a list.
    pub run: RunSummary,
    /// One for each of the scorers.
    pub scores: Vec<f64>,
    pub extracted: Vec<Option<String>>,
}
