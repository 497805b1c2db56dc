//! A sample's messages, with what its events add: tokens, times, sub-calls, and the runs of other agents.

use std::collections::{HashMap, HashSet};

use fathom_trace::{Basis, Recorded, Run, Step, SubCall, settings};

use super::calls::{Shared, add_up, reply_id, spending, spent_on, stop_of};
use super::events::{Event, Events, What, reply_of};
use crate::agents::call_holding;
use crate::clock::clock;
use crate::item::Item;
use crate::json::{Json, Object};
use crate::limits::MAX_LEVEL;
use crate::messages::helpers::{Caller, give};
use crate::messages::message::plain_text;
use crate::messages::{Message, Role, ToolResult, build};

/// The origins of calls that look after a conversation. They cost tokens, but nobody asked for their help.
const UPKEEP: [&str; 5] = ["compaction", "approval", "review", "sentinel", "setup"];

/// A message, and for a model's turn the place of its call among the events.
type Said = (Message, Option<usize>);

pub fn run(item: &Item, sample: &Object) -> Run {
    let ids: Vec<_> = sample.items("messages").map(|value| value.object().text("id")).collect();
    let last = reply_of(&sample.object("output")).text("id");
    let spoken = ids.iter().chain([&last]).flatten().cloned().collect();
    let mut transcript = Transcript { events: Events::of(sample, &spoken), shared: Shared::of(sample) };
    let is_logged = transcript.events.by_agent.values().any(|events| calls(events).next().is_some());
    let events = transcript.events.by_agent.remove(&None).unwrap_or_default();
    let read = |value: Json| {
        let message =
            Message { is_given: value.object().says("source", "input"), ..Message::within(item, value) };
        (transcript.shared.filled(message), None)
    };
    let mut said: Vec<Said> = sample.items("messages").map(read).collect();
    if said.iter().any(|(message, _)| is_turn(message)) {
        transcript.find_calls(&mut said, &ids, &events);
    } else {
        // A solver need not hand its conversation back.
        said.extend(transcript.conversation(&events, last, false));
    }
    let mut run = transcript.run(said, &events, 0);
    run.recorded = Recorded { sub_calls: is_logged, nesting: is_logged, ..run.recorded };
    run.unknown_parts.append(&mut transcript.events.unknown);
    // The sample's own total also counts its graders, so it serves only where there are no events.
    if !is_logged {
        let totals = sample.object("model_usage").0;
        add_up(totals.into_iter().filter_map(|(_, usage)| spending(&usage.object())), &mut run);
        run.steps.iter_mut().rev().take(1).for_each(|last| last.stop = stop_of(&sample.object("output")));
    }
    run
}

struct Transcript<'a> {
    events: Events<'a>,
    shared: Shared<'a>,
}

fn is_turn(message: &Message) -> bool {
    message.role == Role::Model && !message.is_given
}

fn calls<'e, 'a>(events: &'e [Event<'a>]) -> impl Iterator<Item = (usize, &'e Object<'a>)> {
    events.iter().enumerate().filter_map(|(at, event)| Some((at, call_of(event)?)))
}

fn call_of<'e, 'a>(event: &'e Event<'a>) -> Option<&'e Object<'a>> {
    if let What::Model(call) = &event.what { Some(call) } else { None }
}

fn is_upkeep(call: &Object) -> bool {
    UPKEEP.iter().any(|origin| call.says("origin", origin))
}

fn has_failed(call: &Object) -> bool {
    call.get("error").is_some() || call.is_true("pending")
}

/// The calls that could be turns of the conversation.
fn possible_turns<'e, 'a>(events: &'e [Event<'a>]) -> Vec<(usize, &'e Object<'a>)> {
    calls(events)
        .filter(|(at, call)| events[*at].within.is_none() && !is_upkeep(call) && !has_failed(call))
        .collect()
}

