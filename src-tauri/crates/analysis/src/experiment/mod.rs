//! A whole study as samples by conditions, and what can be said of any part of it.

mod appending;
mod baselines;
mod caveats;
mod cell;
mod comparison;
mod conditions;
pub(crate) mod differences;
pub(crate) mod factors;
mod file_names;
mod habits;
mod keys;
mod lost;
mod matching;
mod naming;
mod order;
mod partitions;
mod phrases;
mod scales;
mod spellings;
mod totals;
mod unstated;
mod verdict;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use fathom_trace::{Basis, Preferences, Settings, Setup, Trial};

use crate::cost::Prices;
pub use crate::stats::mean;
pub(crate) use baselines::MOST_TRIED;
pub(crate) use cell::mean_score;
pub use cell::{Cell, Shift, Standing};
pub use comparison::{Compared, Comparison, SamplePair, Side};
pub use conditions::{Condition, Group};
pub use differences::Difference;
pub use factors::{Constant, Factor};
pub use keys::ConditionKey;
pub use lost::Lost;
pub(crate) use naming::side_names;
pub use partitions::{Part, Partition};
pub use scales::settle_condition;
pub use totals::Totals;
pub(crate) use totals::independent;

/// Below this, a p-value counts as significant.
pub const ALPHA: f64 = 0.05;

/// Some of an experiment's trials, with each sample's standing together.
pub type Trials<'a> = [&'a Trial];

/// The conditions that each name means.
type Index<'a> = HashMap<Cow<'a, str>, Vec<usize>>;

#[derive(Clone)]
pub struct Experiment {
    pub trials: Vec<Trial>,
    pub keys: Vec<ConditionKey>,
    /// Group by group.
    pub conditions: Vec<Condition>,
    pub groups: Vec<Group>,
    pub prices: Prices,
    setups: Vec<Setup>,
    condition_of_setup: Vec<usize>,
    /// Where these are false, as they mostly are, no comparison has to search its trials for any.
    has_own_scores: bool,
    has_reruns: bool,
}

impl Experiment {
    /// The shortest name that tells a run's condition from the others.
    pub fn condition_name(&self, trial: &Trial) -> &str {
        let condition = &self.conditions[self.condition_of(trial)];
        if self.groups.len() > 1 { &condition.title } else { &condition.label }
    }

    /// Each sample's trials must stand together.
    pub fn new(mut setups: Vec<Setup>, mut trials: Vec<Trial>, preferences: &Preferences) -> Self {
        spellings::unify(&mut setups);
        let meetings = keys::meetings(&trials);
        let completed = keys::completed(&setups, &meetings);
        let (keys, defining) = keys::choose((&setups, &completed), &trials, &meetings, preferences);
        for ((setup, known), values) in setups.iter_mut().zip(&completed).zip(&defining) {
            let of_paths = values.iter().filter(|(name, _)| !known.contains_key(*name));
            of_paths.for_each(|(name, value)| setup.settings.offer(name, value, Basis::Path));
        }
        let (mut conditions, mut groups, condition_of_setup) = conditions::form(&defining, &meetings);
        baselines::choose(
            &mut conditions,
            &mut groups,
            &meetings,
            &condition_of_setup,
            &preferences.baselines,
        );
        naming::name(&mut conditions, &groups, &preferences.condition_names);
        let mut runs_of_setup = vec![0; setups.len()];
        trials.iter().for_each(|trial| runs_of_setup[trial.setup] += 1);
        for ((setup, runs), at) in setups.iter().zip(runs_of_setup).zip(&condition_of_setup) {
            if conditions[*at].settings.keys().any(|name| setup.settings.get(name).is_none()) {
                conditions[*at].runs_assumed += runs;
            }
        }
        let (has_own_scores, has_reruns) =
            (trials.iter().any(Trial::is_own_score), conditions.iter().any(|it| it.is_rerun));
        if has_own_scores {
            scales::settle(&mut trials, &condition_of_setup);
        }
        let prices = Prices::with(&preferences.prices);
        Self {
            trials,
            keys,
            conditions,
            groups,
            prices,
            setups,
            condition_of_setup,
            has_own_scores,
            has_reruns,
        }
    }

    pub fn condition_of(&self, trial: &Trial) -> usize {
        self.condition_of_setup[trial.setup]
    }

    pub fn setup_of(&self, trial: &Trial) -> &Setup {
        &self.setups[trial.setup]
    }

    /// What its own files, or the user, say.
    pub fn settings_of(&self, trial: &Trial) -> &Settings {
        &self.setup_of(trial).settings
    }

    pub fn by_condition<'a>(&self, trials: &Trials<'a>) -> BTreeMap<usize, Vec<&'a Trial>> {
        let mut found: BTreeMap<_, Vec<_>> = BTreeMap::new();
        trials.iter().for_each(|trial| found.entry(self.condition_of(trial)).or_default().push(*trial));
        found
    }

    /// The condition with this id, or else all with this name, or else those of a list with commas.
    pub fn conditions_named(&self, typed: &str) -> Option<Vec<usize>> {
        let (mut by_id, mut by_label, mut by_any_id): (Index, Index, Index) = Default::default();
        for (at, condition) in self.conditions.iter().enumerate() {
            by_id.entry(Cow::from(&condition.id)).or_default().push(at);
            by_label.entry(Cow::from(condition.label.to_lowercase())).or_default().push(at);
            for id in BTreeSet::from([&condition.id, &condition.short_id]) {
                by_any_id.entry(Cow::from(id)).or_default().push(at);
            }
        }
        let named = |typed: &str| {
            let (typed, lower) = (typed.trim(), typed.trim().to_lowercase());
            by_id.get(typed).or_else(|| by_label.get(&*lower)).or_else(|| by_any_id.get(&*lower)).cloned()
        };
        named(typed).or_else(|| Some(typed.split(',').map(named).collect::<Option<Vec<_>>>()?.concat()))
    }

    /// What sets a condition's baseline apart from it: "10 steps".
    pub fn baseline_in_brief(&self, baseline: usize, condition: usize) -> String {
        let [baseline, condition] = [baseline, condition].map(|at| &self.conditions[at]);
        naming::apart_from(baseline, condition, &self.groups[baseline.group].factors)
    }

    /// A query for the runs of some conditions.
    pub fn query_for(&self, conditions: &[usize]) -> String {
        let name = |at: &usize| match &self.conditions[*at] {
            condition if conditions.len() > 2 => condition.short_id.clone(),
            condition => condition.id.clone(),
        };
        format!("condition:{}", conditions.iter().map(name).collect::<Vec<_>>().join(","))
    }

    /// People re-run failures, so re-runs would bias the rest. They count only where there is nothing else.
    pub fn without_reruns<'a>(&self, trials: &Trials<'a>) -> Vec<&'a Trial> {
        if !self.has_reruns {
            return trials.to_vec();
        }
        let originals =
            trials.iter().copied().filter(|trial| !self.conditions[self.condition_of(trial)].is_rerun);
        Some(originals.collect::<Vec<_>>()).filter(|kept| !kept.is_empty()).unwrap_or_else(|| trials.to_vec())
    }
}

pub fn by_sample<'t, 'a>(trials: &'t Trials<'a>) -> impl Iterator<Item = &'t Trials<'a>> {
    trials.chunk_by(|a, b| a.sample == b.sample)
}

/// The item that all of them are equal to.
fn only<T: PartialEq>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let first = items.next()?;
    items.all(|item| item == first).then_some(first)
}
