//! The user's own fields on disk. A record's texts are one blob, and records with the same names share one list.
//!
//! Nothing is indexed by value, which would cost an import of a million rows more than a scan costs a query.

use fathom_trace::Fields;
use rusqlite::{Connection, Row};

use crate::{Result, db};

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

/// From the list of names in `column`, and the texts in the next.
pub fn read(row: &Row, column: usize) -> Result<Fields> {
    let pairs = unpack(blob(row, column)?).zip(unpack(blob(row, column + 1)?));
    Ok(pairs.map(|(name, text)| (name.to_owned(), text.to_owned())).collect())
}

/// The lists of names that some record has, by number.
pub fn lists(db: &Connection) -> Result<Vec<(i64, Vec<String>)>> {
    let sql =
        "SELECT number, list FROM field_names WHERE EXISTS (SELECT 1 FROM own_fields WHERE names = number)
        OR EXISTS (SELECT 1 FROM added_fields WHERE names = number)";
    db::rows(db, sql, [], |row| Ok((row.get(0)?, unpack(blob(row, 1)?).map(Into::into).collect())))
}

/// Visits the entry, the number of the list of names and the packed texts of each record that has one of `lists`.
pub fn scan(
    db: &Connection,
    lists: impl IntoIterator<Item = i64>,
    mut visit: impl FnMut(i64, i64, &[u8]),
) -> Result<()> {
    let sql = "SELECT entry, names, texts FROM all_fields WHERE names IN rarray(?)";
    let read = |row: &Row| {
        visit(row.get(0)?, row.get(1)?, blob(row, 2)?);
        Ok(())
    };
    db::rows(db, sql, (db::list(lists),), read).map(drop)
}
