//! One reply: asking for it, showing it as it grows, and learning what the server refuses.

use std::sync::PoisonError;

use fathom_trace::{Cancel, Message, Stop};
use futures_util::StreamExt;

use super::body::{self, Body, Pieces};
use super::dialect::Flow;
use super::failure::{Failure, Remedy};
use super::presets::Dialect;
use super::presets::ProviderQuirks;
use super::request::Chat;
use super::{ProviderModel, openai};
use crate::{Completion, Model, ModelError, Progress};

/// What the server has shown of itself so far.
#[derive(Clone, Copy)]
pub struct DetectedQuirks {
    pub quirks: ProviderQuirks,
    pub streams: bool,
}

impl Model for ProviderModel {
    fn name(&self) -> &str {
        &self.name
    }

    fn backend(&self) -> Option<&str> {
        Some(self.endpoint.location.backend())
    }

    fn is_on_own_server(&self) -> bool {
        self.endpoint.location.is_own_server()
    }

    fn window(&self) -> Option<u64> {
        self.tuning.window
    }

    fn complete(
        &self,
        messages: &[Message],
        progress: &mut dyn FnMut(Progress),
        cancel: &Cancel,
    ) -> Result<Completion, ModelError> {
        let mut reply = Completion::default();
        let result = self.endpoint.block_on(self.with_retries(messages, &mut reply, progress), cancel);
        openai::drop_repeated_thoughts(&mut reply);
        let texts = [&mut reply.text, &mut reply.reasoning].into_iter();
        for text in texts.chain(&mut reply.finish_reason).chain(&mut reply.served_by) {
            *text = self.endpoint.secrets.hide(text);
        }
        match result {
            Ok(()) => Ok(reply),
            Err(message) => Err(ModelError { message, partial: Box::new(reply) }),
        }
    }
}

impl ProviderModel {
    async fn with_retries(
        &self,
        messages: &[Message],
        reply: &mut Completion,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<(), String> {
        let mut retries = 0;
        loop {
            let DetectedQuirks { quirks, streams } =
                *self.detected.lock().unwrap_or_else(PoisonError::into_inner);
            let chat = Chat { model: &self.name, messages, tuning: self.tuning, quirks, streams };
            *reply = Completion::default();
            let Err(failure) = self.endpoint.try_once(self.attempt(&chat, reply, progress)).await else {
                return Ok(());
            };
            if failure.is_filtered() {
                reply.finish_reason = Some(Stop::Filtered.reason().to_owned());
            }
            if !self.learn(failure.remedy, &chat) {
                self.endpoint.wait_to_retry(&failure, &mut retries, progress).await?;
            }
        }
    }

    /// Whether the next request will differ from the one that was refused.
    fn learn(&self, remedy: Remedy, sent: &Chat) -> bool {
        let mut detected = self.detected.lock().unwrap_or_else(PoisonError::into_inner);
        match remedy {
            Remedy::DropStreamOptions if sent.streams && !sent.quirks.refuses_stream_options => {
                detected.quirks.refuses_stream_options = true;
            }
            Remedy::DropStreaming if sent.streams => detected.streams = false,
            Remedy::RenameOutputLimit if !sent.quirks.counts_completion_tokens => {
                detected.quirks.counts_completion_tokens = true;
            }
            _ => return false,
        }
        true
    }

    async fn attempt(
        &self,
        chat: &Chat<'_>,
        reply: &mut Completion,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<(), Failure> {
        let dialect = chat.quirks.dialect;
        let (route, request) = dialect.request(chat);
        let response = self.endpoint.send(self.endpoint.location.route(route), Some(&request)).await?;
        match body::open(response).await? {
            Body::Whole(text) => dialect.read_whole(&text, reply),
            Body::Stream(pieces) => self.read_stream(dialect, pieces, reply, progress).await,
        }
    }

    async fn read_stream(
        &self,
        dialect: Dialect,
        mut pieces: Pieces,
        reply: &mut Completion,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<(), Failure> {
        let secrets = &self.endpoint.secrets;
        let (mut shown, mut text_released, mut reasoning_released) = (Completion::default(), 0, 0);
        let cut = loop {
            let piece = match pieces.next().await {
                Some(Ok(piece)) => piece,
                Some(Err(failure)) => break failure,
                None => break Failure::cut_off(),
            };
            if dialect.read_piece(&piece, reply)? == Flow::End {
                return Ok(());
            }
            secrets.release(&reply.text, &mut text_released, &mut shown.text);
            secrets.release(&reply.reasoning, &mut reasoning_released, &mut shown.reasoning);
            (shown.usage, shown.charge) = (reply.usage, reply.charge);
            progress(Progress::Writing(&shown));
        };
        // The text is whole; at most its usage is missing.
        if reply.finish_reason.is_some() { Ok(()) } else { Err(cut) }
    }
}
