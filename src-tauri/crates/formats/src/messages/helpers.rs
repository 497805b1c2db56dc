//! Sub-calls that a log lists apart from the conversation, given to the steps that made them.

use fathom_trace::{Cell, Run, SubCall};

use super::Message;
use crate::agents::adopt;

const BEFORE_THE_FIRST_TURN: &str =
    "The harness made sub-calls before the model’s first turn. They are shown with it.";

/// What made a sub-call. Steps and cells count from 0.
#[derive(Clone, Copy)]
pub enum Caller {
    Cell(usize, usize),
    /// Any of a step's cells.
    Step(usize),
    /// No tool. It followed this step, if any.
    Harness(Option<usize>),
}

pub fn give(run: &mut Run, caller: Caller, call: SubCall) {
    let at = match caller {
        Caller::Cell(step, _) | Caller::Step(step) => step,
        Caller::Harness(step) => step.unwrap_or_default(),
    };
    let Some(step) = run.steps.get_mut(at) else { return adopt(run, at, call) };
    let own = match caller {
        Caller::Cell(_, cell) => step.cells.get_mut(cell),
        Caller::Step(_) => step.cells.iter_mut().rfind(|cell| cell.code.contains(call.prompt.trim())),
        Caller::Harness(after) => {
            // A block of code that the harness ran may well have made it.
            let fits = |cell: &Cell| cell.tool.is_none() && (after.is_some() || cell.code.is_empty());
            if !step.cells.last().is_some_and(fits) {
                step.cells.push(Cell { output_is_missing: true, ..Cell::default() });
            }
            step.note = step.note.take().or_else(|| after.is_none().then(|| BEFORE_THE_FIRST_TURN.into()));
            None
        }
    };
    match own {
        Some(cell) => cell.calls.push(call),
        None => adopt(run, at, call),
    }
}

/// The words of the messages that a helper was sent.
pub fn request_in(messages: &[Message]) -> String {
    let texts =
        messages.iter().flat_map(|it| it.results.iter().map(|result| &*result.text).chain([&*it.text]));
    texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n")
}
