//! Intervals, tests and summaries of repeats. Every interval is 95% and every test two-sided.
//!
//! A value that is not finite is left out, and what cannot be known is `None`, never NaN.

mod at_k;
mod change_point;
mod distribution;
mod fisher;
mod holm;
mod means;
mod raters;
mod repeats;
mod right_wrong;
mod share;
mod spread;
mod within_samples;

use serde::Serialize;
use specta::Type;

pub use at_k::{AtK, best_of_k, pass_at_k};
pub use change_point::{ChangePoint, next_probe};
pub use fisher::{fisher, right_wrong_repeats};
pub use holm::{holm, holm_adjusted};
pub use means::{paired_t, welch_t};
pub use raters::{cohens_kappa, krippendorffs_alpha};
pub use repeats::{Attempt, Repeats, SampleRepeats, repeats, sample_repeats};
pub use right_wrong::{mcnemar, paired_right_wrong};
pub use share::{Share, share};
pub use spread::{Spread, score_spread, spread};
pub use within_samples::{Observation, WithinSamples};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Type)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum TestKind {
    Mcnemar,
    PairedT,
    Welch,
    Fisher,
}

/// How two sides differ, and whether that could be chance.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Type)]
pub struct Test {
    pub kind: TestKind,
    /// The mean of b minus the mean of a.
    pub difference: f64,
    pub interval: Option<Interval>,
    pub p_value: Option<f64>,
    /// Roughly how many pairs, or samples a side, give 80% power at 0.05 if the observed effect is the true one.
    /// None if there is no gap, or no variation to weigh it against.
    pub samples_needed: Option<u32>,
}

/// Runs that were scored, and how many of them were right.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, serde::Deserialize, Type)]
pub struct Successes {
    pub tries: u32,
    pub right: u32,
}

impl Successes {
    pub fn of(score: f64) -> Self {
        Self { tries: 1, right: is_right(score).into() }
    }
}

impl std::iter::Sum for Successes {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |a, b| Self { tries: a.tries + b.tries, right: a.right + b.right })
    }
}

fn is_right(score: f64) -> bool {
    score >= 1.0
}

pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values = Vec::from_iter(values.into_iter().filter(|value| value.is_finite()));
    values.sort_by(f64::total_cmp);
    Some(values.get(values.len() / 2)?.midpoint(values[(values.len() - 1) / 2]))
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (count, sum) = values.into_iter().fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    Some(sum / count).filter(|mean| mean.is_finite())
}
