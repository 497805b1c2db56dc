//! Two sets of runs, sample by sample.

use fathom_api::analysis::experiment::{Comparison, Shift};
use fathom_api::analysis::stats::TestKind;
use fathom_api::{CellsRequest, Columns, Page, PairKind};
use serde_json::json;

use crate::support::{Bench, lines, row};
use crate::tables::{Table, logged, study_of, study_of_logs};

fn depths(bench: &Bench) -> Comparison {
    bench.comparison("depth:1", "depth:2").unwrap()
}

#[track_caller]
fn assert_caveat(comparison: &Comparison, words: &str) {
    assert!(comparison.caveats.iter().any(|it| it.contains(words)), "{:#?}", comparison.caveats);
}

#[test]
fn pairs_are_counted_and_an_unpaired_run_stands_apart() {
    let bench = study_of([Table::marked(1, "1110011111101"), Table::marked(2, "111000000001")]);
    let full = bench.compare("depth:1", "depth:2").unwrap();
    let it = &full.comparison;
    assert_eq!((it.both_right, it.both_wrong, it.broke, it.fixed, it.p_value), (3, 2, 6, 1, Some(0.125)));
    assert_eq!(full.unpaired, [bench.only("sample:12").id]);
    assert_eq!(
        it.headline,
        "Depth 2 scores 41.7 points lower than Depth 1 on 12 scored pairs: 33.3% against 75%."
    );
    assert_caveat(it, "With the unpaired runs, Depth 1 scores 76.9% and Depth 2 33.3%.");
    let total = |kind| bench.compared_pairs("depth:1", "depth:2", Some(kind), Page::ALL).unwrap().total;
    assert_eq!(
        [PairKind::Broke, PairKind::Fixed, PairKind::Same, PairKind::Unpaired].map(total),
        [6, 1, 5, 1]
    );
    let columns = |only| {
        let request = CellsRequest { query: String::new(), group: 0, highlight: None, only, page: Page::ALL };
        bench.cells(&request).unwrap().total
    };
    assert_eq!([None, Some(Columns::Changed), Some(Columns::Missed)].map(columns), [13, 7, 9]);
}

#[test]
fn repeats_count_by_majority_and_a_tie_is_the_same() {
    let repeats = [(1, "1101"), (1, "1101"), (1, "001 "), (2, "0111"), (2, "0110"), (2, "100 ")];
    let bench = study_of(
        (0..).zip(repeats).map(|(seed, (depth, marks))| Table::marked(depth, marks).with("seed", seed)),
    );
    let full = bench.compare("depth:1", "depth:2").unwrap();
    let changes: Vec<_> = full.pairs.iter().map(|pair| (pair.a.len(), pair.change.unwrap())).collect();
    assert_eq!(changes, [(3, Shift::Broke), (3, Shift::Same), (3, Shift::Fixed), (2, Shift::Same)]);
    assert_eq!(bench.repeats("", 0.0).unwrap().len(), 2);
}

#[test]
fn repeats_are_no_further_evidence() {
    let once = [Table::new(1, 10, 8), Table::new(2, 10, 5)];
    let often = depths(&study_of((0..5).flat_map(|seed| once.clone().map(|it| it.with("seed", seed)))));
    let once = depths(&study_of(once));
    assert_eq!(
        (often.p_value, often.test, often.a.totals.score),
        (Some(0.25), once.test, once.a.totals.score)
    );
}

#[test]
fn nor_is_one_sample_under_several_conditions() {
    let once = [Table::new(1, 10, 8), Table::new(2, 10, 5)];
    let grid = depths(&study_of(
        [5, 10, 30].into_iter().flat_map(|cap| once.clone().map(|it| it.with("max_steps", cap))),
    ));
    assert_eq!((grid.broke, grid.is_significant, grid.test), (9, false, depths(&study_of(once)).test));
    assert_caveat(&grid, "The 30 pairs are of 10 samples");
}

#[test]
fn the_test_suits_the_scores() {
    let unpaired =
        depths(&study_of([Table::new(1, 20, 12), Table::new(2, 20, 10).each("sample", |at| 100 + at)]));
    assert_eq!(
        (unpaired.test.unwrap().kind, unpaired.p_value, unpaired.unpaired_runs),
        (TestKind::Welch, None, 40)
    );
    assert!(unpaired.summary.contains("Welch's t-test, p = 0.54"));
    let graded = |depth, scores: [f64; 4]| Table::new(depth, 4, 0).each("score", |at| scores[at]);
    let graded = depths(&study_of([graded(1, [0.9, 0.8, 0.7, 0.9]), graded(2, [0.2, 0.3, 0.1, 0.4])]));
    assert_eq!((graded.test.unwrap().kind, graded.is_significant, graded.same), (TestKind::PairedT, true, 4));
}

#[test]
fn repeats_of_one_sample_are_counted_and_tested_even_if_no_majority_changes() {
    let compared = |right: [u32; 2]| {
        let row = |at: u32| json!({"id": "a", "depth": 1 + at / 10, "seed": at % 10, "correct": at % 10 < right[at as usize / 10]});
        depths(&Bench::with(&[("results.jsonl", lines((0..20).map(row)))]))
    };
    let worse = compared([10, 5]);
    assert_eq!((worse.broke, worse.test.unwrap().kind, worse.is_significant), (0, TestKind::Fisher, true));
    assert!(
        worse.summary.starts_with("These are repeats of one sample: 5 right in 10 runs, against 10 in 10.")
    );
    assert!(compared([10, 0]).summary.contains("Fisher's exact test, p < 0.001"));
    assert!(compared([10, 10]).summary.contains("p = 1"));
}

