//! What all runs of a job's tree share: its budget, its status and the way to a model.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use fathom_trace::text::counted;
use fathom_trace::thinking::after_thoughts;
use fathom_trace::{Cancel, Charge, Ending, Message, StepPath, Stop, Usage};

use crate::allowance::Allowance;
use crate::log::{self, Iteration};
use crate::{
    Completion, Event, Job, Meter, Model, Priced, Progress, Refusal, RerunStatus, RunEnd, RunResources,
};

const BETWEEN_WRITING_EVENTS: Duration = Duration::from_millis(100);
/// More than any screen shows of a reply that is being written.
const WRITING_BYTES: usize = 64 << 10;

pub struct Runner<'a> {
    pub job: &'a Job,
    pub resources: &'a RunResources<'a>,
    pub meter: Meter,
    pub allowance: Allowance,
    events: &'a (dyn Fn(Event) + Sync),
    halted: OnceLock<RunEnd>,
    turns: AtomicU32,
    status: Mutex<RerunStatus>,
}

impl<'a> Runner<'a> {
    pub fn new(
        job: &'a Job,
        resources: &'a RunResources<'a>,
        events: &'a (dyn Fn(Event) + Sync),
        cancel: &Cancel,
    ) -> Self {
        Self {
            job,
            resources,
            meter: Meter::new(job.budget, cancel),
            allowance: Allowance::new(&job.budget),
            events,
            halted: OnceLock::new(),
            turns: AtomicU32::new(0),
            status: Mutex::default(),
        }
    }

    /// Ends every run of the tree before its next request or cell. The first reason stands, and is returned.
    pub fn halt(&self, outcome: RunEnd) -> RunEnd {
        self.halted.get_or_init(|| outcome).clone()
    }

    /// An error once no more work may begin.
    pub fn proceed(&self) -> Result<(), RunEnd> {
        self.meter.proceed().map_err(|refusal| self.refused(refusal))?;
        self.halted.get().cloned().map_or(Ok(()), Err)
    }

    /// The ending for a call with no whole reply. One that was not sent ends the whole tree.
    pub fn refused(&self, refusal: Refusal) -> RunEnd {
        match refusal {
            Refusal::Cancelled => self.halt(RunEnd { ending: Ending::Cancelled, answer: None, detail: None }),
            Refusal::OutOfMoney(_) if self.job.shares_its_dollars => self.halt(RunEnd::stopped(
                Ending::Cancelled,
                "The money that it shares with other runs ran out.",
            )),
            Refusal::OutOfTokens(_) if self.job.shares_its_tokens => self.halt(RunEnd::stopped(
                Ending::Cancelled,
                "The tokens that it shares with other runs ran out.",
            )),
            Refusal::OutOfMoney(reason) | Refusal::OutOfTokens(reason) | Refusal::OverBudget(reason) => {
                self.halt(RunEnd::stopped(Ending::Budget, reason))
            }
            Refusal::Unpriced(reason) => self.halt(RunEnd::stopped(Ending::Cancelled, reason)),
            Refusal::Failed(error) => self.failure(error),
        }
    }

