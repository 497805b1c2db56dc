//! The Recursive Language Model loop: the model writes code, sees what it printed, and may call itself from it.

mod helpers;
mod prompts;
mod reply;
mod spare;

use std::time::Instant;

use fathom_trace::{Context, Ending, Protocol, StepPath};

use crate::log::{CodeBlock, CodeResult, Iteration};
use crate::model::message;
use crate::runner::Runner;
use crate::{Outcome, Repl};
use helpers::{Allowance, CellHelpers};
use reply::FinalTag;

pub fn run(runner: &Runner, record: &mut dyn FnMut(Iteration)) -> Outcome {
    let job = runner.job;
    let protocol = job.protocol.unwrap_or(Protocol::AnswerDict);
    let system_prompt = job.system_prompt.clone().unwrap_or_else(|| prompts::system(protocol));
    if !runner.sandbox.is_prepared() {
        runner.tell(None, "Preparing Python. This happens once, and can take a minute");
    }
    let tree = Tree { runner, protocol, system_prompt, allowance: Allowance::default() };
    tree.run(&StepPath::default(), job.question.as_deref(), &job.context, record)
}

/// The root run and all runs nested in it.
struct Tree<'a> {
    runner: &'a Runner<'a>,
    protocol: Protocol,
    system_prompt: String,
    allowance: Allowance,
}

impl Tree<'_> {
    /// The run nested in the sub-call at `path`, or the root run.
    fn run(
        &self,
        path: &StepPath,
        question: Option<&str>,
        context: &Context,
        record: &mut dyn FnMut(Iteration),
    ) -> Outcome {
        let runner = self.runner;
        let mut repl = match runner.sandbox.start(context, self.protocol, runner.cancel) {
            Ok(repl) => repl,
            Err(error) => return runner.failure(error),
        };
        let steps = runner.job.limits.steps as usize;
        let mut history = vec![message("system", &self.system_prompt)];
        // One user message between two replies, as some chat templates insist on taking turns.
        let mut news = prompts::opening(question, context, &self.system_prompt, self.protocol);
        for index in 0..steps {
            news.push(prompts::turn(index + 1, steps));
            history.push(message("user", news.join("\n\n")));
            news.clear();
            let (path, mut said) = (path.child(index), String::new());
            let stepped = runner.step(&path, &history, record, |step| {
                said.clone_from(&step.response);
                self.act(&path, step, repl.as_mut(), &mut news)
            });
            if let Err(outcome) = stepped {
                return outcome;
            }
            history.push(message(
                "assistant",
                if said.trim().is_empty() { prompts::EMPTY_REPLY } else { &said },
            ));
        }
        news.push(prompts::OUT_OF_TURNS.to_owned());
        history.push(message("user", news.join("\n\n")));
        runner.last_step(&path.child(steps), &history, record, Ending::Forced)
    }

    /// Runs a reply's code and looks for its answer. `news` gains what the model is told next.
    fn act(
        &self,
        path: &StepPath,
        step: &mut Iteration,
        repl: &mut dyn Repl,
        news: &mut Vec<String>,
    ) -> Result<(), Outcome> {
        let runner = self.runner;
        let blocks = reply::code_blocks(&step.response);
        let mut helpers = CellHelpers::new(self, path);
        let mut answer = None;
        for (index, code) in blocks.iter().enumerate() {
            runner.proceed()?;
            runner.tell(Some(path), "Running code");
            let started = Instant::now();
            let cell = repl.run(code, &mut helpers).map_err(|error| runner.failure(error))?;
            news.push(prompts::feedback(&cell, (blocks.len() > 1).then_some(index + 1)));
            answer = answer.or_else(|| cell.answer.clone());
            let result = CodeResult {
                stdout: cell.stdout,
                stderr: cell.stderr,
                locals: cell.variables,
                execution_time: started.elapsed().as_secs_f64(),
                rlm_calls: helpers.take_calls(),
                final_answer: cell.answer,
            };
            step.code_blocks.push(CodeBlock { code: (*code).to_owned(), result });
        }
        // An answer beside code that was cut short may rest on work that never happened.
        runner.proceed()?;
        if answer.is_none() && self.protocol == Protocol::FinalTag {
            answer = match reply::final_tag(&step.response) {
                Some(FinalTag::Text(text)) => Some(text),
                Some(FinalTag::Variable(name)) => {
                    repl.variable(&name).map_err(|error| news.push(format!("FINAL_VAR failed. {error}"))).ok()
                }
                None => None,
            };
        }
        answer.map_or(Ok(()), |answer| Err(Outcome::answered(Ending::Answered, answer)))
    }
}
