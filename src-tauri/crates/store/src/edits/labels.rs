//! Labels, and the marks that go with reviewing.

use fathom_trace::{LabelOrigin, Mark};
use rusqlite::{Connection, Row, params};
use serde::{Deserialize, Serialize};

use crate::{Edits, Result, db};

/// This is also a label's form in a file for a colleague.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredLabel {
    pub id: String,
    pub run: String,
    /// As it was given; it may since have been renamed or merged.
    pub code: String,
    pub step: Option<String>,
    pub anchor: Option<Anchor>,
    pub note: Option<String>,
    pub author: String,
    pub created: String,
    pub changed: String,
    pub is_example: bool,
    /// It is kept, so that removing can be undone and a colleague's copy learns of it.
    pub removed: bool,
    #[serde(default)]
    pub origin: LabelOrigin,
    pub from_note: Option<String>,
    /// For a review, the id of the list of codes that were in use. One from before format 8 has none.
    pub codebook: Option<String>,
}

/// A quote, with what it takes to find it again. It holds no offsets, as a later reader may cut a text otherwise.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Anchor {
    /// As after `in:` in a query.
    pub field: String,
    pub quote: String,
    pub before: String,
    pub after: String,
    /// Counts earlier places in the step that match all of the above.
    pub occurrence: u32,
}

impl Edits {
    /// Removed or not.
    pub fn label(&self, id: &str) -> Result<Option<StoredLabel>> {
        Ok(db::rows(&self.db, "SELECT * FROM label WHERE id = ?", [id], read_label)?.pop())
    }

    /// Removed or not, oldest first.
    pub fn all_labels(&self) -> Result<Vec<StoredLabel>> {
        db::rows(&self.db, "SELECT * FROM label ORDER BY rowid", [], read_label)
    }

    pub fn all_marks(&self) -> Result<Vec<Mark>> {
        db::rows(&self.db, "SELECT * FROM mark ORDER BY changed", [], read_mark)
    }

    /// Adds or replaces them, all or none.
    pub fn put(&self, labels: &[StoredLabel], marks: &[Mark]) -> Result<()> {
        self.changing(|db| put(db, labels, marks))
    }
}

pub(super) fn put(db: &Connection, labels: &[StoredLabel], marks: &[Mark]) -> Result<()> {
    // A quote never changes, but a label that came in a pack may have lacked it.
    let sql = "INSERT INTO label
        VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18)
        ON CONFLICT DO UPDATE SET code = ?3, note = ?10, removed = ?13, is_example = ?14, changed = ?15,
            field = coalesce(field, ?5), quote = coalesce(quote, ?6), before = coalesce(before, ?7),
            after = coalesce(after, ?8), occurrence = coalesce(occurrence, ?9)";
    for label in labels {
        let anchor = label.anchor.as_ref();
        let values = params![
            &label.id,
            &label.run,
            &label.code,
            &label.step,
            anchor.map(|anchor| &anchor.field),
            anchor.map(|anchor| &anchor.quote),
            anchor.map(|anchor| &anchor.before),
            anchor.map(|anchor| &anchor.after),
            anchor.map(|anchor| anchor.occurrence),
            &label.note,
            &label.author,
            &label.created,
            label.removed,
            label.is_example,
            &label.changed,
            label.origin.name(),
            &label.from_note,
            &label.codebook,
        ];
        db::run(db, sql, values)?;
    }
    // A review with another codebook stands beside the earlier one.
    let sql =
        "REPLACE INTO mark VALUES (?1, ?2, ?3 ->> 'kind', coalesce(?3 ->> 'code', ?6, ''), ?3, ?4, ?5, ?6)";
    for Mark { run, author, remark, removed, changed, codebook } in marks {
        db::run(db, sql, (run, author, serde_json::to_string(remark)?, removed, changed, codebook))?;
    }
    super::codes::bring_in_labelled(db)
}

pub(crate) fn read_mark(row: &Row) -> Result<Mark> {
    Ok(Mark {
        run: row.get("run")?,
        author: row.get("author")?,
        remark: serde_json::from_str(&row.get::<_, String>("remark")?)?,
        removed: row.get("removed")?,
        changed: row.get("changed")?,
        codebook: row.get("codebook")?,
    })
}

pub(crate) fn read_label(row: &Row) -> Result<StoredLabel> {
    let anchor = |quote| -> Result<Anchor> {
        Ok(Anchor {
            quote,
            field: row.get("field")?,
            before: row.get("before")?,
            after: row.get("after")?,
            occurrence: row.get("occurrence")?,
        })
    };
    Ok(StoredLabel {
        id: row.get("id")?,
        run: row.get("run")?,
        code: row.get("code")?,
        step: row.get("step")?,
        anchor: row.get::<_, Option<String>>("quote")?.map(anchor).transpose()?,
        note: row.get("note")?,
        author: row.get("author")?,
        created: row.get("created")?,
        changed: row.get("changed")?,
        is_example: row.get("is_example")?,
        removed: row.get("removed")?,
        origin: LabelOrigin::named(&row.get::<_, String>("origin")?).unwrap_or_default(),
        from_note: row.get("from_note")?,
        codebook: row.get("codebook")?,
    })
}
