//! `fathom similar`

use fathom_api::SimilarRequest;
use fathom_api::analysis::words::grouped;
use fathom_api::trace::text::counted;

use super::Shell;
use crate::terminal::Tone;
use crate::{Result, describe};

const SHOWN: u32 = 10;

pub(super) fn run(shell: &Shell, request: &SimilarRequest, limit: Option<u32>) -> Result {
    let terminal = shell.terminal;
    if shell.json {
        let mut runs = shell.study.similar(request)?;
        runs.truncate(limit.map_or(usize::MAX, |limit| limit as usize));
        return Ok(terminal.json(&runs)?);
    }
    let limit = limit.unwrap_or(SHOWN);
    let found = shell.study.candidates(request, limit, limit)?;
    let code = &found.code.name;
    if found.yes == 0 {
        return shell
            .nothing_found(&format!("No run has this code yet. Start with: fathom label add RUN {code}"));
    }
    if found.total == 0 {
        return shell.nothing_found("No matching run is left without a verdict on this code.");
    }
    for run in &found.runs {
        let (condition, score) = (format!("  {}  ", run.condition), describe::score(&run.summary));
        terminal.styled(&[
            (Tone::Strong, &run.summary.id),
            (Tone::Plain, &condition),
            (score.tone, &score.text),
        ])?;
        terminal.line(&format!("  {}", run.why))?;
        if let Some(excerpt) = &run.excerpt {
            let step = excerpt.step.as_ref().map(|step| format!("step {step}, ")).unwrap_or_default();
            let place = format!("  {step}{}: ", excerpt.field);
            let parts = excerpt
                .segments
                .iter()
                .map(|it| (if it.marked { Tone::Marked } else { Tone::Plain }, &*it.text));
            terminal.styled(&Vec::from_iter([(Tone::Faint, place.as_str())].into_iter().chain(parts)))?;
        }
        terminal.line("")?;
    }
    let [yes, no] = [found.yes, found.no].map(|count| grouped(count as usize));
    let (shown, all) = (found.runs.len(), counted(found.total as usize, "run"));
    let count = format!("The likeliest {shown} of {all} with no verdict, from {yes} yes and {no} no.");
    terminal.styled(&[(Tone::Faint, &count)])?;
    let next = format!(
        "Yes: fathom label add RUN {code} --suggested   No: fathom label mark RUN --absent {code} --suggested"
    );
    Ok(terminal.styled(&[(Tone::Faint, &next)])?)
}
