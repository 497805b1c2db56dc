//! The Who&When dataset: failed runs of several agents, each with the step that its authors hold to blame.

use std::ops::ControlFlow::{self, Continue};

use fathom_trace::{Basis, Ending, EntryKind, Expected, Run, StepPath, settings};

use super::conversation::identity;
use super::message::append;
use super::{Message, Role, build};
use crate::agents::hand_in;
use crate::item::Item;
use crate::json::Object;
use crate::record::{Blame, Format, Reader, Record, Sink};

const AUTHORS: &str = "Who&When (Zhang et al., 2025)";

pub fn recognise(item: &Item) -> Option<Box<dyn Reader>> {
    is_case(item.object()?).then(|| Box::new(WhoAndWhen) as _)
}

fn is_case(object: &Object) -> bool {
    ["history", "mistake_agent", "mistake_step"].iter().all(|name| object.has(name))
}

struct WhoAndWhen;

impl Reader for WhoAndWhen {
    fn format(&self) -> Format {
        Format("Who&When run")
    }

    fn push(&mut self, item: &Item, sink: &mut dyn Sink) -> ControlFlow<()> {
        let Some(case) = item.object().filter(|object| is_case(object)) else {
            sink.problem(item.line, "it is not a Who&When run, as the others in this file are".into());
            return Continue(());
        };
        let messages = messages(item, case);
        let blame = blame(case, &messages);
        let mut run = build(messages);
        read_task(case, &mut run);
        read_answer(&mut run);
        let identity = identity(run.sample.id.as_deref().unwrap_or_default(), &run);
        sink.record(Record { blame, ..Record::new(EntryKind::Log, run, item, identity) })
    }
}

/// Every agent's turn is a step, whatever role it is filed under. The terminal only answers code.
fn messages(item: &Item, case: &Object) -> Vec<Message> {
    let read = |value| {
        let mut message = Message::within(item, value);
        message.step.speaker = value.object().string(&["name", "role"]);
        let is_no_agent = matches!(message.step.speaker.as_deref(), Some("human" | "Computer_terminal"));
        Message { role: if is_no_agent { Role::User } else { Role::Model }, ..message }
    };
    case.items("history").map(read).collect()
}

/// The dataset counts every entry of the history, from 0.
fn blame(case: &Object, messages: &[Message]) -> Option<Blame> {
    let (agent, entry) = (case.text("mistake_agent")?, case.count("mistake_step"));
    let up_to_it = entry.and_then(|entry| messages.get(..=usize::try_from(entry).ok()?.min(messages.len())));
    let turns =
        up_to_it.map(|messages| messages.iter().filter(|message| message.role == Role::Model).count());
    let place = entry.map(|entry| format!(", at entry {entry} of the history")).unwrap_or_default();
    Some(Blame {
        author: AUTHORS,
        step: turns.and_then(|turns| turns.checked_sub(1)).map(|index| StepPath::default().child(index)),
        note: format!("{agent}{place}: {}", case.text("mistake_reason").unwrap_or_default()),
    })
}

fn read_task(case: &Object, run: &mut Run) {
    run.settings.offer(settings::METHOD, "multi-agent", Basis::Log);
    run.sample.id = case.first(&["question_ID", "question_id"]).map(|id| id.text());
    run.sample.dataset = Some("Who&When".into());
    run.sample.question = case.text("question").or(run.sample.question.take());
    run.sample.expected = case.first(&["ground_truth", "groundtruth"]).map(|it| Expected::new(it.text()));
    run.score = case.first(&["is_correct", "is_corrected"]).map(|it| f64::from(it.written == "true"));
    for (agent, prompt) in case.object("system_prompt").0 {
        append(run.system_prompt.get_or_insert_default(), &format!("# {agent}\n\n{}", prompt.text()), "\n\n");
    }
}

/// There is no field for the answer, and the last words are often only "TERMINATE".
fn read_answer(run: &mut Run) {
    let Some(last) = run.steps.last_mut() else { return };
    (last.answer, run.answer, run.ending) = (None, None, Ending::Incomplete);
    let stated = last.message.lines().rev().find_map(|line| line.strip_prefix("FINAL ANSWER:"));
    match stated.map(|answer| answer.trim().to_owned()) {
        Some(answer) => hand_in(run, answer),
        None => run.ending_detail = Some("The dataset does not say which words were the answer.".into()),
    }
}
