//! Which fields hold the model's answer and the expected one.

use fathom_trace::{Doubt, Expected, Paths, Role, answers_agree, normalise_answer};

use super::amounts::seconds_fit;
use super::draft::Draft;
use super::table::{Column, Kind, Table};
use crate::table::{columns, numbers};
use crate::words::{self, Name};

/// Whose words are about the answer.
const JUDGE: &str = "judge judges grader grading critic evaluator eval verifier reviewer judgment judgement";

pub fn answer_by_name(name: &Name) -> Option<i32> {
    if let Some(place) = name.place_among(columns::ANSWER) {
        return Some(110 - place);
    }
    let is_expected = name.has(words::EXPECTED) || name.is_under(words::EXPECTED);
    if name.is_about_a_text()
        || is_expected
        || name.has(JUDGE)
        || name.is_under(JUDGE)
        || name.whole == "answer"
    {
        return None;
    }
    let is_the_models = name.has(words::BY_THE_MODEL);
    let is_named = name.has(words::ANSWER) && !name.is_only(&["attempt candidate submitted answers"]);
    let is_within_one = name.is_only(&[words::VALUE, "content"])
        && (name.is_under(words::ANSWER) || name.is_under("result choices"));
    let worth = match name {
        _ if name.is_under("doc sample example task input item metadata info")
            && !is_the_models
            && name.has("answer") =>
        {
            return None;
        }
        _ if is_named
            && name.is_only(&[words::ANSWER, words::BY_THE_MODEL, words::VALUE, "raw full preview"]) =>
        {
            70
        }
        // `output_style` is a style, and `predicted_city` an answer.
        _ if is_named && (name.ends_with(words::ANSWER) || name.has("predicted pred generated guessed")) => {
            50
        }
        _ if name.has("final") && name.has(words::VALUE) && !name.is_only(&["final", words::VALUE]) => 25,
        _ if is_the_models && name.has(words::VALUE) => 60,
        _ if is_within_one => 60,
        _ if name.is_only(&["actual"]) => 55,
        _ if name.has("raw")
            && name.own.len() == 2
            && !name.has(words::TASK)
            && !name.has(words::QUESTION) =>
        {
            35
        }
        _ if name.is_only(&["sql patch"]) && name.depth == 0 => 30,
        _ if name.is_only(&["result solution"]) && name.depth == 0 => 30,
        _ => return None,
    };
    Some(worth + if name.has(words::EXTRACTED) { 10 } else { 0 })
}

pub fn expected_by_name(name: &Name) -> Option<i32> {
    if let Some(place) = name.place_among(columns::EXPECTED) {
        return Some(110 - place);
    }
    let is_value = name.has(words::ANSWER) || name.has(words::VALUE) || name.has("answers labels");
    let is_of_the_sample = name.is_under("doc sample example task input item metadata info");
    match name {
        _ if name.is_about_a_text() || name.has("predicted pred model llm") || name.is_numbered => None,
        _ if name.has(words::EXPECTED) && is_value && !name.ends_with("correct right") => Some(75),
        _ if name.is_only(&["ref target label"])
            && name.depth > 0
            && !is_of_the_sample
            && !name.is_under("data extra")
            && !name.is_under(words::VERDICT) =>
        {
            None
        }
        _ if name.is_only(&[words::EXPECTED_ALONE, "ground"]) => {
            Some(if name.has("label labels solution") { 50 } else { 70 })
        }
        _ if is_value && name.is_under(words::EXPECTED_ALONE) => Some(60),
        _ if name.is_only(&["answer answers"]) && is_of_the_sample => Some(60),
        _ => None,
    }
}

/// As `predicted_pairs: 7750` does.
fn counts_things(column: &Column) -> bool {
    let is_plural = column.name.own.last().is_some_and(|word| word.ends_with('s') && !word.ends_with("ss"));
    is_plural
        && !column.name.ends_with(words::ANSWER)
        && !column.name.ends_with(words::EXPECTED)
        && !column.name.ends_with("answers labels")
        && column.is_mostly(&[Kind::Number])
}

