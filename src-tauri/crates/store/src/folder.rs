//! A study's folder: its files, their versions, and who may write.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fathom_trace::Code;

use crate::files::{EDITS, Files, INDEX, LOCK, OWN_NAMES, REBUILD, RUNS, SOURCES, lockable};
use crate::read::{Connections, KeptConnections, Memory};
use crate::safety::backups::{self, Keeper};
use crate::safety::check::Depth;
use crate::safety::tally::Tally;
use crate::sources::SOURCES_FORMAT;
use crate::{
    Database, Edits, Error, Reader, Result, Sources, WorkFolder, Writer, db, edits, index, read_only,
};

/// The format of the edits and the sources.
pub const FORMAT_VERSION: i64 = edits::MIGRATIONS.len() as i64;
/// Raise it when a reader, a join, the index or the derived schema changes. Studies then rebuild themselves.
const DERIVED_VERSION: i64 = 15;

pub struct Store {
    folder: PathBuf,
    /// In `folder`, unless there is a private copy.
    pub(crate) files: Files,
    is_read_only: bool,
    /// Of a read-only study that cannot be read as it lies.
    _private_copy: Option<WorkFolder>,
    memory: Arc<Memory>,
    connections: Connections,
    keeper: Option<Keeper>,
}

/// The right to add sources and derive runs, held by one thread of one process at a time.
pub struct WriteLock {
    _file: File,
}

impl Store {
    /// Creates a new study, and refuses one whose edits or sources are lost or damaged. Derived data that cannot be
    /// used is emptied, to be rebuilt by the next writer.
    pub fn open(folder: &Path, starting_codebook: &[Code]) -> Result<Self> {
        fs::create_dir_all(folder)?;
        let mut files = Files::at(folder)?;
        files.is_read_only = read_only::is_read_only(&files);
        let mut store = Self {
            folder: files.folder.clone(),
            is_read_only: files.is_read_only,
            files,
            _private_copy: None,
            memory: Arc::default(),
            connections: Connections::default(),
            keeper: None,
        };
        if store.is_read_only {
            if !Self::exists(folder) {
                return Err(Error::ReadOnly);
            }
            match store.is_ready(starting_codebook).and_then(|is_ready| Ok(is_ready && !store.is_behind()?)) {
                Ok(true) => return Ok(store),
                Err(error @ (Error::Damaged(_) | Error::NewerFormat { .. })) => return Err(error),
                _ => {}
            }
            let copy = read_only::private_copy(&store.files)?;
            (store.files, store._private_copy) = (Files::at(copy.path())?, Some(copy));
        }
        WorkFolder::clear_abandoned(&store.files.folder);
        // What looks wrong may be another process's work in progress, so it is judged under the lock.
        if !store.is_ready(starting_codebook).unwrap_or(false) {
            store.make_ready(starting_codebook)?;
        }
        for database in [Database::Edits, Database::Sources] {
            if Tally::noted(&store.files, database).is_none() {
                Tally::of(&store.files.connect(database.file_name())?, database)?
                    .note(&store.files, database);
            }
        }
        Ok(store)
    }

    /// The formats of the edits and of the sources.
    fn check(&self, depth: Depth) -> Result<(i64, i64)> {
        Ok((self.files.check(Database::Edits, depth)?, self.files.check(Database::Sources, depth)?))
    }

    fn is_ready(&self, starting_codebook: &[Code]) -> Result<bool> {
        let (files, edits) = (&self.files, self.files.check(Database::Edits, Depth::Quick)?);
        // Every command waits for these two, and both take longer as the study grows.
        let (is_derived_usable, sources) = std::thread::scope(|scope| {
            let sources = scope.spawn(|| files.check(Database::Sources, Depth::Quick));
            (
                self.is_derived_usable(),
                sources.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            )
        });
        let sources = sources?;
        Ok(edits == FORMAT_VERSION
            && sources >= SOURCES_FORMAT
            && is_derived_usable
            && !self.edits()?.lacks_any(starting_codebook)?)
    }

    /// Whether runs or flags have yet to be derived.
    pub fn is_behind(&self) -> Result<bool> {
        self.read(|reader| Ok(reader.is_behind()? || reader.flags_are_behind()?))
    }

