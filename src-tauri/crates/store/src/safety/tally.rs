//! How far each database has come. It is noted outside the database too, so that a sound file which is not the
//! latest is noticed: an older copy, another study's or another copy's, or one that has lost its write-ahead log.

use std::fs::File;
use std::io::{self, Read, Seek, Write};

use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::backups;
use crate::files::{Files, LAST_SAVED, lockable};
use crate::{Database, Fault, Result, db};

/// The note always has this length, so that it is rewritten in place, even on a full disk.
const NOTE_BYTES: usize = 511;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub id: String,
    pub changes: i64,
    /// That of the latest change.
    pub token: i64,
    /// In its main tables.
    pub rows: i64,
}

#[derive(Default, Serialize, Deserialize)]
struct Note {
    edits: Option<Tally>,
    sources: Option<Tally>,
}

impl Note {
    /// One that cannot be read says nothing.
    fn read(mut file: &File) -> Self {
        let mut text = String::new();
        file.read_to_string(&mut text).ok().and_then(|_| serde_json::from_str(&text).ok()).unwrap_or_default()
    }

    fn of(&mut self, database: Database) -> &mut Option<Tally> {
        match database {
            Database::Edits => &mut self.edits,
            Database::Sources => &mut self.sources,
        }
    }
}

impl Tally {
    pub fn of(db: &Connection, database: Database) -> Result<Self> {
        let tables: &[_] = match database {
            Database::Edits => &["code", "label", "mark", "correction", "story", "verdict", "note"],
            Database::Sources => &["sighting", "source", "frame"],
        };
        // A database of an earlier format is checked before it is brought up to date.
        let tables = tables.iter().filter(|table| db.table_exists(None, **table).unwrap_or(true));
        let counts = Vec::from_iter(tables.map(|table| format!("(SELECT count(*) FROM {table})")));
        let sql = format!(
            "SELECT id, changes, token, {} FROM state JOIN history USING (changes)",
            counts.join(" + ")
        );
        let (id, changes, token, rows) = db.query_row(&sql, [], |row| row.try_into())?;
        Ok(Self { id, changes, token, rows })
    }

    /// Whether `db` is, or has grown out of, the database that this was taken of.
    pub fn is_in_history(&self, db: &Connection) -> Result<bool> {
        db::value(
            db,
            "SELECT EXISTS (SELECT 1 FROM history WHERE (changes, token) = (?, ?))",
            [self.changes, self.token],
        )
    }

    pub fn noted(files: &Files, database: Database) -> Option<Self> {
        let file = File::open(files.path(LAST_SAVED)).ok()?;
        file.lock_shared().ok()?;
        Note::read(&file).of(database).take()
    }

    /// Call it after the commit. If it fails, the note lags behind the database, which raises no alarm.
    pub fn note(&self, files: &Files, database: Database) {
        let write = || -> io::Result<()> {
            let mut file = lockable(&files.path(LAST_SAVED))?;
            file.lock()?;
            let mut note = Note::read(&file);
            if note.of(database).as_ref().is_none_or(|noted| noted.changes < self.changes) {
                *note.of(database) = Some(self.clone());
                file.rewind()?;
                file.write_all(format!("{:NOTE_BYTES$}\n", serde_json::to_string(&note)?).as_bytes())?;
                file.set_len(NOTE_BYTES as u64 + 1)?;
            }
            Ok(())
        };
        let _ = write();
    }
}

/// What the rest of the folder says of a database. Read it before the database, which others may be adding to.
pub struct Expected {
    pub noted: Option<Tally>,
    /// The most that it is known to have had.
    pub changes: Option<i64>,
}

impl Expected {
    pub fn of(files: &Files, database: Database) -> Self {
        let noted = Tally::noted(files, database);
        let backed_up = match database {
            Database::Edits => backups::list(files).first().map(|backup| backup.changes),
            Database::Sources => None,
        };
        Self { changes: noted.as_ref().map(|it| it.changes).max(backed_up), noted }
    }

    pub fn fault_of(&self, db: &Connection, database: Database) -> Result<Option<Fault>> {
        let found = Tally::of(db, database)?;
        Ok(match &self.noted {
            Some(noted) if noted.id != found.id => Some(Fault::Foreign),
            _ if Some(found.changes) < self.changes => Some(Fault::Older),
            Some(noted) if !noted.is_in_history(db)? => Some(Fault::Diverged),
            Some(noted) if noted.changes == found.changes && found.rows < noted.rows => Some(Fault::RowsGone),
            _ => None,
        })
    }
}
