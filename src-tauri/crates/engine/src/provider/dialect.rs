//! The three chat APIs, behind one set of functions.

use fathom_trace::{Message, Stop};
use serde_json::{Value, json};

use super::failure::Failure;
use super::presets::Manners;
use super::{Tuning, anthropic, body, ollama, openai};
use crate::Completion;

const EXPECTED: &str = "a chat completion";
/// Stands for a turn in which the model said nothing, where that would be refused.
const EMPTY: &str = "(empty)";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    OpenAi,
    Anthropic,
    Ollama,
}

pub struct Chat<'a> {
    pub model: &'a str,
    pub messages: &'a [Message],
    pub tuning: Tuning,
    pub manners: Manners,
    pub streams: bool,
}

impl Chat<'_> {
    /// Each message's role and content, changed only where the server would refuse them.
    pub fn turns(&self) -> impl Iterator<Item = (&str, &str)> {
        self.messages.iter().enumerate().map(|(index, Message { role, content })| {
            let must_be_user = self.manners.needs_user_last && index + 1 == self.messages.len();
            let is_refused = self.manners.refuses_empty_messages && content.trim().is_empty();
            (
                if must_be_user { "user" } else { role.as_str() },
                if is_refused { EMPTY } else { content.as_str() },
            )
        })
    }
}

pub fn turn((role, content): (&str, &str)) -> Value {
    json!({ "role": role, "content": content })
}

/// Leaves out what the user did not set, as a model may refuse the field itself.
pub fn without_nulls(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    object
}

#[derive(PartialEq, Eq)]
pub enum Flow {
    More,
    End,
}

impl Dialect {
    /// The path that routes are added to, however much of one the user pasted.
    pub fn root(self, path: &str) -> String {
        let path = path.trim_end_matches('/').trim_end_matches("/chat/completions");
        match self {
            Self::OpenAi => path.to_owned(),
            Self::Anthropic => format!("{}/v1", path.trim_end_matches("/messages").trim_end_matches("/v1")),
            Self::Ollama => {
                path.trim_end_matches("/api/chat").trim_end_matches("/api").trim_end_matches("/v1").to_owned()
            }
        }
    }

    pub fn request(self, chat: &Chat) -> (&'static str, Value) {
        match self {
            Self::OpenAi => ("chat/completions", openai::request(chat)),
            Self::Anthropic => ("messages", anthropic::request(chat)),
            Self::Ollama => ("api/chat", ollama::request(chat)),
        }
    }

    pub fn read_whole(self, text: &str, reply: &mut Completion) -> Result<(), Failure> {
        let json = body::parse(text, EXPECTED)?;
        let choice = &json["choices"][0];
        match self {
            // A reply that Gemini filtered has a reason and no message.
            Self::OpenAi
                if choice["message"].is_object()
                    || choice["finish_reason"].as_str().and_then(Stop::from_reason).is_some() =>
            {
                openai::add(&json, "message", reply)?
            }
            Self::Anthropic if json["content"].is_array() => anthropic::add_message(&json, reply),
            Self::Ollama if json["message"].is_object() => ollama::add(&json, reply),
            _ => return Err(Failure::unreadable(text, EXPECTED)),
        }
        Ok(())
    }

    pub fn read_piece(self, text: &str, reply: &mut Completion) -> Result<Flow, Failure> {
        match text.trim() {
            "" => return Ok(Flow::More),
            "[DONE]" => return Ok(Flow::End),
            _ => {}
        }
        let json = body::parse(text, EXPECTED)?;
        match self {
            Self::OpenAi => openai::add(&json, "delta", reply)?,
            Self::Anthropic => anthropic::add_event(&json, reply),
            Self::Ollama => ollama::add(&json, reply),
        }
        Ok(if json["type"] == "message_stop" || json["done"] == true { Flow::End } else { Flow::More })
    }
}

pub fn note_model(json: &Value, reply: &mut Completion) {
    if let Some(model) = json["model"].as_str().filter(|model| !model.is_empty()) {
        reply.served_by = Some(model.to_owned());
    }
}
