//! Two experiments as one, with the conditions, names and baselines that each has alone.

use fathom_trace::{Trial, short_id};

use super::{Condition, Experiment, Group};

impl Experiment {
    /// The two must share no sample. This one's conditions and groups keep their places.
    pub fn followed_by(mut self, other: &Self) -> Self {
        let (setups, conditions, groups) = (self.setups.len(), self.conditions.len(), self.groups.len());
        let samples = self.trials.iter().map(|trial| trial.sample + 1).max().unwrap_or_default();
        self.trials.extend(other.trials.iter().map(|trial| Trial {
            setup: trial.setup + setups,
            sample: trial.sample + samples,
            ..trial.clone()
        }));
        self.has_own_scores |= other.has_own_scores;
        self.has_reruns |= other.has_reruns;
        self.setups.extend_from_slice(&other.setups);
        self.condition_of_setup.extend(other.condition_of_setup.iter().map(|at| at + conditions));
        for condition in &other.conditions {
            let mut moved = Condition {
                group: condition.group + groups,
                baseline: condition.baseline.map(|at| at + conditions),
                ..condition.clone()
            };
            if self.conditions.iter().any(|it| it.id == moved.id || it.short_id == moved.short_id) {
                moved.short_id = short_id(&[&moved.short_id])[..moved.short_id.len()].into();
                moved.id = format!("{}/{}", moved.id, moved.short_id);
            }
            self.conditions.push(moved);
        }
        self.groups.extend(other.groups.iter().map(|group| Group {
            conditions: group.conditions.start + conditions..group.conditions.end + conditions,
            chosen_baseline: group.chosen_baseline.map(|at| at + conditions),
            ..group.clone()
        }));
        for key in &other.keys {
            if self.keys.iter().all(|known| known.name != key.name) {
                self.keys.push(key.clone());
            }
        }
        self
    }
}
