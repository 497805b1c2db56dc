//! Queues of re-runs, and how far each has come.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Edits, Reader, Result, db};

pub struct StoredSweep<Plan> {
    pub number: u32,
    pub plan: Plan,
    pub created: String,
    pub paused_because: Option<String>,
    pub total: u32,
    pub done: u32,
    /// Each reason, with the number of runs that it stopped.
    pub refusals: Vec<(String, u32)>,
    pub dollars: Option<f64>,
    /// The cost of its dearest finished run.
    pub dearest: Option<f64>,
}

pub struct WaitingRun<Slot> {
    pub position: u32,
    pub slot: Slot,
    /// The name of its last attempt's log.
    pub log: Option<String>,
}

fn append(db: &rusqlite::Connection, number: u32, slots: &[impl Serialize]) -> Result<()> {
    let first: u32 = db::value(db, "SELECT count(*) FROM sweep_run WHERE sweep = ?", [number])?;
    for (position, slot) in (first..).zip(slots) {
        let sql = "INSERT INTO sweep_run (sweep, position, slot) VALUES (?, ?, ?)";
        db::run(db, sql, (number, position, serde_json::to_string(slot)?))?;
    }
    Ok(())
}

impl Edits {
    pub fn add_sweep(&self, plan: &impl Serialize, slots: &[impl Serialize], created: &str) -> Result<u32> {
        self.changing(|db| {
            let sql = "INSERT INTO sweep (plan, created) VALUES (?, ?) RETURNING number";
            let number: u32 = db::value(db, sql, (serde_json::to_string(plan)?, created))?;
            append(db, number, slots)?;
            Ok(number)
        })
    }

    pub fn add_sweep_runs(&self, number: u32, slots: &[impl Serialize]) -> Result<()> {
        self.changing(|db| append(db, number, slots))
    }

    pub fn update_sweep(
        &self,
        number: u32,
        plan: &impl Serialize,
        paused_because: Option<&str>,
    ) -> Result<()> {
        let sql = "UPDATE sweep SET plan = ?, paused_because = ? WHERE number = ?";
        self.change(sql, (serde_json::to_string(plan)?, paused_because, number))
    }

    /// A slot may have been filled in only now.
    pub fn begin_sweep_run(
        &self,
        number: u32,
        position: u32,
        slot: &impl Serialize,
        log: &str,
    ) -> Result<()> {
        let sql = "UPDATE sweep_run SET slot = ?, log = nullif(?, '') WHERE sweep = ? AND position = ?";
        db::run(&self.db, sql, (serde_json::to_string(slot)?, log, number, position)).map(drop)
    }

    /// Adds the cost of some calls, and saves the plan with them, as it holds the sweep's tokens.
    pub fn charge_sweep_run(
        &self,
        number: u32,
        position: u32,
        dollars: Option<f64>,
        plan: &impl Serialize,
    ) -> Result<()> {
        let transaction = self.db.unchecked_transaction()?;
        let sql = "UPDATE sweep_run SET dollars = coalesce(dollars + ?1, dollars, ?1) WHERE sweep = ?2 AND position = ?3";
        db::run(&transaction, sql, (dollars, number, position))?;
        db::run(
            &transaction,
            "UPDATE sweep SET plan = ? WHERE number = ?",
            (serde_json::to_string(plan)?, number),
        )?;
        Ok(transaction.commit()?)
    }

    pub fn settle_sweep_run(
        &self,
        number: u32,
        position: u32,
        run: Option<&str>,
        refusal: Option<&str>,
    ) -> Result<()> {
        let sql = "UPDATE sweep_run SET run = ?, refusal = ? WHERE sweep = ? AND position = ?";
        self.change(sql, (run, refusal, number, position))
    }

    pub fn remove_sweep(&self, number: u32) -> Result<()> {
        self.change("DELETE FROM sweep WHERE number = ?", [number])
    }
}

impl Reader {
    /// Newest first.
    pub fn sweeps<Plan: DeserializeOwned>(&self) -> Result<Vec<StoredSweep<Plan>>> {
        let sql = "SELECT number, plan, created, paused_because, count(*), count(run), sum(dollars),
                max(dollars) FILTER (WHERE run IS NOT NULL)
            FROM sweep JOIN sweep_run ON sweep = number GROUP BY number ORDER BY number DESC";
        db::rows(&self.db, sql, [], |row| {
            let (number, plan, created, paused_because, total, done, dollars, dearest): (
                u32,
                String,
                _,
                _,
                _,
                _,
                _,
                _,
            ) = row.try_into()?;
            let sql = "SELECT refusal, count(*) FROM sweep_run WHERE sweep = ? AND refusal IS NOT NULL
                GROUP BY refusal ORDER BY min(position)";
            let refusals = db::rows(&self.db, sql, [number], |row| Ok(row.try_into()?))?;
            let plan = serde_json::from_str(&plan)?;
            Ok(StoredSweep { number, plan, created, paused_because, total, done, refusals, dollars, dearest })
        })
    }

    /// Each slot, with its run if it has one.
    pub fn sweep_runs<Slot: DeserializeOwned>(&self, number: u32) -> Result<Vec<(Slot, Option<String>)>> {
        let sql = "SELECT slot, run FROM sweep_run WHERE sweep = ? ORDER BY position";
        db::rows(&self.db, sql, [number], |row| {
            let (slot, run): (String, _) = row.try_into()?;
            Ok((serde_json::from_str(&slot)?, run))
        })
    }

    pub fn waiting_runs<Slot: DeserializeOwned>(&self, number: u32) -> Result<Vec<WaitingRun<Slot>>> {
        let sql = "SELECT position, slot, log FROM sweep_run
            WHERE sweep = ? AND run IS NULL AND refusal IS NULL ORDER BY position";
        db::rows(&self.db, sql, [number], |row| {
            let (position, slot, log): (_, String, _) = row.try_into()?;
            Ok(WaitingRun { position, slot: serde_json::from_str(&slot)?, log })
        })
    }
}
