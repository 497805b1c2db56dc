//! The fields of a shape with their first values, for a user who is to say what they mean.

use fathom_trace::text::one_line;
use fathom_trace::{Mapping, Role};

use super::sample::Sample;
use super::table::{Column, Kind, Table};
use crate::fields::is_secret;
use crate::leaves::{self, FILE, FOLDER, Lists, is_within};
use crate::mapped::steps::under_kind;

const SHOWN_VALUES: usize = 5;
const SHOWN_CHARS: usize = 120;

pub struct FieldPreview {
    pub path: String,
    pub is_of_a_step: bool,
    /// In the first records; for a step's field, the first that there are.
    pub values: Vec<Option<String>>,
}

/// The run's fields, and then those of its steps.
pub fn fields(samples: &[Sample], mapping: &Mapping) -> Vec<FieldPreview> {
    let runs = super::best(samples, mapping).table;
    let lists = mapping.paths(Role::Steps).iter().filter_map(|path| runs.get(path)).flat_map(Column::filled);
    let listed =
        lists.flat_map(|cell| crate::json::Json::new(&cell.text, &cell.text).items().map(|it| it.object()));
    let own = samples.iter().flat_map(Sample::objects).filter(|_| mapping.records_are_steps());
    let mut steps = Table::default();
    let is_read_by_roles = mapping.assigned().any(|(role, _)| role.is_of_a_step());
    for object in listed.chain(own).filter(|_| is_read_by_roles) {
        steps.push(0, under_kind(mapping, leaves::of_members(&object.0, "", Lists::Repeated)).iter());
    }
    let has_role = |column: &Column| {
        mapping.assigned().map(|(_, path)| path).chain(mapping.columns()).any(|it| it == column.path)
    };
    let is_shown = |column: &&Column| {
        let is_a_part =
            column.name.is_numbered || mapping.assigned().any(|(_, path)| is_within(&column.path, path));
        let is_of_the_path = [FILE, FOLDER].contains(&column.path.as_str()) && !runs.has_one_row_a_file();
        has_role(column)
            || !(is_a_part || is_of_the_path || column.is_mostly(&[Kind::Object]) || is_secret(&column.path))
    };
    let shown = |cell: &super::table::Cell| match cell.kind {
        Kind::Records => "a list of records".to_owned(),
        _ => one_line(cell.text.split(" …").next().unwrap_or_default(), SHOWN_CHARS),
    };
    let of_runs = runs.columns.iter().filter(is_shown).map(|column| FieldPreview {
        path: column.path.clone(),
        is_of_a_step: false,
        values: column.cells.iter().take(SHOWN_VALUES).map(|cell| cell.as_ref().map(shown)).collect(),
    });
    let of_steps = steps
        .columns
        .iter()
        .filter(is_shown)
        .filter(|column| runs.get(&column.path).is_none() || !mapping.records_are_steps());
    let of_steps = of_steps.map(|column| FieldPreview {
        path: column.path.clone(),
        is_of_a_step: true,
        values: column.filled().take(SHOWN_VALUES).map(|cell| Some(shown(cell))).collect(),
    });
    of_runs.chain(of_steps).collect()
}

/// Where the runs could be, each with how many records the sample has there.
pub fn run_places(samples: &[Sample]) -> Vec<(Vec<String>, usize)> {
    let counted = super::places::places(samples).into_iter().map(|place| {
        let table = Table::at(samples, &place);
        (place.run_paths().to_vec(), table.len(), table.is_listed || table.get(leaves::KEY).is_some())
    });
    counted.filter(|(.., is_several)| *is_several).map(|(paths, count, _)| (paths, count)).collect()
}
