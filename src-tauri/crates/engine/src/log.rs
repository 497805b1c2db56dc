//! The log's records: RLMLogger's, with the added fields that docs/reference/rerun.md lists.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{Local, SecondsFormat};
use fathom_trace::{Charge, Confidence, Ending, Message, Usage, Voice};
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use crate::{Completion, Job, Model, Prompt, RunResources, Strategy};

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

/// Of the model's address it has at most the host, as the rest may hold a secret.
#[derive(Serialize, Default)]
pub struct RunSettings {
    pub root_model: Option<String>,
    pub max_depth: Option<u32>,
    pub max_iterations: Option<u32>,
    pub backend: Option<String>,
    pub backend_kwargs: Value,
    pub environment_type: Option<&'static str>,
}

impl RunSettings {
    pub fn new(job: &Job, model: &dyn Model) -> Self {
        let strategy = job.effective_strategy();
        let has_loop = strategy == Strategy::Rlm;
        Self {
            root_model: Some(model.name().to_owned()),
            max_depth: has_loop.then_some(job.limits.depth).or((strategy == Strategy::Plain).then_some(0)),
            max_iterations: has_loop.then_some(job.limits.steps),
            backend: model.backend().map(str::to_owned),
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
    /// The models that the user's own server ran.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    own_models: BTreeSet<&'a str>,
    /// False for a strategy whose model has no REPL to use. A plain call is told by its method.
    #[serde(skip_serializing_if = "Option::is_none")]
    repl: Option<bool>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    settings: &'a BTreeMap<String, String>,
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
    pub fn new(job: &'a Job, resources: &RunResources<'a>) -> Self {
        let strategy = job.effective_strategy();
        let json = job.context.is_json.then(|| serde_json::from_str(&job.context.text).ok()).flatten();
        let sample = Sample {
            id: job.sample_id.as_deref(),
            dataset: job.dataset.as_deref(),
            question: job.question.as_deref(),
            expected: job.expected.as_deref(),
            context: json.map_or(LoggedContext::Text(&job.context.text), LoggedContext::Json),
        };
        Self {
            format: FORMAT,
            method: job.method.unwrap_or(strategy.name()),
            parent: job.parent.as_deref(),
            scripted: resources.root.model.is_scripted(),
            own_models: resources.own_models(),
            repl: (!matches!(strategy, Strategy::Rlm | Strategy::Plain)).then_some(false),
            settings: &job.settings,
            sample,
        }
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
    pub usage: Option<(Usage, Charge)>,
    #[serde(skip_serializing_if = "String::is_empty")]
    reasoning: String,
    pub finish_reason: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub forced: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    served_by: Option<String>,
    /// Absent for the model's own turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<Voice>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caption: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence: Option<Confidence>,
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
            usage: reply.usage.map(|usage| (usage, reply.charge)),
            reasoning: reply.reasoning,
            finish_reason: reply.finish_reason,
            forced: false,
            served_by: reply.served_by,
            by: None,
            caption: None,
            note: None,
            confidence: None,
        }
    }

    /// A step for which no model was asked.
    pub fn by(voice: Voice, number: usize, prompt: &[Message], text: String) -> Self {
        Self { by: Some(voice), ..Self::new(number, prompt, Completion { text, ..Completion::default() }) }
    }

    pub fn add_note(&mut self, sentence: &str) {
        self.note = Some(self.note.as_ref().map_or(sentence.to_owned(), |note| format!("{note} {sentence}")));
    }
}

fn tokens<S: serde::Serializer>(usage: &Option<(Usage, Charge)>, serializer: S) -> Result<S::Ok, S::Error> {
    usage.map(|(usage, charge)| counts("", usage, charge)).serialize(serializer)
}

fn counts(prefix: &str, usage: Usage, charge: Charge) -> Map<String, Value> {
    let known = [
        ("input_tokens", Some(usage.input.into())),
        ("output_tokens", Some(usage.output.into())),
        ("cached_tokens", (charge.cached > 0).then(|| charge.cached.into())),
        ("cost", charge.dollars.map(Value::from)),
    ];
    known.into_iter().filter_map(|(name, value)| Some((format!("{prefix}{name}"), value?))).collect()
}

#[derive(Serialize)]
pub struct CodeBlock {
    pub code: String,
    pub result: CodeResult,
}

#[derive(Serialize, Default)]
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
    pub root_model: Option<String>,
    pub prompt: Prompt,
    pub response: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finish_reason: Option<String>,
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
pub fn usage_summary(model: &str, calls: impl IntoIterator<Item = Option<(Usage, Charge)>>) -> Value {
    let known = calls.into_iter().collect::<Option<Vec<_>>>().filter(|calls| !calls.is_empty());
    let models = known.map_or(json!({}), |calls| {
        let usage = calls.iter().map(|(usage, _)| *usage).fold(Usage::default(), Usage::plus);
        let charge = Charge {
            dollars: calls.iter().map(|(_, charge)| charge.dollars).sum(),
            cached: calls.iter().map(|(_, charge)| charge.cached).fold(0, u64::saturating_add),
        };
        let mut totals = counts("total_", usage, charge);
        totals.insert("total_calls".to_owned(), calls.len().into());
        json!({ model: totals })
    });
    json!({ "model_usage_summaries": models })
}

/// One line of JSON, without its line break.
pub fn paid_call(level: usize, model: &str, usage: Usage, charge: Charge) -> String {
    json!({ "level": level, "model": model, "usage": counts("", usage, charge) }).to_string()
}

/// The last line for a log whose process was killed, with the calls that were [paid for](crate::Event::Paid) since
/// its last step. None if there were none.
pub fn killed_ending<'a>(paid: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let calls: Vec<Value> = paid.into_iter().filter_map(|call| serde_json::from_str(call).ok()).collect();
    (!calls.is_empty()).then(|| {
        let detail = "Its process was killed during a step, of which only the cost is known.";
        to_line(&json!({
            "type": "ending", "timestamp": now(), "ending": Ending::Incomplete, "detail": detail, "unfinished_calls": calls,
        }))
    })
}

pub fn to_line(record: &impl Serialize) -> String {
    // Only a context that is passed through as JSON can hold a line break, and there it is mere spacing.
    serde_json::to_string(record).expect("every key is a string").replace(['\n', '\r'], " ") + "\n"
}
