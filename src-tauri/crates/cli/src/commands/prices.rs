//! `fathom prices`

use fathom_api::trace::Price;

use super::Shell;
use crate::Result;
use crate::arguments::Prices;
use crate::table::Column::{Name, Number, Text};
use crate::table::{self, Cell};
use crate::terminal::Tone;

pub(super) fn run(shell: &Shell, change: Option<&Prices>) -> Result {
    match change {
        Some(Prices::Set { model, input, output, cached_input, date }) => {
            shell.study.set_price(Price {
                model: model.clone(),
                date: date.clone().unwrap_or_default(),
                input: *input,
                cached_input: *cached_input,
                output: *output,
                note: None,
                edited: true,
            })?;
        }
        Some(Prices::Remove { model, date }) => shell.study.remove_price(model, date)?,
        None => {}
    }
    let prices = shell.study.prices()?;
    if shell.json {
        return Ok(shell.terminal.json(&prices)?);
    }
    let row = |price: Price| -> [Cell; 6] {
        let [input, cached, output] =
            [Some(price.input), price.cached_input, Some(price.output)].map(Cell::from);
        let note = price.note.or(price.edited.then(|| "Entered by you".into()));
        [price.model.into(), price.date.into(), input, cached, output, note.into()]
    };
    let columns =
        [Name("Model"), Name("Date"), Number("Input"), Number("Cached"), Number("Output"), Text("Note")];
    table::list(shell.terminal, columns, &["Note"], &Vec::from_iter(prices.into_iter().map(row)))?;
    Ok(shell.terminal.styled(&[(Tone::Faint, "\nUS dollars for a million tokens.")])?)
}
