//! What a set of runs adds up to.

use std::collections::BTreeMap;

use fathom_trace::{Ending, ScoreBasis, Trial, settings};
use rayon::prelude::*;
use serde::Serialize;
use specta::Type;

use super::{Experiment, Lost, Trials, by_sample, mean, mean_score, scales};
use crate::cost::{CostTotal, Spending};
use crate::stats::{self, Attempt, Spread};

/// A mean or a total covers the runs that have the value. A spread is over samples, each the mean of its repeats.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Totals {
    pub runs: u32,
    pub samples: u32,
    pub scored: u32,
    /// Those of them whose score is Fathom's own, and those whose score is a reviewer's verdict.
    pub own_scored: u32,
    pub verdicts: u32,
    /// The mean of the logged scores, where others count in their place.
    pub logged_score: Option<f64>,
    pub lost: Lost,
    pub with_steps: u32,
    /// Runs whose log shows how deep they went, and those of them that started a nested run.
    pub logged: u32,
    pub recursed: u32,
    pub deepest_level: Option<u32>,
    pub forced: u32,
    pub mean_score: Option<f64>,
    pub mean_seconds: Option<f64>,
    pub total_tokens: Option<u64>,
    pub score: Option<Spread>,
    pub seconds: Option<Spread>,
    /// For one run, as are the two below.
    pub tokens: Option<Spread>,
    pub input_tokens: Option<Spread>,
    pub dollars: Option<Spread>,
    pub spending: Spending,
}

/// Each sample's mean, as its repeats are not independent. Of a lone sample, the repeats are all there is.
pub(crate) fn independent<'a>(
    trials: &Trials<'a>,
    mut value: impl FnMut(&'a Trial) -> Option<f64>,
) -> Vec<f64> {
    let values: Vec<_> =
        trials.iter().filter_map(|trial| value(trial).map(|it| (trial.sample, it))).collect();
    if values.iter().all(|(sample, _)| *sample == values[0].0) {
        return values.into_iter().map(|(_, value)| value).collect();
    }
    values.chunk_by(|a, b| a.0 == b.0).filter_map(|sample| mean(sample.iter().map(|it| it.1))).collect()
}

/// Times, tokens and costs cannot be negative.
fn amount(values: &[f64]) -> Option<Spread> {
    let mut spread = stats::spread(values)?;
    spread.interval.iter_mut().for_each(|interval| interval.low = interval.low.max(0.0));
    Some(spread)
}

impl Experiment {
    pub fn totals(&self, trials: &Trials) -> Totals {
        // In one pass, as a large study's trials are far more than a processor's cache holds.
        let (mut counts, mut deepest_level) = ([0_u32; 7], None);
        for trial in trials {
            let holds = [
                trial.score.is_some(),
                trial.is_own_score(),
                trial.scoring.basis == Some(ScoreBasis::Verdict),
                trial.has_steps,
                trial.deepest_level.is_some(),
                trial.recursed,
                trial.ending == Ending::Forced,
            ];
            counts.iter_mut().zip(holds).for_each(|(count, holds)| *count += u32::from(holds));
            deepest_level = trial.deepest_level.max(deepest_level);
        }
        let [scored, own_scored, verdicts, with_steps, logged, recursed, forced] = counts;
        let usage = |trial: &Trial| trial.ledger.total().usage;
        let (spending, dollars) = self.spending(trials);
        Totals {
            runs: trials.len() as u32,
            samples: by_sample(trials).count() as u32,
            scored,
            own_scored,
            verdicts,
            logged_score: scales::logged_mean(trials),
            lost: Lost::among(trials),
            with_steps,
            logged,
            recursed,
            deepest_level,
            forced,
            mean_score: mean_score(trials),
            mean_seconds: mean(trials.iter().filter_map(|trial| trial.seconds)),
            total_tokens: spending.input_tokens.zip(spending.output_tokens).map(|(a, b)| a.saturating_add(b)),
            score: stats::score_spread(&independent(trials, |trial| trial.score)),
            seconds: amount(&independent(trials, |trial| trial.seconds)),
            tokens: amount(&independent(trials, |trial| Some(usage(trial)?.total() as f64))),
            input_tokens: amount(&independent(trials, |trial| Some(usage(trial)?.input as f64))),
            dollars: amount(&dollars),
            spending,
        }
    }

    /// Also gives each sample's cost.
    pub fn spending(&self, trials: &Trials) -> (Spending, Vec<f64>) {
        let mut cost_total = CostTotal::new(&self.prices);
        let dollars = independent(trials, |trial| {
            cost_total.add_compact(
                &trial.ledger,
                self.settings_of(trial).value(settings::MODEL),
                trial.day.as_deref(),
            )
        });
        (cost_total.total(), dollars)
    }

    pub fn totals_of_each(&self, conditions: &BTreeMap<usize, Vec<&Trial>>) -> BTreeMap<usize, Totals> {
        conditions.par_iter().map(|(at, trials)| (*at, self.totals(trials))).collect()
    }

    /// The scored ones among the repeats of a sample.
    pub fn attempts(sample: &Trials) -> Vec<Attempt> {
        sample
            .iter()
            .filter_map(|trial| Some(Attempt { score: trial.score?, answer: trial.answer }))
            .collect()
    }
}
