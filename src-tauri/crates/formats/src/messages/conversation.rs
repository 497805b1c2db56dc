//! Messages to a run: each of the model's turns is a step, and each tool call a cell with its result.

use std::collections::HashMap;
use std::sync::LazyLock;

use fathom_trace::text::pattern;
use fathom_trace::{Basis, Cell, Harness, Recorded, Run, Step, settings, thinking};
use regex::Regex;

use super::message::{Message, Role, ToolResult, append};
use super::tool_call::ToolCall;
use crate::agents::{hand_in, split_error};
use crate::unknown::phrase;

pub fn build(messages: Vec<Message>) -> Run {
    let mut run = Run { harness: Harness::Conversation, recorded: Recorded::MESSAGES, ..Run::default() };
    run.unknown_parts = messages.iter().flat_map(unknown_parts).collect();
    let mut messages = in_whole_turns(messages);
    let first_turn = messages.iter().position(|message| message.role == Role::Model && !message.is_given);
    let turns = messages.split_off(first_turn.unwrap_or(messages.len()));
    read_prompt(&messages, &mut run);
    // The last step's calls, in the order of its cells, and its words after those that the provider ran.
    let (mut calls, mut closing): (Vec<ToolCall>, _) = (Vec::new(), None);
    // The step and the cell of each earlier call, as its result may come turns later.
    let mut earlier = HashMap::new();
    for message in turns {
        if message.role == Role::Model {
            let last = run.steps.len().saturating_sub(1);
            earlier
                .extend(calls.into_iter().enumerate().filter_map(|(at, call)| Some((call.id?, (last, at)))));
            run.steps.push(step(message.step, &message.text, &message.calls));
            (calls, closing) = (message.calls, message.closing);
        }
        for result in message.results {
            let id = result.id.as_ref().filter(|_| calls.iter().all(|call| call.id != result.id));
            let late = id.and_then(|id| earlier.remove(id));
            match late.map(|(step, at)| &mut run.steps[step].cells[at]).filter(|cell| cell.output_is_missing)
            {
                Some(cell) => fill(cell, result),
                None => run.steps.last_mut().map_or((), |step| take_result(step, result, &calls)),
            }
        }
        if let Some(step) = run.steps.last_mut().filter(|_| message.role != Role::Model) {
            hear(step, &message.text, &calls);
        }
    }
    if let Some(answer) = run.steps.last().and_then(|last| answer_of(last, &calls, closing)) {
        hand_in(&mut run, answer);
    }
    run.seconds = run.steps.last().and_then(|_| run.steps.iter().map(|step| step.seconds).sum());
    run
}

fn unknown_parts(message: &Message) -> impl Iterator<Item = String> {
    let role = message.unknown_role.as_ref().filter(|_| message.role == Role::User);
    message.unknown.iter().cloned().chain(role.map(|name| phrase("the role", name)))
}

/// OpenAI's Responses list one turn's reasoning, words and calls as items of their own.
fn in_whole_turns(messages: Vec<Message>) -> Vec<Message> {
    let mut whole: Vec<Message> = Vec::with_capacity(messages.len());
    for message in messages {
        let is_same_turn = |last: &&mut Message| {
            let are_the_models = last.role == Role::Model && message.role == Role::Model;
            are_the_models && last.is_given == message.is_given && (last.is_part || message.is_part)
        };
        match whole.last_mut().filter(is_same_turn) {
            Some(last) => last.absorb(message),
            None => whole.push(message),
        }
    }
    whole
}

/// The question is what the user said last. Examples and earlier turns stand with the system prompt.
fn read_prompt(prompt: &[Message], run: &mut Run) {
    let asked_from = prompt.iter().rposition(|message| matches!(message.role, Role::Model | Role::Tool));
    let (earlier, asked) = prompt.split_at(asked_from.map_or(0, |last| last + 1));
    let joined = |messages: &[Message], role| {
        let texts = messages.iter().filter(|message| message.role == role && !message.text.trim().is_empty());
        Some(texts.map(|message| message.text.as_str()).collect::<Vec<_>>().join("\n\n"))
            .filter(|it| !it.is_empty())
    };
    run.sample.question = joined(asked, Role::User).or_else(|| joined(earlier, Role::User));
    run.system_prompt = joined(prompt, Role::System);
    if let Some(first) = prompt.first().filter(|first| first.role == Role::System) {
        run.settings.offer(settings::SYSTEM_PROMPT, settings::fingerprint(&first.text), Basis::Log);
    }
    for message in earlier.iter().filter(|message| message.role != Role::System) {
        let calls = message.calls.iter().map(|call| call.code.as_str());
        let results = message.results.iter().map(|result| result.text.as_str());
        let said: Vec<_> = [message.text.as_str()].into_iter().chain(calls).chain(results).collect();
        let line = format!("{:?}: {}", message.role, said.join("\n").trim());
        append(run.system_prompt.get_or_insert_default(), &line, "\n\n");
    }
}

fn step(mut step: Step, text: &str, calls: &[ToolCall]) -> Step {
    let (thoughts, message) = thinking::split(text);
    thoughts.iter().for_each(|thought| append(step.thinking.get_or_insert_default(), thought, "\n\n"));
    let cell = |call: &ToolCall| Cell {
        tool: Some(call.name.clone()),
        code: call.code.clone(),
        calls: Vec::from_iter(call.helper.clone()),
        output_is_missing: true,
        ..Cell::default()
    };
    step.cells.splice(..0, calls.iter().map(cell));
    Step { message, ..step }
}

