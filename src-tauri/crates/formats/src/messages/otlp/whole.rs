//! Traces that are saved whole, each an object with its spans: MLflow's, and those of Phoenix's command line.

use std::ops::ControlFlow::{self, Continue};
use std::ops::Range;

use fathom_trace::{Ending, EntryKind, Expected, Run};

use super::scores::Score;
use super::span::{Span, is_of_phoenix, trace_id};
use super::table::with_object;
use super::{PHOENIX, Trace, read_own_values};
use crate::item::Item;
use crate::json::{Json, Object};
use crate::record::{Format, Reader, Record, Sink};
use crate::row::Row;
use crate::table::columns::{self, is_among};
use crate::table::known::{RowIdentity, settings_in};

const MLFLOW: Format = Format("MLflow trace");

pub fn recognise(item: &Item) -> Option<Box<dyn Reader>> {
    let of_first = |object: &Object| format_of(&object.items("traces").next()?.object());
    let format = with_object(item, |object| format_of(object).or_else(|| of_first(object)))?;
    Some(Box::new(Whole(format)))
}

fn spans<'a>(trace: &Object<'a>) -> Option<Json<'a>> {
    trace.get("spans").or_else(|| trace.object("data").get("spans")).filter(|spans| spans.is_array())
}

fn format_of(trace: &Object) -> Option<Format> {
    let first = spans(trace)?.items().next()?.object();
    trace_id(&first)?;
    let is_of_mlflow = first.object("attributes").0.iter().any(|(name, _)| name.starts_with("mlflow."));
    is_of_mlflow.then_some(MLFLOW).or((is_of_phoenix(&first) && trace.has("traceId")).then_some(PHOENIX))
}

struct Whole(Format);

impl Reader for Whole {
    fn format(&self) -> Format {
        self.0
    }

    fn push(&mut self, item: &Item, sink: &mut dyn Sink) -> ControlFlow<()> {
        let Some((parent, listed)) = item.object().and_then(|it| Some((it, it.get("traces")?))) else {
            let header = item.header.map(|header| settings_in(header.object));
            let former = RowIdentity::of(item.row(), header.as_ref());
            return with_object(item, |trace| read(item, trace, item.range.clone(), former, sink));
        };
        listed.items().try_for_each(|value| {
            let trace = value.object();
            let former = RowIdentity::of(&Row::of_object(&trace), Some(&settings_in(parent)));
            read(item, &trace, item.bytes_of(value.written), former, sink)
        })
    }
}

/// `former` is the row as which a mapping read it.
fn read(
    item: &Item,
    trace: &Object,
    body: Range<u64>,
    former: RowIdentity,
    sink: &mut dyn Sink,
) -> ControlFlow<()> {
    let listed =
        Vec::from_iter(spans(trace).into_iter().flat_map(Json::items).filter(|span| span.is_object()));
    let Some(id) = listed.first().and_then(|first| trace_id(&first.object())) else {
        sink.problem(item.line, "it is not a trace with spans, as the others in this file are".into());
        return Continue(());
    };
    let at = |span: &Json| item.object().map_or(item.range.clone(), |_| item.range_of(span.written));
    let spans = listed.iter().map(|span| Span::read(&span.object(), at(span))).collect();
    let info = trace.object("info");
    // A data frame's row has as columns what a trace has under `info`.
    let info = if info.0.is_empty() { trace } else { &info };
    let assessments = Vec::from_iter(info.items("assessments").map(Json::object).filter(stands));
    let annotations = trace.items("annotations").filter_map(|it| Score::annotation(&it.object(), true));
    let scores = assessments.iter().filter_map(feedback).chain(annotations).collect();
    let record = Record::new(EntryKind::Log, Run::default(), item, format!("otlp\0{id}"));
    let record = Record { body, former: Some(former), ..record };
    let Some(mut record) = Trace { record, line: item.line, spans, scores }.into_record(sink) else {
        sink.problem(item.line, "passed over a trace with no model or agent".into());
        return Continue(());
    };
    let run = &mut record.run;
    for name in ["tags", "trace_metadata", "request_metadata"] {
        let mut own = info.object(name);
        own.0.retain(|(name, _)| !name.starts_with("mlflow."));
        read_own_values(run, &own);
    }
    run.sample.expected = expected(&assessments).or(run.sample.expected.take());
    match info.string(&["state", "status"]).unwrap_or_default().trim_start_matches("TraceState.") {
        "ERROR" => run.ending = Ending::Error,
        "IN_PROGRESS" => (run.answer, run.ending) = (None, Ending::Incomplete),
        _ => {}
    }
    sink.record(record)
}

/// An assessment that was overridden is kept, and marked so.
fn stands(assessment: &Object) -> bool {
    assessment.get("valid").is_none() || assessment.is_true("valid")
}

fn name_of(assessment: &Object) -> Option<String> {
    assessment.string(&["assessment_name", "name"])
}

fn value_of(parent: &Object) -> Option<String> {
    parent.text("value").or_else(|| parent.object("serialized_value").text("value"))
}

fn feedback(assessment: &Object) -> Option<Score> {
    let value = value_of(&assessment.get("feedback")?.object());
    Some(Score { name: name_of(assessment)?, value, is_of_the_trace: true })
}

/// Other expectations, such as facts to mention or rules to keep, are no answer.
fn expected(assessments: &[Object]) -> Option<Expected> {
    let is_the_answer =
        |name: String| is_among(&name, "expected_response answer") || is_among(&name, columns::EXPECTED);
    let mut fitting = assessments.iter().filter(|it| name_of(it).is_some_and(is_the_answer));
    fitting.find_map(|it| value_of(&it.object("expectation"))).map(Expected::new)
}
