//! Traces: OpenTelemetry's, in the OpenInference or the GenAI conventions, and Phoenix's and MLflow's exports.

mod attributes;
mod call;
mod cuts;
mod parents;
mod repl;
mod run;
mod scores;
mod span;
mod table;
mod tree;
pub mod whole;

use std::collections::HashMap;
use std::ops::ControlFlow::{self, Continue};

use fathom_trace::text::counted;
use fathom_trace::{EntryKind, Run};

use crate::fields::fields_beside;
use crate::item::Item;
use crate::json::{Object, with_json};
use crate::limits::MAX_LEVEL;
use crate::record::{Format, Reader, Record, Sink};
use crate::row::Row;
use crate::table::known;
use parents::Parents;
use scores::Score;
use span::{Kind, Span, is_of_phoenix, trace_id};
pub use table::is_table;
use table::with_object;
use tree::Tree;

const OPEN_TELEMETRY: Format = Format("OpenTelemetry trace");
const PHOENIX: Format = Format("Phoenix trace");

pub fn recognise(item: &Item) -> Option<Box<dyn Reader>> {
    let format =
        |span: &Object| trace_id(span).map(|_| if is_of_phoenix(span) { PHOENIX } else { OPEN_TELEMETRY });
    Some(Box::new(Traces { format: with_object(item, format)?, traces: Vec::new(), numbers: HashMap::new() }))
}

/// A file whose items are spans, of any number of traces in any order.
struct Traces {
    format: Format,
    traces: Vec<Trace>,
    numbers: HashMap<String, usize>,
}

impl Reader for Traces {
    fn format(&self) -> Format {
        self.format
    }

    fn push(&mut self, item: &Item, sink: &mut dyn Sink) -> ControlFlow<()> {
        let read = |span: &Object| Some((trace_id(span)?, Span::read(span, item.range.clone())));
        let Some((id, span)) = with_object(item, read) else {
            sink.problem(item.line, "it is not a span, as the others in this file are".into());
            return Continue(());
        };
        let number = *self.numbers.entry(id.clone()).or_insert(self.traces.len());
        if number == self.traces.len() {
            let record = Record::new(EntryKind::Log, Run::default(), item, format!("otlp\0{id}"));
            self.traces.push(Trace { record, line: item.line, spans: Vec::new(), scores: Vec::new() });
        }
        let trace = &mut self.traces[number];
        trace.record.body.end = item.range.end;
        trace.spans.push(span);
        Continue(())
    }

    fn finish(&mut self, sink: &mut dyn Sink) -> ControlFlow<()> {
        let mut passed = Vec::new();
        for trace in self.traces.drain(..) {
            let line = trace.line;
            match trace.into_record(sink) {
                Some(record) => sink.record(record)?,
                None => passed.push(line),
            }
        }
        if let Some(line) = passed.first() {
            sink.problem(
                *line,
                format!("passed over {} with no model or agent", counted(passed.len(), "trace")),
            );
        }
        Continue(())
    }
}

struct Trace {
    record: Record,
    /// The line that it begins on.
    line: u64,
    spans: Vec<Span>,
    /// Those that stand beside its spans.
    scores: Vec<Score>,
}

impl Trace {
    /// A request that reached no model is none, and nor is the indexing of documents.
    fn is_a_run(&self) -> bool {
        let has = |is_so: fn(&Kind) -> bool| self.spans.iter().any(|span| is_so(&span.kind));
        has(|kind| matches!(kind, Kind::Model(_) | Kind::Agent(_)))
            || (has(|kind| !matches!(kind, Kind::Unrelated)) && !has(|kind| matches!(kind, Kind::Embedding)))
    }

    fn into_record(self, sink: &mut dyn Sink) -> Option<Record> {
        let Self { record, line, spans, scores: beside } = Some(self).filter(Self::is_a_run)?;
        let mut spans = each_once(spans);
        let (mut scores, parents) = (Vec::new(), Parents::of(&spans));
        let is_outermost = |at: &usize| parents.above(*at).next().is_none();
        let metadata = (0..spans.len()).filter(is_outermost).find_map(|at| spans[at].metadata.clone());
        let is_one_call = spans.iter().filter_map(Span::call).count() == 1;
        for (at, span) in spans.iter().enumerate().rev() {
            let is_the_whole = is_outermost(&at)
                || matches!(span.kind, Kind::Grader)
                || (is_one_call && span.call().is_some());
            scores.extend(span.scores.iter().filter(|score| is_the_whole || score.is_of_the_trace).cloned());
        }
        scores.extend(beside);
        repl::add_code_spans(&mut spans);
        let (own, was_cut) = Tree::root_spans(spans);
        if was_cut {
            let why =
                format!("are nested over the limit of {MAX_LEVEL} levels, or name one another as parents");
            sink.problem(line, format!("some tools or agents {why}; their spans are left out"));
        }
        let mut run = run::run(own);
        with_json(&metadata.unwrap_or_default(), |own| read_own_values(&mut run, &own.object()));
        scores::apply(&scores, &mut run);
        Some(Record { run, ..record })
    }
}

/// In the order of their start. An exporter that retries sends a span twice, and a join repeats it for each score.
fn each_once(mut spans: Vec<Span>) -> Vec<Span> {
    tree::sort(&mut spans);
    let (mut kept, mut numbers): (Vec<Span>, _) = (Vec::new(), HashMap::new());
    for span in spans {
        let number = *numbers.entry(span.id.clone()).or_insert(kept.len());
        match kept.get_mut(number) {
            Some(first) => first.scores.extend(span.scores),
            None => kept.push(span),
        }
    }
    kept
}

/// The user's tags or metadata, which may name the sample and the condition.
fn read_own_values(run: &mut Run, own: &Object) {
    let score = run.score;
    known::annotate(run, &Row::of_scalars(own), &mut Vec::new());
    run.score = score.or(run.score);
    run.fields.extend(fields_beside(own));
}
