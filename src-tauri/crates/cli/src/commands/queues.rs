//! `fathom label queue` and `fathom label queues`

use fathom_api::trace::text::counted;
use fathom_api::{Page, Queue, QueueOrder, QueuePlan};
use serde_json::json;

use super::Shell;
use crate::table::Column::{Name, Number, Text};
use crate::table::{self, Cell};
use crate::{Result, arguments};

pub(super) fn start(shell: &Shell, new: &arguments::NewQueue) -> Result {
    let order = match new.order {
        arguments::QueueOrder::All => QueueOrder::All,
        arguments::QueueOrder::Random => QueueOrder::Random,
        arguments::QueueOrder::Stratified => QueueOrder::Stratified,
        arguments::QueueOrder::FlaggedFirst => QueueOrder::FlaggedFirst,
    };
    let plan = QueuePlan { query: new.query.text(), order, size: new.size, seed: new.seed, blind: new.blind };
    let Queue { number, .. } = shell.study.start_queue(&plan)?;
    let runs = Vec::from_iter(shell.study.queue_runs(number, Page::ALL)?.into_iter().map(|it| it.run));
    let summary = format!("Queue {number} has {}. Its filter is queue:{number}.", counted(runs.len(), "run"));
    if !shell.json {
        runs.iter().try_for_each(|run| shell.terminal.line(run))?;
    }
    shell.tell(&json!({ "number": number, "runs": runs }), &summary)
}

pub(super) fn list(shell: &Shell) -> Result {
    let queues = shell.study.queues()?;
    if shell.json || queues.is_empty() {
        return shell
            .tell(&queues, "There is no queue. Start one with: fathom label queue --order random --size 50");
    }
    let row = |Queue { number, plan, total, reviewed, .. }: &Queue| -> [Cell; 4] {
        let order = match plan.order {
            QueueOrder::All => "all".into(),
            QueueOrder::Random => format!("random, seed {}", plan.seed),
            QueueOrder::Stratified => format!("stratified, seed {}", plan.seed),
            QueueOrder::FlaggedFirst => "flagged first".into(),
        };
        let order = if plan.blind { order + ", blind" } else { order };
        [
            Some(*number).into(),
            order.into(),
            format!("{reviewed} of {total}").into(),
            plan.query.clone().into(),
        ]
    };
    let columns = [Number("Queue"), Name("Order"), Number("Reviewed"), Text("Query")];
    Ok(table::list(shell.terminal, columns, &[], &Vec::from_iter(queues.iter().map(row)))?)
}
