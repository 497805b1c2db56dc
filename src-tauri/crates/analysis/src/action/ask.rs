//! Steps that call other models.

use fathom_trace::{Ending, Run, Step, SubCall};

use super::{CallChecks, Outcome, Starved, SubCallProblem, SubCalls, failure};

/// Calls in a loop share a template, so the first few speak for the rest.
const CALLS_CHECKED_FOR_DATA: usize = 24;

/// None if the step made no sub-call.
pub(super) fn sub_calls(run: &Run, step: &Step) -> Option<SubCalls> {
    let calls: Vec<&SubCall> = step.calls().collect();
    if calls.is_empty() {
        return None;
    }
    let checked = &calls[..calls.len().min(CALLS_CHECKED_FOR_DATA)];
    let checks = CallChecks::of(run);
    let unfed = checked.iter().filter(|call| checks.starved(call).is_some()).count();
    let failed = calls.iter().filter(|call| call_failed(call)).count();
    let problem = if unfed == checked.len() {
        Some(SubCallProblem::NoneSentText)
    } else if unfed > 0 {
        Some(SubCallProblem::SomeNotSentText)
    } else if failed == calls.len() {
        Some(SubCallProblem::AllFailed)
    } else if failure(step).is_some() {
        Some(SubCallProblem::CodeFailed)
    } else if failed > 0 {
        Some(SubCallProblem::SomeFailed(failed))
    } else if let Some(stop) = calls.iter().find_map(|call| call.last_stop()) {
        Some(SubCallProblem::Stopped(
            calls.iter().filter(|call| call.last_stop() == Some(stop)).count(),
            stop,
        ))
    } else {
        let are_empty = !step.is_missing && calls.iter().all(|call| call.response.trim().is_empty());
        are_empty.then_some(SubCallProblem::NoReply)
    };
    let nested = calls.iter().filter(|call| call.nested.is_some()).count();
    Some(SubCalls { plain: calls.len() - nested, nested, are_guessed: step.calls_are_guessed, problem })
}

pub(super) fn outcome(calls: &SubCalls) -> Outcome {
    match calls.problem {
        None => Outcome::Ok,
        Some(SubCallProblem::NoneSentText | SubCallProblem::SomeNotSentText) => Outcome::Starved,
        Some(SubCallProblem::NoReply) => Outcome::Empty,
        Some(_) => Outcome::Error,
    }
}

pub(crate) fn first_starved<'a>(run: &Run, step: &'a Step) -> Option<(&'a SubCall, Starved)> {
    let checks = CallChecks::of(run);
    step.calls().take(CALLS_CHECKED_FOR_DATA).find_map(|call| Some((call, checks.starved(call)?)))
}

/// The reference library reports a failed call only by a reply that starts with `Error: `, and no usage.
pub fn call_failed(call: &SubCall) -> bool {
    let used_nothing = call.usage.is_none_or(|usage| usage.output == 0);
    call.error.is_some() || (call.nested.is_none() && used_nothing && call.response.starts_with("Error: "))
}

pub fn call_outcome(checks: &CallChecks, call: &SubCall) -> Outcome {
    match call.nested.as_ref().map(|nested| nested.ending) {
        _ if checks.starved(call).is_some() => Outcome::Starved,
        _ if call_failed(call) || call.last_stop().is_some() => Outcome::Error,
        Some(Ending::Error | Ending::Budget) => Outcome::Error,
        Some(Ending::Forced) => Outcome::Forced,
        _ if call.response.trim().is_empty() => Outcome::Empty,
        _ => Outcome::Ok,
    }
}
