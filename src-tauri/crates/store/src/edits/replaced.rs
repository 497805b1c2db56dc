//! Notes, definitions and marks that lost in a merge.

use fathom_trace::{ReplacedKind, ReplacedText};
use rusqlite::Connection;

use crate::{Edits, Result, db};

impl Edits {
    /// Oldest first, each with whether it was dismissed.
    pub fn replaced_texts(&self) -> Result<Vec<(ReplacedText, bool)>> {
        let sql = "SELECT id, json_quote(kind), subject, text, dismissed FROM replaced_text ORDER BY rowid";
        db::rows(&self.db, sql, [], |row| {
            let (id, kind, subject, text, dismissed): (_, String, _, _, _) = row.try_into()?;
            let kind: ReplacedKind = serde_json::from_str(&kind)?;
            Ok((ReplacedText { id, kind, subject, text }, dismissed))
        })
    }

    /// False if there is none with that id.
    pub fn set_replaced_text_dismissed(&self, id: &str, dismissed: bool) -> Result<bool> {
        let sql = "UPDATE replaced_text SET dismissed = ? WHERE id = ?";
        Ok(self.changing(|db| db::run(db, sql, (dismissed, id)))? > 0)
    }
}

pub(super) fn put(db: &Connection, it: &ReplacedText) -> Result<()> {
    let sql = "INSERT OR IGNORE INTO replaced_text VALUES (?, ? ->> '$', ?, ?, 0, strftime('%FT%TZ'))";
    db::run(db, sql, (&it.id, serde_json::to_string(&it.kind)?, &it.subject, &it.text)).map(drop)
}
