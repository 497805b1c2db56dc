//! One node of an agent: its task, a turn of the model, or what came of that turn.

use std::ops::Range;

use fathom_trace::text::one_line;
use fathom_trace::{Basis, Cell, Context, Ending, Run, Step, asks_a_model, settings, thinking};

use super::NODE_TYPES;
use crate::agents::{Agent, hand_in, split_error};
use crate::arguments;
use crate::clock::clock;
use crate::json::Object;
use crate::messages::append;
use crate::rlm::question_in;
use crate::table::columns::is_among;

const NO_OUTPUT: &str = "(no output)";
/// How the result begins that the engine writes in an agent's place.
pub const OVER_BUDGET: &str = "[budget exceeded";

/// Later versions keep most of a node under `payload` and `metadata`.
pub fn flattened<'a>(node: &Object<'a>) -> Object<'a> {
    Object([node.0.clone(), node.object("payload").0, node.object("metadata").0].concat())
}

pub fn read(node: &Object, at: Range<u64>, agent: &mut Agent) {
    let kind = node.text("type").unwrap_or_default();
    let run = &mut agent.record.run;
    run.recorded.nesting = true;
    match kind.as_str() {
        "llm_output" | "action" => {
            if run.steps.is_empty() {
                let ids = ["agent_id", "id"].map(|name| node.text(name).unwrap_or_default());
                agent.record.identity = format!("rlmflow\0{}", ids.join("\0"));
            }
            // `default` is the key of a client, and names no model.
            if let Some(model) = node.string(&["model"]).filter(|model| model != "default") {
                run.settings.offer(settings::MODEL, model, Basis::Log);
            }
            // Past the cap, every turn is told to hand in an answer.
            let forced =
                run.settings.number(settings::MAX_STEPS).is_some_and(|cap| run.steps.len() >= cap as usize);
            run.steps.push(Step { record: Some(at), forced, ..step(node) });
        }
        _ if kind == "agent_start" || kind.ends_with("query") => match run.steps.last_mut() {
            Some(last) => {
                let told = node.string(&["content"]);
                told.into_iter().for_each(|it| append(last.feedback.get_or_insert_default(), &it, "\n\n"));
            }
            None if run.sample.question.is_some() => {}
            None => read_about(node, agent),
        },
        _ if kind.ends_with("_action") => {}
        _ => {
            if !is_among(&kind, NODE_TYPES) && kind != "repl_dead" {
                run.unknown_parts.insert(format!("node of type “{}”", one_line(&kind, 40)));
            }
            read_outcome(node, &kind, run);
        }
    }
    read_timing(&node.object("timing"), &mut agent.record.run);
}

/// From an agent's own file, or from its first node.
pub fn read_about(about: &Object, agent: &mut Agent) {
    let run = &mut agent.record.run;
    run.recorded.nesting = true;
    let told = || about.string(&["content"]).map(|told| question_in(&told).unwrap_or(told));
    run.sample.question = about.string(&["query"]).or_else(told);
    agent.prompt = run.sample.question.clone().unwrap_or_default();
    let first_prompt = || about.object("system_prompts").0.first().map(|(_, prompt)| prompt.text());
    run.system_prompt = about.string(&["system_prompt"]).or_else(first_prompt);
    if let Some(prompt) = &run.system_prompt {
        run.settings.offer(settings::SYSTEM_PROMPT, fingerprint(prompt), Basis::Log);
    }
    if let Some(inputs) = about.first(&["inputs", "args"]) {
        run.recorded.context = true;
        run.sample.context = match inputs.object().0[..] {
            [] => None,
            [(_, only)] if only.is_string() => Some(Context { text: only.text(), is_json: false }),
            _ => Some(Context { text: inputs.text(), is_json: true }),
        };
    }
    let config = about.object("config");
    let limits: [(_, &[_]); 2] =
        [(settings::DEPTH, &["max_depth"]), (settings::MAX_STEPS, &["max_iterations", "max_iters"])];
    for (setting, names) in limits {
        if let Some(limit) = config.first(names).or(about.first(names)).and_then(|limit| limit.count()) {
            run.settings.offer(setting, limit.to_string(), Basis::Log);
        }
    }
    let idle = "model max_depth max_iterations max_iters max_concurrency system_prompt";
    for (name, value) in config.0.iter().filter(|(name, _)| !is_among(name, idle)) {
        let name = if name == "max_output_length" { settings::MAX_OUTPUT_CHARS } else { name };
        arguments::offer(run, "", name, *value);
    }
}

