//! Works through a sweep's waiting runs, several at a time.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};

use fathom_analysis::stats::{Successes, next_probe};
use fathom_engine::Sandbox;
use fathom_store::{StoredSweep, WaitingRun};
use fathom_study::load::locked;
use fathom_study::{Error, ErrorCode, Result};
use fathom_trace::{Cancel, Ending, RunSummary};

use super::attempt::{Attempt, STOPPED, Shared};
use super::slots::{self, MOST_RUNS, Slot};
use super::totals::Allowance;
use super::{Stored, context_fingerprint};
use crate::rerun::LogFile;
use crate::rerun::job::checked;
use crate::{Design, Lab, RerunEvent, Sweep, SweepEvent, SweepPlan, SweepTotals};

const MOST_FAILURES_IN_A_ROW: u32 = 3;

impl Lab {
    /// Runs what is waiting, and returns when nothing is or the sweep has paused.
    pub fn run_sweep(
        &self,
        number: u32,
        api_key: Option<&str>,
        totals: SweepTotals,
        sandbox: &dyn Sandbox,
        events: &(dyn Fn(SweepEvent) + Sync),
        cancel: &Cancel,
    ) -> Result<Sweep> {
        // Before a lock file is made for a sweep that does not exist.
        self.stored_sweep(number)?;
        let lock = self.lock_sweep(number)?;
        let (so_far, StoredSweep { plan: mut stored, dollars, .. }) =
            (self.sweep(number)?, self.stored_sweep(number)?);
        stored.plan.set_totals(totals)?;
        stored.used.tokens = so_far.tokens;
        if let Some(more) = totals.more_forks {
            self.add_forks(&so_far, &mut stored, more)?;
        }
        self.study.store().edits()?.update_sweep(number, &stored, None)?;
        let by_step = self.forks_by_step(number, &stored.forks)?;
        let shared = Shared {
            lab: self,
            number,
            plan: stored.plan.clone(),
            stored: Mutex::new(stored),
            api_key,
            sandbox,
            cancel,
        };
        let work = Work {
            shared: &shared,
            uncounted_dollars: so_far.dollars.map(|all| all - dollars.unwrap_or_default()),
            under_way: BTreeMap::new(),
            by_step,
            has_succeeded: false,
            failures: 0,
            stop: None,
            unstarted: None,
        };
        let ended = work.all(events);
        let reason = ended.as_ref().map_or_else(|error| Some(error.message.as_str()), Option::as_deref);
        self.study.store().edits()?.update_sweep(number, &self.stored_sweep(number)?.plan, reason)?;
        drop(lock);
        let sweep = ended.and_then(|_| self.sweep(number))?;
        if sweep.plan.pins_step
            && sweep.waiting == 0
            && sweep.bisection.as_ref().is_some_and(|it| it.decisive_step.is_some())
        {
            self.pin_decisive_step(number)?;
        }
        Ok(sweep)
    }

    fn add_forks(&self, sweep: &Sweep, stored: &mut Stored, more: u32) -> Result<()> {
        let bisection =
            sweep.bisection.as_ref().ok_or_else(|| Error::bad_input("Only a bisection takes more forks."))?;
        checked("number of further forks", more, 1..=MOST_RUNS as u32 - sweep.total)?;
        let slots =
            slots::in_order(std::slice::from_ref(&bisection.run), &slots::conditions(&stored.plan)?, more);
        stored.plan.repeats += more;
        Ok(self.study.store().edits()?.add_sweep_runs(sweep.number, &slots)?)
    }
}

/// Decides which run begins when. Each runs in a thread of its own.
struct Work<'a> {
    shared: &'a Shared<'a>,
    /// What its logs show beyond the sweep's own count.
    uncounted_dollars: Option<f64>,
    /// By position.
    under_way: BTreeMap<u32, (Slot, Allowance)>,
    /// Of a bisection: the forks from each step.
    by_step: Vec<Successes>,
    has_succeeded: bool,
    failures: u32,
    /// Why no more runs begin.
    stop: Option<Result<String>>,
    /// Why some run is still waiting, though the sweep went on.
    unstarted: Option<String>,
}

