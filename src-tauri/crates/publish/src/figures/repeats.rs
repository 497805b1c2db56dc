//! The spread of scores, and what more attempts would gain.

use fathom_analysis::experiment::{Experiment, by_sample};
use fathom_analysis::stats;
use fathom_report::{Chart, Figure, Line, Series, Strip, Unit};
use fathom_study::{Error, Result};
use fathom_trace::ScoreBasis;

use super::{Layout, Plot, axis, bounds, range};

pub(super) fn spread(layout: &Layout) -> Plot {
    let scored =
        layout.slots.iter().filter_map(|slot| Some((slot, layout.experiment.totals(&slot.trials).score?)));
    let scored: Vec<_> = scored.collect();
    let strips = scored.iter().map(|(slot, score)| Strip {
        group: slot.group,
        series: slot.series,
        values: slot.trials.iter().filter_map(|trial| trial.score).collect(),
        mean: score.mean,
        interval: range(score.interval),
    });
    let rows = layout.slots.iter().flat_map(|slot| {
        let runs = slot.trials.iter().filter(|trial| trial.score.is_some());
        runs.map(move |trial| {
            (
                slot,
                vec![
                    trial.sample_name().into(),
                    trial.id.clone().into(),
                    trial.score.into(),
                    trial.scoring.basis.map(ScoreBasis::name).into(),
                ],
            )
        })
    });
    let note =
        "A dot is a run. The mean's 95% interval is over samples, or over the repeats of a lone sample.";
    let (groups, series) = (layout.groups.clone(), layout.series.clone());
    let chart =
        Chart::Strips { axis: axis("Score (%)", Unit::Percent), groups, series, strips: strips.collect() };
    Plot {
        figure: Figure {
            title: "Spread of scores".into(),
            notes: [vec![note.into()], layout.scoring_notes()].concat(),
            chart,
        },
        data: layout.table(&["sample", "run", "score", "score_basis"], rows),
        queries: scored.iter().map(|(slot, _)| layout.query(slot)).collect(),
    }
}

pub(super) fn pass_at_k(layout: &Layout) -> Result<Plot> {
    let curves = layout.slots.iter().filter_map(|slot| {
        let attempts: Vec<_> = by_sample(&slot.trials).map(Experiment::attempts).collect();
        Some((slot, stats::repeats(&attempts, 0.0)?.by_k))
    });
    let curves: Vec<_> = curves.collect();
    let Some((first, _)) = curves.first() else {
        return Err(Error::not_found(
            "pass@k needs repeats, and no condition here has two scored runs of a sample.",
        ));
    };
    let is_one_group = curves.iter().all(|(slot, _)| slot.group == first.group);
    let lines = curves.iter().map(|(slot, curve)| {
        let condition = &layout.experiment.conditions[slot.condition];
        let name = if is_one_group { &condition.label } else { &condition.title };
        Line {
            series: Series { name: name.clone(), colour: condition.colour },
            dashed: (slot.group - first.group) % 2 == 1,
            points: curve.iter().map(|at| (f64::from(at.k), at.pass)).collect(),
            intervals: curve.iter().map(|at| range(at.pass_interval)).collect(),
        }
    });
    let rows = curves.iter().flat_map(|(slot, curve)| {
        curve.iter().map(|at| {
            let [low, high] = bounds(at.pass_interval);
            (
                *slot,
                vec![
                    at.k.into(),
                    at.samples.into(),
                    at.pass.into(),
                    low,
                    high,
                    at.best.into(),
                    slot.own_scored(),
                ],
            )
        })
    });
    let note = "The chance that at least one of k attempts is right (unbiased estimate), with 95% intervals over samples.";
    let (x, y) = (axis("Attempts (k)", Unit::Ordinal), axis("pass@k (%)", Unit::Percent));
    let (notes, chart) =
        ([vec![note.into()], layout.scoring_notes()].concat(), Chart::Lines { x, y, lines: lines.collect() });
    Ok(Plot {
        figure: Figure { title: "pass@k".into(), notes, chart },
        data: layout.table(
            &["k", "samples", "pass_at_k", "low_95", "high_95", "best_of_k", "scored_by_fathom"],
            rows,
        ),
        queries: curves.iter().map(|(slot, _)| layout.query(slot)).collect(),
    })
}
