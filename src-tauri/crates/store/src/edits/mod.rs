//! What the user made. Each change is on disk before its call returns.

mod codes;
mod corrections;
mod files;
mod labels;
mod notes;
mod preferences;
mod queues;
mod replaced;
mod stories;
mod sweeps;
mod verdicts;

use std::path::Path;

use fathom_trace::Code;
use rusqlite::{Connection, Params, Transaction, TransactionBehavior};

use crate::files::{EDITS, Files};
use crate::safety::tally::{Expected, Tally};
use crate::{Database, Error, FORMAT_VERSION, Result, db};
pub use codes::{CodeLists, CodebookUndo, CodebookWrite, FieldUndo, StoredCode};
pub use corrections::StoredCorrection;
pub(crate) use files::NAMED_IN_EDITS;
pub use files::{PinnedId, RememberedId};
pub use labels::{Anchor, StoredLabel};
pub(crate) use labels::{read_label, read_mark};
pub use notes::{ProposedGroup, StoredNote};
pub use queues::StoredQueue;
pub use stories::StoredStory;
pub use sweeps::{StoredSweep, WaitingRun};
pub use verdicts::{JudgeFlag, StoredVerdict};

/// Each leads from one format to the next. A new study goes through them all.
pub(crate) const MIGRATIONS: [&str; 8] = [
    include_str!("../schema/edits-1.sql"),
    include_str!("../schema/edits-2.sql"),
    include_str!("../schema/edits-3.sql"),
    include_str!("../schema/edits-4.sql"),
    include_str!("../schema/edits-5.sql"),
    include_str!("../schema/edits-6.sql"),
    include_str!("../schema/edits-7.sql"),
    include_str!("../schema/edits-8.sql"),
];

pub struct Edits {
    db: Connection,
    files: Files,
}

impl Edits {
    /// Brings the file to the current format, all or nothing. An older one is copied first.
    pub(crate) fn upgrade(path: &Path, codebook: &[Code]) -> Result<()> {
        let db = db::connect(path)?;
        let found = db::version(&db)? as usize;
        if found == MIGRATIONS.len() {
            return Ok(db.pragma_update(None, "journal_mode", "wal")?);
        }
        let backup = path.with_extension(format!("format-{found}.sqlite"));
        if found > 0 {
            db.backup(rusqlite::MAIN_DB, backup, None::<fn(rusqlite::backup::Progress)>)?;
        }
        db::create(&db, &MIGRATIONS[found..].join("\n"), MIGRATIONS.len() as i64, || {
            crate::read::edit_tables::keep_table_versions(&db)?;
            (1..).zip(codebook).filter(|_| found == 0).try_for_each(|(position, code)| {
                let (code, current) = (code.clone(), code.name.clone());
                let [created, changed] = Default::default();
                codes::put_code(
                    &db,
                    &StoredCode {
                        code,
                        current,
                        position,
                        created,
                        changed,
                        ancestors: Vec::new(),
                        dropped: false,
                    },
                )
            })
        })
    }

    pub(crate) fn open(files: &Files, is_read_only: bool) -> Result<Self> {
        let db = files.connect(EDITS)?;
        if db::version(&db)? != FORMAT_VERSION {
            return Err(Error::Corrupt(format!("{EDITS} has been replaced")));
        }
        db.execute_batch("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;")?;
        db.pragma_update(None, "query_only", is_read_only)?;
        Ok(Self { db, files: files.clone() })
    }

    fn change(&self, sql: &str, params: impl Params) -> Result<()> {
        self.changing(|db| db::run(db, sql, params)).map(drop)
    }

    fn changing<T>(&self, write: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let transaction = Transaction::new_unchecked(&self.db, TransactionBehavior::Immediate)?;
        // The file may have been replaced since the study was opened, and more changes would hide that.
        let expected = Expected::of(&self.files, Database::Edits);
        if let Some(fault) = expected.fault_of(&transaction, Database::Edits)? {
            return Err(self.files.damaged(Database::Edits, fault));
        }
        db::run(&transaction, "UPDATE state SET changes = changes + 1", [])?;
        let written = write(&transaction)?;
        let tally = Tally::of(&transaction, Database::Edits)?;
        transaction.commit()?;
        tally.note(&self.files, Database::Edits);
        Ok(written)
    }
}
