//! The board: notes with the codes that they feed, and groups among the rest.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use fathom_analysis::notes;
use fathom_store::{ProposedGroup, StoredLabel, StoredNote};
use fathom_trace::text::Segment;

use super::shown;
use crate::labels::Codes;
use crate::{Board, NoteCard, NoteCode, NoteGroup, Result, Study};

impl Study {
    /// With `author`, only their notes.
    pub fn board(&self, query: &str, author: Option<&str>) -> Result<Board> {
        let mut cards = self.note_cards(query)?;
        let authors = Vec::from_iter(BTreeSet::from_iter(cards.iter().map(|it| it.note.author.clone())));
        cards.retain(|it| author.is_none_or(|author| author == it.note.author));
        let mut groups = proposed(self.store.read(|reader| reader.proposed_groups())?, &cards);
        let taken: HashSet<_> = groups.iter().flat_map(|group| group.notes.clone()).collect();
        let mut loose =
            Vec::from_iter(cards.iter_mut().filter(|it| it.codes.is_empty() && !taken.contains(&it.note.id)));
        for group in notes::groups(&Vec::from_iter(loose.iter().map(|it| it.note.text.as_str()))) {
            let mut notes = Vec::new();
            for (at, places) in group.notes {
                loose[at].marked = marked(&loose[at].note.text, &places);
                notes.push(loose[at].note.id.clone());
            }
            groups.push(NoteGroup { title: group.words.join(" "), definition: None, model: None, notes });
        }
        Ok(Board { notes: cards, groups, authors })
    }

    /// They take the place of any earlier ones.
    pub fn set_proposed_groups(&self, groups: &[ProposedGroup]) -> Result<()> {
        Ok(self.store.edits()?.set_proposed_groups(groups)?)
    }

    /// Oldest first.
    pub fn note_cards(&self, query: &str) -> Result<Vec<NoteCard>> {
        let ([selection], query) = (self.select([query])?, self.query(query)?);
        let (notes, labels, codes) = self.store.read(|reader| {
            Ok((reader.notes(&query)?, reader.judgements()?.labels, Codes(reader.codes()?)))
        })?;
        let mut fed = HashMap::<&str, Vec<NoteCode>>::new();
        for (_, label) in &labels {
            let code = codes.current(&label.code);
            for note in label.from_note.iter().chain(label.note.is_some().then_some(&label.id)) {
                let of_note = fed.entry(note).or_default();
                if of_note.iter().all(|it| it.code != code) {
                    of_note.push(NoteCode { code: code.into(), label: label.id.clone() });
                }
            }
        }
        let of_labels = labels.iter().filter_map(|(run, label)| Some((*run, own_note(label)?, true)));
        let mut all =
            Vec::from_iter(notes.into_iter().map(|(run, note)| (run, note, false)).chain(of_labels));
        all.sort_by(|(_, a, _), (_, b, _)| a.created.cmp(&b.created));
        let noted: HashSet<_> = all.iter().map(|(run, ..)| *run).collect();
        let trials = selection.trials().into_iter().filter(|trial| noted.contains(&trial.number));
        let (trials, experiment) =
            (HashMap::<_, _>::from_iter(trials.map(|it| (it.number, it))), &selection.experiment);
        let card = |(run, note, is_of_label): (i64, StoredNote, bool)| {
            let trial = trials.get(&run)?;
            Some(NoteCard {
                codes: fed.remove(note.id.as_str()).unwrap_or_default(),
                note: shown(note, &trial.id),
                is_of_label,
                sample: trial.sample_id.as_deref().map(Into::into),
                condition: experiment.condition_name(trial).into(),
                marked: Vec::new(),
            })
        };
        Ok(all.into_iter().filter_map(card).collect())
    }
}

/// A label's note, under the label's id.
pub(super) fn own_note(label: &StoredLabel) -> Option<StoredNote> {
    let text = label.note.clone()?;
    let StoredLabel { id, run, step, anchor, author, created, changed, removed, .. } = label.clone();
    Some(StoredNote { id, run, text, step, anchor, author, is_by_model: false, created, changed, removed })
}

/// A note leaves a model's group once it feeds a code.
fn proposed(groups: Vec<ProposedGroup>, cards: &[NoteCard]) -> Vec<NoteGroup> {
    let loose: HashSet<_> = cards.iter().filter(|it| it.codes.is_empty()).map(|it| &it.note.id).collect();
    let standing = |ProposedGroup { model, title, definition, mut notes }| {
        notes.retain(|id| loose.contains(id));
        let definition = Some(definition).filter(|it: &String| !it.is_empty());
        (!notes.is_empty()).then_some(NoteGroup { title, definition, model: Some(model), notes })
    };
    groups.into_iter().filter_map(standing).collect()
}

/// `places` are in order, and may overlap.
fn marked(text: &str, places: &[Range<usize>]) -> Vec<Segment> {
    let (mut parts, mut done) = (Vec::new(), 0);
    for place in places {
        let start = place.start.max(done);
        parts.extend([(done..start, false), (start..place.end, true)]);
        done = place.end;
    }
    parts.push((done..text.len(), false));
    let filled = parts.into_iter().filter(|(part, _)| !part.is_empty());
    filled.map(|(part, marked)| Segment { text: text[part].into(), marked }).collect()
}
