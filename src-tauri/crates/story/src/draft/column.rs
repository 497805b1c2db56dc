//! One run's side of a slide of evidence.

use fathom_analysis::action::{ActionKind, Actions, CallChecks, Outcome};
use fathom_analysis::words::{capitalised, lowered};
use fathom_trace::{Field, Place, StepPath};

use super::early_answer::early_answer;
use super::lay_caption::lay_caption;
use super::quote::place;
use super::story_run::StoryRun;
use super::words::size;
use crate::{Quote, QuotePanel};

/// This much of a document's opening shows that it was sent.
const OPENING_CHARS: usize = 90;

/// The step that it shows, and its panel.
pub(super) type Column = Option<(Option<StepPath>, QuotePanel)>;

pub(super) fn column(
    attempt: &StoryRun,
    step: Option<StepPath>,
    quotes: Vec<Quote>,
    remark: String,
) -> Column {
    Some((step, QuotePanel { attempt: Some(attempt.card.clone()), quotes, remark }))
}

pub(super) fn step_column(attempt: &StoryRun, path: StepPath) -> Column {
    let (at, run, step) = attempt.step_at(&path)?;
    let who = if at.level() == 0 { "" } else { ", a helper" };
    let remark = format!(
        "{}{who}: {}.",
        capitalised(&attempt.when(&path)),
        lowered(&lay_caption(attempt, &Actions::default(), run, step))
    );
    column(attempt, Some(path.clone()), attempt.shown_at(&path), remark)
}

/// What the run that got it right did in its place.
pub(super) fn counterpart(attempt: &StoryRun, detector: &str) -> Column {
    let first = |holds: &dyn Fn(ActionKind) -> bool| {
        let all = Actions::default();
        let mut actions = attempt.run.steps.iter().map(|step| all.of(&attempt.run, step));
        let index = actions.position(|it| it.outcome == Outcome::Ok && holds(it.kind))?;
        step_column(attempt, StepPath::default().child(index))
    };
    let answer = || Vec::from_iter(attempt.quote(Place::of_run(Field::Answer)));
    let shown = match detector {
        "starved-helper" => request(attempt),
        "never-read" | "silent-repl" | "barely-read" => {
            first(&|kind| kind == ActionKind::Read).or_else(|| request(attempt))
        }
        "stall" | "error-loop" | "repeat-loop" => first(&|kind| kind != ActionKind::Talk),
        "lost-answer" | "second-guessing" | "out-of-steps" => early_answer(attempt).and_then(|found| {
            let end = attempt.when(&StepPath::default().child(attempt.run.steps.len() - 1));
            let remark = format!("It {} {}, and answered {end}.", found.how, attempt.when(&found.step));
            let answer = answer().into_iter().map(|it| it.captioned("Its answer in the end"));
            column(attempt, Some(found.step), [found.quote].into_iter().chain(answer).collect(), remark)
        }),
        _ => None,
    };
    shown.or_else(|| column(attempt, None, answer(), "This was scored right.".into()))
}

/// Its first request to a helper that left nothing out, with the document marked if that is in it.
fn request(attempt: &StoryRun) -> Column {
    let (steps, checks) = (attempt.run.steps.iter().enumerate(), CallChecks::of(&attempt.run));
    let mut calls = steps.flat_map(|(turn, step)| step.calls().enumerate().map(move |call| (turn, call)));
    let (turn, (index, call)) = calls.find(|(_, (_, call))| checks.starved(call).is_none())?;
    let path = StepPath::default().child(turn);
    let document = attempt.run.sample.context.as_ref().map(|it| it.text.trim()).filter(|it| !it.is_empty());
    let opening = document.and_then(|text| {
        let start = call.prompt.find(text)?;
        let cut = text.char_indices().nth(OPENING_CHARS).map_or(text.len(), |(at, _)| at);
        Some(
            start..start + text[..cut].rfind(char::is_whitespace).filter(|_| cut < text.len()).unwrap_or(cut),
        )
    });
    let holds = if opening.is_some() { ", and holds the whole document" } else { "" };
    let remark = format!("The request {} is {} long{holds}.", attempt.when(&path), size(&call.prompt));
    let sent = attempt.quote_marking(place(&path, Field::CallPrompt, index), opening);
    let quotes = sent.into_iter().chain(attempt.quote(place(&path, Field::CallReply, index))).collect();
    column(attempt, Some(path), quotes, remark)
}
