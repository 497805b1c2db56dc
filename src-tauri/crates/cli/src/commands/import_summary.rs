//! What an import found, in a screenful.

use std::path::Path;

use fathom_api::analysis::words::{grouped, percent};
use fathom_api::trace::text::counted;
use fathom_api::trace::{Mapping, Role};
use fathom_api::{FileKind, FileState, GroupView, ImportReport, ImportSummary};

use super::{Shell, questions};
use crate::table::Column::{Name, Number, Text};
use crate::table::{self, Cell};
use crate::terminal::Tone;
use crate::{Result, Terminal};

const MOST_CONDITIONS: usize = 12;
/// Of those that were read, and of those that were not.
const MOST_KINDS: usize = 6;
/// The roles on which the figures rest.
const SHOWN_ROLES: [(Role, &str); 5] = [
    (Role::Id, "sample"),
    (Role::Answer, "answer"),
    (Role::Expected, "expected"),
    (Role::Score, "score"),
    (Role::Steps, "steps"),
];

pub(super) fn print(shell: &Shell, report: &ImportReport, summary: &ImportSummary) -> Result {
    let (terminal, overview) = (shell.terminal, shell.study.overview(&summary.query)?);
    let conditions = overview.groups.iter().map(|group| group.conditions.len()).sum();
    let found = match (overview.runs as usize, summary.samples as usize) {
        (0, 0) => "Found no runs.".to_owned(),
        (0, samples) => format!("Found {}, and no runs.", counted(samples, "sample")),
        (runs, _) => format!(
            "Found {}: {} under {}.",
            counted(runs, "run"),
            counted(overview.samples as usize, "sample"),
            counted(conditions, "condition")
        ),
    };
    let (files, added) = (counted(report.files as usize, "file"), counted(report.runs_added as usize, "run"));
    terminal
        .styled(&[(Tone::Strong, &found), (Tone::Plain, &format!(" Read {files} and added {added}."))])?;
    terminal.line("")?;
    if conditions > 0 {
        print_conditions(terminal, &overview.groups)?;
        if conditions > MOST_CONDITIONS {
            let more = format!("… and {} more; see: fathom conditions", conditions - MOST_CONDITIONS);
            terminal.styled(&[(Tone::Faint, &more)])?;
        }
        terminal.line("")?;
    }
    print_kinds(shell, &report.kinds)?;
    if !summary.questions.is_empty() {
        terminal.line("")?;
    }
    questions::print(terminal, &summary.questions)
}

fn print_conditions(terminal: &Terminal, groups: &[GroupView]) -> Result {
    let all = groups.iter().flat_map(|group| group.conditions.iter().map(move |view| (group, view)));
    let rows = all.take(MOST_CONDITIONS).map(|(group, view)| -> [Cell; 6] {
        let totals = &view.totals;
        let note = match (totals.own_scored, totals.runs - totals.scored) {
            (0, unscored) if unscored == 0 || totals.scored == 0 => String::new(),
            (0, unscored) => format!("{unscored} not scored"),
            (own, 0) => format!("{own} scored by Fathom"),
            (own, unscored) => format!("{own} scored by Fathom, {unscored} not scored"),
        };
        [
            (groups.len() > 1).then_some(&group.title).into(),
            view.condition.label.clone().into(),
            grouped(totals.runs as usize).into(),
            (totals.with_steps > 0).then(|| grouped(totals.with_steps as usize)).into(),
            totals.score.map(|score| percent(score.mean)).into(),
            Cell::new(Tone::Faint, note),
        ]
    });
    let columns =
        [Text("Group"), Name("Condition"), Number("Runs"), Number("With steps"), Number("Score"), Name("")];
    Ok(table::list(terminal, columns, &["With steps"], &Vec::from_iter(rows))?)
}

fn print_kinds(shell: &Shell, kinds: &[FileKind]) -> Result {
    let terminal = shell.terminal;
    let (read, skipped): (Vec<_>, Vec<_>) = kinds
        .iter()
        .filter(|kind| kind.state != FileState::Other)
        .partition(|kind| kind.state == FileState::Read);
    for kinds in [read, skipped] {
        for kind in kinds.iter().take(MOST_KINDS) {
            print_kind(shell, kind)?;
        }
        if kinds.len() > MOST_KINDS {
            let more = counted(kinds.len() - MOST_KINDS, "more kind");
            terminal.styled(&[(Tone::Faint, &format!("… and {more} of file; --json lists them all"))])?;
        }
    }
    for kind in kinds.iter().filter(|kind| kind.state == FileState::Other) {
        let line = format!("{}: {}", counted(kind.paths.len(), "other file"), kind.summary.to_lowercase());
        terminal.styled(&[(Tone::Faint, &line)])?;
    }
    Ok(())
}

fn print_kind(shell: &Shell, kind: &FileKind) -> Result {
    let count = if kind.paths.len() > 1 {
        format!(" ({})", counted(kind.paths.len(), "file"))
    } else {
        String::new()
    };
    let (tone, outcome) = match kind.state {
        FileState::Read => (Tone::Plain, kind.summary.clone()),
        FileState::MayHoldRuns => (Tone::Marked, "Not read, but it may hold runs".into()),
        FileState::Unreadable => (Tone::Marked, format!("Not read. {}", kind.summary)),
        FileState::LeftOut | FileState::Totals | FileState::Other => (Tone::Faint, kind.summary.clone()),
    };
    let name = if kind.state == FileState::Read { Tone::Strong } else { tone };
    shell.terminal.styled(&[
        (name, &kind.pattern),
        (Tone::Faint, &count),
        (tone, &format!(": {outcome}")),
    ])?;
    if let Some(format) = kind.format.as_ref().filter(|_| kind.state == FileState::Read) {
        let roles = shell.ingest.mapping_of(Path::new(&kind.paths[0]))?.map(|mapping| roles(&mapping));
        let line = roles.filter(|roles| !roles.is_empty()).unwrap_or_else(|| format.clone());
        shell.terminal.styled(&[(Tone::Faint, &format!("  {line}"))])?;
    }
    Ok(())
}

fn roles(mapping: &Mapping) -> String {
    let place = Some(mapping.run_paths()).filter(|paths| !paths.is_empty()).map(|paths| (paths, "runs"));
    let roles = SHOWN_ROLES.into_iter().map(|(role, name)| (mapping.paths(role), name));
    let named = place.into_iter().chain(roles).filter(|(paths, _)| !paths.is_empty());
    Vec::from_iter(named.map(|(paths, name)| format!("{name} = {}", paths.join(", ")))).join(" · ")
}