    pub fn update(&self, change: impl FnOnce(&mut RerunStatus)) {
        // Sent under the lock, so that a later status is never overtaken by an earlier one.
        let mut status = self.status.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut status);
        status.spent = self.meter.spent();
        (self.events)(Event::Status(status.clone()));
    }

    /// The ending for work that failed, perhaps because it was cancelled.
    pub fn failure(&self, error: impl ToString) -> RunEnd {
        self.proceed().err().unwrap_or_else(|| RunEnd::stopped(Ending::Error, error))
    }

    pub fn tell(&self, step: Option<&StepPath>, text: impl Into<String>) {
        (self.events)(Event::Activity { step: step.cloned(), text: text.into() });
    }

    pub fn warn(&self, text: String) {
        (self.events)(Event::Warning(text));
    }

    /// Follows each call that got a reply, or part of one.
    pub fn paid(&self, level: usize, model: &str, usage: Option<Usage>, charge: Charge) {
        if let Some(usage) = usage {
            (self.events)(Event::Paid(log::paid_call(level, model, usage, charge)));
        }
        if let Some(reason) = self.meter.unpriced() {
            self.refused(Refusal::Unpriced(reason.clone()));
            (self.events)(Event::Unpriced(reason));
        }
    }

    /// One call, for the step or sub-call at `path`.
    pub fn complete(
        &self,
        path: &StepPath,
        model: &Priced<dyn Model + '_>,
        messages: &[Message],
    ) -> Result<Completion, Refusal> {
        let show = |reply: &Completion| {
            if reply.text.is_empty() && !reply.reasoning.is_empty() {
                self.tell(
                    Some(path),
                    format!("Thinking ({})", counted(reply.reasoning.chars().count(), "character")),
                );
            } else {
                let start = reply.text.floor_char_boundary(reply.text.len().saturating_sub(WRITING_BYTES));
                (self.events)(Event::Writing { step: path.clone(), text: reply.text[start..].to_owned() });
            }
        };
        let mut shown: Option<Instant> = None;
        let mut progress = |progress: Progress| match progress {
            Progress::Writing(reply) => {
                if path.is_step() && shown.is_none_or(|at| at.elapsed() >= BETWEEN_WRITING_EVENTS) {
                    shown = Some(Instant::now());
                    show(reply);
                }
            }
            Progress::Retrying { reason, wait } => {
                let step = if path.is_step() { Some(path.clone()) } else { path.parent() };
                self.tell(step.as_ref(), format!("Trying again in {:.1} s. {reason}", wait.as_secs_f64()));
            }
        };
        let result = self.meter.complete(model, messages, &mut progress);
        let paid = |reply: &Completion| {
            self.paid(path.level(), model.model.name(), reply.usage, reply.charge);
        };
        match &result {
            Ok(reply) => {
                paid(reply);
                if path.is_step() {
                    show(reply);
                }
            }
            Err(Refusal::Failed(error)) => paid(&error.partial),
            Err(unsent) => drop(self.refused(unsent.clone())),
        }
        self.update(|status| {
            status.last_call = result.as_ref().map_or(status.last_call, |reply| reply.usage)
        });
        result
    }

    /// Asks the model for the step at `path`, lets `act` work on the reply, and records the step whatever happens.
    /// `act` returns an error to end the run.
    pub fn step<T>(
        &self,
        path: &StepPath,
        prompt: &[Message],
        record: &mut dyn FnMut(Iteration),
        act: impl FnOnce(&mut Iteration) -> Result<T, RunEnd>,
    ) -> Result<T, RunEnd> {
        let most = self.job.budget.steps;
        if self.turns.fetch_add(1, Ordering::Relaxed) >= most {
            let reason =
                format!("The budget of {} for the whole tree is used up.", counted(most as usize, "step"));
            self.halt(RunEnd::stopped(Ending::Budget, reason));
        }
        let started = self.begin(path)?;
        let number = number_of(path);
        self.tell(Some(path), "Waiting for the model");
        let (step, next) = match self.complete(path, self.resources.for_run(path.level()), prompt) {
            Ok(reply) => {
                let mut step = Iteration::new(number, prompt, reply);
                let next = act(&mut step);
                (step, next)
            }
            Err(Refusal::Failed(error)) if !error.partial.is_empty() || error.partial.stop().is_some() => {
                let stop = error.partial.stop().unwrap_or(Stop::Interrupted);
                let reply = Completion { finish_reason: Some(stop.reason().to_owned()), ..*error.partial };
                (Iteration::new(number, prompt, reply), Err(self.failure(error.message)))
            }
            Err(refusal) => return Err(self.refused(refusal)),
        };
        record(ended(step, started, next.as_ref().err()));
        next
    }

    pub fn begin(&self, step: &StepPath) -> Result<Instant, RunEnd> {
        self.proceed()?;
        self.update(|status| status.step = Some(step.clone()));
        Ok(Instant::now())
    }

    /// A step whose reply is the answer as it stands, but for any thoughts in it.
    pub fn last_step(
        &self,
        path: &StepPath,
        prompt: &[Message],
        record: &mut dyn FnMut(Iteration),
        ending: Ending,
    ) -> RunEnd {
        let ended = self.step::<()>(path, prompt, record, |step| {
            step.forced = ending == Ending::Forced;
            let has_thoughts = step.response.contains("think>");
            Err(RunEnd::answered(
                ending,
                if has_thoughts { after_thoughts(&step.response) } else { &step.response }.to_owned(),
            ))
        });
        ended.expect_err("the step always ends the run")
    }
}

pub fn number_of(step: &StepPath) -> usize {
    step.last_index().unwrap_or_default() + 1
}

/// `outcome` is the run's, if this step was its last.
pub fn ended(mut step: Iteration, started: Instant, outcome: Option<&RunEnd>) -> Iteration {
    step.final_answer = outcome.and_then(|outcome| outcome.answer.clone());
    (step.timestamp, step.iteration_time) = (log::now(), started.elapsed().as_secs_f64());
    step
}
