//! The long input, ready to be looked for in what models were sent.

use std::ops::Range;

use super::fold::{Folded, is_left_out};
use super::matcher::{Hints, Index, Match};
use super::ranges::RangeSet;

/// A shorter match may be chance, unless it is a whole line.
const SURE_BYTES: usize = 24;
/// The same for text that the input has more than once.
const SURE_REPEATED_BYTES: usize = 64;
const BLOCK: usize = 1024;

/// Turns byte offsets into counts of characters, and back.
pub(super) struct Characters<'a> {
    pub text: &'a str,
    /// How many characters begin before each block of bytes, and then in all.
    before: Vec<u32>,
}

impl<'a> Characters<'a> {
    pub fn new(text: &'a str) -> Self {
        let counts = text.as_bytes().chunks(BLOCK).scan(0, |sum, block| {
            *sum += count(block);
            Some(*sum)
        });
        Self { text, before: [0].into_iter().chain(counts).collect() }
    }

    pub fn count(&self) -> u32 {
        self.before.last().copied().unwrap_or_default()
    }

    pub fn of_bytes(&self, bytes: Range<usize>) -> Range<u32> {
        let at = |byte: usize| {
            self.before[byte / BLOCK] + count(&self.text.as_bytes()[byte / BLOCK * BLOCK..byte])
        };
        at(bytes.start)..at(bytes.end)
    }

    pub fn byte_at(&self, character: u32) -> usize {
        if character >= self.count() {
            return self.text.len();
        }
        let block = self.before.partition_point(|before| *before <= character) - 1;
        let start = self.text.ceil_char_boundary(block * BLOCK);
        let mut rest = self.text[start..].char_indices();
        rest.nth((character - self.before[block]) as usize).map_or(self.text.len(), |(at, _)| start + at)
    }
}

fn count(bytes: &[u8]) -> u32 {
    let is_continuation = |byte: &&u8| **byte & 0xc0 == 0x80;
    (bytes.len() - if bytes.is_ascii() { 0 } else { bytes.iter().filter(is_continuation).count() }) as u32
}

pub(super) struct Input<'a> {
    pub characters: Characters<'a>,
    folded: &'a Folded<'a>,
    index: Index<'a>,
}

/// A stretch of the input that a text holds.
pub(super) struct Found {
    pub characters: Range<u32>,
    pub is_ambiguous: bool,
}

impl<'a> Input<'a> {
    pub fn new(folded: &'a Folded<'a>) -> Self {
        Self { characters: Characters::new(folded.text), folded, index: Index::new(&folded.bytes) }
    }

    /// For text made by code that took slices from these characters on.
    pub fn hints(&self, starts: &[u32]) -> Hints {
        let slices =
            starts.iter().map(|start| self.folded.offset_of(self.characters.byte_at(*start))).collect();
        Hints { slices, after_last: 0 }
    }

    pub fn find_in(&self, text: &str, hints: &mut Hints) -> Vec<Found> {
        let sent = Folded::new(text);
        let matches = self.index.find(&sent.bytes, hints);
        let sure = |it: Match| {
            let bytes = self.folded.source(it.start..it.start + it.len);
            let is_sure = match it.is_ambiguous {
                true => it.len >= SURE_REPEATED_BYTES,
                false => it.len >= SURE_BYTES || self.is_whole_line(&bytes),
            };
            is_sure.then(|| {
                let bytes = self.with_edges(bytes, text, sent.source(it.at..it.at + it.len));
                Found { characters: self.characters.of_bytes(bytes), is_ambiguous: it.is_ambiguous }
            })
        };
        matches.into_iter().filter_map(sure).collect()
    }

    fn is_whole_line(&self, bytes: &Range<usize>) -> bool {
        let (before, after) = (&self.folded.text[..bytes.start], &self.folded.text[bytes.end..]);
        let is_edge = |next: Option<u8>| next.is_none_or(|byte| byte == b'\n');
        let counts = |byte: &u8| *byte == b'\n' || !is_left_out(*byte);
        is_edge(before.bytes().rev().find(counts)) && is_edge(after.bytes().find(counts))
    }

    /// Adds the spaces and quotes at each end that both texts have, which folding hid.
    fn with_edges(&self, own: Range<usize>, text: &str, theirs: Range<usize>) -> Range<usize> {
        let (input, is_shared) = (self.folded.text, |(a, b): &(u8, u8)| a == b && is_left_out(*a));
        let before = input[..own.start].bytes().rev().zip(text[..theirs.start].bytes().rev());
        let after = input[own.end..].bytes().zip(text[theirs.end..].bytes());
        own.start - before.take_while(is_shared).count()..own.end + after.take_while(is_shared).count()
    }

    /// With the gaps closed that hold nothing but line breaks, quotes and the like.
    pub fn covered(&self, ranges: impl Iterator<Item = Range<u32>>) -> RangeSet {
        let (mut set, whole) = (RangeSet::from_iter(ranges), 0..self.characters.count());
        let folded_at = |character| self.folded.offset_of(self.characters.byte_at(character));
        for gap in set.missing(whole.clone()) {
            if gap != whole && folded_at(gap.start) == folded_at(gap.end) {
                set.insert(gap);
            }
        }
        set
    }
}
