//! The two kinds of step that a strategy is made of: a model's turn, and a stage of Fathom's own with sub-calls.

use fathom_trace::text::counted;
use fathom_trace::{Ending, StepPath, Voice};

use super::{Ended, reply};
use crate::log::{Call, CodeBlock, CodeResult, Iteration};
use crate::model::message;
use crate::runner::{Runner, ended, number_of};
use crate::{Job, RunEnd};

pub struct Steps<'a> {
    pub runner: &'a Runner<'a>,
    record: &'a mut dyn FnMut(Iteration),
    taken: usize,
}

pub struct Stage<'a> {
    pub runner: &'a Runner<'a>,
    pub step: Iteration,
    /// Shown as the stage's output.
    pub report: String,
    pub calls: Vec<Call>,
    path: StepPath,
}

/// A prompt of paragraphs, after the user's system prompt if there is one.
pub fn prompt(job: &Job, paragraphs: &[&str]) -> String {
    let all = job.system_prompt.as_deref().into_iter().chain(paragraphs.iter().copied());
    Vec::from_iter(all.filter(|paragraph| !paragraph.is_empty())).join("\n\n")
}

/// The context and the question, then what to do with them.
pub fn about_the_sample(job: &Job, paragraphs: &[&str]) -> String {
    let question = job.own_question().map(|question| format!("Question: {question}")).unwrap_or_default();
    prompt(job, &[&[job.context.text.as_str(), &question], paragraphs].concat())
}

/// Ends the run with the answer in the step's reply.
pub fn hand_in(step: &mut Iteration) -> Ended {
    if !reply::has_answer_line(&step.response) {
        step.add_note("The reply has no answer line, and is taken whole.");
    }
    Err(RunEnd::answered(Ending::Answered, reply::answer(&step.response).unwrap_or_default().to_owned()))
}

impl<'a> Steps<'a> {
    pub fn new(runner: &'a Runner<'a>, record: &'a mut dyn FnMut(Iteration)) -> Self {
        Self { runner, record, taken: 0 }
    }

    fn next_path(&mut self) -> StepPath {
        self.taken += 1;
        StepPath::default().child(self.taken - 1)
    }

    /// One call to the root model.
    pub fn turn<T>(
        &mut self,
        caption: &str,
        prompt: String,
        act: impl FnOnce(&mut Iteration) -> Result<T, RunEnd>,
    ) -> Result<T, RunEnd> {
        let path = self.next_path();
        self.runner.step(&path, &[message("user", prompt)], self.record, |step| {
            step.caption = Some(caption.to_owned());
            act(step)
        })
    }

    /// `purpose` is the step's message. A stage that was stopped before it did anything is not recorded.
    pub fn stage<T>(
        &mut self,
        caption: &str,
        purpose: String,
        work: impl FnOnce(&mut Stage) -> Result<T, RunEnd>,
    ) -> Result<T, RunEnd> {
        let (runner, path) = (self.runner, self.next_path());
        let started = runner.begin(&path)?;
        runner.tell(Some(&path), caption);
        let mut step = Iteration::by(Voice::Fathom, number_of(&path), &[], purpose);
        step.caption = Some(caption.to_owned());
        let mut stage = Stage { runner, step, report: String::new(), calls: Vec::new(), path };
        let next = work(&mut stage);
        let Stage { mut step, report, calls, .. } = stage;
        if next.is_ok() || !calls.is_empty() {
            let execution_time = started.elapsed().as_secs_f64();
            let result =
                CodeResult { stdout: report, execution_time, rlm_calls: calls, ..CodeResult::default() };
            step.code_blocks.push(CodeBlock { code: String::new(), result });
            (self.record)(ended(step, started, next.as_ref().err()));
        }
        next
    }
}

impl Stage<'_> {
    pub fn spend(&self, calls: usize, bytes: usize) -> Result<(), RunEnd> {
        let spent = self.runner.allowance.spend(calls, bytes, &self.runner.job.limits);
        spent.map_err(|reason| self.runner.halt(RunEnd::stopped(Ending::Budget, reason)))
    }

    /// One reply for each prompt, from the model of `level`, or None where the call failed.
    /// If all fail, so does the run.
    pub fn ask(&mut self, level: usize, prompts: Vec<String>) -> Result<Vec<Option<String>>, RunEnd> {
        self.spend(prompts.len(), prompts.iter().map(String::len).sum())?;
        let calls = self.runner.plain_calls(
            &self.path,
            self.runner.resources.for_call(level),
            prompts.into_iter().map(Into::into).collect(),
        );
        let replies: Vec<_> =
            calls.iter().map(|call| call.error.is_none().then(|| call.response.clone())).collect();
        let errors: Vec<_> = calls.iter().filter_map(|call| call.error.clone()).collect();
        self.calls.extend(calls);
        self.runner.proceed()?;
        match errors.first() {
            Some(error) if errors.len() == replies.len() => return Err(self.runner.failure(error)),
            Some(_) => {
                self.step.add_note(&format!("{} of {} failed.", errors.len(), counted(replies.len(), "call")))
            }
            None => {}
        }
        Ok(replies)
    }
}
