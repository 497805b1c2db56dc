//! Score, time, tokens and cost by condition.

use fathom_analysis::cost::CostBasis;
use fathom_analysis::experiment::Totals;
use fathom_analysis::stats::Spread;
use fathom_analysis::words::grouped;
use fathom_report::{Axis, Bar, Chart, Figure, Point, Unit, Value};
use fathom_trace::text::counted;

use super::{Layout, Plot, Slot, axis, bounds, range};

/// What a bar chart shows of each condition.
struct Measure {
    title: &'static str,
    axis: Axis,
    /// The name of the mean's column.
    column: &'static str,
    spread: fn(&Totals) -> Option<Spread>,
    is_at_least: fn(&Totals) -> bool,
    more_columns: &'static [&'static str],
    more_values: fn(&Totals) -> Vec<Value>,
}

impl Layout<'_> {
    fn totals(&self) -> Vec<Totals> {
        let totals = |slot: &Slot| match self.is_rescaled {
            true => self.experiment.totals(&slot.trials),
            false => self.selection.totals()[&slot.condition].clone(),
        };
        self.slots.iter().map(totals).collect()
    }

    fn spending_notes(&self, of_cost: bool) -> Vec<String> {
        let spending = self.experiment.spending(self.trials).0;
        [spending.token_notes, if of_cost { spending.cost_notes } else { Vec::new() }].concat()
    }
}

pub(super) fn score(layout: &Layout) -> Plot {
    let measure = Measure {
        title: "Score by condition",
        axis: axis("Score (%)", Unit::Percent),
        column: "mean_score",
        spread: |totals| totals.score,
        is_at_least: |_| false,
        more_columns: &[
            "scored_runs",
            "scored_by_fathom",
            "lost_to_limits",
            "lost_to_outages",
            "lost_to_windows",
            "scored_by_verdict",
            "mean_logged_score",
        ],
        more_values: |it| {
            let lost = it.lost;
            let counts =
                [it.scored, it.own_scored, lost.to_limits, lost.to_outages, lost.to_windows, it.verdicts];
            counts.into_iter().map(Into::into).chain([it.logged_score.into()]).collect()
        },
    };
    bars(layout, measure, &layout.totals(), layout.scoring_notes())
}

pub(super) fn time(layout: &Layout) -> Plot {
    let measure = Measure {
        title: "Time by condition",
        axis: axis("Seconds per run", Unit::Seconds),
        column: "mean_seconds",
        spread: |totals| totals.seconds,
        is_at_least: |_| false,
        more_columns: &[],
        more_values: |_| Vec::new(),
    };
    bars(layout, measure, &layout.totals(), Vec::new())
}

pub(super) fn tokens(layout: &Layout) -> Plot {
    let measure = Measure {
        title: "Tokens by condition",
        axis: axis("Tokens per run", Unit::Count),
        column: "mean_tokens",
        spread: |totals| totals.tokens,
        is_at_least: omits_calls,
        more_columns: &["total_input_tokens", "total_output_tokens", "total_tokens"],
        more_values: |it| {
            [it.spending.input_tokens, it.spending.output_tokens, it.total_tokens].map(Into::into).into()
        },
    };
    let totals = layout.totals();
    let mut plot = bars(layout, measure, &totals, layout.spending_notes(false));
    if let Chart::Bars { bars, parts, .. } = &mut plot.figure.chart {
        *parts = Some(("Input".into(), "Output".into()));
        bars.iter_mut()
            .zip(totals)
            .for_each(|(bar, totals)| bar.lower_part = totals.input_tokens.map(|it| it.mean));
    }
    plot
}

pub(super) fn cost(layout: &Layout) -> Plot {
    let totals = layout.totals();
    let measure = Measure {
        title: "Cost by condition",
        axis: cost_axis(&totals),
        column: "mean_dollars",
        spread: |totals| totals.dollars,
        is_at_least: |it| {
            omits_calls(it) && it.spending.cost_is_partial || !it.spending.unpriced_models.is_empty()
        },
        more_columns: &["total_dollars", "cost_basis"],
        more_values: |totals| vec![totals.spending.dollars.into(), cost_basis(totals)],
    };
    bars(layout, measure, &totals, layout.spending_notes(true))
}

