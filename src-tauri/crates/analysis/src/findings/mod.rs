//! What is true of many runs, and should be known before a number is trusted.

mod chance;
mod confounded;
mod contrasts;
mod endings;
mod family;
mod gap;
mod misscored;
mod outlier;
mod recursion;
mod token_cap;
mod wrong_question;

use std::collections::{BTreeMap, BTreeSet};

use fathom_trace::Trial;
use rayon::prelude::*;
use serde::Serialize;
use specta::Type;

use crate::experiment::{Comparison, Experiment, Trials, side_names};
use crate::words::listed;
pub use contrasts::Contrast;
use family::{Family, Sides, Topic};
pub use token_cap::{output_cap, stand_in};
pub use wrong_question::Exchange;

/// The most conditions that a sentence lists.
const MOST_NAMED: usize = 3;
/// A number that is wrong misleads more than a gap of the same size that was overlooked.
const WRONG_NUMBER: f64 = 2.0;

/// Findings of equal weight come in this order.
const RULES: [fn(&Survey) -> Vec<Finding>; 11] = [
    token_cap::find,
    wrong_question::find,
    misscored::mismatch,
    misscored::suspect_passes,
    endings::outages,
    gap::find,
    confounded::find,
    recursion::find,
    chance::find,
    endings::forced,
    outlier::find,
];

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Finding {
    /// Such as `token-cap`.
    pub kind: String,
    pub title: String,
    pub detail: String,
    /// The title and the detail as one text.
    pub summary: String,
    pub run_count: u32,
    pub runs: Vec<String>,
    /// Selects its runs from among those that were looked at.
    pub query: String,
    /// The comparisons that it is about, if any.
    pub comparisons: Vec<ComparisonLink>,
    /// The settings that those compare, for `gap` and `not-significant`.
    pub settings: Vec<String>,
    /// How much it could change a reader's conclusion, as a share of the full score.
    #[serde(skip)]
    pub weight: f64,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct ComparisonLink {
    pub title: String,
    /// Queries.
    pub a: String,
    pub b: String,
}

/// Some runs by condition, and each condition against its baseline.
pub struct Survey<'a> {
    pub experiment: &'a Experiment,
    pub conditions: BTreeMap<usize, Vec<&'a Trial>>,
    pub contrasts: Vec<Contrast>,
    family: Family,
    /// What [`Self::read_answers`] found.
    of_answers: Vec<Finding>,
    /// Where all are of one group, its model and dataset go without saying.
    is_one_group: bool,
}

impl<'a> Survey<'a> {
    /// It has no contrasts yet.
    pub fn of(experiment: &'a Experiment, trials: &Trials<'a>) -> Self {
        let conditions = experiment.by_condition(trials);
        let originals = conditions.keys().map(|at| &experiment.conditions[*at]).filter(|it| !it.is_rerun);
        let is_one_group = BTreeSet::from_iter(originals.map(|it| it.group)).len() == 1;
        Self {
            experiment,
            conditions,
            contrasts: Vec::new(),
            family: Family::default(),
            of_answers: Vec::new(),
            is_one_group,
        }
    }

    /// The weightiest first. Re-runs play no part.
    pub fn findings(mut self) -> Vec<Finding> {
        self.conditions.retain(|at, _| !self.experiment.conditions[*at].is_rerun);
        self.contrasts.extend(self.of_the_rest());
        self.family = self.family();
        let of_rule = |rule: &fn(&Survey) -> Vec<Finding>| {
            let mut findings = rule(&self);
            findings.sort_by_key(|finding| std::cmp::Reverse(finding.run_count));
            findings
        };
        let mut findings: Vec<_> = RULES.par_iter().flat_map_iter(of_rule).collect();
        findings.sort_by_key(|finding| std::cmp::Reverse((finding.weight * 1000.0).round() as i64));
        findings
    }

    fn title(&self, condition: usize) -> &str {
        let condition = &self.experiment.conditions[condition];
        if self.is_one_group { &condition.label } else { &condition.title }
    }

    /// To begin a sentence, where there is more than one group: "gpt-5 · oolong: ".
    fn place(&self, topic: &Topic) -> String {
        let name = topic.group.map(|group| self.experiment.groups[group].title()).or(topic.dataset.clone());
        name.filter(|_| !self.is_one_group).map_or(String::new(), |name| format!("{name}: "))
    }

    /// As the comparison of its link shows it.
    fn comparison(&self, sides: &Sides) -> Comparison {
        let [a, b] = sides.each_ref().map(|side| self.trials_of(side));
        let [query_a, query_b] = sides.each_ref().map(|side| self.experiment.query_for(side));
        self.experiment.comparison([&a, &b], [&query_a, &query_b])
    }

    /// Each condition with how many of its runs `count` counts: "9 of 20 in Depth 2 and 4 of 20 in Depth 1".
    fn shares(&self, conditions: &[usize], count: impl Fn(&Trials) -> (usize, usize)) -> String {
        let mut shares: Vec<_> = conditions.iter().map(|at| (count(&self.conditions[at]), *at)).collect();
        shares.sort_by_key(|((count, _), _)| std::cmp::Reverse(*count));
        if shares.len() > MOST_NAMED {
            let (count, of) = shares.iter().fold((0, 0), |sum, (it, _)| (sum.0 + it.0, sum.1 + it.1));
            return format!("{count} of {of} in {} conditions", shares.len());
        }
        let share =
            |((count, of), at): &((usize, usize), usize)| format!("{count} of {of} in {}", self.title(*at));
        listed(&Vec::from_iter(shares.iter().map(share)), " and ")
    }

    /// About the runs of `conditions` that `holds` picks, as does the query `filter`.
    fn finding(
        &self,
        [kind, title, detail]: [&str; 3],
        weight: f64,
        conditions: &[usize],
        filter: &str,
        holds: impl Fn(&Trial) -> bool,
    ) -> Finding {
        let trials = conditions.iter().flat_map(|at| &self.conditions[at]);
        let runs: Vec<_> = trials.filter(|trial| holds(trial)).map(|trial| trial.id.clone()).collect();
        Finding {
            kind: kind.into(),
            title: title.into(),
            detail: detail.into(),
            summary: format!("{title}. {detail}"),
            run_count: runs.len() as u32,
            runs,
            query: format!("{} {filter}", self.experiment.query_for(conditions)).trim_end().into(),
            comparisons: Vec::new(),
            settings: Vec::new(),
            weight,
        }
    }

    fn link(&self, sides: &Sides) -> ComparisonLink {
        let [a, b] = sides.each_ref().map(|side| self.experiment.query_for(side));
        let [of_a, of_b] = sides.each_ref().map(|side| self.described(side));
        let [name_a, name_b] = side_names([&of_a, &of_b], true).unwrap_or_else(|| [a.clone(), b.clone()]);
        let group = &self.experiment.groups[of_b[0].group];
        let place = match of_a.iter().chain(&of_b).all(|it| it.group == of_b[0].group) {
            true => Some(group.names().join(" on ")),
            false => group.dataset.clone().filter(|_| of_a.len() + of_b.len() > 2),
        };
        let place = place.filter(|place| !self.is_one_group && !place.is_empty());
        let title =
            format!("{name_a} → {name_b}{}", place.map_or(String::new(), |place| format!(" ({place})")));
        ComparisonLink { title, a, b }
    }
}
