//! Gathers what the story of a whole experiment is made from.

use std::collections::BTreeSet;

use fathom_story::draft::{Cause, CauseCount, ExperimentInput, FailuresInput, RunInput};
use fathom_study::experiment::within;
use fathom_study::{Error, FailureRow, Result};
use fathom_trace::settings::{MODEL, SCRIPTED};

use super::gather::told_as;
use crate::{FigureKind, Publisher};

const MOST_EXAMPLES: usize = 3;
/// Of the findings that compare conditions, and again of those that cast doubt on the scores.
const MOST_FINDINGS: usize = 2;
const COMPARING: [&str; 2] = ["gap", "not-significant"];
/// The causes tell of the first, and the second is not about scores.
const LEFT_OUT: [&str; 2] = ["forced-answers", "outlier"];

impl Publisher {
    pub(super) fn experiment_input(&self, typed: &str) -> Result<ExperimentInput> {
        // People re-run failures, so re-runs would skew every count.
        let originals = within(typed, "-is:rerun");
        let [all, kept] = self.study.select([typed, &originals])?.map(|it| it.trials().len());
        let query = match (all, kept) {
            (0, _) => return Err(Error::not_found("No run matches, so there is no story to tell.")),
            (_, 0) => typed,
            _ if kept == all => typed,
            _ => &originals,
        };
        let (overview, [selection]) = (self.study.overview(query)?, self.study.select([query])?);
        let (experiment, trials) = (&selection.experiment, selection.trials());
        let conditions =
            Vec::from_iter(overview.groups.iter().flat_map(|it| &it.conditions).map(|it| &it.condition));
        let varies = |name: &str| conditions.iter().any(|it| it.value(name) != conditions[0].value(name));
        let factors = overview.groups.iter().flat_map(|it| &it.factors).map(|it| it.name.as_str());
        let factors =
            BTreeSet::from_iter(factors.chain([MODEL]).filter(|name| *name != MODEL || varies(name)));
        let findings = self.study.findings(query)?;
        let told = |compares: bool| {
            let places = (0..).zip(&findings).filter(|(_, it)| {
                COMPARING.contains(&it.kind.as_str()) == compares && !LEFT_OUT.contains(&it.kind.as_str())
            });
            places
                .take(MOST_FINDINGS)
                .map(|(place, _)| self.finding_input(query, place))
                .collect::<Result<_>>()
        };
        let (plot, scoring) = self.plot_and_scoring(FigureKind::Score, query)?;
        let example = trials.iter().find(|it| it.has_steps).or(trials.first());
        Ok(ExperimentInput {
            query: query.into(),
            leaves_out_reruns: query != typed,
            runs: overview.runs,
            samples: overview.samples,
            conditions: conditions.len() as u32,
            factors: factors.into_iter().map(String::from).collect(),
            mixes_datasets: varies(fathom_trace::settings::DATASET),
            has_steps: trials.iter().any(|it| it.has_steps),
            is_scripted: trials
                .iter()
                .any(|it| it.is_demo || experiment.settings_of(it).get(SCRIPTED).is_some()),
            example: example.map(|it| self.input(&it.id)).transpose()?,
            score_figure: plot.figure,
            scoring,
            comparisons: told(true)?,
            cautions: told(false)?,
            failures: self.failures_input(query)?,
        })
    }

    fn failures_input(&self, query: &str) -> Result<FailuresInput> {
        let failures = self.study.failures(query)?;
        let count = |(place, row): (usize, &FailureRow)| -> Result<_> {
            let example: Option<RunInput> =
                row.runs.first().filter(|_| place < MOST_EXAMPLES).map(|run| self.input(run)).transpose()?;
            let cause = Cause::of_code(
                told_as(row.code.as_deref().unwrap_or_default(), &row.title),
                &row.title,
                &row.description,
            );
            Ok(CauseCount { cause, count: row.count, example })
        };
        let figure = (!failures.causes.is_empty()).then(|| self.plot(FigureKind::Failures, query));
        Ok(FailuresInput {
            scored: failures.scored,
            wrong: failures.wrong,
            confirmed: failures.confirmed,
            unexplained: failures.unexplained.count,
            without_steps: failures.without_steps,
            causes: failures.causes.iter().enumerate().map(count).collect::<Result<_>>()?,
            figure: figure.transpose()?.map(|plot| plot.figure),
        })
    }
}
