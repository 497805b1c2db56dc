//! How much memory a run's steps take, and the limit on that.

use fathom_trace::{Cell, Run, Step, SubCall};

use crate::limits::{MAX_RUN_BYTES, run_too_large};

/// What a step, a cell or a call costs beyond its texts, from reading to flagging.
const PART_BYTES: usize = 1024;
const VARIABLE_BYTES: usize = 128;

pub fn of_step(step: &Step) -> usize {
    let texts = [&step.thinking, &step.feedback].into_iter().flatten().map(String::len).sum::<usize>();
    PART_BYTES + step.message.len() + texts + step.cells.iter().map(of_cell).sum::<usize>()
}

fn of_cell(cell: &Cell) -> usize {
    let variables = cell.changed.iter().map(|variable| VARIABLE_BYTES + variable.value.len());
    let parts = variables.chain(cell.calls.iter().map(of_call)).sum::<usize>();
    PART_BYTES + cell.code.len() + cell.stdout.len() + cell.stderr.len() + parts
}

fn of_call(call: &SubCall) -> usize {
    let nested = call.nested.iter().flat_map(|run| &run.steps).map(of_step).sum::<usize>();
    PART_BYTES + call.prompt.len() + call.response.len() + nested
}

/// Leaves out the steps that are past the limit, and says so.
pub fn cut_to_limit(run: &mut Run) -> Option<String> {
    let mut bytes = 0;
    let kept = run.steps.iter().position(|step| {
        bytes += of_step(step);
        bytes > MAX_RUN_BYTES
    })?;
    run.steps.truncate(kept);
    run.ending_detail = Some(format!("Fathom did not read all of it: {}.", run_too_large(kept)));
    Some(run_too_large(kept))
}
