//! Runs that worked out the expected answer, saw it, and went on to another.

use fathom_trace::text::one_line;
use fathom_trace::{Field, Step};

use super::lookup::quoted;
use super::{Detection, Detector, Role, Subject, format_collapse};
use crate::score::{is_empty_collection, is_expected_value};
use crate::text::pattern;

pub(super) const DETECTOR: Detector = Detector {
    code: "second-guessing",
    role: Role::Replaced,
    rule: "A step stored or printed the expected answer as its result, and after more work the run handed in another.",
    find,
};

/// Longer output is data being looked at, and not a result.
const MOST_LINES: usize = 40;
/// A shorter value is printed by chance, as a count or a label.
const SHORTEST_TELLING: usize = 8;

/// Where a step has the expected answer as its result.
pub(super) struct HeldAnswer<'a> {
    pub step: usize,
    pub at: (Field, usize),
    pub text: &'a str,
    /// `the variable “result” holds`, `the output gives`.
    pub holder: String,
}

fn find(subject: &Subject) -> Option<Detection> {
    let answer = subject.scored_answer().filter(|_| subject.is_wrong())?;
    let held = last_held(subject)?;
    let mut later = subject.run.steps.iter().enumerate().skip(held.step + 1);
    let (next, step) = later.find(|(_, step)| !step.cells.is_empty())?;
    // An answer that was only handed in badly was not replaced.
    if step.answer.is_some() && !subject.code().step(next).iter().any(|cell| !cell.scans.is_empty())
        || format_collapse::find(subject).is_some()
    {
        return None;
    }
    let evidence = format!(
        "At step {} {} the expected answer, {}, but step {} goes on working, and the run hands in {}.",
        subject.step(held.step),
        held.holder,
        quoted(&subject.run.sample.expected.as_ref()?.text),
        subject.step(next),
        quoted(answer)
    );
    Some(subject.in_step(held.step, held.at, held.text, evidence))
}

pub(super) fn last_held<'a>(subject: &Subject<'a>) -> Option<HeldAnswer<'a>> {
    let mut steps = subject.run.steps.iter().enumerate().rev();
    steps.find_map(|(index, step)| stored(subject, index, step).or_else(|| printed(subject, index, step)))
}

fn stored<'a>(subject: &Subject, index: usize, step: &'a Step) -> Option<HeldAnswer<'a>> {
    let expected = subject.run.sample.expected.as_ref()?;
    let is_for_a_result = pattern!(r"(?i)answer|final|result|choice|chosen|predict|^ans$|^output$");
    let mut variables = step.cells.iter().flat_map(|cell| &cell.changed).enumerate();
    let (number, variable) = variables.find(|(_, variable)| {
        // A list starts empty, so an empty one is a result only if it was printed as one.
        let is_printed = || step.cells.iter().any(|cell| cell.stdout.trim_end().ends_with(&variable.value));
        is_for_a_result.is_match(&variable.name)
            && is_expected_value(&variable.value, expected)
            && (!is_empty_collection(&variable.value) || is_printed())
    })?;
    let holder = format!("the variable “{}” holds", one_line(&variable.name, 40));
    Some(HeldAnswer { step: index, at: (Field::Variable, number), text: &variable.value, holder })
}

/// The last line of a short output is the value, alone or after a label, and is not copied from the input.
fn printed<'a>(subject: &Subject, index: usize, step: &'a Step) -> Option<HeldAnswer<'a>> {
    let expected = subject.run.sample.expected.as_ref().filter(|it| it.text.len() >= SHORTEST_TELLING)?;
    step.cells.iter().enumerate().find_map(|(number, cell)| {
        let mut lines = cell.stdout.trim_end().lines();
        let line = lines.next_back().filter(|_| lines.nth(MOST_LINES).is_none())?;
        let value = line.rsplit_once(": ").map_or(line, |(_, value)| value);
        let is_result =
            is_expected_value(value, expected) && !subject.context().is_some_and(|it| it.contains(line));
        let holder = || "the output gives".to_owned();
        is_result.then(|| HeldAnswer {
            step: index,
            at: (Field::Stdout, number),
            text: line,
            holder: holder(),
        })
    })
}
