//! Marks on a run: reviewed, a code is absent, decisive step, wrong score, rejected flag and ruling.

use fathom_store::{CodeLists, CodebookWrite};
use fathom_trace::{LabelOrigin, Mark, Remark, ScoreBasis};

use super::{Codes, after, has_step};
use crate::{Error, Result, Study};

impl Codes {
    /// With its code by the current name.
    pub fn renamed(&self, mut remark: Remark) -> Remark {
        if let Some(code) = remark.code_mut() {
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
        if let Some(code) = remark.code_mut() {
            *code = codes.0[codes.find(code)?].current.clone();
        }
        let (mut code_lists, mut codebook) = (CodeLists::new(), None);
        match &mut remark {
            Remark::Reviewed => codebook = Some(codes.record_in_use(&mut code_lists)),
            Remark::Absent { code, .. } => {
                codebook = Some(codes.record(&mut code_lists, |it| it.current == *code))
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
        // Reviews with other codebooks stay, and they are taken back one at a time.
        if remark == Remark::Reviewed {
            codebook = marks.last().filter(|_| !stands).map_or(codebook, |latest| latest.codebook.clone());
            marks.retain(|old| old.codebook == codebook);
        }
        let changed = after(marks.iter().map(|old| old.changed.as_str()).max().unwrap_or_default());
        marks.iter_mut().for_each(|old| (old.removed, old.changed) = (true, changed.clone()));
        let mark =
            Mark { run: loaded.summary.id.clone(), author, remark, removed: !stands, changed, codebook };
        marks.push(mark.clone());
        let write = CodebookWrite { marks, code_lists, ..CodebookWrite::default() };
        self.store.edits()?.change_codebook(|| Ok::<_, Error>(write))?;
        Ok(mark)
    }

    /// What it takes to say that a run lacks a code: a ruling where a label or a ruling has spoken, or else a "no".
    pub fn absence(&self, run: &str, code: &str) -> Result<Remark> {
        let (number, codes) = (self.load(run)?.number.unwrap_or(-1), self.codes()?);
        let code = codes.0[codes.find(code)?].current.clone();
        let (labels, marks) =
            self.store.read(|reader| Ok((reader.labels_of(number)?, reader.marks_of(number)?)))?;
        let rulings = marks.iter().filter(|it| matches!(it.remark, Remark::Ruling { .. }));
        let mut said =
            labels.iter().map(|it| it.code.as_str()).chain(rulings.filter_map(|it| it.remark.code()));
        Ok(match said.any(|it| codes.current(it) == code) {
            true => Remark::Ruling { code, applies: false },
            false => Remark::Absent { code, origin: LabelOrigin::Review },
        })
    }
}
