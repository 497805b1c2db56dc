//! Notes, and the groups that a model proposed for them.

use rusqlite::{Connection, Row};
use serde::{Deserialize, Serialize};

use crate::query::NOTES;
use crate::{Anchor, Edits, Query, Reader, Result, db};

/// This is also a note's form in a file for a colleague.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredNote {
    pub id: String,
    pub run: String,
    pub text: String,
    pub step: Option<String>,
    pub anchor: Option<Anchor>,
    pub author: String,
    pub is_by_model: bool,
    pub created: String,
    pub changed: String,
    /// It is kept, so that removing can be undone and a colleague's copy learns of it.
    pub removed: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ProposedGroup {
    pub model: String,
    pub title: String,
    pub definition: String,
    /// Their ids.
    pub notes: Vec<String>,
}

impl Edits {
    /// Removed or not.
    pub fn note(&self, id: &str) -> Result<Option<StoredNote>> {
        Ok(db::rows(&self.db, "SELECT * FROM note WHERE id = ?", [id], read_note)?.pop())
    }

    /// Removed or not, oldest first.
    pub fn all_notes(&self) -> Result<Vec<StoredNote>> {
        db::rows(&self.db, "SELECT * FROM note ORDER BY rowid", [], read_note)
    }

    /// Adds or replaces them, all or none.
    pub fn put_notes(&self, notes: &[StoredNote]) -> Result<()> {
        self.changing(|db| put(db, notes))
    }

    /// They take the place of any earlier ones.
    pub fn set_proposed_groups(&self, groups: &[ProposedGroup]) -> Result<()> {
        self.changing(|db| {
            db::run(db, "DELETE FROM note_group", [])?;
            groups.iter().try_for_each(|it| {
                let values = (&it.model, &it.title, &it.definition, serde_json::to_string(&it.notes)?);
                db::run(db, "INSERT INTO note_group VALUES (?, ?, ?, ?)", values).map(drop)
            })
        })
    }
}

impl Reader {
    /// Oldest first.
    pub fn notes_of(&self, run: i64) -> Result<Vec<StoredNote>> {
        let sql = format!("SELECT note.* FROM {NOTES} WHERE member.run = ? ORDER BY note.rowid");
        db::rows(&self.db, &sql, [run], read_note)
    }

    /// The notes of matching runs, oldest first, each with its run's number.
    pub fn notes(&self, query: &Query) -> Result<Vec<(i64, StoredNote)>> {
        let sql = format!(
            "SELECT note.*, member.run AS number FROM {NOTES} WHERE among(?, member.run) ORDER BY note.rowid"
        );
        let runs = &self.select(query)?.runs;
        db::rows(&self.db, &sql, [runs.as_bytes()], |row| Ok((row.get("number")?, read_note(row)?)))
    }

    /// Those whose run is not in the study, oldest first.
    pub fn waiting_notes(&self) -> Result<Vec<StoredNote>> {
        let sql = format!(
            "SELECT * FROM note WHERE NOT removed AND id NOT IN (SELECT note.id FROM {NOTES}) ORDER BY rowid"
        );
        db::rows(&self.db, &sql, [], read_note)
    }

    pub fn proposed_groups(&self) -> Result<Vec<ProposedGroup>> {
        db::rows(&self.db, "SELECT * FROM note_group ORDER BY rowid", [], |row| {
            let (model, title, definition, notes): (_, _, _, String) = row.try_into()?;
            Ok(ProposedGroup { model, title, definition, notes: serde_json::from_str(&notes)? })
        })
    }
}

pub(super) fn put(db: &Connection, notes: &[StoredNote]) -> Result<()> {
    // A quote never changes, but a note that came in a pack may have lacked it.
    let sql = "INSERT INTO note VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10) ON CONFLICT DO UPDATE
        SET text = ?3, anchor = coalesce(anchor, ?5), changed = ?9, removed = ?10";
    for StoredNote { id, run, text, step, anchor, author, is_by_model, created, changed, removed } in notes {
        let anchor = anchor.as_ref().map(serde_json::to_string).transpose()?;
        db::run(db, sql, (id, run, text, step, anchor, author, is_by_model, created, changed, removed))?;
    }
    Ok(())
}

fn read_note(row: &Row) -> Result<StoredNote> {
    Ok(StoredNote {
        id: row.get("id")?,
        run: row.get("run")?,
        text: row.get("text")?,
        step: row.get("step")?,
        anchor: row
            .get::<_, Option<String>>("anchor")?
            .map(|json| serde_json::from_str(&json))
            .transpose()?,
        author: row.get("author")?,
        is_by_model: row.get("is_by_model")?,
        created: row.get("created")?,
        changed: row.get("changed")?,
        removed: row.get("removed")?,
    })
}
