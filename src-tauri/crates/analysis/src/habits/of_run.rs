//! One run's habits. One that its log has no place for is unknown.

use fathom_trace::{Cell, Ending, Habit, Habits, Harness, Run, settings};

use crate::action::{call_failed, cell_failure};
use crate::code::{RunCode, Scan, ScanKind, Split, is_syntax_error};
use crate::detect::{Flag, can_flag};
use crate::reading_map::ReadingMap;

const MANY_CALLS: usize = 20;
/// With fewer, a call for each line cannot be told from a few calls.
const FEWEST_LINES: usize = 10;
const NEARLY_ALL: f64 = 0.9;
const LITTLE: f64 = 0.1;

/// A plain call and a bare result row have none.
pub fn of_run(run: &Run, flags: &[Flag], reading: Option<&ReadingMap>, code: &RunCode) -> Habits {
    if run.steps.is_empty() || run.settings.value(settings::METHOD) == Some("plain") {
        return Habits::default();
    }
    let shown = run.shown();
    let sub_calls = shown.sub_calls.then(|| run.sub_call_count());
    let lists_calls = shown.sub_calls && run.unlisted_calls.count == 0;
    let has_repl = shown.code && run.harness != Harness::Conversation;
    // A run with no answer is wrong by definition, so how runs answered is asked only of those that did.
    let has_answer = run.answer.is_some() && matches!(run.ending, Ending::Answered | Ending::Forced);
    let cells = || run.steps.iter().flat_map(|step| &step.cells);
    let in_output = |holds: fn(&Cell) -> bool| {
        let is_whole = cells().all(|cell| !cell.output_is_missing);
        Some(cells().any(holds)).filter(|found| has_repl && shown.output && (*found || is_whole))
    };
    // Code that seems never to touch the input may hold it under a name that Fathom does not know.
    let follows_input =
        has_repl && !code.is_partly_read() && (run.harness == Harness::Reference || uses_input(code));
    let split_by = |split: Option<Split>| follows_input.then(|| code.first_split() == split);
    let seen_share = reading.and_then(|map| map.seen_share);
    let flagged =
        |habit: Habit| can_flag(habit.name(), run).then(|| flags.iter().any(|it| it.code == habit.name()));
    let has = |habit: Habit| match habit {
        Habit::SplitByLines => split_by(Some(Split::Lines)),
        Habit::SplitBySize => split_by(Some(Split::Characters)),
        Habit::SplitByPattern => split_by(Some(Split::Pattern)),
        Habit::SplitByItems => split_by(Some(Split::Items)),
        Habit::NeverSplit => split_by(None),
        Habit::Searched => {
            follows_input.then(|| code.cells().flat_map(|(.., cell)| &cell.scans).any(searches_input))
        }
        Habit::ShownAll => seen_share.map(|share| share >= NEARLY_ALL),
        Habit::ShownLittle => seen_share.map(|share| share < LITTLE),
        Habit::SyntaxError => in_output(is_syntax_error),
        Habit::CodeError => in_output(|cell| cell_failure(cell).is_some() && !is_syntax_error(cell)),
        Habit::OutputCut => run.has_cut_output(),
        Habit::LostHistory => {
            let mut losses = run.steps.iter().filter_map(|step| step.prompt_loss.as_ref());
            run.first_prompt.is_some().then(|| losses.any(|loss| !loss.steps.is_empty()))
        }
        Habit::AskedHelper => sub_calls.map(|count| count > 0),
        Habit::ManyHelpers => sub_calls.map(|count| count >= MANY_CALLS),
        Habit::CallPerLine => calls_per_line(run).filter(|_| lists_calls),
        Habit::Recursed => shown.nesting.then(|| run.nested_run_count() > 0),
        Habit::HelperFailed => lists_calls.then(|| cells().flat_map(|cell| &cell.calls).any(call_failed)),
        Habit::AnsweredAtOnce => has_answer.then_some(run.steps.len() == 1),
        Habit::Forced => has_answer.then_some(run.ending == Ending::Forced),
        // The rest have their detectors' names. Those detectors must flag right and wrong runs alike.
        Habit::StarvedHelper => flagged(habit).filter(|_| lists_calls),
        Habit::MissedQuestion => flagged(habit).filter(|_| has_answer && run.first_prompt.is_some()),
        Habit::BlindSubmit => flagged(habit).filter(|_| has_answer && has_repl),
        Habit::KeywordLists => flagged(habit).filter(|_| has_repl),
        Habit::ErrorLoop | Habit::PhantomTool => flagged(habit).filter(|_| shown.output),
        Habit::Stalled | Habit::SilentRepl | Habit::RepeatLoop | Habit::InventedOutput => flagged(habit),
    };
    let counted = Habits { sub_calls: sub_calls.map(|count| count as u32), ..Habits::default() };
    Habit::ALL.iter().fold(counted, |habits, habit| habits.with(*habit, has(*habit)))
}

fn uses_input(code: &RunCode) -> bool {
    code.cells().any(|(.., cell)| {
        let scanned = cell.scans.iter().map(|scan| &scan.over);
        let mut values = scanned.chain(cell.prints.iter().flat_map(|print| &print.values));
        !cell.slices.is_empty() || values.any(|value| value.origin.context)
    })
}

fn searches_input(scan: &Scan) -> bool {
    matches!(scan.kind, ScanKind::Search { .. }) && scan.over.origin.context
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
