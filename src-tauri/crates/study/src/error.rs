use serde::Serialize;
use specta::Type;

/// A message for people, and a code for the shells to act on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub code: ErrorCode,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    NotFound,
    BadQuery,
    BadInput,
    /// A re-run needs the user to attach the context.
    ContextUnknown,
    /// The sources to be removed carry labels or may be the only copy, and the user has not said to go ahead.
    NeedsConsent,
    /// The edits or the sources are lost or damaged, and may be restored.
    Damaged,
    /// `fathom serve` does not allow it.
    Refused,
    Failed,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::NotFound, message)
    }

    pub fn unwritable(path: &std::path::Path, error: std::io::Error) -> Self {
        Self::new(ErrorCode::Failed, format!("{} cannot be written: {error}", path.display()))
    }

    pub fn bad_input(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::BadInput, message)
    }
}

impl From<fathom_store::Error> for Error {
    fn from(error: fathom_store::Error) -> Self {
        use fathom_store::Error::{BadQuery, Corrupt, Damaged};
        let code = match error {
            BadQuery(_) => ErrorCode::BadQuery,
            Corrupt(_) | Damaged(_) => ErrorCode::Damaged,
            _ => ErrorCode::Failed,
        };
        Self::new(code, error.to_string())
    }
}

impl From<fathom_report::Error> for Error {
    fn from(error: fathom_report::Error) -> Self {
        Self::new(ErrorCode::Failed, error.to_string())
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        fathom_store::Error::from(error).into()
    }
}
