//! The wording that a re-run takes over from a log, and what of it cannot be had.

use std::sync::Arc;

use fathom_engine::{Job, LoggedRun, Task, Wording};
use fathom_study::{LoadedRun, Result};
use fathom_trace::{Harness, Run, StepPath, settings};

use super::not_kept::NotKept;
use crate::Lab;

/// A few are enough to learn from, and each costs a reading of its root step's record for every turn.
const MOST_NESTED_RUNS: usize = 4;
/// Of re-runs of re-runs.
const MOST_ANCESTORS: usize = 20;

/// What a log says of its loop's wording.
pub enum Source {
    /// Fathom's loop wrote it in its own words, or there is no original with a loop.
    Own,
    NoPrompts,
    /// `run` is the run that it was learnt from.
    Logged {
        wording: Box<Wording>,
        run: Arc<Run>,
    },
}

/// Whether a loop ran it in words that are not Fathom's. It reads no prompt.
pub fn has_logged_words(LoadedRun { run, .. }: &LoadedRun) -> bool {
    let is_own =
        run.is_made_by_fathom && run.settings.value(settings::WORDING) != Some(settings::LOGGED_WORDING);
    run.harness == Harness::Reference && !run.steps.is_empty() && !is_own
}

impl Lab {
    /// `job` gives the question and the context, where the log does not know its own.
    pub(super) fn wording_of(&self, original: &LoadedRun, job: &Job) -> Result<Source> {
        if !has_logged_words(original) {
            return Ok(Source::Own);
        }
        // A re-run shows only as much of its original's wording as it came to use.
        let parent = |it: &LoadedRun| {
            let parent = self.original(it.summary.parent.as_deref()?).ok()?;
            (parent.run.sample.question == it.run.sample.question && has_logged_words(&parent))
                .then_some(parent)
        };
        let first = std::iter::successors(parent(original), parent).take(MOST_ANCESTORS).last();
        let first = first.as_ref().unwrap_or(original);
        Ok(self.learn(first, job)?.map_or(Source::NoPrompts, |wording| Source::Logged {
            wording: Box::new(wording),
            run: first.run.clone(),
        }))
    }

    fn learn(&self, loaded: &LoadedRun, job: &Job) -> Result<Option<Wording>> {
        let run = &*loaded.run;
        let paths = [vec![StepPath::default()], nested_runs(run)].concat();
        let prompts = self.study.logged_prompts(loaded, &paths)?;
        let turn_cap = run.settings.number(settings::MAX_STEPS);
        let logged = paths.iter().zip(prompts).filter_map(|(path, prompts)| {
            let own = run.nested(path)?;
            let of_root = |text| Some(text).filter(|_| path.is_empty());
            let context = own.sample.context.as_ref().or(of_root(&job.context));
            let forced_at = own.steps.iter().position(|step| step.forced);
            let task = Task {
                question: own
                    .sample
                    .question
                    .as_deref()
                    .or(job.question.as_deref().filter(|_| path.is_empty())),
                context: context.map_or("", |it| &it.text),
                // The size of a list or a dict is counted in each harness's own way, so it is kept as written.
                context_chars: match context.is_some_and(|it| it.is_json) {
                    true => usize::MAX,
                    false => own
                        .sample
                        .context_chars()
                        .or(context.map(|it| it.text.chars().count()))
                        .unwrap_or(usize::MAX),
                },
                turn_cap: forced_at
                    .or(own.settings.number(settings::MAX_STEPS).or(turn_cap).map(|cap| cap as usize))
                    .unwrap_or(job.limits.steps.max(own.steps.len() as u32) as usize),
            };
            Some(LoggedRun { task, steps: &own.steps, prompts })
        });
        let logged = Vec::from_iter(logged);
        let cut = run.settings.number(settings::MAX_OUTPUT_CHARS).map(|chars| chars as usize);
        let wording = Wording::learn(&logged[0], &logged[1..], run.settings.value(settings::PROLOGUE), cut);
        // Some logs keep only a part of each prompt, which would leave the model with no task.
        let is_whole = |it: &Wording| {
            let opens_well = it.shows.question || it.shows.context_size || run.sample.context_size.is_some();
            !it.replies.is_empty() || (opens_well && run.system_prompt.is_some())
        };
        Ok(wording.filter(is_whole))
    }
}

