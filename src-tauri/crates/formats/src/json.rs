//! JSON as Python writes it, parsed only as far as it is looked at.
//!
//! Values stay as text, so that huge integers keep their digits and the repeated history is merely skipped.

use std::borrow::Cow;
use std::fmt;
use std::sync::LazyLock;

use fathom_trace::text::pattern;
use fathom_trace::{Charge, Usage};
use regex::{Captures, Regex};
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::escapes::{Text, decode, respelled};
use crate::long_values::LongValues;

const STRING: &str = r#""(?s:[^"\\]|\\.)*""#;

/// `text` with each bare `NaN` or `Infinity` swapped for a number of the same length, so that offsets still hold.
pub fn without_non_finite(text: &str) -> Cow<'_, str> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("{STRING}|NaN|Infinity")));
    if !text.contains("NaN") && !text.contains("Infinity") {
        return Cow::Borrowed(text);
    }
    TOKEN.replace_all(text, |found: &Captures| match &found[0] {
        "NaN" => "0e0".to_owned(),
        "Infinity" => "0e000000".to_owned(),
        string => string.to_owned(),
    })
}

/// Opens JSON that was stored as a string.
pub fn with_json<T>(written: &str, read: impl FnOnce(Json) -> T) -> T {
    read(Json::new(&without_non_finite(written), written))
}

/// One value, as `valid` for the parser and as `written` in the file. The two have equal offsets.
#[derive(Debug, Clone, Copy)]
pub struct Json<'a> {
    valid: &'a str,
    pub written: &'a str,
    /// Present if the text is known to be valid, so that it need not be parsed again.
    long_values: Option<&'a LongValues>,
}

#[derive(Debug, Default)]
pub struct Object<'a>(pub Vec<(String, Json<'a>)>);

impl<'a> Json<'a> {
    /// `valid` is [`without_non_finite`] of `written`. Nothing is checked until the value is opened.
    pub fn new(valid: &'a str, written: &'a str) -> Self {
        Self { valid, written, long_values: None }.part(valid.trim())
    }

    pub fn checked(line: &'a str, long_values: &'a LongValues) -> Self {
        Self { long_values: Some(long_values), ..Self::new(line, line) }
    }

    fn part(self, valid: &'a str) -> Self {
        let start = valid.as_ptr() as usize - self.valid.as_ptr() as usize;
        Self { valid, written: &self.written[start..start + valid.len()], ..self }
    }

    /// The text from byte `start` on.
    pub fn from(self, start: usize) -> Self {
        self.part(self.valid[start..].trim_start())
    }

    /// The value that this text begins with, and the text after it.
    pub fn split_first(self) -> serde_json::Result<(Self, Self)> {
        let raw = match self.long_values.map(|known| known.value_length(self.valid)) {
            Some(length @ 1..) => &self.valid[..length],
            _ => <&RawValue>::deserialize(&mut serde_json::Deserializer::from_str(self.valid))?.get(),
        };
        Ok((self.part(raw), self.from(raw.len())))
    }

    pub fn is_null(self) -> bool {
        self.valid == "null"
    }

    pub fn is_string(self) -> bool {
        self.valid.starts_with('"')
    }

    pub fn is_array(self) -> bool {
        self.valid.starts_with('[')
    }

    pub fn is_object(self) -> bool {
        self.valid.starts_with('{')
    }

