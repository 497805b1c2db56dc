//! Harbor's Agent Trajectory Interchange Format. Sub-agents and sequels are embedded, or are joined files.

use std::ops::ControlFlow::{self, Continue};

use fathom_trace::text::one_line;
use fathom_trace::{Basis, Charge, EntryKind, Run, Stop, SubCall, Usage, settings};

use super::config::Group;
use super::conversation::identity;
use super::harbor_trial::{Trial, is_trial};
use super::helpers::{Caller, give};
use super::message::plain_text;
use super::tool_call::ToolCall;
use super::{Message, Role, ToolResult, build};
use crate::agents::call_holding;
use crate::clock::clock;
use crate::fields::fields_of;
use crate::item::Item;
use crate::json::{Json, Object, with_json};
use crate::limits::{MAX_LEVEL, too_deep};
use crate::record::{Format, Reader, Record, Sink};
use crate::table::columns::Names;

pub const ATIF: Format = Format("ATIF trajectory");
/// The rest of an agent's `extra` may differ from run to run.
const AGENT_SETTINGS: Names = "temperature top_p max_tokens reasoning_effort max_turns max_depth parser";

pub fn recognise(item: &Item) -> Option<Box<dyn Reader>> {
    is_trajectory(item.object()?).then(|| Box::new(Atif::default()) as _)
}

fn is_trajectory(object: &Object) -> bool {
    object.text("schema_version").is_some_and(|version| version.starts_with("ATIF")) && object.has("steps")
}

/// What it takes to find the files that belong with a trajectory.
pub struct AtifLinks {
    pub session: Option<String>,
    /// The path and the session id of each trajectory that it refers to.
    pub wanted: Vec<(Option<String>, Option<String>)>,
}

/// None unless `text` is one trajectory.
pub fn atif_links(text: &str) -> Option<AtifLinks> {
    with_json(text, |document| {
        let object = Some(document.object()).filter(is_trajectory)?;
        let steps = object.items("steps").flat_map(|step| references(&step.object()));
        let helpers = steps.map(|reference| (reference.path, reference.session));
        let sequel = object.text("continued_trajectory_ref").map(|path| (Some(path), None));
        Some(AtifLinks { session: object.text("session_id"), wanted: helpers.chain(sequel).collect() })
    })
}

struct Reference {
    id: Option<String>,
    path: Option<String>,
    session: Option<String>,
    summary: Option<String>,
    /// Which of its step's tool calls it came from.
    cell: Option<usize>,
}

fn references(step: &Object) -> Vec<Reference> {
    let results = step.object("observation").items("results");
    let calls: Vec<_> = step.items("tool_calls").filter_map(ToolCall::read).map(|call| call.id).collect();
    let read = |reference: Object, call: Option<String>| Reference {
        cell: calls.iter().position(|id| id.is_some() && *id == call),
        id: reference.text("trajectory_id"),
        path: reference.text("trajectory_path"),
        session: reference.text("session_id"),
        summary: reference.object("extra").string(&["summary"]),
    };
    let mut references = Vec::new();
    for result in results.map(Json::object) {
        let listed = result.items("subagent_trajectory_ref");
        references.extend(listed.map(|it| read(it.object(), result.text("source_call_id"))));
    }
    references
}

/// One trajectory, whose references are not yet followed.
#[derive(Default)]
struct Trajectory {
    /// The name that its file was referred to by.
    path: Option<String>,
    id: Option<String>,
    session: Option<String>,
    sequel: Option<String>,
    /// It includes the sub-agents.
    total: (Option<Usage>, Charge),
    run: Run,
    /// With the index of the step that each follows.
    references: Vec<(usize, Reference)>,
}

#[derive(Default)]
struct Atif {
    open: Option<(Record, u64, Trajectory)>,
    others: Vec<Trajectory>,
    next_path: Option<String>,
    trial: Option<Trial>,
}

impl Reader for Atif {
    fn format(&self) -> Format {
        ATIF
    }

    fn begin_file(&mut self, name: &str) {
        self.next_path = Some(name.into());
    }

