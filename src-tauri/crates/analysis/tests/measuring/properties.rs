use fathom_analysis::score::{Scorer, Task, answer_key, is_outage, is_outage_error};
use fathom_analysis::stats::*;
use fathom_trace::{Expected, Key};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const TEXT: &str = r"(Answer: |\\boxed\{|\\frac|Error: |999999999999|[-0-2 ,./%eA(){}\[\]'*\n天İ]){0,12}";

fn scores() -> impl Strategy<Value = Vec<f64>> {
    prop::collection::vec(prop_oneof![Just(0.0), Just(1.0), 0.0..1.0], 1..9)
}

fn any_values() -> impl Strategy<Value = Vec<f64>> {
    prop::collection::vec(prop_oneof![prop::num::f64::ANY, Just(f64::MAX), Just(f64::NAN), -2.0..2.0], 0..5)
}

fn holds(interval: Option<Interval>, value: f64) -> bool {
    interval.is_none_or(|Interval { low, high }| low <= value && value <= high && low < high)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 256,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn swapping_sides_mirrors_a_paired_test(same in 1..40u32, broke in 0..60u32, fixed in 0..60u32) {
        let there = paired_right_wrong(same, broke, fixed, 0).unwrap();
        let back = paired_right_wrong(0, fixed, broke, same).unwrap();
        prop_assert_eq!((there.p_value, there.samples_needed), (back.p_value, back.samples_needed));
        prop_assert!((there.interval.unwrap().low + back.interval.unwrap().high).abs() < 1e-9);
        prop_assert!(holds(there.interval, there.difference));
        prop_assert!(there.p_value >= Some(0.05) || !holds(there.interval, 0.0));
    }

    #[test]
    fn a_t_interval_leaves_out_zero_just_when_p_is_small(a in scores(), b in scores()) {
        let pairs: Vec<_> = a.iter().copied().zip(b.iter().copied()).collect();
        for test in [paired_t(&pairs).unwrap(), welch_t(&a, &b).unwrap()] {
            prop_assert!(holds(test.interval, test.difference));
            prop_assert_eq!(test.p_value.is_some_and(|p| p < 0.05), !holds(test.interval, 0.0));
        }
    }

    #[test]
    fn more_attempts_never_do_worse(samples in prop::collection::vec(scores(), 1..6)) {
        let attempts = |scores: &Vec<f64>| scores.iter().map(|&score| Attempt { score, answer: None }).collect();
        let samples: Vec<_> = samples.iter().map(attempts).collect();
        let curve = repeats(&samples, 0.0).map_or(Vec::new(), |all| all.by_k);
        prop_assert!(curve.iter().all(|at| at.pass <= at.best + 1e-12 && holds(at.pass_interval, at.pass)));
        prop_assert!(curve.is_sorted_by(|a, b| a.pass <= b.pass + 1e-12 && a.best <= b.best + 1e-12));
    }

    #[test]
    fn no_result_holds_nan_or_infinity(a in any_values(), b in any_values()) {
        let pairs: Vec<_> = a.iter().copied().zip(b.iter().copied()).collect();
        let samples = [&a, &b].map(|side| side.iter().map(|&score| Attempt { score, answer: Some(Key(1)) }).collect());
        let results = (spread(&a), paired_t(&pairs), welch_t(&a, &b), best_of_k(&a, 2), repeats(&samples, 0.0));
        let shown = format!("{results:?}");
        prop_assert!(!shown.contains("NaN") && !shown.contains("inf"), "{}", shown);
    }

    #[test]
    fn any_text_gets_a_score_from_0_to_1(answer in TEXT, expected in TEXT) {
        let expected = Expected::new(expected);
        for scorer in Scorer::ALL.into_iter().chain(Scorer::suited(&[&answer], &expected)) {
            let (task, score) = (Task::default(), scorer.grade(&answer, &expected).score);
            prop_assert!(scorer.sure_score(&answer, &expected, &task).is_none_or(|sure| sure == score));
            prop_assert!((0.0..=1.0).contains(&scorer.grade(&answer, &expected).score));
            prop_assert_eq!(answer_key(&scorer, &answer, Some(&expected)).is_none(), answer.trim().is_empty());
        }
        prop_assert!(!is_outage(&answer) || is_outage_error(&answer));
    }

    #[test]
    fn neighbouring_integers_differ(number in any::<i128>()) {
        let expected = Expected::new(number.to_string());
        let scores = [number, number ^ 1].map(|given| Scorer::Numeric.grade(&format!("It is {given}."), &expected).score);
        prop_assert_eq!(scores, [1.0, 0.0]);
    }
}
