//! How long a server asks to be left alone.

use std::sync::LazyLock;
use std::time::Duration;

use chrono::{DateTime, Utc};
use fathom_trace::text::pattern;
use regex::Regex;
use reqwest::header::HeaderMap;

const AMOUNT: &str = r"([0-9]+(?:\.[0-9]+)?) ?(ms|milliseconds?|seconds?|secs?|s|minutes?|mins?|m|hours?|h)";

/// The longest wait in the headers or the body, which is in lower case.
pub fn asked(headers: &HeaderMap, body: &str) -> Option<Duration> {
    in_headers(headers).max(in_body(body))
}

fn in_headers(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    let number = |name, per_second: f64| {
        Duration::try_from_secs_f64(header(name)?.parse::<f64>().ok()? / per_second).ok()
    };
    number("retry-after-ms", 1000.0).or_else(|| number("retry-after", 1.0)).or_else(|| {
        (DateTime::parse_from_rfc2822(header("retry-after")?).ok()?.to_utc() - Utc::now()).to_std().ok()
    })
}

/// Google's `"retryDelay": "7s"`, or words such as "try again in 1m2.5s". A gateway may quote either inside a string.
fn in_body(body: &str) -> Option<Duration> {
    static BARE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"retry_?after(?:_seconds)?[\\"': ]+([0-9.]+)"#));
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let opening = r#"retry_?delay[\\"': ]+|(?:try again|retry) (?:in|after) "#;
        [format!(r"(?:{opening})(?:{AMOUNT} ?)+\b"), AMOUNT.to_owned()].map(|it| pattern(&it))
    });
    let body = &BARE.replace_all(body, "retry after ${1}s ");
    let [wait, amount] = &*PATTERNS;
    let seconds = |(_, [number, unit]): (&str, [&str; 2])| {
        let size = match unit.as_bytes() {
            [b'm', b's'] | [b'm', b'i', b'l', ..] => 0.001,
            [b'm', ..] => 60.0,
            [b'h', ..] => 3600.0,
            _ => 1.0,
        };
        number.parse::<f64>().unwrap_or_default() * size
    };
    let total = |text: &str| amount.captures_iter(text).map(|found| seconds(found.extract())).sum();
    wait.find_iter(body)
        .map(|found| Duration::try_from_secs_f64(total(found.as_str())).unwrap_or(Duration::MAX))
        .max()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_is_read_in_each_providers_words() {
        for (body, milliseconds) in [
            (r#"[{"error": {"details": [{"retrydelay": "37s"}]}}]"#, Some(37_000)),
            (r#"{"raw": "{\"retrydelay\": \"2.5s\"}"}"#, Some(2500)),
            (r#"please retry in 7.25s. "retrydelay": "7s""#, Some(7250)),
            ("please try again in 1.5s. visit", Some(1500)),
            ("please try again in 250ms", Some(250)),
            ("try again in 1m2.5s", Some(62_500)),
            (r#"{"error": {"retry_after": 4}}"#, Some(4000)),
            ("please retry after 6 seconds.", Some(6000)),
            ("try again in 2 months", None),
            ("limit 30000 per 1m. try again later", None),
        ] {
            assert_eq!(in_body(body), milliseconds.map(Duration::from_millis), "{body}");
        }
    }
}
