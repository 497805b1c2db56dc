//! `fathom correct`

use fathom_api::trace::Amendment;
use fathom_api::{CorrectionView, NewCorrection};

use super::Shell;
use crate::Result;
use crate::arguments::Correct;
use crate::table::Column::{Name, Text};
use crate::table::{self, Cell};
use crate::terminal::Tone;

pub(super) fn run(shell: &Shell, command: &Correct) -> Result {
    let (query, amendment) = match command {
        Correct::List => return list(shell),
        Correct::Undo { correction } => {
            return tell(shell, &shell.ingest.set_correction_undone(correction, true)?, true);
        }
        Correct::Setting { setting: (name, value), query } => {
            (query.text(), Amendment::Setting { name: name.clone(), value: Some(value.clone()) })
        }
        Correct::Pair { query, with, .. } => (query.text(), Amendment::Pair { with: with.clone() }),
        Correct::Join { query, with, .. } => (query.text(), Amendment::Join { row: with.clone() }),
        Correct::Score { field, query } => (query.text(), Amendment::Score { field: field.clone() }),
        Correct::Verdicts => (String::new(), Amendment::Verdicts),
        Correct::Scorer { scorer, dataset, in_figures } => {
            let scorer = Some(scorer.clone()).filter(|name| name != "auto");
            (String::new(), Amendment::Scorer { dataset: dataset.clone(), scorer, in_figures: *in_figures })
        }
    };
    tell(shell, &shell.ingest.correct(NewCorrection { query, amendment })?, false)
}

fn tell(shell: &Shell, correction: &CorrectionView, is_undone: bool) -> Result {
    if shell.json {
        return Ok(shell.terminal.json(correction)?);
    }
    if is_undone {
        return Ok(shell.terminal.line(&format!("Undone: {}", correction.summary))?);
    }
    let hint = format!(" To take it back: fathom correct undo {}", correction.id);
    Ok(shell.terminal.styled(&[(Tone::Plain, &correction.summary), (Tone::Faint, &hint)])?)
}

fn list(shell: &Shell) -> Result {
    let corrections = shell.ingest.corrections()?;
    if shell.json {
        return Ok(shell.terminal.json(&corrections)?);
    }
    if corrections.is_empty() {
        return shell.nothing_found("Nothing has been corrected.");
    }
    let rows: Vec<[Cell; 3]> =
        corrections.into_iter().map(|it| [it.id, it.created, it.summary].map(Cell::from)).collect();
    Ok(table::list(shell.terminal, [Name("Correction"), Name("Made"), Text("What")], &["Made"], &rows)?)
}
