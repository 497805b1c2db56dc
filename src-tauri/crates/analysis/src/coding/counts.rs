//! How often each code applies, and which apply together.

use serde::Serialize;
use specta::Type;

use super::Coded;
use crate::stats::{self, Share};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Type)]
pub struct CodeCount {
    /// Runs with the label, of those reviewed for it; null if none was.
    pub labelled: Option<Share>,
    /// Runs with the flag, reviewed or not.
    pub flagged: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Together {
    pub a: String,
    pub b: String,
    /// Among the runs reviewed for both codes: those with both, with each, and how many would have both by chance.
    pub both: u32,
    pub with_a: u32,
    pub with_b: u32,
    pub by_chance: f64,
}

pub fn count(runs: &[&Coded], code: &str, author: Option<&str>) -> CodeCount {
    let verdicts: Vec<_> = runs.iter().filter_map(|run| run.reviewed_verdict(code, author)).collect();
    CodeCount {
        labelled: stats::share(
            verdicts.iter().filter(|applies| **applies).count() as u32,
            verdicts.len() as u32,
        ),
        flagged: runs.iter().filter(|run| run.is_flagged(code)).count() as u32,
    }
}

/// The pairs that occur together at all, the most frequent first.
pub fn together(runs: &[&Coded], codes: &[&str], author: Option<&str>) -> Vec<Together> {
    let read: Vec<_> = runs.iter().filter(|run| !run.readings.is_empty()).collect();
    let verdicts: Vec<Vec<_>> = codes
        .iter()
        .map(|code| read.iter().map(|run| run.reviewed_verdict(code, author)).collect())
        .collect();
    let pairs = (0..codes.len()).flat_map(|b| (0..b).map(move |a| (a, b))).filter_map(|(a, b)| {
        let judged: Vec<_> = verdicts[a].iter().zip(&verdicts[b]).filter_map(|(a, b)| a.zip(*b)).collect();
        let with = |holds: fn(&&(bool, bool)) -> bool| judged.iter().filter(holds).count() as u32;
        let (both, with_a, with_b) = (with(|it| it.0 && it.1), with(|it| it.0), with(|it| it.1));
        let by_chance = f64::from(with_a) * f64::from(with_b) / judged.len() as f64;
        (both > 0).then(|| Together {
            a: codes[a].into(),
            b: codes[b].into(),
            both,
            with_a,
            with_b,
            by_chance,
        })
    });
    let mut pairs: Vec<_> = pairs.collect();
    pairs.sort_by_key(|pair| std::cmp::Reverse(pair.both));
    pairs
}
