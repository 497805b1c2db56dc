//! Runs a job into a log that can be read while it grows, and imports it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use fathom_demo::Script;
use fathom_engine::{Event, Job, RunEnd, RunResources};
use fathom_study::load::{LiveLog, locked};
use fathom_study::{Error, ErrorCode, Result};
use fathom_trace::{Cancel, RunSummary};

use super::LogFile;
use crate::{Lab, RerunEvent};

impl Lab {
    /// The run is stored however it ends, unless no model ever replied: that is an error.
    pub fn perform(
        &self,
        job: Job,
        resources: &RunResources,
        warnings: Vec<String>,
        events: &(dyn Fn(RerunEvent) + Sync),
        cancel: &Cancel,
    ) -> Result<RunSummary> {
        self.study.store().check_writable()?;
        self.perform_into(
            LogFile::create(self.study.folder(), "")?,
            &job,
            resources,
            warnings,
            events,
            cancel,
        )?
        .into_run()
    }

    pub(super) fn perform_into(
        &self,
        log: LogFile,
        job: &Job,
        resources: &RunResources,
        mut warnings: Vec<String>,
        events: &(dyn Fn(RerunEvent) + Sync),
        cancel: &Cancel,
    ) -> Result<Performed> {
        let live = Live { lab: self, id: format!("live-{}", log.name()) };
        let is_demo = Script::named(job.dataset.as_deref(), job.sample_id.as_deref()).is_some();
        let log = Mutex::new(log);
        let mut write_line = |line: &str| {
            let is_first = {
                let mut log = locked(&log);
                log.append(line)?;
                self.study.set_live(&live.id, Some(LiveLog { bytes: log.text().as_bytes().into(), is_demo }));
                log.line_count() == 1
            };
            if is_first {
                events(RerunEvent::Started { live_id: live.id.clone() });
                warnings.drain(..).for_each(|text| events(RerunEvent::Warning { text }));
            } else {
                events(RerunEvent::StepLogged);
            }
            Ok(())
        };
        let (has_replies, unpriced) = (AtomicBool::new(false), OnceLock::new());
        let forward = |event| match event {
            Event::Activity { step, text } => events(RerunEvent::Activity { step, text }),
            Event::Writing { step, text } => events(RerunEvent::Writing { step, text }),
            Event::Status(status) => {
                has_replies.fetch_or(status.spent.calls > 0, Ordering::Relaxed);
                events(RerunEvent::Status { status });
            }
            // It matters only after a kill, and a full disk will stop the log itself.
            Event::Paid(call) => drop(locked(&log).note_paid(&call)),
            Event::Unpriced(reason) => drop(unpriced.set(reason)),
            Event::Warning(text) => events(RerunEvent::Warning { text }),
        };
        let outcome = fathom_engine::run(job, resources, &mut write_line, &forward, cancel)?;

        let (log, unpriced) =
            (log.into_inner().unwrap_or_else(PoisonError::into_inner), unpriced.into_inner());
        let has_edit = job.fork.as_ref().is_some_and(|fork| fork.edited.is_some());
        if outcome.answer.is_none() && outcome.detail.is_some() && !has_replies.into_inner() && !has_edit {
            log.discard()?;
            return Ok(Performed { outcome, run: None, unpriced });
        }
        let path = log.finish()?;
        self.ingest.import(std::slice::from_ref(&path), &|_| {}, &Cancel::default())?;
        let unread = || format!("The run was saved as {}, but could not be imported.", path.display());
        let run = self.study.runs_in(&path)?.pop().ok_or_else(|| Error::new(ErrorCode::Failed, unread()))?;
        if let Some(detail) = outcome.detail.as_ref().filter(|_| unpriced.is_none()) {
            events(RerunEvent::Warning { text: format!("The run stopped early. {detail}") });
        }
        events(RerunEvent::Finished { run: run.clone() });
        Ok(Performed { outcome, run: Some(run), unpriced })
    }
}

pub(super) struct Performed {
    pub outcome: RunEnd,
    /// None if no model ever replied.
    pub run: Option<RunSummary>,
    /// Why the limit in dollars that the user gave could not be held.
    pub unpriced: Option<String>,
}

impl Performed {
    pub fn into_run(self) -> Result<RunSummary> {
        match (self.run, self.unpriced) {
            (None, _) => Err(Error::new(ErrorCode::Failed, self.outcome.detail.unwrap_or_default())),
            (Some(run), Some(reason)) => {
                Err(Error::bad_input(format!("{reason} The work so far is kept as run {}.", run.id)))
            }
            (Some(run), None) => Ok(run),
        }
    }
}

/// Forgets the live run on every way out.
struct Live<'a> {
    lab: &'a Lab,
    id: String,
}

impl Drop for Live<'_> {
    fn drop(&mut self) {
        self.lab.study.set_live(&self.id, None);
    }
}
