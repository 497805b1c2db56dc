//! What labels add up to. A run that nobody reviewed is no negative, and flags are never added to labels.

mod agreement;
mod counts;
mod detectors;
mod judges;

use std::collections::{BTreeMap, BTreeSet};

pub use agreement::{AuthorPair, CodeAgreement, agreement};
pub use counts::{CodeCount, Together, count, together};
pub use detectors::{Accuracy, accuracy};
pub use judges::{JudgeMeasure, Opinion, judge_measure};

/// What people and detectors made of one run. Codes go by their current names.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Coded {
    pub readings: BTreeMap<String, Reading>,
    /// Codes on which a disagreement was settled.
    pub rulings: BTreeMap<String, bool>,
    /// Each flag's code and detector, rejected or not.
    pub flags: BTreeSet<(String, String)>,
    /// By code and model.
    pub opinions: BTreeMap<(String, String), Opinion>,
}

/// One author's view of a run.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Reading {
    /// When they last labelled it or marked it as reviewed; None if they have done neither.
    pub reviewed: Option<String>,
    pub codes: BTreeSet<String>,
    pub rejected: BTreeSet<String>,
    /// Each code that they first applied after a model had suggested it, with that model.
    pub after_suggestion: BTreeSet<(String, String)>,
}

/// A code, and since when it could be applied.
#[derive(Debug, Clone, Copy)]
pub struct Since<'a> {
    pub code: &'a str,
    pub created: &'a str,
}

impl Reading {
    /// A review says nothing of a code that was made after it.
    pub fn verdict(&self, it: Since) -> Option<bool> {
        // Times are compared to the second, however finely each was written.
        let could_apply = self.reviewed.as_ref().is_some_and(|time| time.get(..19) >= it.created.get(..19));
        let applies = self.codes.contains(it.code);
        (applies || could_apply).then_some(applies)
    }
}

impl Coded {
    fn readings_by<'a>(&'a self, author: Option<&'a str>) -> impl Iterator<Item = &'a Reading> {
        self.readings
            .iter()
            .filter(move |(name, _)| author.is_none_or(|author| author == *name))
            .map(|(_, it)| it)
    }

    pub fn is_reviewed(&self, author: Option<&str>) -> bool {
        self.readings_by(author).any(|reading| reading.reviewed.is_some())
    }

    /// Of all authors together, a ruling decides, and otherwise any one label.
    pub fn verdict(&self, it: Since, author: Option<&str>) -> Option<bool> {
        let ruling = self.rulings.get(it.code).copied().filter(|_| author.is_none());
        ruling.or_else(|| self.readings_by(author).filter_map(|reading| reading.verdict(it)).max())
    }

    /// What a flag is measured against: the verdict, or with none the flag's rejection.
    pub fn reference(&self, it: Since, author: Option<&str>) -> Option<bool> {
        self.verdict(it, author).or(self.is_rejected(it.code, author).then_some(false))
    }

    /// A flag that somebody has rejected no longer counts.
    pub fn is_flagged(&self, code: &str) -> bool {
        self.flags.iter().any(|(flagged, _)| flagged == code) && !self.is_rejected(code, None)
    }

    fn is_rejected(&self, code: &str, author: Option<&str>) -> bool {
        self.readings_by(author).any(|reading| reading.rejected.contains(code))
    }
}
