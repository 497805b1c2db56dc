//! Taking a file out of the derived data.

use std::collections::BTreeSet;

use fathom_trace::Key;

use crate::{File, PinnedId, Result, Writer, blocks, db};

impl Writer {
    /// Gives the entries of every run of its runs' samples, which are then out of date.
    pub fn remove_file(&self, file: &File) -> Result<Vec<i64>> {
        let range = [file.entries.start(), file.entries.end()];
        let sql = "SELECT entry FROM sample CROSS JOIN run_row ON sample_serial = serial
                CROSS JOIN member ON member.run = run_row.number
            WHERE key IN (SELECT sample_key FROM member CROSS JOIN run ON run.number = member.run WHERE entry BETWEEN ? AND ?)";
        let mut related = db::column(&self.db, sql, range)?;
        let sql = "DELETE FROM fate WHERE entry BETWEEN ?1 AND ?2 OR later BETWEEN ?1 AND ?2 RETURNING entry";
        related.extend(db::column::<i64>(&self.db, sql, range)?);
        self.remove_runs(&db::column::<i64>(
            &self.db,
            "SELECT number FROM run_row WHERE number BETWEEN ? AND ?",
            range,
        )?)?;
        let by_entry = [
            ("detected", "run"),
            ("flag", "run"),
            ("member", "entry"),
            ("name", "entry"),
            ("entry_block", "last"),
        ];
        for (table, column) in by_entry {
            db::run(&self.db, &format!("DELETE FROM {table} WHERE {column} BETWEEN ? AND ?"), range)?;
        }
        let held = db::column::<i64>(
            &self.db,
            "DELETE FROM file_text WHERE file = ? RETURNING text_key",
            [file.number],
        )?;
        self.released.borrow_mut().extend(held);
        db::run(&self.db, "DELETE FROM file_fields WHERE file = ?", [file.number])?;
        db::run(&self.db, "DELETE FROM problem WHERE file = ?", [file.number])?;
        db::run(&self.db, "DELETE FROM file WHERE number = ?", [file.number])?;
        db::run(&self.db, "UPDATE state SET detectors = NULL", [])?;
        Ok(related)
    }

    /// Passes the ids of removed entries on to those of `successors` that bear them too.
    pub fn pass_on_names(&self, successors: impl Iterator<Item = i64>) -> Result<()> {
        let mut heads = blocks::heads(&self.db, BTreeSet::from_iter(successors))?;
        heads.sort_by_key(|head| head.file);
        let sql = "INSERT OR IGNORE INTO name VALUES (?, ?)";
        heads.iter().try_for_each(|head| db::run(&self.db, sql, (&head.id, head.number)).map(drop))
    }

    /// Has the id mean its record, if `file` holds that.
    pub fn pin_name(&self, pinned: &PinnedId, file: &File) -> Result<()> {
        let is_its_version = |file: &File| pinned.hash.as_deref() == Some(&*file.hash);
        if !is_its_version(file) && self.versions(&file.path)?.iter().any(is_its_version) {
            return Ok(());
        }
        let (record, mut holders) = (Key::from_hex(&pinned.record), Vec::new());
        blocks::each(&self.db, file.entries.clone(), |entry| {
            holders.extend((Some(entry.id) == record).then_some(entry.number));
            Ok(())
        })?;
        let before = file.entries.start() + i64::from(pinned.position);
        let Some(nearest) = holders.into_iter().min_by_key(|entry| entry.abs_diff(before)) else {
            return Ok(());
        };
        db::run(&self.db, "REPLACE INTO name VALUES (?, ?)", (&pinned.id, nearest)).map(drop)
    }

    pub(super) fn drop_unheld_texts(&self) -> Result<()> {
        let sql = "DELETE FROM text_key WHERE key IN rarray(?) AND NOT EXISTS (SELECT 1 FROM file_text WHERE file_text.text_key = key)
            RETURNING key";
        let unused: Vec<i64> = db::column(&self.db, sql, (db::list(self.released.take()),))?;
        unused.iter().try_for_each(|text_key| self.index.remove(*text_key))?;
        self.drop_parts(&unused)?;
        db::run(&self.db, "DELETE FROM text WHERE key IN rarray(?)", (db::list(unused),)).map(drop)
    }
}
