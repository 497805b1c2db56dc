//! The sampled records at one place, as columns.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::ControlFlow::{self, Continue};

use fathom_trace::Mapping;

use super::sample::Sample;
use crate::json::{Json, Object};
use crate::leaves::{self, FILE, FOLDER, Leaf, Lists};
use crate::limits::MAX_SAMPLED_FIELDS;
use crate::mapped::locate::{LocatedRun, Visitor, Walk};
use crate::names;
use crate::row::Row;
use crate::table::{known, numbers};
use crate::words::Name;

/// Over all the files of one shape.
const MOST_ROWS: usize = 5000;
const LONGEST_NUMBER: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Text,
    Number,
    Truth,
    List,
    /// A list of objects.
    Records,
    Object,
}

#[derive(Debug, Clone)]
pub struct Cell {
    pub text: String,
    pub kind: Kind,
    /// It is a JSON string, whatever it looks like.
    pub is_quoted: bool,
}

#[derive(Debug, Clone)]
pub struct Column {
    pub path: String,
    pub name: Name,
    /// By row; None where it is absent, null or blank.
    pub cells: Vec<Option<Cell>>,
    /// How many rows have it, with a value or without.
    pub present: usize,
}

#[derive(Debug, Clone, Default)]
pub struct Table {
    pub columns: Vec<Column>,
    /// Which of the sampled files each row is from.
    pub files: Vec<usize>,
    pub separator: Option<u8>,
    /// The known names alone make a result of a row.
    pub is_known_result: bool,
    /// The names of the first row, as [`Row::signature`] gives them.
    pub signature: String,
    /// Some row is an item of a list, and not the one object under its key.
    pub is_listed: bool,
    pub is_whole: bool,
    places: HashMap<String, usize>,
}

impl Cell {
    fn of(leaf: &Leaf, separator: Option<u8>) -> Option<Self> {
        let text = leaf.text()?.into_owned();
        let kind = match leaf.json() {
            Some(json) if json.is_object() => Kind::Object,
            Some(json) if json.is_array() => match json.items().next()? {
                first if first.is_object() => Kind::Records,
                _ => Kind::List,
            },
            _ if text.len() > LONGEST_NUMBER => Kind::Text,
            _ if ["true", "false"].contains(&text.trim().to_lowercase().as_str()) => Kind::Truth,
            _ if numbers::decimal(text.trim().trim_start_matches('-'), separator).is_ok() => Kind::Number,
            _ => Kind::Text,
        };
        Some(Self { text, kind, is_quoted: leaf.json().is_some_and(Json::is_string) })
    }
}

impl Column {
    pub fn filled(&self) -> impl Iterator<Item = &Cell> + Clone {
        self.cells.iter().flatten()
    }

    pub fn text(&self, row: usize) -> Option<&str> {
        self.cells[row].as_ref().map(|cell| cell.text.as_str())
    }

    /// Of its values; 0 if it has none.
    pub fn share(&self, holds: impl Fn(&Cell) -> bool) -> f64 {
        self.filled().filter(|cell| holds(cell)).count() as f64 / self.filled().count().max(1) as f64
    }

    pub fn is_empty(&self) -> bool {
        self.filled().next().is_none()
    }

    pub fn is_mostly(&self, kinds: &[Kind]) -> bool {
        self.share(|cell| kinds.contains(&cell.kind)) > 0.5
    }

    pub fn is_plain(&self) -> bool {
        self.filled().all(|cell| matches!(cell.kind, Kind::Text | Kind::Number | Kind::Truth))
    }

    pub fn is_whole_numbers(&self) -> bool {
        self.share(|cell| cell.text.trim().trim_end_matches(".0").parse::<i64>().is_ok()) > 0.9
    }

    /// Most of its values are several words.
    pub fn is_prose(&self) -> bool {
        let is_prose = |text: &str| text.split_whitespace().nth(2).is_some() || !text.is_ascii();
        self.share(|cell| cell.kind == Kind::Text && is_prose(&cell.text)) > 0.5
    }

    pub fn distinct(&self) -> usize {
        self.filled().map(|cell| &cell.text).collect::<BTreeSet<_>>().len()
    }

    pub fn example(&self) -> String {
        self.filled().next().map(|cell| fathom_trace::text::one_line(&cell.text, 40)).unwrap_or_default()
    }

    /// Both have values, and never in one row: they are one field under two names.
    pub fn alternates_with(&self, other: &Self) -> bool {
        let overlaps = self.cells.iter().zip(&other.cells).any(|(a, b)| a.is_some() && b.is_some());
        !overlaps && !self.is_empty() && !other.is_empty()
    }
}

impl Table {
    /// The runs that `mapping` says where to find.
    pub fn at(samples: &[Sample], mapping: &Mapping) -> Self {
        let paths = Vec::from_iter(mapping.run_paths().iter().map(String::as_str));
        let mut table = Self::of_files(samples);
        for (file, sample) in samples.iter().enumerate() {
            let [folder, stem] = names::folder_and_stem(&sample.path);
            let of_path = [Leaf::of_text(FILE, stem), Leaf::of_text(FOLDER, folder)];
            let arms = mapping.arms.as_deref().unwrap_or_default();
            let most = table.len() + MOST_ROWS / samples.len();
            let mut gather = Gather { table: &mut table, file, arms, of_path: &of_path, most };
            let _ = sample
                .objects()
                .try_for_each(|object| Walk::default().reach(&object, None, &paths, true, &mut gather));
        }
        table
    }

