//! `fathom failures`, and the tables that `fathom compare` shares with it.

use fathom_api::analysis::habits::{Count, HabitComparison, HabitRow, SubCallCounts};
use fathom_api::analysis::words::{grouped, p_value, whole_percent};
use fathom_api::trace::text::counted;
use fathom_api::{FailureRow, Failures, SplitColumn};
use serde_json::{Value, json};

use super::Shell;
use crate::table::Column::{Name, Number, Text};
use crate::table::{self, Cell};
use crate::terminal::Tone;
use crate::{Result, Terminal, describe};

const MOST_COLUMNS: usize = 8;

pub(super) fn run(shell: &Shell, query: &str) -> Result {
    let (failures, habits) = (shell.study.failures(query)?, shell.study.habits(query)?);
    let terminal = shell.terminal;
    if shell.json {
        let mut value = causes_json(&failures);
        value["habits"] = differing_json(&habits, ["wrong", "right"]);
        value["habit_comparison"] = json!(habits);
        return Ok(terminal.json(&value)?);
    }
    match (failures.scored, failures.wrong) {
        (0, _) => shell.nothing_found("No matching run has a score, so none is known to have failed.")?,
        (_, 0) => terminal.line("No matching run is scored wrong.")?,
        (_, wrong) => {
            print_causes(terminal, &format!("Why {} failed", counted(wrong as usize, "run")), &failures)?
        }
    }
    if !failures.also_seen.is_empty() {
        terminal.styled(&[
            (Tone::Strong, "\nAlso seen"),
            (Tone::Faint, "  in runs of which it is not the cause"),
        ])?;
        print_rows(terminal, "Code", &failures, failures.also_seen.iter())?;
    }
    if failures.wrong > 0 {
        print_habits(terminal, "What wrong runs do differently", ["Wrong", "Right"], &habits)?;
        terminal.styled(&[(
            Tone::Faint,
            "\nList a row's runs: fathom runs cause:CODE, cause:none or habit:NAME",
        )])?;
    }
    Ok(())
}

/// With each row's run ids, which the window does without.
pub(super) fn causes_json(failures: &Failures) -> Value {
    let with_runs = |row: &FailureRow| {
        let mut value = json!(row);
        value["runs"] = json!(row.runs);
        value
    };
    let mut value = json!(failures);
    value["causes"] = failures.causes.iter().map(with_runs).collect();
    value["also_seen"] = failures.also_seen.iter().map(with_runs).collect();
    value["unexplained"] = json!(failures.unexplained.runs);
    value["unexplained_counts"] = json!(failures.unexplained.counts);
    value
}

/// The habits that pass the test, with each side's share under its name.
pub(super) fn differing_json(habits: &HabitComparison, [first, second]: [&str; 2]) -> Value {
    let differing = habits.habits.iter().filter(|it| it.differs).filter_map(|it| Some((it, it.shares?)));
    let habit = |(it, [a, b]): (&HabitRow, [f64; 2])| json!({"name": it.name, "title": it.title, first: a, second: b, "p_value": it.p_value});
    differing.map(habit).collect()
}

pub(super) fn print_causes(terminal: &Terminal, title: &str, failures: &Failures) -> Result {
    let partly = (failures.partly_right > 0)
        .then(|| format!("{} partly right", grouped(failures.partly_right as usize)));
    let aside = format!("  {}", describe::dotted([partly, Some(failures.basis.clone())]));
    terminal.styled(&[(Tone::Strong, title), (Tone::Faint, aside.trim_end())])?;
    let rows = failures.causes.iter().chain([&failures.unexplained]).filter(|row| row.count > 0);
    print_rows(terminal, "Likeliest cause", failures, rows)
}

fn print_rows<'a>(
    terminal: &Terminal,
    heading: &str,
    failures: &Failures,
    rows: impl Iterator<Item = &'a FailureRow>,
) -> Result {
    let split = failures.splits.iter().position(|split| split.columns.len() <= MOST_COLUMNS);
    let parts: &[SplitColumn] = split.map_or(&[], |at| &failures.splits[at].columns);
    let mut columns = vec![Name(heading), Number("Runs"), Number("Confirmed")];
    columns.extend(parts.iter().map(|part| Number(&part.label)).chain([Text("Note")]));
    let cells = |row: &FailureRow| {
        let name = row.code.as_ref().map_or(row.title.clone().into(), |code| Cell::new(Tone::Accent, code));
        let mut cells = vec![name, Some(row.count).into(), Some(row.confirmed).filter(|it| *it > 0).into()];
        cells.extend(split.iter().flat_map(|at| &row.counts[*at]).map(|count| Some(count).into()));
        cells.push(Cell::new(Tone::Faint, &row.description));
        cells
    };
    let rows = Vec::from_iter(rows.map(cells));
    Ok(table::list_of_any_width(
        terminal,
        &columns,
        &["Note"],
        &Vec::from_iter(rows.iter().map(Vec::as_slice)),
    )?)
}

pub(super) fn print_habits(
    terminal: &Terminal,
    title: &str,
    [a, b]: [&str; 2],
    it: &HabitComparison,
) -> Result {
    terminal.styled(&[
        (Tone::Strong, &format!("\n{title}")),
        (Tone::Faint, "  between runs of the same sample"),
    ])?;
    let differing = it.habits.iter().filter(|row| row.differs).map(|row| {
        let [a, b] = [0, 1].map(|side| row.shares.map(|shares| whole_percent(shares[side])).into());
        [row.title.clone().into(), a, b, row.p_value.map(p_value).into(), Cell::new(Tone::Faint, &row.name)]
    });
    let columns = [Name("Habit"), Number(a), Number(b), Name("Corrected"), Name("Name")];
    table::list(terminal, columns, &["Name"], &Vec::from_iter(differing))?;
    terminal.line(&it.summary)?;

    let count = |Count { count, of }: Count| {
        Cell::from((of > 0).then(|| format!("{} of {}", grouped(count as usize), grouped(of as usize))))
    };
    let plain = it.habits.iter().filter(|row| row.is_always_shown).map(|row| {
        let [a, b] = row.counts.map(count);
        [row.title.clone().into(), a, b, Cell::new(Tone::Faint, &row.name)]
    });
    let calls = |title: &str, value: fn(SubCallCounts) -> String| {
        let [a, b] = it.sub_calls.map(|side| Cell::from(side.map(value)));
        [title.to_owned().into(), a, b, String::new().into()]
    };
    let mut plain = Vec::from_iter(plain);
    if it.sub_calls.iter().any(Option::is_some) {
        plain.push(calls("Sub-calls in a run, mean", |it| format!("{:.1}", it.mean)));
        plain.push(calls("Sub-calls in a run, median", |it| it.median.to_string()));
    }
    if !plain.is_empty() {
        terminal.line("")?;
    }
    Ok(table::list(terminal, [Name("Plain counts"), Number(a), Number(b), Name("Name")], &["Name"], &plain)?)
}
