//! Input that keeps climbing. Every history grows a little, so the climb must be long, steep and high.

use fathom_trace::Field;
use fathom_trace::text::counted;

use super::{Detection, Detector, Role, Subject};

pub(super) const DETECTOR: Detector = Detector {
    code: "context-growth",
    role: Role::Symptom,
    rule: "Input grows over five or more steps or helper calls in a row, to four times its size \
        and at least 20,000 tokens (80,000 characters for a helper’s prompt).",
    find,
};

const FEWEST_CALLS: usize = 5;
const SMALLEST_FACTOR: usize = 4;
const SMALLEST_TOKENS: usize = 20_000;
const SMALLEST_CHARACTERS: usize = 4 * SMALLEST_TOKENS;

fn find(subject: &Subject) -> Option<Detection> {
    of_turns(subject).or_else(|| of_helpers(subject))
}

fn of_turns(subject: &Subject) -> Option<Detection> {
    let steps = subject.run.steps.iter().enumerate();
    let inputs = steps.map(|(index, step)| Some((index, step.usage?.input as usize)));
    let inputs: Vec<_> = inputs.collect::<Option<_>>()?;
    let [(first, from), .., (last, to)] = *climb(&inputs, SMALLEST_TOKENS)? else { return None };
    let evidence = format!(
        "Input grows at every step, from {} at step {} to {} at step {}.",
        counted(from, "token"),
        subject.step(first),
        counted(to, "token"),
        subject.step(last)
    );
    Some(Detection::new(Some(subject.step(last)), evidence))
}

fn of_helpers(subject: &Subject) -> Option<Detection> {
    let calls = subject.run.steps.iter().enumerate().flat_map(|(step_index, step)| {
        step.calls().enumerate().map(move |(index, call)| ((step_index, index, &call.prompt), call))
    });
    let sizes: Vec<_> = calls.map(|(at, call)| (at, call.prompt.chars().count())).collect();
    let climb = climb(&sizes, SMALLEST_CHARACTERS)?;
    let [(_, from), .., ((step, index, prompt), to)] = *climb else { return None };
    let evidence = format!(
        "The prompt grows over {} in a row, from {} to {}.",
        counted(climb.len(), "helper call"),
        counted(from, "character"),
        counted(to, "character")
    );
    Some(subject.in_step(step, (Field::CallPrompt, index), prompt, evidence))
}

fn climb<T>(sizes: &[(T, usize)], smallest_top: usize) -> Option<&[(T, usize)]> {
    sizes.chunk_by(|a, b| a.1 < b.1).filter(|climb| climb.len() >= FEWEST_CALLS).find(|climb| {
        let (bottom, before_top, top) = (climb[0].1, climb[climb.len() - 2].1, climb[climb.len() - 1].1);
        // One large call after several small ones is a jump, not a climb.
        top >= smallest_top && top / SMALLEST_FACTOR >= bottom && before_top / 2 >= bottom
    })
}
