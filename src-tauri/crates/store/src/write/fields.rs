//! Writing the user's own fields.

use std::ops::RangeInclusive;

use fathom_trace::JoinedRun;
use fathom_trace::fields::folded;

use crate::{Result, Writer, db, fields};

impl Writer {
    /// Gives the number of a packed list of names.
    pub(super) fn add_field_names(&self, list: &[u8]) -> Result<i64> {
        db::run(&self.db, "INSERT OR IGNORE INTO field_names VALUES (NULL, ?)", [list])?;
        db::value(&self.db, "SELECT number FROM field_names WHERE list = ?", [list])
    }

    /// Keeps the fields that the run's lead entry does not have.
    pub(super) fn add_run_fields(&self, run: &JoinedRun) -> Result<()> {
        let is_alone = run.members.len() == 1 && run.links.sample.is_none();
        if run.lead.facts.fields.is_empty() || is_alone {
            return Ok(());
        }
        let own = fields::of_entry(&self.db, run.lead.number)?;
        let added = || run.lead.facts.fields.iter().filter(|(name, _)| !own.contains_key(*name));
        if added().next().is_some() {
            let names = self.add_field_names(&fields::pack(added().map(|(name, _)| name))?)?;
            let values = (run.lead.number, names, fields::pack(added().map(|(_, text)| text))?);
            db::run(&self.db, "INSERT INTO added_fields VALUES (?, ?, ?)", values)?;
        }
        Ok(())
    }

    /// The entries of each file in which some record has this field, in order.
    pub fn files_with_field(&self, name: &str) -> Result<Vec<RangeInclusive<i64>>> {
        let (wanted, lists) = (folded(name), fields::lists(&self.db)?);
        let lists = lists.iter().filter(|(_, names)| names.iter().any(|name| folded(name) == wanted));
        let sql = "SELECT first, last FROM file
            WHERE number IN (SELECT file FROM file_fields WHERE names IN rarray(?1))
                OR EXISTS (SELECT 1 FROM added_fields WHERE entry BETWEEN first AND last AND +names IN rarray(?1))
            ORDER BY first";
        db::rows(&self.db, sql, (db::list(lists.map(|(number, _)| *number)),), |row| {
            Ok(row.get(0)?..=row.get(1)?)
        })
    }
}
