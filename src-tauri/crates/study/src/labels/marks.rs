//! Marks on a run: reviewed, decisive step, wrong score, rejected flag and ruling.

use fathom_trace::{Mark, Remark, ScoreBasis};

use super::{Codes, after, has_step};
use crate::{Error, Result, Study};

impl Codes {
    /// With its code by the current name.
    pub fn renamed(&self, mut remark: Remark) -> Remark {
        if let Remark::FlagRejected { code } | Remark::Ruling { code, .. } = &mut remark {
            *code = self.current(code).to_owned();
        }
        remark
    }
}

impl Study {
    /// Saves a mark and no more. `Ingest::mark` also updates the scores that it changes.
    pub fn store_mark(
        &self,
        run: &str,
        mut remark: Remark,
        stands: bool,
        author: Option<&str>,
    ) -> Result<Mark> {
        let (loaded, codes, author) = (self.load(run)?, self.codes()?, self.author(author)?);
        let number =
            loaded.number.ok_or_else(|| Error::bad_input("A re-run can be reviewed once it has ended."))?;
        match &mut remark {
            Remark::FlagRejected { code } | Remark::Ruling { code, .. } => {
                *code = codes.0[codes.find(code)?].current.clone()
            }
            Remark::DecisiveStep { step, .. } if stands && !has_step(&loaded.run, step) => {
                return Err(Error::not_found(format!("This run has no step {step}.")));
            }
            Remark::ScoreIsWrong { is_right } if stands => {
                let none = || Error::bad_input("This run has no score to mark as wrong.");
                let is_full = loaded.summary.score.ok_or_else(none)? >= 1.0;
                // A second reviewer's mark agrees with the first's.
                *is_right = Some(is_full == (loaded.summary.score_basis == Some(ScoreBasis::Verdict)));
            }
            _ => {}
        }
        // An earlier one may be under another of the run's ids, or a former name of the code. A ruling is everyone's.
        let is_replaced = |old: &Mark| {
            let said = codes.renamed(old.remark.clone());
            (std::mem::discriminant(&said), said.code()) == (std::mem::discriminant(&remark), remark.code())
                && (old.author == author || matches!(said, Remark::Ruling { .. }))
        };
        let mut marks = self.store.read(|reader| reader.marks_of(number))?;
        marks.retain(is_replaced);
        let changed = after(marks.iter().map(|old| old.changed.as_str()).max().unwrap_or_default());
        marks.iter_mut().for_each(|old| (old.removed, old.changed) = (true, changed.clone()));
        let mark = Mark { run: loaded.summary.id.clone(), author, remark, removed: !stands, changed };
        marks.push(mark.clone());
        self.store.edits()?.put(&[], &marks)?;
        Ok(mark)
    }
}
