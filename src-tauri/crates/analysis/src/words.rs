//! Numbers and lists as they read in a sentence.

pub use fathom_trace::text::{dollars, grouped};

/// How far a mean can be from its true value through floating-point sums.
const SUMMING_ERROR: f64 = 1e-9;

/// `a, b{last}c`.
pub fn listed(items: &[String], last: &str) -> String {
    match items {
        [first @ .., end] if !first.is_empty() => format!("{}{last}{end}", first.join(", ")),
        _ => items.concat(),
    }
}

/// The first few, and how many more there are.
pub fn some_of(items: &[String], most: usize) -> String {
    let mut shown = items.to_vec();
    if items.len() > most + 1 {
        shown.splice(most.., [format!("{} more", items.len() - most)]);
    }
    listed(&shown, " and ")
}

pub fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

pub fn lowered(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_lowercase).chain(characters).collect()
}

/// A share of 1 in hundredths, with a decimal only if it needs one.
pub fn points(share: f64) -> String {
    let tenths = (share * 1000.0).round();
    // Adding zero turns -0 into 0.
    format!("{}", tenths / 10.0 + 0.0).replace('-', "−")
}

/// "1 point", "12.5 points"
pub fn counted_points(share: f64) -> String {
    let points = points(share);
    format!("{points} {}", if points == "1" { "point" } else { "points" })
}

/// Never rounds a share that is neither none nor all to 0% or 100%.
pub fn percent(share: f64) -> String {
    match points(share).as_str() {
        "0" if share > SUMMING_ERROR => "<0.1%".into(),
        "100" if share < 1.0 - SUMMING_ERROR => ">99.9%".into(),
        points => format!("{points}%"),
    }
}

/// Like [`percent`], without a decimal unless that would make it 0% or 100%.
pub fn whole_percent(share: f64) -> String {
    percent(if (0.005..0.995).contains(&share) { (share * 100.0).round() / 100.0 } else { share })
}

pub fn signed_points(share: f64) -> String {
    format!("{}{}", if share >= 0.0005 { "+" } else { "" }, points(share))
}

/// Never rounded across 0.05. A half goes up, as it does in the window.
pub fn p_value(p: f64) -> String {
    match p {
        _ if p < 0.001 => "p < 0.001".into(),
        _ if p >= 0.995 => "p = 1".into(),
        _ if p < 0.1 => {
            format!("p = {:.3}", (if p < 0.05 { p.min(0.049) } else { p } * 1000.0).round() / 1000.0)
        }
        _ => format!("p = {:.2}", (p * 100.0).round() / 100.0),
    }
}

pub fn seconds(seconds: f64) -> String {
    if seconds < 10.0 {
        format!("{seconds:.1} s")
    } else {
        format!("{} s", grouped(seconds.round() as usize))
    }
}

/// Rounded up to two figures.
pub fn roughly(count: u32) -> String {
    let unit = 10_usize.pow(count.max(10).ilog10() - 1);
    grouped((count as usize).div_ceil(unit) * unit)
}

/// "step cap" for `max_steps`.
pub fn setting(name: &str) -> String {
    if name == fathom_trace::settings::MAX_STEPS { "step cap".into() } else { name.replace('_', " ") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_their_meaning() {
        assert_eq!([0.0499, 0.05, 0.5078, 1.0].map(p_value), ["p = 0.049", "p = 0.050", "p = 0.51", "p = 1"]);
        assert_eq!([0.125, 0.0625].map(p_value), ["p = 0.13", "p = 0.063"]);
        assert_eq!([-0.15, -0.0001, 0.4211].map(signed_points), ["−15", "0", "+42.1"]);
        assert_eq!([12.5, 0.0123, 0.000_624].map(dollars), ["$12.50", "$0.012", "$0.00062"]);
        assert_eq!([0.0, 0.0001, 0.9996, 1.0].map(percent), ["0%", "<0.1%", ">99.9%", "100%"]);
        assert_eq!([0.004, 0.426, 0.996].map(whole_percent), ["0.4%", "43%", "99.6%"]);
        assert_eq!([7, 157, 1201].map(roughly), ["7", "160", "1,300"]);
    }
}
