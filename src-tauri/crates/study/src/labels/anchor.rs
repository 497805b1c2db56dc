//! Pins a quote to a run by its words and surroundings, and finds it again.

use std::ops::Range;

use fathom_store::Anchor;
use fathom_trace::text::{byte_offset, one_line};
use fathom_trace::{Field, Place, Run, Span, StepPath};

use super::{filled, has_step};
use crate::{Error, Result};

const SURROUNDING_BYTES: usize = 32;
const MAX_QUOTE_CHARS: usize = 20_000;

/// A text that may be quoted.
pub struct Quotable<'a> {
    pub place: Place,
    pub text: &'a str,
    /// A whole message, code fences included, which is shown in parts and so has no span.
    pub is_whole_message: bool,
}

/// The texts in a step or sub-call, nested runs included; for None, in the whole run, what it was given last.
pub fn quotable<'a>(run: &'a Run, within: Option<&StepPath>) -> Vec<Quotable<'a>> {
    let passages = run.passages().into_iter().map(|it| Quotable {
        place: it.place,
        text: it.text,
        is_whole_message: false,
    });
    let messages = run.walk().into_iter().map(|(path, step)| Quotable {
        place: Place { step: Some(path), field: Field::Message, index: 0 },
        text: &step.message,
        is_whole_message: true,
    });
    let is_within = |place: &Place| {
        let Some(within) = within else { return true };
        let is_call = matches!(place.field, Field::CallPrompt | Field::CallReply);
        let path = place
            .step
            .as_ref()
            .map(|step| if is_call { step.child(place.index as usize) } else { step.clone() });
        path.is_some_and(|path| path.numbers().starts_with(within.numbers()))
    };
    let mut texts: Vec<_> = passages.chain(messages).filter(|text| is_within(&text.place)).collect();
    texts.sort_by_key(|it| {
        (it.is_whole_message, matches!(it.place.field, Field::Context | Field::SystemPrompt))
    });
    texts
}

/// Every place that holds `needle` in a text of the kind `field`, overlapping ones too.
fn occurrences<'a>(
    texts: &'a [Quotable],
    field: &'a str,
    needle: &'a str,
) -> impl Iterator<Item = (&'a Quotable<'a>, usize)> {
    texts.iter().filter(move |it| it.place.field.scope() == field).flat_map(move |it| {
        let from = move |start: usize| Some(start + it.text.get(start..)?.find(needle)?);
        let next = move |found: &usize| from(it.text.ceil_char_boundary(found + 1));
        std::iter::successors(from(0), next).map(move |start| (it, start))
    })
}

fn anchor(run: &Run, step: Option<&StepPath>, quoted: &Quotable, range: Range<usize>) -> Anchor {
    let (text, field) = (quoted.text, quoted.place.field.scope());
    let start = text.floor_char_boundary(range.start.saturating_sub(SURROUNDING_BYTES));
    let end = text.ceil_char_boundary(range.end + SURROUNDING_BYTES);
    let is_this = |(other, at): (&Quotable, usize)| {
        (&other.place, other.is_whole_message, at) == (&quoted.place, quoted.is_whole_message, start)
    };
    let occurrence = occurrences(&quotable(run, step), field, &text[start..end]).position(is_this);
    Anchor {
        field: field.into(),
        before: text[start..range.start].into(),
        after: text[range.end..end].into(),
        quote: text[range].into(),
        occurrence: occurrence.unwrap_or_default() as u32,
    }
}

/// None if the selection is blank, or not in the run.
pub fn of_span(run: &Run, span: &Span) -> Option<Anchor> {
    let text = run.text_at(&span.place)?;
    let range = byte_offset(text, span.start)..byte_offset(text, span.end);
    let quoted = Quotable { place: span.place.clone(), text, is_whole_message: false };
    (!text.get(range.clone())?.trim().is_empty())
        .then(|| anchor(run, span.place.step.as_ref(), &quoted, range))
}

/// The first place that holds `quote`, with any spacing, and its step.
pub fn of_quote(run: &Run, within: Option<&StepPath>, quote: &str) -> Option<(Option<StepPath>, Anchor)> {
    let texts = quotable(run, within);
    let exact = texts.iter().find_map(|it| it.text.find(quote).map(|start| (it, start..start + quote.len())));
    let (quoted, range) = exact.or_else(|| {
        let spaced = fathom_trace::text::in_any_spacing(quote);
        let pattern = regex::Regex::new(&spaced).ok()?;
        texts.iter().find_map(|it| Some((it, pattern.find(it.text)?.range())))
    })?;
    let step = within.or(quoted.place.step.as_ref());
    Some((step.cloned(), anchor(run, step, quoted, range)))
}

/// The step and quote that a new label or note is about. A `span` stands in for both.
pub fn target(
    run: &Run,
    step: Option<&StepPath>,
    quote: Option<&str>,
    span: Option<&Span>,
) -> Result<(Option<StepPath>, Option<Anchor>)> {
    let too_long = || Error::bad_input(format!("A quote may have up to {MAX_QUOTE_CHARS} characters."));
    if let Some(span) = span {
        let anchor =
            of_span(run, span).ok_or_else(|| Error::bad_input("The selection holds no text of this run."))?;
        let fits = anchor.quote.chars().count() <= MAX_QUOTE_CHARS;
        return if fits { Ok((span.place.step.clone(), Some(anchor))) } else { Err(too_long()) };
    }
    if let Some(step) = step.filter(|step| !has_step(run, step)) {
        return Err(Error::not_found(format!("This run has no step {step}.")));
    }
    let Some(quote) = filled(quote) else { return Ok((step.cloned(), None)) };
    if quote.chars().count() > MAX_QUOTE_CHARS {
        return Err(too_long());
    }
    let (step, anchor) = of_quote(run, step, quote).ok_or_else(|| {
        let place = step.map_or("this run".into(), |step| format!("step {step}"));
        Error::bad_input(format!("“{}” does not occur in {place}.", one_line(quote, 60)))
    })?;
    Ok((step, Some(anchor)))
}

pub enum Placed {
    At(Span),
    /// It runs across a message's prose and code.
    InMessage,
    Detached,
}

/// If the surroundings have changed, the quote alone will do where there is only one.
pub fn place(run: &Run, step: Option<&StepPath>, anchor: &Anchor) -> Placed {
    let (texts, whole) = (quotable(run, step), format!("{}{}{}", anchor.before, anchor.quote, anchor.after));
    let same = occurrences(&texts, &anchor.field, &whole).take(anchor.occurrence as usize + 1).last();
    let found = same.map(|(it, start)| (it, start + anchor.before.len())).or_else(|| {
        let mut bare =
            occurrences(&texts, &anchor.field, &anchor.quote).filter(|(it, _)| !it.is_whole_message);
        bare.next().filter(|_| bare.next().is_none())
    });
    match found {
        Some((it, _)) if it.is_whole_message => Placed::InMessage,
        Some((it, start)) => {
            Placed::At(Span::of_bytes(it.place.clone(), it.text, start..start + anchor.quote.len()))
        }
        None => Placed::Detached,
    }
}
