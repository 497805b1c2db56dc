//! `fathom figure`

use serde_json::json;

use super::Shell;
use crate::Result;
use crate::arguments::Figure;
use crate::terminal::Tone;

pub(super) fn run(shell: &Shell, figure: &Figure) -> Result {
    let mut notes = Vec::new();
    for path in &figure.output {
        notes = shell.publish.save_figure(figure.kind, &figure.query.text(), path)?;
    }
    let files: Vec<_> = figure.output.iter().map(|path| path.display().to_string()).collect();
    if shell.json {
        return Ok(shell.terminal.json(&json!({ "files": files, "notes": notes }))?);
    }
    shell.terminal.line(&format!("Wrote {}.", files.join(", ")))?;
    Ok(notes.iter().try_for_each(|note| shell.terminal.styled(&[(Tone::Faint, note)]))?)
}