    pub fn parse_object(self) -> serde_json::Result<Object<'a>> {
        if self.long_values.is_some() && self.is_object() {
            let (mut members, mut rest) = (Vec::new(), self.from(1));
            while rest.is_string() {
                let (name, after) = rest.split_first()?;
                let (value, after) = after.from(1).split_first()?;
                members.push((decode(name.valid), value));
                rest = after.from(usize::from(after.valid.starts_with(',')));
            }
            return Ok(Object(members));
        }
        let Members(members) = serde_json::from_str(self.valid)?;
        Ok(Object(members.into_iter().map(|(name, raw)| (name.0, self.part(raw.get()))).collect()))
    }

    /// Its members; none if it is not an object.
    pub fn object(self) -> Object<'a> {
        if self.is_object() { self.parse_object().unwrap_or_default() } else { Object::default() }
    }

    /// An array's items, up to and including the first that is damaged, which comes with the text from there on.
    pub fn try_items(self) -> impl Iterator<Item = Result<Self, (Self, serde_json::Error)>> {
        let mut rest = self.is_array().then(|| self.from(1));
        std::iter::from_fn(move || {
            let text = rest.take().filter(|text| !text.valid.starts_with(']'))?;
            let (item, after) = match text.split_first() {
                Ok(split) => split,
                Err(error) => return Some(Err((text, error))),
            };
            rest = Some(after.from(usize::from(after.valid.starts_with(','))));
            Some(Ok(item))
        })
    }

    /// Its items; none if it is not an array.
    pub fn items(self) -> impl Iterator<Item = Self> {
        self.try_items().map_while(Result::ok)
    }

    /// A string's content, or any other value as written but with `\u` escapes resolved.
    pub fn text(self) -> String {
        static BREAKS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(,?)\r?\n[ \t]*"));
        if self.is_string() {
            return decode(self.valid);
        }
        // A line break is never inside a string, so it is only the file's layout.
        let unbroken = |found: &Captures| if found[1].is_empty() { "" } else { ", " };
        let compact = match memchr::memchr(b'\n', self.written.as_bytes()) {
            Some(_) => BREAKS.replace_all(self.written, unbroken),
            None => Cow::Borrowed(self.written),
        };
        if compact.contains("\\u") { respelled(&compact) } else { compact.into_owned() }
    }

    pub fn number(self) -> Option<f64> {
        self.written.trim_matches('"').parse().ok().filter(|number: &f64| number.is_finite())
    }

    pub fn count(self) -> Option<u64> {
        self.number().filter(|number| *number >= 0.0).map(|number| number as u64)
    }
}

