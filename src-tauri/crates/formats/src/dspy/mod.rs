//! DSPy's RLM. Its list of `{reasoning, code, output}` is saved by `dspy.Evaluate`, wrapped by users, or logged as events.

mod beside;
mod evaluation;
mod events;
mod history;
mod literal;
mod turn;
mod wrapped;

use std::ops::ControlFlow::{self, Continue};

use crate::item::Item;
use crate::record::{Format, Reader, Sink};
pub use evaluation::has_predictions;
use events::Events;
pub use turn::estimate_cuts;
pub use wrapped::{identity_of_lookalike, runs_within};

const DSPY: Format = Format("DSPy RLM run");

pub fn recognise(item: &Item) -> Option<Box<dyn Reader>> {
    if let Some(reader) = evaluation::recognise(item) {
        return Some(reader);
    }
    let object = item.object()?;
    (turn::is_turn(object) || events::is_telling(object) || wrapped::is_wrapper(item))
        .then(|| Box::new(Dspy::default()) as _)
}

#[derive(Default)]
struct Dspy {
    events: Events,
}

impl Reader for Dspy {
    fn format(&self) -> Format {
        DSPY
    }

    fn push(&mut self, item: &Item, sink: &mut dyn Sink) -> ControlFlow<()> {
        let Some(object) = item.object() else { return Continue(()) };
        if object.has("event_type") || turn::is_turn(object) {
            return self.events.push(item, object, sink);
        }
        let mut problems = Vec::new();
        let record = wrapped::read(item, object, &|part| item.range_of(part), &mut problems);
        problems.into_iter().for_each(|problem| sink.problem(item.line, problem));
        record.map_or(Continue(()), |(record, _)| sink.record(record))
    }

    fn end_list(&mut self, sink: &mut dyn Sink) -> ControlFlow<()> {
        self.events.close(sink)
    }

    fn finish(&mut self, sink: &mut dyn Sink) -> ControlFlow<()> {
        self.events.close(sink)
    }
}
