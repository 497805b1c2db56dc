//! The demo's part of a study.

use crate::query::{DEMO, LABELS, OF_THE_EXPERIMENT};
use crate::{Query, Reader, Result, db};

impl Reader {
    /// The study has the demo's runs and runs of its own, so a query must ask for the demo's.
    pub fn sets_demo_apart(&self) -> Result<bool> {
        let sql = format!(
            "SELECT CASE WHEN EXISTS {DEMO}
                THEN EXISTS (SELECT 1 FROM run WHERE number NOT IN {DEMO} AND {OF_THE_EXPERIMENT}) ELSE 0 END"
        );
        db::value(&self.db, &sql, [])
    }

    /// The demo's part of [`Self::counts`].
    pub fn demo_counts(&self) -> Result<[u64; 3]> {
        let sql = format!(
            "SELECT (SELECT count(*) FROM run WHERE is_demo AND {OF_THE_EXPERIMENT}),
            (SELECT count(DISTINCT path) FROM file WHERE is_demo),
            (SELECT count(*) FROM {LABELS} WHERE member.run IN {DEMO})"
        );
        let counts: (i64, i64, i64) = self.db.query_row(&sql, [], |row| row.try_into())?;
        Ok(<[i64; 3]>::from(counts).map(|count| count as u64))
    }

    /// Every id that a run of the demo bears or once bore.
    pub fn demo_ids(&self) -> Result<Vec<String>> {
        db::column(
            &self.db,
            &format!("SELECT id FROM member JOIN name USING (entry) WHERE run IN {DEMO}"),
            [],
        )
    }

    /// The numbers of the demo's runs that match.
    pub fn matching_demo(&self, query: &Query) -> Result<Vec<i64>> {
        let (selection, mut demo) =
            (self.select(query)?, db::column(&self.db, &format!("SELECT * FROM {DEMO}"), [])?);
        demo.retain(|run| selection.runs.contains(*run));
        Ok(demo)
    }
}
