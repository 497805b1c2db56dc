//! Where along a run the chance of success drops, from forks whose places were chosen one after another.
//!
//! The model is one chance up to some step and a lower one after it. Its likelihood, averaged over that step and both
//! chances, is divided by the best likelihood of any one chance for all steps. If no step matters, that ratio ever
//! reaches 20 in at most one search in 20, wherever the forks are put and whenever the search stops (Wasserman, Ramdas
//! and Balakrishnan, "Universal inference", 2020). So its inverse is a p-value, also after more forks were added.

use super::Successes;

/// The chances that are tried lie this many to the unit.
const GRID: usize = 20;
/// The ratio that is significant at 0.05.
const SIGNIFICANT: f64 = 20.0;
/// How sure the place of a drop must be for its step to be named.
const SURE: f64 = 0.9;
/// Past this, more forks at the drop teach less than forks at the steps that have few.
const SETTLED: f64 = 1e4;

/// What forks say of a drop. Steps are indices, and a drop at a step is one between it and the next.
pub struct ChangePoint {
    drops: Vec<Hypothesis>,
    all: Successes,
    ln_ratio: f64,
}

#[derive(Clone, Copy)]
struct Hypothesis {
    probability: f64,
    before: f64,
    after: f64,
}

impl ChangePoint {
    /// `steps` has the forks from each step. None with fewer than two steps.
    pub fn of(steps: &[Successes]) -> Option<Self> {
        let places = steps.len().checked_sub(1).filter(|places| *places > 0)?;
        let all: Successes = steps.iter().copied().sum();
        let chance = |at: usize| (at as f64 + 0.5) / GRID as f64;
        // Wide gaps matter most, and the run itself went on to fail, so the later chance is likely to be low.
        let pairs = (0..GRID).flat_map(|high| (0..high).map(move |low| (chance(high), chance(low))));
        let pairs = Vec::from_iter(pairs.map(|(high, low)| (high, low, (high - low) * (1.0 - low).powi(2))));
        let prior_sum = pairs.iter().map(|pair| pair.2).sum::<f64>() * places as f64;
        let (mut before, mut weighed) = (Successes::default(), Vec::new());
        for step in &steps[..places] {
            before = [before, *step].into_iter().sum();
            let after = Successes { tries: all.tries - before.tries, right: all.right - before.right };
            let ln_weight = |(high, low, prior): &(f64, f64, f64)| {
                ln_likelihood(before, *high) + ln_likelihood(after, *low) + (prior / prior_sum).ln()
            };
            let ln_total = ln_sum(pairs.iter().map(ln_weight));
            let mean = |of: fn(&(f64, f64, f64)) -> f64| {
                pairs.iter().map(|pair| of(pair) * (ln_weight(pair) - ln_total).exp()).sum::<f64>()
            };
            weighed.push((ln_total, mean(|pair| pair.0), mean(|pair| pair.1)));
        }
        let ln_total = ln_sum(weighed.iter().map(|it| it.0));
        let drop = |(ln, before, after): (f64, f64, f64)| Hypothesis {
            probability: (ln - ln_total).exp(),
            before,
            after,
        };
        let ln_ratio = ln_total - ln_likelihood(all, f64::from(all.right) / f64::from(all.tries.max(1)));
        Some(Self { drops: weighed.into_iter().map(drop).collect(), all, ln_ratio })
    }

    /// For a drop anywhere.
    pub fn p_value(&self) -> f64 {
        (-self.ln_ratio).exp().min(1.0)
    }

    pub fn is_significant(&self) -> bool {
        self.ln_ratio > SIGNIFICANT.ln()
    }

    pub fn likeliest(&self) -> usize {
        best(self.drops.iter().map(|drop| drop.probability))
    }

    /// The first and the last of the fewest steps among which the drop is sure to be, if there is one.
    pub fn range(&self) -> (usize, usize) {
        let mut steps = Vec::from_iter(0..self.drops.len());
        steps.sort_by(|a, b| self.drops[*b].probability.total_cmp(&self.drops[*a].probability));
        let mut held = 0.0;
        let needed = steps.into_iter().take_while(|step| {
            let is_needed = held < SURE;
            held += self.drops[*step].probability;
            is_needed
        });
        needed.fold((usize::MAX, 0), |(first, last), step| (first.min(step), last.max(step)))
    }

    /// The last step before a significant drop, if its place is sure.
    pub fn decisive(&self) -> Option<usize> {
        let (first, last) = self.range();
        (self.is_significant() && first == last).then_some(first)
    }

    /// Roughly how many more forks would name a step, if the likeliest drop is real.
    pub fn forks_needed(&self) -> u32 {
        let (Hypothesis { before, after, .. }, (first, last)) = (self.drops[self.likeliest()], self.range());
        let each = entropy(before.midpoint(after)) - entropy(before).midpoint(entropy(after));
        let for_the_place = if first == last { 0.0 } else { ((last - first + 1) as f64).ln() + 1.0 };
        let lacking = (SIGNIFICANT.ln() - self.ln_ratio).max(0.0) + for_the_place;
        (lacking / each).ceil().max(1.0) as u32
    }

