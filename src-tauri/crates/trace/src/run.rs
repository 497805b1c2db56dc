//! One attempt at a sample, as its log tells it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{
    Charge, Ending, HalfUsage, Harness, Loss, Protocol, Recorded, Sample, Settings, Spend, Step, StepPath,
    SubCall, UnlistedCalls, Usage,
};

/// What a record holds that has no role in Fathom, as text, by name. `a.b` is the member `b` of the object `a`.
pub type Fields = BTreeMap<String, String>;

/// A root run, or the run nested in a sub-call. A bare result row is a run with no steps.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub sample: Sample,
    pub settings: Settings,
    pub fields: Fields,
    /// The model that the provider said answered. A name does not always fix it.
    pub served_by: Option<String>,
    pub system_prompt: Option<String>,
    /// What its first step was sent, without the system prompt. None if the log does not hold that.
    pub first_prompt: Option<String>,
    pub protocol: Option<Protocol>,
    pub harness: Harness,
    pub recorded: Recorded,
    /// The kinds of thing in its record that the reader does not know, such as `content of type “hologram”`.
    pub unknown_parts: BTreeSet<String>,
    /// Fathom's engine ran it, so its budgets were Fathom's and not the experiment's.
    pub is_made_by_fathom: bool,
    /// The models that the user's own server ran.
    pub own_models: Vec<String>,
    pub steps: Vec<Step>,
    /// As logged. An answer that was not a string is its JSON text.
    pub answer: Option<String>,
    /// What its results file took from that answer and scored, where that is another text.
    pub parsed_answer: Option<String>,
    pub ending: Ending,
    /// Why it ended so, where that was logged: an error message, the limit that was hit.
    pub ending_detail: Option<String>,
    /// A study works this out, and a reader leaves it empty.
    pub lost: Option<Loss>,
    /// From 0 to 1, as logged.
    pub score: Option<f64>,
    pub seconds: Option<f64>,
    /// The run's own report of its total, which may leave out some sub-calls: see [`Run::tokens`].
    pub usage: Option<Usage>,
    pub half_usage: Option<HalfUsage>,
    pub charge: Charge,
    /// The logged cost of the whole tree, where `charge` cannot be told apart from that of the nested runs.
    pub whole_dollars: Option<f64>,
    /// Some turns' tokens were logged before their replies had ended, so the true count is higher.
    pub is_undercounted: bool,
    /// How many model calls `usage` covers.
    pub usage_calls: Option<u32>,
    /// Calls that no logged step holds: those of a step that was under way when its process was killed, or a
    /// helper model's total.
    pub unfinished_calls: Vec<Spend>,
    pub unlisted_calls: UnlistedCalls,
    /// The id of the run that this one re-ran.
    pub parent: Option<String>,
}

impl Run {
    /// Every step of the tree in reading order: a step, then the runs nested in it.
    pub fn walk(&self) -> Vec<(StepPath, &Step)> {
        let mut steps = Vec::new();
        self.walk_into(&StepPath::default(), &mut steps);
        steps
    }

    fn walk_into<'a>(&'a self, prefix: &StepPath, steps: &mut Vec<(StepPath, &'a Step)>) {
        for (index, step) in self.steps.iter().enumerate() {
            let path = prefix.child(index);
            steps.push((path.clone(), step));
            for (call_index, call) in step.calls().enumerate() {
                if let Some(nested) = &call.nested {
                    nested.walk_into(&path.child(call_index), steps);
                }
            }
        }
    }

    /// The step at a path such as `3` or `3.2.1`.
    pub fn step(&self, path: &StepPath) -> Option<&Step> {
        let run = self.nested(&path.parent()?)?;
        run.steps.get(path.last_index()?)
    }

    /// The sub-call at a path such as `3.2`.
    pub fn call(&self, path: &StepPath) -> Option<&SubCall> {
        self.step(&path.parent()?)?.calls().nth(path.last_index()?)
    }

    /// The run nested in the sub-call at `path`; this run for the empty path.
    pub fn nested(&self, path: &StepPath) -> Option<&Run> {
        if path.is_empty() { Some(self) } else { self.call(path)?.nested.as_deref() }
    }

    /// The root steps that the log holds.
    pub fn logged_steps(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(|step| !step.is_missing)
    }

    /// In a conversation, the words of `step` are the answer, and nothing was handed in.
    pub fn answers_in_words(&self, step: &Step) -> bool {
        self.harness == Harness::Conversation && step.answer_is_message()
    }

    /// The answer that its score is of.
    pub fn scored_answer(&self) -> Option<&str> {
        self.parsed_answer.as_deref().or(self.answer.as_deref())
    }

    pub fn sub_call_count(&self) -> usize {
        let listed: usize = self.walk().iter().map(|(_, step)| step.calls().count()).sum();
        listed + self.unlisted_calls.count as usize
    }

    pub fn nested_run_count(&self) -> usize {
        self.walk().iter().flat_map(|(_, step)| step.calls()).filter(|call| call.nested.is_some()).count()
    }

    /// The deepest level at which a model was called: 0 with no sub-call.
    pub fn deepest_level(&self) -> usize {
        let levels = self.walk().into_iter().map(|(path, step)| path.level() + step.calls().take(1).count());
        levels.max().unwrap_or(0).max(usize::from(self.unlisted_calls.count > 0))
    }
}
