//! Which part of the context a step reads. The code says which, and the output has to bear that out.

use std::ops::Range;

use fathom_trace::text::one_line;
use fathom_trace::{Context, Harness};
use memchr::memmem;

use super::cells::Cells;
use super::offsets::Offsets;
use super::split::item_count;
use super::{Delivery, Excerpt, Extent, Reading, Unit};
use crate::code::{Part, Span};

/// Each costs a pass over the context.
const MOST_PARTS: usize = 8;
const PIECES_LOOKED_UP: usize = 8;
const SAMPLE_BYTES: usize = 20;
/// A shorter slice of a context that is not logged may be of a list's items.
const SHORTEST_UNCHECKED_SLICE: usize = 100;

/// A part of the context that the output is known to hold.
struct Found {
    /// None for all of it.
    excerpt: Option<Excerpt>,
    /// 0 if not known.
    bytes: usize,
}

/// With how many bytes of the output it is known to account for.
pub(super) fn of(cells: &Cells) -> Option<(Reading, usize)> {
    let delivery = cells.delivery();
    let shows = cells.code.iter().flat_map(|cell| cell.prints.iter().chain(&cell.last_expression));
    let mut parts: Vec<(&Part, bool)> = Vec::new();
    for print in shows {
        let printed = print.values.iter().filter(|value| value.is_context_text());
        for part in printed.map(|value| value.part().unwrap_or(&Part::Unknown)) {
            if parts.len() <= MOST_PARTS && parts.iter().all(|(other, _)| *other != part) {
                parts.push((part, !print.site.in_branch));
            }
        }
    }
    if parts.is_empty() {
        return None;
    }
    let (mut found, mut has_more) = (Vec::new(), parts.len() > MOST_PARTS);
    for &(part, is_sure) in &parts {
        match check(cells, part, is_sure, delivery) {
            Some(part) => found.push(part),
            None => has_more |= is_sure || *part == Part::Unknown,
        }
    }
    let bytes = found.iter().map(|part| part.bytes).sum();
    let extent = match found.into_iter().map(|part| part.excerpt).collect::<Option<Vec<_>>>() {
        None => Extent::Whole,
        Some(excerpts) if !excerpts.is_empty() => Extent::Excerpts { excerpts, has_more },
        Some(_) if cells.printed_bytes() == 0 => {
            parts.iter().any(|(_, is_sure)| *is_sure).then_some(Extent::Unknown)?
        }
        Some(_) => unnamed(cells, &parts)?,
    };
    Some((Reading { extent, delivery }, bytes))
}

/// `is_sure` says that the print is under no condition.
fn check(cells: &Cells, part: &Part, is_sure: bool, delivery: Delivery) -> Option<Found> {
    let (sample, printed) = (&cells.run.sample, cells.printed_bytes());
    let has_room = |bytes: usize| printed >= bytes - bytes / 5 || delivery == Delivery::Cut;
    let unchecked = |excerpt| is_sure.then_some(Found { excerpt, bytes: 0 });
    match (&sample.context, part) {
        (Some(Context { text, is_json: false }), _) => {
            let (excerpt, text) = excerpt_of(text, cells.offsets, part)?;
            if printed == 0 {
                return unchecked(excerpt);
            }
            let [head, tail] =
                ends(text)?.map(|end| cells.step.cells.iter().any(|cell| holds(&cell.stdout, end)));
            let is_there = if delivery == Delivery::Cut {
                head || tail
            } else {
                head && tail && has_room(text.trim().len())
            };
            is_there.then_some(Found { excerpt, bytes: text.len().min(printed) })
        }
        (Some(context), Part::Whole) => {
            unchecked(None).filter(|_| printed == 0 || has_room(context.text.len()))
        }
        (Some(context), Part::Items(span)) => {
            unchecked(excerpt(Unit::Item, *span, item_count(&context.text)?)?)
        }
        (_, Part::Field(name)) => unchecked(Some(Excerpt::Field(one_line(name, 32)))),
        (None, Part::Whole) => match sample.context_chars() {
            Some(size) if printed > 0 => unchecked(None).filter(|_| has_room(size)),
            // Other harnesses may log only the start of an output.
            _ => unchecked(None).filter(|_| printed == 0 || cells.run.harness == Harness::Reference),
        },
        (None, Part::Lines(span)) => {
            let (count, range) = within_unknown(*span, None)?;
            let lines: usize = cells.step.cells.iter().map(|cell| cell.stdout.lines().count()).sum();
            unchecked(excerpt(Unit::Line, *span, count)?).filter(|_| lines >= range.len())
        }
        (None, Part::Characters(span)) => {
            let (size, range) = within_unknown(*span, sample.context_chars())?;
            let is_there = range.len() >= SHORTEST_UNCHECKED_SLICE && (printed == 0 || has_room(range.len()));
            // With no length to go by, a shorter output may mean that the context ended first.
            let is_full = sample.context_chars().is_some() || printed == 0 || printed + 2 >= range.len();
            let excerpt = excerpt(Unit::Character, *span, size)?;
            (is_sure && is_there && is_full).then_some(Found { excerpt, bytes: range.len().min(printed) })
        }
        _ => None,
    }
}

