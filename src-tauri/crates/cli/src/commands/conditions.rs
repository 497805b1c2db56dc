//! `fathom conditions`

use fathom_api::analysis::words::{p_value, signed_points};
use fathom_api::trace::text::counted;
use fathom_api::{ConditionChange, ConditionView, GroupView};

use super::Shell;
use crate::arguments::Conditions;
use crate::table::Column::Name;
use crate::table::{self, Cell};
use crate::terminal::Tone;
use crate::{Result, Terminal, totals};

/// The columns that a narrow screen loses first.
const DROPPABLE: [&str; 7] = ["Lost", "Recursed", "Cost", "Runs", "Tokens", "Mean time", "95% interval"];

pub(super) fn run(shell: &Shell, arguments: &Conditions) -> Result {
    if let Some(keys) = &arguments.by {
        shell.study.set_condition_keys(Some(&keys[..]).filter(|keys| *keys != ["auto"]))?;
    }
    for (settings, are_repeats) in [(&arguments.repeats, true), (&arguments.not_repeats, false)] {
        settings.iter().try_for_each(|setting| shell.ingest.set_repeats(setting, are_repeats))?;
    }
    for (condition, name) in &arguments.name {
        shell.study.name_condition(condition, Some(name))?;
    }
    for condition in &arguments.baseline {
        shell.study.set_baseline(Some(condition.as_str()).filter(|it| *it != "auto"))?;
    }
    let overview = shell.study.overview(&arguments.query.text())?;
    if shell.json {
        return Ok(shell.terminal.json(&overview)?);
    }
    if overview.groups.is_empty() {
        return shell.nothing_found("No run matches.");
    }
    overview.groups.iter().try_for_each(|group| print_group(shell.terminal, group))?;
    let keys: Vec<_> = overview.keys.iter().filter(|key| key.is_used).map(|key| key.name.as_str()).collect();
    let made_of = if keys.is_empty() { String::new() } else { format!("Made of: {}. ", keys.join(", ")) };
    let hint = format!("{made_of}Choose one in a query with condition:ID.");
    Ok(shell.terminal.styled(&[(Tone::Faint, &hint)])?)
}

fn print_group(terminal: &Terminal, group: &GroupView) -> Result {
    let constants = group.constants.iter().map(|it| it.text.clone());
    let facts = Vec::from_iter([counted(group.samples as usize, "sample")].into_iter().chain(constants));
    terminal.styled(&[(Tone::Strong, &group.title), (Tone::Faint, &format!("  {}", facts.join(" · ")))])?;

    let row = |view: &ConditionView| {
        let it = &view.condition;
        let needs_name = it.is_named || it.is_rerun || group.factors.is_empty();
        let mut cells = vec![Cell::new(Tone::Faint, &it.short_id), needs_name.then_some(&it.label).into()];
        cells.extend(it.values.iter().map(|value| Cell::from(Some(value.as_deref().unwrap_or("–")))));
        cells.extend(totals::cells(&view.totals));
        cells.push(view.change.as_ref().map(|it| &it.baseline_brief).into());
        cells.push(view.change.as_ref().map_or(String::new().into(), change));
        cells
    };
    let rows: Vec<_> = group.conditions.iter().map(row).collect();
    let factors = group.factors.iter().map(|factor| Name(&factor.title));
    let columns = [Name("ID"), Name("Name")].into_iter().chain(factors).chain(totals::COLUMNS);
    let columns: Vec<_> = columns.chain([Name("Baseline"), Name("Against it")]).collect();
    table::list_of_any_width(
        terminal,
        &columns,
        &DROPPABLE,
        &Vec::from_iter(rows.iter().map(Vec::as_slice)),
    )?;
    group.notes.iter().try_for_each(|note| terminal.styled(&[(Tone::Faint, note)]))?;
    Ok(terminal.line("")?)
}

fn change(it: &ConditionChange) -> Cell {
    let size = match it.difference {
        _ if it.broke + it.fixed > 0 => format!("{} broke, {} fixed", it.broke, it.fixed),
        Some(difference) => format!("{} points", signed_points(difference)),
        None => String::new(),
    };
    let text = size + &it.p_value.map_or(String::new(), |p| format!(", {}", p_value(p)));
    Cell::new(if it.is_significant { Tone::Strong } else { Tone::Plain }, text)
}
