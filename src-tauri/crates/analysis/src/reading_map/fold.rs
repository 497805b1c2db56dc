//! Text with all left out that printing may change, so that a list of lines or a `repr` still matches its source.
//!
//! The case of ASCII letters, white space, quotes, brackets, commas, colons and backslashes go, and escapes such as `\u00e9` are read. Any number
//! of backslashes opens an escape, so text folds the same however often it was escaped.

use std::ops::Range;

const BYTES_BETWEEN_CHECKPOINTS: usize = 256;

pub(super) struct Folded<'a> {
    pub text: &'a str,
    pub bytes: Vec<u8>,
    /// Offsets in `bytes` and in `text` that stand for each other, in order.
    checkpoints: Vec<(usize, usize)>,
}

pub(super) const fn is_left_out(byte: u8) -> bool {
    matches!(byte, 0..=b' ' | b'"' | b'\'' | b',' | b':' | b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'\\')
}

impl<'a> Folded<'a> {
    pub fn new(text: &'a str) -> Self {
        let (source, mut bytes) = (text.as_bytes(), Vec::with_capacity(text.len()));
        let (mut at, mut checkpoints) = (0, vec![(0, 0)]);
        while at < source.len() {
            let stop = source.len().min(at + BYTES_BETWEEN_CHECKPOINTS);
            while at < stop {
                at = fold_one(source, at, &mut bytes);
            }
            checkpoints.push((bytes.len(), at));
        }
        Self { text, bytes, checkpoints }
    }

    /// The bytes of the text that a range of folded bytes came from. It must not be empty.
    pub fn source(&self, folded: Range<usize>) -> Range<usize> {
        let start = self.text.ceil_char_boundary(self.source_of(folded.start).start);
        start..self.text.floor_char_boundary(self.source_of(folded.end - 1).end).max(start)
    }

    fn source_of(&self, folded: usize) -> Range<usize> {
        let (before, mut at) = self.checkpoints[self.checkpoints.partition_point(|it| it.0 <= folded) - 1];
        let mut made = Vec::new();
        loop {
            let next = fold_one(self.text.as_bytes(), at, &mut made);
            if before + made.len() > folded {
                return at..next;
            }
            at = next;
        }
    }

    /// How many folded bytes the text has before `byte`.
    pub fn offset_of(&self, byte: usize) -> usize {
        let (before, mut at) = self.checkpoints[self.checkpoints.partition_point(|it| it.1 <= byte) - 1];
        let mut made = Vec::new();
        while at < byte.min(self.text.len()) {
            at = fold_one(self.text.as_bytes(), at, &mut made);
        }
        before + made.len()
    }
}

/// Folds the byte or the escape at `at`, and gives the offset after it.
#[inline]
fn fold_one(source: &[u8], at: usize, folded: &mut Vec<u8>) -> usize {
    let byte = source[at];
    if byte != b'\\' {
        if !is_left_out(byte) {
            folded.push(byte.to_ascii_lowercase());
        }
        return at + 1;
    }
    let (escaped, next) = escape(source, at);
    if let Some(escaped) = escaped.filter(|it| !it.is_ascii() || !is_left_out(*it as u8)) {
        folded.extend(escaped.to_ascii_lowercase().encode_utf8(&mut [0; 4]).bytes());
    }
    next
}

fn escape(source: &[u8], at: usize) -> (Option<char>, usize) {
    let Some((code, next)) = escaped_number(source, at) else {
        let letter = after_backslashes(source, at);
        return (None, letter + usize::from(matches!(source.get(letter), Some(b'n' | b't' | b'r'))));
    };
    match escaped_number(source, next) {
        Some((low @ 0xdc00..0xe000, after)) if (0xd800..0xdc00).contains(&code) => {
            (char::from_u32(0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00)), after)
        }
        _ => (char::from_u32(code), next),
    }
}

/// The number of `\xe9`, `\u00e9` or `\U000000e9`, and the offset after it.
fn escaped_number(source: &[u8], at: usize) -> Option<(u32, usize)> {
    let letter = Some(after_backslashes(source, at)).filter(|letter| *letter > at)?;
    let digits = match source.get(letter)? {
        b'x' => 2,
        b'u' => 4,
        b'U' => 8,
        _ => return None,
    };
    let end = letter + 1 + digits;
    let add = |code: u32, digit: &u8| Some(code << 4 | char::from(*digit).to_digit(16)?);
    Some((source.get(letter + 1..end)?.iter().try_fold(0, add)?, end))
}

fn after_backslashes(source: &[u8], at: usize) -> usize {
    at + source[at..].iter().take_while(|byte| **byte == b'\\').count()
}
