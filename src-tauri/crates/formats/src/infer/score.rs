//! Which field is the score, and what it is out of.

use fathom_trace::{Doubt, Paths, Role};

use super::answers::{agree, answer_by_name, expected_by_name};
use super::draft::{Draft, Fit};
use super::table::{Column, Kind};
use crate::table::{columns, numbers};
use crate::words::{self, Name};

/// A column that fits this well is a score in its own right, and worth asking about.
const RIVAL: i32 = 58;
/// Means that differ by less give the same picture.
const SAME_MEAN: f64 = 0.01;
const TOO_STRICT: f64 = 0.05;
/// A column of these words is a score, whatever it is called.
const VERDICTS: [&str; 8] =
    ["success", "failure", "pass", "fail", "passed", "failed", "correct", "incorrect"];
/// Fewer runs may all have succeeded.
const FEWEST_ALIKE: usize = 20;
const MOST_OPTIONS: usize = 4;

pub fn score_by_name(name: &Name) -> Option<i32> {
    let is_an_answer = (name.has(words::ANSWER) || name.has(words::VALUE))
        && name.own.first().is_some_and(|it| it == "correct" || it == "right");
    let is_of_the_sample = name.has("gold expected reference target difficulty");
    if name.whole == "score" {
        return Some(104);
    }
    if let Some(place) = name.place_among(columns::VERDICT) {
        return Some(100 - place);
    }
    // The most that any step earned, where `max_score` would be the most that is possible.
    if name.own == ["max", "reward"] {
        return Some(70);
    }
    if name.is_numbered
        || is_an_answer
        || is_of_the_sample
        || (name.has(words::NOT_A_SCORE) && !name.has("model"))
    {
        return None;
    }
    let plain = [
        words::VERDICT,
        words::SCORE,
        "is was answer final exact task total overall at k 1 llm eval test tests all",
    ];
    let is_among_scores = name.depth == 0 || name.is_under("metrics metric scores score eval evaluation");
    match name {
        _ if name.has(words::VERDICT) || name.has(words::SCORE) => {
            // `tool_used_correctly` is about something else than the answer.
            let is_the_head = name.ends_with(words::SCORE)
                || (name.ends_with(words::VERDICT) && !name.ends_with("correctly"));
            Some(if name.is_only(&plain) {
                80
            } else if is_the_head || name.own.len() <= 2 {
                60
            } else {
                44
            })
        }
        _ if name.is_only(&["success successful succeeded is task"]) && name.has(words::WEAK_SCORE) => {
            Some(70)
        }
        _ if name.has(words::WEAK_SCORE) && !name.ends_with(words::HOW_IT_WENT) && is_among_scores => {
            Some(45)
        }
        _ if name.is_only(&["value"]) && (name.is_under(words::SCORE) || name.is_under(words::VERDICT)) => {
            Some(70)
        }
        _ if name.is_under(words::SCORE) => Some(50),
        _ if name.has(words::OUTCOME) => Some(40),
        _ => None,
    }
}

impl<'t> Draft<'t> {
    fn scores(&self, column: &Column) -> Vec<f64> {
        column.filled().filter_map(|cell| numbers::score(&cell.text, self.table.separator).ok()).collect()
    }

    /// Whether nearly all of its values run from 0 to 1, or say right or wrong.
    fn holds_scores(&self, column: &Column) -> bool {
        let stated = column.filled().filter(|cell| !numbers::is_missing(&cell.text)).count();
        let above_one = self.numbers(column).into_iter().filter(|number| *number > 1.0).count();
        let scores = self.scores(column).len();
        let is_known = column.name.place_among(columns::SCORE).is_some();
        // A slip or two is reported in its row.
        let is_other_scale = above_one >= 2 && above_one * 5 >= stated;
        !is_other_scale
            && column.is_plain()
            && (scores * 5 >= stated * 4 && (scores > 0 || is_known) || (is_known && scores * 2 >= stated))
    }

