//! The author of a field's labels. It goes into exports, so it names files and no folder.

use std::collections::BTreeSet;

use fathom_trace::text::one_line;

const MAX_FILE_CHARS: usize = 60;

/// "records.jsonl: cause", or for several files "results-*.jsonl: cause".
pub(super) fn author(paths: &BTreeSet<String>, field: &str) -> String {
    let names = BTreeSet::from_iter(paths.iter().filter_map(|path| path.rsplit(['/', '\\']).next()));
    let first = names.first().copied().unwrap_or_default();
    let shared = |has: fn(&str, &str) -> bool, part: &&str| names.iter().all(|name| has(name, part));
    let is_gap = |letter: char| !letter.is_alphanumeric();
    let files = if names.len() > 1 {
        let starts = first.rmatch_indices(is_gap).map(|(at, gap)| &first[..at + gap.len()]);
        let start =
            { starts }.find(|part| shared(|name, part| name.starts_with(part), part)).unwrap_or_default();
        let ends =
            first.match_indices(is_gap).filter(|(at, _)| *at >= start.len()).map(|(at, _)| &first[at..]);
        let end = { ends }.find(|part| shared(|name, part| name.ends_with(part), part)).unwrap_or_default();
        format!("{start}*{end}")
    } else {
        first.to_owned()
    };
    format!("{}: {field}", one_line(&files, MAX_FILE_CHARS))
}

pub(super) fn is_author_of(author: &str, field: &str) -> bool {
    author.strip_suffix(field).is_some_and(|rest| rest.ends_with(": "))
}
