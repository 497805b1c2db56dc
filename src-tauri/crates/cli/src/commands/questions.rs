//! `fathom questions`

use fathom_api::Question;
use serde_json::json;

use super::Shell;
use crate::arguments::Questions;
use crate::terminal::Tone;
use crate::{Result, Terminal};

pub(super) fn run(shell: &Shell, action: Option<&Questions>) -> Result {
    if let Some(Questions::Answer { question, choice }) = action {
        let choice = shell.ingest.choice(question, choice)?;
        shell.ingest.answer(choice.answer)?;
        let sentence = format!("Chose “{}”. See the figures with: fathom conditions", choice.label);
        return shell.tell(&json!({"question": question, "choice": choice.label}), &sentence);
    }
    let questions = shell.ingest.questions()?;
    if shell.json {
        return Ok(shell.terminal.json(&questions)?);
    }
    if questions.is_empty() {
        return shell.nothing_found("No question is open.");
    }
    print(shell.terminal, &questions)
}

/// Each choice stands beside the command that makes it.
pub(super) fn print(terminal: &Terminal, questions: &[Question]) -> Result {
    for question in questions {
        terminal.styled(&[(Tone::Marked, "Question: "), (Tone::Plain, &question.text)])?;
        for (number, choice) in (1..).zip(&question.choices) {
            terminal.styled(&[
                (Tone::Faint, &format!("  fathom questions answer {} {number}  ", question.id)),
                (Tone::Strong, &choice.label),
                (Tone::Faint, if choice.is_chosen { " (used for now)" } else { "" }),
            ])?;
        }
    }
    Ok(())
}
