//! An error as a response: a status, and the same `{code, message}` that the window gets.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use fathom_api::{Error, ErrorCode};

pub struct Failure(StatusCode, Error);

pub type Answer<T = Response> = Result<T, Failure>;

impl Failure {
    pub fn refused(status: StatusCode, message: impl Into<String>) -> Self {
        Self(status, Error::new(ErrorCode::Refused, message))
    }

    pub fn too_large(limit: usize) -> Self {
        let message = format!("The request is over the limit of {} MiB.", limit >> 20);
        Self::refused(StatusCode::PAYLOAD_TOO_LARGE, message)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error.code {
            ErrorCode::NotFound => StatusCode::NOT_FOUND,
            ErrorCode::Refused => StatusCode::FORBIDDEN,
            ErrorCode::BadQuery | ErrorCode::BadInput => StatusCode::BAD_REQUEST,
            ErrorCode::ContextUnknown | ErrorCode::NeedsConsent => StatusCode::CONFLICT,
            ErrorCode::Damaged | ErrorCode::Failed => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self(status, error)
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.0, Json(self.1)).into_response()
    }
}

/// Runs `work` on a thread where it may block.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> fathom_api::Result<T> + Send + 'static,
) -> Answer<T> {
    let outcome = tokio::task::spawn_blocking(work).await;
    Ok(outcome.map_err(|fault| Error::new(ErrorCode::Failed, fault.to_string()))??)
}
