//! `fathom label from-field`

use fathom_api::trace::text::counted;
use fathom_api::{FieldCode, FieldLabels, FieldLabelsRequest};

use super::Shell;
use crate::Result;
use crate::arguments::FromField;
use crate::table::Column::{Name, Number, Text};
use crate::table::{self, Cell};
use crate::terminal::Tone;

pub(super) fn run(shell: &Shell, given: &FromField) -> Result {
    if given.remove {
        return super::code::tell_change(shell, &shell.study.remove_field_labels(&given.field)?);
    }
    let (field, query) = (given.field.clone(), given.query.text());
    let request = FieldLabelsRequest { field, query, empty_means_no: given.empty_means_no };
    let report = if given.dry_run {
        shell.study.preview_field_labels(&request)?
    } else {
        shell.study.take_field_labels(&request)?
    };
    if shell.json {
        return Ok(shell.terminal.json(&report)?);
    }
    let row = |it: &FieldCode| -> [Cell; 4] {
        [
            Cell::new(Tone::Accent, it.code.name.clone()),
            Cell::new(Tone::Faint, if it.is_new { "new" } else { "existing" }),
            Some(it.runs).into(),
            it.values.join(" · ").into(),
        ]
    };
    let columns = [Name("Code"), Name("Kind"), Number("Runs"), Text("Values")];
    table::list(shell.terminal, columns, &[], &Vec::from_iter(report.codes.iter().map(row)))?;
    shell.terminal.line("")?;
    Ok(sentences(&report, given).iter().try_for_each(|line| shell.terminal.line(line))?)
}

fn sentences(it: &FieldLabels, given: &FromField) -> Vec<String> {
    let count = |count: u32, noun| counted(count as usize, noun);
    let empty = if given.empty_means_no {
        "counted as no"
    } else {
        "counted neither way. To count them as no, add --empty-means-no"
    };
    let outcome = if it.runs_changed == 0 {
        format!("{}.", it.summary)
    } else if given.dry_run {
        let (added, removed) = (count(it.labels_added, "label"), it.labels_removed);
        format!("Nothing was changed. This would add {added}, and take off {removed}.")
    } else {
        super::code::with_undo(&it.summary)
    };
    let lines = [
        (it.negative_runs > 0).then(|| {
            format!("{} with {}: counted as no.", count(it.negative_runs, "run"), it.negatives.join(" or "))
        }),
        (it.empty_runs > 0).then(|| format!("{} with no value: {empty}.", count(it.empty_runs, "run"))),
        Some(format!("The labels' author is “{}”.", it.author)),
        Some(outcome),
    ];
    lines.into_iter().flatten().collect()
}
