//! The settings that vary, the names that they give, and baselines.

use fathom_api::{ConditionView, GroupView};

use crate::support::Bench;
use crate::tables::{Table, padded_study, study_of, study_of_arms};

fn group(bench: &Bench) -> GroupView {
    let [group] = bench.overview("").unwrap().groups.try_into().unwrap();
    group
}

fn each(bench: &Bench, text: fn(&ConditionView) -> String) -> Vec<String> {
    group(bench).conditions.iter().map(text).collect()
}

fn labels(bench: &Bench) -> Vec<String> {
    each(bench, |it| it.condition.label.clone())
}

fn baselines(bench: &Bench) -> Vec<String> {
    each(bench, |it| it.change.as_ref().map_or(String::new(), |it| it.baseline_label.clone()))
}

fn arms(settings: &[&[(&'static str, &'static str)]]) -> Bench {
    study_of_arms(&Vec::from_iter(settings.iter().map(|it| (Table::new(1, 4, 2), it.to_vec()))))
}

#[test]
fn what_varies_is_a_column_and_the_rest_is_said_once() {
    let bench = padded_study();
    let group = group(&bench);
    assert_eq!(Vec::from_iter(group.factors.iter().map(|it| &it.title)), ["Padding", "Place", "Step cap"]);
    assert_eq!(Vec::from_iter(group.constants.iter().map(|it| &it.text)), ["Depth 1"]);
    assert_eq!(group.conditions[0].condition.values, [None, None, Some("10".into())]);
    assert_eq!(labels(&bench)[1..4], ["No padding · 30 steps", "8k · end · 10 steps", "8k · end · 30 steps"]);
    assert_eq!(group.conditions[2].condition.id, "depth-1/10-steps/padding-8k/place-end");
}

#[test]
fn settings_that_change_together_are_one_factor() {
    let bench =
        study_of([Table::new(1, 4, 2).with("max_steps", 10), Table::new(2, 4, 2).with("max_steps", 30)]);
    assert_eq!(labels(&bench), ["Depth 1", "Depth 2"]);
    assert_eq!(group(&bench).notes, ["Depth always changes together with step cap."]);
    assert_eq!(bench.condition_ids(), ["depth-1/10-steps", "depth-2/30-steps"]);
}

#[test]
fn a_value_that_could_be_anything_has_its_factors_name() {
    assert_eq!(labels(&arms(&[&[("top_k", "10")], &[("top_k", "5")]])), ["top k 5", "top k 10"]);
    assert_eq!(labels(&arms(&[&[("cache", "true")], &[("cache", "false")]])), ["cache false", "cache true"]);
    let shared =
        arms(&[&[("a", "low"), ("b", "low")], &[("a", "low"), ("b", "top")], &[("a", "top"), ("b", "low")]]);
    assert_eq!(labels(&shared)[1], "a low · b top");
    assert_eq!(labels(&arms(&[&[("file", "ablation")], &[("file", "baseline")]])), ["baseline", "ablation"]);
}

#[test]
fn a_long_name_is_never_cut_before_the_word_that_differs() {
    let bench = arms(&[
        &[("file", "results_of_the_second_large_evaluation_on_harbours_with_regex")],
        &[("file", "results_of_the_second_large_evaluation_on_harbours_with_tokens")],
    ]);
    assert_eq!(labels(&bench), ["…regex", "…tokens"]);
}

#[test]
fn an_unknown_model_stays_beside_the_only_one_that_ran_its_samples() {
    let known = |depth| Table::new(depth, 4, 2).with("model", "tiny-1").text();
    let bench = Bench::with(&[("a.jsonl", known(1) + &known(2)), ("b.jsonl", Table::new(3, 4, 1).text())]);
    assert_eq!(baselines(&bench), ["", "Depth 1", "Depth 2"]);
    assert_eq!(group(&bench).notes, ["No model is recorded for “Depth 3”."]);
}

#[test]
fn a_baseline_differs_in_one_factor_wherever_one_can() {
    let group = group(&padded_study());
    let apart = |view: &ConditionView| {
        let baseline = group
            .conditions
            .iter()
            .find(|it| Some(&it.query) == view.change.as_ref().map(|it| &it.baseline_query))?;
        Some(baseline.condition.values.iter().zip(&view.condition.values).filter(|(a, b)| a != b).count())
    };
    // The first padded condition is read against its control, which lacks two settings.
    let mut expected = [Some(1); 10];
    (expected[0], expected[2]) = (None, Some(2));
    assert_eq!(Vec::from_iter(group.conditions.iter().map(apart)), expected);

    let uneven = arms(&[&[("a", "x"), ("b", "q")], &[("a", "y"), ("b", "p")], &[("a", "y"), ("b", "q")]]);
    assert_eq!(baselines(&uneven), ["", "y · q", "x · q"]);
    let words = arms(&[&[("arm", "control")], &[("arm", "alpha")], &[("arm", "beta")]]);
    assert_eq!(baselines(&words), ["", "control", "control"]);
}

#[test]
fn the_users_baseline_lasts_until_it_is_taken_back() {
    let mut bench = study_of([1, 2, 3].map(|depth| Table::new(depth, 4, 2)));
    bench.set_baseline(Some("depth-1")).unwrap();
    bench.set_baseline(Some("Depth 3")).unwrap();
    assert!(
        bench.set_baseline(Some("depth-7")).is_err() && bench.set_baseline(Some("depth-1,depth-2")).is_err()
    );
    bench.reopen();
    assert_eq!(baselines(&bench), ["Depth 3", "Depth 3", ""]);
    assert_eq!(group(&bench).chosen_baseline.as_deref(), Some("depth-3"));
    bench.set_baseline(None).unwrap();
    assert_eq!(baselines(&bench), ["", "Depth 1", "Depth 2"]);
}

#[test]
fn choosing_a_baseline_makes_no_confound() {
    let grid = [10, 30]
        .into_iter()
        .flat_map(|cap| [1, 2].map(|depth| Table::new(depth, 4, 2).with("max_steps", cap)));
    let bench = study_of(grid);
    bench.set_baseline(Some("depth-1/10-steps")).unwrap();
    assert_eq!(bench.found(), [""; 0]);
}
