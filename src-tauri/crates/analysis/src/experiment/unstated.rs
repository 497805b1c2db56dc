//! What it means that an RLM's log does not state a setting.

use std::collections::{BTreeSet, HashMap};

use fathom_trace::settings::{BOOKKEEPING, FRAMEWORK, METHOD, SUB_BACKEND, SUB_MODEL, SYSTEM_PROMPT};
use fathom_trace::{Basis, Setup};

use super::differences::DESCRIPTIVE;
use super::keys::{Meetings, Scope, Values, scope};

/// A run that asked no helper does not show its helper's model. It takes that of the runs in the nearest folder that
/// are alike in all else, if they agree.
pub(super) fn assume_helpers(setups: &[Setup], completed: &mut [Values]) {
    let others = |values: &Values| {
        let mut others = values.clone();
        others.retain(|name, _| name != SUB_MODEL && !BOOKKEEPING.contains(&name.as_str()));
        others
    };
    let mut shown: HashMap<Values, HashMap<&str, BTreeSet<String>>> = HashMap::new();
    for (setup, values) in setups.iter().zip(&*completed).filter(|(_, it)| it.contains_key(SUB_BACKEND)) {
        let Some(helper) = values.get(SUB_MODEL) else { continue };
        let alike = shown.entry(others(values)).or_default();
        for folder in folders(setup) {
            alike.entry(folder).or_default().insert(helper.clone());
        }
    }
    let is_unshown = |values: &Values| values.contains_key(SUB_BACKEND) && !values.contains_key(SUB_MODEL);
    for (setup, values) in setups.iter().zip(completed).filter(|(_, values)| is_unshown(values)) {
        let nearest =
            shown.get(&others(values)).and_then(|alike| folders(setup).find_map(|it| alike.get(it)));
        if let Some(helper) = nearest.filter(|helpers| helpers.len() == 1).and_then(BTreeSet::first) {
            values.insert(SUB_MODEL.into(), helper.clone());
        }
    }
}

/// Its log's path, and then each folder above.
fn folders(setup: &Setup) -> impl Iterator<Item = &str> {
    let path = setup.file_names[1].as_ref().map(|name| name.path.as_str());
    std::iter::successors(path, |path| Some(path.rsplit_once('/')?.0))
}

/// Where one log of a sample states `name`, and another by the same framework leaves it at its default.
pub(super) fn left_at_default<'a>(
    name: &str,
    conditions: &[Values],
    (setups, completed): (&[Setup], &'a [Values]),
    meetings: &Meetings,
) -> BTreeSet<Scope<'a>> {
    let is_logged = |setup: &Setup, name| setup.settings.get(name).is_some_and(|it| it.basis == Basis::Log);
    // A log may leave out its prompts.
    let is_idle = name == SYSTEM_PROMPT || BOOKKEEPING.contains(&name) || DESCRIPTIVE.contains(&name);
    let mut scopes = BTreeSet::new();
    for meeting in meetings.iter().filter(|meeting| !is_idle && meeting.len() > 1) {
        let is_an_rlm =
            |at: &usize| is_logged(&setups[*at], METHOD) && setups[*at].settings.value(METHOD) == Some("rlm");
        let logs = || meeting.iter().copied().filter(is_an_rlm);
        let kind = |at: usize| (&conditions[at], setups[at].settings.value(FRAMEWORK));
        let stating = BTreeSet::from_iter(logs().filter(|at| is_logged(&setups[*at], name)).map(kind));
        let silent = logs().filter(|at| !completed[*at].contains_key(name) && stating.contains(&kind(*at)));
        scopes.extend(silent.map(|at| scope(&completed[at])));
    }
    scopes
}
