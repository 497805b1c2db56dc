//! The words of notes, and of labels' notes, as features.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use fathom_analysis::notes::{Term, terms_of_each};
use fathom_analysis::ranking::{Examples, Feature, Kind, Subject};
use fathom_store::{Judgements, Query};
use fathom_trace::{Code, StepPath};

use super::Table;
use crate::{Error, Result, Study};

/// Of each note, and last of the code's title.
pub(super) type NoteTerms = Vec<Vec<Term>>;

pub(super) struct Notes {
    /// Each note's run, by its place, and its step.
    places: Vec<(usize, Option<String>)>,
    texts: Vec<String>,
    terms: Arc<NoteTerms>,
}

/// One run's notes.
#[derive(Clone, Copy)]
pub(super) struct NotesOfRun<'a>(&'a Notes, usize);

impl Study {
    pub(super) fn notes_to_rank(&self, table: &Table, judgements: &Judgements, code: &Code) -> Result<Notes> {
        let all = Query::parse("")?.with_demo();
        let notes = self
            .store
            .read(|reader| reader.notes(&all))?
            .into_iter()
            .map(|(run, it)| (run, it.step, it.text));
        let of_labels =
            judgements.labels.iter().filter_map(|(run, it)| Some((*run, it.step.clone(), it.note.clone()?)));
        let placed =
            notes.chain(of_labels).filter_map(|(run, step, text)| Some(((table.place(run)?, step), text)));
        let (places, mut texts): (Vec<_>, Vec<_>) = placed.unzip();
        // With no notes, the title has nothing to match.
        texts.extend((!texts.is_empty()).then(|| code.title.clone()));
        let split = || match texts.is_empty() {
            true => Ok::<_, Error>(Vec::new()),
            false => Ok(terms_of_each(&Vec::from_iter(texts.iter().map(String::as_str)))),
        };
        let terms = table.note_terms.get_or_make(texts.clone(), split)?;
        Ok(Notes { places, texts, terms })
    }
}

impl Notes {
    pub fn of(&self, run: usize) -> NotesOfRun<'_> {
        NotesOfRun(self, run)
    }

    fn spelling(&self, note: usize, term: &Term) -> String {
        self.texts[note][term.range.clone()].to_lowercase()
    }

    /// One for each word of the examples' notes. The code's title counts as a note on each example.
    pub fn features(&self, examples: &Examples) -> Vec<Feature> {
        let runs_of = |note: usize| match self.places.get(note) {
            Some((run, _)) => vec![*run],
            None => examples.yes.ones().collect(),
        };
        let noted = (0..self.texts.len()).flat_map(runs_of).map(|run| (run, false));
        let blank = Feature::new(Kind::Note, Subject::Notes, ["", ""], examples.yes.len(), noted);
        let is_of_example =
            |note: usize| self.places.get(note).is_none_or(|(run, _)| examples.yes.contains(*run));
        let terms =
            || self.terms.iter().enumerate().flat_map(|(note, terms)| terms.iter().map(move |it| (note, it)));
        let mut features = BTreeMap::new();
        for (note, term) in terms().filter(|(note, _)| is_of_example(*note)) {
            let wording = || [self.spelling(note, term), term.stem.clone()];
            features.entry(&term.stem).or_insert_with(|| Feature { wording: wording(), ..blank.clone() });
        }
        for (note, term) in terms() {
            features.get_mut(&term.stem).into_iter().for_each(|feature| feature.has.extend(runs_of(note)));
        }
        features.into_values().collect()
    }
}

impl<'a> NotesOfRun<'a> {
    /// The first that has the feature's word: its step, its text, and where the word is.
    pub fn with(self, feature: &Feature) -> Option<(Option<StepPath>, &'a str, Range<usize>)> {
        let Self(notes, run) = self;
        notes.places.iter().enumerate().filter(|(_, it)| it.0 == run).find_map(|(note, (_, step))| {
            let term = notes.terms[note].iter().find(|term| term.stem == feature.wording[1])?;
            Some((
                step.as_ref().and_then(|it| it.parse().ok()),
                notes.texts[note].as_str(),
                term.range.clone(),
            ))
        })
    }
}
