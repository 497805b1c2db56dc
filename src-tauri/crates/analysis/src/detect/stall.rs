//! Steps that do nothing.

use fathom_trace::{Field, Harness};

use super::{Detection, Detector, Role, Subject};
use crate::code::CellCode;
use crate::reply;

pub(super) const DETECTOR: Detector = Detector {
    code: "stall",
    role: Role::Work,
    rule: "Three or more steps in a row run no code, or code that only prints their own words, and hand in no answer.",
    find,
};

const FEWEST_STEPS: usize = 3;

fn find(subject: &Subject) -> Option<Detection> {
    let steps = &subject.run.steps;
    let idle = Vec::from_iter((0..steps.len()).filter(|index| is_idle(subject, *index)));
    let streak = idle.chunk_by(|a, b| a + 1 == *b).find(|streak| streak.len() >= FEWEST_STEPS)?;
    let (first, last) = (streak[0], *streak.last()?);
    let (from, to, streak) = (subject.step(first), subject.step(last), &steps[first..=last]);
    let evidence = if streak.iter().any(|step| !step.cells.is_empty()) {
        format!("Steps {from} to {to} do nothing but say or print their own words.")
    } else if streak.iter().all(|step| reply::has_code_fence(&step.message)) {
        format!("Steps {from} to {to} write code, but none of it is run.")
    } else if subject.run.harness != Harness::Reference {
        format!("Steps {from} to {to} run no code.")
    } else {
        format!("Steps {from} to {to} run no code, and no answer is taken from them.")
    };
    let detection = match streak[0].cells.first() {
        Some(cell) => subject.in_step(first, (Field::Stdout, 0), &cell.stdout, evidence),
        None => subject.in_step(first, (Field::Message, 0), &streak[0].message, evidence),
    };
    Some(detection.cause_if(subject.is_exhausted_by(idle.len())))
}

fn is_idle(subject: &Subject, index: usize) -> bool {
    let step = &subject.run.steps[index];
    let echoes_its_code = step.cells.iter().all(|cell| {
        let first_line = cell.stdout.trim().lines().next();
        cell.changed.is_empty() && first_line.is_some_and(|line| cell.code.contains(line))
    });
    step.answer.is_none()
        && !step.forced
        && step.stop.is_none()
        && (step.cells.is_empty()
            || (echoes_its_code && subject.code().step(index).iter().all(only_prints_words)))
}

fn only_prints_words(code: &CellCode) -> bool {
    let mut printed = code.prints.iter().flat_map(|print| &print.values);
    !code.prints.is_empty()
        && code.prints.iter().all(|print| print.site.is_certain())
        && printed.all(|value| value.text().is_some())
        && code.assignments.is_empty()
        && code.scans.is_empty()
}
