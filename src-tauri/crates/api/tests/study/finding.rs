//! Each kind of finding, its near misses, and experiments with nothing wrong.

use serde_json::{Value, json};

use crate::support::{Bench, Log, lines, nesting_cell, row};
use crate::tables::{Table, logged, recorded, study_of, study_of_logs};

const NONE: [&str; 0] = [];
const GAP: [&str; 1] = ["gap 40"];

fn found<const N: usize>(tables: [Table; N]) -> Vec<String> {
    study_of(tables).found()
}

/// That of the last finding.
fn summary(bench: &Bench) -> String {
    bench.findings("").unwrap().pop().unwrap().summary
}

/// A gap that is plainly no chance.
fn good_and_bad() -> [Table; 2] {
    [Table::new(1, 20, 18), Table::new(2, 20, 5)]
}

#[test]
fn clean_experiments_show_nothing_but_their_gap() {
    assert_eq!(Bench::new().found(), NONE);
    assert_eq!(found(good_and_bad()), GAP);
    assert_eq!(found([Table::new(1, 20, 12), Table::new(2, 20, 12)]), NONE);
    assert_eq!(found([Table::new(1, 20, 7)]), NONE);
    assert_eq!(found(good_and_bad().map(|it| it.with("output_tokens", 200).with("seconds", 10))), GAP);
    assert_eq!(found(good_and_bad().map(|it| it.each("output_tokens", |at| 100 + 50 * (at % 4)))), GAP);
    let grid = [10, 30].into_iter().flat_map(|cap| good_and_bad().map(|it| it.with("max_steps", cap)));
    assert_eq!(study_of(grid).found(), ["gap 80"]);
}

#[test]
fn long_tailed_times_and_tokens_are_ordinary() {
    let mut state = 7u64;
    let mut lognormal = |median: f64| {
        let mut uniform = || {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 11) as f64 / (1u64 << 53) as f64
        };
        (median * (0.8 * ((0..12).map(|_| uniform()).sum::<f64>() - 6.0)).exp()).round()
    };
    let tables = (0..30).flat_map(|set| good_and_bad().map(|it| it.with("dataset", format!("set{set}"))));
    let tables =
        tables.map(|it| it.each("seconds", |_| lognormal(60.0)).each("output_tokens", |_| lognormal(900.0)));
    assert_eq!(study_of(tables).found(), ["gap 40"; 30]);
}

#[test]
fn a_cap_is_found_whether_all_runs_hit_it_or_some() {
    assert_eq!(found([Table::new(0, 20, 0).with("output_tokens", 512)]), ["token-cap 20"]);
    let some = |cap: u32, runs: usize| Table::new(1, 20, 12).at(20 - runs..20, "output_tokens", cap);
    assert_eq!(found([some(1024, 3)]), ["token-cap 3"]);
    assert_eq!(found([some(777, 6)]), ["token-cap 6"]);
    assert_eq!(found([some(512, 8).at(0..1, "output_tokens", 700)]), ["token-cap 8"]);
    assert_eq!(
        found([some(512, 8).with("correct", Value::Null).with("ground_truth", Value::Null)]),
        ["token-cap 8"]
    );
}

#[test]
fn a_shared_length_is_not_always_a_cap() {
    let table = || Table::new(1, 20, 12);
    assert_eq!(found([table().at(18..20, "output_tokens", 1024)]), NONE);
    assert_eq!(found([table().at(0..6, "output_tokens", 1024)]), NONE, "they are right");
    assert_eq!(found([table().at(14..20, "output_tokens", 128)]), NONE, "most are longer");
    assert_eq!(found([table().with("output_tokens", 50)]), NONE, "most are right");
    assert_eq!(found([Table::new(1, 20, 2).with("output_tokens", 4)]), NONE, "a fixed form");
}

#[test]
fn a_findings_query_is_not_caught_by_another_conditions_name() {
    let capped = || Table::new(0, 6, 0).with("output_tokens", 512);
    assert_eq!(found([capped(), capped().with("dataset", "boats")]), ["token-cap 6", "token-cap 6"]);
}

