//! Runs as the JSON that `traces.py` makes its objects from.

use fathom_study::{FlagState, FlagView};
use fathom_trace::{Label, Run, RunSummary, StepPath};
use serde_json::{Map, Value, json};

use crate::secrets::SendableRun;

/// A run whose question, answer and expected answer pass this has them loaded on demand.
const SHORT_TEXT_BYTES: usize = 2000;

/// In the order of the fields of `Run`. Names would double the size of a page.
pub fn row(run: &RunSummary) -> Value {
    let texts = [&run.question, &run.answer, &run.expected];
    let bytes: usize = texts.into_iter().flatten().map(String::len).sum();
    json!([
        run.id,
        run.dataset,
        run.sample,
        run.model,
        run.method,
        run.depth,
        run.deepest_level,
        run.step_count,
        run.sub_call_count,
        run.nested_run_count,
        run.score,
        run.ending,
        run.seconds,
        run.input_tokens,
        run.output_tokens,
        run.source,
        run.flags,
        run.labels,
        (bytes <= SHORT_TEXT_BYTES).then_some(texts),
    ])
}

pub fn texts(loaded: &SendableRun) -> Value {
    let (summary, run) = (&loaded.summary, &loaded.run);
    let settings = run.settings.iter().map(|(name, setting)| (name.to_owned(), json!(setting.value)));
    json!({
        "texts": [summary.question, summary.answer, summary.expected],
        "settings": Map::from_iter(settings),
        "fields": summary.fields,
    })
}

pub fn steps(run: &Run) -> Value {
    steps_under(run, &StepPath::default())
}

fn steps_under(run: &Run, prefix: &StepPath) -> Value {
    let steps = run.steps.iter().enumerate().map(|(index, step)| {
        let path = prefix.child(index);
        let cells = step.cells.iter().map(|cell| json!([cell.code, cell.stdout, cell.stderr]));
        let calls = step.calls().enumerate().map(|(index, call)| {
            let path = path.child(index);
            json!({
                "path": path,
                "model": call.model,
                "prompt": call.prompt,
                "response": call.response,
                "error": call.error,
                "steps": call.nested.as_ref().map_or(json!([]), |nested| steps_under(nested, &path)),
            })
        });
        json!({
            "path": path,
            "thinking": step.thinking,
            "message": step.message,
            "cells": Value::from_iter(cells),
            "calls": Value::from_iter(calls),
        })
    });
    steps.collect()
}

pub fn notes(flags: &[FlagView], labels: &[Label]) -> Value {
    let flags = flags.iter().filter(|flag| flag.state != FlagState::Rejected);
    let flags = flags.map(|flag| json!(["flag", flag.code, flag.step, flag.quote, flag.evidence]));
    let labels = labels.iter().map(|label| json!(["label", label.code, label.step, label.quote, label.note]));
    flags.chain(labels).collect()
}
