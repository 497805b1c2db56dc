//! What a table's first rows show of its columns, which no single row can.

use fathom_trace::{answers_agree, normalise_answer};

use super::row::Row;
use super::{columns, numbers};
use crate::record::Record;

pub const ROWS: usize = 50;

/// What one row bears witness to.
pub struct Witness {
    is_above_one: bool,
    /// The score by the other columns, should `score` prove to be on another scale.
    verdict: Option<f64>,
    /// If its expected answer came from `answer`, beside a raw response: whether that is also what the model said.
    repeats_response: Option<bool>,
}

impl Witness {
    pub fn of(row: &Row, record: &Record) -> Self {
        let (run, separator) = (&record.run, row.separator);
        let stated = row.text("score").filter(|score| !score.contains('%'));
        let column = row.all(columns::ANSWER).next().map_or("", |(name, _)| name);
        let is_raw = column.ends_with("response") || column.ends_with("output");
        let either = run.sample.expected.as_ref().filter(|_| is_raw && !row.has(columns::EXPECTED));
        let response = normalise_answer(run.answer.as_deref().unwrap_or_default());
        Self {
            is_above_one: stated
                .is_some_and(|score| numbers::decimal(score, separator).is_ok_and(|n| n > 1.0)),
            verdict: row.text(columns::VERDICT).and_then(|verdict| numbers::score(verdict, separator).ok()),
            repeats_response: either.map(|it| answers_agree(&response, &normalise_answer(&it.text))),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Survey {
    /// Such as 1 to 5, where a 1 is not a right answer.
    pub has_other_scale: bool,
    /// `answer` was extracted from the response, as it agrees with it even in every row that is scored wrong.
    answer_is_extracted: bool,
}

impl Survey {
    pub fn of(rows: &[(Record, Witness)]) -> Self {
        let above_one = rows.iter().filter(|(_, witness)| witness.is_above_one).count();
        let wrong = rows.iter().filter(|(record, _)| record.run.score == Some(0.0));
        let repeats: Vec<_> = wrong.filter_map(|(_, witness)| witness.repeats_response).collect();
        Self {
            has_other_scale: above_one >= 2 && above_one * 5 >= rows.len(),
            answer_is_extracted: !repeats.is_empty() && !repeats.contains(&false),
        }
    }

    pub fn correct(self, mut record: Record, witness: &Witness) -> Record {
        if self.has_other_scale {
            record.run.score = witness.verdict;
        }
        if self.answer_is_extracted && witness.repeats_response.is_some() {
            record.run.sample.expected = None;
        }
        record
    }
}
