//! One message, as OpenAI, Anthropic, Gemini, LangChain, Inspect or OpenTelemetry spell it.

use fathom_trace::Step;

use super::tool_call::ToolCall;
use crate::container::Item;
use crate::json::{Json, Object};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    System,
    #[default]
    User,
    Model,
    Tool,
}

impl Role {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name.to_lowercase().trim() {
            "system" | "developer" => Self::System,
            "user" | "human" => Self::User,
            "assistant" | "ai" | "gpt" | "model" | "agent" | "function_call" | "tool_call" | "reasoning" => {
                Self::Model
            }
            "tool" | "function" | "ipython" | "observation" | "function_call_output" | "tool_result" => {
                Self::Tool
            }
            _ => return None,
        })
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct ToolResult {
    pub id: Option<String>,
    pub name: Option<String>,
    pub text: String,
    pub error: Option<String>,
    pub seconds: Option<f64>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Message {
    pub role: Role,
    pub text: String,
    pub calls: Vec<ToolCall>,
    pub results: Vec<ToolResult>,
    /// It is part of the prompt, even if it is in the model's role.
    pub is_given: bool,
    /// It is only the reasoning, or one call, of a turn.
    pub is_part: bool,
    /// What else is known of a model's turn: its thinking, tokens and time.
    pub step: Step,
}

pub fn is_message(object: &Object) -> bool {
    let has_body = ["content", "parts", "tool_calls"].iter().any(|name| object.has(name));
    let is_langchain = ["human", "ai", "system"].iter().any(|kind| object.says("type", kind));
    (object.get("role").is_some_and(Json::is_string) && has_body)
        || (object.says("type", "reasoning") && object.has("summary"))
        || (object.has("from") && object.has("value"))
        || (is_langchain && (has_body || object.object("data").has("content")))
}

/// A call or its result that stands between the messages, and not inside one.
pub fn is_tool_item(object: &Object) -> bool {
    object.has("call_id") || ["tool_call", "tool_result"].iter().any(|kind| object.says("type", kind))
}

impl Message {
    pub fn saying(role: Role, text: String) -> Self {
        Self { role, text, ..Self::default() }
    }

    /// `value` is a part of `item`.
    pub fn within(item: &Item, value: Json) -> Self {
        let mut message = Self::read(&value.object());
        message.step.record = Some(item.range_of(value.written));
        message
    }

    pub fn read(outer: &Object) -> Self {
        let role =
            outer.string(&["role", "from", "type"]).and_then(|name| Role::named(&name)).unwrap_or_default();
        let data = outer.object("data");
        let object = if data.has("content") { &data } else { outer };
        let mut message = Self::saying(role, String::new());
        message.step.thinking = object.string(&["reasoning_content", "reasoning", "thinking"]);
        for content in
            ["content", "contents", "parts", "value", "output"].iter().filter_map(|name| object.get(name))
        {
            message.add_content(content);
        }
        message
            .calls
            .extend(object.items("tool_calls").chain(object.get("function_call")).filter_map(ToolCall::read));
        message.is_part = object.says("type", "function_call")
            || object.says("type", "reasoning")
            || (object.says("type", "tool_call") && !object.has("role"));
        if object.says("type", "reasoning") {
            let summary =
                object.get("summary").filter(|parts| parts.items().next().is_some()).map(plain_text);
            let thought = Some(std::mem::take(&mut message.text)).filter(|text| !text.is_empty());
            message.step.thinking = thought.or(summary);
        } else if object.says("type", "function_call")
            || (object.says("type", "tool_call") && message.calls.is_empty())
        {
            message.calls.extend(ToolCall::of_object(object));
        }
        if role == Role::Tool && message.results.is_empty() {
            let text = std::mem::take(&mut message.text);
            let text = object
                .first(&["result", "outcome", "observation"])
                .filter(|_| text.is_empty())
                .map_or(text, Json::text);
            message.results.push(result(object, text));
        }
        let usage = object.first(&["usage", "usage_metadata"]).map(Json::object).unwrap_or_default();
        (message.step.usage, message.step.charge) = (usage.usage(), usage.charge());
        message
    }

    /// A string, or a list of parts.
    pub fn add_content(&mut self, content: Json) {
        if !content.is_array() {
            return append(&mut self.text, &content.text(), "\n");
        }
        for part in content.items() {
            self.add_part(part);
        }
    }

    fn add_part(&mut self, value: Json) {
        let part = value.object();
        let text = || part.first(&["text", "content"]).map(Json::text);
        if let Some(call) = part.first(&["function_call", "functionCall"]) {
            return self.calls.extend(ToolCall::read(call));
        }
        if let Some(reply) = part.first(&["function_response", "functionResponse"]).map(Json::object) {
            return self.results.push(result(&reply, reply.text("response").unwrap_or_default()));
        }
        match part.text("type").unwrap_or_default().as_str() {
            "tool_use" | "tool_call" | "server_tool_use" => self.calls.extend(ToolCall::of_object(&part)),
            "tool_result" | "tool_call_response" => {
                let content = part.first(&["content", "response", "result"]);
                self.results.push(result(&part, content.map(plain_text).unwrap_or_default()));
            }
            "thinking" | "reasoning" | "redacted_thinking" => {
                let names: &[_] = if part.is_true("redacted") {
                    &["summary"]
                } else {
                    &["thinking", "reasoning", "text", "content"]
                };
                if let Some(thought) = part.string(names) {
                    append(self.step.thinking.get_or_insert_default(), &thought, "\n\n");
                }
            }
            "" if part.is_true("thought") => {
                append(self.step.thinking.get_or_insert_default(), &text().unwrap_or_default(), "\n\n");
            }
            "" => append(&mut self.text, &text().unwrap_or_else(|| value.text()), "\n"),
            // A picture or a sound is named, and not shown.
            kind => append(&mut self.text, &text().unwrap_or_else(|| format!("[{kind}]")), "\n"),
        }
    }
}

/// The words of a string or of a list of parts.
pub fn plain_text(content: Json) -> String {
    let of_part = |value: Json| {
        let part = value.object();
        let named =
            || part.string(&["type"]).filter(|kind| kind.contains("image")).map(|kind| format!("[{kind}]"));
        part.text("text").or_else(named).unwrap_or_else(|| value.text())
    };
    match content.items().next().is_some_and(|first| first.object().has("type")) {
        true => content.items().map(of_part).collect::<Vec<_>>().join("\n"),
        false => content.text(),
    }
}

fn result(about: &Object, mut text: String) -> ToolResult {
    let stated = about.object("error").string(&["message"]).or_else(|| about.string(&["error"]));
    let has_failed = about.is_true("is_error") || about.says("status", "error");
    ToolResult {
        id: about.first(&["tool_call_id", "tool_use_id", "call_id", "id"]).map(Json::text),
        name: about.string(&["name", "function"]),
        error: stated.or_else(|| has_failed.then(|| std::mem::take(&mut text))),
        text,
        seconds: None,
    }
}

pub fn append(text: &mut String, more: &str, between: &str) {
    if !text.is_empty() && !more.is_empty() {
        text.push_str(between);
    }
    text.push_str(more);
}
