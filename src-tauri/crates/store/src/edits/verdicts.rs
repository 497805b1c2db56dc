//! What judges said of runs, and the flags that came of it.

use crate::query::{FLAGS, LABELS, MARKS};
use crate::{Edits, Query, Reader, Result, db};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StoredVerdict {
    pub run: String,
    /// A hash of the run as it was judged.
    pub state: String,
    /// JSON.
    pub verdict: String,
    pub in_trial: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct JudgeFlag {
    pub code: String,
    pub step: Option<String>,
    pub quote: String,
    pub reason: String,
}

/// True of a `judge_flag` by the model `?1`, on a run among `?2`, whose code is now among `?3`. Lists are JSON.
const IN_SCOPE: &str = "model = ?1 AND run IN (SELECT value FROM json_each(?2))
    AND code IN (SELECT name FROM code WHERE current IN (SELECT value FROM json_each(?3)))";

impl Edits {
    pub fn put_verdict(&self, judge: &str, it: &StoredVerdict) -> Result<()> {
        self.change(
            "REPLACE INTO verdict VALUES (?, ?, ?, ?, ?)",
            (judge, &it.run, &it.state, &it.verdict, it.in_trial),
        )
    }

    /// Replaces a model's flags with any of `codes` on a run, under all its `aliases`. No change costs no write.
    pub fn set_judge_flags(
        &self,
        model: &str,
        run: &str,
        aliases: &[String],
        codes: &[&str],
        flags: &[JudgeFlag],
    ) -> Result<()> {
        let scope = [model, &serde_json::to_string(aliases)?, &serde_json::to_string(codes)?];
        let sql = format!("SELECT code, step, quote, reason FROM judge_flag WHERE {IN_SCOPE} ORDER BY rowid");
        let standing = db::rows(&self.db, &sql, scope, |row| {
            let (code, step, quote, reason) = row.try_into()?;
            Ok(JudgeFlag { code, step, quote, reason })
        })?;
        if standing == flags {
            return Ok(());
        }
        self.changing(|db| {
            db::run(db, &format!("DELETE FROM judge_flag WHERE {IN_SCOPE}"), scope)?;
            flags.iter().try_for_each(|it| {
                let values = (run, model, &it.code, &it.step, &it.quote, &it.reason);
                db::run(db, "REPLACE INTO judge_flag VALUES (?, ?, ?, ?, ?, ?)", values).map(drop)
            })
        })
    }

    /// Gives how many there were. The model's verdicts stay.
    pub fn remove_judge_flags(&self, model: &str) -> Result<usize> {
        self.changing(|db| db::run(db, "DELETE FROM judge_flag WHERE model = ?", [model]))
    }
}

impl Reader {
    /// Oldest first, each with the number of its run.
    pub fn verdicts(&self, judge: &str) -> Result<Vec<(i64, StoredVerdict)>> {
        let sql = "SELECT member.run, verdict.run, state, verdict, in_trial
            FROM verdict JOIN name ON name.id = verdict.run JOIN member ON member.entry = name.entry
            WHERE judge = ? ORDER BY verdict.rowid";
        db::rows(&self.db, sql, [judge], |row| {
            let (number, run, state, verdict, in_trial) = row.try_into()?;
            Ok((number, StoredVerdict { run, state, verdict, in_trial }))
        })
    }

    /// What any judge said of a run that has a label or a mark: the run's number, and the JSON. Oldest first.
    pub fn verdicts_on_reviewed(&self) -> Result<Vec<(i64, String)>> {
        let sql = format!(
            "SELECT member.run, verdict FROM verdict JOIN name ON name.id = verdict.run JOIN member USING (entry)
            WHERE member.run IN (SELECT member.run FROM {LABELS} UNION SELECT member.run FROM {MARKS})
            ORDER BY verdict.rowid"
        );
        db::rows(&self.db, &sql, [], |row| Ok(row.try_into()?))
    }

    /// The models that have flags on matching runs, each with how many, rejected or not, and on how many runs.
    pub fn judges(&self, query: &Query) -> Result<Vec<(String, u32, u32)>> {
        let sql = format!(
            "SELECT flag.judge, count(*), count(DISTINCT flag.run) FROM {FLAGS}
            WHERE flag.judge IS NOT NULL AND among(?, flag.run) GROUP BY 1 ORDER BY 1"
        );
        db::rows(&self.db, &sql, [self.select(query)?.runs.as_bytes()], |row| Ok(row.try_into()?))
    }
}
