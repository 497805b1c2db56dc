//! What every use of SQLite shares.

use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use rusqlite::types::{FromSql, Value};
use rusqlite::vtab::array::{self, Array};
use rusqlite::{Connection, ErrorCode, Params, Row, RowIndex};

use crate::Result;
use crate::files::{beside, has_bytes};

/// Creates the file if it is missing. A study's own databases are opened through `Files`, which never does.
pub fn connect(path: &Path) -> Result<Connection> {
    connect_to(&uri(path, "mode=rwc"))
}

/// The URI of a database that must exist.
pub fn address(path: &Path, is_read_only: bool) -> String {
    match is_read_only {
        false => uri(path, "mode=rw"),
        true if has_bytes(&beside(path, "-wal")) => uri(path, "mode=ro"),
        // Otherwise SQLite has to create a write-ahead log, even to read.
        true => uri(path, "mode=ro&immutable=1"),
    }
}

fn uri(path: &Path, options: &str) -> String {
    let escaped = path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02x}"));
    format!("file:{}?{options}", String::from_iter(escaped))
}

pub fn connect_to(address: &str) -> Result<Connection> {
    let db = Connection::open(address)?;
    db.busy_timeout(Duration::from_secs(30))?;
    db.set_prepared_statement_cache_capacity(32);
    array::load_module(&db)?;
    Ok(db)
}

/// Writes a consistent copy, with no free pages, to a new file.
pub fn copy(db: &Connection, to: &Path) -> Result<()> {
    Ok(db.execute("VACUUM INTO ?", [uri(to, "mode=rwc")]).map(drop)?)
}

/// Whether the failure comes of what the file holds, and not of the disk, the memory or another process.
pub fn is_about_content(error: &rusqlite::Error) -> bool {
    use ErrorCode::{ConstraintViolation, TooBig, TypeMismatch, Unknown};
    matches!(error.sqlite_error_code(), None | Some(Unknown | ConstraintViolation | TooBig | TypeMismatch))
}

/// 0 for a database with no schema yet.
pub fn version(db: &Connection) -> Result<i64> {
    Ok(db.pragma_query_value(None, "user_version", |row| row.get(0))?)
}

/// Gives a database its schema, or the changes to it, and its first rows: all or nothing.
pub fn create(db: &Connection, schema: &str, version: i64, fill: impl FnOnce() -> Result<()>) -> Result<()> {
    // An empty file has nothing to lose while its mode is set, which would otherwise take four syncs.
    let is_empty = value::<i64>(db, "PRAGMA page_count", [])? == 0;
    db.pragma_update(None, "synchronous", if is_empty { "off" } else { "full" })?;
    db.pragma_update(None, "journal_mode", "wal")?;
    db.pragma_update(None, "synchronous", "full")?;
    db.execute_batch(&format!("BEGIN IMMEDIATE; {schema}; PRAGMA user_version = {version};"))?;
    fill()?;
    Ok(db.execute_batch("COMMIT")?)
}

pub fn run(db: &Connection, sql: &str, params: impl Params) -> Result<usize> {
    Ok(db.prepare_cached(sql)?.execute(params)?)
}

pub fn rows<T>(
    db: &Connection,
    sql: &str,
    params: impl Params,
    read: impl FnMut(&Row) -> Result<T>,
) -> Result<Vec<T>> {
    db.prepare_cached(sql)?.query_and_then(params, read)?.collect()
}

pub fn column<T: FromSql>(db: &Connection, sql: &str, params: impl Params) -> Result<Vec<T>> {
    rows(db, sql, params, |row| Ok(row.get(0)?))
}

/// The first value of a query that always has one.
pub fn value<T: FromSql>(db: &Connection, sql: &str, params: impl Params) -> Result<T> {
    Ok(db.prepare_cached(sql)?.query_row(params, |row| row.get(0))?)
}

/// A parameter for `IN rarray(?)`.
pub fn list(numbers: impl IntoIterator<Item = i64>) -> Array {
    Rc::new(numbers.into_iter().map(Value::Integer).collect())
}

pub fn texts(texts: &[String]) -> Array {
    Rc::new(texts.iter().cloned().map(Value::Text).collect())
}

pub fn text<'a>(row: &'a Row, column: usize) -> Result<&'a str> {
    Ok(row.get_ref(column)?.as_str().map_err(rusqlite::Error::from)?)
}

pub fn unpack_or_null<T: serde::de::DeserializeOwned>(row: &Row, column: usize) -> Result<Option<T>> {
    let packed = row.get_ref(column)?.as_blob_or_null().map_err(rusqlite::Error::from)?;
    Ok(packed.map(postcard::from_bytes).transpose()?)
}

pub fn unpack<T: serde::de::DeserializeOwned>(row: &Row, column: impl RowIndex) -> Result<T> {
    Ok(postcard::from_bytes(row.get_ref(column)?.as_blob().map_err(rusqlite::Error::from)?)?)
}