pub(super) fn score_against_cost(layout: &Layout) -> Plot {
    let totals = layout.totals();
    // With no price at all, tokens still show the trade.
    let has_cost = totals.iter().any(|totals| totals.dollars.is_some());
    let spent = |totals: &Totals| if has_cost { totals.dollars } else { totals.tokens };
    let drawn =
        layout.slots.iter().zip(&totals).filter_map(|(slot, it)| Some((slot, spent(it)?, it.score?, it)));
    let points = drawn.clone().map(|(slot, x, y, _)| Point {
        group: slot.group,
        series: slot.series,
        x: x.mean,
        y: y.mean,
        x_interval: range(x.interval),
        y_interval: range(y.interval),
    });
    let (points, left_out) = (points.collect(), totals.len() - drawn.clone().count());
    let left_out = (left_out > 0)
        .then(|| format!("Left out for lack of a score or a cost: {}.", counted(left_out, "condition")));
    let mut notes = vec![intervals_note(drawn.clone().map(|(_, _, score, totals)| (totals, score)))];
    notes.extend(left_out.into_iter().chain(layout.scoring_notes()).chain(layout.spending_notes(true)));
    let (title, x, columns) = match has_cost {
        true => ("Score against cost", cost_axis(&totals), ["mean_dollars", "dollars_low", "dollars_high"]),
        false => (
            "Score against tokens",
            axis("Tokens per run", Unit::Count),
            ["mean_tokens", "tokens_low", "tokens_high"],
        ),
    };
    let rows = drawn.clone().map(|(slot, x, y, it)| {
        (slot, [cells(Some(y)), cells(Some(x)), vec![cost_basis(it), slot.own_scored()]].concat())
    });
    let (y, groups, series) =
        (axis("Score (%)", Unit::Percent), layout.groups.clone(), layout.series.clone());
    Plot {
        figure: Figure { title: title.into(), notes, chart: Chart::Scatter { x, y, groups, series, points } },
        data: layout.table(
            &[&["mean_score", "score_low", "score_high"][..], &columns, &["cost_basis", "scored_by_fathom"]]
                .concat(),
            rows,
        ),
        queries: drawn.map(|(slot, ..)| layout.query(slot)).collect(),
    }
}

fn bars(layout: &Layout, measure: Measure, totals: &[Totals], more_notes: Vec<String>) -> Plot {
    let slots = layout.slots.iter().zip(totals);
    let bars = slots.clone().map(|(slot, totals)| {
        let spread = (measure.spread)(totals);
        Bar {
            group: slot.group,
            series: slot.series,
            value: spread.map(|spread| spread.mean),
            interval: spread.and_then(|spread| range(spread.interval)),
            lower_part: None,
            at_least: spread.is_some() && (measure.is_at_least)(totals),
        }
    });
    let bars: Vec<_> = bars.collect();
    let rows = slots.zip(&bars).map(|((slot, totals), bar)| {
        let own = vec![totals.runs.into(), totals.samples.into(), bar.at_least.to_string().into()];
        (slot, [cells((measure.spread)(totals)), own, (measure.more_values)(totals)].concat())
    });
    let columns = [measure.column, "low_95", "high_95", "runs", "samples", "is_lower_bound"];
    let data = layout.table(&[&columns[..], measure.more_columns].concat(), rows);
    let spreads = totals.iter().filter_map(|totals| Some((totals, (measure.spread)(totals)?)));
    let notes = [vec![intervals_note(spreads)], more_notes].concat();
    let (groups, series) = (layout.groups.clone(), layout.series.clone());
    let chart = Chart::Bars { axis: measure.axis, groups, series, bars, parts: None };
    let queries = layout.slots.iter().map(|slot| layout.query(slot)).collect();
    Plot { figure: Figure { title: measure.title.into(), notes, chart }, data, queries }
}

/// A condition with one sample has its interval over that sample's repeats.
fn intervals_note<'a>(spreads: impl Iterator<Item = (&'a Totals, Spread)>) -> String {
    let (lone, others): (Vec<_>, Vec<_>) = spreads.partition(|(totals, _)| totals.samples == 1);
    let sizes = |spreads: &[(&Totals, Spread)]| {
        let counts = spreads.iter().map(|(_, spread)| spread.count as usize);
        counts.clone().min().zip(counts.max()).map(|(least, most)| match least < most {
            true => format!("(n = {} to {})", grouped(least), grouped(most)),
            false => format!("(n = {} each)", grouped(least)),
        })
    };
    let over = match (sizes(&others), sizes(&lone)) {
        (Some(samples), Some(repeats)) => {
            format!("samples {samples}, or over repeats {repeats} where a condition has one sample")
        }
        (Some(samples), None) => format!("samples {samples}"),
        (None, Some(repeats)) => format!("the repeats of one sample {repeats}"),
        (None, None) => "samples".into(),
    };
    format!("Means, with 95% intervals over {over}.")
}

/// A run with no figure at all is left out of a mean, and so does not make it a lower bound.
fn omits_calls(totals: &Totals) -> bool {
    totals.spending.levels.iter().any(|level| level.unlogged_calls > 0)
}

fn cells(spread: Option<Spread>) -> Vec<Value> {
    [spread.map(|it| it.mean).into()].into_iter().chain(bounds(spread.and_then(|it| it.interval))).collect()
}

fn cost_axis(totals: &[Totals]) -> Axis {
    let is_estimate = totals.iter().any(|totals| totals.spending.cost_basis == CostBasis::Estimated);
    axis(if is_estimate { "Estimated cost per run" } else { "Cost per run" }, Unit::Dollars)
}

fn cost_basis(totals: &Totals) -> Value {
    format!("{:?}", totals.spending.cost_basis).to_lowercase().into()
}
