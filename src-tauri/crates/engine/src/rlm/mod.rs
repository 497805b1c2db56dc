//! The Recursive Language Model loop: the model writes code, sees what it printed, and may call itself from it.

mod helpers;
mod prompts;
mod replay;
mod reply;

use std::time::Instant;

use fathom_trace::{Context, Ending, Message, Protocol, StepPath, Voice};

use crate::log::{Call, CodeBlock, CodeResult, Iteration};
use crate::runner::{Runner, ended, number_of};
use crate::wording::{self, Block, Feedback, History, OutputWording, Task, TurnWording};
use crate::{CellResult, Helpers, Job, Repl, RunEnd, SandboxError};
use helpers::CellHelpers;
use reply::FinalTag;

const HELPER_NAMES: [&str; 4] = ["llm_query", "llm_query_batched", "rlm_query", "rlm_query_batched"];
const GUESSED_LAYOUT: &str =
    "The original's log shows no output of this kind, so it was laid out like the nearest.";
const GUESSED_CUT: &str = "Its output was cut by Fathom's own rule, as the original's log shows no cut.";

pub fn run(runner: &Runner, record: &mut dyn FnMut(Iteration)) -> RunEnd {
    let job = runner.job;
    if !runner.resources.sandbox.is_prepared() {
        runner.tell(None, "Preparing Python. This happens once, and can take a minute");
    }
    let output = job.wording.as_ref().map_or_else(OutputWording::own, |logged| logged.output.clone());
    let tree = Tree { runner, protocol: protocol(job), output };
    let Err(outcome) = tree.run(&StepPath::default(), job.question.as_deref(), &job.context, record);
    outcome
}

fn protocol(job: &Job) -> Protocol {
    job.protocol.unwrap_or(Protocol::AnswerDict)
}

pub fn system_prompt(job: &Job) -> String {
    prompts::system(job, job.system_prompt.as_deref(), protocol(job))
}

/// The root run and all runs nested in it.
struct Tree<'a> {
    runner: &'a Runner<'a>,
    protocol: Protocol,
    output: OutputWording,
}

/// Helpers that keep a record of their calls.
trait Recorded: Helpers {
    /// The calls of the cell that just ran.
    fn take_calls(&mut self) -> Vec<Call>;
}

/// One run's Python, and what came of its latest turn.
struct Session {
    repl: Box<dyn Repl>,
    blocks: Vec<Block>,
    /// Why a `FINAL_VAR` gave no answer.
    failed_answer: Option<String>,
}

