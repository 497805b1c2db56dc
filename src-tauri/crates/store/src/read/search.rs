//! Hits: in each matching run, the texts that hold the most of the query's phrases.

use std::num::NonZeroI64;
use std::sync::Arc;

use fathom_trace::Field;
use rustc_hash::FxHashMap;

use super::fields::FieldMatches;
use crate::index::{self, Matches};
use crate::query::{LABELS, NOTES, RunSet};
use crate::{Page, Phrase, Query, Reader, Result, db};

/// A run's columns that hold text keys, in reading order.
const TEXT_KEYS: [&str; 6] = ["question", "context", "system_prompt", "transcript", "answer_key", "expected"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum HitPlace {
    /// The run matches by filters alone.
    Run,
    /// For a step's text, `position` is its place in `Run::step_passages`.
    Text { field: Field, position: u32 },
    /// The note with this id, or that of the label with this id.
    Note(String),
    /// The user's own field of this name.
    OwnField(String),
}

/// A run and the text keys of its texts.
pub(super) struct Shelved {
    run: i64,
    has_steps: bool,
    text_keys: [Option<NonZeroI64>; TEXT_KEYS.len()],
}

/// Where one phrase stands.
pub(crate) struct Occurrences {
    texts: Matches,
    /// For each run, the ids of the notes that hold it, or of their labels.
    notes: FxHashMap<i64, Vec<String>>,
    own_fields: FieldMatches,
}

/// A text of one run. They sort in reading order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Spot<'a> {
    Text { column: usize, position: u32, field: Field },
    OwnField(&'a str),
    Note(&'a str),
}

impl Occurrences {
    pub fn is_empty(&self) -> bool {
        self.texts.is_empty() && self.notes.is_empty() && self.own_fields.is_empty()
    }

    fn in_run(&self, shelved: &Shelved) -> impl Iterator<Item = Spot<'_>> {
        let texts = shelved.text_keys.into_iter().enumerate().flat_map(|(column, text_key)| {
            let texts = text_key.map_or(&[][..], |text_key| self.texts.of(text_key.get()));
            texts.iter().map(move |text| Spot::Text { column, position: text.position, field: text.field })
        });
        let notes = self.notes.get(&shelved.run).into_iter().flatten().map(|label| Spot::Note(label));
        texts.chain(self.own_fields.names_in(shelved.run).map(Spot::OwnField)).chain(notes)
    }
}

impl Shelved {
    /// Fills `spots` with the run's texts that hold the most of the phrases, in reading order.
    fn best_spots<'a>(&self, phrases: &'a [Occurrences], spots: &mut Vec<Spot<'a>>) {
        spots.clear();
        for phrase in phrases {
            phrase.in_run(self).for_each(|spot| spots.push(spot));
        }
        spots.sort_unstable();
        if let Some(most @ 2..) = spots.chunk_by(PartialEq::eq).map(<[_]>::len).max() {
            *spots =
                spots.chunk_by(PartialEq::eq).filter(|same| same.len() == most).map(|same| same[0]).collect();
        }
    }
}

impl Spot<'_> {
    fn found(self) -> HitPlace {
        match self {
            Self::Text { field, position, .. } => HitPlace::Text { field, position },
            Self::OwnField(name) => HitPlace::OwnField(name.to_owned()),
            Self::Note(label) => HitPlace::Note(label.to_owned()),
        }
    }
}

