//! Which runs are one sample.

use fathom_api::trace::PairBasis;
use fathom_api::{Change, Page, Pair};
use serde_json::json;

use crate::support::{Bench, Log, file_of, lines, row};

fn pairs(bench: &Bench) -> Vec<Pair> {
    bench.pairs("", None, Page::ALL).unwrap().pairs
}

fn answers(pair: &Pair) -> (&str, &str, PairBasis) {
    (pair.a.answer.as_deref().unwrap(), pair.b.answer.as_deref().unwrap(), pair.basis)
}

#[test]
fn contexts_of_one_length_pair_by_their_text() {
    let shallow = file_of(&[Log::new(1, 0, "red ship", "r1"), Log::new(1, 1, "tan ship", "t1")]);
    let deep = file_of(&[
        Log::new(2, 0, "tan ship", "t2"),
        Log::new(2, 1, "red ship", "r2"),
        Log::new(2, 2, "old ship", "o2").steps([]),
    ]);
    let bench = Bench::with(&[("x", shallow), ("y", deep)]);
    let pairs = pairs(&bench);
    let mut found: Vec<_> = pairs.iter().map(answers).collect();
    found.sort();
    assert_eq!(found, [("r1", "r2", PairBasis::Confirmed), ("t1", "t2", PairBasis::Confirmed)]);
    assert_eq!(bench.only("o2").pairing, None);
    let listed: Vec<_> = bench.all("").into_iter().map(|run| run.answer.unwrap()).collect();
    assert_eq!(listed, ["r1", "r2", "t1", "t2", "o2"]);
}

#[test]
fn a_run_that_never_logged_its_context_pairs_only_probably() {
    let bench = Bench::with(&[
        ("x", Log::new(1, 0, "red ship", "a").text()),
        ("y", Log::new(2, 0, "red ship", "b").steps([]).text()),
    ]);
    assert_eq!(answers(&pairs(&bench)[0]), ("a", "b", PairBasis::Probable));
    assert!(bench.view(&bench.only("depth:2").id).unwrap().context_origin.unwrap().contains("probably"));
}

#[test]
fn an_id_pairs_rows_only_within_a_dataset_and_as_written() {
    let bench = Bench::with(&[
        ("ships_depth1.jsonl", lines([row("007", "a", "a"), row(7, "x", "b"), row(0, "c", "c")])),
        ("ships_depth2.jsonl", lines([row(7, "b", "b"), row("007", "x", "a"), row(0, "d", "d")])),
        ("trains/trains_depth2.jsonl", lines([row(0, "x", "e")])),
    ]);
    let found: Vec<_> = pairs(&bench).into_iter().map(|pair| (pair.a.sample.unwrap(), pair.change)).collect();
    assert_eq!(found, [("007".into(), Change::Broke), ("7".into(), Change::Fixed)]);
    assert_eq!(bench.answers("change:broke depth:2"), ["x"]);

    // With the same expected answer, in a file of the same shape, it is probably the same sample.
    bench.add_file("boats/boats_depth2.jsonl", lines([row(0, "y", "c")]));
    assert_eq!(answers(&pairs(&bench)[0]), ("c", "y", PairBasis::Probable));
}

#[test]
fn a_number_and_its_text_with_different_questions_clash() {
    let asked = |id, depth, question| json!({"id": id, "depth": depth, "question": question, "prediction": "a", "score": 1});
    let bench = Bench::new();
    let report =
        bench.add_file("rows.jsonl", lines([asked(json!(1), 1, "Who?"), asked(json!("1"), 2, "Why?")]));
    assert!(report.problems[0].message.contains("2 runs with a clashing sample id"));
    assert_eq!((bench.all("sample:1").len(), pairs(&bench).len()), (2, 0));
}

#[test]
fn a_scored_run_is_paired_with_a_scored_one_where_there_is_a_choice() {
    let named = |answer| {
        let mut row = row(0, answer, "a");
        row["experiment"] = json!("base");
        lines([row])
    };
    let bench = Bench::with(&[
        ("abandoned.jsonl", Log::new(1, 1, "red ship", "lost").text()),
        ("depth1/s0.jsonl", Log::new(1, 0, "red ship", "a").text()),
        ("depth2/s0.jsonl", Log::new(2, 0, "red ship", "b").text()),
        ("depth1/rows.jsonl", named("a")),
        ("depth2/rows.jsonl", named("b")),
    ]);
    assert_eq!(pairs(&bench).iter().map(|pair| pair.change).collect::<Vec<_>>(), [Change::Broke]);
}

#[test]
fn the_partner_is_the_run_whose_other_settings_differ_least() {
    let bench = Bench::with(&[
        ("plain.jsonl", lines([row(0, "plain", "x")])),
        ("depth1_iter30.jsonl", lines([row(0, "patient", "x")])),
        ("depth1_iter10.jsonl", lines([row(0, "base", "x")])),
        ("depth2_iter10.jsonl", lines([row(0, "deep", "x")])),
    ]);
    let partner = |query| bench.view(&bench.only(query).id).unwrap().partner.unwrap().answer.unwrap();
    assert_eq!([partner("deep"), partner("base"), partner("patient")], ["base", "deep", "deep"]);
    assert_eq!(pairs(&bench).len(), 1);
}

/// `pairs` is worked out in SQL, and `compare` from the trials.
#[test]
fn pairs_and_compare_agree_that_only_a_full_score_breaks_or_is_fixed() {
    let scores = [[1.0, 0.9], [0.9, 0.1], [0.5, 1.0], [0.0, 0.5], [1.0, 1.0], [1.0, 0.0]];
    let table = |side: usize| {
        let row = |(id, scores): (usize, &[f64; 2])| {
            let (answer, expected) = (format!("a{side}"), format!("e{id}"));
            json!({"id": id, "predicted": answer, "ground_truth": expected, "score": scores[side]})
        };
        lines(scores.iter().enumerate().map(row))
    };
    let bench = Bench::with(&[("ships_depth1.jsonl", table(0)), ("ships_depth2.jsonl", table(1))]);
    let listed = bench.pairs("", None, Page::ALL).unwrap();
    let compared = bench.comparison("depth:1", "depth:2").unwrap();
    assert_eq!((listed.broke, listed.fixed, listed.same), (2, 1, 3));
    assert_eq!((compared.broke, compared.fixed, compared.same), (2, 1, 3));
}
