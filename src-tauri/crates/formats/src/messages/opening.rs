//! How a conversation opens, which its id is made from.
//!
//! Labels point at ids, so this reading must never change, however much more [`Message::read`] learns.

use super::message::{append, is_plain_message};
use super::{Message, Role, ToolCall, build, identity};
use crate::json::{Json, Object};

/// The messages up to the end of the model's first turn.
#[derive(Default)]
pub struct Opening {
    messages: Vec<Message>,
    is_over: bool,
}

impl Opening {
    pub fn push_said(&mut self, message: Message) {
        let has_begun = self.messages.last().is_some_and(|last| last.role == Role::Model && !last.is_given);
        self.is_over |= has_begun && message.role != Role::Model;
        if !self.is_over {
            self.messages.push(message);
        }
    }

    pub fn push(&mut self, object: &Object, is_given: bool) {
        if !self.is_over {
            self.push_said(Message { is_given, ..read(object) });
        }
    }

    /// One of a file's own items.
    pub fn push_bare(&mut self, object: &Object) {
        let is_call =
            object.has("call_id") || ["tool_call", "tool_result"].iter().any(|it| object.says("type", it));
        if is_call || is_plain_message(object) {
            self.push(object, false);
        } else if object.has("lc") {
            self.push_said(Message::read(object));
        }
    }

    pub fn identity(self, about: &str) -> String {
        identity(about, &build(self.messages))
    }
}

fn read(outer: &Object) -> Message {
    let role =
        outer.string(&["role", "from", "type"]).and_then(|name| Role::named(&name)).unwrap_or_default();
    let data = outer.object("data");
    let object = if data.has("content") { &data } else { outer };
    let mut message = Message::saying(role, String::new());
    for content in ["content", "contents", "parts", "value", "output"].iter().filter_map(|it| object.get(it))
    {
        match content.is_array() {
            true => content.items().for_each(|part| add_part(&mut message, part)),
            false => append(&mut message.text, &content.text(), "\n"),
        }
    }
    let listed = object.items("tool_calls").chain(object.get("function_call"));
    message.calls.extend(listed.filter(|call| !call.object().has("custom")).filter_map(ToolCall::read));
    let [is_thought, is_function, is_tool] =
        ["reasoning", "function_call", "tool_call"].map(|kind| object.says("type", kind));
    message.is_part = is_thought || is_function || (is_tool && !object.has("role"));
    if is_thought {
        message.text.clear();
    } else if is_function || (is_tool && message.calls.is_empty()) {
        message.calls.extend(ToolCall::of_object(object));
    }
    message
}

fn add_part(message: &mut Message, value: Json) {
    let part = value.object();
    if let Some(call) = part.first(&["function_call", "functionCall"]) {
        return message.calls.extend(ToolCall::read(call));
    }
    let text = part.first(&["text", "content"]).map(Json::text);
    match part.text("type").unwrap_or_default().as_str() {
        _ if part.first(&["function_response", "functionResponse"]).is_some() => {}
        "tool_use" | "tool_call" | "server_tool_use" => message.calls.extend(ToolCall::of_object(&part)),
        "tool_result" | "tool_call_response" | "thinking" | "reasoning" | "redacted_thinking" => {}
        "" if part.is_true("thought") => {}
        "" => append(&mut message.text, &text.unwrap_or_else(|| value.text()), "\n"),
        kind => append(&mut message.text, &text.unwrap_or_else(|| format!("[{kind}]")), "\n"),
    }
}
