//! The quantiles and tails that the intervals and tests share.

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::function::erf::erfc;

use super::Interval;

/// The normal quantile at 0.975.
pub(super) const Z_CONFIDENCE: f64 = 1.959_963_984_540_054;
/// The normal quantile at 0.8.
pub(super) const Z_POWER: f64 = 0.841_621_233_572_914_3;

/// The t quantile at 0.975 is below this for one degree of freedom, and falls from there.
const WIDEST_T: f64 = 13.0;

pub(super) fn t_interval(centre: f64, standard_error: f64, freedom: f64) -> Option<Interval> {
    let t = StudentsT::new(0.0, 1.0, freedom).ok()?;
    // Searched for, as the crate's own inverse is not reliable for many degrees of freedom.
    let margin = standard_error * boundary(0.0, WIDEST_T, |quantile| t.sf(quantile) > 0.025);
    margin.is_finite().then_some(Interval { low: centre - margin, high: centre + margin })
}

pub(super) fn t_p_value(statistic: f64, freedom: f64) -> Option<f64> {
    let t = StudentsT::new(0.0, 1.0, freedom).ok()?;
    statistic.is_finite().then(|| (2.0 * t.sf(statistic.abs())).min(1.0))
}

pub(super) fn normal_p_value(statistic: f64) -> f64 {
    erfc(statistic.abs() / std::f64::consts::SQRT_2)
}

/// Where `holds` stops being true on the way from `inside` to `outside`, by bisection.
pub(super) fn boundary(mut inside: f64, mut outside: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..52 {
        let middle = inside.midpoint(outside);
        if holds(middle) { inside = middle } else { outside = middle }
    }
    outside
}
