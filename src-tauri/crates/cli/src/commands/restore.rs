//! `fathom restore`

use std::path::Path;

use fathom_api::{Repair, Study};
use serde_json::json;

use super::Shell;
use crate::terminal::Tone;
use crate::{Failure, Result, Terminal};

/// Fails if there is anything to restore, as that needs the user's consent.
pub(super) fn preview(folder: &Path, from: Option<&Path>, terminal: &Terminal, json: bool) -> Result {
    let repairs = Study::repairs(folder, from)?;
    print(&repairs, false, terminal, json)?;
    let advice =
        "Nothing was changed. To go ahead, add --yes. A file that is replaced is kept beside the new one.";
    if repairs.is_empty() { Ok(()) } else { Err(Failure::Failed(advice.into())) }
}

pub(super) fn restored(shell: &Shell, repairs: &[Repair]) -> Result {
    print(repairs, !repairs.is_empty(), shell.terminal, shell.json)?;
    if !shell.json && !repairs.is_empty() {
        let status = shell.study.status()?;
        let contents = super::pack::contents(status.runs, status.labels);
        shell.terminal.styled(&[(Tone::Good, &format!("Restored. The study has {contents}."))])?;
    }
    Ok(())
}

fn print(repairs: &[Repair], is_done: bool, terminal: &Terminal, json: bool) -> Result {
    if json {
        return Ok(terminal.json(&json!({ "restored": is_done, "repairs": repairs }))?);
    }
    if repairs.is_empty() {
        terminal.line("The edits and the sources are sound. There is nothing to restore.")?;
    }
    for repair in repairs {
        terminal.styled(&[(Tone::Strong, &repair.problem)])?;
        terminal.line(&format!("  {}", repair.remedy))?;
        repair.loss.iter().try_for_each(|loss| terminal.styled(&[(Tone::Marked, &format!("  {loss}"))]))?;
        repair.lost_files.iter().try_for_each(|file| terminal.line(&format!("    {file}")))?;
        repair
            .kept_as
            .iter()
            .try_for_each(|file| terminal.line(&format!("  The old file is kept as {file}")))?;
    }
    Ok(())
}
