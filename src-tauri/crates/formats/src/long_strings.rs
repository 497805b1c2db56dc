//! Walks a line of JSON that is known to be valid, jumping over its long strings.

use std::ops::Range;

/// Where the long strings of a valid line lie, with their quotes, as addresses in memory.
#[derive(Debug, Default)]
pub struct LongStrings(pub Vec<Range<usize>>);

impl LongStrings {
    /// The length of the value that `text`, a part of the line, begins with.
    pub fn value_length(&self, text: &str) -> usize {
        let (bytes, origin) = (text.as_bytes(), text.as_ptr() as usize);
        let mut long = self.0[self.0.partition_point(|string| string.start < origin)..].iter().peekable();
        let (mut at, mut depth) = (0, 0usize);
        while let Some(&byte) = bytes.get(at) {
            match byte {
                b'"' => {
                    let known = long.next_if(|string| string.start == origin + at).map(|it| it.end - origin);
                    at = known.or_else(|| string_end(bytes, at)).unwrap_or(bytes.len()) - 1;
                }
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
