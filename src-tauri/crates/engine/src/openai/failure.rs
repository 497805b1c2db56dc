//! Why a request failed, what to tell the user, and whether another try can help.

use std::error::Error;
use std::time::Duration;

use chrono::{DateTime, Utc};
use fathom_trace::text::one_line;
use reqwest::StatusCode;
use reqwest::header::HeaderMap;
use serde_json::Value;

use super::endpoint::Endpoint;

const LONGEST_WAIT: Duration = Duration::from_secs(120);
const QUOTED_CHARACTERS: usize = 400;
/// These come with status 429, though waiting does not help.
const NO_CREDIT: [&str; 2] = ["insufficient_quota", "exceeded_current_quota_error"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Remedy {
    None,
    /// After the wait that the server asked for, if it did.
    Retry(Option<Duration>),
    DropStreamOptions,
    DropStreaming,
}

#[derive(Debug)]
pub struct Failure {
    /// What the server did, as a predicate.
    what: String,
    /// The server's or the system's own words, which may hold secrets.
    quote: String,
    advice: &'static str,
    pub remedy: Remedy,
}

impl Failure {
    fn new(what: impl Into<String>, advice: &'static str, remedy: Remedy) -> Self {
        Self { what: what.into(), quote: String::new(), advice, remedy }
    }

    pub fn describe(&self, endpoint: &Endpoint) -> String {
        let quote = one_line(&endpoint.hide_secrets(&self.quote), QUOTED_CHARACTERS);
        let quote = if quote.is_empty() { quote } else { format!(": “{quote}”") };
        format!("The server at {} {}{quote}. {}", endpoint.host(), self.what, self.advice)
            .trim_end()
            .to_owned()
    }

    /// A server that was never reached is likelier mistyped than busy, so the user hears of it at once.
    pub fn unsent(error: reqwest::Error, was_reached: bool) -> Self {
        let remedy = if error.is_connect() && !was_reached { Remedy::None } else { Remedy::Retry(None) };
        let error = error.without_url();
        let cause = std::iter::successors(Some(&error as &dyn Error), |error| (*error).source()).last();
        let advice = "Check the base URL, and that the server is running.";
        Self {
            quote: cause.map(ToString::to_string).unwrap_or_default(),
            ..Self::new("could not be reached", advice, remedy)
        }
    }

    pub fn cut_off() -> Self {
        Self::new("broke off its reply", "", Remedy::Retry(None))
    }

    pub fn too_slow(deadline: Duration) -> Self {
        Self::new(
            format!("did not finish its reply in {} minutes", deadline.as_secs() / 60),
            "",
            Remedy::None,
        )
    }

    pub fn too_long(bytes: usize) -> Self {
        Self::new(format!("sent a reply of more than {} MB", bytes / 1_000_000), "", Remedy::None)
    }

    pub fn unreadable(body: &str) -> Self {
        let advice = "Check the base URL, which often ends in /v1.";
        Self {
            quote: body.to_owned(),
            ..Self::new("sent something other than a chat completion", advice, Remedy::None)
        }
    }

    /// An error inside a reply whose status was 200.
    pub fn reported(body: &Value) -> Self {
        let code =
            body["error"]["code"].as_u64().and_then(|code| StatusCode::from_u16(code.try_into().ok()?).ok());
        let status = code.unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        Self {
            what: "reported an error".to_owned(),
            ..Self::refused(status, &HeaderMap::new(), &body.to_string())
        }
    }

    pub fn refused(status: StatusCode, headers: &HeaderMap, body: &str) -> Self {
        let has_word =
            |word| body.split(|c: char| !c.is_alphanumeric() && c != '_').any(|found| found == word);
        let wait = asked_wait(headers);
        let (advice, remedy) = match status.as_u16() {
            code if code == 402 || NO_CREDIT.into_iter().any(has_word) => {
                ("The account is out of credit.", Remedy::None)
            }
            300..400 => ("Redirects are not followed: give the final address as the base URL.", Remedy::None),
            401 | 403 => ("Check the API key.", Remedy::None),
            404 => ("Check the model's name and the base URL, which often ends in /v1.", Remedy::None),
            400 | 422 if has_word("stream_options") => ("", Remedy::DropStreamOptions),
            400 | 422 if has_word("stream") || has_word("streaming") => ("", Remedy::DropStreaming),
            _ if headers.get("x-should-retry").is_some_and(|value| value == "false") => ("", Remedy::None),
            _ if wait > Some(LONGEST_WAIT) => ("It asks for a long wait: try again later.", Remedy::None),
            408 | 409 | 429 | 500.. => ("", Remedy::Retry(wait)),
            _ => ("", Remedy::None),
        };
        let what = format!("answered {} {}", status.as_u16(), status.canonical_reason().unwrap_or_default());
        Self { quote: message_in(body), ..Self::new(what.trim_end(), advice, remedy) }
    }
}

fn message_in(body: &str) -> String {
    let Ok(json) = serde_json::from_str::<Value>(body) else { return body.to_owned() };
    let places = ["/error/message", "/0/error/message", "/error", "/message", "/detail"];
    let message = places.into_iter().find_map(|place| json.pointer(place)).unwrap_or(&json);
    message.as_str().map_or_else(|| message.to_string(), str::to_owned)
}

fn asked_wait(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    let number = |name, per_second: f64| {
        Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? / per_second).ok()
    };
    number("retry-after-ms", 1000.0).or_else(|| number("retry-after", 1.0)).or_else(|| {
        (DateTime::parse_from_rfc2822(header("retry-after")?).ok()?.to_utc() - Utc::now()).to_std().ok()
    })
}
