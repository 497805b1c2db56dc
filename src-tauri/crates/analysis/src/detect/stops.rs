//! Replies that the provider says were cut off, refused or filtered.

use fathom_trace::{Field, Stop};

use super::lookup::tail;
use super::{Detection, Detector, Role, Subject};

pub(super) const REFUSED: Detector = Detector {
    code: "refused",
    role: Role::Outside,
    rule: "The provider says that the model refused to reply, in a step or a sub-call.",
    find: |subject| find(subject, Stop::Refused),
};

pub(super) const FILTERED: Detector = Detector {
    code: "filtered",
    role: Role::Outside,
    rule: "The provider says that its content filter stopped a reply, in a step or a sub-call.",
    find: |subject| find(subject, Stop::Filtered),
};

pub(super) const END_QUOTED: usize = 100;

/// Points at the last such reply, which is the nearest to the answer.
pub(super) fn find(subject: &Subject, stop: Stop) -> Option<Detection> {
    Some(last_stopped(subject, stop)?.cause_if(reach_the_answer(subject)))
}

fn last_stopped(subject: &Subject, stop: Stop) -> Option<Detection> {
    subject.run.steps.iter().enumerate().rev().find_map(|(at, step)| {
        if step.stop == Some(stop) {
            let end = tail(step.prose().pop().unwrap_or_default(), END_QUOTED);
            return Some(subject.in_step(
                at,
                (Field::Message, step.cells.len()),
                end,
                stop.sentence().into(),
            ));
        }
        let (index, call) = step.calls().enumerate().find(|(_, call)| call.stop == Some(stop))?;
        let evidence = format!("Sub-call {}: {}", subject.step(at).child(index), stop.sentence());
        Some(subject.in_step(at, (Field::CallReply, index), tail(&call.response, END_QUOTED), evidence))
    })
}

/// The answer is, or may be made of, a reply that the model did not finish.
pub(super) fn reach_the_answer(subject: &Subject) -> bool {
    subject.run.last_stop().is_some()
        || subject.run.walk().iter().any(|(_, step)| step.calls().any(|call| call.last_stop().is_some()))
}
