//! Finding words in texts that may be megabytes long, and cutting out what stands around them.

use std::ops::Range;

use fathom_trace::text::one_line;

use crate::first_mention::{line_around, whole_words};
use crate::text::pattern;

/// A word that is an option is listed early. Later matches are the input using it.
const MATCHES_TRIED: usize = 200;

pub(super) fn has_word(text: &str, word: &str) -> bool {
    whole_words(text, word).next().is_some()
}

/// Whether `text` has `word` as a whole item of a list, as a task lists its tools or its labels.
pub(super) fn lists(text: &str, word: &str) -> bool {
    let opens = pattern!(r#"(?:^|[,:;\[|/]|^\s*(?:[-•]|[0-9]+[.)])|, (?:or|and))[\s*`"']*$"#);
    let closes = pattern!(r#"^[*`"']*(?:\.?\s*$|[,:;\](]|\s*[|/]|\s+(?:[-–—]|or) )"#);
    whole_words(text, word).take(MATCHES_TRIED).any(|at| {
        let (before, after) = line_around(text, &at);
        opens.is_match(before) && closes.is_match(after)
    })
}

/// The sentence or line that holds `at`, from near enough before it that a quote still reaches it.
pub(super) fn line_at(text: &str, at: Range<usize>) -> &str {
    let (before, after) = line_around(text, &at);
    let before = before.rsplit(". ").next().unwrap_or_default();
    let starts_mid_word = text[..at.start - before.len()].ends_with(char::is_alphanumeric);
    let before = if starts_mid_word { before.trim_start_matches(|c| c != ' ') } else { before };
    let after = after.find(". ").map_or(after, |stop| &after[..=stop]);
    &text[at.start - before.len()..at.end + after.len()]
}

pub(super) fn head(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

pub(super) fn tail(text: &str, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]
}

/// A log's words, short and marked off, for use inside a sentence.
pub(super) fn quoted(text: &str) -> String {
    format!("“{}”", one_line(text, 80))
}
