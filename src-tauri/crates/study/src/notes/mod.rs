//! Notes: words about a run, a step, a sub-call or a quote. They need no code and change no count.

mod board;
pub(crate) mod merge;
mod sorting;

use fathom_store::{Anchor, StoredNote, Texts};
use fathom_trace::text::one_line;
use fathom_trace::{Note, StepPath, short_id};

use crate::labels::anchor::{self, Placed};
use crate::labels::{after, has_step, now};
use crate::{Error, ErrorCode, LoadedRun, NewNote, PlacedNote, Result, Study};

const MAX_NOTE_CHARS: usize = 20_000;

impl Study {
    /// Adding the very same note again gives the one that is there.
    pub fn add_note(&self, new: NewNote) -> Result<Note> {
        let (loaded, text) = (self.load(&new.run)?, checked_text(&new.text)?);
        let number =
            loaded.number.ok_or_else(|| Error::bad_input("A re-run can have notes once it has ended."))?;
        let target = anchor::target(&loaded.run, new.step.as_ref(), new.quote.as_deref(), new.span.as_ref())?;
        let (run, author) = (&loaded.summary.id, self.author(new.author.as_deref())?);
        let id = short_id(&[run, &text, &format!("{} {target:?} {}", now(), std::process::id())]);
        let note = stored(id, run, text, target, author);
        let says_the_same = |other: &StoredNote| {
            (&other.text, &other.step, &other.anchor, &other.author)
                == (&note.text, &note.step, &note.anchor, &note.author)
        };
        let known = self.store.read(|reader| reader.notes_of(number))?.into_iter().find(says_the_same);
        if known.is_none() {
            self.store.edits()?.put_notes(std::slice::from_ref(&note))?;
        }
        Ok(shown(known.unwrap_or(note), run))
    }

    /// Keeps what the model `new.author` wrote, once: a note that the user has removed by itself stays so.
    pub fn add_model_note(&self, new: NewNote) -> Result<()> {
        let (loaded, text) = (self.load(&new.run)?, checked_text(&new.text)?);
        let (model, edits) = (self.author(new.author.as_deref())?, self.store.edits()?);
        let id = short_id(&["a model's note", &loaded.summary.id, &model, &text]);
        let known = edits.note(&id)?;
        if known.as_ref().is_none_or(|it| it.text.is_empty()) {
            let target =
                anchor::target(&loaded.run, new.step.as_ref(), new.quote.as_deref(), new.span.as_ref())?;
            let note = stored(id, &loaded.summary.id, text, target, model);
            let changed = after(&known.unwrap_or(note.clone()).changed);
            edits.put_notes(&[StoredNote { is_by_model: true, changed, ..note }])?;
        }
        Ok(())
    }

    /// The notes of matching runs, oldest first. An empty query also gives those whose run is gone.
    pub fn notes(&self, query: &str, author: Option<&str>) -> Result<Vec<Note>> {
        let query = self.query(query)?;
        let mut notes = self.store.read(|reader| {
            let mut notes = Vec::new();
            for (number, note) in reader.notes(&query)? {
                notes.push(shown(note, &reader.summary(number, Texts::Clipped)?.id));
            }
            let waiting = query.is_empty().then(|| reader.waiting_notes()).transpose()?;
            notes.extend(waiting.into_iter().flatten().map(|note| shown(note.clone(), &note.run)));
            Ok(notes)
        })?;
        notes.retain(|note| author.is_none_or(|author| author == note.author));
        Ok(notes)
    }

    pub fn notes_of(&self, loaded: &LoadedRun) -> Result<Vec<PlacedNote>> {
        let Some(number) = loaded.number else { return Ok(Vec::new()) };
        let notes = self.store.read(|reader| reader.notes_of(number))?;
        Ok(notes.into_iter().map(|note| placed(note, loaded)).collect())
    }

    pub fn set_note_text(&self, id: &str, text: &str) -> Result<Note> {
        let text = checked_text(text)?;
        self.change_note(id, |note| {
            if note.is_by_model {
                return Err(Error::bad_input("A model's note stays as it wrote it. Add one of your own."));
            }
            note.text = text;
            Ok(())
        })
    }

