//! Code written as if for a notebook, in a REPL that shows only what is printed.

use fathom_trace::text::counted;
use fathom_trace::{Cell, Field, Step};

use super::{Detection, Detector, Role, Subject};
use crate::action::failure;
use crate::python::{Python, pattern};

pub(super) const DETECTOR: Detector = Detector {
    code: "silent-repl",
    role: Role::Work,
    rule: "Three or more steps end their code on a bare expression and print nothing.",
    find,
};

const FEWEST_STEPS: usize = 3;

fn find(subject: &Subject) -> Option<Detection> {
    let steps = &subject.run.steps;
    let silent: Vec<_> =
        steps.iter().enumerate().filter_map(|(index, step)| Some((index, silent_cell(step)?))).collect();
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

/// The cell's index, and its last line.
fn silent_cell(step: &Step) -> Option<(usize, &str)> {
    let may_have_printed =
        step.cells.iter().any(|cell| cell.output_is_missing || !cell.stdout.trim().is_empty());
    if may_have_printed || step.answer.is_some() || failure(step).is_some() {
        return None;
    }
    let index = step.cells.iter().position(|cell| {
        let code = Python::read([&*cell.code]);
        cell.tool.is_none()
            && !code.is_another_language()
            && code.last_statement().is_some_and(is_for_its_value)
    })?;
    Some((index, last_line(&step.cells[index])?))
}

fn is_for_its_value(statement: &str) -> bool {
    let keyword = pattern!(concat!(
        r"^(?:import|from|def|class|if|elif|else|for|while|try|except|finally|with|",
        r"del|assert|raise|return|pass|global)(?-u:\b)"
    ));
    !keyword.is_match(statement) && !assigns(statement) && !is_for_its_effect(statement)
}

/// An `=` outside all brackets that is not part of a comparison.
fn assigns(statement: &str) -> bool {
    let mut depth = 0;
    let outside: String = statement
        .chars()
        .filter(|c| {
            depth += i64::from(matches!(c, '(' | '[' | '{')) - i64::from(matches!(c, ')' | ']' | '}'));
            depth <= 0
        })
        .collect();
    pattern!(r"[^=!<>]=[^=]").is_match(&outside)
}

/// A call that prints, hands in or changes something. A function of the model's own may do any of these.
fn is_for_its_effect(statement: &str) -> bool {
    let changes = pattern!(concat!(
        r"\.(?:append|extend|insert|add|update|setdefault|remove|discard|pop|clear|sort|reverse|shuffle|",
        r"write|dump|close|seed|sleep|pprint)\("
    ));
    let only_returns = pattern!(concat!(
        r"^(?:len|type|isinstance|dir|vars|locals|globals|repr|str|int|float|list|dict|set|tuple|",
        r"sorted|sum|min|max|any|all|round|Counter|SHOW_VARS|[lr]lm_query(?:_batched)?)\("
    ));
    let calls_by_name = pattern!(r"^[A-Za-z_][A-Za-z0-9_]*\(").is_match(statement);
    changes.is_match(statement) || (calls_by_name && !only_returns.is_match(statement))
}
