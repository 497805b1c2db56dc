//! An action in lay words, and the lines that show it.

use fathom_analysis::action::{
    Action, ActionKind, Actions, Activity, Caption, Delivery, Extent, Outcome, Reading, SearchTarget,
    call_failed, failure, starved,
};
use fathom_trace::text::{counted, one_line};
use fathom_trace::{Field, Harness, Place, Run, Step, StepPath, Voice};

use super::RunInput;
use super::quote::place;
use crate::Quote;

/// Calls in a loop share a template, so the first few speak for the rest.
const CALLS_CHECKED: usize = 24;

/// "Reads the document". `run` is the run, root or nested, that holds the step.
pub(super) fn lay_caption<'a>(of: &RunInput, actions: &Actions<'a>, run: &'a Run, step: &'a Step) -> String {
    let Action { kind, outcome, caption: Caption { activity, .. } } = actions.of(run, step);
    let calls = step.calls().count();
    let asks = format!("Asks {}", if calls == 1 { "a helper".to_owned() } else { counted(calls, "helper") });
    if step.calls_are_guessed && step.answer.is_none() {
        return "Probably asks helpers".to_owned();
    }
    let tool = step.cells.iter().find_map(|cell| cell.tool.as_deref());
    let words = match (kind, of.upheld(outcome)) {
        (_, Outcome::Forced) => "Out of turns: made to answer",
        (_, Outcome::Starved) if calls == 1 => "Asks a helper, leaving out the text",
        (_, Outcome::Starved) => &format!("{asks}, leaving text out"),
        (ActionKind::Answer, Outcome::Error) => "Tries to hand in an answer",
        (ActionKind::Answer, Outcome::Empty) => "Hands in an empty answer",
        (ActionKind::Answer, _) if run.answers_in_words(step) => "Writes its last message",
        (ActionKind::Answer, _) if activity == Activity::RunsSubmit => {
            "Runs a command that submits an answer"
        }
        (ActionKind::Answer, _) if calls > 0 => &format!("{asks} and hands in an answer"),
        (ActionKind::Answer, _) => "Hands in an answer",
        (ActionKind::Ask, Outcome::Ok) if calls == 0 => "Runs a command that asks a helper",
        (ActionKind::Ask, _) if calls == 0 => "Tries to ask a helper, and slips",
        (ActionKind::Ask, Outcome::Error) => &format!("{asks}, with an error"),
        (ActionKind::Ask, Outcome::Empty) => &format!("{asks} and gets nothing back"),
        (ActionKind::Ask, _) => &asks,
        (ActionKind::Talk, Outcome::Empty) => "Replies with nothing",
        (ActionKind::Talk, _) if step.confidence.is_some() && run.harness == Harness::Conversation => {
            "Works on its answer"
        }
        _ if activity == Activity::UnloggedTurn => "Takes a turn",
        (ActionKind::Talk, _) if run.harness == Harness::Conversation || !run.recorded.code => {
            "Writes a message"
        }
        (ActionKind::Talk, _) if activity == Activity::WritesUnrunCode => "Writes a command that is not run",
        // A command that was cut short may be missing from such a log.
        (ActionKind::Talk, _) if run.harness == Harness::OtherRepl => "Runs no command",
        (ActionKind::Talk, _) => "Only talks",
        (_, outcome) if tool.is_some() => &using(tool.unwrap_or_default(), outcome),
        (_, Outcome::Error) => "Runs a command that fails",
        (_, Outcome::Empty) if matches!(activity, Activity::Reads(_)) => "Tries to read, but sees nothing",
        (_, Outcome::Empty) => "Runs a command that shows nothing",
        _ => match activity {
            Activity::Searches { target: SearchTarget::Context, .. } => "Searches the document",
            Activity::Searches { .. } => "Runs a search",
            Activity::Logged(_) if step.voice == Voice::Fathom => "Runs a search",
            Activity::CallsTools(calls) => &using(&calls.names[0], Outcome::Ok),
            Activity::TestsKeywords => "Checks the text against its own lists of words",
            Activity::Splits { parts: Some(parts), .. } => {
                &format!("Splits the document into {}", counted(parts, "part"))
            }
            Activity::Splits { parts: None, .. } => "Splits the document into parts",
            Activity::MeasuresContext { .. } => "Checks the document’s size or type",
            Activity::Reads(reading) => &lay_reading(&reading),
            Activity::ParsesContext { .. } | Activity::PrintsData => "Works on the document",
            Activity::StoresAnswer => "Notes down its answer",
            Activity::Sets { .. } => "Makes a note",
            Activity::PrintsVariable(_) | Activity::PrintsFrom(_) | Activity::ListsVariables { .. } => {
                "Looks at its notes"
            }
            _ => "Runs a command",
        },
    };
    words.to_owned()
}

