//! The same failure, again and again.

use fathom_trace::Field;
use fathom_trace::text::counted;

use super::lookup::quoted;
use super::{Detection, Detector, Role, Subject};
use crate::action::failure;

pub(super) const DETECTOR: Detector = Detector {
    code: "error-loop",
    role: Role::Work,
    rule: "Three or more code steps in a row fail with the same error, but for the numbers in it.",
    find,
};

const FEWEST_STEPS: usize = 3;

fn find(subject: &Subject) -> Option<Detection> {
    let steps = &subject.run.steps;
    let with_code = steps.iter().enumerate().filter(|(_, step)| !step.cells.is_empty());
    let errors: Vec<_> = with_code.map(|(index, step)| (index, failure(step))).collect();
    let mut streaks = errors.chunk_by(|a, b| a.1.zip(b.1).is_some_and(|(a, b)| wording(a).eq(wording(b))));
    let streak = streaks.find(|streak| streak.len() >= FEWEST_STEPS)?;
    let (first, last, error) = (streak[0].0, streak.last()?.0, streak[0].1?);
    let cell = steps[first].cells.iter().position(|cell| cell.stderr.contains(error))?;
    let evidence = format!(
        "From step {} to step {}, {} in a row fail with the same error, {}.",
        subject.step(first),
        subject.step(last),
        counted(streak.len(), "code step"),
        quoted(error)
    );
    Some(
        subject
            .in_step(first, (Field::Stderr, cell), error, evidence)
            .cause_if(subject.is_exhausted_by(streak.len())),
    )
}

/// Line and column numbers move as the code is rewritten.
fn wording(error: &str) -> impl Iterator<Item = u8> {
    error.bytes().filter(|byte| !byte.is_ascii_digit())
}
