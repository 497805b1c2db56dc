//! Wrong runs that had the right answer in hand.

use fathom_trace::text::one_line;
use fathom_trace::{Field, Step, StepPath};

use super::lookup::{line_at, quoted};
use super::{Detection, Detector, Role, Subject};
use crate::first_mention::Seeker;
use crate::words::percent;

pub(super) const DETECTOR: Detector = Detector {
    code: "lost-answer",
    role: Role::Overlooked,
    rule: "It was scored wrong, though a variable, its answer or a helper’s reply states the expected answer.",
    find,
};

/// Telling a statement from an echo costs passes over the context.
const REPLIES_CHECKED: usize = 8;
const LONGEST_CHOICE: usize = 200;

type Steps<'a> = [(StepPath, &'a Step)];

fn find(subject: &Subject) -> Option<Detection> {
    if !subject.is_scored_wrong() || subject.known.is_outage {
        return None;
    }
    let (seeker, expected) = (Seeker::new(subject.run)?, subject.run.sample.expected.as_ref()?);
    let scored = match subject.run.score {
        Some(score) if score > 0.0 => format!("scored only {}", percent(score)),
        _ => "was scored wrong".to_owned(),
    };
    let what = format!("the expected answer, {}, but the run {scored}.", quoted(&expected.values.join(", ")));
    let steps = subject.walk();
    in_variable(&steps, &seeker, &what)
        .or_else(|| in_answer(subject, &seeker, &what))
        .or_else(|| in_reply(&steps, &seeker, &what))
}

fn in_variable(steps: &Steps, seeker: &Seeker, what: &str) -> Option<Detection> {
    steps.iter().find_map(|(path, step)| {
        let mut variables = step.cells.iter().flat_map(|cell| &cell.changed).enumerate();
        let (index, variable) = variables.find(|(_, variable)| seeker.is_stored_in(variable))?;
        let evidence = format!("At step {path} the variable {} holds {what}", one_line(&variable.name, 40));
        Some(Detection::in_step(path.clone(), (Field::Variable, index), &variable.value, evidence))
    })
}

fn in_answer(subject: &Subject, seeker: &Seeker, what: &str) -> Option<Detection> {
    let answer = subject.answer()?;
    let stated = seeker.find(Field::Answer, answer)?;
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
