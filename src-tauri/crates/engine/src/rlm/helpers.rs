//! The sub-calls that a step's code makes: plain ones, and nested runs.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use fathom_trace::text::counted;
use fathom_trace::{Context, Ending, StepPath};

use super::Tree;
use super::spare::SpareThreads;
use crate::log::{self, Call, End, NestedRun, RunSettings};
use crate::model::message;
use crate::{HelperRequest, Helpers, Limits, Outcome};

/// What the tree's sub-calls have used.
#[derive(Default)]
pub struct Allowance {
    calls: AtomicUsize,
    bytes: AtomicUsize,
    /// With the caller's own thread, 16 plain calls and 4 nested runs at a time.
    for_plain_calls: SpareThreads<15>,
    for_nested_runs: SpareThreads<3>,
}

impl Allowance {
    /// A batch that does not fit is refused whole, as nobody would read the replies to a part of it.
    fn spend(&self, prompts: &[String], limits: &Limits) -> Result<(), String> {
        let add = |used: &AtomicUsize, more| used.fetch_add(more, Ordering::Relaxed) + more;
        let calls = add(&self.calls, prompts.len());
        if calls > limits.sub_calls {
            let (asked, limit) = (counted(calls, "sub-call"), limits.sub_calls);
            return Err(format!("The code asked for {asked} in all, and the limit is {limit}."));
        }
        if add(&self.bytes, prompts.iter().map(String::len).sum()) > limits.sub_call_bytes {
            return Err(format!(
                "The sub-calls' prompts passed the limit of {}.",
                counted(limits.sub_call_bytes, "byte")
            ));
        }
        Ok(())
    }
}

pub struct CellHelpers<'a> {
    tree: &'a Tree<'a>,
    step: &'a StepPath,
    /// Across the step's cells, as that is how calls are numbered.
    made: usize,
    calls: Vec<Call>,
}

impl<'a> CellHelpers<'a> {
    pub(super) fn new(tree: &'a Tree<'a>, step: &'a StepPath) -> Self {
        Self { tree, step, made: 0, calls: Vec::new() }
    }

    /// The calls of the cell that just ran.
    pub fn take_calls(&mut self) -> Vec<Call> {
        std::mem::take(&mut self.calls)
    }

    fn call(&self, index: usize, prompt: String, nests: bool) -> Call {
        let runner = self.tree.runner;
        let (path, model) = (self.step.child(self.made + index), runner.model.name());
        let (started_at, started) = (log::now(), Instant::now());
        let context = Context { text: prompt, is_json: false };
        let (outcome, usage_summary, metadata) = if nests {
            let mut iterations = Vec::new();
            let outcome = self.tree.run(&path, None, &context, &mut |step| iterations.push(step));
            let usage = log::usage_summary(model, iterations.iter().map(|step| step.usage));
            let ending = End { ending: outcome.ending, detail: outcome.detail.clone() };
            let run_metadata = RunSettings::new(runner.job, runner.model);
            (outcome, usage, Some(NestedRun { run_metadata, iterations, ending }))
        } else {
            let (outcome, usage) = match runner.complete(&path, &[message("user", &context.text)]) {
                Ok(reply) => (Outcome::answered(Ending::Answered, reply.text), reply.usage),
                Err(error) => (runner.failure(error), None),
            };
            (outcome, log::usage_summary(model, [usage]), None)
        };
        let reason = outcome.detail.unwrap_or_else(|| "The run was cancelled.".to_owned());
        Call {
            root_model: model.to_owned(),
            prompt: context.text,
            error: outcome.answer.is_none().then(|| reason.clone()),
            // As in the reference library, a failure reaches the code as text.
            response: outcome.answer.unwrap_or_else(|| format!("Error: {reason}")),
            usage_summary,
            execution_time: started.elapsed().as_secs_f64(),
            started_at,
            metadata,
        }
    }
}

impl Helpers for CellHelpers<'_> {
    fn ask(&mut self, HelperRequest { recursive, prompts }: HelperRequest) -> Option<Vec<String>> {
        let Tree { runner, allowance, .. } = self.tree;
        let limits = &runner.job.limits;
        if let Err(reason) = allowance.spend(&prompts, limits) {
            runner.halt(Outcome::stopped(Ending::Budget, reason));
        }
        runner.proceed().ok()?;
        let nests = recursive && self.step.level() + 1 < limits.depth as usize;
        let waited_for = counted(prompts.len(), if nests { "nested run" } else { "helper" });
        runner.tell(Some(self.step), format!("Waiting for {waited_for}"));

        let may_begin = || runner.proceed().is_ok();
        let call = |index, prompt| self.call(index, prompt, nests);
        let calls = match nests {
            true => allowance.for_nested_runs.map(prompts, may_begin, call),
            false => allowance.for_plain_calls.map(prompts, may_begin, call),
        };
        let replies = calls.iter().map(|call| call.response.clone()).collect();
        self.made += calls.len();
        self.calls.extend(calls);
        runner.proceed().ok()?;
        runner.tell(Some(self.step), "Running code");
        Some(replies)
    }
}
