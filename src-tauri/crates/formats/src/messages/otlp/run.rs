//! One agent's spans as a run. Each model call is a step.

use std::sync::LazyLock;

use fathom_trace::text::{counted, pattern};
use fathom_trace::{Cell, Context, Ending, Recorded, Run, Step, settings};
use regex::Regex;

use super::cuts::find_cuts;
use super::parents::Parents;
use super::span::{Frame, Kind, Span, Tool};
use crate::agents::hand_in;
use crate::json::{Json, with_json};
use crate::messages::conversation::fill;
use crate::messages::message::append;
use crate::messages::{Message, Role, ToolResult, build};

/// `spans` are in the order of their start.
pub fn run(spans: Vec<Span>) -> Run {
    let (messages, unasked) = messages(&spans);
    let mut run = build(messages);
    add_unasked(&mut run, unasked);
    find_cuts(&mut run, &spans);
    // Prompts in a trace are filled-in templates.
    run.settings.remove(settings::SYSTEM_PROMPT);
    let calls = Vec::from_iter((0..spans.len()).filter(|at| spans[*at].call().is_some()));
    if let Some(first) = spans.iter().filter_map(Span::call).find(|call| call.model().is_some()) {
        run.settings.offer_all(&first.settings);
    }
    // Outermost first. With no model call, any may tell of the whole.
    let parents = Parents::of(&spans);
    let around = |call: Option<&usize>| match call {
        Some(call) => Vec::from_iter(parents.above(*call)).into_iter().rev().collect(),
        None => Vec::from_iter((0..spans.len()).filter(|at| parents.above(*at).next().is_none())),
    };
    let (opening, closing): (Vec<usize>, _) = (around(calls.first()), around(calls.last()));
    read_task(&mut run, &Vec::from_iter(opening.iter().filter_map(|at| spans[*at].frame())));
    let mut whole = closing.iter().filter(|at| opening.contains(at)).filter_map(|at| spans[*at].frame());
    if let Some(frame) = whole.next() {
        read_answer(&mut run, frame);
    }
    let last_error = calls.last().and_then(|last| spans[*last].error.clone());
    if let Some(error) = last_error.or_else(|| spans[*closing.first()?].error.clone()) {
        (run.ending, run.ending_detail) = (Ending::Error, Some(error));
    }
    let worked = spans.iter().filter(|span| !matches!(span.kind, Kind::Unrelated | Kind::Grader));
    let (start, end) =
        worked.fold((f64::MAX, 0.0), |(start, end), span| (span.start.min(start), span.end.max(end)));
    run.seconds = Some(end - start).filter(|seconds| *seconds > 0.0);
    run.unknown_parts.extend(spans.iter().filter_map(|span| span.unknown.clone()));
    run.recorded = recorded(&run, &spans);
    run
}

/// Only what was instrumented is in a trace, so it is trusted for what it has an example of.
fn recorded(run: &Run, spans: &[Span]) -> Recorded {
    let has_tools = spans.iter().any(|span| matches!(span.kind, Kind::Tool(_)));
    let mut cells = run.steps.iter().flat_map(|step| &step.cells);
    Recorded {
        code: has_tools,
        output: cells.any(|cell| !cell.output_is_missing),
        sub_calls: run.sub_call_count() > 0,
        nesting: run.sub_call_count() > 0,
        context: run.sample.context.is_some(),
        prompts: !run.steps.is_empty()
            && spans.iter().filter_map(Span::call).all(|call| !call.input.is_empty()),
        submit: run.answer.is_some(),
    }
}

