//! What a re-run cannot take over from its original. It is told before the run, and stated in its log.

use fathom_analysis::repl_needs;
use fathom_analysis::words::{setting, some_of};
use fathom_engine::{Job, Strategy, Tuning};
use fathom_study::LoadedRun;
use fathom_trace::{Harness, Run, settings};

use super::inherited;

const MOST_NAMES: usize = 5;
/// Logged settings of a request that Fathom does not send.
const UNSENT: &str = "top_k min_p frequency_penalty presence_penalty repetition_penalty stop logit_bias thinking \
    thinking_type thinking_budget thinking_budget_tokens enable_thinking verbosity";

pub struct NotKept {
    /// A few words, for the log.
    pub name: String,
    pub warning: String,
}

impl NotKept {
    pub fn new(name: impl Into<String>, warning: impl Into<String>) -> Self {
        Self { name: name.into(), warning: warning.into() }
    }
}

/// Those that the original imported and the sandbox lacks.
pub fn missing_packages(original: &Run) -> Vec<String> {
    repl_needs::imported_modules(original).into_iter().filter(|it| !fathom_engine::has_module(it)).collect()
}

pub fn of_the_repl(original: &LoadedRun, job: &Job) -> Vec<NotKept> {
    let run = &original.run;
    if run.harness != Harness::Reference && original.summary.parent.is_none() && !run.steps.is_empty() {
        let warning = "Another harness made the original. Its prompt and tools are not kept.";
        return [NotKept::new("the harness's prompt and tools", warning)]
            .into_iter()
            .chain(packages(job))
            .collect();
    }
    if job.strategy != Strategy::Rlm || inherited::strategy_of(original) != Strategy::Rlm {
        return Vec::new();
    }
    let called = Vec::from_iter(repl_needs::harness_tools(run));
    let is_set_up = run.settings.iter().any(|(name, _)| {
        name.starts_with("environment_") && (name.ends_with("tools") || name.ends_with("code"))
    });
    let tools = match some_of(&called, MOST_NAMES) {
        _ if called.is_empty() => is_set_up.then(|| {
            NotKept::new(
                "the harness's tools",
                "The original's REPL was given tools or set-up code, which the sandbox lacks.",
            )
        }),
        names => Some(NotKept::new(&names, format!("The original called {names}, which the sandbox lacks."))),
    };
    packages(job).into_iter().chain(tools).collect()
}

fn packages(job: &Job) -> Option<NotKept> {
    let names = (!job.missing_packages.is_empty()).then(|| some_of(&job.missing_packages, MOST_NAMES))?;
    Some(NotKept::new(
        &names,
        format!("The original imported {names}, which the sandbox lacks. The model is told so."),
    ))
}

/// `sent` is what the root model gets, unless the user `chose_defaults`.
pub fn of_the_sampling(original: &Run, sent: Tuning, chose_defaults: bool) -> Option<NotKept> {
    let effort = [settings::REASONING_EFFORT].into_iter().filter(|_| sent.reasoning_effort.is_none());
    let unsent = UNSENT.split_whitespace().chain(effort).filter(|name| original.settings.get(name).is_some());
    let unsent = Vec::from_iter(unsent.filter(|_| !chose_defaults).map(setting));
    let names = (!unsent.is_empty()).then(|| some_of(&unsent, MOST_NAMES))?;
    Some(NotKept::new(&names, format!("The original's {names} cannot be sent, so the server's own holds.")))
}
