//! Builds a run's steps from records that are whole steps, or events that are parts of one.

use std::ops::Range;
use std::sync::LazyLock;

use fathom_trace::text::pattern;
use fathom_trace::{Cell, Harness, Mapping, Role, Run, Step, SubCall, thinking};
use regex::Regex;

use super::roles::Roles;
use crate::agents::{adopt, call_holding, hand_in, split_error};
use crate::json::{Json, Object};
use crate::leaves::{Leaf, Leaves};
use crate::limits::MAX_LEVEL;
use crate::messages::{self, Message, ToolCall, append};
use crate::table::known::is_error;

const UNPLACED: &str = "The log does not say which step started each nested run. This is the likeliest.";

/// Puts an event's fields under its kind, if the mapping has kinds.
pub fn under_kind<'a>(mapping: &Mapping, own: Vec<Leaf<'a>>) -> Leaves<'a, 'a> {
    let mut leaves = Leaves { own, above: &[] };
    if let Some(kind) = leaves.text(mapping.paths(Role::StepKind)) {
        let shared = [Role::StepKind, Role::GroupBy, Role::StepNumber, Role::StepDepth];
        let is_shared = |leaf: &Leaf| shared.iter().any(|role| mapping.paths(*role).contains(&leaf.name));
        for leaf in leaves.own.iter_mut().filter(|leaf| !is_shared(leaf)) {
            (leaf.name, leaf.pattern) = (format!("{kind}.{}", leaf.name), None);
        }
    }
    leaves
}

#[derive(Default)]
pub struct Steps {
    /// The run, and those nested in it that are under way, each with its depth as the log counts it.
    open: Vec<(u64, Run)>,
    chat: Vec<Message>,
    last_message_id: Option<String>,
}

impl Steps {
    /// False if the record has no part of a step.
    pub fn push(
        &mut self,
        mapping: &Mapping,
        leaves: &Leaves,
        object: Option<&Object>,
        at: Range<u64>,
    ) -> bool {
        if let Some(message) = leaves.json(mapping.paths(Role::StepChat)) {
            self.push_chat(&message.object(), at);
            return true;
        }
        let is_there = |role| mapping.paths(role).iter().any(|path| leaves.all(path).next().is_some());
        let [message, thought, code, tool, output, error, call, answer] = [
            Role::StepMessage,
            Role::StepThinking,
            Role::StepCode,
            Role::StepTool,
            Role::StepOutput,
            Role::StepError,
            Role::CallReply,
            Role::StepAnswer,
        ]
        .map(is_there);
        let (speaks, acts) = (message || thought, code || tool);
        let is_listed = mapping.paths(Role::Steps) != [Mapping::RECORDS] && !mapping.has(Role::StepKind);
        if !(speaks || acts || output || error || call || answer || is_listed) {
            return false;
        }
        let depth = leaves.text(mapping.paths(Role::StepDepth)).and_then(|depth| depth.parse().ok());
        let run = self.run_at(depth, speaks || acts);
        let is_finished = |step: &Step| step.cells.last().is_some_and(|cell| !cell.output_is_missing);
        let is_next_action =
            acts && !mapping.has(Role::StepMessage) && run.steps.last().is_none_or(is_finished);
        let is_whole = !mapping.has(Role::StepKind) && (speaks || acts || output || (is_listed && !answer));
        if is_whole || speaks || is_next_action || run.steps.is_empty() {
            let is_missing = !(is_whole || speaks || acts);
            run.steps.push(Step { record: Some(at), is_missing, ..Step::default() });
        }
        // What the first turn was asked, where that is one text and not a history.
        if run.steps.len() == 1 && speaks && run.sample.question.is_none() {
            run.sample.question = object.and_then(|object| object.string(&["prompt"]));
        }
        if let Some(step) = run.steps.last_mut() {
            read_words(step, mapping, leaves);
            read_cells(step, mapping, leaves);
            read_calls(step, mapping, leaves, object);
            if let Some(object) = object.filter(|_| speaks) {
                step.stop = messages::stop_of(object);
                let usage = object.get("usage").map(Json::object);
                (step.usage, step.charge) =
                    usage.map_or((object.usage(), step.charge), |it| (it.usage(), it.charge()));
            }
        }
        if let Some(answer) = leaves.text(mapping.paths(Role::StepAnswer)) {
            hand_in(run, answer);
        }
        true
    }

