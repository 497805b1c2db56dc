//! What happened in one run, as clauses in the past tense. Each states a fact of the log, never a cause.

use fathom_trace::text::{counted, one_line};
use fathom_trace::{Ending, Field, Harness, Run, Step, StepPath, settings};

use super::moves::Move;
use super::names::gives_expected;
use super::rows::Side;
use crate::action::{ActionKind, Outcome, call_failed, failure, first_starved};
use crate::first_mention::variable_with_answer;
use crate::reply::{self, Shape};
use crate::words::grouped;

/// Fewer idle or failing steps in a row are ordinary.
const TELLING_STREAK: usize = 3;
const QUOTE_CHARS: usize = 80;

/// A clause, and the step that it is about.
type Event = (StepPath, String);

/// The `most` weightiest things that went wrong in `run`, in order of time.
pub(super) fn mishaps(run: &Side, other: &Side, most: usize) -> Vec<String> {
    let inaction = idling(run, other).or_else(|| never_running(run, other));
    let events = [lost_answer(run), starving(run, other), failed_calls(run), inaction, failing(run)];
    let mut events: Vec<Event> = events.into_iter().flatten().take(most).collect();
    events.sort();
    events.into_iter().map(|(_, clause)| clause).collect()
}

/// The expected answer was there to be handed in, and was not.
fn lost_answer(side: &Side) -> Option<Event> {
    let (seeker, run) = (side.seeker.as_ref()?, side.root);
    if gives_expected(run) || run.score.is_some_and(|score| score >= 1.0) {
        return None;
    }
    let held =
        run.walk().into_iter().find_map(|(path, step)| Some((path, variable_with_answer(step, seeker)?)));
    if let Some((path, variable)) = held {
        let clause = format!("held the expected answer in {} at step {path}", one_line(&variable.name, 32));
        return Some((path, clause));
    }
    let seen = side.first_mention.as_ref()?;
    let path = seen.place.step.clone().filter(|path| run.step(path).is_some_and(|step| !step.forced))?;
    let clause = match seen.place.field {
        Field::CallReply => format!("got the expected answer from a helper at step {path}"),
        Field::Stdout => format!("printed the expected answer at step {path}"),
        Field::Code => format!("wrote the expected answer in its code at step {path}"),
        _ => format!("mentioned the expected answer at step {path}"),
    };
    Some((path, clause))
}

fn starving(side: &Side, other: &Side) -> Option<Event> {
    let (path, (call, starved)) = side.root.walk().into_iter().find_map(|(path, step)| {
        let found = first_starved(side.root.nested(&path.parent()?)?, step)?;
        Some((path, found))
    })?;
    let size = counted(call.prompt.chars().count(), "character");
    // Only two runs' first calls are sure to be counterparts.
    let first_call = |run| Run::walk(run).into_iter().find_map(|(_, step)| step.calls().next());
    let is_first = first_call(side.root).is_some_and(|first| std::ptr::eq(first, call));
    let fed = first_call(other.root).filter(|fed| is_first && fed.prompt.len() > 2 * call.prompt.len());
    let against =
        fed.map(|fed| format!(" against {}", grouped(fed.prompt.chars().count()))).unwrap_or_default();
    let what = match starved.is_placeholder {
        true => format!("sent a helper a literal {} in place of the text", starved.quote(call)),
        false => "asked a helper about text that it did not send".to_owned(),
    };
    Some((path.clone(), format!("{what} at step {path} ({size}{against})")))
}

fn failed_calls(side: &Side) -> Option<Event> {
    let steps = side.root.walk();
    let failed = |step: &Step| step.calls().filter(|call| call_failed(call)).count();
    let (path, _) = steps.iter().find(|(_, step)| failed(step) > 0)?;
    let clause = match steps.iter().map(|(_, step)| failed(step)).sum() {
        1 => format!("had a sub-call fail at step {path}"),
        count => format!("had {} fail from step {path} on", counted(count, "sub-call")),
    };
    Some((path.clone(), clause))
}