/// What is said after a step is its code's output, where it plainly is; otherwise it is feedback.
fn hear(step: &mut Step, text: &str, calls: &[ToolCall]) {
    static FENCE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?s)```(repl|python|py|bash|sh)[ \t]*\r?\n(.*?)```"));
    static OUTPUT: LazyLock<Regex> = LazyLock::new(|| {
        let autogen = r"exitcode: (?<status>-?\d+)[^\n]*\nCode output: ?";
        pattern(&format!(
            r"\A(?:{autogen}|(?:(?s:Code executed:.*?\n))?REPL output[^\n:]*:\s?|(?s:Code executed:.*?```\s*)Output:\s?|Observation:\s?)"
        ))
    });
    static RAISED: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^\w+(?:Error|Exception): .*\s*\z"));
    if text.trim().is_empty() {
        return;
    }
    let heading = OUTPUT.captures(text);
    let fences: Vec<_> = FENCE.captures_iter(&step.message).collect();
    let is_repl = fences.iter().any(|fence| &fence[1] == "repl");
    let output = &text[heading.as_ref().map_or(0, |heading| heading[0].len())..];
    let status = heading.as_ref().and_then(|heading| heading.name("status"));
    let (stdout, stderr) =
        if output.contains("Traceback (most") || status.is_some_and(|it| it.as_str() != "0") {
            split_error(output, &["Traceback (most"])
        } else if let Some(raised) = RAISED.find(output).filter(|_| is_repl) {
            (output[..raised.start()].trim_end().into(), raised.as_str().into())
        } else {
            (output.into(), String::new())
        };
    if step.cells.is_empty() && step.feedback.is_none() && (is_repl || heading.is_some()) {
        let run = fences.iter().filter(|fence| !is_repl || &fence[1] == "repl");
        let cell =
            |code: &str| Cell { code: code.trim_end().into(), output_is_missing: true, ..Cell::default() };
        step.cells = run.map(|fence| cell(&fence[2])).collect();
    }
    // One message may hold the output of all the blocks, or each may have its own.
    let waiting = match text.starts_with("Code executed:") || !calls.is_empty() {
        true => step.cells.iter_mut().find(|cell| cell.output_is_missing),
        false => step.cells.last_mut().filter(|cell| cell.output_is_missing),
    };
    match waiting.filter(|cell| heading.is_some() || cell.tool.is_none()) {
        Some(cell) => (cell.stdout, cell.stderr, cell.output_is_missing) = (stdout, stderr, false),
        None => append(step.feedback.get_or_insert_default(), text, "\n\n"),
    }
}

/// A result goes to the call with its id, or else to the first that still waits for one.
fn take_result(step: &mut Step, result: ToolResult, calls: &[ToolCall]) {
    let by_id = calls.iter().position(|call| call.id.is_some() && call.id == result.id);
    let waiting = |is_named: bool| {
        let fits = |cell: &Cell| cell.output_is_missing && (!is_named || cell.tool == result.name);
        step.cells.iter().position(fits)
    };
    let unanswered = by_id.filter(|index| step.cells[*index].output_is_missing);
    let Some(index) =
        unanswered.or_else(|| waiting(true)).or_else(|| waiting(false).filter(|_| by_id.is_none()))
    else {
        let said = result.error.unwrap_or(result.text);
        return hear(step, &said, calls);
    };
    fill(&mut step.cells[index], result);
}

pub fn fill(cell: &mut Cell, result: ToolResult) {
    (cell.stdout, cell.stderr) = (result.text, result.error.unwrap_or_default());
    (cell.seconds, cell.output_is_missing) = (result.seconds.or(cell.seconds), result.is_missing);
    cell.calls.extend(result.calls);
}

/// The last turn's words, if it asked for nothing more; or what it handed in.
fn answer_of(last: &Step, calls: &[ToolCall], closing: Option<String>) -> Option<String> {
    static FINAL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?ms)^FINAL\((.*)\)\s*\z"));
    if let Some(call) = calls.iter().rfind(|call| !call.is_served) {
        return call.answer.clone();
    }
    if let Some(closing) = closing {
        return Some(closing).filter(|words| !words.trim().is_empty());
    }
    if let Some(found) = FINAL.captures(&last.message) {
        return Some(found[1].into());
    }
    match last.cells.last() {
        Some(cell) => cell.stdout.split_once("[done] ").map(|(_, answer)| answer.into()),
        None => Some(last.message.clone()).filter(|message| !message.trim().is_empty()),
    }
}

/// What is fixed once the first step is written.
pub fn identity(about: &str, run: &Run) -> String {
    let first = run.steps.first();
    let calls = first.into_iter().flat_map(|step| &step.cells).filter(|cell| cell.tool.is_some());
    let texts =
        [about, run.sample.question.as_deref().unwrap_or_default(), first.map_or("", |step| &step.message)];
    texts.into_iter().chain(calls.map(|cell| cell.code.as_str())).collect::<Vec<_>>().join("\0")
}
