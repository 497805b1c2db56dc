//! Which fields say what a run was asked: the sample's id, its question and its context.

use fathom_trace::{Paths, Role};

use super::draft::Draft;
use super::table::{Column, Kind, Table};
use crate::leaves::{FILE, FOLDER, KEY, UNNAMED};
use crate::table::columns;
use crate::words::{self, Name};

/// An object with more members than this is not one of arms.
const MOST_ARMS: usize = 8;

const RANDOM_ID_CHARS: usize = 16;

pub fn id_by_name(name: &Name) -> Option<i32> {
    if let Some(place) = name.place_among(columns::SAMPLE) {
        return Some(100 - place);
    }
    let is_of_a_sample =
        name.has(words::SAMPLE) || name.outer.last().is_some_and(|it| columns::is_among(it, words::SAMPLE));
    match name {
        _ if name.is_numbered || name.has(words::NOT_A_SAMPLE) || name.is_under(words::NOT_A_SAMPLE) => None,
        _ if name.ends_with(words::ID) && is_of_a_sample && !name.has(words::MEASURE) => Some(75),
        _ if name.depth > 0 && !is_of_a_sample && !name.is_under("meta metadata info input doc data") => None,
        _ if name.is_only(&["index"]) => Some(50),
        _ if name.ends_with("id uid uuid guid qid pid identifier") => Some(55),
        _ if name.is_only(&[words::SAMPLE, "name title slug ref"])
            && is_of_a_sample
            && name.whole != "prompt" =>
        {
            Some(52)
        }
        _ if name.is_only(&["name key slug file filename image path"]) && name.depth == 0 => Some(30),
        _ => None,
    }
}

fn could_be_an_id(column: &Column) -> bool {
    let is_short = column.share(|cell| cell.text.len() <= 160 && cell.kind != Kind::Truth) > 0.9;
    column.is_plain() && is_short && (!column.is_mostly(&[Kind::Number]) || column.is_whole_numbers())
}

/// Whether the keys that the runs stand under are their samples' ids, and not the names of arms.
pub fn keys_are_ids(table: &Table, keys: &Column) -> bool {
    let is_numbered = keys.share(|cell| cell.text.contains(|c: char| c.is_ascii_digit())) > 0.9;
    let is_named_by_number =
        keys.share(|cell| crate::names::model(&cell.text).is_none()) > 0.5 && is_numbered;
    let is_per_sample = !table.is_listed || table.len() / keys.distinct().max(1) <= MOST_ARMS;
    is_per_sample && (keys.distinct() > MOST_ARMS || (keys.distinct() >= 3 && is_named_by_number))
}

