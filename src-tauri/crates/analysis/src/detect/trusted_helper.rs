//! Wrong answers that are one helper's word.

use fathom_trace::{Field, normalise_answer};

use super::lookup::quoted;
use super::{Detection, Detector, Role, Subject, barely_read, starved_helper};

pub(super) const DETECTOR: Detector = Detector {
    code: "trusted-helper",
    role: Role::Ending,
    rule: "It is wrong, and its answer is what a helper replied in the last step that asked any, though that helper had what it needed.",
    find,
};

/// Among more, one agrees with any answer by chance.
const MOST_HELPERS: usize = 12;

fn find(subject: &Subject) -> Option<Detection> {
    let answer = normalise_answer(subject.scored_answer().filter(|_| subject.is_wrong())?);
    let (index, step) =
        subject.run.steps.iter().enumerate().rfind(|(_, step)| step.calls().next().is_some())?;
    if answer.is_empty() || step.calls().nth(MOST_HELPERS).is_some() {
        return None;
    }
    let gives_it = |reply: &str| {
        [reply, reply.trim().lines().next().unwrap_or_default()].map(normalise_answer).contains(&answer)
    };
    let (number, call) = step.calls().enumerate().filter(|(_, call)| gives_it(&call.response)).last()?;
    // A helper that lacked what it needed is not where it went wrong.
    if starved_helper::find(subject).is_some_and(|it| it.role.is_none())
        || barely_read::find(subject).is_some()
    {
        return None;
    }
    let evidence = format!(
        "Helper {} replies {}, which is wrong, and the run hands that in without asking again.",
        subject.step(index).child(number),
        quoted(&call.response)
    );
    Some(subject.in_step(index, (Field::CallReply, number), &call.response, evidence))
}
