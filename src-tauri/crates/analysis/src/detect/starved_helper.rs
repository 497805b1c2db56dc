//! Helpers that had nothing to work on.

use std::collections::HashSet;

use fathom_trace::text::counted;
use fathom_trace::{Field, SubCall};

use super::lookup::{head, line_at};
use super::{Detection, Detector, Role, Subject};
use crate::action::{may_be_starved, starved};
use crate::python::pattern;

pub(super) const DETECTOR: Detector = Detector {
    code: "starved-helper",
    role: Role::Work,
    rule: "A helper’s prompt holds an unfilled {context} or cites text that is not in it, \
        or the helper answers a short prompt by asking for the text.",
    find,
};

/// Each suspect may cost a pass over the context.
const SUSPECTS_CHECKED: usize = 32;
/// A helper that asks for more after a longer prompt was sent something, if not the right thing.
const LONGEST_UNFED_PROMPT: usize = 600;
const REPLY_OPENING: usize = 400;

fn find(subject: &Subject) -> Option<Detection> {
    by_prompt(subject).or_else(|| by_reply(subject))
}

fn calls<'a>(subject: &Subject<'a>) -> impl Iterator<Item = (usize, usize, &'a SubCall)> {
    subject.run.steps.iter().enumerate().flat_map(|(step_index, step)| {
        step.calls().enumerate().map(move |(index, call)| (step_index, index, call))
    })
}

fn by_prompt(subject: &Subject) -> Option<Detection> {
    let mut seen = HashSet::new();
    let suspects = calls(subject).filter(|(.., call)| may_be_starved(call) && seen.insert(&call.prompt));
    suspects.take(SUSPECTS_CHECKED).find_map(|(step, index, call)| {
        let found = starved(subject.run, call)?;
        let line = line_at(&call.prompt, found.evidence.clone());
        Some(subject.in_step(step, (Field::CallPrompt, index), line, found.sentence(call)))
    })
}

fn by_reply(subject: &Subject) -> Option<Detection> {
    let asks_for_text = pattern!(concat!(
        r"(?i)(?:(?:please|(?:could|can) you(?: please)?|need you to) (?:provide|share|paste|send|include)(?: me with| me)?|",
        r"you (?:haven['’]t|have not|didn['’]t|did not) (?:provided?|shared?|included?|pasted?)|",
        r"I (?:don['’]t|do not|can['’]t|cannot) (?:see|have access to)) (?:the|any|an?) (?:[a-z]+ ){0,2}",
        r"(?:context|text|document|conversation|passage|chunk|transcript|data|content)s?(?-u:\b)"
    ));
    let mut short = calls(subject).filter(|(.., call)| call.prompt.len() <= LONGEST_UNFED_PROMPT);
    short.find_map(|(step, index, call)| {
        let request = asks_for_text.find(head(&call.response, REPLY_OPENING))?;
        let size = counted(call.prompt.chars().count(), "character");
        let evidence = format!("The helper replies to a prompt of {size} that it lacks the text to work on.");
        Some(subject.in_step(
            step,
            (Field::CallReply, index),
            line_at(&call.response, request.range()),
            evidence,
        ))
    })
}
