//! Every comparison of scores that the findings weigh, and which of them hold once their number is allowed for.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use fathom_trace::Trial;
use fathom_trace::settings::MODEL;
use rayon::prelude::*;

use super::Survey;
use crate::experiment::{ALPHA, Condition, Factor, factors, mean, mean_score};
use crate::stats::{self, Test};

/// With more values than this, a factor's best is compared with each other, and not each with each.
const FEW_LEVELS: usize = 5;

/// The conditions on each side.
pub(super) type Sides = [Vec<usize>; 2];

/// What a comparison is about. There is one `gap` at most for each.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Topic {
    pub dataset: Option<String>,
    /// None across the groups of a dataset.
    pub group: Option<usize>,
    pub setting: String,
    /// One side has the setting, and the other lacks it.
    pub is_presence: bool,
}

pub(super) struct Tested {
    pub topic: Topic,
    pub sides: Sides,
    /// Two conditions that are also pooled with others in a wider comparison.
    pub is_detail: bool,
    pub test: Test,
    pub p_value: f64,
    pub holds: bool,
}

#[derive(Default)]
pub(super) struct Family {
    pub tested: Vec<Tested>,
    /// With the pairs of a factor's many values that were passed over.
    pub size: usize,
}

impl Tested {
    pub fn gap(&self) -> f64 {
        self.test.difference.abs()
    }
}

impl<'a> Survey<'a> {
    pub(super) fn family(&self) -> Family {
        let (mut planned, mut pair_counts) = (Vec::new(), BTreeMap::new());
        for (members, only) in self.scopes() {
            let factors = factors::of(&self.described(&members));
            for factor in factors.iter().filter(|it| only.is_none_or(|name| it.name == name)) {
                let (splits, pairs) = self.splits(&members, factor);
                for sides in splits.into_iter().filter_map(|sides| self.like_with_like(sides, &factors)) {
                    // Where another factor parts the same sides, the gap is told under that one.
                    if let Some(topic) = self.topic(&sides).filter(|topic| topic.setting == factor.name) {
                        pair_counts.extend((!topic.is_presence && pairs > 0).then(|| (topic.clone(), pairs)));
                        planned.push((topic, sides, false));
                    }
                }
            }
        }
        let pooled: HashSet<_> = planned.iter().map(|(_, sides, _)| unordered(sides)).collect();
        let topics: BTreeSet<_> = planned.iter().map(|(topic, ..)| topic.clone()).collect();
        let mut known = HashMap::new();
        for contrast in &self.contrasts {
            let sides = contrast.sides();
            known.insert(sides.clone(), contrast.comparison.test);
            if let Some(topic) = self.topic(&sides).filter(|_| !pooled.contains(&unordered(&sides))) {
                let is_detail = topics.contains(&topic);
                planned.push((topic, sides, is_detail));
            }
        }

        let test = |(topic, sides, is_detail): (Topic, Sides, bool)| {
            let test = known.get(&sides).copied().unwrap_or_else(|| {
                let [a, b] = sides.each_ref().map(|side| self.trials_of(side));
                self.experiment.test([&a, &b])
            })?;
            Some(Tested { topic, sides, is_detail, test, p_value: test.p_value?, holds: false })
        };
        let mut tested: Vec<_> = planned.into_par_iter().filter_map(test).collect();
        for it in &tested {
            pair_counts.entry(it.topic.clone()).and_modify(|left| *left = left.saturating_sub(1));
        }
        let size = tested.len() + pair_counts.values().sum::<usize>();
        let holds = stats::holm(&Vec::from_iter(tested.iter().map(|it| it.p_value)), size, ALPHA);
        tested.iter_mut().zip(holds).for_each(|(it, holds)| it.holds = holds);
        Family { tested, size }
    }

    /// Each group, and each dataset of several groups, where only the model is left to compare.
    fn scopes(&self) -> Vec<(Vec<usize>, Option<&'static str>)> {
        let (all, groups) = (&self.experiment.conditions, &self.experiment.groups);
        let mut datasets: BTreeMap<_, BTreeMap<usize, Vec<usize>>> = BTreeMap::new();
        for at in self.conditions.keys() {
            let group = all[*at].group;
            datasets.entry(&groups[group].dataset).or_default().entry(group).or_default().push(*at);
        }
        let of_dataset = |groups: BTreeMap<usize, Vec<usize>>| {
            let whole =
                (groups.len() > 1).then(|| (groups.values().flatten().copied().collect(), Some(MODEL)));
            groups.into_values().map(|members| (members, None)).chain(whole)
        };
        datasets.into_values().flat_map(of_dataset).collect()
    }

