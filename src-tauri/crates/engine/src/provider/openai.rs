//! OpenAI's chat completions, whole or in chunks, in the spellings that compatible servers use.

use fathom_trace::{Charge, Stop, Usage};
use serde_json::{Value, json};

use super::failure::Failure;
use super::request::{Chat, note_model, turn, without_nulls};
use crate::Completion;

const CACHED_TOKENS: [&str; 4] = [
    "/prompt_tokens_details/cached_tokens",
    "/prompt_cache_hit_tokens",
    "/cached_tokens",
    "/num_cached_tokens",
];

pub fn request(chat: &Chat) -> Value {
    let has_options = chat.streams && !chat.quirks.refuses_stream_options;
    let limit = if chat.quirks.counts_completion_tokens { "max_completion_tokens" } else { "max_tokens" };
    without_nulls(json!({
        "model": chat.model,
        "messages": Vec::from_iter(chat.turns().map(turn)),
        "stream": chat.streams,
        "stream_options": has_options.then(|| json!({ "include_usage": true })),
        "temperature": chat.tuning.temperature,
        "top_p": chat.tuning.top_p,
        "reasoning_effort": chat.tuning.reasoning_effort,
        limit: chat.tuning.max_output_tokens,
    }))
}

pub fn add(json: &Value, part: &str, reply: &mut Completion) -> Result<(), Failure> {
    let choice = &json["choices"][0];
    let part = &choice[part];
    note_model(json, reply);
    add_text(&part["content"], &mut reply.text);
    if let Some(refusal) = part["refusal"].as_str().filter(|refusal| !refusal.is_empty()) {
        reply.text.push_str(refusal);
        reply.finish_reason = Some(Stop::Refused.reason().to_owned());
    }
    // Some servers send the same thoughts under both names.
    let mut thoughts = ["reasoning_content", "reasoning"].into_iter().filter_map(|name| part[name].as_str());
    reply.reasoning.extend(thoughts.find(|text| !text.is_empty()));
    for piece in part["content"].as_array().into_iter().flatten() {
        add_text(&piece["thinking"], &mut reply.reasoning);
    }
    // Moonshot puts a stream's usage in its last choice.
    note_usage(&choice["usage"], reply);
    note_usage(&json["usage"], reply);
    match choice["finish_reason"].as_str() {
        Some("error") => return Err(Failure::reported(choice)),
        Some("insufficient_system_resource") => return Err(Failure::cut_off()),
        Some("model_length") => reply.finish_reason = Some("length".to_owned()),
        Some("") | None => {}
        // A refusal ends with a plain `stop`, and so may the last chunk of a reply that was cut off.
        Some(_) if reply.stop().is_some() => {}
        Some(reason) => reply.finish_reason = Some(reason.to_owned()),
    }
    Ok(())
}

/// Usage may repeat as a running total, so the last one stands.
fn note_usage(usage: &Value, reply: &mut Completion) {
    // No request takes zero input, so zero means that nothing was counted.
    let input = usage["prompt_tokens"].as_u64().filter(|input| *input > 0);
    // Thoughts are paid for as output, and Gemini may count them only in the total.
    let rest = usage["total_tokens"].as_u64().zip(input).and_then(|(total, input)| total.checked_sub(input));
    if let Some((input, output)) = input.zip(usage["completion_tokens"].as_u64().max(rest)) {
        reply.usage = Some(Usage { input, output });
        let cached = CACHED_TOKENS.into_iter().filter_map(|place| usage.pointer(place)?.as_u64()).max();
        reply.charge.cached = cached.unwrap_or(0).min(input);
    }
    // With the user's own key behind OpenRouter, `cost` is only OpenRouter's fee.
    let upstream = match usage["is_byok"].as_bool() {
        Some(true) => usage["cost_details"]["upstream_inference_cost"].as_f64(),
        _ => Some(0.0),
    };
    if let Some((cost, upstream)) = usage["cost"].as_f64().zip(upstream) {
        reply.charge = Charge::logged(Some(cost + upstream), Some(reply.charge.cached));
    }
}

/// Text is a string, or a list of pieces that each have a `text`.
fn add_text(value: &Value, text: &mut String) {
    text.extend(value.as_str());
    text.extend(value.as_array().into_iter().flatten().filter_map(|piece| piece["text"].as_str()));
}

/// llama.cpp can send thoughts apart and leave them in the text as well.
pub fn drop_repeated_thoughts(reply: &mut Completion) {
    let (thoughts, message) = fathom_trace::thinking::split(&reply.text);
    if !reply.reasoning.is_empty() && thoughts == [reply.reasoning.trim()] {
        reply.text = message;
    }
}
