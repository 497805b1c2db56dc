//! Setups as conditions, and conditions as groups that are read together.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use fathom_trace::settings::{DATASET, DEPTH, METHOD, MODEL, RERUN};
use serde::Serialize;
use specta::Type;

use super::factors::{self, Constant, Factor};
use super::keys::{Meetings, Values};
use super::order::rank;
use crate::words;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Type)]
pub struct Condition {
    /// As after `condition:` in a query.
    pub id: String,
    /// Its values of its group's factors, or the user's name for it: "Depth 2".
    pub label: String,
    /// With its group: "Depth 2 (gpt-5 on oolong)".
    pub title: String,
    pub is_named: bool,
    /// Its known values of the settings that make a condition.
    pub settings: BTreeMap<String, String>,
    /// Its value of each of its group's factors, as a column shows it; null where it has none.
    pub values: Vec<Option<String>>,
    /// Its place in the palette.
    pub colour: u32,
    pub is_rerun: bool,
    /// Runs that do not state all of its settings, and are here because the rest of their results file is.
    pub runs_assumed: u32,
    /// Eight characters that stand for the id.
    pub short_id: String,
    /// Its settings, and those that it does not state but the rest of its group agree on. For matching, never to show.
    #[serde(skip)]
    pub(super) likely: Values,
    #[serde(skip)]
    pub group: usize,
    /// The condition that its changes are counted from.
    #[serde(skip)]
    pub baseline: Option<usize>,
}

/// The conditions of one dataset, and of one model if that has several.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Group {
    pub model: Option<String>,
    pub dataset: Option<String>,
    pub conditions: Range<usize>,
    /// Re-runs play no part in these two.
    pub factors: Vec<Factor>,
    /// Besides the model and the dataset above.
    pub constants: Vec<Constant>,
    /// The condition that the user chose to read all the others against.
    pub chosen_baseline: Option<usize>,
}

impl Group {
    pub fn names(&self) -> Vec<String> {
        self.model.iter().chain(&self.dataset).cloned().collect()
    }

    /// What a table of some of its conditions would otherwise hide.
    pub fn notes(&self, conditions: &[&Condition]) -> Vec<String> {
        let tied = self.factors.iter().filter(|factor| !factor.tied.is_empty()).map(|factor| {
            let tied = Vec::from_iter(factor.tied.iter().map(|name| words::setting(name)));
            format!("{} always changes together with {}.", factor.title, words::some_of(&tied, 4))
        });
        let astray = conditions.iter().filter(|it| self.model.is_some() && it.value(MODEL).is_none());
        let astray = Vec::from_iter(astray.map(|it| format!("“{}”", it.label)));
        let astray =
            (!astray.is_empty()).then(|| format!("No model is recorded for {}.", words::some_of(&astray, 3)));
        tied.chain(astray).collect()
    }

    pub fn title(&self) -> String {
        Some(self.names().join(" · ")).filter(|title| !title.is_empty()).unwrap_or("Other runs".into())
    }
}

impl Condition {
    pub fn value(&self, name: &str) -> Option<&str> {
        self.settings.get(name).map(String::as_str)
    }

    pub fn depth(&self) -> Option<u32> {
        self.value(DEPTH)?.parse().ok()
    }

    /// In some harnesses an RLM of depth 0 still has its REPL.
    pub fn is_plain(&self) -> bool {
        self.value(METHOD) == Some("plain") || (self.depth() == Some(0) && self.value(METHOD) != Some("rlm"))
    }

    /// A setting that only one side knows counts for less than one that differs.
    pub(crate) fn distance(&self, other: &Self) -> usize {
        let weight = |(name, value): (&String, &String)| match other.likely.get(name) {
            Some(others) if others == value => 0,
            Some(_) => 100,
            None => 1,
        };
        let only_other = other.likely.keys().filter(|name| !self.likely.contains_key(*name)).count();
        self.likely.iter().map(weight).sum::<usize>() + only_other
    }
}

