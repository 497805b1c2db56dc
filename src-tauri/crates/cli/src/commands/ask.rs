//! `fathom ask`

use fathom_api::trace::text::{counted, one_line};
use fathom_api::{AnswerPart, Citation, Investigation};

use super::Shell;
use super::lab::LiveLine;
use crate::arguments::Ask;
use crate::terminal::Tone;
use crate::{Failure, Host, Result, Terminal};

pub(super) fn run(shell: &Shell, arguments: &Ask, host: &Host) -> Result {
    let (terminal, cancel) = (shell.terminal, (host.catch_interrupt)());
    let line = LiveLine::new(terminal);
    let asked = shell.lab.ask(&arguments.request(), host.sandbox, &|event| line.show(event), &cancel);
    terminal.progress("");
    let found = asked?;
    if shell.json {
        terminal.json(&found)?
    } else {
        print(terminal, &found)?
    }
    if found.answer.is_none() {
        let reason = found.ending_detail.as_deref().unwrap_or("It was cancelled.");
        return Err(Failure::Failed(format!("The investigation gave no answer. {reason}")));
    }
    if arguments.queue && found.cited_runs.is_empty() {
        terminal.note("warning: The answer cites no run of this study, so no queue was started.");
    } else if arguments.queue {
        let total = shell.lab.queue_cited_runs(&found.run)?.total;
        terminal.note(&format!(
            "A queue of {} waits under Review in the window.",
            counted(total as usize, "run")
        ));
    }
    Ok(())
}

fn print(terminal: &Terminal, found: &Investigation) -> Result {
    if found.answer.is_some() {
        let parts = found.parts.iter().map(|part| match part {
            AnswerPart::Text { text } => text.clone(),
            AnswerPart::Citation { index } if found.citations[*index as usize].verified => {
                format!("[{}]", index + 1)
            }
            AnswerPart::Citation { index } => format!("[{}, unverified]", index + 1),
        });
        terminal.line(&format!("{}\n", parts.collect::<String>().trim()))?;
        for (number, citation) in (1..).zip(&found.citations) {
            print_citation(terminal, number, citation)?;
        }
        terminal.line(&found.evidence)?;
        if let Some(stop) = found.stop {
            terminal.styled(&[(Tone::Marked, "Note: "), (Tone::Plain, stop.sentence())])?;
        }
    }
    let reason = found.mode_reason.as_deref().unwrap_or_default();
    Ok(terminal.styled(&[(Tone::Faint, &format!("{reason}\nRead its work: fathom show {}", found.run))])?)
}

fn print_citation(terminal: &Terminal, number: usize, citation: &Citation) -> Result {
    let step = citation.step.as_ref().map(|step| format!(" step {step}")).unwrap_or_default();
    let verdict = match &citation.problem {
        None => (Tone::Good, "verified".to_owned()),
        Some(problem) => (Tone::Bad, format!("unverified. {problem}")),
    };
    terminal.styled(&[
        (Tone::Plain, &format!("[{number}] run {}{step}: ", citation.run)),
        (verdict.0, &verdict.1),
    ])?;
    if let Some(quote) = &citation.quote {
        terminal.line(&format!("    “{}”", one_line(quote, 300)))?;
    }
    Ok(())
}
