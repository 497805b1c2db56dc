//! `confounded`: conditions that differ in more than one setting.

use std::collections::{BTreeMap, BTreeSet};

use fathom_trace::text::counted;

use super::{Contrast, Finding, Survey};
use crate::experiment::Difference;
use crate::words::{listed, setting};

/// The gap is still there, and only its cause is in doubt.
const WEIGHT: f64 = 0.5;
/// It spoils what is said of time and tokens too.
const LEAST_GAP: f64 = 0.1;

pub(super) fn find(evidence: &Survey) -> Vec<Finding> {
    // Against a baseline of the user's choosing, conditions differ in several factors by design.
    let is_by_design = |contrast: &Contrast| {
        let [a, b] = contrast.conditions.map(|at| &evidence.experiment.conditions[at]);
        evidence.experiment.groups[b.group].chosen_baseline == Some(contrast.conditions[0])
            && a.values.iter().zip(&b.values).filter(|(a, b)| a != b).count() > 1
    };
    // A setting that only one side has is a change too, where it is what tells them apart.
    let changed = |contrast: &Contrast| {
        let added = evidence.topic(&contrast.sides()).filter(|it| it.is_presence).map(|it| it.setting);
        Vec::from_iter(added.into_iter().chain(contrast.changed().map(|it| it.name.clone())))
    };
    let mut alike: BTreeMap<Vec<String>, Vec<&Contrast>> = BTreeMap::new();
    for contrast in evidence.contrasts.iter().filter(|it| it.comparison.pair_count() > 1 && !is_by_design(it))
    {
        alike.entry(changed(contrast)).or_default().push(contrast);
    }
    alike.retain(|names, _| names.len() > 1);
    let told: BTreeSet<_> = evidence.family.tested.iter().filter(|it| it.holds).map(|it| &it.topic).collect();
    let finding = |(names, contrasts): (Vec<String>, Vec<&Contrast>)| {
        let (first, subject) = (contrasts[0], setting(&names[0]));
        let title = format!("More than the {subject} changed");
        let others = Vec::from_iter(first.changed().filter(|it| it.name != names[0]).map(Difference::phrase));
        let more = match contrasts.len() - 1 {
            0 => String::new(),
            more => format!(" The same holds for at least {}.", counted(more, "more comparison")),
        };
        let detail = format!(
            "{} and {} also differ in {}, so a gap cannot be put down to the {subject} alone.{more}",
            first.comparison.a.name,
            evidence.title(first.conditions[1]),
            listed(&others, " and "),
        );
        let conditions = Vec::from_iter(BTreeSet::from_iter(contrasts.iter().flat_map(|it| it.conditions)));
        // A `gap` finding already says what else changed.
        let untold =
            contrasts.iter().filter(|it| evidence.topic(&it.sides()).is_none_or(|it| !told.contains(&it)));
        let weight = WEIGHT * untold.map(|it| it.gap()).fold(LEAST_GAP, f64::max);
        Finding {
            comparisons: contrasts.iter().map(|it| evidence.link(&it.sides())).collect(),
            ..evidence.finding(["confounded", &title, &detail], weight, &conditions, "", |_| true)
        }
    };
    alike.into_iter().map(finding).collect()
}
