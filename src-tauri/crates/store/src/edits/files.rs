//! What the user said of files: how to read them, and which to watch.

use std::collections::HashSet;

use fathom_trace::MappedTable;

use crate::blocks::{self, file_of};
use crate::{Edits, Reader, Result, db};

/// The record that an id means.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PinnedId {
    pub id: String,
    pub path: String,
    pub position: u32,
    /// The id that the record's content gives it.
    pub record: String,
    /// Of the version of the file that had it. None if an earlier format did not record it.
    pub hash: Option<String>,
}

/// The record that an id meant in a file that was removed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RememberedId {
    pub id: String,
    /// Of the file's bytes.
    pub hash: String,
    pub position: u32,
    /// The record's first byte.
    pub start: i64,
}

impl Edits {
    pub fn set_mapping(&self, table: &MappedTable) -> Result<()> {
        self.change(
            "REPLACE INTO mapping VALUES (?, ?)",
            (&table.columns, serde_json::to_string(&table.mapping)?),
        )
    }

    /// Takes the mappings of the file at `path`, unless this version's were taken before.
    pub fn adopt_mappings(&self, path: &str, version: &str, tables: &[MappedTable]) -> Result<()> {
        let sql = "SELECT EXISTS (SELECT 1 FROM mapping_file WHERE path = ? AND version = ?)";
        if !db::value::<bool>(&self.db, sql, [path, version])? {
            tables.iter().rev().try_for_each(|table| self.set_mapping(table))?;
            self.change("REPLACE INTO mapping_file VALUES (?, ?)", [path, version])?;
        }
        Ok(())
    }

    pub fn remove_mapping(&self, table: &MappedTable) -> Result<()> {
        self.change("DELETE FROM mapping WHERE columns = ?", [&table.columns])
    }

    pub fn watched(&self) -> Result<Vec<String>> {
        db::column(&self.db, "SELECT folder FROM watched ORDER BY rowid", [])
    }

    pub fn set_watched(&self, folder: &str, is_watched: bool) -> Result<()> {
        let sql = match is_watched {
            true => "INSERT OR IGNORE INTO watched VALUES (?)",
            false => "DELETE FROM watched WHERE folder = ?",
        };
        self.change(sql, [folder])
    }

    pub fn pinned_ids(&self) -> Result<Vec<PinnedId>> {
        db::rows(&self.db, "SELECT * FROM pinned_id", [], read_pinned_id)
    }

    pub fn pin_ids(&self, ids: &[PinnedId]) -> Result<()> {
        self.changing(|db| {
            ids.iter().try_for_each(|it| {
                let values = (&it.id, &it.path, it.position, &it.record, &it.hash);
                db::run(db, "INSERT OR IGNORE INTO pinned_id VALUES (?, ?, ?, ?, ?)", values).map(drop)
            })
        })
    }

    pub fn remembered_ids(&self) -> Result<Vec<RememberedId>> {
        db::rows(&self.db, "SELECT * FROM remembered_id", [], read_remembered_id)
    }

    pub fn remember_ids(&self, ids: &[RememberedId]) -> Result<()> {
        self.changing(|db| {
            ids.iter().try_for_each(|it| {
                let values = (&it.id, &it.hash, it.position, it.start);
                db::run(db, "REPLACE INTO remembered_id VALUES (?, ?, ?, ?)", values).map(drop)
            })
        })
    }

    /// Leaves no trace of what scripts labelled and marked, so that they can do it afresh.
    pub fn forget_scripted(&self, authors: &[&str]) -> Result<()> {
        self.changing(|db| {
            authors.iter().try_for_each(|author| {
                db::run(db, "DELETE FROM label WHERE author = ?", [author])?;
                db::run(db, "DELETE FROM mark WHERE author = ?", [author]).map(drop)
            })
        })
    }
}

fn read_pinned_id(row: &rusqlite::Row) -> Result<PinnedId> {
    let (id, path, position, record, hash) = row.try_into()?;
    Ok(PinnedId { id, path, position, record, hash })
}

fn read_remembered_id(row: &rusqlite::Row) -> Result<RememberedId> {
    let (id, hash, position, start) = row.try_into()?;
    Ok(RememberedId { id, hash, position, start })
}

/// The ids that the user's edits name.
pub(crate) const NAMED_IN_EDITS: &str =
    "SELECT run FROM label UNION SELECT run FROM mark UNION SELECT run FROM note
    UNION SELECT value FROM correction, json_each(runs) UNION SELECT run FROM queue_run";

impl Reader {
    /// The latest first.
    pub fn mappings(&self) -> Result<Vec<MappedTable>> {
        db::rows(&self.db, "SELECT * FROM mapping ORDER BY rowid DESC", [], |row| {
            let (columns, mapping): (_, String) = row.try_into()?;
            Ok(MappedTable { columns, mapping: serde_json::from_str(&mapping)? })
        })
    }

    pub fn ids_in_edits(&self) -> Result<HashSet<String>> {
        Ok(db::column(&self.db, NAMED_IN_EDITS, [])?.into_iter().collect())
    }

    /// Ids in the user's edits that mean a record of one of `files`.
    pub fn ids_to_remember(&self, files: &[i64]) -> Result<Vec<RememberedId>> {
        let sql = format!(
            "SELECT name.id, hash, name.entry - first, name.entry FROM name CROSS JOIN file ON file.number = {}
            WHERE +file.number IN rarray(?)
                AND name.id IN ({NAMED_IN_EDITS} UNION SELECT amendment ->> 'with' FROM correction
                    UNION SELECT amendment ->> 'row' FROM correction UNION SELECT run FROM verdict)",
            file_of("name.entry")
        );
        db::rows(&self.db, &sql, (db::list(files.iter().copied()),), |row| {
            let (id, hash, position, entry) = row.try_into()?;
            Ok(RememberedId {
                id,
                hash,
                position,
                start: blocks::head(&self.db, entry)?.at.body.start as i64,
            })
        })
    }

    /// Ids in the user's edits that would mean another record, or none, if some other file were gone.
    pub fn ids_to_pin(&self) -> Result<Vec<PinnedId>> {
        let sql = format!(
            "SELECT name.id, path, name.entry - first, name.entry, run.number, run.id, file.hash
            FROM name CROSS JOIN file ON file.number = {}
                CROSS JOIN member USING (entry) CROSS JOIN run ON run.number = member.run
            WHERE name.id IN ({NAMED_IN_EDITS} EXCEPT SELECT id FROM pinned_id)",
            file_of("name.entry")
        );
        let pinned = db::rows(&self.db, &sql, [], |row| {
            let (id, path, position, entry, lead, run_id, hash): (String, _, _, i64, i64, String, _) =
                row.try_into()?;
            let record = blocks::head(&self.db, entry)?.id;
            let of_lead = if lead == entry { record.clone() } else { blocks::head(&self.db, lead)?.id };
            Ok((id != record || run_id != of_lead).then_some(PinnedId { id, path, position, record, hash }))
        })?;
        Ok(pinned.into_iter().flatten().collect())
    }
}
