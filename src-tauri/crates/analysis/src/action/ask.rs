//! Steps that call other models.

use fathom_trace::text::counted;
use fathom_trace::{Ending, Run, Step, SubCall};

use super::{Action, ActionKind, Outcome, Starved, failure, starved};

/// Calls in a loop share a template, so the first few speak for the rest.
const CALLS_CHECKED_FOR_DATA: usize = 24;

/// None if the step made no sub-call.
pub(super) fn action(run: &Run, step: &Step) -> Option<Action> {
    let calls: Vec<&SubCall> = step.calls().collect();
    let nested = calls.iter().filter(|call| call.nested.is_some()).count();
    let asks = match (calls.len() - nested, nested) {
        (0, 0) => return None,
        _ if step.calls_are_guessed => "Probably starts nested runs".to_owned(),
        (plain, 0) => format!("Asks {}", some(plain, "helper")),
        (0, nested) => format!("Starts {}", some(nested, "nested run")),
        (plain, nested) => {
            format!("Starts {} and asks {}", some(nested, "nested run"), some(plain, "helper"))
        }
    };
    let checked = &calls[..calls.len().min(CALLS_CHECKED_FOR_DATA)];
    let unfed = checked.iter().filter(|call| starved(run, call).is_some()).count();
    let failed = calls.iter().filter(|call| call_failed(call)).count();
    let (outcome, sequel) = if unfed == checked.len() {
        (Outcome::Starved, " without sending the text".to_owned())
    } else if unfed > 0 {
        (Outcome::Starved, ", not always sending the text".to_owned())
    } else if failed == calls.len() {
        (
            Outcome::Error,
            if failed == 1 { ", but the call fails" } else { ", but every call fails" }.to_owned(),
        )
    } else if failure(step).is_some() {
        (Outcome::Error, ", but its code fails".to_owned())
    } else if failed > 0 {
        (Outcome::Error, format!(", with {}", counted(failed, "failed call")))
    } else if let Some(stop) = calls.iter().find_map(|call| call.last_stop()) {
        let count = calls.iter().filter(|call| call.last_stop() == Some(stop)).count();
        let replies = if count == 1 { "a reply".to_owned() } else { format!("{count} replies") };
        (Outcome::Error, format!(", with {replies} {}", stop.word()))
    } else if !step.is_missing && calls.iter().all(|call| call.response.trim().is_empty()) {
        (Outcome::Empty, " and gets nothing back".to_owned())
    } else {
        (Outcome::Ok, String::new())
    };
    Some(Action::new(ActionKind::Ask, outcome, asks + &sequel))
}

pub(crate) fn first_starved<'a>(run: &Run, step: &'a Step) -> Option<(&'a SubCall, Starved)> {
    step.calls().take(CALLS_CHECKED_FOR_DATA).find_map(|call| Some((call, starved(run, call)?)))
}

/// The reference library reports a failed call only by a reply that starts with `Error: `, and no usage.
pub fn call_failed(call: &SubCall) -> bool {
    let used_nothing = call.usage.is_none_or(|usage| usage.output == 0);
    call.error.is_some() || (call.nested.is_none() && used_nothing && call.response.starts_with("Error: "))
}

pub fn call_outcome(run: &Run, call: &SubCall) -> Outcome {
    match call.nested.as_ref().map(|nested| nested.ending) {
        _ if starved(run, call).is_some() => Outcome::Starved,
        _ if call_failed(call) || call.last_stop().is_some() => Outcome::Error,
        Some(Ending::Error | Ending::Budget) => Outcome::Error,
        Some(Ending::Forced) => Outcome::Forced,
        _ if call.response.trim().is_empty() => Outcome::Empty,
        _ => Outcome::Ok,
    }
}

fn some(count: usize, noun: &str) -> String {
    if count == 1 { format!("a {noun}") } else { counted(count, noun) }
}
