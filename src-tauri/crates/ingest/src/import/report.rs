//! What an import read, joined and skipped, and why.

use std::collections::{BTreeMap, HashSet};

use fathom_store::{File, FileJoins, Reader, Result};
use fathom_trace::text::counted;
use fathom_trace::{EntryKind, Problem};

use super::copy::Copied;
use super::kinds;
use crate::{FileKind, FileReport, FileState, ImportReport};

/// Only the source files in `read` are new to the study.
pub fn report(
    reader: &Reader,
    copied: Copied,
    read: &HashSet<i64>,
    runs_before: u64,
) -> Result<ImportReport> {
    let mut report = ImportReport {
        runs_added: reader.run_count()?.saturating_sub(runs_before),
        ..ImportReport::default()
    };
    let mut kinds: BTreeMap<_, (Vec<String>, u64, FileJoins)> = BTreeMap::new();
    for number in copied.source_files {
        let Some(file) = reader.file(number)? else { continue };
        let joins = reader.joins(&file)?;
        let problems =
            reader.problems(&file)?.into_iter().chain(open_joins(&joins).map(|message| (None, message)));
        report.problems.extend(problems.map(|(line, message)| Problem {
            path: file.path.clone(),
            line,
            message,
        }));
        let kind = (file.kind, file.format.clone(), file.shape.as_ref().map(|(key, _)| *key));
        let (paths, total, all) = kinds.entry(kind).or_default();
        paths.push(file.path.clone());
        *total += file.entries.clone().count() as u64;
        (all.joined, all.twins) = (all.joined + joins.joined, all.twins + joins.twins);
        all.with_dataset += joins.with_dataset;
        report.read.push(file_report(file, &joins, !read.contains(&number)));
    }
    report.files = report.read.len() as u64;
    report.problems.extend(copied.skipped.iter().map(|file| Problem {
        path: file.path.clone(),
        line: None,
        message: format!("skipped: {}", file.reason),
    }));
    let paths = report.read.iter().map(|file| &file.path).chain(copied.skipped.iter().map(|file| &file.path));
    let shared = kinds::shared_folders(paths.map(String::as_str));
    let mut kinds = Vec::from_iter(kinds);
    // The files that the figures rest on come first.
    kinds.sort_by_key(|(_, (_, total, joins))| std::cmp::Reverse(total.saturating_sub(joins.twins)));
    for ((kind, format, shape), (paths, total, joins)) in kinds {
        let reading = shape.filter(|_| kind.is_none()).map(|shape| reader.reading(shape)).transpose()?;
        let unread = reading.map(|reading| kinds::without_runs(&reading.unwrap_or_default().mapping));
        report.kinds.push(FileKind {
            pattern: kinds::pattern(&Vec::from_iter(paths.iter().map(String::as_str)), shared),
            state: unread.map_or(FileState::Read, |(state, _)| state),
            format: Some(format),
            is_mapped: shape.is_some(),
            summary: unread.map_or_else(|| summary(kind, total, &joins), |(_, why)| why.into()),
            paths,
        });
    }
    report.kinds.extend(kinds::of_skipped(&copied.skipped, shared));
    report.kinds.sort_by_key(|kind| kind.state);
    report.within = kinds::shared_start(&report.kinds);
    let unknown = copied.skipped.iter().filter(|file| file.state == FileState::MayHoldRuns);
    report.unknown_tables = unknown.map(|file| file.path.clone()).collect();
    Ok(ImportReport { skipped: copied.skipped, ..report })
}

fn open_joins(joins: &FileJoins) -> impl Iterator<Item = String> {
    let kinds = [
        (joins.tied, "result row", "left without a log: several rows or logs fit equally well"),
        (joins.refused, "result row", "left without a log: the log that it names has another answer"),
        (
            joins.clashes,
            "run",
            "with a clashing sample id: the same id also has another question or expected answer",
        ),
    ];
    let kinds = kinds.into_iter().filter(|(count, ..)| *count > 0);
    kinds.map(|(count, noun, what)| format!("{} {what}", counted(count as usize, noun)))
}

fn file_report(file: File, joins: &FileJoins, unchanged: bool) -> FileReport {
    let total = file.entries.clone().count() as u64;
    let of_kind = |kind| if file.kind == Some(kind) { total } else { 0 };
    FileReport {
        summary: summary(file.kind, total, joins),
        logged_runs: of_kind(EntryKind::Log),
        rows: of_kind(EntryKind::Row),
        samples: of_kind(EntryKind::Sample),
        path: file.path,
        format: file.format,
        unchanged,
        joined: joins.joined,
        twins: joins.twins,
        with_dataset: joins.with_dataset,
    }
}

fn summary(kind: Option<EntryKind>, total: u64, joins: &FileJoins) -> String {
    let (noun, joined, with_dataset) = match kind {
        None => return "No runs: it ends before a first step or row".into(),
        Some(EntryKind::Log) => ("run", "with a result row", "matched to a dataset"),
        Some(EntryKind::Row) => ("result row", "with a log", "matched to a dataset"),
        Some(EntryKind::Sample) => ("sample", "", "matched to runs"),
    };
    let parts = [
        (joins.joined, joined),
        (joins.with_dataset, with_dataset),
        (joins.twins, "also in another file and counted once"),
    ];
    let parts = parts.into_iter().filter(|(count, _)| *count > 0).map(|(count, what)| {
        match (count == total, total) {
            (true, 1) => what.to_owned(),
            (true, _) => format!("all {what}"),
            (false, _) => format!("{count} {what}"),
        }
    });
    [counted(total as usize, noun)].into_iter().chain(parts).collect::<Vec<_>>().join(", ")
}
