//! Numbers and verdicts as people and spreadsheets write them.

use std::sync::LazyLock;

use fathom_trace::text::pattern;
use regex::Regex;

/// What stands for "no value".
pub fn is_missing(text: &str) -> bool {
    ["", "-", "—", "nan", "na", "n/a", "#n/a", "none", "null"].contains(&text.trim().to_lowercase().as_str())
}

/// A number that may have a fraction. The table's separator shows what a lone comma means, except with tabs.
pub fn decimal(text: &str, separator: Option<u8>) -> Result<f64, &'static str> {
    static GROUPED: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[1-9]\d{0,2},\d{3}$"));
    let text: String = text.chars().filter(|c| !c.is_whitespace() && *c != '\'').collect();
    let comma_is_decimal = match (text.rfind(','), text.rfind('.')) {
        (None, _) => false,
        (Some(comma), Some(point)) => comma > point,
        (Some(_), None) if !GROUPED.is_match(&text) => text.matches(',').count() == 1,
        (Some(_), None) if separator == Some(b';') => true,
        (Some(_), None) => {
            return Err("could have a decimal comma or a thousands separator; write it with a point");
        }
    };
    let plain =
        if comma_is_decimal { text.replace('.', "").replace(',', ".") } else { text.replace(',', "") };
    plain
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite() && *number >= 0.0)
        .ok_or("is not a number from 0 up")
}

/// A whole number, in which a separator before three digits groups them, but for the point in `512.000`.
pub fn count(text: &str, separator: Option<u8>) -> Result<u64, &'static str> {
    static GROUPED: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\d{1,3}([,.'\s]\d{3})+$"));
    let text = text.trim();
    let may_be_decimal = text.strip_suffix(".000").is_some_and(|whole| whole.len() <= 3);
    if may_be_decimal && separator == Some(b'\t') {
        return Err("could have a decimal point or a thousands separator; write it with neither");
    }
    let digits = if GROUPED.is_match(text) && (!may_be_decimal || separator == Some(b';')) {
        text.replace(|c: char| !c.is_ascii_digit(), "")
    } else {
        text.into()
    };
    let whole = decimal(&digits, None).ok().filter(|number| number.fract() == 0.0);
    whole.map(|number| number as u64).ok_or("is not a whole number")
}

pub fn score(text: &str, separator: Option<u8>) -> Result<f64, &'static str> {
    let text = text.trim().to_lowercase();
    let verdict = text.strip_suffix(" answer").unwrap_or(&text);
    let score = match (verdict, text.strip_suffix('%')) {
        ("true" | "yes" | "y" | "pass" | "passed" | "correct" | "right", _) => 1.0,
        ("success" | "successful" | "solved" | "resolved" | "✓" | "✅", _) => 1.0,
        ("failure" | "unsuccessful" | "unsolved" | "unresolved" | "refusal" | "refused" | "✗" | "❌", _) => {
            0.0
        }
        // A spreadsheet saves TRUE and FALSE in its own language.
        ("wahr" | "vrai" | "verdadero" | "verdadeiro" | "vero" | "waar" | "истина", _) => 1.0,
        ("falsch" | "faux" | "falso" | "onwaar" | "ложь", _) => 0.0,
        ("false" | "no" | "n" | "fail" | "failed" | "incorrect" | "wrong", _) => 0.0,
        (_, Some(percent)) => decimal(percent, separator)? / 100.0,
        (number, None) => decimal(number, separator)?,
    };
    if score <= 1.0 { Ok(score) } else { Err("is not a score from 0 to 1, a percentage, or true or false") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn separators_are_read_where_they_can_mean_one_thing() {
        for text in ["1234.5", "1,234.5", "1.234,5", "1 234,5", "1234,5", "1.2345E+03"] {
            assert_eq!(decimal(text, Some(b',')), Ok(1234.5), "{text}");
        }
        assert_eq!(decimal("1,234", Some(b';')), Ok(1.234));
        assert!(decimal("1,234", Some(b'\t')).is_err());
        assert_eq!(["14,269", "14.269", "14269.0"].map(|text| count(text, None)), [Ok(14269); 3]);
        let read =
            [None, Some(b','), Some(b';'), Some(b'\t')].map(|separator| count("512.000", separator).ok());
        assert_eq!(read, [Some(512), Some(512), Some(512_000), None]);
    }

    #[test]
    fn scores_run_from_zero_to_one() {
        assert_eq!(
            ["TRUE", "0,75", "75 %", "no"].map(|text| score(text, None)),
            [1.0, 0.75, 0.75, 0.0].map(Ok)
        );
        assert!(score("75", None).is_err());
    }
}
