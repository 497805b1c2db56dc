//! The addresses, calls of the table's commands, and the UI's own files.

use std::collections::HashMap;
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{self, DefaultBodyLimit, Path, Query};
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Router, middleware};
use fathom_api::{Error, ErrorCode};

use crate::failure::{Answer, Failure, blocking};
use crate::{State, events, guard, transfers};

/// Of a call. A long story is the largest that a page sends.
const MAX_REQUEST_BYTES: usize = 16 << 20;

pub const NO_PAGES: &str = "This Fathom was built without its pages, so only /api answers. \
    Install Node.js 20.19 or later, run `npm --prefix ui ci && npm --prefix ui run build`, and build Fathom again.";

pub fn all(state: Arc<State>) -> Router {
    Router::new()
        .route("/api/{name}", post(call))
        .route("/upload/{drop}/{*path}", post(transfers::upload))
        .route_layer(middleware::from_fn_with_state(state.clone(), guard::with_bearer))
        .route("/events", get(events::stream))
        .route("/download/{secret}/{name}", get(transfers::download))
        .fallback(get(page))
        .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
        .layer(middleware::from_fn(guard::own_pages_only))
        .with_state(state)
}

async fn call(
    extract::State(state): extract::State<Arc<State>>,
    Path(name): Path<String>,
    Query(mut options): Query<HashMap<String, String>>,
    body: Result<Bytes, BytesRejection>,
) -> Answer {
    let body = body.map_err(|rejection| match rejection.status() {
        StatusCode::PAYLOAD_TOO_LARGE => Failure::too_large(MAX_REQUEST_BYTES),
        _ => Error::new(ErrorCode::BadInput, rejection.body_text()).into(),
    })?;
    let json = blocking(move || state.session.call(&name, &body, options.remove("job"))).await?;
    Ok(([(header::CONTENT_TYPE, "application/json")], String::from(json)).into_response())
}

async fn page(extract::State(state): extract::State<Arc<State>>, uri: Uri) -> Response {
    let name = if uri.path() == "/" { "index.html" } else { uri.path().trim_start_matches('/') };
    match state.pages.file(name) {
        Some(file) => {
            let kind = mime_guess::from_path(name).first_raw().unwrap_or("application/octet-stream");
            ([(header::CONTENT_TYPE, kind)], file).into_response()
        }
        None if name == "index.html" => (StatusCode::SERVICE_UNAVAILABLE, NO_PAGES).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}
