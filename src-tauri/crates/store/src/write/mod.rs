//! Writing derived data. Nothing is seen by readers until [`Writer::commit`].

mod fields;
mod flags;
mod links;
mod parts;
mod removing;
mod runs;
mod versions;

use std::cell::RefCell;
use std::path::Path;

use fathom_trace::{Entry, EntryKind, Facts, Field, Key, MappedTable, Reading};
use rusqlite::Connection;

use crate::index::{IndexWriter, State};
use crate::{File, IndexedText, Location, Result, SourceFile, db, entries};
pub use flags::Detected;

pub struct Writer {
    db: Connection,
    index: IndexWriter,
    /// The text keys of the files that were removed.
    released: RefCell<Vec<i64>>,
    /// The number and the list of the field names that were last written, which the next record likely has too.
    last_field_names: RefCell<(i64, Vec<u8>)>,
}

impl Writer {
    pub(crate) fn begin(database: &Path, index: &Path) -> Result<Self> {
        let db = db::connect(database)?;
        db.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32000; BEGIN IMMEDIATE;")?;
        let (released, last_field_names) = Default::default();
        Ok(Self { db, index: IndexWriter::open(index)?, released, last_field_names })
    }

    pub(crate) fn state(db: &Connection) -> Result<State> {
        let (build, generation) =
            db.query_row("SELECT build, generation FROM state", [], |row| row.try_into())?;
        Ok(State { build, generation })
    }

    /// The index goes first. After a crash between the two it holds some texts twice, which a search ignores.
    pub fn commit(mut self) -> Result<()> {
        self.drop_unheld_texts()?;
        db::run(&self.db, "UPDATE state SET generation = generation + 1", [])?;
        self.index.commit(&Self::state(&self.db)?)?;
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

    /// The number that the next entry will get.
    pub fn next_entry(&self) -> Result<i64> {
        db::value(&self.db, "SELECT coalesce(max(number), 0) + 1 FROM entry", [])
    }

    pub fn add_entry(&self, source_file: &SourceFile, id: &str, facts: &Facts, at: &Location) -> Result<()> {
        let [a, b, c, d] =
            [at.head.start, at.head.end, at.body.start, at.body.end].map(|offset| offset as i64);
        let values = (source_file.number, id, a, b, c, d, postcard::to_allocvec(facts)?);
        db::run(&self.db, "INSERT INTO entry VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", values)?;
        self.add_own_fields(self.db.last_insert_rowid(), &facts.fields)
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
        let last = self.next_entry()? - 1;
        let (shape, columns) = shape.map(|(key, columns)| (key.0, columns)).unzip();
        let values =
            (number, path, name, source, hash, content.0, format, kind, first, last, shape, columns, is_demo);
        db::run(&self.db, "INSERT INTO file VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", values)?;
        if kind != entries::kind_number(EntryKind::Sample) {
            let sql =
                "INSERT OR IGNORE INTO name SELECT id, number FROM entry WHERE number >= ? ORDER BY number";
            db::run(&self.db, sql, [first])?;
        }
        Ok(())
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
        db::run(&self.db, "INSERT OR IGNORE INTO file_text VALUES (?, ?)", [source_file.number, text_key.0])?;
        if db::run(&self.db, "INSERT OR IGNORE INTO text_key VALUES (?)", [text_key.0])? == 0 {
            return Ok(());
        }
        let texts = Vec::from_iter(texts);
        for IndexedText { text, .. } in
            texts.iter().filter(|it| matches!(it.field, Field::Question | Field::Expected))
        {
            db::run(&self.db, "INSERT OR IGNORE INTO text VALUES (?, ?)", (text_key.0, text))?;
        }
        self.index_in_parts(text_key, &texts)
    }

    /// A question or an expected answer.
    pub fn text(&self, key: Key) -> Result<Option<String>> {
        Ok(db::column(&self.db, "SELECT text FROM text WHERE key = ?", [key.0])?.pop())
    }

    /// By path.
    pub fn files(&self) -> Result<Vec<File>> {
        entries::files(&self.db, "kind IS NOT NULL", [])
    }

    pub fn each_entry(&self, file: &File, visit: impl FnMut(Entry) -> Result<()>) -> Result<()> {
        entries::each(
            &self.db,
            "entry.number BETWEEN ? AND ?",
            (file.entries.start(), file.entries.end()),
            visit,
        )
    }

    pub fn entries(&self, numbers: &[i64]) -> Result<Vec<Entry>> {
        entries::numbered(&self.db, numbers)
    }
}
