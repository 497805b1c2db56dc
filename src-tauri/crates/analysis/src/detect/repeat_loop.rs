//! Steps that learn nothing new, as they get the output of an earlier one.

use std::collections::HashMap;

use fathom_trace::text::counted;
use fathom_trace::{Field, Step, Voice};

use super::{Detection, Detector, Role, Subject};

pub(super) const DETECTOR: Detector = Detector {
    code: "repeat-loop",
    role: Role::Work,
    rule: "Three or more steps run the same code and get the same output, or print the same long text.",
    find,
};

const FEWEST_STEPS: usize = 3;
/// Different code may well print the same few words.
const SHORTEST_TELLING: usize = 200;

fn find(subject: &Subject) -> Option<Detection> {
    let mut repeats = HashMap::<_, Vec<usize>>::new();
    for (index, step) in subject.run.steps.iter().enumerate() {
        // Silence and errors have codes of their own.
        let output =
            Vec::from_iter(step.cells.iter().map(|cell| cell.stdout.trim()).filter(|it| !it.is_empty()));
        // A strategy's own steps only report on its calls.
        if !output.is_empty() && step.voice != Voice::Fathom {
            let is_long = output.iter().any(|it| it.len() >= SHORTEST_TELLING);
            repeats
                .entry((output, if is_long { Vec::new() } else { statements(step) }))
                .or_default()
                .push(index);
        }
    }
    let steps = repeats.into_values().filter(|steps| steps.len() >= FEWEST_STEPS);
    let steps = steps.max_by_key(|steps| (steps.len(), steps[0]))?;
    let [first, second, .., last] = steps[..] else { return None };
    let code = statements(&subject.run.steps[first]);
    let is_same_code = steps.iter().all(|index| statements(&subject.run.steps[*index]) == code);
    let evidence = format!(
        "From step {} to step {}, {} {} the same output.",
        subject.step(first),
        subject.step(last),
        counted(steps.len(), "step"),
        if is_same_code { "run the same code and get" } else { "print" }
    );
    let mut cells = subject.run.steps[second].cells.iter().enumerate();
    let (index, cell) = cells.find(|(_, cell)| !cell.stdout.trim().is_empty())?;
    let detection = subject.in_step(second, (Field::Stdout, index), &cell.stdout, evidence);
    Some(detection.cause_if(subject.is_exhausted_by(steps.len())))
}

/// Its lines of code, without those that are comments.
fn statements(step: &Step) -> Vec<&str> {
    let lines = step.cells.iter().flat_map(|cell| cell.code.lines()).map(str::trim);
    lines.filter(|line| !line.is_empty() && !line.starts_with('#') && !line.starts_with("//")).collect()
}