#[test]
fn every_setting_that_the_queries_do_not_name_is_told() {
    let side =
        |name: &str, depth, cap: u32| Table::new(depth, 4, 2).with("experiment", name).with("max_steps", cap);
    let bench = study_of([side("base", 1, 10), side("deep", 2, 30), side("long", 1, 20)]);
    let compared = |a, b| bench.comparison(a, b).unwrap();
    assert_caveat(
        &compared("depth:1 experiment:base", "depth:2"),
        "Besides depth, the sides differ in step cap (10 against 30).",
    );
    assert_caveat(
        &compared("experiment:base", "experiment:long"),
        "The sides differ in step cap (10 against 20).",
    );
    assert_eq!(compared("depth:1", "depth:7").caveats, [""; 0]);
}

#[test]
fn runs_that_share_an_id_are_all_kept() {
    let attempt =
        |depth: u32, answer| json!({"id": "a", "depth": depth, "predicted": answer, "ground_truth": "Wren"});
    let bench = Bench::with(&[(
        "results.jsonl",
        lines([attempt(1, "Wren"), attempt(1, "Lark"), attempt(2, "Kite")]),
    )]);
    let full = bench.compare("depth:1", "depth:2").unwrap();
    assert_eq!((full.pairs.len(), full.pairs[0].a.len(), full.pairs[0].b.len()), (1, 2, 1));
    assert_caveat(&full.comparison, "repeats count once");
}

#[test]
fn ids_that_only_look_alike_are_not_paired() {
    let mut rows = [
        row(1, "a", "a"),
        row("007", "b", "b"),
        row(0, "c", "c"),
        row("1", "a", "a"),
        row(7, "b", "b"),
        row(0, "c", "c"),
    ];
    for (at, row) in rows.iter_mut().enumerate() {
        row["depth"] = json!(1 + at / 3);
    }
    (rows[0]["question"], rows[3]["question"]) = (json!("Which ship?"), json!("Which port?"));
    let full = Bench::with(&[("results.jsonl", lines(rows))]).compare("depth:1", "depth:2").unwrap();
    assert_eq!((full.pairs.len(), full.pairs[0].sample.as_deref(), full.unpaired.len()), (1, Some("0"), 4));
}

#[test]
fn no_average_is_ever_nan_or_infinite() {
    let odd = Table::new(1, 6, 3).at(0..1, "correct", "@NaN").at(1..2, "seconds", "@-Infinity").at(
        2..3,
        "output_tokens",
        "@Infinity",
    );
    let text = odd.text().replace("\"@", "").replace("NaN\"", "NaN").replace("Infinity\"", "Infinity");
    let huge = Table::new(2, 6, 3).with("seconds", 1e308);
    let it = depths(&Bench::with(&[("results.jsonl", text + &huge.text())]));
    assert!(it.a.totals.mean_seconds.is_some() && it.a.totals.mean_score.is_some());
    assert!(!format!("{it:?}").contains("NaN") && !format!("{it:?}").contains("inf"), "{it:#?}");
}

#[test]
fn a_rerun_changes_nothing_in_the_experiment() {
    let model = |depth| if depth == 1 { "tiny-1" } else { "huge-2" };
    let runs = [(1, 0, "Wren"), (1, 1, "Lark"), (2, 0, "Lark"), (2, 1, "Lark")];
    let bench = study_of_logs(runs.map(|(depth, sample, answer)| {
        logged(depth, sample, answer, |records| records[0]["root_model"] = json!(model(depth)))
    }));
    let state = || {
        let (it, overview) = (depths(&bench), bench.overview("-is:rerun").unwrap());
        (it.headline, it.summary, it.b, overview.groups, bench.findings("").unwrap())
    };
    let (before, parent) = (state(), bench.only("depth:2 sample:0").id);
    let (_, rerun) = logged(2, 0, "Wren", |records| {
        (records[0]["fathom"]["parent"], records[0]["root_model"]) = (json!(parent), json!("huge-2"));
        records[1]["timestamp"] = json!("2026-04-01T00:00:00");
    });
    assert_eq!(bench.add_file("again.jsonl", rerun).runs_added, 1);
    assert_eq!(state(), before);
    assert_caveat(&depths(&bench), "Re-runs left out: 1.");
    let chosen = bench.comparison("depth:2 -is:rerun", "is:rerun").unwrap();
    assert_eq!(chosen.fixed, 1);
    assert_caveat(&chosen, "A side is made of re-runs");
}

#[test]
fn conditions_that_fit_equally_well_are_matched_alike_from_either_side() {
    let side =
        |name: &str, depth, cap: u32| Table::new(depth, 3, 2).with("experiment", name).with("max_steps", cap);
    let bench = study_of([side("near", 1, 30), side("near", 2, 10), side("far", 2, 5), side("far", 2, 30)]);
    for [a, b] in [["experiment:near", "experiment:far"], ["experiment:far", "experiment:near"]] {
        let it = bench.comparison(a, b).unwrap();
        assert_eq!((it.same, it.unpaired_runs), (3, 0));
        assert_caveat(&it, "runs of several conditions count as repeats: 3");
    }
}

#[test]
fn doing_worse_on_more_samples_than_were_fixed_is_explained() {
    let repeat = |depth, marks, number: u32| Table::marked(depth, marks).with("repeat", number);
    let ones = [repeat(1, "011", 1), repeat(1, "011", 2), repeat(1, "001", 3)];
    let bench = study_of(ones.into_iter().chain((1..=3).map(|number| repeat(2, "111", number))));
    let fixed = bench.comparison_reasons("depth:1", "depth:2").unwrap().fixed;
    assert_eq!(
        (depths(&bench).fixed, fixed.pairs, fixed.note.as_deref()),
        (1, 2, Some("1 fixed; 1 only right in fewer repeats"))
    );
}