    /// Lines that share a message's id are parts of one turn.
    fn push_chat(&mut self, object: &Object, at: Range<u64>) {
        let (mut message, id) = (Message::read(object), object.string(&["id"]));
        message.step.record = Some(at);
        message.is_part |= id.is_some() && id == self.last_message_id;
        self.last_message_id = id;
        self.chat.push(message);
    }

    /// Only a step can begin a nested run.
    fn run_at(&mut self, depth: Option<u64>, may_begin: bool) -> &mut Run {
        let deepest = |open: &[(u64, Run)]| open.last().map(|(depth, _)| *depth);
        while self.open.len() > 1 && depth.is_some_and(|depth| Some(depth) < deepest(&self.open)) {
            self.close_deepest();
        }
        if self.open.is_empty() || (may_begin && depth > deepest(&self.open) && self.open.len() < MAX_LEVEL) {
            self.open.push((depth.unwrap_or_default(), Run::default()));
        }
        let last = self.open.len() - 1;
        &mut self.open[last].1
    }

    fn close_deepest(&mut self) {
        if let (Some((_, nested)), Some((_, run))) = (self.open.pop(), self.open.last_mut()) {
            adopt(run, run.steps.len().saturating_sub(1), call_holding(String::new(), finished(nested)));
        }
    }

    /// Nests `nested` in the latest step.
    pub fn adopt(&mut self, nested: Run) {
        let run = self.run_at(None, false);
        adopt(run, run.steps.len().saturating_sub(1), call_holding(prompt_of(&nested), nested));
    }

    pub fn finish(mut self) -> Run {
        if !self.chat.is_empty() {
            return messages::build(self.chat);
        }
        while self.open.len() > 1 {
            self.close_deepest();
        }
        finished(self.open.pop().unwrap_or_default().1)
    }
}

fn finished(mut run: Run) -> Run {
    static FINAL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?ms)^FINAL\((.*)\)\s*\z"));
    let has_code = run.steps.iter().flat_map(|step| &step.cells).any(|cell| cell.tool.is_none());
    run.harness = if has_code { Harness::OtherRepl } else { Harness::Conversation };
    let said = run.steps.last().and_then(|last| Some(FINAL.captures(&last.message)?[1].to_owned()));
    if let Some(answer) = said.filter(|_| run.answer.is_none()) {
        hand_in(&mut run, answer);
    }
    run
}

pub fn prompt_of(nested: &Run) -> String {
    nested.sample.question.clone().unwrap_or_default()
}

/// The step that most likely started a nested run which the log only lists beside the steps. It says so.
pub fn likeliest_step(run: &mut Run, nested: &Run) -> usize {
    static CALL: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)(?:llm|rlm|agent|spawn|recurs|delegat)\w*\("));
    let answer = nested.answer.as_deref().map(str::trim).filter(|answer| !answer.is_empty());
    let calls = |cell: &Cell| CALL.is_match(&cell.code);
    let shows = |cell: &Cell| answer.is_some_and(|answer| cell.stdout.contains(answer));
    let tests: [&dyn Fn(&Cell) -> bool; 4] = [&|cell| calls(cell) && shows(cell), &calls, &shows, &|_| true];
    let found = tests.iter().find_map(|test| run.steps.iter().position(|step| step.cells.iter().any(test)));
    let at = found.unwrap_or_default();
    if let Some(step) = run.steps.get_mut(at) {
        (step.note, step.calls_are_guessed) = (Some(UNPLACED.into()), true);
    }
    at
}

/// Each value of the role with the number of its item. A list of texts counts as its items.
fn values(leaves: &Leaves, mapping: &Mapping, role: Role) -> Vec<(usize, String)> {
    let of_leaf =
        |leaf: &Leaf| match leaf.json().filter(|json| json.items().next().is_some_and(Json::is_string)) {
            Some(list) => list.items().map(Json::text).enumerate().collect(),
            None if leaf.json().is_some_and(|json| json.is_array() && json.items().next().is_none()) => {
                Vec::new()
            }
            None => Vec::from_iter(leaf.text().map(|text| (leaf.item, text.into_owned()))),
        };
    let of_path =
        |path: &String| Vec::from_iter(leaves.own.iter().filter(|it| it.is_called(path)).flat_map(of_leaf));
    mapping.paths(role).iter().map(of_path).find(|values| !values.is_empty()).unwrap_or_default()
}

fn of_item(values: &[(usize, String)], item: usize) -> Option<&str> {
    values.iter().find(|(own, _)| *own == item).map(|(_, text)| text.as_str())
}

