//! A sample's events, sorted by the agent and the tool call in which each took place. Scoring is left out.

use std::collections::{BTreeSet, HashMap, HashSet};

use fathom_trace::text::one_line;

use crate::json::{Json, Object};
use crate::limits::MAX_LEVEL;
use crate::table::columns::{Names, is_among};

const KINDS: Names = "anchor approval branch checkpoint communication compaction error info input interrupt \
    logger model review sample_init sample_limit sandbox score score_edit sentinel span_begin span_end state \
    step store subtask swarm tool";
/// The kind of a span in which an agent has been handed the conversation.
const HANDED_OVER: &str = "handed over";

pub enum What<'a> {
    Model(Object<'a>),
    Tool(Object<'a>),
    /// One with a conversation of its own began. Its events go by this number.
    Agent(usize),
}

pub struct Event<'a> {
    pub what: What<'a>,
    /// The id of the tool call that it took place in.
    pub within: Option<String>,
}

#[derive(Default)]
pub struct Events<'a> {
    /// The sample's own go by no number.
    pub by_agent: HashMap<Option<usize>, Vec<Event<'a>>>,
    pub unknown: BTreeSet<String>,
}

#[derive(Default)]
struct Span {
    parent: Option<usize>,
    kind: String,
    name: String,
    /// The id of a tool's call.
    call: Option<String>,
    /// An agent that speaks in the conversation around it has no run of its own.
    is_apart: bool,
}

#[derive(Clone, Default)]
struct Place {
    agent: Option<usize>,
    call: Option<String>,
    is_scoring: bool,
}

pub fn reply_of<'a>(output: &Object<'a>) -> Object<'a> {
    output.items("choices").next().map(|choice| choice.object().object("message")).unwrap_or_default()
}

impl<'a> Events<'a> {
    /// `spoken` are the ids of the messages in the sample's own conversation.
    pub fn of(sample: &Object<'a>, spoken: &HashSet<String>) -> Self {
        let listed = sample.get("events").or_else(|| sample.object("transcript").get("events"));
        let listed = listed.into_iter().flat_map(Json::items).map(Json::object);
        // Logs from before spans mark where each scorer begins and ends.
        let mut is_scoring = false;
        let solving = listed.take_while(|event| !event.says("type", "scorers")).filter(|event| {
            if event.says("event", "step") && event.says("type", "scorer") {
                is_scoring = !event.says("action", "end");
            }
            !is_scoring
        });
        let solving: Vec<_> = solving.collect();
        let (spans, span_of_each) = spans(&solving, spoken);
        let (places, mut events) = (places(&spans), Self::default());
        for (event, at) in solving.into_iter().zip(span_of_each) {
            let place = |at: Option<usize>| at.map(|at| places[at].clone()).unwrap_or_default();
            match at.filter(|at| event.says("event", "span_begin") && spans[*at].is_apart) {
                Some(agent) => {
                    let above = place(spans[agent].parent);
                    let call = spans[agent].call.clone().or(above.call);
                    events.push(What::Agent(agent), &Place { call, ..above });
                }
                None => events.add(event, &place(at), 0),
            }
        }
        events
    }

    fn add(&mut self, event: Object<'a>, place: &Place, level: usize) {
        let (kind, inner) = (event.text("event").unwrap_or_default(), event.items("events"));
        let call = event.text("id").filter(|_| kind == "tool").or_else(|| place.call.clone());
        match kind.as_str() {
            "model" if !event.says("origin", "scorer") => self.push(What::Model(event), place),
            "tool" => self.push(What::Tool(event), place),
            kind if is_among(kind, KINDS) => {}
            kind => drop(self.unknown.insert(format!("event of type “{}”", one_line(kind, 40)))),
        }
        // Logs from before spans keep the events of a tool or a subtask inside its own.
        let place = Place { call, ..place.clone() };
        inner.filter(|_| level < MAX_LEVEL).for_each(|event| self.add(event.object(), &place, level + 1));
    }

    fn push(&mut self, what: What<'a>, place: &Place) {
        if !place.is_scoring {
            self.by_agent.entry(place.agent).or_default().push(Event { what, within: place.call.clone() });
        }
    }
}

/// Also gives each event's span. A span comes after its parent.
fn spans(events: &[Object], spoken: &HashSet<String>) -> (Vec<Span>, Vec<Option<usize>>) {
    let (mut spans, mut numbers, mut of_each) = (Vec::<Span>::new(), HashMap::new(), Vec::new());
    let mut callers = HashMap::new();
    for event in events {
        let text = |name| event.text(name).unwrap_or_default();
        let mut at = numbers.get(&text("span_id")).copied();
        if event.says("event", "span_begin") {
            let (parent, name) = (numbers.get(&text("parent_id")).copied(), text("name"));
            let above = parent.map(|at: usize| &spans[at]);
            let is_handed_over = above.is_some_and(|it| it.name.starts_with("transfer_to_"));
            let is_the_solver = above.is_some_and(|it| {
                it.kind == "solver" && it.name.rsplit('/').next() == name.rsplit('/').next()
            });
            let call: Option<String> = callers.remove(&text("id"));
            let is_apart =
                (event.says("type", "agent") || call.is_some()) && !is_handed_over && !is_the_solver;
            let kind = if is_handed_over { HANDED_OVER.into() } else { text("type") };
            at = Some(spans.len());
            numbers.extend(event.text("id").zip(at));
            spans.push(Span { parent, kind, name, call, is_apart });
        } else if event.says("event", "tool") {
            // It is noted as soon as its span has begun, but under the span around that.
            let is_its_own = |span: &&mut Span| span.kind == "tool" && span.call.is_none();
            if let Some(span) = spans.last_mut().filter(is_its_own) {
                span.call = event.text("id");
            }
            callers.extend(event.text("agent_span_id").zip(event.text("id")));
        } else if event.says("event", "model")
            && reply_of(&event.object("output")).text("id").is_some_and(|id| spoken.contains(&id))
        {
            let mut next = at;
            while let Some(span) = next.and_then(|at| spans.get_mut(at)).filter(|span| span.kind != "tool") {
                (span.is_apart, next) = (false, span.parent);
            }
        }
        of_each.push(at);
    }
    (spans, of_each)
}

fn places(spans: &[Span]) -> Vec<Place> {
    let mut places: Vec<Place> = Vec::with_capacity(spans.len());
    for (at, span) in spans.iter().enumerate() {
        let mut place = span.parent.map(|parent| places[parent].clone()).unwrap_or_default();
        place.is_scoring |= span.kind == "scorer";
        match span.kind.as_str() {
            _ if span.is_apart => (place.agent, place.call) = (Some(at), None),
            HANDED_OVER => place.call = None,
            _ => place.call = span.call.clone().or(place.call),
        }
        places.push(place);
    }
    places
}
