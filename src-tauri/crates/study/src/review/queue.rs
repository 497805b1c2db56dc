//! Queues of runs to review.

use std::collections::{HashMap, HashSet};

use fathom_store::{Query, Reader, RunSet, StoredQueue};
use fathom_trace::{Key, Trial};

use super::runs_to_recheck;
use crate::experiment::within;
use crate::labels::{now, user};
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
        Ok(self.store.read(queues)?)
    }

    pub fn queue(&self, number: u32) -> Result<Queue> {
        let found = self.queues()?.into_iter().find(|queue| queue.number == number);
        found.ok_or_else(|| Error::not_found("This review queue is no longer in the study."))
    }

    pub fn queue_runs(&self, number: u32, page: Page) -> Result<Vec<QueueRun>> {
        let runs = self
            .store
            .read(|reader| reader.queue_runs(number, &user(reader)?, &unfinished(reader, number)?, page))?;
        Ok(runs.into_iter().map(|(run, is_reviewed)| QueueRun { run, is_reviewed }).collect())
    }

    /// The next position that the user has not reviewed, going round to the start; None if there is no other.
    pub fn next_in_queue(&self, number: u32, after: u32) -> Result<Option<u32>> {
        Ok(self.store.read(|reader| {
            reader.next_in_queue(number, &user(reader)?, &unfinished(reader, number)?, after)
        })?)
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

pub(super) fn queues(reader: &Reader) -> fathom_store::Result<Vec<Queue>> {
    let (author, mut queues) = (user(reader)?, Vec::new());
    for StoredQueue { number, plan, position, created, total, mut reviewed } in reader.queues(&author)? {
        let unfinished = unfinished(reader, number)?;
        if unfinished.count() > 0 {
            let runs = reader.queue_runs(number, &author, &unfinished, Page::ALL)?;
            reviewed = runs.iter().filter(|(_, is_reviewed)| *is_reviewed).count() as u32;
        }
        queues.push(Queue { number, plan, position, total, reviewed, created });
    }
    Ok(queues)
}

/// In a queue of `recheck:` runs, an earlier review does not finish a run.
fn unfinished(reader: &Reader, number: u32) -> fathom_store::Result<RunSet> {
    let query = reader.queue_plan::<QueuePlan>(number)?.and_then(|plan| Query::parse(&plan.query).ok());
    let mut runs = Vec::new();
    for code in query.iter().flat_map(Query::rechecks) {
        runs.extend(runs_to_recheck(reader, code)?.numbers());
    }
    Ok(runs.into_iter().collect())
}
