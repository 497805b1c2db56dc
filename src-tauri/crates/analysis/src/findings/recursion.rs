//! `never-recursed`: depth that was allowed and not used.

use std::collections::{BTreeSet, HashSet};

use fathom_trace::Trial;
use fathom_trace::settings::DEPTH;

use super::{Finding, Survey};
use crate::words::{grouped, listed, some_of};

/// Fewer say nothing of a condition.
const LEAST_RUNS: usize = 3;
/// With no gap, a reader would still conclude that recursion does not help.
const LEAST_WEIGHT: f64 = 0.15;

pub(super) fn find(evidence: &Survey) -> Vec<Finding> {
    let is_logged = |trial: &Trial| trial.deepest_level.is_some();
    let condition = |at: &usize| &evidence.experiment.conditions[*at];
    let kind = |at: &usize| (condition(at).group, condition(at).depth());
    let any = |at: &usize, holds: &dyn Fn(&Trial) -> bool| evidence.conditions[at].iter().any(|it| holds(it));
    let deep = || evidence.conditions.keys().filter(|at| condition(at).depth() >= Some(2));
    let recursing: HashSet<_> = deep().filter(|at| any(at, &|trial| trial.recursed)).map(kind).collect();
    let idle: Vec<_> =
        deep().filter(|at| any(at, &is_logged) && !recursing.contains(&kind(at))).copied().collect();
    let logs = idle.iter().flat_map(|at| &evidence.conditions[at]).filter(|trial| is_logged(trial)).count();
    if logs < LEAST_RUNS {
        return Vec::new();
    }
    let depths: BTreeSet<_> = idle.iter().filter_map(|at| condition(at).depth()).collect();
    let depths: Vec<_> = depths.iter().map(u32::to_string).collect();
    let subject =
        format!("{} {}", if depths.len() == 1 { "Depth" } else { "Depths" }, listed(&depths, " and "));
    let (title, scope) = if recursing.is_empty() {
        (format!("{subject} never recursed"), String::new())
    } else {
        let titles: Vec<_> = idle.iter().map(|at| evidence.title(*at).to_owned()).collect();
        (format!("{subject} never recursed in some conditions"), format!(" in {}", some_of(&titles, 2)))
    };
    let detail = format!(
        "None of the {} logged runs{scope} started a nested run, so recursion cannot explain their scores.",
        grouped(logs)
    );
    // A reader would put these gaps down to recursion.
    let contrasts = evidence.contrasts.iter().filter(|it| idle.binary_search(&it.conditions[1]).is_ok());
    let of_depth = contrasts.filter(|it| it.changed().any(|changed| changed.name == DEPTH));
    let weight = of_depth.map(|it| it.gap()).fold(LEAST_WEIGHT, f64::max);
    vec![evidence.finding(["never-recursed", &title, &detail], weight, &idle, "is:log", is_logged)]
}
