//! A sample's messages, with what its events add: tokens, times, and the turns of agents used as tools.

use std::collections::HashMap;
use std::sync::LazyLock;

use fathom_trace::text::pattern;
use fathom_trace::{Charge, Run, SubCall, Usage};
use regex::{Captures, Regex};

use crate::agents::call_holding;
use crate::container::Item;
use crate::json::{Json, Object};
use crate::limits::MAX_LEVEL;
use crate::messages::message::plain_text;
use crate::messages::{Message, Role, ToolResult, build};
use crate::rlm::clock;

pub fn run(item: &Item, sample: &Object) -> Run {
    let attachments = sample.get("attachments").or_else(|| sample.object("transcript").get("content"));
    let mut transcript = Transcript {
        events: by_agent(solving_events(sample)),
        attachments: attachments.map(Json::object).unwrap_or_default().0.into_iter().collect(),
    };
    let messages = sample.items("messages").map(|value| {
        let object = value.object();
        (
            Message { is_given: object.says("source", "input"), ..Message::within(item, value) },
            object.text("id"),
        )
    });
    let events = transcript.events.remove("").unwrap_or_default();
    let mut run = transcript.run(messages.collect(), &events, 0);
    // The sample's own total also counts its graders, so it serves only where there are no events.
    if !events.iter().any(|event| event.says("event", "model")) {
        add_up(sample.object("model_usage").0.into_iter().map(|(_, usage)| usage.object()), &mut run);
    }
    run
}

struct Transcript<'a> {
    /// By the span of the agent that they are of. The sample's own go under no name.
    events: HashMap<String, Vec<Object<'a>>>,
    attachments: HashMap<String, Json<'a>>,
}

/// The events up to where scoring begins.
fn solving_events<'a>(sample: &Object<'a>) -> Vec<Object<'a>> {
    let events = sample.get("events").or_else(|| sample.object("transcript").get("events"));
    let is_scoring = |event: &Object| event.says("type", "scorer") || event.says("type", "scorers");
    events
        .into_iter()
        .flat_map(Json::items)
        .map(Json::object)
        .take_while(|event| !is_scoring(event))
        .collect()
}

/// An agent that is handed the conversation speaks in it, and so has no run of its own.
fn agent_behind(tool: &Object) -> Option<String> {
    let is_handoff = tool.text("function").is_some_and(|name| name.starts_with("transfer_to_"));
    tool.string(&["agent_span_id"]).filter(|_| !is_handoff)
}

fn by_agent(events: Vec<Object<'_>>) -> HashMap<String, Vec<Object<'_>>> {
    let mut owners: HashMap<_, _> =
        events.iter().filter_map(agent_behind).map(|it| (it.clone(), it)).collect();
    let mut grouped: HashMap<_, Vec<_>> = HashMap::new();
    for event in events {
        let owner = |name| event.text(name).and_then(|span| owners.get(&span).cloned());
        if event.says("event", "span_begin") {
            let inherited = event.text("id").zip(owner("id").or_else(|| owner("parent_id")));
            owners.extend(inherited);
        } else {
            grouped.entry(owner("span_id").unwrap_or_default()).or_default().push(event);
        }
    }
    grouped
}

pub fn reply_of<'a>(output: &Object<'a>) -> Object<'a> {
    output.items("choices").next().map(|choice| choice.object().object("message")).unwrap_or_default()
}