/// A run's position, and how it went.
type News = (u32, Result<Attempt>);

impl Work<'_> {
    /// Why runs are still waiting, if any are.
    fn all(mut self, events: &(dyn Fn(SweepEvent) + Sync)) -> Result<Option<String>> {
        let (shared, watched, (sender, news)) = (self.shared, AtomicU32::new(0), mpsc::channel());
        let queue = shared.lab.study.store().read(|reader| reader.waiting_runs::<Slot>(shared.number))?;
        std::thread::scope(|scope| {
            for waiting in queue {
                if let Some(run) = self.finished_before(&waiting) {
                    self.settle(waiting.position, &waiting.slot, Ok(Attempt::Done(Box::new(run))));
                    continue;
                }
                let Some((so_far, allowance)) = self.wait_for_room(&news) else { break };
                let (position, slot) = (waiting.position, self.filled_in(waiting.slot));
                self.under_way.insert(position, (slot.clone(), allowance));
                let thread = Thread { shared, position, events, watched: &watched, sender: sender.clone() };
                scope.spawn(move || thread.run(&slot, allowance, so_far));
            }
            while !self.under_way.is_empty() {
                self.hear(news.recv().ok());
            }
        });
        self.stop.transpose().map(|stop| stop.or(self.unstarted))
    }

    /// None if no more runs are to begin.
    fn wait_for_room(&mut self, news: &Receiver<News>) -> Option<(Sweep, Allowance)> {
        loop {
            news.try_iter().for_each(|it| self.hear(Some(it)));
            if self.shared.cancel.is_cancelled() {
                self.stop.get_or_insert(Ok(STOPPED.to_owned()));
            }
            if self.stop.is_some() {
                return None;
            }
            match self.room() {
                Ok(Some(room)) => return Some(room),
                Ok(None) if self.stop.is_none() => self.hear(news.recv().ok()),
                Ok(None) => {}
                Err(error) => self.stop = Some(Err(error)),
            }
        }
    }

    fn room(&mut self) -> Result<Option<(Sweep, Allowance)>> {
        let Shared { lab, number, plan, .. } = self.shared;
        let (budget, stored) = (plan.budget(), locked(&self.shared.stored).clone());
        let most = plan.parallel.unwrap_or(SweepPlan::DEFAULT_PARALLEL).min(budget.concurrency) as usize;
        // A run goes alone until one has shown that the server answers, and says what a limit in dollars needs.
        let is_steady = self.has_succeeded && self.failures == 0;
        if self.under_way.len() >= if is_steady { most } else { 1 } {
            return Ok(None);
        }
        if context_fingerprint(lab.study.files(), plan)? != stored.context {
            return Err(Error::bad_input(
                "The context file has changed since the sweep began. Restore it, or start another.",
            ));
        }
        let mut so_far = lab.stored_sweep(*number)?;
        so_far.dollars =
            so_far.dollars.into_iter().chain(self.uncounted_dollars).reduce(|sum, more| sum + more);
        let (dearest, so_far) = (so_far.dearest, lab.described(so_far)?);
        if let Some(shortage) = so_far.shortage(dearest) {
            self.stop = self.under_way.is_empty().then_some(Ok(shortage));
            return Ok(None);
        }
        let held = Vec::from_iter(self.under_way.values().map(|(_, allowance)| *allowance));
        let places = (most - held.len()).min(so_far.waiting as usize - held.len()).max(1);
        Ok(so_far.allowance(&held, places, dearest).map(|allowance| (so_far, allowance)))
    }

    /// A bisection's fork gets its step only now, when the most is known.
    fn filled_in(&self, slot: Slot) -> Slot {
        if self.shared.plan.design != Design::Bisection {
            return slot;
        }
        let steps = self.under_way.values().filter_map(|(slot, _)| slot.condition.from_step);
        let index = next_probe(&self.by_step, &Vec::from_iter(steps.map(|step| step as usize - 1)));
        Slot { condition: slot.condition.forked_at(index as u32 + 1), ..slot }
    }

    fn hear(&mut self, news: Option<News>) {
        if let Some((position, attempt)) = news
            && let Some((slot, _)) = self.under_way.remove(&position)
        {
            self.settle(position, &slot, attempt);
        }
    }

    fn settle(&mut self, position: u32, slot: &Slot, attempt: Result<Attempt>) {
        if let Some(stop) = attempt.and_then(|attempt| self.record(position, slot, attempt)).transpose() {
            self.stop.get_or_insert(stop);
        }
    }

    /// Gives the reason to stop, if this is one.
    fn record(&mut self, position: u32, slot: &Slot, attempt: Attempt) -> Result<Option<String>> {
        let Shared { lab, number, .. } = self.shared;
        let save = |run: Option<&str>, refusal: Option<&str>| {
            lab.study.store().edits()?.settle_sweep_run(*number, position, run, refusal)
        };
        match attempt {
            Attempt::Done(run) => {
                save(Some(&run.id), None)?;
                (self.failures, self.has_succeeded) = (0, true);
                if let Some((step, score)) = slot.condition.from_step.zip(run.score) {
                    let forks = &mut self.by_step[step as usize - 1];
                    *forks = [*forks, Successes::of(score)].into_iter().sum();
                }
            }
            Attempt::Refused(reason) => save(None, Some(&reason))?,
            Attempt::Paused(reason) => return Ok(Some(reason)),
            Attempt::Failed { run, reason } => {
                save(run.as_deref(), None)?;
                self.failures += 1;
                if self.failures >= MOST_FAILURES_IN_A_ROW {
                    return Ok(Some(format!("{} runs in a row failed. {reason}", self.failures)));
                }
                if run.is_none() {
                    self.unstarted = Some(format!("Some runs could not start. {reason}"));
                }
            }
        }
        Ok(None)
    }

    /// The process may have died between a run's end and the note of it.
    fn finished_before(&self, waiting: &WaitingRun<Slot>) -> Option<RunSummary> {
        let lab = self.shared.lab;
        let path = LogFile::path_of(lab.study.folder(), waiting.log.as_deref()?);
        path.exists()
            .then(|| lab.ingest.import(std::slice::from_ref(&path), &|_| {}, &Cancel::default()))?
            .ok()?;
        let run = lab.study.runs_in(&path).ok()?.pop()?;
        (!matches!(run.ending, Ending::Incomplete | Ending::Cancelled)).then_some(run)
    }
}

