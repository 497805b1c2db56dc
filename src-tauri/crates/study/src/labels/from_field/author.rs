//! The author of a field's labels. It goes into exports, so it names files and no folder.

use std::collections::BTreeSet;

use fathom_trace::text::one_line;

const MAX_FILE_CHARS: usize = 60;
const MOST_NAMES: usize = 2;

/// "records.jsonl: cause", or for many files "results-*.jsonl: cause".
pub(super) fn author(paths: &BTreeSet<String>, field: &str) -> String {
    let names = BTreeSet::from_iter(paths.iter().filter_map(|path| path.rsplit(['/', '\\']).next()));
    let names = Vec::from_iter(names);
    let files = if names.len() > MOST_NAMES { pattern(&names) } else { names.join(", ") };
    format!("{}: {field}", one_line(&files, MAX_FILE_CHARS))
}

/// The words that all the names start and end with, around a star.
fn pattern(names: &[&str]) -> String {
    let (first, is_gap) = (names[0], |letter: char| !letter.is_alphanumeric());
    let mut starts = first.rmatch_indices(is_gap).map(|(at, gap)| &first[..at + gap.len()]);
    let start = starts.find(|part| names.iter().all(|name| name.starts_with(*part))).unwrap_or_default();
    let rest = &first[start.len()..];
    let mut ends = rest.match_indices(is_gap).map(|(at, _)| &rest[at..]);
    let end = ends.find(|part| names.iter().all(|name| name.ends_with(*part))).unwrap_or_default();
    format!("{start}*{end}")
}

pub(super) fn is_author_of(author: &str, field: &str) -> bool {
    author.strip_suffix(field).is_some_and(|rest| rest.ends_with(": "))
}
