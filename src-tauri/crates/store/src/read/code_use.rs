//! Which codes a study uses or flags. The demo is left out beside runs of the user's own.

use std::collections::{HashMap, HashSet};

use crate::query::DEMO;
use crate::{Reader, Result, db};

impl Reader {
    /// The codes that some label has, by their current names.
    pub fn labelled_codes(&self) -> Result<HashSet<String>> {
        let sql = format!(
            "SELECT current FROM code WHERE name IN (SELECT code FROM label WHERE NOT removed
                AND (? OR label.run NOT IN (SELECT id FROM member JOIN name USING (entry) WHERE member.run IN {DEMO})))"
        );
        Ok(HashSet::from_iter(db::column::<String>(&self.db, &sql, [!self.sets_demo_apart()?])?))
    }

    /// How many flags have each code, rejected or not, by the name that their detector or judge gave.
    pub fn flag_counts(&self) -> Result<HashMap<String, u32>> {
        let detected = self.memory.flag_counts.get_or_make(self.runs_version()?, || {
            let sql =
                format!("SELECT code, count(*) FROM main.flag WHERE ? OR run NOT IN {DEMO} GROUP BY code");
            db::rows(&self.db, &sql, [!self.sets_demo_apart()?], |row| Ok(row.try_into()?))
        })?;
        let sql = "SELECT code, count(*) FROM judge_flag GROUP BY code";
        let judged: Vec<(String, u32)> = db::rows(&self.db, sql, [], |row| Ok(row.try_into()?))?;
        let mut counts = HashMap::new();
        for (code, count) in detected.iter().cloned().chain(judged) {
            *counts.entry(code).or_default() += count;
        }
        Ok(counts)
    }
}
