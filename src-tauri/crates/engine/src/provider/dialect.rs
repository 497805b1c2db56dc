//! The three chat APIs, behind one set of functions.

use fathom_trace::Stop;
use serde_json::Value;

use super::failure::Failure;
use super::presets::Dialect;
use super::request::Chat;
use super::{anthropic, body, ollama, openai};
use crate::Completion;

const EXPECTED: &str = "a chat completion";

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
