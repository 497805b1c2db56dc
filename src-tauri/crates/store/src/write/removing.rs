//! Taking a file out of the derived data.

use fathom_trace::Key;

use crate::{File, PinnedId, Result, Writer, db};

impl Writer {
    pub fn remove_link_keys(&self, entry: i64, keys: &[Key]) -> Result<()> {
        let remove =
            |key: &Key| db::run(&self.db, "DELETE FROM link_key WHERE key = ? AND entry = ?", [key.0, entry]);
        keys.iter().try_for_each(|key| remove(key).map(drop))
    }

    /// Gives the entries of every run of its runs' samples, which are then out of date.
    pub fn remove_file(&self, file: &File) -> Result<Vec<i64>> {
        let range = [file.entries.start(), file.entries.end()];
        let sql = "SELECT entry FROM member WHERE run IN (SELECT number FROM run WHERE sample_key IN
            (SELECT sample_key FROM member JOIN run ON run.number = member.run WHERE entry BETWEEN ? AND ?))";
        let mut related = db::column(&self.db, sql, range)?;
        let sql = "DELETE FROM fate WHERE entry BETWEEN ?1 AND ?2 OR later BETWEEN ?1 AND ?2 RETURNING entry";
        related.extend(db::column::<i64>(&self.db, sql, range)?);
        let by_entry = [
            ("run", "number"),
            ("detected", "run"),
            ("flag", "run"),
            ("member", "entry"),
            ("name", "entry"),
            ("own_fields", "entry"),
            ("added_fields", "entry"),
            ("entry", "number"),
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
        db::run(&self.db, "DELETE FROM problem WHERE file = ?", [file.number])?;
        db::run(&self.db, "DELETE FROM file WHERE number = ?", [file.number])?;
        db::run(&self.db, "UPDATE state SET detectors = NULL", [])?;
        Ok(related)
    }

    /// Passes the ids of removed entries on to those of `successors` that bear them too.
    pub fn pass_on_names(&self, successors: impl Iterator<Item = i64>) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO name
            SELECT id, number FROM entry WHERE number IN rarray(?) ORDER BY file, number";
        db::run(&self.db, sql, (db::list(successors),)).map(drop)
    }

    /// Has the id mean its record, if `file` holds that.
    pub fn pin_name(&self, pinned: &PinnedId, file: &File) -> Result<()> {
        let sql = "REPLACE INTO name SELECT ?1, number FROM entry WHERE number BETWEEN ?2 AND ?3 AND id = ?4
            ORDER BY abs(number - ?2 - ?5) LIMIT 1";
        let values = (&pinned.id, file.entries.start(), file.entries.end(), &pinned.record, pinned.position);
        db::run(&self.db, sql, values).map(drop)
    }

    pub(super) fn drop_unheld_texts(&self) -> Result<()> {
        let sql = "DELETE FROM text_key WHERE key IN rarray(?) AND NOT EXISTS (SELECT 1 FROM file_text WHERE file_text.text_key = key)
            RETURNING key";
        let unused: Vec<i64> = db::column(&self.db, sql, (db::list(self.released.take()),))?;
        unused.iter().for_each(|text_key| self.index.remove(*text_key));
        self.drop_parts(&unused)?;
        db::run(&self.db, "DELETE FROM text WHERE key IN rarray(?)", (db::list(unused),)).map(drop)
    }
}
