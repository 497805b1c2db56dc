//! What it means that a log does not state a setting.

use std::collections::{BTreeSet, HashMap};

use fathom_trace::settings::{
    BOOKKEEPING, DEPTH, FRAMEWORK, MAX_OUTPUT_CHARS, MAX_STEPS, METHOD, MODEL, SUB_BACKEND, SUB_MODEL,
    SYSTEM_PROMPT,
};
use fathom_trace::{Basis, Setup};

use super::differences::DESCRIPTIVE;
use super::keys::{Meetings, Scope, Values, scope};

/// What a log shows only in its steps, so that a run may have it and not show it; and how far to look for it.
fn shown_in_steps(values: &Values) -> (&'static [&'static str], usize) {
    if values.contains_key(SUB_BACKEND) {
        (&[SUB_MODEL], usize::MAX)
    } else if values.get(FRAMEWORK).is_some_and(|it| it == "dspy") {
        (&[MODEL, MAX_STEPS, MAX_OUTPUT_CHARS], 1)
    } else {
        (&[], 0)
    }
}

/// A run that asked no helper does not show its helper's model, nor one that failed at once its limits. It takes those
/// of the nearest runs that are alike in all else, if they agree.
pub(super) fn assume_unshown(setups: &[Setup], completed: &mut [Values]) {
    let others = |values: &Values, names: &[&str]| {
        let mut others = values.clone();
        others.retain(|name, _| !names.contains(&name.as_str()) && !BOOKKEEPING.contains(&name.as_str()));
        others
    };
    let mut shown: HashMap<Values, HashMap<(&str, &str), BTreeSet<String>>> = HashMap::new();
    for (setup, values) in setups.iter().zip(&*completed) {
        let (names, reach) = shown_in_steps(values);
        for (name, value) in names.iter().filter_map(|name| Some((*name, values.get(*name)?))) {
            let alike = shown.entry(others(values, names)).or_default();
            for place in places(setup).take(reach) {
                alike.entry((name, place)).or_default().insert(value.clone());
            }
        }
    }
    for (setup, values) in setups.iter().zip(completed) {
        let (names, reach) = shown_in_steps(values);
        for name in names {
            let Some(alike) = shown.get(&others(values, names)) else { break };
            let nearest = places(setup).take(reach).find_map(|place| alike.get(&(*name, place)));
            if let Some(value) = nearest.filter(|all| all.len() == 1).and_then(BTreeSet::first) {
                values.entry((*name).to_owned()).or_insert_with(|| value.clone());
            }
        }
    }
}

/// The path of its log, or else of its table, and then each folder above.
fn places(setup: &Setup) -> impl Iterator<Item = &str> {
    let path = setup.file_names.iter().rev().flatten().next().map(|name| name.path.as_str());
    std::iter::successors(path, |path| Some(path.rsplit_once('/')?.0))
}

fn is_logged(setup: &Setup, name: &str) -> bool {
    setup.settings.get(name).is_some_and(|setting| setting.basis == Basis::Log)
}

/// A known framework wrote it, and would have stated whatever was set.
fn is_a_frameworks_log(setup: &Setup) -> bool {
    is_logged(setup, FRAMEWORK) || (is_logged(setup, METHOD) && setup.settings.value(METHOD) == Some("rlm"))
}

/// Whether a log that says nothing of it left it at its default. It may also leave out its prompts or its model.
fn has_a_default(name: &str) -> bool {
    ![SYSTEM_PROMPT, MODEL, DEPTH, MAX_STEPS, MAX_OUTPUT_CHARS].contains(&name)
        && !BOOKKEEPING.contains(&name)
        && !DESCRIPTIVE.contains(&name)
}

/// What some logs of a batch state and others leave at its default, so that the batch does not agree on it.
pub(super) fn disputed<'a>(batch: &[&'a Setup]) -> BTreeSet<&'a str> {
    let logs = || batch.iter().copied().filter(|setup| is_a_frameworks_log(setup));
    let stated = logs().flat_map(|log| log.settings.iter()).filter(|(_, it)| it.basis == Basis::Log);
    let mut names = BTreeSet::from_iter(stated.map(|(name, _)| name));
    names.retain(|name| has_a_default(name) && logs().any(|log| log.settings.get(name).is_none()));
    names
}

/// Where one log of a sample states `name`, and another by the same framework leaves it at its default.
pub(super) fn left_at_default<'a>(
    name: &str,
    conditions: &[Values],
    (setups, completed): (&[Setup], &'a [Values]),
    meetings: &Meetings,
) -> BTreeSet<Scope<'a>> {
    let mut scopes = BTreeSet::new();
    for meeting in meetings.iter().filter(|meeting| meeting.len() > 1 && has_a_default(name)) {
        let logs = || meeting.iter().copied().filter(|at| is_a_frameworks_log(&setups[*at]));
        let kind = |at: usize| (&conditions[at], setups[at].settings.value(FRAMEWORK));
        let stating = BTreeSet::from_iter(logs().filter(|at| is_logged(&setups[*at], name)).map(kind));
        let silent = logs().filter(|at| !completed[*at].contains_key(name) && stating.contains(&kind(*at)));
        scopes.extend(silent.map(|at| scope(&completed[at])));
    }
    scopes
}
