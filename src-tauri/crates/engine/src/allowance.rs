//! How many sub-calls a tree may make, and how many at a time.

use std::sync::atomic::{AtomicUsize, Ordering};

use fathom_trace::text::counted;

use crate::workers::WorkerPool;
use crate::{Budget, Limits};

const NESTED_RUNS_AT_A_TIME: usize = 4;

/// What the tree's sub-calls have used.
pub struct Allowance {
    calls: AtomicUsize,
    bytes: AtomicUsize,
    pub for_plain_calls: WorkerPool,
    pub for_nested_runs: WorkerPool,
}

impl Allowance {
    pub fn new(budget: &Budget) -> Self {
        let workers = budget.concurrency as usize;
        Self {
            calls: AtomicUsize::new(0),
            bytes: AtomicUsize::new(0),
            for_plain_calls: WorkerPool::for_workers(workers),
            for_nested_runs: WorkerPool::for_workers(workers.min(NESTED_RUNS_AT_A_TIME)),
        }
    }

    /// A batch that does not fit is refused whole, as nobody would read the replies to a part of it.
    pub fn spend(&self, calls: usize, bytes: usize, limits: &Limits) -> Result<(), String> {
        let take = |used: &AtomicUsize, more: usize, limit: usize| {
            let within = |used: usize| Some(used + more).filter(|sum| *sum <= limit);
            used.fetch_update(Ordering::Relaxed, Ordering::Relaxed, within).map_err(|used| used + more)
        };
        take(&self.calls, calls, limits.sub_calls).map_err(|asked| {
            format!(
                "It asked for {} in all, and the limit is {}.",
                counted(asked, "sub-call"),
                limits.sub_calls
            )
        })?;
        take(&self.bytes, bytes, limits.sub_call_bytes).map(drop).map_err(|_| {
            format!("The sub-calls' prompts passed the limit of {}.", counted(limits.sub_call_bytes, "byte"))
        })
    }
}
