//! Writing what the detectors found.

use fathom_trace::{Habits, SavedQuery, Traits};

use crate::{FlagEvidence, Result, Writer, db};

/// What the built-in detectors found in a run.
#[derive(Debug, Clone, Default)]
pub struct Detected {
    /// Each with its code, and its rank unless it is a symptom.
    pub flags: Vec<(&'static str, Option<u32>, FlagEvidence)>,
    pub habits: Habits,
    pub traits: Traits,
    /// How much of its input the root model was shown, and any model.
    pub root_share: Option<f64>,
    pub seen_share: Option<f64>,
}

impl Writer {
    /// Replaces what the built-in detectors found in a run.
    pub fn set_flags(&self, run: i64, output_cap: Option<u64>, found: &Detected) -> Result<()> {
        let Habits { known, present, sub_calls } = found.habits;
        let values = (
            run,
            output_cap.map(|cap| cap as i64),
            known,
            present,
            sub_calls,
            found.root_share,
            found.seen_share,
            found.traits.known,
            found.traits.present,
        );
        db::run(&self.db, "REPLACE INTO detected VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", values)?;
        db::run(&self.db, "DELETE FROM unflagged WHERE run = ?", [run])?;
        db::run(&self.db, "DELETE FROM flag WHERE run = ? AND saved IS NULL", [run])?;
        for (code, rank, evidence) in &found.flags {
            db::run(
                &self.db,
                "INSERT INTO flag VALUES (?, ?, NULL, ?, ?)",
                (run, code, rank, postcard::to_allocvec(evidence)?),
            )?;
        }
        Ok(())
    }

    /// Notes the starting codes that are never a cause.
    pub fn set_symptoms<'a>(&self, mut codes: impl Iterator<Item = &'a str>) -> Result<()> {
        codes.try_for_each(|code| db::run(&self.db, "REPLACE INTO symptom VALUES (?)", [code]).map(drop))
    }

    /// Replaces what the user's own detectors found, and notes that all flags are now current.
    pub fn finish_flags(&self, detectors: &[SavedQuery], runs: &[Vec<i64>]) -> Result<()> {
        db::run(&self.db, "DELETE FROM changed_setup", [])?;
        db::run(&self.db, "DELETE FROM flag WHERE saved IS NOT NULL", [])?;
        for (detector, runs) in detectors.iter().zip(runs) {
            let values = (&detector.code, &detector.name, db::list(runs.iter().copied()));
            db::run(&self.db, "INSERT INTO flag SELECT value, ?, ?, NULL, NULL FROM rarray(?)", values)?;
        }
        db::run(&self.db, "UPDATE state SET detectors = ?", [serde_json::to_string(detectors)?]).map(drop)
    }
}
