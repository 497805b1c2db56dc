//! Works through a sweep's waiting runs, one at a time.

use std::sync::Mutex;

use fathom_engine::{Sandbox, Spent};
use fathom_store::{StoredSweep, WaitingRun};
use fathom_study::load::locked;
use fathom_study::{Error, Result};
use fathom_trace::{Cancel, Ending, Loss, RunSummary};

use super::slots::{self, Slot};
use super::{Stored, context_fingerprint, log_prefix};
use crate::rerun::perform::Performed;
use crate::rerun::{LogFile, Prepared};
use crate::{Lab, RerunEvent, Sweep, SweepEvent, SweepTotals};

const MOST_FAILURES_IN_A_ROW: u32 = 3;
const STOPPED: &str = "It was stopped.";

struct Work<'a> {
    lab: &'a Lab,
    number: u32,
    stored: Stored,
    /// What its logs show beyond the sweep's own count.
    uncounted_dollars: Option<f64>,
    api_key: Option<&'a str>,
    sandbox: &'a dyn Sandbox,
    events: &'a (dyn Fn(SweepEvent) + Sync),
    cancel: &'a Cancel,
}

enum Attempt {
    Done(String),
    /// The provider failed. The run is tried again when the sweep is resumed, unless it left a log.
    Failed {
        run: Option<String>,
        reason: String,
    },
    /// It would go the same way another time.
    Refused(String),
    Paused(String),
}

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
        self.study.store().edits()?.update_sweep(number, &stored, None)?;
        let uncounted_dollars = so_far.dollars.map(|all| all - dollars.unwrap_or_default());
        let work = Work { lab: self, number, stored, uncounted_dollars, api_key, sandbox, events, cancel };
        let ended = work.all();
        let reason = ended.as_ref().map_or_else(|error| Some(error.message.as_str()), Option::as_deref);
        self.study.store().edits()?.update_sweep(number, &self.stored_sweep(number)?.plan, reason)?;
        drop(lock);
        ended.and_then(|_| self.sweep(number))
    }
}

