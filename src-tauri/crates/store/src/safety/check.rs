//! Whether a database is there, sound, and the one that was last saved. Checking changes nothing in it.

use std::fmt;
use std::path::PathBuf;

use rusqlite::Connection;
use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;

use super::backups;
use super::tally::Expected;
use crate::files::{EDITS, Files, RUNS, SOURCES, beside, has_bytes};
use crate::{Database, Error, FORMAT_VERSION, Result, db, sources};

/// The first format in which the databases keep a tally.
const TALLIED_FORMAT: i64 = 7;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    Missing,
    Empty,
    Broken,
    Foreign,
    Older,
    Diverged,
    RowsGone,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Damage {
    pub database: Database,
    pub folder: PathBuf,
    pub fault: Fault,
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Missing => "is missing",
            Self::Empty => "is empty",
            Self::Broken => "is damaged",
            Self::Foreign => "is not this study's file",
            Self::Older => "is older than what was last saved",
            Self::Diverged => "is from a copy of this study, and lacks changes that were saved here",
            Self::RowsGone => "has lost rows that were saved",
        })
    }
}

impl fmt::Display for Damage {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { database, folder, fault } = self;
        let (name, contents) = (database.file_name(), database.contents());
        write!(out, "{name}, which holds {contents}, {fault}. To see what can be restored, run: ")?;
        write!(out, "fathom --study \"{}\" restore", folder.display())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// Fast enough for every start.
    Quick,
    /// Reads every byte.
    Full,
}

impl Files {
    pub fn damaged(&self, database: Database, fault: Fault) -> Error {
        Error::Damaged(Damage { database, folder: self.folder.clone(), fault })
    }

    /// Gives the database's format, which is 0 if it has yet to be made.
    pub fn check(&self, database: Database, depth: Depth) -> Result<i64> {
        let (path, expected) = (self.path(database.file_name()), Expected::of(self, database));
        let unmade = |fault| match expected.changes.is_some() || self.was_made(database) {
            true => Err(self.damaged(database, fault)),
            false => Ok(0),
        };
        // SQLite would delete the write-ahead log of an empty file.
        if !has_bytes(&path) {
            return unmade(if path.exists() { Fault::Empty } else { Fault::Missing });
        }
        let look = || -> Result<i64> {
            let db = self.connect(database.file_name())?;
            // A write-ahead log may be what is wrong, so it is moved into the file only if all is well.
            db.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_bytes(&beside(&path, "-wal")))?;
            let format = match db::value(&db, "SELECT EXISTS (SELECT 1 FROM sqlite_schema)", [])? {
                true => self.check_open(&db, database, depth, &expected)?,
                false => unmade(Fault::Empty)?,
            };
            db.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
            Ok(format)
        };
        look().map_err(|error| match error {
            Error::Corrupt(_) => self.damaged(database, Fault::Broken),
            Error::Database(cause) if db::is_about_content(&cause) => self.damaged(database, Fault::Broken),
            Error::Database(_) => Error::Unopened { name: database.file_name(), cause: Box::new(error) },
            error => error,
        })
    }

    fn check_open(
        &self,
        db: &Connection,
        database: Database,
        depth: Depth,
        expected: &Expected,
    ) -> Result<i64> {
        let refuse = |fault| Err(self.damaged(database, fault));
        let main_table = if database == Database::Edits { "label" } else { "sighting" };
        let format = db::version(db)?;
        if format < 1 || !db.table_exists(None, main_table)? {
            return refuse(Fault::Foreign);
        }
        if format > FORMAT_VERSION {
            return Err(Error::NewerFormat { found: format, known: FORMAT_VERSION });
        }
        let fault = match format >= TALLIED_FORMAT {
            true => expected.fault_of(db, database)?,
            false => expected.changes.map(|_| Fault::Older),
        };
        if fault != Some(Fault::Foreign) && !is_sound(db, database, depth)? {
            return refuse(Fault::Broken);
        }
        fault.map_or(Ok(format), refuse)
    }

    /// Whether the other files show that it once existed. A new study gets its edits, its sources, then the rest.
    fn was_made(&self, database: Database) -> bool {
        let has_edits = || db::value(&self.connect(EDITS)?, "SELECT changes > 0 FROM state", []);
        self.path(RUNS).exists()
            || !backups::list(self).is_empty()
            || match database {
                Database::Edits => has_bytes(&self.path(SOURCES)),
                Database::Sources => has_bytes(&self.path(EDITS)) && has_edits().unwrap_or(false),
            }
    }
}

pub fn is_sound(db: &Connection, database: Database, depth: Depth) -> Result<bool> {
    let passes = |check: &str| Ok(db::value::<String>(db, &format!("PRAGMA {check}"), [])? == "ok");
    let checks = match (database, depth) {
        (_, Depth::Full) => vec!["integrity_check(1)".to_owned()],
        (Database::Edits, Depth::Quick) => vec!["quick_check(1)".to_owned()],
        (Database::Sources, Depth::Quick) => {
            // Frames can take minutes to read. Each has a checksum, which is checked whenever it is used.
            // A chunk is compared with its frame before it is used.
            let small = tables(db)?.into_iter().filter(|table| table != "frame" && table != "chunk");
            small.map(|table| format!("quick_check(\"{table}\")")).collect()
        }
    };
    if !all(checks, |check| passes(&check))? {
        return Ok(false);
    }
    match database {
        Database::Edits => all(tables(db)?, |table| {
            let sql =
                format!("SELECT NOT EXISTS (SELECT 1 FROM \"{table}\" WHERE {})", is_wiped(db, &table)?);
            db::value(db, &sql, [])
        }),
        Database::Sources if depth == Depth::Full => {
            let hashes = db::rows(db, "SELECT number, hex(hash) FROM source", [], |row| Ok(row.try_into()?))?;
            all(hashes, |(source, hash): (i64, String)| {
                sources::add_up_to(db, &sources::extents(db, source)?, &hash)
            })
        }
        Database::Sources => Ok(true),
    }
}

fn all<T>(items: Vec<T>, test: impl Fn(T) -> Result<bool>) -> Result<bool> {
    items.into_iter().map(test).find(|passed| !matches!(passed, Ok(true))).unwrap_or(Ok(true))
}

pub fn tables(db: &Connection) -> Result<Vec<String>> {
    db::column(db, "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'", [])
}

/// SQL that is true of a row whose text ends in zeros. SQLite's own checks pass a long row whose last page is wiped.
pub fn is_wiped(db: &Connection, table: &str) -> Result<String> {
    let sql = r#"SELECT 'coalesce("' || name || '", '''')' FROM pragma_table_info(?) WHERE type = 'TEXT'"#;
    let texts: Vec<String> = db::column(db, sql, [table])?;
    Ok(match texts.is_empty() {
        true => "false".into(),
        false => format!("substr(CAST({} AS BLOB), -256) IS zeroblob(256)", texts.join(" || ")),
    })
}
