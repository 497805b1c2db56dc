//! Steps of a conversation: tool calls, and turns that only speak.

use fathom_trace::text::one_line;
use fathom_trace::{Cell, Step};

use super::{Action, ActionKind, Activity, Outcome, ToolCalls};
use crate::python::{Python, pattern};
use crate::words::whole_percent;

const QUOTE_LENGTH: usize = 40;

/// None unless the step calls a tool.
pub(super) fn calling(step: &Step) -> Option<Action> {
    let calls: Vec<(&str, &Cell)> =
        step.cells.iter().filter_map(|cell| Some((cell.tool.as_deref()?, cell))).collect();
    let mut names: Vec<_> = calls.iter().map(|(name, _)| one_line(name, QUOTE_LENGTH)).collect();
    names.dedup();
    if names.is_empty() {
        return None;
    }
    let looks_up = pattern!(concat!(
        r"(?i)(?:^|[^a-z])(?:get|list|find|view|open|read|grep)|",
        r"search|fetch|lookup|retriev|query|browse"
    ));
    let reads = calls.iter().all(|(name, _)| looks_up.is_match(name));
    let kind = if reads { ActionKind::Read } else { ActionKind::Compute };
    let failed = calls.iter().filter(|(_, cell)| !cell.stderr.trim().is_empty()).count();
    let is_empty = |cell: &Cell| !cell.output_is_missing && cell.stdout.trim().is_empty();
    let got_nothing = calls.iter().all(|(_, cell)| is_empty(cell));
    let outcome = match failed {
        1.. => Outcome::Error,
        0 if got_nothing => Outcome::Empty,
        0 => Outcome::Ok,
    };
    let argument = if let [(_, cell)] = calls[..] { subject(cell) } else { None };
    let calls = ToolCalls { names, count: calls.len(), argument, failed, got_nothing };
    Some(Action::new(kind, outcome, Activity::CallsTools(calls)))
}

/// The call's first argument that is a text.
fn subject(cell: &Cell) -> Option<String> {
    let code = Python::read([cell.code.as_str()]);
    let first = pattern!(r#"="([0-9]+)""#).captures(&code.bare)?;
    let text = code.string(&first[1])?.replace("\\\"", "\"");
    Some(one_line(&text, QUOTE_LENGTH)).filter(|text| !text.is_empty())
}

/// A turn with words and nothing else, which in a conversation is no fault.
pub(super) fn speaking(step: &Step) -> Action {
    let has_words = |line: &&str| !line.starts_with("```") && line.contains(char::is_alphabetic);
    let opening = step.message.lines().map(|line| line.trim_start_matches(['#', '*', ' '])).find(has_words);
    let activity = match step.confidence {
        Some(confidence) => Activity::WorksOnAnswer(whole_percent(confidence.value)),
        None => Activity::Says(one_line(opening.unwrap_or(&step.message), QUOTE_LENGTH)),
    };
    Action::new(ActionKind::Talk, Outcome::Ok, activity)
}
