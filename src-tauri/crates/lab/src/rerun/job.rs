//! The job for a re-run: the original's sample and settings, with the user's changes.

use std::ops::RangeInclusive;
use std::path::Path;

use fathom_analysis::score::Scorer;
use fathom_engine::{Budget, Compaction, Job, Limits, Options, Strategy};
use fathom_study::{Error, FileAccess, LoadedRun, Result};
use fathom_trace::{Context, Expected, Protocol, Run, settings, short_id};

use super::inherited::{self, DEPTHS, Inherited, STEPS};
use super::not_kept::{self, NotKept};
use super::sampling::ModelSettings;
use super::wording::Source;
use super::{context, fork, models};
use crate::{History, Lab, RerunRequest};

const OWN_WORDING: &str = "Fathom's";

pub struct Prepared {
    pub job: Job,
    pub models: ModelSettings,
    pub scorer: Scorer,
    pub not_kept: Vec<NotKept>,
}

impl Lab {
    pub(super) fn prepare(&self, original: &LoadedRun, request: &RerunRequest) -> Result<Prepared> {
        let (inherited, changes) = (Inherited::of(original), &request.changes);
        let (strategy, limits, has_no_helpers) = shape(&inherited, request)?;
        models::check_demo(request, &original.run.sample, strategy)?;
        let job = sample(self.study.files(), original, request)?;
        if matches!(strategy, Strategy::Chunking | Strategy::Rag) && job.own_question().is_none() {
            return Err(Error::bad_input(format!(
                "The {} strategy needs a question apart from the context, and this run has none. Give one.",
                strategy.name()
            )));
        }
        let (system_prompt, protocol) = prompt(original, changes.system_prompt.as_deref(), strategy);
        let budget = checked_budget(changes.budget.unwrap_or_default())?;
        let mut job = Job {
            system_prompt,
            protocol,
            strategy,
            limits,
            has_no_helpers,
            options: options(inherited.options, request)?,
            budget: Budget { dollars_are_given: budget.dollars_are_given && !request.demo, ..budget },
            compaction: compaction(inherited.compaction, changes.history)?
                .filter(|_| strategy == Strategy::Rlm),
            fork: changes.fork.as_ref().map(|at| fork::build(original, at, strategy, limits)).transpose()?,
            ..job
        };
        let models = ModelSettings::new(original, request, &job)?;
        let (wording, mut not_kept) = self.keep_the_loop(original, request, &mut job)?;
        not_kept.splice(..0, not_kept::of_the_repl(original, &job));
        if !request.demo {
            not_kept.extend(not_kept::of_the_sampling(&original.run, models.root, changes.default_sampling));
        }
        let scorer = original.summary.scorer.as_ref().and_then(|name| name.parse::<Scorer>().ok());
        let scorer = scorer.filter(|_| job.expected.as_deref() == expected_of(&original.run));
        let suited = || Scorer::suited(&[], &Expected::new(job.expected.clone()?));
        let mut prepared =
            Prepared { scorer: scorer.or_else(suited).unwrap_or(Scorer::Exact), job, models, not_kept };
        prepared.state_settings(original, request, scorer, wording);
        Ok(prepared)
    }

    /// Makes the job's loop behave as the log shows the original's to. Gives the `wording` setting, and any gaps.
    fn keep_the_loop(
        &self,
        original: &LoadedRun,
        request: &RerunRequest,
        job: &mut Job,
    ) -> Result<(Option<String>, Vec<NotKept>)> {
        let (run, changes) = (&original.run, &request.changes);
        if job.strategy != Strategy::Rlm || inherited::strategy_of(original) != Strategy::Rlm {
            return Ok((None, Vec::new()));
        }
        job.missing_packages = not_kept::missing_packages(run);
        let source = self.wording_of(original, job)?;
        let learnt_from = if let Source::Logged { run, .. } = &source { run.clone() } else { run.clone() };
        let (wording, gaps) = match source {
            Source::Own => return Ok((run.settings.value(settings::WORDING).map(str::to_owned), Vec::new())),
            _ if changes.own_wording => (None, Vec::new()),
            source => source.for_job(job),
        };
        let Some(wording) = wording else { return Ok((Some(OWN_WORDING.to_owned()), gaps)) };
        if let Some(fork) = job.fork.as_mut().filter(|_| !run.is_made_by_fathom) {
            fork.replayed
                .iter_mut()
                .zip(&wording.replies)
                .for_each(|(step, reply)| step.message.clone_from(reply));
        }
        if changes.system_prompt.is_none() {
            job.protocol = job.protocol.or_else(|| protocol_used(run));
        }
        job.repl = inherited::repl_rules(&learnt_from, job.protocol, !wording.replies.is_empty());
        // Helpers that the user asks for are there, whatever the original had.
        let is_asked_for = |name: &String| {
            (name.contains("lm_query") && changes.no_helpers == Some(false))
                || (name.starts_with("rlm_query") && Some(job.limits.depth) > original.summary.depth)
        };
        job.repl.undefined.retain(|name| !is_asked_for(name));
        // A re-run of a re-run keeps the prompt that its parent was given.
        let fingerprints = [run, &learnt_from].map(|it| it.settings.value(settings::SYSTEM_PROMPT));
        let is_replaced = changes.system_prompt.is_some() || fingerprints[0] != fingerprints[1];
        job.wording = Some(if is_replaced { wording.under_other_system_prompt() } else { wording });
        Ok((Some(settings::LOGGED_WORDING.to_owned()), gaps))
    }
}