impl Tree<'_> {
    /// The run nested in the sub-call at `path`, or the root run. Every way out is an [`RunEnd`].
    fn run(
        &self,
        path: &StepPath,
        question: Option<&str>,
        context: &Context,
        record: &mut dyn FnMut(Iteration),
    ) -> Result<std::convert::Infallible, RunEnd> {
        let (runner, job) = (self.runner, self.runner.job);
        let mut session = self.session(context).map_err(|error| runner.failure(error))?;
        let steps = job.limits.steps as usize;
        let task = Task {
            question,
            context: &context.text,
            context_chars: context.text.chars().count(),
            turn_cap: steps,
        };
        let (system_prompt, wording) = self.words(path, &task, context);
        let mut history = History::new(system_prompt.as_deref(), &wording, task, job.compaction);
        let fork = job.fork.as_ref().filter(|_| path.is_empty());
        for index in 0..steps {
            let (path, prompt) = (path.child(index), self.measured(history.prompt()));
            let logged = fork.and_then(|fork| fork.replayed.get(index));
            let edited =
                fork.filter(|fork| fork.replayed.len() == index).and_then(|fork| fork.edited.as_ref());
            let mut act = |step: &mut Iteration| {
                match logged {
                    Some(logged) => self.replay(&path, logged, step, &mut session),
                    None => self.act(&path, step, &mut session),
                }?;
                self.remember(step, &mut session, &mut history);
                Ok(())
            };
            let given = logged.map(|logged| (Voice::Replayed, replay::message_of(logged)));
            match given.or(edited.map(|text| (Voice::Edited, text.clone()))) {
                Some((voice, text)) => {
                    let started = runner.begin(&path)?;
                    let mut step = Iteration::by(voice, number_of(&path), &prompt, text);
                    let next = act(&mut step);
                    record(ended(step, started, next.as_ref().err()));
                    next?;
                }
                None => runner.step(&path, &prompt, record, act)?,
            }
        }
        Err(runner.last_step(&path.child(steps), &self.measured(history.prompt()), record, Ending::Forced))
    }

    fn session(&self, context: &Context) -> Result<Session, SandboxError> {
        let Runner { job, resources, meter, .. } = self.runner;
        let mut repl = resources.sandbox.start(context, self.protocol, meter.cancel())?;
        resources.library.map_or(Ok(()), |library| repl.install(library))?;
        let helpers = HELPER_NAMES.into_iter().filter(|_| job.has_no_helpers);
        let withheld = Vec::from_iter(job.repl.undefined.iter().map(String::as_str).chain(helpers));
        if !withheld.is_empty() || !job.repl.disabled.is_empty() {
            repl.withhold(&withheld, &job.repl.disabled)?;
        }
        Ok(Session { repl, blocks: Vec::new(), failed_answer: None })
    }

    /// The system prompt and the wording of turns, for the run at `path`.
    fn words(&self, path: &StepPath, task: &Task, context: &Context) -> (Option<String>, TurnWording) {
        let job = self.runner.job;
        let turns = job
            .wording
            .as_ref()
            .and_then(|it| if path.is_empty() { Some(&it.root) } else { it.nested.as_ref() });
        let Some((logged, turns)) = job.wording.as_ref().zip(turns) else {
            let system_prompt = system_prompt(job);
            let opening = match self.runner.resources.library {
                Some(_) => prompts::briefing(task.question, context),
                None => prompts::opening(task.question, context, &system_prompt, self.protocol),
            };
            return (Some(system_prompt), TurnWording::own(&opening));
        };
        let system_prompt = match logged.has_other_system_prompt {
            true => Some(system_prompt(job)),
            false => logged
                .system_prompt(task, !path.is_empty())
                .map(|it| prompts::system(job, Some(&it), self.protocol)),
        };
        (system_prompt, turns.clone())
    }

    /// Adds a turn that did not end the run to its history.
    fn remember(&self, step: &mut Iteration, session: &mut Session, history: &mut History) {
        let (blocks, failed_answer) = (std::mem::take(&mut session.blocks), session.failed_answer.take());
        let Feedback { stream: mut feedback, is_cut_by_own_rule, is_layout_guessed } =
            self.output.feedback(&blocks);
        let mut reply = step.response.clone();
        if self.runner.job.wording.is_none() {
            feedback.extend(
                failed_answer.map(|error| wording::escaped(&format!("\n\nFINAL_VAR failed. {error}"))),
            );
            reply = Some(reply).filter(|it| !it.trim().is_empty()).unwrap_or(prompts::EMPTY_REPLY.to_owned());
        } else {
            let notes = [(is_cut_by_own_rule, GUESSED_CUT), (is_layout_guessed, GUESSED_LAYOUT)];
            notes.into_iter().filter(|(applies, _)| *applies).for_each(|(_, note)| step.add_note(note));
        }
        history.push(&reply, feedback, !blocks.is_empty());
    }

    fn measured(&self, prompt: Vec<Message>) -> Vec<Message> {
        let cap = self.runner.job.compaction.map(|compaction| compaction.chars.into());
        let chars = wording::chars_in(&prompt) as u64;
        self.runner.update(|status| (status.history_chars, status.history_cap) = (Some(chars), cap));
        prompt
    }

    /// Runs a reply's code and looks for its answer.
    fn act(&self, path: &StepPath, step: &mut Iteration, session: &mut Session) -> Result<(), RunEnd> {
        let blocks: Vec<_> = reply::code_blocks(&step.response).into_iter().map(str::to_owned).collect();
        self.run_cells(path, blocks, step, session, &mut CellHelpers::new(self, path))?;
        let answer = step.code_blocks.iter().find_map(|block| block.result.final_answer.clone());
        let rules = &self.runner.job.repl;
        let mut answer = answer.filter(|_| !rules.ignores_tag_calls);
        if answer.is_none() && self.protocol == Protocol::FinalTag {
            answer = match reply::final_tag(&step.response, rules.reads_tags_in_code) {
                Some(FinalTag::Text(text)) => Some(text),
                Some(FinalTag::Variable(name)) => match session.repl.variable(&name) {
                    Ok(value) => Some(value),
                    Err(error) if rules.takes_error_as_answer => {
                        Some(format!("Error: Variable '{name}' not found. {error}"))
                    }
                    Err(error) => {
                        session.failed_answer = Some(error);
                        None
                    }
                },
                None => None,
            };
        }
        answer.map_or(Ok(()), |answer| Err(RunEnd::answered(Ending::Answered, answer)))
    }

    fn run_cells(
        &self,
        path: &StepPath,
        blocks: Vec<String>,
        step: &mut Iteration,
        session: &mut Session,
        helpers: &mut dyn Recorded,
    ) -> Result<(), RunEnd> {
        let runner = self.runner;
        for code in blocks {
            runner.proceed()?;
            runner.tell(Some(path), "Running code");
            let started = Instant::now();
            let cell = session.repl.run(&code, helpers).map_err(|error| runner.failure(error))?;
            let (stdout, stderr) = (cell.stdout.clone(), cell.stderr.clone());
            session.blocks.push(Block { code: code.clone(), stdout, stderr, names: cell.data_names.clone() });
            if path.level() == 0 {
                runner.update(|status| status.has_answer = has_draft(&cell));
            }
            let result = CodeResult {
                stdout: cell.stdout,
                stderr: cell.stderr,
                locals: cell.variables,
                execution_time: started.elapsed().as_secs_f64(),
                rlm_calls: helpers.take_calls(),
                final_answer: cell.answer,
            };
            step.code_blocks.push(CodeBlock { code, result });
        }
        // An answer beside code that was cut short may rest on work that never happened.
        runner.proceed()
    }
}

fn has_draft(cell: &CellResult) -> bool {
    let content = cell.variables.get("answer").and_then(|answer| answer.get("content"));
    cell.answer.is_some() || content.is_some_and(|content| content != "")
}
