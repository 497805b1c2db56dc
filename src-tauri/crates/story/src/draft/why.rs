//! The slides that say why a run fell short, or that no cause was found.

use fathom_analysis::words::capitalised;
use fathom_trace::{CauseBasis, Field, Place};

use super::column::{Column, column, counterpart};
use super::evidence::{Scene, scene};
use super::story_run::StoryRun;
use super::words::{lay, sentences};
use super::{Cause, reading};
use crate::{Quote, QuotePanel, SlideBody};

/// Each run's likeliest cause, and then the next likeliest of a run that alone fell short.
pub(super) fn scenes(attempts: &[StoryRun]) -> Vec<Scene> {
    let faulty = attempts.iter().enumerate().filter(|(_, attempt)| !attempt.is_right());
    let told = Vec::from_iter(faulty.clone().filter_map(|(side, it)| Some((side, it.causes.first()?))));
    let is_shared =
        |a: &(usize, &Cause), b: &(usize, &Cause)| (&a.1.name, a.1.basis) == (&b.1.name, b.1.basis);
    let mut scenes = Vec::from_iter(told.chunk_by(is_shared).map(|told| of_causes(attempts, told, true)));
    scenes.extend(unexplained(attempts));
    if let [(side, attempt)] = Vec::from_iter(faulty)[..] {
        let place = |cause: &Cause| cause.span.as_ref().map(|span| span.place.clone());
        // The same evidence would only tell the same thing again.
        let is_new = |next: &&Cause| place(next).is_none() || place(next) != place(&attempt.causes[0]);
        scenes.extend(
            attempt
                .causes
                .iter()
                .skip(1)
                .find(is_new)
                .map(|next| of_causes(attempts, &[(side, next)], false)),
        );
    }
    scenes
}

/// One run's cause, or the same one in both.
fn of_causes(attempts: &[StoryRun], told: &[(usize, &Cause)], is_likeliest: bool) -> Scene {
    let (side, cause) = told[0];
    let attempt = &attempts[side];
    let right = attempts.iter().find(|other| other.is_right() && is_likeliest);
    let mut columns = vec![right.and_then(|other| counterpart(other, &cause.name)); attempts.len()];
    told.iter().for_each(|(side, cause)| columns[*side] = evidence(&attempts[*side], cause));
    let is_confirmed = cause.basis == CauseBasis::Label;
    let kicker = match (is_likeliest, attempt.fell_short(), is_confirmed) {
        (true, true, true) => "Why it went wrong, as a reviewer confirms",
        (true, true, false) => "The likeliest cause: a suggestion, not yet confirmed",
        (true, false, _) => "What may have gone wrong: a suggestion",
        (false, ..) => "What else may have mattered",
    };
    let who = if told.len() > 1 { "Each attempt".to_owned() } else { attempt.subject() };
    let notes = told.iter().map(|(side, cause)| {
        let step = cause.step.as_ref().map_or(String::new(), |step| format!(", step {step}"));
        let evidence = cause.evidence.as_deref().unwrap_or_default();
        Some(format!("Run {}{step}: {}. {evidence}", attempts[*side].summary.id, cause.title))
    });
    let unscored = (!attempt.fell_short())
        .then(|| "It has no score, so its answer may have been right all the same.".into());
    let small_print = sentences([Some(caveat(cause.basis).into()), unscored]);
    let words = [kicker, &format!("{who} {}.", cause.claim()), &small_print];
    let mut scene = scene(attempts, words, columns, sentences(notes));
    scene.slide.text = cause.meaning();
    if is_likeliest {
        add_answers(attempt, &mut scene.slide.body);
    }
    let sides = told.iter().filter(|(side, _)| is_likeliest && attempts[*side].fell_short());
    Scene { causes_of: sides.map(|(side, _)| *side).collect(), ..scene }
}

fn caveat(basis: CauseBasis) -> &'static str {
    match basis {
        CauseBasis::Label => "That is a reviewer’s judgement, not a measurement.",
        CauseBasis::Field => {
            "The experiment’s own files say this. It is a suggestion until a person confirms it."
        }
        CauseBasis::Rule => {
            "An automatic check suggested this. It is a suggestion until a person confirms it."
        }
        CauseBasis::Judge => {
            "Another AI model suggested this. It is a suggestion until a person confirms it."
        }
        CauseBasis::Query => {
            "A reviewer’s saved search suggested this. It is a suggestion until a person confirms it."
        }
    }
}