struct Thread<'a> {
    shared: &'a Shared<'a>,
    position: u32,
    events: &'a (dyn Fn(SweepEvent) + Sync),
    /// The position of the run that began last, whose progress is shown.
    watched: &'a AtomicU32,
    sender: Sender<News>,
}

impl Thread<'_> {
    fn run(self, slot: &Slot, allowance: Allowance, so_far: Sweep) {
        let begins = |sample: Option<&str>| {
            self.watched.store(self.position, Ordering::Relaxed);
            (self.events)(SweepEvent::Progress { sweep: Box::new(so_far), next: slot.name(sample) });
        };
        let forward = |event: RerunEvent| {
            let is_for_all = matches!(event, RerunEvent::Warning { .. } | RerunEvent::Finished { .. });
            if is_for_all || self.watched.load(Ordering::Relaxed) == self.position {
                (self.events)(SweepEvent::Run { event: Box::new(event) });
            }
        };
        // The sweep waits to hear of every run, even of one that panics.
        let attempt =
            AssertUnwindSafe(|| self.shared.attempt((self.position, slot), allowance, begins, &forward));
        let end = |attempt| drop(self.sender.send((self.position, attempt)));
        catch_unwind(attempt).map(end).unwrap_or_else(|panic| {
            end(Err(Error::new(ErrorCode::Failed, "A run of the sweep crashed.")));
            resume_unwind(panic)
        });
    }
}