fn read_words(step: &mut Step, mapping: &Mapping, leaves: &Leaves) {
    for (_, text) in values(leaves, mapping, Role::StepMessage) {
        let (thoughts, message) = thinking::split(&text);
        thoughts.iter().for_each(|thought| append(step.thinking.get_or_insert_default(), thought, "\n\n"));
        append(&mut step.message, &message, "\n\n");
    }
    for (_, thought) in values(leaves, mapping, Role::StepThinking) {
        append(step.thinking.get_or_insert_default(), &thought, "\n\n");
    }
    let seconds =
        Roles { mapping, leaves, separator: None, problems: &mut Vec::new() }.seconds(Role::StepSeconds);
    step.seconds = step.seconds.into_iter().chain(seconds).reduce(|a, b| a + b);
}

fn read_cells(step: &mut Step, mapping: &Mapping, leaves: &Leaves) {
    let [codes, tools, outputs, mut errors] =
        [Role::StepCode, Role::StepTool, Role::StepOutput, Role::StepError]
            .map(|role| values(leaves, mapping, role));
    errors.retain(|(_, error)| is_error(error));
    let mut items: Vec<_> = codes.iter().chain(&tools).map(|(item, _)| *item).collect();
    items.sort_unstable();
    items.dedup();
    let first = step.cells.len();
    for item in &items {
        let code = of_item(&codes, *item).unwrap_or_default();
        let call = of_item(&tools, *item).map(|tool| ToolCall::new(tool.into(), code));
        let (tool, code) = call.map_or((None, code.into()), |call| (Some(call.name), call.code));
        step.cells.push(Cell { tool, code, output_is_missing: true, ..Cell::default() });
    }
    // An output that is there and empty says that nothing was printed.
    let places: Vec<_> = mapping.paths(Role::StepOutput).iter().flat_map(|path| leaves.all(path)).collect();
    let is_logged = places.iter().any(|leaf| !leaf.json().is_some_and(Json::is_null));
    if !is_logged && errors.is_empty() {
        return;
    }
    let is_one_each = items.len() > 1 && (places.len() > 1 || outputs.len() > 1);
    let all =
        |values: &[(usize, String)]| Vec::from_iter(values.iter().map(|(_, text)| text.as_str())).join("\n");
    let waiting = step.cells.iter().position(|cell| cell.output_is_missing);
    let results = match if items.is_empty() { waiting } else { Some(step.cells.len() - 1) } {
        Some(_) if is_one_each => {
            let texts =
                |item| [&outputs, &errors].map(|values| of_item(values, item).unwrap_or_default().to_owned());
            Vec::from_iter((first..).zip(items.into_iter().map(texts)))
        }
        Some(cell) => vec![(cell, [all(&outputs), all(&errors)])],
        None => {
            for text in [all(&outputs), all(&errors)].iter().filter(|text| !text.is_empty()) {
                append(step.feedback.get_or_insert_default(), text, "\n\n");
            }
            return;
        }
    };
    for (at, [stdout, stderr]) in results {
        let cell = &mut step.cells[at];
        let has_traceback = stderr.is_empty() && stdout.contains("Traceback (most");
        (cell.stdout, cell.stderr) =
            if has_traceback { split_error(&stdout, &["Traceback (most"]) } else { (stdout, stderr) };
        cell.output_is_missing = false;
    }
}

fn read_calls(step: &mut Step, mapping: &Mapping, leaves: &Leaves, object: Option<&Object>) {
    let [prompts, replies] = [Role::CallPrompt, Role::CallReply].map(|role| values(leaves, mapping, role));
    let places = mapping.paths(Role::CallReply).iter().flat_map(|path| leaves.all(path));
    let mut items: Vec<_> = places.map(|leaf| leaf.item).collect();
    items.sort_unstable();
    items.dedup();
    // Only an event that is nothing but the call has the call's tokens and error.
    let event = object.filter(|_| mapping.has(Role::StepKind) && items.len() == 1);
    for item in items {
        let [prompt, response] =
            [&prompts, &replies].map(|values| of_item(values, item).unwrap_or_default().into());
        let usage = event.and_then(|event| event.object("usage").usage().or_else(|| event.usage()));
        let error = event.and_then(|event| event.string(&["error"]));
        if step.cells.is_empty() {
            step.cells.push(Cell { output_is_missing: true, ..Cell::default() });
        }
        let at = step.cells.iter().position(|cell| cell.output_is_missing).unwrap_or(step.cells.len() - 1);
        step.cells[at].calls.push(SubCall { prompt, response, usage, error, ..SubCall::default() });
    }
}
