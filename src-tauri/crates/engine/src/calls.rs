//! Sub-calls: what a tree may make of them, and how each is recorded.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use fathom_trace::text::counted;
use fathom_trace::{Ending, StepPath};
use serde_json::Value;

use crate::log::{self, Call, NestedRun};
use crate::model::message;
use crate::runner::Runner;
use crate::spare::SpareThreads;
use crate::{Budget, Limits, Outcome, Refusal};

const NESTED_RUNS_AT_A_TIME: usize = 4;

/// What the tree's sub-calls have used.
pub struct Allowance {
    calls: AtomicUsize,
    bytes: AtomicUsize,
    pub for_plain_calls: SpareThreads,
    pub for_nested_runs: SpareThreads,
}

impl Allowance {
    pub fn new(budget: &Budget) -> Self {
        let workers = budget.concurrency as usize;
        Self {
            calls: AtomicUsize::new(0),
            bytes: AtomicUsize::new(0),
            for_plain_calls: SpareThreads::for_workers(workers),
            for_nested_runs: SpareThreads::for_workers(workers.min(NESTED_RUNS_AT_A_TIME)),
        }
    }

    /// A batch that does not fit is refused whole, as nobody would read the replies to a part of it.
    pub fn spend(&self, calls: usize, bytes: usize, limits: &Limits) -> Result<(), String> {
        let take = |used: &AtomicUsize, more: usize, limit: usize| {
            let within = |used: usize| Some(used + more).filter(|sum| *sum <= limit);
            used.fetch_update(Ordering::Relaxed, Ordering::Relaxed, within).map_err(|used| used + more)
        };
        take(&self.calls, calls, limits.sub_calls).map_err(|asked| {
            format!(
                "It asked for {} in all, and the limit is {}.",
                counted(asked, "sub-call"),
                limits.sub_calls
            )
        })?;
        take(&self.bytes, bytes, limits.sub_call_bytes).map(drop).map_err(|_| {
            format!("The sub-calls' prompts passed the limit of {}.", counted(limits.sub_call_bytes, "byte"))
        })
    }
}

/// A sub-call under way.
pub struct Begun {
    at: String,
    clock: Instant,
}

impl Begun {
    pub fn now() -> Self {
        Self { at: log::now(), clock: Instant::now() }
    }

    pub fn end(
        self,
        model: &str,
        prompt: String,
        outcome: Outcome,
        usage_summary: Value,
        metadata: Option<NestedRun>,
    ) -> Call {
        let reason = outcome.detail.unwrap_or_else(|| "The run was cancelled.".to_owned());
        Call {
            root_model: Some(model.to_owned()),
            prompt,
            error: outcome.answer.is_none().then(|| reason.clone()),
            // As in the reference library, a failure reaches the code as text.
            response: outcome.answer.unwrap_or_else(|| format!("Error: {reason}")),
            finish_reason: None,
            usage_summary,
            execution_time: self.clock.elapsed().as_secs_f64(),
            started_at: self.at,
            metadata,
        }
    }
}

impl Runner<'_> {
    /// Asks the model of `level` each prompt, for the step at `step`. Calls that were never sent are left out.
    pub fn plain_calls(&self, step: &StepPath, level: usize, prompts: Vec<String>) -> Vec<Call> {
        let model = self.cast.at(level).model.name();
        let call = |index, prompt: String| {
            let begun = Begun::now();
            let (outcome, reply) = match self.complete(&step.child(index), level, &[message("user", &prompt)])
            {
                Ok(reply) => (Outcome::answered(Ending::Answered, reply.text.clone()), reply),
                Err(Refusal::Failed(error)) => (self.failure(error.message), error.partial),
                Err(_) => return None,
            };
            let usage = log::usage_summary(model, [reply.usage.map(|usage| (usage, reply.charge))]);
            Some(Call {
                finish_reason: reply.finish_reason,
                ..begun.end(model, prompt, outcome, usage, None)
            })
        };
        let calls = self.allowance.for_plain_calls.map(prompts, || self.proceed().is_ok(), call);
        calls.into_iter().flatten().collect()
    }
}
