//! Why runs failed: wrong runs by their likeliest cause and their condition.

use fathom_analysis::words::grouped;
use fathom_report::{Bar, Chart, Figure, Series, Table, Unit, Value};
use fathom_study::experiment::within;
use fathom_study::{Error, FailureRow, Failures, Result, SplitColumn};
use fathom_trace::text::counted;

use super::{Plot, axis};

const MOST_SERIES: usize = 6;
/// Rarer causes share one group of bars. The data list them all.
const MOST_CAUSES: usize = 7;

pub(super) fn plot(failures: &Failures) -> Result<Plot> {
    if failures.wrong == 0 {
        return Err(Error::not_found("No run is scored wrong, so there are no failures to draw."));
    }
    let split = failures.splits.iter().position(|split| split.columns.len() <= MOST_SERIES);
    let (scored, wrong) = (failures.scored, failures.wrong);
    let all =
        [SplitColumn { label: "All runs".into(), colour: Some(4), query: String::new(), scored, wrong }];
    let columns = split.map_or(&all[..], |at| &failures.splits[at].columns);
    let count = |row: &FailureRow, column: usize| split.map_or(row.count, |at| row.counts[at][column]);

    let named = if failures.causes.len() > MOST_CAUSES + 1 { MOST_CAUSES } else { failures.causes.len() };
    let (common, rare) = failures.causes.split_at(named);
    let unexplained = std::slice::from_ref(&failures.unexplained);
    let groups =
        common.chunks(1).chain([rare, unexplained]).filter(|rows| rows.iter().any(|row| row.count > 0));
    let (mut names, mut bars, mut queries) = (Vec::new(), Vec::new(), Vec::new());
    for (group, rows) in groups.enumerate() {
        names.push(vec![if let [row] = rows {
            row.title.clone()
        } else {
            counted(rows.len(), "other cause")
        }]);
        let filters = rows.iter().map(|row| format!("cause:{}", row.code.as_deref().unwrap_or("none")));
        let filter = Vec::from_iter(filters).join(" OR ");
        for (series, column) in columns.iter().enumerate() {
            let value = Some(rows.iter().map(|row| f64::from(count(row, series))).sum());
            bars.push(Bar { group, series, value, interval: None, lower_part: None, at_least: false });
            queries.push(within(&column.query, &filter));
        }
    }
    let colours = Option::<Vec<_>>::from_iter(columns.iter().map(|column| column.colour));
    let colours =
        colours.filter(|all| all.iter().enumerate().all(|(at, colour)| !all[..at].contains(colour)));
    let series = columns.iter().enumerate().map(|(at, column)| Series {
        name: format!(
            "{} ({} of {} wrong)",
            column.label,
            grouped(column.wrong as usize),
            grouped(column.scored as usize)
        ),
        colour: colours.as_ref().map_or(at as u32 + 1, |all| all[at]),
    });
    let chart = Chart::Bars {
        axis: axis("Wrong runs", Unit::Count),
        groups: names,
        series: series.collect(),
        bars,
        parts: None,
    };

    let rows = failures.causes.iter().chain(unexplained).flat_map(|row| {
        columns.iter().enumerate().map(move |(at, column)| {
            let names = [row.code.as_deref(), Some(&row.title), Some(&column.label)].map(Value::from);
            names.into_iter().chain([count(row, at), column.wrong, column.scored].map(Value::from)).collect()
        })
    });
    let headings =
        ["cause", "title", "condition", "runs", "wrong_runs", "scored_runs"].map(Into::into).into();
    let title = format!("Why {} failed", counted(wrong as usize, "run"));
    let figure = Figure { title, notes: notes(failures), chart };
    Ok(Plot { figure, data: Table { columns: headings, rows: rows.collect() }, queries })
}

fn notes(failures: &Failures) -> Vec<String> {
    let without_steps = grouped(failures.without_steps as usize);
    let notes = [
        Some("Each wrong run counts once, under its likeliest cause.".into()),
        (failures.partly_right > 0).then(|| {
            format!("Partly right, and counted as wrong: {}.", grouped(failures.partly_right as usize))
        }),
        (!failures.basis.is_empty()).then(|| format!("{}.", failures.basis)),
        (failures.without_steps > 0)
            .then(|| format!("No steps were logged for {without_steps} of the unexplained.")),
    ];
    notes.into_iter().flatten().collect()
}
