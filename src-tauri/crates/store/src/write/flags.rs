//! Writing what the detectors found.

use fathom_trace::SavedQuery;

use crate::{FlagEvidence, Result, Writer, db};

impl Writer {
    /// Replaces what the built-in detectors found in a run.
    pub fn set_flags(&self, run: i64, output_cap: Option<u64>, flags: &[(&str, FlagEvidence)]) -> Result<()> {
        db::run(&self.db, "REPLACE INTO detected VALUES (?, ?)", (run, output_cap.map(|cap| cap as i64)))?;
        db::run(&self.db, "DELETE FROM flag WHERE run = ? AND saved IS NULL", [run])?;
        for (code, evidence) in flags {
            db::run(
                &self.db,
                "INSERT INTO flag VALUES (?, ?, NULL, ?)",
                (run, code, postcard::to_allocvec(evidence)?),
            )?;
        }
        Ok(())
    }

    /// Replaces what the user's own detectors found, and notes that all flags are now current.
    pub fn finish_flags(&self, detectors: &[SavedQuery], runs: &[Vec<i64>]) -> Result<()> {
        db::run(&self.db, "DELETE FROM flag WHERE saved IS NOT NULL", [])?;
        for (detector, runs) in detectors.iter().zip(runs) {
            let values = (&detector.code, &detector.name, db::list(runs.iter().copied()));
            db::run(&self.db, "INSERT INTO flag SELECT value, ?, ?, NULL FROM rarray(?)", values)?;
        }
        db::run(&self.db, "UPDATE state SET detectors = ?", [serde_json::to_string(detectors)?]).map(drop)
    }
}
