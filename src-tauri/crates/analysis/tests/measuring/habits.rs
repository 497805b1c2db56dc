//! The test of habits on simulated experiments, where the truth is known.

use fastrand::Rng;
use fathom_analysis::habits::{HabitComparison, Member, Sides, compare};
use fathom_trace::{Habit, Habits};

const PLANTED: Habit = Habit::SyntaxError;
const RUNS_OF_A_SAMPLE: usize = 4;

/// Samples differ in how hard they are, and every habit is commoner on the hard ones, whatever a run's outcome.
/// With one condition, a sample's runs are repeats.
fn experiment(rng: &mut Rng, samples: usize, conditions: usize) -> Vec<Member> {
    let mut members = Vec::new();
    for sample in 0..samples {
        let hardness = 0.1 + 0.8 * rng.f64();
        for run in 0..RUNS_OF_A_SAMPLE {
            let habits = Habit::ALL
                .iter()
                .fold(Habits::default(), |all, it| all.with(*it, Some(rng.f64() < hardness)));
            let side = usize::from(rng.f64() >= hardness);
            members.push(Member { sample: Some(sample), condition: run % conditions, side, habits });
        }
    }
    members
}

fn plant(member: &mut Member, has: bool) {
    member.habits.present &= !PLANTED.bit();
    member.habits = member.habits.with(PLANTED, Some(has));
}

fn reports_planted(comparison: &HabitComparison) -> bool {
    comparison.habits.iter().any(|row| row.differs && row.name == PLANTED.name())
}

/// In how many of `tries` seeded experiments `is_found` holds.
fn times(tries: u64, is_found: impl Fn(&mut Rng) -> bool) -> u64 {
    let count = (0..tries).filter(|seed| is_found(&mut Rng::with_seed(*seed))).count() as u64;
    println!("{count} of {tries}");
    count
}

#[test]
fn with_outcomes_shuffled_within_samples_a_habit_is_reported_at_most_1_time_in_20() {
    let reported = times(1000, |rng| {
        let mut members = experiment(rng, 50, 1);
        for sample in members.chunks_mut(RUNS_OF_A_SAMPLE) {
            let mut sides = Vec::from_iter(sample.iter().map(|it| it.side));
            rng.shuffle(&mut sides);
            sample.iter_mut().zip(sides).for_each(|(member, side)| member.side = side);
        }
        compare(&members, Sides::WrongAndRight).habits.iter().any(|row| row.differs)
    });
    assert!(reported <= 50, "{reported}");
}

#[test]
fn a_gap_of_50_points_over_50_samples_by_4_runs_is_found_at_least_8_times_in_10() {
    for conditions in [1, 2, 4] {
        let found = times(100, |rng| {
            let mut members = experiment(rng, 50, conditions);
            members.iter_mut().for_each(|it| plant(it, rng.f64() < [0.75, 0.25][it.side]));
            reports_planted(&compare(&members, Sides::WrongAndRight))
        });
        assert!(found >= 80, "{found} with {conditions} conditions");
    }
}

#[test]
fn a_habit_of_the_weaker_condition_is_not_blamed_for_its_failures() {
    let with_conditions = |are_known: bool| {
        times(60, |rng| {
            let mut members = experiment(rng, 50, 2);
            for member in &mut members {
                member.side = usize::from(rng.f64() < [0.2, 0.8][member.condition]);
                plant(member, rng.f64() < [0.9, 0.1][member.condition]);
                member.condition *= usize::from(are_known);
            }
            reports_planted(&compare(&members, Sides::WrongAndRight))
        })
    };
    assert!(with_conditions(false) >= 50 && with_conditions(true) <= 3);
}

#[test]
fn repeats_that_are_copies_are_no_further_evidence() {
    let reported = times(100, |rng| {
        let members = Vec::from_iter(experiment(rng, 20, 4).into_iter().flat_map(|member| [member; 3]));
        compare(&members, Sides::WrongAndRight).habits.iter().any(|row| row.differs)
    });
    assert!(reported <= 5, "{reported}");
}

#[test]
fn a_large_experiment_gives_the_planted_shares() {
    let rng = &mut Rng::with_seed(1);
    let mut members = experiment(rng, 5000, 2);
    members.iter_mut().for_each(|it| plant(it, rng.f64() < [0.4, 0.3][it.side]));
    let comparison = compare(&members, Sides::WrongAndRight);
    let [wrong, right] = comparison.habits[0].shares.unwrap();
    assert!(reports_planted(&comparison) && (wrong - 0.4).abs() < 0.02 && (right - 0.3).abs() < 0.02);
}

#[test]
fn too_few_pairs_are_said_to_be_so_and_an_unknown_habit_is_not_a_no() {
    let pairs = |count: usize, of_right: Option<bool>| {
        let member = |at: usize| {
            let habits = Habits::default()
                .with(Habit::Recursed, Some(false))
                .with(PLANTED, [Some(true), of_right][at % 2]);
            Member { sample: Some(at / 2), condition: 0, side: at % 2, habits }
        };
        compare(&Vec::from_iter((0..2 * count).map(member)), Sides::WrongAndRight)
    };
    assert!(pairs(5, Some(false)).summary.starts_with("Too few pairs to tell: only 5 samples"));
    assert!(reports_planted(&pairs(6, Some(false))));
    let unknown = pairs(30, None);
    assert!(!reports_planted(&unknown) && unknown.habits[0].counts[1].of == 0);
}
