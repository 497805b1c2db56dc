//! What a step does, and how it went.

mod ask;
mod caption;
mod cells;
mod comment;
mod extent;
mod offsets;
mod reading;
mod search;
mod split;
mod starved;
mod tool;

use std::cell::RefCell;
use std::rc::Rc;

use fathom_trace::text::one_line;
use fathom_trace::{Cell, Harness, Run, Step, Voice};
use rustc_hash::FxHashMap;
use serde::Serialize;
use specta::Type;

use crate::code::{CellCode, CodeReader};
use crate::reply;
use crate::text::pattern;
use crate::traceback::{background, exception};
pub(crate) use ask::first_starved;
pub use ask::{call_failed, call_outcome};
pub use caption::{Activity, Caption, SearchTarget, SubCallProblem, SubCalls, ToolCalls};
use cells::Cells;
pub use extent::{Delivery, Excerpt, Extent, Reading, Unit};
use offsets::Offsets;
pub(crate) use starved::may_be_starved;
pub use starved::{CallChecks, Starved, starved};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum ActionKind {
    Talk,
    Read,
    Ask,
    Compute,
    Answer,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Ok,
    Empty,
    Error,
    /// A helper was asked about data that it was not sent.
    Starved,
    Forced,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Action {
    pub kind: ActionKind,
    pub outcome: Outcome,
    /// Plain words: "Asks 4 helpers".
    #[specta(type = String)]
    pub caption: Caption,
}

impl Action {
    pub(crate) fn new(kind: ActionKind, outcome: Outcome, activity: Activity) -> Self {
        Self { kind, outcome, caption: activity.into() }
    }
}

/// What `step` does. `run` is the run, root or nested, that holds it.
///
/// This parses the code of all the steps before it. For several steps, use [`Actions`].
pub fn action(run: &Run, step: &Step) -> Action {
    Actions::default().of(run, step)
}

/// How `step` went, which takes no parsing.
pub fn outcome(run: &Run, step: &Step) -> Outcome {
    match step.stop {
        Some(_) => Outcome::Error,
        None => from_the_log(run, step).map_or_else(|| cells::outcome(run, step), |action| action.outcome),
    }
}

/// Tells what steps do, in any order and at any level, and parses each step's code once.
#[derive(Default)]
pub struct Actions<'a> {
    /// By the run's address, which cannot change while it is borrowed.
    runs: RefCell<FxHashMap<usize, ReadSoFar<'a>>>,
    /// By the same address.
    offsets: RefCell<FxHashMap<usize, Offsets>>,
}

type ReadSoFar<'a> = (CodeReader<'a>, Vec<Rc<[CellCode]>>);

impl<'a> Actions<'a> {
    /// `run` is the run, root or nested, that holds `step`.
    pub fn of(&self, run: &'a Run, step: &'a Step) -> Action {
        let action = from_the_log(run, step).unwrap_or_else(|| {
            let index = run.steps.element_offset(step).unwrap_or(run.steps.len());
            let mut offsets = self.offsets.borrow_mut();
            let offsets = &*offsets.entry(std::ptr::from_ref(run).addr()).or_default();
            Cells { run, step, index, code: &self.code(run, index), offsets }.action()
        });
        attributed(action, step)
    }

    /// The facts of each cell of the step at `index`.
    pub(crate) fn code(&self, run: &'a Run, index: usize) -> Rc<[CellCode]> {
        let mut runs = self.runs.borrow_mut();
        let (reader, steps) =
            runs.entry(std::ptr::from_ref(run).addr()).or_insert_with(|| (CodeReader::new(run), Vec::new()));
        for next in steps.len()..run.steps.len().min(index + 1) {
            steps.push(reader.read(next, &run.steps[next]).into());
        }
        steps.get(index).cloned().unwrap_or_default()
    }
}

