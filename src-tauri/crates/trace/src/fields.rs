//! The user's own fields: how their names are compared, and what their texts mean.

use serde::{Deserialize, Serialize};
use specta::Type;

/// Put before a field's name where Fathom has something of that name itself.
pub const PREFIX: &str = "field.";
/// The field that holds the logged score while another field is chosen as the score.
pub const LOGGED_SCORE: &str = "logged_score";
/// Beyond this, a reader of JSON may round a whole number.
const LARGEST_EXACT: u64 = 1 << 53;

/// Equal for names that differ only in case and separators, such as `wallTimeMs` and `Wall time (ms)`.
pub fn folded(name: &str) -> String {
    let letters: String = name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    if letters.is_empty() { name.to_owned() } else { letters }
}

/// A number, or 1 for true and 0 for false. An id such as `007` is neither.
pub fn number(text: &str) -> Option<f64> {
    match typed(text) {
        FieldJson::Truth(truth) => Some(f64::from(truth)),
        FieldJson::Whole(whole) => Some(whole as f64),
        FieldJson::Number(number) => Some(number),
        FieldJson::Text(_) => None,
    }
}

/// A number from 0 to 1.
pub fn score(text: &str) -> Option<f64> {
    number(text).filter(|number| (0.0..=1.0).contains(number))
}

/// A field's text as its file has it. In JSON it is a number or a boolean if the text is exactly one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FieldValue(pub String);

#[derive(Serialize, Deserialize, Type)]
#[serde(untagged)]
enum FieldJson<Text> {
    Truth(bool),
    Whole(i64),
    Number(f64),
    Text(Text),
}

fn typed(text: &str) -> FieldJson<&str> {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let whole = unsigned.split(['.', 'e', 'E']).next().unwrap_or_default();
    let rest = &unsigned[whole.len()..];
    let found = match text {
        "true" | "True" | "TRUE" => Some(FieldJson::Truth(true)),
        "false" | "False" | "FALSE" => Some(FieldJson::Truth(false)),
        _ if !is_digits(whole) || (whole.len() > 1 && whole.starts_with('0')) => None,
        _ if rest.is_empty() => {
            text.parse().ok().filter(|it: &i64| it.unsigned_abs() <= LARGEST_EXACT).map(FieldJson::Whole)
        }
        // Programs write `1e-05` and `1.5e7`. `1234e56` is more likely part of a hash.
        _ if rest.ends_with('.') || !rest.contains(['.', '-', '+']) => None,
        _ => text.parse().ok().filter(|it: &f64| it.is_finite()).map(FieldJson::Number),
    };
    found.unwrap_or(FieldJson::Text(text))
}

impl Serialize for FieldValue {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        typed(&self.0).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for FieldValue {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(match FieldJson::deserialize(deserializer)? {
            FieldJson::Truth(truth) => truth.to_string(),
            FieldJson::Whole(whole) => whole.to_string(),
            FieldJson::Number(number) => format!("{number:?}"),
            FieldJson::Text(text) => text,
        }))
    }
}

impl Type for FieldValue {
    fn definition(types: &mut specta::Types) -> specta::datatype::DataType {
        FieldJson::<String>::definition(types)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_plainly_a_number_is_one() {
        let numbers = ["0", "-3", "0.50", "1e-05", "True"].map(number);
        assert_eq!(numbers, [0.0, -3.0, 0.5, 0.00001, 1.0].map(Some));
        for text in ["007", "1.", "1.2.3", "+1", "", "-", "NaN", "inf", "1234e56", "9007199254740993", "1 "] {
            assert_eq!(number(text), None, "{text}");
        }
    }
}
