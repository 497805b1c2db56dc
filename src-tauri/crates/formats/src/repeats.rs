//! Passes over what a line repeats of itself or of the one before it, which is nine tenths of a log.
//!
//! A long value that the last valid line held is valid too. So the parser checks the line without those values,
//! and whoever then walks the line jumps over every long value.

use std::hash::BuildHasher;
use std::iter::successors;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::de::IgnoredAny;

use crate::json::without_non_finite;
use crate::long_values::{LONG_VALUE_BYTES, LongValues, short_string_end, string_end};

/// Shorter lines gain nothing, and longer ones are not worth a copy.
const LINE_BYTES: Range<usize> = 2048..16 << 20;
/// How many earlier values that begin alike are compared with a value.
const CANDIDATES: usize = 6;
/// Each level of lists and objects may cost a comparison of all that it holds, so deeper ones are only scanned.
const DEEPEST: usize = 64;

#[derive(Default)]
pub struct Repeats {
    last_line: String,
    last: Values,
    shortened: String,
}

/// The long values of one line.
#[derive(Default)]
struct Values {
    /// In the order of their starts, so a list or an object is followed by those that it holds.
    all: Vec<Value>,
    /// For each opening, the last to end of the values that have it.
    by_opening: FxHashMap<u64, usize>,
}

#[derive(Clone)]
struct Value {
    bytes: Range<usize>,
    /// A hash of its first bytes.
    opening: u64,
    /// The one before it with the same opening.
    earlier: Option<usize>,
}

impl Values {
    /// A value whose end is not known yet.
    fn open(&mut self, start: usize, opening: u64) -> usize {
        self.all.push(Value { bytes: start..start, opening, earlier: None });
        self.all.len() - 1
    }

    fn close(&mut self, index: usize, end: usize) {
        let value = &mut self.all[index];
        value.bytes.end = end;
        if value.bytes.len() < LONG_VALUE_BYTES {
            return self.all.truncate(index);
        }
        value.earlier = self.by_opening.insert(value.opening, index);
    }

    /// The value of `line` that `text` begins with, followed by those within it.
    fn repeated(&self, line: &[u8], opening: u64, text: &[u8]) -> Option<&[Value]> {
        let alike = successors(self.by_opening.get(&opening).copied(), |index| self.all[*index].earlier);
        let index = alike.take(CANDIDATES).find(|it| text.starts_with(&line[self.all[*it].bytes.clone()]))?;
        let (later, end) = (&self.all[index..], self.all[index].bytes.end);
        Some(&later[..later.iter().take_while(|value| value.bytes.start < end).count()])
    }

    /// Adds a repeated value at `start`, with those within it, and gives its end.
    fn add_again(&mut self, repeated: &[Value], start: usize) -> usize {
        let moved = |at: usize| start + (at - repeated[0].bytes.start);
        for value in repeated {
            let index = self.open(moved(value.bytes.start), value.opening);
            self.close(index, moved(value.bytes.end));
        }
        moved(repeated[0].bytes.end)
    }
}

impl Repeats {
    /// None unless `line` is one valid value, of a size that gains by this.
    pub fn check(&mut self, line: &str) -> Option<LongValues> {
        if !LINE_BYTES.contains(&line.len()) {
            return None;
        }
        let values = self.shorten(line)?;
        let is_valid = |text: &str| serde_json::from_str::<IgnoredAny>(text).is_ok();
        if !is_valid(&self.shortened) && !is_valid(&without_non_finite(&self.shortened)) {
            return None;
        }
        let origin = line.as_ptr() as usize;
        let addresses = values.all.iter().map(|it| origin + it.bytes.start..origin + it.bytes.end).collect();
        line.clone_into(&mut self.last_line);
        self.last = values;
        Some(LongValues(addresses))
    }

    /// Puts `line` in `shortened` with its repeated values emptied. None if it is plainly not valid.
    fn shorten(&mut self, line: &str) -> Option<Values> {
        let (bytes, last_line) = (line.as_bytes(), self.last_line.as_bytes());
        let (mut values, mut open, mut depth) = (Values::default(), Vec::new(), 0usize);
        values.all.reserve(self.last.all.len());
        values.by_opening.reserve(self.last.by_opening.len());
        let (mut at, mut copied) = (0, 0);
        self.shortened.clear();
        while let Some(gap) = bytes[at..].iter().position(|it| matches!(it, b'"' | b'[' | b']' | b'{' | b'}'))
        {
            let (start, mark) = (at + gap, bytes[at + gap]);
            at = start + 1;
            if matches!(mark, b']' | b'}') {
                depth = depth.checked_sub(1)?;
                if depth < DEEPEST {
                    values.close(open.pop()?, at);
                }
                continue;
            } else if mark != b'"' && depth >= DEEPEST {
                depth += 1;
                continue;
            } else if let Some(end) = (mark == b'"').then(|| short_string_end(bytes, start)).flatten() {
                at = end;
                continue;
            }
            let text = &bytes[start..];
            let opening = FxBuildHasher.hash_one(&text[..text.len().min(LONG_VALUE_BYTES)]);
            let end = match self.last.repeated(last_line, opening, text) {
                Some(repeated) => Some(values.add_again(repeated, start)),
                None => {
                    let repeated = values.repeated(bytes, opening, text).map(<[Value]>::to_vec);
                    repeated.map(|repeated| values.add_again(&repeated, start))
                }
            };
            if let Some(end) = end {
                self.shortened.push_str(&line[copied..=start]);
                (at, copied) = (end, end - 1);
            } else if mark == b'"' {
                at = string_end(bytes, start)?;
                let index = values.open(start, opening);
                values.close(index, at);
            } else {
                open.push(values.open(start, opening));
                depth += 1;
            }
        }
        self.shortened.push_str(&line[copied..]);
        Some(values)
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
        format!(
            "{:#}",
            json!({"system": "s".repeat(LINE_BYTES.start), "history": history, "again": history[0]})
        )
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_line_reads_as_the_parser_alone_reads_it(
            history in prop::collection::vec(value(), 2..6), at: Index, junk in r#"["\\\x01,}\[]?"#,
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
