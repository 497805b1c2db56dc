//! What verifiers saves: episodes in `traces.jsonl`, or in older versions rollouts in `results.jsonl`.

mod episode;
mod graph;
mod rollout;
mod setup;

use std::ops::ControlFlow::{self, Continue};

use super::scale::Scale;
use crate::item::Item;
use crate::record::{Format, Reader, Sink};
use setup::Setup;
pub use setup::verifiers_heading;

pub const VERIFIERS: Format = Format("verifiers rollouts");

pub fn recognise(item: &Item) -> Option<Box<dyn Reader>> {
    let object = item.object()?;
    (setup::is_heading(object) || rollout::is_rollout(object) || episode::is_episode(object))
        .then(|| Box::new(Verifiers::default()) as _)
}

#[derive(Default)]
struct Verifiers {
    setup: Setup,
    scale: Scale,
}

impl Reader for Verifiers {
    fn format(&self) -> Format {
        VERIFIERS
    }

    fn push(&mut self, item: &Item, sink: &mut dyn Sink) -> ControlFlow<()> {
        let Some(object) = item.object() else { return Continue(()) };
        if setup::is_heading(object) {
            self.setup = Setup::read(object);
        } else if episode::is_episode(object) {
            for (record, logged) in episode::read(item, object, &mut self.setup) {
                self.scale.push(record, logged, item.line, sink)?;
            }
        } else if object.has("completion") {
            let mut problems = Vec::new();
            let (record, logged) = rollout::read(item, object, &self.setup, &mut problems);
            problems.into_iter().for_each(|problem| sink.problem(item.line, problem));
            return self.scale.push(record, logged, item.line, sink);
        } else {
            sink.problem(item.line, "it is not a rollout, as the others in this file are".into());
        }
        Continue(())
    }

    fn finish(&mut self, sink: &mut dyn Sink) -> ControlFlow<()> {
        self.scale.finish(sink)
    }
}
