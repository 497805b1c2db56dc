//! The files that a field of the user's comes from.

use std::collections::BTreeSet;

use crate::{Reader, Result, RunSet, db, fields};

pub struct FieldFiles {
    pub paths: BTreeSet<String>,
    /// The runs of those files and of others with their shape, whether they have a value or not.
    pub runs: RunSet,
}

impl Reader {
    /// `names` are the field's spellings.
    pub fn field_files(&self, names: &[String]) -> Result<FieldFiles> {
        let lists = fields::lists(&self.db)?.into_iter();
        let lists = lists.filter(|(_, list)| list.iter().any(|name| names.contains(name)));
        let sql = "SELECT number, path FROM file WHERE number IN (SELECT file FROM file_fields WHERE names IN rarray(?))";
        let files: Vec<(i64, String)> =
            db::rows(&self.db, sql, (db::list(lists.map(|(number, _)| number)),), |row| Ok(row.try_into()?))?;
        let sql = "SELECT run FROM file CROSS JOIN member ON entry BETWEEN first AND last
            WHERE file.number IN rarray(?1) OR shape IN (SELECT shape FROM file WHERE number IN rarray(?1))";
        let runs: Vec<i64> = db::column(&self.db, sql, (db::list(files.iter().map(|file| file.0)),))?;
        Ok(FieldFiles {
            paths: files.into_iter().map(|file| file.1).collect(),
            runs: RunSet::from_iter(runs),
        })
    }
}
