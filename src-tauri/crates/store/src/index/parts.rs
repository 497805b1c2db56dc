//! An output is indexed in parts, so that a search can tell what a model was shown from what was only printed.

use std::ops::Range;

use fathom_trace::{Field, UnshownParts};

/// How far a phrase may reach to either side of a cut, and still be found.
const AROUND_CUT_BYTES: usize = 400;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TextPart {
    /// A whole text, or what is left of an output without the parts that reached no model.
    Rest,
    Unshown,
    /// The words on both sides of a cut, once more.
    AroundCut,
}

/// One document of the index.
pub struct IndexedText<'a> {
    /// Among its text key's texts.
    pub(super) position: usize,
    pub(crate) field: Field,
    part: TextPart,
    pub(crate) text: &'a str,
}

impl<'a> IndexedText<'a> {
    pub fn whole(position: usize, field: Field, text: &'a str) -> Self {
        Self { position, field, part: TextPart::Rest, text }
    }

    /// A word that a cut divides counts as not shown.
    pub fn in_parts(self, unshown: Option<UnshownParts>) -> Vec<Self> {
        let Some(mut unshown) = unshown else { return vec![self] };
        let text = self.text;
        unshown.ranges.iter_mut().for_each(|range| *range = whole_words(text, range));
        let edges = unshown.ranges.iter().flat_map(|range| [range.start, range.end]);
        let around = edges.filter(|at| (1..text.len()).contains(at)).map(|at| {
            let start = text.floor_char_boundary(at.saturating_sub(AROUND_CUT_BYTES));
            whole_words(text, &(start..text.ceil_char_boundary(at + AROUND_CUT_BYTES)))
        });
        let parts = [
            (TextPart::Rest, unshown.shown_in(text)),
            (TextPart::Unshown, unshown.ranges.clone()),
            (TextPart::AroundCut, around.collect()),
        ];
        let texts =
            parts.into_iter().flat_map(|(part, ranges)| ranges.into_iter().map(move |it| (part, &text[it])));
        texts.map(|(part, text)| Self { part, text, ..self }).collect()
    }

    pub(super) fn packed_place(&self) -> u64 {
        let field = Field::ALL.iter().position(|known| *known == self.field).unwrap_or_default();
        (self.position << 8 | (self.part as usize) << 6 | field) as u64
    }
}

pub(super) fn unpack(place: u64) -> Option<(u32, Field, TextPart)> {
    let part =
        [TextPart::Rest, TextPart::Unshown, TextPart::AroundCut].get(usize::from(place as u8 >> 6)).copied();
    Some(((place >> 8) as u32, *Field::ALL.get(place as usize & 63)?, part?))
}

/// `range`, widened over the words that it divides.
fn whole_words(text: &str, range: &Range<usize>) -> Range<usize> {
    let is_in_word = |it: char| it.is_ascii_alphanumeric() || it == '_';
    let divides = |at: usize| text[..at].ends_with(is_in_word) && text[at..].starts_with(is_in_word);
    let start = if divides(range.start) {
        text[..range.start].trim_end_matches(is_in_word).len()
    } else {
        range.start
    };
    let rest = if divides(range.end) {
        text[range.end..].trim_start_matches(is_in_word)
    } else {
        &text[range.end..]
    };
    start..text.len() - rest.len()
}
