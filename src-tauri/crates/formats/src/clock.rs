//! Timestamps as numbers.

use chrono::{DateTime, NaiveDateTime, Utc};

/// Seconds since 1970. A time with no zone is taken as UTC, as only differences are used.
pub fn clock(timestamp: &str) -> Option<f64> {
    let zoned = timestamp.parse::<DateTime<Utc>>();
    let time =
        zoned.or_else(|_| timestamp.replace(' ', "T").parse::<NaiveDateTime>().map(|time| time.and_utc()));
    time.ok().map(|time| time.timestamp_micros() as f64 / 1e6)
}
