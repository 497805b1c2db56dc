//! Entries on disk. Neighbours in a file repeat each other, so they are compressed together, in blocks.
//!
//! A block has two parts, so that a scan of the user's own fields need not unpack the rest.

use std::cell::RefCell;
use std::ops::Range;

use fathom_trace::{Facts, Key};
use rusqlite::Connection;
use zstd::bulk::{Compressor, Decompressor};

use crate::{Error, Location, Result, db, fields};

/// A larger block compresses better, and costs more to read one entry from.
const BLOCK_BYTES: usize = 12_000;

thread_local! {
    static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::default();
    static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
}

/// An id, a head, the distance from the body before, the body's length, and the facts.
type Record<'a> = ([u8; 8], (u64, u64), i64, u64, &'a [u8]);
/// The number of a list of names, or 0 for no fields, and their packed texts.
type FieldRecord<'a> = (i64, &'a [u8]);

/// SQL for the number of the file that has the entry.
pub fn file_of(entry: &str) -> String {
    format!(
        "(SELECT holder.file FROM entry_block AS holder WHERE holder.last >= {entry} ORDER BY holder.last LIMIT 1)"
    )
}

/// The entries of one file that have yet to be written.
#[derive(Default)]
pub struct NewBlock {
    pub count: i64,
    records: Vec<u8>,
    fields: Vec<u8>,
    has_fields: bool,
    body_end: u64,
}

impl NewBlock {
    pub fn push(&mut self, id: Key, at: &Location, facts: &Facts, own_fields: FieldRecord) -> Result<()> {
        let (gap, length) =
            (at.body.start.wrapping_sub(self.body_end), at.body.end.wrapping_sub(at.body.start));
        let facts = postcard::to_extend(facts, Vec::with_capacity(512))?;
        let record: Record = (id.0.to_le_bytes(), (at.head.start, at.head.end), gap as i64, length, &facts);
        self.records = postcard::to_extend(&record, std::mem::take(&mut self.records))?;
        self.fields = postcard::to_extend(&own_fields, std::mem::take(&mut self.fields))?;
        (self.count, self.body_end) = (self.count + 1, at.body.end);
        self.has_fields |= own_fields.0 != 0;
        Ok(())
    }

    pub fn is_full(&self) -> bool {
        self.records.len() + self.fields.len() >= BLOCK_BYTES
    }

    /// Its entries get the numbers after the last in the study.
    pub fn write(self, db: &Connection, file: i64) -> Result<()> {
        if self.count == 0 {
            return Ok(());
        }
        let compressed = |bytes: &[u8]| COMPRESSOR.with_borrow_mut(|it| it.compress(bytes));
        let (first, fields) =
            (next_number(db)?, self.has_fields.then(|| compressed(&self.fields)).transpose()?);
        let values = (first + self.count - 1, first, file, fields, compressed(&self.records)?);
        db::run(db, "INSERT INTO entry_block VALUES (?, ?, ?, ?, ?)", values).map(drop)
    }
}

pub fn next_number(db: &Connection) -> Result<i64> {
    db::value(db, "SELECT coalesce(max(last), 0) + 1 FROM entry_block", [])
}

/// No bytes give none.
pub fn unpacked(packed: &[u8]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if !packed.is_empty() {
        let damaged = || Error::Corrupt("a block of records cannot be unpacked".into());
        let size = zstd::zstd_safe::get_frame_content_size(packed).ok().flatten().ok_or_else(damaged)?;
        bytes.try_reserve_exact(size as usize).map_err(|_| damaged())?;
        DECOMPRESSOR
            .with_borrow_mut(|it| it.decompress_to_buffer(packed, &mut bytes))
            .map_err(|_| damaged())?;
    }
    Ok(bytes)
}

/// One for each entry of the block, or none if no entry has fields.
pub fn field_records(mut bytes: &[u8]) -> impl Iterator<Item = FieldRecord<'_>> {
    std::iter::from_fn(move || {
        let (record, rest) = postcard::take_from_bytes(bytes).ok()?;
        bytes = rest;
        Some(record)
    })
}

