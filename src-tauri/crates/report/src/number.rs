//! Numbers as a reader sees them.

use crate::{Range, Unit};

impl Unit {
    /// For a label, to about `digits` significant digits. Only zero is ever shown as 0.
    pub(crate) fn brief(self, value: f64, digits: i32) -> String {
        let shown = if self == Self::Percent { value * 100.0 } else { value }.abs().min(f64::MAX);
        let number = if shown != 0.0 && !(1e-6..1e15).contains(&shown) {
            format!("{shown:.1e}").replace(".0e", "e")
        } else if shown >= self.abbreviated_from() {
            let steps = [(1e12, "T"), (1e9, "B"), (1e6, "M")];
            let (size, suffix) =
                steps.into_iter().find(|step| shown >= step.0 * 0.9995).unwrap_or((1e3, "k"));
            significant(shown / size, digits) + suffix
        } else {
            match (self, significant(shown, digits)) {
                (Self::Percent, number) if number == "100" && shown < 99.95 => significant(shown, 3),
                (Self::Percent, number) if number == "100" && shown < 100.0 - 1e-7 => ">99.9".into(),
                (Self::Dollars, number) if number.rfind('.').is_some_and(|dot| dot + 2 == number.len()) => {
                    format!("{shown:.2}")
                }
                (_, number) => number,
            }
        };
        let sign = if value < 0.0 { "−" } else { "" };
        let currency = if self == Self::Dollars { "$" } else { "" };
        format!("{sign}{currency}{number}")
    }

    /// For a tooltip, with the unit and any interval.
    pub(crate) fn full(self, value: f64, interval: Option<Range>) -> String {
        let suffix = match self {
            Self::Percent => "%",
            Self::Seconds => " s",
            Self::Count | Self::Dollars | Self::Ordinal => "",
        };
        let show = |value| self.brief(value, 3) + suffix;
        match interval {
            Some((low, high)) => format!("{} ({} to {})", show(value), show(low), show(high)),
            None => show(value),
        }
    }

    fn abbreviated_from(self) -> f64 {
        if self == Self::Count { 1e3 } else { 1e5 }
    }
}

fn significant(value: f64, digits: i32) -> String {
    let decimals = (digits as f64 - 1.0 - value.log10().floor()).clamp(0.0, 12.0) as usize;
    let number = format!("{value:.decimals$}");
    if decimals == 0 { number } else { number.trim_end_matches('0').trim_end_matches('.').to_owned() }
}

pub fn known(value: Option<f64>) -> Option<f64> {
    value.filter(|value| value.is_finite())
}

/// Low end first. An interval with an unknown end is no interval.
pub fn known_range(range: Option<Range>) -> Option<Range> {
    range.filter(|(a, b)| a.is_finite() && b.is_finite()).map(|(a, b)| (a.min(b), a.max(b)))
}

#[cfg(test)]
mod tests {
    use crate::Unit::*;

    #[test]
    fn numbers_are_brief_and_only_zero_is_shown_as_zero() {
        for (unit, value, digits, expected) in [
            (Percent, 0.4211, 3, "42.1"),
            (Percent, 0.996, 2, "99.6"),
            (Percent, 0.9996, 3, ">99.9"),
            (Percent, 0.0004, 2, "0.04"),
            (Percent, -0.0, 3, "0"),
            (Seconds, 437.9, 2, "438"),
            (Count, 25_176.0, 3, "25.2k"),
            (Count, 999_900.0, 3, "1M"),
            (Count, 1e300, 3, "1e300"),
            (Dollars, 1.5, 3, "$1.50"),
            (Dollars, -0.00042, 2, "−$0.00042"),
            (Ordinal, 1200.0, 3, "1200"),
        ] {
            assert_eq!(unit.brief(value, digits), expected);
        }
    }
}
