//! The lines of one agent: a session's own, or a sub-agent's.

use std::collections::{HashMap, HashSet};

use fathom_trace::text::clip;
use fathom_trace::{Basis, Ending, EntryKind, PromptLoss, Recorded, Run, Stop, settings};

use super::lines;
use super::result::Results;
use crate::clock::clock;
use crate::item::Item;
use crate::json::{Json, Object};
use crate::limits::MAX_FIELD_CHARS;
use crate::messages::{Message, Role, build};
use crate::record::Record;

/// The tool that starts a sub-agent, by its earlier and its later name.
const AGENT_TOOLS: [&str; 2] = ["Task", "Agent"];
const INTERRUPTION: &str = "[Request interrupted by user";
/// What the first line of a stream says of the setup, with Fathom's names for it.
const SETTINGS: [(&str, &str); 4] = [
    ("effort", settings::REASONING_EFFORT),
    ("permissionMode", "permission_mode"),
    ("output_style", "output_style"),
    ("fast_mode_state", "fast_mode_state"),
];
const FIELDS: [&str; 6] = ["claude_code_version", "tools", "mcp_servers", "agents", "skills", "plugins"];

/// A call that started a sub-agent.
#[derive(Default)]
pub struct Task {
    pub prompt: Option<String>,
    pub agent: Option<String>,
    pub reply: Option<String>,
    pub error: Option<String>,
}

pub struct Thread {
    /// Its run has only settings, fields and unknown parts, until [`Self::finish`].
    pub record: Record,
    pub line: u64,
    pub is_side: bool,
    pub messages: Vec<Message>,
    /// By the id of the call.
    pub tasks: HashMap<String, Task>,
    agent: Option<String>,
    has_spoken: bool,
    is_stream: bool,
    /// The id of the model's last turn, and its place in `messages`.
    turn: Option<(Option<String>, usize)>,
    /// The places of the turns that were logged only before their end, when their output was not yet counted.
    uncounted: HashSet<usize>,
    /// When the last line was written, and when the last turn began.
    clock: Option<f64>,
    turn_began: Option<f64>,
    /// How the run ends if the model says no more.
    broken_off: Option<(Ending, String)>,
    /// How many of its turns a summary has replaced.
    compacted_turns: usize,
    results: Results,
}

