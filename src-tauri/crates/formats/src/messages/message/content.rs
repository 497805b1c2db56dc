//! The parts of a message's content: words, thoughts, calls, their results and media.

use super::{Message, ToolResult, append};
use crate::json::{Json, Object};
use crate::messages::tool_call::ToolCall;
use crate::unknown::phrase;

/// A kind of part with one of these words is named, and not shown.
const MEDIA: [&str; 10] =
    ["image", "audio", "video", "file", "document", "blob", "uri", "data", "upload", "screenshot"];
/// Kinds of part that say nothing of what the model did.
const ASIDES: [&str; 6] =
    ["compaction", "fallback", "mcp_tool_listing", "tool_reference", "search_result", "cache_point"];
/// Gemini's parts have no type, but one member that says what they are.
const GEMINI_MEDIA: [&str; 4] = ["inline_data", "inlineData", "file_data", "fileData"];

impl Message {
    /// A string, or a list of parts.
    pub fn add_content(&mut self, content: Json) {
        if !content.is_array() {
            return self.say(&content.text());
        }
        for value in content.items() {
            let part = value.object();
            if let Some(call) = part.first(&["function_call", "functionCall"]) {
                self.calls.extend(ToolCall::read(call));
            } else if let Some(reply) = part.first(&["function_response", "functionResponse"]) {
                let reply = reply.object();
                self.results.push(ToolResult::of(&reply, reply.text("response").unwrap_or_default()));
            } else if let Some(kind) = part.text("type").filter(|kind| !kind.is_empty()) {
                self.add_typed(&kind, &part);
            } else {
                self.add_untyped(value, &part);
            }
        }
    }

    fn add_typed(&mut self, kind: &str, part: &Object) {
        match kind {
            "tool_use" | "tool_call" | "invalid_tool_call" | "server_tool_use" | "server_tool_call"
            | "mcp_tool_use" => {
                // Inspect keeps a provider's own tool and its result in one part.
                let result = part.text("result");
                let is_served = kind.starts_with("server") || kind.starts_with("mcp") || result.is_some();
                ToolCall::of_object(part)
                    .into_iter()
                    .for_each(|it| self.add_call(ToolCall { is_served, ..it }));
                self.results.extend(result.map(|text| ToolResult::of(part, text)));
            }
            "tool_result" | "tool_call_response" => {
                let content = part.first(&["content", "response", "result"]);
                self.results.push(ToolResult::of(part, content.map(plain_text).unwrap_or_default()));
            }
            _ if kind.ends_with("_tool_result") || kind == "server_tool_call_response" => {
                let content = part.first(&["content", "output", "server_tool_call_response"]);
                let (text, error) = content.map(outcome).unwrap_or_default();
                self.add_served(ToolResult::of(part, text), error);
            }
            "thinking" | "reasoning" | "redacted_thinking" => {
                let names: &[_] = match part.is_true("redacted") {
                    true => &["summary"],
                    false => &["thinking", "reasoning", "text", "content"],
                };
                let summary = || part.get("summary").filter(|it| it.items().next().is_some()).map(plain_text);
                part.string(names).or_else(summary).into_iter().for_each(|thought| self.think(&thought));
            }
            "refusal" => self.refuse(&part.string(&["refusal", "text", "content"]).unwrap_or_default()),
            _ => {
                let has = |words: &[&str]| kind.split(['_', '-']).any(|word| words.contains(&word));
                if !has(&["text"]) && !has(&MEDIA) && !ASIDES.contains(&kind) {
                    self.unknown.insert(phrase("content of type", kind));
                }
                let blank = || if has(&["text"]) { String::new() } else { format!("[{kind}]") };
                self.say(&part.first(&["text", "content"]).map_or_else(blank, Json::text));
            }
        }
    }

    fn add_untyped(&mut self, value: Json, part: &Object) {
        let text = part.first(&["text", "content"]).map(Json::text);
        if part.is_true("thought") {
            self.think(&text.unwrap_or_default());
        } else if let Some(code) = part.first(&["executable_code", "executableCode"]) {
            self.add_call(ToolCall {
                is_served: true,
                ..ToolCall::of_item("code_execution", &code.object())
            });
        } else if let Some(ran) = part.first(&["code_execution_result", "codeExecutionResult"]) {
            let ran = ran.object();
            let output = ran.text("output").unwrap_or_default();
            let failure = ran.text("outcome").filter(|it| it.contains("FAILED") || it.contains("DEADLINE"));
            match failure {
                Some(how) => {
                    self.add_served(ToolResult::default(), Some(if output.is_empty() { how } else { output }))
                }
                None => self.add_served(ToolResult { text: output, ..ToolResult::default() }, None),
            }
        } else if let Some(media) = part.first(&GEMINI_MEDIA) {
            let kind = media.object().string(&["mime_type", "mimeType"]);
            self.say(&format!("[{}]", kind.as_deref().unwrap_or("file")));
        } else if let Some(text) = text.or_else(|| (!value.is_object()).then(|| value.text())) {
            self.say(&text);
        } else if let Some((name, _)) =
            part.0.iter().find(|(name, it)| !it.is_null() && !name.starts_with("thought"))
        {
            self.unknown.insert(phrase("content with the member", name));
            self.say(&value.text());
        }
    }

    /// The result of a tool that the provider ran.
    fn add_served(&mut self, result: ToolResult, error: Option<String>) {
        self.results.push(ToolResult { error: result.error.or(error), ..result });
        self.closing = Some(String::new());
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

/// What one of a provider's built-in tools gave, and its error if it failed.
pub fn outcome(output: Json) -> (String, Option<String>) {
    let (mut text, mut error) = (String::new(), None);
    for value in output.items().chain(Some(output).filter(|it| !it.is_array())) {
        let part = value.object();
        let ending = part.object("outcome");
        let status = part.get("return_code").or(ending.get("exit_code")).map(Json::text);
        let stderr = part.string(&["stderr", "error_message"]);
        let failure = (part.string(&["error_code"]))
            .or_else(|| Some(format!("exit code {}", status.filter(|status| status != "0")?)))
            .or_else(|| ending.string(&["type"]).filter(|kind| kind == "timeout"));
        let words = part.first(&["stdout", "logs", "text"]).map(Json::text);
        match failure {
            Some(failure) => {
                append(&mut text, &words.unwrap_or_default(), "\n");
                append(error.get_or_insert_default(), &stderr.unwrap_or(failure), "\n");
            }
            None => {
                append(&mut text, &words.or_else(|| found(&part)).unwrap_or_else(|| value.text()), "\n");
                append(&mut text, &stderr.unwrap_or_default(), "\n");
            }
        }
    }
    (text, error)
}

/// A picture, a file or a page, without its encoded bytes.
fn found(part: &Object) -> Option<String> {
    let kind = part.string(&["type"]).unwrap_or_default();
    if kind.contains("image") || kind.contains("screenshot") {
        return Some(format!("[{kind}]"));
    }
    let source = part.object("content").object("source");
    let page = source.string(&["data"]).filter(|_| source.says("type", "text"));
    let lines = ["title", "url", "snippet", "content"].iter().filter_map(|name| part.string(&[name]));
    Some(lines.chain(page).collect::<Vec<_>>().join("\n")).filter(|text| !text.is_empty())
}
