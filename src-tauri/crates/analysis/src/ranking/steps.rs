//! Kinds of root step, and the text in each that shows its kind.

use fathom_trace::{Cell, Field, Harness, Passage, Recorded, Run, Step, StepPath, SubCall, Voice};
use rustc_hash::FxHashSet;

use crate::action::cell_failure;
use crate::code::{CellCode, RunCode, ScanKind, hands_in, is_context_name, is_usual_function};
use crate::reply;
use crate::text::pattern;

/// A prompt of fewer bytes holds a question, and little to answer it from.
const SHORT_PROMPT: usize = 400;
/// Texts of one length that begin alike for this long are taken to be the same.
const COMPARED_BYTES: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StepKind {
    Idle,
    UnrunCode,
    Silent,
    Failed,
    UnknownName,
    FailedHandIn,
    Stopped,
    RepeatedMessage,
    RepeatedCode,
    RepeatedOutput,
    RepeatedError,
    Asks,
    ShortPrompt,
    EmptyReply,
    TestsKeywords,
    ScansInput,
    SlicesInput,
    Tallies,
}

/// A step, and the field and index of the text that shows its kind.
type Found = (usize, (Field, usize));

impl StepKind {
    pub(super) fn is_logged_in(self, run: &Run, shown: Recorded) -> bool {
        let has_repl = shown.code && run.harness != Harness::Conversation;
        match self {
            Self::Stopped | Self::RepeatedMessage => true,
            Self::Idle | Self::RepeatedCode => shown.code,
            Self::Silent | Self::Failed | Self::RepeatedOutput | Self::RepeatedError => shown.output,
            Self::UnknownName | Self::FailedHandIn => has_repl && shown.output,
            Self::Asks | Self::ShortPrompt | Self::EmptyReply => {
                shown.sub_calls && run.unlisted_calls.count == 0
            }
            Self::UnrunCode | Self::TestsKeywords | Self::ScansInput | Self::SlicesInput | Self::Tallies => {
                has_repl
            }
        }
    }

    pub(super) fn steps<'a>(self, run: &'a Run, code: &'a RunCode) -> impl Iterator<Item = Found> + 'a {
        let mut seen = FxHashSet::default();
        let steps = run.steps.iter().enumerate().filter(|(_, step)| !step.is_missing);
        steps.filter_map(move |(at, step)| {
            let found = self.in_step(run, code, at);
            let is_repeat = |(field, index): &(Field, usize)| {
                let text = match field {
                    Field::Code => &step.cells[*index].code,
                    Field::Stdout => &step.cells[*index].stdout,
                    Field::Stderr => &step.cells[*index].stderr,
                    _ => &step.message,
                };
                !seen.insert((text.len(), &text[..text.floor_char_boundary(COMPARED_BYTES)]))
            };
            let repeats =
                [Self::RepeatedMessage, Self::RepeatedCode, Self::RepeatedOutput, Self::RepeatedError];
            let found = if repeats.contains(&self) { found.filter(is_repeat) } else { found };
            Some((at, found?))
        })
    }

    /// For a repeat, the text that may be one.
    fn in_step(self, run: &Run, code: &RunCode, at: usize) -> Option<(Field, usize)> {
        let step = &run.steps[at];
        let message = |holds: bool| holds.then_some((Field::Message, 0));
        let cell = |field, holds: &dyn Fn(&Cell) -> bool| Some((field, step.cells.iter().position(holds)?));
        let call = |field, holds: fn(&SubCall) -> bool| Some((field, step.calls().position(holds)?));
        let parsed =
            |holds: fn(&CellCode) -> bool| Some((Field::Code, code.step(at).iter().position(holds)?));
        let goes_on = at + 1 < run.steps.len();
        match self {
            Self::Idle => message(goes_on && is_idle(step)),
            Self::UnrunCode => message(step.cells.is_empty() && reply::has_code_fence(&step.message)),
            Self::Silent => cell(Field::Code, &|_| goes_on && step.cells.iter().all(is_silent)),
            Self::Failed | Self::RepeatedError => cell(Field::Stderr, &|it| cell_failure(it).is_some()),
            Self::UnknownName => {
                cell(Field::Stderr, &|it| undefined(it).is_some_and(|name| is_unknown(name, code)))
            }
            Self::FailedHandIn => cell(Field::Stderr, &|it| undefined(it).is_some_and(hands_in))
                .or_else(|| message(goes_on && reply::has_final_line(&step.message))),
            Self::Stopped => message(step.stop.is_some()),
            Self::RepeatedMessage => message(!step.message.trim().is_empty()),
            Self::RepeatedCode => cell(Field::Code, &|it| !it.code.trim().is_empty()),
            Self::RepeatedOutput => cell(Field::Stdout, &|it| !it.stdout.trim().is_empty()),
            Self::Asks => call(Field::CallPrompt, |_| true),
            Self::ShortPrompt => call(Field::CallPrompt, |it| (1..SHORT_PROMPT).contains(&it.prompt.len())),
            Self::EmptyReply => call(Field::CallPrompt, |it| it.response.trim().is_empty()),
            Self::TestsKeywords => parsed(|it| !it.keyword_tests.is_empty()),
            Self::ScansInput => parsed(CellCode::scans_whole_context),
            Self::SlicesInput => parsed(|it| !it.slices.is_empty()),
            Self::Tallies => parsed(|it| it.scans.iter().any(|scan| scan.kind == ScanKind::Tally)),
        }
    }
}

fn is_idle(step: &Step) -> bool {
    step.cells.is_empty() && step.answer.is_none() && step.voice != Voice::Fathom
}

fn is_silent(cell: &Cell) -> bool {
    let has_output = !cell.stdout.trim().is_empty() || !cell.stderr.trim().is_empty();
    !cell.output_is_missing && !has_output && cell.calls.is_empty() && cell.changed.is_empty()
}

fn undefined(cell: &Cell) -> Option<&str> {
    if cell.stderr.is_empty() {
        return None;
    }
    let found = pattern!(r"([A-Za-z0-9_]+)'? is not defined").captures(cell_failure(cell)?)?;
    Some(found.get(1)?.as_str())
}

/// Neither the usual REPL nor any of the run's code defines it.
fn is_unknown(name: &str, code: &RunCode) -> bool {
    let defines = |cell: &CellCode| {
        let assigned = cell.assignments.iter().map(|it| &it.name);
        assigned.chain(&cell.definitions).chain(&cell.imports).any(|it| it == name)
    };
    !is_usual_function(name)
        && !hands_in(name)
        && !is_context_name(name)
        && !code.cells().any(|(.., it)| defines(it))
}

/// The text that shows the first step of that kind.
pub fn first_of_kind(run: &Run, kind: StepKind) -> Option<Passage<'_>> {
    kind.steps(run, &RunCode::of(run)).find_map(|(at, (field, index))| {
        let passages = run.steps[at].passages(&StepPath::default().child(at));
        passages.into_iter().find(|it| (it.place.field, it.place.index as usize) == (field, index))
    })
}