/// A length that may be unknown, and the span within it. None if the span's size depends on a length that is.
fn within_unknown(span: Span, length: Option<usize>) -> Option<(usize, Range<usize>)> {
    let has_size = if span.start < 0 { span.end.is_none() } else { span.end.is_some_and(|end| end >= 0) };
    let length = length.or(has_size.then_some(usize::MAX / 2))?;
    Some((length, span.within(length)))
}

/// The name of a part of a text, and that part.
fn excerpt_of<'a>(text: &'a str, offsets: &Offsets, part: &Part) -> Option<(Option<Excerpt>, &'a str)> {
    match part {
        Part::Whole => Some((None, text)),
        Part::Characters(span) => {
            let count = offsets.character_count(text);
            Some((excerpt(Unit::Character, *span, count)?, offsets.characters(text, span.within(count))))
        }
        Part::Lines(span) => {
            let lines = text.trim_end();
            let starts = offsets.line_starts(lines);
            let byte = |line: usize| starts.get(line).copied().unwrap_or(lines.len());
            let range = span.within(starts.len());
            Some((excerpt(Unit::Line, *span, starts.len())?, &lines[byte(range.start)..byte(range.end)]))
        }
        _ => None,
    }
}

/// None if the span is empty, and no excerpt if it is everything.
fn excerpt(unit: Unit, span: Span, count: usize) -> Option<Option<Excerpt>> {
    let range = span.within(count);
    match range.len() {
        0 => None,
        length if length == count => Some(None),
        length if span.start < 0 && span.end.is_none() => Some(Some(Excerpt::Last(unit, length))),
        _ => Some(Some(Excerpt::Range(unit, range))),
    }
}

/// Some of the first and of the last characters of a text, which `repr` would leave as they are.
fn ends(text: &str) -> Option<[&str; 2]> {
    let pieces = || text.split(is_escaped).map(str::trim).filter(|piece| !piece.is_empty());
    let (first, last) = (pieces().next()?, pieces().next_back()?);
    let tail = last.floor_char_boundary(last.len().saturating_sub(SAMPLE_BYTES));
    Some([&first[..first.ceil_char_boundary(SAMPLE_BYTES)], &last[tail..]])
}

fn is_escaped(c: char) -> bool {
    c.is_control() || matches!(c, '\\' | '"' | '\'')
}

/// The code prints something of the context, and does not say where that stands.
fn unnamed(cells: &Cells, parts: &[(&Part, bool)]) -> Option<Extent> {
    let Some(context) = &cells.run.sample.context else {
        return parts.iter().any(|(_, is_sure)| *is_sure).then_some(Extent::Unknown);
    };
    let size = context.text.trim().len();
    let extent = if cells.printed_bytes() < size - size / 10 { Extent::Part } else { Extent::Unknown };
    prints_from(cells, &context.text).then_some(extent)
}

/// A line may begin with a label, or be cut at an escape.
fn prints_from(cells: &Cells, context: &str) -> bool {
    let is_its_own = |sample: &&str| cells.step.cells.iter().any(|cell| cell.code.contains(sample));
    let pieces = cells.step.cells.iter().flat_map(|cell| cell.stdout.split(is_escaped));
    let pieces = pieces.map(str::trim).filter(|piece| piece.len() >= 3 && !is_its_own(piece));
    let mut samples = pieces.take(PIECES_LOOKED_UP).flat_map(|piece| {
        let last = piece.len().saturating_sub(SAMPLE_BYTES);
        [0, last.min(piece.len() / 2), last].map(|at| {
            let start = piece.floor_char_boundary(at);
            &piece[start..piece.floor_char_boundary(start + SAMPLE_BYTES)]
        })
    });
    samples.any(|sample| !is_its_own(&sample) && holds(context, sample))
}

fn holds(text: &str, part: &str) -> bool {
    memmem::find(text.as_bytes(), part.as_bytes()).is_some()
}