    /// What a fork from `step` is expected to teach of whether there is a drop, and where.
    fn information(&self, step: usize) -> f64 {
        let no_drop = 1.0 / (1.0 + self.ln_ratio.exp());
        let flat = (f64::from(self.all.right) + 0.5) / (f64::from(self.all.tries) + 1.0);
        let chances = self.drops.iter().enumerate().map(|(at, drop)| {
            (drop.probability * (1.0 - no_drop), if step <= at { drop.before } else { drop.after })
        });
        let chances = chances.chain([(no_drop, flat)]);
        let expected = chances.clone().map(|(weight, chance)| weight * chance).sum();
        entropy(expected) - chances.map(|(weight, chance)| weight * entropy(chance)).sum::<f64>()
    }
}

/// The step to fork from next, given the forks so far and the steps of those under way.
pub fn next_probe(steps: &[Successes], under_way: &[usize]) -> usize {
    let Some(known) = ChangePoint::of(steps) else { return 0 };
    let pending = |step: usize| under_way.iter().filter(|it| **it == step).count() as f64;
    let doubt = 1.0 - known.drops[known.likeliest()].probability;
    let is_settled = known.ln_ratio > SETTLED.ln() && doubt < 1.0 / SETTLED;
    best((0..steps.len()).map(|step| match is_settled {
        true => -f64::from(steps[step].tries) - pending(step),
        false => known.information(step) / (1.0 + pending(step) / 2.0),
    }))
}

/// The place of the first of the greatest.
fn best(values: impl Iterator<Item = f64>) -> usize {
    values.enumerate().min_by(|a, b| b.1.total_cmp(&a.1)).map_or(0, |(at, _)| at)
}

fn ln_likelihood(Successes { tries, right }: Successes, chance: f64) -> f64 {
    let term = |count: u32, chance: f64| if count == 0 { 0.0 } else { f64::from(count) * chance.ln() };
    term(right, chance) + term(tries - right, 1.0 - chance)
}

fn ln_sum(logarithms: impl Iterator<Item = f64> + Clone) -> f64 {
    let greatest = logarithms.clone().fold(f64::MIN, f64::max);
    greatest + logarithms.map(|it| (it - greatest).exp()).sum::<f64>().ln()
}

fn entropy(chance: f64) -> f64 {
    -chance * chance.ln() - (1.0 - chance) * (1.0 - chance).ln()
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use super::*;

    /// Forty forks, four at a time.
    fn search(chances: [f64; 10], dice: &mut fastrand::Rng) -> Option<usize> {
        let (mut steps, mut under_way) = ([Successes::default(); 10], VecDeque::new());
        for fork in 0..43 {
            if fork < 40 {
                let step = next_probe(&steps, under_way.make_contiguous());
                under_way.push_back(step);
            }
            if let Some(step) = (fork >= 3).then(|| under_way.pop_front()).flatten() {
                steps[step].tries += 1;
                steps[step].right += u32::from(dice.f64() < chances[step]);
            }
        }
        ChangePoint::of(&steps).unwrap().decisive()
    }

    #[test]
    fn forty_forks_find_a_drop_from_80_to_5_percent_nine_times_in_ten() {
        let mut dice = fastrand::Rng::with_seed(1);
        let finds = |step: usize| {
            let chances = std::array::from_fn(|at| if at <= step { 0.8 } else { 0.05 });
            (0..30).filter(|_| search(chances, &mut dice) == Some(step)).count()
        };
        let found = Vec::from_iter((0..9).map(finds));
        println!("Found, of 30 at each step: {found:?}");
        assert!(found.iter().sum::<usize>() * 10 >= 9 * 270, "{found:?}");
    }

    #[test]
    fn where_no_step_matters_one_is_named_at_most_one_time_in_twenty() {
        let mut dice = fastrand::Rng::with_seed(2);
        for chance in [0.05, 0.3, 0.5, 0.8] {
            let named = (0..40).filter(|_| search([chance; 10], &mut dice).is_some()).count();
            println!("Named, of 40 at a chance of {chance}: {named}");
            assert!(named <= 2, "{named} at {chance}");
        }
    }

    #[test]
    fn a_sure_drop_between_untried_steps_names_none() {
        let mut steps = [Successes::default(); 8];
        (steps[2], steps[5]) = (Successes { tries: 12, right: 12 }, Successes { tries: 12, right: 0 });
        let found = ChangePoint::of(&steps).unwrap();
        assert_eq!((found.is_significant(), found.range(), found.decisive()), (true, (2, 4), None));
        assert!([3, 4].contains(&next_probe(&steps, &[])));
    }
}
