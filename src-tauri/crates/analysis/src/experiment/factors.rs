//! The settings that vary among some conditions, and those that do not.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use fathom_trace::settings::{
    ARM, CONDITION, DATASET, DEPTH, EXPERIMENT, FILE, FOLDER, MAX_STEPS, METHOD, MODEL, SCRIPTED,
    SYSTEM_PROMPT, TEMPERATURE,
};
use serde::Serialize;
use specta::Type;

use super::phrases::{self, Level};
use super::{Condition, only};
use crate::words;

/// Their values are what the user calls an arm, and say nothing of how it was run.
pub(super) const ARM_NAMES: [&str; 4] = [ARM, EXPERIMENT, FOLDER, FILE];
/// The order in which a person would name settings. The user's own come between the two lists.
const FIRST: [&str; 6] = [DATASET, CONDITION, ARM, DEPTH, METHOD, MODEL];
const LAST: [&str; 7] = [MAX_STEPS, TEMPERATURE, SYSTEM_PROMPT, SCRIPTED, EXPERIMENT, FOLDER, FILE];

/// A setting that varies among the conditions of a group.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Factor {
    pub name: String,
    /// As a column's heading: "Step cap".
    pub title: String,
    /// Other settings that always change with it, and so have no column.
    pub tied: Vec<String>,
    #[serde(skip)]
    levels: BTreeMap<String, Level>,
}

/// A setting that is the same throughout a group.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Constant {
    pub name: String,
    pub value: String,
    /// As it reads in a list: "30 steps".
    pub text: String,
}

impl Factor {
    pub(crate) fn value<'a>(&self, condition: &'a Condition) -> Option<&'a str> {
        value(condition, &self.name)
    }

    pub(super) fn level(&self, condition: &Condition) -> Option<&Level> {
        self.levels.get(self.value(condition)?)
    }

    /// Whether a condition can do without it. Any run has a model, say, even if its files do not tell which.
    pub(crate) fn is_optional(&self) -> bool {
        is_optional(&self.name)
    }

    /// No value of it is on both sides.
    pub(crate) fn separates(&self, [a, b]: [&[&Condition]; 2]) -> bool {
        let of_a: HashSet<_> = a.iter().map(|it| self.value(it)).collect();
        b.iter().all(|it| !of_a.contains(&self.value(it)))
    }
}

pub(super) fn is_optional(name: &str) -> bool {
    !FIRST.contains(&name) && !LAST.contains(&name)
}

/// A plain call counts as depth 0, whether or not its files say so.
pub(super) fn value<'a>(condition: &'a Condition, name: &str) -> Option<&'a str> {
    condition.value(name).or((name == DEPTH && condition.is_plain()).then_some("0"))
}

/// Every setting that some of them have, in the order of their columns.
pub(super) fn names<'a>(conditions: impl IntoIterator<Item = &'a Condition>) -> Vec<&'a str> {
    let names: BTreeSet<_> = conditions.into_iter().flat_map(|it| it.settings.keys()).collect();
    let mut names = Vec::from_iter(names.into_iter().map(String::as_str));
    let place = |list: &[&str], name: &str| list.iter().position(|it| *it == name);
    names.sort_by_key(|name| (place(&FIRST, name).unwrap_or(FIRST.len()), place(&LAST, name)));
    names
}

/// A plain call is another method and takes no steps, which its depth already says.
fn concerns(condition: &Condition, name: &str) -> bool {
    !(condition.is_plain() && [METHOD, MAX_STEPS].contains(&name))
}

/// Numbers the values in the order that they appear, so that two settings that change together give equal lists.
fn pattern<T: Eq + std::hash::Hash>(values: impl Iterator<Item = T>) -> Vec<usize> {
    let mut seen = HashMap::new();
    let number = |value| {
        let next = seen.len();
        *seen.entry(value).or_insert(next)
    };
    values.map(number).collect()
}

