//! Formats that are lists of messages. Each turns its own records into [`Message`]s, and one builder makes the run.

pub mod atif;
pub mod chat;
pub mod claude_code;
mod config;
mod conversation;
pub mod harbor;
mod harbor_trial;
mod helpers;
pub mod inspect;
mod message;
mod opening;
pub mod otlp;
mod parameters;
mod scale;
mod tool_call;
pub mod verifiers;
pub mod who_and_when;

pub use conversation::{build, identity};
pub use message::{Message, append, is_message, stop_of};
use message::{Role, ToolResult};
pub use tool_call::ToolCall;
