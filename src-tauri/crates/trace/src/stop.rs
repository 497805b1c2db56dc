//! Why a reply ended before the model had finished it.

use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    /// At the limit on output, or at the end of the model's window.
    CutOff,
    /// By the model.
    Refused,
    /// By the provider's content filter.
    Filtered,
    /// The server gave up, the connection broke, or the run was stopped.
    Interrupted,
}

impl Stop {
    /// Reads a `finish_reason`, `stop_reason` or `done_reason`. None for a reply that ended as usual.
    pub fn from_reason(reason: &str) -> Option<Self> {
        // Gemini adds a cause, as in `content_filter: RECITATION`, and some gateways pass on the cause alone.
        match reason.split(':').next()?.trim().to_lowercase().as_str() {
            "length"
            | "max_tokens"
            | "max_output_tokens"
            | "model_length"
            | "model_context_window_exceeded" => Some(Self::CutOff),
            "refusal" => Some(Self::Refused),
            "content_filter"
            | "content_filtered"
            | "guardrail_intervened"
            | "safety"
            | "recitation"
            | "blocklist"
            | "prohibited_content"
            | "image_safety"
            | "image_prohibited_content"
            | "image_recitation"
            | "model_armor"
            | "spii"
            | "sensitive" => Some(Self::Filtered),
            "interrupted"
            | "abort"
            | "aborted"
            | "cancelled"
            | "error"
            | "network_error"
            | "insufficient_system_resource"
            | "server_timeout"
            | "pause_turn"
            | "other"
            | "malformed_function_call" => Some(Self::Interrupted),
            _ => None,
        }
    }

    /// It says nothing of the model.
    pub fn is_the_providers(self) -> bool {
        matches!(self, Self::Filtered | Self::Interrupted)
    }

    /// The `finish_reason` that a log gives it.
    pub fn reason(self) -> &'static str {
        match self {
            Self::CutOff => "length",
            Self::Refused => "refusal",
            Self::Filtered => "content_filter",
            Self::Interrupted => "interrupted",
        }
    }

    /// Follows "The reply was".
    pub fn word(self) -> &'static str {
        match self {
            Self::CutOff => "cut off",
            Self::Refused => "refused",
            Self::Filtered => "filtered",
            Self::Interrupted => "interrupted",
        }
    }

    pub fn sentence(self) -> &'static str {
        match self {
            Self::CutOff => "The reply was cut off at the limit on output.",
            Self::Refused => "The model refused to reply.",
            Self::Filtered => "The provider’s content filter stopped the reply.",
            Self::Interrupted => "The reply was interrupted before its end.",
        }
    }
}
