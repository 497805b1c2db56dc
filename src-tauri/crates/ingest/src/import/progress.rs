//! Tells the user how far an import is, and notices when they cancel it.

use std::cell::Cell;
use std::time::{Duration, Instant};

use fathom_study::{Error, ErrorCode, Result};
use fathom_trace::Cancel;

use crate::{ImportPhase, ImportProgress};

const INTERVAL: Duration = Duration::from_millis(80);

pub struct Progress<'a> {
    tell: &'a dyn Fn(ImportProgress),
    cancel: &'a Cancel,
    last_report: Cell<Option<(ImportPhase, Instant)>>,
}

impl<'a> Progress<'a> {
    pub fn new(tell: &'a dyn Fn(ImportProgress), cancel: &'a Cancel) -> Self {
        Self { tell, cancel, last_report: Cell::new(None) }
    }

    /// May be called as often as is handy. Fails once the import is cancelled.
    pub fn report(&self, phase: ImportPhase, path: Option<&str>, done: u64, total: u64) -> Result<()> {
        if self.last_report.get().is_none_or(|(last, at)| last != phase || at.elapsed() >= INTERVAL) {
            self.last_report.set(Some((phase, Instant::now())));
            (self.tell)(ImportProgress { phase, path: path.map(Into::into), done: done.min(total), total });
        }
        if self.cancel.is_cancelled() {
            Err(Error::new(ErrorCode::Failed, "The import was cancelled."))
        } else {
            Ok(())
        }
    }
}
