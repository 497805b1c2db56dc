//! Helpers that had nothing to work on, or did not know what was asked.

use std::collections::HashSet;
use std::ops::Range;

use fathom_trace::text::{counted, grouped};
use fathom_trace::{Field, SubCall};

use super::lookup::{head, line_at, tail};
use super::{Detection, Detector, Role, Subject};
use crate::action::{may_be_starved, starved};
use crate::text::pattern;

pub(super) const DETECTOR: Detector = Detector {
    code: "starved-helper",
    role: Role::Work,
    rule: "A helper’s prompt holds an unfilled {context} or cites text that is not in it, \
        it is told to choose among options that it was not sent, or it replies by asking for the text or the question.",
    find,
};

/// Each suspect may cost a pass over the context.
const SUSPECTS_CHECKED: usize = 32;
/// A helper that asks for more after a longer prompt was sent something, if not the right thing.
const LONGEST_UNFED_PROMPT: usize = 600;
const REPLY_OPENING: usize = 400;
/// The model's own words stand this near to an end of a prompt.
const REQUEST_BYTES: usize = 400;
/// So much of an option shows that it was sent.
const OPTION_BYTES: usize = 24;

pub(super) fn find(subject: &Subject) -> Option<Detection> {
    let detection = from_step(subject, 0)?;
    // It recovered if its last helpers had what they needed, or if it went on to read for itself.
    let last = subject.run.steps.iter().rposition(|step| step.calls().next().is_some())?;
    let reads_on =
        subject.reading().is_some_and(|map| map.root.iter().any(|it| it.path > subject.step(last)));
    Some(detection.cause_if(!reads_on && from_step(subject, last).is_some()))
}

fn from_step(subject: &Subject, first: usize) -> Option<Detection> {
    by_prompt(subject, first).or_else(|| without_options(subject, first)).or_else(|| by_reply(subject, first))
}

fn calls<'a>(subject: &Subject<'a>, first: usize) -> impl Iterator<Item = (usize, usize, &'a SubCall)> {
    subject.run.steps.iter().enumerate().skip(first).flat_map(|(step_index, step)| {
        step.calls().enumerate().map(move |(index, call)| (step_index, index, call))
    })
}

/// The helper is told to choose, but the options stand in a part of the input that it was not sent.
fn without_options(subject: &Subject, first: usize) -> Option<Detection> {
    let (question, context) = (subject.reading()?.question.as_ref()?, subject.context()?);
    let chooses = pattern!(
        r"(?i)(?-u:\b)(?:which (?:option|choice)|(?:single|one|only the) letter|A, B, C,? or D)(?-u:\b)"
    );
    let request = |call: &SubCall| {
        let end = call.prompt.len() - tail(&call.prompt, REQUEST_BYTES).len();
        let found =
            chooses.find(head(&call.prompt, REQUEST_BYTES)).or_else(|| chooses.find_at(&call.prompt, end));
        // The input's own instructions are no request of the model's.
        let is_own = |at: &Range<usize>| !context.contains(line_at(&call.prompt, at.clone()));
        found.map(|found| found.range()).filter(is_own)
    };
    let asked = Vec::from_iter(calls(subject, first).filter_map(|call| Some((call, request(call.2)?))));
    asked.first()?;
    let option = pattern!(r"(?m)^\W{0,3}[A-J][.):] +(\S[^\n]*)");
    let text = subject.context_at(question.places.first()?)?;
    let options = Vec::from_iter(
        option.captures_iter(text).filter_map(|it| Some(head(it.get(1)?.as_str(), OPTION_BYTES))),
    );
    let own_list = pattern!(r"(?-u:\b)A[.):] [^\n]+\s\W{0,3}B[.):] [^\n]+\s\W{0,3}C[.):] ");
    let lacks_them = |call: &SubCall| {
        let ends = [head(&call.prompt, 4 * REQUEST_BYTES), tail(&call.prompt, 4 * REQUEST_BYTES)];
        !options.iter().any(|it| call.prompt.contains(it)) && !ends.iter().any(|it| own_list.is_match(it))
    };
    let starved =
        Vec::from_iter(asked.iter().filter(|((.., call), _)| options.len() > 1 && lacks_them(call)));
    let ((step, index, call), request) = starved.first().filter(|_| 2 * starved.len() >= asked.len())?;
    let evidence = format!(
        "{} of the {} told to choose among the question’s options lacked those options.",
        grouped(starved.len()),
        counted(asked.len(), "helper")
    );
    Some(subject.in_step(
        *step,
        (Field::CallPrompt, *index),
        line_at(&call.prompt, request.clone()),
        evidence,
    ))
}

fn by_prompt(subject: &Subject, first: usize) -> Option<Detection> {
    let mut seen = HashSet::new();
    let suspects =
        calls(subject, first).filter(|(.., call)| may_be_starved(call) && seen.insert(&call.prompt));
    suspects.take(SUSPECTS_CHECKED).find_map(|(step, index, call)| {
        let found = starved(subject.run, call)?;
        let line = line_at(&call.prompt, found.evidence.clone());
        Some(subject.in_step(step, (Field::CallPrompt, index), line, found.sentence(call)))
    })
}

fn by_reply(subject: &Subject, first: usize) -> Option<Detection> {
    let asks_for_text = pattern!(concat!(
        r"(?i)(?:(?:please|(?:could|can) you(?: please)?|need you to) (?:provide|share|paste|send|include)(?: me with| me)?|",
        r"you (?:haven['’]t|have not|didn['’]t|did not) (?:provided?|shared?|included?|pasted?)|",
        r"I (?:don['’]t|do not|can['’]t|cannot) (?:see|have access to)) (?:the|any|an?) (?:[a-z]+ ){0,2}",
        r"(?:context|text|document|conversation|passage|chunk|transcript|data|content)s?(?-u:\b)"
    ));
    let asks_for_task = pattern!(concat!(
        r"(?i)(?:please (?:provide|share|paste|specify)|I (?:don['’]t|do not) (?:see|have)|without (?:seeing|knowing)) ",
        r"(?:the|any|your) (?:[a-zA-Z–-]+ ){0,2}(?:question|options|choices)(?-u:\b)"
    ));
    calls(subject, first).find_map(|(step, index, call)| {
        let opening = head(&call.response, REPLY_OPENING);
        let for_text = asks_for_text.find(opening).filter(|_| call.prompt.len() <= LONGEST_UNFED_PROMPT);
        let request = for_text.or_else(|| asks_for_task.find(opening))?;
        let lacking = if for_text.is_some() { "the text to work on" } else { "the question or its options" };
        let size = counted(call.prompt.chars().count(), "character");
        let evidence = format!("The helper replies to a prompt of {size} that it lacks {lacking}.");
        Some(subject.in_step(
            step,
            (Field::CallReply, index),
            line_at(&call.response, request.range()),
            evidence,
        ))
    })
}
