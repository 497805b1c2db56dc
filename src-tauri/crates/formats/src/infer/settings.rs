//! Which fields are settings. One makes a condition only where it tells runs of one sample apart, so a field that
//! is taken for a setting by mistake does little harm, and one that is missed would have arms averaged.

use std::collections::{BTreeMap, BTreeSet};

use fathom_trace::{Paths, Role, settings};

use super::draft::Draft;
use super::table::{Column, Kind, Table};
use crate::leaves::{ABOVE, KEY};
use crate::mapped::locate::key_name;
use crate::names;
use crate::row::column_name;
use crate::table::columns::{self, is_among};
use crate::table::known;
use crate::words;

const MOST_SETTINGS: usize = 40;
const FEWEST_STEADY_ROWS: usize = 5;

impl<'t> Draft<'t> {
    fn set(&mut self, setting: &str, fit: impl Fn(&Column) -> Option<i32>) {
        let fits =
            self.ranked(|column| fit(column).filter(|_| column.is_plain() && !column.name.is_numbered));
        // What a row says comes before what its header says.
        let mut paths: Vec<_> =
            fits.iter().filter(|(_, worth)| *worth + 15 >= fits[0].1).map(|(column, _)| *column).collect();
        paths.sort_by_key(|column| column.name.is_above);
        paths.dedup_by(|later, first| {
            later.name.is_above == first.name.is_above && !later.alternates_with(first)
        });
        if !paths.is_empty() {
            let paths = Paths(paths.into_iter().map(|column| column.path.clone()).collect());
            self.mapping.settings.entry(setting.into()).or_insert(paths);
        }
    }

    pub fn find_dataset(&mut self) {
        self.choose(Role::Dataset, |column| {
            let name = &column.name;
            let is_named = name.has("dataset benchmark") && name.is_only(&["dataset benchmark name"]);
            let known = name.place_among(columns::DATASET).map(|place| 100 - place);
            known
                .or((is_named && name.is_under(words::CONFIG)).then_some(60))
                .filter(|_| column.is_plain() && !column.is_empty())
        });
    }

    /// Those that Fathom has a name for.
    pub fn find_known_settings(&mut self) {
        for (setting, names) in
            columns::SETTINGS.into_iter().filter(|(setting, _)| *setting != settings::DEPTH)
        {
            self.set(setting, |column| {
                let (name, own) = (&column.name, column.name.own.join("_"));
                let is_configured =
                    name.is_under(words::CONFIG) || name.is_under("meta metadata manifest info run");
                let is_configured = is_configured && !name.is_under(words::OTHER_MODEL);
                let is_worded = match setting {
                    settings::MODEL => {
                        let is_plain =
                            name.is_only(&[words::MODEL, "name id agent used target under test base main"]);
                        is_plain
                            && (name.has(words::MODEL) || (name.is_under("model") && own == "name"))
                            && column.is_mostly(&[Kind::Text])
                            && !column.is_prose()
                    }
                    settings::MAX_STEPS => {
                        name.is_only(&[words::STEP, "max iters"]) && name.has("max") && name.own.len() > 1
                    }
                    settings::REPEAT => {
                        name.has(words::REPEAT)
                            && name.is_only(&[words::REPEAT, words::ID])
                            && column.is_whole_numbers()
                            && name.own[0] != "num"
                    }
                    _ => false,
                };
                let is_near = name.depth == 0
                    || is_configured
                    || (setting == settings::MODEL && name.depth == 1 && own == "name");
                let known = name.place_among(names).map(|place| 100 - place);
                known.or(((is_worded || is_among(&own, names)) && is_near).then_some(95))
            });
        }
        let says_method = |column: &Column| {
            let methods = BTreeSet::from_iter(column.filled().map(|cell| names::method(cell.text.trim())));
            methods.contains("rlm")
                && methods.iter().all(|method| ["rlm", "plain"].contains(&method.as_str()))
        };
        self.set(settings::METHOD, |column| {
            (says_method(column) && !column.name.has(words::HOW_IT_WENT)).then_some(60)
        });
        self.find_depth();
    }

    /// A plain `depth` may be a place in the context, or how deep a run went.
    fn find_depth(&mut self) {
        let method =
            self.mapping.settings.get(settings::METHOD).and_then(|paths| self.table.get(paths.0.first()?));
        let has_steps = self.mapping.has(Role::Steps);
        let is_allowed = |column: &Column| {
            let is_recursive = |row| {
                has_steps || method.and_then(|it| it.text(row)).is_some_and(|it| names::method(it) == "rlm")
            };
            let is_zero = |row| column.text(row) == Some("0");
            !(0..column.cells.len()).any(|row| is_zero(row) && is_recursive(row))
        };
        self.set(settings::DEPTH, |column| {
            let name = &column.name;
            let is_small = column.share(|cell| {
                known::is_likely_depth(&known::setting_value(settings::DEPTH, &cell.text, None))
            }) == 1.0;
            match name.own.join("_").as_str() {
                "max_depth" | "max_recursion_depth" if name.depth == 0 || name.is_under(words::CONFIG) => {
                    is_allowed(column).then_some(130)
                }
                "depth" if name.depth == 0 => (is_small && is_allowed(column)).then_some(80),
                _ => None,
            }
        });
    }

