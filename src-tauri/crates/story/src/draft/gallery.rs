//! Labelled runs, side by side.

use fathom_trace::text::{counted, one_line};
use fathom_trace::{Code, Field, Label, Place};

use super::RunInput;
use super::judged::A_JUDGEMENT;
use super::lay_cause::lay_code;
use super::words::{duration, sentences};
use crate::{GalleryCard, Quote, Slide, SlideBody};

pub const MOST_CARDS: usize = 6;

impl RunInput {
    /// What the label points at, or else the answer.
    pub(super) fn quote_label(&self, label: &Label) -> Option<Quote> {
        let of_step = || self.shown_at(label.step.as_ref()?).into_iter().next();
        let quoted = label.span.as_ref().and_then(|span| self.quote_span(span));
        quoted.or_else(of_step).or_else(|| self.quote(Place::of_run(Field::Answer)))
    }
}

/// Of the first few `labelled` that have something to quote, out of `total` runs. None if none has.
pub fn gallery(labelled: impl Iterator<Item = (RunInput, Code, Label)>, total: usize) -> Option<Slide> {
    let quoted = labelled.filter_map(|(run, code, label)| Some((run.quote_label(&label)?, run, code, label)));
    let shown = Vec::from_iter(quoted.take(MOST_CARDS));
    let first = &shown.first()?.2;
    let only = shown.iter().all(|(_, _, code, _)| code.name == first.name).then_some(first);
    let cards = shown.iter().map(|(quote, run, code, _)| {
        let run = &run.summary;
        let detail = [
            run.model.as_ref().map(|model| one_line(model, 40)),
            run.depth.filter(|depth| *depth > 0).map(|depth| format!("depth {depth}")),
            run.sample.as_ref().map(|sample| format!("question {}", one_line(sample, 24))),
            run.seconds.map(duration),
            run.scripted.then(|| "scripted".to_owned()),
        ];
        let detail = Vec::from_iter(detail.into_iter().flatten()).join(" · ");
        GalleryCard { title: lay_code(code)[0].clone(), detail, quote: quote.clone() }
    });
    let attempts = counted(shown.len(), "attempt");
    let part =
        (total > shown.len()).then(|| format!("This shows {} of {total} labelled attempts.", shown.len()));
    Some(Slide {
        kicker: "Examples".into(),
        heading: match only {
            Some(code) => format!("Reviewers labelled {attempts} here “{}”.", lay_code(code)[0]),
            None => format!("What reviewers saw in {attempts}."),
        },
        text: only.map(|code| lay_code(code)[1].clone()).unwrap_or_default(),
        body: SlideBody::Gallery { cards: cards.collect() },
        small_print: sentences([part, Some(A_JUDGEMENT.into())]),
        notes: sentences(
            shown.iter().map(|(.., it)| Some(format!("Run {}: {}, by {}.", it.run, it.code, it.author))),
        ),
        hidden: false,
    })
}
