//! Steps of a conversation: tool calls, and turns that only speak.

use fathom_trace::text::one_line;
use fathom_trace::{Cell, Step};

use super::cells::distinct;
use super::{Action, ActionKind, Activity, Outcome, ToolCalls};
use crate::text::pattern;
use crate::words::whole_percent;

const QUOTE_LENGTH: usize = 40;

/// None unless the step calls a tool.
pub(super) fn calling(step: &Step) -> Option<Action> {
    let calls: Vec<(&str, &Cell)> =
        step.cells.iter().filter_map(|cell| Some((cell.tool.as_deref()?, cell))).collect();
    let names = distinct(calls.iter().map(|(name, _)| one_line(name, QUOTE_LENGTH)));
    if names.is_empty() {
        return None;
    }
    let failed = calls.iter().filter(|(_, cell)| !cell.stderr.trim().is_empty()).count();
    let is_empty = |cell: &Cell| !cell.output_is_missing && cell.stdout.trim().is_empty();
    let got_nothing = calls.iter().all(|(_, cell)| is_empty(cell));
    let outcome = match failed {
        1.. => Outcome::Error,
        0 if got_nothing => Outcome::Empty,
        0 => Outcome::Ok,
    };
    let argument = if let [(_, cell)] = calls[..] { subject(cell) } else { None };
    let calls = ToolCalls { names, count: Some(calls.len()), argument, failed, got_nothing };
    let kind = if calls.only_look_up() { ActionKind::Read } else { ActionKind::Compute };
    Some(Action::new(kind, outcome, Activity::CallsTools(calls)))
}

impl ToolCalls {
    /// Going by the tools' names.
    pub(super) fn only_look_up(&self) -> bool {
        let looks_up = pattern!(concat!(
            r"(?i)(?:^|[^a-z])(?:get|list|find|view|open|read|grep)|",
            r"search|fetch|lookup|retriev|query|browse"
        ));
        self.names.iter().all(|name| looks_up.is_match(name))
    }
}

/// The call's first argument that is a text. The readers write a call as `name(key="value")`, with
/// triple quotes around a text of several lines.
fn subject(cell: &Cell) -> Option<String> {
    let first = pattern!(r#"^(?:[^"]|"(?:\\.|[^"\\])*")*?="(?:""((?s:.*?))""|((?:\\.|[^"\\])*))""#)
        .captures(&cell.code)?;
    Some(one_line(&first.get(1).or(first.get(2))?.as_str().replace("\\\"", "\""), QUOTE_LENGTH))
        .filter(|text| !text.is_empty())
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
