//! `fathom runs`

use std::io;
use std::ops::ControlFlow;

use fathom_api::trace::RunSummary;
use fathom_api::trace::text::counted;
use fathom_api::{Page, Sort};

use super::Shell;
use crate::table::Column::{Name, Number, Text};
use crate::table::{self, Cell};
use crate::terminal::{Tone, harmless_json};
use crate::{Result, Terminal, describe};

const MOST_LISTED: u32 = 1000;

pub(super) fn run(shell: &Shell, query: &str) -> Result {
    if shell.json {
        return stream(shell, query);
    }
    let page = shell.study.runs(query, Sort::default(), Page { offset: 0, limit: MOST_LISTED })?;
    if page.runs.is_empty() {
        return shell.nothing_found("No run matches.");
    }
    list(shell.terminal, &page.runs)?;
    let mut count = counted(page.total as usize, "run");
    if page.total > page.runs.len() as u64 {
        count = format!("The first {} of {count}; --json gives them all", page.runs.len());
    }
    let has_levels = page.runs.iter().any(|run| run.deepest_level.is_some());
    let key =
        if has_levels { " Depth is the depth allowed, with the level reached in brackets." } else { "" };
    Ok(shell.terminal.styled(&[(Tone::Faint, &format!("\n{count}.{key}"))])?)
}

/// One run a line, so that a million runs take no more memory than one.
fn stream(shell: &Shell, query: &str) -> Result {
    let (mut written, mut is_first) = (Ok(()), true);
    shell.study.each_run(query, &mut |run| {
        let opening = if std::mem::take(&mut is_first) { "[\n" } else { ",\n" };
        written = serde_json::to_string(&run)
            .map_err(io::Error::from)
            .and_then(|json| shell.terminal.verbatim(&format!("{opening}{}", harmless_json(json))));
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    written?;
    Ok(shell.terminal.verbatim(if is_first { "[]\n" } else { "\n]\n" })?)
}

pub(super) fn list(terminal: &Terminal, runs: &[RunSummary]) -> io::Result<()> {
    let columns = [
        Name("Run"),
        Text("Dataset"),
        Text("Sample"),
        Text("Model"),
        Name("Depth"),
        Name("Score"),
        Name("Ending"),
        Number("Steps"),
        Number("Time"),
        Text("Cause"),
        Text("Labels"),
        Text("Flags"),
        Text("Answer"),
    ];
    let row = |run: &RunSummary| {
        let origin = if run.replaced {
            " (replaced)"
        } else if run.scripted {
            " (scripted)"
        } else if run.is_demo {
            " (demo)"
        } else if run.parent.is_some() {
            " (re-run)"
        } else {
            ""
        };
        [
            run.id.clone().into(),
            run.dataset.as_ref().into(),
            run.sample.as_ref().into(),
            format!("{}{origin}", run.model.as_deref().unwrap_or_default()).into(),
            describe::depth(run).into(),
            describe::score(run),
            run.ending.name().to_owned().into(),
            Some(run.step_count).filter(|count| *count > 0).into(),
            run.seconds.map(describe::seconds).into(),
            describe::cause_code(run),
            Cell::new(Tone::Accent, run.labels.join(", ")),
            Cell::new(Tone::Marked, run.flags.join(", ")),
            run.answer.as_ref().into(),
        ]
    };
    table::list(
        terminal,
        columns,
        &["Flags", "Time", "Dataset", "Steps", "Model", "Ending", "Cause"],
        &runs.iter().map(row).collect::<Vec<_>>(),
    )
}