    fn numbers(&self, column: &Column) -> Vec<f64> {
        column.filled().filter_map(|cell| numbers::decimal(&cell.text, self.table.separator).ok()).collect()
    }

    fn mean(&self, column: &Column) -> f64 {
        let scores = self.scores(column);
        scores.iter().sum::<f64>() / scores.len().max(1) as f64
    }

    fn varies(&self, column: &Column) -> bool {
        let scores = self.scores(column);
        scores.iter().any(|score| (score - scores[0]).abs() > SAME_MEAN)
    }

    /// Whether a figure in each file's header is the mean of the column.
    fn is_summed_up(&self, column: &Column) -> bool {
        let rows = self.table.group(|row| Some(self.table.files[row])).swap_remove(0);
        let scores =
            rows.iter().filter_map(|row| numbers::score(column.text(*row)?, self.table.separator).ok());
        let scores: Vec<_> = scores.collect();
        let mean = scores.iter().sum::<f64>() / scores.len() as f64;
        let stated =
            self.table.columns.iter().filter(|it| it.name.is_above && score_by_name(&it.name).is_some());
        let mut stated = stated.filter_map(|total| total.text(0)?.parse::<f64>().ok());
        self.table.is_whole
            && mean > 0.0
            && mean < 1.0
            && stated.any(|total| (total - mean).abs() < 0.001 || (total - mean * 100.0).abs() < 0.1)
    }

    /// `is_shared` says that the fields above a run are shared with other runs.
    pub fn find_score(&mut self, is_shared: bool) {
        let is_own = |column: &Column| !(column.name.is_above && is_shared);
        let mut fits = self.ranked(|column| {
            let is_unnamed = !column.name.is_about_a_text()
                && column.name.depth <= 1
                && !column.name.has(words::ANSWER)
                && column.distinct() > 1;
            let is_unnamed = is_unnamed
                && column.share(|cell| VERDICTS.iter().any(|it| cell.text.eq_ignore_ascii_case(it))) > 0.8;
            let worth = score_by_name(&column.name)
                .or(is_unnamed.then_some(40))
                .filter(|_| is_own(column) && self.holds_scores(column))?;
            // A status of success says that nothing crashed.
            if column.name.has("status state")
                && column.filled().any(|cell| cell.text.to_lowercase().starts_with("success"))
            {
                return None;
            }
            let says_right = column.share(|cell| {
                cell.kind == Kind::Text && !["yes", "no", "y", "n"].contains(&&*cell.text.to_lowercase())
            }) > 0.5;
            let is_verdict =
                says_right || (column.is_mostly(&[Kind::Truth]) && !column.name.has("label status"));
            // What only a file's line of totals has is no score of its runs.
            let has_no_id = |row| self.mapping.has(Role::Id) && self.text(Role::Id, row).is_none();
            if !column.is_empty()
                && (0..self.table.len()).all(|row| column.text(row).is_none() || has_no_id(row))
            {
                return None;
            }
            let worth = if worth > 40 {
                worth
            } else if is_verdict {
                66
            } else {
                return None;
            };
            Some(worth + if self.is_summed_up(column) { 15 } else { 0 })
        });
        let named = fits.clone();
        // A score that is 0 throughout tells nothing, and `success` throughout only that nothing crashed.
        let error = self.column(Role::Error);
        let is_idle = |column: &Column| {
            let follows_errors = error.is_some_and(|error| {
                (0..self.table.len()).all(|row| {
                    column
                        .text(row)
                        .is_none_or(|it| it.eq_ignore_ascii_case("false") == error.text(row).is_some())
                })
            });
            // An exact match that nearly always fails shows a form of answer that was not asked for.
            let is_too_strict = column.name.has("em exact")
                && self.mean(column) < TOO_STRICT
                && named
                    .iter()
                    .any(|(other, _)| other.name.has("f1") && self.mean(other) > 3.0 * self.mean(column));
            let is_flat = !self.varies(column) && self.table.len() > 1;
            is_too_strict
                || (is_flat && self.mean(column) < SAME_MEAN && !column.is_empty())
                || (column.name.has(words::WEAK_SCORE) && (is_flat || follows_errors))
        };
        let least = if fits.first().is_some_and(|(_, worth)| *worth <= 60) { 0 } else { RIVAL };
        if fits.iter().any(|(column, worth)| *worth >= least && !is_idle(column) && self.varies(column)) {
            fits.sort_by_key(|(column, _)| {
                is_idle(column) || (!self.varies(column) && score_by_name(&column.name) < Some(80))
            });
        }
        // Beside an answer that can be checked, such a `success` is no score at all.
        let has = |fit: fn(&Name) -> Option<i32>| self.table.own().any(|it| fit(&it.name) >= Some(60));
        if has(answer_by_name) && has(expected_by_name) && self.table.len() >= FEWEST_ALIKE {
            fits.retain(|(column, _)| {
                !(column.name.has("success") && is_idle(column) && self.mean(column) > 0.5)
            });
        }
        if !self.is_open(Role::Score) {
            return;
        }
        if fits.first().is_none_or(|(_, worth)| *worth < RIVAL) && self.find_scale(&is_own) {
            return;
        }
        self.doubt_score(&fits, &named);
        // What only failed runs have in the score's place is a default, and no score.
        let has_failed = |row| error.is_some_and(|error| error.text(row).is_some());
        let is_a_default = |column: &Column| {
            !column.is_empty()
                && (0..self.table.len()).all(|row| column.text(row).is_none() || has_failed(row))
        };
        let best = fits.first().map(|(column, _)| &column.path);
        fits.retain(|(column, _)| Some(&column.path) == best || !is_a_default(column));
        self.assign(Role::Score, &fits);
    }

