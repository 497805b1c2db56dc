//! A detector against people's labels.

use serde::Serialize;
use specta::Type;

use super::Coded;
use crate::stats::{self, Share};

/// Counts the runs that were reviewed for its code, and those whose flag was rejected.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Type)]
pub struct Accuracy {
    /// Reviewed or not.
    pub flagged: u32,
    pub true_positives: u32,
    pub false_positives: u32,
    pub false_negatives: u32,
    pub true_negatives: u32,
    pub precision: Option<Share>,
    pub recall: Option<Share>,
}

pub fn accuracy(runs: &[&Coded], detector: &str, code: &str, author: Option<&str>) -> Accuracy {
    let (mut table, mut flagged) = ([[0; 2]; 2], 0);
    for run in runs {
        let is_flagged = run.flags.iter().any(|(named, by)| named == code && by == detector);
        flagged += u32::from(is_flagged);
        if let Some(applies) = run.reference(code, author) {
            table[usize::from(is_flagged)][usize::from(applies)] += 1;
        }
    }
    Accuracy::of_table(table, flagged)
}

impl Accuracy {
    /// From pairs of whether there is a flag, and whether the code applies.
    pub fn of(cases: &[(bool, bool)]) -> Self {
        let mut table = [[0; 2]; 2];
        for (is_flagged, applies) in cases {
            table[usize::from(*is_flagged)][usize::from(*applies)] += 1;
        }
        Self::of_table(table, table[1].iter().sum())
    }

    fn of_table(table: [[u32; 2]; 2], flagged: u32) -> Self {
        let [[true_negatives, false_negatives], [false_positives, true_positives]] = table;
        Self {
            flagged,
            true_positives,
            false_positives,
            false_negatives,
            true_negatives,
            precision: stats::share(true_positives, true_positives + false_positives),
            recall: stats::share(true_positives, true_positives + false_negatives),
        }
    }
}
