//! `fathom compare`

use std::collections::BTreeMap;

use fathom_api::analysis::experiment::{Comparison, Shift, Side};
use fathom_api::analysis::words::some_of;
use fathom_api::trace::text::counted;
use fathom_api::{ComparisonReasons, FullComparison, Setbacks};
use serde_json::json;

use super::Shell;
use super::failures::{causes_json, differing_json, print_causes, print_habits};
use crate::table::Column::Text;
use crate::terminal::Tone;
use crate::{Result, Terminal, totals};

const MOST_LISTED: usize = 40;

pub(super) fn run(shell: &Shell, a: &str, b: &str) -> Result {
    let (full, reasons) = (shell.study.compare(a, b)?, shell.study.comparison_reasons(a, b)?);
    if shell.json {
        let mut value = json!(full);
        value["why_broke"] = causes_json(&reasons.broke.failures);
        value["why_fixed"] = causes_json(&reasons.fixed.failures);
        value["habits"] = differing_json(&reasons.habits, ["a", "b"]);
        value["habit_comparison"] = json!(reasons.habits);
        return Ok(shell.terminal.json(&value)?);
    }
    let (terminal, it) = (shell.terminal, &full.comparison);
    terminal.styled(&[(Tone::Strong, &it.headline)])?;
    terminal.line(&format!("{}\n", it.summary))?;
    totals::list(
        terminal,
        Text("Side"),
        [&it.a, &it.b].map(|Side { name, totals, .. }| (name.clone(), totals)),
    )?;
    if it.repeats.is_none() {
        print_changes(terminal, &full)?;
    }
    let notes = [&it.a, &it.b]
        .map(|side| side.totals.spending.token_notes.iter().map(|note| format!("{}: {note}", side.name)));
    for caveat in it.caveats.iter().cloned().chain(notes.into_iter().flatten()) {
        terminal.styled(&[(Tone::Marked, "Note: "), (Tone::Plain, &caveat)])?;
    }
    print_reasons(terminal, it, &reasons)?;
    if let Some(pair) =
        full.pairs.iter().find(|pair| matches!(pair.change, Some(Shift::Broke | Shift::Fixed)))
    {
        let hint = format!("\nSee where two runs part: fathom diff {} {}", pair.cell_a.run, pair.cell_b.run);
        terminal.styled(&[(Tone::Faint, &hint)])?;
    }
    Ok(())
}

fn print_changes(terminal: &Terminal, full: &FullComparison) -> Result {
    let it = &full.comparison;
    terminal.line("")?;
    let is_one_condition = full.pairs.windows(2).all(|two| two[0].condition == two[1].condition);
    for (title, tone, change) in [("Broke", Tone::Bad, Shift::Broke), ("Fixed", Tone::Good, Shift::Fixed)] {
        // Every dataset has a sample 0, so an id means little without its condition.
        let mut names: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for pair in full.pairs.iter().filter(|pair| pair.change == Some(change)) {
            let name = pair.sample.as_ref().unwrap_or(&pair.cell_b.run);
            names.entry(&pair.condition).or_default().push(name.clone());
        }
        let lists = names.iter().map(|(condition, names)| match some_of(names, MOST_LISTED) {
            list if is_one_condition => format!(": {list}"),
            list => format!("\n  {condition}: {list}"),
        });
        let count: usize = names.values().map(Vec::len).sum();
        if change == Shift::Broke
            && it.test.is_none()
            && it.scored_samples > 0
            && it.broke + it.both_right == 0
        {
            terminal.line("None could break, as none was right before.")?;
            continue;
        }
        terminal.styled(&[(tone, &format!("{title} {count}")), (Tone::Plain, &String::from_iter(lists))])?;
    }
    let unpaired = counted(it.unpaired_runs as usize, "unpaired run");
    Ok(terminal.line(&format!("Same {}, unscored {}, {unpaired}", it.same, it.unscored))?)
}

fn print_reasons(terminal: &Terminal, it: &Comparison, reasons: &ComparisonReasons) -> Result {
    for (side, Setbacks { pairs, note, failures }) in [(&it.b, &reasons.broke), (&it.a, &reasons.fixed)] {
        if failures.wrong > 0 {
            let unit = if it.scored_samples < it.scored_pairs() { "pair" } else { "sample" };
            let note = note.as_ref().map_or(String::new(), |note| format!(" ({note})"));
            let title = format!("\nWhy {} did worse on {}{note}", side.name, counted(*pairs as usize, unit));
            print_causes(terminal, &title, failures)?;
        }
    }
    if reasons.habits.habits.is_empty() {
        return Ok(());
    }
    print_habits(terminal, "What the sides do differently", [&it.a.name, &it.b.name], &reasons.habits)
}
