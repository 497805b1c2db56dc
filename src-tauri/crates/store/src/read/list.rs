//! Runs in order, a page at a time.

use std::ops::ControlFlow;

use fathom_trace::{RunSummary, fields};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use specta::Type;

use super::run::Texts;
use crate::query::Condition;
use crate::{Query, Reader, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Page {
    pub offset: u32,
    pub limit: u32,
}

impl Page {
    pub const ALL: Self = Self { offset: 0, limit: u32::MAX };

    pub(super) fn sql(self) -> String {
        format!("LIMIT {} OFFSET {}", self.limit, self.offset)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Sort {
    pub key: SortKey,
    pub descending: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum SortKey {
    /// Within each dataset.
    #[default]
    Sample,
    Dataset,
    Model,
    Depth,
    Score,
    Steps,
    SubCalls,
    /// The share of the input that any model was shown.
    Shown,
    Seconds,
    Tokens,
    Ending,
    Answer,
    Source,
    /// One of the user's own fields, by its name in a query.
    Field(String),
}

impl Sort {
    /// Unknown values come last either way, and ties keep a sample's runs together.
    pub(super) fn sql(&self) -> String {
        let columns: &[&str] = match self.key {
            SortKey::Sample | SortKey::Field(_) => &[],
            SortKey::Dataset => &["dataset"],
            SortKey::Model => &["model COLLATE NOCASE"],
            SortKey::Depth => &["depth", "deepest_level"],
            SortKey::Score => &["score"],
            SortKey::Steps => &["nullif(step_count, 0)"],
            SortKey::SubCalls => {
                &["iif(deepest_level IS NOT NULL OR sub_call_count > 0, sub_call_count, NULL)"]
            }
            SortKey::Shown => &["(SELECT coalesce(seen_share, root_share) FROM detected WHERE run = number)"],
            SortKey::Seconds => &["seconds"],
            SortKey::Tokens => &["input_tokens + output_tokens"],
            SortKey::Ending => &["ending"],
            SortKey::Answer => &["substr(answer, 1, 100) COLLATE NOCASE"],
            SortKey::Source => &["(SELECT path FROM file WHERE file.number = run.file)", "position"],
        };
        let direction = if self.descending { "DESC" } else { "ASC" };
        let chosen =
            columns.iter().map(|column| format!("{column} {direction} NULLS LAST, ")).collect::<String>();
        let by_sample = if columns.is_empty() { direction } else { "" };
        format!(
            "{chosen}sample_order {by_sample}, sample_key {by_sample},
            parent IS NOT NULL, model, depth, max_steps, position, id"
        )
    }
}

impl Reader {
    /// How many runs match, and a page of them with their texts clipped.
    pub fn runs(&self, query: &Query, sort: Sort, page: Page) -> Result<(u64, Vec<RunSummary>)> {
        let selection = self.select(query)?;
        let numbers = match &sort.key {
            SortKey::Field(name) => {
                let key = (self.runs_version()?, self.edits_version()?, query.clone(), sort.clone());
                let order = || self.by_field(&selection.condition, name, sort.descending);
                let all = self.memory.by_field.get_or_make(key, order)?;
                all.iter().copied().skip(page.offset as usize).take(page.limit as usize).collect()
            }
            _ => self.numbers(&selection.condition, &sort, page)?,
        };
        let runs = numbers.into_iter().map(|run| self.summary(run, Texts::Clipped));
        Ok((selection.runs.count(), runs.collect::<Result<_>>()?))
    }

    pub fn each_run(
        &self,
        query: &Query,
        visit: &mut dyn FnMut(RunSummary) -> ControlFlow<()>,
    ) -> Result<()> {
        for run in self.numbers(&Condition::of(query, self)?, &Sort::default(), Page::ALL)? {
            if visit(self.summary(run, Texts::Whole)?).is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Numbers by value, then words. Unknown values come last either way.
    fn by_field(&self, condition: &Condition, name: &str, descending: bool) -> Result<Vec<i64>> {
        let mut values = FxHashMap::default();
        self.each_value(&self.names(false)?.find(name)?.unwrap_or_default().fields, |run, text| {
            let number = fields::number(text);
            let words = if number.is_some() { "" } else { &text[..text.floor_char_boundary(100)] };
            values.insert(run, (number.unwrap_or(f64::INFINITY), words.to_lowercase()));
        })?;
        let runs = self.numbers(condition, &Sort::default(), Page::ALL)?;
        let mut runs = Vec::from_iter(runs.into_iter().map(|run| (values.remove(&run), run)));
        runs.sort_by(|(a, _), (b, _)| match (a, b) {
            (Some(a), Some(b)) => {
                let order = a.0.total_cmp(&b.0).then_with(|| a.1.cmp(&b.1));
                if descending { order.reverse() } else { order }
            }
            _ => a.is_none().cmp(&b.is_none()),
        });
        Ok(runs.into_iter().map(|(_, run)| run).collect())
    }

    fn numbers(&self, condition: &Condition, sort: &Sort, page: Page) -> Result<Vec<i64>> {
        let sql =
            format!("SELECT number FROM run WHERE {} ORDER BY {} {}", condition.sql, sort.sql(), page.sql());
        condition.rows(&self.db, &sql, |row| Ok(row.get(0)?))
    }
}
