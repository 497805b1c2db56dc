//! What is left of a text where a quote cuts it.

use std::ops::Range;

/// Fewer characters give nothing away.
const LEAST_FRAGMENT: usize = 3;

/// In lower case with single blanks, as quotes and headings change both.
pub(crate) fn tidy(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ").to_lowercase()
}

/// A stretch of a text between its ends and the marks of cuts.
pub(crate) struct Stretch {
    tidy: String,
    /// For each byte of `tidy`, the character of the text that it came from.
    origins: Vec<Range<usize>>,
    is_cut_before: bool,
    is_cut_after: bool,
}

pub(crate) fn stretches(text: &str) -> Vec<Stretch> {
    if !text.contains('…') {
        return Vec::new();
    }
    let mut start = 0;
    let stretch = |part: &str| {
        let (mut tidy, mut origins) = (String::new(), Vec::new());
        for (at, character) in part.trim_end().char_indices() {
            match character.is_whitespace() {
                true if tidy.is_empty() || tidy.ends_with(' ') => {}
                true => tidy.push(' '),
                false => tidy.extend(character.to_lowercase()),
            }
            origins.resize(tidy.len(), start + at..start + at + character.len_utf8());
        }
        let (is_cut_before, is_cut_after) = (start > 0, start + part.len() < text.len());
        start += part.len() + '…'.len_utf8();
        Stretch { tidy, origins, is_cut_before, is_cut_after }
    };
    text.split('…').map(stretch).collect()
}

impl Stretch {
    /// The bytes of the text where `whole`, which is tidy, runs into a cut. Its first `lead` bytes are no secret.
    pub(crate) fn fragments(&self, whole: &str, lead: usize) -> impl Iterator<Item = Range<usize>> {
        let (own, whole_bytes) = (self.tidy.as_bytes(), whole.as_bytes());
        let lengths = (LEAST_FRAGMENT..=own.len().min(whole.len())).rev();
        let secret_length = whole.len() - lead;
        let end = lengths.clone().find(|it| self.is_cut_before && whole_bytes.ends_with(&own[..*it]));
        let start = lengths.clone().find(|it| self.is_cut_after && own.ends_with(&whole_bytes[..*it]));
        let is_within = self.is_cut_before
            && self.is_cut_after
            && own.len() >= LEAST_FRAGMENT
            && whole.contains(&self.tidy);
        let fragments = [
            end.map(|length| length.saturating_sub(secret_length)..length),
            start.map(|length| own.len() - length + lead..own.len()),
            is_within.then_some(0..own.len()),
        ];
        let fragments = fragments.into_iter().flatten().filter(|it| it.len() >= LEAST_FRAGMENT);
        fragments.map(|it| self.origins[it.start].start..self.origins[it.end - 1].end)
    }
}