    fn push(&mut self, item: &Item, sink: &mut dyn Sink) -> ControlFlow<()> {
        let path = self.next_path.take();
        // A study may hold a trajectory that was joined with its trial's result in this order.
        if let Some((trial, (record, ..))) = item.object().filter(|it| is_trial(it)).zip(self.open.as_mut()) {
            (record.body.end, self.trial) = (item.range.end, Some(Trial::read(trial)));
            return Continue(());
        }
        let Some(object) = item.object().filter(|object| is_trajectory(object)) else {
            sink.problem(item.line, "it is not an ATIF trajectory, as the others in this file are".into());
            return Continue(());
        };
        let trajectory = Trajectory { path, ..read(item, object) };
        let names = ["session_id", "trajectory_id"].map(|name| object.text(name).unwrap_or_default());
        let own =
            Record::new(EntryKind::Log, Run::default(), item, identity(&names.join("\0"), &trajectory.run));
        match self.open.as_mut().filter(|_| trajectory.path.is_some()) {
            Some((record, ..)) => {
                record.part_ids.push(own.own_id());
                record.body.end = item.range.end;
                self.others.push(trajectory);
            }
            None => {
                self.finish(sink)?;
                self.open = Some((own, item.line, trajectory));
            }
        }
        let mut embedded: Vec<_> = object.items("subagent_trajectories").map(|it| (it, 1)).collect();
        while let Some((value, level)) = embedded.pop().filter(|(_, level)| *level <= MAX_LEVEL + 1) {
            let object = value.object();
            embedded.extend(object.items("subagent_trajectories").map(|it| (it, level + 1)));
            self.others.push(read(item, &object));
        }
        Continue(())
    }

    fn finish(&mut self, sink: &mut dyn Sink) -> ControlFlow<()> {
        let Some((record, line, root)) = self.open.take() else { return Continue(()) };
        let mut problems = Vec::new();
        let run = complete(root, &mut std::mem::take(&mut self.others), 0, &mut problems);
        let mut record = Record { run, ..record };
        if let Some(trial) = self.trial.take() {
            trial.annotate(&mut record);
        }
        problems.into_iter().for_each(|problem| sink.problem(line, problem));
        sink.record(record)
    }
}

fn complete(
    mut own: Trajectory,
    others: &mut Vec<Trajectory>,
    level: usize,
    problems: &mut Vec<String>,
) -> Run {
    let mut take =
        |fits: &dyn Fn(&Trajectory) -> bool| others.iter().position(fits).map(|at| others.remove(at));
    while let Some(path) = own.sequel.take() {
        let Some(mut sequel) = take(&|other| other.path.as_ref() == Some(&path)) else {
            own.run.ending_detail = Some("The run goes on in a file that was not found beside it.".into());
            break;
        };
        let earlier = own.run.steps.len();
        own.run.steps.iter_mut().for_each(|step| step.answer = None);
        own.run.steps.append(&mut sequel.run.steps);
        own.references.extend(sequel.references.into_iter().map(|(step, it)| (earlier + step, it)));
        (own.run.answer, own.run.ending, own.run.seconds) = (sequel.run.answer, sequel.run.ending, None);
        (own.sequel, own.total) = (sequel.sequel, sequel.total);
    }
    let mut run = own.run;
    if own.references.is_empty() && run.steps.iter().any(|step| step.usage.is_none()) {
        (run.usage, run.charge) = own.total;
    }
    for (step, reference) in own.references {
        let is_named = |other: &Trajectory| {
            (reference.id.is_some() && other.id == reference.id)
                || (reference.path.is_some() && other.path == reference.path)
        };
        let shares_session =
            |other: &Trajectory| reference.session.is_some() && other.session == reference.session;
        let found = others.iter().position(is_named).or_else(|| others.iter().position(shares_session));
        problems.extend((found.is_some() && level == MAX_LEVEL).then(too_deep));
        let caller = reference.cell.map_or(Caller::Step(step), |cell| Caller::Cell(step, cell));
        let call = match found.filter(|_| level < MAX_LEVEL).map(|at| others.remove(at)) {
            Some(helper) => {
                let nested = complete(helper, others, level + 1, problems);
                call_holding(nested.sample.question.clone().unwrap_or_default(), nested)
            }
            None => {
                let response = "(The sub-agent’s trajectory was not found.)".into();
                SubCall { prompt: reference.summary.unwrap_or_default(), response, ..SubCall::default() }
            }
        };
        give(&mut run, caller, call);
    }
    run
}

