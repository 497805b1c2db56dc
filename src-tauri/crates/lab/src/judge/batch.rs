//! Judges many runs at once. Each verdict is saved as it arrives, so a batch that is cut short loses nothing.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use fathom_engine::{Meter, Model, Priced, Refusal, tokens};
use fathom_store::{JudgeFlag, StoredVerdict};
use fathom_study::load::locked;
use fathom_study::verdict::Verdict;
use fathom_study::{JudgeSuggestion, Result};

use super::setup::{Judge, UNANSWERED, state_of};
use super::{Subject, notes, reply};
use crate::{JudgeProgress, JudgedRun, Lab};

const MOST_ERRORS_IN_A_ROW: u32 = 5;
const MOST_WORKERS: u32 = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Measures the judge, and raises no flags.
    Trial,
    Flags,
    Notes,
}

pub struct Batch<'a> {
    pub lab: &'a Lab,
    pub judge: &'a Judge,
    pub model: &'a dyn Model,
    pub meter: Meter,
    pub purpose: Purpose,
}

#[derive(Default)]
pub struct Tally {
    pub progress: JudgeProgress,
    /// Each with its place in the batch.
    pub runs: Vec<(usize, JudgedRun)>,
    pub stopped: Option<String>,
    errors_in_a_row: u32,
}

enum JudgeAttempt {
    Cached(Verdict),
    Replied(Verdict),
    /// The run itself could not be read.
    Skipped(String),
    ProviderFailed(String),
    Stopped(String),
}

impl Batch<'_> {
    pub fn run(&self, subjects: &[Subject], progress: &(dyn Fn(JudgeProgress) + Sync)) -> Tally {
        let (next, mut tally) = (AtomicUsize::new(0), Tally::default());
        tally.progress.total = subjects.len() as u32;
        progress(tally.progress.clone());
        // Saved verdicts come first, so that no budget or outage keeps them back.
        // Runs that the provider has refused before come last, or they could stop every batch at its start.
        let mut order = Vec::from_iter(subjects.iter().enumerate());
        order.sort_by_key(|(_, it)| {
            (self.judge.cached(it.number).is_none(), self.judge.unanswered.contains(&it.number))
        });
        let tally = Mutex::new(tally);
        let work = || {
            while locked(&tally).stopped.is_none()
                && let Some((place, subject)) = order.get(next.fetch_add(1, Ordering::Relaxed))
            {
                let outcome =
                    self.judge_one(subject).unwrap_or_else(|error| JudgeAttempt::Stopped(error.message));
                let mut tally = locked(&tally);
                tally.add(*place, subject, outcome);
                tally.progress.spent = self.meter.spent();
                progress(tally.progress.clone());
            }
        };
        std::thread::scope(|scope| {
            for _ in 0..self.judge.budget.concurrency.clamp(1, MOST_WORKERS) {
                scope.spawn(work);
            }
        });
        let mut tally = std::mem::take(&mut *locked(&tally));
        tally.stopped = self.meter.unpriced().or(tally.stopped);
        tally.runs.sort_by_key(|(place, _)| *place);
        tally
    }

    fn judge_one(&self, subject: &Subject) -> Result<JudgeAttempt> {
        if self.meter.cancel().was_asked() {
            return Ok(JudgeAttempt::from(Refusal::Cancelled));
        }
        let earlier_trial = self.judge.saved.get(&subject.number).is_some_and(|saved| saved.in_trial);
        let in_trial = earlier_trial || self.purpose == Purpose::Trial;
        if let Some(saved) = self.judge.cached(subject.number) {
            if in_trial != saved.in_trial || saved.verdict.asked.is_none() {
                let mut verdict = saved.verdict.clone();
                verdict.asked.get_or_insert_with(|| self.judge.asked(&subject.id, None));
                self.save(subject, saved.state.clone(), &verdict, in_trial)?;
            }
            self.keep(subject, &saved.verdict)?;
            return Ok(JudgeAttempt::Cached(saved.verdict.clone()));
        }
        let loaded = match self.lab.study.load(&subject.id) {
            Ok(loaded) => loaded,
            Err(error) => return Ok(JudgeAttempt::Skipped(error.message)),
        };
        let (messages, shortened) = self.judge.prompt(&self.lab.without_credentials(&loaded));
        let model = Priced { model: self.model, price: self.judge.price.clone() };
        let reply = match self.meter.complete(&model, &messages, &mut |_| {}) {
            Ok(reply) => reply,
            Err(refusal) => {
                // A call that was broken off is no fault of the provider's.
                let outcome = JudgeAttempt::from(self.meter.proceed().err().unwrap_or(refusal));
                if matches!(outcome, JudgeAttempt::ProviderFailed(_)) {
                    self.save(subject, UNANSWERED.into(), &Verdict::default(), in_trial)?;
                }
                return Ok(outcome);
            }
        };
        let read = match self.purpose {
            Purpose::Notes => notes::read(&reply, &loaded.run),
            Purpose::Trial | Purpose::Flags => reply::read(&reply, &loaded.run, &self.judge.rubric.codes),
        };
        let verdict = Verdict {
            error: read.as_ref().err().cloned(),
            suggestions: read.unwrap_or_default(),
            shortened,
            likely_input: tokens::likely_in(&messages),
            usage: reply.usage,
            dollars: reply.charge.dollars,
            asked: Some(self.judge.asked(&subject.id, Some(fathom_study::labels::now()))),
        };
        self.save(subject, state_of(loaded.summary.clone()), &verdict, in_trial)?;
        self.keep(subject, &verdict)?;
        Ok(JudgeAttempt::Replied(verdict))
    }

    fn save(&self, subject: &Subject, state: String, verdict: &Verdict, in_trial: bool) -> Result<()> {
        let verdict = serde_json::json!(verdict).to_string();
        let stored = StoredVerdict { run: subject.id.clone(), state, verdict, in_trial };
        Ok(self.lab.study.store().edits()?.put_verdict(&self.judge.key, &stored)?)
    }

    /// A reply that could not be read leaves the model's earlier flags as they are.
    fn keep(&self, subject: &Subject, verdict: &Verdict) -> Result<()> {
        match self.purpose {
            Purpose::Flags if verdict.error.is_none() => self.raise_flags(subject, verdict),
            Purpose::Notes => self.lab.keep_notes(&self.judge.model, &subject.id, verdict),
            Purpose::Trial | Purpose::Flags => Ok(()),
        }
    }

    fn raise_flags(&self, subject: &Subject, verdict: &Verdict) -> Result<()> {
        let flag = |it: &JudgeSuggestion| JudgeFlag {
            code: it.code.clone(),
            step: it.step.as_ref().map(ToString::to_string),
            quote: it.quote.clone().unwrap_or_default(),
            reason: it.reason.clone(),
        };
        let flags = Vec::from_iter(verdict.suggestions.iter().filter(|it| it.verified).map(flag));
        let (store, Judge { model, rubric, .. }) = (self.lab.study.store(), self.judge);
        let aliases = store.read(|reader| reader.aliases(&subject.id))?;
        let codes = Vec::from_iter(rubric.codes.iter().map(String::as_str));
        Ok(store.edits()?.set_judge_flags(model, &subject.id, &aliases, &codes, &flags)?)
    }
}

