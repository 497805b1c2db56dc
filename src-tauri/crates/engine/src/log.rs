//! The log's records: RLMLogger's, with the added fields that docs/rerun.md lists.

use chrono::{Local, SecondsFormat};
use fathom_trace::{Ending, Message, Usage};
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use crate::{Completion, Job, Model};

const FORMAT: u32 = 1;

#[derive(Serialize)]
#[serde(tag = "type", rename = "metadata")]
pub struct FirstLine<'a> {
    pub timestamp: String,
    #[serde(flatten)]
    pub settings: RunSettings,
    pub fathom: Added<'a>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "ending")]
pub struct LastLine {
    pub timestamp: String,
    #[serde(flatten)]
    pub end: End,
    pub seconds: f64,
}

pub fn now() -> String {
    Local::now().to_rfc3339_opts(SecondsFormat::Micros, false)
}

/// The model's address is left out, as it may hold a secret.
#[derive(Serialize)]
pub struct RunSettings {
    root_model: String,
    max_depth: u32,
    max_iterations: Option<u32>,
    backend: Option<&'static str>,
    backend_kwargs: Value,
    environment_type: Option<&'static str>,
}

impl RunSettings {
    pub fn new(job: &Job, model: &dyn Model) -> Self {
        let has_loop = job.limits.depth > 0;
        Self {
            root_model: model.name().to_owned(),
            max_depth: job.limits.depth,
            max_iterations: has_loop.then_some(job.limits.steps),
            backend: (!model.is_scripted()).then_some("openai"),
            backend_kwargs: json!({ "model_name": model.name() }),
            environment_type: has_loop.then_some("wasm"),
        }
    }
}

#[derive(Serialize)]
pub struct Added<'a> {
    format: u32,
    method: &'static str,
    parent: Option<&'a str>,
    scripted: bool,
    sample: Sample<'a>,
}

#[derive(Serialize)]
struct Sample<'a> {
    id: Option<&'a str>,
    dataset: Option<&'a str>,
    question: Option<&'a str>,
    expected: Option<&'a str>,
    context: LoggedContext<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum LoggedContext<'a> {
    Json(&'a RawValue),
    Text(&'a str),
}

impl<'a> Added<'a> {
    pub fn new(job: &'a Job, method: &'static str, scripted: bool) -> Self {
        let json = job.context.is_json.then(|| serde_json::from_str(&job.context.text).ok()).flatten();
        let sample = Sample {
            id: job.sample_id.as_deref(),
            dataset: job.dataset.as_deref(),
            question: job.question.as_deref(),
            expected: job.expected.as_deref(),
            context: json.map_or(LoggedContext::Text(&job.context.text), LoggedContext::Json),
        };
        Self { format: FORMAT, method, parent: job.parent.as_deref(), scripted, sample }
    }
}

#[derive(Serialize)]
pub struct End {
    pub ending: Ending,
    pub detail: Option<String>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "iteration")]
pub struct Iteration {
    iteration: usize,
    /// When the step ended.
    pub timestamp: String,
    prompt: Vec<Message>,
    pub response: String,
    pub code_blocks: Vec<CodeBlock>,
    pub final_answer: Option<String>,
    pub iteration_time: f64,
    #[serde(serialize_with = "tokens")]
    pub usage: Option<Usage>,
    #[serde(skip_serializing_if = "String::is_empty")]
    reasoning: String,
    finish_reason: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub forced: bool,
}

impl Iteration {
    /// A step whose code has not run yet.
    pub fn new(number: usize, prompt: &[Message], reply: Completion) -> Self {
        Self {
            iteration: number,
            timestamp: String::new(),
            prompt: prompt.to_vec(),
            response: reply.text,
            code_blocks: Vec::new(),
            final_answer: None,
            iteration_time: 0.0,
            usage: reply.usage,
            reasoning: reply.reasoning,
            finish_reason: reply.finish_reason,
            forced: false,
        }
    }
}

fn tokens<S: serde::Serializer>(usage: &Option<Usage>, serializer: S) -> Result<S::Ok, S::Error> {
    usage
        .map(|usage| json!({ "input_tokens": usage.input, "output_tokens": usage.output }))
        .serialize(serializer)
}

#[derive(Serialize)]
pub struct CodeBlock {
    pub code: String,
    pub result: CodeResult,
}

#[derive(Serialize)]
pub struct CodeResult {
    pub stdout: String,
    pub stderr: String,
    pub locals: Map<String, Value>,
    pub execution_time: f64,
    pub rlm_calls: Vec<Call>,
    pub final_answer: Option<String>,
}

#[derive(Serialize)]
pub struct Call {
    pub root_model: String,
    pub prompt: String,
    pub response: String,
    pub usage_summary: Value,
    pub execution_time: f64,
    pub started_at: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metadata: Option<NestedRun>,
}

#[derive(Serialize)]
pub struct NestedRun {
    pub run_metadata: RunSettings,
    pub iterations: Vec<Iteration>,
    pub ending: End,
}

/// The sum of `calls`; empty unless all of them are known.
pub fn usage_summary(model: &str, calls: impl IntoIterator<Item = Option<Usage>>) -> Value {
    let known = calls.into_iter().collect::<Option<Vec<_>>>().filter(|calls| !calls.is_empty());
    let models = known.map_or(json!({}), |calls| {
        let total = |part: fn(&Usage) -> u64| calls.iter().map(part).fold(0, u64::saturating_add);
        json!({ model: {
            "total_calls": calls.len(),
            "total_input_tokens": total(|usage| usage.input),
            "total_output_tokens": total(|usage| usage.output),
        }})
    });
    json!({ "model_usage_summaries": models })
}

pub fn to_line(record: &impl Serialize) -> String {
    // Only a context that is passed through as JSON can hold a line break, and there it is mere spacing.
    serde_json::to_string(record).expect("every key is a string").replace(['\n', '\r'], " ") + "\n"
}
