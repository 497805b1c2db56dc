//! Logs that list their agents side by side, each naming its parent, as trees of runs.

use std::collections::HashMap;
use std::ops::Range;

use fathom_trace::{Basis, Cell, Ending, EntryKind, Harness, Recorded, Run, Step, SubCall, settings};

use crate::item::Item;
use crate::limits::{MAX_LEVEL, too_deep};
use crate::record::{Record, Sink};

/// A run of another RLM framework, with no steps yet.
pub fn repl_run(framework: &str) -> Run {
    let mut run = Run { harness: Harness::OtherRepl, recorded: Recorded::REPL, ..Run::default() };
    run.settings.offer(settings::METHOD, "rlm", Basis::Log);
    run.settings.offer(settings::FRAMEWORK, framework, Basis::Log);
    run
}

/// Ends the run on `answer`, which its last step handed in.
pub fn hand_in(run: &mut Run, answer: String) {
    if let Some(last) = run.steps.last_mut() {
        last.answer = Some(answer.clone());
    }
    (run.answer, run.ending) = (Some(answer), Ending::Answered);
}

pub struct Agent {
    /// Its `body` spans the agent's own lines.
    pub record: Record,
    pub line: u64,
    /// What its parent sent it.
    pub prompt: String,
    /// Its parent's id, and the index of the step that started it.
    pub parent: Option<(String, usize)>,
}

#[derive(Default)]
pub struct Agents {
    all: Vec<Agent>,
    numbers: HashMap<String, usize>,
}

impl Agents {
    /// The agent that `item` tells of, which is made if it is new.
    pub fn seen_in(&mut self, item: &Item, id: &str, framework: &str) -> &mut Agent {
        let number = *self.numbers.entry(id.into()).or_insert(self.all.len());
        if number == self.all.len() {
            let record = Record::new(EntryKind::Log, repl_run(framework), item, format!("{framework}\0{id}"));
            self.all.push(Agent { record, line: item.line, prompt: String::new(), parent: None });
        }
        let agent = &mut self.all[number];
        agent.record.body.end = item.range.end;
        agent
    }

    pub fn add(&mut self, id: String, agent: Agent) {
        self.numbers.insert(id, self.all.len());
        self.all.push(agent);
    }

    pub fn get(&mut self, id: &str) -> Option<&mut Agent> {
        self.numbers.get(id).map(|number| &mut self.all[*number])
    }

    /// A record for each agent whose parent is not in the log, with the others nested in it.
    pub fn into_records(self, sink: &mut dyn Sink) -> Vec<Record> {
        let (mut roots, mut children) = (Vec::new(), vec![Vec::new(); self.all.len()]);
        for (number, agent) in self.all.iter().enumerate() {
            match agent.parent.as_ref().map(|(parent, _)| self.numbers.get(parent)) {
                Some(Some(parent)) => children[*parent].push(number),
                Some(None) => {
                    sink.problem(
                        agent.line,
                        "an agent's parent is not in the log, so it stands alone".into(),
                    );
                    roots.push(number);
                }
                None => roots.push(number),
            }
        }
        let mut tree = Tree { agents: self.all.into_iter().map(Some).collect(), children, was_cut: false };
        let records = roots.into_iter().filter_map(|root| Some(tree.take(root, 0)?.record)).collect();
        if let Some(left) = tree.agents.iter().flatten().next() {
            let in_a_circle = || "some agents name one another as parents, and are left out".into();
            sink.problem(left.line, if tree.was_cut { too_deep() } else { in_a_circle() });
        }
        records
    }
}

struct Tree {
    agents: Vec<Option<Agent>>,
    children: Vec<Vec<usize>>,
    was_cut: bool,
}

impl Tree {
    fn take(&mut self, number: usize, level: usize) -> Option<Agent> {
        if level > MAX_LEVEL {
            self.was_cut = true;
            return None;
        }
        let mut agent = self.agents[number].take()?;
        for child in std::mem::take(&mut self.children[number]) {
            let Some(child) = self.take(child, level + 1) else { continue };
            agent.record.body = spanning(&agent.record.body, &child.record.body);
            let step = child.parent.as_ref().map_or(0, |(_, step)| *step);
            adopt(&mut agent.record.run, step, call_holding(child.prompt, child.record.run));
        }
        Some(agent)
    }
}

pub fn spanning(a: &Range<u64>, b: &Range<u64>) -> Range<u64> {
    a.start.min(b.start)..a.end.max(b.end)
}

pub fn call_holding(prompt: String, mut nested: Run) -> SubCall {
    nested.steps.iter_mut().for_each(|step| step.record = None);
    SubCall {
        model: nested.settings.value(settings::MODEL).map(Into::into),
        prompt,
        response: nested.answer.clone().unwrap_or_default(),
        seconds: nested.seconds,
        nested: Some(Box::new(nested)),
        ..SubCall::default()
    }
}

/// Gives the call to the step at `index`, or to a step that stands in for it if the log lacks it.
pub fn adopt(run: &mut Run, index: usize, call: SubCall) {
    if index >= run.steps.len() && !run.steps.last().is_some_and(|last| last.is_missing) {
        run.steps.push(Step { is_missing: true, ..Step::default() });
    }
    let index = index.min(run.steps.len() - 1);
    let cells = &mut run.steps[index].cells;
    match cells.last_mut() {
        Some(cell) => cell.calls.push(call),
        None => cells.push(Cell { calls: vec![call], output_is_missing: true, ..Cell::default() }),
    }
}

/// Standard output and error of a REPL that logs them as one text, split where `marks` first occur.
pub fn split_error(output: &str, marks: &[&str]) -> (String, String) {
    let at_line_start = |mark: &&str| {
        output.match_indices(*mark).map(|(at, _)| at).find(|at| *at == 0 || output[..*at].ends_with('\n'))
    };
    let (stdout, stderr) = output.split_at(marks.iter().find_map(at_line_start).unwrap_or(0));
    (if stdout.trim().is_empty() { "" } else { stdout }.into(), stderr.into())
}
