//! Any two queries, compared sample by sample.

use std::collections::BTreeSet;

use fathom_analysis::experiment::{Cell, Compared, Comparison, SamplePair, Shift};
use fathom_store::Texts;

use crate::experiment::query_for_runs;
use crate::{ComparedPage, ComparedRow, ComparedSide, FullComparison, Page, PairKind, Result, Study};

fn kind(pair: &SamplePair) -> PairKind {
    match pair.change {
        Some(Shift::Broke) => PairKind::Broke,
        Some(Shift::Fixed) => PairKind::Fixed,
        Some(Shift::Same) => PairKind::Same,
        None => PairKind::Unscored,
    }
}

impl Study {
    pub fn compare(&self, a: &str, b: &str) -> Result<FullComparison> {
        let sides = self.select([a, b])?;
        let Compared { comparison, pairs, unpaired } =
            sides[0].experiment.compare([&sides[0].trials(), &sides[1].trials()], [a, b]);
        Ok(FullComparison { comparison, pairs, unpaired: unpaired.iter().map(|it| it.id.clone()).collect() })
    }

    pub fn comparison(&self, a: &str, b: &str) -> Result<Comparison> {
        let sides = self.select([a, b])?;
        Ok(sides[0].experiment.comparison([&sides[0].trials(), &sides[1].trials()], [a, b]))
    }

    /// With no `only`, every pair: broke, fixed, same, then unscored.
    pub fn compared_pairs(
        &self,
        a: &str,
        b: &str,
        only: Option<PairKind>,
        page: Page,
    ) -> Result<ComparedPage> {
        let sides = self.select([a, b])?;
        let experiment = &sides[0].experiment;
        let (mut pairs, unpaired) = experiment.pairs([&sides[0].trials(), &sides[1].trials()]);
        let side = |cell: Cell, ids: &[String], conditions: &BTreeSet<usize>| -> Result<ComparedSide> {
            let number = self.number_of(&cell.run)?;
            let run = self.store.read(|reader| reader.summary(number, Texts::Clipped))?;
            let only =
                conditions.first().filter(|_| conditions.len() == 1).map(|at| &experiment.conditions[*at]);
            let label = only.map_or(format!("{} conditions", conditions.len()), |it| it.label.clone());
            Ok(ComparedSide {
                cell,
                run,
                label,
                colour: only.map(|it| it.colour),
                query: query_for_runs(ids),
            })
        };
        let (offset, limit) = (page.offset as usize, page.limit as usize);
        if only == Some(PairKind::Unpaired) {
            let rows = unpaired.iter().skip(offset).take(limit).map(|trial| {
                let own = Cell::of(&[trial])
                    .map(|cell| {
                        side(cell, std::slice::from_ref(&trial.id), &[experiment.condition_of(trial)].into())
                    })
                    .transpose()?;
                let (a, b) = if sides[0].contains(trial) { (own, None) } else { (None, own) };
                Ok(ComparedRow { sample: trial.sample_name(), a, b, change: None, basis: None })
            });
            return Ok(ComparedPage { total: unpaired.len() as u32, rows: rows.collect::<Result<_>>()? });
        }
        pairs.retain(|pair| only.is_none_or(|only| kind(pair) == only));
        pairs.sort_by_key(|pair| kind(pair) as u8);
        let total = pairs.len() as u32;
        let rows = pairs.into_iter().skip(offset).take(limit).map(|pair| {
            let (a, b) = (
                Some(side(pair.cell_a, &pair.a, &pair.conditions[0])?),
                Some(side(pair.cell_b, &pair.b, &pair.conditions[1])?),
            );
            Ok(ComparedRow { sample: pair.sample, a, b, change: pair.change, basis: Some(pair.basis) })
        });
        Ok(ComparedPage { total, rows: rows.collect::<Result<_>>()? })
    }
}
