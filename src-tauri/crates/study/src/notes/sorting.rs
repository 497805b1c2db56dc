//! Turning notes into labels. Each is a verdict on its one code, and does not make its run reviewed.

use std::collections::HashSet;

use fathom_store::{StoredLabel, StoredNote};
use fathom_trace::text::counted;
use fathom_trace::{Code, LabelOrigin, short_id};

use super::board::own_note;
use super::missing_note;
use crate::labels::{code_name, now};
use crate::{CodeDraft, CodebookChange, Error, NoteSorting, NotesSorted, Result, Study};

impl Study {
    pub fn sort_notes(&self, sorting: &NoteSorting) -> Result<NotesSorted> {
        let (edits, author) = (self.store.edits()?, self.author(sorting.author.as_deref())?);
        let find = |id: &String| -> Result<StoredNote> {
            let note = edits.note(id)?.or(edits.label(id)?.as_ref().and_then(own_note));
            note.filter(|note| !note.removed).ok_or_else(|| missing_note(id))
        };
        let mut notes = sorting.notes.iter().map(find).collect::<Result<Vec<_>>>()?;
        if notes.is_empty() {
            return Err(Error::bad_input("Choose the notes that are to feed the code."));
        }
        let (code, is_new_code) = self.code_for_notes(sorting)?;
        let (codes, standing) = (self.codes()?, edits.all_labels()?);
        let standing = standing.iter().filter(|it| !it.removed && codes.current(&it.code) == code.name);
        let mut fed: HashSet<_> =
            standing.map(|it| it.from_note.as_ref().unwrap_or(&it.id).clone()).collect();
        notes.retain(|note| fed.insert(note.id.clone()));
        let label = |note: StoredNote| StoredLabel {
            id: short_id(&[&note.id, &code.name, &author, &now()]),
            run: note.run,
            code: code.name.clone(),
            step: note.step,
            anchor: note.anchor,
            author: author.clone(),
            created: now(),
            changed: now(),
            origin: LabelOrigin::Note,
            from_note: Some(note.id),
            ..StoredLabel::default()
        };
        let labels = Vec::from_iter(notes.into_iter().map(label));
        edits.put(&labels, &[])?;
        let (count, title) = (counted(labels.len(), "note"), &code.title);
        let summary = match (is_new_code, labels.len()) {
            (true, _) => format!("Made the code “{title}” from {count}"),
            (false, 0) => format!("Already in “{title}”"),
            (false, _) => format!("Put {count} in “{title}”"),
        };
        Ok(NotesSorted { code, is_new_code, labels: labels.into_iter().map(|it| it.id).collect(), summary })
    }

    /// Also tells whether it is new.
    fn code_for_notes(
        &self,
        NoteSorting { code: typed, definition, .. }: &NoteSorting,
    ) -> Result<(Code, bool)> {
        let (codes, name) = (self.codes()?, code_name(typed));
        let by_title = self.codebook()?.into_iter().find(|it| code_name(&it.title) == name);
        match (codes.row(&name), by_title) {
            (Some(_), _) => match codes.in_use(&name) {
                Ok(code) => Ok((code.clone(), false)),
                // Undoing a new code retires it, and must not use up its name.
                Err(_) => {
                    let draft = CodeDraft {
                        retired: Some(false),
                        definition: definition.clone(),
                        ..CodeDraft::default()
                    };
                    Ok((self.change_codebook(&CodebookChange::Edit { code: name, draft })?.code, true))
                }
            },
            (None, Some(code)) => Ok((code, false)),
            (None, None) => {
                let title = Some(typed.trim().to_owned()).filter(|typed| *typed != name);
                let draft = CodeDraft {
                    name: Some(name),
                    title,
                    definition: definition.clone(),
                    ..CodeDraft::default()
                };
                Ok((self.change_codebook(&CodebookChange::Add { draft })?.code, true))
            }
        }
    }
}
