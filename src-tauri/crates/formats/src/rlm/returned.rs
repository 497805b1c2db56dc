//! The library's returned object, or its trajectory alone: one whole run in one JSON value.

use std::ops::ControlFlow::{self, Continue};

use fathom_trace::EntryKind;

use super::builder::{RunBuilder, trajectory_of};
use crate::item::Item;
use crate::json::Object;
use crate::record::{Format, Reader, Record, Sink};
use crate::table;

pub fn recognise(item: &Item) -> Option<Box<dyn Reader>> {
    is_returned(item.object()?).then(|| Box::new(Returned) as _)
}

fn is_returned(object: &Object) -> bool {
    let is_completion = ["root_model", "response", "usage_summary"].iter().all(|name| object.has(name));
    is_completion
        || (object.has("run_metadata") && object.has("iterations"))
        || trajectory_of(object).is_some()
}

struct Returned;

impl Reader for Returned {
    fn format(&self) -> Format {
        Format("RLM result object")
    }

    fn push(&mut self, item: &Item, sink: &mut dyn Sink) -> ControlFlow<()> {
        let Some(object) = item.object().filter(|object| is_returned(object)) else {
            sink.problem(item.line, "it is not an RLM result object, as the others in this file are".into());
            return Continue(());
        };
        let mut problems = Vec::new();
        let builder = RunBuilder::of_returned(object, 0, Some(item), &mut problems);
        let identity = match builder.has_begun() {
            true => builder.identity(),
            false => item.row().identity(),
        };
        let mut record = Record::new(EntryKind::Log, builder.finish(), item, identity);
        // Harnesses put the sample's id, gold answer and score beside the trajectory.
        table::known::annotate(&mut record.run, item.row(), &mut problems);
        record.run.fields = crate::fields::fields_beside(object);
        problems.into_iter().for_each(|problem| sink.problem(item.line, problem));
        sink.record(record)
    }
}
