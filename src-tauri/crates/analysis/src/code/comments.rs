//! The comments of a cell.

use super::syntax::Parsed;
use super::{Comment, Language};

/// Each sign that may open a comment costs a descent of the tree.
const MOST_SIGNS: usize = 2_000;

/// `first_statement` is the byte at which the cell's work begins.
pub(super) fn find(
    source: &str,
    root: Parsed,
    language: Language,
    first_statement: Option<usize>,
) -> Vec<Comment> {
    let sign = if language == Language::Python { '#' } else { '/' };
    let opening_end = first_statement.and_then(|start| Some(start + source.get(start..)?.find('\n')?));
    let mut comments: Vec<Comment> = Vec::new();
    for (at, _) in source.match_indices(sign).take(MOST_SIGNS) {
        if comments.last().is_some_and(|last| at < last.bytes.end) {
            continue;
        }
        let found = root.descendant_for_byte_range(at, at + 1).filter(|node| node.kind() == "comment");
        let Some(bytes) = found.map(|node| node.byte_range()) else { continue };
        let text = without_signs(source.get(bytes.clone()).unwrap_or_default());
        let is_next_line = |gap: &str| gap.trim().is_empty() && gap.matches('\n').count() == 1;
        match comments.last_mut() {
            Some(last) if source.get(last.bytes.end..bytes.start).is_some_and(is_next_line) => {
                last.text.extend(["\n", &text]);
                last.bytes.end = bytes.end;
            }
            _ => comments.push(Comment { text, bytes, is_opening: opening_end.is_none_or(|end| at < end) }),
        }
    }
    comments
}

fn without_signs(comment: &str) -> String {
    let lines = comment.trim_end_matches("*/").lines();
    Vec::from_iter(lines.map(|line| line.trim_start().trim_start_matches(['#', '/', '*']).trim())).join("\n")
}
