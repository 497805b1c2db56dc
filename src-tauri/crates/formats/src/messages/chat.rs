//! Bare conversations, and those that Eval Protocol saves. One in an object of the user's own is read
//! by a mapping, which takes its [`transcript`] from here.

use std::ops::ControlFlow::{self, Continue};
use std::sync::LazyLock;

use fathom_trace::text::pattern;
use fathom_trace::{Basis, Ending, EntryKind, Expected, Run, Stop, settings};
use regex::Regex;

use super::message::{is_item, is_message, is_plain_message, model_of, plain_text, stop_of};
use super::opening::Opening;
use super::scale::{Logged, Scale};
use super::{Message, Role, build};
use crate::item::Item;
use crate::json::{Json, Object};
use crate::record::{Format, Reader, Record, Sink};
use crate::row::Row;
use crate::table;

pub const LISTS: [&str; 9] = [
    "completion",
    "messages",
    "conversation",
    "conversations",
    "history",
    "transcript",
    "trajectory",
    "traj",
    "chat",
];

pub fn recognise(item: &Item) -> Option<Box<dyn Reader>> {
    let object = item.object()?;
    let is_graded =
        list(object).is_some() && ["evaluation_result", "input_metadata"].iter().any(|it| object.has(it));
    (is_graded || is_message(object)).then(|| Box::new(Chat::default()) as _)
}

pub fn holds_messages(list: &Json) -> bool {
    list.items().next().is_some_and(|first| is_message(&first.object()))
}

/// Only then is a record's id made from how its conversation opens, and not from its fields.
pub fn holds_plain_messages(list: &Json) -> bool {
    list.items().next().is_some_and(|first| is_plain_message(&first.object()))
}

fn list<'a>(object: &Object<'a>) -> Option<Json<'a>> {
    LISTS.iter().filter_map(|name| object.get(name)).find(holds_plain_messages)
}

#[derive(Default)]
struct Chat {
    scale: Scale,
    /// A conversation whose messages are the file's items.
    bare: Option<(Record, Vec<Message>, Opening)>,
}

impl Reader for Chat {
    fn format(&self) -> Format {
        Format("chat messages")
    }

    fn push(&mut self, item: &Item, sink: &mut dyn Sink) -> ControlFlow<()> {
        let Some(object) = item.object() else { return Continue(()) };
        let (record, logged) = if list(object).is_some() {
            let mut problems = Vec::new();
            let read = conversation(item, object, &mut problems);
            problems.into_iter().for_each(|problem| sink.problem(item.line, problem));
            read
        } else if is_message(object) || (self.bare.is_some() && is_item(object)) {
            self.push_bare(item, object);
            return Continue(());
        } else {
            sink.problem(item.line, "it holds no messages, as the others in this file do".into());
            return Continue(());
        };
        self.close_bare(sink)?;
        self.scale.push(record, logged, item.line, sink)
    }

    fn end_list(&mut self, sink: &mut dyn Sink) -> ControlFlow<()> {
        self.close_bare(sink)
    }

    fn finish(&mut self, sink: &mut dyn Sink) -> ControlFlow<()> {
        self.close_bare(sink)?;
        self.scale.finish(sink)
    }
}

impl Chat {
    fn push_bare(&mut self, item: &Item, object: &Object) {
        let record = || Record::new(EntryKind::Log, Run::default(), item, String::new());
        let (record, messages, opening) =
            self.bare.get_or_insert_with(|| (record(), Vec::new(), Opening::default()));
        let mut message = Message::read(object);
        (message.step.record, record.body.end) = (Some(item.range.clone()), item.range.end);
        if let Some(model) = model_of(object).filter(|_| message.role == Role::Model) {
            record.run.settings.offer(settings::MODEL, model, Basis::Log);
        }
        messages.push(message);
        opening.push_bare(object);
    }

    fn close_bare(&mut self, sink: &mut dyn Sink) -> ControlFlow<()> {
        let Some((record, messages, opening)) = self.bare.take() else { return Continue(()) };
        let mut run = build(messages);
        run.settings.offer_all(&record.run.settings);
        self.scale.push(Record { identity: opening.identity(""), run, ..record }, Logged::default(), 0, sink)
    }
}

