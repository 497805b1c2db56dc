//! What sets of runs add up to, as a table.

use std::io;

use fathom_api::analysis::cost::{CostBasis, Spending};
use fathom_api::analysis::experiment::{Lost, Totals};
use fathom_api::analysis::words::{dollars, grouped, percent};
use fathom_api::trace::TokenBasis;

use crate::Terminal;
use crate::table::Column::{Name, Number};
use crate::table::{self, Cell, Column};

pub const COLUMNS: [Column; 8] = [
    Number("Runs"),
    Name("Lost"),
    Number("Score"),
    Name("95% interval"),
    Number("Mean time"),
    Number("Tokens"),
    Number("Cost"),
    Name("Recursed"),
];

pub fn cells(totals: &Totals) -> [Cell; 8] {
    let at_least = if totals.spending.token_basis == TokenBasis::Partial { "≥ " } else { "" };
    let interval = totals.score.and_then(|score| score.interval);
    [
        grouped(totals.runs as usize).into(),
        lost(totals.lost).into(),
        score(totals).into(),
        interval.map(|it| format!("{:.0} to {:.0}", it.low * 100.0, it.high * 100.0)).into(),
        totals.mean_seconds.map(|seconds| format!("{seconds:.1} s")).into(),
        totals.total_tokens.map(|tokens| format!("{at_least}{}", grouped(tokens as usize))).into(),
        cost(&totals.spending).into(),
        (totals.logged > 0).then(|| format!("{} of {}", totals.recursed, totals.logged)).into(),
    ]
}

/// "40.0% (ours; logged 0%)"
fn score(totals: &Totals) -> Option<String> {
    let remarks = [
        (totals.own_scored > 0)
            .then(|| if totals.own_scored == totals.scored { "ours" } else { "part ours" }.to_owned()),
        totals.logged_score.map(|logged| format!("logged {}", percent(logged))),
    ];
    let (mean, remarks) = (percent(totals.score?.mean), Vec::from_iter(remarks.into_iter().flatten()));
    Some(if remarks.is_empty() { mean } else { format!("{mean} ({})", remarks.join("; ")) })
}

pub fn list<'a>(
    terminal: &Terminal,
    heading: Column,
    rows: impl IntoIterator<Item = (String, &'a Totals)>,
) -> io::Result<()> {
    let row =
        |(name, totals): (String, &Totals)| Vec::from_iter([name.into()].into_iter().chain(cells(totals)));
    let rows: Vec<_> = rows.into_iter().map(row).collect();
    let (columns, droppable) = ([&[heading], &COLUMNS[..]].concat(), ["Recursed", "95% interval", "Cost"]);
    table::list_of_any_width(terminal, &columns, &droppable, &Vec::from_iter(rows.iter().map(Vec::as_slice)))
}

/// "2 to limits, 1 to outages"
pub fn lost(lost: Lost) -> Option<String> {
    let causes =
        [(lost.to_limits, "limits"), (lost.to_outages, "outages"), (lost.to_windows, "full windows")]
            .into_iter()
            .filter(|(count, _)| *count > 0);
    let causes =
        Vec::from_iter(causes.map(|(count, cause)| format!("{} to {cause}", grouped(count as usize))));
    (!causes.is_empty()).then(|| causes.join(", "))
}

pub fn cost(spending: &Spending) -> Option<String> {
    let at_least = if spending.cost_is_partial { "≥ " } else { "" };
    let estimate = if spending.cost_basis == CostBasis::Estimated { "est. " } else { "" };
    spending.dollars.map(|amount| format!("{estimate}{at_least}{}", dollars(amount)))
}
