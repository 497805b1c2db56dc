//! Whether a yes-or-no fact is commoner on one of two sides, comparing only runs of the same sample.

use rustc_hash::FxHashMap;
use statrs::function::factorial::ln_binomial;

use super::distribution::normal_p_value;
use super::{Successes, fisher};

/// The exact test takes time by the square of the runs. From this variance on, the normal curve is as good.
const LARGE_VARIANCE: f64 = 100.0;
/// One run that differs from what its sample and its condition lead one to expect leaves at least 0.25.
const LEAST_RESIDUAL: f64 = 0.2;
const MOST_SWEEPS: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Observation {
    pub sample: usize,
    pub condition: usize,
    /// 0 or 1.
    pub side: usize,
    pub has: bool,
}

/// The samples that have runs on both sides.
pub struct WithinSamples<'a> {
    samples: Vec<&'a [Observation]>,
    /// For each sample and side: its runs, and how many have the fact.
    tables: Vec<[Successes; 2]>,
}

impl<'a> WithinSamples<'a> {
    /// Each sample's observations must stand together.
    pub fn new(observations: &'a [Observation]) -> Self {
        let tabled = observations.chunk_by(|a, b| a.sample == b.sample).map(|sample| {
            let side = |side| sample.iter().filter(move |it| it.side == side);
            (sample, [0, 1].map(|at| side(at).map(|it| Successes { tries: 1, right: it.has.into() }).sum()))
        });
        let on_both = tabled.filter(|(_, sides): &(_, [Successes; 2])| sides.iter().all(|it| it.tries > 0));
        let (samples, tables) = on_both.unzip();
        Self { samples, tables }
    }

    pub fn sample_count(&self) -> usize {
        self.samples.len()
    }

    /// Each side's share, with each sample given the same weight on both sides (Mantel and Haenszel's).
    pub fn shares(&self) -> Option<[f64; 2]> {
        let weight =
            |[a, b]: &[Successes; 2]| f64::from(a.tries) * f64::from(b.tries) / f64::from(a.tries + b.tries);
        let total: f64 = self.tables.iter().map(weight).sum();
        let share = |side: usize| {
            let parts = self
                .tables
                .iter()
                .map(|it| weight(it) * f64::from(it[side].right) / f64::from(it[side].tries));
            parts.sum::<f64>() / total
        };
        (total > 0.0).then(|| [0, 1].map(share))
    }

    /// The p-value that a fact on all of one side and none of the other would get.
    pub fn least_p_value(&self) -> f64 {
        let ways = self.tables.iter().map(|[a, b]| ln_binomial((a.tries + b.tries).into(), a.tries.into()));
        let mirrors = if self.tables.iter().all(|[a, b]| a.tries == b.tries) { 2.0 } else { 1.0 };
        (mirrors * (-ways.sum::<f64>()).exp()).min(1.0)
    }

    /// The chance of so large a gap, were the sides shuffled within each sample. None if the fact varies in no sample.
    pub fn p_value(&self) -> Option<f64> {
        let varies = |[a, b]: &[Successes; 2]| (1..a.tries + b.tries).contains(&(a.right + b.right));
        let varying = Vec::from_iter(self.tables.iter().copied().filter(varies));
        let Gap { size, variance, .. } = self.gap(&self.values());
        if variance < LARGE_VARIANCE {
            fisher(&varying)
        } else {
            Some(normal_p_value(size / variance.sqrt()))
        }
    }

