//! The words in which two texts differ.

use std::time::{Duration, Instant};

use fathom_trace::text::Segment;
use similar::{Algorithm, DiffTag, DiffableStr, capture_diff_slices_deadline};

use super::WordDiff;

const MOST_CHARS: usize = 20_000;
/// After this the diff is still right, but may mark more than it had to.
const PATIENCE: Duration = Duration::from_millis(300);

pub(crate) fn diff(a: &str, b: &str) -> WordDiff {
    let (head_a, head_b) = (head(a), head(b));
    // Unicode's word boundaries fall between Chinese characters, so text with no spaces is compared finely too.
    let (words_a, words_b) = (head_a.tokenize_unicode_words(), head_b.tokenize_unicode_words());
    let ops =
        capture_diff_slices_deadline(Algorithm::Myers, &words_a, &words_b, Some(Instant::now() + PATIENCE));
    let mut diff =
        WordDiff { clipped: head_a.len() < a.len() || head_b.len() < b.len(), ..WordDiff::default() };
    for (index, op) in ops.iter().enumerate() {
        let (old, new) = (words_a[op.old_range()].concat(), words_b[op.new_range()].concat());
        // A blank shared between two changes would break one changed phrase into confetti.
        let is_bridge = index > 0 && index + 1 < ops.len() && old.chars().all(|c| c == ' ');
        let marked = op.tag() != DiffTag::Equal || is_bridge;
        push(&mut diff.a, old, marked);
        push(&mut diff.b, new, marked);
    }
    diff
}

fn head(text: &str) -> &str {
    text.char_indices().nth(MOST_CHARS).map_or(text, |(end, _)| &text[..end])
}

fn push(segments: &mut Vec<Segment>, text: String, marked: bool) {
    match segments.last_mut() {
        _ if text.is_empty() => {}
        Some(last) if last.marked == marked => last.text += &text,
        _ => segments.push(Segment { text, marked }),
    }
}
