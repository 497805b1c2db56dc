//! Who may ask: a page of this server's own, or a program, that has the token.

use std::sync::Arc;

use axum::extract::{self, Request};
use axum::http::header::{self, HeaderName};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use subtle::ConstantTimeEq;

use crate::State;
use crate::failure::{Answer, Failure};

/// The window's policy in `tauri.conf.json`, but that calls go to this server and no other page may frame it.
const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; \
    img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const HEADERS: [(HeaderName, &str); 5] = [
    (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
];

/// Around every route.
pub async fn own_pages_only(request: Request, next: Next) -> Response {
    let mut response = match check_host_and_origin(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(failure) => failure.into_response(),
    };
    response.headers_mut().extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

/// Any other host name may be a website's that points at this machine. The port is free, as `ssh -L` may forward from
/// another, but a page must come from the very host and port that it calls.
fn check_host_and_origin(headers: &HeaderMap) -> Answer<()> {
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |it| it.0);
    let refusal = if !["127.0.0.1", "localhost", "[::1]"].contains(&name) {
        "Fathom answers only at 127.0.0.1 or localhost."
    } else if headers
        .get_all(header::ORIGIN)
        .iter()
        .any(|origin| origin.as_bytes() != format!("http://{host}").as_bytes())
    {
        "Fathom answers only its own pages."
    } else {
        return Ok(());
    };
    Err(Failure::refused(StatusCode::FORBIDDEN, refusal))
}

/// It comes before the body is read.
pub async fn with_bearer(
    extract::State(state): extract::State<Arc<State>>,
    request: Request,
    next: Next,
) -> Answer {
    let given = request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
    let given = given.and_then(|it| it.split_once(' ')).filter(|it| it.0.eq_ignore_ascii_case("bearer"));
    check_token(&state, given.map(|(_, token)| token))?;
    Ok(next.run(request).await)
}

pub fn check_token(state: &State, given: Option<&str>) -> Answer<()> {
    if given.is_some_and(|given| given.as_bytes().ct_eq(state.token.as_bytes()).into()) {
        return Ok(());
    }
    let message = "The token is missing or out of date. Open the address that fathom serve printed.";
    Err(Failure::refused(StatusCode::UNAUTHORIZED, message))
}
