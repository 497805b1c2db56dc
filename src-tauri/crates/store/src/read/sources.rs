//! Sources as the user sees them: a path, with every version that was seen at it.

use std::collections::HashSet;

use crate::blocks::{self, file_of};
use crate::edits::NAMED_IN_EDITS;
use crate::query::{LABELS, MARKS, NOTES, REPLACED};
use crate::{File, Reader, Result, RunSet, db, entries};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SourceFacts {
    /// The version that was last seen on disk.
    pub file: File,
    pub signature: Option<String>,
    pub bytes: u64,
    pub versions: u32,
    /// Without those that were replaced.
    pub runs: u32,
    pub replaced: u32,
    /// Those of `runs` that only an earlier version holds.
    pub left_over: u32,
    /// On any of its runs.
    pub labels: u32,
    pub problems: u32,
}

/// The runs of the files numbered in `?1`.
const RUNS_OF_FILES: &str =
    "SELECT run FROM file CROSS JOIN member ON entry BETWEEN first AND last WHERE file.number IN rarray(?1)";

impl Reader {
    /// By path.
    pub fn sources(&self) -> Result<Vec<SourceFacts>> {
        let labelled: Vec<i64> = db::column(&self.db, &format!("SELECT member.run FROM {LABELS}"), [])?;
        let replaced: Vec<i64> = db::column(&self.db, &format!("SELECT * FROM {REPLACED}"), [])?;
        let replaced = RunSet::from_iter(replaced);
        let of_path = |versions: &[File]| {
            let numbers = db::list(versions.iter().map(|file| file.number));
            let sql = "SELECT file.number, stamp, coalesce(bytes, 0), (SELECT count(*) FROM problem WHERE file = file.number)
                FROM file LEFT JOIN sighting USING (number) LEFT JOIN source ON source.number = file.source
                WHERE file.number IN rarray(?) ORDER BY file.number DESC";
            let (number, signature, bytes, problems): (i64, _, i64, _) =
                self.db.prepare_cached(sql)?.query_row((numbers.clone(),), |row| row.try_into())?;
            let mut runs: Vec<i64> = db::column(&self.db, RUNS_OF_FILES, (numbers,))?;
            runs.sort_unstable();
            runs.dedup();
            let replaced = runs.iter().filter(|run| replaced.contains(**run)).count() as u32;
            let left_over = if versions.len() > 1 { self.left_over(versions)?.len() as u32 } else { 0 };
            Ok(SourceFacts {
                file: versions.iter().find(|file| file.number == number).unwrap_or(&versions[0]).clone(),
                signature,
                bytes: bytes as u64,
                versions: versions.len() as u32,
                runs: runs.len() as u32 - replaced,
                replaced,
                left_over,
                labels: labelled.iter().filter(|run| runs.binary_search(run).is_ok()).count() as u32,
                problems,
            })
        };
        self.files()?.chunk_by(|a, b| a.path == b.path).map(of_path).collect()
    }

    /// The version of the file at `path` that was last seen on disk.
    pub fn latest_file(&self, path: &str) -> Result<Option<File>> {
        let latest = "number = (SELECT number FROM sighting WHERE path = ? ORDER BY number DESC)";
        Ok(entries::files(&self.db, latest, [path])?.pop())
    }

    /// The runs of `files` that are of an earlier version, and that nothing has replaced and no other file holds.
    pub fn left_over(&self, files: &[File]) -> Result<Vec<i64>> {
        let sql = format!(
            "SELECT run.number FROM file CROSS JOIN fate ON fate.entry BETWEEN first AND last
                CROSS JOIN run ON run.number = fate.entry
            WHERE file.number IN rarray(?) AND NOT run.is_replaced AND NOT EXISTS (
                SELECT 1 FROM member CROSS JOIN file AS other ON other.number = {}
                WHERE member.run = run.number AND other.path != file.path AND other.kind = file.kind
                    AND member.entry NOT IN (SELECT entry FROM fate))",
            file_of("member.entry")
        );
        db::column(&self.db, &sql, (db::list(files.iter().map(|file| file.number)),))
    }

    /// How many runs no other file tells of.
    pub fn runs_only_in(&self, files: &[i64]) -> Result<u32> {
        let sql = format!(
            "SELECT count(*) FROM ({RUNS_OF_FILES} EXCEPT SELECT * FROM {REPLACED} EXCEPT
                SELECT run FROM file CROSS JOIN member ON entry BETWEEN first AND last WHERE file.number NOT IN rarray(?1))"
        );
        db::value(&self.db, &sql, (db::list(files.iter().copied()),))
    }

    /// The author of each label, of each mark and of each note on the runs of `files`.
    pub fn judges_of(&self, files: &[i64]) -> Result<[Vec<String>; 3]> {
        let authors = |table| {
            let sql = format!("SELECT author FROM {table} WHERE member.run IN ({RUNS_OF_FILES})");
            db::column(&self.db, &sql, (db::list(files.iter().copied()),))
        };
        Ok([authors(LABELS)?, authors(MARKS)?, authors(NOTES)?])
    }

    /// Whether an edit names a record of `version` that `latest` does not hold as fully.
    pub fn is_needed(&self, version: &File, latest: &File) -> Result<bool> {
        let sql = format!(
            "SELECT id, member.run FROM name JOIN member USING (entry)
            WHERE entry BETWEEN ? AND ? AND id IN ({NAMED_IN_EDITS})"
        );
        let named: Vec<(String, i64)> =
            db::rows(&self.db, &sql, [version.entries.start(), version.entries.end()], |row| {
                Ok(row.try_into()?)
            })?;
        if named.is_empty() {
            return Ok(false);
        }
        let later = blocks::heads(&self.db, latest.entries.clone())?;
        let later: HashSet<_> = later.into_iter().map(|head| head.id).collect();
        Ok(named.iter().any(|(id, run)| version.entries.contains(run) || !later.contains(id)))
    }
}
