//! Words that a code's examples share, and the other runs that have them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use fathom_analysis::ranking::{Examples, Feature, Kind, Runs, Subject};
use fathom_store::{Memo, add_words};
use fathom_trace::Field;

use super::Table;
use crate::{Result, Study};

/// The index cannot list a text's words, so this many examples are read from their logs.
pub(super) const EXAMPLES_READ: usize = 6;
/// Of each example.
const BYTES_READ: usize = 200_000;
const MOST_WORDS: usize = 800;

#[derive(Default)]
pub(super) struct WordCache {
    /// By run number.
    of_examples: Memo<i64, HashSet<String>, { 2 * EXAMPLES_READ }>,
    /// A "no" changes no word.
    uses: Memo<Vec<(String, u64)>, Vec<Option<Uses>>>,
}

/// The runs in which one word occurs.
struct Uses {
    written: Runs,
    printed: Runs,
    given: Runs,
}

/// A model wrote it, or it is an error. Other texts mostly repeat the input.
pub(super) fn is_written(field: Field) -> bool {
    use Field::{Answer, CallReply, Code, Message, Stderr, Thinking};
    matches!(field, Thinking | Message | Code | Stderr | CallReply | Answer)
}

impl Study {
    /// Words that only follow the input or the examples' samples are left out, as they would find the topic.
    pub(super) fn word_features(
        &self,
        table: &Table,
        yes: &[usize],
        quotes: &[(usize, &str)],
        examples: &Examples,
    ) -> Result<Vec<Feature>> {
        let read = yes.iter().take(EXAMPLES_READ).map(|run| {
            let number = table.trial(*run).number;
            table.words.of_examples.get_or_make(number, || self.written_words(number))
        });
        let read = read.collect::<Result<Vec<_>>>()?;
        let mut quoted = HashSet::new();
        quotes.iter().for_each(|(_, quote)| add_words(quote, &mut quoted));
        let mut sharing = BTreeMap::from_iter(quoted.iter().map(|word| (word, 0)));
        read.iter().flat_map(|words| words.iter()).for_each(|word| *sharing.entry(word).or_default() += 1);
        let least = read.len().min(2) as u64;
        let kept = sharing.into_iter().filter(|(word, count)| *count >= least || quoted.contains(*word));
        let mut words = Vec::from_iter(kept.map(|(word, count)| (word.clone(), count.max(1))));
        words.sort_by_key(|(word, count)| Reverse((quoted.contains(word), *count, word.len())));
        words.truncate(MOST_WORDS);
        if words.is_empty() {
            return Ok(Vec::new());
        }

        let uses = table.words.uses.get_or_make(words.clone(), || self.uses(table, &words))?;
        let same_sample = examples.same_sample();
        let feature = |((word, _), uses): (&(String, u64), &Option<Uses>)| {
            let Uses { written, printed, given } = uses.as_ref()?;
            let (kind, has) = if quoted.contains(word) {
                (Kind::QuotedWord, written | printed)
            } else {
                (Kind::Word, written.clone())
            };
            let feature = Feature::of_all(kind, Subject::Words, [word, ""], has);
            let is_topic =
                feature.follows(given, &table.no_runs()) || feature.follows(&same_sample, &examples.yes);
            (!is_topic).then_some(feature)
        };
        Ok(words.iter().zip(uses.iter()).filter_map(feature).collect())
    }

    fn written_words(&self, number: i64) -> Result<HashSet<String>> {
        let (loaded, mut words) = (self.load_number(number)?, HashSet::new());
        let texts = Vec::from_iter(loaded.run.passages().into_iter().filter(|it| is_written(it.place.field)));
        for passage in &texts {
            add_words(
                &passage.text[..passage.text.floor_char_boundary(BYTES_READ / texts.len())],
                &mut words,
            );
        }
        Ok(words)
    }

    fn uses(&self, table: &Table, words: &[(String, u64)]) -> Result<Vec<Option<Uses>>> {
        let mut all: Vec<Option<Uses>> = words.iter().map(|_| None).collect();
        let none = || Uses { written: table.no_runs(), printed: table.no_runs(), given: table.no_runs() };
        self.store.read(|reader| {
            reader.each_use(words, |word, run, field| {
                let uses = all[word].get_or_insert_with(none);
                let runs = match field {
                    _ if is_written(field) => &mut uses.written,
                    Field::Question | Field::Context => &mut uses.given,
                    _ => &mut uses.printed,
                };
                runs.extend(table.place(run));
            })
        })?;
        Ok(all)
    }
}