    /// The same test, of what is left of the fact once each condition's own rate is taken out. A condition that is both
    /// weak and given to a habit would otherwise make the habit look harmful. It is 1 if nothing is left, or if the gap
    /// turns round, and None with one condition.
    pub fn p_value_given_conditions(&self) -> Option<f64> {
        let (residuals, plain) = (self.residuals()?, self.gap(&self.values()));
        let (gap, is_left) =
            (self.gap(&residuals), residuals.iter().map(|it| it * it).sum::<f64>() >= LEAST_RESIDUAL);
        let agrees = |gap: &Gap| gap.size * plain.size > 0.0;
        let tested = |variance: f64| {
            if is_left && agrees(&gap) { normal_p_value(gap.size / variance.sqrt()) } else { 1.0 }
        };
        let Some(by_cell) = self.by_cell() else { return Some(tested(gap.variance)) };
        // Repeats may be near copies. So either the samples must agree, each counted once, or the repeats must differ.
        let cells = WithinSamples::new(&by_cell);
        let among_repeats = cells.p_value().filter(|_| agrees(&cells.gap(&cells.values()))).unwrap_or(1.0);
        Some((2.0 * tested(gap.variance.max(gap.squares)).min(among_repeats)).min(1.0))
    }

    fn observations(&self) -> impl Iterator<Item = &Observation> {
        self.samples.iter().copied().flatten()
    }

    fn values(&self) -> Vec<f64> {
        self.observations().map(|it| f64::from(u8::from(it.has))).collect()
    }

    /// The values less their least-squares fit by sample and condition. None with one condition.
    fn residuals(&self) -> Option<Vec<f64>> {
        let mut of_condition: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
        self.observations()
            .enumerate()
            .for_each(|(at, it)| of_condition.entry(it.condition).or_default().push(at));
        let mut values = (of_condition.len() > 1).then(|| self.values())?;
        // Taking out the two kinds of mean in turn converges on the fit.
        for _ in 0..MOST_SWEEPS {
            let mut start = 0;
            for sample in &self.samples {
                centre(&mut values, start..start + sample.len());
                start += sample.len();
            }
            let moved = of_condition.values().map(|places| centre(&mut values, places.iter().copied()));
            if moved.fold(0.0, f64::max) < 1e-7 {
                break;
            }
        }
        Some(values)
    }

    /// With each condition of each sample as a sample of its own. None if none has repeats.
    fn by_cell(&self) -> Option<Vec<Observation>> {
        let cell = |it: &Observation| (it.sample, it.condition);
        let mut all = Vec::from_iter(self.observations().copied());
        all.sort_by_key(cell);
        let cells = Vec::from_iter(all.chunk_by(|a, b| cell(a) == cell(b)));
        let renumbered = cells
            .iter()
            .enumerate()
            .flat_map(|(sample, cell)| cell.iter().map(move |it| Observation { sample, ..*it }));
        (cells.len() < all.len()).then(|| renumbered.collect())
    }

    fn gap(&self, mut values: &[f64]) -> Gap {
        let mut gap = Gap::default();
        for (sample, [a, b]) in self.samples.iter().zip(&self.tables) {
            let ((own, rest), count) = (values.split_at(sample.len()), sample.len() as f64);
            values = rest;
            let mean = own.iter().sum::<f64>() / count;
            let of_first = own.iter().zip(*sample).filter(|(_, it)| it.side == 0);
            let size: f64 = of_first.map(|(value, _)| value - mean).sum();
            let spread: f64 = own.iter().map(|value| (value - mean).powi(2)).sum();
            gap.size += size;
            gap.squares += size * size;
            gap.variance += f64::from(a.tries) * f64::from(b.tries) / (count * (count - 1.0)) * spread;
        }
        gap
    }
}

/// How far the first side's sum of some values is from its mean over all shuffles within samples.
#[derive(Default)]
struct Gap {
    size: f64,
    /// Over those shuffles.
    variance: f64,
    /// The sum of each sample's own gap, squared: the variance if a sample's runs are not independent.
    squares: f64,
}

/// Subtracts their mean from the values at `places`, and gives its size.
fn centre(values: &mut [f64], places: impl ExactSizeIterator<Item = usize> + Clone) -> f64 {
    let mean = places.clone().map(|at| values[at]).sum::<f64>() / places.len() as f64;
    places.for_each(|at| values[at] -= mean);
    mean.abs()
}
