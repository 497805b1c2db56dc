//! The job for a re-run: the original's sample and settings, with the user's changes.

use std::ops::RangeInclusive;
use std::path::Path;

use fathom_analysis::score::Scorer;
use fathom_engine::{Budget, Compaction, Job, Limits, Options, Strategy, Tuning};
use fathom_study::{Error, FileAccess, LoadedRun, Result};
use fathom_trace::{Context, Expected, Protocol, Run, settings, short_id};

use super::usual::{self, DEPTHS, STEPS, Usual};
use super::{context, fork, models};
use crate::{History, OtherModel, RerunRequest};

pub struct Prepared {
    pub job: Job,
    pub tuning: Tuning,
    /// Absent where the strategy has no work for one.
    pub helper: Option<OtherModel>,
    pub embedder: Option<OtherModel>,
    pub scorer: Scorer,
}

impl Prepared {
    pub fn new(files: &FileAccess, original: &LoadedRun, request: &RerunRequest) -> Result<Self> {
        let (usual, changes) = (Usual::of(original), &request.changes);
        let (strategy, limits) = shape(&usual, request)?;
        models::check_demo(request, &original.run.sample, strategy)?;
        let job = sample(files, original, request)?;
        if matches!(strategy, Strategy::Chunking | Strategy::Rag) && job.own_question().is_none() {
            return Err(Error::bad_input(format!(
                "The {} strategy needs a question apart from the context, and this run has none. Give one.",
                strategy.name()
            )));
        }
        let (system_prompt, protocol) = prompt(original, changes.system_prompt.as_deref(), strategy);
        let budget = checked_budget(changes.budget.unwrap_or_default())?;
        let job = Job {
            system_prompt,
            protocol,
            strategy,
            limits,
            options: options(usual.options, request)?,
            budget: Budget { dollars_are_given: budget.dollars_are_given && !request.demo, ..budget },
            compaction: compaction(usual.compaction, changes.history)?.filter(|_| strategy == Strategy::Rlm),
            fork: changes.fork.as_ref().map(|at| fork::build(original, at, strategy, limits)).transpose()?,
            ..job
        };
        let inherited = original.summary.scorer.as_ref().and_then(|name| name.parse::<Scorer>().ok());
        let inherited = inherited.filter(|_| job.expected.as_deref() == expected_of(&original.run));
        let suited = || Scorer::suited(&[], &Expected::new(job.expected.clone()?));
        let has_helpers = matches!(strategy, Strategy::Rlm | Strategy::Chunking) && !request.demo;
        let is_same_model =
            original.summary.model.as_deref().is_some_and(|it| usual::is_same_model(it, &request.model));
        let mut prepared = Self {
            tuning: Tuning {
                temperature: changes
                    .temperature
                    .or(usual.tuning.temperature)
                    .filter(|_| !changes.default_temperature),
                max_output_tokens: changes.max_output_tokens.or(usual.tuning.max_output_tokens),
                window: changes.window.or(usual.tuning.window.filter(|_| is_same_model)),
            },
            helper: changes.helper.clone().filter(|_| has_helpers),
            embedder: changes.embedder.clone().filter(|_| strategy == Strategy::Rag),
            scorer: inherited.or_else(suited).unwrap_or(Scorer::Exact),
            job,
        };
        prepared.state_settings(original, request, inherited);
        Ok(prepared)
    }

    /// Whatever could make this run differ from another goes into its log.
    fn state_settings(&mut self, original: &LoadedRun, request: &RerunRequest, scorer: Option<Scorer>) {
        let (job, logged) = (&self.job, &original.run.settings);
        let name = |other: &Option<OtherModel>| other.as_ref().map(|other| other.model.trim().to_owned());
        let first_model = logged.value(settings::SUBSTITUTE_FOR).or(original.summary.model.as_deref());
        let replaced =
            first_model.filter(|model| !request.demo && !usual::is_same_model(model, &request.model));
        let new_question = job.question.as_ref().filter(|question| {
            job.parent.is_some() && original.run.sample.question.as_ref() != Some(*question)
        });
        let question = new_question.map(|question| settings::fingerprint(question));
        let is_other_context =
            original.run.sample.context.as_ref().is_some_and(|it| it.text != job.context.text);
        let context = is_other_context.then(|| settings::fingerprint(&job.context.text));
        let inherited = |name| logged.value(name).map(str::to_owned);
        let mut stated = usual::stated(job, if request.demo { Tuning::default() } else { self.tuning });
        stated.extend([
            (settings::SUB_MODEL, name(&self.helper)),
            (settings::EMBEDDER, name(&self.embedder)),
            (settings::SUBSTITUTE_FOR, replaced.map(str::to_owned)),
            (settings::QUESTION, question.or_else(|| inherited(settings::QUESTION))),
            (settings::CONTEXT, context.or_else(|| inherited(settings::CONTEXT))),
            (settings::FORK, job.fork.as_ref().map(fork::name)),
            (settings::SYSTEM_PROMPT, job.system_prompt.as_deref().map(settings::fingerprint)),
            (settings::SCORED_BY, scorer.map(|scorer| scorer.to_string())),
        ]);
        self.job.settings =
            stated.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect();
    }
}

