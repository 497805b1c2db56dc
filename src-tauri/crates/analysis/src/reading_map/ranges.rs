//! Sets of ranges of the input.

use std::collections::BTreeMap;
use std::ops::Range;

/// Ends by starts. No two ranges touch.
#[derive(Debug, Clone, Default)]
pub(super) struct RangeSet(BTreeMap<u32, u32>);

impl RangeSet {
    /// Gives the parts of `range` that are new.
    pub fn insert(&mut self, range: Range<u32>) -> Vec<Range<u32>> {
        let new = self.missing(range.clone());
        let (mut start, mut end) = (range.start, range.end);
        for other in self.touching(&range) {
            self.0.remove(&other.start);
            (start, end) = (start.min(other.start), end.max(other.end));
        }
        self.0.extend((start < end).then_some((start, end)));
        new
    }

    /// The parts of `range` that it lacks.
    pub fn missing(&self, range: Range<u32>) -> Vec<Range<u32>> {
        let held = self.touching(&range);
        let starts = [range.start].into_iter().chain(held.iter().map(|it| it.end));
        let ends = held.iter().map(|it| it.start).chain([range.end]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|gap| !gap.is_empty()).collect()
    }

    fn touching(&self, range: &Range<u32>) -> Vec<Range<u32>> {
        let before = self.0.range(..=range.end).rev().take_while(|(_, end)| **end >= range.start);
        let mut found = Vec::from_iter(before.map(|(start, end)| *start..*end));
        found.reverse();
        found
    }

    /// From 0 to 1: how much of `range` it holds.
    pub fn share_of(&self, range: Range<u32>) -> f64 {
        let missing: usize = self.missing(range.clone()).iter().map(Range::len).sum();
        1.0 - missing as f64 / range.len().max(1) as f64
    }
}

impl FromIterator<Range<u32>> for RangeSet {
    fn from_iter<T: IntoIterator<Item = Range<u32>>>(ranges: T) -> Self {
        let mut set = Self::default();
        ranges.into_iter().for_each(|range| drop(set.insert(range)));
        set
    }
}
