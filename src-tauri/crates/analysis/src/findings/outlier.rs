//! `outlier`: one run makes most of a gap in time or tokens.

use std::collections::HashSet;

use fathom_trace::Trial;
use fathom_trace::text::counted;

use super::{Contrast, Finding, Survey};
use crate::experiment::mean;
use crate::words::seconds;

/// It changes no score.
const WEIGHT: f64 = 0.02;
const LEAST_RUNS: usize = 5;
/// A smaller ratio of means is no gap that anyone would report.
const LEAST_GAP: f64 = 1.2;
/// How many times the next largest run of either side an outlier is. Times have a long tail by nature.
const LEAST_EXCESS: f64 = 4.0;

struct Measure {
    name: &'static str,
    value: fn(&Trial) -> Option<f64>,
    write: fn(f64) -> String,
}

const MEASURES: [Measure; 2] = [
    Measure { name: "time", value: |trial| trial.seconds, write: seconds },
    Measure {
        name: "tokens",
        value: |trial| Some(trial.ledger.total().usage?.total() as f64),
        write: |tokens| counted(tokens.round() as usize, "token"),
    },
];

pub(super) fn find(evidence: &Survey) -> Vec<Finding> {
    let contrasts = evidence.contrasts.iter();
    let found =
        contrasts.flat_map(|contrast| MEASURES.iter().filter_map(|it| of_measure(evidence, contrast, it)));
    // A condition may be in several contrasts.
    let mut told = HashSet::new();
    found.filter(|it| told.insert((it.title.clone(), it.query.clone()))).collect()
}

fn of_measure(evidence: &Survey, contrast: &Contrast, measure: &Measure) -> Option<Finding> {
    let sides = contrast.conditions.map(|at| {
        let values =
            evidence.conditions[&at].iter().filter_map(|trial| Some(((measure.value)(trial)?, *trial)));
        let values: Vec<_> = values.collect();
        Some((mean(values.iter().map(|(value, _)| *value))?, at, values))
            .filter(|it| it.2.len() >= LEAST_RUNS)
    });
    let [Some(a), Some(b)] = sides else { return None };
    let ((low, other, low_values), (high, own, values)) = if a.0 < b.0 { (a, b) } else { (b, a) };
    let (most, run) = *values.iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
    let others = values.iter().filter(|(_, trial)| trial.id != run.id).map(|(value, _)| *value);
    let without = mean(others.clone())?;
    let next = others.chain(low_values.iter().map(|(value, _)| *value)).fold(0.0, f64::max);
    if high < low * LEAST_GAP || most < next * LEAST_EXCESS || high - without <= (high - low) / 2.0 {
        return None;
    }
    let title = format!("One run makes most of a gap in {}", measure.name);
    let [high, low, most, without] = [high, low, most, without].map(measure.write);
    let detail = format!(
        "{} averages {high} against {low} for {}, but {without} without {}, which took {most}.",
        evidence.title(own),
        evidence.experiment.conditions[other].label,
        run.sample_id.as_ref().map_or("one run".into(), |sample| format!("one run of sample {sample}")),
    );
    let finding =
        evidence.finding(["outlier", &title, &detail], WEIGHT, &[own], "", |trial| trial.id == run.id);
    Some(Finding {
        query: format!("run:{}", run.id),
        comparisons: vec![evidence.link(&contrast.sides())],
        ..finding
    })
}
