//! What `dspy.Evaluate` saves as JSON or CSV. A row has the example's fields, the prediction's, and last the metric.
//! A name that the first two share becomes `example_…` and `pred_…`. A row that raised has no prediction.

use std::ops::ControlFlow::{self, Continue};
use std::ops::Range;
use std::sync::LazyLock;

use fathom_trace::text::{one_line, pattern};
use fathom_trace::{Ending, EntryKind, Expected, Key, Recorded, fields};
use regex::Regex;
use serde_json::Value;

use super::wrapped::{self, Signature};
use super::{DSPY, literal, turn};
use crate::agents::repl_run;
use crate::item::Item;
use crate::json::{Json, Object, with_json};
use crate::record::{Format, Reader, Record, Sink};
use crate::row::Row;
use crate::table::columns;
use crate::table::known::RowIdentity;
use crate::words::{self, any_among};

const PREDICTION: [&str; 2] = ["trajectory", "final_reasoning"];
const RAISED: &str = "The program or its metric raised an error, which DSPy did not save.";

pub fn has_predictions(headings: &Row) -> bool {
    headings.has(PREDICTION[0]) && (headings.has(PREDICTION[1]) || has_a_pair(headings.headings().iter()))
}

fn has_a_pair<'n>(names: impl Iterator<Item = &'n String> + Clone) -> bool {
    let mut shared = names.clone().filter_map(|name| name.strip_prefix("example_"));
    shared.any(|shared| names.clone().any(|name| name.strip_prefix("pred_") == Some(shared)))
}

pub fn recognise(item: &Item) -> Option<Box<dyn Reader>> {
    let is_evaluation = match item.object() {
        Some(first) => opens_an_evaluation(first, item.opened_list()?),
        None if has_predictions(item.row()) => with_object(item, |row| is_first_row(row, item.row())),
        None => false,
    };
    is_evaluation.then(|| Box::new(Evaluation::default()) as _)
}

fn opens_an_evaluation(first: &Object, list: &str) -> bool {
    let Some((metric, _)) = first.0.last().filter(|(_, value)| measure(*value).is_some()) else {
        return false;
    };
    let is_scored = |row: &Object| {
        let names = row.0.iter().map(|(name, _)| name);
        let is_metric =
            has_a_pair(names) || (row.has(PREDICTION[1]) && is_metric(metric, &Row::of_object(row)));
        is_metric && row.0.last().is_some_and(|(name, _)| name == metric) && wrapped::has_turns(row)
    };
    if first.has(PREDICTION[0]) {
        return is_scored(first);
    }
    memchr::memmem::find(list.as_bytes(), b"\"reasoning\"").is_some()
        && with_json(list, |list| {
            list.items()
                .map(Json::object)
                .find(|row| row.has(PREDICTION[0]))
                .is_some_and(|row| is_scored(&row))
        })
}

fn is_first_row(row: &Object, cells: &Row) -> bool {
    let has_metric =
        row.0.last().is_some_and(|(name, value)| measure(*value).is_some() && is_metric(name, cells));
    let is_an_rlms = if row.has(PREDICTION[0]) { wrapped::has_turns(row) } else { cells.has(PREDICTION[1]) };
    is_an_rlms && (has_a_pair(cells.headings().iter()) || has_metric)
}

/// With no pair of names, the file may be a user's own, whose last number is a time or a count.
fn is_metric(name: &str, row: &Row) -> bool {
    let own = words::words(name);
    let has = |lists: &[columns::Names]| lists.iter().any(|names| any_among(&own, names));
    let has_expected = row.has(columns::EXPECTED) || row.has(columns::EITHER_ANSWER);
    let is_named = has(&[words::VERDICT, words::SCORE, "metric lambda"]);
    let may_be_other = has(&[words::MEASURE, words::HOW_IT_WENT, words::LIMIT, words::REPEAT]);
    row.all(columns::SCORE).all(|(known, _)| known == name)
        && !has(&[words::NOT_A_SCORE])
        && (is_named || (has_expected && !may_be_other))
}

/// A metric returns a number, a truth value, or a prediction with a score.
fn measure(value: Json) -> Option<f64> {
    static WRAPPED: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)\APrediction\(.*?\bscore=([^,\s)]+)"));
    if value.is_array() || value.is_object() {
        return None;
    }
    let text = value.text();
    fields::number(WRAPPED.captures(&text).map_or(text.as_str(), |found| found.extract::<1>().1[0]))
}

/// A table's row as the object that the JSON file would have.
fn with_object<T>(item: &Item, read: impl FnOnce(&Object) -> T) -> T {
    if let Some(object) = item.object() {
        return read(object);
    }
    let json = |text: &str| {
        let is_printed = text.starts_with(['[', '{']) || ["True", "False"].contains(&text);
        is_printed.then(|| literal::as_json(text)).flatten().unwrap_or_else(|| Value::from(text).to_string())
    };
    let members = item.row().cells().filter_map(|(name, value)| Some((name, json(value.text.as_deref()?))));
    with_json(&literal::written(members), |object| read(&object.object()))
}

