//! Runs that were ended from outside.

use fathom_trace::text::counted;
use fathom_trace::{Ending, Field};

use super::lookup::quoted;
use super::{Detection, Detector, Role, Subject, cut_off};
use crate::score::{is_outage, is_outage_error};

pub(super) const OUT_OF_STEPS: Detector = Detector {
    code: "out-of-steps",
    role: Role::Ending,
    rule: "The answer is the reply to the extra request that follows the last step allowed, \
        or the log says that the run reached its step cap, or stopped at another limit with no answer.",
    find: out_of_steps,
};

pub(super) const PROVIDER_ERROR: Detector = Detector {
    code: "provider-error",
    role: Role::Outside,
    rule: "The answer or the logged error is a provider’s failure message, or helpers that the run needed met one.",
    find: provider_error,
};

fn out_of_steps(subject: &Subject) -> Option<Detection> {
    match subject.run.steps.split_last() {
        Some((last, allowed)) if last.forced => {
            let steps = counted(allowed.iter().filter(|step| !step.forced).count(), "step");
            let evidence = format!("No answer was accepted in the {steps} allowed, so one was forced.");
            Some(subject.in_step(allowed.len(), (Field::Message, 0), last.prose()[0], evidence))
        }
        _ if subject.run.stopped_at_step_cap() => {
            let reason = quoted(subject.run.ending_detail.as_deref()?);
            Some(subject.at_end(format!("The run stopped at its step cap: {reason}.")))
        }
        _ if subject.run.ending == Ending::Budget && subject.run.answer.is_none() => {
            let reason = subject.run.ending_detail.as_deref().filter(|it| !cut_off::names_a_cut_reply(it))?;
            Some(subject.at_end(format!("The run stopped at a limit, with no answer: {}.", quoted(reason))))
        }
        _ => (subject.run.ending == Ending::Forced)
            .then(|| subject.at_end("Its steps ran out before it answered of its own accord.".into())),
    }
}

fn provider_error(subject: &Subject) -> Option<Detection> {
    if !subject.known.is_outage {
        return None;
    }
    let scoring = if subject.is_scored_wrong() { ", and was scored as a wrong answer" } else { "" };
    let error = subject.run.ending_detail.as_ref().filter(|_| subject.run.ending == Ending::Error);
    if !error.is_some_and(|error| is_outage_error(error))
        && !subject.run.answer.as_deref().is_some_and(is_outage)
    {
        let missed = subject.run.missed_calls();
        let errors = Vec::from_iter(
            missed.iter().filter_map(|call| call.error.as_ref()).filter(|it| is_outage_error(it)),
        );
        if let Some(first) = errors.first() {
            let calls = counted(errors.len(), "sub-call");
            return Some(subject.at_end(format!(
                "The run lost {calls} to the provider’s error {}{scoring}.",
                quoted(first)
            )));
        }
        // That has a flag of its own.
        if subject.run.obstacles().is_withheld {
            return None;
        }
    }
    Some(match (error, &subject.run.answer) {
        (None, Some(answer)) => {
            subject.in_answer(answer, format!("The answer is a provider’s error message{scoring}."))
        }
        (Some(error), _) => {
            subject.at_end(format!("The run ended on the provider’s error {}{scoring}.", quoted(error)))
        }
        (None, None) => subject.at_end(format!("The run ended on a provider’s error{scoring}.")),
    })
}
