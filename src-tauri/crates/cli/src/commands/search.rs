//! `fathom search`

use fathom_api::Page;
use fathom_api::trace::text::counted;

use super::Shell;
use crate::terminal::Tone;
use crate::{Result, describe};

pub(super) fn run(shell: &Shell, query: &str, limit: u32) -> Result {
    let terminal = shell.terminal;
    let results = shell.study.search(query, Page { offset: 0, limit })?;
    if shell.json {
        return Ok(terminal.json(&results)?);
    }
    if results.total == 0 {
        return shell.nothing_found("Nothing matches.");
    }
    for hits in results.hits.chunk_by(|a, b| a.run == b.run) {
        let run = &hits[0].summary;
        let (condition, score) = (format!("  {}  ", describe::condition(run)), describe::score(run));
        terminal.styled(&[(Tone::Strong, &run.id), (Tone::Plain, &condition), (score.tone, &score.text)])?;
        for hit in hits {
            let step = hit.step.as_ref().map(|step| format!("step {step}, ")).unwrap_or_default();
            let place =
                format!("  {:<17} ", step + if hit.unshown.is_some() { "unshown" } else { &hit.field });
            let texts: Vec<_> =
                hit.segments.iter().map(|part| part.text.replace(char::is_whitespace, " ")).collect();
            let tones = hit.segments.iter().map(|part| if part.marked { Tone::Marked } else { Tone::Plain });
            let snippet = tones.zip(texts.iter().map(String::as_str));
            terminal
                .styled(&[(Tone::Faint, place.as_str())].into_iter().chain(snippet).collect::<Vec<_>>())?;
        }
        terminal.line("")?;
    }
    let total = counted(results.total as usize, "hit");
    let count = match results.hits.len() {
        shown if (shown as u64) < results.total => {
            format!("The first {shown} of {total}; --limit shows more.")
        }
        _ => format!("{total}."),
    };
    Ok(terminal.styled(&[(Tone::Faint, &count)])?)
}
