//! The user's own fields on disk. A record's texts are one blob, and records with the same names share one list.
//!
//! Nothing is indexed by value, which would cost an import of a million rows more than a scan costs a query.

use fathom_trace::Fields;
use rusqlite::{Connection, Row};
use rustc_hash::FxHashSet;

use crate::{Result, blocks, db};

pub fn pack<'a>(texts: impl Iterator<Item = &'a String>) -> Result<Vec<u8>> {
    let mut packed = Vec::new();
    for text in texts {
        packed = postcard::to_extend(text, packed)?;
    }
    Ok(packed)
}

pub fn unpack(mut packed: &[u8]) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (text, rest) = postcard::take_from_bytes(packed).ok()?;
        packed = rest;
        Some(text)
    })
}

/// Null gives no bytes.
pub fn blob<'a>(row: &'a Row, column: usize) -> Result<&'a [u8]> {
    Ok(row.get_ref(column)?.as_blob_or_null().map_err(rusqlite::Error::from)?.unwrap_or_default())
}

/// From a packed list of names, and their packed texts.
pub fn named(list: &[u8], texts: &[u8]) -> Fields {
    let mut fields = Fields::new();
    fields.extend(unpack(list).zip(unpack(texts)).map(|(name, text)| (name.to_owned(), text.to_owned())));
    fields
}

/// The packed names with this number, or none.
pub fn list(db: &Connection, number: i64) -> Result<Vec<u8>> {
    Ok(db::column(db, "SELECT list FROM field_names WHERE number = ?", [number])?.pop().unwrap_or_default())
}

/// An entry's own.
pub fn of_entry(db: &Connection, entry: i64) -> Result<Fields> {
    let sql = "SELECT first, fields FROM entry_block WHERE last >= ? ORDER BY last LIMIT 1";
    let read = |row: &Row| {
        let (before, records) = (entry - row.get::<_, i64>(0)?, blocks::unpacked(blob(row, 1)?)?);
        let own = usize::try_from(before).ok().and_then(|before| blocks::field_records(&records).nth(before));
        own.map_or(Ok(Fields::new()), |(names, texts)| Ok(named(&list(db, names)?, texts)))
    };
    Ok(db::rows(db, sql, [entry], read)?.pop().unwrap_or_default())
}

/// The lists of names that some record has, by number.
pub fn lists(db: &Connection) -> Result<Vec<(i64, Vec<String>)>> {
    let sql =
        "SELECT number, list FROM field_names WHERE EXISTS (SELECT 1 FROM file_fields WHERE names = number)
        OR EXISTS (SELECT 1 FROM added_fields WHERE names = number)";
    db::rows(db, sql, [], |row| Ok((row.get(0)?, unpack(blob(row, 1)?).map(Into::into).collect())))
}

/// Visits the entry, the number of the list of names and the packed texts of each record that has one of `lists`.
pub fn scan(
    db: &Connection,
    lists: impl IntoIterator<Item = i64>,
    mut visit: impl FnMut(i64, i64, &[u8]),
) -> Result<()> {
    let lists = FxHashSet::from_iter(lists);
    let wanted = (db::list(lists.iter().copied()),);
    let sql = "SELECT block.first, fields FROM file CROSS JOIN entry_block AS block
        WHERE number IN (SELECT file FROM file_fields WHERE names IN rarray(?))
            AND block.last BETWEEN file.first AND file.last";
    db::rows(db, sql, wanted.clone(), |row| {
        let records = blocks::unpacked(blob(row, 1)?)?;
        for (entry, (names, texts)) in (row.get::<_, i64>(0)?..).zip(blocks::field_records(&records)) {
            if lists.contains(&names) {
                visit(entry, names, texts);
            }
        }
        Ok(())
    })?;
    let read = |row: &Row| {
        visit(row.get(0)?, row.get(1)?, blob(row, 2)?);
        Ok(())
    };
    db::rows(db, "SELECT entry, names, texts FROM added_fields WHERE names IN rarray(?)", wanted, read)
        .map(drop)
}
