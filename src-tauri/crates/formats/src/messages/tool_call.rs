//! A tool call in any provider's spelling, written out as a line of Python.

use fathom_trace::SubCall;

use crate::json::{Json, Object, with_json};

/// A call that is longer than this gets a line for each argument.
const ONE_LINE_CHARS: usize = 100;
const FINISHING_TOOLS: [&str; 4] = ["final_answer", "submit", "submit_answer", "finish"];

#[derive(Debug, Clone, Default, PartialEq)]
pub struct ToolCall {
    pub id: Option<String>,
    pub name: String,
    pub code: String,
    /// What it hands in, if the tool is one that ends a run.
    pub answer: Option<String>,
    /// The provider ran it, and the model's turn went on.
    pub is_served: bool,
    /// The agent that served it, if the tool is one.
    pub helper: Option<SubCall>,
}

impl ToolCall {
    /// The call may itself be stored as a string.
    pub fn read(call: Json) -> Option<Self> {
        if call.is_string() {
            return with_json(&call.text(), |call| Self::of_object(&call.object()));
        }
        Self::of_object(&call.object())
    }

    pub fn of_object(call: &Object) -> Option<Self> {
        let function = call.first(&["function", "custom"]).map(Json::object).unwrap_or_default();
        let name =
            function.string(&["name"]).or_else(|| call.string(&["name", "function", "function_name"]))?;
        let id = call.first(&["call_id", "tool_call_id", "id"]).map(Json::text);
        let arguments =
            function.first(&["arguments", "input"]).or_else(|| call.first(&["arguments", "input", "args"]));
        Some(Self { id, ..Self::new(name, &arguments.map(Json::text).unwrap_or_default()) })
    }

    /// One of a provider's built-in tools, which goes by `kind` unless it has a name.
    pub fn of_item(kind: &str, item: &Object) -> Self {
        let named = |name| Some(format!("{{\"{name}\": {}}}", item.get(name)?.written));
        let whole = item.first(&["arguments", "input", "action", "operation"]).map(Json::text);
        let arguments =
            whole.or_else(|| ["code", "queries", "actions", "revised_prompt"].into_iter().find_map(named));
        Self {
            id: item.first(&["call_id", "id"]).map(Json::text),
            is_served: item.get("call_id").is_none(),
            ..Self::new(item.string(&["name"]).unwrap_or_else(|| kind.into()), &arguments.unwrap_or_default())
        }
    }

    /// Arguments that are not a JSON object stay as they were written.
    pub fn new(name: String, arguments: &str) -> Self {
        let (written, first) = with_json(arguments, |arguments| match arguments.parse_object() {
            Ok(named) => {
                let written = named.0.iter().map(|(name, value)| format!("{name}={}", literal(*value)));
                let handed_in =
                    named.first(&["answer", "message"]).or(named.0.first().map(|(_, value)| *value));
                (written.collect(), handed_in.map(Json::text))
            }
            Err(_) => (vec![arguments.written.to_owned()], None),
        });
        let line = written.join(", ");
        let code = match written.len() > 1 && (line.len() > ONE_LINE_CHARS || line.contains('\n')) {
            true => format!("{name}(\n    {},\n)", written.join(",\n    ")),
            false => format!("{name}({line})"),
        };
        let answer = first.filter(|_| FINISHING_TOOLS.contains(&name.as_str()));
        Self { answer, name, code, ..Self::default() }
    }
}

/// A text keeps its line breaks, so that code in an argument reads as code.
fn literal(value: Json) -> String {
    match value.text() {
        text if !value.is_string() => text,
        text if text.contains('\n') => format!("\"\"\"{text}\"\"\""),
        text => format!("\"{}\"", text.replace('"', "\\\"")),
    }
}
