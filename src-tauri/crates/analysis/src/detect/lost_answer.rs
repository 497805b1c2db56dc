//! Wrong runs that had the right answer in hand.

use fathom_trace::text::one_line;
use fathom_trace::{Field, Step, StepPath};

use super::lookup::{line_at, quoted};
use super::{Detection, Detector, Role, Subject, second_guessing};
use crate::first_mention::Seeker;

pub(super) const DETECTOR: Detector = Detector {
    code: "lost-answer",
    role: Role::Overlooked,
    rule: "It is wrong, though a variable, a printed result, its answer or a helper’s reply states the expected answer.",
    find,
};

/// Telling a statement from an echo costs passes over the context.
const REPLIES_CHECKED: usize = 8;
const LONGEST_CHOICE: usize = 200;

type Steps<'a> = [(StepPath, &'a Step)];

fn find(subject: &Subject) -> Option<Detection> {
    if !(subject.is_scored_wrong() || subject.is_wrong()) || subject.known.is_outage {
        return None;
    }
    let (seeker, expected) = (Seeker::new(subject.run)?, subject.run.sample.expected.as_ref()?);
    let fate = if subject.is_scored_wrong() { subject.scoring() } else { "is wrong".to_owned() };
    let what = format!("the expected answer, {}, but the run {fate}.", quoted(&expected.values.join(", ")));
    let steps = subject.walk();
    in_variable(&steps, &seeker, &what)
        .or_else(|| in_answer(subject, &seeker, &what))
        .or_else(|| as_a_result(subject, &what))
        .or_else(|| in_reply(&steps, &seeker, &what))
}

fn as_a_result(subject: &Subject, what: &str) -> Option<Detection> {
    let held = second_guessing::last_held(subject)?;
    let evidence = format!("At step {} {} {what}", subject.step(held.step), held.holder);
    Some(subject.in_step(held.step, held.at, held.text, evidence))
}

fn in_variable(steps: &Steps, seeker: &Seeker, what: &str) -> Option<Detection> {
    steps.iter().find_map(|(path, step)| {
        let mut variables = step.cells.iter().flat_map(|cell| &cell.changed).enumerate();
        let (index, variable) = variables.find(|(_, variable)| seeker.is_stored_in(variable))?;
        let evidence = format!("At step {path} the variable “{}” holds {what}", one_line(&variable.name, 40));
        Some(Detection::in_step(path.clone(), (Field::Variable, index), &variable.value, evidence))
    })
}

fn in_answer(subject: &Subject, seeker: &Seeker, what: &str) -> Option<Detection> {
    let answer = subject.answer()?;
    let whole = || subject.is_right().then_some(0..answer.len());
    let stated = seeker.find(Field::Answer, answer).or_else(whole)?;
    // An answer to "A or B?" may well speak of both.
    let question = subject.run.sample.question.as_deref().unwrap_or_default();
    if answer.len() > LONGEST_CHOICE && question.contains(" or ") && seeker.is_anywhere_in(question) {
        return None;
    }
    Some(subject.in_answer(line_at(answer, stated), format!("The answer contains {what}")))
}

fn in_reply(steps: &Steps, seeker: &Seeker, what: &str) -> Option<Detection> {
    // Among many helpers that each label one item, some reply with the expected label by chance.
    let telling = steps.iter().filter(|(_, step)| seeker.is_distinctive() || step.calls().count() == 1);
    let calls = telling.flat_map(|(path, step)| step.calls().enumerate().map(move |call| (path, call)));
    let mentions = calls.filter(|(_, (_, call))| seeker.is_anywhere_in(&call.response));
    mentions.take(REPLIES_CHECKED).find_map(|(path, (index, call))| {
        let line = line_at(&call.response, seeker.find(Field::CallReply, &call.response)?);
        let evidence = format!("At step {path} a helper’s reply names {what}");
        Some(Detection::in_step(path.clone(), (Field::CallReply, index), line, evidence))
    })
}