/// Without the line that states the depth, which is a setting of its own.
fn fingerprint(prompt: &str) -> String {
    let states_depth =
        |line: &&str| line.contains("recursion depth **") || line.starts_with("Baseline mode:");
    settings::fingerprint(&Vec::from_iter(prompt.lines().filter(|line| !states_depth(line))).join("\n"))
}

fn step(node: &Object) -> Step {
    let (thoughts, message) = thinking::split(&node.string(&["reply", "content"]).unwrap_or_default());
    let cell = |code| Cell { code, output_is_missing: true, ..Cell::default() };
    Step {
        thinking: (!thoughts.is_empty()).then(|| thoughts.join("\n\n")),
        message,
        cells: Vec::from_iter(node.string(&["code"]).map(cell)),
        usage: node.usage().or_else(|| node.object("usage").usage()),
        charge: node.object("usage").charge(),
        ..Step::default()
    }
}

/// A cell that waits for children gives its output in several nodes.
fn read_outcome(node: &Object, kind: &str, run: &mut Run) {
    let is_result = matches!(kind, "done_output" | "result");
    let result = node.text("result").unwrap_or_default();
    // An agent that passes on a child's last words has output.
    if is_result && result.starts_with(OVER_BUDGET) && node.string(&["output"]).is_none() {
        return stop_at_budget(run, result);
    }
    let Some(step) = run.steps.last_mut() else { return };
    let is_error = kind.starts_with("error") || kind == "repl_dead";
    // Before there was a payload, `content` was the output with a heading for the model.
    let bare = || node.text("content").filter(|_| node.has("payload") && kind.ends_with("_output"));
    let output = match is_error {
        true => node.string(&["output", "content", "error"]),
        false => node.text("output").or_else(bare),
    };
    match (step.cells.last_mut(), output) {
        (Some(cell), Some(output)) => {
            let (stdout, stderr) =
                if is_error { split_error(&output, &["Traceback "]) } else { (output, String::new()) };
            if !cell.stdout.is_empty() && !cell.stdout.ends_with('\n') {
                cell.stdout.push('\n');
            }
            cell.stdout += if stdout == NO_OUTPUT { "" } else { &stdout };
            cell.calls_are_missing = asks_a_model(&cell.code);
            cell.stderr += &stderr;
            cell.output_is_missing = false;
        }
        (None, _) if is_error => step.feedback = node.string(&["content", "error"]),
        _ => {}
    }
    if is_result {
        let ending = if step.forced { Ending::Forced } else { Ending::Answered };
        hand_in(run, result);
        run.ending = ending;
    }
}

/// The budget is checked before each action, so the last reply's code may never have run.
fn stop_at_budget(run: &mut Run, result: String) {
    if let Some(last) =
        run.steps.last_mut().filter(|last| last.cells.iter().any(|cell| cell.output_is_missing))
    {
        last.cells.clear();
        last.note = Some("The budget ran out before its code was run.".into());
    }
    (run.answer, run.ending, run.ending_detail) = (None, Ending::Budget, Some(result));
}

/// A step lasts from the start of its first node to the end of its last.
fn read_timing(timing: &Object, run: &mut Run) {
    let time = |name| timing.text(name).as_deref().and_then(clock);
    let Some((step, end)) = run.steps.last_mut().zip(time("finished_at")) else { return };
    let Some(more) = step.clock.or(time("started_at")).map(|since| end - since).filter(|it| *it >= 0.0)
    else {
        return;
    };
    (step.clock, step.timestamp) = (Some(end), timing.text("finished_at"));
    *step.seconds.get_or_insert_default() += more;
    *run.seconds.get_or_insert_default() += more;
}
