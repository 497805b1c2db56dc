//! Which habits are commoner on one of two sides, between runs of the same sample.

use fathom_trace::text::counted;
use fathom_trace::{Habit, Habits};
use serde::Serialize;
use specta::Type;

use crate::experiment::ALPHA;
use crate::stats::{Observation, WithinSamples, holm_adjusted, mean, median};

/// What the RLM paper counted by hand is shown even when no test passes, but for the ways of splitting that no run used.
const ALWAYS_SHOWN: [Habit; 3] = [Habit::NeverSplit, Habit::SyntaxError, Habit::AskedHelper];
const SPLITS: [Habit; 4] =
    [Habit::SplitByLines, Habit::SplitBySize, Habit::SplitByPattern, Habit::SplitByItems];

/// What the two sides are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sides {
    WrongAndRight,
    Conditions,
    /// Re-runs and their originals, which may have been picked for how they went.
    Chosen,
}

/// A run on one of the sides.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Member {
    /// Runs are compared only with others of this number. None for a run that is only counted.
    pub sample: Option<usize>,
    pub condition: usize,
    /// 0 or 1.
    pub side: usize,
    pub habits: Habits,
}

/// Each pair of values is of the two sides: wrong and right, or A and B.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct HabitComparison {
    /// The samples with a logged run on each side.
    pub samples: u32,
    /// Those that differ come first. A habit that no log can show is left out.
    pub habits: Vec<HabitRow>,
    pub sub_calls: [Option<SubCallCounts>; 2],
    /// With `habit:NAME`, each selects a side's runs that have the habit. A study fills them in.
    pub queries: [String; 2],
    /// What the rows do not say: how many habits show no difference, or why none could.
    pub summary: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct HabitRow {
    /// As after `habit:` in a query.
    pub name: String,
    pub title: String,
    /// Over all runs whose logs can show it.
    pub counts: [Count; 2],
    /// Over the samples that have both sides, each with the same weight on both.
    pub shares: Option<[f64; 2]>,
    /// Corrected for the number of habits. Null if it was not tested.
    pub p_value: Option<f64>,
    pub differs: bool,
    pub is_always_shown: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
pub struct Count {
    pub count: u32,
    pub of: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Type)]
pub struct SubCallCounts {
    pub runs: u32,
    pub mean: f64,
    pub median: f64,
}

/// Each sample's members must stand together.
pub fn compare(members: &[Member], sides: Sides) -> HabitComparison {
    let logged = Vec::from_iter(members.iter().copied().filter(|it| it.habits.known != 0));
    let mut habits = Vec::from_iter(Habit::ALL.iter().filter_map(|habit| row(&logged, *habit, sides)));
    let p_values = Vec::from_iter(habits.iter().filter_map(|it| it.p_value));
    let tested = habits.iter_mut().filter(|it| it.p_value.is_some());
    for (row, p_value) in tested.zip(holm_adjusted(&p_values, p_values.len())) {
        (row.p_value, row.differs) = (Some(p_value), p_value < ALPHA);
    }
    let gap = |row: &HabitRow| row.shares.filter(|_| row.differs).map_or(-1.0, |[a, b]| (a - b).abs());
    habits.sort_by(|a, b| gap(b).total_cmp(&gap(a)));

    let all = observations(&logged, |_| Some(true));
    let paired = WithinSamples::new(&all);
    let is_hopeless = paired.least_p_value() * p_values.len().max(1) as f64 >= ALPHA;
    let summary = match (logged.is_empty(), sides) {
        (true, _) => "These runs have no logged steps, so their habits are unknown.".into(),
        (_, Sides::Chosen) => {
            "There is no test, as these originals may have been chosen for how they went.".into()
        }
        _ if is_hopeless => too_few(paired.sample_count(), sides),
        _ => undecided(&habits, paired.sample_count()),
    };
    let sub_calls = [0, 1].map(|side| sub_calls(&logged, side));
    HabitComparison {
        samples: paired.sample_count() as u32,
        habits,
        sub_calls,
        queries: Default::default(),
        summary,
    }
}

fn observations(members: &[Member], has: impl Fn(Habits) -> Option<bool>) -> Vec<Observation> {
    let observe = |&Member { sample, condition, side, habits }: &Member| {
        Some(Observation { sample: sample?, condition, side, has: has(habits)? })
    };
    members.iter().filter_map(observe).collect()
}

/// Its p-value is not yet corrected.
fn row(members: &[Member], habit: Habit, sides: Sides) -> Option<HabitRow> {
    let counts = [0, 1].map(|side| {
        let known = members.iter().filter(|it| it.side == side).filter_map(|it| it.habits.has(habit));
        Count { count: known.clone().filter(|has| *has).count() as u32, of: known.count() as u32 }
    });
    let observations = observations(members, |habits| habits.has(habit));
    let paired = WithinSamples::new(&observations);
    let p_value = match sides {
        Sides::Chosen => None,
        Sides::Conditions => paired.p_value(),
        // It must pass both tests, and the second is not worth its time once the first has failed.
        Sides::WrongAndRight => paired.p_value().map(|p| {
            (p < ALPHA).then(|| paired.p_value_given_conditions()).flatten().map_or(p, |other| p.max(other))
        }),
    };
    counts.iter().any(|it| it.of > 0).then(|| HabitRow {
        name: habit.name().into(),
        title: habit.title().into(),
        counts,
        shares: paired.shares(),
        p_value,
        differs: false,
        is_always_shown: ALWAYS_SHOWN.contains(&habit)
            || (SPLITS.contains(&habit) && counts.iter().any(|it| it.count > 0)),
    })
}

fn sub_calls(members: &[Member], side: usize) -> Option<SubCallCounts> {
    let of_side = members.iter().filter(|it| it.side == side);
    let counts = of_side.filter_map(|it| it.habits.sub_calls).map(f64::from);
    Some(SubCallCounts {
        runs: counts.clone().count() as u32,
        mean: mean(counts.clone())?,
        median: median(counts)?,
    })
}

fn too_few(samples: usize, sides: Sides) -> String {
    let both =
        if sides == Sides::WrongAndRight { "both a right and a wrong run" } else { "a run on both sides" };
    match samples {
        0 => format!("Too few pairs to tell: no sample has {both} with logged steps."),
        1 => format!("Too few pairs to tell: only 1 sample has {both} with logged steps."),
        _ => format!("Too few pairs to tell: only {samples} samples have {both} with logged steps."),
    }
}

fn undecided(habits: &[HabitRow], samples: usize) -> String {
    let (rest, samples) = (habits.iter().filter(|it| !it.differs).count(), counted(samples, "sample"));
    match rest {
        _ if rest == habits.len() => format!("None of {rest} habits shows a clear difference, in {samples}."),
        0 => format!("Compared in {samples}."),
        1 => format!("1 other habit shows no clear difference, in {samples}."),
        _ => format!("{rest} other habits show no clear difference, in {samples}."),
    }
}