fn idling(side: &Side, other: &Side) -> Option<Event> {
    /// The first step and the length of each stretch of idle steps that all talk, or all run code.
    fn streaks(side: &Side) -> Vec<(bool, usize, usize)> {
        let talks = |step: &Move| step.action.kind == ActionKind::Talk;
        let alike = side.course.moves.chunk_by(|a, b| a.is_idle() && b.is_idle() && talks(a) == talks(b));
        let streak =
            |it: &[Move]| (talks(&it[0]), it[0].indices.start, it.iter().map(|it| it.indices.len()).sum());
        alike.filter(|it| it[0].is_idle()).map(streak).collect()
    }
    let (talks, start, length) = streaks(side).into_iter().rev().max_by_key(|(.., length)| *length)?;
    let others = streaks(other).into_iter().filter(|it| it.0 == talks).map(|it| it.2).max().unwrap_or(0);
    let what = if talks { "ran no code" } else { "ran code that printed nothing" };
    let against = if others > 1 { format!(" (against {others})") } else { String::new() };
    let clause = format!("{what} for {length} steps in a row{against}");
    (length >= TELLING_STREAK && length > others).then(|| (StepPath::default().child(start), clause))
}

fn never_running(side: &Side, other: &Side) -> Option<Event> {
    let ran_code = |side: &Side| side.root.steps.iter().any(|step| !step.cells.is_empty());
    // A plain call is given the context, and has no code to run.
    let could =
        side.root.settings.number(settings::DEPTH) != Some(0) && side.root.harness != Harness::Conversation;
    (could && side.root.recorded.code && !ran_code(side) && ran_code(other))
        .then(|| (StepPath::default(), "ran no code at all".to_owned()))
}

fn failing(side: &Side) -> Option<Event> {
    let fails = |step: &Move| step.action.outcome == Outcome::Error && failure(step.first()).is_some();
    let streaks = side.course.moves.chunk_by(|a, b| fails(a) && fails(b));
    let streak = streaks.max_by_key(|streak| streak.len()).filter(|streak| streak.len() >= TELLING_STREAK)?;
    let is_tool = streak[0].first().cells.iter().any(|cell| cell.tool.is_some());
    let what = if is_tool { "made tool calls" } else { "ran code" };
    let clause = format!("{what} that failed in {} steps in a row", streak.len());
    Some((StepPath::default().child(streak[0].indices.start), clause))
}

/// How the run ended, and with what.
pub(super) fn ending(run: &Run) -> String {
    let detail =
        run.ending_detail.as_deref().map(|detail| format!(" ({})", one_line(detail, 80))).unwrap_or_default();
    match (run.ending, run.scored_answer()) {
        _ if run.stopped_at_step_cap() => "ran out of steps".to_owned(),
        (Ending::Error, _) => format!("stopped with an error{detail}"),
        (Ending::Budget, _) => format!("stopped at a limit{detail}"),
        (Ending::Cancelled, _) => "was cancelled".to_owned(),
        (Ending::Forced, None) => "ran out of steps with no answer".to_owned(),
        (_, None) if run.steps.is_empty() => "has no recorded answer".to_owned(),
        (Ending::Answered, None) => match run.submitting_line() {
            Some(line) => format!("answered with {}, whose value was not logged", one_line(line, 40)),
            None => "has no recorded answer".to_owned(),
        },
        (_, None) => format!("has no answer where its log ends, at step {}", run.logged_steps().count()),
        (Ending::Forced, Some(answer)) => format!("ran out of steps and {}", answering(run, answer)),
        (_, Some(answer)) => answering(run, answer),
    }
}

fn answering(run: &Run, answer: &str) -> String {
    match reply::shape(run, answer) {
        Some(Shape::Unparsed) => format!("returned {} unparsed", one_line(answer, QUOTE_CHARS)),
        Some(Shape::VariableName) => format!("answered with the variable’s name, {}", quoted(answer)),
        Some(Shape::Plan) => "ended on a plan in place of an answer".to_owned(),
        Some(Shape::Code) => "gave code as its answer".to_owned(),
        None if answer.trim().is_empty() => "gave an empty answer".to_owned(),
        None => format!("answered {}", quoted(answer)),
    }
}

pub(super) fn quoted(text: &str) -> String {
    format!("“{}”", one_line(text, QUOTE_CHARS))
}

pub(super) fn fits_a_quote(text: &str) -> bool {
    text.trim().chars().nth(QUOTE_CHARS).is_none()
}
