//! `fathom pairs`

use fathom_api::trace::{PairBasis, RunSummary};
use fathom_api::{Change, Page, Pair};

use super::Shell;
use crate::table::Column::{Name, Text};
use crate::table::{self, Cell};
use crate::terminal::Tone;
use crate::{Result, arguments, describe};

const MOST_LISTED: u32 = 1000;

pub(super) fn run(shell: &Shell, query: &str, change: Option<arguments::Change>) -> Result {
    let change = change.map(|change| match change {
        arguments::Change::Broke => Change::Broke,
        arguments::Change::Fixed => Change::Fixed,
        arguments::Change::Same => Change::Same,
        arguments::Change::Unscored => Change::Unscored,
    });
    if shell.json {
        return Ok(shell.terminal.json(&shell.study.pairs(query, change, Page::ALL)?)?);
    }
    let page = shell.study.pairs(query, change, Page { offset: 0, limit: MOST_LISTED })?;
    if page.pairs.is_empty() {
        return shell.nothing_found("No pair matches. A pair is one sample, run at two depths.");
    }
    let columns = [
        Name("Change"),
        Text("Dataset"),
        Text("Sample"),
        Text("Model"),
        Name("Depths"),
        Name("Lower"),
        Name("Score"),
        Name("Higher"),
        Name("Score"),
        Name("Logs"),
        Name("Pairing"),
    ];
    table::list(
        shell.terminal,
        columns,
        &["Model", "Score", "Dataset", "Logs"],
        &page.pairs.iter().map(row).collect::<Vec<_>>(),
    )?;
    let (broke, fixed, same, unscored) = (page.broke, page.fixed, page.same, page.unscored);
    let mut counts =
        format!("\nAt the higher depth: {broke} broke, {fixed} fixed, {same} same, {unscored} unscored.");
    if page.total > page.pairs.len() as u64 {
        counts += &format!(" The first {} are listed; --json gives them all.", page.pairs.len());
    }
    shell.terminal.line(&counts)?;
    let Pair { a, b, .. } = &page.pairs[0];
    Ok(shell
        .terminal
        .styled(&[(Tone::Faint, &format!("See where two runs part: fathom diff {} {}", a.id, b.id))])?)
}

fn row(pair: &Pair) -> [Cell; 11] {
    let Pair { a, b, .. } = pair;
    let depth = |run: &RunSummary| run.depth.map_or("?".to_owned(), |depth| depth.to_string());
    let logs = match (a.step_count > 0, b.step_count > 0) {
        (true, true) => "both",
        (false, false) => "none",
        _ => "one",
    };
    [
        match pair.change {
            Change::Broke => Cell::new(Tone::Bad, "broke"),
            Change::Fixed => Cell::new(Tone::Good, "fixed"),
            Change::Same => Cell::new(Tone::Plain, "same"),
            Change::Unscored => Cell::new(Tone::Faint, "unscored"),
        },
        a.dataset.as_ref().or(b.dataset.as_ref()).into(),
        a.sample.as_ref().or(b.sample.as_ref()).into(),
        a.model.as_ref().or(b.model.as_ref()).into(),
        format!("{} → {}", depth(a), depth(b)).into(),
        a.id.clone().into(),
        describe::score(a),
        b.id.clone().into(),
        describe::score(b),
        logs.to_owned().into(),
        (pair.basis == PairBasis::Probable).then_some("probable").into(),
    ]
}
