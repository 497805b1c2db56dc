//! One sample under one condition, where its repeats count as one result.

use serde::{Deserialize, Serialize};
use specta::Type;

use super::{Trials, mean};

/// What most of the scored repeats did. Right means a score of 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    Right,
    Wrong,
    Tied,
    Unscored,
}

/// What became of a sample from one condition to another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Shift {
    Broke,
    Fixed,
    Same,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Cell {
    pub runs: u32,
    pub scored: u32,
    pub right: u32,
    /// The mean of its scores.
    pub score: Option<f64>,
    /// Fathom made some of them.
    pub has_own_score: bool,
    pub standing: Standing,
    /// The id of a run that did as most did, with a log if there is one.
    pub run: String,
}

impl Standing {
    pub(super) fn of(trials: &Trials) -> Self {
        let (scored, right) = counts(trials);
        match (2 * right).cmp(&scored) {
            _ if scored == 0 => Self::Unscored,
            std::cmp::Ordering::Greater => Self::Right,
            std::cmp::Ordering::Equal => Self::Tied,
            std::cmp::Ordering::Less => Self::Wrong,
        }
    }

    pub(super) fn shift_to(self, other: Self) -> Option<Shift> {
        match (self, other) {
            (Self::Unscored, _) | (_, Self::Unscored) => None,
            (Self::Right, Self::Wrong) => Some(Shift::Broke),
            (Self::Wrong, Self::Right) => Some(Shift::Fixed),
            _ => Some(Shift::Same),
        }
    }
}

impl Cell {
    /// None for no trials.
    pub fn of(trials: &Trials) -> Option<Self> {
        let ((scored, right), standing) = (counts(trials), Standing::of(trials));
        let typical = trials.iter().min_by_key(|trial| {
            let is_typical = trial.score.is_some_and(|score| (score >= 1.0) == (standing == Standing::Right));
            (!is_typical, !trial.has_steps)
        })?;
        Some(Self {
            runs: trials.len() as u32,
            scored,
            right,
            score: mean_score(trials),
            has_own_score: trials.iter().any(|trial| trial.is_own_score()),
            standing,
            run: typical.id.clone(),
        })
    }

    /// None if either has no score.
    pub fn shift_to(&self, other: &Self) -> Option<Shift> {
        self.standing.shift_to(other.standing)
    }
}

/// How many are scored, and how many right.
fn counts(trials: &Trials) -> (u32, u32) {
    let scores = trials.iter().filter_map(|trial| trial.score);
    (scores.clone().count() as u32, scores.filter(|score| *score >= 1.0).count() as u32)
}

pub(crate) fn mean_score(trials: &Trials) -> Option<f64> {
    mean(trials.iter().filter_map(|trial| trial.score))
}
