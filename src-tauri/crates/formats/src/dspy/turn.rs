//! One entry of a trajectory, and what the entries show of how a run ended.

use std::ops::Range;
use std::sync::LazyLock;

use fathom_trace::text::pattern;
use fathom_trace::{Basis, Cell, Ending, Run, Step, asks_a_model, settings};
use regex::Regex;

use super::literal;
use crate::agents::{hand_in, split_error};
use crate::json::{Json, Object};
use crate::table::columns::{self, is_among};

const NO_OUTPUT: &str = "(no output - did you forget to print?)";
const ERROR_MARKS: [&str; 2] = ["[Error] ", "[Type Error] "];
const SUBMITTED: &str = "FINAL: ";
const DEFAULT_OUTPUT_CHARS: usize = 10_000;

/// A signature's output fields, by name.
pub type Outputs = Vec<(String, String)>;

/// DSPy runs one block in a turn, and writes its errors into the output.
pub fn is_turn(object: &Object) -> bool {
    is_like_a_turn(object) && !object.get("code").is_some_and(Json::is_array) && !object.has("error")
}

pub fn is_like_a_turn(object: &Object) -> bool {
    ["reasoning", "code", "output"].iter().all(|name| object.has(name))
}

pub fn add(run: &mut Run, turn: &Object, at: Range<u64>) {
    let logged = turn.text("output");
    let output = logged.as_deref().filter(|output| *output != NO_OUTPUT).unwrap_or_default();
    let is_marked =
        ERROR_MARKS.iter().any(|mark| output.starts_with(mark) || output.contains(&format!("\n{mark}")));
    let (stdout, stderr) =
        if is_marked { split_error(output, &ERROR_MARKS) } else { (output.into(), String::new()) };
    let cell = |code: String| Cell {
        code: unfenced(&code).into(),
        stdout,
        // The exception's name then begins its line, as in a traceback.
        stderr: stderr.strip_prefix(ERROR_MARKS[0]).unwrap_or(&stderr).into(),
        output_is_missing: logged.is_none(),
        calls_are_missing: asks_a_model(&code),
        ..Cell::default()
    };
    let cells = Vec::from_iter(turn.string(&["code"]).map(cell));
    if let Some(limit) = turn.whole("max_output_chars") {
        run.settings.offer(settings::MAX_OUTPUT_CHARS, limit, Basis::Log);
    }
    // A submit ends the run, so the step before only printed such a line.
    if let Some(before) = run.steps.last_mut() {
        (before.answer, run.answer, run.ending) = (None, None, Ending::Incomplete);
    }
    run.steps.push(Step {
        message: turn.text("reasoning").unwrap_or_default(),
        feedback: Some(output.to_owned()).filter(|output| cells.is_empty() && !output.is_empty()),
        cells,
        record: Some(at),
        ..Step::default()
    });
    if let Some(printed) = output.strip_prefix(SUBMITTED) {
        let outputs = literal::members(printed).unwrap_or_default();
        hand_in(run, answer_among(&outputs).map_or(printed, |(_, answer)| answer).into());
    }
}

/// DSPy logs whole outputs and no prompts, and shows its model the two ends of a long output. Other runs stay as they are.
pub fn estimate_cuts(run: &mut Run) {
    if run.settings.value(settings::FRAMEWORK) != Some("dspy") || run.recorded.prompts {
        return;
    }
    let limit =
        run.settings.number(settings::MAX_OUTPUT_CHARS).map_or(DEFAULT_OUTPUT_CHARS, |it| it as usize);
    for index in 0..run.steps.len() {
        let limit = if run.reads_output_of(index) { limit } else { usize::MAX };
        run.steps[index].cells.iter_mut().for_each(|cell| cell.estimate_cut(limit / 2, limit.div_ceil(2)));
    }
}

/// What its last step submitted.
pub fn submitted(run: &Run) -> Option<Outputs> {
    literal::members(run.steps.last()?.cells.last()?.stdout.strip_prefix(SUBMITTED)?)
}

/// The only output, or the one that is named as the answer.
pub fn answer_among(outputs: &Outputs) -> Option<&(String, String)> {
    let named = |names| outputs.iter().find(|(name, _)| is_among(name, names));
    let only = outputs.first().filter(|_| outputs.len() == 1);
    only.or_else(|| named("answer final_answer")).or_else(|| named(columns::ANSWER))
}

/// Ends the run on an answer that was saved beside its steps. DSPy extracts one if the steps run out with no submit.
pub fn end_on(run: &mut Run, answer: String) {
    static SUBMIT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?im)^(?:[^#\s].*;\s*)?(?:submit|final|final_var|final_answer|done)\s*\(")
    });
    let last = run.steps.last().and_then(|step| step.cells.last());
    if run.answer.is_some() || last.is_some_and(|cell| cell.stderr.is_empty() && SUBMIT.is_match(&cell.code))
    {
        return hand_in(run, answer);
    }
    let has_steps_left =
        run.settings.number(settings::MAX_STEPS).is_some_and(|cap| run.steps.len() < cap as usize);
    if has_steps_left || last.is_none_or(|cell| cell.output_is_missing) {
        (run.answer, run.ending, run.recorded.submit) = (Some(answer), Ending::Answered, false);
    } else {
        force(run, Some(answer));
    }
}

pub fn force(run: &mut Run, answer: Option<String>) {
    run.steps.iter_mut().for_each(|step| step.answer = None);
    (run.answer, run.ending) = (answer, Ending::Forced);
}

/// What is fixed once the first step is written.
pub fn identity(about: &str, run: &Run) -> String {
    let first = run.steps.first();
    let code = first.and_then(|step| step.cells.first()).map_or("", |cell| &cell.code);
    format!("dspy\0{about}\0{}\0{code}", first.map_or("", |step| &step.message))
}

fn unfenced(code: &str) -> &str {
    let Some((_, body)) = code.trim().strip_prefix("```").and_then(|rest| rest.split_once('\n')) else {
        return code;
    };
    body.strip_suffix("```").unwrap_or(body).trim_end()
}
