//! Review queues. A queue's runs are fixed when it is made, and its progress is read from labels and marks.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::query::REVIEWS;
use crate::{Edits, Page, Reader, Result, RunSet, db};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StoredQueue<Plan> {
    pub number: u32,
    pub plan: Plan,
    pub position: u32,
    pub created: String,
    pub total: u32,
    pub reviewed: u32,
}

impl Edits {
    pub fn add_queue(&self, plan: &impl Serialize, runs: &[&str], created: &str) -> Result<u32> {
        self.changing(|db| {
            let sql = "INSERT INTO queue VALUES (NULL, ?, 0, ?) RETURNING number";
            let number: u32 = db::value(db, sql, (serde_json::to_string(plan)?, created))?;
            for (position, run) in (0u32..).zip(runs) {
                db::run(db, "INSERT INTO queue_run VALUES (?, ?, ?)", (number, position, run))?;
            }
            Ok(number)
        })
    }

    /// Not counted as a change, as no other view depends on it.
    pub fn move_queue(&self, number: u32, position: u32) -> Result<()> {
        db::run(&self.db, "UPDATE queue SET position = ? WHERE number = ?", [position, number]).map(drop)
    }

    pub fn remove_queue(&self, number: u32) -> Result<()> {
        self.change("DELETE FROM queue WHERE number = ?", [number])
    }
}

impl Reader {
    /// Newest first, with the progress of `author`.
    pub fn queues<Plan: DeserializeOwned>(&self, author: &str) -> Result<Vec<StoredQueue<Plan>>> {
        let sql = format!(
            "SELECT number, plan, position, created,
                (SELECT max(position) + 1 FROM queue_run WHERE queue = number),
                (SELECT count(*) FROM queue_run WHERE queue = number AND run IN ({}))
            FROM queue ORDER BY number DESC",
            reviewed_ids()
        );
        db::rows(&self.db, &sql, (author, RunSet::default().as_bytes()), |row| {
            let (number, plan, position, created, total, reviewed): (_, String, _, _, _, _) =
                row.try_into()?;
            Ok(StoredQueue { number, plan: serde_json::from_str(&plan)?, position, created, total, reviewed })
        })
    }

    pub fn queue_plan<Plan: DeserializeOwned>(&self, number: u32) -> Result<Option<Plan>> {
        let read = |row: &rusqlite::Row| Ok(serde_json::from_str(db::text(row, 0)?)?);
        Ok(db::rows(&self.db, "SELECT plan FROM queue WHERE number = ?", [number], read)?.pop())
    }

    /// The number of the run at each position; None where it has left the study.
    pub fn queue_members(&self, number: u32) -> Result<Vec<Option<i64>>> {
        let sql =
            "SELECT (SELECT member.run FROM name JOIN member USING (entry) WHERE name.id = queue_run.run)
            FROM queue_run WHERE queue = ? ORDER BY position";
        db::column(&self.db, sql, [number])
    }

    /// Each run's id, and whether `author` has reviewed it. The `unfinished` runs count as not reviewed.
    pub fn queue_runs(
        &self,
        number: u32,
        author: &str,
        unfinished: &RunSet,
        page: Page,
    ) -> Result<Vec<(String, bool)>> {
        let sql = format!(
            "SELECT run, run IN ({}) FROM queue_run WHERE queue = ?3 AND position >= ?4 ORDER BY position LIMIT ?5",
            reviewed_ids()
        );
        db::rows(&self.db, &sql, (author, unfinished.as_bytes(), number, page.offset, page.limit), |row| {
            Ok(row.try_into()?)
        })
    }

    /// The first position after `after` that `author` has not reviewed, going round to the start.
    pub fn next_in_queue(
        &self,
        number: u32,
        author: &str,
        unfinished: &RunSet,
        after: u32,
    ) -> Result<Option<u32>> {
        let first = |side| {
            format!(
                "(SELECT position FROM queue_run WHERE queue = ?3 AND position {side} ?4 AND run NOT IN ({})
                ORDER BY position LIMIT 1)",
                reviewed_ids()
            )
        };
        db::value(
            &self.db,
            &format!("SELECT coalesce({}, {})", first(">"), first("<")),
            (author, unfinished.as_bytes(), number, after),
        )
    }
}

/// Every id of the runs that the author `?1` has reviewed, but for those in the set `?2`.
fn reviewed_ids() -> String {
    format!(
        "SELECT name.id FROM ({REVIEWS}) AS review CROSS JOIN member ON member.run = review.run
        CROSS JOIN name ON name.entry = member.entry WHERE review.author = ?1 AND NOT among(?2, review.run)"
    )
}
