//! A yes-or-no fact, and the runs of which it is true.

use super::StepKind;

/// Runs, by their places in the experiment.
pub type Runs = fixedbitset::FixedBitSet;

#[derive(Debug, Clone)]
pub struct Feature {
    pub kind: Kind,
    pub subject: Subject,
    /// What is said of a run that has it, and of one that lacks it. For a word, the word and, in a note, its stem.
    pub wording: [String; 2],
    pub has: Runs,
    /// The runs whose logs can tell.
    pub known: Runs,
}

/// Where a feature comes from, which decides how much evidence it needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// How the run worked or ended.
    Behaviour,
    /// A value that was logged with it.
    Value,
    Flag,
    /// A flag of the very code that is looked for.
    OwnFlag,
    /// A word that the examples' models wrote.
    Word,
    /// A word of a label's quote.
    QuotedWord,
    /// A word of a note.
    Note,
}

/// What a feature is about. Features of one subject make one reason.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Subject {
    Steps(StepKind),
    /// One aspect of the answer.
    Answer(&'static str),
    /// With its code.
    Flag(String),
    Words,
    Notes,
    Other(String),
}

impl Feature {
    /// `values` are of the runs whose logs can tell, out of `count`.
    pub fn new(
        kind: Kind,
        subject: Subject,
        wording: [&str; 2],
        count: usize,
        values: impl IntoIterator<Item = (usize, bool)>,
    ) -> Self {
        let (mut has, mut known) = (Runs::with_capacity(count), Runs::with_capacity(count));
        for (run, value) in values {
            known.insert(run);
            has.set(run, value);
        }
        Self { kind, subject, wording: wording.map(Into::into), has, known }
    }

    /// One that is known of every run.
    pub fn of_all(kind: Kind, subject: Subject, wording: [&str; 2], has: Runs) -> Self {
        let mut known = Runs::with_capacity(has.len());
        known.insert_range(..);
        Self { kind, subject, wording: wording.map(Into::into), has, known }
    }

    pub fn of(&self, run: usize) -> Option<bool> {
        self.known.contains(run).then(|| self.has.contains(run))
    }

    /// How many of `runs` have it, and of how many that is known.
    pub(super) fn count_in(&self, runs: &Runs) -> (f64, f64) {
        (self.has.intersection_count(runs) as f64, self.known.intersection_count(runs) as f64)
    }

    /// Whether, apart from `ignored`, the runs that have it are far more often among `group` than the rest are.
    pub fn follows(&self, group: &Runs, ignored: &Runs) -> bool {
        const FAR_MORE: f64 = 0.4;
        let (mut group, mut has) = (group.clone(), self.has.clone());
        group.difference_with(ignored);
        has.difference_with(ignored);
        let [both, grouped, having] =
            [has.intersection_count(&group), group.count_ones(..), has.count_ones(..)];
        let rest = has.len() - ignored.count_ones(..) - having;
        both as f64 / having.max(1) as f64 - (grouped - both) as f64 / rest.max(1) as f64 > FAR_MORE
    }
}

/// Features that divide `values` at their quartiles.
pub(super) fn at_quartiles(
    subject: &str,
    count: usize,
    values: &[(usize, f64)],
    wording: impl Fn(f64) -> [String; 2],
) -> Vec<Feature> {
    let mut sorted = Vec::from_iter(values.iter().map(|(_, value)| *value));
    sorted.sort_unstable_by(f64::total_cmp);
    let above_least = &sorted[sorted.partition_point(|value| *value <= sorted[0])..];
    let Some(lowest) = above_least.first() else { return Vec::new() };
    let mut limits = Vec::from_iter((1..4).map(|quarter| sorted[sorted.len() * quarter / 4].max(*lowest)));
    limits.dedup();
    let feature = |limit: f64| {
        let ([high, low], reached) =
            (wording(limit), values.iter().map(|(run, value)| (*run, *value >= limit)));
        Feature::new(Kind::Value, Subject::Other(subject.into()), [&high, &low], count, reached)
    };
    limits.into_iter().map(feature).collect()
}
