//! Writes `sample-traces/`: invented samples, run by the real engine and sandbox with a scripted model.

mod budget;
mod door_code;
mod lease;
mod outage;
mod refunds;

use std::error::Error;
use std::fs;
use std::path::Path;
use std::time::Duration;

use fathom_engine::{Completion, Job, Limits, Model, ModelError, Progress, Sandbox};
use fathom_sandbox::PythonSandbox;
use fathom_trace::{Cancel, Context, Expected, Message, Protocol, Usage};
use serde_json::json;

const DATASET: &str = "office-records";
const STEPS: u32 = 6;
const SCRIPTS: [Script; 5] =
    [refunds::SCRIPT, lease::SCRIPT, outage::SCRIPT, door_code::SCRIPT, budget::SCRIPT];

struct Script {
    id: &'static str,
    question: &'static str,
    expected: &'static str,
    context: fn() -> String,
    /// The root's replies at depth 1 and at depth 2.
    root: [&'static [&'static str]; 2],
    /// The replies of every nested run.
    nested: &'static [&'static str],
    /// A plain helper's reply to a prompt.
    helper: fn(&str) -> String,
}

struct Player<'a> {
    script: &'a Script,
    depth: u32,
}

impl Model for Player<'_> {
    fn name(&self) -> &str {
        "scripted-demo"
    }

    fn is_scripted(&self) -> bool {
        true
    }

    fn complete(
        &self,
        messages: &[Message],
        _: &mut dyn FnMut(Progress),
        _: &Cancel,
    ) -> Result<Completion, ModelError> {
        let turn = messages.iter().filter(|message| message.role == "assistant").count();
        let text = match messages {
            [prompt] => (self.script.helper)(&prompt.content),
            [_, opening, ..] if opening.content.contains(self.script.question) => {
                self.script.root[self.depth as usize - 1][turn].to_owned()
            }
            _ => self.script.nested[turn].to_owned(),
        };
        let tokens = |characters: usize| characters.div_ceil(4) as u64;
        let input = tokens(messages.iter().map(|message| message.content.len()).sum());
        let usage = Usage { input, output: tokens(text.len()) };
        std::thread::sleep(Duration::from_millis(500 + usage.input / 2 + usage.output * 15));
        Ok(Completion {
            text,
            finish_reason: Some("stop".into()),
            usage: Some(usage),
            ..Completion::default()
        })
    }
}

/// Writes one log, and returns its result row.
fn record(script: &Script, depth: u32, folder: &Path) -> std::io::Result<String> {
    let job = Job {
        question: Some(script.question.into()),
        context: Context { text: (script.context)(), is_json: false },
        limits: Limits { depth, steps: STEPS, ..Limits::default() },
        sample_id: Some(script.id.into()),
        dataset: Some(DATASET.into()),
        expected: Some(script.expected.into()),
        ..Job::default()
    };
    let mut log = String::new();
    let mut write_line = |line: &str| {
        log.push_str(line);
        Ok(())
    };
    let (model, sandbox) = (Player { script, depth }, PythonSandbox::new());
    let outcome = fathom_engine::run(&job, &model, &sandbox, &mut write_line, &|_| {}, &Cancel::default())?;
    let answer = outcome.answer.ok_or_else(|| std::io::Error::other(outcome.detail.unwrap_or_default()))?;
    let trace_path = format!("logs/{}_depth{depth}.jsonl", script.id);
    fs::write(folder.join(&trace_path), log)?;
    let score = u8::from(Expected::new(script.expected).is_exactly(&answer));
    let row = json!({
        "id": script.id, "dataset": DATASET, "depth": depth, "answer": answer, "expected": script.expected,
        "score": score, "trace_path": trace_path,
    });
    Ok(format!("{row}\n"))
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = &Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../sample-traces");
    fs::create_dir_all(folder.join("logs"))?;
    // Keeps Python's one-off compile out of the runs' times.
    PythonSandbox::new().start(&Context::default(), Protocol::AnswerDict, &Cancel::default())?;
    let mut rows = String::new();
    for script in &SCRIPTS {
        for depth in [1, 2] {
            rows += &record(script, depth, folder)?;
        }
    }
    print!("{rows}");
    Ok(fs::write(folder.join("results.jsonl"), rows)?)
}
