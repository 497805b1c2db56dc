//! Answers that lost their end.

use fathom_trace::text::counted;
use fathom_trace::{Ending, Stop};

use super::lookup::{quoted, tail};
use super::stops::{self, END_QUOTED};
use super::{Detection, Detector, Role, Subject};
use crate::text::pattern;

pub(super) const DETECTOR: Detector = Detector {
    code: "cut-off",
    role: Role::Outside,
    rule: "The provider or the harness says that a reply was cut off, the output stops at the same token count as many others of its condition, \
        or the answer stops at a parenthesis inside its FINAL(…).",
    find,
};

fn find(subject: &Subject) -> Option<Detection> {
    stops::find(subject, Stop::CutOff)
        .or_else(|| at_token_limit(subject))
        .or_else(|| at_parenthesis(subject))
        .or_else(|| by_its_ending(subject))
}

/// Whether a harness's reason for ending a run is that replies were cut off.
pub(super) fn names_a_cut_reply(reason: &str) -> bool {
    pattern!(r"(?i)truncat|max[ _-]?(?:output|completion|new)[ _-]?tokens").is_match(reason)
}

fn by_its_ending(subject: &Subject) -> Option<Detection> {
    let reason = subject.run.ending_detail.as_deref().filter(|reason| names_a_cut_reply(reason))?;
    let evidence = format!("The run ended with no answer because a reply was cut off: {}.", quoted(reason));
    (subject.run.ending == Ending::Budget && subject.run.answer.is_none()).then(|| subject.at_end(evidence))
}

fn at_token_limit(subject: &Subject) -> Option<Detection> {
    let cap = subject.known.output_cap.filter(|_| !subject.known.is_outage)?;
    let tokens = counted(cap as usize, "token");
    let evidence = format!("The output stops at exactly {tokens}, as many others of its condition do.");
    Some(subject.in_answer(tail(subject.answer().unwrap_or_default(), END_QUOTED), evidence))
}

/// Older parsers end `FINAL(...)` at the first closing parenthesis.
fn at_parenthesis(subject: &Subject) -> Option<Detection> {
    let answer = subject.answer().filter(|answer| answer.contains('(') && !answer.contains(')'))?;
    let message = &subject.run.steps.last()?.message;
    let written =
        message.split("FINAL(").skip(1).map(str::trim_start).find(|rest| rest.starts_with(answer))?;
    let mut depth = 1;
    let end = written.find(|c| {
        depth += i64::from(c == '(') - i64::from(c == ')');
        depth == 0
    })?;
    let lost = written.get(answer.len()..end).filter(|lost| lost.trim_start().starts_with(')'))?;
    let evidence = format!(
        "The answer was cut at its first closing parenthesis: the model’s FINAL(…) goes on with {}.",
        quoted(lost)
    );
    Some(subject.in_answer(tail(answer, END_QUOTED), evidence))
}
