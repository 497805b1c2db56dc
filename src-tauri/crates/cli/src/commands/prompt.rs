//! `fathom show --step S --prompt`

use std::io;

use fathom_api::FullPrompt;
use fathom_api::analysis::prompt_changes::MessageChange;
use fathom_api::trace::text::{Segment, counted, one_line};
use fathom_api::trace::{Message, StepPath};

use super::transcript::block;
use crate::Terminal;
use crate::arguments::PromptPart;
use crate::terminal::Tone;

pub(super) fn print(
    terminal: &Terminal,
    step: &StepPath,
    prompt: &FullPrompt,
    part: PromptPart,
) -> io::Result<()> {
    let changes = prompt.changes.as_ref().filter(|_| part == PromptPart::Changes);
    let about = changes.map_or_else(
        || counted(prompt.messages.len(), "message"),
        |changes| format!("Since the step before: {}", changes.summary),
    );
    terminal.styled(&[(Tone::Strong, &format!("Prompt of step {step}  ")), (Tone::Faint, &about)])?;
    for sentence in [&prompt.loss, &prompt.caveat].into_iter().flatten() {
        terminal.styled(&[(Tone::Marked, sentence)])?;
    }
    let role = |message: &Message| one_line(&message.role, 40);
    let Some(changes) = changes else {
        return prompt
            .messages
            .iter()
            .try_for_each(|it| block(terminal, &role(it), Tone::Plain, &it.content));
    };
    let question = |took: &bool| if *took { ", and the question with it" } else { "" };
    changes.messages.iter().try_for_each(|change| match change {
        MessageChange::Unchanged { count, .. } => {
            terminal.styled(&[(Tone::Faint, &format!("  {} unchanged", counted(*count as usize, "message")))])
        }
        MessageChange::Added { index } => {
            let message = &prompt.messages[*index as usize];
            block(terminal, &format!("Added ({})", role(message)), Tone::Good, &message.content)
        }
        MessageChange::Dropped { message, took_question } => {
            let heading = format!("Dropped ({}){}", role(message), question(took_question));
            block(terminal, &heading, Tone::Bad, &message.content)
        }
        MessageChange::Rewritten { index, words, took_question } => {
            let heading = format!("Rewritten ({})", role(&prompt.messages[*index as usize]));
            let lost = if *took_question { ", without the question" } else { "" };
            block(
                terminal,
                &format!("{heading}{lost}. It was"),
                Tone::Plain,
                &bracketed(&words.a, ["[-", "-]"]),
            )?;
            let now = if words.clipped { "It now begins" } else { "It is now" };
            block(terminal, now, Tone::Plain, &bracketed(&words.b, ["{+", "+}"]))
        }
    })
}

/// With the words that differ marked as `git diff --word-diff` marks them.
fn bracketed(segments: &[Segment], [open, close]: [&str; 2]) -> String {
    let written =
        |it: &Segment| if it.marked { format!("{open}{}{close}", it.text) } else { it.text.clone() };
    segments.iter().map(written).collect()
}