#[test]
fn an_outage_is_found_as_an_error_or_as_the_answer() {
    let table = || Table::new(1, 20, 12);
    let in_column = table().at(15..20, "error", "Error code: 429").at(15..20, "predicted", "");
    let bench = study_of([in_column]);
    assert_eq!(bench.found(), ["outage-scored-wrong 5"]);
    assert!(summary(&bench).ends_with("Without them it scores 80%, not 60%."));
    assert_eq!(
        found([table().at(18..20, "predicted", "Error: 503 Service Unavailable")]),
        ["outage-scored-wrong 2"]
    );

    assert_eq!(found([table().at(15..20, "error", "NameError: name 'x' is not defined")]), NONE);
    assert_eq!(found([table().at(15..20, "predicted", "The harbour's server gave a 503.")]), NONE);
    let unscored = table().at(15..20, "predicted", "Error code: 429").at(15..20, "correct", Value::Null);
    assert_eq!(found([unscored]), NONE);
}

#[test]
fn any_second_setting_in_a_table_is_a_confound() {
    for (column, a, b, words) in [
        ("model", json!("tiny-1"), json!("huge-2"), "model (tiny-1 against huge-2)"),
        ("max_iterations", json!(10), json!(30), "step cap (10 against 30)"),
        ("temperature", json!(0), json!(0.7), "temperature (0 against 0.7)"),
        ("system_prompt", json!("Be brief."), json!("Be thorough."), "system prompt"),
        ("max_new_tokens", json!(1000), json!(4000), "max tokens (1000 against 4000)"),
    ] {
        let [good, bad] = good_and_bad();
        let bench = study_of([good.clone().with(column, a.clone()), bad.clone().with(column, b)]);
        assert_eq!(bench.found(), ["gap 40", "confounded 40"], "{column}");
        assert!(summary(&bench).contains(words), "{}", summary(&bench));
        assert_eq!(found([good.clone().with(column, a.clone()), bad.clone().with(column, a.clone())]), GAP);
        assert_eq!(found([good.with(column, a), bad]), GAP, "unknown is not different");
    }
}

#[test]
fn a_confound_is_found_in_logs() {
    let changes: [fn(&mut Vec<Value>); 4] = [
        |records| records[0]["root_model"] = json!("huge-2"),
        |records| records[0]["max_iterations"] = json!(30),
        |records| records[0]["backend_kwargs"]["temperature"] = json!(1),
        |records| records[1]["prompt"][0]["content"] = json!("Be thorough."),
    ];
    let study = |change: fn(&mut Vec<Value>)| {
        study_of_logs([(1, 0), (1, 1), (2, 0), (2, 1)].map(|(depth, sample)| {
            logged(depth, sample, "Wren", |records| {
                records[0]["backend_kwargs"] = json!({"temperature": 0});
                if depth == 2 {
                    change(records);
                }
            })
        }))
    };
    changes.into_iter().for_each(|change| assert_eq!(study(change).found(), ["confounded 4"]));
    assert_eq!(study(|_| {}).found(), NONE);
}

#[test]
fn a_confound_is_found_across_the_groups_of_two_models() {
    let [good, bad] = good_and_bad();
    let plain = Table::new(0, 20, 2).with("model", "tiny-1");
    let found = found([plain, good.with("model", "tiny-1"), bad.with("model", "huge-2")]);
    assert_eq!(found, ["gap 40", "gap 40", "confounded 40"]);
}

#[test]
fn depth_that_went_unused_is_found_only_in_logs() {
    let idle = |depth| (0..4).map(move |sample| logged(depth, sample, "Wren", |_| {}));
    assert_eq!(study_of_logs(idle(1).chain(idle(2))).found(), ["never-recursed 4"]);
    assert_eq!(study_of_logs(idle(1)).found(), NONE);
    let nesting = Log::new(2, 9, "sea 9", "Wren").steps([nesting_cell(&Log::new(2, 30, "bay", "Lark"))]);
    assert_eq!(study_of_logs(idle(2).chain([recorded(&nesting, |_| {})])).found(), NONE);
    assert_eq!(found([Table::new(2, 20, 10)]), NONE);
}

#[test]
fn a_small_gap_is_not_significant_however_the_conditions_are_told_apart() {
    let close = |depths: [u32; 2]| [Table::new(depths[0], 20, 12), Table::new(depths[1], 20, 10)];
    assert_eq!(found(close([1, 2])), ["not-significant 40"]);
    let [a, b] = close([1, 1]);
    let named = [a.with("experiment", "base"), b.with("experiment", "fancy")];
    assert_eq!(found(named.clone()), ["not-significant 40"]);
    let [a, b] = named;
    assert_eq!(found([a.with("seed", 1), b.with("seed", 2)]), ["not-significant 40"]);
    let [a, b] = close([1, 2]);
    let unpaired = study_of([a, b.each("sample", |at| 100 + at)]);
    assert_eq!(unpaired.found(), ["not-significant 40"]);
    assert!(summary(&unpaired).contains("which 40 runs cannot tell from chance (p = 0.54)"));
}

