//! RLMLogger JSONL, in all its versions, and Fathom's own logs, which add fields to it.

use std::collections::BTreeSet;
use std::ops::ControlFlow::{self, Continue};
use std::ops::Range;

use fathom_trace::{EntryKind, Run};

use super::builder::RunBuilder;
use super::{metadata, prompt, variables};
use crate::item::Item;
use crate::json::{Json, Object, without_non_finite};
use crate::limits::MAX_RUN_BYTES;
use crate::record::{Format, Reader, Record, Sink};
use crate::size;

pub fn recognise(item: &Item) -> Option<Box<dyn Reader>> {
    let object = item.object()?;
    let is_metadata = kind(object) == "metadata" && (object.has("root_model") || object.has("max_depth"));
    let is_step = kind(object) == "iteration" && (object.has("code_blocks") || object.has("response"));
    (is_metadata || is_step).then(|| Box::new(Logger::default()) as _)
}

/// The earliest logs give their steps no type.
fn kind(object: &Object) -> String {
    let untyped = if object.has("code_blocks") { "iteration" } else { "" };
    object.text("type").unwrap_or_else(|| untyped.into())
}

pub fn unstarted(text: &str) -> Option<Run> {
    let line = text.lines().next()?;
    let valid = without_non_finite(line);
    Some(metadata::read(&Json::new(&valid, line).parse_object().ok()?))
}

#[derive(Default)]
struct Logger {
    /// What the last metadata line says of the runs after it, and where that line is.
    template: Run,
    head: Range<u64>,
    open: Option<OpenRun>,
    unknown_kinds: BTreeSet<String>,
}

struct OpenRun {
    builder: RunBuilder,
    record: Record,
    last_number: Option<u64>,
    lost_line: bool,
    /// That of its first prompt, which most later ones repeat.
    opening: String,
    /// Of its steps so far.
    bytes: usize,
}

impl Logger {
    fn open(&mut self, item: &Item) -> &mut OpenRun {
        let open = self.open.get_or_insert_with(|| {
            let record = Record::new(EntryKind::Log, Run::default(), item, String::new());
            let record = Record { head: self.head.clone(), ..record };
            OpenRun {
                builder: RunBuilder::new(self.template.clone(), 0),
                record,
                last_number: None,
                lost_line: false,
                opening: String::new(),
                bytes: 0,
            }
        });
        open.record.body.end = item.range.end;
        open
    }

    fn close(&mut self, sink: &mut dyn Sink) -> ControlFlow<()> {
        let Some(OpenRun { builder, record, lost_line, .. }) = self.open.take() else { return Continue(()) };
        if !builder.has_begun() {
            return Continue(());
        }
        let identity = builder.identity();
        let mut run = builder.finish();
        if lost_line && run.ending_detail.is_none() {
            run.ending_detail = Some("A line of the log could not be read, so a step may be missing.".into());
        }
        sink.record(Record { run, identity, ..record })
    }

    /// One file holds every run made with its logger, and nothing marks where the next begins.
    fn begins_another_run(&self, step: &Object) -> bool {
        let Some(open) = &self.open else { return false };
        let run = open.builder.run();
        let restarts = open.last_number.zip(step.count("iteration")).is_some_and(|(last, next)| next <= last);
        let held = run.sample.context_size.as_ref().filter(|_| prompt::opening(step) != open.opening);
        let stated_sizes = held.and_then(|held| Some((held.chars, prompt::context_size(step)?.chars)));
        restarts
            || run.steps.last().is_some_and(|last| last.answer.is_some())
            || stated_sizes.is_some_and(|(held, next)| held != next)
    }
}

impl Reader for Logger {
    fn format(&self) -> Format {
        Format("RLM log")
    }

    fn push(&mut self, item: &Item, sink: &mut dyn Sink) -> ControlFlow<()> {
        let Some(object) = item.object() else { return Continue(()) };
        match kind(object).as_str() {
            "metadata" => {
                self.close(sink)?;
                (self.template, self.head) = (metadata::read(object), item.range.clone());
            }
            "run_context" => {
                self.close(sink)?;
                let context = object.get("prompt").map(variables::as_context);
                self.open(item).builder.announce(object.text("root_prompt"), context);
            }
            "iteration" => {
                if self.begins_another_run(object) {
                    self.close(sink)?;
                }
                let open = self.open(item);
                open.last_number = object.count("iteration");
                if open.builder.run().steps.is_empty() {
                    open.opening = prompt::opening(object).to_owned();
                }
                if open.bytes <= MAX_RUN_BYTES {
                    for problem in open.builder.step(object, Some(item.range.clone())) {
                        sink.problem(item.line, problem);
                    }
                    open.bytes += open.builder.run().steps.last().map_or(0, size::of_step);
                }
            }
            "ending" => {
                self.open(item).builder.end(object);
                self.close(sink)?;
            }
            other => {
                if self.unknown_kinds.insert(other.to_owned()) {
                    let other = fathom_trace::text::one_line(other, 40);
                    sink.problem(
                        item.line,
                        format!("records of the unknown type “{other}” were passed over"),
                    );
                }
            }
        }
        Continue(())
    }

    fn lost_line(&mut self) {
        if let Some(open) = &mut self.open
            && open.builder.run().steps.last().is_none_or(|last| last.answer.is_none())
        {
            open.lost_line = true;
        }
    }

    fn finish(&mut self, sink: &mut dyn Sink) -> ControlFlow<()> {
        self.close(sink)
    }
}