/// The run that `turns` and the prompt beside them tell of, and what its id is made from.
pub fn transcript(item: &Item, object: &Object, turns: Option<Json>) -> (Run, String) {
    let is_completion = |turns: Json| object.get("completion").is_some_and(|it| it.written == turns.written);
    let is_split = turns.is_none_or(is_completion);
    let (mut messages, mut opening) = prompt(object, is_split);
    turns.into_iter().flat_map(Json::items).for_each(|value| opening.push(&value.object(), false));
    let given = messages.len();
    messages.extend(turns.into_iter().flat_map(Json::items).map(|value| Message::within(item, value)));
    // rlmflow keeps what it knows of each message in a list beside them.
    for (message, about) in messages[given..].iter_mut().zip(object.items("metadata").map(Json::object)) {
        let step = &mut message.step;
        (step.usage, step.seconds) = (step.usage.or(about.usage()), about.seconds("elapsed_s"));
    }
    let mut run = build(messages);
    let about = format!("{}\0{}", object.scalars(), object.object("input_metadata").scalars());
    let identity = opening.identity(&about);
    let model = object.items("metadata").find_map(|about| about.object().string(&["model"]));
    model.into_iter().for_each(|model| run.settings.offer(settings::MODEL, model, Basis::Log));
    read_outcome(object, &mut run);
    (run, identity)
}

fn conversation(item: &Item, object: &Object, problems: &mut Vec<String>) -> (Record, Logged) {
    let is_split = object.get("completion").is_some_and(|it| holds_messages(&it));
    let (run, identity) =
        transcript(item, object, if is_split { object.get("completion") } else { list(object) });
    let (input, mut record) =
        (object.object("input_metadata"), Record::new(EntryKind::Log, run, item, identity));
    record.run.fields = crate::fields::fields_beside(object);
    table::known::annotate(&mut record.run, &Row::of_scalars(&input.object("completion_params")), problems);
    // A score on another scale is reported once for the file, and not for each row.
    table::known::annotate(&mut record.run, item.row(), &mut Vec::new());
    table::known::annotate_from_header(&mut record.run, item.header);
    let run = &mut record.run;
    run.sample.id = run.sample.id.take().or_else(|| input.text("row_id"));
    if is_split {
        run.sample.expected = run.sample.expected.take().or_else(|| object.text("answer").map(Expected::new));
    }
    run.sample.expected.take_if(|expected| expected.text.trim().is_empty());
    table::known::read_amounts(run, item.row(), problems);
    let evaluation = object.object("evaluation_result");
    let is_valid = evaluation.get("is_score_valid").is_none() || evaluation.is_true("is_score_valid");
    let score = object.first(&["score", "reward"]).or(evaluation.get("score").filter(|_| is_valid));
    let metrics = object.object("metrics");
    let measures =
        object.0.iter().chain(&metrics.0).filter_map(|(name, value)| Some((name, value.number()?)));
    (record, Logged { score: score.and_then(Json::number), verdict: verdict(measures) })
}

fn prompt(object: &Object, is_split: bool) -> (Vec<Message>, Opening) {
    let system = object.get("system").map(|text| Message::saying(Role::System, plain_text(text)));
    let asked = object.string(&["prompt"]).filter(|_| is_split).map(|text| Message::saying(Role::User, text));
    let (mut messages, mut opening) = (Vec::from_iter(system.into_iter().chain(asked)), Opening::default());
    messages.iter().for_each(|message| opening.push_said(message.clone()));
    for given in object.items("prompt").filter(|_| is_split).map(Json::object) {
        messages.push(Message { is_given: true, ..Message::read(&given) });
        opening.push(&given, true);
    }
    (messages, opening)
}

fn read_outcome(object: &Object, run: &mut Run) {
    let timing = object.object("timing");
    let generating =
        object.seconds("generation_ms").or(timing.seconds("generation_ms")).filter(|ms| *ms > 0.0);
    run.seconds = generating.map(|ms| ms / 1000.0).or(run.seconds);
    let usage = object.first(&["token_usage", "usage"]).map(Json::object).unwrap_or_default();
    (run.usage, run.charge) = (usage.usage(), usage.charge());
    // Beside the messages, a word such as "error" may be the harness's, and not the provider's.
    if let Some(last) = run.steps.last_mut() {
        last.stop = last.stop.or(stop_of(object).filter(|stop| *stop != Stop::Interrupted));
    }
    let error = object
        .string(&["error"])
        .or_else(|| object.object("error").string(&["error_chain_repr", "message", "error"]));
    if error.is_some() {
        (run.ending, run.ending_detail) = (Ending::Error, error);
    }
}

/// The one measure whose name and value say right or wrong.
pub fn verdict<'a>(measures: impl Iterator<Item = (&'a String, f64)>) -> Option<(String, f64)> {
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?:^|_)(?:correct|correctness|check_answer|exact_match|accuracy)(?:_|$)"));
    let mut named: Vec<_> = measures.filter(|(name, _)| NAME.is_match(name)).collect();
    named.dedup();
    match named[..] {
        [(name, value)] if (0.0..=1.0).contains(&value) => Some((name.clone(), value)),
        _ => None,
    }
}
