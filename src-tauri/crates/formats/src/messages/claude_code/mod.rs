//! Claude Code: what `--output-format stream-json` prints, and the transcripts that it keeps of its sessions.

mod lines;
mod result;
mod thread;

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow::{self, Continue};

use fathom_trace::{Ending, Run, SubCall};

use crate::agents::{call_holding, spanning};
use crate::item::Item;
use crate::json::Object;
use crate::limits::{MAX_LEVEL, too_deep};
use crate::record::{Format, Reader, Record, Sink};
use thread::{Task, Thread};

pub const CLAUDE_CODE: Format = Format("Claude Code session");

pub fn recognise(item: &Item) -> Option<Box<dyn Reader>> {
    lines::is_telling(item.object()?).then(|| Box::new(ClaudeCode::default()) as _)
}

/// Whose lines a thread holds.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Owner {
    Session(String),
    /// A stream names a sub-agent by the call that started it.
    Call(String),
    /// A transcript names one by an id, or at first only chained its lines.
    Agent(String),
}

#[derive(Default)]
struct ClaudeCode {
    /// Each is taken when it becomes a run.
    threads: Vec<Option<Thread>>,
    numbers: HashMap<Owner, usize>,
    /// The thread of each line, by the line's id.
    thread_of: HashMap<String, usize>,
    /// The thread to which a line that names none belongs.
    latest: Option<usize>,
    /// The first thread of the current file, until a line names it.
    nameless: Option<usize>,
    was_cut: bool,
}

impl Reader for ClaudeCode {
    fn format(&self) -> Format {
        CLAUDE_CODE
    }

    fn push(&mut self, item: &Item, sink: &mut dyn Sink) -> ControlFlow<()> {
        let Some(line) = item.object().filter(|line| line.has("type")) else {
            sink.problem(
                item.line,
                "it is not a line of Claude Code’s, as the others in this file are".into(),
            );
            return Continue(());
        };
        let number = self.number_for(item, line);
        // A session that is resumed may write its earlier lines again.
        let before = line.string(&["uuid"]).and_then(|id| self.thread_of.insert(id, number));
        if let Some(thread) = self.threads[number].as_mut().filter(|_| before != Some(number)) {
            thread.push(item, line);
        }
        Continue(())
    }

    fn begin_file(&mut self, _name: &str) {
        (self.latest, self.nameless) = (None, None);
    }

    fn finish(&mut self, sink: &mut dyn Sink) -> ControlFlow<()> {
        let numbers = 0..self.threads.len();
        let is_side = |number: &usize| self.threads[*number].as_ref().is_some_and(|thread| thread.is_side);
        let (sides, sessions): (Vec<_>, Vec<_>) = numbers.partition(is_side);
        let mut links = Links::of(self, &sides);
        let has_session = sessions.iter().flat_map(|at| &self.threads[*at]).any(|thread| !thread.is_empty());
        // A sub-agent that no call in the text started stands alone.
        for number in sessions.into_iter().chain(sides) {
            let is_wanted =
                |thread: &Thread| !(thread.is_empty() || (has_session && thread.is_housekeeping()));
            let Some(line) = self.threads[number].as_ref().filter(|it| is_wanted(it)).map(|it| it.line)
            else {
                continue;
            };
            let record = self.record(number, &mut links, 0);
            if std::mem::take(&mut self.was_cut) {
                sink.problem(line, too_deep());
            }
            record.map_or(Continue(()), |record| sink.record(record))?;
        }
        Continue(())
    }
}

/// The sub-agents that no result names, by what they were asked, the earliest last.
struct Links(HashMap<String, Vec<usize>>);

impl Links {
    fn of(reader: &ClaudeCode, sides: &[usize]) -> Self {
        let tasks = reader.threads.iter().flatten().flat_map(|thread| &thread.tasks);
        let named: HashSet<_> = tasks.filter_map(|(call, task)| reader.named(call, task)).collect();
        let mut by_prompt: HashMap<_, Vec<_>> = HashMap::new();
        for number in sides.iter().rev().filter(|number| !named.contains(number)) {
            if let Some(prompt) = reader.threads[*number].as_ref().and_then(Thread::prompt) {
                by_prompt.entry(prompt.to_owned()).or_default().push(*number);
            }
        }
        Self(by_prompt)
    }
}