    fn make_ready(&self, starting_codebook: &[Code]) -> Result<()> {
        let lock = lockable(&self.files.path(LOCK))?;
        lock.lock()?;
        let (edits, sources) = self.check(Depth::Quick)?;
        if edits < FORMAT_VERSION {
            Edits::upgrade(&self.files.path(EDITS), starting_codebook)?;
        }
        if sources < SOURCES_FORMAT {
            Sources::upgrade(&self.files.path(SOURCES))?;
        }
        // A study that is read-only has been copied by now.
        let edits = Edits::open(&self.files, false)?;
        if edits.lacks_any(starting_codebook)? {
            edits.add_missing(starting_codebook)?;
        }
        self.repair_derived()
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn is_read_only(&self) -> bool {
        self.is_read_only
    }

    /// For work that should not begin if its result cannot be kept.
    pub fn check_writable(&self) -> Result<()> {
        if self.is_read_only { Err(Error::ReadOnly) } else { Ok(()) }
    }

    /// Reads every byte of the edits and the sources.
    pub fn check_fully(&self) -> Result<()> {
        self.check(Depth::Full).map(drop)
    }

    /// Backs the edits up soon after each change, for as long as this store lives.
    pub fn keep_backing_up(&mut self) {
        self.keeper = (!self.is_read_only).then(|| Keeper::start(self.files.clone()));
    }

    /// Why [`Self::keep_backing_up`] last failed, unless it has succeeded since.
    pub fn backup_failure(&self) -> Option<String> {
        self.keeper.as_ref()?.failure()
    }

    /// Backs the edits up now, unless the latest backup has every change.
    pub fn back_up(&self) -> Result<()> {
        if self.is_read_only { Ok(()) } else { backups::back_up(&self.files) }
    }

    /// Whether `name`, a path within a study's folder, is part of its databases.
    pub fn owns(name: &Path) -> bool {
        let name = name.to_string_lossy().replace('\\', "/");
        OWN_NAMES.iter().any(|own| name.starts_with(own))
    }

    /// None while someone else writes, or if no one can.
    pub fn try_lock(&self) -> Result<Option<WriteLock>> {
        if self.files.is_read_only {
            return Ok(None);
        }
        let file = lockable(&self.files.path(LOCK))?;
        match file.try_lock() {
            Ok(()) => self.repair_derived().map(|()| Some(WriteLock { _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    pub fn edits(&self) -> Result<Edits> {
        Edits::open(&self.files, self.is_read_only).map_err(|error| self.explain(error))
    }

    pub fn sources(&self, _lock: &WriteLock) -> Result<Sources> {
        Sources::begin(&self.files).map_err(|error| self.explain(error))
    }

    pub fn writer(&self, _lock: &WriteLock) -> Result<Writer> {
        Writer::begin(&self.files.path(RUNS), &self.files.path(INDEX)).map_err(|error| self.explain(error))
    }

    /// Runs `read` on one consistent view of the study.
    pub fn read<T>(&self, read: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
        let work = |db| {
            let reader = Reader::begin(db, &self.files, self.memory.clone())?;
            Ok((read(&reader)?, reader.db))
        };
        self.connections.lend(|| Reader::connect(&self.files), work).map_err(|error| self.explain(error))
    }

    /// For a piece of work that reads many times.
    pub fn keep_connections(&self) -> KeptConnections {
        self.connections.keep()
    }

    /// Finds the file that is at fault. Only if that is derived data does it promise a rebuild.
    pub fn explain(&self, error: Error) -> Error {
        let depth = match error {
            Error::Corrupt(_) => Some(Depth::Full),
            Error::Database(_) | Error::Edit(_) => Some(Depth::Quick),
            _ => None,
        };
        let checked = depth.map(|depth| self.check(depth));
        let cause = match (checked, &error) {
            (Some(Err(found @ (Error::Damaged(_) | Error::NewerFormat { .. }))), _) => return found,
            (Some(Ok(_)), Error::Corrupt(cause)) => format!("{RUNS} is damaged: {cause}"),
            (_, Error::Index(_) | Error::Record(_)) => error.to_string(),
            _ => return error,
        };
        let advice = match !self.is_read_only && fs::write(self.files.path(REBUILD), "").is_ok() {
            true => "Open the study again, and it will be rebuilt.",
            false => "It is rebuilt once the study can be written to.",
        };
        std::io::Error::other(format!("{cause}. {advice}")).into()
    }

    fn is_derived_usable(&self) -> bool {
        let check = || -> Result<bool> {
            let db = self.files.connect(RUNS)?;
            Ok(db::version(&db)? == DERIVED_VERSION
                && index::covers(&self.files.path(INDEX), &Writer::state(&db)?)?)
        };
        self.files.path(RUNS).exists() && !self.files.path(REBUILD).exists() && check().unwrap_or(false)
    }

    /// Only under the lock.
    fn repair_derived(&self) -> Result<()> {
        if self.is_derived_usable() {
            return Ok(());
        }
        self.connections.forget();
        // Only what Fathom made: the user may have chosen a folder that holds files of their own.
        for name in [RUNS, &format!("{RUNS}-wal"), &format!("{RUNS}-shm"), REBUILD, INDEX] {
            match self.files.path(name) {
                path if path.is_dir() => fs::remove_dir_all(path)?,
                path if path.exists() => fs::remove_file(path)?,
                _ => {}
            }
        }
        fs::create_dir_all(self.files.path(INDEX))?;
        index::create(&self.files.path(INDEX))?;
        let db = db::connect(&self.files.path(RUNS))?;
        db::create(&db, include_str!("schema/derived.sql"), DERIVED_VERSION, || Ok(()))
    }
}
