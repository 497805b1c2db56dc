use rusqlite::ErrorCode;

use crate::Damage;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    BadQuery(String),
    #[error(
        "This study has format {found}, and this Fathom reads formats up to {known}. Update Fathom to open it."
    )]
    NewerFormat { found: i64, known: i64 },
    #[error("The study's database failed: {0}{hint}", hint = hint(.0))]
    Database(rusqlite::Error),
    #[error("{0}")]
    Damaged(Damage),
    /// Damage, in a database that has yet to be found out.
    #[error("One of the study's databases is damaged ({0}). To see which, run: fathom restore")]
    Corrupt(String),
    #[error("{name} cannot be read. {cause}")]
    Unopened { name: &'static str, cause: Box<Error> },
    #[error(
        "The study is read-only, so nothing in it can be changed. Copy its folder to a place where you can write."
    )]
    ReadOnly,
    #[error("The search index failed: {0}")]
    Index(#[from] tantivy::TantivyError),
    #[error("A record in the study is damaged: {0}")]
    Record(#[from] postcard::Error),
    #[error("An edit in the study cannot be read: {0}")]
    Edit(#[from] serde_json::Error),
    #[error(transparent)]
    Io(std::io::Error),
}

pub type Result<T> = std::result::Result<T, Error>;

/// SQLite says only "disk I/O error" when it has no room for its shared memory.
fn hint(error: &rusqlite::Error) -> &'static str {
    if error.sqlite_error_code() == Some(ErrorCode::SystemIoFailure) { ". Is the disk full?" } else { "" }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Self::Corrupt(error.to_string()),
            Some(ErrorCode::ReadOnly) => Self::ReadOnly,
            _ => Self::Database(error),
        }
    }
}

impl From<std::io::Error> for Error {
    /// Reading a source's text wraps the store's own errors.
    fn from(error: std::io::Error) -> Self {
        error.downcast().unwrap_or_else(Self::Io)
    }
}
