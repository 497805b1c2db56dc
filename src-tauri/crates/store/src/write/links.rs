//! What connects entries: shared keys, and claims.

use std::collections::BTreeSet;

use fathom_trace::{Claim, Key};
use rusqlite::Row;

use crate::{File, Result, Writer, db};

/// It bounds the memory that link keys take before they are written.
const MOST_WAITING: usize = 500_000;

impl Writer {
    pub fn add_link_keys(&self, entry: i64, keys: &[Key]) -> Result<()> {
        self.change_links(entry, keys, true)
    }

    pub fn remove_link_keys(&self, entry: i64, keys: &[Key]) -> Result<()> {
        self.change_links(entry, keys, false)
    }

    fn change_links(&self, entry: i64, keys: &[Key], are_added: bool) -> Result<()> {
        self.new_links.borrow_mut().extend(keys.iter().map(|key| (*key, entry, are_added)));
        let is_full = self.new_links.borrow().len() >= MOST_WAITING;
        if is_full { self.write_links() } else { Ok(()) }
    }

    /// Each key once, and in order, which is the quickest way through the table.
    pub(super) fn write_links(&self) -> Result<()> {
        let mut changes = self.new_links.take();
        changes.sort_by_key(|(key, ..)| *key);
        for of_key in changes.chunk_by(|a, b| a.0 == b.0) {
            let (key, sql) = (of_key[0].0.0, "SELECT entries FROM link_key WHERE key = ?");
            let mut entries = BTreeSet::from_iter(db::rows(&self.db, sql, [key], read_entries)?.concat());
            for (_, entry, is_added) in of_key {
                _ = if *is_added { entries.insert(*entry) } else { entries.remove(entry) };
            }
            let mut last = 0;
            let steps =
                Vec::from_iter(entries.into_iter().map(|entry| entry - std::mem::replace(&mut last, entry)));
            match steps.is_empty() {
                true => db::run(&self.db, "DELETE FROM link_key WHERE key = ?", [key])?,
                false => db::run(
                    &self.db,
                    "REPLACE INTO link_key VALUES (?, ?)",
                    (key, postcard::to_allocvec(&steps)?),
                )?,
            };
        }
        Ok(())
    }

    pub fn entries_with_keys(&self, keys: &[Key]) -> Result<Vec<i64>> {
        self.write_links()?;
        let keys = (db::list(keys.iter().map(|key| key.0)),);
        Ok(db::rows(&self.db, "SELECT entries FROM link_key WHERE key IN rarray(?)", keys, read_entries)?
            .concat())
    }

    pub fn add_claim(&self, claim: &Claim) -> Result<()> {
        let values = (claim.subject, claim.target, postcard::to_allocvec(&(claim.basis, claim.strength))?);
        db::run(&self.db, "INSERT OR IGNORE INTO claim VALUES (?, ?, ?)", values).map(drop)
    }

    /// Removes the claims by or on a file's entries, and gives them.
    pub fn take_claims(&self, file: &File) -> Result<Vec<Claim>> {
        let sql = "DELETE FROM claim WHERE subject BETWEEN ?1 AND ?2 OR target BETWEEN ?1 AND ?2 RETURNING *";
        db::rows(&self.db, sql, (file.entries.start(), file.entries.end()), read_claim)
    }

    /// The entry that bears or once bore a run's id.
    pub fn entry_named(&self, id: &str) -> Result<Option<i64>> {
        Ok(db::column(&self.db, "SELECT entry FROM name WHERE id = ?", [id])?.pop())
    }

    /// The lead entries of a dataset's runs.
    pub fn entries_of_dataset(&self, dataset: Option<&str>) -> Result<Vec<i64>> {
        db::column(&self.db, "SELECT number FROM run WHERE dataset IS ?", [dataset])
    }

    /// Notes that the runs will reflect the corrections up to `revision`, and gives what was noted before.
    pub fn replace_revision(&self, revision: i64) -> Result<i64> {
        let before = db::value(&self.db, "SELECT revision FROM state", [])?;
        db::run(&self.db, "UPDATE state SET revision = ?", [revision]).map(|_| before)
    }

    /// The claims by or on any of `entries`.
    pub fn claims(&self, entries: &[i64]) -> Result<Vec<Claim>> {
        if !db::value::<bool>(&self.db, "SELECT EXISTS (SELECT 1 FROM claim)", [])? {
            return Ok(Vec::new());
        }
        let sql = "SELECT * FROM claim WHERE subject IN rarray(?1) UNION SELECT * FROM claim WHERE target IN rarray(?1)";
        db::rows(&self.db, sql, (db::list(entries.iter().copied()),), read_claim)
    }
}

fn read_entries(row: &Row) -> Result<Vec<i64>> {
    let (steps, mut entry): (Vec<i64>, i64) = (db::unpack(row, 0)?, 0);
    let next = |step| {
        entry = entry.wrapping_add(step);
        entry
    };
    Ok(steps.into_iter().map(next).collect())
}

fn read_claim(row: &Row) -> Result<Claim> {
    let (basis, strength) = db::unpack(row, "evidence")?;
    Ok(Claim { subject: row.get("subject")?, target: row.get("target")?, basis, strength })
}