pub fn reason(refusal: Refusal) -> String {
    match refusal {
        Refusal::OutOfMoney(reason)
        | Refusal::OutOfTokens(reason)
        | Refusal::OverBudget(reason)
        | Refusal::Unpriced(reason) => reason,
        Refusal::Cancelled => "It was cancelled.".into(),
        Refusal::Failed(error) => error.message,
    }
}

impl From<Refusal> for JudgeAttempt {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Failed(error) => Self::ProviderFailed(error.message),
            refusal => Self::Stopped(reason(refusal)),
        }
    }
}

impl Tally {
    fn add(&mut self, place: usize, subject: &Subject, outcome: JudgeAttempt) {
        let cached = matches!(outcome, JudgeAttempt::Cached(_));
        match &outcome {
            JudgeAttempt::Replied(_) => self.errors_in_a_row = 0,
            JudgeAttempt::ProviderFailed(message) => {
                self.errors_in_a_row += 1;
                if self.errors_in_a_row == MOST_ERRORS_IN_A_ROW {
                    let reason =
                        format!("The provider failed {MOST_ERRORS_IN_A_ROW} times in a row. {message}");
                    self.stopped.get_or_insert(reason);
                }
            }
            _ => {}
        }
        let (suggestions, error, shortened) = match outcome {
            JudgeAttempt::Cached(it) | JudgeAttempt::Replied(it) => (it.suggestions, it.error, it.shortened),
            JudgeAttempt::Skipped(message) | JudgeAttempt::ProviderFailed(message) => {
                (Vec::new(), Some(message), false)
            }
            JudgeAttempt::Stopped(reason) => {
                self.stopped.get_or_insert(reason);
                return;
            }
        };
        let (progress, verified) = (&mut self.progress, suggestions.iter().filter(|it| it.verified).count());
        progress.done += 1;
        progress.cached += u32::from(cached);
        progress.failed += u32::from(error.is_some());
        progress.verified += verified as u32;
        progress.unverified += (suggestions.len() - verified) as u32;
        let (run, title) = (subject.id.clone(), subject.title.clone());
        self.runs.push((place, JudgedRun { run, title, cached, shortened, suggestions, error }));
    }
}
