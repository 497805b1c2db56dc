//! A response's bytes, as one text or as the pieces of a stream.

use std::future::ready;

use futures_util::stream::{self, LocalBoxStream};
use futures_util::{Stream, StreamExt, TryStreamExt};
use reqwest::Response;
use reqwest::header::CONTENT_TYPE;
use serde_json::Value;

use super::failure::Failure;
use super::framing::{Events, Lines};

const LONGEST_REPLY_BYTES: usize = 100_000_000;

pub type Pieces = LocalBoxStream<'static, Result<String, Failure>>;

pub enum Body {
    Whole(String),
    Stream(Pieces),
}

/// Goes by what came, as a server may stream or not whatever it was asked.
pub async fn open(response: Response) -> Result<Body, Failure> {
    let kind = response.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or_default();
    Ok(if kind.contains("text/event-stream") {
        Body::Stream(events(response))
    } else if kind.contains("ndjson") {
        Body::Stream(lines(response))
    } else {
        Body::Whole(text(response).await?)
    })
}

pub async fn text(response: Response) -> Result<String, Failure> {
    Ok(String::from_utf8_lossy(&capped(response).try_concat().await?).into_owned())
}

/// `expected` names what the text should have been.
pub fn parse(text: &str, expected: &str) -> Result<Value, Failure> {
    let json: Value = serde_json::from_str(text).map_err(|_| Failure::unreadable(text, expected))?;
    if json["error"].is_null() { Ok(json) } else { Err(Failure::reported(&json)) }
}

fn events(response: Response) -> Pieces {
    let mut events = Events::default();
    lines(response).try_filter_map(move |line| ready(Ok(events.push(&line)))).boxed_local()
}

fn lines(response: Response) -> Pieces {
    let mut lines = Lines::default();
    let whole_lines = capped(response).map_ok(move |bytes| stream::iter(lines.push(&bytes)).map(Ok));
    whole_lines.try_flatten().boxed_local()
}

fn capped(response: Response) -> impl Stream<Item = Result<Vec<u8>, Failure>> {
    let mut received = 0;
    response.bytes_stream().map(move |bytes| {
        let bytes = bytes.map_err(|_| Failure::cut_off())?;
        received += bytes.len();
        if received > LONGEST_REPLY_BYTES {
            Err(Failure::too_long(LONGEST_REPLY_BYTES))
        } else {
            Ok(bytes.into())
        }
    })
}
