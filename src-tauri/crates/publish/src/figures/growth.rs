//! Input per call and history size, step by step.

use std::collections::BTreeSet;

use fathom_analysis::experiment::{Experiment, Trials};
use fathom_analysis::words::grouped;
use fathom_report::{Chart, Figure, Line, Series, Table, Unit};
use fathom_study::{Error, Result, StepInput};

use super::{Plot, axis};
use crate::{FigureKind, Publisher};

const MOST_RUNS: usize = 6;
/// The palette's colours beyond those of the depths.
const EXTRA_COLOURS: std::ops::RangeFrom<u32> = 5..;

impl Publisher {
    pub(super) fn growth(&self, kind: FigureKind, experiment: &Experiment, trials: &Trials) -> Result<Plot> {
        let mut logged: Vec<_> = trials.iter().filter(|trial| trial.has_steps).collect();
        let mut notes = Vec::new();
        if logged.len() > MOST_RUNS {
            notes.push(format!("The {MOST_RUNS} slowest of {} logged runs.", grouped(logged.len())));
            logged.sort_by(|a, b| b.seconds.unwrap_or_default().total_cmp(&a.seconds.unwrap_or_default()));
            logged.truncate(MOST_RUNS);
        }
        logged.sort_by_key(|trial| experiment.condition_of(trial));
        let is_tokens = kind == FigureKind::Growth;
        let (mut lines, mut rows, mut queries, mut colours) =
            (Vec::new(), Vec::new(), Vec::new(), BTreeSet::new());
        for trial in logged {
            let steps = self.study.step_inputs(&self.study.load_number(trial.number)?)?;
            let value = |step: &StepInput| if is_tokens { step.input_tokens } else { step.history_chars };
            let points: Vec<_> =
                steps.iter().filter_map(|it| Some((f64::from(it.step), value(it)? as f64))).collect();
            if points.is_empty() {
                continue;
            }
            let condition = &experiment.conditions[experiment.condition_of(trial)];
            let colour =
                [condition.colour].into_iter().chain(EXTRA_COLOURS).find(|colour| colours.insert(*colour));
            let series = Series {
                name: format!("{} · {:.8}", condition.label, trial.id),
                colour: colour.unwrap_or(0),
            };
            let dashed = is_tokens && steps.iter().any(|step| step.is_estimate);
            lines.push(Line { series, dashed, points, intervals: Vec::new() });
            queries.push(format!("run:{}", trial.id));
            rows.extend(steps.into_iter().map(|it| {
                let names = [&trial.id, &condition.id].map(|name| name.clone().into());
                let input = [it.step.into(), it.input_tokens.into(), it.is_estimate.to_string().into()];
                names
                    .into_iter()
                    .chain(input)
                    .chain([it.output_tokens.into(), it.history_chars.into()])
                    .collect()
            }));
        }
        if lines.is_empty() {
            return Err(Error::not_found("None of these runs has a log of what was sent at each step."));
        }
        if lines.iter().any(|line| line.dashed) {
            notes.push("Dashed: tokens were not logged, and are estimated as characters ÷ 4.".into());
        }
        let (title, y) = match is_tokens {
            true => ("Input per call", "Input tokens of the root model"),
            false => ("History size", "Characters sent to the root model"),
        };
        let chart = Chart::Lines { x: axis("Step", Unit::Ordinal), y: axis(y, Unit::Count), lines };
        let columns =
            ["run", "condition", "step", "input_tokens", "is_estimate", "output_tokens", "history_chars"];
        let data = Table { columns: columns.map(Into::into).into(), rows };
        Ok(Plot { figure: Figure { title: title.into(), notes, chart }, data, queries })
    }
}