impl Transcript<'_> {
    /// Each message comes with its id.
    fn run(&mut self, mut messages: Vec<(Message, Option<String>)>, events: &[Object], level: usize) -> Run {
        let calls: Vec<_> = events.iter().filter(|event| event.says("event", "model")).collect();
        let tools = events.iter().filter(|event| event.says("event", "tool"));
        let tools: HashMap<_, _> = tools.map(|event| (event.text("id"), event)).collect();
        for (message, _) in &mut messages {
            self.attach(message);
            for result in &mut message.results {
                result.seconds = tools.get(&result.id).and_then(|event| event.seconds("working_time"));
            }
        }
        let is_turn = |message: &Message| message.role == Role::Model && !message.is_given;
        let mut turns: Vec<_> = messages.iter_mut().filter(|(message, _)| is_turn(message)).collect();
        time_and_count(&mut turns, &calls);
        for (message, _) in turns {
            for call in &mut message.calls {
                let helper = tools.get(&call.id).filter(|_| level < MAX_LEVEL);
                call.helper = helper.and_then(|tool| self.helper(tool, level + 1));
            }
        }
        let mut run = build(messages.into_iter().map(|(message, _)| message).collect());
        add_up(calls.iter().map(|call| call.object("output").object("usage")), &mut run);
        run
    }

    /// The run of the agent that a tool call started, which only the events hold.
    fn helper(&mut self, tool: &Object, level: usize) -> Option<SubCall> {
        let events = self.events.remove(&agent_behind(tool)?)?;
        let task = tool.object("arguments").string(&["input"]).or_else(|| tool.text("arguments"));
        let mut messages = vec![(Message::saying(Role::User, task.unwrap_or_default()), None)];
        for event in &events {
            if event.says("event", "model") {
                let reply = reply_of(&event.object("output"));
                messages.push((Message { role: Role::Model, ..Message::read(&reply) }, reply.text("id")));
            } else if event.says("event", "tool") {
                let result = ToolResult {
                    id: event.text("id"),
                    text: event.get("result").map(plain_text).unwrap_or_default(),
                    error: event.object("error").string(&["message"]),
                    ..ToolResult::default()
                };
                messages
                    .push((Message { role: Role::Tool, results: vec![result], ..Message::default() }, None));
            }
        }
        let run = self.run(messages, &events, level);
        Some(call_holding(run.sample.question.clone().unwrap_or_default(), run))
    }

    /// Long texts are kept once, and named wherever they occur.
    fn attach(&self, message: &mut Message) {
        static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"attachment://(\w+)"));
        let attached =
            |name: &Captures| self.attachments.get(&name[1]).map_or(name[0].into(), |it| it.text());
        let results = message.results.iter_mut().map(|result| &mut result.text);
        let calls = message.calls.iter_mut().flat_map(|call| call.answer.iter_mut().chain([&mut call.code]));
        for text in results.chain(calls).chain(&mut message.step.thinking).chain([&mut message.text]) {
            if text.contains("attachment://") {
                *text = NAME.replace_all(text, attached).into_owned();
            }
        }
    }
}

fn time_and_count(turns: &mut [&mut (Message, Option<String>)], calls: &[&Object]) {
    let reply_ids: Vec<_> = calls.iter().map(|call| reply_of(&call.object("output")).text("id")).collect();
    let are_one_to_one = turns.len() == calls.len();
    for (number, (message, id)) in turns.iter_mut().map(|turn| &mut **turn).enumerate() {
        // Older logs give messages no ids.
        let by_id = reply_ids.iter().position(|reply| reply.is_some() && reply == id);
        let Some(at) = by_id.or(are_one_to_one.then_some(number)) else { continue };
        let (step, call) = (&mut message.step, calls[at]);
        let spent = spending(&call.object("output").object("usage"));
        (step.usage, step.charge) = (spent.map(|it| it.0), spent.map(|it| it.1).unwrap_or_default());
        // A step lasts until the next call to the model, as its tools run in between.
        let time = |call: &Object, name| call.text(name).and_then(|time| Some((clock(&time)?, time)));
        let end =
            calls.get(at + 1).and_then(|next| time(next, "timestamp")).or_else(|| time(call, "completed"));
        (step.clock, step.timestamp) = end.unzip();
        let seconds = step.clock.zip(time(call, "timestamp")).map(|(end, (start, _))| end - start);
        step.seconds = seconds.filter(|seconds| *seconds >= 0.0);
    }
}

fn add_up<'a>(logged: impl Iterator<Item = Object<'a>>, run: &mut Run) {
    let spent: Vec<_> = logged.filter_map(|usage| spending(&usage)).collect();
    run.usage = spent.iter().map(|(usage, _)| *usage).reduce(Usage::plus);
    let cached = spent.iter().map(|(_, charge)| charge.cached).reduce(u64::saturating_add);
    run.charge = Charge::logged(spent.iter().map(|(_, charge)| charge.dollars).sum(), cached);
}

/// Only in some versions does the input count include the cached tokens. The total shows which.
fn spending(logged: &Object) -> Option<(Usage, Charge)> {
    let count = |name| logged.count(name).unwrap_or_default();
    let stated = Usage { input: logged.count("input_tokens")?, output: logged.count("output_tokens")? };
    let cached = count("input_tokens_cache_read");
    let whole =
        stated.plus(Usage { input: cached.saturating_add(count("input_tokens_cache_write")), output: 0 });
    let usage = if whole.total() <= count("total_tokens") { whole } else { stated };
    (usage.input > 0).then(|| (usage, Charge { cached, ..logged.charge() }))
}
