//! What each step's prompt shows of the run so far: how much of the last output got through, and what has dropped out.
//!
//! A prompt mostly repeats the one before. Those messages are known by their lengths, and are not decoded again.

use std::ops::Range;

use fathom_trace::{Harness, Message, PromptLoss, Run, Step, settings};
use memchr::memmem;

use super::prompt;
use crate::json::{Json, Object};

/// The library's limit on one block's output, which counts the line break before it.
const OUTPUT_CHARS: usize = 20_000 - 1;
/// So much of a reply tells it from the others.
const TELLING_BYTES: usize = 400;

/// Follows one run's prompts, step by step.
#[derive(Default)]
pub struct Prompts {
    /// The written length of each message of the last prompt, up to the latest reply in it.
    lengths: Vec<usize>,
    lost_steps: Range<usize>,
    /// Some prompt has held an earlier step. Until then, the log may just not keep histories.
    has_held_history: bool,
    has_held_question: bool,
}

impl Prompts {
    /// Sets the cuts of the last step of `run` from the prompt of the next one, `record`, and says what that prompt lacks.
    pub fn read(&mut self, record: &Object, run: &mut Run, restated: Option<&str>) -> Option<PromptLoss> {
        if run.harness == Harness::Conversation {
            return None;
        }
        let written = Vec::from_iter(record.items("prompt"));
        if let Some(last) = run.steps.last() {
            let follows = !self.lengths.is_empty() || run.steps.len() == 1;
            let appended = follows.then(|| self.appended(&written, last)).flatten();
            let feedback = appended.or_else(|| self.rewritten(record, &written, &run.steps));
            self.has_held_history |= feedback.is_some();
            let limit = output_limit(run);
            let last = run.steps.last_mut()?;
            match (feedback, limit) {
                (Some(feedback), _) => last.find_cuts(&feedback),
                (None, Some(limit)) => last.cells.iter_mut().for_each(|cell| cell.estimate_cut(limit, 0)),
                (None, None) => {}
            }
        }
        if written.is_empty() {
            return None;
        }
        let question = run.sample.question.as_deref().or(restated);
        // Where the first prompt lacks the question, it is part of the input. Looking for it would cost every history.
        let is_sought = self.has_held_question || run.steps.is_empty() || restated.is_some();
        let has_question = is_sought && question.is_some_and(|question| holds(&written, question.trim()));
        let loss =
            PromptLoss { steps: self.lost_steps.clone(), question: self.has_held_question && !has_question };
        self.has_held_question |= has_question;
        (self.has_held_history && loss != PromptLoss::default()).then_some(loss)
    }

    /// The feedback to `last`, if the prompt goes on from the one before.
    fn appended(&mut self, written: &[Json], last: &Step) -> Option<String> {
        let known = self.lengths.len();
        if !written.get(..known)?.iter().map(|it| it.written.len()).eq(self.lengths.iter().copied()) {
            return None;
        }
        // Some versions log the run's final history at every step, so the first such reply is the one.
        let is_own = |it: &Json| is_reply(it) && holds_reply(&prompt::message(*it).content, last);
        let reply = known + written[known..].iter().position(is_own)?;
        Some(self.after_reply(written, reply))
    }

    /// The same for a history that was compacted or put in other words, of which it notes the steps that are gone.
    fn rewritten(&mut self, record: &Object, written: &[Json], steps: &[Step]) -> Option<String> {
        let messages: Vec<Message> = prompt::messages(record).collect();
        let whole = Vec::from_iter(messages.iter().map(|it| it.content.as_str())).join("\n");
        (self.lengths, self.lost_steps) = (Vec::new(), lost_steps(&whole, steps));
        let last = steps.last()?;
        let is_own = |it: &Message| it.role == "assistant" && holds_reply(&it.content, last);
        match messages.iter().rposition(is_own) {
            Some(reply) => Some(self.after_reply(written, reply)),
            None => position(&whole, last).filter(|at| *at < whole.len()).map(|at| whole[at..].to_owned()),
        }
    }

    fn after_reply(&mut self, written: &[Json], reply: usize) -> String {
        self.lengths = written[..=reply].iter().map(|it| it.written.len()).collect();
        let feedback = written[reply + 1..].iter().take_while(|it| !is_reply(it));
        Vec::from_iter(feedback.map(|it| prompt::message(*it).content)).join("\n")
    }
}

/// None for a harness that only writes the library's format, and states no limit.
fn output_limit(run: &Run) -> Option<usize> {
    let is_the_library = run.sample.context_size.is_some() || run.settings.get("environment").is_some();
    let stated = run.settings.number(settings::MAX_OUTPUT_CHARS).map(|chars| chars as usize);
    stated.or(is_the_library.then_some(OUTPUT_CHARS))
}

fn is_reply(message: &Json) -> bool {
    message.object().says("role", "assistant")
}

/// The question is nearly always in the opening or in the last message.
fn holds(written: &[Json], question: &str) -> bool {
    let likeliest = written.get(1).into_iter().chain(written.last());
    likeliest.chain(written).any(|it| prompt::message(*it).content.contains(question))
}

fn holds_reply(text: &str, step: &Step) -> bool {
    text.trim_start().starts_with(step.message.trim()) || position(text, step).is_some()
}

/// Where `text` last holds the start of the step's reply, or else of its code. An empty reply is at the end of any text.
fn position(text: &str, step: &Step) -> Option<usize> {
    let find = |said: &str| {
        memmem::rfind(text.as_bytes(), &said.as_bytes()[..said.floor_char_boundary(TELLING_BYTES)])
    };
    let code = step.cells.first().map(|cell| cell.code.trim()).filter(|code| !code.is_empty());
    find(step.message.trim()).or_else(|| find(code?))
}

/// The steps between the first few and the latest few that `history` holds.
fn lost_steps(history: &str, steps: &[Step]) -> Range<usize> {
    let (mut lost, mut rest) = (0..steps.len(), history);
    let mut take = |step: &Step| position(rest, step).map(|at| rest = &rest[..at]).is_some();
    while !lost.is_empty() && take(&steps[lost.end - 1]) {
        lost.end -= 1;
    }
    while !lost.is_empty() && position(rest, &steps[lost.start]).is_some() {
        lost.start += 1;
    }
    if lost.is_empty() { 0..0 } else { lost }
}
