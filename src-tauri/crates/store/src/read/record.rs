//! The bytes that an entry was read from.

use std::io::{BufRead, Read};
use std::ops::Range;

use crate::{Reader, Result, blocks, db};

/// An entry's head, a line break and its body, which read as its record again.
pub struct StoredRecord<'a> {
    reader: &'a Reader,
    source: i64,
    head: Vec<u8>,
    body: Range<u64>,
}

impl StoredRecord<'_> {
    /// As much of `range` as it has.
    pub fn text(&self, range: Range<u64>) -> impl BufRead + '_ {
        let head_bytes = self.head.len() as u64;
        let in_head = |at: u64| at.min(head_bytes) as usize;
        let in_source =
            |at: u64| self.body.start.saturating_add(at.saturating_sub(head_bytes)).min(self.body.end);
        let head = self.head.get(in_head(range.start)..in_head(range.end)).unwrap_or_default();
        let body = in_source(range.start)..in_source(range.end);
        head.chain(self.reader.frames.text(&self.reader.db, self.source, body))
    }

    /// The whole text of its file.
    pub fn file_text(&self) -> impl BufRead + '_ {
        self.reader.text_of_source(self.source)
    }
}

impl Reader {
    /// Fails if any text that `read` asked for could not be read, whatever `read` made of that.
    pub fn with_record<T>(&self, entry: i64, read: impl FnOnce(&StoredRecord) -> T) -> Result<T> {
        let blocks::Head { file, at, .. } = blocks::head(&self.db, entry)?;
        let source = db::value(&self.db, "SELECT source FROM file WHERE number = ?", [file])?;
        let mut head = Vec::new();
        let result = self.frames.text(&self.db, source, at.head).read_to_end(&mut head).map(|_| {
            head.extend((!head.is_empty() && !head.ends_with(b"\n")).then_some(b'\n'));
            read(&StoredRecord { reader: self, source, head, body: at.body })
        });
        self.frames.take_failure().map_or_else(|| Ok(result?), Err)
    }

    /// The key of each long transcript with that of each of its parts, in order. The index knows only the parts.
    pub(crate) fn text_parts(&self) -> Result<Vec<(i64, i64)>> {
        db::rows(&self.db, "SELECT text_key, part FROM text_part ORDER BY text_key, place", [], |row| {
            Ok(row.try_into()?)
        })
    }
}
