//! One message, as OpenAI, Anthropic, Gemini, LangChain, Inspect or OpenTelemetry spell it.

mod content;

use std::collections::BTreeSet;

use fathom_trace::{Step, Stop, SubCall};

use super::tool_call::ToolCall;
use crate::item::Item;
use crate::json::{Json, Object};
use crate::unknown::phrase;
use content::outcome;
pub use content::plain_text;

/// Items of OpenAI's Responses that say nothing of what the model did.
const ASIDES: [&str; 7] = [
    "item_reference",
    "additional_tools",
    "mcp_list_tools",
    "mcp_approval_request",
    "mcp_approval_response",
    "compaction",
    "compaction_trigger",
];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    System,
    #[default]
    User,
    Model,
    Tool,
}

impl Role {
    /// Ids depend on these names: see [`super::opening`].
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

    /// Also by a class of LangChain's, such as `AIMessageChunk`.
    fn of(name: &str) -> Option<Self> {
        Self::named(name).or_else(|| Self::named(name.trim_end_matches("Chunk").strip_suffix("Message")?))
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct ToolResult {
    pub id: Option<String>,
    pub name: Option<String>,
    pub text: String,
    pub error: Option<String>,
    pub seconds: Option<f64>,
    /// The tool ran, but what it returned was not logged.
    pub is_missing: bool,
    /// The model calls that the tool made.
    pub calls: Vec<SubCall>,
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
    /// The words after the last tool that the provider ran itself, in the middle of the turn.
    pub closing: Option<String>,
    /// The kinds of thing in it that are not known.
    pub unknown: BTreeSet<String>,
    /// Its role's name, if that is not known and it is taken as the user's.
    pub unknown_role: Option<String>,
    /// What else is known of a model's turn: its thinking, tokens and time.
    pub step: Step,
}

pub fn is_message(object: &Object) -> bool {
    is_plain_message(object) || serialised(object).is_some()
}

pub fn is_plain_message(object: &Object) -> bool {
    let has_body = ["content", "parts", "tool_calls"].iter().any(|name| object.has(name));
    let is_langchain = ["human", "ai", "system"].iter().any(|kind| object.says("type", kind));
    (object.get("role").is_some_and(Json::is_string) && has_body)
        || (object.says("type", "reasoning") && object.has("summary"))
        || (object.has("from") && object.has("value"))
        || (is_langchain && (has_body || object.object("data").has("content")))
}

/// The class and the members of a message that LangChain's `dumps` wrote.
fn serialised<'a>(object: &Object<'a>) -> Option<(String, Object<'a>)> {
    let class = object.get("lc").and_then(|_| object.items("id").last())?.text();
    Some((class, object.object("kwargs")))
        .filter(|(class, own)| class.contains("Message") && own.has("content"))
}

/// Something that may stand between the messages, such as a call or its result.
pub fn is_item(object: &Object) -> bool {
    object.has("call_id") || object.string(&["type"]).is_some()
}

/// Why a reply ended early, wherever its provider says so.
pub fn stop_of(reply: &Object) -> Option<Stop> {
    let names = ["finish_reason", "stop_reason", "finishReason", "done_reason"];
    let stated =
        |it: &Object| it.string(&names).or_else(|| it.object("incomplete_details").string(&["reason"]));
    stop_named(&stated(reply).or_else(|| stated(&reply.object("response_metadata")))?)
}

/// A paused turn goes on in the next message.
pub fn stop_named(reason: &str) -> Option<Stop> {
    Stop::from_reason(reason.trim_start_matches("FinishReason.")).filter(|_| reason != "pause_turn")
}

/// The model that a reply says it came from.
pub fn model_of(reply: &Object) -> Option<String> {
    let own = serialised(reply).map_or_else(|| reply.object("data"), |(_, own)| own);
    let about = [reply, &own].map(|it| it.object("response_metadata"));
    [reply].into_iter().chain(&about).find_map(|it| it.string(&["model", "model_name"]))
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
        let (class, inner) =
            serialised(outer).map_or_else(|| (None, outer.object("data")), |it| (Some(it.0), it.1));
        let object = if inner.has("content") { &inner } else { outer };
        let named = outer.string(&["role", "from"]).or_else(|| object.string(&["role"]));
        let kind = class.or_else(|| outer.string(&["type"])).unwrap_or_default();
        let role = Role::of(named.as_ref().unwrap_or(&kind));
        if let Some(item) = role.is_none().then(|| Self::of_item(&kind, object)).flatten() {
            return item;
        }
        let mut message = Self::saying(role.unwrap_or_default(), String::new());
        if role.is_none() && named.is_none() && !["", "message", "text"].contains(&&*kind) {
            message.unknown.insert(phrase("an item of type", &kind));
        }
        message.unknown_role = named.filter(|_| role.is_none());
        message.read_words(object);
        message.read_calls(object);
        if message.role == Role::Tool && message.results.is_empty() {
            message.become_result(object);
        }
        let usage = object.first(&["usage", "usage_metadata", "usageMetadata"]).map(Json::object);
        let usage = usage.unwrap_or_else(|| object.object("response_metadata").object("token_usage"));
        (message.step.usage, message.step.charge) = (usage.usage(), usage.charge());
        message.step.stop = stop_of(object).or(message.step.stop);
        message
    }

