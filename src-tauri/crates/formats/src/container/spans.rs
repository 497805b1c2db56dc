//! OpenTelemetry exports, whose spans lie three lists deep.
//!
//! Spans are found by scanning, so any stretch of a file gives the whole spans in it. That is how one trace is
//! read again, and how a damaged file keeps the rest.

use std::cell::OnceCell;
use std::io::BufRead;
use std::ops::ControlFlow::{self, Continue};
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::Dispatch;
use super::objects::{describe, whole_document};
use crate::item::{Item, Origin};
use crate::json::{Json, without_non_finite};
use crate::limits::MAX_LEVEL;
use crate::record::Error;

fn pattern(source: &str) -> Regex {
    Regex::new(&format!("(?-u){source}")).expect("the pattern is valid")
}

/// The words that open an export. They stand as the head of each of its records.
pub fn opening(start: &[u8]) -> Option<Range<u64>> {
    // As one pattern they would be tried at every byte of every file.
    static OPENINGS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let first = r#"\A[\s\[]*(?:\{\s*"\w+"\s*:\s*)?(\{\s*"(?:resourceSpans|resource_spans|batches)")"#;
        [first, r#"\n(\{"resourceSpans")"#].map(pattern)
    });
    let words = OPENINGS.iter().find_map(|opening| opening.captures(start))?.get(1)?;
    // Other files have batches too. A record's head is followed by a line break, and not by a list.
    let is_tempo = || {
        static SPANS: LazyLock<Regex> =
            LazyLock::new(|| pattern(r#"\A\r?\n\{|"(?:scope|instrumentationLibrary)Spans""#));
        SPANS.is_match(&start[words.end()..])
    };
    (!words.as_bytes().ends_with(b"batches\"") || is_tempo())
        .then(|| words.start() as u64..words.end() as u64)
}

pub fn read(text: impl BufRead, head: Range<u64>, dispatch: &mut Dispatch) -> Result<ControlFlow<()>, Error> {
    let bytes = whole_document(text)?;
    Ok(read_spans(&bytes, &head, dispatch))
}

fn read_spans(bytes: &[u8], head: &Range<u64>, dispatch: &mut Dispatch) -> ControlFlow<()> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| pattern(r#""(?:[^"\\\n]|\\.)*"|\n\{|[{}]"#));
    // The start of each object that is open, and whether it has shown itself to be a span.
    let mut open: Vec<(usize, bool)> = Vec::new();
    let (mut line, mut counted) = (1, 0);
    let mut line_at = |offset: usize| {
        line += memchr::memchr_iter(b'\n', &bytes[counted.min(offset)..offset]).count() as u64;
        counted = counted.max(offset);
        line
    };
    for token in TOKEN.find_iter(bytes) {
        match token.as_bytes() {
            b"{" => open.push((token.start(), false)),
            // Whatever a damaged line left open ends with it.
            b"\n{" => open = vec![(token.start() + 1, false)],
            b"\"startTimeUnixNano\"" | b"\"start_time_unix_nano\"" => {
                if let Some((_, is_span)) = open.last_mut() {
                    *is_span = true;
                }
            }
            b"}" => {
                if let Some((start, true)) = open.pop() {
                    offer(bytes, start..token.end(), line_at(start), head, dispatch)?;
                }
            }
            _ => {}
        }
        if open.len() > MAX_LEVEL {
            let message = format!("its JSON is nested over the limit of {MAX_LEVEL} levels");
            return dispatch.lost(line_at(token.start()), message);
        }
    }
    report_damage(bytes, dispatch)
}

fn offer(
    bytes: &[u8],
    at: Range<usize>,
    line: u64,
    head: &Range<u64>,
    dispatch: &mut Dispatch,
) -> ControlFlow<()> {
    let written = dispatch.decode(&bytes[at.clone()], line);
    let valid = without_non_finite(&written);
    let Ok(object) = Json::new(&valid, &written).parse_object() else { return Continue(()) };
    let range = at.start as u64..at.end as u64;
    let origin = Origin { text: &written, bytes: &bytes[at], offset: range.start };
    dispatch.item(&Item {
        object: Some(object),
        row: OnceCell::new(),
        written: &written,
        header: None,
        head: head.clone(),
        range,
        line,
        origin,
    })
}

/// Each export that is not valid JSON. The next begins at the start of a line.
fn report_damage(bytes: &[u8], dispatch: &mut Dispatch) -> ControlFlow<()> {
    let written = String::from_utf8_lossy(bytes);
    let valid = without_non_finite(&written);
    let (mut rest, mut line, mut counted) = (Json::new(&valid, &written), 1, 0);
    while !rest.written.is_empty() {
        let start = rest.written.as_ptr() as usize - written.as_ptr() as usize;
        line += written[counted..start].matches('\n').count() as u64;
        counted = start;
        rest = match rest.split_first() {
            Ok((_, after)) => after,
            Err(error) => {
                let next = rest.written.find("\n{");
                let within = if next.is_some() { 0 } else { error.line().saturating_sub(1) as u64 };
                dispatch.lost(line + within, describe(&error) + ", so spans may be missing")?;
                rest.from(next.unwrap_or(rest.written.len()))
            }
        };
    }
    Continue(())
}
