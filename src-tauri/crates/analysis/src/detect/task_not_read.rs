//! Answers from a model that did not have the question.

use fathom_trace::Field;
use fathom_trace::text::grouped;

use super::lookup::quoted;
use super::{Detection, Detector, Role, Subject, never_read};
use crate::words::whole_percent;

pub(super) const DETECTOR: Detector = Detector {
    code: "task-not-read",
    role: Role::Task,
    rule: "The question stands only in the input and the model that answered was shown under half of it, \
        or the prompt of the answering step no longer holds the question.",
    find,
};

fn find(subject: &Subject) -> Option<Detection> {
    let answer = subject.answer()?;
    never_shown(subject, answer).or_else(|| lost(subject, answer))
}

fn never_shown(subject: &Subject, answer: &str) -> Option<Detection> {
    let map = subject.reading().filter(|map| map.knows_first_prompt)?;
    let question = map.question.as_ref().filter(|question| question.root_step.is_none())?;
    // A helper that had the question may have answered it.
    let is_a_helpers = || {
        let mut calls = subject.cells().flat_map(|cell| &cell.calls);
        calls.any(|call| call.response.contains(answer.trim_matches(['"', '\''])))
    };
    if map.seen_share.is_none() || (!question.helpers.is_empty() && is_a_helpers()) {
        return None;
    }
    let place = question.places.first()?;
    let words = subject.context_at(place)?;
    let name = if question.is_guess { "What looks like the question" } else { "The question" };
    let fate = match (question.cut_steps.first(), question.root_share > 0.0) {
        (Some(step), _) => {
            format!("step {step} printed it in a part that was cut, and the main model was never shown it")
        }
        (None, true) => format!("the main model was shown only {} of it", whole_percent(question.root_share)),
        (None, false) => "the main model was never shown it".to_owned(),
    };
    let at = grouped(place.start as usize);
    let evidence = format!("{name}, {}, stands at character {at} of the input, but {fate}.", quoted(words));
    let detection = subject.at_end(evidence).quoting_context(words);
    // Where it read nothing at all, whatever kept it from reading says more.
    Some(if never_read::find(subject).is_some() { detection.in_role(Role::Work) } else { detection })
}

/// Whatever used up the steps came first, so this ranks with the rest of the work.
fn lost(subject: &Subject, answer: &str) -> Option<Detection> {
    let last = subject.run.steps.len().checked_sub(1)?;
    let step = &subject.run.steps[last];
    step.prompt_loss.as_ref().filter(|loss| loss.question)?;
    let evidence = format!(
        "The prompt of step {} no longer holds the question, and the reply to it, {}, is the answer.",
        subject.step(last),
        quoted(answer)
    );
    Some(subject.in_step(last, (Field::Message, 0), step.prose()[0], evidence).in_role(Role::Work))
}
