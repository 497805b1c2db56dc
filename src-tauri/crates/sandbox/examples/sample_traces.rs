//! Writes `sample-traces/`: the demo's samples, run by the real engine and sandbox with the scripted model.
//! Given the ids of some samples, it leaves the other samples' files as they are.

use std::error::Error;
use std::path::Path;
use std::{env, fs, io, thread};

use fathom_demo::{DATASET, DemoModel, REPEATS, SCRIPTS, Script, log_path};
use fathom_engine::{Job, Limits, Sandbox};
use fathom_sandbox::PythonSandbox;
use fathom_trace::{Cancel, Context, Expected, Protocol};
use serde_json::{Value, json};

const STEPS: u32 = 6;

/// Writes one log, and returns its result row.
fn record(script: &'static Script, depth: u32, repeat: usize, folder: &Path) -> io::Result<String> {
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
    let (model, sandbox) = (DemoModel::new(script, job.limits, repeat), PythonSandbox::new());
    let outcome = fathom_engine::run(
        &job,
        &fathom_engine::RunResources::of(&model, &sandbox),
        &mut write_line,
        &|_| {},
        &Cancel::default(),
    )?;
    let answer = outcome.answer.ok_or_else(|| io::Error::other(outcome.detail.unwrap_or_default()))?;
    let trace_path = log_path(script.id, depth, repeat);
    fs::write(folder.join(&trace_path), log)?;
    let score = u8::from(Expected::new(script.expected).is_exactly(&answer));
    let row = json!({
        "id": script.id, "dataset": DATASET, "depth": depth, "repeat": repeat, "answer": answer,
        "expected": script.expected, "score": score, "trace_path": trace_path,
    });
    Ok(format!("{row}\n"))
}

fn record_all(script: &'static Script, folder: &Path) -> io::Result<String> {
    let runs = (1..=REPEATS).flat_map(|repeat| (0..=2).map(move |depth| (depth, repeat)));
    runs.map(|(depth, repeat)| record(script, depth, repeat, folder)).collect()
}

/// The result rows that a sample has now.
fn kept_rows(script: &Script, folder: &Path) -> io::Result<String> {
    let rows = fs::read_to_string(folder.join("results.jsonl"))?;
    let is_own = |row: &&str| serde_json::from_str::<Value>(row).is_ok_and(|row| row["id"] == script.id);
    Ok(rows.split_inclusive('\n').filter(is_own).collect())
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = &Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../sample-traces");
    fs::create_dir_all(folder.join("logs"))?;
    // Keeps Python's one-off compile out of the runs' times.
    PythonSandbox::new().start(&Context::default(), Protocol::AnswerDict, &Cancel::default())?;
    let chosen = Vec::from_iter(env::args().skip(1));
    let rows_of =
        &|script: &'static Script| match chosen.is_empty() || chosen.iter().any(|id| id == script.id) {
            true => record_all(script, folder),
            false => kept_rows(script, folder),
        };
    // The runs mostly wait for the model's made-up delays.
    let rows: io::Result<String> = thread::scope(|scope| {
        let samples = SCRIPTS.each_ref().map(|script| scope.spawn(move || rows_of(script)));
        samples.into_iter().map(|sample| sample.join().expect("a run should not panic")).collect()
    });
    Ok(fs::write(folder.join("results.jsonl"), rows?)?)
}
