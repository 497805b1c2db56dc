//! What labels add up to. A run is a "no" only for the codes that somebody looked for in it, and flags are never
//! added to labels.

mod agreement;
mod counts;
mod detectors;
mod judges;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use fathom_trace::LabelOrigin;

pub use agreement::{AuthorPair, CodeAgreement, agreement};
pub use counts::{CodeCount, Rate, Together, together};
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
    /// A random sample was reviewed, and this run is not of it.
    pub is_outside_sample: bool,
}

/// One author's view of a run.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Reading {
    /// They labelled it while reading it, or marked it as reviewed.
    pub is_reviewed: bool,
    /// The codes that they applied, by any means. Of several, the first is kept.
    pub codes: BTreeMap<String, LabelOrigin>,
    /// The codes that their reviews looked for, which many runs share.
    pub looked_for: Arc<BTreeSet<String>>,
    /// Further codes, which they applied or said no to on reading the run, or which a field says yes and no to.
    pub also_looked_for: BTreeSet<String>,
    /// The codes that they said no to, by any means.
    pub denied: Arc<BTreeSet<String>>,
    pub rejected: BTreeSet<String>,
    /// Each code that they first applied after a model had suggested it, with that model.
    pub after_suggestion: BTreeSet<(String, String)>,
}

impl Reading {
    pub fn verdict(&self, code: &str) -> Option<bool> {
        let applies = self.codes.contains_key(code);
        (applies || self.looked_for.contains(code) || self.denied.contains(code)).then_some(applies)
    }

    /// A note or a suggestion picks a run because of its verdict, so only a review can measure a rate.
    pub fn reviewed_verdict(&self, code: &str) -> Option<bool> {
        self.verdict(code).filter(|_| self.looked_for.contains(code) || self.also_looked_for.contains(code))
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
        self.readings_by(author).any(|reading| reading.is_reviewed)
    }

    /// They reviewed it, if only for one code.
    pub fn was_looked_at(&self, author: Option<&str>) -> bool {
        self.readings_by(author).any(|reading| reading.is_reviewed || !reading.also_looked_for.is_empty())
    }

    /// Of all authors together, a ruling decides, and otherwise any one label.
    pub fn verdict(&self, code: &str, author: Option<&str>) -> Option<bool> {
        let ruling = self.rulings.get(code).copied().filter(|_| author.is_none());
        ruling.or_else(|| self.readings_by(author).filter_map(|reading| reading.verdict(code)).max())
    }

    /// The verdict, if somebody reviewed the run for the code or ruled on it.
    pub fn reviewed_verdict(&self, code: &str, author: Option<&str>) -> Option<bool> {
        let is_ruled = author.is_none() && self.rulings.contains_key(code);
        let is_reviewed = is_ruled || self.readings_by(author).any(|it| it.reviewed_verdict(code).is_some());
        self.verdict(code, author).filter(|_| is_reviewed)
    }

    /// It was reviewed without this code, and has had no verdict on it since.
    pub fn needs_recheck(&self, code: &str, author: Option<&str>) -> bool {
        self.is_reviewed(author) && self.verdict(code, author).is_none()
    }

    /// What a flag is measured against: a review's verdict, or with none the flag's rejection.
    pub fn reference(&self, code: &str, author: Option<&str>) -> Option<bool> {
        let rejection = || self.is_rejected(code, author).then(|| self.verdict(code, author) == Some(true));
        self.reviewed_verdict(code, author).or_else(rejection)
    }

    /// A flag that somebody has rejected no longer counts.
    pub fn is_flagged(&self, code: &str) -> bool {
        self.flags.iter().any(|(flagged, _)| flagged == code) && !self.is_rejected(code, None)
    }

    fn is_rejected(&self, code: &str, author: Option<&str>) -> bool {
        self.readings_by(author).any(|reading| reading.rejected.contains(code))
    }
}
