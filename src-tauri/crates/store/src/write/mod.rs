//! Writing derived data. Nothing is seen by readers until [`Writer::commit`].

mod adding;
mod fields;
mod flags;
mod links;
mod parts;
mod removing;
mod runs;
mod setups;
mod versions;

use std::cell::RefCell;
use std::path::Path;

use fathom_trace::{Entry, EntryKind, Field, Key, MappedTable, Reading};
use rusqlite::Connection;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::index::{IndexWriter, State};
use crate::{File, IndexedText, Result, SourceFile, db, entries};
pub use flags::Detected;
pub use setups::KeptCondition;

/// How many of a file's text keys are remembered, so that a text which its records repeat costs no look-up.
const MOST_REMEMBERED: usize = 200_000;

pub struct Writer {
    db: Connection,
    index: IndexWriter,
    /// The text keys of the files that were removed.
    released: RefCell<Vec<i64>>,
    new_entries: RefCell<adding::NewEntries>,
    /// Text keys that the file which is being read is known to hold.
    held_texts: RefCell<FxHashSet<i64>>,
    /// Link keys that have yet to be written: each with its entry, and whether it is added or removed.
    new_links: RefCell<Vec<(Key, i64, bool)>>,
    changed: RefCell<setups::Changed>,
}

impl Writer {
    pub(crate) fn begin(database: &Path, index: &Path) -> Result<Self> {
        let db = db::connect(database)?;
        db.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000; BEGIN IMMEDIATE;")?;
        let (released, new_entries, held_texts, new_links, changed) = Default::default();
        Ok(Self { db, index: IndexWriter::of(index), released, new_entries, held_texts, new_links, changed })
    }

    pub(crate) fn state(db: &Connection) -> Result<State> {
        let (build, generation) =
            db.query_row("SELECT build, index_commits FROM state", [], |row| row.try_into())?;
        Ok(State { build, generation })
    }

    /// The index goes first. After a crash between the two it holds some texts twice, which a search ignores.
    pub fn commit(mut self) -> Result<()> {
        self.write_links()?;
        self.save_changed_setups()?;
        self.drop_unheld_texts()?;
        db::run(&self.db, "UPDATE state SET generation = generation + 1", [])?;
        if self.index.has_changes() {
            db::run(&self.db, "UPDATE state SET index_commits = index_commits + 1", [])?;
            self.index.commit(&Self::state(&self.db)?)?;
        }
        self.db.execute_batch("COMMIT")?;
        self.index.close()
    }

    /// Notes that the files are in step with the sources, given what [`crate::Sources::commit`] gave.
    pub fn note_sources(&self, token: i64) -> Result<()> {
        db::run(&self.db, "UPDATE state SET sources = ?", [token]).map(drop)
    }

    /// Notes that the files will have been read by `mappings`, and gives those that were noted before.
    pub fn replace_mappings(&self, mappings: &[MappedTable]) -> Result<Vec<MappedTable>> {
        let before: String = db::value(&self.db, "SELECT mappings FROM state", [])?;
        db::run(&self.db, "UPDATE state SET mappings = ?", [serde_json::to_string(mappings)?])?;
        Ok(serde_json::from_str(&before)?)
    }

    pub fn reading(&self, shape: Key) -> Result<Option<Reading>> {
        entries::reading(&self.db, shape)
    }

    /// Notes how the files of a shape are read, or that it has none, and gives what was noted before.
    pub fn replace_reading(&self, shape: Key, reading: Option<&Reading>) -> Result<Option<Reading>> {
        let before = self.reading(shape)?;
        match reading {
            Some(it) => {
                db::run(&self.db, "REPLACE INTO shape VALUES (?, ?)", (shape.0, serde_json::to_string(it)?))?
            }
            None => db::run(&self.db, "DELETE FROM shape WHERE key = ?", [shape.0])?,
        };
        Ok(before)
    }

    /// Closes the file whose entries were added from `first` on.
    pub fn add_file(
        &self,
        source_file: &SourceFile,
        format: &str,
        kind: Option<EntryKind>,
        first: i64,
        shape: Option<&(Key, String)>,
        is_demo: bool,
    ) -> Result<()> {
        let SourceFile { number, path, source, hash, content, .. } = source_file;
        let (name, kind) = (path.rsplit(['/', '\\']).next(), kind.and_then(entries::kind_number));
        self.finish_entries(source_file, kind != entries::kind_number(EntryKind::Sample))?;
        self.held_texts.borrow_mut().clear();
        let last = self.next_entry()? - 1;
        let (shape, columns) = shape.map(|(key, columns)| (key.0, columns)).unzip();
        let values =
            (number, path, name, source, hash, content.0, format, kind, first, last, shape, columns, is_demo);
        db::run(&self.db, "INSERT INTO file VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", values).map(drop)
    }

    pub fn add_problem(&self, source_file: &SourceFile, line: Option<u64>, message: &str) -> Result<()> {
        let values = (source_file.number, line.map(|line| line as i64), message);
        db::run(&self.db, "INSERT INTO problem VALUES (?, ?, ?)", values).map(drop)
    }

    /// Indexes texts, each with its position among its text key's, unless the text key is in the index already.
    pub fn add_texts<'a>(
        &self,
        source_file: &SourceFile,
        text_key: Key,
        texts: impl IntoIterator<Item = IndexedText<'a>>,
    ) -> Result<()> {
        if self.is_held(text_key) {
            return Ok(());
        }
        db::run(&self.db, "INSERT OR IGNORE INTO file_text VALUES (?, ?)", [source_file.number, text_key.0])?;
        if db::run(&self.db, "INSERT OR IGNORE INTO text_key VALUES (?)", [text_key.0])? == 0 {
            return Ok(());
        }
        let texts = Vec::from_iter(texts);
        for IndexedText { text, .. } in
            texts.iter().filter(|it| matches!(it.field, Field::Question | Field::Answer | Field::Expected))
        {
            db::run(&self.db, "INSERT OR IGNORE INTO text VALUES (?, ?)", (text_key.0, text))?;
        }
        self.index_in_parts(text_key, &texts)
    }

    /// Whether the file that is being read was seen to hold this text. It is from now on.
    fn is_held(&self, text_key: Key) -> bool {
        let mut held = self.held_texts.borrow_mut();
        if held.len() == MOST_REMEMBERED {
            held.clear();
        }
        !held.insert(text_key.0)
    }

    /// Those of these questions and expected answers that have at most `most_bytes`.
    pub fn texts(&self, keys: impl Iterator<Item = Key>, most_bytes: u32) -> Result<FxHashMap<Key, String>> {
        let sql = "SELECT key, text FROM text WHERE key IN rarray(?) AND octet_length(text) <= ?";
        let keys = db::list(FxHashSet::from_iter(keys.map(|key| key.0)));
        let texts = db::rows(&self.db, sql, (keys, most_bytes), |row| Ok((Key(row.get(0)?), row.get(1)?)))?;
        Ok(texts.into_iter().collect())
    }

    /// By path.
    pub fn files(&self) -> Result<Vec<File>> {
        entries::files(&self.db, "kind IS NOT NULL", [])
    }

    pub fn each_entry(&self, file: &File, visit: impl FnMut(Entry) -> Result<()>) -> Result<()> {
        entries::each(&self.db, file.entries.clone(), visit)
    }

    pub fn entries(&self, numbers: &[i64]) -> Result<Vec<Entry>> {
        entries::numbered(&self.db, numbers)
    }
}
