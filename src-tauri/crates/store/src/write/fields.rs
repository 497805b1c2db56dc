//! Writing the user's own fields.

use std::ops::RangeInclusive;

use fathom_trace::fields::folded;
use fathom_trace::{Fields, JoinedRun};

use crate::{Result, Writer, db, fields};

impl Writer {
    pub(super) fn add_own_fields(&self, entry: i64, own: &Fields) -> Result<()> {
        self.put_fields("INSERT INTO own_fields VALUES (?, ?, ?)", entry, own)
    }

    /// Keeps the fields that the run's lead entry does not have.
    pub(super) fn add_run_fields(&self, run: &JoinedRun) -> Result<()> {
        let is_alone = run.members.len() == 1 && run.links.sample.is_none();
        if run.lead.facts.fields.is_empty() || (is_alone && run.assessment.score_field.is_none()) {
            return Ok(());
        }
        let sql = "SELECT list FROM own_fields JOIN field_names ON number = names WHERE entry = ?";
        let own: Vec<u8> = db::column(&self.db, sql, [run.lead.number])?.pop().unwrap_or_default();
        let mut added = run.lead.facts.fields.clone();
        fields::unpack(&own).for_each(|name| drop(added.remove(name)));
        self.put_fields("INSERT INTO added_fields VALUES (?, ?, ?)", run.lead.number, &added)
    }

    fn put_fields(&self, sql: &str, entry: i64, held: &Fields) -> Result<()> {
        if held.is_empty() {
            return Ok(());
        }
        let (list, mut last) = (fields::pack(held.keys())?, self.last_field_names.borrow_mut());
        if last.1 != list {
            db::run(&self.db, "INSERT OR IGNORE INTO field_names VALUES (NULL, ?)", [&list])?;
            *last = (db::value(&self.db, "SELECT number FROM field_names WHERE list = ?", [&list])?, list);
        }
        db::run(&self.db, sql, (entry, last.0, fields::pack(held.values())?)).map(drop)
    }

    /// The entries of each file in which some record has this field, in order.
    pub fn files_with_field(&self, name: &str) -> Result<Vec<RangeInclusive<i64>>> {
        let (wanted, lists) = (folded(name), fields::lists(&self.db)?);
        let lists = lists.iter().filter(|(_, names)| names.iter().any(|name| folded(name) == wanted));
        let sql = "SELECT first, last FROM file
            WHERE EXISTS (SELECT 1 FROM own_fields WHERE entry BETWEEN first AND last AND +names IN rarray(?1))
                OR EXISTS (SELECT 1 FROM added_fields WHERE entry BETWEEN first AND last AND +names IN rarray(?1))
            ORDER BY first";
        db::rows(&self.db, sql, (db::list(lists.map(|(number, _)| *number)),), |row| {
            Ok(row.get(0)?..=row.get(1)?)
        })
    }
}