    fn read_words(&mut self, object: &Object) {
        let thoughts = ["reasoning_content", "reasoning", "thinking"];
        self.step.thinking =
            object.string(&thoughts).or_else(|| object.object("additional_kwargs").string(&thoughts));
        for name in ["content", "contents", "parts", "value", "output"] {
            object.get(name).into_iter().for_each(|content| self.add_content(content));
        }
        if let Some(refusal) = object.string(&["refusal"]) {
            self.refuse(&refusal);
        }
        if object.says("type", "reasoning") {
            let summary =
                object.get("summary").filter(|parts| parts.items().next().is_some()).map(plain_text);
            let thought = Some(std::mem::take(&mut self.text)).filter(|text| !text.is_empty());
            (self.step.thinking, self.is_part) = (thought.or(summary), true);
        }
    }

    fn read_calls(&mut self, object: &Object) {
        let listed = object.items("tool_calls").chain(object.items("invalid_tool_calls"));
        for call in listed.chain(object.get("function_call")).filter_map(ToolCall::read) {
            // LangChain lists again the calls that stand in the content.
            let is_told = |told: &ToolCall| told.id.is_some() && told.id == call.id && told.name == call.name;
            if !(object.has("type") && self.calls.iter().any(is_told)) {
                self.calls.push(call);
            }
        }
        let is_call = object.says("type", "function_call");
        self.is_part |= is_call || (object.says("type", "tool_call") && !object.has("role"));
        if is_call || (object.says("type", "tool_call") && self.calls.is_empty()) {
            self.calls.extend(ToolCall::of_object(object));
        }
    }

    fn become_result(&mut self, object: &Object) {
        let text = std::mem::take(&mut self.text);
        let stated = object.first(&["result", "outcome", "observation"]).filter(|_| text.is_empty());
        self.results.push(ToolResult::of(object, stated.map_or(text, Json::text)));
        // A tool may return data of any kind.
        self.unknown.clear();
    }

    /// A Responses item for a tool other than a function. One that the provider ran holds its own output.
    fn of_item(kind: &str, item: &Object) -> Option<Self> {
        if ASIDES.contains(&kind) {
            return Some(Self::default());
        }
        let result = |output: Json| {
            let (text, error) = outcome(output);
            let result = ToolResult::of(item, text);
            ToolResult { error: result.error.or(error), ..result }
        };
        if kind.ends_with("_output") {
            let missing = || ToolResult { is_missing: true, ..ToolResult::of(item, String::new()) };
            let result = item.first(&["output", "result", "tools"]).map_or_else(missing, result);
            return Some(Self { role: Role::Tool, results: vec![result], ..Self::default() });
        }
        let tool = kind.strip_suffix("_call").or(Some(kind).filter(|kind| *kind == "program"))?;
        let mut message = Self { role: Role::Model, is_part: true, ..Self::default() };
        message.add_call(ToolCall::of_item(tool, item));
        if let Some(output) = item.first(&["outputs", "output", "results"]) {
            message.results.push(result(output));
        } else if let Some(error) = item.get("error").map(plain_text) {
            message.results.push(ToolResult { error: Some(error), ..ToolResult::of(item, String::new()) });
        }
        Some(message)
    }

    pub fn say(&mut self, words: &str) {
        append(&mut self.text, words, "\n");
        self.closing.iter_mut().for_each(|closing| append(closing, words, "\n"));
    }

    pub fn think(&mut self, thought: &str) {
        append(self.step.thinking.get_or_insert_default(), thought, "\n\n");
    }

    pub fn refuse(&mut self, words: &str) {
        self.say(words);
        self.step.stop = Some(Stop::Refused);
    }

    pub fn add_call(&mut self, call: ToolCall) {
        self.closing = call.is_served.then(String::new);
        self.calls.push(call);
    }

    /// Takes in a later part of the same turn.
    pub fn absorb(&mut self, part: Self) {
        append(&mut self.text, &part.text, "\n\n");
        self.closing.iter_mut().for_each(|closing| append(closing, &part.text, "\n\n"));
        self.closing = part.closing.or(self.closing.take());
        self.calls.extend(part.calls);
        self.results.extend(part.results);
        self.unknown.extend(part.unknown);
        part.step.thinking.iter().for_each(|thought| self.think(thought));
        self.step.stop = part.step.stop.or(self.step.stop);
        if self.step.usage.is_none() {
            (self.step.usage, self.step.charge) = (part.step.usage, part.step.charge);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && self.calls.is_empty() && self.results.is_empty()
    }
}

impl ToolResult {
    pub fn of(about: &Object, mut text: String) -> Self {
        let stated = about.object("error").string(&["message"]).or_else(|| about.string(&["error"]));
        let has_failed =
            about.is_true("is_error") || ["error", "failed"].iter().any(|it| about.says("status", it));
        Self {
            id: about.first(&["tool_call_id", "tool_use_id", "call_id", "id"]).map(Json::text),
            name: about.string(&["name", "function"]),
            error: stated.or_else(|| has_failed.then(|| std::mem::take(&mut text))),
            text,
            ..Self::default()
        }
    }
}

pub fn append(text: &mut String, more: &str, between: &str) {
    if !text.is_empty() && !more.is_empty() {
        text.push_str(between);
    }
    text.push_str(more);
}
