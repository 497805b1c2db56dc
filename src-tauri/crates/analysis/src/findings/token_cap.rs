//! `token-cap`: answers that stop at one output length.

use std::collections::{BTreeMap, BTreeSet};

use fathom_trace::Trial;
use fathom_trace::text::counted;

use super::{Finding, Survey, WRONG_NUMBER};
use crate::experiment::{Trials, mean_score};
use crate::words::{grouped, percent};

const LEAST_RUNS: usize = 3;
/// Short answers in a fixed form are of one length by nature.
const LEAST_TOKENS: u64 = 16;
/// How many lengths just below the longest show how common a length usually is.
const NEARBY: u64 = 10;
const PILE_FOR_EACH_LONGER: usize = 5;

fn output(trial: &Trial) -> Option<u64> {
    let [_, output] = trial.ledger.counts();
    output
}

/// A length that every run of a successful condition has is a stand-in for a count, and no limit.
pub fn stand_in(trials: &Trials) -> Option<u64> {
    let length = output(trials.first()?).filter(|_| trials.len() >= LEAST_RUNS)?;
    (trials.iter().all(|trial| output(trial) == Some(length)) && mean_score(trials) >= Some(0.5))
        .then_some(length)
}

/// The length at which a condition's longest outputs pile up and fail, if they do and it is no condition's stand-in.
pub fn output_cap(trials: &Trials, stand_ins: &BTreeSet<u64>) -> Option<u64> {
    let mut all = Vec::from_iter(trials.iter().filter_map(|trial| output(trial)));
    all.sort_unstable();
    let lengths = BTreeMap::from_iter(all.chunk_by(u64::eq).map(|same| (same[0], same.len())));
    let mut longer = 0;
    let (cap, _) = lengths.iter().rev().find(|(length, count)| {
        // A retry or two may add up to more than the limit.
        let is_top = longer * PILE_FOR_EACH_LONGER <= **count;
        longer += **count;
        is_top && is_pile(&lengths, **length)
    })?;
    let (capped, rest): (Vec<&Trial>, Vec<&Trial>) = trials.iter().partition(|it| output(it) == Some(*cap));
    let is_one_answer = capped[0].answer.is_some() && capped.iter().all(|it| it.answer == capped[0].answer);
    let did_harm =
        mean_score(&capped).is_none_or(|own| own < 0.5 || mean_score(&rest).is_some_and(|rest| own < rest));
    (did_harm && !(is_one_answer && *cap < 100) && !stand_ins.contains(cap)).then_some(*cap)
}

/// Whether far more runs have this length than the lengths around it.
fn is_pile(lengths: &BTreeMap<u64, usize>, length: u64) -> bool {
    let count = lengths[&length];
    let is_round = length.is_multiple_of(50) || length.is_power_of_two() || length.is_multiple_of(128);
    let is_enough = if is_round { count >= LEAST_RUNS } else { count >= 5 && length > 100 };
    if !is_enough || length < LEAST_TOKENS {
        return false;
    }
    let nearby: usize = lengths.range(length - NEARBY..length).map(|(_, count)| count).sum();
    // Where counts are rounded, every length is shared.
    let previous = lengths.range(length / 2..length).next_back().map_or(0, |(_, count)| *count);
    2 * count > nearby && count > 2 * previous
}

/// The cap of each condition that has one.
pub(super) fn output_caps(conditions: &BTreeMap<usize, Vec<&Trial>>) -> BTreeMap<usize, u64> {
    let stand_ins = BTreeSet::from_iter(conditions.values().filter_map(|trials| stand_in(trials)));
    conditions.iter().filter_map(|(at, trials)| Some((*at, output_cap(trials, &stand_ins)?))).collect()
}

pub(super) fn find(evidence: &Survey) -> Vec<Finding> {
    let of_condition = |(at, &cap): (&usize, &u64)| {
        let trials = &evidence.conditions[at];
        let is_capped = |trial: &Trial| output(trial) == Some(cap);
        let (capped, rest): (Vec<&Trial>, Vec<&Trial>) = trials.iter().partition(|trial| is_capped(trial));
        let (name, limit) =
            (evidence.title(*at), format!("exactly {}", counted(cap as usize, "output token")));
        let (title, detail) = match (mean_score(&capped).map(percent), mean_score(&rest).map(percent)) {
            (Some(score), _) if rest.is_empty() => (
                format!("The {score} for {name} looks like a cut-off"),
                format!("All {} answers stop at {limit}.", grouped(capped.len())),
            ),
            (own, others) => (
                format!("Answers of {name} look cut off"),
                format!("{} of {} stop at {limit}.", grouped(capped.len()), grouped(trials.len()))
                    + &own
                        .zip(others)
                        .map_or(String::new(), |(own, rest)| format!(" They score {own}, the rest {rest}.")),
            ),
        };
        // Uncut, they might have scored as the rest do.
        let loss = mean_score(&rest).unwrap_or(1.0) - mean_score(&capped).unwrap_or(0.0);
        let weight = WRONG_NUMBER * loss * capped.len() as f64 / trials.len() as f64;
        evidence.finding(
            ["token-cap", &title, &detail],
            weight,
            &[*at],
            &format!("output_tokens:{cap}"),
            is_capped,
        )
    };
    output_caps(&evidence.conditions).iter().map(of_condition).collect()
}
