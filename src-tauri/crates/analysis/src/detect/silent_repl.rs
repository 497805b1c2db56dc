//! Code written as if for a notebook, in a REPL that shows only what is printed.

use fathom_trace::text::counted;
use fathom_trace::{Cell, Field, Step};

use super::{Detection, Detector, Role, Subject};
use crate::action::failure;
use crate::code::{CellCode, Language};
use crate::text::pattern;

pub(super) const DETECTOR: Detector = Detector {
    code: "silent-repl",
    role: Role::Work,
    rule: "Three or more steps end their code on a bare expression and print nothing.",
    find,
};

const FEWEST_STEPS: usize = 3;

fn find(subject: &Subject) -> Option<Detection> {
    let steps = &subject.run.steps;
    let silent = steps.iter().enumerate().filter(|(_, step)| is_silent(step));
    let silent: Vec<_> = silent
        .filter_map(|(index, step)| Some((index, bare_ending(step, subject.code().step(index))?)))
        .collect();
    if silent.len() < FEWEST_STEPS {
        return None;
    }
    // A look at its variables or a size costs little. The harm begins where it tries to see the data.
    let inspects = pattern!(r"^(?:SHOW_VARS|dir|vars|locals|globals|len|type|isinstance|help)\(");
    let (first, (cell, _)) =
        *silent.iter().find(|(_, (_, line))| !inspects.is_match(line)).or(silent.first())?;
    let evidence = format!(
        "In {}, such as step {}, the code ends on a bare expression and prints nothing.",
        counted(silent.len(), "step"),
        subject.step(first)
    );
    let detection =
        subject.in_step(first, (Field::Code, cell), last_line(&steps[first].cells[cell])?, evidence);
    Some(detection.cause_if(subject.is_exhausted_by(silent.len())))
}

fn last_line(cell: &Cell) -> Option<&str> {
    cell.code.lines().map(str::trim).rfind(|line| !line.is_empty() && !line.starts_with('#'))
}

fn is_silent(step: &Step) -> bool {
    let may_have_printed =
        step.cells.iter().any(|cell| cell.output_is_missing || !cell.stdout.trim().is_empty());
    !may_have_printed && !step.cells.is_empty() && step.answer.is_none() && failure(step).is_none()
}

/// The index of a cell that ends on a bare expression, and its last line.
fn bare_ending<'a>(step: &'a Step, code: &[CellCode]) -> Option<(usize, &'a str)> {
    let index =
        code.iter().position(|cell| cell.language == Language::Python && cell.last_expression.is_some())?;
    Some((index, last_line(&step.cells[index])?))
}
