//! One run's habits. One that its log has no place for is unknown.

use fathom_trace::{Cell, Ending, Habit, Habits, Harness, Run, settings};

use crate::action::{call_failed, cell_failure};
use crate::detect::{Flag, can_flag};
use crate::python::pattern;

const MANY_CALLS: usize = 20;
/// With fewer, a call for each line cannot be told from a few calls.
const FEWEST_LINES: usize = 10;

/// A plain call and a bare result row have none.
pub fn of_run(run: &Run, flags: &[Flag]) -> Habits {
    if run.steps.is_empty() || run.settings.value(settings::METHOD) == Some("plain") {
        return Habits::default();
    }
    let shown = run.shown();
    let sub_calls = shown.sub_calls.then(|| run.sub_call_count());
    let lists_calls = shown.sub_calls && run.unlisted_calls.count == 0;
    let cells = || run.steps.iter().flat_map(|step| &step.cells);
    let shows_errors = shown.code && shown.output && run.harness != Harness::Conversation;
    let in_some_cell = |is_known: bool, holds: fn(&Cell) -> bool| {
        let is_whole = cells().all(|cell| !cell.output_is_missing);
        Some(cells().any(holds)).filter(|found| is_known && (*found || is_whole))
    };
    let has = |habit: Habit| match habit {
        Habit::SyntaxError => in_some_cell(shows_errors, |cell| cell_failure(cell).is_some_and(is_of_syntax)),
        Habit::CodeError => {
            in_some_cell(shows_errors, |cell| cell_failure(cell).is_some_and(|it| !is_of_syntax(it)))
        }
        Habit::OutputCut => in_some_cell(shown.output && shown.prompts, |cell| cell.cut.is_some()),
        Habit::LostHistory => {
            let mut losses = run.steps.iter().filter_map(|step| step.prompt_loss.as_ref());
            shown.prompts.then(|| losses.any(|loss| !loss.steps.is_empty()))
        }
        Habit::AskedHelper => sub_calls.map(|count| count > 0),
        Habit::ManyHelpers => sub_calls.map(|count| count >= MANY_CALLS),
        Habit::CallPerLine => calls_per_line(run).filter(|_| lists_calls),
        Habit::Recursed => shown.nesting.then(|| run.nested_run_count() > 0),
        Habit::HelperFailed => lists_calls.then(|| cells().flat_map(|cell| &cell.calls).any(call_failed)),
        Habit::StarvedHelper => flagged(run, flags, habit).filter(|_| lists_calls),
        Habit::Stalled | Habit::SilentRepl | Habit::ErrorLoop | Habit::InventedOutput => {
            flagged(run, flags, habit)
        }
        Habit::AnsweredAtOnce => (run.ending == Ending::Answered).then_some(run.steps.len() == 1),
        Habit::OutOfSteps => (run.ending != Ending::Incomplete)
            .then(|| run.ending == Ending::Forced || run.stopped_at_step_cap()),
    };
    let counted = Habits { sub_calls: sub_calls.map(|count| count as u32), ..Habits::default() };
    Habit::ALL.iter().fold(counted, |habits, habit| habits.with(*habit, has(*habit)))
}

/// Such a habit has its detector's name. That detector must never read the score or the expected answer.
fn flagged(run: &Run, flags: &[Flag], habit: Habit) -> Option<bool> {
    can_flag(habit.name(), run).then(|| flags.iter().any(|flag| flag.code == habit.name()))
}

fn is_of_syntax(failure: &str) -> bool {
    pattern!("(?:Syntax|Indentation|Tab)Error").is_match(failure)
}

/// Whether one step makes calls for at least half of the input's lines.
fn calls_per_line(run: &Run) -> Option<bool> {
    let most = run.steps.iter().map(|step| step.calls().count()).max()?;
    if most < FEWEST_LINES {
        return Some(false);
    }
    let lines = run.sample.context.as_ref()?.text.lines().filter(|line| !line.trim().is_empty()).count();
    Some(lines >= FEWEST_LINES && 2 * most >= lines)
}