impl Reader {
    /// How many hits there are, and a page of them, each with its run's number. Runs with steps come first.
    pub fn search(&self, query: &Query, page: Page) -> Result<(u64, Vec<(i64, HitPlace)>)> {
        let (selection, shelf) = (self.select(query)?, self.shelf()?);
        let phrases = selection.occurrences.as_slice();
        let matching = || shelf.iter().filter(|shelved| selection.runs.contains(shelved.run));
        let mut spots = Vec::new();
        let total = *selection.hit_count.get_or_init(|| {
            let counts = matching().map(|shelved| {
                shelved.best_spots(phrases, &mut spots);
                spots.len().max(1) as u64
            });
            counts.sum()
        });
        let (skipped, wanted) = (page.offset as usize, page.offset.saturating_add(page.limit) as usize);
        let mut hits = Vec::new();
        for has_steps in [true, false] {
            if hits.len() >= wanted {
                break;
            }
            // Each run has a hit, so no more runs than this are needed.
            let first = Page { offset: 0, limit: (wanted - hits.len()) as u32 };
            let runs = Vec::from_iter(matching().filter(|it| it.has_steps == has_steps).map(|it| it.run));
            for run in self.by_sample(&runs, false, first)? {
                if hits.len() >= wanted {
                    break;
                }
                shelf[shelf.partition_point(|it| it.run < run)].best_spots(phrases, &mut spots);
                hits.extend(spots.iter().map(|spot| (run, spot.found())));
                hits.extend(spots.is_empty().then_some((run, HitPlace::Run)));
            }
        }
        Ok((total, hits.into_iter().take(wanted).skip(skipped).collect()))
    }

    /// In the kinds of text that `query` searches.
    pub(crate) fn occurrences(&self, phrase: &Phrase, query: &Query) -> Result<Occurrences> {
        self.occurrences_during(phrase, query, || Ok(()))
    }

    /// `meanwhile` runs while another thread searches the index.
    pub(super) fn occurrences_during(
        &self,
        phrase: &Phrase,
        query: &Query,
        meanwhile: impl FnOnce() -> Result<()>,
    ) -> Result<Occurrences> {
        let sql = format!(
            "SELECT member.run, label.id, label.note FROM {LABELS} WHERE ?1 AND label.note IS NOT NULL
            UNION ALL SELECT member.run, note.id, note.text FROM {NOTES} WHERE ?1"
        );
        let mut notes: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (run, label, note) in
            db::rows(&self.db, &sql, [query.in_notes], |row| Ok(<(_, _, String)>::try_from(row)?))?
        {
            if phrase.find(&note).next().is_some() {
                notes.entry(run).or_default().push(label);
            }
        }
        // The shelf is needed next, and loads meanwhile.
        let folder = &self.index;
        std::thread::scope(|scope| {
            let searching =
                scope.spawn(|| index::search(folder, phrase, |field, part| query.searches_part(field, part)));
            self.shelf()?;
            meanwhile()?;
            let own_fields =
                query.in_own_fields.then(|| self.fields_with(phrase)).transpose()?.unwrap_or_default();
            let texts = searching.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            Ok(Occurrences { texts: texts.join_parts(&self.text_parts()?), notes, own_fields })
        })
    }

    /// Of the runs that `is_wanted`.
    pub(crate) fn runs_with(&self, phrase: &Occurrences, is_wanted: impl Fn(i64) -> bool) -> Result<RunSet> {
        let has_it = |shelved: &&Shelved| is_wanted(shelved.run) && phrase.in_run(shelved).next().is_some();
        Ok(self.shelf()?.iter().filter(has_it).map(|it| it.run).collect())
    }

    /// Every run, by number. For a common word, one pass over this beats a look-up for each text.
    fn shelf(&self) -> Result<Arc<Vec<Shelved>>> {
        self.memory.shelf.get_or_make(self.runs_version()?, || {
            let sql =
                format!("SELECT {}, number, step_count > 0 FROM run ORDER BY number", TEXT_KEYS.join(", "));
            db::rows(&self.db, &sql, [], |row| {
                let mut text_keys = [None; TEXT_KEYS.len()];
                for (column, text_key) in text_keys.iter_mut().enumerate() {
                    *text_key = row.get::<_, Option<i64>>(column)?.and_then(NonZeroI64::new);
                }
                Ok(Shelved {
                    text_keys,
                    run: row.get(TEXT_KEYS.len())?,
                    has_steps: row.get(TEXT_KEYS.len() + 1)?,
                })
            })
        })
    }
}
