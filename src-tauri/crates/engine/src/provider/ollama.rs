//! Ollama's own API. Its compatible route drops what does not fit the window, and cannot be told not to.

use fathom_trace::Usage;
use serde_json::{Value, json};

use super::request::{Chat, note_model, turn, without_nulls};
use crate::Completion;

pub fn request(chat: &Chat) -> Value {
    let options = json!({
        "temperature": chat.tuning.temperature,
        "top_p": chat.tuning.top_p,
        "num_predict": chat.tuning.max_output_tokens,
        "num_ctx": chat.tuning.window,
    });
    json!({
        "model": chat.model,
        "messages": Vec::from_iter(chat.turns().map(turn)),
        "stream": chat.streams,
        "truncate": false,
        "shift": false,
        "options": without_nulls(options),
    })
}

pub fn add(json: &Value, reply: &mut Completion) {
    note_model(json, reply);
    reply.text.extend(json["message"]["content"].as_str());
    reply.reasoning.extend(json["message"]["thinking"].as_str());
    if let Some(reason) = json["done_reason"].as_str() {
        reply.finish_reason = Some(reason.to_owned());
    }
    // Ollama leaves out a count of zero.
    if let Some(input) = json["prompt_eval_count"].as_u64().filter(|input| *input > 0) {
        reply.usage = Some(Usage { input, output: json["eval_count"].as_u64().unwrap_or(0) });
        reply.charge.cached = json["prompt_eval_cached_count"].as_u64().unwrap_or(0).min(input);
    }
}
