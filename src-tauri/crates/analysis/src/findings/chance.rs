//! `not-significant`: all the gaps that could be chance, said once.

use std::collections::BTreeSet;

use fathom_trace::text::counted;

use super::family::Tested;
use super::gap::{own_scores, unknown_model};
use super::{Finding, Survey};
use crate::experiment::ALPHA;
use crate::stats::TestKind;
use crate::words::{counted_points, grouped, p_value, points, setting, some_of};

/// A gap that a reader might have believed counts for less than one that is there.
const WEIGHT: f64 = 0.5;

pub(super) fn find(evidence: &Survey) -> Vec<Finding> {
    let all = &evidence.family.tested;
    let (sure, mut open): (Vec<&Tested>, Vec<&Tested>) = all.iter().partition(|it| it.holds);
    // A pooled gap is no small one if it hides a sure gap between two of its conditions.
    let pooled: BTreeSet<_> = sure.iter().filter(|it| !it.is_detail).map(|it| &it.topic).collect();
    let hiding: BTreeSet<_> = sure.iter().map(|it| &it.topic).filter(|it| !pooled.contains(it)).collect();
    open.retain(|it| !it.is_detail && !hiding.contains(&it.topic));
    open.sort_by(|a, b| b.gap().total_cmp(&a.gap()));
    let Some(widest) = open.first().filter(|widest| points(widest.gap()) != "0") else { return Vec::new() };

    let mut seen = BTreeSet::new();
    let settings: Vec<_> =
        open.iter().map(|it| it.topic.setting.clone()).filter(|it| seen.insert(it.clone())).collect();
    let subjects = Vec::from_iter(settings.iter().map(|name| setting(name)));
    let has_gap = sure.iter().any(|it| seen.contains(&it.topic.setting));
    let title = match (&subjects[..], open.len()) {
        (_, 1) if has_gap => "One other difference could be chance".into(),
        (_, count) if has_gap => format!("{count} other differences could be chance"),
        ([subject], 1) => format!("The {subject} difference is not significant"),
        ([subject], _) => format!("No {subject} difference is significant"),
        _ if sure.is_empty() => "No difference in score is significant".into(),
        (_, count) => format!("{count} other differences could be chance"),
    };

    let it = evidence.comparison(&widest.sides);
    let size = match widest.test.kind {
        TestKind::Welch | TestKind::Fisher => {
            counted((it.a.totals.scored + it.b.totals.scored) as usize, "run")
        }
        TestKind::Mcnemar | TestKind::PairedT => counted(it.scored_samples as usize, "sample"),
    };
    let (gap, p) = (counted_points(widest.gap()), p_value(widest.p_value));
    let doubt = match widest.p_value < ALPHA {
        true => {
            format!(" ({p}), which chance could give in one of {} comparisons", grouped(evidence.family.size))
        }
        false => format!(", which {size} cannot tell from chance ({p})"),
    };
    let mut detail =
        format!("{}{} and {} are {gap} apart{doubt}.", evidence.place(&widest.topic), it.a.name, it.b.name);
    if widest.test.kind == TestKind::Welch {
        detail += " No sample is known to be in both, so their samples may explain it.";
    }
    let caveats = [own_scores(&it), unknown_model(evidence, &widest.sides.concat())];
    detail.extend(caveats.into_iter().flatten().map(|sentence| format!(" {sentence}")));
    if open.len() > 1 {
        detail += &format!(" That is the widest of {} gaps in {}.", open.len(), some_of(&subjects, 3));
    }
    let conditions: BTreeSet<_> = open.iter().flat_map(|it| it.sides.concat()).collect();
    let words = ["not-significant", &title, &detail];
    vec![Finding {
        comparisons: open.iter().map(|it| evidence.link(&it.sides)).collect(),
        settings,
        ..evidence.finding(words, WEIGHT * widest.gap(), &Vec::from_iter(conditions), "", |_| true)
    }]
}
