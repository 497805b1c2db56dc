//! Which reviewed runs are a random sample of those that are counted.

use fathom_store::{Query, Reader, RunSet};

use super::queue::queues;
use crate::{Queue, QueueOrder, QueuePlan};

impl QueuePlan {
    pub fn is_drawn(&self) -> bool {
        matches!(self.order, QueueOrder::Random | QueueOrder::Stratified)
    }
}

/// The queues that shares are taken from, oldest first, and their runs. There may be none.
pub(super) fn of(
    reader: &Reader,
    typed: &str,
    is_counted: impl Fn(i64) -> bool,
    is_reviewed: impl Fn(i64) -> bool,
) -> fathom_store::Result<(Vec<Queue>, RunSet)> {
    let named = Vec::from_iter(Query::parse(typed)?.queues());
    let mut samples = Vec::new();
    for queue in queues(reader)?.into_iter().rev().filter(|it| named.is_empty() || named.contains(&it.number))
    {
        let drawn_from = queue.plan.query.trim();
        let is_of_all = drawn_from.is_empty() || drawn_from == typed.trim() || !named.is_empty();
        let is_fair = is_of_all || Query::parse(drawn_from).is_ok_and(|query| !query.picks_runs());
        if !is_fair || !(queue.plan.is_drawn() || (is_of_all && named.is_empty())) {
            continue;
        }
        let members = reader.queue_members(queue.number)?;
        let first_gap = members.iter().position(|run| run.is_some_and(|run| !is_reviewed(run)));
        let holds_every_run = queue.plan.size.is_none_or(|size| queue.total < size);
        let length = match (queue.plan.is_drawn(), holds_every_run, first_gap) {
            (true, false, _) | (_, true, None) => members.len(),
            // Hand-picked runs are in it too, so it is a sample only as far as it has been worked through.
            (true, true, Some(gap)) => gap.max(queue.position as usize + 1),
            (false, ..) => 0,
        };
        let runs = Vec::from_iter(members.into_iter().take(length).flatten());
        if runs.iter().any(|run| is_counted(*run) && is_reviewed(*run)) {
            samples.push((queue, runs, is_of_all));
        }
    }
    // A finished queue of every run does as well as a sample. Without a sample it changes nothing.
    if !samples.iter().any(|(queue, ..)| queue.plan.is_drawn()) {
        samples.clear();
    }
    // A sample of some runs would tilt a sample of all.
    let has_one_of_all = samples.iter().any(|(.., is_of_all)| *is_of_all);
    samples.retain(|(.., is_of_all)| *is_of_all == has_one_of_all);
    let runs = samples.iter().flat_map(|(_, runs, _)| runs).copied().collect();
    Ok((samples.into_iter().map(|(queue, ..)| queue).collect(), runs))
}
