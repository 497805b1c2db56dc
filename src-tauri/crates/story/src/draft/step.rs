//! A slide of one step, or of a selection.

use fathom_analysis::action::Actions;
use fathom_analysis::words::{capitalised, lowered};
use fathom_trace::{Span, StepPath};

use super::RunInput;
use super::lay_caption::lay_caption;
use super::story_run::{StoryRun, scripted};
use crate::{Quote, QuotePanel, Slide, SlideBody};

/// None if the run has no such step or sub-call.
pub fn of_step(run: &RunInput, at: &StepPath) -> Option<Slide> {
    let (path, own_run, step) = run.step_at(at)?;
    let actions = Actions::default();
    let who = if path.level() == 0 { "The model" } else { "A helper" };
    let heading = match step.forced {
        true => format!("{who} is out of turns, and is made to answer."),
        false => format!("{who} {}.", lowered(&lay_caption(run, &actions, own_run, step))),
    };
    let notes = format!("Step {path} of run {}: {}.", run.summary.id, actions.of(own_run, step).caption);
    Some(slide(run, Some(at), heading, run.shown_at(at), notes))
}

/// None if the span holds no text of the run.
pub fn of_selection(run: &RunInput, span: &Span) -> Option<Slide> {
    let quote = run.quote_selection(span)?;
    let notes = format!("From the {} of run {}.", span.place.field.scope(), run.summary.id);
    Some(slide(
        run,
        span.place.step.as_ref(),
        format!("{}.", quote.caption),
        vec![quote.captioned("")],
        notes,
    ))
}

fn slide(
    run: &RunInput,
    step: Option<&StepPath>,
    heading: String,
    quotes: Vec<Quote>,
    notes: String,
) -> Slide {
    let attempts = [StoryRun::alone(run)];
    let panel = QuotePanel { attempt: Some(attempts[0].card.clone()), quotes, remark: String::new() };
    Slide {
        kicker: step.map(|step| capitalised(&attempts[0].when(step))).unwrap_or_default(),
        heading,
        body: SlideBody::Quotes { panels: vec![panel] },
        small_print: scripted(&attempts).unwrap_or_default(),
        notes,
        ..Slide::default()
    }
}