#[test]
fn six_flips_one_way_are_significant_and_five_are_not() {
    assert_eq!(found([Table::new(1, 20, 15), Table::new(2, 20, 9)]), GAP);
    assert_eq!(found([Table::new(1, 20, 15), Table::new(2, 20, 10)]), ["not-significant 40"]);
}

#[test]
fn small_steps_that_add_up_are_not_all_called_chance() {
    let title = |right: [usize; 3]| {
        let bench = study_of((1..).zip(right).map(|(depth, right)| Table::new(depth, 40, right)));
        Vec::from_iter(bench.findings("").unwrap().into_iter().map(|it| it.title))
    };
    assert_eq!(
        title([30, 25, 20]),
        ["Depth 3 scores 25 points lower than Depth 1", "2 other differences could be chance"]
    );
    assert_eq!(title([30, 28, 26]), ["No depth difference is significant"]);
}

#[test]
fn forced_answers_are_found_from_one_in_ten() {
    let study =
        |runs: u32, forced: u32| {
            study_of_logs((0..runs).map(|sample| {
                logged(1, sample, "Wren", |records| records[2]["forced"] = json!(sample < forced))
            }))
        };
    assert_eq!(study(8, 3).found(), ["forced-answers 3"]);
    assert_eq!(study(8, 1).found(), NONE);
    assert_eq!(study(21, 2).found(), NONE);
}

#[test]
fn one_run_that_makes_a_gap_is_named_once() {
    let even = |depth| Table::new(depth, 20, 12);
    let slow = |depth, seconds: u32| even(depth).at(3..4, "seconds", seconds);
    let bench = study_of([even(1), slow(2, 3000), even(3)]);
    assert_eq!(bench.found(), ["outlier 1"]);
    assert!(summary(&bench).contains("sample 3, which took 3,000 s"));
    assert_eq!(found([even(1), even(2).at(3..4, "input_tokens", 90_000)]), ["outlier 1"]);

    assert_eq!(found([slow(1, 600), slow(2, 900)]), NONE, "the sample is slow on both sides");
    assert_eq!(
        found([even(1), even(2).with("seconds", 200).at(3..4, "seconds", 900)]),
        NONE,
        "all are slower"
    );
}

#[test]
fn a_description_or_a_second_name_for_the_model_is_no_confound() {
    let file = |table: Table, model: &str| {
        let rows = table.with("depth", 1).0;
        json!({"model": model, "deployment": model, "description": format!("Trying {model}."), "results": rows}).to_string()
    };
    let [good, bad] = good_and_bad();
    let bench = Bench::with(&[("one.json", file(good, "tiny-1")), ("two.json", file(bad, "huge-2"))]);
    assert_eq!(bench.comparison("model:tiny", "model:huge").unwrap().broke, 13);
    assert_eq!(bench.found(), GAP);
}

#[test]
fn caps_outages_and_outliers_are_found_in_logs() {
    let capped = (0..4).map(|sample| {
        let log = Log::new(0, sample, &format!("sea {sample}"), &format!("First, {sample}")).steps([]);
        recorded(&log, |records| records[1]["usage"] = json!({"input_tokens": 900, "output_tokens": 256}))
    });
    assert_eq!(study_of_logs(capped).found(), ["token-cap 4"]);

    let error = "Error: 503 Service Unavailable";
    let bench = Bench::with(&[("sample_0.jsonl", Log::new(1, 0, "sea", error).text())]);
    assert_eq!(bench.found(), NONE, "nothing scores it yet");
    bench.add_file("results.jsonl", lines([row(0, error, "Wren")]));
    assert_eq!(
        (bench.only("is:log").score, bench.found()),
        (Some(0.0), vec!["outage-scored-wrong 1".into()])
    );

    let timed = (0..10).map(|run| {
        logged(1, run, "Wren", |records| {
            records[0]["fathom"]["sample"]["id"] = json!((run % 5).to_string());
            records[0]["max_iterations"] = json!(10 + run / 5);
            records[1]["iteration_time"] = json!(if run == 7 { 900 } else { 10 });
        })
    });
    assert_eq!(study_of_logs(timed).found(), ["outlier 1"]);
}
