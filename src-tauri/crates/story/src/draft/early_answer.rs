//! Where a run had the right answer before its end.

use fathom_analysis::first_mention::{first_mention, first_stored};
use fathom_trace::{Field, StepPath};

use super::story_run::StoryRun;
use crate::Quote;

pub(super) struct EarlyAnswer {
    pub step: StepPath,
    pub quote: Quote,
    /// "noted down the right answer"
    pub how: &'static str,
    /// It was kept by itself, and not merely named.
    pub is_stored: bool,
}

pub(super) fn early_answer(attempt: &StoryRun) -> Option<EarlyAnswer> {
    let held =
        first_stored(&attempt.run).filter(|place| place.step.as_ref().is_some_and(|it| it.level() == 0));
    if let Some(place) = held {
        let (step, all) = (place.step.clone()?, 0..attempt.run.text_at(&place)?.len());
        let quote = attempt.quote_marking(place, Some(all))?;
        return Some(EarlyAnswer { step, quote, how: "noted down the right answer", is_stored: true });
    }
    let span = first_mention(&attempt.run)?;
    let step = span.place.step.clone()?;
    let is_the_end =
        attempt.run.step(&step).is_some_and(|it| step.level() == 0 && (it.forced || it.answer.is_some()));
    let how = match span.place.field {
        _ if step.level() > 0 => "had a helper mention the right answer",
        Field::CallReply => "had a helper mention the right answer",
        _ if is_the_end => return None,
        Field::Stdout | Field::Variable => "had the right answer among its results",
        _ => "mentioned the right answer",
    };
    Some(EarlyAnswer { step, quote: attempt.quote_span(&span)?, how, is_stored: false })
}
