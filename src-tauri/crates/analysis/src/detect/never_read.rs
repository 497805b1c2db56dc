//! Answers that cannot rest on the input.

use std::collections::HashSet;

use fathom_trace::text::counted;
use fathom_trace::{Cell, Step};

use super::lookup::has_word;
use super::{Detection, Detector, Role, Subject};
use crate::action::failure;
use crate::code::CellCode;
use crate::reply;
use crate::traceback::exception;

pub(super) const DETECTOR: Detector = Detector {
    code: "never-read",
    role: Role::Work,
    rule: "It answers although nothing of the context, and nothing computed from it, \
        was printed for it, sent to a helper or handed in.",
    find,
};

/// Texts that share this many bytes in a row have not done so by chance.
const SHARED_BYTES: usize = 32;
/// Longer output is the input being shown, which may hold the answer by chance.
const LONGEST_RESULT: usize = 300;

pub(super) fn find(subject: &Subject) -> Option<Detection> {
    let answer = subject.answer()?;
    let (last, earlier) = subject.run.steps.split_last()?;
    if subject.is_plain()
        || needs_no_reading(subject)
        || context_flows_out(subject)
        || is_shown(subject, earlier)
    {
        return None;
    }
    let with_code: Vec<_> = subject.run.steps.iter().filter(|step| !step.cells.is_empty()).collect();
    let has_printed = |step: &Step| step.cells.iter().any(|cell| !cell.stdout.trim().is_empty());
    let code_steps = counted(with_code.len(), "code step");
    let evidence = if with_code.is_empty() {
        "It answered without running any code, so no model saw the context.".to_owned()
    } else if with_code.iter().all(|step| failure(step).is_some()) {
        format!(
            "It answered with no code having worked ({code_steps}, all failed), and no model saw the context."
        )
    } else if has_printed(last) && !earlier.iter().any(has_printed) {
        "It answered in the same step as its first output, before it could see any of the context.".to_owned()
    } else {
        format!(
            "In {code_steps}, none of the context’s text was printed for it or sent to a helper before it answered."
        )
    };
    Some(subject.in_answer(answer, evidence))
}

/// There is no input, or the question holds all of it.
fn needs_no_reading(subject: &Subject) -> bool {
    let question = subject.run.sample.question.as_deref().unwrap_or_default();
    match subject.context().map(str::trim) {
        Some(context) => context.len() <= question.len() && question.contains(context),
        None => subject.run.sample.context_size.as_ref().is_some_and(|size| size.chars == 0),
    }
}

/// Follows the context through variables. A count or a match is knowledge of the input, though it shares no text.
fn context_flows_out(subject: &Subject) -> bool {
    let mut derived: HashSet<&str> = HashSet::new();
    for (step, index, code) in subject.code().cells() {
        let step = &subject.run.steps[step];
        let cell = &step.cells[index];
        if !code.uses_context()
            && !code.is_partly_read
            && !code.reads.iter().any(|name| derived.contains(&**name))
        {
            continue;
        }
        // What the answering step prints comes too late to be seen.
        let is_seen = step.answer.is_none() && !cell.stdout.trim().is_empty();
        let has_worked = exception(&cell.stderr).is_none();
        let hands_in = has_worked && code.hand_in.is_some();
        if is_seen || hands_in || yields_the_answer(subject, cell) || !cell.calls.is_empty() {
            return true;
        }
        if has_worked {
            derived.extend(names_set(cell, code));
        }
    }
    reply::handed_in_name(subject.run).is_some_and(|name| derived.contains(name))
}

/// However it was handed in, an answer that code on the context came up with rests on the context.
fn yields_the_answer(subject: &Subject, cell: &Cell) -> bool {
    let is_last_line =
        |answer| cell.stdout.trim_end().lines().next_back().is_some_and(|it| has_word(it, answer));
    let is_result = |answer| is_last_line(answer) || cell.changed.iter().any(|set| set.value == answer);
    let printed = cell.stdout.trim();
    let is_input =
        subject.context().is_some_and(|context| printed.len() >= SHARED_BYTES && context.contains(printed));
    let is_worked_out = printed.len() <= LONGEST_RESULT && !is_input;
    subject.answer().is_some_and(|answer| is_worked_out && !has_word(&cell.code, answer) && is_result(answer))
}

fn names_set<'a>(cell: &'a Cell, code: &'a CellCode) -> impl Iterator<Item = &'a str> {
    let logged = cell.changed.iter().map(|variable| &variable.name);
    logged.chain(code.assignments.iter().map(|set| &set.name)).chain(&code.definitions).map(String::as_str)
}

/// Code can reach the input by another road, such as a file. With no context to compare, any output may be it.
fn is_shown(subject: &Subject, earlier: &[Step]) -> bool {
    let cells = || earlier.iter().flat_map(|step| &step.cells);
    let prompts = subject.cells().flat_map(|cell| &cell.calls).map(|call| call.prompt.as_str());
    let mut shown = cells().map(|cell| cell.stdout.as_str()).chain(prompts);
    match subject.context() {
        Some(context) => {
            let shown: String = shown.chain(cells().map(|cell| cell.stderr.as_str())).collect();
            share_text(context.trim().as_bytes(), shown.as_bytes())
        }
        None => shown.any(|text| !text.trim().is_empty()),
    }
}

/// Only the shorter text is read byte by byte.
fn share_text(context: &[u8], shown: &[u8]) -> bool {
    let (shorter, longer) = if shown.len() < context.len() { (shown, context) } else { (context, shown) };
    if context.len() < 2 * SHARED_BYTES {
        return memchr::memmem::find(shown, context).is_some();
    }
    if shorter.len() < SHARED_BYTES {
        return false;
    }
    let blocks: HashSet<&[u8]> = longer.chunks_exact(SHARED_BYTES).collect();
    shorter.windows(SHARED_BYTES).any(|window| blocks.contains(window))
}
