//! An import's files by kind, so that its report fits on a screen.

use std::collections::BTreeMap;
use std::path::Path;

use fathom_trace::{Content, Mapping};

use crate::sources::leaves_out;
use crate::{FileKind, FileState, SkippedFile};

/// Files with these endings may hold runs, so it matters if one cannot be read.
const DATA: &str =
    "json jsonl ndjson csv tsv eval traj gz zst zip tar tgz 7z parquet arrow xlsx xls pkl pickle db sqlite";

/// Of a file that is not read. A README is notes, whatever tables it has.
pub fn state_of(path: &Path, content: Content) -> FileState {
    match content {
        _ if path.file_stem().is_some_and(|name| name.eq_ignore_ascii_case("readme")) => FileState::Other,
        Content::Totals => FileState::Totals,
        Content::Unclear => FileState::MayHoldRuns,
        _ => FileState::Other,
    }
}

/// The reason given for a source in which its mapping finds no runs.
pub fn without_runs(mapping: &Mapping) -> (FileState, &'static str) {
    match leaves_out(mapping) {
        true => (FileState::LeftOut, "Left out by you"),
        false => (FileState::MayHoldRuns, "No record reads as a run"),
    }
}

/// Of a file that is neither JSON nor a table.
pub fn state_by_name(path: &Path) -> FileState {
    let ending = path.extension().map(|ending| ending.to_string_lossy().to_lowercase());
    let is_data = ending.is_some_and(|ending| DATA.split(' ').any(|known| known == ending));
    if is_data { FileState::Unreadable } else { FileState::Other }
}

/// What `names` begin and end with, in whole words, with `*` between.
fn common(names: &[&str]) -> String {
    let first = names[0];
    if names.iter().all(|name| *name == first) {
        return first.into();
    }
    let edges = || first.match_indices(['_', '-', '.']).map(|(at, _)| at);
    let start =
        edges().rfind(|at| names.iter().all(|name| name.starts_with(&first[..=*at]))).map_or(0, |at| at + 1);
    let fits = |at: &usize| names.iter().all(|name| name[start..].ends_with(&first[*at..]));
    let end = edges().filter(|at| *at >= start).find(fits).unwrap_or(first.len());
    format!("{}*{}", &first[..start], &first[end..])
}

/// A pattern such as `*/traces/*.json`, of the parts of `paths` below the `shared` first ones.
pub fn pattern(paths: &[&str], shared: usize) -> String {
    const SHOWN_PARTS: usize = 3;
    let parts: Vec<Vec<_>> =
        paths.iter().map(|path| path.split(['/', '\\']).skip(shared).collect()).collect();
    let shown = parts.iter().map(Vec::len).min().unwrap_or_default().min(SHOWN_PARTS);
    let part = |back: usize| common(&Vec::from_iter(parts.iter().map(|parts| parts[parts.len() - 1 - back])));
    let cut = parts.iter().any(|parts| parts.len() > shown).then(|| "…".to_owned());
    cut.into_iter().chain((0..shown).rev().map(part)).collect::<Vec<_>>().join("/")
}

/// How many folders all the paths begin with.
pub fn shared_folders<'a>(paths: impl Iterator<Item = &'a str>) -> usize {
    let folders = |path: &'a str| {
        Vec::from_iter(path.rsplit(['/', '\\']).skip(1)).into_iter().rev().collect::<Vec<_>>()
    };
    let shared = paths
        .map(folders)
        .reduce(|a, b| a.into_iter().zip(b).take_while(|(a, b)| a == b).map(|(a, _)| a).collect());
    shared.map_or(0, |folders| folders.len())
}

/// The folder that holds all the files, with a separator at its end; or the only file's path.
pub fn shared_start(kinds: &[FileKind]) -> String {
    // A mistyped path, or notes from elsewhere, would widen it for nothing.
    let has_data = kinds.iter().any(|kind| kind.state == FileState::Read || kind.is_mapped);
    let kinds = kinds.iter().filter(|kind| kind.state == FileState::Read || kind.is_mapped || !has_data);
    let paths = Vec::from_iter(kinds.flat_map(|kind| &kind.paths).map(String::as_str));
    match paths[..] {
        [] => String::new(),
        [only] => only.into(),
        [first, ..] => {
            first.split_inclusive(['/', '\\']).take(shared_folders(paths.iter().copied())).collect()
        }
    }
}

/// Those that need a look come first.
pub fn of_skipped(skipped: &[SkippedFile], shared: usize) -> Vec<FileKind> {
    let mut alike: BTreeMap<(FileState, &str), Vec<&str>> = BTreeMap::new();
    for file in skipped {
        let reason = match file.state {
            FileState::Other => "Code, pictures, notes and settings",
            FileState::Totals => "Totals over runs",
            _ => &file.reason,
        };
        alike.entry((file.state, reason)).or_default().push(&file.path);
    }
    let kind = |((state, reason), paths): ((FileState, &str), Vec<&str>)| FileKind {
        pattern: pattern(&paths, shared),
        state,
        format: None,
        is_mapped: matches!(state, FileState::MayHoldRuns | FileState::Totals),
        summary: reason.chars().take(1).flat_map(char::to_uppercase).chain(reason.chars().skip(1)).collect(),
        paths: paths.into_iter().map(Into::into).collect(),
    };
    alike.into_iter().map(kind).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_readme_is_notes() {
        assert_eq!(state_of(Path::new("logs/README.md"), Content::Unclear), FileState::Other);
        assert_eq!(state_of(Path::new("readme/results.md"), Content::Unclear), FileState::MayHoldRuns);
    }

    #[test]
    fn a_pattern_keeps_what_the_paths_share() {
        let paths = ["/x/base/traces/task_1.json", "/x/ours/traces/task_22.json"];
        assert_eq!(pattern(&paths, shared_folders(paths.into_iter())), "*/traces/task_*.json");
        assert_eq!(pattern(&["/x/a/b/c/d.csv"], 2), "…/b/c/d.csv");
    }
}
