//! rlmflow (once rlmkit): a workspace's files joined into one text, a saved graph, or a trace, whose last
//! snapshot is the run.

mod node;
mod state;

use std::collections::HashMap;
use std::ops::ControlFlow::{self, Continue};
use std::ops::Range;

use fathom_trace::Context;

use crate::agents::{Agents, spanning};
use crate::item::Item;
use crate::json::{Json, Object};
use crate::limits::{MAX_LEVEL, too_deep};
use crate::record::{Format, Reader, Sink};

pub const RLMFLOW: Format = Format("rlmflow run");

/// Where each node holds the next. Python cannot write a longer chain.
const MAX_CHAIN: usize = 1000;
const NODE_TYPES: &str = "agent_start user_query llm_action llm_output exec_action exec_output supervising_output \
    error_output done_output resume_action query action observation supervising resume error result";

pub fn recognise(item: &Item) -> Option<Box<dyn Reader>> {
    let object = item.object()?;
    let is_manifest = object.has("root_agent_id") && object.has("agents");
    (is_manifest || is_node(object) || is_snapshot(object) || last_snapshot(object).is_some())
        .then(|| Box::new(Rlmflow::default()) as _)
}

fn is_node(object: &Object) -> bool {
    object.has("agent_id") && object.has("id") && NODE_TYPES.split(' ').any(|kind| object.says("type", kind))
}

fn is_snapshot(object: &Object) -> bool {
    let first = object.first(&["states", "nodes"]).and_then(|nodes| nodes.items().next());
    first.or(object.get("root")).is_some_and(|first| is_node(&first.object())) || state::is_state(object)
}

fn last_snapshot<'a>(trace: &Object<'a>) -> Option<Object<'a>> {
    trace.items("steps").last().map(Json::object).filter(is_snapshot)
}

#[derive(Default)]
struct Rlmflow {
    agents: Agents,
    /// For each node, the index of the step that it is part of.
    step_of_node: HashMap<String, usize>,
    /// Each agent's parent, and the node there that started it.
    births: Vec<(String, String, Option<String>)>,
    /// For each agent, the step that first waited for it.
    awaited: HashMap<String, usize>,
    /// The agent whose context comes next.
    context_of: Option<String>,
    extent: Option<Range<u64>>,
    is_in_companion: bool,
    /// A saved graph is whole, and the files beside it only repeat it.
    has_read_whole: bool,
}

impl Reader for Rlmflow {
    fn format(&self) -> Format {
        RLMFLOW
    }

    fn begin_file(&mut self, name: &str) {
        self.is_in_companion = true;
        self.context_of = name.strip_prefix("context/").and_then(|rest| Some(rest.split_once('/')?.0.into()));
    }

    fn push(&mut self, item: &Item, sink: &mut dyn Sink) -> ControlFlow<()> {
        let is_repeat = self.is_in_companion && self.has_read_whole;
        let Some(object) = item.object().filter(|_| !is_repeat) else { return Continue(()) };
        let last = last_snapshot(object);
        if let Some(snapshot) = last.as_ref().or(Some(object).filter(|object| is_snapshot(object))) {
            self.has_read_whole = true;
            let mut whole = Self::default();
            whole.snapshot(item, snapshot, 0, sink);
            return whole.finish(sink);
        }
        self.extent = Some(spanning(self.extent.as_ref().unwrap_or(&item.range), &item.range));
        if let Some(id) = self.context_of.take() {
            if let Some((agent, text)) = self.agents.get(&id).zip(object.string(&["text"])) {
                agent.record.run.sample.context = Some(Context { text, is_json: false });
                agent.record.run.recorded.context = true;
            }
        } else if object.has("type") && object.has("agent_id") {
            self.node(item, object, item.range.clone(), None);
        } else if object.has("agent_id") {
            self.agent(item, object);
        } else if !object.has("root_agent_id") {
            sink.problem(item.line, "it is not an rlmflow agent or node, as the others here are".into());
        }
        Continue(())
    }