/// Together they tell all of the conditions apart.
pub(crate) fn of(conditions: &[&Condition]) -> Vec<Factor> {
    let mut names = names(conditions.iter().copied());
    // Where only plain calls have a depth, the method says the same in better words.
    let has_depths = conditions.iter().any(|it| !it.is_plain() && value(it, DEPTH).is_some());
    let has_methods = conditions.iter().all(|it| !it.is_plain() || it.value(METHOD).is_some());
    names.retain(|name| *name != DEPTH || has_depths || !has_methods);
    let column = |name: &str| pattern(conditions.iter().map(|it| value(it, name)));
    let varies = |name: &&str| {
        let mut known = conditions.iter().filter(|it| concerns(it, name)).filter_map(|it| value(it, name));
        known.next().is_some_and(|first| known.any(|other| other != first))
    };
    let (mut varying, mut others): (Vec<&str>, Vec<&str>) = names.iter().copied().partition(varies);
    varying.sort_by_key(|name| conditions.iter().any(|it| value(it, name).is_none()));

    let mut together: HashMap<Vec<usize>, Vec<&str>> = HashMap::new();
    varying.into_iter().for_each(|name| together.entry(column(name)).or_default().push(name));
    let split = |told: &[usize], by: &[usize]| pattern(told.iter().zip(by));
    let mut told = together.keys().fold(vec![0; conditions.len()], |told, by| split(&told, by));
    let mut chosen: Vec<_> = together.into_values().collect();
    // A setting that is only stated or not counts where nothing else tells two conditions apart.
    others.sort_by_key(|name| (![DEPTH, METHOD].contains(name), !is_optional(name)));
    for name in others {
        let finer = split(&told, &column(name));
        if finer != told {
            told = finer;
            chosen.push(vec![name]);
        }
    }
    chosen.sort_by_key(|together| names.iter().position(|name| *name == together[0]));

    let values = |name: &str| BTreeSet::from_iter(conditions.iter().filter_map(|it| value(it, name)));
    let values: Vec<_> = chosen.iter().map(|together| values(together[0])).collect();
    let factor = |(together, own): (&Vec<&str>, &BTreeSet<&str>)| {
        let is_ambiguous = own.iter().any(|it| values.iter().filter(|all| all.contains(it)).count() > 1);
        let mut levels = phrases::levels(together[0], own, is_ambiguous);
        let has_repl = conditions.iter().find(|it| it.depth() == Some(0) && !it.is_plain());
        if let Some(condition) = has_repl.filter(|_| together[0] == DEPTH) {
            levels.insert(
                "0".into(),
                Level { cell: "0".into(), phrase: phrases::alone_in(condition, DEPTH, "0") },
            );
        }
        Factor {
            name: together[0].into(),
            title: words::capitalised(&words::setting(together[0])),
            tied: together[1..].iter().map(|name| (*name).into()).collect(),
            levels,
        }
    };
    chosen.iter().zip(&values).map(factor).collect()
}

/// The factors of which no value is on both sides.
pub(crate) fn separating(sides: [&[&Condition]; 2]) -> Vec<Factor> {
    let mut factors = of(&sides.concat());
    factors.retain(|factor| factor.separates(sides));
    factors
}

/// The settings that are no factor, and have one value wherever they are stated.
pub(super) fn undisputed(conditions: &[&Condition], factors: &[Factor]) -> BTreeMap<String, String> {
    let value =
        |name: &str| only(conditions.iter().filter(|it| concerns(it, name)).filter_map(|it| it.value(name)));
    let names = names(conditions.iter().copied())
        .into_iter()
        .filter(|name| factors.iter().all(|it| it.name != *name));
    names.filter_map(|name| Some((name.into(), value(name)?.into()))).collect()
}

pub(super) fn constants(conditions: &[&Condition], factors: &[Factor]) -> Vec<Constant> {
    let constant = |name: &str| {
        let value = only(conditions.iter().filter(|it| concerns(it, name)).map(|it| value(it, name)))??;
        (name != METHOD || value != "rlm").then(|| Constant {
            name: name.into(),
            value: value.into(),
            text: phrases::alone_in(conditions[0], name, value),
        })
    };
    let names = names(conditions.iter().copied()).into_iter();
    names.filter(|name| factors.iter().all(|it| it.name != *name)).filter_map(constant).collect()
}
