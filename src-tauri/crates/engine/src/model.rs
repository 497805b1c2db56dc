//! What the engine needs from a language model.

use std::time::Duration;

use fathom_trace::{Cancel, Charge, Message, Stop, Usage};
use serde::{Deserialize, Serialize};

pub trait Model: Sync {
    fn name(&self) -> &str;

    /// The replies come from a script, which the log then says.
    fn is_scripted(&self) -> bool {
        false
    }

    /// Who serves it, for the log: a provider's name, or a host.
    fn backend(&self) -> Option<&str> {
        None
    }

    fn is_on_own_server(&self) -> bool {
        false
    }

    /// How many tokens one request may hold, if that is known.
    fn window(&self) -> Option<u64> {
        None
    }

    /// Blocks until the reply is whole, and gives up soon after `cancel` is set.
    fn complete(
        &self,
        messages: &[Message],
        progress: &mut dyn FnMut(Progress),
        cancel: &Cancel,
    ) -> Result<Completion, ModelError>;
}

pub trait Embedder: Sync {
    fn name(&self) -> &str;

    fn is_on_own_server(&self) -> bool {
        false
    }

    /// One request. The vectors come in the order of the texts.
    fn embed(&self, texts: &[&str], cancel: &Cancel) -> Result<Embeddings, ModelError>;
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Embeddings {
    pub vectors: Vec<Vec<f32>>,
    pub usage: Option<Usage>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Completion {
    pub text: String,
    /// Thoughts that the provider sent apart from the text.
    pub reasoning: String,
    pub finish_reason: Option<String>,
    /// None if the provider did not say.
    pub usage: Option<Usage>,
    /// Cached tokens, and the cost if the provider reports one.
    pub charge: Charge,
    /// The model that the provider says answered. A name does not always fix it.
    pub served_by: Option<String>,
}

impl Completion {
    pub fn stop(&self) -> Option<Stop> {
        Stop::from_reason(self.finish_reason.as_ref()?)
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && self.reasoning.is_empty()
    }
}

#[derive(Debug, Clone, Copy)]
pub enum Progress<'a> {
    /// The whole reply so far.
    Writing(&'a Completion),
    /// The reply will start afresh after `wait`.
    Retrying { reason: &'a str, wait: Duration },
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct ModelError {
    pub message: String,
    /// What had arrived by then.
    pub partial: Box<Completion>,
}

pub fn message(role: &str, content: impl Into<String>) -> Message {
    Message { role: role.to_owned(), content: content.into() }
}

/// What code passes to a helper.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Prompt {
    Text(String),
    Messages(Vec<Message>),
}

impl Prompt {
    pub fn messages(&self) -> Vec<Message> {
        match self {
            Self::Text(text) => vec![message("user", text)],
            Self::Messages(messages) => messages.clone(),
        }
    }

    /// As a reader of logs shows it.
    pub fn text(&self) -> String {
        Vec::from_iter(self.messages().into_iter().map(|message| message.content)).join("\n\n")
    }
}

impl From<String> for Prompt {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}
