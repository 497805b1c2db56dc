//! Finds the stretches of one long text in another: short anchors are looked up, and then grown both ways.

use std::ops::Range;

use fathom_trace::overlap::{shared_prefix, shared_suffix};

const ANCHOR: usize = 12;
/// Every fourth anchor of the long text is indexed, so any match of 15 bytes holds one.
const STRIDE: usize = 4;
pub(super) const SHORTEST: usize = 16;
/// Repeated text has an anchor in thousands of places. Only those next to a likely place are tried.
const TRIED_PER_PLACE: usize = 4;
/// A match may grow this far past its true ends by chance.
const SLACK: usize = 8;

pub(super) struct Index<'a> {
    text: &'a [u8],
    /// Bucket `n` is `anchors[starts[n]..starts[n + 1]]`, in order of offset.
    starts: Vec<u32>,
    anchors: Vec<u32>,
    shift: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Match {
    /// In the text that was searched.
    pub at: usize,
    /// In the long text.
    pub start: usize,
    pub len: usize,
    /// Another place fits as well, and the code does not say which it was.
    pub is_ambiguous: bool,
}

/// Where a match is likely to start, if its text is repeated.
#[derive(Default)]
pub(super) struct Hints {
    /// The starts of the slices that the code took. Each places one match.
    pub slices: Vec<usize>,
    /// The end of what the last call got, as chunks are sent in order.
    pub after_last: usize,
}

impl<'a> Index<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        let offsets = (0..text.len().saturating_sub(ANCHOR - 1)).step_by(STRIDE);
        let buckets = offsets.len().next_power_of_two().max(2);
        let shift = u64::BITS - buckets.ilog2();
        let mut starts = vec![0u32; buckets + 1];
        offsets.clone().for_each(|at| starts[bucket(text, at, shift)] += 1);
        (1..=buckets).for_each(|number| starts[number] += starts[number - 1]);
        let mut anchors = vec![0; offsets.len()];
        for at in offsets.rev() {
            let end = &mut starts[bucket(text, at, shift)];
            *end -= 1;
            anchors[*end as usize] = at as u32;
        }
        Self { text, starts, anchors, shift }
    }

    /// In the order of `sent`, and not overlapping there.
    pub fn find(&self, sent: &[u8], hints: &mut Hints) -> Vec<Match> {
        if self.text.len() < SHORTEST {
            let at = memchr::memmem::find(sent, self.text).filter(|_| !self.text.is_empty());
            return Vec::from_iter(at.map(|at| Match {
                at,
                start: 0,
                len: self.text.len(),
                is_ambiguous: false,
            }));
        }
        let (mut found, mut at) = (Vec::<Match>::new(), 0);
        while at + ANCHOR <= sent.len() {
            if self.bucket(sent, at).is_empty() {
                at += 1;
                continue;
            }
            let cursor = found.last().map_or(0, |last| last.start + last.len);
            let best = if self.may_match(sent, at) { self.best(sent, at, cursor, hints) } else { None };
            at += STRIDE;
            if let Some(best) = best {
                // An anchor across its end may show that it was only a piece of a longer match elsewhere.
                at = at.max(best.at + best.len + 1 - ANCHOR);
                add(&mut found, best);
            }
        }
        if let Some(longest) = found.iter().max_by_key(|it| it.len) {
            hints.after_last = longest.start + longest.len;
        }
        found
    }

    fn bucket(&self, sent: &[u8], at: usize) -> &[u32] {
        let number = bucket(sent, at, self.shift);
        &self.anchors[self.starts[number] as usize..self.starts[number + 1] as usize]
    }

    /// False if [`Self::best`] would find nothing, as for most text that is not the input.
    fn may_match(&self, sent: &[u8], at: usize) -> bool {
        (at..(at + STRIDE).min(sent.len() + 1 - ANCHOR)).any(|at| {
            let (anchors, wanted) = (self.bucket(sent, at), sent[at..].first_chunk::<ANCHOR>());
            anchors.len() > TRIED_PER_PLACE
                || anchors.iter().any(|anchor| self.text[*anchor as usize..].first_chunk() == wanted)
        })
    }

    /// Of the matches that hold one of the anchors from `at` on.
    fn best(&self, sent: &[u8], at: usize, cursor: usize, hints: &mut Hints) -> Option<Match> {
        let mut candidates = Vec::new();
        for at in at..(at + STRIDE).min(sent.len() + 1 - ANCHOR) {
            let anchors = self.bucket(sent, at);
            let places = [0, cursor, hints.after_last].into_iter().chain(hints.slices.iter().copied());
            let mut tried: Vec<Range<usize>> = Vec::new();
            for place in places.take(if anchors.len() > TRIED_PER_PLACE { usize::MAX } else { 1 }) {
                let first = anchors.partition_point(|anchor| *anchor as usize + SLACK < place);
                let next = first..anchors.len().min(first + TRIED_PER_PLACE);
                let new = next.clone().filter(|number| !tried.iter().any(|it| it.contains(number)));
                candidates.extend(new.filter_map(|number| self.grown(sent, at, anchors[number] as usize)));
                if anchors.len() > TRIED_PER_PLACE {
                    tried.push(next);
                }
            }
        }
        let longest = *candidates.iter().max_by_key(|it| it.len)?;
        if longest.at > at {
            // Only anchors that are all inside a match show every copy of it.
            return self.best(sent, longest.at, cursor, hints);
        }
        candidates.retain(|it| it.len + SLACK >= longest.len);
        let nearest = |place: usize| {
            let near = candidates.iter().filter(|it| it.start.abs_diff(place) <= SLACK);
            near.min_by_key(|it| it.start.abs_diff(place)).copied()
        };
        let sliced =
            hints.slices.iter().enumerate().find_map(|(number, start)| Some((number, nearest(*start)?)));
        if let Some((number, sliced)) = sliced {
            hints.slices.remove(number);
            return Some(sliced);
        }
        let following =
            || candidates.iter().min_by_key(|it| (it.start + SLACK).wrapping_sub(cursor)).copied();
        let chosen = nearest(hints.after_last).or_else(following)?;
        Some(Match { is_ambiguous: candidates.iter().any(|it| it.start != chosen.start), ..chosen })
    }

    fn grown(&self, sent: &[u8], at: usize, start: usize) -> Option<Match> {
        let after = Some(shared_prefix(&sent[at..], &self.text[start..])).filter(|len| *len >= ANCHOR)?;
        let before = shared_suffix(&sent[..at], &self.text[..start]);
        let len = before + after;
        (len >= SHORTEST).then(|| Match { at: at - before, start: start - before, len, is_ambiguous: false })
    }
}

/// Where two matches claim the same bytes of the searched text, the longer has them.
fn add(found: &mut Vec<Match>, mut new: Match) {
    while let Some(last) = found.last_mut().filter(|last| last.at + last.len > new.at) {
        if last.len >= new.len {
            let shared = new.len.min(last.at + last.len - new.at);
            new = Match { at: new.at + shared, start: new.start + shared, len: new.len - shared, ..new };
            break;
        }
        last.len = new.at.saturating_sub(last.at);
        if last.len < SHORTEST {
            found.pop();
        }
    }
    found.extend((new.len >= SHORTEST).then_some(new));
}

fn bucket(text: &[u8], at: usize, shift: u32) -> usize {
    let word = |at: usize| text[at..].first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes));
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    ((word(at).wrapping_mul(ODD).rotate_left(29) ^ word(at + ANCHOR - 8)).wrapping_mul(ODD) >> shift) as usize
}
