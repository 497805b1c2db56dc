//! `fathom demo`, and what other commands say of the demo.

use fathom_api::trace::text::counted;
use fathom_api::{DemoShare, Study};

use super::{Shell, import};
use crate::{Result, Terminal};

const WHAT_TO_TRY: &str = "Its documents are invented, and its model, labels and story are scripted. Try:
  fathom findings is:demo
  fathom pairs is:demo change:broke
  fathom diff RUN RUN
  fathom rerun RUN --demo --depth 3
  fathom open";

pub(super) fn run(shell: &Shell) -> Result {
    let terminal = shell.terminal;
    let report = shell.import_demo(&|progress| import::show_progress(terminal, &progress))?;
    terminal.progress("");
    let outcome = match report.runs_added {
        0 => "The demo is already in this study.".to_owned(),
        runs => format!("Added the demo: {}, with labels and a story.", counted(runs as usize, "run")),
    };
    if shell.json {
        return Ok(terminal.json(&report)?);
    }
    Ok([outcome.as_str()].into_iter().chain(WHAT_TO_TRY.lines()).try_for_each(|line| terminal.line(line))?)
}

/// Beside runs of the user's own, says whether the demo is in what a command shows.
pub(super) fn mention(study: &Study, queries: &[String], terminal: &Terminal) {
    // The command itself reports a query that is wrong.
    let Ok(DemoShare { shown, left_out }) = study.demo_share(queries) else { return };
    let runs = |count: u32| counted(count as usize, "invented run");
    if shown > 0 {
        terminal.note(&format!("This includes {} of the demo.", runs(shown)));
    } else if left_out > 0 {
        terminal.note(&format!(
            "The demo is left out ({}). To see it, add is:demo to the query.",
            runs(left_out)
        ));
    }
}
