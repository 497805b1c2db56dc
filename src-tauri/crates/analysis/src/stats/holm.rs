//! Which of many tests still stand, given how many were made.

/// Holm's method: the chance of any false result among them is at most `alpha`. They were picked from `count`
/// comparisons, of which the rest are taken to show nothing.
pub fn holm(p_values: &[f64], count: usize, alpha: f64) -> Vec<bool> {
    holm_adjusted(p_values, count).into_iter().map(|p| p < alpha).collect()
}

/// For each test, the least `alpha` at which it would stand.
pub fn holm_adjusted(p_values: &[f64], count: usize) -> Vec<f64> {
    let mut order: Vec<_> = (0..p_values.len()).collect();
    order.sort_by(|a, b| p_values[*a].total_cmp(&p_values[*b]));
    let count = count.max(p_values.len());
    let (mut adjusted, mut highest) = (vec![1.0; p_values.len()], 0.0_f64);
    for (rank, at) in order.into_iter().enumerate() {
        highest = highest.max((p_values[at] * (count - rank) as f64).min(1.0));
        adjusted[at] = highest;
    }
    adjusted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bar_falls_with_each_test_that_stands_and_the_first_failure_ends_it() {
        assert_eq!(holm(&[0.04, 0.01, 0.02], 3, 0.05), [true; 3]);
        assert_eq!(holm(&[0.04, 0.01, 0.03, 0.005], 4, 0.05), [false, true, false, true]);
        assert_eq!(holm(&[0.01], 6, 0.05), [false]);
        assert_eq!(holm_adjusted(&[0.5, 0.125, 0.15], 3), [0.5, 0.375, 0.375]);
    }
}