    fn doubt_score(&mut self, fits: &[Fit], named: &[Fit]) {
        let Some((best, worth)) = fits.first() else { return };
        let is_rival = |(column, own): &&Fit| {
            let was_passed_over = named[0].0.path == column.path && !column.name.has(words::WEAK_SCORE);
            let is_near = (*own >= RIVAL || *worth <= 60) && worth - own <= 42 && self.varies(column);
            let score = |it: &Column, row| numbers::score(it.text(row)?, self.table.separator).ok();
            let mut both = (0..self.table.len()).filter_map(|row| score(best, row).zip(score(column, row)));
            let is_near = is_near && both.any(|(a, b)| a != b);
            (was_passed_over || is_near)
                && !column.alternates_with(best)
                && (self.mean(column) - self.mean(best)).abs() > SAME_MEAN
        };
        let rivals = fits[1..].iter().filter(is_rival).map(|(column, _)| *column);
        let options = [*best].into_iter().chain(rivals).take(MOST_OPTIONS);
        let options: Vec<_> = options.map(|column| (column.path.clone(), self.mean(column))).collect();
        if options.len() > 1 {
            self.doubts.push(Doubt::Score(options));
        }
    }

    /// A score above 1 is used only if its largest value shows the scale. Either way the user is asked.
    fn find_scale(&mut self, is_own: &dyn Fn(&Column) -> bool) -> bool {
        let fits = self.ranked(|column| {
            let is_graded = column.is_mostly(&[Kind::Number])
                && !self.holds_scores(column)
                && !column.name.has(words::VERDICT);
            let is_graded = is_graded
                || (column.name.has("grade judge")
                    && column.is_mostly(&[Kind::Number])
                    && !self.holds_scores(column));
            score_by_name(&column.name).filter(|worth| *worth >= RIVAL && is_own(column) && is_graded)
        });
        let Some((column, _)) = fits.first() else { return false };
        let numbers = self.numbers(column);
        let largest = numbers.iter().copied().fold(0.0, f64::max);
        if largest <= 1.0 || numbers.len() * 5 < column.filled().count() * 4 {
            return false;
        }
        if self.mapping.score_out_of.is_none() {
            self.doubts.push(Doubt::Scale(column.path.clone(), largest));
            self.mapping.score_out_of =
                Some(largest).filter(|best| [10.0, 100.0].contains(best) && numbers.len() >= 5);
        }
        if self.mapping.score_out_of.is_some() {
            self.mapping.set(Role::Score, Paths::one(&column.path));
        }
        true
    }

