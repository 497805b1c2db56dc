//! Files that have been read, and their entries.

use std::ops::{Range, RangeInclusive};

use fathom_trace::{Entry, EntryKind, Facts, Key, Reading};
use rusqlite::{Connection, Params, Row};

use crate::{Result, SourceFile, db, fields};

const KINDS: [EntryKind; 3] = [EntryKind::Log, EntryKind::Row, EntryKind::Sample];

/// A source file that has been read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct File {
    pub number: i64,
    pub path: String,
    pub source: i64,
    pub hash: String,
    pub format: String,
    /// None if it holds no entries.
    pub kind: Option<EntryKind>,
    pub entries: RangeInclusive<i64>,
    /// If it is read by a mapping: its shape, and the names of its first run.
    pub shape: Option<(Key, String)>,
    /// All of its entries are the demo's.
    pub is_demo: bool,
}

impl File {
    pub fn is_of(&self, source_file: &SourceFile) -> bool {
        (self.number, &self.path, self.source, &self.hash)
            == (source_file.number, &source_file.path, source_file.source, &source_file.hash)
    }
}

/// Where an entry's record lies in its source.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Location {
    pub head: Range<u64>,
    pub body: Range<u64>,
}

pub fn kind_number(kind: EntryKind) -> Option<u8> {
    KINDS.iter().position(|known| *known == kind).map(|number| number as u8)
}

fn kind(row: &Row) -> Result<Option<EntryKind>> {
    Ok(row.get::<_, Option<u8>>("kind")?.and_then(|number| KINDS.get(usize::from(number)).copied()))
}

pub fn files(db: &Connection, condition: &str, params: impl Params) -> Result<Vec<File>> {
    db::rows(db, &format!("SELECT * FROM file WHERE {condition} ORDER BY path, content"), params, |row| {
        Ok(File {
            number: row.get("number")?,
            path: row.get("path")?,
            source: row.get("source")?,
            hash: row.get("hash")?,
            format: row.get("format")?,
            kind: kind(row)?,
            entries: row.get("first")?..=row.get("last")?,
            shape: row.get::<_, Option<i64>>("shape")?.map(Key).zip(row.get("columns")?),
            is_demo: row.get("is_demo")?,
        })
    })
}

pub fn reading(db: &Connection, shape: Key) -> Result<Option<Reading>> {
    let found: Option<String> = db::column(db, "SELECT reading FROM shape WHERE key = ?", [shape.0])?.pop();
    Ok(found.map(|json| serde_json::from_str(&json)).transpose()?)
}

/// Visits, by number, the entries that meet `condition`.
pub fn each(
    db: &Connection,
    condition: &str,
    params: impl Params,
    mut visit: impl FnMut(Entry) -> Result<()>,
) -> Result<()> {
    let sql = format!(
        "SELECT entry.number, id, path, content, entry.number - first, kind, facts, list, texts
        FROM entry JOIN file ON file.number = file LEFT JOIN own_fields ON own_fields.entry = entry.number
            LEFT JOIN field_names ON field_names.number = names
        WHERE {condition} ORDER BY entry.number"
    );
    db::rows(db, &sql, params, |row| {
        visit(Entry {
            number: row.get(0)?,
            id: row.get(1)?,
            path: row.get(2)?,
            file_content: Key(row.get(3)?),
            position: row.get(4)?,
            kind: kind(row)?.unwrap_or(EntryKind::Row),
            facts: Facts { fields: fields::read(row, 7)?, ..db::unpack(row, 6)? },
        })
    })
    .map(drop)
}

pub fn numbered(db: &Connection, numbers: &[i64]) -> Result<Vec<Entry>> {
    let mut entries = Vec::with_capacity(numbers.len());
    each(db, "entry.number IN rarray(?)", (db::list(numbers.iter().copied()),), |entry| {
        entries.push(entry);
        Ok(())
    })?;
    Ok(entries)
}
