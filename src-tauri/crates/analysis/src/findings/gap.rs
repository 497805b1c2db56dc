//! `gap`: a difference in score that is no chance.

use std::collections::BTreeMap;

use fathom_trace::settings::MODEL;
use fathom_trace::text::counted;

use super::family::{Tested, Topic};
use super::token_cap::output_caps;
use super::{Finding, Survey};
use crate::experiment::{Comparison, Difference, factors};
use crate::stats::TestKind;
use crate::words::{counted_points, listed, p_value, percent, setting, some_of};

/// Of the other settings that changed.
const MOST_NAMED: usize = 3;

pub(super) fn find(evidence: &Survey) -> Vec<Finding> {
    let mut by_topic: BTreeMap<&Topic, Vec<&Tested>> = BTreeMap::new();
    for tested in evidence.family.tested.iter().filter(|it| it.holds) {
        by_topic.entry(&tested.topic).or_default().push(tested);
    }
    if by_topic.is_empty() {
        return Vec::new();
    }
    let caps = output_caps(&evidence.conditions);
    by_topic.into_values().filter_map(|gaps| of_topic(evidence, gaps, &caps)).collect()
}

fn of_topic(evidence: &Survey, mut gaps: Vec<&Tested>, caps: &BTreeMap<usize, u64>) -> Option<Finding> {
    // A gap between two conditions matters by itself only where pooling hides it.
    if gaps.iter().any(|it| !it.is_detail) {
        gaps.retain(|it| !it.is_detail);
    }
    gaps.sort_by(|a, b| b.gap().total_cmp(&a.gap()));
    let widest = gaps[0];
    let (it, topic, conditions) = (evidence.comparison(&widest.sides), &widest.topic, widest.sides.concat());
    let (a, b) = (percent(it.a.compared_score?), percent(it.b.compared_score?));
    let gap = counted_points(widest.gap());
    let direction = if widest.test.difference < 0.0 { "lower" } else { "higher" };

    let sides = widest.sides.each_ref().map(|side| evidence.described(side));
    let mut subjects = vec![topic.setting.clone()];
    let [without, with] = widest.sides.each_ref().map(Vec::len);
    let (title, scores) = if topic.is_presence && with > 1 {
        let lacked = factors::separating([&sides[0], &sides[1]]).into_iter();
        subjects = lacked.filter(|it| it.value(sides[0][0]).is_none()).map(|it| it.name).collect();
        let names = some_of(&Vec::from_iter(subjects.iter().map(|name| setting(name))), 2);
        let others = if without == 1 { "the one".into() } else { format!("the {without}") };
        (
            format!("Conditions with {names} score {gap} {direction}"),
            format!("The {with} of them score {b} against {a} for {others} without"),
        )
    } else {
        let pooled = (conditions.len() > 2).then(|| format!(", pooled over {} conditions", conditions.len()));
        (
            format!("{} scores {gap} {direction} than {}", it.b.name, it.a.name),
            format!("{b} against {a}{}", pooled.unwrap_or_default()),
        )
    };

    let others = it.differences.iter().filter(|it| it.is_certain && !subjects.contains(&it.name));
    let others = Vec::from_iter(others.map(Difference::phrase));
    let capped = conditions.iter().filter(|at| caps.contains_key(at));
    let capped = Vec::from_iter(capped.map(|at| match topic.group {
        Some(_) => evidence.experiment.conditions[*at].label.clone(),
        None => evidence.title(*at).to_owned(),
    }));
    let trials = conditions.iter().filter_map(|at| evidence.conditions.get(at)).flatten();
    let underscored = trials.filter(|trial| super::misscored::is_underscored(trial)).count();
    let sentences = [
        Some(format!("{}{scores}, {} ({}).", evidence.place(topic), basis(&it), p_value(widest.p_value))),
        own_scores(&it),
        unknown_model(evidence, &conditions),
        (!capped.is_empty()).then(|| format!("But the answers of {} look cut off.", some_of(&capped, 2))),
        (underscored > 1).then(|| {
            format!(
                "But {} are denied full marks, which may change the gap.",
                counted(underscored, "right answer")
            )
        }),
        (!others.is_empty()).then(|| format!("They also differ in {}.", first_few(others))),
        (evidence.family.size > 1).then(|| {
            format!("The gap holds after allowing for {}.", counted(evidence.family.size, "comparison"))
        }),
    ];
    let detail = Vec::from_iter(sentences.into_iter().flatten()).join(" ");
    Some(Finding {
        comparisons: gaps.iter().map(|it| evidence.link(&it.sides)).collect(),
        settings: subjects,
        ..evidence.finding(["gap", &title, &detail], widest.gap(), &conditions, "", |_| true)
    })
}

fn first_few(mut phrases: Vec<String>) -> String {
    if phrases.len() > MOST_NAMED + 1 {
        let rest = phrases.split_off(MOST_NAMED).len();
        phrases.push(format!("{rest} other settings"));
    }
    listed(&phrases, " and ")
}

fn basis(it: &Comparison) -> String {
    match (it.test.map(|test| test.kind), it.scored_samples) {
        (Some(TestKind::Welch), 0) => "on different samples, which may explain it".into(),
        (Some(TestKind::Welch | TestKind::Fisher), _) => "in the repeats of one sample".into(),
        (_, samples) => format!("on the same {}", counted(samples as usize, "sample")),
    }
}

pub(super) fn own_scores(it: &Comparison) -> Option<String> {
    let count = (it.a.totals.own_scored + it.b.totals.own_scored) as usize;
    (count > 0).then(|| format!("Fathom scored {} itself.", counted(count, "run")))
}

/// A group bears its model's name, and may hold runs that name none.
pub(super) fn unknown_model(evidence: &Survey, conditions: &[usize]) -> Option<String> {
    let has_model = |at: &usize| evidence.experiment.conditions[*at].settings.contains_key(MODEL);
    (conditions.iter().any(has_model) && !conditions.iter().all(has_model))
        .then(|| "Some of these runs record no model.".into())
}
