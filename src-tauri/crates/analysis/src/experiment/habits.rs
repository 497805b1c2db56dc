//! The habits of wrong and right runs, and of the two sides of a comparison.

use fathom_trace::{Habits, Trial};

use super::{Experiment, Trials, matching};
use crate::habits::{self, HabitComparison, Member, Sides};

impl Experiment {
    /// Wrong runs against right ones. A lost run says nothing of the model, and is left out.
    pub fn habits_by_outcome(&self, trials: &Trials, habits_of: impl Fn(i64) -> Habits) -> HabitComparison {
        let member = |trial: &Trial| {
            let side = usize::from(trial.score.filter(|_| trial.lost.is_none())? >= 1.0);
            let (sample, condition) = (Some(trial.sample), self.condition_of(trial));
            Some(Member { sample, condition, side, habits: habits_of(trial.number) })
                .filter(|member| member.habits.known != 0)
        };
        let members = Vec::from_iter(self.without_reruns(trials).into_iter().filter_map(member));
        habits::compare(&members, Sides::WrongAndRight)
    }

    /// Side A against side B, within the pairs that [`Self::compare`] makes.
    pub fn habits_by_side(&self, chosen: [&Trials; 2], habits_of: impl Fn(i64) -> Habits) -> HabitComparison {
        let sides = chosen.map(|trials| self.without_reruns(trials));
        let (matches, _) = matching::of(self, [&sides[0], &sides[1]]);
        let member = |sample, side, trial: &Trial| Member {
            sample,
            condition: self.condition_of(trial),
            side,
            habits: habits_of(trial.number),
        };
        let mut members = Vec::new();
        if matches.is_empty() {
            members.extend((0..2).flat_map(|side| sides[side].iter().map(move |it| member(None, side, it))));
        }
        for (number, pair) in matches.iter().enumerate() {
            members.extend(
                (0..2).flat_map(|side| pair[side].iter().map(move |it| member(Some(number), side, it))),
            );
        }
        habits::compare(
            &members,
            if self.has_chosen_originals(&matches) { Sides::Chosen } else { Sides::Conditions },
        )
    }
}