    pub fn of_files(samples: &[Sample]) -> Self {
        let separator = samples.iter().find_map(|sample| sample.separator);
        Self { separator, is_whole: samples.iter().all(|sample| sample.is_whole), ..Self::default() }
    }

    /// Records that are steps.
    pub fn of_steps<'a>(objects: impl Iterator<Item = Object<'a>>) -> Self {
        let mut table = Self::default();
        objects
            .take(MOST_ROWS)
            .for_each(|object| table.push(0, leaves::of_members(&object.0, "", Lists::Repeated).iter()));
        table
    }

    /// The items of a column of lists.
    pub fn within(column: &Column) -> Self {
        let lists = column.filled().filter(|cell| matches!(cell.kind, Kind::Records | Kind::Object));
        Self::of_steps(
            lists.flat_map(|cell| leaves::steps_in(Json::new(&cell.text, &cell.text))).map(|(step, _)| step),
        )
    }

    /// Of two values under one name, the first counts.
    pub fn push<'l, 'a: 'l>(&mut self, file: usize, leaves: impl Iterator<Item = &'l Leaf<'a>>) {
        let row = self.files.len();
        self.files.push(file);
        for leaf in leaves {
            let path = leaf.pattern.as_ref().unwrap_or(&leaf.name);
            if !self.places.contains_key(path) && self.columns.len() < MAX_SAMPLED_FIELDS {
                self.places.insert(path.clone(), self.columns.len());
                self.columns.push(Column {
                    path: path.clone(),
                    name: Name::of(path),
                    cells: Vec::new(),
                    present: 0,
                });
            }
            let Some(column) = self.places.get(path).map(|at| &mut self.columns[*at]) else { continue };
            if column.cells.len() <= row {
                column.cells.resize(row, None);
                column.cells.push(Cell::of(leaf, self.separator));
                column.present += 1;
            }
        }
        self.columns.iter_mut().for_each(|column| column.cells.resize(row + 1, None));
    }

    /// Some of its rows, with the columns in which they have a value.
    pub fn only(&self, rows: &[usize]) -> Self {
        let mut table = Self { files: vec![0; rows.len()], ..Self::default() };
        for column in self.columns.iter().filter(|column| rows.iter().any(|row| column.cells[*row].is_some()))
        {
            let cells = rows.iter().map(|row| column.cells[*row].clone()).collect();
            table.places.insert(column.path.clone(), table.columns.len());
            table.columns.push(Column {
                cells,
                path: column.path.clone(),
                name: column.name.clone(),
                present: rows.len(),
            });
        }
        table
    }

    pub fn len(&self) -> usize {
        self.files.len()
    }

    pub fn get(&self, path: &str) -> Option<&Column> {
        self.places.get(path).map(|at| &self.columns[*at])
    }

    /// Those that the records themselves hold.
    pub fn own(&self) -> impl Iterator<Item = &Column> {
        self.columns.iter().filter(|column| !column.name.is_above && !column.path.starts_with('('))
    }

    pub fn file_count(&self) -> usize {
        self.files.chunk_by(|a, b| a == b).count()
    }

    pub fn has_one_row_a_file(&self) -> bool {
        self.file_count() == self.len()
    }

    /// The rows under each key.
    pub fn group<K: Ord>(&self, key: impl Fn(usize) -> Option<K>) -> Vec<Vec<usize>> {
        let mut groups: BTreeMap<K, Vec<usize>> = BTreeMap::new();
        (0..self.len())
            .for_each(|row| key(row).into_iter().for_each(|key| groups.entry(key).or_default().push(row)));
        groups.into_values().collect()
    }

    /// Of the groups with several rows, the share in which `column` has one value; None if there are none.
    pub fn steadiness(column: &Column, groups: &[Vec<usize>]) -> Option<f64> {
        let values = |rows: &Vec<usize>| Vec::from_iter(rows.iter().filter_map(|row| column.text(*row)));
        let repeated: Vec<_> = groups.iter().map(values).filter(|values| values.len() > 1).collect();
        let steady = repeated.iter().filter(|values| values.iter().all(|value| *value == values[0])).count();
        (!repeated.is_empty()).then(|| steady as f64 / repeated.len() as f64)
    }
}

impl Sample {
    pub fn objects(&self) -> impl Iterator<Item = Object<'_>> {
        self.records.iter().map(|record| Json::new(record, record).object())
    }
}

struct Gather<'g> {
    table: &'g mut Table,
    file: usize,
    arms: &'g [String],
    of_path: &'g [Leaf<'static>],
    most: usize,
}

impl<'a> Visitor<'a> for Gather<'_> {
    fn run(&mut self, found: LocatedRun<'a, '_>) -> ControlFlow<()> {
        // The first may be a run that failed.
        if let Some(row) = found.object.filter(|_| self.table.len() < 3).map(Row::of_object) {
            self.table.is_known_result |= known::is_result(&row) && self.arms.is_empty();
            if self.table.len() == 0 {
                self.table.signature = row.signature();
            }
        }
        found.each_arm(self.arms, &mut |found| {
            self.table.is_listed |= found.is_listed;
            self.table.push(self.file, found.leaves.iter().chain(self.of_path));
            if self.table.len() < self.most { Continue(()) } else { ControlFlow::Break(()) }
        })
    }
}
