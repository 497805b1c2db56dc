//! `fathom flag`

use fathom_api::trace::SavedQuery;
use fathom_api::trace::text::{counted, one_line};
use fathom_api::{FlagState, FlagView, Page, Sort};

use super::{Shell, label};
use crate::arguments::{Decision, Flag};
use crate::table::Column::{Name, Text};
use crate::table::{self, Cell};
use crate::terminal::Tone;
use crate::{Result, describe};

pub(super) fn run(shell: &Shell, command: &Flag) -> Result {
    match command {
        Flag::List(query) => list(shell, &query.text()),
        Flag::Accept(Decision { run, code, author }) => {
            label::report(shell, "Added", &shell.study.accept_flag(run, code, author.as_deref())?)
        }
        Flag::Reject(Decision { run, code, author }) => shell.tell(
            &shell.study.reject_flag(run, code, author.as_deref())?,
            &format!("Rejected the {code} flag."),
        ),
        Flag::Save { name, query, code } => {
            let saved = shell.ingest.save_query(&SavedQuery {
                name: name.clone(),
                query: query.text(),
                code: code.clone(),
            })?;
            let runs = shell.study.runs(&saved.query, Sort::default(), Page { offset: 0, limit: 0 })?.total;
            shell.tell(
                &saved,
                &format!("Saved {}, which matches {}.", saved.name, counted(runs as usize, "run")),
            )
        }
        Flag::Forget { name } => {
            shell.ingest.remove_query(name)?;
            shell.tell(&shell.study.saved_queries()?, &format!("Removed {name}."))
        }
        Flag::Saved => {
            let saved = shell.study.saved_queries()?;
            if shell.json || saved.is_empty() {
                return shell.tell(&saved, "No query is saved. Save one with: fathom flag save NAME QUERY");
            }
            let rows = saved.into_iter().map(|it| [it.name.into(), Cell::from(it.code), it.query.into()]);
            Ok(table::list(
                shell.terminal,
                [Name("Name"), Name("Flags as"), Text("Query")],
                &[],
                &Vec::from_iter(rows),
            )?)
        }
    }
}

fn list(shell: &Shell, query: &str) -> Result {
    let flags = shell.study.flags(query)?;
    if shell.json {
        return Ok(shell.terminal.json(&flags)?);
    }
    if flags.is_empty() {
        return shell.nothing_found("No matching run has a flag.");
    }
    for of_run in flags.chunk_by(|a, b| a.run == b.run) {
        shell.terminal.styled(&[(Tone::Strong, &format!("Run {}", of_run[0].run))])?;
        of_run.iter().try_for_each(|flag| print(shell, flag))?;
    }
    let count = format!("\n{}. A flag is a suggestion, not a label.", counted(flags.len(), "flag"));
    Ok(shell.terminal.styled(&[(Tone::Faint, &count)])?)
}

pub(super) fn print(shell: &Shell, flag: &FlagView) -> Result {
    let state = match flag.state {
        FlagState::Open => "suggested",
        FlagState::Accepted => "accepted",
        FlagState::Rejected => "rejected",
    };
    let details =
        describe::dotted([flag.step.as_ref().map(|step| format!("step {step}")), Some(state.into())]);
    shell.terminal.styled(&[(Tone::Marked, &format!("  {}  ", flag.code)), (Tone::Faint, &details)])?;
    Ok(shell.terminal.line(&format!("    {}", one_line(&flag.evidence, 400)))?)
}
