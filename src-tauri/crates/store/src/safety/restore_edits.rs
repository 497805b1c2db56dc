//! Sound edits for a restore: the latest that can be found whole, or else what can still be read.

use std::path::{Path, PathBuf};
use std::{fs, io};

use chrono::{DateTime, Utc};
use fathom_trace::Code;
use rusqlite::types::Value;
use rusqlite::{Connection, params_from_iter};

use super::check::{Depth, is_sound, is_wiped, tables};
use super::restore::{open_damaged, readable_rows};
use super::tally::{Expected, Tally};
use super::{Fault, backups};
use crate::files::{EDITS, Files};
use crate::{Database, Edits, FORMAT_VERSION, Result, db};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct EditsRemedy {
    pub origin: Origin,
    pub labels: u32,
    pub notes: u32,
    pub stories: u32,
    /// How many saved changes came after it. None if that is unknown.
    pub later_changes: Option<u64>,
    /// Later backups that are damaged themselves.
    pub damaged_backups: usize,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Origin {
    Backup(DateTime<Utc>),
    /// The user chose it.
    File(PathBuf),
    /// The older file that is there, as no backup is later.
    AsItIs,
    /// No backup can be used, so it has what could be read of the damaged file, which may be nothing.
    Remains,
}

/// Writes the edits to `draft`.
pub fn draft(
    files: &Files,
    fault: Option<Fault>,
    from: Option<&Path>,
    codebook: &[Code],
    draft: &Path,
) -> Result<EditsRemedy> {
    let (own, expected) = (files.path(EDITS), Expected::of(files, Database::Edits));
    let (origin, damaged_backups) = match from {
        Some(file) if copy_if_sound(file, draft)? => (Origin::File(file.to_owned()), 0),
        Some(file) => {
            let reason = format!("{} is not a whole copy of a study's edits.", file.display());
            return Err(io::Error::other(reason).into());
        }
        None => copy_latest(files, fault, draft)?,
    };
    Edits::upgrade(draft, codebook)?;
    let db = db::connect(draft)?;
    if origin == Origin::Remains
        && let Some(damaged) = open_damaged(&own).filter(|_| fault != Some(Fault::Foreign))
    {
        copy_remains(&damaged, &db)?;
    }
    let tally = Tally::of(&db, Database::Edits)?;
    let is_comparable = match origin {
        Origin::Remains => expected.changes == Some(0),
        // Edits of the user's choosing may be another copy's.
        Origin::File(_) => {
            expected.noted.as_ref().is_some_and(|noted| noted.is_in_history(&db).unwrap_or(false))
        }
        _ => expected.noted.as_ref().is_some_and(|noted| noted.id == tally.id),
    };
    let later_changes =
        expected.changes.filter(|_| is_comparable).map(|saved| (saved - tally.changes).max(0) as u64);
    let count = |table| db::value(&db, &format!("SELECT count(*) FROM {table} WHERE NOT removed"), []);
    Ok(EditsRemedy {
        origin,
        labels: count("label")?,
        notes: count("note")?,
        stories: count("story")?,
        later_changes,
        damaged_backups,
    })
}

/// Also gives the number of damaged backups that it passed over.
fn copy_latest(files: &Files, fault: Option<Fault>, draft: &Path) -> Result<(Origin, usize)> {
    let own = files.path(EDITS);
    let older = open_damaged(&own).filter(|_| fault == Some(Fault::Older));
    let own_changes = older.and_then(|db| db::value::<i64>(&db, "SELECT changes FROM state", []).ok());
    let mut damaged = 0;
    for backup in backups::list(files).into_iter().filter(|backup| Some(backup.changes) >= own_changes) {
        if backup.is_whole() && copy_if_sound(&backup.path, draft)? {
            return Ok((Origin::Backup(backup.time.and_utc()), damaged));
        }
        damaged += 1;
    }
    let is_usable = own_changes.is_some() && copy_if_sound(&own, draft)?;
    Ok((if is_usable { Origin::AsItIs } else { Origin::Remains }, damaged))
}

/// A failure to write, as on a full disk, is an error and says nothing of the file.
fn copy_if_sound(file: &Path, draft: &Path) -> Result<bool> {
    let is_usable = |db: &Connection| -> Result<bool> {
        Ok((1..=FORMAT_VERSION).contains(&db::version(db)?)
            && db.table_exists(None, "label")?
            && is_sound(db, Database::Edits, Depth::Full)?)
    };
    fs::metadata(file).map_err(|error| io::Error::other(format!("{}: {error}", file.display())))?;
    let db = db::connect_to(&db::address(file, true))?;
    if is_usable(&db).unwrap_or(false) { db::copy(&db, draft).map(|()| true) } else { Ok(false) }
}

/// Each table is read from both ends, as far as its damage.
fn copy_remains(damaged: &Connection, draft: &Connection) -> Result<()> {
    draft.execute_batch("PRAGMA foreign_keys = OFF; BEGIN")?;
    for table in tables(draft)?.into_iter().filter(|table| !["state", "history"].contains(&table.as_str())) {
        let Ok(is_wiped) = is_wiped(damaged, &table) else { continue };
        let read = |order: &str| {
            let sql = format!("SELECT * FROM {table} WHERE NOT ({is_wiped}) {order}");
            let values = |row: &rusqlite::Row| {
                (0..row.as_ref().column_count())
                    .map(|at| row.get(at))
                    .collect::<rusqlite::Result<Vec<Value>>>()
            };
            readable_rows(damaged, &sql, values)
        };
        for row in read("").into_iter().chain(read("ORDER BY rowid DESC").into_iter().rev()) {
            let sql = format!("REPLACE INTO {table} VALUES ({})", vec!["?"; row.len()].join(", "));
            match db::run(draft, &sql, params_from_iter(row)) {
                Err(crate::Error::Database(cause)) if db::is_about_content(&cause) => {}
                written => drop(written?),
            }
        }
    }
    // Rows that have lost the rows which they depend on.
    Ok(draft.execute_batch(
        "INSERT OR IGNORE INTO code (name, title, definition, heading, current)
            SELECT code, code, '', 'Restored', code FROM (SELECT code FROM label UNION SELECT current FROM code);
        DELETE FROM queue WHERE number NOT IN (SELECT queue FROM queue_run);
        DELETE FROM queue_run WHERE queue NOT IN (SELECT number FROM queue);
        DELETE FROM sweep_run WHERE sweep NOT IN (SELECT number FROM sweep);
        UPDATE state SET revision = (SELECT coalesce(max(revision), 0) FROM correction);
        COMMIT",
    )?)
}
