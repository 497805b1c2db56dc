//! Why a request failed, what to tell the user, and whether another try can help.

use std::error::Error;
use std::time::Duration;

use fathom_trace::text::one_line;
use reqwest::StatusCode;
use reqwest::header::HeaderMap;
use serde_json::Value;

use super::Location;
use super::secrets::Secrets;
use super::wait;

const LONGEST_WAIT: Duration = Duration::from_secs(120);
const QUOTED_CHARACTERS: usize = 400;
const CHECK_BASE_URL: &str = "Check the base URL, which often ends in /v1.";

// Servers disagree on the status of these faults, so they are told by their words, in lower case.
const NO_CREDIT: [&str; 4] =
    ["insufficient_quota", "exceeded_current_quota_error", "billing_error", "credit balance is too low"];
const BAD_KEY: [&str; 4] = ["api key not valid", "api_key_invalid", "valid api key", "api key expired"];
const OVERFLOW: [&str; 9] = [
    "context_length_exceeded",
    "exceed_context_size_error",
    "context length",
    "context window",
    "available context size",
    "maximum model length",
    "prompt is too long",
    "exceeded model token limit",
    "exceeds the maximum number of tokens",
];
const FILTERED: [&str; 3] = ["content_filter", "content_policy_violation", "content management policy"];
const NO_MODEL: [&str; 6] = [
    "model_not_found",
    "model not exist",
    "invalid model",
    "not a valid model",
    "supported api model names",
    "model_decommissioned",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Remedy {
    None,
    /// After the wait that the server asked for, if it did.
    Retry(Option<Duration>),
    DropStreamOptions,
    DropStreaming,
    RenameOutputLimit,
}

/// All but plain text depend on who the server is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Advice {
    Text(&'static str),
    Unreachable,
    Overflow,
    Filtered,
    NoModel,
}

#[derive(Debug)]
pub struct Failure {
    /// What the server did, as a predicate.
    what: String,
    /// The server's or the system's own words, which may hold secrets.
    quote: String,
    advice: Advice,
    pub remedy: Remedy,
    /// The server has too much to do, so every call to it should slow down.
    pub is_limit: bool,
}

impl Failure {
    fn new(what: impl Into<String>, advice: &'static str, remedy: Remedy) -> Self {
        Self {
            what: what.into(),
            quote: String::new(),
            advice: Advice::Text(advice),
            remedy,
            is_limit: false,
        }
    }

    pub fn describe(&self, location: &Location, secrets: &Secrets) -> String {
        let quirks = location.quirks();
        let quote = one_line(&secrets.hide(&self.quote), QUOTED_CHARACTERS);
        let quote = if quote.is_empty() { quote } else { format!(": “{quote}”") };
        let advice = match self.advice {
            Advice::Text(text) => text.to_owned(),
            Advice::Unreachable => quirks.if_unreachable.to_owned(),
            Advice::Overflow => format!("The request does not fit the model's window. {}", quirks.if_overflowing),
            Advice::Filtered => "Its content filter stopped the request.".to_owned(),
            Advice::NoModel if location.preset().is_some() => {
                "Check the model's name: it may be retired, or not installed. Choose one from the provider's model list."
                    .to_owned()
            }
            Advice::NoModel => format!("Check the model's name: it may be retired. {CHECK_BASE_URL}"),
        };
        format!("The server at {} {}{quote}. {advice}", location.host(), self.what).trim_end().to_owned()
    }

    pub fn is_filtered(&self) -> bool {
        self.advice == Advice::Filtered
    }

    /// A request that named no model cannot have named a wrong one.
    pub fn with_no_model_named(self) -> Self {
        if self.advice == Advice::NoModel {
            Self { advice: Advice::Text(CHECK_BASE_URL), ..self }
        } else {
            self
        }
    }

    /// A server that was never reached is likelier mistyped than busy, so the user hears of it at once.
    pub fn unsent(error: reqwest::Error, was_reached: bool) -> Self {
        let remedy = if error.is_connect() && !was_reached { Remedy::None } else { Remedy::Retry(None) };
        let error = error.without_url();
        let cause = std::iter::successors(Some(&error as &dyn Error), |error| (*error).source()).last();
        let quote = cause.map(ToString::to_string).unwrap_or_default();
        Self {
            what: "could not be reached".to_owned(),
            quote,
            advice: Advice::Unreachable,
            remedy,
            is_limit: false,
        }
    }

    pub fn cut_off() -> Self {
        Self::new("broke off its reply", "", Remedy::Retry(None))
    }

    pub fn too_slow(deadline: Duration) -> Self {
        let time = match deadline.as_secs() {
            seconds @ 120.. => format!("{} minutes", seconds / 60),
            _ => format!("{} seconds", deadline.as_secs_f64()),
        };
        let advice = "It may be overloaded: try again later, or choose a faster model.";
        Self::new(format!("did not finish its reply in {time}"), advice, Remedy::None)
    }

    pub fn too_long(bytes: usize) -> Self {
        Self::new(format!("sent a reply of more than {} MB", bytes / 1_000_000), "", Remedy::None)
    }

    pub fn unreadable(body: &str, expected: &str) -> Self {
        let what = format!("sent something other than {expected}");
        Self { quote: body.to_owned(), ..Self::new(what, CHECK_BASE_URL, Remedy::None) }
    }

    /// An error inside a reply whose status was 200.
    pub fn reported(body: &Value) -> Self {
        let error = &body["error"];
        let code = error["code"].as_u64().and_then(|code| StatusCode::from_u16(code.try_into().ok()?).ok());
        let status = code.unwrap_or(match error["type"].as_str() {
            Some("invalid_request_error") => StatusCode::BAD_REQUEST,
            Some("authentication_error" | "permission_error") => StatusCode::UNAUTHORIZED,
            Some("rate_limit_error" | "overloaded_error") => StatusCode::TOO_MANY_REQUESTS,
            Some("not_found_error") => StatusCode::NOT_FOUND,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        });
        // Only the error is judged: the model's own words may lie beside it.
        let words =
            if error.is_null() { String::new() } else { serde_json::json!({ "error": error }).to_string() };
        Self { what: "reported an error".to_owned(), ..Self::refused(status, &HeaderMap::new(), &words) }
    }

    pub fn refused(status: StatusCode, headers: &HeaderMap, body: &str) -> Self {
        let (advice, remedy) = judge(status.as_u16(), headers, &body.to_lowercase());
        let what = format!("answered {} {}", status.as_u16(), status.canonical_reason().unwrap_or_default());
        let is_limit = matches!(status.as_u16(), 429 | 503 | 529);
        Self { what: what.trim_end().to_owned(), quote: message_in(body), advice, remedy, is_limit }
    }
}

fn judge(status: u16, headers: &HeaderMap, body: &str) -> (Advice, Remedy) {
    let has_word = |word| body.split(|c: char| !c.is_alphanumeric() && c != '_').any(|found| found == word);
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| body.contains(phrase));
    let lasting = |advice| (Advice::Text(advice), Remedy::None);
    let remedy = |remedy| (Advice::Text(""), remedy);
    let (wait, should_retry) =
        (wait::asked(headers, body), headers.get("x-should-retry").map(|value| value == "true"));
    match status {
        _ if status == 402 || says(&NO_CREDIT) => {
            lasting("The account is out of credit. Add some with the provider, or use another key.")
        }
        300..400 => lasting("Redirects are not followed: give the final address as the base URL."),
        401 => lasting("Check the API key."),
        400 if says(&BAD_KEY) => lasting("Check the API key."),
        403 => lasting("Check the API key, and that it may use this model."),
        400 if says(&FILTERED) => (Advice::Filtered, Remedy::None),
        413 => (Advice::Overflow, Remedy::None),
        400 | 422 | 500 if says(&OVERFLOW) => (Advice::Overflow, Remedy::None),
        404 | 410 => (Advice::NoModel, Remedy::None),
        400 | 422 if says(&NO_MODEL) => (Advice::NoModel, Remedy::None),
        400 | 422 if has_word("stream_options") => remedy(Remedy::DropStreamOptions),
        400 | 422 if has_word("stream") || has_word("streaming") => remedy(Remedy::DropStreaming),
        400 | 422 if has_word("max_completion_tokens") => remedy(Remedy::RenameOutputLimit),
        400 | 422 if (has_word("top_p") || has_word("reasoning_effort")) && !has_word("temperature") => {
            lasting("In a re-run, choose the server's own sampling, or pass --default-sampling.")
        }
        // It is never dropped unasked, as it may be the very thing that a re-run tests.
        400 | 422 if has_word("temperature") => lasting(
            "Leave the temperature unset for this model. In a re-run, enter “default” or pass --default-temperature.",
        ),
        400 | 422 if has_word("max_tokens") => lasting("Set a lower limit on output tokens."),
        _ if should_retry == Some(false) => lasting(""),
        _ if wait > Some(LONGEST_WAIT) => lasting("It asks for a long wait: try again later."),
        _ if should_retry == Some(true) => remedy(Remedy::Retry(wait)),
        429 => (Advice::Text("If this lasts, make fewer calls at once."), Remedy::Retry(wait)),
        501 => lasting(""),
        408 | 409 | 500.. => remedy(Remedy::Retry(wait)),
        _ => lasting(""),
    }
}

fn message_in(body: &str) -> String {
    let Ok(json) = serde_json::from_str::<Value>(body) else { return body.to_owned() };
    let places = ["/error/message", "/0/error/message", "/error", "/message", "/detail"];
    let message = places.into_iter().find_map(|place| json.pointer(place)).unwrap_or(&json);
    message.as_str().map_or_else(|| message.to_string(), str::to_owned)
}