/// Text that is neither JSON nor the name of one of Python's objects.
fn plain_words(text: &str) -> Option<String> {
    static OTHER: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\A\s*(?:\z|[{\[]|<[\w. ]+ at 0x|\w+\(\s*\w+=|None\z)"));
    (!OTHER.is_match(text)).then(|| text.into())
}

/// The question in what a part of the program was given.
pub fn task_in(input: &str) -> Option<String> {
    plain_words(input)
        .or_else(|| with_json(input, |it| it.object().string(&["question", "query", "task", "input"])))
}

fn read_task(run: &mut Run, frames: &[&Frame]) {
    let mut inputs = frames.iter().filter_map(|frame| frame.input.as_deref());
    let Some((input, task)) = inputs.find_map(|input| Some((input, task_in(input)?))) else {
        return;
    };
    let context = with_json(input, |input| input.object().string(&["context"]));
    run.sample.context = context.map(|text| Context { text, is_json: false });
    if let Some(prompt) = run.sample.question.replace(task)
        && Some(&prompt) != run.sample.question.as_ref()
    {
        append(run.system_prompt.get_or_insert_default(), &format!("User: {prompt}"), "\n\n");
    }
}

/// What the program returned is its answer, whatever the model's last words were.
fn read_answer(run: &mut Run, outermost: &Frame) {
    let Some(output) = &outermost.output else { return };
    let named = || with_json(output, |it| it.object().first(&["answer", "final_answer"]).map(Json::text));
    if let Some(answer) = plain_words(output).or_else(named) {
        hand_in(run, answer);
    }
}

/// Each call repeats the history, so only what follows the model's last turn in it is news.
///
/// Also gives the tools that no turn asked for, each with how many turns came before it.
fn messages(spans: &[Span]) -> (Vec<Message>, Vec<(usize, &Tool)>) {
    let (mut messages, mut unasked): (Vec<Message>, Vec<_>) = Default::default();
    let (mut last_turn, mut last_news, mut turns): (Option<usize>, &[Message], _) = (None, &[], 0);
    // Whether a tool's span has been found for each call of the last turn.
    let mut has_run = Vec::new();
    for span in spans {
        match (&span.kind, last_turn) {
            (Kind::Model(call), _) => {
                let after_turn = call.input.iter().rposition(|message| message.role == Role::Model);
                let news = &call.input[after_turn.map_or(0, |turn| turn + 1)..];
                match last_turn {
                    None => {
                        messages.extend(call.input.iter().map(|it| Message { is_given: true, ..it.clone() }))
                    }
                    Some(_) if news == last_news => {}
                    Some(turn) => {
                        let news = news.iter().cloned().map(|it| without_known_results(it, &messages[turn]));
                        let news: Vec<_> = news.collect();
                        messages.extend(news);
                    }
                }
                (last_turn, last_news, turns) = (Some(messages.len()), news, turns + 1);
                has_run = vec![false; call.output.calls.len()];
                messages.push(call.output.clone());
            }
            (Kind::Tool(tool), Some(turn)) => {
                let turn = &mut messages[turn];
                let waiting =
                    || turn.calls.iter().enumerate().filter(|(at, _)| !has_run[*at] && !tool.is_check);
                let asked = (waiting().find(|(_, call)| call.id.is_some() && call.id == tool.result.id))
                    .or_else(|| waiting().find(|(_, call)| call.code == tool.call.code))
                    .or_else(|| waiting().find(|(_, call)| call.name == tool.call.name));
                match asked.map(|(at, call)| (at, call.id.clone(), call.name.clone())) {
                    Some((at, id, name)) => {
                        has_run[at] = true;
                        turn.results.push(ToolResult { id, name: Some(name), ..tool.result.clone() });
                    }
                    None => unasked.push((turns, &**tool)),
                }
                let step = &mut turn.step;
                let longer = step.clock.map_or(0.0, |end| span.end - end).max(0.0);
                (step.clock, step.seconds) =
                    (step.clock.map(|end| end + longer), step.seconds.map(|it| it + longer));
            }
            (Kind::Tool(tool), None) => unasked.push((0, &**tool)),
            _ => {}
        }
    }
    (messages, unasked)
}

/// Tools that the model's code called, or the framework did.
fn add_unasked(run: &mut Run, unasked: Vec<(usize, &Tool)>) {
    if run.steps.is_empty() && !unasked.is_empty() {
        run.steps.push(Step { is_missing: true, ..Step::default() });
    }
    let (mut early, count) = (0, run.steps.len());
    for (turns, tool) in unasked {
        let name = Some(tool.call.name.clone()).filter(|name| !name.is_empty());
        let mut cell = Cell { tool: name, code: tool.call.code.clone(), ..Cell::default() };
        fill(&mut cell, tool.result.clone());
        let step = &mut run.steps[turns.clamp(1, count) - 1];
        step.cells.insert(if turns == 0 { early } else { step.cells.len() }, cell);
        early += usize::from(turns == 0);
        // Words that led to more work were no answer.
        let ends_in_words = step.answer_is_message();
        if turns == count && !tool.is_check && (ends_in_words || tool.call.answer.is_some()) {
            (step.answer, run.answer, run.ending) = (None, None, Ending::Incomplete);
            tool.call.answer.iter().for_each(|answer| hand_in(run, answer.clone()));
        }
    }
    if let Some(first) = run.steps.first_mut().filter(|first| early > 0 && !first.is_missing) {
        let count = counted(early, "tool call");
        first.note = Some(format!("Before the model was asked, the framework made {count}, shown first."));
    }
}

/// A tool's own span has already told what the next prompt repeats.
fn without_known_results(mut message: Message, turn: &Message) -> Message {
    let known = Vec::from_iter(turn.results.iter().filter(|result| !result.is_missing));
    let are_all_known = known.len() >= turn.calls.len() && !known.is_empty();
    let is_known = |id: &Option<String>| id.is_some() && known.iter().any(|known| known.id == *id);
    message.results.retain(|result| !are_all_known && !is_known(&result.id));
    message
}
