//! One span: a model call, a tool call, or something around them.

use std::ops::Range;

use chrono::DateTime;
use fathom_trace::Step;

use super::attributes::Attributes;
use super::call::ModelCall;
use super::scores::{self, Score};
use crate::clock::clock;
use crate::json::{Json, Object};
use crate::messages::ToolResult;
use crate::messages::tool_call::ToolCall;
use crate::unknown::phrase;

const INPUTS: [&str; 2] = ["input.value", "mlflow.spanInputs"];
const OUTPUTS: [&str; 2] = ["output.value", "mlflow.spanOutputs"];

pub struct Span {
    pub id: String,
    pub parent: Option<String>,
    /// Seconds since 1970.
    pub start: f64,
    pub end: f64,
    pub error: Option<String>,
    pub kind: Kind,
    pub scores: Vec<Score>,
    /// The user's own values, as a JSON object.
    pub metadata: Option<String>,
    pub unknown: Option<String>,
}

pub enum Kind {
    Model(Box<ModelCall>),
    Tool(Box<Tool>),
    Agent(Frame),
    /// A chain, or any other part of the program.
    Frame(Frame),
    /// It scores the run, and is no part of it.
    Grader,
    Embedding,
    Unrelated,
}

#[derive(Default)]
pub struct Tool {
    /// It has no name if it is a block of code.
    pub call: ToolCall,
    pub result: ToolResult,
    /// A guardrail, which the model neither asks for nor hears from.
    pub is_check: bool,
}

#[derive(Default)]
pub struct Frame {
    pub name: String,
    pub input: Option<String>,
    pub output: Option<String>,
}

/// As OTLP spells a span, as Python's SDK prints one, or as Phoenix exports one.
pub fn trace_id(span: &Object) -> Option<String> {
    match span.first(&["startTimeUnixNano", "start_time_unix_nano"]) {
        Some(_) => span.string(&["traceId", "trace_id"]),
        None => span.get("start_time").and_then(|_| in_context(span, "trace_id")),
    }
}

fn in_context(span: &Object, name: &str) -> Option<String> {
    span.object("context").string(&[name]).or_else(|| span.string(&[&format!("context.{name}")]))
}

/// Whether Phoenix wrote it, and not an OpenTelemetry exporter.
pub fn is_of_phoenix(span: &Object) -> bool {
    span.has("span_kind") || span.has("context.trace_id")
}

impl Span {
    pub fn new(id: String, parent: Option<String>, time: Range<f64>, kind: Kind) -> Self {
        let (error, scores, metadata, unknown) = Default::default();
        Self { id, parent, start: time.start, end: time.end, error, kind, scores, metadata, unknown }
    }

    pub fn read(span: &Object, at: Range<u64>) -> Self {
        let time = |nanos, dated| {
            let counted = span.first(nanos).and_then(Json::number).map(|nanos| nanos / 1e9);
            counted.or_else(|| seconds(span.get(dated)?)).unwrap_or_default()
        };
        let start = time(&["startTimeUnixNano", "start_time_unix_nano"], "start_time");
        let end = time(&["endTimeUnixNano", "end_time_unix_nano"], "end_time").max(start);
        let (mut attributes, events) =
            (Attributes::of(span), Vec::from_iter(span.items("events").map(Json::object)));
        let scores = scores::of_span(span, &attributes, &events);
        events.iter().for_each(|event| attributes.complete_with(Attributes::of(event)));
        let id = span.string(&["spanId", "span_id"]).or_else(|| in_context(span, "span_id"));
        let parent = span.string(&["parentSpanId", "parent_span_id", "parent_id"]);
        let mut read = Self {
            error: error(span, &attributes),
            scores,
            metadata: attributes.object("metadata"),
            ..Self::new(id.unwrap_or_else(|| format!("{start} {end}")), parent, start..end, Kind::Unrelated)
        };
        read.read_kind(span, &attributes, &events);
        if let Kind::Model(call) = &mut read.kind {
            call.output.step = Step {
                feedback: read.error.clone(),
                seconds: Some(end - start),
                clock: Some(end),
                timestamp: DateTime::from_timestamp_millis((end * 1e3) as i64).map(|time| time.to_rfc3339()),
                record: Some(at),
                ..std::mem::take(&mut call.output.step)
            };
        }
        read
    }