    /// Labels that were made of it stay.
    pub fn set_note_removed(&self, id: &str, removed: bool) -> Result<Note> {
        self.change_note(id, |note| {
            if note.text.is_empty() {
                return Err(Error::not_found("This note's words are no longer in the study."));
            }
            note.removed = removed;
            Ok(())
        })
    }

    /// Removes all that a model wrote, and gives their ids. Their words go too, so that the model may write them anew.
    pub fn remove_model_notes(&self, model: &str) -> Result<Vec<String>> {
        let edits = self.store.edits()?;
        let mut notes = edits.all_notes()?;
        notes.retain(|note| note.is_by_model && note.author == model.trim() && !note.removed);
        if notes.is_empty() {
            return Err(Error::not_found(format!("No note is by a model called “{}”.", one_line(model, 80))));
        }
        for note in &mut notes {
            (note.text, note.removed, note.changed) = (String::new(), true, after(&note.changed));
        }
        edits.put_notes(&notes)?;
        Ok(notes.into_iter().map(|note| note.id).collect())
    }

    /// The ids of the notes whose quotes are still found in their runs.
    pub fn notes_with_attached_quotes(&self) -> Result<Vec<String>> {
        let mut ids = Vec::new();
        for note in
            self.store.edits()?.all_notes()?.into_iter().filter(|it| it.anchor.is_some() && !it.removed)
        {
            match self.load(&note.run) {
                Ok(loaded) => {
                    ids.extend(Some(placed(note, &loaded)).filter(|it| !it.detached).map(|it| it.note.id))
                }
                Err(error) if error.code == ErrorCode::NotFound => {}
                Err(error) => return Err(error),
            }
        }
        Ok(ids)
    }

    fn change_note(&self, id: &str, change: impl FnOnce(&mut StoredNote) -> Result<()>) -> Result<Note> {
        let edits = self.store.edits()?;
        let mut note = edits.note(id)?.ok_or_else(|| missing_note(id))?;
        change(&mut note)?;
        note.changed = after(&note.changed);
        edits.put_notes(std::slice::from_ref(&note))?;
        let run = self.load(&note.run).map_or(note.run.clone(), |loaded| loaded.summary.id.clone());
        Ok(shown(note, &run))
    }
}

fn missing_note(id: &str) -> Error {
    Error::not_found(format!("No note in this study has the id “{}”.", one_line(id, 40)))
}

fn checked_text(text: &str) -> Result<String> {
    match text.trim() {
        "" => Err(Error::bad_input("A note needs some words.")),
        text if text.chars().count() > MAX_NOTE_CHARS => {
            Err(Error::bad_input(format!("A note may have up to {MAX_NOTE_CHARS} characters.")))
        }
        text => Ok(text.into()),
    }
}

fn stored(
    id: String,
    run: &str,
    text: String,
    (step, anchor): (Option<StepPath>, Option<Anchor>),
    author: String,
) -> StoredNote {
    let (run, step) = (run.into(), step.map(|step| step.to_string()));
    StoredNote {
        id,
        run,
        text,
        step,
        anchor,
        author,
        is_by_model: false,
        created: now(),
        changed: now(),
        removed: false,
    }
}

/// `run` is the id that its run has now.
fn shown(note: StoredNote, run: &str) -> Note {
    Note {
        id: note.id,
        run: run.into(),
        text: note.text,
        step: note.step.and_then(|step| step.parse().ok()),
        quote: note.anchor.map(|anchor| anchor.quote),
        author: note.author,
        is_by_model: note.is_by_model,
        created: note.created,
    }
}

fn placed(stored: StoredNote, loaded: &LoadedRun) -> PlacedNote {
    let (anchor, note) = (stored.anchor.clone(), shown(stored, &loaded.summary.id));
    let place = anchor.map(|anchor| anchor::place(&loaded.run, note.step.as_ref(), &anchor));
    let has_its_step = note.step.as_ref().is_none_or(|step| has_step(&loaded.run, step));
    PlacedNote {
        detached: !has_its_step || matches!(place, Some(Placed::Detached)),
        span: if let Some(Placed::At(span)) = place { Some(span) } else { None },
        note,
    }
}
