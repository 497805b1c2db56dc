//! Depth 0: the context and the question in one call.

use fathom_trace::{Ending, StepPath};

use crate::RunEnd;
use crate::log::Iteration;
use crate::model::message;
use crate::runner::Runner;

pub fn run(runner: &Runner, record: &mut dyn FnMut(Iteration)) -> RunEnd {
    let job = runner.job;
    let context = job.context.text.as_str();
    let question = job.own_question().unwrap_or_default();
    let parts: Vec<_> = [context, question].into_iter().filter(|part| !part.is_empty()).collect();
    let system = job.system_prompt.iter().map(|prompt| message("system", prompt));
    let prompt: Vec<_> = system.chain([message("user", parts.join("\n\n"))]).collect();
    runner.last_step(&StepPath::default().child(0), &prompt, record, Ending::Answered)
}
