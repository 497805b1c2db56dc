//! A comparison in words.

use fathom_trace::text::counted;

use super::{ALPHA, Comparison};
use crate::stats::{Test, TestKind};
use crate::words::{counted_points, p_value, percent, points, roughly, signed_points};

const NO_FAIR_TEST: &str = "There is no test: these originals may have been chosen for their scores, and chance alone \
    would then change some. To test a change, run it again with its control.";

pub(super) fn write(it: &mut Comparison, has_chosen_originals: bool) {
    it.headline = headline(it);
    let chance = match it.test {
        _ if has_chosen_originals => NO_FAIR_TEST.to_owned(),
        test => test.map_or(String::new(), |test| chance(it, &test)),
    };
    let repeats = it.repeats.map(|[a, b]| {
        let (right, tries) = (b.right, counted(b.tries as usize, "run"));
        format!(
            "These are repeats of one sample: {right} right in {tries}, against {} in {}. ",
            a.right, a.tries
        )
    });
    it.summary = repeats.unwrap_or_default() + &chance;
}

fn headline(it: &Comparison) -> String {
    let means = [it.a.compared_score, it.b.compared_score];
    let (name_a, name_b) = (&it.a.name, &it.b.name);
    let [Some(a), Some(b)] = means else {
        let side = if means[0].is_none() { &it.a } else { &it.b };
        let lack = if side.totals.runs == 0 { "runs" } else { "scores" };
        return format!("{} has no {lack} to compare.", side.name);
    };
    let is_part = it.unpaired_runs + it.unscored > 0 && it.scored_samples > 0;
    let scope = match it.scored_samples < it.scored_pairs() {
        _ if !is_part => String::new(),
        true => format!(" on {}", counted(it.scored_samples as usize, "sample")),
        false => format!(" on {}", counted(it.scored_pairs() as usize, "scored pair")),
    };
    match points((b - a).abs()).as_str() {
        "0" => format!("{name_a} and {name_b} both score {}{scope}.", percent(a)),
        _ => format!(
            "{name_b} scores {} {} than {name_a}{scope}: {} against {}.",
            counted_points((b - a).abs()),
            if b < a { "lower" } else { "higher" },
            percent(b),
            percent(a)
        ),
    }
}

fn chance(it: &Comparison, test: &Test) -> String {
    let Some(p) = test.p_value else {
        return "The scores are too few, or too much alike, for a test.".into();
    };
    let method = match test.kind {
        TestKind::Mcnemar => "exact McNemar",
        TestKind::PairedT => "paired t-test",
        TestKind::Welch => "Welch's t-test",
        TestKind::Fisher => "Fisher's exact test",
    };
    let interval = test.interval.map_or(String::new(), |interval| {
        format!("; 95% interval {} to {} points", signed_points(interval.low), signed_points(interval.high))
    });
    let judgement = match p < ALPHA {
        true => "That is unlikely to be chance",
        false if points(test.difference) == "0" => "A real difference is not ruled out",
        false => "That could be chance",
    };
    let unit = if test.kind == TestKind::Welch && it.scored_samples == 1 { "repeats" } else { "samples" };
    let each = if test.kind == TestKind::Welch { " on each side" } else { "" };
    let needed = test.samples_needed.filter(|_| !it.is_significant).map_or(String::new(), |needed| {
        format!(" If the gap is real, it would take about {} {unit}{each} to show it.", roughly(needed))
    });
    format!("{judgement} ({method}, {}{interval}).{needed}", p_value(p))
}
