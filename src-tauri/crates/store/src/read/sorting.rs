//! Where each run stands by one of its values. A column is read once, and then sorts any query's runs either way.

use std::sync::Arc;

use fathom_trace::fields;
use rusqlite::Row;
use rusqlite::types::ValueRef;
use rustc_hash::FxHashMap;

use super::list::FEW_RUNS;
use crate::{Reader, Result, db};

/// Longer texts that begin alike are ties.
const COMPARED_BYTES: usize = 100;
const AFTER_EVERY_CODE: &str = "\u{10ffff}";

#[derive(Clone, PartialEq)]
pub(super) enum Column {
    /// An expression on `run`.
    Sql(&'static str),
    /// One of the user's own fields, by its name in a query.
    Field(String),
    /// A wrong run's cause, by its name. Those with none follow.
    Cause,
}

/// By run number. Ranks count from 1, and 0 is an unknown value.
#[derive(Default)]
pub(super) struct Ranks(Vec<u32>);

impl Ranks {
    /// Lower comes first. Unknown values come last either way.
    pub fn place_of(&self, run: i64, descending: bool) -> u32 {
        match self.0.get(run as usize) {
            None | Some(0) => u32::MAX,
            Some(rank) if descending => u32::MAX - rank,
            Some(rank) => *rank,
        }
    }

    fn set(&mut self, run: i64, rank: u32) {
        self.0.resize(self.0.len().max(run as usize + 1), 0);
        self.0[run as usize] = rank;
    }
}

#[derive(Default)]
struct Values {
    numbers: Vec<(f64, i64)>,
    texts: FxHashMap<String, Vec<i64>>,
}

impl Values {
    fn add_text(&mut self, run: i64, text: &str) {
        let compared = text[..text.floor_char_boundary(COMPARED_BYTES)].to_lowercase();
        self.texts.entry(compared).or_default().push(run);
    }

    /// A run's number, and its value.
    fn add_row(&mut self, row: &Row) -> Result<()> {
        let run = row.get(0)?;
        match row.get_ref(1)? {
            ValueRef::Integer(number) => self.numbers.push((number as f64, run)),
            ValueRef::Real(number) => self.numbers.push((number, run)),
            ValueRef::Text(_) => self.add_text(run, db::text(row, 1)?),
            ValueRef::Null | ValueRef::Blob(_) => {}
        }
        Ok(())
    }

    /// Numbers by value, then texts whatever their case.
    fn ranked(mut self) -> Ranks {
        let (mut ranks, mut rank) = (Ranks::default(), 0);
        self.numbers.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for equal in self.numbers.chunk_by(|a, b| a.0 == b.0) {
            rank += 1;
            equal.iter().for_each(|(_, run)| ranks.set(*run, rank));
        }
        let mut texts = Vec::from_iter(self.texts);
        texts.sort_unstable();
        for (_, equal) in texts {
            rank += 1;
            equal.into_iter().for_each(|run| ranks.set(run, rank));
        }
        ranks
    }
}

impl Reader {
    /// Of `runs` at least.
    pub(super) fn ranks(&self, column: &Column, runs: &[i64]) -> Result<Arc<Ranks>> {
        if let Column::Sql(value) = column
            && runs.len() <= FEW_RUNS
        {
            let sql = format!("SELECT number, {value} FROM run WHERE number IN rarray(?)");
            let mut values = Values::default();
            db::rows(&self.db, &sql, (db::list(runs.iter().copied()),), |row| values.add_row(row))?;
            return Ok(Arc::new(values.ranked()));
        }
        let edits = (*column == Column::Cause).then(|| self.edits_version()).transpose()?;
        let key = (self.runs_version()?, edits, column.clone());
        self.memory.ranks.get_or_make(key, || self.values(column).map(Values::ranked))
    }

    fn values(&self, column: &Column) -> Result<Values> {
        let mut values = Values::default();
        match column {
            Column::Sql(value) => {
                db::rows(&self.db, &format!("SELECT number, {value} FROM run"), [], |row| {
                    values.add_row(row)
                })?;
            }
            Column::Field(name) => {
                let names = self.names(false)?.find(name)?.unwrap_or_default().fields;
                self.each_value(&names, |run, text| match fields::number(text) {
                    Some(number) => values.numbers.push((number, run)),
                    None => values.add_text(run, text),
                })?;
            }
            Column::Cause => {
                let causes = self.causes()?;
                for run in causes.wrong.numbers() {
                    values
                        .add_text(run, causes.cause_of(run).map_or(AFTER_EVERY_CODE, |it| it.code.as_str()));
                }
            }
        }
        Ok(values)
    }
}
