//! What became of the records of a file's earlier versions, and of the ids of a file that was removed.

use std::collections::HashSet;

use fathom_trace::Fate;
use rusqlite::Row;

use crate::{File, RememberedId, Result, Writer, blocks, db, entries};

impl Writer {
    /// Every version of the file at `path`, the latest first.
    pub fn versions(&self, path: &str) -> Result<Vec<File>> {
        let mut versions = entries::files(&self.db, "path = ?", [path])?;
        versions.sort_by_key(|file| -file.number);
        Ok(versions)
    }

    /// Puts `fates` in the place of those of the entries of `versions`, and gives the entries that this affects.
    pub fn replace_fates(&self, versions: &[File], fates: &[(i64, Fate)]) -> Result<Vec<i64>> {
        let mut changed = HashSet::new();
        for File { entries, .. } in versions {
            let sql = "DELETE FROM fate WHERE entry BETWEEN ? AND ? RETURNING *";
            changed.extend(db::rows(&self.db, sql, [entries.start(), entries.end()], read_fate)?);
        }
        for (entry, fate) in fates.iter().copied() {
            let values = (entry, fate.later(), matches!(fate, Fate::Replaced(_)));
            db::run(&self.db, "INSERT INTO fate VALUES (?, ?, ?)", values)?;
            if !changed.remove(&(entry, fate)) {
                changed.insert((entry, fate));
            }
        }
        Ok(changed.into_iter().flat_map(|(entry, fate)| fate.later().into_iter().chain([entry])).collect())
    }

    /// The fates of `entries`, and those that lead to them.
    pub fn fates(&self, entries: &[i64]) -> Result<Vec<(i64, Fate)>> {
        if !db::value::<bool>(&self.db, "SELECT EXISTS (SELECT 1 FROM fate)", [])? {
            return Ok(Vec::new());
        }
        let sql =
            "SELECT * FROM fate WHERE entry IN rarray(?1) UNION SELECT * FROM fate WHERE later IN rarray(?1)";
        db::rows(&self.db, sql, (db::list(entries.iter().copied()),), read_fate)
    }

    /// Has the id mean its record in `file`, unless it means another. Gives the entry if it does so now.
    pub fn restore_name(&self, remembered: &RememberedId, file: &File) -> Result<Option<i64>> {
        let entry = file.entries.start() + i64::from(remembered.position);
        if !file.entries.contains(&entry)
            || blocks::head(&self.db, entry)?.at.body.start as i64 != remembered.start
        {
            return Ok(None);
        }
        let sql = "INSERT OR IGNORE INTO name VALUES (?, ?) RETURNING entry";
        Ok(db::column(&self.db, sql, (&remembered.id, entry))?.pop())
    }

    /// Hands restored ids to the entries of `file` whose own they are. Gives the entries that had them.
    pub fn reclaim_names(&self, file: &File) -> Result<Vec<i64>> {
        let mut found = Vec::new();
        blocks::each(&self.db, file.entries.clone(), |own| {
            let id = own.id.hex();
            if let Some(owner) = self.entry_named(&id)?.filter(|owner| *owner != own.number)
                && blocks::head(&self.db, owner)?.id != id
            {
                found.push((id, own.number, owner));
            }
            Ok(())
        })?;
        let hand_over = |(id, own, owner): (String, i64, i64)| {
            db::run(&self.db, "REPLACE INTO name VALUES (?, ?)", (id, own)).map(|_| owner)
        };
        found.into_iter().map(hand_over).collect()
    }
}

fn read_fate(row: &Row) -> Result<(i64, Fate)> {
    let (entry, later, is_replaced): (_, Option<i64>, bool) = row.try_into()?;
    Ok((entry, later.map_or(Fate::LeftOver, if is_replaced { Fate::Replaced } else { Fate::Kept })))
}
