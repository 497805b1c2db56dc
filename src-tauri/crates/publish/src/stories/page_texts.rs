//! The long texts that a page of runs holds beyond their openings. Each is held once, however many runs have it.

use std::collections::HashMap;

use fathom_study::view::opening;
use fathom_trace::{Key, Passage, Run};

use crate::HeldText;

/// What the whole texts of one page may come to.
const MOST_BYTES: usize = 20_000_000;

/// The lengths of the long texts of a page's runs.
#[derive(Default)]
pub(super) struct TextLengths(HashMap<Key, usize>);

impl TextLengths {
    pub fn add(&mut self, run: &Run) {
        self.0.extend(long_texts(run).map(|it| (Key::of(&[it.text]), it.text.len())));
    }

    /// The most bytes of one text that let all fit, so that only the longest are cut.
    pub fn limit(self) -> usize {
        let mut lengths = Vec::from_iter(self.0.into_values());
        lengths.sort_unstable();
        let mut room = MOST_BYTES;
        for (index, length) in lengths.iter().enumerate() {
            let share = room / (lengths.len() - index);
            if *length > share {
                return share;
            }
            room -= length;
        }
        MOST_BYTES
    }
}

#[derive(Default)]
pub(super) struct PageTexts {
    pub texts: Vec<String>,
    /// Those of which the page lacks the end.
    pub cut_count: u32,
    /// None for a text of which the page has only the opening.
    places: HashMap<Key, Option<u32>>,
}

impl PageTexts {
    /// Holds up to `limit` bytes of each long text. The run must have been blanked, or a cut could split a secret.
    pub fn add(&mut self, run: &Run, limit: usize) -> Vec<HeldText> {
        let held = long_texts(run).filter_map(|passage| {
            let text = *self.places.entry(Key::of(&[passage.text])).or_insert_with(|| {
                let kept = &passage.text[..passage.text.floor_char_boundary(limit)];
                self.cut_count += u32::from(kept.len() < passage.text.len());
                (kept.len() > opening_bytes(&passage)).then(|| {
                    self.texts.push(kept.to_owned());
                    self.texts.len() as u32 - 1
                })
            });
            Some(HeldText { place: passage.place, text: text? })
        });
        held.collect()
    }
}

pub(super) fn opening_bytes(passage: &Passage) -> usize {
    opening(passage.place.clone(), passage.text).text.len()
}

fn long_texts(run: &Run) -> impl Iterator<Item = Passage<'_>> {
    run.passages().into_iter().filter(|passage| opening_bytes(passage) < passage.text.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limit(megabytes: &[usize]) -> usize {
        TextLengths((0..).map(Key).zip(megabytes.iter().map(|size| size * 1_000_000)).collect()).limit()
    }

    #[test]
    fn only_the_longest_texts_are_cut_and_all_to_one_length() {
        assert_eq!([limit(&[2, 18]), limit(&[30, 2, 11])], [MOST_BYTES, 9_000_000]);
    }
}
