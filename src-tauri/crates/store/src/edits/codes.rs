//! The codebook, the changes to it that can be undone, and saved queries.

use std::collections::{BTreeMap, BTreeSet};

use fathom_trace::{Code, Mark, ReplacedText, SavedQuery};
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::{labels, notes, replaced};
use crate::{Edits, Reader, Result, StoredLabel, StoredNote, db};

/// This is also a code's form in a file for a colleague.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredCode {
    #[serde(flatten)]
    pub code: Code,
    /// Its own name, or that of the code that it was renamed to or merged into.
    pub current: String,
    pub position: u32,
    /// Empty for a starting code.
    pub created: String,
    pub changed: String,
    /// The codes that it was renamed from or split off. A review for one of them was a review for this.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ancestors: Vec<String>,
    /// It is out of the codebook until a label has it. Its detector goes on flagging.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub dropped: bool,
}

/// The names of the codes that reviews looked for, by the ids that labels and marks have as their `codebook`.
pub type CodeLists = BTreeMap<String, BTreeSet<String>>;

impl StoredCode {
    pub fn stands(&self) -> bool {
        self.current == self.code.name
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CodebookUndo {
    /// What was done, in a sentence.
    pub summary: String,
    /// The codes that it changed, as they were.
    pub codes: Vec<StoredCode>,
    /// The names that it added, and the code that takes their labels when it is undone.
    pub added: Vec<String>,
    #[serde(rename = "heir")]
    pub labels_go_to: Option<String>,
    /// The id and former code of each label that it moved.
    pub moved: Vec<(String, String)>,
    /// Those of `codes` whose key it left alone. They keep any that they have gained by use since.
    #[serde(default)]
    pub same_keys: Vec<String>,
    pub field: Option<FieldUndo>,
}

/// The labels and marks that taking a field added or took off.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FieldUndo {
    pub author: String,
    /// Each label's id, and whether it was added.
    pub labels: Vec<(String, bool)>,
    /// The runs of the marks, by code.
    pub marks: BTreeMap<String, Vec<String>>,
}

/// One transaction's worth of writes.
#[derive(Debug, Default)]
pub struct CodebookWrite {
    pub codes: Vec<StoredCode>,
    pub deleted: Vec<String>,
    pub labels: Vec<StoredLabel>,
    pub marks: Vec<Mark>,
    pub code_lists: CodeLists,
    pub notes: Vec<StoredNote>,
    pub saved_queries: Vec<SavedQuery>,
    pub replaced: Vec<ReplacedText>,
    /// How to take it back.
    pub undo: Option<CodebookUndo>,
    /// It takes back the latest change.
    pub is_undoing: bool,
}

impl Edits {
    pub fn codes(&self) -> Result<Vec<StoredCode>> {
        codes(&self.db)
    }

    /// Whether any of these names is unknown, even as the former name of a code.
    pub(crate) fn lacks_any(&self, starting: &[Code]) -> Result<bool> {
        let known = db::column::<String>(&self.db, "SELECT name FROM code", [])?;
        Ok(starting.iter().any(|code| !known.contains(&code.name)))
    }

    /// Adds the starting codes that a later release brought. They come last and get no key, so nothing of the user's
    /// moves. They are dated now, as no earlier review can have looked for them. A study that dropped its starting
    /// codes gets them as dropped.
    pub(crate) fn add_missing(&self, starting: &[Code]) -> Result<()> {
        let sql = "INSERT INTO code SELECT ?1, ?2, ?3, ?4, NULL, ?1, coalesce(max(position), 0) + 1, ?5, 0,
            strftime('%Y-%m-%dT%H:%M:%fZ'), '', '[]', ?6 FROM code WHERE true ON CONFLICT DO NOTHING";
        let is_starting = |it: &StoredCode| starting.iter().any(|code| code.name == it.code.name);
        let dropped = self.codes()?.iter().any(|it| it.dropped && is_starting(it));
        self.changing(|db| {
            starting.iter().try_for_each(|Code { name, title, definition, group, colour, .. }| {
                db::run(db, sql, (name, title, definition, group, colour, dropped)).map(drop)
            })
        })
    }

    pub fn latest_codebook_undo(&self) -> Result<Option<CodebookUndo>> {
        let sql = "SELECT undo FROM codebook_undo ORDER BY rowid DESC LIMIT 1";
        Ok(db::column::<String>(&self.db, sql, [])?
            .pop()
            .map(|json| serde_json::from_str(&json))
            .transpose()?)
    }

