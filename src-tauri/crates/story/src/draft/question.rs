//! The opening slide: what was asked, and what the right answer is.

use fathom_trace::text::counted;
use fathom_trace::{Basis, Field, PairBasis, Place, QuestionSource, settings};

use super::PairMaterial;
use super::actor::{Actor, doubts};
use super::words::{self, sentences};
use crate::{Quote, QuotePanel, Slide, SlideBody, StoryVerdict};

pub(super) fn slide(cast: &[Actor], pair: Option<&PairMaterial>) -> Slide {
    let is_one_task = pair.is_none_or(|pair| pair.basis.is_some());
    let panels = if is_one_task {
        let asked = cast.iter().find_map(question).or_else(|| cast.iter().find_map(document));
        let parts = [asked, cast.iter().find_map(expected).map(|it| vec![it])].into_iter().flatten();
        parts.map(|quotes| QuotePanel { attempt: None, quotes, remark: String::new() }).collect()
    } else {
        let panel = |it: &Actor| {
            let asked = question(it).or_else(|| document(it)).unwrap_or_default();
            let quotes = asked.into_iter().take(1).chain(expected(it)).collect();
            QuotePanel { attempt: Some(it.attempt.clone()), quotes, remark: String::new() }
        };
        Vec::from_iter(cast.iter().map(panel).filter(|panel| !panel.quotes.is_empty()))
    };
    let pairing = match pair.map(|pair| pair.basis) {
        Some(None) => Some("These two are not known to be of the same question.".to_owned()),
        Some(Some(PairBasis::Probable)) => {
            Some("They are probably of the same question; the logs do not prove it.".to_owned())
        }
        _ => None,
    };
    let technical = cast.iter().map(|it| {
        Some(format!(
            "{} is run {}, of {}.",
            it.subject(),
            it.summary.id,
            Some(&*it.peers.title).filter(|it| !it.is_empty()).unwrap_or("no condition")
        ))
    });
    Slide {
        kicker: "The task".into(),
        heading: heading(cast, is_one_task),
        text: setting(cast, is_one_task),
        body: if panels.is_empty() { SlideBody::Words } else { SlideBody::Quotes { panels } },
        small_print: sentences([
            whereabouts(cast).map(Into::into),
            cast.iter()
                .all(|it| expected(it).is_none())
                .then(|| "Fathom found no right answer in the record.".into()),
            pairing,
            pair.and_then(|pair| other_settings(cast, pair)),
            pair.and_then(one_sided_settings),
            Some(doubts(cast)),
        ]),
        notes: sentences(technical.chain(pair.iter().flat_map(|it| &it.diff.caveats).cloned().map(Some))),
        hidden: false,
    }
}

fn heading(cast: &[Actor], is_one_task: bool) -> String {
    let [a, b] = cast else {
        return match cast[0].attempt.verdict {
            StoryVerdict::Unscored => "An AI model was given this task.".into(),
            _ => format!("An AI model was given this task, and was scored {}.", cast[0].outcome()),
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
fn setting(cast: &[Actor], is_one_task: bool) -> String {
    let sized = cast.iter().find_map(|it| Some((it, it.run.sample.context_chars()?))).filter(|_| is_one_task);
    let length = sized.map(|(actor, chars)| {
        let is_shared = cast.iter().all(|it| it.run.sample.context_chars() == Some(chars));
        let who = if is_shared { "The model".to_owned() } else { actor.subject() };
        format!("{who} has a document of {} to work from.", counted(chars, "character"))
    });
    let has_turns = cast.iter().any(|it| it.run.steps.len() > 1);
    let has_depth = cast.iter().any(|it| it.tag.as_ref().is_some_and(|tag| tag.contains("depth")));
    sentences([
        length,
        has_turns.then(|| "It works in turns.".into()),
        (has_depth || cast.iter().any(|it| it.summary.sub_call_count > 0))
            .then(|| "A helper is another AI model that it can hand work to.".into()),
        has_depth.then(|| "Depth is how many layers of helpers are allowed.".into()),
    ])
}

fn other_settings(cast: &[Actor], pair: &PairMaterial) -> Option<String> {
    let tags = sentences(cast.iter().map(|it| it.tag.clone()));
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

/// A results file that gives a setting for only one of them may be telling of a difference.
fn one_sided_settings(pair: &PairMaterial) -> Option<String> {
    let settings = pair.diff.settings.iter().filter(|it| !settings::BOOKKEEPING.contains(&it.name.as_str()));
    let mut stated = settings.filter_map(|it| it.a.as_ref().xor(it.b.as_ref()));
    stated
        .any(|it| it.basis == Basis::Results)
        .then(|| "Some settings are recorded for only one of them, so they may differ in more.".into())
}

/// Where the question is, unless the log of the run that it is quoted from simply states it.
fn whereabouts(cast: &[Actor]) -> Option<&'static str> {
    let Some(asked) = cast.iter().find(|it| question(it).is_some()) else {
        let reader = cast.iter().find(|it| it.run.sample.context.is_some());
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
fn question(actor: &Actor) -> Option<Vec<Quote>> {
    let (place, text) = (Place::of_run(Field::Question), actor.run.sample.question.as_deref()?);
    if actor.run.sample.question_source == Some(QuestionSource::Input) {
        return ends(actor, place);
    }
    let opening = actor.quote_marking(place.clone(), None)?;
    // The log shows that the model was given only the document, and a dataset's question may not be the one in it.
    let is_borrowed = actor.run.sample.question_source == Some(QuestionSource::Dataset);
    if is_borrowed && actor.run.recorded.prompts && actor.run.sample.context.is_some() {
        return None;
    }
    let mark = text.rfind('?').filter(|_| !opening.segments[0].text.contains('?'));
    let later = mark.and_then(|mark| actor.quote_up_to(place, mark + 1));
    Some(match later {
        Some(later) => vec![opening.captioned("How the task begins"), later.captioned("From further on")],
        None => vec![opening],
    })
}

/// With no question, the task is most often at one end of the document.
fn document(actor: &Actor) -> Option<Vec<Quote>> {
    ends(actor, Place::of_run(Field::Context))
}

fn ends(actor: &Actor, place: Place) -> Option<Vec<Quote>> {
    let (start, end) = (actor.quote_marking(place.clone(), None)?, actor.quote_up_to(place, usize::MAX)?);
    Some(match start == end {
        true => vec![start.captioned("The document")],
        false => vec![start.captioned("How the document begins"), end.captioned("How it ends")],
    })
}

fn expected(actor: &Actor) -> Option<Quote> {
    let (place, expected) = (Place::of_run(Field::Expected), actor.run.sample.expected.as_ref()?);
    let mut quote = actor.quote_marking(place.clone(), Some(0..expected.text.len()))?;
    match &expected.values[..] {
        // A list of one is shown without its brackets.
        [value] if *value != expected.text.trim() => {
            let start = expected.text.find(value.as_str())?;
            quote = actor.quote_marking(place, Some(start..start + value.len()))?;
            if quote.segments.iter().any(|it| it.marked && it.text == value.trim()) {
                quote.segments.retain(|segment| segment.marked);
            }
        }
        [_] => {}
        values => quote.caption = format!("The right answer, which lists {}", counted(values.len(), "item")),
    }
    Some(quote)
}
