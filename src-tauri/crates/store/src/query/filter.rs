//! Filters: their names, and the values that they take.

use std::ops::Bound::{self, Excluded, Included, Unbounded};

use fathom_trace::settings::INVESTIGATION;
use fathom_trace::{Ending, Habit, SCORE_ROUNDING};
use serde::{Deserialize, Serialize};
use specta::Type;

use super::field::{Named, Wanted};
use crate::{Error, Result, RunSet};

/// What the deeper run of a pair did to the score. Right means a score of 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// Right at the lower depth only.
    Broke,
    Fixed,
    Same,
    /// One side has no score.
    Unscored,
}

impl Change {
    /// SQL numbers them in this order.
    pub(crate) const NAMED: [(&str, Self); 4] =
        [("broke", Self::Broke), ("fixed", Self::Fixed), ("same", Self::Same), ("unscored", Self::Unscored)];
}

/// Column names and conditions here are constants; what the user typed only ever becomes a parameter.
#[derive(Debug, Clone, PartialEq)]
pub enum Filter {
    Between(&'static str, Bound<f64>, Bound<f64>),
    Unknown(&'static str),
    Equals(&'static str, String),
    Contains(&'static str, String),
    Is(&'static str),
    Dataset(String),
    Source(String),
    /// None for any code.
    Label(Option<String>),
    Flag(Option<String>),
    Cause(Option<String>),
    /// Wrong, with no cause found.
    Unexplained,
    Habit(Habit),
    /// Part of the name of a model that has flagged the run; None for any.
    Judge(Option<String>),
    /// None for anyone.
    Reviewer(Option<String>),
    Misscored,
    /// It has a note, be it a label's.
    Noted,
    /// The runs of the review queue with this number.
    Queue(u32),
    /// Runs that were reviewed without this code, or without any that is in use. The study fills them in.
    Recheck(Option<String>, RunSet),
    /// Ids, or their beginnings.
    Runs(Vec<String>),
    /// As typed, until it is replaced by the runs that it names.
    Condition(String),
    Among(RunSet),
    Field(Named, Wanted),
    Replaced,
    Demo,
    Scripted,
    Change(Change),
}

const NUMBERS: [(&str, &str); 13] = [
    ("depth", "depth"),
    ("reached", "deepest_level"),
    ("nested", "nested_run_count"),
    ("score", "score"),
    ("seconds", "seconds"),
    ("steps", "step_count"),
    ("max_steps", "max_steps"),
    ("calls", "sub_call_count"),
    ("root_share", "(SELECT root_share FROM detected WHERE detected.run = run.number)"),
    ("seen_share", "(SELECT seen_share FROM detected WHERE detected.run = run.number)"),
    ("tokens", "input_tokens + output_tokens"),
    ("input_tokens", "input_tokens"),
    ("output_tokens", "output_tokens"),
];
const OTHERS: [&str; 19] = [
    "run",
    "condition",
    "author",
    "queue",
    "recheck",
    "sample",
    "model",
    "method",
    "experiment",
    "dataset",
    "source",
    "ending",
    "label",
    "flag",
    "cause",
    "habit",
    "judge",
    "change",
    "is",
];
const KINDS: [(&str, &str); 14] = [
    ("log", "step_count > 0"),
    ("row", "step_count = 0"),
    ("cut", "has_cut_output"),
    ("compacted", "has_compacted_history"),
    ("rerun", "parent IS NOT NULL"),
    ("paired", "partner IS NOT NULL"),
    ("lost", "lost IS NOT NULL"),
    ("stopped", "lost IS 'limit'"),
    ("outage", "lost IS 'outage'"),
    ("rescored", "(score_basis = 'fathom' AND score IS NOT NULL)"),
    ("unsure", "is_unsure"),
    ("underscored", "(is_plainly_right AND score_basis = 'logged' AND score < 1)"),
    ("suspect", "(is_denial AND score_basis != 'verdict' AND coalesce(score, 0) >= 1)"),
    ("corrected", "is_corrected"),
];

impl Filter {
    pub fn names() -> impl Iterator<Item = &'static str> {
        NUMBERS.into_iter().map(|(name, _)| name).chain(OTHERS)
    }

    pub fn is_name(name: &str) -> bool {
        Self::names().any(|known| known.eq_ignore_ascii_case(name))
    }

    pub fn parse(name: &str, typed: &str) -> Result<Self> {
        let (name, value) = (name.to_lowercase(), typed.to_lowercase());
        if let Some((_, column)) = NUMBERS.iter().find(|(known, _)| *known == name) {
            let wanted = "a number, a comparison such as <1 or >=300, a range such as 1..5, or unknown";
            return match bounds(&value) {
                Some((low, high)) => Ok(Self::Between(column, low, high)),
                None if value == "unknown" => Ok(Self::Unknown(column)),
                None => Err(refusal(&name, typed, wanted)),
            };
        }
        Ok(match name.as_str() {
            "sample" => Self::Equals("sample", typed.to_owned()),
            "method" => Self::Equals("method", value),
            "model" => Self::Contains("model", value),
            "experiment" => Self::Contains("experiment", value),
            "dataset" => Self::Dataset(value),
            "source" => Self::Source(value),
            "ending" => Self::Equals(
                "ending",
                one_of(&name, typed, &Ending::ALL.map(|it| (it.name(), it.name())))?.into(),
            ),
            "label" => Self::Label(unless_any(value)),
            "author" => Self::Reviewer(unless_any(value)),
            "queue" => {
                Self::Queue(value.parse().map_err(|_| refusal(&name, typed, "a review queue's number"))?)
            }
            "recheck" => Self::Recheck(unless_any(value), RunSet::default()),
            "run" => Self::Runs(value.split(',').filter(|id| !id.is_empty()).map(Into::into).collect()),
            "condition" => Self::Condition(typed.to_owned()),
            "flag" => Self::Flag(unless_any(value)),
            "cause" if value == "none" => Self::Unexplained,
            "cause" => Self::Cause(unless_any(value)),
            "habit" => Self::Habit(one_of(
                &name,
                typed,
                &Vec::from_iter(Habit::ALL.iter().map(|it| (it.name(), *it))),
            )?),
            "judge" => Self::Judge(unless_any(value)),
            "change" => Self::Change(one_of(&name, typed, &Change::NAMED)?),
            _ => {
                let others = [
                    (
                        "disputed",
                        Self::Between("abs(logged_score - own_score)", Excluded(SCORE_ROUNDING), Unbounded),
                    ),
                    ("reviewed", Self::Reviewer(None)),
                    ("noted", Self::Noted),
                    ("misscored", Self::Misscored),
                    ("replaced", Self::Replaced),
                    ("demo", Self::Demo),
                    ("scripted", Self::Scripted),
                    ("investigation", Self::Equals("method", INVESTIGATION.into())),
                ];
                let kinds = KINDS.into_iter().map(|(kind, condition)| (kind, Self::Is(condition)));
                one_of(&name, typed, &Vec::from_iter(kinds.chain(others)))?
            }
        })
    }
}

fn unless_any(value: String) -> Option<String> {
    Some(value).filter(|value| value != "any" && value != "*")
}

pub fn bounds(value: &str) -> Option<(Bound<f64>, Bound<f64>)> {
    let number = |text: &str| text.parse::<f64>().ok().filter(|number| number.is_finite());
    if let Some((low, high)) = value.split_once("..") {
        return Some((Included(number(low)?), Included(number(high)?)));
    }
    let (sign, digits) = value.split_at(value.find(|c| !['<', '>', '='].contains(&c))?);
    let number = number(digits)?;
    match sign {
        "" | "=" => Some((Included(number), Included(number))),
        "<" => Some((Unbounded, Excluded(number))),
        "<=" => Some((Unbounded, Included(number))),
        ">" => Some((Excluded(number), Unbounded)),
        ">=" => Some((Included(number), Unbounded)),
        _ => None,
    }
}

fn one_of<T: Clone>(name: &str, typed: &str, choices: &[(&str, T)]) -> Result<T> {
    let found =
        choices.iter().find(|(known, _)| known.eq_ignore_ascii_case(typed)).map(|(_, choice)| choice.clone());
    found.ok_or_else(|| {
        refusal(name, typed, &choices.iter().map(|(known, _)| *known).collect::<Vec<_>>().join(", "))
    })
}

pub fn refusal(name: &str, typed: &str, wanted: &str) -> Error {
    Error::BadQuery(format!(
        "“{name}:” takes {wanted}, not “{typed}”. To search for this text, put it in quotes."
    ))
}