pub fn agree(answer: &str, expected: &str) -> bool {
    let answer = normalise_answer(answer);
    Expected::new(expected).values.iter().any(|value| answers_agree(&answer, &normalise_answer(value)))
}

impl<'t> Draft<'t> {
    /// 1 or 0 for a row that is scored so.
    fn verdict(&self, row: usize) -> Option<bool> {
        let score = numbers::score(self.text(Role::Score, row)?, self.table.separator).ok()?;
        (score == 0.0 || score == 1.0).then_some(score == 1.0)
    }

    /// `is_shared` says that the fields above a run are shared with other runs.
    pub fn find_answers(&mut self, is_shared: bool) {
        let holds_text = |column: &Column| !column.is_mostly(&[Kind::Records]);
        let mut expected = self.ranked(|column| {
            let is_known = column.name.place_among(columns::EXPECTED).is_some();
            let is_a_count =
                column.name.has("correct right") && column.name.is_above && column.is_mostly(&[Kind::Number]);
            let is_a_count = is_a_count || counts_things(column);
            let is_of_a_dataset = column.name.depth == 0
                && column.name.own.len() == 2
                && column.name.own[0] == "answer"
                && !column.name.is_about_a_text()
                && answer_by_name(&column.name).is_none()
                && !column.is_mostly(&[Kind::Truth]);
            let named = expected_by_name(&column.name)
                .or(is_of_a_dataset.then_some(30).filter(|_| !self.mapping.has(Role::Score)));
            named.filter(|_| is_known || (holds_text(column) && !column.is_empty() && !is_a_count))
        });
        // Where lists are expected, a list that is sometimes empty is the answer, and no wrapper around one.
        let wants_lists =
            expected.first().is_some_and(|(column, _)| column.share(|it| it.text.starts_with('[')) > 0.5);
        let is_a_collection = |path: &str| {
            let both = self.table.get(path).zip(self.table.get(&format!("{path}.0")));
            wants_lists && both.is_some_and(|(list, first)| list.filled().count() > first.filled().count())
        };
        let mut answers = self.ranked(|column| {
            let is_known = column.name.place_among(columns::ANSWER).is_some();
            let is_one_of_several = column.name.is_numbered
                && (self.table.get(&column.path.replacen(".0", ".1", 1)).is_some()
                    || column.path.strip_suffix(".0").is_some_and(is_a_collection));
            let is_text = !column.is_mostly(&[Kind::Truth, Kind::Object])
                && !column.is_empty()
                && !counts_things(column);
            let is_text = is_text
                && (!column.name.has("raw")
                    || column.name.has(words::ANSWER)
                    || column.is_mostly(&[Kind::Text]));
            let is_wrapper = column.is_mostly(&[Kind::Object])
                && self.table.own().any(|inner| {
                    inner.path.strip_prefix(&column.path).is_some_and(|rest| rest.starts_with('.'))
                        && answer_by_name(&inner.name) >= Some(60)
                });
            let is_unwrapped = self.table.get(&format!("{}.0", column.path)).is_some()
                && self.table.get(&format!("{}.1", column.path)).is_none()
                && !is_a_collection(&column.path);
            let is_own =
                !(is_one_of_several || is_wrapper || is_unwrapped || (column.name.is_above && is_shared));
            let worth = answer_by_name(&column.name)
                .filter(|_| holds_text(column) && is_own && (is_known || is_text))?;
            Some(worth + if column.name.is_numbered { 8 } else { 0 })
        });
        // Beside a prediction, `actual` is the truth; with nothing else, a `solution` that is scored is the model's.
        if let Some(at) = answers
            .iter()
            .skip(1)
            .position(|(column, _)| column.name.has("actual"))
            .filter(|_| expected.is_empty())
        {
            expected.push(answers.remove(at + 1));
        }
        let is_scored = self.mapping.has(Role::Score) || self.mapping.has(Role::Steps);
        if answers.first().zip(expected.first()).is_some_and(|(a, b)| a.0.path == b.0.path) {
            if is_scored && self.either().is_none() {
                expected.remove(0)
            } else {
                answers.remove(0)
            };
        }
        self.place_either(&mut answers, &mut expected);
        let is_a_guess = self.is_open(Role::Answer)
            && self.is_open(Role::Expected)
            && answers.first().is_some_and(|(_, worth)| *worth <= 30);
        self.assign(Role::Answer, &answers);
        expected.retain(|(column, _)| !self.mapping.paths(Role::Answer).contains(&column.path));
        expected.retain(|(column, worth)| *worth > 50 || self.could_be_expected(column));
        self.assign(Role::Expected, &expected);
        self.find_by_agreement();
        if is_a_guess {
            self.swap_if_reversed();
        }
    }