    pub fn find_own_settings(&mut self) {
        let table = self.table;
        for (at, keys) in [KEY.to_owned(), key_name(1)]
            .iter()
            .filter_map(|path| self.free().find(|it| it.path == *path))
            .collect::<Vec<_>>()
            .into_iter()
            .enumerate()
        {
            // Keys that only number the rows.
            let is_one_each = keys.distinct() * table.file_count() >= table.len();
            if keys.is_whole_numbers() && is_one_each && super::task::keys_are_ids(table, keys) {
                continue;
            }
            let is_model = keys.share(|cell| names::model(&cell.text).as_ref() == Some(&cell.text)) == 1.0;
            let name = match at {
                _ if is_model && !self.mapping.settings.contains_key(settings::MODEL) => settings::MODEL,
                _ if !self.mapping.settings.contains_key(settings::ARM) => settings::ARM,
                _ => "group",
            };
            self.mapping.settings.insert(name.into(), Paths::one(&keys.path));
        }
        let by_file = table.group(|row| Some(table.files[row]));
        let samples = self.samples(!table.has_one_row_a_file());
        let mut found = self.ranked(|column| {
            let name = &column.name;
            if !column.is_plain() || column.is_empty() || name.is_numbered || column.path.contains('*') {
                return None;
            }
            let is_planned = name.depth == 0
                && !name.is_above
                && (is_crossed(column, &samples)
                    || (samples.is_empty() && is_in_even_blocks(column, &by_file)));
            if !self.could_be_set(column, is_planned) {
                return None;
            }
            let is_configured = name.is_under(words::CONFIG);
            let is_arm = name.has(words::ARM)
                && column.is_mostly(&[Kind::Text])
                && (!column.is_prose() || name.has("prompt template"));
            let is_a_limit = name.has(words::LIMIT);
            let is_steady = Table::steadiness(column, &by_file) == Some(1.0);
            // With one run of each sample, a value that changes from row to row came out of the run.
            let is_arm = is_arm
                && (name.has("arm variant condition treatment method")
                    || is_steady
                    || table.has_one_row_a_file()
                    || samples.iter().any(|rows| rows.len() > 1)
                    || samples.is_empty()
                    || is_sorted(column, &by_file));
            let is_few = column.distinct() * 2 <= table.len().max(4) || is_steady;
            let is_a_word =
                column.is_mostly(&[Kind::Text]) && column.share(|cell| cell.text.len() <= 80) == 1.0;
            match () {
                _ if is_planned || ((name.depth == 0 || is_configured) && is_crossed(column, &samples)) => {
                    Some(90)
                }
                _ if (is_arm && is_few && !is_sample_bound(column, &samples)) || is_configured => Some(80),
                _ if name.depth
                    > usize::from(
                        name.is_above || name.is_under("meta metadata manifest info run experiment"),
                    ) as i32 =>
                {
                    None
                }
                // A word may well be the same by chance in the few rows of one file.
                _ if is_steady
                    && ((is_a_word && (table.len() >= FEWEST_STEADY_ROWS || by_file.len() > 1))
                        || is_a_limit
                        || name.is_above
                        || column.is_mostly(&[Kind::Number])) =>
                {
                    Some(60)
                }
                _ if table.has_one_row_a_file() => (is_a_limit || name.is_above).then_some(50),
                _ if is_a_word
                    && (2..=column.filled().count() / 2).contains(&column.distinct())
                    && is_sorted(column, &by_file)
                    && !is_sample_bound(column, &samples) =>
                {
                    Some(40)
                }
                _ => None,
            }
        });
        found.truncate(MOST_SETTINGS);
        for (column, _) in found {
            let short = column.name.own.join("_");
            // A header may repeat what its rows say.
            let namesake = self
                .mapping
                .settings
                .values_mut()
                .find(|paths| column.path.strip_prefix(ABOVE) == paths.0.first().map(String::as_str));
            if let Some(paths) = namesake {
                paths.0.push(column.path.clone());
                continue;
            }
            let is_reserved = |name: &str| {
                let reserved = settings::BOOKKEEPING.iter().chain(&settings::IDENTIFYING).chain(&[
                    settings::DATASET,
                    settings::CONDITION,
                    settings::FILE,
                    settings::FOLDER,
                ]);
                self.mapping.settings.contains_key(name)
                    || name.is_empty()
                    || reserved.into_iter().any(|it| *it == name)
            };
            let long = column_name(&column.path.trim_start_matches(ABOVE).replace('.', " "));
            let names = [short.clone(), long, format!("{short}_column")];
            let name =
                names.into_iter().skip(usize::from(column.name.depth > 1)).find(|name| !is_reserved(name));
            self.mapping.settings.extend(name.map(|name| (name, Paths::one(&column.path))));
        }
    }

