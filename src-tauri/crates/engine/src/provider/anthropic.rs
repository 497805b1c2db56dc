//! Anthropic's Messages API.

use fathom_trace::{FALLBACK_OUTPUT_TOKENS, Usage};
use serde_json::{Value, json};

use super::request::{Chat, note_model, turn, without_nulls};
use crate::Completion;

pub const VERSION: &str = "2023-06-01";

pub fn request(chat: &Chat) -> Value {
    let system =
        Vec::from_iter(chat.turns().map_while(|(role, content)| (role == "system").then_some(content)));
    let rest = chat.turns().skip(system.len());
    let messages =
        rest.map(|(role, content)| turn((if role == "assistant" { role } else { "user" }, content)));
    without_nulls(json!({
        "model": chat.model,
        "system": (!system.is_empty()).then(|| system.join("\n\n")),
        "messages": Vec::from_iter(messages),
        // The API has no default.
        "max_tokens": chat.tuning.max_output_tokens.unwrap_or(FALLBACK_OUTPUT_TOKENS),
        "stream": chat.streams,
        "temperature": chat.tuning.temperature,
        "top_p": chat.tuning.top_p,
    }))
}

pub fn add_message(message: &Value, reply: &mut Completion) {
    note_model(message, reply);
    for block in message["content"].as_array().into_iter().flatten() {
        add_block(block, reply);
    }
    note_stop(message, reply);
    note_usage(&message["usage"], reply);
}

pub fn add_event(event: &Value, reply: &mut Completion) {
    match event["type"].as_str() {
        Some("message_start") => add_message(&event["message"], reply),
        Some("content_block_start") => add_block(&event["content_block"], reply),
        Some("content_block_delta") => add_block(&event["delta"], reply),
        Some("message_delta") => {
            note_stop(&event["delta"], reply);
            note_usage(&event["usage"], reply);
        }
        _ => {}
    }
}

fn add_block(block: &Value, reply: &mut Completion) {
    reply.text.extend(block["text"].as_str());
    reply.reasoning.extend(block["thinking"].as_str());
}

/// In OpenAI's words, which logs use.
fn note_stop(holder: &Value, reply: &mut Completion) {
    let reason = match holder["stop_reason"].as_str() {
        Some("end_turn" | "stop_sequence") => "stop",
        Some("max_tokens" | "model_context_window_exceeded") => "length",
        Some(reason) => reason,
        None => return,
    };
    reply.finish_reason = Some(reason.to_owned());
}

/// Counts are running totals, and a later event may leave some out. The three kinds of input do not overlap.
fn note_usage(usage: &Value, reply: &mut Completion) {
    let count = |name: &str| usage[name].as_u64().unwrap_or(0);
    let earlier = reply.usage.unwrap_or_default();
    let cached = count("cache_read_input_tokens").max(reply.charge.cached);
    let input =
        count("input_tokens").saturating_add(count("cache_creation_input_tokens")).saturating_add(cached);
    let usage = Usage { input: input.max(earlier.input), output: count("output_tokens").max(earlier.output) };
    if usage.input > 0 {
        reply.usage = Some(usage);
        reply.charge.cached = cached;
    }
}