    /// With no name to go by: a column of 0 and 1 that says whether the answer is the expected one.
    pub fn find_unnamed_score(&mut self) {
        if !self.is_open(Role::Score) || self.doubts.iter().any(|doubt| matches!(doubt, Doubt::Scale(..))) {
            return;
        }
        let is_left = |column: &&Column| {
            let name = &column.name;
            let is_other = [
                words::NOT_A_SCORE,
                words::REPEAT,
                words::TIME,
                words::LIMIT,
                words::ARM,
                words::MEASURE,
                "depth level truncated timed has cached",
            ];
            !name.is_above
                && !name.is_numbered
                && !column.path.starts_with('(')
                && !is_other.iter().any(|names| name.has(names))
        };
        let left: Vec<_> =
            self.free().filter(is_left).filter(|it| self.holds_scores(it) && self.varies(it)).collect();
        // If an answer has no telling name either, the two show each other.
        let has_both = |draft: &Self| draft.mapping.has(Role::Answer) && draft.mapping.has(Role::Expected);
        // With neither to start from, or in a few rows, some two columns fit by chance.
        let has_one = self.mapping.has(Role::Answer) != self.mapping.has(Role::Expected);
        for column in left.iter().take(if has_one && self.table.len() > 5 { MOST_OPTIONS } else { 0 }) {
            let mut trial =
                Self { table: self.table, mapping: self.mapping.clone(), doubts: self.doubts.clone() };
            trial.mapping.set(Role::Score, Paths::one(&column.path));
            trial.find_by_agreement();
            // A flag that is off wherever the answer is missing says only whether there is one.
            let is_whole = |role| (0..self.table.len()).all(|row| trial.text(role, row).is_some());
            if has_both(&trial) && is_whole(Role::Answer) && is_whole(Role::Expected) {
                *self = trial;
                return;
            }
        }
        let is_right = |row| Some(agree(self.text(Role::Answer, row)?, self.text(Role::Expected, row)?));
        let agreement = |column: &Column| {
            let score = |row| numbers::score(column.text(row)?, self.table.separator).ok();
            let judged: Vec<_> = (0..self.table.len())
                .filter_map(|row| Some((score(row)? >= 0.5) == is_right(row)?))
                .collect();
            let has_both = [true, false]
                .iter()
                .all(|kind| (0..self.table.len()).any(|row| is_right(row) == Some(*kind)));
            judged.iter().filter(|agrees| **agrees && has_both).count() * 100 / judged.len().max(1)
        };
        match left.iter().rev().max_by_key(|column| agreement(column)) {
            Some(column) if agreement(column) >= 90 => {
                self.mapping.set(Role::Score, Paths::one(&column.path))
            }
            _ => {
                let likely = left
                    .iter()
                    .filter(|column| {
                        column.name.depth == 0
                            && !column.name.has(words::HOW_IT_WENT)
                            && !column.name.has(words::ANSWER)
                    })
                    .take(MOST_OPTIONS - 1);
                let options: Vec<_> = likely.map(|column| (column.path.clone(), self.mean(column))).collect();
                if !options.is_empty()
                    && !self.mapping.has(Role::Expected)
                    && !self.mapping.records_are_steps()
                {
                    self.doubts.push(Doubt::Score(options));
                }
            }
        }
    }
}
