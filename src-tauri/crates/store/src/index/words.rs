//! Single words, many at a time: which ones a text has, and which texts have them.

use std::collections::HashSet;
use std::path::Path;

use fathom_trace::Field;
use tantivy::schema::IndexRecordOption;
use tantivy::{DocSet, TERMINATED, Term};

use super::tokens::{fold_into, pieces};
use super::{TEXT, guarded, open, parts, searcher};
use crate::Result;

const FEWEST_BYTES: usize = 3;
/// These bound the time that one look-up takes.
const MOST_WORDS: usize = 400;
const MOST_MATCHES: u64 = 200_000;

/// Adds the words of `text` as the index has them, without numbers, marks and the shortest.
pub fn add_words(text: &str, words: &mut HashSet<String>) {
    let mut word = String::new();
    for piece in pieces(text).filter(|piece| !piece.is_part && piece.range.len() >= FEWEST_BYTES) {
        fold_into(&text[piece.range], &mut word);
        if word.chars().all(char::is_alphabetic) && !words.contains(&word) {
            words.insert(word.clone());
        }
    }
}

/// Visits the texts that hold each word, as the word's place in `words`, a text key and a field.
///
/// Each word comes with the number of runs that are known to have it. Those that many of these share and that are
/// otherwise rare go first, and the rest are left out once the bounds are reached.
pub fn find_words(
    folder: &Path,
    words: &[(String, u64)],
    mut visit: impl FnMut(usize, i64, Field),
) -> Result<()> {
    guarded(|| {
        let searcher = searcher(&open(folder)?)?;
        let mut terms = Vec::new();
        for (at, (word, sharing)) in words.iter().enumerate() {
            let term = Term::from_field_text(TEXT, word);
            let texts = searcher.doc_freq(&term)?;
            let promise = *sharing as f64 * (searcher.num_docs() as f64 / texts as f64).ln_1p();
            // Runs may share a text, so only a word that one text alone has is surely of no use.
            terms.extend((texts > 0 && texts.max(*sharing) > 1).then_some((promise, at, term, texts)));
        }
        terms.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut room = MOST_MATCHES;
        terms.retain(|(.., texts)| room.checked_sub(*texts).map(|left| room = left).is_some());
        terms.truncate(MOST_WORDS);
        for segment in searcher.segment_readers() {
            let (index, columns) = (segment.inverted_index(TEXT)?, segment.fast_fields());
            let (text_keys, places) = (columns.i64("text_key")?, columns.u64("place")?);
            for (_, at, term, _) in &terms {
                let Some(mut texts) = index.read_postings(term, IndexRecordOption::Basic)? else { continue };
                while texts.doc() != TERMINATED {
                    let place = places.first(texts.doc()).and_then(parts::unpack);
                    if let Some((text_key, (_, field, _))) = text_keys.first(texts.doc()).zip(place) {
                        visit(*at, text_key, field);
                    }
                    texts.advance();
                }
            }
        }
        Ok(())
    })
}
