//! Runs a job from its log's first line to its last, and holds what all runs of its tree share.

use std::io;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use fathom_trace::text::counted;
use fathom_trace::{Cancel, Ending, Message, StepPath};

use crate::log::{self, Added, End, FirstLine, Iteration, LastLine, RunSettings};
use crate::{Completion, Event, Job, Model, ModelError, Outcome, Progress, Sandbox, plain, rlm};

const BETWEEN_WRITING_EVENTS: Duration = Duration::from_millis(100);

/// Runs `job`, handing each line of its log to `write_line` as soon as it is known.
/// Only a failure of `write_line` is an error; any other is the run's ending.
pub fn run(
    job: &Job,
    model: &dyn Model,
    sandbox: &dyn Sandbox,
    write_line: &mut dyn FnMut(&str) -> io::Result<()>,
    events: &(dyn Fn(Event) + Sync),
    cancel: &Cancel,
) -> io::Result<Outcome> {
    let started = Instant::now();
    let (method, strategy): (_, Strategy) = match job.limits.depth {
        0 => ("plain", plain::run),
        _ => ("rlm", rlm::run),
    };
    let (settings, fathom) = (RunSettings::new(job, model), Added::new(job, method, model.is_scripted()));
    write_line(&log::to_line(&FirstLine { timestamp: log::now(), settings, fathom }))?;

    let runner = Runner { job, model, sandbox, cancel, events, halted: OnceLock::new() };
    let mut written = Ok(());
    let outcome = strategy(&runner, &mut |step| {
        written = write_line(&log::to_line(&step));
        if let Err(error) = &written {
            runner.halt(Outcome::stopped(Ending::Error, error));
        }
    });
    written?;

    let end = End { ending: outcome.ending, detail: outcome.detail.clone() };
    write_line(&log::to_line(&LastLine {
        timestamp: log::now(),
        end,
        seconds: started.elapsed().as_secs_f64(),
    }))?;
    Ok(outcome)
}

/// Answers the job's question, and hands over each root step as it ends.
type Strategy = fn(&Runner, &mut dyn FnMut(Iteration)) -> Outcome;

pub struct Runner<'a> {
    pub job: &'a Job,
    pub model: &'a dyn Model,
    pub sandbox: &'a dyn Sandbox,
    pub cancel: &'a Cancel,
    events: &'a (dyn Fn(Event) + Sync),
    halted: OnceLock<Outcome>,
}

impl Runner<'_> {
    /// Ends every run of the tree before its next request or cell.
    pub fn halt(&self, outcome: Outcome) {
        let _ = self.halted.set(outcome);
    }

    /// An error once no more work may begin.
    pub fn proceed(&self) -> Result<(), Outcome> {
        if self.cancel.is_cancelled() {
            self.halt(Outcome { ending: Ending::Cancelled, answer: None, detail: None });
        }
        self.halted.get().cloned().map_or(Ok(()), Err)
    }

    /// The ending for work that failed, perhaps because it was cancelled.
    pub fn failure(&self, error: impl ToString) -> Outcome {
        self.proceed().err().unwrap_or_else(|| Outcome::stopped(Ending::Error, error))
    }

    pub fn tell(&self, step: Option<&StepPath>, text: impl Into<String>) {
        (self.events)(Event::Activity { step: step.cloned(), text: text.into() });
    }

    /// One model call, for the step or sub-call at `path`.
    pub fn complete(&self, path: &StepPath, messages: &[Message]) -> Result<Completion, ModelError> {
        let show = |reply: &Completion| {
            if reply.text.is_empty() && !reply.reasoning.is_empty() {
                self.tell(
                    Some(path),
                    format!("Thinking ({})", counted(reply.reasoning.chars().count(), "character")),
                );
            } else {
                (self.events)(Event::Writing { step: path.clone(), text: reply.text.clone() });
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
        self.model.complete(messages, &mut progress, self.cancel).inspect(|reply| {
            if path.is_step() {
                show(reply);
            }
        })
    }

    /// Asks the model for the step at `path`, lets `act` work on the reply, and records the step whatever happens.
    /// `act` returns an error to end the run.
    pub fn step(
        &self,
        path: &StepPath,
        prompt: &[Message],
        record: &mut dyn FnMut(Iteration),
        act: impl FnOnce(&mut Iteration) -> Result<(), Outcome>,
    ) -> Result<(), Outcome> {
        self.proceed()?;
        let started = Instant::now();
        let number = path.last_index().unwrap_or_default() + 1;
        self.tell(Some(path), "Waiting for the model");
        let (mut step, next) = match self.complete(path, prompt) {
            Ok(reply) => {
                let mut step = Iteration::new(number, prompt, reply);
                let next = act(&mut step);
                (step, next)
            }
            Err(error) if error.partial.is_empty() => return Err(self.failure(error)),
            Err(ModelError { message, partial }) => {
                let reply = Completion { finish_reason: Some("interrupted".to_owned()), ..partial };
                (Iteration::new(number, prompt, reply), Err(self.failure(message)))
            }
        };
        step.final_answer = next.as_ref().err().and_then(|outcome| outcome.answer.clone());
        (step.timestamp, step.iteration_time) = (log::now(), started.elapsed().as_secs_f64());
        record(step);
        next
    }

    /// A step whose reply is the answer as it stands.
    pub fn last_step(
        &self,
        path: &StepPath,
        prompt: &[Message],
        record: &mut dyn FnMut(Iteration),
        ending: Ending,
    ) -> Outcome {
        let ended = self.step(path, prompt, record, |step| {
            step.forced = ending == Ending::Forced;
            Err(Outcome::answered(ending, step.response.clone()))
        });
        ended.expect_err("the step always ends the run")
    }
}
