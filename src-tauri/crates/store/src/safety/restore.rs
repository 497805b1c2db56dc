//! Putting a sound database in the place of a lost or damaged one, which is kept beside it.

use std::fs;
use std::path::{Path, PathBuf};

use super::check::Depth;
use super::tally::{Expected, Tally};
use super::{EditsRemedy, Fault, SourcesRemedy, restore_edits, restore_sources};
use crate::files::{Files, LOCK, REBUILD, beside, lockable, time_for_name};
use crate::{Database, Error, Result, Store, WorkFolder, db, read_only};

/// What a restore does, or did, about one database.
#[derive(Debug)]
pub struct Repair {
    pub database: Database,
    /// None if it is sound, and the user has asked for another in its place.
    pub fault: Option<Fault>,
    pub remedy: Remedy,
    /// Where the file that was replaced now is.
    pub kept_as: Option<PathBuf>,
}

#[derive(Debug)]
pub enum Remedy {
    Edits(EditsRemedy),
    Sources(SourcesRemedy),
}

impl Store {
    /// Checks every byte of both databases, and says how each damaged one can be repaired. Only with `go_ahead` is
    /// anything changed. `from` names edits to take in place of the latest backup.
    pub fn restore(
        folder: &Path,
        from: Option<&Path>,
        starting_codebook: &[fathom_trace::Code],
        go_ahead: bool,
    ) -> Result<Vec<Repair>> {
        let files = Files::at(folder)?;
        if read_only::is_read_only(&files) {
            return Err(Error::ReadOnly);
        }
        let lock = lockable(&files.path(LOCK))?;
        lock.lock()?;
        let (work, mut repairs) = (WorkFolder::within(&files.folder)?, Vec::new());
        for database in [Database::Edits, Database::Sources] {
            let fault = match files.check(database, Depth::Full) {
                Err(Error::Damaged(damage)) => Some(damage.fault),
                Err(error) => return Err(error),
                Ok(_) if database == Database::Edits && from.is_some() => None,
                Ok(_) => continue,
            };
            let draft = work.join(database.file_name());
            let remedy = match database {
                Database::Edits => {
                    Remedy::Edits(restore_edits::draft(&files, fault, from, starting_codebook, &draft)?)
                }
                Database::Sources => {
                    let draft = go_ahead.then_some(&work);
                    Remedy::Sources(restore_sources::draft(&files, fault, draft)?)
                }
            };
            repairs.push(Repair { database, fault, remedy, kept_as: None });
        }
        for repair in repairs.iter_mut().filter(|_| go_ahead) {
            repair.kept_as = put_in_place(&files, repair.database, &work)?;
        }
        Ok(repairs)
    }
}

/// If this is cut short, the database is as it was, or missing, or restored. So it can be run again.
fn put_in_place(files: &Files, database: Database, work: &WorkFolder) -> Result<Option<PathBuf>> {
    let (draft, path) = (work.join(database.file_name()), files.path(database.file_name()));
    let (expected, db) = (Expected::of(files, database), db::connect(&draft)?);
    // It carries on from the latest that the study has known, so it passes the checks and is backed up next.
    let sql = "UPDATE state SET id = coalesce(?, id), changes = max(changes, coalesce(?, 0)) + 1";
    db::run(&db, sql, (expected.noted.map(|it| it.id), expected.changes))?;
    let tally = Tally::of(&db, database)?;
    // Closing it would leave the log behind in silence if the disk were full.
    db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?;
    drop(db);
    lockable(&draft)?.sync_all()?;
    if files.path(REBUILD).parent().is_some_and(Path::exists) {
        fs::write(files.path(REBUILD), "")?;
    }
    let aside = path.with_extension(format!("damaged-{}.sqlite", time_for_name()));
    let was_there = path.exists();
    for ending in ["", "-wal", "-shm"].into_iter().filter(|ending| beside(&path, ending).exists()) {
        fs::rename(beside(&path, ending), beside(&aside, ending))?;
    }
    fs::rename(draft, path)?;
    tally.note(files, database);
    Ok(was_there.then_some(aside))
}

/// A damaged database, opened so that as much as possible can be read and nothing is written.
pub(super) fn open_damaged(path: &Path) -> Option<rusqlite::Connection> {
    let db = db::connect_to(&db::address(Some(path).filter(|it| crate::files::has_bytes(it))?, true)).ok()?;
    // Without it, SQLite reads nothing of a file that is shorter than its header says.
    db.pragma_update(None, "writable_schema", true).ok().map(|()| db)
}

/// The rows that come before the first damage.
pub(super) fn readable_rows<T>(
    db: &rusqlite::Connection,
    sql: &str,
    mut read: impl FnMut(&rusqlite::Row) -> rusqlite::Result<T>,
) -> Vec<T> {
    let mut rows = Vec::new();
    let _ = db::rows(db, sql, [], |row| Ok(read(row).map(|it| rows.push(it))?));
    rows
}
