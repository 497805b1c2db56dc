//! Telling which tables of the edits have changed.

use rusqlite::Connection;

use crate::safety::check::tables;
use crate::{Reader, Result, db};

/// Bookkeeping, and tables that change only together with another.
const PASSED_OVER: [&str; 8] = [
    "state",
    "history",
    "table_version",
    "pinned_id",
    "remembered_id",
    "mapping_file",
    "queue_run",
    "code_list",
];

/// Gives each table of the edits a version, and the triggers that keep it.
pub(crate) fn keep_table_versions(edits: &Connection) -> Result<()> {
    for table in tables(edits)?.into_iter().filter(|table| !PASSED_OVER.contains(&table.as_str())) {
        db::run(edits, "INSERT OR IGNORE INTO table_version VALUES (?, random())", [&table])?;
        let (name, text) = (table.replace('"', "\"\""), table.replace('\'', "''"));
        for write in ["insert", "update", "delete"] {
            edits.execute_batch(&format!(
                r#"CREATE TRIGGER IF NOT EXISTS "{name}_{write}" AFTER {write} ON "{name}"
                BEGIN UPDATE table_version SET token = random() WHERE name = '{text}'; END"#
            ))?;
        }
    }
    Ok(())
}

impl Reader {
    /// Each table's name, with a number that differs after any write to it.
    pub fn edit_table_versions(&self) -> Result<Vec<(String, i64)>> {
        db::rows(&self.db, "SELECT name, token FROM table_version", [], |row| Ok(row.try_into()?))
    }
}
