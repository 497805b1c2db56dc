//! Walks a line of JSON that is known to be valid, jumping over its long strings, lists and objects.

use std::ops::Range;

/// A shorter value is scanned.
pub const LONG_VALUE_BYTES: usize = 96;

/// Where the long values of a valid line lie, as addresses in memory, in the order of their starts.
#[derive(Debug, Default)]
pub struct LongValues(pub Vec<Range<usize>>);

impl LongValues {
    /// The length of the value that `text`, a part of the line, begins with.
    pub fn value_length(&self, text: &str) -> usize {
        let bytes = text.as_bytes();
        let listed = || {
            let found = self.0.binary_search_by_key(&(text.as_ptr() as usize), |value| value.start);
            found.ok().map(|index| self.0[index].len())
        };
        let known = match bytes.first() {
            Some(b'"') => short_string_end(bytes, 0).or_else(listed),
            Some(b'[' | b'{') => listed(),
            _ => None,
        };
        known.unwrap_or_else(|| scanned_length(bytes))
    }
}

fn scanned_length(bytes: &[u8]) -> usize {
    let (mut at, mut depth) = (0, 0usize);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'"' => at = string_end(bytes, at).unwrap_or(bytes.len()) - 1,
            b'[' | b'{' => depth += 1,
            b']' | b'}' | b',' | b' ' | b'\t' | b'\r' | b'\n' if depth == 0 => break,
            b']' | b'}' => depth -= 1,
            _ => {}
        }
        at += 1;
        if depth == 0 && matches!(byte, b'"' | b']' | b'}') {
            break;
        }
    }
    at
}

/// Just past the closing quote of the string that opens at `start`.
pub fn string_end(bytes: &[u8], start: usize) -> Option<usize> {
    let mut at = start + 1;
    loop {
        let quote = at + memchr::memchr(b'"', &bytes[at..])?;
        let backslashes = bytes[at..quote].iter().rev().take_while(|byte| **byte == b'\\').count();
        at = quote + 1;
        if backslashes % 2 == 0 {
            return Some(at);
        }
    }
}

/// The same, unless the string is a long value.
pub fn short_string_end(bytes: &[u8], start: usize) -> Option<usize> {
    string_end(&bytes[..bytes.len().min(start + LONG_VALUE_BYTES - 1)], start)
}
