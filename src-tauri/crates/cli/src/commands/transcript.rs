//! Steps in full. Every line of a log's text stands behind a bar, so none can pass for a heading or for output.

use std::io;

use fathom_api::CellView;
use fathom_api::analysis::action::{Actions, CallChecks};
use fathom_api::analysis::shown::{CUT_BEFORE_LOGGING, prompt_loss, unshown_output};
use fathom_api::analysis::words::whole_percent;
use fathom_api::trace::text::{clip, counted};
use fathom_api::trace::{
    Confidence, ConfidenceBasis, Field, Passage, Run, Step, StepPath, SubCall, Unshown, UnshownParts,
};

use super::call_table;
use crate::terminal::Tone;
use crate::{Terminal, describe};

/// A variable often holds much of the context.
const VARIABLE_CHARS: usize = 400;
const BAR: &str = "  │ ";

/// The sub-calls of the `tabled` cells are printed as tables.
pub(super) fn print(
    terminal: &Terminal,
    root: &Run,
    steps: &[(StepPath, &Step)],
    tabled: &[CellView],
) -> io::Result<()> {
    let actions = Actions::default();
    steps.iter().try_for_each(|(path, step)| {
        let run = path.parent().and_then(|call| root.nested(&call)).unwrap_or(root);
        let time =
            step.seconds.map(|seconds| format!("  {}", describe::seconds(seconds))).unwrap_or_default();
        terminal.styled(&[
            (Tone::Strong, &format!("Step {path}: {}", actions.of(run, step).caption)),
            (Tone::Faint, &time),
        ])?;
        print_body(terminal, root, run, step, path, tabled)
    })
}

fn print_body(
    terminal: &Terminal,
    root: &Run,
    run: &Run,
    step: &Step,
    path: &StepPath,
    tabled: &[CellView],
) -> io::Result<()> {
    if let Some(loss) = prompt_loss(step, path) {
        terminal.styled(&[(Tone::Marked, &format!("  {loss}"))])?;
    }
    let table_of = |call: usize| {
        let call = path.child(call);
        let table = tabled.partition_point(|cell| cell.calls[0].path <= call).checked_sub(1)?;
        tabled[table].calls.last().filter(|last| call <= last.path).map(|_| table)
    };
    let (mut last_table, checks) = (None, CallChecks::of(run));
    for passage in step.passages(path) {
        let is_call = matches!(passage.place.field, Field::CallPrompt | Field::CallReply);
        if let Some(table) = table_of(passage.place.index as usize).filter(|_| is_call) {
            if last_table.replace(table) != Some(table) {
                call_table::print(terminal, &tabled[table].call_table, &tabled[table].calls)?;
            }
            continue;
        }
        let (heading, tone) = heading(&checks, step, path, &passage);
        if let Some(parts) = root.unshown_parts(&passage.place) {
            unshown_block(terminal, &heading, tone, passage.text, &parts)?;
            continue;
        }
        let limit = if passage.place.field == Field::Variable { VARIABLE_CHARS } else { usize::MAX };
        block(terminal, &heading, tone, &clip(passage.text, limit))?;
        let cell = step.cells.get(passage.place.index as usize).filter(|_| passage.place.field.is_output());
        if cell.is_some_and(|cell| cell.cut_marker(passage.text).is_some()) {
            terminal.styled(&[(Tone::Marked, &format!("  {CUT_BEFORE_LOGGING}"))])?;
        }
    }
    for (index, call) in step.calls().enumerate().filter(|(index, _)| table_of(*index).is_none()) {
        print_trouble(terminal, call, &path.child(index))?;
    }
    if let Some(Confidence { value, basis }) = step.confidence {
        let basis = match basis {
            ConfidenceBasis::SelfReported => "by the model’s own report",
            ConfidenceBasis::Voted => "by a vote among samples",
        };
        terminal.styled(&[(Tone::Faint, &format!("  Confidence {}, {basis}", whole_percent(value)))])?;
    }
    if let Some(answer) = step.answer.as_ref().filter(|_| !step.answer_is_message()) {
        block(terminal, "Handed in", Tone::Strong, answer)?;
    }
    terminal.line("")
}

