//! `fathom import`

use std::env;
use std::path::{Path, PathBuf};

use fathom_study::trace::Problem;
use fathom_study::trace::text::counted;
use fathom_study::{ImportPhase, ImportProgress, ImportReport, Study};

use super::Shell;
use crate::terminal::Tone;
use crate::{Failure, Host, Result, Terminal};

/// A longer list would scroll the outcome away.
const MOST_LISTED: usize = 40;
const PROBLEMS_PER_FILE: usize = 5;

#[derive(serde::Serialize)]
struct Outcome<'a> {
    #[serde(flatten)]
    report: &'a ImportReport,
    questions: Vec<fathom_study::Question>,
}

pub(super) fn run(shell: &Shell, paths: &[PathBuf], mapping: Option<&Path>, host: &Host) -> Result {
    let (progress, cancel) = (|progress| show_progress(shell.terminal, &progress), (host.catch_interrupt)());
    let report = match mapping {
        Some(file) => shell.study.import_mapped(paths, &Study::read_mappings(file)?, &progress, &cancel),
        None => shell.study.import(paths, &progress, &cancel),
    };
    conclude(shell, report?)
}

pub(super) fn conclude(shell: &Shell, report: ImportReport) -> Result {
    let terminal = shell.terminal;
    terminal.progress("");
    warn(terminal, &report.problems);
    if let Some(table) = report.unknown_tables.first() {
        let count = counted(report.unknown_tables.len(), "skipped file");
        terminal.note(&format!(
            "note: a mapping could read {count}; see: fathom sources preview {}",
            nearby(table)
        ));
    }
    if shell.json {
        terminal.json(&Outcome { report: &report, questions: shell.study.questions()? })?;
    } else if report.files > 0 {
        print(terminal, &report)?;
    }
    match report {
        ImportReport { cancelled: true, .. } => Err(Failure::Failed("The import was cancelled.".to_owned())),
        ImportReport { files: 0, .. } => {
            Err(Failure::Failed("Nothing that was given could be read.".to_owned()))
        }
        _ => Ok(()),
    }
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

fn print(terminal: &Terminal, report: &ImportReport) -> Result {
    for file in report.read.iter().take(MOST_LISTED) {
        terminal.line(&nearby(&file.path))?;
        terminal.styled(&[(Tone::Faint, &format!("  {}: {}", file.format, file.summary))])?;
    }
    if report.read.len() > MOST_LISTED {
        terminal.line(&format!("… and {} more; --json lists them all", report.read.len() - MOST_LISTED))?;
    }
    let mut outcome = format!(
        "\nRead {} and added {}.",
        counted(report.files as usize, "file"),
        counted(report.runs_added as usize, "run")
    );
    if !report.skipped.is_empty() {
        outcome += &format!(" Skipped {}.", counted(report.skipped.len(), "file"));
    }
    Ok(terminal.styled(&[(Tone::Strong, &outcome)])?)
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
