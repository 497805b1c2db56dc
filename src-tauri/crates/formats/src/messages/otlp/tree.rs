//! Which spans are a run's own. A model call inside a tool is a sub-call, and an agent there a nested run.

use std::collections::{HashMap, HashSet};

use fathom_trace::SubCall;

use super::parents::Parents;
use super::run::{run, task_in};
use super::span::{Frame, Kind, Span, Tool};
use crate::agents::call_holding;
use crate::limits::MAX_LEVEL;
use crate::messages::{Role, ToolCall};

pub fn sort(spans: &mut [Span]) {
    spans.sort_by(|a, b| a.start.total_cmp(&b.start).then(b.end.total_cmp(&a.end)));
}

/// Layers of instrumentation each record the same call. The innermost stays, with what only the others know.
fn merge_wrappers(spans: &mut [Span], parents: &Parents) {
    let mut pairs = Vec::new();
    for inner in (0..spans.len()).filter(|inner| spans[*inner].call().is_some()) {
        let above = parents.above(inner).take(MAX_LEVEL);
        let above = above.take_while(|outer| !matches!(spans[*outer].kind, Kind::Tool(_) | Kind::Grader));
        pairs.extend(above.filter(|outer| spans[*outer].call().is_some()).map(|outer| (inner, outer)));
    }
    let outers: HashSet<_> = pairs.iter().map(|(_, outer)| *outer).collect();
    pairs.retain(|(inner, _)| !outers.contains(inner));
    let mut counts: HashMap<_, usize> = HashMap::new();
    pairs.iter().for_each(|(_, outer)| *counts.entry(*outer).or_default() += 1);
    let take =
        |outer: usize| (outer, std::mem::replace(&mut spans[outer].kind, Kind::Frame(Frame::default())));
    let outers: HashMap<_, _> = outers.into_iter().map(take).collect();
    for (inner, outer) in pairs {
        if let (Kind::Model(call), Kind::Model(around)) = (&mut spans[inner].kind, &outers[&outer]) {
            call.fill_from(around, counts[&outer] == 1);
        }
    }
}

pub struct Tree {
    /// In the order of their start. Each is taken by the run that it is of.
    spans: Vec<Option<Span>>,
    /// For each tool, agent or grader, the spans to which it is the nearest.
    held: Vec<Vec<usize>>,
}

impl Tree {
    /// The root run's spans, its tools holding their sub-calls; and whether any were out of reach.
    pub fn root_spans(mut spans: Vec<Span>) -> (Vec<Span>, bool) {
        let parents = Parents::of(&spans);
        merge_wrappers(&mut spans, &parents);
        let (mut top, mut held) = (Vec::new(), vec![Vec::new(); spans.len()]);
        let holds = |at: &usize| matches!(spans[*at].kind, Kind::Tool(_) | Kind::Agent(_) | Kind::Grader);
        for number in 0..spans.len() {
            parents.above(number).find(holds).map_or(&mut top, |owner| &mut held[owner]).push(number);
        }
        let mut tree = Self { spans: spans.into_iter().map(Some).collect(), held };
        let own = tree.own(&top, 0);
        (own, tree.spans.iter().any(Option::is_some))
    }

    fn calls<'t>(&'t self, members: &'t [usize]) -> impl Iterator<Item = &'t Span> {
        members.iter().flat_map(|at| &self.spans[*at]).filter(|span| span.call().is_some())
    }

    fn take(&mut self, number: usize, level: usize) -> Option<(Span, Vec<usize>)> {
        let span = self.spans[number].take_if(|_| level <= MAX_LEVEL)?;
        Some((span, std::mem::take(&mut self.held[number])))
    }

