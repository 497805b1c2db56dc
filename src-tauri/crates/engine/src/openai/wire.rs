//! A completion's JSON, whole or in chunks, in the spellings that compatible servers use.

use fathom_trace::Usage;
use serde_json::Value;

use super::failure::Failure;
use crate::Completion;

pub fn read_whole(body: &str, reply: &mut Completion) -> Result<(), Failure> {
    let json = parse(body)?;
    if !json["choices"][0]["message"].is_object() {
        return Err(Failure::unreadable(body));
    }
    add(&json, "message", reply)
}

pub fn read_chunk(data: &str, reply: &mut Completion) -> Result<(), Failure> {
    add(&parse(data)?, "delta", reply)
}

fn parse(text: &str) -> Result<Value, Failure> {
    let json: Value = serde_json::from_str(text).map_err(|_| Failure::unreadable(text))?;
    if json["error"].is_null() { Ok(json) } else { Err(Failure::reported(&json)) }
}

fn add(json: &Value, part: &str, reply: &mut Completion) -> Result<(), Failure> {
    let choice = &json["choices"][0];
    let part = &choice[part];
    add_text(&part["content"], &mut reply.text);
    add_text(&part["refusal"], &mut reply.text);
    // Some servers send the same thoughts under both names.
    let mut thoughts = ["reasoning_content", "reasoning"].into_iter().filter_map(|name| part[name].as_str());
    reply.reasoning.extend(thoughts.find(|text| !text.is_empty()));
    for piece in part["content"].as_array().into_iter().flatten() {
        add_text(&piece["thinking"], &mut reply.reasoning);
    }
    // Usage may repeat as a running total. No request takes zero input, so zero means that nothing was counted.
    let input = json["usage"]["prompt_tokens"].as_u64().filter(|input| *input > 0);
    if let Some((input, output)) = input.zip(json["usage"]["completion_tokens"].as_u64()) {
        reply.usage = Some(Usage { input, output });
    }
    match choice["finish_reason"].as_str() {
        Some("error") => return Err(Failure::reported(choice)),
        Some("") | None => {}
        Some(reason) => reply.finish_reason = Some(reason.to_owned()),
    }
    Ok(())
}

/// Text is a string, or a list of pieces that each have a `text`.
fn add_text(value: &Value, text: &mut String) {
    text.extend(value.as_str());
    text.extend(value.as_array().into_iter().flatten().filter_map(|piece| piece["text"].as_str()));
}