fn evidence(attempt: &StoryRun, cause: &Cause) -> Column {
    let mut remark = cause.evidence.as_deref().map(lay).unwrap_or_default();
    // What is said of the answer or the document is true of the whole run, and has no date.
    let is_dated = cause.span.as_ref().map_or(cause.evidence.is_none(), |span| span.place.step.is_some());
    if let Some(step) = cause.step.as_ref().filter(|_| is_dated && !remark.to_lowercase().contains("turn")) {
        remark = sentences([
            Some(remark).filter(|it| !it.is_empty()),
            Some(format!("That was {}.", attempt.when(step))),
        ]);
    }
    column(attempt, cause.step.clone(), quotes(attempt, cause), capitalised(&remark))
}

/// What the cause points at, with what a reader needs beside it: a request's reply, a command's result,
/// or the words that go with a note.
fn quotes(attempt: &StoryRun, cause: &Cause) -> Vec<Quote> {
    let answer = Place::of_run(Field::Answer);
    let marked = cause.span.as_ref().and_then(|span| Some((&span.place, attempt.quote_span(span)?)));
    let beside = |place: &Place, field| attempt.quote(Place { field, ..place.clone() });
    let quotes = match (cause.name.as_str(), marked) {
        ("cut-off", _) => [
            attempt.quote_up_to(answer.clone(), usize::MAX).map(|it| it.captioned("How its answer ends")),
            None,
        ],
        (_, Some((place, quote))) => match place.field {
            Field::CallPrompt => [Some(quote), beside(place, Field::CallReply)],
            Field::CallReply => [beside(place, Field::CallPrompt), Some(quote)],
            Field::Code => {
                [Some(quote), beside(place, Field::Stderr).or_else(|| beside(place, Field::Stdout))]
            }
            Field::Variable => {
                [attempt.quote(Place { field: Field::Message, index: 0, ..place.clone() }), Some(quote)]
            }
            _ => [Some(quote), None],
        },
        (_, None) => {
            let mut shown = cause.step.iter().flat_map(|step| attempt.shown_at(step));
            [shown.next(), shown.next()]
        }
    };
    let quotes = Vec::from_iter(quotes.into_iter().flatten());
    if quotes.is_empty() { Vec::from_iter(attempt.quote(answer)) } else { quotes }
}

/// A lone panel has room beside it for what was handed in, and what should have been.
fn add_answers(attempt: &StoryRun, body: &mut SlideBody) {
    let SlideBody::Quotes { panels } = body else { return };
    let [panel] = &panels[..] else { return };
    let places = Vec::from_iter(
        panel.quotes.iter().filter_map(|it| Some(it.source.as_ref()?.span.as_ref()?.place.field)),
    );
    let answer = attempt.quote(Place::of_run(Field::Answer)).filter(|_| !places.contains(&Field::Answer));
    let expected = super::question::expected(attempt).filter(|_| !places.contains(&Field::Expected));
    let quotes = Vec::from_iter(answer.into_iter().chain(expected));
    if !quotes.is_empty() {
        panels.push(QuotePanel { attempt: None, quotes, remark: String::new() });
    }
}

/// The model's own last words are then all that there is to go on.
fn unexplained(attempts: &[StoryRun]) -> Option<Scene> {
    let is_unexplained = |it: &StoryRun| it.fell_short() && it.causes.is_empty();
    let all = Vec::from_iter(attempts.iter().filter(|it| is_unexplained(it)));
    let first = all.first()?;
    let heading = match (attempts.len(), all.len()) {
        (1, _) => "No cause was found.".to_owned(),
        (_, 1) => format!("No cause was found for {}.", first.noun),
        _ => "No cause was found for either.".to_owned(),
    };
    let text = match all.iter().any(|it| it.is_logged()) {
        true => {
            "The automatic checks found nothing that explains the result, and no reviewer has named a cause. They cannot follow a model’s reasoning, so someone would have to read its turns."
        }
        false => "Only the result was recorded, not the turns, so there is little to go on.",
    };
    let shown = |attempt: &StoryRun| {
        let (_, quote) = attempt.last_words().filter(|_| is_unexplained(attempt))?;
        column(attempt, None, vec![quote], reading::missed(attempt).unwrap_or_default())
    };
    let notes = "No label or flag names a cause, so read the steps.".into();
    let mut scene =
        scene(attempts, ["Why it went wrong", &heading, ""], attempts.iter().map(shown).collect(), notes);
    scene.slide.text = text.into();
    add_answers(first, &mut scene.slide.body);
    Some(scene)
}