    /// What stays the same under every arm, while the other changes, is the expected answer.
    fn swap_if_reversed(&mut self) {
        let Some((answer, expected)) = self.column(Role::Answer).zip(self.column(Role::Expected)) else {
            return;
        };
        let samples = self.samples(false);
        if [answer, expected].map(|it| Table::steadiness(it, &samples) == Some(1.0)) == [true, false] {
            self.mapping.set(Role::Answer, Paths::one(&expected.path));
            self.mapping.set(Role::Expected, Paths::one(&answer.path));
        }
    }

    /// Answers that were scored right agree with it, at least often.
    fn could_be_expected(&self, column: &Column) -> bool {
        let right = (0..self.table.len()).filter(|row| self.verdict(*row) == Some(true));
        let agreeing: Vec<_> =
            right.filter_map(|row| Some(agree(self.text(Role::Answer, row)?, column.text(row)?))).collect();
        agreeing.len() < 3 || agreeing.iter().filter(|agrees| **agrees).count() * 2 > agreeing.len()
    }

    fn either(&self) -> Option<&'t Column> {
        let named =
            self.free().filter(|column| column.name.whole == "answer" && !column.is_mostly(&[Kind::Records]));
        named.min_by_key(|column| column.name.is_above)
    }

    /// A field called just `answer` is whichever of the two is missing.
    fn place_either(&self, answers: &mut Vec<(&'t Column, i32)>, expected: &mut Vec<(&'t Column, i32)>) {
        let Some(either) = self.either() else { return };
        let has = |role, fits: &[(&Column, i32)], least| {
            self.mapping.has(role) || fits.first().is_some_and(|it| it.1 >= least)
        };
        let rows = || 0..self.table.len();
        // `final_text` beside `answer` is what the answer was taken from.
        let is_a_stage = |fits: &[(&Column, i32)]| {
            fits.first().is_some_and(|(it, _)| it.name.has("final") && !it.name.has(words::ANSWER))
        };
        let is_expected = if has(Role::Expected, expected, 60) {
            if has(Role::Answer, answers, 90) || either.name.is_above {
                return;
            }
            false
        } else if has(Role::Answer, answers, 45) && !is_a_stage(answers) && !either.path.contains('.')
            || either.name.is_above
        {
            // One that agrees with the reply even in every wrong row was extracted from it.
            let reply =
                answers.first().map(|(column, _)| *column).filter(|it| !it.name.has(words::EXTRACTED));
            let wrong = rows().filter(|row| self.verdict(*row) == Some(false));
            let agreeing: Vec<_> =
                wrong.filter_map(|row| Some(agree(reply?.text(row)?, either.text(row)?))).collect();
            let is_extracted = !agreeing.is_empty() && !agreeing.contains(&false);
            let differs_by_arm =
                Table::steadiness(either, &self.samples(false)).is_some_and(|steady| steady < 0.7);
            if is_extracted
                || (differs_by_arm && self.mapping.has(Role::Id) && self.mapping.has(Role::Question))
            {
                return answers.push((either, 1));
            }
            true
        } else if let Some(steps) =
            self.column(Role::Steps).filter(|_| self.is_chat() && !either.path.contains('.'))
        {
            // A chat shows its own answer, so one that it does not end with is the expected one.
            let is_said = |row: &usize| {
                steps.text(*row).zip(either.text(*row)).is_none_or(|(chat, answer)| {
                    let last = chat.rsplit("assistant").next().unwrap_or_default();
                    answer.contains('…') || agree(last, answer)
                })
            };
            self.mapping.has(Role::Score) || rows().filter(is_said).count() * 5 < self.table.len() * 4
        } else {
            let is_of_a_run = |it: &Column| {
                let names_a_run = it.name.has(words::RUN) && it.name.is_only(&[words::RUN, words::ID]);
                it.name.depth == 0
                    && (names_a_run
                        || seconds_fit(it) >= Some(60)
                        || it.name.place_among("model model_name").is_some())
            };
            let is_a_task = self.mapping.has(Role::Question)
                || self.table.own().any(|it| it.name.has(words::TASK) || it.name.has(words::CONTEXT));
            let is_a_run = self.mapping.has(Role::Score)
                || self.mapping.has(Role::Steps)
                || self.table.own().any(is_of_a_run);
            !is_a_run
                && (expected.is_empty() || (is_a_task && expected[0].1 <= 30))
                && (is_a_task || self.mapping.has(Role::Id))
        };
        if is_expected { expected.insert(0, (either, 100)) } else { answers.insert(0, (either, 100)) }
    }

    /// With no name to go by: the column that equals the other one just where the score is 1.
    pub fn find_by_agreement(&mut self) {
        let open: Vec<_> =
            [Role::Answer, Role::Expected].into_iter().filter(|role| self.is_open(*role)).collect();
        let scored: Vec<_> =
            (0..self.table.len()).filter_map(|row| Some((row, self.verdict(row)?))).take(100).collect();
        if open.is_empty()
            || self.mapping.has(Role::Steps)
            || [true, false].iter().any(|kind| scored.iter().all(|(_, is_right)| is_right != kind))
        {
            return;
        }
        let is_left = |column: &&Column| {
            column.is_plain()
                && ![words::MEASURE, words::SCORE, words::WEAK_SCORE, words::REPEAT, words::ARM, JUDGE]
                    .iter()
                    .any(|names| column.name.has(names) || column.name.is_under(names))
                && !column.name.is_only(&[words::MODEL, words::ID, "name family"])
                && !column.path.starts_with('(')
        };
        let left: Vec<_> = self.free().filter(is_left).take(16).collect();
        let explains = |(answer, expected): &(&Column, &Column)| {
            let agrees = |row| answer.text(row).zip(expected.text(row)).is_some_and(|(a, b)| agree(a, b));
            let fitting = |kind| {
                let rows = Vec::from_iter(scored.iter().filter(|(_, is_right)| *is_right == kind));
                rows.iter().filter(|(row, _)| agrees(*row) == kind).count() * 10 >= rows.len() * 9
            };
            answer.path != expected.path && fitting(true) && fitting(false)
        };
        let options =
            |role| if open.contains(&role) { left.clone() } else { Vec::from_iter(self.column(role)) };
        let (answers, expected) = (options(Role::Answer), options(Role::Expected));
        let mut pairs: Vec<_> =
            answers.iter().flat_map(|a| expected.iter().map(|b| (*a, *b))).filter(explains).collect();
        // The expected answer is the same for a sample under every arm.
        let samples = self.samples(false);
        let steadiness = |column| (Table::steadiness(column, &samples).unwrap_or_default() * 100.0) as i32;
        pairs.sort_by_key(|(answer, expected)| steadiness(answer) - steadiness(expected));
        let Some((answer, expected)) = pairs.first() else { return };
        if open.len() == 2 && pairs.len() > 1 && steadiness(answer) == steadiness(expected) {
            let options = [answer, expected].map(|column| (column.path.clone(), column.example()));
            self.doubts.push(Doubt::Role(Role::Answer, options.into()));
        }
        for (role, column) in [(Role::Answer, answer), (Role::Expected, expected)] {
            if open.contains(&role) {
                self.mapping.set(role, Paths::one(&column.path));
            }
        }
    }
}
