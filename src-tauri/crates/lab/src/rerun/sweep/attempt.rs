//! Makes one run of a sweep, and charges each of its calls to the sweep.

use std::sync::Mutex;

use fathom_engine::{Sandbox, Spent};
use fathom_study::Result;
use fathom_study::load::locked;
use fathom_trace::{Cancel, Ending, Loss, RunSummary};

use super::slots::{self, Slot};
use super::totals::Allowance;
use super::{Stored, log_prefix};
use crate::rerun::LogFile;
use crate::rerun::perform::Performed;
use crate::{Lab, RerunEvent, SweepPlan};

pub const STOPPED: &str = "It was stopped.";

/// What all runs of a sweep share.
pub struct Shared<'a> {
    pub lab: &'a Lab,
    pub number: u32,
    pub plan: SweepPlan,
    /// As last saved, with the tokens used.
    pub stored: Mutex<Stored>,
    pub api_key: Option<&'a str>,
    pub sandbox: &'a dyn Sandbox,
    pub cancel: &'a Cancel,
}

pub enum Attempt {
    Done(Box<RunSummary>),
    /// The provider failed. The run is tried again when the sweep is resumed, unless it left a log.
    Failed {
        run: Option<String>,
        reason: String,
    },
    /// It would go the same way another time.
    Refused(String),
    Paused(String),
}

impl Shared<'_> {
    /// `begins` is given the sample's id once the run is sure to start.
    pub fn attempt(
        &self,
        (position, slot): (u32, &Slot),
        allowance: Allowance,
        begins: impl FnOnce(Option<&str>),
        events: &(dyn Fn(RerunEvent) + Sync),
    ) -> Result<Attempt> {
        let lab = self.lab;
        let prepared = lab.original(&slot.original).and_then(|original| {
            let request = slots::request(&self.plan, &original, slot.condition, self.api_key);
            Ok((lab.prepare(&original, &request)?, request, original))
        });
        let (mut prepared, request, original) = match prepared {
            Ok(prepared) => prepared,
            Err(error) => return Ok(Attempt::Refused(error.message)),
        };
        let models = lab.connect_models(&request, &original, &prepared)?;
        if let Err(error) = models.check_fit(&prepared.job) {
            return Ok(Attempt::Refused(error.message));
        }
        allowance.impose_on(&mut prepared.job);
        begins(prepared.job.sample_id.as_deref());

        let log = LogFile::create(lab.study.folder(), &log_prefix(self.number))?;
        let edits = lab.study.store().edits()?;
        edits.begin_sweep_run(self.number, position, slot, log.name())?;
        let account = Mutex::new((edits, Spent::default()));
        // A charge that fails is made with the next.
        let charge = |now: Spent| -> Result<()> {
            let (edits, charged) = &mut *locked(&account);
            if now.calls > charged.calls {
                let mut stored = locked(&self.stored);
                let mut next = stored.clone();
                let dollars = next.used.add(*charged, now);
                edits.charge_sweep_run(self.number, position, dollars, &next)?;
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
            events(event);
        };
        let resources = models.resources(self.sandbox);
        let made = lab.perform_into(log, &prepared.job, &resources, Vec::new(), &forward, self.cancel);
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
                Attempt::Done(Box::new(run))
            }
            (.., run) => Attempt::Failed { run: run.map(|run| run.id), reason },
        })
    }
}
