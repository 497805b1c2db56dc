//! Turns that come one by one: as `{timestamp, event_type, data}`, or bare.

use std::ops::ControlFlow::{self, Continue};

use fathom_trace::text::one_line;
use fathom_trace::{ContextSize, Ending, EntryKind, Run};

use super::{beside, turn};
use crate::agents::repl_run;
use crate::clock::clock;
use crate::item::Item;
use crate::json::Object;
use crate::record::{Record, Sink};

/// An event that other tools' logs are unlikely to have.
pub fn is_telling(event: &Object) -> bool {
    let has_any = |names: &[&str]| event.object("data").first(names).is_some();
    (event.says("event_type", "run_start") && has_any(&["max_iters", "max_iterations", "task", "query"]))
        || (event.says("event_type", "iteration") && has_any(&["code"]))
}

#[derive(Default)]
pub struct Events {
    open: Option<OpenRun>,
}

struct OpenRun {
    record: Record,
    /// The time of its `run_start`, as written.
    started: Option<String>,
    /// Turns may be written after the run is complete, so its answer waits for them.
    preview: Option<String>,
    error: Option<String>,
}

impl Events {
    pub fn push(&mut self, item: &Item, event: &Object, sink: &mut dyn Sink) -> ControlFlow<()> {
        let (kind, data) = (event.text("event_type"), event.object("data"));
        let turn = match kind.as_deref() {
            None => Some(event),
            Some("iteration") => Some(&data).filter(|data| data.has("code")),
            Some(_) => None,
        };
        let is_start = kind.as_deref() == Some("run_start");
        let has_answered = self.open.as_ref().is_some_and(|open| open.record.run.answer.is_some());
        if is_start || (turn.is_some() && has_answered) {
            self.close(sink)?;
        }
        if self.open.is_none() && (is_start || turn.is_some()) {
            let record = Record::new(EntryKind::Log, repl_run("dspy"), item, String::new());
            self.open = Some(OpenRun {
                record,
                started: event.text("timestamp").filter(|_| is_start),
                preview: None,
                error: None,
            });
        }
        let Some(open) = &mut self.open else { return Continue(()) };
        open.record.body.end = item.range.end;
        match turn {
            Some(turn) => turn::add(&mut open.record.run, turn, item.range.clone()),
            None if is_start => read_start(&data, &mut open.record.run),
            None if kind.as_deref() == Some("run_complete") => open.complete(event, &data),
            None => open.other(kind.as_deref().unwrap_or_default(), &data),
        }
        Continue(())
    }

    pub fn close(&mut self, sink: &mut dyn Sink) -> ControlFlow<()> {
        let Some(OpenRun { mut record, started, preview, error }) = self.open.take() else {
            return Continue(());
        };
        if let Some(preview) = preview.filter(|_| record.run.answer.is_none()) {
            turn::end_on(&mut record.run, preview);
        } else if error.is_some() && record.run.answer.is_none() {
            (record.run.ending, record.run.ending_detail) = (Ending::Error, error);
        } else {
            record.run.ending_detail = None;
        }
        turn::estimate_cuts(&mut record.run);
        record.identity = match started {
            Some(started) => {
                format!("dspy\0{started}\0{}", record.run.sample.question.as_deref().unwrap_or_default())
            }
            None => turn::identity("", &record.run),
        };
        sink.record(record)
    }
}

impl OpenRun {
    fn other(&mut self, kind: &str, data: &Object) {
        match kind {
            "run_error" => self.error = data.string(&["error", "message"]).or_else(|| Some(kind.into())),
            // The code that made these calls is in the turns.
            "iteration" | "tool_call" | "tool_result" => {}
            _ => self.record.run.unknown_parts.extend([format!("event of type “{}”", one_line(kind, 40))]),
        }
    }

    fn complete(&mut self, event: &Object, data: &Object) {
        let run = &mut self.record.run;
        beside::read_tokens(&data.object("lm_usage"), run);
        if run.usage.is_none() {
            run.charge = data.charge();
        }
        self.error = data.string(&["error"]).or(self.error.take());
        let (start, end) = (self.started.as_deref().and_then(clock), event.text("timestamp"));
        let seconds = start.zip(end.as_deref().and_then(clock)).map(|(start, end)| end - start);
        run.seconds = seconds.filter(|seconds| *seconds >= 0.0);
        self.preview = data.string(&["answer", "final_answer", "answer_preview"]);
        let logged = self.preview.as_ref().map(|answer| answer.chars().count() as u64);
        if logged.zip(data.count("answer_length")).is_some_and(|(logged, whole)| logged < whole) {
            run.ending_detail = Some("The log holds only the beginning of the answer.".into());
        }
    }
}

fn read_start(data: &Object, run: &mut Run) {
    run.sample.question = data.string(&["task", "question", "query"]);
    run.sample.context_size = data.count("context_size").map(|chars| ContextSize { chars, chunks: None });
    beside::read_settings(data, run);
}