fn attributed(Action { kind, outcome, caption }: Action, step: &Step) -> Action {
    let logged = step.caption.as_ref().map(|words| Activity::Logged(one_line(words, 120)));
    let caption = Caption {
        activity: logged.unwrap_or(caption.activity),
        speaker: step.speaker.as_ref().map(|speaker| one_line(&speaker.replace('·', " "), 32)),
        stop: step.stop,
        voice: step.voice,
        is_missing: step.is_missing,
        repeats: 1,
    };
    Action { kind, outcome: if step.stop.is_some() { Outcome::Error } else { outcome }, caption }
}

/// None for a step of which only its code can tell.
fn from_the_log(run: &Run, step: &Step) -> Option<Action> {
    if step.forced {
        return Some(Action::new(ActionKind::Answer, Outcome::Forced, Activity::ForcedToAnswer));
    }
    let is_last = run.steps.last().is_some_and(|last| std::ptr::eq(last, step));
    Some(match (&step.answer, ask::sub_calls(run, step)) {
        (Some(answer), asked) => answering(answer.trim().is_empty(), asked),
        (None, asked) if is_last && run.submitting_line().is_some() => answering(false, asked),
        (None, Some(asked)) => Action::new(ActionKind::Ask, ask::outcome(&asked), Activity::Asks(asked)),
        (None, None) if step.voice == Voice::Fathom => Action::new(
            ActionKind::Read,
            Outcome::Ok,
            Activity::Searches { target: SearchTarget::Unknown, is_silent: false },
        ),
        (None, None) if step.cells.is_empty() => talking(run, step),
        (None, None) => tool::calling(step)?,
    })
}

/// The line that tells of the first failure in the step's code.
pub fn failure(step: &Step) -> Option<&str> {
    step.cells.iter().find_map(cell_failure)
}

pub fn cell_failure(cell: &Cell) -> Option<&str> {
    exception(&cell.stderr).or_else(|| complaint(cell))
}

/// Standard error that names no exception is a failure too, if nothing else came of the cell and it did not ask for it.
fn complaint(cell: &Cell) -> Option<&str> {
    let last_line = cell.stderr.lines().rev().find(|line| !line.trim().is_empty())?;
    let did_nothing = cell.stdout.is_empty() && cell.changed.is_empty() && cell.calls.is_empty();
    let is_chatter = pattern!(r"(?i)warn").is_match(&cell.stderr)
        || background().is_match(&cell.stderr)
        || pattern!("stderr|logg|tqdm").is_match(&cell.code);
    (cell.tool.is_some() || (did_nothing && !is_chatter)).then_some(last_line)
}

fn answering(is_empty: bool, after: Option<SubCalls>) -> Action {
    let outcome = match after.as_ref().map(ask::outcome) {
        Some(Outcome::Starved) => Outcome::Starved,
        _ if is_empty => Outcome::Empty,
        _ => Outcome::Ok,
    };
    Action::new(ActionKind::Answer, outcome, Activity::HandsIn { is_empty, after })
}

fn talking(run: &Run, step: &Step) -> Action {
    let talk = |outcome, activity| Action::new(ActionKind::Talk, outcome, activity);
    let is_wordless = step.message.trim().is_empty();
    // Some chat logs drop a turn's tool calls, and keep their results.
    let may_have_acted =
        !run.recorded.code || (run.harness == Harness::Conversation && step.feedback.is_some());
    if may_have_acted && is_wordless {
        Action::new(ActionKind::Compute, Outcome::Ok, Activity::UnloggedTurn)
    } else if (run.harness == Harness::Conversation || !run.recorded.code) && !is_wordless {
        tool::speaking(step)
    } else if run.harness == Harness::OtherRepl && is_wordless {
        // These logs keep a reply's code, and not its words.
        talk(Outcome::Ok, Activity::RunsNoCode)
    } else if is_wordless {
        let has_thought = step.thinking.as_ref().is_some_and(|thinking| !thinking.trim().is_empty());
        talk(Outcome::Empty, Activity::RepliesWithNothing { has_thought })
    } else if reply::has_code_fence(&step.message) {
        talk(Outcome::Ok, Activity::WritesUnrunCode)
    } else if reply::has_final_line(&step.message) {
        Action::new(ActionKind::Answer, Outcome::Error, Activity::TriesToHandIn)
    } else {
        talk(Outcome::Ok, Activity::Talks)
    }
}
