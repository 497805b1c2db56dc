//! `fathom findings`

use fathom_api::trace::text::counted;

use super::Shell;
use crate::Result;
use crate::terminal::Tone;

fn quoted(query: &str) -> String {
    format!("'{}'", query.replace('\'', r"'\''"))
}

pub(super) fn run(shell: &Shell, query: &str) -> Result {
    let findings = shell.study.findings(query)?;
    if shell.json {
        return Ok(shell.terminal.json(&findings)?);
    }
    if let Some(losses) = shell.study.losses(query)? {
        shell.terminal.line(&format!("{losses}\n"))?;
    } else if findings.is_empty() {
        return shell.nothing_found("No findings: none of the checks met a reason to doubt these runs.");
    }
    for finding in findings {
        shell
            .terminal
            .styled(&[(Tone::Strong, &finding.title), (Tone::Faint, &format!("  {}", finding.kind))])?;
        shell.terminal.line(&finding.detail)?;
        let runs = format!("{}: fathom runs {}", counted(finding.runs.len(), "run"), quoted(&finding.query));
        shell.terminal.styled(&[(Tone::Faint, &runs)])?;
        if let Some(link) = finding.comparisons.first() {
            let compare = format!("{}: fathom compare {} {}", link.title, quoted(&link.a), quoted(&link.b));
            shell.terminal.styled(&[(Tone::Faint, &compare)])?;
        }
        shell.terminal.line("")?;
    }
    Ok(())
}
