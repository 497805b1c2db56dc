//! Where the characters and the lines of a run's context begin. Every step may ask, so each is worked out once.

use std::cell::OnceCell;
use std::ops::Range;

const CHARACTERS_BETWEEN_MARKS: usize = 1024;

/// Each method must always be given the same text.
#[derive(Default)]
pub(super) struct Offsets {
    character_count: OnceCell<usize>,
    character_marks: OnceCell<Vec<usize>>,
    line_starts: OnceCell<Vec<usize>>,
}

impl Offsets {
    pub fn character_count(&self, text: &str) -> usize {
        *self.character_count.get_or_init(|| text.chars().count())
    }

    pub fn characters<'t>(&self, text: &'t str, range: Range<usize>) -> &'t str {
        if self.character_count(text) == text.len() {
            return &text[range];
        }
        let marks = || text.char_indices().step_by(CHARACTERS_BETWEEN_MARKS).map(|(byte, _)| byte).collect();
        let marks = self.character_marks.get_or_init(marks);
        let byte = |at: usize| {
            let mark = *marks.get(at / CHARACTERS_BETWEEN_MARKS)?;
            Some(mark + text[mark..].char_indices().nth(at % CHARACTERS_BETWEEN_MARKS)?.0)
        };
        &text[byte(range.start).unwrap_or(text.len())..byte(range.end).unwrap_or(text.len())]
    }

    pub fn line_starts(&self, text: &str) -> &[usize] {
        let later = memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1);
        self.line_starts.get_or_init(|| [0].into_iter().chain(later).collect::<Vec<_>>())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn characters_are_counted_as_python_counts_them() {
        let (text, offsets) = ("a天".repeat(CHARACTERS_BETWEEN_MARKS), Offsets::default());
        let found = [0..2, 1023..1026, 2047..2048, 2048..2048].map(|range| offsets.characters(&text, range));
        assert_eq!(found, ["a天", "天a天", "天", ""]);
    }
}