fn lay_reading(reading: &Reading) -> String {
    let what = match reading.extent {
        Extent::Whole => "the document",
        Extent::Excerpts { has_more: false, .. } | Extent::Part => "part of the document",
        Extent::Excerpts { .. } | Extent::Unknown => "from the document",
    };
    match reading.delivery {
        Delivery::Shown => format!("Reads {what}"),
        Delivery::Cut => format!("Tries to read {what}, but the display is cut short"),
        Delivery::Printed | Delivery::NotPrinted => format!("Asks to read {what}"),
    }
}

fn using(tool: &str, outcome: Outcome) -> String {
    let sequel = match outcome {
        Outcome::Error => ", which fails",
        Outcome::Empty => ", and gets nothing back",
        _ => "",
    };
    format!("Uses its “{}” tool{sequel}", one_line(&tool.replace('_', " "), 32))
}

impl RunInput {
    /// The step at `path`, or the one that made the sub-call there, with its path and the run that holds it.
    pub(super) fn step_at(&self, path: &StepPath) -> Option<(StepPath, &Run, &Step)> {
        let path = if path.is_step() { path.clone() } else { self.run.call(path).and(path.parent())? };
        Some((path.clone(), self.run.nested(&path.parent()?)?, self.run.step(&path)?))
    }

    /// The end of what the model last wrote, which is where it gives its reasons.
    pub(super) fn last_words(&self) -> Option<(StepPath, Quote)> {
        let path = StepPath::default().child(self.run.steps.len().checked_sub(1)?);
        let mut passages = self.run.step(&path)?.passages(&path);
        passages.retain(|it| matches!(it.place.field, Field::Message | Field::Code));
        let quote = self.quote_up_to(passages.pop()?.place, usize::MAX)?;
        Some((path, quote.captioned("The last thing it wrote")))
    }

    /// The one or two quotes that best show what came of a step or a sub-call.
    pub(super) fn shown_at(&self, at: &StepPath) -> Vec<Quote> {
        let Some((path, run, step)) = self.step_at(at) else { return Vec::new() };
        let passages = step.passages(&path);
        let first = |field| {
            passages.iter().filter(|it| it.place.field == field).find_map(|it| self.quote(it.place.clone()))
        };
        let error = failure(step).and_then(|line| {
            let cell = step.cells.iter().position(|cell| cell.stderr.contains(line))?;
            let start = step.cells[cell].stderr.rfind(line)?;
            self.quote_marking(place(&path, Field::Stderr, cell), Some(start..start + line.len()))
        });
        let calls: Vec<_> = step.calls().collect();
        let troubled =
            || calls.iter().take(CALLS_CHECKED).position(|it| starved(run, it).is_some() || call_failed(it));
        let chosen = if at.is_step() { troubled() } else { at.last_index() };
        let index = chosen.unwrap_or(0);
        if let Some(call) = calls.get(index) {
            let gap = starved(run, call).filter(|_| !self.rejects("starved-helper")).map(|it| it.evidence);
            let sent = self.quote_marking(place(&path, Field::CallPrompt, index), gap);
            // An error, or what the code made of many replies, says more than the first reply.
            let result = error
                .or_else(|| first(Field::Stdout).filter(|_| calls.len() > 1))
                .filter(|_| chosen.is_none());
            return sent
                .into_iter()
                .chain(result.or_else(|| self.quote(place(&path, Field::CallReply, index))))
                .collect();
        }
        let is_last = path.level() == 0 && path.last_index() == Some(run.steps.len() - 1);
        let answer = self
            .quote(Place::of_run(Field::Answer))
            .filter(|_| is_last && (step.answer.is_some() || step.forced));
        let other =
            || [Field::Stdout, Field::Code, Field::Message, Field::Thinking].into_iter().find_map(first);
        Vec::from_iter(answer.or(error).or_else(other))
    }
}
