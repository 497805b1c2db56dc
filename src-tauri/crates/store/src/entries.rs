//! Files that have been read, and their entries.

use std::ops::{Range, RangeInclusive};

use fathom_trace::{Entry, EntryKind, Facts, Key, Reading};
use rusqlite::{Connection, Params, Row};

use crate::{Result, SourceFile, blocks, db, fields};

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

/// Visits those of `numbers`, which must ascend, that are entries.
pub fn each(
    db: &Connection,
    numbers: impl IntoIterator<Item = i64>,
    mut visit: impl FnMut(Entry) -> Result<()>,
) -> Result<()> {
    // The last file and list of names, which the next entry likely has too.
    let (mut file, mut names) = ((0, String::new(), Key(0), 0, EntryKind::Row), (0, Vec::new()));
    blocks::each(db, numbers, |packed| {
        if file.0 != packed.file {
            let sql = "SELECT path, content, first, kind FROM file WHERE number = ?";
            let read = |row: &Row| {
                let kind = kind(row)?.unwrap_or(EntryKind::Row);
                Ok((packed.file, row.get(0)?, Key(row.get(1)?), row.get::<_, i64>(2)?, kind))
            };
            let Some(found) = db::rows(db, sql, [packed.file], read)?.pop() else { return Ok(()) };
            file = found;
        }
        if names.0 != packed.fields.0 {
            names = (packed.fields.0, fields::list(db, packed.fields.0)?);
        }
        let (_, path, file_content, first, kind) = file.clone();
        let mut facts: Facts = postcard::from_bytes(packed.facts)?;
        facts.fields = fields::named(&names.1, packed.fields.1);
        let (number, position) = (packed.number, (packed.number - first) as u32);
        visit(Entry { number, id: packed.id.hex(), path, file_content, position, kind, facts })
    })
}

/// By number.
pub fn numbered(db: &Connection, numbers: &[i64]) -> Result<Vec<Entry>> {
    let (mut numbers, mut entries) = (numbers.to_vec(), Vec::with_capacity(numbers.len()));
    numbers.sort_unstable();
    numbers.dedup();
    each(db, numbers, |entry| {
        entries.push(entry);
        Ok(())
    })?;
    Ok(entries)
}