    /// The ways to part conditions by a factor. If some pairs of its values are passed over, also how many there are.
    fn splits(&self, members: &[usize], factor: &Factor) -> (Vec<Sides>, usize) {
        let mut levels: HashMap<_, Vec<usize>> = HashMap::new();
        for at in members {
            levels.entry(factor.value(&self.experiment.conditions[*at])).or_default().push(*at);
        }
        let lacking = levels.remove(&None).filter(|_| factor.is_optional());
        let mut levels = Vec::from_iter(levels.into_values());
        levels.sort_unstable();
        let presence = lacking.filter(|_| !levels.is_empty()).map(|lacking| [lacking, levels.concat()]);
        let score = |level: &Vec<usize>| mean(level.iter().filter_map(|at| mean_score(&self.conditions[at])));
        let (scores, levels): (Vec<_>, Vec<_>) =
            levels.into_iter().filter_map(|it| Some((score(&it)?, it))).unzip();
        let count = levels.len();
        let (pairs, all_pairs): (Vec<_>, _) = match (0..count)
            .max_by(|a, b| scores[*a].total_cmp(&scores[*b]))
        {
            Some(best) if count > FEW_LEVELS => {
                let others = (0..count).filter(|other| *other != best);
                (others.map(|other| [other.min(best), other.max(best)]).collect(), count * (count - 1) / 2)
            }
            _ => ((0..count).flat_map(|b| (0..b).map(move |a| [a, b])).collect(), 0),
        };
        let pairs = pairs.into_iter().map(|pair| pair.map(|level| levels[level].clone()));
        (presence.into_iter().chain(pairs).collect(), all_pairs)
    }

    /// Only the conditions that have a counterpart in the other factors, so that an uneven design favours no side.
    fn like_with_like(&self, sides: Sides, factors: &[Factor]) -> Option<Sides> {
        let [a, b] = sides.each_ref().map(|side| self.described(side));
        let shared: Vec<_> = factors.iter().filter(|factor| !factor.separates([&a, &b])).collect();
        let key =
            |at: &usize| Vec::from_iter(shared.iter().map(|it| it.value(&self.experiment.conditions[*at])));
        let keys = sides.each_ref().map(|side| side.iter().map(key).collect::<HashSet<_>>());
        let kept = [0, 1].map(|side| {
            let mut kept =
                Vec::from_iter(sides[side].iter().copied().filter(|at| keys[1 - side].contains(&key(at))));
            kept.sort_unstable();
            kept
        });
        Some(kept).filter(|kept| !kept[0].is_empty())
    }

    pub(super) fn topic(&self, sides: &Sides) -> Option<Topic> {
        let [a, b] = sides.each_ref().map(|side| self.described(side));
        let factor = factors::separating([&a, &b]).into_iter().next()?;
        Some(Topic {
            dataset: self.experiment.groups[a[0].group].dataset.clone(),
            group: Some(a[0].group).filter(|group| a.iter().chain(&b).all(|it| it.group == *group)),
            is_presence: factor.is_optional() && [a[0], b[0]].iter().any(|it| factor.value(it).is_none()),
            setting: factor.name,
        })
    }

    pub(super) fn described(&self, conditions: &[usize]) -> Vec<&'a Condition> {
        conditions.iter().map(|at| &self.experiment.conditions[*at]).collect()
    }

    /// With each sample's standing together.
    pub(super) fn trials_of(&self, conditions: &[usize]) -> Vec<&'a Trial> {
        let mut trials: Vec<_> = conditions.iter().flat_map(|at| &self.conditions[at]).copied().collect();
        if conditions.len() > 1 {
            trials.sort_by_cached_key(|trial| trial.sample);
        }
        trials
    }
}

fn unordered([a, b]: &Sides) -> Sides {
    [a.min(b).clone(), a.max(b).clone()]
}
