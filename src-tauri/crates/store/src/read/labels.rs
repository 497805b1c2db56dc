//! Labels by run and by query.

use crate::edits::read_label;
use crate::query::LABELS;
use crate::{Query, Reader, Result, StoredLabel, db};

impl Reader {
    /// Oldest first.
    pub fn labels_of(&self, run: i64) -> Result<Vec<StoredLabel>> {
        let sql = format!("SELECT label.* FROM {LABELS} WHERE member.run = ? ORDER BY label.rowid");
        db::rows(&self.db, &sql, [run], read_label)
    }

    /// The labels of matching runs, oldest first. An empty query also gives those whose run is gone.
    pub fn labels(&self, query: &Query) -> Result<Vec<StoredLabel>> {
        if query.is_empty() {
            return db::rows(
                &self.db,
                "SELECT * FROM label WHERE NOT removed ORDER BY rowid",
                [],
                read_label,
            );
        }
        let condition = self.condition(query)?;
        let matching = format!("SELECT number FROM run WHERE {}", condition.sql);
        let sql =
            format!("SELECT label.* FROM {LABELS} WHERE member.run IN ({matching}) ORDER BY label.rowid");
        condition.rows(&self.db, &sql, read_label)
    }
}