/// A depth asks for the RLM loop, where 0 is a plain call.
fn shape(usual: &Usual, request: &RerunRequest) -> Result<(Strategy, Limits)> {
    let depth = request.depth.map(|depth| checked("depth", depth, DEPTHS)).transpose()?;
    let (strategy, depth) = match (request.changes.strategy, depth) {
        (None | Some(Strategy::Rlm | Strategy::Plain), Some(0)) => (Strategy::Plain, 0),
        (None | Some(Strategy::Rlm), Some(depth)) => (Strategy::Rlm, depth),
        (Some(other), Some(_)) => {
            return Err(Error::bad_input(format!(
                "Only the rlm strategy has a depth, and {} has none.",
                other.name()
            )));
        }
        (chosen, None) => match chosen.unwrap_or(usual.strategy) {
            Strategy::Plain => (Strategy::Plain, 0),
            strategy => (strategy, usual.limits.depth.max(1)),
        },
    };
    let steps = checked("step cap", request.max_steps.unwrap_or(usual.limits.steps), STEPS)?;
    let sub_calls = request.changes.max_sub_calls.map(|most| checked("cap on sub-calls", most, 0..=100_000));
    let sub_calls = sub_calls.transpose()?.map_or(usual.limits.sub_calls, |most| most as usize);
    Ok((strategy, Limits { depth, steps, sub_calls, ..usual.limits }))
}

/// A job with only its sample filled in.
fn sample(files: &FileAccess, original: &LoadedRun, request: &RerunRequest) -> Result<Job> {
    let given = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
    let (question, expected) = (given(&request.changes.question), given(&request.changes.expected));
    let (summary, logged) = (&original.summary, &original.run.sample);
    if request.run.is_empty() {
        let Some((question, file)) = question.zip(request.context_file.as_deref()) else {
            return Err(Error::bad_input("Choose a run, or give a question and a context file."));
        };
        let context = context::read(files, file)?;
        return Ok(Job {
            sample_id: Some(new_sample_id(file, &question, &context)),
            dataset: Some(settings::NEW_QUESTIONS.to_owned()),
            question: Some(question),
            context,
            expected,
            ..Job::default()
        });
    }
    let question = question.filter(|asked| logged.question.as_deref().map(str::trim) != Some(asked.trim()));
    // A question that the log lacks is taken to be the one that was asked.
    let is_same_task = question.is_none() || logged.question.is_none();
    Ok(Job {
        context: context::choose(files, &original.run, request.context_file.as_deref())?,
        expected: expected.or_else(|| expected_of(&original.run).filter(|_| is_same_task).map(str::to_owned)),
        question: question.or_else(|| logged.question.clone()),
        parent: Some(summary.id.clone()),
        sample_id: summary.sample.clone(),
        dataset: summary.dataset.clone(),
        ..Job::default()
    })
}

fn expected_of(run: &Run) -> Option<&str> {
    run.sample.expected.as_ref().map(|expected| expected.text.as_str())
}

/// The same for every run of one question about one text.
fn new_sample_id(file: &str, question: &str, context: &Context) -> String {
    let stem = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
    format!("{stem}-{}", &short_id(&[question, &context.text])[..6])
}

fn prompt(
    original: &LoadedRun,
    given: Option<&str>,
    strategy: Strategy,
) -> (Option<String>, Option<Protocol>) {
    let text =
        given.or_else(|| usual::kept_prompt(original, strategy)).filter(|text| !text.trim().is_empty());
    let last = original.run.steps.last().filter(|step| step.answer.is_some() && !step.forced);
    let used = || original.run.protocol.or_else(|| Protocol::tagged_in(&last?.message));
    (text.map(str::to_owned), text.and_then(|text| Protocol::asked_for_in(text).or_else(used)))
}

fn options(usual: Options, request: &RerunRequest) -> Result<Options> {
    let changes = &request.changes;
    let chunk_chars = changes.chunk_chars.or(usual.chunk_chars);
    Ok(Options {
        votes: checked("number of votes", changes.votes.unwrap_or(usual.votes), 1..=100)?,
        passages: checked("number of passages", changes.passages.unwrap_or(usual.passages), 1..=200)?,
        chunk_chars: chunk_chars.map(|chars| checked("chunk size", chars, 100..=50_000_000)).transpose()?,
        rounds: checked("step cap", request.max_steps.unwrap_or(usual.rounds), STEPS)?,
        confidence_by: changes.confidence_by.unwrap_or(usual.confidence_by),
    })
}

fn compaction(usual: Option<Compaction>, given: Option<History>) -> Result<Option<Compaction>> {
    let compaction = match given {
        Some(History::Compacted { compaction }) => compaction,
        Some(History::Whole) => return Ok(None),
        None => return Ok(usual),
    };
    checked("number of turns kept", compaction.turns, STEPS)?;
    checked("cap on history", compaction.chars, 1000..=50_000_000)?;
    Ok(Some(compaction))
}

pub fn checked_budget(budget: Budget) -> Result<Budget> {
    checked("number of requests at a time", budget.concurrency, 1..=256)?;
    let amounts = [budget.dollars, budget.seconds, budget.tokens as f64, budget.steps.into()];
    let is_usable = amounts.iter().all(|amount| amount.is_finite() && *amount > 0.0);
    is_usable.then_some(budget).ok_or_else(|| Error::bad_input("Each budget must be a number above 0."))
}

pub fn checked(name: &str, value: u32, range: RangeInclusive<u32>) -> Result<u32> {
    let message = || format!("The {name} must be from {} to {}, not {value}.", range.start(), range.end());
    range.contains(&value).then_some(value).ok_or_else(|| Error::bad_input(message()))
}