    fn read_kind(&mut self, span: &Object, attributes: &Attributes, events: &[Object]) {
        let names =
            ["openinference.span.kind", "mlflow.spanType", "gen_ai.operation.name", "llm.request.type"];
        let of_phoenix = span.string(&["span_kind"]).filter(|kind| kind != "UNKNOWN");
        let unnamed = || attributes.first(&["gen_ai.request.model"]).and(Some("chat"));
        let Some(kind) = attributes.first(&names).or(of_phoenix.as_deref()).or_else(unnamed) else { return };
        let name = span.text("name").unwrap_or_default();
        let frame = || {
            let [input, output] = [INPUTS, OUTPUTS].map(|names| attributes.first(&names).map(Into::into));
            Frame { name: name.clone(), input, output }
        };
        let tool = |is_check| Kind::Tool(Box::new(Tool { is_check, ..self.tool(attributes, &name) }));
        self.kind = match kind.to_lowercase().as_str() {
            "llm" | "chat_model" | "chat" | "completion" | "text_completion" | "generate_content" => {
                Kind::Model(Box::new(ModelCall::read(attributes, events)))
            }
            "tool" | "retriever" | "execute_tool" | "retrieval" => tool(false),
            "guardrail" => tool(true),
            "agent" | "invoke_agent" => Kind::Agent(frame()),
            "evaluator" => Kind::Grader,
            "embedding" | "embeddings" => Kind::Embedding,
            "chain" | "workflow" | "task" | "parser" | "prompt" | "memory" | "reranker" | "rerank"
            | "decision" | "unknown" | "create_agent" | "invoke_workflow" => Kind::Frame(frame()),
            _ => {
                self.unknown = Some(phrase("a span of kind", kind));
                Kind::Frame(frame())
            }
        };
    }

    fn tool(&self, attributes: &Attributes, span_name: &str) -> Tool {
        let name = attributes.first(&["tool.name", "gen_ai.tool.name"]).unwrap_or(span_name);
        let arguments =
            ["gen_ai.tool.call.arguments", "gcp.vertex.agent.tool_call_args", "gen_ai.retrieval.query.text"];
        let arguments = attributes.first(&arguments).or(attributes.first(&INPUTS));
        let outputs =
            ["gen_ai.tool.call.result", "gcp.vertex.agent.tool_response", "gen_ai.retrieval.documents"];
        let output = attributes.first(&outputs).or(attributes.first(&OUTPUTS)).map(Into::into);
        let result = ToolResult {
            id: attributes
                .first(&["gen_ai.tool.call.id", "tool.id", "tool_call.id", "tool_call_id"])
                .map(Into::into),
            ..self.result(name, output.or_else(|| attributes.list("retrieval.documents")))
        };
        Tool { call: ToolCall::new(name.into(), arguments.unwrap_or_default()), result, is_check: false }
    }

    /// What it gave, as that of a tool named `name`.
    pub fn result(&self, name: &str, output: Option<String>) -> ToolResult {
        ToolResult {
            name: Some(name.into()),
            is_missing: output.is_none() && self.error.is_none(),
            text: output.unwrap_or_default(),
            error: self.error.clone(),
            seconds: Some(self.end - self.start),
            ..ToolResult::default()
        }
    }

    pub fn call(&self) -> Option<&ModelCall> {
        if let Kind::Model(call) = &self.kind { Some(call) } else { None }
    }

    pub fn frame(&self) -> Option<&Frame> {
        if let Kind::Agent(frame) | Kind::Frame(frame) = &self.kind { Some(frame) } else { None }
    }
}

/// A date, or a count since 1970 in whichever unit makes it a date of these years.
fn seconds(time: Json) -> Option<f64> {
    let Some(count) = time.number() else { return clock(&time.text()) };
    Some(count / [1e9, 1e6, 1e3].into_iter().find(|unit| count / unit > 1e8).unwrap_or(1.0))
}

fn error(span: &Object, attributes: &Attributes) -> Option<String> {
    let status = span.object("status");
    let code = status.first(&["code", "status_code"]).or(span.get("status_code")).map(Json::text);
    let has_failed = match code.as_deref() {
        Some(code) if code == "2" || code.ends_with("ERROR") => true,
        Some(code) if code == "1" || code.ends_with("OK") => false,
        _ => attributes.first(&["error.type"]).is_some(),
    };
    let stated = || status.string(&["message", "description"]).or_else(|| span.string(&["status_message"]));
    let why =
        || attributes.first(&["exception.message", "error.type"]).unwrap_or("The span failed.").to_owned();
    has_failed.then(|| stated().unwrap_or_else(why))
}
