//! The files in a study's folder, and how its databases are opened.

use std::path::{Path, PathBuf};

use rusqlite::Connection;

use crate::{Result, db};

pub const EDITS: &str = "edits.sqlite";
pub const SOURCES: &str = "sources.sqlite";
pub const LAST_SAVED: &str = "last-saved.json";
pub const BACKUPS: &str = "backups";
pub const LOCK: &str = "write.lock";
pub const RUNS: &str = "derived/runs.sqlite";
pub const INDEX: &str = "derived/search-index";
/// Left by whoever finds the derived data unfit, so that the next to open the study rebuilds it.
pub const REBUILD: &str = "derived/damaged";

/// How the names of all of Fathom's databases begin, with their backups and the copies that it sets aside.
pub const OWN_NAMES: [&str; 11] = [
    EDITS,
    "edits.format-",
    "edits.damaged-",
    "backups/edits-",
    SOURCES,
    "sources.damaged-",
    LAST_SAVED,
    LOCK,
    RUNS,
    INDEX,
    REBUILD,
];

/// One of the two databases that cannot be rebuilt.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Database {
    Edits,
    Sources,
}

impl Database {
    pub fn file_name(self) -> &'static str {
        match self {
            Self::Edits => EDITS,
            Self::Sources => SOURCES,
        }
    }

    /// What it holds, in a few words.
    pub fn contents(self) -> &'static str {
        match self {
            Self::Edits => "your labels, stories and other edits",
            Self::Sources => "the study's copies of your logs",
        }
    }
}

#[derive(Clone)]
pub struct Files {
    pub folder: PathBuf,
    pub is_read_only: bool,
}

impl Files {
    pub fn at(folder: &Path) -> Result<Self> {
        Ok(Self { folder: std::path::absolute(folder)?, is_read_only: false })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub fn address(&self, name: &str) -> String {
        db::address(&self.path(name), self.is_read_only)
    }

    pub fn connect(&self, name: &str) -> Result<Connection> {
        db::connect_to(&self.address(name))
    }
}

/// Where SQLite keeps a database's write-ahead log (`-wal`) or its shared memory (`-shm`).
pub fn beside(database: &Path, ending: &str) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

pub fn has_bytes(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
}

/// Opens a file that is to be locked. Windows cannot lock one that is open for appending only.
pub fn lockable(path: &Path) -> std::io::Result<std::fs::File> {
    std::fs::File::options().read(true).write(true).create(true).truncate(false).open(path)
}

/// The time, as part of a file's name: `20260301-142500.123`, in UTC.
pub fn time_for_name() -> String {
    chrono::Utc::now().format(TIME_IN_NAME).to_string()
}

pub const TIME_IN_NAME: &str = "%Y%m%d-%H%M%S%.3f";
