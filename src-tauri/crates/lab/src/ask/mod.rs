//! Puts a question about the study to a model, and keeps its work as a run.

mod citation;
mod evidence;
mod library;
mod objects;
mod plan;
mod prompts;
mod transcript;

use std::collections::BTreeMap;

use fathom_engine::{Budget, Compaction, Job, Library, Limits, RunResources, Sandbox, Tuning, tokens};
use fathom_study::experiment::query_for_runs;
use fathom_study::{Error, Page, Queue, QueuePlan, Result, Sort, SortKey};
use fathom_trace::settings::INVESTIGATION;
use fathom_trace::text::{counted, one_line};
use fathom_trace::{Cancel, RunSummary};

use crate::rerun::checked_budget;
use crate::{AskMode, AskRequest, AskScope, Investigation, Lab, ModelRole, RerunEvent};
use library::Traces;
use plan::Planned;

const DEFAULT_CALLS: u32 = 20;
const MAX_QUESTION_CHARS: usize = 10_000;
/// Ids, numbers and code take more tokens than prose does.
const CHARS_PER_TOKEN: u64 = 2;

/// The settings that an investigation's log adds.
const QUERY: &str = "asked_about";
const RUN_COUNT: &str = "asked_runs";
const REASON: &str = "asked_how";

impl Lab {
    /// The investigation is stored however it ends, unless it failed before its first step: that is an error.
    pub fn ask(
        &self,
        request: &AskRequest,
        sandbox: &dyn Sandbox,
        events: &(dyn Fn(RerunEvent) + Sync),
        cancel: &Cancel,
    ) -> Result<Investigation> {
        check(request)?;
        self.count_asked_about(&request.scope)?;
        let price = self.priced_within(&budget(request), &request.model, ModelRole::Root)?;
        let window = self.window(&request.model, request.scope.window).known();
        let scope = AskScope { window, ..request.scope.clone() };
        let model = self.connect_to(&request.model, Tuning { window: scope.window, ..Tuning::default() })?;
        let Planned { plan, written_out, warning } = self.planned(&scope)?;
        events(RerunEvent::Activity { step: None, text: plan.reason.clone() });

        let query = scope.query.trim();
        let settings = [(QUERY, query.to_owned()), (RUN_COUNT, plan.runs.to_string()), (REASON, plan.reason)];
        let settings = settings.into_iter().filter(|(_, value)| !value.is_empty());
        let mut job =
            job(request, scope.window, settings.map(|(name, value)| (name.to_owned(), value)).collect());
        let traces = match written_out {
            Some(text) => {
                (job.context.text, job.system_prompt, job.limits.depth) = (text, Some(prompts::simple()), 0);
                None
            }
            None => {
                let traces = Traces::matching(self, query)?;
                job.context.text = prompts::briefing(traces.tally(), query, job.limits.sub_calls);
                job.system_prompt = Some(prompts::recursive());
                Some(traces)
            }
        };
        let mut resources = RunResources::of(&model, sandbox);
        resources.root.price = price;
        resources.library = traces.as_ref().map(|traces| traces as &dyn Library);
        let run = self.perform(job, &resources, Vec::from_iter(warning), events, cancel)?;
        self.investigation(&run.id)
    }

    /// Its citations are checked afresh each time, as the study may have changed.
    pub fn investigation(&self, id: &str) -> Result<Investigation> {
        let loaded = self.study.load(id)?;
        let (run, summary) = (&loaded.run, &loaded.summary);
        if !run.settings.is_investigation() {
            return Err(Error::not_found(format!("Run {} is not an investigation.", one_line(id, 40))));
        }
        let evidence = self.check_answer(run.answer.as_deref().unwrap_or_default())?;
        Ok(Investigation {
            run: summary.id.clone(),
            question: run.sample.question.clone().unwrap_or_default(),
            answer: run.answer.clone(),
            cited_runs: evidence.runs(),
            evidence: evidence.sentence(),
            parts: evidence.parts,
            citations: evidence.citations,
            query: run.settings.value(QUERY).unwrap_or_default().to_owned(),
            run_count: run.settings.number(RUN_COUNT),
            mode: if summary.depth == Some(0) { AskMode::Simple } else { AskMode::Recursive },
            mode_reason: run.settings.value(REASON).map(str::to_owned),
            stop: run.last_stop(),
            ending_detail: run.ending_detail.clone(),
            summary: summary.clone().clipped(),
        })
    }

    pub fn queue_cited_runs(&self, investigation: &str) -> Result<Queue> {
        let query = query_for_runs(&self.investigation(investigation)?.cited_runs);
        self.study.start_queue(&QueuePlan { query, ..QueuePlan::default() })
    }

    /// Newest first, as their logs are named by the time.
    pub fn investigations(&self) -> Result<Vec<RunSummary>> {
        Ok(self
            .study
            .runs("is:investigation", Sort { key: SortKey::Source, descending: true }, Page::ALL)?
            .runs)
    }
}

fn check(request: &AskRequest) -> Result<()> {
    let objection = if request.question.trim().is_empty() {
        "Write a question to ask.".to_owned()
    } else if request.question.chars().count() > MAX_QUESTION_CHARS {
        format!("A question may have up to {}.", counted(MAX_QUESTION_CHARS, "character"))
    } else if request.max_steps == Some(0) {
        "The model needs at least one step.".to_owned()
    } else {
        return checked_budget(budget(request)).map(drop);
    };
    Err(Error::bad_input(objection))
}

fn budget(request: &AskRequest) -> Budget {
    let budget = request.budget.unwrap_or_default();
    request.max_dollars.map_or(budget, |dollars| Budget { dollars, dollars_are_given: true, ..budget })
}

/// All but what the model is to read.
fn job(request: &AskRequest, window: Option<u64>, settings: BTreeMap<String, String>) -> Job {
    let (limits, mut compaction) = (Limits::default(), Compaction::default());
    if window.is_some() {
        let chars = tokens::room_in(window).saturating_mul(CHARS_PER_TOKEN);
        compaction.chars = chars.min(compaction.chars.into()) as u32;
    }
    Job {
        question: Some(request.question.trim().to_owned()),
        limits: Limits {
            steps: request.max_steps.unwrap_or(limits.steps),
            sub_calls: request.max_calls.unwrap_or(DEFAULT_CALLS) as usize,
            ..limits
        },
        budget: budget(request),
        compaction: Some(compaction),
        outlives_sub_calls: true,
        method: Some(INVESTIGATION),
        settings,
        ..Job::default()
    }
}
