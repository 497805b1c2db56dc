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
        let owners = self.memory.text_owners.get_or_make(self.runs_version()?, || self.text_owners())?;
        let mut last = None;
        index::find_words(&self.index, words, |word, text_key, field| {
            if last.replace((word, text_key, field)) != last {
                owners.of(text_key).for_each(|run| visit(word, run, field));
            }
        })
    }

    fn text_owners(&self) -> Result<TextOwners> {
        let mut owners = TextOwners::default();
        let sql = "SELECT number, question, context, transcript, answer_key FROM run_row";
        db::rows(&self.db, sql, [], |row| {
            for column in 1..=4 {
                if let Some(text_key) = row.get(column)? {
                    owners.add(text_key, row.get(0)?);
                }
            }
            Ok(())
        })?;
        for (whole, part) in self.text_parts()? {
            let runs = Vec::from_iter(owners.of(whole));
            runs.into_iter().for_each(|run| owners.add(part, run));
        }
        Ok(owners)
    }
}

/// The runs that have each text key. Most have one, which then needs no list.
#[derive(Default)]
pub(super) struct TextOwners(FxHashMap<i64, (i64, Vec<i64>)>);

impl TextOwners {
    fn add(&mut self, text_key: i64, run: i64) {
        self.0.entry(text_key).and_modify(|(_, others)| others.push(run)).or_insert((run, Vec::new()));
    }

    fn of(&self, text_key: i64) -> impl Iterator<Item = i64> {
        self.0
            .get(&text_key)
            .into_iter()
            .flat_map(|(first, others)| std::iter::once(first).chain(others))
            .copied()
    }
}