    /// `members`, with the spans of the agents among them that take turns in the same run.
    fn own(&mut self, members: &[usize], level: usize) -> Vec<Span> {
        let [first, last] =
            [self.calls(members).next(), self.calls(members).last()].map(|it| Some(it?.start));
        // A trace of nothing but a grader's work is that grader's run.
        let is_a_run_beside = first.is_some()
            || members.iter().flat_map(|at| &self.spans[*at]).any(|span| matches!(span.kind, Kind::Agent(_)));
        let mut own = Vec::new();
        for member in members {
            let Some((mut span, inner)) = self.take(*member, level) else { continue };
            // An agent that is handed the conversation does not give it back.
            let is_between_turns =
                first.is_some_and(|it| it < span.start) && last.is_some_and(|it| it >= span.end);
            match &span.kind {
                Kind::Tool(_) => self.fill_tool(&mut span, &inner, level + 1, &mut own),
                Kind::Agent(frame) if is_between_turns => {
                    let call = ToolCall::new(frame.name.clone(), frame.input.as_deref().unwrap_or_default());
                    let mut result = span.result(&frame.name, frame.output.clone());
                    let mut tool = Span::new(
                        span.id.clone(),
                        span.parent.clone(),
                        span.start..span.end,
                        Kind::Unrelated,
                    );
                    result.calls.extend(self.nested(Some(span), &inner, level + 1, &mut own));
                    if !result.calls.is_empty() {
                        tool.kind = Kind::Tool(Box::new(Tool { call, result, is_check: false }));
                    }
                    span = tool;
                }
                Kind::Grader if is_a_run_beside => drop(self.own(&inner, level + 1)),
                _ => own.extend(self.own(&inner, level + 1)),
            }
            own.push(span);
        }
        sort(&mut own);
        own
    }

    /// Gives a tool the model calls and agents inside it. Other tools there join `own`.
    fn fill_tool(&mut self, span: &mut Span, inner: &[usize], level: usize, own: &mut Vec<Span>) {
        let asks = |span: &Span| span.call().is_some_and(|call| !call.output.calls.is_empty());
        let mut calls = Vec::new();
        if self.calls(inner).count() > 1 && self.calls(inner).any(asks) {
            calls.extend(self.nested(None, inner, level, own));
        }
        for member in inner {
            let Some((mut span, held)) = self.take(*member, level) else { continue };
            match span.kind {
                Kind::Agent(_) => calls.extend(self.nested(Some(span), &held, level + 1, own)),
                Kind::Tool(_) => {
                    self.fill_tool(&mut span, &held, level + 1, own);
                    own.push(span);
                }
                Kind::Grader => drop(self.own(&held, level + 1)),
                _ => {
                    let (about, call) = plain_call(span);
                    own.push(about);
                    calls.extend(call);
                }
            }
        }
        if let Kind::Tool(tool) = &mut span.kind {
            tool.result.calls = calls;
        }
    }

    /// The run of `agent`, or of a loop that has no span. If it called no model, its tools join `own`.
    fn nested(
        &mut self,
        agent: Option<Span>,
        inner: &[usize],
        level: usize,
        own: &mut Vec<Span>,
    ) -> Option<SubCall> {
        let mut spans = self.own(inner, level);
        if spans.iter().all(|span| span.call().is_none()) {
            own.extend(spans);
            return None;
        }
        let task = agent.as_ref().and_then(|agent| task_in(agent.frame()?.input.as_ref()?));
        spans.splice(..0, agent);
        let (started, run) = (spans.first().map(|first| first.start), run(spans));
        let prompt = task.or_else(|| run.sample.question.clone()).unwrap_or_default();
        Some(SubCall { started, error: run.ending_detail.clone(), ..call_holding(prompt, run) })
    }
}

/// What is left of a span inside a tool, and its sub-call if it is a model's.
fn plain_call(mut span: Span) -> (Span, Option<SubCall>) {
    span.scores.retain(|score| score.is_of_the_trace);
    let Kind::Model(call) = std::mem::replace(&mut span.kind, Kind::Unrelated) else { return (span, None) };
    let sent = call.input.iter().filter(|message| message.role != Role::Tool).map(|message| &*message.text);
    let asked = call.output.calls.iter().map(|call| &*call.code);
    let step = &call.output.step;
    span.unknown =
        call.input.iter().chain([&call.output]).find_map(|message| message.unknown.first().cloned());
    let call = SubCall {
        model: call.model().map(Into::into),
        prompt: Vec::from_iter(sent).join("\n\n"),
        response: Vec::from_iter([&*call.output.text].into_iter().chain(asked)).join("\n").trim().into(),
        error: span.error.clone(),
        stop: step.stop,
        seconds: step.seconds,
        started: Some(span.start),
        usage: step.usage,
        charge: step.charge,
        ..SubCall::default()
    };
    (span, Some(call))
}