impl<'a> Transcript<'a> {
    /// Older logs give messages no ids, and a filter may give them new ones.
    fn find_calls(&self, said: &mut [Said], ids: &[Option<String>], events: &[Event<'a>]) {
        let mut by_id: HashMap<_, _> =
            calls(events).filter_map(|(at, call)| Some((reply_id(call)?, at))).collect();
        for ((_, call), id) in said.iter_mut().zip(ids).filter(|((message, _), _)| is_turn(message)) {
            *call = id.as_ref().and_then(|id| by_id.remove(id));
        }
        let taken: HashSet<_> = said.iter().filter_map(|(_, call)| *call).collect();
        let free: Vec<_> = possible_turns(events).into_iter().filter(|(at, _)| !taken.contains(at)).collect();
        let open: Vec<_> =
            said.iter_mut().filter(|(message, call)| is_turn(message) && call.is_none()).collect();
        let are_one_to_one =
            open.len() == free.len() && free.iter().all(|(_, call)| reply_id(call).is_none());
        let words = |message: &Message| match message.calls.first() {
            _ if are_one_to_one => None,
            Some(call) => call.id.clone(),
            None => Some(message.text.clone()),
        };
        let mut by_words: HashMap<_, Vec<usize>> = HashMap::new();
        for (at, call) in free.iter().rev() {
            by_words.entry(words(&self.shared.reply(call))).or_default().push(*at);
        }
        for (message, call) in open {
            *call = by_words.get_mut(&words(message)).and_then(Vec::pop);
        }
    }

    /// The conversation that led to the reply with the id `last`, or else to the last reply.
    fn conversation(&self, events: &[Event<'a>], last: Option<String>, with_prompt: bool) -> Vec<Said> {
        let possible = possible_turns(events);
        let named = possible.iter().find(|(_, call)| last.is_some() && reply_id(call) == last);
        let Some((end, last)) = named.or(possible.last()) else { return Vec::new() };
        let id = |message: &Json| message.object().text("id");
        let sent: Vec<_> = self.shared.input(last).iter().filter_map(id).collect();
        let known: HashSet<_> = sent.iter().collect();
        let is_part = |(at, call): &&(usize, &Object<'a>)| {
            at == end
                || reply_id(call).is_some_and(|id| known.contains(&id))
                || (at < end && self.shared.input(call).first().and_then(id).as_ref() == sent.first())
        };
        let turns: HashSet<_> = possible.iter().filter(is_part).map(|(at, _)| *at).collect();
        let (mut said, mut has_begun) = (Vec::new(), false);
        for (at, event) in events.iter().enumerate() {
            match &event.what {
                What::Model(call) if turns.contains(&at) => {
                    let mut news = self.shared.news(call);
                    news.retain(|it| if has_begun { it.role == Role::User } else { with_prompt });
                    said.extend(news.into_iter().map(|message| (message, None)));
                    said.push((Message { role: Role::Model, ..self.shared.reply(call) }, Some(at)));
                    has_begun = true;
                }
                What::Tool(tool) if has_begun && event.within.is_none() => {
                    let result = ToolResult {
                        id: tool.text("id"),
                        text: tool.get("result").map(plain_text).unwrap_or_default(),
                        error: tool.object("error").string(&["message"]),
                        ..ToolResult::default()
                    };
                    let message = Message { role: Role::Tool, results: vec![result], ..Message::default() };
                    said.push((self.shared.filled(message), None));
                }
                _ => {}
            }
        }
        said
    }

    fn run(&mut self, mut said: Vec<Said>, events: &[Event<'a>], level: usize) -> Run {
        let tools = events.iter().filter_map(|event| match &event.what {
            What::Tool(tool) => Some((tool.text("id")?, tool)),
            _ => None,
        });
        let tools: HashMap<_, _> = tools.collect();
        for result in said.iter_mut().flat_map(|(message, _)| &mut message.results) {
            result.seconds = result.id.as_ref().and_then(|id| tools.get(id)?.seconds("working_time"));
        }
        let from_first_turn = said.iter_mut().skip_while(|(message, _)| !is_turn(message));
        let mut steps: Vec<_> = from_first_turn.filter(|(message, _)| message.role == Role::Model).collect();
        let own: Vec<_> = steps.iter().map(|(_, at)| at.and_then(|at| call_of(&events[at]))).collect();
        let (mut step_of, mut cell_of) = (HashMap::new(), HashMap::new());
        for (step, (message, at)) in steps.iter_mut().map(|said| &mut **said).enumerate() {
            let next = own.get(step + 1).copied().flatten();
            own[step].into_iter().for_each(|call| time_and_count(&mut message.step, call, next));
            step_of.extend(at.map(|at| (at, step)));
            let cells = message.calls.iter().enumerate();
            cell_of
                .extend(cells.filter_map(|(cell, call)| Some((call.id.clone()?, Caller::Cell(step, cell)))));
        }
        let mut run = build(said.into_iter().map(|(message, _)| message).collect());
        let model = own.iter().flatten().find_map(|call| call.string(&["model"]));
        let mut latest = None;
        for (at, event) in events.iter().enumerate() {
            latest = step_of.get(&at).copied().or(latest);
            // The conversation's own model is asked again after a failure, a refusal or a full window.
            let is_lost_turn = |call: &Object| {
                event.within.is_none()
                    && (model.is_none() || call.string(&["model"]) == model)
                    && (has_failed(call) || stop_of(&call.object("output")).is_some())
            };
            let call = match &event.what {
                What::Model(call)
                    if !step_of.contains_key(&at) && !is_upkeep(call) && !is_lost_turn(call) =>
                {
                    Some(self.shared.sub_call(call))
                }
                What::Agent(agent) if level < MAX_LEVEL => {
                    let tool = event.within.as_ref().and_then(|id| tools.get(id).copied());
                    self.helper(*agent, tool, level + 1)
                }
                _ => None,
            };
            let caller = event.within.as_ref().and_then(|id| cell_of.get(id).copied());
            call.into_iter().for_each(|call| give(&mut run, caller.unwrap_or(Caller::Harness(latest)), call));
        }
        add_up(calls(events).filter_map(|(_, call)| spent_on(call)), &mut run);
        model.into_iter().for_each(|model| run.settings.offer(settings::MODEL, model, Basis::Log));
        run
    }

    /// The run of an agent, which only the events hold.
    fn helper(&mut self, agent: usize, tool: Option<&Object>, level: usize) -> Option<SubCall> {
        let events = self.events.by_agent.remove(&Some(agent))?;
        let said = self.conversation(&events, None, true);
        let mut run = self.run(said, &events, level);
        run.recorded = Recorded { sub_calls: true, nesting: true, ..run.recorded };
        let task = || tool?.object("arguments").string(&["input"]).or_else(|| tool?.text("arguments"));
        run.sample.question = run.sample.question.take().or_else(task);
        let started = calls(&events).find_map(|(_, call)| clock(&call.text("timestamp")?));
        Some(SubCall { started, ..call_holding(run.sample.question.clone().unwrap_or_default(), run) })
    }
}

/// A step lasts until the `next` one's call, as its tools run in between.
fn time_and_count(step: &mut Step, call: &Object, next: Option<&Object>) {
    let spent = spent_on(call);
    (step.usage, step.charge) = (spent.map(|it| it.0), spent.map(|it| it.1).unwrap_or_default());
    step.stop = stop_of(&call.object("output"));
    let time = |call: &Object, name| call.text(name).and_then(|time| Some((clock(&time)?, time)));
    let end = next.and_then(|next| time(next, "timestamp")).or_else(|| time(call, "completed"));
    (step.clock, step.timestamp) = end.unzip();
    let seconds = step.clock.zip(time(call, "timestamp")).map(|(end, (start, _))| end - start);
    step.seconds = seconds.filter(|seconds| *seconds >= 0.0);
}
