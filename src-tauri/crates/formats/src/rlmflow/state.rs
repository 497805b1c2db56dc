//! rlmkit 0.1, which kept an agent's messages and had no nodes.

use fathom_trace::{Ending, Run, Usage};

use super::node::OVER_BUDGET;
use crate::agents::hand_in;
use crate::item::Item;
use crate::json::Object;
use crate::messages::{Message, build, identity};
use crate::record::Record;

pub fn is_state(object: &Object) -> bool {
    ["agent_id", "query", "messages", "children", "waiting_on"].iter().all(|name| object.has(name))
}

pub fn read(item: &Item, state: &Object, record: &mut Record) {
    let run = &mut record.run;
    run.steps = build(state.items("messages").map(|value| Message::within(item, value)).collect()).steps;
    run.steps.iter_mut().for_each(|step| step.answer = None);
    match state.text("result") {
        Some(result) if result.starts_with(OVER_BUDGET) => {
            (run.ending, run.ending_detail) = (Ending::Budget, Some(result));
        }
        Some(result) => hand_in(run, result),
        None => {}
    }
    let input = state.count("total_input_tokens").filter(|input| *input > 0);
    run.usage = input.zip(state.count("total_output_tokens")).map(|(input, output)| Usage { input, output });
    record.identity = identity("rlmkit", run);
}

/// The one that was told of the child's result, or else the last, which still waits for it.
pub fn step_that_awaited(run: &Run, child: &str) -> Option<usize> {
    let line = format!("\n  {child}: ");
    let was_told =
        run.steps.iter().position(|step| step.feedback.as_ref().is_some_and(|it| it.contains(&line)));
    was_told.or(run.steps.len().checked_sub(1))
}
