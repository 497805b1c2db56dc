//! Plays a script through the engine's `Model`, at a pace that can be watched.

use std::thread::sleep;
use std::time::Duration;

use fathom_engine::{Completion, Limits, Model, ModelError, Progress};
use fathom_trace::{Cancel, Message, Usage};

use crate::{REPEATS, Script};

const FIRST_WORD_MILLISECONDS: u64 = 400;
const MILLISECONDS_PER_CHARACTER: u64 = 4;
const GIVING_UP: &str = "I ran out of turns before I found the answer.";
/// For a fork whose edit keeps the script from its answer.
const OFF_SCRIPT: &str = "My script has no more steps.\n\n```repl\nanswer[\"content\"] = \"I do not know.\"\nanswer[\"ready\"] = True\n```";

pub struct DemoModel {
    script: &'static Script,
    limits: Limits,
    take: usize,
}

impl DemoModel {
    pub const NAME: &str = "scripted-demo";

    /// `repeat` counts from 1.
    pub fn new(script: &'static Script, limits: Limits, repeat: usize) -> Self {
        Self { script, limits, take: repeat.saturating_sub(1) % REPEATS }
    }

    fn reply(&self, messages: &[Message]) -> Option<String> {
        let Self { script, limits, take } = *self;
        // The history may have been compacted, so the turn is read and not counted.
        let last_line = messages.last()?.content.lines().last().unwrap_or_default();
        let number = last_line.strip_prefix("Turn ").and_then(|rest| rest.split('/').next()?.parse().ok());
        let turn = number.map_or(limits.steps as usize, |number: usize| number.saturating_sub(1));
        let reply = match messages {
            _ if limits.depth == 0 => script.plain[take],
            [prompt] => return Some((script.helper)(&prompt.content)),
            // At the step cap, it knows the answer only if its code has just printed it.
            [.., news] if turn == limits.steps as usize => {
                news.content.lines().find(|line| *line == script.expected).unwrap_or(GIVING_UP)
            }
            // A nested run is given no question.
            [_, opening, ..] if !opening.content.contains(script.question) => script.nested.get(turn)?,
            _ if limits.depth == 1 => script.shallow[take].get(turn).unwrap_or(&OFF_SCRIPT),
            _ => script.deep[take].get(turn).unwrap_or(&OFF_SCRIPT),
        };
        Some(reply.to_owned())
    }
}

impl Model for DemoModel {
    fn name(&self) -> &str {
        Self::NAME
    }

    fn is_scripted(&self) -> bool {
        true
    }

    fn complete(
        &self,
        messages: &[Message],
        progress: &mut dyn FnMut(Progress),
        cancel: &Cancel,
    ) -> Result<Completion, ModelError> {
        let stop =
            |why: &str, partial| Err(ModelError { message: why.to_owned(), partial: Box::new(partial) });
        let mut reply = Completion::default();
        let Some(text) = self.reply(messages) else {
            return stop("The demo model's script has no more replies.", reply);
        };
        let tokens = |characters: usize| characters.div_ceil(4) as u64;
        let input = tokens(messages.iter().map(|message| message.content.len()).sum());
        sleep(Duration::from_millis(FIRST_WORD_MILLISECONDS + input / 4));
        for word in text.split_inclusive(' ') {
            if cancel.is_cancelled() {
                return stop("The run was cancelled.", reply);
            }
            sleep(Duration::from_millis(word.len() as u64 * MILLISECONDS_PER_CHARACTER));
            reply.text.push_str(word);
            progress(Progress::Writing(&reply));
        }
        let usage = Some(Usage { input, output: tokens(text.len()) });
        Ok(Completion { finish_reason: Some("stop".into()), usage, ..reply })
    }
}
