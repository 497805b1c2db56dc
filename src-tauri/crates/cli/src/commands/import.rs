//! `fathom import`

use std::collections::HashSet;
use std::env;
use std::path::{Path, PathBuf};

use fathom_api::trace::Problem;
use fathom_api::trace::text::counted;
use fathom_api::{FileState, ImportPhase, ImportProgress, ImportReport, Ingest, Question, SkippedFile};

use super::{Shell, import_summary};
use crate::{Failure, Host, Result, Terminal};

/// A longer list would scroll the outcome away.
const MOST_LISTED: usize = 10;
const PROBLEMS_PER_FILE: usize = 3;

#[derive(serde::Serialize)]
struct ImportJson<'a> {
    #[serde(flatten)]
    report: &'a ImportReport,
    questions: Vec<Question>,
}

pub(super) fn run(shell: &Shell, paths: &[PathBuf], mapping: Option<&Path>, host: &Host) -> Result {
    let (progress, cancel) = (|progress| show_progress(shell.terminal, &progress), (host.catch_interrupt)());
    let report = match mapping {
        Some(file) => shell.ingest.import_mapped(paths, &Ingest::read_mappings(file)?, &progress, &cancel),
        None => shell.ingest.import(paths, &progress, &cancel),
    };
    conclude(shell, report?)
}

pub(super) fn conclude(shell: &Shell, report: ImportReport) -> Result {
    let terminal = shell.terminal;
    terminal.progress("");
    let is_shown = !shell.json && report.files > 0;
    // The summary tells of skipped files by their kind. Where nothing was read, each one's reason matters.
    let needs_no_warning =
        |file: &&SkippedFile| is_shown || (report.files > 0 && file.state > FileState::Unreadable);
    let quiet: HashSet<_> = report.skipped.iter().filter(needs_no_warning).map(|file| &file.path).collect();
    warn(terminal, &Vec::from_iter(report.problems.iter().filter(|it| !quiet.contains(&it.path)).cloned()));
    let summary =
        (report.files > 0).then(|| shell.ingest.import_summary(&report.within, Vec::new())).transpose()?;
    if shell.json {
        terminal.json(&ImportJson {
            report: &report,
            questions: summary.map(|it| it.questions).unwrap_or_default(),
        })?;
    } else if let Some(summary) = &summary {
        import_summary::print(shell, &report, summary)?;
        terminal.flush()?;
    }
    if let Some(table) = report.unknown_tables.first() {
        let count = counted(report.unknown_tables.len(), "skipped file");
        terminal.note(&format!("note: {count} may hold runs; see: fathom sources preview {}", nearby(table)));
    }
    let failure = match &report {
        ImportReport { cancelled: true, .. } => "The import was cancelled.",
        ImportReport { files: 0, .. } => "Nothing that was given could be read.",
        ImportReport { read, .. }
            if read.iter().all(|file| file.logged_runs + file.rows + file.samples == 0) =>
        {
            "The files hold no runs and no samples."
        }
        _ => return Ok(()),
    };
    Err(Failure::Failed(failure.to_owned()))
}

/// The first few problems of each file, so that one bad file does not hide the others.
pub(super) fn warn(terminal: &Terminal, problems: &[Problem]) {
    let files = problems.chunk_by(|a, b| a.path == b.path);
    let listed: Vec<_> =
        files.flat_map(|file| file.iter().take(PROBLEMS_PER_FILE)).take(MOST_LISTED).collect();
    for problem in &listed {
        let line = problem.line.map(|line| format!(":{line}")).unwrap_or_default();
        terminal.note(&format!("warning: {}{line}: {}", nearby(&problem.path), problem.message));
    }
    if problems.len() > listed.len() {
        terminal.note(&format!("warning: {} more; --json lists them all", problems.len() - listed.len()));
    }
}

pub(super) fn show_progress(terminal: &Terminal, progress: &ImportProgress) {
    let phase = match progress.phase {
        ImportPhase::Waiting => "Waiting for another import",
        ImportPhase::Copying => "Copying",
        ImportPhase::Reading => "Reading",
        ImportPhase::Joining => "Joining",
        ImportPhase::Flagging => "Looking for failures",
    };
    let share = (progress.done * 100).checked_div(progress.total).map(|share| format!("{share}%"));
    let file = progress.path.as_deref().and_then(|path| Path::new(path).file_name()?.to_str());
    terminal.progress(&format!("{phase} {} {}", share.unwrap_or_default(), file.unwrap_or_default()));
}

/// A path under the working folder, without that folder.
pub(super) fn nearby(path: &str) -> String {
    let inside = env::current_dir().ok().and_then(|here| Path::new(path).strip_prefix(here).ok());
    inside.and_then(Path::to_str).filter(|inside| !inside.is_empty()).unwrap_or(path).to_owned()
}
