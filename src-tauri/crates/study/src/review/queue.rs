//! Queues of runs to review.

use std::collections::{HashMap, HashSet};

use fathom_store::StoredQueue;
use fathom_trace::{Key, Trial};

use crate::experiment::within;
use crate::labels::now;
use crate::{Error, Page, Queue, QueueOrder, QueuePlan, QueueRun, Result, Study};

impl Study {
    pub fn start_queue(&self, plan: &QueuePlan) -> Result<Queue> {
        let [selection, flagged] = self.select([&plan.query, &within(&plan.query, "flag:any")])?;
        let flagged: HashSet<_> = flagged.trials().iter().map(|trial| trial.number).collect();
        let (mut trials, seed) = (selection.trials(), plan.seed.to_string());
        // A hash of the id, so that no draw depends on the order of import.
        let shuffle =
            |trials: &mut Vec<&Trial>, salt| trials.sort_by_cached_key(|it| Key::of(&[salt, &seed, &it.id]));
        match plan.order {
            QueueOrder::All => trials.sort_by_key(|it| (it.sample, selection.experiment.condition_of(it))),
            QueueOrder::Random => shuffle(&mut trials, "draw"),
            QueueOrder::Stratified => {
                shuffle(&mut trials, "draw");
                let mut drawn: HashMap<usize, usize> = HashMap::new();
                trials.sort_by_cached_key(|trial| {
                    *drawn
                        .entry(selection.experiment.condition_of(trial))
                        .and_modify(|count| *count += 1)
                        .or_default()
                });
            }
            QueueOrder::FlaggedFirst => trials.sort_by_key(|trial| !flagged.contains(&trial.number)),
        }
        trials.truncate(plan.size.map_or(usize::MAX, |size| size as usize));
        if plan.blind {
            shuffle(&mut trials, "blind");
        }
        if trials.is_empty() {
            return Err(Error::not_found("No run matches, so there is nothing to review."));
        }
        let runs: Vec<_> = trials.iter().map(|trial| trial.id.as_str()).collect();
        self.queue(self.store.edits()?.add_queue(plan, &runs, &now())?)
    }

    /// Newest first.
    pub fn queues(&self) -> Result<Vec<Queue>> {
        let author = self.author(None)?;
        let view = |StoredQueue { number, plan, position, created, total, reviewed }| Queue {
            number,
            plan,
            position,
            total,
            reviewed,
            created,
        };
        Ok(self.store.read(|reader| reader.queues(&author))?.into_iter().map(view).collect())
    }

    pub fn queue(&self, number: u32) -> Result<Queue> {
        let found = self.queues()?.into_iter().find(|queue| queue.number == number);
        found.ok_or_else(|| Error::not_found("This review queue is no longer in the study."))
    }

    pub fn queue_runs(&self, number: u32, page: Page) -> Result<Vec<QueueRun>> {
        let author = self.author(None)?;
        let runs = self.store.read(|reader| reader.queue_runs(number, &author, page))?;
        Ok(runs.into_iter().map(|(run, is_reviewed)| QueueRun { run, is_reviewed }).collect())
    }

    /// The next position that the user has not reviewed, going round to the start; None if there is no other.
    pub fn next_in_queue(&self, number: u32, after: u32) -> Result<Option<u32>> {
        let author = self.author(None)?;
        Ok(self.store.read(|reader| reader.next_in_queue(number, &author, after))?)
    }

    /// Remembers where the user is.
    pub fn move_queue(&self, number: u32, position: u32) -> Result<()> {
        Ok(self.store.edits()?.move_queue(number, position)?)
    }

    /// Its labels stay.
    pub fn remove_queue(&self, number: u32) -> Result<()> {
        Ok(self.store.edits()?.remove_queue(number)?)
    }
}
