//! Passes over what a line repeats of the one before it, which is nine tenths of a log.
//!
//! A long string that the last valid line held is valid too. So the parser checks the line without those strings,
//! and whoever then walks the line jumps over every long string.

use std::ops::Range;

use serde::de::IgnoredAny;

use crate::json::without_non_finite;
use crate::long_strings::{LongStrings, string_end};

const LONG_STRING_BYTES: usize = 96;
/// Shorter lines gain nothing, and longer ones are not worth a copy.
const LINE_BYTES: Range<usize> = 2048..16 << 20;
/// Repeats come in the order that they had, so only the next few strings are compared.
const CANDIDATES: usize = 24;

#[derive(Default)]
pub struct Repeats {
    last_line: String,
    last_strings: Vec<Range<usize>>,
    shortened: String,
}

impl Repeats {
    /// None unless `line` is one valid value, of a size that gains by this.
    pub fn check(&mut self, line: &str) -> Option<LongStrings> {
        if !LINE_BYTES.contains(&line.len()) {
            return None;
        }
        let (bytes, last) = (line.as_bytes(), self.last_line.as_bytes());
        let (mut strings, mut at, mut copied, mut next) = (Vec::new(), 0, 0, 0);
        self.shortened.clear();
        while let Some(start) = memchr::memchr(b'"', &bytes[at..]).map(|gap| at + gap) {
            at = string_end(&bytes[..bytes.len().min(start + LONG_STRING_BYTES)], start).unwrap_or(start);
            if at > start {
                continue;
            }
            let mut candidates = self.last_strings[next..].iter().take(CANDIDATES);
            match candidates.position(|earlier| bytes[start..].starts_with(&last[earlier.clone()])) {
                Some(skipped) => {
                    at = start + self.last_strings[next + skipped].len();
                    next += skipped + 1;
                    self.shortened.push_str(&line[copied..=start]);
                    copied = at - 1;
                }
                None => at = string_end(bytes, start)?,
            }
            strings.push(start..at);
        }
        self.shortened.push_str(&line[copied..]);
        let is_valid = |text: &str| serde_json::from_str::<IgnoredAny>(text).is_ok();
        if !is_valid(&self.shortened) && !is_valid(&without_non_finite(&self.shortened)) {
            return None;
        }
        let origin = line.as_ptr() as usize;
        let addresses = strings.iter().map(|string| origin + string.start..origin + string.end).collect();
        line.clone_into(&mut self.last_line);
        self.last_strings = strings;
        Some(LongStrings(addresses))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::Index;
    use proptest::test_runner::RngSeed;
    use serde_json::{Value, json};

    use super::*;
    use crate::json::Json;

    fn value() -> impl Strategy<Value = Value> {
        let text = r#"[a"\\\n,:\[\]{} é]{0,140}"#.prop_map(Value::from);
        let leaf = prop_oneof![text, any::<i32>().prop_map(Value::from), Just(Value::Null)];
        leaf.prop_recursive(3, 20, 4, |inner| {
            let members =
                prop::collection::vec(("[k\"]{0,3}", inner.clone()), 0..4).prop_map(Value::from_iter);
            prop_oneof![prop::collection::vec(inner, 0..4).prop_map(Value::from), members]
        })
    }

    fn walked(value: Json) -> Vec<String> {
        let members = value.object().0.into_iter().flat_map(|(name, value)| [vec![name], walked(value)]);
        members.chain(value.items().map(walked)).flatten().chain([value.written.to_owned()]).collect()
    }

    fn line(history: &[Value]) -> String {
        format!("{:#}", json!({"system": "s".repeat(LINE_BYTES.start), "history": history}))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_line_reads_as_the_parser_alone_reads_it(
            history in prop::collection::vec(value(), 2..6), at: Index, junk in r#"["\\\x01,}]?"#,
        ) {
            let mut repeats = Repeats::default();
            prop_assert!(repeats.check(&line(&history[1..])).is_some());
            let mut next = line(&history);
            let at = next.floor_char_boundary(next.len() - at.index(next.len() - LINE_BYTES.start));
            next.insert_str(at, &junk);
            let checked = repeats.check(&next);
            prop_assert_eq!(checked.is_some(), serde_json::from_str::<Value>(&next).is_ok());
            if let Some(strings) = checked {
                prop_assert_eq!(walked(Json::checked(&next, &strings)), walked(Json::new(&next, &next)));
            }
        }
    }
}
