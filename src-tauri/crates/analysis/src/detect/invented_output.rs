//! A turn that goes on past its code, as if the code had already run.

use fathom_trace::Field;

use super::lookup::{line_at, quoted};
use super::{Detection, Detector, Role, Subject};
use crate::text::{pattern, words};

pub(super) const DETECTOR: Detector = Detector {
    code: "invented-output",
    role: Role::Work,
    rule: "The step that answers follows its code with an “output” of its own, which the code did not print.",
    find,
};

const WORDS_COMPARED: usize = 12;

fn find(subject: &Subject) -> Option<Detection> {
    let index = subject.run.steps.len().checked_sub(1)?;
    let step = &subject.run.steps[index];
    if step.answer.is_none() || step.cells.is_empty() {
        return None;
    }
    let presents_output = pattern!(concat!(
        r"(?im)(?:^[ #*>]*(?:(?:repl|code|execution) )?(?:output|stdout|result)s?\**:|^```(?:output|stdout)$|\A```(?:text)?$|",
        r"(?-u:\b)(?:the output (?:is|was|shows)|(?:this|it|the code) (?:prints|printed|outputs|returned))(?-u:\b):?)",
        r"[\s*]*(?:```[a-z]*\s*)?([^\s`][^\n]*)"
    ));
    let prose = step.prose();
    step.cells.iter().zip(&prose[1..]).enumerate().find_map(|(cell_index, (cell, after))| {
        // What is handed in is not a claim about the output.
        let before_answer = after.split("FINAL").next()?;
        let found = presents_output.captures(before_answer)?;
        let claim = found.get(1)?;
        let was_printed = |word| cell.stdout.contains(word) || cell.stderr.contains(word);
        if cell.output_is_missing || words(claim.as_str()).take(WORDS_COMPARED).all(was_printed) {
            return None;
        }
        let printed = match cell.stdout.trim() {
            "" => "nothing".to_owned(),
            stdout => quoted(stdout),
        };
        let evidence = format!(
            "Step {} answers before seeing its code’s output: it gives the output as {}, and the code printed {printed}.",
            subject.step(index),
            quoted(claim.as_str())
        );
        Some(subject.in_step(index, (Field::Message, cell_index + 1), line_at(after, found.get(0)?.range()), evidence))
    })
}
