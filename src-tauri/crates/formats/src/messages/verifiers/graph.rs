//! A trace's graph of messages as a tree of runs. Every branch is the root's, a sub-agent's or a plain call's.

use std::collections::{BTreeSet, HashMap, HashSet};

use fathom_trace::text::one_line;
use fathom_trace::{Basis, Charge, Recorded, Run, Step, Stop, SubCall, Usage, settings};

use crate::agents::call_holding;
use crate::item::Item;
use crate::json::{Json, Object};
use crate::limits::MAX_LEVEL;
use crate::messages::helpers::{Caller, give, request_in};
use crate::messages::{Message, Role, build};
use crate::table::columns::{Names, is_among};

/// Links from one turn of an agent to its next, though its history was written anew.
const SEQUELS: Names = "continuation compaction compaction_attempt";
const OTHER_LINKS: Names = "subagent_return subagent_cancel agent_message";

struct Node {
    message: Message,
    model: Option<String>,
    /// Each of these three is an earlier node.
    parent: Option<usize>,
    follows: Option<usize>,
    caller: Option<usize>,
    /// The first message of its history.
    top: usize,
    /// The nearest turn in that history.
    earlier_turn: Option<usize>,
}

impl Node {
    fn is_turn(&self) -> bool {
        self.message.role == Role::Model && !self.message.is_given
    }
}

/// The turns of one agent. The first is the root.
#[derive(Default)]
struct Thread {
    turns: Vec<usize>,
    /// The turn that called it, where the trace says.
    caller: Option<usize>,
    helpers: Vec<usize>,
}

pub fn run(item: &Item, trace: &Object) -> Run {
    let mut unknown = BTreeSet::new();
    let nodes = nodes(item, trace, &mut unknown);
    let threads = threads(&nodes, trace.string(&["root_reply"]).as_deref());
    let mut run = match threads.is_empty() {
        true => build(nodes.into_iter().map(|node| node.message).collect()),
        false => Graph::new(nodes, threads).run(0, 0),
    };
    run.unknown_parts.append(&mut unknown);
    run
}

fn nodes(item: &Item, trace: &Object, unknown: &mut BTreeSet<String>) -> Vec<Node> {
    let mut nodes: Vec<Node> = Vec::new();
    for (at, node) in trace.items("nodes").map(Json::object).enumerate() {
        let earlier = |object: &Object, name| object.count(name).map(|it| it as usize).filter(|it| *it < at);
        let mut message = node.get("message").map(|value| Message::within(item, value)).unwrap_or_default();
        message.is_given = !node.is_true("sampled");
        let (parent, mut follows, mut caller) = (earlier(&node, "parent"), None, None);
        for link in node.items("semantic_parents").map(Json::object) {
            let from = earlier(&link, "node").filter(|from| nodes[*from].is_turn());
            match link.text("type").unwrap_or_default().as_str() {
                "subagent_call" => caller = caller.or(from),
                kind if is_among(kind, SEQUELS) => follows = follows.or(from),
                kind if is_among(kind, OTHER_LINKS) => {}
                kind => drop(unknown.insert(format!("link of type “{}”", one_line(kind, 40)))),
            }
        }
        let top = parent.map_or(at, |parent| nodes[parent].top);
        let earlier_turn =
            parent.and_then(|it| if nodes[it].is_turn() { Some(it) } else { nodes[it].earlier_turn });
        nodes.push(Node { message, model: None, parent, follows, caller, top, earlier_turn });
    }
    for call in trace.items("calls").map(Json::object) {
        if let Some(node) = call.count("node").and_then(|node| nodes.get_mut(node as usize)) {
            node.model = call.string(&["model"]);
            read_call(&call, &mut node.message.step);
        }
    }
    nodes
}

fn read_call(call: &Object, step: &mut Step) {
    let (usage, time) = (call.object("usage"), call.object("time"));
    // Its count of the prompt leaves out what was cached.
    let cached = usage.count("cached_input_tokens").unwrap_or_default();
    let counts = usage.count("prompt_tokens").zip(usage.count("completion_tokens"));
    let counts = counts.map(|(fresh, output)| Usage { input: fresh.saturating_add(cached), output });
    (step.usage, step.charge) = (counts.filter(|it| it.input > 0), Charge { cached, ..usage.charge() });
    step.stop = call.text("finish_reason").and_then(|reason| Stop::from_reason(&reason));
    step.clock = time.seconds("end").filter(|end| *end > 0.0);
    step.seconds = step.clock.zip(time.seconds("start")).map(|(end, start)| (end - start).max(0.0));
}

