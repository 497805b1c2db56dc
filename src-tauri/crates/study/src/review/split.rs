//! Dividing the counted runs by condition, or by some factors alone.

use std::collections::{BTreeMap, BTreeSet};

use fathom_analysis::coding::Coded;
use fathom_analysis::experiment::Condition;
use fathom_analysis::words::{self, capitalised};
use fathom_trace::settings::{DATASET, MODEL};
use fathom_trace::text::one_line;

use super::Counting;
use crate::{CountedFactor, Error, Result};

/// With more factors than this, a condition's name is shorter than its values.
const MOST_FACTORS: usize = 4;

pub struct Split<'a> {
    pub factors: Vec<CountedFactor>,
    pub parts: Vec<Part<'a>>,
}

pub struct Part<'a> {
    /// One for each factor; None where it has none, or none is known.
    pub values: Vec<Option<String>>,
    pub conditions: Vec<&'a Condition>,
    pub runs: Vec<&'a Coded>,
}

impl Counting {
    /// The settings that vary among the counted conditions.
    pub fn factors(&self) -> Vec<CountedFactor> {
        let (experiment, conditions) = (&self.selection.experiment, self.conditions());
        let groups = BTreeSet::from_iter(conditions.iter().map(|(it, _)| it.group));
        let own = groups.into_iter().flat_map(|at| &experiment.groups[at].factors).map(|it| it.name.as_str());
        let mut seen = BTreeSet::new();
        let names = [DATASET, MODEL].into_iter().chain(own).filter(|name| seen.insert(*name));
        let varies = |name: &&str| {
            BTreeSet::from_iter(conditions.iter().map(|(it, _)| self.value(it, name).0)).len() > 1
        };
        names.filter(varies).map(factor).collect()
    }

    /// The model and the dataset, where all counted runs have the same: " of gpt-5 on oolong".
    pub fn subject(&self) -> String {
        let conditions = self.conditions();
        let shared = |(word, name): (&str, &str)| {
            let value = conditions.first()?.0.value(name)?;
            conditions.iter().all(|(it, _)| it.value(name) == Some(value)).then(|| format!(" {word} {value}"))
        };
        [("of", MODEL), ("on", DATASET)].into_iter().filter_map(shared).collect()
    }

    pub fn by_condition(&self) -> Split<'_> {
        let (conditions, factors) = (self.conditions(), self.factors());
        if factors.len() <= MOST_FACTORS && !conditions.iter().any(|(it, _)| it.is_named) {
            let split = self.split(factors);
            if split.parts.len() == conditions.len() {
                return split;
            }
        }
        let has_groups = conditions.iter().any(|(it, _)| it.group != conditions[0].0.group);
        let parts = conditions.into_iter().map(|(condition, runs)| {
            let group = has_groups.then(|| self.selection.experiment.groups[condition.group].title());
            let values = group.into_iter().chain([condition.label.clone()]).map(Some).collect();
            Part { values, conditions: vec![condition], runs }
        });
        let factors = has_groups.then_some("group").into_iter().chain(["condition"]).map(factor);
        Split { factors: factors.collect(), parts: parts.collect() }
    }

    /// By the settings with these names. With none, all runs are one part.
    pub fn by_factors(&self, typed: &[String]) -> Result<Split<'_>> {
        let (conditions, varying) = (self.conditions(), self.factors());
        let settings = BTreeSet::from_iter(conditions.iter().flat_map(|(it, _)| it.settings.keys()));
        let find = |typed: &String| {
            let mut known = varying.iter().cloned().chain(settings.iter().map(|name| factor(name)));
            known
                .find(|it| [&it.name, &it.title].iter().any(|name| name.eq_ignore_ascii_case(typed)))
                .ok_or_else(|| {
                    let advice = match Vec::from_iter(varying.iter().map(|it| it.name.as_str())).join(", ") {
                        names if names.is_empty() => "No setting varies among them.".into(),
                        names => format!("Choose from: {names}."),
                    };
                    Error::bad_input(format!("These runs have no factor “{}”. {advice}", one_line(typed, 40)))
                })
        };
        Ok(self.split(typed.iter().map(find).collect::<Result<_>>()?))
    }

    fn split(&self, factors: Vec<CountedFactor>) -> Split<'_> {
        // Values keep the order in which the conditions have them.
        let (mut orders, mut parts) = (vec![BTreeMap::new(); factors.len()], BTreeMap::new());
        for (condition, runs) in self.conditions() {
            let values = Vec::from_iter(factors.iter().map(|it| self.value(condition, &it.name)));
            let ranks = Vec::from_iter(orders.iter_mut().zip(&values).map(|(order, (key, shown))| {
                let next = order.len();
                order.entry(*key).or_insert((next, *shown)).to_owned()
            }));
            let values = ranks.iter().map(|(_, shown)| shown.map(Into::into)).collect();
            let part =
                parts.entry(ranks).or_insert(Part { values, conditions: Vec::new(), runs: Vec::new() });
            part.conditions.push(condition);
            part.runs.extend(runs);
        }
        Split { factors, parts: parts.into_values().collect() }
    }

    fn conditions(&self) -> Vec<(&Condition, Vec<&Coded>)> {
        let experiment = &self.selection.experiment;
        let found = experiment.by_condition(&self.trials()).into_iter();
        found.map(|(at, trials)| (&experiment.conditions[at], self.coding.of(&trials))).collect()
    }

    /// As the files have it, and as a column shows it.
    fn value<'a>(&self, condition: &'a Condition, name: &str) -> (Option<&'a str>, Option<&'a str>) {
        let column =
            self.selection.experiment.groups[condition.group].factors.iter().position(|it| it.name == name);
        let shown = column.and_then(|at| condition.values.get(at)?.as_deref());
        (condition.value(name).or(shown), shown.or(condition.value(name)))
    }
}

fn factor(name: &str) -> CountedFactor {
    CountedFactor { name: name.into(), title: capitalised(&words::setting(name)) }
}
