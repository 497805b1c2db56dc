//! The opening slide: what was asked, and what the right answer is.

use std::ops::Range;

use fathom_trace::text::counted;
use fathom_trace::{Field, PairBasis, Place, QuestionSource, Span, settings};

use super::PairInput;
use super::story_run::{StoryRun, doubts};
use super::words::{self, sentences};
use crate::{Quote, QuotePanel, Slide, SlideBody, StoryVerdict};

pub(super) fn slide(attempts: &[StoryRun], pair: Option<&PairInput>) -> Slide {
    let is_one_task = pair.is_none_or(|pair| pair.basis.is_some());
    let panels = if is_one_task {
        let asked = attempts.iter().find_map(question).or_else(|| attempts.iter().find_map(document));
        let parts = [asked, attempts.iter().find_map(expected).map(|it| vec![it])].into_iter().flatten();
        parts.map(|quotes| QuotePanel { attempt: None, quotes, remark: String::new() }).collect()
    } else {
        let panel = |it: &StoryRun| {
            let asked = question(it).or_else(|| document(it)).unwrap_or_default();
            let quotes = asked.into_iter().take(1).chain(expected(it)).collect();
            QuotePanel { attempt: Some(it.card.clone()), quotes, remark: String::new() }
        };
        Vec::from_iter(attempts.iter().map(panel).filter(|panel| !panel.quotes.is_empty()))
    };
    let pairing = match pair.map(|pair| pair.basis) {
        Some(None) => Some("These two are not known to be of the same question.".to_owned()),
        Some(Some(PairBasis::Probable)) => {
            Some("They are probably of the same question; the logs do not prove it.".to_owned())
        }
        _ => None,
    };
    let technical = attempts.iter().map(|it| {
        Some(format!(
            "{} is run {}, of {}.",
            it.subject(),
            it.summary.id,
            Some(&*it.peers.title).filter(|it| !it.is_empty()).unwrap_or("no condition")
        ))
    });
    Slide {
        kicker: "The task".into(),
        heading: heading(attempts, is_one_task),
        text: setting(attempts, is_one_task),
        body: if panels.is_empty() { SlideBody::Words } else { SlideBody::Quotes { panels } },
        small_print: sentences([
            whereabouts(attempts).map(Into::into),
            attempts
                .iter()
                .all(|it| expected(it).is_none())
                .then(|| "Fathom found no right answer in the record.".into()),
            pairing,
            pair.and_then(|pair| other_settings(attempts, pair)),
            pair.filter(|pair| pair.diff.settings.iter().any(|it| it.is_one_sided())).map(|_| {
                "Some settings are recorded for only one of them, so they may differ in more.".into()
            }),
            Some(doubts(attempts)),
        ]),
        notes: sentences(technical.chain(pair.iter().flat_map(|it| &it.diff.caveats).cloned().map(Some))),
        hidden: false,
    }
}

fn heading(attempts: &[StoryRun], is_one_task: bool) -> String {
    let [a, b] = attempts else {
        return match attempts[0].card.verdict {
            StoryVerdict::Unscored => "An AI model was given this task.".into(),
            _ => format!("An AI model was given this task, and was scored {}.", attempts[0].outcome()),
        };
    };
    let outcome = match (a.outcome(), b.outcome()) {
        _ if a.summary.score.or(b.summary.score).is_none() => String::new(),
        (a, b) if a == b => format!(" Both were scored {a}."),
        _ if a.is_right() && b.fell_short() => " Only the first was scored right.".into(),
        _ if b.is_right() && a.fell_short() => " Only the second was scored right.".into(),
        (a, b) => format!(" The first was {a}, the second {b}."),
    };
    format!("{}{outcome}", if is_one_task { "One question, two attempts." } else { "Two attempts." })
}

/// What a reader needs to follow the rest.
fn setting(attempts: &[StoryRun], is_one_task: bool) -> String {
    let sized =
        attempts.iter().find_map(|it| Some((it, it.run.sample.context_chars()?))).filter(|_| is_one_task);
    let length = sized.map(|(attempt, chars)| {
        let is_shared = attempts.iter().all(|it| it.run.sample.context_chars() == Some(chars));
        let who = if is_shared { "The model".to_owned() } else { attempt.subject() };
        format!("{who} has a document of {} to work from.", counted(chars, "character"))
    });
    let has_turns = attempts.iter().any(|it| it.run.steps.len() > 1);
    let has_depth = attempts.iter().any(|it| it.tag.as_ref().is_some_and(|tag| tag.contains("depth")));
    sentences([
        length,
        has_turns.then(|| "It works in turns.".into()),
        (has_depth || attempts.iter().any(|it| it.summary.sub_call_count > 0))
            .then(|| "A helper is another AI model that it can hand work to.".into()),
        has_depth.then(|| "Depth is how many layers of helpers are allowed.".into()),
    ])
}