    /// It is no outcome, measure, total, date or address. A count such as `num_docs` may be a choice if `is_planned`.
    fn could_be_set(&self, column: &Column, is_planned: bool) -> bool {
        let name = &column.name;
        let is_a_limit = name.has(words::LIMIT) && !name.has("observed reached seen");
        let is_number = column.is_mostly(&[Kind::Number]);
        let is_measured = name.has(words::MEASURE)
            || (name.has(words::TOTAL)
                && !name.is_under(words::CONFIG)
                && !(is_planned && name.has("num n")));
        let is_mean = is_number
            && column.filled().any(|cell| cell.text.split_once('.').is_some_and(|(_, it)| it.len() > 4));
        let is_dated = column.filled().any(|cell| names::is_a_date(&cell.text));
        let is_a_path =
            column.share(|cell| cell.text.starts_with(['/', '~']) || cell.text.contains(":\\")) > 0.5;
        let is_of_outcomes =
            [words::TOTAL, words::MEASURE, words::HOW_IT_WENT, words::VERDICT, "metrics scoring grading"];
        let is_named_arm = name.ends_with("id") && (name.has(words::ARM) || name.has(words::CONFIG));
        // A header's `passed` counts the rows' `passed`.
        let sums_a_column =
            name.is_above && is_number && self.table.own().any(|own| own.name.whole == name.whole);
        let is_a_total = name.is_above
            && is_number
            && !is_a_limit
            && !name.is_under(words::CONFIG)
            && self.counts_rows(column);
        !(is_mean || is_dated || is_a_path || sums_a_column || is_a_total)
            && (is_a_limit || !is_measured)
            && (is_named_arm || !name.has(words::BOOKKEEPING))
            && (!name.has(words::HOW_IT_WENT)
                || name.ends_with("mode format effort")
                || (is_a_limit && is_number))
            && !is_of_outcomes.iter().any(|names| name.is_under(names))
    }

    /// Whether a header's number is how many rows there are, or how many of them have some value.
    fn counts_rows(&self, total: &Column) -> bool {
        let rows = self.table.group(|row| Some(self.table.files[row])).swap_remove(0);
        let Some(stated) = total.text(0).and_then(|it| it.parse::<usize>().ok()) else { return false };
        let verdicts = self.column(Role::Score).into_iter().flat_map(|score| {
            let mut counts: BTreeMap<_, usize> = BTreeMap::new();
            rows.iter().for_each(|row| *counts.entry(score.text(*row)).or_default() += 1);
            counts.into_values()
        });
        verdicts.chain([rows.len()]).any(|count| count == stated)
    }
}

/// It is the same in all the runs of each sample, and so belongs to the sample.
fn is_sample_bound(column: &Column, samples: &[Vec<usize>]) -> bool {
    column.distinct() > 1
        && Table::steadiness(column, samples) == Some(1.0)
        && column.distinct() * 2 > samples.len()
}

/// Most samples that were run several times were run with the same few values of it. An outcome is never so even.
fn is_crossed(column: &Column, samples: &[Vec<usize>]) -> bool {
    let mut counts: BTreeMap<BTreeSet<Option<&str>>, usize> = BTreeMap::new();
    let repeated: Vec<_> = samples
        .iter()
        .filter(|rows| rows.len() > 1 && rows.iter().any(|row| column.text(*row).is_some()))
        .collect();
    for rows in &repeated {
        *counts.entry(rows.iter().map(|row| column.text(*row)).collect()).or_default() += 1;
    }
    let Some((values, count)) = counts.iter().max_by_key(|(_, count)| **count) else { return false };
    let fitting: usize =
        counts.iter().filter(|(own, _)| own.len() > 1 && own.is_subset(values)).map(|(_, count)| count).sum();
    let is_even = |rows: &&&Vec<usize>| {
        let times = |value: &Option<&str>| rows.iter().filter(|row| column.text(**row) == *value).count();
        BTreeSet::from_iter(values.iter().map(times).filter(|times| *times > 0)).len() == 1
    };
    let is_sure = *count > 1
        || (column.is_mostly(&[Kind::Text]) && !column.is_prose())
        || column.name.has(words::LIMIT);
    values.len() > 1
        && is_sure
        && fitting * 10 >= repeated.len() * 8
        && repeated.iter().filter(is_even).count() * 10 >= repeated.len() * 7
}

/// Each of its values fills one stretch of each file, as arms do that were run one after the other.
fn is_sorted(column: &Column, files: &[Vec<usize>]) -> bool {
    files.iter().all(|rows| {
        let stretches = rows.chunk_by(|a, b| column.text(*a) == column.text(*b)).count();
        stretches == BTreeSet::from_iter(rows.iter().map(|row| column.text(*row))).len()
    })
}

/// Each of three or more numbers fills an equally long stretch of each file, as the steps of a sweep do.
fn is_in_even_blocks(column: &Column, files: &[Vec<usize>]) -> bool {
    let is_even = |rows: &Vec<usize>| {
        let sizes =
            Vec::from_iter(rows.chunk_by(|a, b| column.text(*a) == column.text(*b)).map(<[usize]>::len));
        sizes.len() >= 3 && sizes.iter().all(|size| *size == sizes[0] && *size >= 3)
    };
    column.is_mostly(&[Kind::Number]) && is_sorted(column, files) && files.iter().all(is_even)
}
