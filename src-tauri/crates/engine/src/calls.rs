//! Makes plain sub-calls, and records any sub-call.

use std::time::Instant;

use fathom_trace::{Ending, StepPath};
use serde_json::Value;

use crate::log::{self, Call, NestedRun};
use crate::runner::Runner;
use crate::{Model, Priced, Prompt, Refusal, RunEnd};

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
        prompt: impl Into<Prompt>,
        outcome: RunEnd,
        usage_summary: Value,
        metadata: Option<NestedRun>,
    ) -> Call {
        let reason = outcome.detail.unwrap_or_else(|| "The run was cancelled.".to_owned());
        Call {
            root_model: Some(model.to_owned()),
            prompt: prompt.into(),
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
    /// Asks `asked` each prompt, for the step at `step`. Calls that were never sent are left out.
    pub fn plain_calls(
        &self,
        step: &StepPath,
        asked: &Priced<dyn Model + '_>,
        prompts: Vec<Prompt>,
    ) -> Vec<Call> {
        let model = asked.model.name();
        let call = |index, prompt: Prompt| {
            let begun = Begun::now();
            let (outcome, reply) = match self.complete(&step.child(index), asked, &prompt.messages()) {
                Ok(reply) => (RunEnd::answered(Ending::Answered, reply.text.clone()), reply),
                Err(Refusal::Failed(error)) => (self.failure(error.message), *error.partial),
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
