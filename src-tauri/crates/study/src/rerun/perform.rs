//! Runs a job into a log that can be read while it grows, and imports it.

use std::sync::atomic::{AtomicBool, Ordering};

use fathom_engine::{Cast, Event, Job};
use fathom_trace::{Cancel, RunSummary};

use super::LogFile;
use crate::{Error, ErrorCode, RerunEvent, Result, Study};

impl Study {
    /// The run is stored however it ends, unless no model ever replied: that is an error.
    pub fn perform(
        &self,
        job: Job,
        cast: &Cast,
        warnings: Vec<String>,
        events: &(dyn Fn(RerunEvent) + Sync),
        cancel: &Cancel,
    ) -> Result<RunSummary> {
        self.store.check_writable()?;
        self.perform_into(LogFile::create(self.folder(), "")?, &job, cast, warnings, events, cancel)
    }

    pub(super) fn perform_into(
        &self,
        mut log: LogFile,
        job: &Job,
        cast: &Cast,
        mut warnings: Vec<String>,
        events: &(dyn Fn(RerunEvent) + Sync),
        cancel: &Cancel,
    ) -> Result<RunSummary> {
        let live = Live { study: self, id: format!("live-{}", log.name()) };
        let mut write_line = |line: &str| {
            log.append(line)?;
            self.set_live(&live.id, Some(log.text().as_bytes()));
            if log.line_count() == 1 {
                events(RerunEvent::Started { live_id: live.id.clone() });
                warnings.drain(..).for_each(|text| events(RerunEvent::Warning { text }));
            } else {
                events(RerunEvent::StepLogged);
            }
            Ok(())
        };
        let has_replies = AtomicBool::new(false);
        let forward = |event| match event {
            Event::Activity { step, text } => events(RerunEvent::Activity { step, text }),
            Event::Writing { step, text } => events(RerunEvent::Writing { step, text }),
            Event::Status(status) => {
                has_replies.fetch_or(status.spent.calls > 0, Ordering::Relaxed);
                events(RerunEvent::Status { status });
            }
            Event::Warning(text) => events(RerunEvent::Warning { text }),
        };
        let outcome = fathom_engine::run_with(job, cast, &mut write_line, &forward, cancel)?;

        let has_edit = job.fork.as_ref().is_some_and(|fork| fork.edited.is_some());
        if outcome.answer.is_none() && outcome.detail.is_some() && !has_replies.into_inner() && !has_edit {
            log.discard()?;
            return Err(Error::new(ErrorCode::Failed, outcome.detail.unwrap_or_default()));
        }
        let path = log.finish()?;
        self.import(std::slice::from_ref(&path), &|_| {}, &Cancel::default())?;
        let unread = || format!("The run was saved as {}, but could not be imported.", path.display());
        let run = self.runs_in(&path)?.pop().ok_or_else(|| Error::new(ErrorCode::Failed, unread()))?;
        if let Some(detail) = outcome.detail {
            events(RerunEvent::Warning { text: format!("The run stopped early. {detail}") });
        }
        events(RerunEvent::Finished { run: run.clone() });
        Ok(run)
    }
}

/// Forgets the live run on every way out.
struct Live<'a> {
    study: &'a Study,
    id: String,
}

impl Drop for Live<'_> {
    fn drop(&mut self) {
        self.study.set_live(&self.id, None);
    }
}
