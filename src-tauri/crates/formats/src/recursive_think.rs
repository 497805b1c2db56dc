//! RecursiveThink's JSON Lines: a loop that refines one solution, with a confidence at each step and no code.

use std::ops::ControlFlow::{self, Continue};

use fathom_trace::{Basis, Confidence, ConfidenceBasis, Ending, EntryKind, Harness, Run, Step, settings};

use crate::clock::clock;
use crate::item::Item;
use crate::json::{Json, Object, with_json};
use crate::record::{Format, Reader, Record, Sink};

pub fn recognise(item: &Item) -> Option<Box<dyn Reader>> {
    is_step(item.object()?).then(|| Box::new(RecursiveThink::default()) as _)
}

fn is_step(line: &Object) -> bool {
    ["state_before", "state_after", "model_output"].iter().all(|name| line.has(name))
}

#[derive(Default)]
struct RecursiveThink {
    open: Option<Record>,
    last_number: Option<u64>,
}

impl Reader for RecursiveThink {
    fn format(&self) -> Format {
        Format("RecursiveThink log")
    }

    fn push(&mut self, item: &Item, sink: &mut dyn Sink) -> ControlFlow<()> {
        let Some(line) = item.object() else { return Continue(()) };
        if is_step(line) {
            let last = std::mem::replace(&mut self.last_number, line.count("step"));
            if last.is_some() && self.last_number <= last {
                self.finish(sink)?;
            }
            let record = self.open.get_or_insert_with(|| begin(item, line));
            record.body.end = item.range.end;
            add_step(&mut record.run, line, item);
        } else if let Some(record) = self.open.as_mut().filter(|_| line.says("type", "summary")) {
            record.body.end = item.range.end;
            end(&mut record.run, line.text("stop_reason"), &line.object("final_state"));
            record.run.seconds = line.seconds("elapsed_time_seconds");
            return self.finish(sink);
        } else if !line.has("type") {
            sink.problem(item.line, "it is not a RecursiveThink step, as the others in this file are".into());
        }
        Continue(())
    }

    fn finish(&mut self, sink: &mut dyn Sink) -> ControlFlow<()> {
        self.open.take().map_or(Continue(()), |record| sink.record(record))
    }
}

fn begin(item: &Item, line: &Object) -> Record {
    let mut run =
        Run { harness: Harness::Conversation, recorded: fathom_trace::Recorded::MESSAGES, ..Run::default() };
    run.settings.offer(settings::METHOD, "refinement", Basis::Log);
    run.settings.offer(settings::FRAMEWORK, "RecursiveThink", Basis::Log);
    run.sample.question = line.object("state_before").text("problem");
    let identity = [line.text("timestamp"), run.sample.question.clone(), line.text("model_output")];
    Record::new(EntryKind::Log, run, item, identity.map(Option::unwrap_or_default).join("\0"))
}

fn add_step(run: &mut Run, line: &Object, item: &Item) {
    let (state, timestamp) = (line.object("state_after"), line.text("timestamp"));
    let now = timestamp.as_deref().and_then(clock);
    let before = run.steps.last().and_then(|step| step.clock);
    let failure = line.string(&["parse_error"]).filter(|_| !line.is_true("parse_success"));
    let figure = |value: Option<Json>, basis| {
        Some(Confidence { value: value?.number().filter(|value| (0.0..=1.0).contains(value))?, basis })
    };
    // After a reply that cannot be parsed, the state only repeats the figure of the step before.
    let own_word =
        figure(state.get("confidence").filter(|_| failure.is_none()), ConfidenceBasis::SelfReported);
    let reply = line.text("model_output").unwrap_or_default();
    run.steps.push(Step {
        message: failure.is_none().then(|| in_words(&reply)).flatten().unwrap_or(reply),
        feedback: failure,
        confidence: figure(line.get("measured_confidence"), ConfidenceBasis::Voted).or(own_word),
        seconds: now.zip(before).map(|(now, before)| now - before).filter(|seconds| *seconds >= 0.0),
        timestamp,
        clock: now,
        record: Some(item.range.clone()),
        ..Step::default()
    });
    if let Some(reason) = line.string(&["stop_reason"]) {
        end(run, Some(reason), &state);
    }
}

/// A reply is JSON, whose texts are hard to read while they are escaped. Each goes under its own name.
fn in_words(reply: &str) -> Option<String> {
    with_json(reply.get(reply.find('{')?..=reply.rfind('}')?)?, |reply| {
        let reply = reply.parse_object().ok()?;
        let (own, state) =
            (reply.0.iter().filter(|(name, _)| name != "updated_state"), reply.object("updated_state"));
        let part = |(name, value): &(String, Json)| {
            let mut letters = name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
            let name: String = letters.next()?.to_uppercase().chain(letters).collect();
            Some(value.text())
                .filter(|text| !text.trim().is_empty())
                .map(|text| format!("**{name}:** {text}"))
        };
        let parts: Vec<_> = own.chain(&state.0).filter_map(part).collect();
        (!parts.is_empty()).then(|| parts.join("\n\n"))
    })
}

/// The solution so far is the answer, finished or not.
fn end(run: &mut Run, reason: Option<String>, state: &Object) {
    run.answer = state.text("current_solution").filter(|solution| !solution.trim().is_empty());
    run.ending = match reason.as_deref() {
        Some("max_steps_reached") => Ending::Budget,
        _ if run.answer.is_some() => Ending::Answered,
        _ => Ending::Incomplete,
    };
    run.ending_detail =
        reason.map(|reason| format!("The loop’s reason for stopping: {}.", reason.replace('_', " ")));
}
