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
        let (mut at, mut checkpoints, mut buffer) = (0, vec![(0, 0)], [0; _]);
        while at < source.len() {
            let stop = source.len().min(at + BYTES_BETWEEN_CHECKPOINTS);
            while at < stop {
                at += fold_plain(&source[at..stop], &mut buffer, &mut bytes);
                if at < stop {
                    let (kept, next) = fold_escape(source, at);
                    if let Some(kept) = kept {
                        bytes.extend(kept.encode_utf8(&mut [0; 4]).bytes());
                    }
                    at = next;
                }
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
        let (mut before, mut at) =
            self.checkpoints[self.checkpoints.partition_point(|it| it.0 <= folded) - 1];
        loop {
            let (next, made) = measure_one(self.text.as_bytes(), at);
            before += made;
            if before > folded {
                return at..next;
            }
            at = next;
        }
    }

    /// How many folded bytes the text has before `byte`.
    pub fn offset_of(&self, byte: usize) -> usize {
        let (mut before, mut at) = self.checkpoints[self.checkpoints.partition_point(|it| it.1 <= byte) - 1];
        while at < byte.min(self.text.len()) {
            let (next, made) = measure_one(self.text.as_bytes(), at);
            (before, at) = (before + made, next);
        }
        before
    }
}

/// What each byte outside an escape folds to, or 0 if it is left out.
const FOLDED: [u8; 256] = {
    let (mut folded, mut byte) = ([0; 256], 0);
    while byte < folded.len() {
        folded[byte] = if is_left_out(byte as u8) { 0 } else { (byte as u8).to_ascii_lowercase() };
        byte += 1;
    }
    folded
};

/// Folds `source` up to its first backslash, and gives that offset. No branch depends on whether a byte is kept.
fn fold_plain(source: &[u8], buffer: &mut [u8; BYTES_BETWEEN_CHECKPOINTS], folded: &mut Vec<u8>) -> usize {
    let (plain, mut kept) = (memchr::memchr(b'\\', source).unwrap_or(source.len()), 0);
    for byte in source[..plain].iter().map(|byte| FOLDED[usize::from(*byte)]) {
        buffer[kept] = byte;
        kept += usize::from(byte != 0);
    }
    folded.extend_from_slice(&buffer[..kept]);
    plain
}

/// The offset after the byte or the escape at `at`, and how many bytes it folds to.
#[inline]
fn measure_one(source: &[u8], at: usize) -> (usize, usize) {
    if source[at] != b'\\' {
        return (at + 1, usize::from(FOLDED[usize::from(source[at])] != 0));
    }
    let (kept, next) = fold_escape(source, at);
    (next, kept.map_or(0, char::len_utf8))
}

/// What is kept of the escape at `at`, and the offset after it.
fn fold_escape(source: &[u8], at: usize) -> (Option<char>, usize) {
    let (escaped, next) = escape(source, at);
    (escaped.filter(|it| !it.is_ascii() || !is_left_out(*it as u8)).map(|it| it.to_ascii_lowercase()), next)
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
