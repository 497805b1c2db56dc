//! Whether two sets of independent runs are right equally often.

use statrs::function::factorial::ln_binomial;

use super::{Interval, Successes, Test, TestKind, share};

/// Compares the repeats of one sample on two sides, with Newcombe's interval. None if a side has none.
pub fn right_wrong_repeats(sides: [Successes; 2]) -> Option<Test> {
    let (a, b) = (share(sides[0].right, sides[0].tries)?, share(sides[1].right, sides[1].tries)?);
    let difference = b.rate - a.rate;
    let interval = Interval {
        low: difference - (b.rate - b.interval.low).hypot(a.interval.high - a.rate),
        high: difference + (b.interval.high - b.rate).hypot(a.rate - a.interval.low),
    };
    let (interval, p_value) = (Some(interval), fisher(&[sides]));
    Some(Test { kind: TestKind::Fisher, difference, interval, p_value, samples_needed: None })
}

/// Fisher's exact test, from each sample's two sides. Several samples are each held to their own totals, so that an
/// easy sample with more runs on one side is no evidence. None if no sample has runs on both.
pub fn fisher(samples: &[[Successes; 2]]) -> Option<f64> {
    let samples = Vec::from_iter(samples.iter().filter(|sides| sides.iter().all(|side| side.tries > 0)));
    // The chance of each number of right runs on the first side, in all samples together.
    let mut chances = vec![1.0];
    for [a, b] in &samples {
        let right = a.right + b.right;
        let ways = |of: u32, chosen: u32| ln_binomial(of.into(), chosen.into());
        let mut next = vec![0.0; chances.len() + a.tries.min(right) as usize];
        for own in right.saturating_sub(b.tries)..=a.tries.min(right) {
            let chance =
                (ways(a.tries, own) + ways(b.tries, right - own) - ways(a.tries + b.tries, right)).exp();
            next[own as usize..].iter_mut().zip(&chances).for_each(|(sum, before)| *sum += before * chance);
        }
        chances = next;
    }
    let seen = chances[samples.iter().map(|[a, _]| a.right as usize).sum::<usize>()];
    let as_rare = chances.iter().filter(|chance| **chance <= seen * (1.0 + 1e-7));
    (!samples.is_empty()).then(|| as_rare.sum::<f64>().min(1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sides(a: [u32; 2], b: [u32; 2]) -> [Successes; 2] {
        [a, b].map(|[right, tries]| Successes { tries, right })
    }

    #[test]
    fn one_sample_gives_fishers_p() {
        // Twice (C(10,9)·C(10,2) + C(10,10)·C(10,1)) over C(20,11).
        assert!((fisher(&[sides([9, 10], [2, 10])]).unwrap() - 920.0 / 167_960.0).abs() < 1e-12);
        assert!((fisher(&[sides([0, 5], [0, 5])]).unwrap() - 1.0).abs() < 1e-12);
        assert_eq!(fisher(&[sides([3, 3], [0, 0])]), None);
    }

    #[test]
    fn the_interval_of_repeats_is_newcombes() {
        // Wilson's intervals are 0.1078 to 0.6032 and 0.5958 to 0.9821.
        let Interval { low, high } = right_wrong_repeats(sides([3, 10], [9, 10])).unwrap().interval.unwrap();
        assert!((low - 0.1705).abs() < 1e-4 && (high - 0.8090).abs() < 1e-4, "{low} to {high}");
    }

    #[test]
    fn samples_are_compared_with_themselves() {
        let lopsided = [sides([9, 9], [1, 1]), sides([0, 1], [0, 9])];
        assert!((fisher(&lopsided).unwrap() - 1.0).abs() < 1e-12);
        assert!((fisher(&[sides([1, 1], [0, 1]); 6]).unwrap() - 2.0 / 64.0).abs() < 1e-12);
    }
}
