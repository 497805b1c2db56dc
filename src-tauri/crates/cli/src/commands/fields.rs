//! `fathom fields`

use fathom_api::FieldView;

use super::Shell;
use crate::Result;
use crate::table::Column::{Name, Number, Text};
use crate::table::{self, Cell};
use crate::terminal::Tone;

pub(super) fn run(shell: &Shell, query: &str) -> Result {
    let fields = shell.study.fields(query)?;
    if shell.json {
        return Ok(shell.terminal.json(&fields)?);
    }
    if fields.is_empty() {
        return shell.nothing_found("No run that matches has a field or a setting.");
    }
    let row = |field: &FieldView| -> [Cell; 5] {
        let kind = match field {
            FieldView { is_setting: true, .. } => "setting",
            FieldView { score_mean: Some(_), .. } => "0 to 1",
            FieldView { is_numeric: true, .. } => "number",
            _ => "text",
        };
        [
            if field.is_setting { &field.name } else { &field.filter }.clone().into(),
            Cell::new(Tone::Faint, kind),
            Some(field.runs).into(),
            format!("{}{}", field.value_count, if field.has_more_values { "+" } else { "" }).into(),
            field.examples.join(" · ").into(),
        ]
    };
    let columns = [Name("Name"), Name("Kind"), Number("Runs"), Number("Values"), Text("Commonest")];
    table::list(shell.terminal, columns, &[], &Vec::from_iter(fields.iter().map(row)))?;
    let hint = "\nFilter: NAME:VALUE. Split: fathom conditions --by NAME. Score: fathom correct score NAME.\nTake as labels: fathom label from-field NAME.";
    Ok(shell.terminal.styled(&[(Tone::Faint, hint)])?)
}