impl<'a> Object<'a> {
    /// The member, unless it is absent or null.
    pub fn get(&self, name: &str) -> Option<Json<'a>> {
        self.0.iter().find(|(key, _)| key == name).map(|(_, value)| *value).filter(|value| !value.is_null())
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(key, _)| key == name)
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.get(name).map(Json::text)
    }

    /// As [`Self::text`], for an id or a count. A table library that it passed through may have made 2 into 2.0.
    pub fn whole(&self, name: &str) -> Option<String> {
        let value = self.get(name)?;
        let number = value.written.strip_suffix(".0");
        Some(number.map_or_else(|| value.text(), str::to_owned))
    }

    /// The first of the members that is there and not null.
    pub fn first(&self, names: &[&str]) -> Option<Json<'a>> {
        names.iter().find_map(|name| self.get(name))
    }

    /// The first of the members that is a string with something in it.
    pub fn string(&self, names: &[&str]) -> Option<String> {
        let strings = names.iter().filter_map(|name| self.get(name)).filter(|value| value.is_string());
        strings.map(Json::text).find(|text| !text.trim().is_empty())
    }

    /// Whether the member is the string `value`.
    pub fn says(&self, name: &str, value: &str) -> bool {
        self.get(name).is_some_and(|held| {
            held.written.strip_prefix('"').and_then(|it| it.strip_suffix('"')) == Some(value)
        })
    }

    /// Its plain members, whatever their order and the file's layout.
    pub fn scalars(&self) -> String {
        let plain = self.0.iter().filter(|(_, value)| !value.is_array() && !value.is_object());
        let mut members: Vec<_> = plain.map(|(name, value)| format!("{name}={}", value.text())).collect();
        members.sort();
        members.join("\0")
    }

    /// Token counts under their usual names. No call takes zero input, so zero means that none was reported.
    pub fn usage(&self) -> Option<Usage> {
        if let Some(input) = self.first(&["prompt_token_count", "promptTokenCount"]).and_then(Json::count) {
            return self.gemini_usage(input);
        }
        let input =
            self.first(&["input_tokens", "prompt_tokens", "input", "total_prompt_tokens"])?.count()?;
        let output = self.first(&["output_tokens", "completion_tokens", "output", "total_completion_tokens"]);
        // Anthropic counts what it cached apart from the rest of the input.
        let cached = ["cache_read_input_tokens", "cache_creation_input_tokens"].map(|name| self.count(name));
        let apart = cached.into_iter().flatten().filter(|_| !self.has("prompt_tokens"));
        let input = apart.fold(input, u64::saturating_add);
        Some(Usage { input, output: output?.count()? }).filter(|_| input > 0)
    }

    /// Gemini counts thoughts apart from the reply, and what its own tools returned apart from the prompt.
    fn gemini_usage(&self, input: u64) -> Option<Usage> {
        let count = |names| self.first(names).and_then(Json::count).unwrap_or_default();
        let apart = Usage {
            input: count(&["tool_use_prompt_token_count", "toolUsePromptTokenCount"]),
            output: count(&["thoughts_token_count", "thoughtsTokenCount"]),
        };
        let output = count(&["candidates_token_count", "candidatesTokenCount"]);
        (input > 0).then(|| Usage { input, output }.plus(apart))
    }

    pub fn charge(&self) -> Charge {
        let dollars = self.first(&["cost", "cost_usd", "total_cost", "total_cost_usd"]);
        let cached = self.first(&[
            "cached_tokens",
            "cache_read_tokens",
            "cache_read_input_tokens",
            "total_cached_tokens",
            "prompt_cache_hit_tokens",
            "cached_content_token_count",
            "cachedContentTokenCount",
        ]);
        let cached = cached.or_else(|| {
            let details =
                self.first(&["prompt_tokens_details", "input_tokens_details", "input_token_details"]);
            details?.object().first(&["cached_tokens", "cache_read"])
        });
        Charge::logged(dollars.and_then(Json::number), cached.and_then(Json::count))
    }

    pub fn seconds(&self, name: &str) -> Option<f64> {
        self.get(name)?.number().filter(|seconds| *seconds >= 0.0)
    }

    pub fn count(&self, name: &str) -> Option<u64> {
        self.get(name)?.count()
    }

    pub fn is_true(&self, name: &str) -> bool {
        self.get(name).is_some_and(|value| value.written == "true")
    }

    pub fn object(&self, name: &str) -> Self {
        self.get(name).map(Json::object).unwrap_or_default()
    }

    pub fn items(&self, name: &str) -> impl Iterator<Item = Json<'a>> + use<'a> {
        self.get(name).into_iter().flat_map(Json::items)
    }
}

struct Members<'a>(Vec<(Text, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct InOrder;
        impl<'de> Visitor<'de> for InOrder {
            type Value = Members<'de>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Members)
            }
        }
        deserializer.deserialize_map(InOrder)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(written: &str) -> Vec<(String, String)> {
        let valid = without_non_finite(written);
        Json::new(&valid, written).object().0.into_iter().map(|(name, value)| (name, value.text())).collect()
    }

    #[test]
    fn what_python_writes_reads_as_written() {
        let read =
            texts(r#"{"a": NaN, "b": [-Infinity, "NaN \" NaN"], "c": 9007199254740993000000000000001}"#);
        let values: Vec<_> = read.iter().map(|(_, value)| value).collect();
        assert_eq!(values, ["NaN", r#"[-Infinity, "NaN \" NaN"]"#, "9007199254740993000000000000001"]);
    }

    #[test]
    fn half_a_surrogate_pair_is_one_replacement_mark() {
        let read = texts(r#"{"k\ud83d": "a\ud83d b \udc00 \ud83d\ude00", "l": ["\u5929\ud83d"]}"#);
        assert_eq!(read, [("k�".into(), "a� b � 😀".into()), ("l".into(), "[\"天�\"]".into())]);
    }
}