/// Those that show the most: forced ones first, then the longest.
fn nested_runs(run: &Run) -> Vec<StepPath> {
    let first_steps =
        run.walk().into_iter().filter(|(path, _)| path.level() > 0 && path.last_index() == Some(0));
    let mut paths = Vec::from_iter(first_steps.filter_map(|(path, _)| path.parent()));
    let worth = |it: &Run| (it.steps.iter().any(|step| step.forced), it.steps.len());
    paths.sort_by_key(|path| std::cmp::Reverse(run.nested(path).map(worth)));
    paths.truncate(MOST_NESTED_RUNS);
    paths
}

impl Source {
    /// The logged wording if it suits `job`, and what a reader must then be told.
    pub fn for_job(self, job: &Job) -> (Option<Wording>, Vec<NotKept>) {
        let own = |why: &str| {
            let warning = format!("{why}, so the messages between turns are Fathom's own.");
            (None, vec![NotKept::new("the wording between turns", warning)])
        };
        let (wording, run) = match self {
            Self::Own => return (None, Vec::new()),
            Self::NoPrompts => return own("The original's log holds no whole prompts"),
            Self::Logged { wording, run } => (*wording, run),
        };
        let (shows, logged) = (wording.shows, &run.sample);
        let is_new_question = job.question != logged.question
            && job.question.as_ref().is_some_and(|question| !job.context.text.contains(question));
        if is_new_question && !shows.question {
            return own(match logged.question {
                Some(_) => "The logged wording has no place for the question",
                None => "Fathom does not know which words of the log are its question",
            });
        }
        let had_json = logged.context.as_ref().is_some_and(|it| it.is_json);
        if had_json && logged.context.as_ref() != Some(&job.context) {
            return own("The logged wording describes another kind of context");
        }
        let nests = job.limits.depth > 1 && !job.has_no_helpers;
        let unseen = [
            (!shows.output, "the output of code"),
            (!shows.later_turns && job.limits.steps > 1, "turns after the first"),
            (!shows.forced_turn, "the forced last turn"),
        ];
        let unseen =
            Vec::from_iter(unseen.iter().filter(|(is_unseen, _)| *is_unseen).map(|(_, it)| (*it).to_owned()));
        let unseen = fathom_analysis::words::listed(&unseen, " or ");
        let gaps = [
            (!unseen.is_empty()).then(|| {
                let warning = format!("The log does not show {unseen}. If the re-run gets there, the wording is Fathom's own.");
                NotKept::new(format!("the wording of {unseen}, if reached"), warning)
            }),
            (nests && !shows.nested_runs).then(|| {
                let warning = "The log shows no nested run. Their wording is made from the root's, and may differ from the harness's.";
                NotKept::new("the wording of nested runs", warning)
            }),
            wording.fails_at_step.map(|step| {
                let warning = format!(
                    "Fathom cannot rebuild the logged prompts exactly from step {step} on, so its wording is only close to the original's."
                );
                NotKept::new(format!("the exact wording from step {step}"), warning)
            }),
            (nests && wording.fails_in_nested_runs).then(|| {
                let warning = "Fathom cannot rebuild the nested runs' logged prompts exactly, so their wording is only close.";
                NotKept::new("the exact wording of nested runs", warning)
            }),
        ];
        let mut wording = wording;
        if had_json && !shows.nested_runs {
            wording = wording.with_own_nested_opening();
        }
        (Some(wording), gaps.into_iter().flatten().collect())
    }
}
