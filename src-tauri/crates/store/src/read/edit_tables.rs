//! Telling which tables of the edits have changed.

use std::hash::{DefaultHasher, Hash, Hasher};

use rusqlite::types::ValueRef;

use crate::{Reader, Result, db};

/// Bookkeeping, and tables that change only together with another. Some of them can be very long.
const PASSED_OVER: [&str; 7] =
    ["sqlite_sequence", "state", "history", "pinned_id", "remembered_id", "mapping_file", "queue_run"];

impl Reader {
    /// Each table's name, with a hash of its rows. It reads them all, so ask only when the edits' version has changed.
    pub fn edit_table_hashes(&self) -> Result<Vec<(String, u64)>> {
        let tables =
            db::column::<String>(&self.db, "SELECT name FROM edits.sqlite_schema WHERE type = 'table'", [])?;
        let tables = tables.into_iter().filter(|table| !PASSED_OVER.contains(&table.as_str()));
        tables.map(|table| self.hash_of_table(&table).map(|hash| (table, hash))).collect()
    }

    fn hash_of_table(&self, table: &str) -> Result<u64> {
        let mut statement =
            self.db.prepare(&format!("SELECT * FROM edits.\"{}\"", table.replace('"', "\"\"")))?;
        let (columns, mut hasher) = (statement.column_count(), DefaultHasher::new());
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            for column in 0..columns {
                match row.get_ref(column)? {
                    ValueRef::Null => 0u8.hash(&mut hasher),
                    ValueRef::Integer(number) => (1u8, number).hash(&mut hasher),
                    ValueRef::Real(number) => (2u8, number.to_bits()).hash(&mut hasher),
                    ValueRef::Text(bytes) | ValueRef::Blob(bytes) => (3u8, bytes).hash(&mut hasher),
                }
            }
        }
        Ok(hasher.finish())
    }
}
