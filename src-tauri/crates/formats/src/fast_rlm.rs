//! fast-rlm's JSON Lines. Every sub-call is an agent, whose lines come before the step that started it.

use std::collections::HashMap;
use std::ops::ControlFlow::{self, Continue};
use std::sync::LazyLock;

use fathom_trace::text::counted;
use fathom_trace::text::pattern;
use fathom_trace::{Cell, Context, ContextSize, Ending, QuestionSource, Recorded, Run, Step};
use regex::Regex;

use crate::agents::{Agent, Agents, hand_in, split_error};
use crate::clock::clock;
use crate::item::Item;
use crate::json::Object;
use crate::limits::MAX_LEVEL;
use crate::record::{Format, Reader, Sink};

const EVENTS: [&str; 5] = ["execution_result", "code_generated", "final_result", "agent_start", "agent_end"];

const ERROR_MARKS: [&str; 2] = ["Error: ", "FINAL value failed schema validation"];

pub fn recognise(item: &Item) -> Option<Box<dyn Reader>> {
    let object = item.object()?;
    let is_event = EVENTS.iter().any(|event| object.says("event_type", event));
    (is_event && object.has("run_id") && object.has("depth")).then(|| Box::new(FastRlm::default()) as _)
}

#[derive(Default)]
struct FastRlm {
    agents: Agents,
    /// The times of each agent's first and latest lines.
    times: HashMap<String, (f64, f64)>,
}

impl Reader for FastRlm {
    fn format(&self) -> Format {
        Format("fast-rlm log")
    }

    fn push(&mut self, item: &Item, sink: &mut dyn Sink) -> ControlFlow<()> {
        let Some((line, id)) = item.object().and_then(|line| Some((line, line.text("run_id")?))) else {
            sink.problem(item.line, "it is not a fast-rlm event, as the others in this file are".into());
            return Continue(());
        };
        let parent = line.text("parent_run_id").map(|parent| {
            let next_step = self.agents.get(&parent).map_or(0, |parent| parent.record.run.steps.len());
            (parent, next_step)
        });
        let agent = self.agents.seen_in(item, &id, "fast-rlm");
        agent.parent = agent.parent.take().or(parent);
        agent.record.run.recorded = Recorded { sub_calls: true, nesting: true, ..Recorded::REPL };
        let timestamp = line.text("time");
        let now = timestamp.as_deref().and_then(clock);
        let mut seconds = None;
        if let Some(now) = now {
            let (first, latest) = self.times.entry(id.clone()).or_insert((now, now));
            seconds = Some(now - std::mem::replace(latest, now)).filter(|seconds| *seconds > 0.0);
            agent.record.run.seconds = Some(now - *first).filter(|seconds| *seconds > 0.0);
        }
        match (line.text("event_type").unwrap_or_default().as_str(), line.count("step")) {
            ("execution_result", Some(0)) => read_probe(&line.text("output").unwrap_or_default(), agent),
            ("execution_result" | "code_generated", _) => {
                let record = Some(item.range.clone());
                agent.record.run.steps.push(Step { timestamp, clock: now, seconds, record, ..step(line) });
            }
            // Answering `None` is answering.
            ("final_result", _) => {
                hand_in(&mut agent.record.run, line.text("result").unwrap_or("null".into()))
            }
            ("agent_end", _) => end_unanswered(&mut agent.record.run),
            _ => {}
        }
        if let Some(now) = now {
            self.keep_parents_running(id, now);
        }
        Continue(())
    }

    fn finish(&mut self, sink: &mut dyn Sink) -> ControlFlow<()> {
        std::mem::take(&mut self.agents)
            .into_records(sink)
            .into_iter()
            .try_for_each(|record| sink.record(record))
    }
}

impl FastRlm {
    /// An agent that waits for its children writes nothing, and the log may end before it does.
    fn keep_parents_running(&mut self, mut id: String, now: f64) {
        for _ in 0..MAX_LEVEL {
            let Some((parent, _)) = self.agents.get(&id).and_then(|agent| agent.parent.clone()) else {
                return;
            };
            if let Some((agent, (first, _))) = self.agents.get(&parent).zip(self.times.get(&parent)) {
                let run = &mut agent.record.run;
                run.seconds = Some(run.seconds.unwrap_or_default().max(now - first)).filter(|it| *it > 0.0);
            }
            id = parent;
        }
    }
}