    /// What `plan` reads through this connection cannot change before its writes are made.
    pub fn change_codebook<E: From<crate::Error>>(
        &self,
        plan: impl FnOnce() -> std::result::Result<CodebookWrite, E>,
    ) -> std::result::Result<(), E> {
        self.changing(|db| match plan() {
            Ok(planned) => write(db, &planned).map(Ok),
            Err(error) => Ok(Err(error)),
        })?
    }

    pub fn save_query(&self, saved: &SavedQuery) -> Result<()> {
        self.changing(|db| save_query(db, saved))
    }

    /// False if there was none.
    pub fn remove_query(&self, name: &str) -> Result<bool> {
        Ok(self.changing(|db| db::run(db, "DELETE FROM saved_query WHERE name = ?", [name]))? > 0)
    }
}

impl Reader {
    pub fn codes(&self) -> Result<Vec<StoredCode>> {
        codes(&self.db)
    }

    pub fn code_lists(&self) -> Result<CodeLists> {
        let lists = db::rows(&self.db, "SELECT id, names FROM code_list", [], |row| {
            Ok((row.get(0)?, serde_json::from_str(db::text(row, 1)?)?))
        })?;
        Ok(lists.into_iter().collect())
    }

    pub fn saved_queries(&self) -> Result<Vec<SavedQuery>> {
        db::rows(&self.db, "SELECT name, query, code FROM saved_query ORDER BY name", [], |row| {
            let (name, query, code) = row.try_into()?;
            Ok(SavedQuery { name, query, code })
        })
    }
}

fn codes(db: &Connection) -> Result<Vec<StoredCode>> {
    db::rows(db, "SELECT * FROM code ORDER BY position, name", [], |row| {
        let (name, title, definition, group, key, current, position, colour, retired, created, changed) =
            row.try_into()?;
        let code = Code { name, title, definition, group, key, colour, retired };
        let ancestors = serde_json::from_str(db::text(row, 11)?)?;
        Ok(StoredCode { code, current, position, created, changed, ancestors, dropped: row.get(12)? })
    })
}

pub(super) fn put_code(db: &Connection, stored: &StoredCode) -> Result<()> {
    let StoredCode { code, current, position, created, changed, ancestors, dropped } = stored;
    let ancestors = serde_json::to_string(ancestors)?;
    let Code { name, title, definition, group, key, colour, retired } = code;
    let sql =
        "INSERT INTO code VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13) ON CONFLICT DO UPDATE
        SET (title, definition, heading, key, current, position, colour, retired, created, changed, ancestors, dropped)
        = (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13)";
    db::run(
        db,
        sql,
        (
            name, title, definition, group, key, current, position, colour, retired, created, changed,
            ancestors, dropped,
        ),
    )
    .map(drop)
}

/// No code that a label has is out of the codebook.
pub(super) fn bring_in_labelled(db: &Connection) -> Result<()> {
    let sql = "UPDATE code SET dropped = 0 WHERE dropped
        AND name IN (SELECT current FROM code WHERE name IN (SELECT code FROM label WHERE NOT removed))";
    db::run(db, sql, []).map(drop)
}

fn save_query(db: &Connection, saved: &SavedQuery) -> Result<()> {
    db::run(db, "REPLACE INTO saved_query VALUES (?, ?, ?)", (&saved.name, &saved.query, &saved.code))
        .map(drop)
}

fn write(db: &Connection, planned: &CodebookWrite) -> Result<()> {
    planned.codes.iter().try_for_each(|code| put_code(db, code))?;
    labels::put(db, &planned.labels, &planned.marks)?;
    for (id, names) in &planned.code_lists {
        db::run(db, "INSERT OR IGNORE INTO code_list VALUES (?, ?)", (id, serde_json::to_string(names)?))?;
    }
    notes::put(db, &planned.notes)?;
    planned.saved_queries.iter().try_for_each(|saved| save_query(db, saved))?;
    planned.replaced.iter().try_for_each(|text| replaced::put(db, text))?;
    for name in &planned.deleted {
        db::run(db, "DELETE FROM code WHERE name = ?", [name])?;
    }
    if planned.is_undoing {
        db::run(db, "DELETE FROM codebook_undo WHERE rowid = (SELECT max(rowid) FROM codebook_undo)", [])?;
    }
    if let Some(undo) = &planned.undo {
        db::run(db, "INSERT INTO codebook_undo VALUES (?)", [serde_json::to_string(undo)?])?;
    }
    Ok(())
}