/// Rows wait for the end of the file: only the whole shows the metric's scale, and what a failed row's fields mean.
#[derive(Default)]
struct Evaluation {
    /// The last name of the first row. A table adds the names of later rows after it.
    metric: Option<String>,
    signature: Signature,
    /// In a table, where the row ends that showed the signature. A failed row is read again after it.
    head_end: Option<u64>,
    rows: Vec<Scored>,
}

struct Scored {
    record: Record,
    line: u64,
    measure: Option<f64>,
    /// The example's fields, if it has no prediction.
    failed: Option<String>,
}

impl Reader for Evaluation {
    fn format(&self) -> Format {
        DSPY
    }

    fn push(&mut self, item: &Item, sink: &mut dyn Sink) -> ControlFlow<()> {
        let mut problems = Vec::new();
        with_object(item, |row| self.read(item, row, &mut problems));
        problems.into_iter().for_each(|problem| sink.problem(item.line, problem));
        Continue(())
    }

    fn finish(&mut self, sink: &mut dyn Sink) -> ControlFlow<()> {
        let Self { metric, signature, head_end, rows } = std::mem::take(self);
        let metric = metric.unwrap_or_default();
        let off_scale = rows.iter().find(|row| row.measure.is_some_and(|it| !(0.0..=1.0).contains(&it)));
        if let Some(row) = off_scale {
            let name = one_line(&metric, 40);
            sink.problem(
                row.line,
                format!("the metric “{name}” does not run from 0 to 1, so it is only a field"),
            );
        }
        let is_a_score = off_scale.is_none();
        rows.into_iter().try_for_each(|Scored { mut record, measure, failed, .. }| {
            if let Some(example) = failed {
                with_json(&example, |example| read_example(&example.object(), &signature, &mut record));
                record.head.end = head_end.unwrap_or(record.head.end);
            }
            record.run.score = measure.filter(|_| is_a_score);
            record.shape = Some(Key::of(&["dspy.Evaluate", &metric]));
            sink.record(record)
        })
    }
}

impl Evaluation {
    fn read(&mut self, item: &Item, row: &Object, problems: &mut Vec<String>) {
        let Some((last, _)) = row.0.last() else { return };
        let metric = self.metric.get_or_insert_with(|| last.clone());
        let (measure, is_flat) = (row.get(metric).and_then(measure), item.object().is_none());
        let place =
            |part: &str| -> Range<u64> { if is_flat { item.range.clone() } else { item.range_of(part) } };
        let mut record = if row.has(PREDICTION[0]) {
            // The metric's own scale is judged at the end.
            let mut of_scores = Vec::new();
            let Some((record, signature)) = wrapped::read(item, row, &place, &mut of_scores) else {
                return problems.extend(of_scores);
            };
            if self.signature.expected.is_none() && self.signature.inputs.is_empty() {
                self.signature = signature;
                self.head_end = self.head_end.or(is_flat.then_some(item.range.end));
            }
            record
        } else {
            let run = repl_run("dspy");
            let identity = turn::identity(&row.scalars(), &run);
            Record::new(EntryKind::Log, run, item, identity)
        };
        let example = || literal::written(row.0.iter().map(|(name, value)| (&**name, value.written)));
        let failed = (!row.has(PREDICTION[0])).then(example);
        if is_flat || failed.is_some() {
            record.former = Some(RowIdentity::of(item.row(), None));
        }
        record.is_flat = is_flat;
        self.rows.push(Scored { record, line: item.line, measure, failed });
    }
}

fn read_example(example: &Object, signature: &Signature, record: &mut Record) {
    let run = &mut record.run;
    crate::table::known::annotate(run, &Row::of_object(example), &mut Vec::new());
    run.fields = crate::fields::fields_beside(example);
    let inputs = example.0.iter().filter(|(name, _)| signature.inputs.contains(name));
    wrapped::read_inputs(&Object(inputs.cloned().collect()), &[example], run);
    if let Some(expected) = signature.expected.as_ref().and_then(|name| example.text(name)) {
        run.sample.expected = Some(Expected::new(expected));
        run.fields.retain(|name, _| Some(name) != signature.expected.as_ref());
    }
    // A program may also return something that is no prediction.
    run.answer = example.text("prediction");
    if run.answer.is_some() {
        run.ending = Ending::Answered;
    } else {
        (run.ending, run.ending_detail) = (Ending::Error, Some(RAISED.into()));
    }
    run.recorded = Recorded::default();
}
