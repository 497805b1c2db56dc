//! Any server that speaks OpenAI's chat completions.

mod endpoint;
mod failure;
mod wire;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use eventsource_stream::{EventStreamError, Eventsource};
use fathom_trace::{Cancel, Message};
use futures_util::{Stream, StreamExt, TryStreamExt};
use reqwest::Response;
use reqwest::header::CONTENT_TYPE;
use serde_json::json;
use tokio::runtime::Runtime;
use tokio::time::{sleep, timeout};

use crate::{Completion, Model, ModelError, Progress};
use endpoint::Endpoint;
pub use endpoint::EndpointError;
use failure::{Failure, Remedy};

const RETRIES: u32 = 4;
/// For a whole request, as a busy server may keep an idle stream alive for ever.
const DEADLINE: Duration = Duration::from_secs(20 * 60);
const LONGEST_REPLY_BYTES: usize = 100_000_000;
const BETWEEN_CANCEL_CHECKS: Duration = Duration::from_millis(20);

pub struct OpenAiModel {
    endpoint: Endpoint,
    name: String,
    first_back_off: Duration,
    runtime: &'static Runtime,
    /// What the server has shown of itself so far.
    was_reached: AtomicBool,
    refuses_stream_options: AtomicBool,
    refuses_streams: AtomicBool,
}

impl OpenAiModel {
    pub fn new(base_url: &str, name: &str, key: Option<&str>) -> Result<Self, EndpointError> {
        if name.trim().is_empty() {
            return Err(EndpointError("Name the model to call.".to_owned()));
        }
        Ok(Self {
            endpoint: Endpoint::new(base_url, key)?,
            name: name.trim().to_owned(),
            first_back_off: Duration::from_millis(500),
            runtime: runtime()?,
            was_reached: AtomicBool::new(false),
            refuses_stream_options: AtomicBool::new(false),
            refuses_streams: AtomicBool::new(false),
        })
    }

    /// The wait before the first retry, which doubles for each further one.
    pub fn with_first_back_off(self, first_back_off: Duration) -> Self {
        Self { first_back_off, ..self }
    }

    async fn with_retries(
        &self,
        messages: &[Message],
        reply: &mut Completion,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<(), String> {
        let mut retries = 0;
        loop {
            let streams = !self.refuses_streams.load(Ordering::Relaxed);
            let has_options = streams && !self.refuses_stream_options.load(Ordering::Relaxed);
            let mut body = json!({ "model": self.name, "messages": messages, "stream": streams });
            if has_options {
                body["stream_options"] = json!({ "include_usage": true });
            }
            *reply = Completion::default();
            let attempt = timeout(DEADLINE, self.attempt(&body, reply, progress)).await;
            let Err(failure) = attempt.unwrap_or_else(|_| Err(Failure::too_slow(DEADLINE))) else {
                return Ok(());
            };
            let reason = failure.describe(&self.endpoint);
            match failure.remedy {
                Remedy::DropStreamOptions if has_options => {
                    self.refuses_stream_options.store(true, Ordering::Relaxed)
                }
                Remedy::DropStreaming if streams => self.refuses_streams.store(true, Ordering::Relaxed),
                Remedy::Retry(asked) if retries < RETRIES => {
                    let wait = asked.unwrap_or(self.first_back_off * (1 << retries));
                    progress(Progress::Retrying { reason: &reason, wait });
                    sleep(wait).await;
                    retries += 1;
                }
                Remedy::Retry(_) => return Err(format!("{reason} Fathom tried {} times.", RETRIES + 1)),
                _ => return Err(reason),
            }
        }
    }

    async fn attempt(
        &self,
        body: &serde_json::Value,
        reply: &mut Completion,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<(), Failure> {
        let sent = self.endpoint.post().json(body).send().await;
        let response =
            sent.map_err(|error| Failure::unsent(error, self.was_reached.load(Ordering::Relaxed)))?;
        self.was_reached.store(true, Ordering::Relaxed);
        let (status, headers) = (response.status(), response.headers().clone());
        let content_type =
            headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or_default();
        if status.is_success() && content_type.contains("text/event-stream") {
            return read_stream(response, reply, progress).await;
        }
        let bytes = capped(response).try_concat().await;
        if !status.is_success() {
            return Err(Failure::refused(
                status,
                &headers,
                &String::from_utf8_lossy(&bytes.unwrap_or_default()),
            ));
        }
        wire::read_whole(&String::from_utf8_lossy(&bytes?), reply)
    }
}

async fn read_stream(
    response: Response,
    reply: &mut Completion,
    progress: &mut dyn FnMut(Progress),
) -> Result<(), Failure> {
    let mut events = std::pin::pin!(capped(response).eventsource());
    let cut = loop {
        match events.next().await {
            Some(Ok(event)) if event.data.trim() == "[DONE]" => return Ok(()),
            Some(Ok(event)) if event.data.trim().is_empty() => {}
            Some(Ok(event)) => {
                wire::read_chunk(&event.data, reply)?;
                progress(Progress::Writing(reply));
            }
            Some(Err(EventStreamError::Transport(failure))) => break failure,
            Some(Err(_)) | None => break Failure::cut_off(),
        }
    };
    // The text is whole; at most its usage is missing.
    if reply.finish_reason.is_some() { Ok(()) } else { Err(cut) }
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

impl Model for OpenAiModel {
    fn name(&self) -> &str {
        &self.name
    }

    fn complete(
        &self,
        messages: &[Message],
        progress: &mut dyn FnMut(Progress),
        cancel: &Cancel,
    ) -> Result<Completion, ModelError> {
        let mut reply = Completion::default();
        let cancelled = async {
            while !cancel.is_cancelled() {
                sleep(BETWEEN_CANCEL_CHECKS).await;
            }
        };
        let result = self.runtime.block_on(async {
            tokio::select! {
                biased;
                () = cancelled => Err("The request was cancelled.".to_owned()),
                result = self.with_retries(messages, &mut reply, progress) => result,
            }
        });
        for text in [&mut reply.text, &mut reply.reasoning].into_iter().chain(&mut reply.finish_reason) {
            *text = self.endpoint.hide_secrets(text);
        }
        match result {
            Ok(()) => Ok(reply),
            Err(message) => Err(ModelError { message, partial: reply }),
        }
    }
}

/// Never dropped, as that would wait for a name look-up that a cancelled request left behind.
fn runtime() -> Result<&'static Runtime, EndpointError> {
    static RUNTIME: OnceLock<std::io::Result<Runtime>> = OnceLock::new();
    let runtime = RUNTIME
        .get_or_init(|| tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build());
    runtime.as_ref().map_err(|error| EndpointError(format!("Networking could not start: {error}")))
}