/// An agent that ends with no answer was refused before its first step, or has used its last.
fn end_unanswered(run: &mut Run) {
    // The step that answers logs no output, so the answer's own line must have been lost.
    let has_finished = run.steps.last().is_some_and(|last| last.cells.iter().any(|it| it.output_is_missing));
    if run.answer.is_none() && !has_finished && !run.steps.is_empty() {
        (run.ending, run.ending_detail) = (Ending::Budget, Some("It used all its steps.".into()));
    }
}

fn step(line: &Object) -> Step {
    let logged = line.text("output");
    let output = match logged.as_deref() {
        None | Some("[EMPTY OUTPUT]") => "",
        Some(output) => output.strip_prefix("[FULL OUTPUT SHOWN]... ").unwrap_or(output),
    };
    // `hasError` is also set by code that merely prints the word.
    let is_marked = |mark: &&str| output.starts_with(mark) || output.contains(&format!("\n{mark}"));
    let has_failed = line.is_true("hasError") && ERROR_MARKS.iter().any(is_marked);
    let (stdout, stderr) =
        if has_failed { split_error(output, &ERROR_MARKS) } else { (output.into(), String::new()) };
    let time = |name| line.object("timestamps").text(name).as_deref().and_then(clock);
    let seconds = time("execution_end").zip(time("execution_start")).map(|(end, start)| end - start);
    let cell = |code| Cell {
        code,
        stdout,
        stderr,
        seconds: seconds.filter(|seconds| *seconds >= 0.0),
        output_is_missing: logged.is_none(),
        ..Cell::default()
    };
    let usage = line.object("usage");
    Step {
        thinking: line.string(&["reasoning"]),
        cells: Vec::from_iter(line.string(&["code"]).map(cell)),
        usage: usage.usage(),
        charge: usage.charge(),
        ..Step::default()
    }
}

/// Step 0 is no model turn. It prints the input, or the two ends of a long one, and nothing else records it.
fn read_probe(output: &str, agent: &mut Agent) {
    static PROBE: LazyLock<Regex> = LazyLock::new(|| {
        let ends =
            r"First 500 characters of str\(context\):  (?<first>.*)\n---\nLast 500 [^:]*:  (?<last>.*)";
        pattern(&format!(
            r"(?s)Context type:  (?<type>[^\n]*)\nContext length: (?<length>\d+)\n(?:Context:  (?<whole>.*)|{ends})"
        ))
    });
    // Later versions go on to list tools, servers and the session.
    static SEQUEL: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\n---\n(?:Available tools[ :]|MCP: \d|SESSION MODE: )"));
    let output = &output[..SEQUEL.find(output).map_or(output.len(), |sequel| sequel.start())];
    let sample = &mut agent.record.run.sample;
    agent.prompt = output[output.find("Context type: ").unwrap_or(0)..].into();
    if let Some(found) = PROBE.captures(output) {
        let is_text = found["type"].contains("'str'");
        let chars = found["length"].parse::<u64>().ok().filter(|_| is_text);
        sample.context_size = chars.map(|chars| ContextSize { chars, chunks: None });
        agent.prompt = match found.name("whole") {
            Some(whole) => {
                sample.context.insert(Context { text: whole.as_str().into(), is_json: false }).text.clone()
            }
            None => join_ends(&found["first"], &found["last"], chars),
        };
    }
    (sample.question, sample.question_source) = (Some(agent.prompt.clone()), Some(QuestionSource::Input));
}

fn join_ends(first: &str, last: &str, chars: Option<u64>) -> String {
    let shown = first.chars().count() + last.chars().count();
    match chars.map(|chars| chars as usize) {
        Some(chars) if chars <= shown => first.chars().chain(last.chars().skip(shown - chars)).collect(),
        Some(chars) => format!("{first}\n[… {} not logged …]\n{last}", counted(chars - shown, "character")),
        None => format!("{first}\n[… not logged …]\n{last}"),
    }
}
