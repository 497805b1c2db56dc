//! The few words that show what came of a step.

use std::ops::Range;

use fathom_trace::text::{Segment, counted, one_line};
use fathom_trace::{Field, Step};

use super::Evidence;
use super::moves::Move;
use crate::action::{ActionKind, Outcome, call_failed, failure, first_starved};
use crate::first_mention::{Mention, Seeker};
use crate::reply;

const EXCERPT_CHARS: usize = 160;
/// How much text leads up to a marked part.
const LEAD_BYTES: usize = 48;

pub(super) fn of(step: &Move, seeker: Option<&Seeker>, seen: Option<&Mention>) -> Vec<Evidence> {
    let mut evidence = Vec::new();
    if let Some((call, starved)) = first_starved(step.run, step.first()) {
        evidence.push(excerpt(Field::CallPrompt, &call.prompt, Some(starved.evidence)));
    }
    let results = results(step).into_iter().filter(|(_, text)| !text.trim().is_empty());
    evidence
        .extend(results.map(|(field, text)| excerpt(field, text, seeker.and_then(|s| s.find(field, text)))));
    let shows_expected = |shown: &Evidence| {
        shown.field != Field::CallPrompt && shown.segments.iter().any(|segment| segment.marked)
    };
    if let Some(seen) = seen.filter(|_| !evidence.iter().any(shows_expected)) {
        evidence.retain(|shown| shown.field != seen.place.field);
        evidence.push(excerpt(seen.place.field, seen.text, Some(seen.bytes.clone())));
    }
    evidence
}

fn results<'a>(of: &Move<'a>) -> Vec<(Field, &'a str)> {
    let step = of.first();
    if let Some(answer) = &step.answer {
        return vec![(Field::Answer, answer)];
    }
    let call = step.calls().find(|call| call_failed(call)).or(step.calls().next());
    let reply = call.map(|call| (Field::CallReply, call.error.as_deref().unwrap_or(&call.response)));
    let error = failure(step).map(|line| (Field::Stderr, line));
    // What the code made of many replies says more than the first of them.
    let digest = output(step).filter(|_| of.action.outcome == Outcome::Ok && step.calls().nth(1).is_some());
    let reply = digest.or(reply);
    if reply.is_some() || error.is_some() {
        return reply.into_iter().chain(error).collect();
    }
    let code = step.cells.first().map(|cell| (Field::Code, without_leading_comments(&cell.code)));
    let shown = match of.action.kind {
        ActionKind::Talk if !of.is_idle() => Some((Field::Message, step.message.as_str())),
        ActionKind::Talk => None,
        ActionKind::Answer => code.or(Some((Field::Message, &step.message))),
        // What a plain read prints is the context again.
        ActionKind::Read => output(step).filter(|(_, text)| text.len() <= 4 * EXCERPT_CHARS).or(code),
        ActionKind::Ask | ActionKind::Compute => output(step).or(code),
    };
    shown.into_iter().collect()
}

fn output(step: &Step) -> Option<(Field, &str)> {
    let cell = step.cells.iter().rev().find(|cell| !cell.stdout.trim().is_empty())?;
    Some((Field::Stdout, &cell.stdout))
}

fn without_leading_comments(code: &str) -> &str {
    let mut rest = code.trim_start();
    while let Some((_, next)) = rest.split_once('\n').filter(|_| rest.starts_with('#')) {
        rest = next.trim_start();
    }
    rest
}

/// One line of `text`, around the marked bytes if there are any.
fn excerpt(field: Field, text: &str, marked: Option<Range<usize>>) -> Evidence {
    let Some(marked) = marked else {
        return Evidence {
            field,
            segments: vec![Segment { text: one_line(text, EXCERPT_CHARS), marked: false }],
        };
    };
    let start = text.ceil_char_boundary(marked.start.saturating_sub(LEAD_BYTES));
    let (lead, rest) = (&text[start..marked.start], &text[marked.end..]);
    let (cut, lead) = match lead.split_once(char::is_whitespace) {
        _ if start == 0 => ("", lead),
        Some((_, whole_words)) => ("…", whole_words),
        None => ("…", lead),
    };
    let blank = |touches: bool, words: &str| if touches && !words.is_empty() { " " } else { "" };
    let (before, after) = (one_line(lead, LEAD_BYTES), one_line(rest, EXCERPT_CHARS / 2));
    let parts = [
        (format!("{cut}{before}{}", blank(lead.ends_with(char::is_whitespace), &before)), false),
        (one_line(&text[marked], EXCERPT_CHARS), true),
        (format!("{}{after}", blank(rest.starts_with(char::is_whitespace), &after)), false),
    ];
    let parts = parts.into_iter().filter(|(text, _)| !text.is_empty());
    Evidence { field, segments: parts.map(|(text, marked)| Segment { text, marked }).collect() }
}

pub(super) fn remark(of: &Move) -> Option<String> {
    let step = of.first();
    if let Some((call, starved)) = first_starved(of.run, step) {
        let (size, quote) = (counted(call.prompt.chars().count(), "character"), starved.quote(call));
        return Some(match starved.is_placeholder {
            true if starved.lacks_f(step, call) => {
                format!("Sent {size}, with a literal {quote}: the string has no f before it")
            }
            true => format!("Sent {size}, with a literal {quote}"),
            false => format!("Sent {size} that say “{quote}”, but no such text"),
        });
    }
    if let Some(shape) = step.answer.as_deref().and_then(|answer| reply::shape(of.run, answer)) {
        return Some(format!("The answer is {}", shape.description()));
    }
    let sent = counted(step.calls().map(|call| call.prompt.chars().count()).sum(), "character");
    match step.calls().count() {
        0 if of.action.kind == ActionKind::Read && of.action.outcome == Outcome::Ok => {
            let printed = step.cells.iter().map(|cell| cell.stdout.trim_end().chars().count()).sum();
            (printed > 4 * EXCERPT_CHARS).then(|| format!("Printed {}", counted(printed, "character")))
        }
        0 => None,
        1 => Some(format!("Sent {sent}")),
        _ => Some(format!("Sent {sent} in all")),
    }
}
