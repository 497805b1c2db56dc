//! Runs in order, a page at a time.

use std::ops::ControlFlow;

use fathom_trace::RunSummary;
use serde::{Deserialize, Serialize};
use specta::Type;

use super::run::Texts;
use super::sorting::Column;
use crate::{Query, Reader, Result, RunSet, db};

/// So few that a look-up for each beats a pass over the study.
pub(super) const FEW_RUNS: usize = 2000;
const PATH: &str = "(SELECT path FROM file WHERE file.number = run.file)";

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
    /// A wrong run's likeliest cause.
    Cause,
    /// One of the user's own fields, by its name in a query.
    Field(String),
}

impl SortKey {
    /// The column that sorts, and the one that breaks its ties. Further ties keep a sample's runs together.
    fn columns(&self) -> Option<(Column, Option<Column>)> {
        let by = |value| (Column::Sql(value), None);
        Some(match self {
            Self::Sample => return None,
            Self::Dataset => by("dataset"),
            Self::Model => by("model"),
            Self::Depth => (Column::Sql("depth"), Some(Column::Sql("deepest_level"))),
            Self::Score => by("score"),
            Self::Steps => by("nullif(step_count, 0)"),
            Self::SubCalls => {
                by("iif(deepest_level IS NOT NULL OR sub_call_count > 0, sub_call_count, NULL)")
            }
            Self::Shown => by("(SELECT coalesce(seen_share, root_share) FROM detected WHERE run = number)"),
            Self::Seconds => by("seconds"),
            Self::Tokens => by("input_tokens + output_tokens"),
            Self::Ending => by("ending"),
            Self::Answer => by("substr(answer, 1, 100)"),
            Self::Source => (Column::Sql(PATH), Some(Column::Sql("position"))),
            Self::Cause => (Column::Cause, None),
            Self::Field(name) => (Column::Field(name.clone()), None),
        })
    }
}

impl Reader {
    /// How many runs match, and a page of them with their texts clipped.
    pub fn runs(&self, query: &Query, sort: Sort, page: Page) -> Result<(u64, Vec<RunSummary>)> {
        let matching = self.matching(query)?;
        let runs =
            self.sorted(&matching, &sort, page)?.into_iter().map(|run| self.summary(run, Texts::Clipped));
        Ok((matching.len() as u64, runs.collect::<Result<_>>()?))
    }

    pub fn each_run(
        &self,
        query: &Query,
        visit: &mut dyn FnMut(RunSummary) -> ControlFlow<()>,
    ) -> Result<()> {
        for run in self.by_sample(&self.matching(query)?, false, Page::ALL)? {
            if visit(self.summary(run, Texts::Whole)?).is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Only the ties that reach into the page are put in order.
    fn sorted(&self, runs: &[i64], sort: &Sort, mut page: Page) -> Result<Vec<i64>> {
        let Some((first, second)) = sort.key.columns() else {
            return self.by_sample(runs, sort.descending, page);
        };
        let first = self.ranks(&first, runs)?;
        let second = second.map(|column| self.ranks(&column, runs)).transpose()?.unwrap_or_default();
        let place = |run: i64| (first.place_of(run, sort.descending), second.place_of(run, sort.descending));
        let mut placed = Vec::from_iter(runs.iter().map(|run| (place(*run), *run)));
        placed.sort_unstable_by_key(|(place, _)| *place);
        let mut sorted = Vec::new();
        for ties in placed.chunk_by(|a, b| a.0 == b.0) {
            if page.limit > 0 && (page.offset as usize) < ties.len() {
                let shown = self.by_sample(&Vec::from_iter(ties.iter().map(|(_, run)| *run)), false, page)?;
                page.limit -= shown.len() as u32;
                sorted.extend(shown);
            }
            page.offset = page.offset.saturating_sub(ties.len() as u32);
        }
        Ok(sorted)
    }

    /// A page of `runs`, in the order of their samples.
    pub(super) fn by_sample(&self, runs: &[i64], descending: bool, page: Page) -> Result<Vec<i64>> {
        let direction = if descending { "DESC" } else { "ASC" };
        let order = format!(
            "ORDER BY place {direction}, key {direction},
                parent IS NOT NULL, model, depth, max_steps, position, id LIMIT ?2 OFFSET ?3"
        );
        if runs.len() <= FEW_RUNS {
            let sql = format!(
                "SELECT number FROM run CROSS JOIN sample ON serial = sample_serial WHERE number IN rarray(?1) {order}"
            );
            return db::column(&self.db, &sql, (db::list(runs.iter().copied()), page.limit, page.offset));
        }
        // The samples' index gives the order, so this stops at the end of the page. SQLite would pick another.
        let sql = format!(
            "SELECT number FROM sample INDEXED BY sample_in_order CROSS JOIN run ON sample_serial = serial
            WHERE among(?1, number) {order}"
        );
        let runs = RunSet::from_iter(runs.iter().copied());
        db::column(&self.db, &sql, (runs.as_bytes(), page.limit, page.offset))
    }
}