fn read(item: &Item, trajectory: &Object) -> Trajectory {
    let (mut messages, mut references, mut turns, mut before) = (Vec::new(), Vec::new(), 0usize, None);
    let (mut unknown, mut effort) = (Vec::new(), None);
    let mut model = trajectory.object("agent").string(&["model_name"]);
    for value in trajectory.items("steps") {
        let step = value.object();
        let mut message = message(&step);
        message.step.record = Some(item.range_of(value.written));
        let since = message.step.clock.zip(std::mem::replace(&mut before, message.step.clock));
        message.step.seconds = since.map(|(now, then)| now - then).filter(|seconds| *seconds >= 0.0);
        turns += usize::from(message.role == Role::Model && !message.is_given);
        if !message.is_given {
            references.extend(self::references(&step).into_iter().map(|it| (turns.saturating_sub(1), it)));
        }
        model = model.or_else(|| step.string(&["model_name"]));
        effort = effort.or_else(|| step.text("reasoning_effort"));
        let source = step.text("source").filter(|it| !["agent", "system", "user"].contains(&it.as_str()));
        unknown.extend(source.map(|source| format!("step from the source “{}”", one_line(&source, 40))));
        messages.push(message);
    }
    let mut run = build(messages);
    // A system prompt here holds the task's own surroundings.
    run.settings.remove(settings::SYSTEM_PROMPT);
    let agent = trajectory.object("agent").string(&["name"]);
    for (setting, value) in [(settings::MODEL, model), (settings::FRAMEWORK, agent)] {
        value.into_iter().for_each(|value| run.settings.offer(setting, value, Basis::Log));
    }
    let mut group = Group("agent", &mut run.settings);
    group.only(&trajectory.object("agent").object("extra"), AGENT_SETTINGS);
    group.set(settings::REASONING_EFFORT, &effort.unwrap_or_default());
    run.fields = fields_of(trajectory.0.iter().filter(|(name, _)| name == "extra" || name == "notes"), "");
    run.unknown_parts.extend(unknown);
    let totals = trajectory.object("final_metrics");
    Trajectory {
        path: None,
        id: trajectory.text("trajectory_id"),
        session: trajectory.text("session_id"),
        sequel: trajectory.text("continued_trajectory_ref"),
        total: (totals.usage(), totals.charge()),
        run,
        references,
    }
}

fn message(step: &Object) -> Message {
    let role = match step.text("source").as_deref() {
        Some("agent") => Role::Model,
        Some("system") => Role::System,
        _ => Role::User,
    };
    let mut message = Message::saying(role, step.get("message").map(plain_text).unwrap_or_default());
    message.is_given = step.is_true("is_copied_context");
    message.calls = step.items("tool_calls").filter_map(ToolCall::read).collect();
    let results = step.object("observation").items("results").map(Json::object);
    let read = |result: Object| {
        Some(ToolResult {
            id: result.text("source_call_id"),
            text: plain_text(result.get("content")?),
            ..ToolResult::default()
        })
    };
    message.results = results.filter_map(read).collect();
    let (metrics, turn) = (step.object("metrics"), &mut message.step);
    (turn.usage, turn.charge) = (metrics.usage(), metrics.charge());
    // Such a step only dispatches tools.
    turn.usage = turn.usage.or((step.count("llm_call_count") == Some(0)).then(Usage::default));
    let extras = [step.object("extra"), metrics.object("extra")];
    let reason = extras.iter().find_map(|extra| extra.string(&["stop_reason", "finish_reason"]));
    turn.stop = reason.and_then(|reason| Stop::from_reason(&reason));
    (turn.thinking, turn.timestamp) = (step.string(&["reasoning_content"]), step.text("timestamp"));
    turn.clock = turn.timestamp.as_deref().and_then(clock);
    message
}
