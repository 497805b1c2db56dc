//! Knows the demo by what its records say, wherever its files lie and whatever they are called.

use std::io::{self, BufRead};

use fathom_demo::{DemoModel, Script};
use fathom_trace::{Facts, Key, Run, settings};

/// Several times the size of the demo's results table.
const MOST_TABLE_BYTES: u64 = 1 << 16;

/// The demo's results table has a shape of its own, so that it has no say in how the user's tables are read.
pub fn table_shape() -> Key {
    Key::of(&["the demo's results"])
}

/// Whether a file holds the demo's result rows, and nothing else.
pub fn is_table(text: impl BufRead) -> io::Result<bool> {
    let mut rows = 0;
    for line in text.take(MOST_TABLE_BYTES).split(b'\n') {
        let line = line?;
        if line.trim_ascii().is_empty() {
            continue;
        }
        let row: serde_json::Value = serde_json::from_slice(&line).unwrap_or_default();
        let cells = ["dataset", "id", "expected", "trace_path"].map(|name| row[name].as_str());
        if !row["model"].is_null() || !is_result(cells) {
            return Ok(false);
        }
        rows += 1;
    }
    Ok(rows > 0)
}

/// The demo's model wrote it, or it is a row of the demo's table, which names no model.
pub fn is_record(run: &Run, facts: &Facts) -> bool {
    let sample = &run.sample;
    let expected = sample.expected.as_ref().map(|expected| expected.text.as_str());
    match run.settings.value(settings::MODEL) {
        Some(model) => model == DemoModel::NAME,
        None => {
            is_result([sample.dataset.as_deref(), sample.id.as_deref(), expected, facts.log_name.as_deref()])
        }
    }
}

fn is_result([dataset, id, expected, log]: [Option<&str>; 4]) -> bool {
    Script::named(dataset, id).is_some_and(|script| expected == Some(script.expected)) && log.is_some()
}

/// A re-run of one of the demo's samples, by any model. While its parent is in the study, that decides instead.
pub fn is_rerun(facts: &Facts) -> bool {
    facts.parent.is_some() && Script::named(facts.dataset.as_deref(), facts.sample.as_deref()).is_some()
}
