//! Bare conversations, and those that Eval Protocol saves. One in an object of the user's own is read
//! by a mapping, which takes its [`transcript`] from here.

use std::collections::BTreeSet;
use std::ops::ControlFlow::{self, Continue};
use std::sync::LazyLock;

use fathom_trace::text::one_line;
use fathom_trace::text::pattern;
use fathom_trace::{Basis, Ending, EntryKind, Expected, Run, settings};
use regex::Regex;

use super::conversation::identity;
use super::message::{is_message, is_tool_item, plain_text};
use super::scale::{Logged, Scale};
use super::{Message, Role, build};
use crate::container::{Item, Row};
use crate::json::{Json, Object};
use crate::record::{Format, Reader, Record, Sink};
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
    (is_graded || is_message(object)).then(|| {
        let format = Format("chat messages");
        Box::new(Chat { format, scale: Scale::default(), bare: None, unknown_roles: UnknownRoles::default() })
            as _
    })
}

pub fn holds_messages(list: &Json) -> bool {
    list.items().next().is_some_and(|first| is_message(&first.object()))
}

fn list<'a>(object: &Object<'a>) -> Option<Json<'a>> {
    LISTS.iter().filter_map(|name| object.get(name)).find(holds_messages)
}

struct Chat {
    format: Format,
    scale: Scale,
    /// A conversation whose messages are the file's items.
    bare: Option<(Record, Vec<Message>)>,
    unknown_roles: UnknownRoles,
}

impl Reader for Chat {
    fn format(&self) -> Format {
        self.format
    }

    fn push(&mut self, item: &Item, sink: &mut dyn Sink) -> ControlFlow<()> {
        let Some(object) = item.object() else { return Continue(()) };
        let listed = list(object).into_iter().flat_map(Json::items).map(Json::object);
        for problem in self.unknown_roles.among(listed.chain([Object(object.0.clone())])) {
            sink.problem(item.line, problem);
        }
        let (record, logged) = if list(object).is_some() {
            let mut problems = Vec::new();
            let read = conversation(item, object, &mut problems);
            problems.into_iter().for_each(|problem| sink.problem(item.line, problem));
            read
        } else if is_message(object) || (self.bare.is_some() && is_tool_item(object)) {
            let begin = || (Record::new(EntryKind::Log, Run::default(), item, String::new()), Vec::new());
            let (record, messages) = self.bare.get_or_insert_with(begin);
            let mut message = Message::read(object);
            (message.step.record, record.body.end) = (Some(item.range.clone()), item.range.end);
            messages.push(message);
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

#[derive(Default)]
pub struct UnknownRoles(BTreeSet<String>);

impl UnknownRoles {
    /// A problem for each that has not been met before.
    pub fn among<'a>(&mut self, messages: impl Iterator<Item = Object<'a>>) -> Vec<String> {
        let names = messages.filter(is_message).filter_map(|message| message.string(&["role", "from"]));
        let unknown = names.filter(|name| Role::named(name).is_none()).map(|name| one_line(&name, 40));
        let new = unknown.filter(|name| self.0.insert(name.clone()));
        new.map(|name| format!("the role “{name}” is not known, so its messages are read as the user’s"))
            .collect()
    }
}

impl Chat {
    fn close_bare(&mut self, sink: &mut dyn Sink) -> ControlFlow<()> {
        let Some((record, messages)) = self.bare.take() else { return Continue(()) };
        let run = build(messages);
        self.scale.push(Record { identity: identity("", &run), run, ..record }, Logged::default(), 0, sink)
    }
}

/// The run that `turns` and the prompt beside them tell of, and what its id is made from.
pub fn transcript(item: &Item, object: &Object, turns: Option<Json>) -> (Run, String) {
    let is_completion = |turns: Json| object.get("completion").is_some_and(|it| it.written == turns.written);
    let is_split = turns.is_none_or(is_completion);
    let mut messages = prompt(object, is_split);
    let given = messages.len();
    messages.extend(turns.into_iter().flat_map(Json::items).map(|value| Message::within(item, value)));
    // rlmflow keeps what it knows of each message in a list beside them.
    for (message, about) in messages[given..].iter_mut().zip(object.items("metadata").map(Json::object)) {
        let step = &mut message.step;
        (step.usage, step.seconds) = (step.usage.or(about.usage()), about.seconds("elapsed_s"));
    }
    let mut run = build(messages);
    let about = format!("{}\0{}", object.scalars(), object.object("input_metadata").scalars());
    let identity = identity(&about, &run);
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
    record.run.fields = crate::mapped::fields_beside(object);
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

fn prompt(object: &Object, is_split: bool) -> Vec<Message> {
    let system = object.get("system").map(|text| Message::saying(Role::System, plain_text(text)));
    let asked = object.string(&["prompt"]).map(|text| Message::saying(Role::User, text));
    let listed =
        object.items("prompt").map(|value| Message { is_given: true, ..Message::read(&value.object()) });
    system.into_iter().chain(asked.into_iter().chain(listed).filter(|_| is_split)).collect()
}

fn read_outcome(object: &Object, run: &mut Run) {
    let timing = object.object("timing");
    let generating =
        object.seconds("generation_ms").or(timing.seconds("generation_ms")).filter(|ms| *ms > 0.0);
    run.seconds = generating.map(|ms| ms / 1000.0).or(run.seconds);
    let usage = object.first(&["token_usage", "usage"]).map(Json::object).unwrap_or_default();
    (run.usage, run.charge) = (usage.usage(), usage.charge());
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