/// An entry whose facts and fields are still packed.
pub struct Packed<'a> {
    pub number: i64,
    pub file: i64,
    pub id: Key,
    pub at: Location,
    pub facts: &'a [u8],
    pub fields: FieldRecord<'a>,
}

/// Visits those of `numbers`, which must ascend, that are entries.
pub fn each(
    db: &Connection,
    numbers: impl IntoIterator<Item = i64>,
    mut visit: impl FnMut(Packed) -> Result<()>,
) -> Result<()> {
    let mut numbers = numbers.into_iter().peekable();
    while let Some(wanted) = numbers.peek() {
        let sql = "SELECT first, last, file, fields, records FROM entry_block WHERE last >= ? ORDER BY last LIMIT 1";
        let mut found = db::rows(db, sql, [wanted], |row| {
            let parts = (unpacked(fields::blob(row, 3)?)?, unpacked(fields::blob(row, 4)?)?);
            Ok((row.get::<_, i64>(0)?..=row.get(1)?, row.get(2)?, parts))
        })?;
        let Some((held, file, (fields, records))) = found.pop() else { break };
        let (mut fields, mut rest, mut body) =
            (field_records(&fields), &records[..], Range::<u64>::default());
        while numbers.next_if(|wanted| wanted < held.start()).is_some() {}
        let last = *held.end();
        for number in held {
            if numbers.peek().is_none_or(|wanted| *wanted > last) {
                break;
            }
            let ((id, head, gap, length, facts), after): (Record, _) = postcard::take_from_bytes(rest)?;
            let (start, fields) = (body.end.wrapping_add(gap as u64), fields.next().unwrap_or_default());
            (rest, body) = (after, start..start.wrapping_add(length));
            if numbers.next_if_eq(&number).is_some() {
                let at = Location { head: head.0..head.1, body: body.clone() };
                visit(Packed { number, file, id: Key(i64::from_le_bytes(id)), at, facts, fields })?;
            }
        }
        // A number that was given twice.
        while numbers.next_if(|wanted| *wanted <= last).is_some() {}
    }
    Ok(())
}

/// Where an entry is, and the id that its content gives it.
pub struct Head {
    pub number: i64,
    pub file: i64,
    pub id: String,
    pub at: Location,
}

/// Of those of `numbers`, which must ascend, that are entries.
pub fn heads(db: &Connection, numbers: impl IntoIterator<Item = i64>) -> Result<Vec<Head>> {
    let mut heads = Vec::new();
    each(db, numbers, |Packed { number, file, id, at, .. }| {
        heads.push(Head { number, file, id: id.hex(), at });
        Ok(())
    })?;
    Ok(heads)
}

/// It fails if there is no such entry.
pub fn head(db: &Connection, number: i64) -> Result<Head> {
    Ok(heads(db, [number])?.pop().ok_or(rusqlite::Error::QueryReturnedNoRows)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_come_back_from_any_block_past_any_gap() {
        let db = Connection::open_in_memory().unwrap();
        db.execute_batch(include_str!("schema/derived.sql")).unwrap();
        // Records that are interleaved in their file, so that a body may begin before the last one ends.
        let at = |number: i64| Location { head: 0..7, body: 100 * number as u64..100 * number as u64 + 150 };
        for (file, numbers) in [(1, 1..=3), (2, 4..=5), (3, 6..=9)] {
            let mut block = NewBlock::default();
            for number in numbers {
                block
                    .push(Key(-number), &at(number), &Facts::default(), (number % 2, &[number as u8]))
                    .unwrap();
            }
            block.write(&db, file).unwrap();
        }
        db.execute_batch("DELETE FROM entry_block WHERE file = 2").unwrap();
        let mut found = Vec::new();
        each(&db, [0, 2, 3, 4, 7, 9, 10], |it| {
            assert_eq!((it.id, it.at), (Key(-it.number), at(it.number)));
            assert_eq!(it.fields, (it.number % 2, &[it.number as u8][..]));
            found.push((it.file, it.number));
            Ok(())
        })
        .unwrap();
        assert_eq!(found, [(1, 2), (1, 3), (3, 7), (3, 9)]);
    }

    #[test]
    fn a_damaged_block_is_an_error() {
        assert!(matches!(unpacked(b"not compressed"), Err(Error::Corrupt(_))));
    }
}