fn other_settings(attempts: &[StoryRun], pair: &PairInput) -> Option<String> {
    let tags = sentences(attempts.iter().map(|it| it.tag.clone()));
    let is_plain = tags.contains("no helpers");
    let others = pair.diff.settings.iter().filter(|it| {
        let Some((value, _)) = it.a.as_ref().zip(it.b.as_ref()) else { return false };
        let is_told = match it.name.as_str() {
            settings::DEPTH => tags.contains("depth") || is_plain,
            settings::METHOD => is_plain,
            settings::MAX_STEPS => tags.contains("limit"),
            name => settings::BOOKKEEPING.contains(&name) || pair.diff.name_a == value.value,
        };
        !is_told
    });
    let also = if tags.is_empty() { "" } else { "also " };
    Some(format!("The two {also}differ in {}.", words::settings(others.map(|it| it.name.as_str()))?))
}

/// Where the question is, unless the log of the run that it is quoted from simply states it.
fn whereabouts(attempts: &[StoryRun]) -> Option<&'static str> {
    let Some(asked) = attempts.iter().find(|it| question(it).is_some()) else {
        let reader = attempts.iter().find(|it| it.run.sample.context.is_some());
        return Some(match reader.map(|it| it.run.recorded.prompts) {
            Some(true) => "The question was not given separately, so it lies in the document.",
            Some(false) => "No separate question was recorded; it may lie in the document.",
            None => "Fathom found no wording of the question in the record.",
        });
    };
    Some(match asked.run.sample.question_source? {
        QuestionSource::Dataset => "The question is taken from the dataset, and not from the log.",
        QuestionSource::OtherRun => "The question is taken from another attempt at it.",
        QuestionSource::Input => "The question was not given separately, so it lies in the document.",
    })
}

/// In a long template, what is asked often ends at the last question mark.
pub(super) fn question(attempt: &StoryRun) -> Option<Vec<Quote>> {
    let (place, text) = (Place::of_run(Field::Question), attempt.run.sample.question.as_deref()?);
    if attempt.run.sample.question_source == Some(QuestionSource::Input) {
        return ends(attempt, place);
    }
    let opening = attempt.quote_marking(place.clone(), None)?;
    // The log shows that the model was given only the document, and a dataset's question may not be the one in it.
    let is_borrowed = attempt.run.sample.question_source == Some(QuestionSource::Dataset);
    if is_borrowed && attempt.run.recorded.prompts && attempt.run.sample.context.is_some() {
        return None;
    }
    let mark = text.rfind('?').filter(|_| !opening.segments[0].text.contains('?'));
    let later = mark.and_then(|mark| attempt.quote_up_to(place, mark + 1));
    Some(match later {
        Some(later) => vec![opening.captioned("How the task begins"), later.captioned("From further on")],
        None => vec![opening],
    })
}

/// With no question, the task is most often at one end of the document.
fn document(attempt: &StoryRun) -> Option<Vec<Quote>> {
    ends(attempt, Place::of_run(Field::Context))
}

fn ends(attempt: &StoryRun, place: Place) -> Option<Vec<Quote>> {
    let (start, end) = (attempt.quote_marking(place.clone(), None)?, attempt.quote_up_to(place, usize::MAX)?);
    if start == end {
        return Some(vec![start.captioned("The document")]);
    }
    let second = in_document(attempt).unwrap_or_else(|| end.captioned("How it ends"));
    Some(vec![start.captioned("How the document begins"), second])
}

/// The question, where the reading map finds it.
fn in_document(attempt: &StoryRun) -> Option<Quote> {
    let question = attempt.reading.as_ref()?.question.as_ref()?;
    let Range { start, end } = *question.places.first()?;
    let quote = attempt.quote_span(&Span { place: Place::of_run(Field::Context), start, end })?;
    Some(quote.captioned(if question.is_guess { "What looks like its question" } else { "Its question" }))
}

pub(super) fn expected(attempt: &StoryRun) -> Option<Quote> {
    let (place, expected) = (Place::of_run(Field::Expected), attempt.run.sample.expected.as_ref()?);
    let mut quote = attempt.quote_marking(place.clone(), Some(0..expected.text.len()))?;
    match &expected.values[..] {
        // A list of one is shown without its brackets.
        [value] if *value != expected.text.trim() => {
            let start = expected.text.find(value.as_str())?;
            quote = attempt.quote_marking(place, Some(start..start + value.len()))?;
            if quote.segments.iter().any(|it| it.marked && it.text == value.trim()) {
                quote.segments.retain(|segment| segment.marked);
            }
        }
        [_] => {}
        values => quote.caption = format!("The right answer, which lists {}", counted(values.len(), "item")),
    }
    Some(quote)
}