pub(super) fn print_call(terminal: &Terminal, call: &SubCall, path: &StepPath) -> io::Result<()> {
    let size = counted(call.prompt.chars().count(), "character");
    block(terminal, &format!("Sub-call {path} was sent {size}"), Tone::Plain, &call.prompt)?;
    block(terminal, &format!("Sub-call {path} replied"), Tone::Plain, &call.response)?;
    print_trouble(terminal, call, path)
}

fn print_trouble(terminal: &Terminal, call: &SubCall, path: &StepPath) -> io::Result<()> {
    if let Some(error) = call.error.as_ref().filter(|error| **error != call.response) {
        block(terminal, &format!("Sub-call {path} failed"), Tone::Bad, error)?;
    }
    if let Some(stop) = call.stop {
        terminal.styled(&[(Tone::Marked, &format!("  Sub-call {path}: {}", stop.sentence()))])?;
    }
    Ok(())
}

fn heading(checks: &CallChecks, step: &Step, path: &StepPath, passage: &Passage) -> (String, Tone) {
    let index = passage.place.index as usize;
    let size = || counted(passage.text.chars().count(), "character");
    let is_tool = step.cells.get(index).is_some_and(|cell| cell.tool.is_some());
    match passage.place.field {
        Field::Thinking => ("The model thought".to_owned(), Tone::Faint),
        Field::Message if index > 0 => ("The model wrote, before it saw any output".to_owned(), Tone::Plain),
        Field::Code if is_tool => ("Tool call".to_owned(), Tone::Accent),
        Field::Stdout if is_tool => ("The tool returned".to_owned(), Tone::Plain),
        Field::Stderr if is_tool => ("The tool failed".to_owned(), Tone::Bad),
        Field::Feedback => ("The model was told".to_owned(), Tone::Plain),
        Field::Code => ("Code".to_owned(), Tone::Accent),
        Field::Stdout => ("The code printed".to_owned(), Tone::Plain),
        Field::Stderr => ("The code printed to standard error".to_owned(), Tone::Bad),
        Field::CallPrompt => {
            let starved = step.calls().nth(index).and_then(|call| checks.starvation(call));
            let about = starved.map_or_else(|| format!(" {}", size()), |why| format!(" this. {why}"));
            (format!("Sub-call {} was sent{about}", path.child(index)), Tone::Plain)
        }
        Field::CallReply => (format!("Sub-call {} replied", path.child(index)), Tone::Plain),
        Field::Variable => {
            let variable = step.variables().nth(index);
            let name = variable.map(|variable| variable.name.replace('\n', " ")).unwrap_or_default();
            (format!("Variable {name} ({})", size()), Tone::Faint)
        }
        _ => ("The model wrote".to_owned(), Tone::Plain),
    }
}

/// An output, with a dotted bar beside what reached no model.
fn unshown_block(
    terminal: &Terminal,
    heading: &str,
    tone: Tone,
    text: &str,
    parts: &UnshownParts,
) -> io::Result<()> {
    terminal.styled(&[(Tone::Faint, &format!("  {heading}"))])?;
    let mut done = 0;
    for range in &parts.ranges {
        lines(terminal, BAR, tone, &text[done..range.start])?;
        if parts.reason != Unshown::RunEnded {
            terminal.styled(&[(Tone::Marked, &format!("  Cut here: {}", parts.reason.words()))])?;
        }
        lines(terminal, "  ┊ ", Tone::Faint, &text[range.clone()])?;
        done = range.end;
    }
    lines(terminal, BAR, tone, &text[done..])?;
    terminal.styled(&[(Tone::Marked, &format!("  {}", unshown_output(text, parts)))])
}

pub(super) fn block(terminal: &Terminal, heading: &str, tone: Tone, text: &str) -> io::Result<()> {
    terminal.styled(&[(Tone::Faint, &format!("  {heading}"))])?;
    lines(terminal, BAR, tone, text)
}

fn lines(terminal: &Terminal, bar: &str, tone: Tone, text: &str) -> io::Result<()> {
    text.trim_matches('\n').lines().try_for_each(|line| terminal.styled(&[(Tone::Faint, bar), (tone, line)]))
}