impl Work<'_> {
    /// Why runs are still waiting, if any are.
    fn all(&self) -> Result<Option<String>> {
        let (store, mut failures, mut pause) = (self.lab.study.store(), 0, None);
        for waiting in store.read(|reader| reader.waiting_runs::<Slot>(self.number))? {
            let attempt = match self.finished_before(&waiting) {
                Some(run) => Attempt::Done(run.id),
                None => self.attempt(&waiting)?,
            };
            let settle = |run: Option<&str>, refusal: Option<&str>| {
                store.edits()?.settle_sweep_run(self.number, waiting.position, run, refusal)
            };
            match attempt {
                Attempt::Done(run) => {
                    settle(Some(&run), None)?;
                    failures = 0;
                }
                Attempt::Refused(reason) => settle(None, Some(&reason))?,
                Attempt::Paused(reason) => return Ok(Some(reason)),
                Attempt::Failed { run, reason } => {
                    settle(run.as_deref(), None)?;
                    failures += 1;
                    if failures == MOST_FAILURES_IN_A_ROW {
                        return Ok(Some(format!("{failures} runs in a row failed. {reason}")));
                    }
                    pause = run.is_none().then(|| format!("Some runs could not start. {reason}")).or(pause);
                }
            }
        }
        Ok(pause)
    }

    /// The process may have died between a run's end and the note of it.
    fn finished_before(&self, waiting: &WaitingRun<Slot>) -> Option<RunSummary> {
        let path = LogFile::path_of(self.lab.study.folder(), waiting.log.as_deref()?);
        path.exists()
            .then(|| self.lab.ingest.import(std::slice::from_ref(&path), &|_| {}, &Cancel::default()))?
            .ok()?;
        let run = self.lab.study.runs_in(&path).ok()?.pop()?;
        (!matches!(run.ending, Ending::Incomplete | Ending::Cancelled)).then_some(run)
    }

    fn attempt(&self, waiting: &WaitingRun<Slot>) -> Result<Attempt> {
        let (lab, plan, slot) = (self.lab, &self.stored.plan, &waiting.slot);
        if self.cancel.is_cancelled() {
            return Ok(Attempt::Paused(STOPPED.to_owned()));
        }
        if context_fingerprint(lab.study.files(), plan)? != self.stored.context {
            return Err(Error::bad_input(
                "The context file has changed since the sweep began. Restore it, or start another.",
            ));
        }
        let mut so_far = lab.stored_sweep(self.number)?;
        so_far.dollars =
            so_far.dollars.into_iter().chain(self.uncounted_dollars).reduce(|sum, more| sum + more);
        let (dearest, stored, so_far) = (so_far.dearest, so_far.plan.clone(), lab.described(so_far)?);
        if let Some(shortage) = so_far.shortage(dearest) {
            return Ok(Attempt::Paused(shortage));
        }
        let request = slots::request(plan, &slot.original, slot.condition, self.api_key);
        let prepared = lab
            .original(&slot.original)
            .and_then(|it| Ok((Prepared::new(lab.study.files(), &it, &request)?, it)));
        let (mut prepared, original) = match prepared {
            Ok(prepared) => prepared,
            Err(error) => return Ok(Attempt::Refused(error.message)),
        };
        let models = lab.connect_models(&request, &original, &prepared)?;
        if let Err(error) = models.check_fit(&prepared.job) {
            return Ok(Attempt::Refused(error.message));
        }
        so_far.share_with(&mut prepared.job);
        let next = slot.name(prepared.job.sample_id.as_deref());
        (self.events)(SweepEvent::Progress { sweep: Box::new(so_far), next });

        let log = LogFile::create(lab.study.folder(), &log_prefix(self.number))?;
        let edits = lab.study.store().edits()?;
        edits.begin_sweep_run(self.number, waiting.position, log.name())?;
        let account = Mutex::new((edits, stored, Spent::default()));
        // A charge that fails is made with the next.
        let charge = |now: Spent| -> Result<()> {
            let (edits, stored, charged) = &mut *locked(&account);
            if now.calls > charged.calls {
                let mut next = stored.clone();
                let dollars = next.used.add(*charged, now);
                edits.charge_sweep_run(self.number, waiting.position, dollars, &next)?;
                (*stored, *charged) = (next, now);
            }
            Ok(())
        };
        let spent = Mutex::new(Spent::default());
        let forward = |event: RerunEvent| {
            if let RerunEvent::Status { status } = &event {
                *locked(&spent) = status.spent;
                let _ = charge(status.spent);
            }
            (self.events)(SweepEvent::Run { event: Box::new(event) });
        };
        let cast = models.cast(self.sandbox);
        let made = lab.perform_into(log, &prepared.job, &cast, Vec::new(), &forward, self.cancel);
        charge(*locked(&spent))?;
        let Performed { outcome, run, unpriced } = match made {
            Ok(performed) => performed,
            Err(error) => return Ok(Attempt::Failed { run: None, reason: error.message }),
        };
        let reason =
            outcome.detail.unwrap_or_else(|| "The provider failed for some of its calls.".to_owned());
        Ok(match (unpriced, outcome.ending, run) {
            (Some(reason), ..) => Attempt::Paused(reason),
            (_, Ending::Cancelled, _) if self.cancel.is_cancelled() => Attempt::Paused(STOPPED.to_owned()),
            (_, Ending::Cancelled, _) => Attempt::Paused(format!("Its budget cut a run short. {reason}")),
            (_, ending, Some(run)) if ending != Ending::Error && run.lost != Some(Loss::Outage) => {
                Attempt::Done(run.id)
            }
            (.., run) => Attempt::Failed { run: run.map(|run| run.id), reason },
        })
    }
}
