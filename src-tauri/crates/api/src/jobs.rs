//! Long work: each piece has an id, reports its progress as events, and can be cancelled.

use std::cell::Cell;
use std::collections::VecDeque;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde::Serialize;
use specta::Type;

use crate::events::Events;
use crate::trace::Cancel;
use crate::{Error, ErrorCode, Event, ImportProgress, Json, Result, locked};

/// A page fetches a result as soon as it hears of it, or after it has reconnected.
const RESULTS_KEPT: usize = 32;
/// Thousands of events a second would stall a page.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(80);

#[derive(Debug, Clone, Serialize, Type)]
pub(crate) struct RunningJob {
    pub id: String,
    pub command: String,
}

/// What a command holds of its own job.
pub(crate) struct Job<Progress> {
    pub id: String,
    pub cancel: Cancel,
    events: Arc<Events>,
    progress: PhantomData<fn(Progress)>,
}

impl Job<()> {
    pub fn reporting<Progress>(self) -> Job<Progress> {
        Job { id: self.id, cancel: self.cancel, events: self.events, progress: PhantomData }
    }
}

impl<Progress: Serialize> Job<Progress> {
    pub fn report(&self, progress: Progress) {
        if let Ok(progress) = Json::of(&progress) {
            self.events.send(&Event::Progress { job: self.id.clone(), progress });
        }
    }
}

impl Job<ImportProgress> {
    /// Reports the start of each phase, and then only now and again.
    pub fn throttled(&self) -> impl Fn(ImportProgress) {
        let last = Cell::new(None);
        move |progress| {
            let is_due =
                |(phase, sent): (_, Instant)| phase != progress.phase || sent.elapsed() >= PROGRESS_INTERVAL;
            if last.get().is_none_or(is_due) {
                last.set(Some((progress.phase, Instant::now())));
                self.report(progress);
            }
        }
    }
}

#[derive(Default)]
pub(crate) struct Jobs {
    made: AtomicU64,
    running: Mutex<Vec<(RunningJob, Cancel)>>,
    results: Mutex<VecDeque<(String, Result<Json>)>>,
}

impl Jobs {
    /// A job that is not yet listed. It gets an id if the caller chose none.
    pub fn make(&self, id: Option<String>, events: &Arc<Events>) -> Job<()> {
        let id = id.unwrap_or_else(|| format!("call-{}", self.made.fetch_add(1, Ordering::Relaxed)));
        Job { id, cancel: Cancel::default(), events: events.clone(), progress: PhantomData }
    }

    pub fn begin(&self, job: &Job<()>, command: &str) -> Result<()> {
        let mut running = locked(&self.running);
        if running.iter().any(|(other, _)| other.id == job.id) {
            return Err(Error::new(ErrorCode::BadInput, format!("The job {} is running already.", job.id)));
        }
        locked(&self.results).retain(|(id, _)| *id != job.id);
        running.push((RunningJob { id: job.id.clone(), command: command.into() }, job.cancel.clone()));
        Ok(())
    }

    pub fn end(&self, id: &str, result: Result<Json>) {
        let (mut running, mut results) = (locked(&self.running), locked(&self.results));
        results.truncate(RESULTS_KEPT - 1);
        results.push_front((id.into(), result));
        running.retain(|(job, _)| job.id != id);
    }

    pub fn running(&self) -> Vec<RunningJob> {
        locked(&self.running).iter().map(|(job, _)| job.clone()).collect()
    }

    pub fn cancel(&self, is_meant: impl Fn(&RunningJob) -> bool) {
        locked(&self.running).iter().filter(|(job, _)| is_meant(job)).for_each(|(_, cancel)| cancel.cancel());
    }

    pub fn result(&self, id: &str) -> Result<Json> {
        match locked(&self.results).iter().find(|(ended, _)| ended == id) {
            Some((_, result)) => result.clone(),
            None => Err(Error::new(ErrorCode::NotFound, format!("No job {id} has ended lately."))),
        }
    }
}
