//! The sub-calls that a step's code makes: plain ones, and nested runs.

use fathom_trace::text::counted;
use fathom_trace::{Context, Ending, StepPath};
use serde_json::{Value, json};

use super::{Recorded, Tree};
use crate::calls::Begun;
use crate::log::{self, Call, End, NestedRun, RunSettings};
use crate::{HelperRequest, Helpers, Prompt, RunEnd};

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

    /// None if the tree was stopped before the run took a step.
    fn nested_run(&self, index: usize, prompt: Prompt) -> Option<Call> {
        let runner = self.tree.runner;
        let (path, model) =
            (self.step.child(self.made + index), runner.resources.for_run(self.step.level() + 1).model);
        let context = match &prompt {
            Prompt::Text(text) => Context { text: text.clone(), is_json: false },
            Prompt::Messages(messages) => Context { text: json!(messages).to_string(), is_json: true },
        };
        let (begun, mut iterations) = (Begun::now(), Vec::new());
        let Err(outcome) = self.tree.run(&path, None, &context, &mut |step| iterations.push(step));
        if iterations.is_empty() && outcome.ending == Ending::Budget && !runner.meter.cancel().is_cancelled()
        {
            return None;
        }
        let usage = log::usage_summary(model.name(), iterations.iter().map(|step| step.usage));
        let ending = End { ending: outcome.ending, detail: outcome.detail.clone() };
        let nested = NestedRun { run_metadata: RunSettings::new(runner.job, model), iterations, ending };
        Some(begun.end(model.name(), prompt, outcome, usage, Some(nested)))
    }
}

impl Recorded for CellHelpers<'_> {
    fn take_calls(&mut self) -> Vec<Call> {
        std::mem::take(&mut self.calls)
    }
}

impl Helpers for CellHelpers<'_> {
    fn ask(&mut self, HelperRequest { recursive, prompts }: HelperRequest) -> Option<Vec<String>> {
        let (runner, level) = (self.tree.runner, self.step.level() + 1);
        if runner.job.has_no_helpers {
            return Some(vec!["Error: This run has no helpers.".to_owned(); prompts.len()]);
        }
        let (job, bytes) = (runner.job, prompts.iter().map(|prompt| prompt.text().len()).sum());
        if let Err(reason) = runner.allowance.spend(prompts.len(), bytes, &job.limits) {
            if job.outlives_sub_calls {
                return Some(vec![format!("Error: No call was made. {reason}"); prompts.len()]);
            }
            runner.halt(RunEnd::stopped(Ending::Budget, reason));
        }
        runner.proceed().ok()?;
        let nests = recursive && level < job.limits.depth as usize;
        let waited_for = counted(prompts.len(), if nests { "nested run" } else { "helper" });
        runner.tell(Some(self.step), format!("Waiting for {waited_for}"));

        let calls = if nests {
            let run = |index, prompt| self.nested_run(index, prompt);
            let runs = runner.allowance.for_nested_runs.map(prompts, || runner.proceed().is_ok(), run);
            runs.into_iter().flatten().collect()
        } else {
            // At the depth limit, `rlm_query` is answered as the root's plain calls are.
            runner.plain_calls(
                self.step,
                runner.resources.for_call(if recursive { 1 } else { level }),
                prompts,
            )
        };
        let replies = calls.iter().map(|call| call.response.clone()).collect();
        self.made += calls.len();
        self.calls.extend(calls);
        runner.proceed().ok()?;
        runner.tell(Some(self.step), "Running code");
        Some(replies)
    }

    fn look_up(&mut self, request: Value) -> Result<Value, String> {
        self.tree.runner.resources.library.ok_or("There is nothing to look up.")?.look_up(request)
    }
}
