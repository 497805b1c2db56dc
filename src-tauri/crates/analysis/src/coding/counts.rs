//! How often each code applies, and which apply together.

use serde::Serialize;
use specta::Type;

use super::Coded;
use crate::stats::{self, Share};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Type)]
pub struct CodeCount {
    /// Every run that has the code, however it was found.
    pub runs: u32,
    /// Runs with the code, of those reviewed for it; null if none was. Where there is a random sample, of that alone.
    pub labelled: Option<Share>,
    /// Runs with the flag, reviewed or not.
    pub flagged: u32,
}

impl CodeCount {
    /// Of sets of runs that do not overlap.
    pub fn total(parts: impl Iterator<Item = Self>) -> Self {
        let [mut runs, mut applying, mut reviewed, mut flagged] = [0; 4];
        for part in parts {
            let (count, of) = part.labelled.map_or((0, 0), |share| (share.count, share.of));
            (runs, applying, reviewed, flagged) =
                (runs + part.runs, applying + count, reviewed + of, flagged + part.flagged);
        }
        Self { runs, labelled: stats::share(applying, reviewed), flagged }
    }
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

/// Which runs go into one code's shares.
#[derive(Debug, Clone, Copy)]
pub struct Rate<'a> {
    pub code: &'a str,
    author: Option<&'a str>,
    /// Some reviewed runs that its shares should cover have no verdict on it.
    pub is_partial: bool,
    /// Somebody looked for it in one of them, or said no to it.
    is_measured: bool,
    /// Of a random sample, only the runs that have it were picked out so far.
    is_picked: bool,
}

impl<'a> Rate<'a> {
    pub fn new(runs: &[&Coded], code: &'a str, author: Option<&'a str>, has_sample: bool) -> Self {
        let sampled = || runs.iter().filter(|run| !run.is_outside_sample && run.is_reviewed(author));
        let has_no = sampled().any(|run| run.verdict(code, author) == Some(false));
        let is_measured = has_no || sampled().any(|run| run.reviewed_verdict(code, author).is_some());
        let is_partial = sampled().any(|run| run.needs_recheck(code, author));
        Self { code, author, is_partial, is_measured, is_picked: has_sample && is_partial && !has_no }
    }

    /// None for a run that is in no share. A verdict from a note or a suggestion joins only once every reviewed run
    /// has one, as it then no longer matters how each was reached.
    pub fn verdict(&self, run: &Coded) -> Option<bool> {
        let Self { code, author, .. } = *self;
        match run.is_outside_sample || self.is_picked {
            true => None,
            false if self.is_measured && !self.is_partial && run.is_reviewed(author) => {
                run.verdict(code, author)
            }
            false => run.reviewed_verdict(code, author),
        }
    }

    /// `runs` are some of those that it was made from.
    pub fn count(&self, runs: &[&Coded]) -> CodeCount {
        let verdicts: Vec<_> = runs.iter().filter_map(|run| self.verdict(run)).collect();
        let applying = verdicts.iter().filter(|applies| **applies).count();
        CodeCount {
            runs: runs.iter().filter(|run| run.verdict(self.code, self.author) == Some(true)).count() as u32,
            labelled: stats::share(applying as u32, verdicts.len() as u32),
            flagged: runs.iter().filter(|run| run.is_flagged(self.code)).count() as u32,
        }
    }
}

/// The pairs that occur together at all, the most frequent first.
pub fn together(runs: &[&Coded], codes: &[Rate]) -> Vec<Together> {
    let read: Vec<_> = runs.iter().filter(|run| !run.readings.is_empty()).collect();
    let verdicts: Vec<Vec<_>> =
        codes.iter().map(|rate| read.iter().map(|run| rate.verdict(run)).collect()).collect();
    let pairs = (0..codes.len()).flat_map(|b| (0..b).map(move |a| (a, b))).filter_map(|(a, b)| {
        let judged: Vec<_> = verdicts[a].iter().zip(&verdicts[b]).filter_map(|(a, b)| a.zip(*b)).collect();
        let with = |holds: fn(&&(bool, bool)) -> bool| judged.iter().filter(holds).count() as u32;
        let (both, with_a, with_b) = (with(|it| it.0 && it.1), with(|it| it.0), with(|it| it.1));
        let by_chance = f64::from(with_a) * f64::from(with_b) / judged.len() as f64;
        (both > 0).then(|| Together {
            a: codes[a].code.into(),
            b: codes[b].code.into(),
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
