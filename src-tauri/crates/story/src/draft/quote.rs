//! A few verbatim lines of a run, short enough to be set large.

use std::ops::Range;

use fathom_analysis::first_mention::stated_at;
use fathom_trace::text::{Segment, byte_offset};
use fathom_trace::{Field, Place, Span, StepPath, Unshown};

use super::RunInput;
use crate::{Quote, Source};

const MOST_CHARS: usize = 240;
const MOST_LINES: usize = 7;
/// What someone chose to quote is cut only where no slide could hold it.
const MOST_CHOSEN_CHARS: usize = 600;

pub(super) fn place(step: &StepPath, field: Field, index: usize) -> Place {
    Place { step: Some(step.clone()), field, index: index as u32 }
}

impl RunInput {
    /// Around the expected answer, if the text states it.
    pub(super) fn quote(&self, place: Place) -> Option<Quote> {
        let stated = stated_at(&self.run, &place);
        self.quote_marking(place, stated)
    }

    pub(super) fn quote_span(&self, span: &Span) -> Option<Quote> {
        self.span_up_to(span, MOST_CHARS)
    }

    pub(super) fn quote_selection(&self, span: &Span) -> Option<Quote> {
        self.span_up_to(span, MOST_CHOSEN_CHARS)
    }

    fn span_up_to(&self, span: &Span, most: usize) -> Option<Quote> {
        let text = self.run.text_at(&span.place)?;
        let bytes = trimmed(text, byte_offset(text, span.start)..byte_offset(text, span.end))?;
        let bytes = bytes.start..bytes.start + reach(text[bytes].chars(), most, most / 30);
        self.cut(span.place.clone(), Some(bytes), 0)
    }

    /// Its opening, if nothing is marked.
    pub(super) fn quote_marking(&self, place: Place, marked: Option<Range<usize>>) -> Option<Quote> {
        match marked {
            Some(bytes) => self.quote_span(&Span::of_bytes(place.clone(), self.run.text_at(&place)?, bytes)),
            None => self.cut(place, None, 0),
        }
    }

    /// The lines that lead up to the byte `end`.
    pub(super) fn quote_up_to(&self, place: Place, end: usize) -> Option<Quote> {
        self.cut(place, None, end)
    }

    fn cut(&self, place: Place, marked: Option<Range<usize>>, anchor: usize) -> Option<Quote> {
        let text = self.run.text_at(&place)?;
        let whole = trimmed(text, 0..text.len())?;
        let anchor = anchor.clamp(whole.start, whole.end);
        let core = marked.clone().unwrap_or(anchor..anchor);
        let shown = trimmed(text, window(text, &whole, &core, marked.is_some()))?;
        let marked = marked.unwrap_or(shown.end..shown.end);
        let cut = |is_cut: bool| if is_cut { "…" } else { "" };
        let parts = [
            (
                format!(
                    "{}{}",
                    cut(shown.start > whole.start),
                    &text[shown.start..marked.start.max(shown.start)]
                ),
                false,
            ),
            (text[marked.clone()].to_owned(), true),
            (format!("{}{}", &text[marked.end.min(shown.end)..shown.end], cut(shown.end < whole.end)), false),
        ];
        let mut segments: Vec<Segment> = Vec::new();
        for (text, marked) in parts.into_iter().filter(|(text, _)| !text.is_empty()) {
            match segments.last_mut().filter(|last| last.marked == marked) {
                Some(last) => last.text += &text,
                None => segments.push(Segment { text, marked }),
            }
        }
        let last_step = self.run.steps.len().checked_sub(1).map(|index| StepPath::default().child(index));
        let step = place.step.clone().or(last_step.filter(|_| place.field == Field::Answer));
        let caption = match self.run.unshown_at(&place, if marked.is_empty() { &shown } else { &marked }) {
            Some(Unshown::RunEnded) => "A last result, which came too late for the model to read",
            Some(Unshown::Cut) => "A result that was cut off before the model saw it",
            Some(Unshown::EstimatedCut) => "A result that was probably cut off before the model saw it",
            None => caption(&place),
        };
        Some(Quote {
            caption: caption.to_owned(),
            segments,
            is_code: matches!(place.field, Field::Code | Field::Stderr),
            source: Some(Source {
                run: self.summary.id.clone(),
                step,
                span: Some(Span::of_bytes(place, text, if marked.is_empty() { shown } else { marked })),
            }),
        })
    }
}

impl Quote {
    pub(super) fn captioned(self, caption: impl Into<String>) -> Self {
        Self { caption: caption.into(), ..self }
    }
}

/// `core` and what fits around it, in whole words where there are any.
fn window(text: &str, whole: &Range<usize>, core: &Range<usize>, is_centred: bool) -> Range<usize> {
    let (before, after) = (&text[whole.start..core.start], &text[core.end..whole.end]);
    let left = |shown: &str| {
        let (chars, lines) = (shown.chars().count(), shown.matches('\n').count());
        (MOST_CHARS.saturating_sub(chars), MOST_LINES.saturating_sub(lines + 1))
    };
    let (chars, lines) = left(&text[core.clone()]);
    let kept = if is_centred { reach(after.chars(), chars / 3, lines / 3) } else { 0 };
    let (chars, lines) = left(&text[core.start..core.end + kept]);
    let mut start = core.start - reach(before.chars().rev(), chars, lines);
    if start > whole.start && !text[..start].ends_with(char::is_whitespace) {
        start += text[start..core.start].find(char::is_whitespace).filter(|at| *at < 40).unwrap_or(0);
    }
    let (chars, lines) = left(&text[start..core.end]);
    let mut end =
        core.end + if is_centred || before.is_empty() { reach(after.chars(), chars, lines) } else { 0 };
    if end < whole.end && !text[end..].starts_with(char::is_whitespace) {
        let blank = text[core.end..end].rfind(char::is_whitespace).map(|at| core.end + at);
        end = blank.filter(|at| end - at < 40).unwrap_or(end);
    }
    start..end
}

/// How many bytes the first `chars` characters take, stopping short of any line break beyond `breaks`.
fn reach(text: impl Iterator<Item = char>, chars: usize, mut breaks: usize) -> usize {
    let fits = |it: &char| *it != '\n' || breaks.checked_sub(1).map(|left| breaks = left).is_some();
    text.take(chars).take_while(fits).map(char::len_utf8).sum()
}

fn trimmed(text: &str, bytes: Range<usize>) -> Option<Range<usize>> {
    let part = text.get(bytes.clone()).filter(|part| !part.trim().is_empty())?;
    Some(bytes.end - part.trim_start().len()..bytes.start + part.trim_end().len())
}

fn caption(place: &Place) -> &'static str {
    let by_helper = place.step.as_ref().is_some_and(|step| step.level() > 0);
    let (own, helpers) = match place.field {
        Field::Question => return "The question",
        Field::Context => return "From the document",
        Field::SystemPrompt => return "From its instructions",
        Field::Answer => return "Its answer",
        Field::Expected => return "The right answer",
        Field::Thinking => ("What it thought", "What a helper thought"),
        Field::Message => ("What it said", "What a helper said"),
        Field::Code => ("The command it ran", "The command a helper ran"),
        Field::Stdout => ("What it saw", "What a helper saw"),
        Field::Stderr => ("The error it got", "The error a helper got"),
        Field::Variable => ("What it noted down", "What a helper noted down"),
        Field::Feedback => ("What it was told", "What a helper was told"),
        Field::CallPrompt => ("What the helper was sent", "What a helper’s helper was sent"),
        Field::CallReply => ("What the helper replied", "What a helper’s helper replied"),
    };
    if by_helper { helpers } else { own }
}
