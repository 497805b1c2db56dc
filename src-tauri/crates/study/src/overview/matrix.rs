//! A group's samples by its conditions, a page of samples at a time.

use std::collections::BTreeSet;

use fathom_analysis::experiment::{Cell, Standing, Trials, by_sample};

use crate::experiment::{Selection, query_for_runs};
use crate::{CellsRequest, Columns, MatrixCell, MatrixColumn, MatrixPage, Result, Study};

impl Study {
    pub fn cells(&self, request: &CellsRequest) -> Result<MatrixPage> {
        let [selection, marked] =
            self.select([&request.query, request.highlight.as_deref().unwrap_or_default()])?;
        let (experiment, mut trials) = (&selection.experiment, selection.trials());
        trials.retain(|trial| {
            experiment.conditions[experiment.condition_of(trial)].group == request.group as usize
        });
        let rows: BTreeSet<_> = trials.iter().map(|trial| experiment.condition_of(trial)).collect();
        let marked = request.highlight.as_ref().map(|_| &*marked);
        let is_marked =
            |sample: &Trials| marked.is_some_and(|it| sample.iter().any(|trial| it.contains(trial)));
        let column = |sample: &Trials| column(&selection, marked, &rows, sample);
        let is_wanted = |sample: &&Trials| match request.only {
            None => true,
            Some(Columns::Highlighted) => is_marked(sample),
            Some(Columns::Changed) => column(sample).cells.iter().flatten().any(|it| it.is_changed),
            Some(Columns::Missed) => column(sample)
                .cells
                .iter()
                .flatten()
                .any(|it| matches!(it.cell.standing, Standing::Wrong | Standing::Tied)),
        };
        let samples: Vec<_> = by_sample(&trials).filter(is_wanted).collect();
        let page = samples.iter().skip(request.page.offset as usize).take(request.page.limit as usize);
        Ok(MatrixPage {
            total: samples.len() as u32,
            columns: page.map(|sample| column(sample)).collect(),
            first_highlighted: samples.iter().position(|sample| is_marked(sample)).map(|at| at as u32),
        })
    }
}

fn column(
    selection: &Selection,
    marked: Option<&Selection>,
    rows: &BTreeSet<usize>,
    sample: &Trials,
) -> MatrixColumn {
    let experiment = &selection.experiment;
    let conditions = experiment.by_condition(sample);
    let cell = |row: &usize| {
        let trials = conditions.get(row)?;
        let cell = Cell::of(trials)?;
        let baseline = experiment.conditions[*row].baseline.and_then(|at| Cell::of(conditions.get(&at)?));
        let scores = baseline.as_ref().and_then(|baseline| baseline.score).zip(cell.score);
        Some(MatrixCell {
            change: baseline.as_ref().and_then(|baseline| baseline.shift_to(&cell)),
            is_changed: scores.is_some_and(|(before, after)| (before - after).abs() > 1e-9),
            is_highlighted: marked.is_some_and(|marked| trials.iter().any(|trial| marked.contains(trial))),
            query: query_for_runs(trials.iter().map(|trial| &trial.id)),
            cell,
            baseline,
        })
    };
    MatrixColumn {
        sample: sample.iter().find_map(|trial| trial.sample_name()),
        cells: rows.iter().map(cell).collect(),
    }
}