impl Draft<'_> {
    /// Only by the surest names. Looser ones wait until the id is known.
    pub fn find_question(&mut self) {
        self.choose(Role::Question, |column| {
            let name = &column.name;
            if let Some(place) =
                name.place_among(columns::QUESTION).filter(|_| !column.is_mostly(&[Kind::Object]))
            {
                return Some(100 - place);
            }
            let is_worded = name.has(words::QUESTION) && !name.is_about_a_text() && !name.is_numbered;
            let is_plainly =
                name.is_only(&[words::QUESTION, "text user original input full raw the content body"]);
            (is_worded && column.is_prose()).then_some(if is_plainly { 75 } else { 45 })
        });
    }

    pub fn find_id(&mut self) {
        let table = self.table;
        let by_question = table.group(|row| Some((table.files[row], self.text(Role::Question, row)?)));
        let fits = self.ranked(|column| {
            let is_known = column.name.place_among(columns::SAMPLE).is_some();
            let named = id_by_name(&column.name)
                .filter(|_| (is_known && column.is_plain()) || could_be_an_id(column))?;
            let is_steady = column.distinct() <= table.file_count() && table.len() > 2 * table.file_count();
            if self.mapping.has(Role::StepKind)
                && (column.present * 2 < table.len() || !column.name.has(words::SAMPLE))
            {
                return None;
            }
            if !is_known
                && (column.is_prose()
                    || column.present * 2 < table.len()
                    || (is_steady && column.name.is_above))
            {
                return None;
            }
            // An id stands for one question, and a question has one id.
            let by_id = table.group(|row| Some((table.files[row], column.text(row)?)));
            let is_everyones = table.has_one_row_a_file()
                && !is_known
                && self.column(Role::Question).is_some_and(|it| it.distinct() > 2 * column.distinct());
            let asks_several = self
                .column(Role::Question)
                .and_then(|it| Table::steadiness(it, &by_id))
                .is_some_and(|it| it < 0.5);
            let names_runs = Table::steadiness(column, &by_question).is_some_and(|it| it < 0.5);
            if is_everyones || (!is_known && asks_several) {
                return None;
            }
            let is_shared = table.file_count() > 1 && column.distinct() < by_id.len();
            // Files that ask the same questions under ids that never recur number their runs, not their samples.
            let is_asked_again = self
                .column(Role::Question)
                .is_some_and(|it| it.distinct() > 1 && it.distinct() * 3 <= by_question.len() * 2);
            if is_asked_again && !is_shared && column.share(|cell| cell.text.len() >= RANDOM_ID_CHARS) == 1.0
            {
                return None;
            }
            let marks = [(is_steady, -45), (asks_several, -40), (names_runs, -28), (is_shared, 12)];
            let is_a_header = column.name.is_above && is_steady;
            (!is_a_header).then(|| {
                named + marks.into_iter().filter(|(holds, _)| *holds).map(|(_, worth)| worth).sum::<i32>()
            })
        });
        self.assign(Role::Id, &fits);
        let keys = [KEY.to_owned(), crate::mapped::locate::key_name(1)];
        let keyed = keys.iter().filter_map(|path| table.get(path)).find(|keys| keys_are_ids(table, keys));
        let has_question_above = self.column(Role::Question).is_some_and(|column| column.name.is_above);
        if let Some(keys) = keyed.filter(|_| self.is_open(Role::Id) && !has_question_above) {
            let role =
                if keys.is_prose() && self.is_open(Role::Question) { Role::Question } else { Role::Id };
            self.mapping.set(role, Paths::one(&keys.path));
        }
    }

    /// A prompt that is worded otherwise for each arm would keep a sample's runs apart, so it stays a field.
    pub fn find_task_and_context(&mut self) {
        let samples = if self.mapping.has(Role::Id) { self.samples(false) } else { Vec::new() };
        self.choose(Role::Context, |column| {
            let is_known = column.name.place_among("context context_window_text document passage");
            let is_worded = column.name.has(words::CONTEXT)
                && column.name.is_only(&[words::CONTEXT, "text full long"])
                && column.name.depth <= 1;
            let holds_text = column.is_mostly(&[Kind::Text, Kind::List, Kind::Records]);
            is_known.map(|place| 100 - place).or(is_worded.then_some(50)).filter(|_| holds_text)
        });
        self.choose(Role::Question, |column| {
            let name = &column.name;
            let is_task = name.has(words::TASK) && !name.is_about_a_text() && !name.is_numbered;
            let is_task = is_task && !name.has("system judge eval") && !name.has(words::ANSWER);
            let is_shared = column.distinct() == 1 && self.table.len() > 3 && samples.len() != 1;
            let worth = match name {
                _ if is_task && name.is_only(&["prompt input request text"]) => 45,
                _ if is_task => 55,
                _ if name.depth == 0 && column.share(|cell| cell.text.trim_end().ends_with('?')) > 0.8 => 30,
                _ => return None,
            };
            let is_steady = Table::steadiness(column, &samples).is_none_or(|steady| steady > 0.8);
            (column.is_prose() && is_steady && !is_shared).then_some(worth)
        });
    }

    /// Of a dataset, whose `input` or `prompt` is the context unless it has another.
    pub fn find_texts_of_samples(&mut self) {
        let known = |column: &Column| {
            let place = column
                .name
                .place_among(columns::CONTEXT)
                .or_else(|| Some(10 + column.name.place_among(columns::TASK)?));
            place.map(|place| 100 - place)
        };
        self.choose(Role::Context, known);
        self.choose(Role::Question, known);
    }

    /// With no name to go by: a column that, with the others that are left, tells every row from the rest.
    pub fn find_unnamed_id(&mut self) {
        let table = self.table;
        let question = self.column(Role::Question);
        if !self.is_open(Role::Id) || (self.mapping.has(Role::Question) && table.has_one_row_a_file()) {
            return;
        }
        if table.has_one_row_a_file() {
            let by_path = [FILE, FOLDER].map(|path| table.get(path)).into_iter().flatten();
            let named =
                by_path.rev().max_by_key(|column| column.distinct()).filter(|column| column.distinct() > 1);
            // A log called `task_12` is known as sample 12 without a mapping.
            let is_marked = |column: &Column| {
                column.share(|cell| {
                    crate::names::PathHints::of(&format!("{}.json", cell.text)).sample_is_marked
                }) > 0.5
            };
            let names_runs =
                |column: &Column| (0..table.len()).any(|row| column.text(row) == self.text(Role::RunId, row));
            let named = named.filter(|column| {
                !(names_runs(column) || (self.mapping.has(Role::Steps) && is_marked(column)))
            });
            named.into_iter().for_each(|column| self.mapping.set(Role::Id, Paths::one(&column.path)));
            return;
        }
        let is_left = |column: &&Column| {
            let name = &column.name;
            let is_other =
                [words::MEASURE, words::HOW_IT_WENT, words::ARM, words::MODEL, words::REPEAT, words::TOTAL];
            could_be_an_id(column)
                && !is_other.iter().any(|names| name.has(names))
                && (name.depth == 0
                    && name.is_above == question.is_some_and(|it| it.name.is_above)
                    && (!column.path.starts_with('(') || column.path == UNNAMED))
                && column.filled().count() == table.len()
        };
        // Each value is run equally often, as a sample is under every arm.
        let is_even = |column: &&Column| {
            let sizes = Vec::from_iter(
                table.group(|row| Some((table.files[row], column.text(row)?))).iter().map(Vec::len),
            );
            let is_count = column.is_mostly(&[Kind::Number])
                && !column.filled().any(|it| ["0", "1"].contains(&&*it.text));
            column.distinct() >= 3
                && !is_count
                && !column.is_prose()
                && sizes.iter().all(|size| *size == sizes[0])
        };
        // Beside a question, it numbers the questions one for one, in every arm.
        let numbers_questions = |column: &&Column| {
            question.is_none_or(|question| {
                let by_question = table.group(|row| question.text(row));
                let number = |text: &str| {
                    text[text.trim_end_matches(|c: char| c.is_ascii_digit()).len()..].parse::<usize>().ok()
                };
                column.distinct() == by_question.len()
                    && Table::steadiness(column, &by_question).is_none_or(|steady| steady == 1.0)
                    && column.share(|cell| number(&cell.text).is_some_and(|it| it <= by_question.len()))
                        == 1.0
            })
        };
        let columns: Vec<_> =
            self.free().filter(is_left).filter(is_even).filter(numbers_questions).take(3).collect();
        if let Some(column) = columns.into_iter().rev().max_by_key(|column| column.distinct()) {
            self.mapping.set(Role::Id, Paths::one(&column.path));
        }
    }

    /// What joins a record to others of the same run.
    pub fn find_links(&mut self) {
        let is_each_its_own = |column: &Column| {
            column.is_mostly(&[Kind::Text])
                && column.distinct() == column.filled().count()
                && !column.is_prose()
        };
        self.choose(Role::RunId, |column| {
            let is_named = column.name.is_only(&[words::RUN, words::ID]) && column.name.has(words::RUN);
            let is_long = column.share(|cell| cell.text.len() >= 6) > 0.9;
            (is_named && column.name.has(words::ID) && is_each_its_own(column) && is_long).then_some(60)
        });
        self.choose(Role::Log, |column| {
            let name = &column.name;
            let is_path =
                column.share(|cell| cell.text.contains(['/', '\\']) || cell.text.contains(".json")) > 0.9;
            let is_named = name.has("log trace trajectory traj transcript run episode") && !name.is_above;
            name.place_among(columns::LOG)
                .filter(|_| column.is_plain())
                .map(|place| 100 - place)
                .or((is_named && is_path && is_each_its_own(column)).then_some(60))
        });
    }
}
