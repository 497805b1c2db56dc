//! Steps that run nothing.

use fathom_trace::{Field, Harness, Step};

use super::{Detection, Detector, Role, Subject};
use crate::reply;

pub(super) const DETECTOR: Detector = Detector {
    code: "stall",
    role: Role::Work,
    rule: "Three or more steps in a row run no code and hand in no answer.",
    find,
};

const FEWEST_STEPS: usize = 3;

fn find(subject: &Subject) -> Option<Detection> {
    let mut first = 0;
    let idle = subject.run.steps.chunk_by(|a, b| is_idle(a) && is_idle(b)).find(|streak| {
        let is_stall = streak.len() >= FEWEST_STEPS;
        first += if is_stall { 0 } else { streak.len() };
        is_stall
    })?;
    let (from, to) = (subject.step(first), subject.step(first + idle.len() - 1));
    let evidence = if idle.iter().all(|step| reply::has_code_fence(&step.message)) {
        format!("Steps {from} to {to} write code, but none of it is run.")
    } else if subject.run.harness != Harness::Reference {
        format!("Steps {from} to {to} run no code.")
    } else {
        format!("Steps {from} to {to} run no code, and no answer is taken from them.")
    };
    let wasted = subject.run.steps.iter().filter(|step| is_idle(step)).count();
    let detection = subject.in_step(first, (Field::Message, 0), &idle[0].message, evidence);
    Some(detection.cause_if(subject.is_exhausted_by(wasted)))
}

fn is_idle(step: &Step) -> bool {
    step.cells.is_empty() && step.answer.is_none() && !step.forced && step.stop.is_none()
}