    fn finish(&mut self, sink: &mut dyn Sink) -> ControlFlow<()> {
        let Self { mut agents, step_of_node, births, awaited, extent, .. } = std::mem::take(self);
        for (id, parent, node) in births {
            let step = node.and_then(|node| step_of_node.get(&node)).or_else(|| awaited.get(&id));
            if let Some(agent) = agents.get(&id).filter(|agent| agent.parent.is_none()) {
                agent.parent = Some((parent, step.copied().unwrap_or(usize::MAX)));
            }
        }
        agents.into_records(sink).into_iter().try_for_each(|mut record| {
            record.body = extent.clone().unwrap_or(record.body);
            sink.record(record)
        })
    }
}

impl Rlmflow {
    /// Flat, with `agents` and `nodes`; one agent, with its `states` and `children`; or a tree of nodes.
    fn snapshot(&mut self, item: &Item, snapshot: &Object, level: usize, sink: &mut dyn Sink) {
        if level > MAX_LEVEL {
            return sink.problem(item.line, too_deep());
        }
        if snapshot.has("agent_id") {
            self.agent(item, snapshot);
        }
        for agent in members(snapshot, "agents") {
            self.agent(item, &agent.object());
        }
        for node in snapshot.items("states").chain(snapshot.items("nodes")) {
            self.node(item, &node.object(), item.range_of(node.written), None);
        }
        if state::is_state(snapshot) {
            self.state(item, snapshot);
        }
        self.tree(item, snapshot.get("root"), sink);
        for child in members(snapshot, "children") {
            self.snapshot(item, &child.object(), level + 1, sink);
        }
    }

    fn tree(&mut self, item: &Item, root: Option<Json>, sink: &mut dyn Sink) {
        let mut pending = Vec::from_iter(root.map(|root| (root, None, 0)));
        while let Some((value, parent, depth)) = pending.pop() {
            if depth > MAX_CHAIN {
                let limit =
                    format!("its nodes are nested over the limit of {MAX_CHAIN}; the rest is left out");
                return sink.problem(item.line, limit);
            }
            let node = value.object();
            self.node(item, &node, item.range_of(value.written), parent);
            let children: Vec<_> = node.items("children").collect();
            pending.extend(children.into_iter().rev().map(|child| (child, node.text("id"), depth + 1)));
        }
    }

    fn agent(&mut self, item: &Item, about: &Object) {
        let Some(id) = about.text("agent_id") else { return };
        let named_parent = || id.rsplit_once('.').map(|(parent, _)| parent.into());
        if let Some(parent) = about.text("parent_agent_id").or_else(named_parent) {
            self.births.push((id.clone(), parent, about.text("parent_node_id")));
        }
        let agent = self.agents.seen_in(item, &id, "rlmflow");
        node::read_about(about, agent);
    }

    fn state(&mut self, item: &Item, about: &Object) {
        let Some(agent) = about.text("agent_id").and_then(|id| self.agents.get(&id)) else { return };
        state::read(item, about, &mut agent.record);
        for child in about.items("children").filter_map(|child| child.object().text("agent_id")) {
            let step = state::step_that_awaited(&agent.record.run, &child);
            self.awaited.extend(step.map(|step| (child, step)));
        }
    }

    fn node(&mut self, item: &Item, node: &Object, at: Range<u64>, parent_node: Option<String>) {
        let Some(id) = node.text("agent_id") else { return };
        let is_new = self.agents.get(&id).is_none();
        // With no file of its own, an agent's name still tells its parent.
        if let Some((parent, _)) = id.rsplit_once('.').filter(|_| is_new) {
            self.births.push((id.clone(), parent.into(), node.text("parent_id").or(parent_node)));
        }
        let (agent, node) = (self.agents.seen_in(item, &id, "rlmflow"), node::flattened(node));
        node::read(&node, at, agent);
        if let Some(step) = agent.record.run.steps.len().checked_sub(1) {
            self.step_of_node.insert(node.text("id").unwrap_or_default(), step);
            for child in node.items("waiting_on") {
                self.awaited.entry(child.text()).or_insert(step);
            }
        }
    }
}

/// The items of a list, or the values of a map.
fn members<'a>(object: &Object<'a>, name: &str) -> Vec<Json<'a>> {
    object.items(name).chain(object.object(name).0.into_iter().map(|(_, value)| value)).collect()
}