fn threads(nodes: &[Node], root_reply: Option<&str>) -> Vec<Thread> {
    let (mut threads, mut thread_of) = (Vec::<Thread>::new(), HashMap::new());
    for (at, node) in nodes.iter().enumerate().filter(|(_, node)| node.is_turn()) {
        let of = |turn: Option<usize>| thread_of.get(&turn?).copied();
        // A sub-agent may begin with its caller's history.
        let carried_on = of(node.follows).or(of(node.earlier_turn)).filter(|it| Some(*it) != of(node.caller));
        let own: usize = carried_on.unwrap_or(threads.len());
        if own == threads.len() {
            of(node.caller).into_iter().for_each(|caller: usize| threads[caller].helpers.push(own));
            threads.push(Thread { caller: node.caller, ..Thread::default() });
        }
        threads[own].turns.push(at);
        thread_of.insert(at, own);
    }
    // Many harnesses name no links. A new branch is then a helper's if the root is not done, or has had the last word.
    for at in 1..threads.len() {
        let (first, last) = (threads[at].turns[0], threads[0].turns[threads[0].turns.len() - 1]);
        let root = &nodes[last].message;
        let is_elsewhere = nodes[first].top != nodes[last].top
            && (!root.calls.is_empty() || root_reply.map(str::trim) == Some(root.text.trim()));
        if threads[at].caller.is_some() {
            continue;
        } else if last > first || is_elsewhere {
            threads[0].helpers.push(at);
        } else {
            let sequel = std::mem::take(&mut threads[at]);
            threads[0].turns.extend(sequel.turns);
            threads[0].helpers.extend(sequel.helpers);
        }
    }
    threads.iter_mut().for_each(|thread| thread.helpers.sort_unstable());
    threads
}

struct Graph {
    nodes: Vec<Node>,
    threads: Vec<Thread>,
    /// The nodes that no turn followed, such as the results of the last tool calls, by the turn before them.
    unanswered: HashMap<usize, Vec<usize>>,
}

impl Graph {
    fn new(nodes: Vec<Node>, threads: Vec<Thread>) -> Self {
        let (mut is_sent, mut unanswered) = (vec![false; nodes.len()], HashMap::<_, Vec<_>>::new());
        for (at, node) in nodes.iter().enumerate().rev() {
            if node.is_turn() || is_sent[at] {
                node.parent.into_iter().for_each(|parent| is_sent[parent] = true);
            } else if let Some(turn) = node.earlier_turn {
                unanswered.entry(turn).or_default().push(at);
            }
        }
        Self { nodes, threads, unanswered }
    }

    fn messages(&self, turns: &[usize]) -> Vec<Message> {
        let (mut messages, mut seen) = (Vec::new(), HashSet::new());
        for turn in turns {
            let history = std::iter::successors(self.nodes[*turn].parent, |at| self.nodes[*at].parent);
            let news = history.take_while(|at| seen.insert(*at)).map(|at| &self.nodes[at].message);
            // A history that was written anew repeats turns that are steps already.
            let is_first = messages.is_empty();
            let news = news.take_while(|it| is_first || !matches!(it.role, Role::Model | Role::System));
            let news: Vec<_> = news.map(|message| Message { is_given: true, ..message.clone() }).collect();
            messages.extend(news.into_iter().rev());
            seen.insert(*turn);
            let after = self.unanswered.get(turn).into_iter().flatten().rev();
            let after = after.filter(|at| self.nodes[**at].message.role != Role::Model);
            messages.extend([turn].into_iter().chain(after).map(|at| self.nodes[*at].message.clone()));
        }
        messages
    }

    fn run(&self, thread: usize, level: usize) -> Run {
        let Thread { turns, helpers, .. } = &self.threads[thread];
        let mut run = build(self.messages(turns));
        run.recorded = Recorded { sub_calls: true, nesting: true, ..run.recorded };
        let model = turns.iter().find_map(|turn| self.nodes[*turn].model.as_ref());
        model.into_iter().for_each(|model| run.settings.offer(settings::MODEL, model, Basis::Log));
        for helper in helpers.iter().filter(|_| level < MAX_LEVEL) {
            let own = &self.threads[*helper];
            let before = own.caller.unwrap_or(own.turns[0]);
            let step = turns.partition_point(|turn| *turn <= before).saturating_sub(1);
            give(&mut run, Caller::Step(step), self.call(*helper, level + 1));
        }
        run
    }

    fn call(&self, thread: usize, level: usize) -> SubCall {
        let own = &self.threads[thread];
        let Node { message, model, .. } = &self.nodes[own.turns[0]];
        let Step { usage, charge, stop, seconds, clock, .. } = message.step;
        let started = clock.zip(seconds).map(|(end, seconds)| end - seconds);
        if own.caller.is_some() || own.turns.len() > 1 || !own.helpers.is_empty() || !message.calls.is_empty()
        {
            let run = self.run(thread, level);
            return SubCall { started, ..call_holding(run.sample.question.clone().unwrap_or_default(), run) };
        }
        let mut sent = self.messages(&own.turns);
        sent.retain(|message| message.is_given);
        let (model, prompt, response) = (model.clone(), request_in(&sent), message.text.clone());
        SubCall { model, prompt, response, stop, seconds, started, usage, charge, ..SubCall::default() }
    }
}