/// Also gives each setup's condition.
pub(super) fn form(setups: &[Values], meetings: &Meetings) -> (Vec<Condition>, Vec<Group>, Vec<usize>) {
    let mut members: BTreeMap<&Values, Vec<usize>> = BTreeMap::new();
    for (setup, values) in setups.iter().enumerate() {
        members.entry(values).or_default().push(setup);
    }
    let mut models: BTreeMap<_, BTreeMap<_, usize>> = BTreeMap::new();
    for values in members.keys() {
        let of_dataset = models.entry(values.get(DATASET)).or_default();
        // A re-run must not regroup the experiment.
        if let Some(model) = values.get(MODEL).filter(|_| !values.contains_key(RERUN)) {
            *of_dataset.entry(model).or_default() += 1;
        }
    }
    let is_modelled =
        |setup: &usize| setups[*setup].contains_key(MODEL) && !setups[*setup].contains_key(RERUN);
    let beside_a_model = meetings.iter().filter(|meeting| meeting.iter().any(is_modelled)).flatten();
    let beside_a_model = BTreeSet::from_iter(beside_a_model.copied());
    let beside_a_model = BTreeSet::from_iter(beside_a_model.into_iter().map(|setup| &setups[setup]));
    let heading = |values: &Values| {
        let (dataset, models) = (values.get(DATASET), &models[&values.get(DATASET)]);
        // An unknown model is shown beside the only one of its dataset, or of its samples.
        let model = values.get(MODEL).or(models
            .keys()
            .next()
            .copied()
            .filter(|_| models.len() == 1 && (dataset.is_some() || beside_a_model.contains(values))));
        (dataset.cloned(), model.filter(|model| models.get(model).is_some_and(|count| *count > 1)).cloned())
    };
    let mut headed: BTreeMap<_, Vec<(Condition, &Vec<usize>)>> = BTreeMap::new();
    for (values, setups) in &members {
        let (dataset, model) = heading(values);
        let place = (dataset.is_none(), rank(MODEL, model.as_deref()), rank(MODEL, dataset.as_deref()));
        let (settings, is_rerun) = ((*values).clone(), values.contains_key(RERUN));
        let condition = Condition { settings, is_rerun, ..Condition::default() };
        headed.entry((place, dataset, model)).or_default().push((condition, setups));
    }

    let (mut conditions, mut groups, mut of_setup) = (Vec::new(), Vec::new(), vec![0; setups.len()]);
    for ((_, dataset, model), mut members) in headed {
        let originals: Vec<_> = members.iter().map(|(it, _)| it).filter(|it| !it.is_rerun).collect();
        let factors = factors::of(&originals);
        let mut constants = factors::constants(&originals, &factors);
        constants.retain(|it| it.name != DATASET && (it.name != MODEL || model.is_none()));
        let undisputed = factors::undisputed(&originals, &factors);
        let names = factors::names(members.iter().map(|(it, _)| it));
        let names: Vec<String> =
            factors.iter().map(|it| it.name.clone()).chain(names.into_iter().map(Into::into)).collect();
        members.sort_by_cached_key(|(it, _)| {
            (it.is_rerun, Vec::from_iter(names.iter().map(|name| rank(name, factors::value(it, name)))))
        });
        let first = conditions.len();
        for (condition, setups) in members {
            setups.iter().for_each(|setup| of_setup[*setup] = conditions.len());
            let mut likely = undisputed.clone();
            likely.retain(|name, _| !condition.is_rerun && (name == MODEL || !condition.is_plain()));
            likely.extend(condition.settings.clone());
            conditions.push(Condition { group: groups.len(), likely, ..condition });
        }
        let conditions = first..conditions.len();
        groups.push(Group { model, dataset, conditions, factors, constants, chosen_baseline: None });
    }
    (conditions, groups, of_setup)
}
