//! A study's folder: its files, their versions, and who may write.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fathom_trace::Code;

use crate::read::Memory;
use crate::{Edits, Error, Reader, Result, Sources, Writer, db, edits, index};

/// The format of the edits and the sources.
pub const FORMAT_VERSION: i64 = edits::MIGRATIONS.len() as i64;
/// Raise it when a reader, a join, the index or the derived schema changes. Studies then rebuild themselves.
const DERIVED_VERSION: i64 = 11;

/// The last format that changed the sources.
const SOURCES_FORMAT: i64 = 3;

pub(crate) const EDITS: &str = "edits.sqlite";
/// How the name of a copy made before an upgrade begins.
const EDITS_BACKUP: &str = "edits.format-";
pub(crate) const SOURCES: &str = "sources.sqlite";
const LOCK: &str = "write.lock";
const RUNS: &str = "derived/runs.sqlite";
const INDEX: &str = "derived/search-index";
/// Left by whoever meets damage, so that the next to open the study rebuilds it.
const DAMAGED: &str = "derived/damaged";

pub struct Store {
    folder: PathBuf,
    memory: Arc<Memory>,
}

/// The right to add sources and derive runs, held by one thread of one process at a time.
pub struct WriteLock {
    _file: File,
}

impl Store {
    /// Creates what is missing. Derived data that cannot be used is emptied, to be rebuilt by the next writer.
    pub fn open(folder: &Path, starting_codebook: &[Code]) -> Result<Self> {
        fs::create_dir_all(folder)?;
        let store = Self { folder: std::path::absolute(folder)?, memory: Arc::default() };
        if store.format(EDITS)? == FORMAT_VERSION
            && store.format(SOURCES)? >= SOURCES_FORMAT
            && store.is_derived_usable()
        {
            return Ok(store);
        }
        let lock = store.lock_file()?;
        lock.lock()?;
        if store.format(EDITS)? < FORMAT_VERSION {
            Edits::upgrade(&store.folder.join(EDITS), starting_codebook)?;
        }
        if let found @ ..SOURCES_FORMAT = store.format(SOURCES)? {
            let first = if found == 0 { include_str!("schema/sources.sql") } else { "" };
            let schema = [first, include_str!("schema/sources-3.sql")].concat();
            db::create(&db::connect(&store.folder.join(SOURCES))?, &schema, FORMAT_VERSION, || Ok(()))?;
        }
        store.mend_derived()?;
        Ok(store)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Whether `name`, a path within a study's folder, is part of its databases.
    pub fn owns(name: &Path) -> bool {
        let name = name.to_string_lossy().replace('\\', "/");
        [EDITS, EDITS_BACKUP, SOURCES, RUNS, INDEX, DAMAGED, LOCK].iter().any(|own| name.starts_with(own))
    }

    /// None while someone else writes.
    pub fn try_lock(&self) -> Result<Option<WriteLock>> {
        let file = self.lock_file()?;
        match file.try_lock() {
            Ok(()) => self.mend_derived().map(|()| Some(WriteLock { _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    pub fn edits(&self) -> Result<Edits> {
        Edits::open(&self.folder.join(EDITS))
    }

    pub fn sources(&self, _lock: &WriteLock) -> Result<Sources> {
        Sources::begin(&self.folder.join(SOURCES))
    }

    pub fn writer(&self, _lock: &WriteLock) -> Result<Writer> {
        self.noting_damage(Writer::begin(&self.folder.join(RUNS), &self.folder.join(INDEX)))
    }

    /// Runs `read` on one consistent view of the study.
    pub fn read<T>(&self, read: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
        let [runs, edits, sources, index] = [RUNS, EDITS, SOURCES, INDEX].map(|name| self.folder.join(name));
        let reader = Reader::begin(&runs, &edits, &sources, index, self.memory.clone());
        self.noting_damage(reader.and_then(|reader| read(&reader)))
    }

    fn noting_damage<T>(&self, result: Result<T>) -> Result<T> {
        match result {
            Err(error) if error.is_damage() && fs::write(self.folder.join(DAMAGED), "").is_ok() => {
                Err(std::io::Error::other(format!("{error}. Open the study again, and it will be rebuilt."))
                    .into())
            }
            result => result,
        }
    }

    fn lock_file(&self) -> Result<File> {
        Ok(File::options().create(true).append(true).open(self.folder.join(LOCK))?)
    }

    /// 0 if the file has no schema yet.
    fn format(&self, name: &str) -> Result<i64> {
        let path = self.folder.join(name);
        match if path.exists() { db::version(&db::connect(&path)?)? } else { 0 } {
            found if found > FORMAT_VERSION => Err(Error::NewerFormat { found, known: FORMAT_VERSION }),
            found => Ok(found.max(0)),
        }
    }

    fn is_derived_usable(&self) -> bool {
        let check = || -> Result<bool> {
            let db = db::connect(&self.folder.join(RUNS))?;
            Ok(db::version(&db)? == DERIVED_VERSION
                && index::covers(&self.folder.join(INDEX), &Writer::state(&db)?)?)
        };
        self.folder.join(RUNS).exists() && !self.folder.join(DAMAGED).exists() && check().unwrap_or(false)
    }

    /// Only under the lock.
    fn mend_derived(&self) -> Result<()> {
        if self.is_derived_usable() {
            return Ok(());
        }
        // Only what Fathom made: the user may have chosen a folder that holds files of their own.
        for name in [RUNS, &format!("{RUNS}-wal"), &format!("{RUNS}-shm"), DAMAGED, INDEX] {
            match self.folder.join(name) {
                path if path.is_dir() => fs::remove_dir_all(path)?,
                path if path.exists() => fs::remove_file(path)?,
                _ => {}
            }
        }
        fs::create_dir_all(self.folder.join(INDEX))?;
        index::create(&self.folder.join(INDEX))?;
        let db = db::connect(&self.folder.join(RUNS))?;
        db::create(&db, include_str!("schema/derived.sql"), DERIVED_VERSION, || Ok(()))
    }
}
