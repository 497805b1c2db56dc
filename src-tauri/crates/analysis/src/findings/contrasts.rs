//! Which conditions are set side by side.

use std::collections::{BTreeMap, BTreeSet};

use fathom_trace::settings::DATASET;
use rayon::prelude::*;

use super::Survey;
use super::family::Sides;
use crate::experiment::{Comparison, Difference, MOST_TRIED, Totals};

/// A condition beside its baseline, which is first.
#[derive(Clone)]
pub struct Contrast {
    pub conditions: [usize; 2],
    pub comparison: Comparison,
}

impl Contrast {
    pub(super) fn sides(&self) -> Sides {
        self.conditions.map(|at| vec![at])
    }

    pub(super) fn gap(&self) -> f64 {
        self.comparison.test.map_or(0.0, |test| test.difference.abs())
    }

    /// The settings that both sides state and that differ, with the likely subject first.
    pub(super) fn changed(&self) -> impl Iterator<Item = &Difference> {
        self.comparison.differences.iter().filter(|difference| difference.is_certain)
    }
}

impl Survey<'_> {
    fn contrast(&self, conditions: [usize; 2]) -> Option<Contrast> {
        let [a, b] = conditions.map(|at| self.conditions.get(&at));
        Some(Contrast { conditions, comparison: self.experiment.comparison([a?, b?], ["", ""]) })
    }

    /// `totals` are those of its conditions.
    pub fn against_baselines(&self, totals: &BTreeMap<usize, Totals>) -> Vec<Contrast> {
        let contrast = |at: usize| {
            let conditions = [self.experiment.conditions[at].baseline?, at];
            let [a, b] = conditions.map(|at| self.conditions.get(&at).zip(totals.get(&at)));
            let ((a, of_a), (b, of_b)) = (a?, b?);
            let comparison = self.experiment.comparison_given([of_a.clone(), of_b.clone()], [a, b], ["", ""]);
            Some(Contrast { conditions, comparison })
        };
        self.conditions.par_iter().filter_map(|(at, _)| contrast(*at)).collect()
    }

    /// A condition that is in no contrast will still be read beside the nearest one of its dataset.
    pub(super) fn of_the_rest(&self) -> Vec<Contrast> {
        let all = &self.experiment.conditions;
        let placed: BTreeSet<_> = self.contrasts.iter().flat_map(|it| it.conditions).collect();
        let has_rlm = self.conditions.keys().any(|at| !all[*at].is_plain());
        let compared = || self.conditions.keys().copied().filter(|at| all[*at].is_plain() != has_rlm);
        let mut datasets: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        compared().for_each(|at| datasets.entry(all[at].value(DATASET)).or_default().push(at));
        let with_nearest = |at: usize| {
            let others = &datasets[&all[at].value(DATASET)];
            let first = others.partition_point(|other| *other < at).saturating_sub(MOST_TRIED);
            let others = others[first..].iter().copied().take(2 * MOST_TRIED).filter(|other| *other != at);
            let nearest = others.min_by_key(|other| all[at].distance(&all[*other]))?;
            Some([nearest.min(at), nearest.max(at)])
        };
        let pairs: BTreeSet<_> =
            compared().filter(|at| !placed.contains(at)).filter_map(with_nearest).collect();
        // With no sample and little else in common, they are two experiments.
        let is_related = |it: &Contrast| it.comparison.pair_count() > 0 || it.changed().count() == 1;
        pairs.into_iter().filter_map(|pair| self.contrast(pair)).filter(is_related).collect()
    }
}
