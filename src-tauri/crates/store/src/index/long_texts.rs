//! A long transcript is indexed in parts, each under a hash of what it holds.

use fathom_trace::Key;

use super::{IndexedText, Matches};

/// A part ends with the first text that takes it past this.
const PART_BYTES: usize = 64 << 10;

/// None if they make just one. Where a part ends depends only on the texts before it.
pub fn parts_of<'t, 'a>(texts: &'t [IndexedText<'a>]) -> Option<Vec<(Key, &'t [IndexedText<'a>])>> {
    let mut bytes = 0;
    let parts = Vec::from_iter(texts.chunk_by(|last, next| {
        bytes += last.text.len();
        let goes_on = bytes < PART_BYTES || last.position == next.position;
        bytes *= usize::from(goes_on);
        goes_on
    }));
    (parts.len() > 1).then(|| parts.into_iter().map(|part| (key_of(part), part)).collect())
}

fn key_of(part: &[IndexedText]) -> Key {
    let places = String::from_iter(part.iter().map(|it| format!("{} ", it.packed_place())));
    Key::of(&Vec::from_iter(["part", &places].into_iter().chain(part.iter().map(|it| it.text))))
}

impl Matches {
    /// Gives each long transcript the matches of its `parts`, which are pairs of the two keys.
    pub fn join_parts(mut self, parts: &[(i64, i64)]) -> Self {
        for parts in parts.chunk_by(|a, b| a.0 == b.0) {
            let start = self.all.len();
            for (_, part) in parts {
                self.all.extend_from_within(self.by_key.get(part).cloned().unwrap_or_default());
            }
            if self.all.len() > start {
                self.by_key.insert(parts[0].0, start..self.all.len());
            }
        }
        self
    }
}
