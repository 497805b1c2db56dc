//! Imported files: what became of their records, and their bytes.

use std::io::BufRead;

use fathom_trace::{Key, Reading};

use crate::query::{INVESTIGATIONS, REPLACED};
use crate::{File, Reader, Result, db, entries};

/// Counts of one file's entries.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct FileJoins {
    /// In a run that has both a log and a row.
    pub joined: u64,
    /// A twin in another file stands for them.
    pub twins: u64,
    /// In a run that has a dataset's sample, or that sample itself.
    pub with_dataset: u64,
    pub tied: u64,
    pub refused: u64,
    pub clashes: u64,
}

impl Reader {
    /// Every source file that has been read, by path.
    pub fn files(&self) -> Result<Vec<File>> {
        entries::files(&self.db, "true", [])
    }

    /// Those of [`Self::files`] that are at any of `paths`.
    pub fn files_at(&self, paths: &[String]) -> Result<Vec<File>> {
        entries::files(&self.db, "path IN rarray(?)", (db::texts(paths),))
    }

    /// Without investigations and replaced runs.
    pub fn run_count(&self) -> Result<u64> {
        let sql = format!(
            "SELECT (SELECT count(*) FROM run_row) - count(*) FROM (SELECT * FROM {INVESTIGATIONS} UNION SELECT * FROM {REPLACED})"
        );
        db::value::<i64>(&self.db, &sql, []).map(|count| count as u64)
    }

    /// Some sources, mappings or corrections have not been taken in, as after a crash or while rebuilding.
    pub fn is_behind(&self) -> Result<bool> {
        let sql = "SELECT CASE
                WHEN (SELECT sources FROM main.state) = (SELECT token FROM sources.history ORDER BY changes DESC) THEN false
                ELSE (SELECT count(*) FROM sighting) != (SELECT count(*) FROM file)
                    OR EXISTS (SELECT 1 FROM sighting JOIN source ON source.number = sighting.source
                        LEFT JOIN file ON file.number = sighting.number
                        WHERE (file.path, file.source, unhex(file.hash)) IS NOT (sighting.path, source.number, source.hash))
            END
            OR (SELECT revision FROM main.state) < (SELECT revision FROM edits.state)
            OR (SELECT mappings FROM main.state) != ?";
        db::value(&self.db, sql, [serde_json::to_string(&self.mappings()?)?])
    }

    pub fn has_seen(&self, path: &str) -> Result<bool> {
        db::value(&self.db, "SELECT EXISTS (SELECT 1 FROM sighting WHERE path = ?)", [path])
    }

    /// Files whose copies a restore could not save.
    pub fn to_import(&self) -> Result<Vec<String>> {
        db::column(&self.db, "SELECT path FROM to_import", [])
    }

    /// The paths of the sources that contain `part`.
    pub fn paths_with(&self, part: &str) -> Result<Vec<String>> {
        db::column(&self.db, "SELECT DISTINCT path FROM sighting WHERE instr(path, ?)", [part])
    }

    /// The size and time of each source file's file, where they are known.
    pub fn signatures(&self) -> Result<Vec<(i64, String)>> {
        db::rows(&self.db, "SELECT number, stamp FROM sighting WHERE stamp NOT NULL", [], |row| {
            Ok(row.try_into()?)
        })
    }

    pub fn file(&self, number: i64) -> Result<Option<File>> {
        Ok(entries::files(&self.db, "number = ?", [number])?.pop())
    }

    pub fn reading(&self, shape: Key) -> Result<Option<Reading>> {
        entries::reading(&self.db, shape)
    }

    /// How each shape is read.
    pub fn readings(&self) -> Result<Vec<(Key, Reading)>> {
        db::rows(&self.db, "SELECT key, reading FROM shape", [], |row| {
            Ok((Key(row.get(0)?), serde_json::from_str(db::text(row, 1)?)?))
        })
    }

    /// Each with the size of its text.
    pub fn files_of_shape(&self, shape: Key) -> Result<Vec<(File, u64)>> {
        let sized = |file: File| {
            let bytes: i64 = db::value(&self.db, "SELECT bytes FROM source WHERE number = ?", [file.source])?;
            Ok((file, bytes as u64))
        };
        entries::files(&self.db, "shape = ?", [shape.0])?.into_iter().map(sized).collect()
    }

    pub fn text_of_source(&self, source: i64) -> impl BufRead + '_ {
        self.frames.text(&self.db, source, 0..u64::MAX)
    }

    /// Lines and messages.
    pub fn problems(&self, file: &File) -> Result<Vec<(Option<u64>, String)>> {
        db::rows(
            &self.db,
            "SELECT line, message FROM problem WHERE file = ? ORDER BY rowid",
            [file.number],
            |row| Ok((row.get::<_, Option<i64>>(0)?.map(|line| line as u64), row.get(1)?)),
        )
    }

    pub fn joins(&self, file: &File) -> Result<FileJoins> {
        // The limit keeps the inner query apart from the sums, so that it makes none of the view's joins.
        let sql = "SELECT count(row_entry), total(entry != number AND entry IS NOT row_entry),
                count(sample_entry)
                    + (SELECT count(DISTINCT sample_entry) FROM run_row WHERE sample_entry BETWEEN ?1 AND ?2),
                total(tied), total(refused), total(clashes)
            FROM (SELECT entry, number, row_entry, sample_entry, tied, refused, clashes
                FROM member CROSS JOIN run ON run.number = member.run WHERE entry BETWEEN ?1 AND ?2 LIMIT -1)";
        let range = (file.entries.start(), file.entries.end());
        let counts: (f64, f64, f64, f64, f64, f64) =
            self.db.prepare_cached(sql)?.query_row(range, |row| row.try_into())?;
        let [joined, twins, with_dataset, tied, refused, clashes] =
            <[f64; 6]>::from(counts).map(|count| count as u64);
        Ok(FileJoins { joined, twins, with_dataset, tied, refused, clashes })
    }

    /// The runs that any version of the file at `path` tells of, in its order.
    pub fn runs_in(&self, path: &str) -> Result<Vec<i64>> {
        let sql = "SELECT run FROM file CROSS JOIN member ON entry BETWEEN first AND last
            WHERE path = ? GROUP BY run ORDER BY min(entry)";
        db::column(&self.db, sql, [path])
    }
}
