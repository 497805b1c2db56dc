//! What else differs between two runs, and what a reader should not conclude from them.

use std::collections::BTreeSet;

use fathom_trace::{Basis, Run, settings};

use super::SettingDifference;
use super::names::Name;
use crate::experiment::differences::DESCRIPTIVE;
use crate::words::{grouped, listed, some_of};

/// Settings with two values come first, then those that only one run records.
pub(super) fn setting_differences(a: &Run, b: &Run) -> Vec<SettingDifference> {
    let names: BTreeSet<&str> = a.settings.iter().chain(b.settings.iter()).map(|(name, _)| name).collect();
    let differing = names.into_iter().filter(|name| {
        match (a.settings.value(name), b.settings.value(name)) {
            (Some(a), Some(b)) => !settings::are_equal(name, a, b),
            // It says that the re-run's wording is no different.
            (a, b) => (*name, a.or(b)) != (settings::WORDING, Some(settings::LOGGED_WORDING)),
        }
    });
    let describe = |name: &str| SettingDifference {
        name: name.to_owned(),
        a: a.settings.get(name).cloned(),
        b: b.settings.get(name).cloned(),
    };
    let mut differences: Vec<_> = differing.map(describe).collect();
    differences.sort_by_key(|setting| setting.a.is_none() || setting.b.is_none());
    differences
}

pub(super) fn of(
    runs: [&Run; 2],
    names: &[Name; 2],
    settings: &[SettingDifference],
    same_sample: bool,
) -> Vec<String> {
    let unpaired = (!same_sample).then(|| "These runs are not known to be of the same sample.".to_owned());
    let unlogged = match runs.map(|run| run.steps.is_empty()) {
        [true, true] => Some("Neither run has logged steps, so only the answers are compared.".to_owned()),
        [false, false] => None,
        [a, _] => Some(format!("{} has no logged steps to line up.", names[usize::from(!a)].subject())),
    };
    let scripted = match runs.map(|run| run.settings.value(settings::SCRIPTED) == Some("yes")) {
        [true, true] => Some("The replies in both runs came from a script, not a model.".to_owned()),
        [false, false] => None,
        [a, _] => {
            Some(format!("The replies in {} came from a script, not a model.", names[usize::from(!a)].noun))
        }
    };
    let lost = [0, 1].map(|side| {
        let cause = runs[side].lost?.cause();
        Some(format!("{} was lost to {cause}, so its result is not the model’s.", names[side].subject()))
    });
    let sizes = runs[0].sample.context_chars().zip(runs[1].sample.context_chars());
    let inputs = sizes.filter(|(a, b)| same_sample && a != b);
    let inputs = inputs
        .map(|(a, b)| format!("Their contexts differ: {} characters against {}.", grouped(a), grouped(b)));
    let caveats =
        [unpaired, unlogged, inputs, unused_depth(runs, names), other_settings(names, settings), scripted];
    lost.into_iter().chain(caveats).chain([one_sided_settings(settings)]).flatten().collect()
}

impl SettingDifference {
    /// A results file gives it for only one of the runs, which may be telling of a difference.
    pub fn is_one_sided(&self) -> bool {
        let name = self.name.as_str();
        self.a.as_ref().xor(self.b.as_ref()).is_some_and(|it| it.basis == Basis::Results)
            && !settings::BOOKKEEPING.contains(&name)
            && !DESCRIPTIVE.contains(&name)
    }
}

fn one_sided_settings(differences: &[SettingDifference]) -> Option<String> {
    let names = differences.iter().filter(|it| it.is_one_sided()).map(|it| it.name.replace('_', " "));
    let names = Vec::from_iter(names);
    (!names.is_empty()).then(|| format!("Only one of them records its {}.", some_of(&names, 4)))
}

/// A run allowed depth `n` can nest runs down to level `n - 1`.
fn unused_depth(runs: [&Run; 2], names: &[Name; 2]) -> Option<String> {
    let [a, b] = runs.map(|run| run.settings.number(settings::DEPTH));
    let (a, b) = a.zip(b).filter(|(a, b)| a != b && *a.min(b) > 0)?;
    let deeper = usize::from(b > a);
    runs[deeper].known_level()?;
    let reached = runs[deeper].walk().iter().map(|(path, _)| path.level()).max()?;
    let what = match reached {
        _ if reached >= a.min(b) as usize => return None,
        0 => "started no nested run".to_owned(),
        level => format!("nested no run below level {level}"),
    };
    Some(format!("{} {what}, so its extra depth was never used.", names[deeper].subject()))
}

fn other_settings(names: &[Name; 2], differences: &[SettingDifference]) -> Option<String> {
    let is_told = |name: &str| {
        let is_plain_call = name == settings::METHOD && names[0].setting == Some(settings::DEPTH);
        settings::BOOKKEEPING.contains(&name)
            || DESCRIPTIVE.contains(&name)
            || names[0].setting == Some(name)
            || is_plain_call
    };
    // A re-run states all that was changed, so a setting that only one side has is a difference too.
    let has_one_rerun = differences.iter().any(|it| it.name == settings::RERUN);
    let changeable = [
        settings::TEMPERATURE,
        settings::HELPERS,
        settings::WORDING,
        settings::COMPACTION,
        settings::QUESTION,
    ];
    let is_changed = |name: &str| has_one_rerun && changeable.contains(&name);
    let others = differences.iter().filter(|it| (it.a.is_some() && it.b.is_some()) || is_changed(&it.name));
    let others: Vec<String> = others
        .filter(|setting| !is_told(&setting.name))
        .map(|setting| setting.name.replace('_', " "))
        .collect();
    let also = if names[0].setting.is_some() { "also " } else { "" };
    (!others.is_empty()).then(|| format!("The runs {also}differ in {}.", listed(&others, " and ")))
}