impl Prepared {
    /// Whatever could make this run differ from another goes into its log.
    fn state_settings(
        &mut self,
        original: &LoadedRun,
        request: &RerunRequest,
        scorer: Option<Scorer>,
        wording: Option<String>,
    ) {
        let (job, logged) = (&self.job, &original.run.settings);
        let first_model = logged.value(settings::SUBSTITUTE_FOR).or(original.summary.model.as_deref());
        let replaced = first_model
            .filter(|model| !request.demo && !inherited::is_same_model(model, &request.model.model));
        let new_question = job.question.as_ref().filter(|question| {
            job.parent.is_some() && original.run.sample.question.as_ref() != Some(*question)
        });
        let question = new_question.map(|question| settings::fingerprint(question));
        let is_other_context =
            original.run.sample.context.as_ref().is_some_and(|it| it.text != job.context.text);
        let context = is_other_context.then(|| settings::fingerprint(&job.context.text));
        let inherited = |name| logged.value(name).map(str::to_owned);
        let not_kept = Vec::from_iter(self.not_kept.iter().map(|it| it.name.as_str())).join("; ");
        let mut stated =
            inherited::stated(job, if request.demo { Default::default() } else { self.models.root });
        stated.extend(self.models.stated());
        stated.extend([
            (settings::SUBSTITUTE_FOR, replaced.map(str::to_owned)),
            (settings::QUESTION, question.or_else(|| inherited(settings::QUESTION))),
            (settings::CONTEXT, context.or_else(|| inherited(settings::CONTEXT))),
            (settings::FORK, job.fork.as_ref().map(fork::name)),
            (settings::SYSTEM_PROMPT, job.system_prompt.as_deref().map(settings::fingerprint)),
            (settings::PROLOGUE, inherited(settings::PROLOGUE).filter(|_| job.wording.is_some())),
            (settings::WORDING, wording),
            (settings::NOT_KEPT, Some(not_kept).filter(|names| !names.is_empty())),
            (settings::SCORED_BY, scorer.map(|scorer| scorer.to_string())),
        ]);
        self.job.settings =
            stated.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect();
    }
}

/// A depth asks for the RLM loop, where 0 is a plain call. The last value is true for a loop with no helpers.
fn shape(logged: &Inherited, request: &RerunRequest) -> Result<(Strategy, Limits, bool)> {
    let depth = request.depth.map(|depth| checked("depth", depth, DEPTHS)).transpose()?;
    let is_alone = request.changes.no_helpers == Some(true);
    if is_alone
        && (depth.is_some_and(|it| it != 1) || request.changes.strategy.is_some_and(|it| it != Strategy::Rlm))
    {
        return Err(Error::bad_input(
            "A run with no helpers is the RLM loop with no calls from its code, so it takes no depth or other strategy. \
             Depth 0 is one plain call with no REPL.",
        ));
    }
    let stays_alone =
        logged.has_no_helpers && request.changes.no_helpers.is_none() && depth.is_none_or(|it| it == 1);
    let (strategy, depth) = match (request.changes.strategy, if is_alone { Some(1) } else { depth }) {
        (None | Some(Strategy::Rlm | Strategy::Plain), Some(0)) => (Strategy::Plain, 0),
        (None | Some(Strategy::Rlm), Some(depth)) => (Strategy::Rlm, depth),
        (Some(other), Some(_)) => {
            return Err(Error::bad_input(format!(
                "Only the rlm strategy has a depth, and {} has none.",
                other.name()
            )));
        }
        (chosen, None) => match chosen.unwrap_or(logged.strategy) {
            Strategy::Plain => (Strategy::Plain, 0),
            strategy => (strategy, logged.limits.depth.max(1)),
        },
    };
    let steps = checked("step cap", request.max_steps.unwrap_or(logged.limits.steps), STEPS)?;
    let sub_calls = request.changes.max_sub_calls.map(|most| checked("cap on sub-calls", most, 0..=100_000));
    let sub_calls = sub_calls.transpose()?.map_or(logged.limits.sub_calls, |most| most as usize);
    Ok((
        strategy,
        Limits { depth, steps, sub_calls, ..logged.limits },
        strategy == Strategy::Rlm && (is_alone || stays_alone),
    ))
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
        given.or_else(|| inherited::kept_prompt(original, strategy)).filter(|text| !text.trim().is_empty());
    let protocol = |text| Protocol::asked_for_in(text).or_else(|| protocol_used(&original.run));
    (text.map(str::to_owned), text.and_then(protocol))
}

fn protocol_used(run: &Run) -> Option<Protocol> {
    let last = run.steps.last().filter(|step| step.answer.is_some() && !step.forced);
    run.protocol.or_else(|| Protocol::tagged_in(&last?.message))
}

fn options(logged: Options, request: &RerunRequest) -> Result<Options> {
    let changes = &request.changes;
    let chunk_chars = changes.chunk_chars.or(logged.chunk_chars);
    Ok(Options {
        votes: checked("number of votes", changes.votes.unwrap_or(logged.votes), 1..=100)?,
        passages: checked("number of passages", changes.passages.unwrap_or(logged.passages), 1..=200)?,
        chunk_chars: chunk_chars.map(|chars| checked("chunk size", chars, 100..=50_000_000)).transpose()?,
        rounds: checked("step cap", request.max_steps.unwrap_or(logged.rounds), STEPS)?,
        confidence_by: changes.confidence_by.unwrap_or(logged.confidence_by),
    })
}

fn compaction(logged: Option<Compaction>, given: Option<History>) -> Result<Option<Compaction>> {
    let compaction = match given {
        Some(History::Compacted { compaction }) => compaction,
        Some(History::Whole) => return Ok(None),
        None => return Ok(logged),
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