impl ClaudeCode {
    fn number_for(&mut self, item: &Item, line: &Object) -> usize {
        let is_side = line.is_true("isSidechain");
        let agent = line.string(&["agentId"]).filter(|_| is_side);
        let chained = line.string(&["parentUuid"]).and_then(|parent| self.thread_of.get(&parent).copied());
        let is_of_a_side = |at: &usize| self.threads[*at].as_ref().is_some_and(|thread| thread.is_side);
        if let Some(number) = chained.filter(|at| is_side && agent.is_none() && is_of_a_side(at)) {
            return number;
        }
        let owner = (line.string(&["parent_tool_use_id"]).map(Owner::Call))
            .or_else(|| agent.or_else(|| line.string(&["uuid"])).filter(|_| is_side).map(Owner::Agent))
            .or_else(|| line.string(&["session_id", "sessionId"]).map(Owner::Session));
        let known = match &owner {
            Some(owner) => self.numbers.get(owner).copied().or_else(|| self.nameless.take()),
            None => self.latest,
        };
        let number = known.unwrap_or_else(|| {
            self.threads.push(Some(Thread::new(item)));
            self.threads.len() - 1
        });
        match owner {
            Some(owner) => {
                let is_side = !matches!(owner, Owner::Session(_));
                self.threads[number].iter_mut().for_each(|thread| thread.is_side = is_side);
                self.latest = self.latest.filter(|_| is_side).or(Some(number));
                self.numbers.insert(owner, number);
            }
            None if known.is_none() => (self.latest, self.nameless) = (Some(number), Some(number)),
            None => {}
        }
        number
    }

    /// The thread that the log itself ties to a call.
    fn named(&self, call: &str, task: &Task) -> Option<usize> {
        let owners = [Owner::Call(call.into())].into_iter().chain(task.agent.clone().map(Owner::Agent));
        owners.into_iter().find_map(|owner| self.numbers.get(&owner).copied())
    }

    fn record(&mut self, number: usize, links: &mut Links, level: usize) -> Option<Record> {
        let mut thread = self.threads[number].take()?;
        let (mut body, mut tasks) = (thread.record.body.clone(), std::mem::take(&mut thread.tasks));
        for call in thread.messages.iter_mut().flat_map(|message| &mut message.calls) {
            let Some(id) = &call.id else { continue };
            let task = tasks.remove(id).unwrap_or_default();
            let by_prompt = || links.0.get_mut(task.prompt.as_ref()?)?.pop();
            let child = self.named(id, &task).or_else(by_prompt);
            self.was_cut |= child.is_some() && level >= MAX_LEVEL;
            let child = child.filter(|_| level < MAX_LEVEL).and_then(|at| self.record(at, links, level + 1));
            body = child.iter().fold(body, |body, child| spanning(&body, &child.body));
            call.helper = sub_call(task, child.map(|child| child.run));
        }
        Some(Record { body, ..thread.finish() })
    }
}

/// `nested` is the sub-agent's own run, where the log has it.
fn sub_call(task: Task, nested: Option<Run>) -> Option<SubCall> {
    let Some(mut nested) = nested.filter(|run| !run.steps.is_empty()) else {
        // A call that failed may never have reached a model.
        let prompt = task.prompt.filter(|_| task.error.is_none())?;
        return Some(SubCall { prompt, response: task.reply.unwrap_or_default(), ..SubCall::default() });
    };
    // A stream leaves out a sub-agent's prompt and last words, which the call and its result hold.
    nested.sample.question = nested.sample.question.or(task.prompt);
    if nested.ending == Ending::Incomplete && task.reply.is_some() {
        (nested.answer, nested.ending) = (task.reply, Ending::Answered);
    }
    let prompt = nested.sample.question.clone().unwrap_or_default();
    Some(SubCall { error: task.error, ..call_holding(prompt, nested) })
}