impl Thread {
    pub fn new(item: &Item) -> Self {
        Self {
            record: Record::new(EntryKind::Log, Run::default(), item, String::new()),
            line: item.line,
            is_side: false,
            messages: Vec::new(),
            tasks: HashMap::new(),
            agent: None,
            has_spoken: false,
            is_stream: false,
            turn: None,
            uncounted: HashSet::new(),
            clock: None,
            turn_began: None,
            broken_off: None,
            compacted_turns: 0,
            results: Results::default(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.messages.is_empty() && self.broken_off.is_none() && self.results.is_empty()
    }

    pub fn prompt(&self) -> Option<&str> {
        self.messages.first().filter(|first| first.role == Role::User).map(|first| first.text.as_str())
    }

    /// Claude Code started it for its own ends, such as to shorten the history.
    pub fn is_housekeeping(&self) -> bool {
        let is_named =
            |id: &String| ["acompact", "aprompt_suggestion"].iter().any(|name| id.starts_with(name));
        self.is_side && (self.agent.as_ref().is_some_and(is_named) || self.prompt() == Some("Warmup"))
    }

    pub fn push(&mut self, item: &Item, line: &Object) {
        self.record.body.end = item.range.end;
        // The id is made from the lines up to the first message.
        if !self.has_spoken {
            self.record.identity += &item.row().identity();
            self.agent = self.agent.take().or_else(|| line.string(&["agentId"]));
        }
        self.is_stream |= line.has("session_id") && !line.has("sessionId");
        let run = &mut self.record.run;
        if let Some(version) = line.string(&["version"]) {
            run.fields.entry(FIELDS[0].into()).or_insert(version);
        }
        let (data, attachment) = (line.object("data"), line.object("attachment"));
        match line.text("type").unwrap_or_default().as_str() {
            "assistant" => self.push_turn(item, line),
            "user" => self.push_heard(line),
            "result" => self.results.push(line),
            "system" if line.says("subtype", "init") => read_setup(line, run),
            "system" if line.says("subtype", "compact_boundary") => {
                // A partial compaction keeps some turns.
                let about = line
                    .first(&["compactMetadata", "compact_metadata"])
                    .map(Json::object)
                    .unwrap_or_default();
                if !about.0.iter().any(|(name, _)| name.starts_with("preserved")) {
                    self.compacted_turns = self.messages.iter().filter(|it| it.role == Role::Model).count();
                }
            }
            "progress" if data.says("type", "agent_progress") => {
                let task = line.text("parentToolUseID").map(|call| self.tasks.entry(call).or_default());
                task.into_iter()
                    .for_each(|task| task.agent = data.string(&["agentId"]).or(task.agent.take()));
            }
            // What the user typed while the model worked.
            "attachment" if attachment.says("type", "queued_command") => {
                let mut message = Message::default();
                attachment.get("prompt").into_iter().for_each(|words| message.add_content(words));
                self.messages.push(message);
            }
            _ => run.unknown_parts.extend(lines::unknown(line)),
        }
    }

    /// Each block of a reply has a line of its own, and results may come between them.
    fn push_turn(&mut self, item: &Item, line: &Object) {
        let reply = line.object("message");
        let mut message = Message { role: Role::Model, ..Message::read(&reply) };
        self.has_spoken = true;
        let has_failed = line.is_true("isApiErrorMessage") || line.get("error").is_some();
        // Claude Code's own words stand in for a reply that did not come.
        if reply.says("model", "<synthetic>") {
            if has_failed {
                self.broken_off = Some((Ending::Error, message.text.clone()));
                self.messages
                    .extend(self.turn.is_some().then(|| Message::saying(Role::System, message.text)));
            }
            return;
        }
        self.broken_off = None;
        if let Some(model) = reply.string(&["model"]) {
            self.record.run.settings.offer(settings::MODEL, model, Basis::Log);
        }
        for block in reply.items("content").map(Json::object) {
            if let Some(call) =
                block.text("id").filter(|_| AGENT_TOOLS.iter().any(|it| block.says("name", it)))
            {
                self.tasks.entry(call).or_default().prompt = block.object("input").string(&["prompt"]);
            }
        }
        message.step.stop = message.step.stop.or(line.is_true("aborted").then_some(Stop::Interrupted));
        let id = reply.string(&["id"]);
        match self.turn.as_ref().filter(|(last, _)| id.is_some() && *last == id) {
            Some((_, at)) => {
                let turn = &mut self.messages[*at];
                // Every line repeats the turn's usage, as far as it had got.
                let output = |message: &Message| message.step.usage.map(|usage| usage.output);
                if output(&message) > output(turn) {
                    turn.step.usage = None;
                }
                turn.absorb(message);
            }
            None => {
                message.step.record = Some(item.range.clone());
                message.step.prompt_loss = (self.compacted_turns > 0)
                    .then_some(PromptLoss { steps: 0..self.compacted_turns, question: false });
                self.uncounted.insert(self.messages.len());
                (self.turn, self.turn_began) = (Some((id, self.messages.len())), self.clock);
                self.messages.push(message);
            }
        }
        if let Some((_, at)) = self.turn.as_ref().filter(|_| reply.get("stop_reason").is_some()) {
            self.uncounted.remove(at);
        }
        self.note_time(line, true);
    }

    fn push_heard(&mut self, line: &Object) {
        let mut message = Message::read(&line.object("message"));
        self.has_spoken = true;
        let about = line.first(&["toolUseResult", "tool_use_result"]).map(Json::object).unwrap_or_default();
        for result in &message.results {
            let Some(task) = result.id.as_ref().and_then(|call| self.tasks.get_mut(call)) else { continue };
            task.agent = about.string(&["agentId"]).or(task.agent.take());
            task.error.clone_from(&result.error);
            // A sub-agent in the background has only been started.
            let is_over = about.get("status").is_none() || about.says("status", "completed");
            task.reply = Some(result.text.clone()).filter(|_| is_over && result.error.is_none());
        }
        if message.text.starts_with(INTERRUPTION) {
            self.broken_off = Some((Ending::Cancelled, "The user interrupted it.".into()));
        }
        // A command that Claude Code carries out itself, such as `/model`, is no part of the question.
        let is_local = message.text.starts_with("<local-command-");
        if let Some(command) =
            self.messages.last_mut().filter(|it| is_local && it.text.starts_with("<command-"))
        {
            command.role = Role::System;
        }
        if is_local || line.is_true("isMeta") || line.is_true("isSynthetic") {
            message.role = Role::System;
        }
        self.note_time(line, !message.results.is_empty());
        self.messages.push(message);
    }

    /// A step lasts from the line before its first until its last result, so the user's pauses are in none.
    fn note_time(&mut self, line: &Object, is_of_the_step: bool) {
        let timestamp = line.string(&["timestamp"]);
        self.clock = timestamp.as_deref().and_then(clock);
        if let Some((_, at)) = self.turn.as_ref().filter(|_| is_of_the_step && self.clock.is_some()) {
            let step = &mut self.messages[*at].step;
            let seconds = self.clock.zip(self.turn_began).map(|(end, start)| end - start);
            (step.timestamp, step.clock, step.seconds) =
                (timestamp, self.clock, seconds.filter(|it| *it >= 0.0));
        }
    }

    pub fn finish(self) -> Record {
        let (mut run, known) = (build(self.messages), &self.record.run);
        (run.settings, run.fields) = (known.settings.clone(), known.fields.clone());
        run.settings.offer(settings::FRAMEWORK, "claude-code", Basis::Log);
        run.unknown_parts.extend(known.unknown_parts.iter().cloned());
        // Neither kind of log has the system prompt, or the model calls that a command makes.
        run.recorded = Recorded { prompts: false, ..Recorded::MESSAGES };
        if let Some((ending, detail)) = self.broken_off {
            (run.ending, run.ending_detail) = (ending, Some(detail));
        }
        // A stream's own thread has the results that count its sub-agents' tokens.
        run.is_undercounted = !(self.uncounted.is_empty() || (self.is_stream && self.is_side));
        if self.is_stream && !self.is_side {
            self.results.apply(&mut run);
        }
        Record { run, ..self.record }
    }
}

fn read_setup(line: &Object, run: &mut Run) {
    if let Some(model) = line.string(&["model"]) {
        run.settings.offer(settings::MODEL, model.trim_end_matches("[1m]"), Basis::Log);
    }
    for (name, setting) in SETTINGS {
        line.string(&[name])
            .into_iter()
            .for_each(|value| run.settings.offer(setting, clip(&value, 200), Basis::Log));
    }
    for name in FIELDS {
        let named = |value: Json| value.object().string(&["name"]).unwrap_or_else(|| value.text());
        let text =
            line.string(&[name]).unwrap_or_else(|| Vec::from_iter(line.items(name).map(named)).join(", "));
        run.fields.extend((!text.is_empty()).then(|| (name.into(), clip(&text, MAX_FIELD_CHARS))));
    }
}
