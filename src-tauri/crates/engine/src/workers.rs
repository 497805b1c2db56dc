//! Threads that a whole tree of runs shares, so that nesting does not multiply them.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

pub struct WorkerPool {
    limit: usize,
    busy: AtomicUsize,
}

impl WorkerPool {
    /// Enough for `workers` at a time, counting the caller's own thread.
    pub fn for_workers(workers: usize) -> Self {
        Self { limit: workers.saturating_sub(1), busy: AtomicUsize::new(0) }
    }

    /// Maps `items` in order, up to the first that is reached once `may_begin` is false.
    /// The calling thread works too, so that nobody ever waits for a thread.
    pub fn map<T: Send, R: Send>(
        &self,
        items: Vec<T>,
        may_begin: impl Fn() -> bool + Sync,
        work: impl Fn(usize, T) -> R + Sync,
    ) -> Vec<R> {
        let helpful = items.len().saturating_sub(1);
        let (queue, done) = (Mutex::new(items.into_iter().enumerate()), Mutex::new(Vec::new()));
        let next = || may_begin().then(|| queue.lock().ok()?.next()).flatten();
        let drain = || {
            while let Some((index, item)) = next() {
                let result = work(index, item);
                done.lock().expect("a push does not panic").push((index, result));
            }
        };
        std::thread::scope(|scope| {
            for _ in (0..helpful).take_while(|_| self.take()) {
                scope.spawn(|| {
                    drain();
                    self.busy.fetch_sub(1, Ordering::Relaxed);
                });
            }
            drain();
        });
        let mut done = done.into_inner().expect("a push does not panic");
        done.sort_by_key(|(index, _)| *index);
        done.into_iter().map(|(_, result)| result).collect()
    }

    fn take(&self) -> bool {
        self.busy
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |busy| {
                (busy < self.limit).then_some(busy + 1)
            })
            .is_ok()
    }
}
