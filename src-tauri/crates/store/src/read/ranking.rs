//! What ranking reads of every run. None of it takes a log.

use fathom_trace::{Field, Traits};
use rusqlite::Row;
use rustc_hash::FxHashMap;

use crate::query::FLAGS;
use crate::{Reader, Result, db, fields, index};

/// A text's opening, and the length of the whole in bytes.
type Opening<'a> = Option<(&'a str, usize)>;

const OPENING_BYTES: usize = 600;

impl Reader {
    /// Of each run that has steps.
    pub fn traits(&self) -> Result<Vec<(i64, Traits)>> {
        let sql = "SELECT run, known_traits, traits FROM detected WHERE known_traits != 0";
        db::rows(&self.db, sql, [], |row| {
            Ok((row.get(0)?, Traits { known: row.get(1)?, present: row.get(2)? }))
        })
    }

    /// Visits each run with its answer and its expected answer.
    pub fn each_answer(&self, mut visit: impl FnMut(i64, Opening, Opening)) -> Result<()> {
        fn opening<'a>(row: &'a Row, column: usize) -> Opening<'a> {
            let text = row.get_ref(column).ok()?.as_str().ok()?;
            Some((&text[..text.floor_char_boundary(OPENING_BYTES)], text.len()))
        }
        let sql = "SELECT number, answer, (SELECT text FROM text WHERE key = expected) FROM run";
        let read = |row: &Row| {
            visit(row.get(0)?, opening(row, 1), opening(row, 2));
            Ok(())
        };
        db::rows(&self.db, sql, [], read).map(drop)
    }

    /// Visits the name and the value of each field of each run. It may also visit numbers that are no run's.
    pub fn each_field(&self, mut visit: impl FnMut(i64, &str, &str)) -> Result<()> {
        let lists = FxHashMap::from_iter(fields::lists(&self.db)?);
        fields::scan(&self.db, lists.keys().copied(), |run, list, texts| {
            lists[&list].iter().zip(fields::unpack(texts)).for_each(|(name, value)| visit(run, name, value));
        })
    }

    /// Visits each flag's run and code, rejected or not.
    pub fn each_flag(&self, mut visit: impl FnMut(i64, &str)) -> Result<()> {
        let read = |row: &Row| {
            visit(row.get(0)?, db::text(row, 1)?);
            Ok(())
        };
        db::rows(&self.db, &format!("SELECT run, code.current FROM {FLAGS}"), [], read).map(drop)
    }

    /// Visits the runs that hold the most telling of `words`, as the word's place in the list, a run and a field.
    /// Each word comes with the number of runs that are known to have it.
    pub fn each_use(&self, words: &[(String, u64)], mut visit: impl FnMut(usize, i64, Field)) -> Result<()> {
        let owners = self.memory.text_owners.get_or_make(self.runs_version()?, || -> Result<_> {
            let mut owners: Vec<(i64, i64)> = Vec::new();
            let sql = "SELECT number, question, context, transcript, answer_key FROM run_row";
            db::rows(&self.db, sql, [], |row| {
                for column in 1..=4 {
                    owners.extend(row.get::<_, Option<i64>>(column)?.zip(Some(row.get::<_, i64>(0)?)));
                }
                Ok(())
            })?;
            owners.sort_unstable();
            let parts = self.text_parts()?;
            let of_parts =
                parts.iter().flat_map(|(whole, part)| owning(&owners, *whole).map(|run| (*part, run)));
            let of_parts = Vec::from_iter(of_parts);
            owners.extend(of_parts);
            owners.sort();
            Ok(owners)
        })?;
        let mut last = None;
        index::find_words(&self.index, words, |word, text_key, field| {
            if last.replace((word, text_key, field)) != last {
                owning(&owners, text_key).for_each(|run| visit(word, run, field));
            }
        })
    }
}

/// `owners` are text keys with their runs, in order.
fn owning(owners: &[(i64, i64)], text_key: i64) -> impl Iterator<Item = i64> {
    let from = &owners[owners.partition_point(|(key, _)| *key < text_key)..];
    from.iter().take_while(move |(key, _)| *key == text_key).map(|(_, run)| *run)
}
