//! A tool's span holds all that it returned, and the next model call's span what the model was shown of that.

use fathom_trace::{Cell, Run};

use super::call::ModelCall;
use super::span::Span;
use crate::messages::Role;

/// The next call may be another agent's, or be sent the result in another form. So only an output of which it plainly
/// holds this much is taken as cut.
const LEAST_SHOWN_BYTES: usize = 200;

pub fn find_cuts(run: &mut Run, spans: &[Span]) {
    let calls = Vec::from_iter(spans.iter().filter_map(Span::call));
    if calls.len() != run.steps.len() {
        return;
    }
    let is_long = |cell: &Cell| cell.stdout.len() + cell.stderr.len() > LEAST_SHOWN_BYTES;
    for (step, next) in run.steps.iter_mut().zip(calls.iter().skip(1)) {
        if !step.cells.iter().any(is_long) {
            continue;
        }
        step.find_cuts(&feedback(next));
        for cell in &mut step.cells {
            let shown: usize =
                [cell.uncut_stdout(), cell.uncut_stderr()].iter().flatten().map(|it| it.len()).sum();
            cell.cut.take_if(|_| shown < LEAST_SHOWN_BYTES);
        }
    }
}

/// What follows the model's last turn in the prompt of `call`.
fn feedback(call: &ModelCall) -> String {
    let news = call.input.rsplit(|message| message.role == Role::Model).next().unwrap_or_default();
    let texts = news.iter().flat_map(|message| {
        let results =
            message.results.iter().flat_map(|it| [it.text.as_str(), it.error.as_deref().unwrap_or_default()]);
        results.chain([message.text.as_str()])
    });
    Vec::from_iter(texts).join("\n")
}
