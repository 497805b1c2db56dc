//! The parts of long transcripts, each of which is in the index for as long as some transcript has it.

use fathom_trace::Key;

use crate::index::parts_of;
use crate::{IndexedText, Result, Writer, db};

impl Writer {
    pub(super) fn index_in_parts(&self, text_key: Key, texts: &[IndexedText]) -> Result<()> {
        let Some(parts) = parts_of(texts) else { return self.index.add(text_key, texts) };
        for (place, (part, texts)) in (0..).zip(parts) {
            if !self.has_part(part.0)? {
                self.index.add(part, texts)?;
            }
            db::run(&self.db, "INSERT INTO text_part VALUES (?, ?, ?)", [text_key.0, place, part.0])?;
        }
        Ok(())
    }

    pub(super) fn drop_parts(&self, text_keys: &[i64]) -> Result<()> {
        let sql = "DELETE FROM text_part WHERE text_key IN rarray(?) RETURNING part";
        for part in db::column(&self.db, sql, (db::list(text_keys.iter().copied()),))? {
            if !self.has_part(part)? {
                self.index.remove(part)?;
            }
        }
        Ok(())
    }

    fn has_part(&self, part: i64) -> Result<bool> {
        db::value(&self.db, "SELECT EXISTS (SELECT 1 FROM text_part WHERE part = ?)", [part])
    }
}
