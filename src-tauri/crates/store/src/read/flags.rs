//! What the detectors and the judges found.

use std::sync::Arc;

use fathom_trace::{Habits, SavedQuery, Span, StepPath};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::query::{FLAGS, UNREJECTED};
use crate::{Reader, Result, RunSet, db};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FlagEvidence {
    pub step: Option<StepPath>,
    pub quote: Option<String>,
    pub span: Option<Span>,
    pub sentence: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StoredFlag {
    pub run: i64,
    /// Tells it from every other flag, until the next import.
    pub place: i64,
    /// By its current name.
    pub code: String,
    /// A built-in detector goes by its starting code, and the user's own by the name of its saved query.
    /// A judge goes by its model's name.
    pub detector: String,
    pub is_judged: bool,
    /// A built-in detector's, unless the flag is a symptom.
    pub rank: Option<u32>,
    /// None for a detector of the user's own. A judge's has no span.
    pub evidence: Option<FlagEvidence>,
}

impl Reader {
    /// Rejected or not; of one run, or of all.
    pub fn flags(&self, run: Option<i64>) -> Result<Vec<StoredFlag>> {
        let sql = format!(
            "SELECT run, code.current, coalesce(judge, saved, flag.code), evidence, step, quote, reason, place, rank FROM {FLAGS}
            WHERE run BETWEEN ? AND ? ORDER BY run, flag.place"
        );
        db::rows(&self.db, &sql, [run.unwrap_or(i64::MIN), run.unwrap_or(i64::MAX)], |row| {
            let (run, code, detector, packed, step, quote, reason, place, rank) = row.try_into()?;
            let (packed, step, reason): (Option<Vec<u8>>, Option<String>, Option<String>) =
                (packed, step, reason);
            let step = step.and_then(|step| step.parse().ok());
            let judged = reason.map(|sentence| FlagEvidence { step, quote, span: None, sentence });
            let detected = packed.map(|bytes| postcard::from_bytes(&bytes)).transpose()?;
            Ok(StoredFlag {
                run,
                place,
                code,
                detector,
                is_judged: judged.is_some(),
                rank,
                evidence: judged.or(detected),
            })
        })
    }

    pub(super) fn flag_codes(&self, run: i64) -> Result<Vec<String>> {
        let sql = format!(
            "SELECT code.current FROM {FLAGS} WHERE run = ? AND {UNREJECTED} GROUP BY 1 ORDER BY min(flag.place)"
        );
        db::column(&self.db, &sql, [run])
    }

    /// The runs that the detectors have yet to see.
    pub fn unflagged(&self) -> Result<RunSet> {
        Ok(RunSet::from_iter(db::column::<i64>(&self.db, "SELECT run FROM unflagged", [])?))
    }

    /// The runs of which the detectors were told an output cap, with that cap.
    pub fn capped(&self) -> Result<FxHashMap<i64, u64>> {
        let sql = "SELECT run, output_cap FROM detected WHERE output_cap IS NOT NULL";
        Ok(db::rows(&self.db, sql, [], |row| Ok((row.get(0)?, row.get::<_, i64>(1)? as u64)))?
            .into_iter()
            .collect())
    }

    /// Of each run whose log shows any.
    pub fn habits(&self) -> Result<Arc<FxHashMap<i64, Habits>>> {
        self.memory.habits.get_or_make(self.runs_version()?, || {
            let sql = "SELECT run, known_habits, habits, sub_calls FROM detected WHERE known_habits != 0";
            let habits = db::rows(&self.db, sql, [], |row| {
                let (run, known, present, sub_calls): (i64, _, _, _) = row.try_into()?;
                Ok((run, Habits { known, present, sub_calls }))
            })?;
            Ok(habits.into_iter().collect())
        })
    }

    /// The saved queries that have a code.
    pub fn own_detectors(&self) -> Result<Vec<SavedQuery>> {
        Ok(self.saved_queries()?.into_iter().filter(|saved| saved.code.is_some()).collect())
    }

    /// The runs or the user's detectors have changed since every run was last flagged.
    pub fn flags_are_behind(&self) -> Result<bool> {
        let detectors = serde_json::to_string(&self.own_detectors()?)?;
        db::value(&self.db, "SELECT detectors IS NOT ? FROM main.state", [detectors])
    }
}
