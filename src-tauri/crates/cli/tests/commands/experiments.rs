//! Comparisons, findings, figures and corrections.

use std::fs;

use serde_json::{Value, json};

use crate::shell::*;

/// Four samples twice over. At depth 2, sample 1 breaks.
fn experiment() -> Shell {
    let shell = Shell::new();
    let mut table =
        String::from("id,model,depth,seed,prediction,gold,score,seconds,input_tokens,output_tokens\n");
    for run in 0..16 {
        let (id, depth, seed) = (run % 4, 1 + run / 4 % 2, run / 8);
        let score = u8::from((id, depth) != (1, 2));
        table += &format!("{id},gpt-4o,{depth},{seed},{score},1,{score},{},100,{}\n", 10 * depth, 20 + id);
    }
    shell.json(&["import", &shell.file("results.csv", &table)]);
    shell
}

fn out(shell: &Shell, name: &str) -> String {
    shell.folder.path().join(name).display().to_string()
}

#[test]
fn compare_keeps_its_contract() {
    let shell = experiment();
    let it = shell.json(&["compare", "depth:1", "depth:2"]);
    let side = ["runs", "mean_score", "mean_seconds", "total_tokens"].map(|name| it["b"][name].clone());
    assert_eq!(json!(side), json!([8, 0.75, 20.0, 972]));
    assert_eq!((&it["unpaired"], &it["p_value"]), (&json!([]), &json!(1.0)));
    let (pair, runs) = (&it["pairs"][1], shell.json(&["runs", "depth:2 sample:1"]));
    assert_eq!((&pair["sample"], &pair["change"]), (&json!("1"), &json!("broke")));
    assert!([0, 1].iter().all(|at| pair["b"].as_array().unwrap().contains(&runs[at]["id"])));
    assert!(shell.text(&["compare", "depth:1", "depth:2"]).contains("Broke 1: 1\n"));
}

#[test]
fn a_sample_is_listed_under_its_condition_when_there_are_several() {
    let shell = Shell::new();
    let table = "id,dataset,depth,score\n0,boats,1,1\n0,boats,2,0\n0,birds,1,1\n0,birds,2,0\n";
    shell.json(&["import", &shell.file("results.csv", table)]);
    let text = shell.text(&["compare", "depth:1", "depth:2"]);
    assert!(text.contains("Broke 2\n  Depth 2 (birds): 0\n  Depth 2 (boats): 0\n"), "{text}");
}

#[test]
fn findings_keep_their_contract() {
    let shell = experiment();
    let findings = shell.json(&["findings"]);
    assert_has(&findings[0], "kind summary runs");
    assert_eq!(findings[0]["kind"], "not-significant");
    let part = &shell.json(&["findings", "-sample:0"])[0];
    assert_eq!(
        (part["runs"].as_array().unwrap().len(), shell.count(&["runs", part["query"].as_str().unwrap()])),
        (12, 12)
    );
}

#[test]
fn conditions_are_a_table_of_factors_against_a_baseline_that_can_be_chosen() {
    let shell = experiment();
    let row = |words: &[&str], at: usize| {
        Vec::from_iter(shell.text(words).lines().nth(at).unwrap().split_whitespace()).join(" ")
    };
    assert!(row(&["conditions"], 1).starts_with("ID Depth Runs Score"));
    let deep = row(&["conditions"], 3);
    assert!(deep.ends_with("Depth 1 1 broke, 0 fixed, p = 1"), "{deep}");
    assert!(row(&["conditions", "--baseline", &deep[..8]], 2).ends_with("Depth 2 0 broke, 1 fixed, p = 1"));
    assert_eq!(row(&["conditions", "--baseline", "auto"], 3), deep);
    assert_eq!(shell.run(&["conditions", "--baseline", "nowhere"]).code, 1);
}

#[test]
fn their_queries_may_start_with_a_dash() {
    let shell = experiment();
    let pairs = |words: &[&str]| shell.json(words)["pairs"].clone();
    assert_eq!(pairs(&["compare", "-depth:2", "-depth:1"]), pairs(&["compare", "depth:1", "depth:2"]));
    let path = out(&shell, "data.csv");
    shell.text(&["figure", "score", "-depth:1", "-oranges", "-o", &path]);
    assert_eq!(fs::read_to_string(path).unwrap().lines().count(), 2);
    assert_eq!(shell.json(&["correct", "setting", "depth=3", "-depth:1"])["run_count"], 8);
}

#[test]
fn each_figure_is_written_in_each_form() {
    let (shell, logs) = (experiment(), Shell::with_samples());
    for kind in [
        "score",
        "failures",
        "time",
        "tokens",
        "cost",
        "score-cost",
        "spread",
        "pass-at-k",
        "growth",
        "history",
    ] {
        let shell = if ["growth", "history"].contains(&kind) { &logs } else { &shell };
        let [svg, csv] = ["svg", "csv"].map(|ending| out(shell, &format!("{kind}.{ending}")));
        assert_eq!(shell.json(&["figure", kind, "-o", &svg, "-o", &csv])["files"], json!([svg, csv]));
        let [svg, csv] = [svg, csv].map(|path| fs::read_to_string(path).unwrap());
        assert!(svg.contains("<svg") && !svg.contains("NaN") && csv.lines().count() > 2, "{kind}");
    }
    shell.text(&["figure", "score", "-o", &out(&shell, "score.PNG")]);
    assert!(fs::read(out(&shell, "score.PNG")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_caption_does_not_call_repeats_samples() {
    let shell = experiment();
    let path = out(&shell, "data.csv");
    for (query, over) in [
        ("model:gpt-4o", "over samples (n = 4 each)."),
        ("sample:1", "over the repeats of one sample (n = 2 each)."),
        (
            "depth:1 OR sample:1",
            "over samples (n = 4 each), or over repeats (n = 2 each) where a condition has one sample.",
        ),
    ] {
        for kind in ["score", "score-cost"] {
            let told = shell.text(&["figure", kind, query, "-o", &path]);
            let told = Vec::from_iter(told.split_whitespace()).join(" ");
            assert!(told.contains(over), "{kind} {query}: {told}");
        }
    }
}

#[test]
fn nothing_to_sum_up_is_no_failure() {
    for shell in [Shell::new(), experiment()] {
        let it = shell.json(&["compare", "depth:7", "depth:2"]);
        assert_eq!((&it["a"]["runs"], &it["pairs"]), (&json!(0), &json!([])));
        assert_eq!(json!(it["unpaired"].as_array().unwrap().len()), it["b"]["runs"]);
        let unknown =
            [&it["p_value"], &it["a"]["mean_score"], &it["a"]["mean_seconds"], &it["a"]["total_tokens"]];
        assert_eq!(unknown, [&Value::Null; 4]);
        assert!(shell.text(&["compare", "depth:7", "depth:2"]).starts_with("“depth:7” has no runs"));
        for command in ["findings", "repeats", "scores"] {
            assert_eq!(shell.json(&[command, "depth:7"]), json!([]));
        }
        assert_eq!(shell.json(&["conditions", "depth:7"])["groups"], json!([]));
    }
}

#[test]
fn wrong_usage_is_2_and_failure_is_1() {
    let shell = experiment();
    let [svg, pdf, lost] = ["a.svg", "a.pdf", "none/a.svg"].map(|name| out(&shell, name));
    let cases: [(&[&str], u8); 13] = [
        (&["compare", "depth:1"], 2),
        (&["compare", "depth:one", "depth:2"], 2),
        (&["findings", "condition:nowhere"], 2),
        (&["figure", "score"], 2),
        (&["figure", "pie", "-o", &svg], 2),
        (&["figure", "score", "-o", &svg, "-o", &pdf], 2),
        (&["repeats", "--threshold", "2"], 2),
        (&["correct", "setting", "depth=2"], 2),
        (&["figure", "score", "depth:7", "-o", &svg], 1),
        (&["figure", "growth", "-o", &svg], 1),
        (&["figure", "score", "-o", &lost], 1),
        (&["correct", "setting", "depth=2", "depth:7"], 1),
        (&["correct", "undo", "abc"], 1),
    ];
    for (words, code) in cases {
        let outcome = shell.run(&[words, &["--json"]].concat());
        assert_eq!((outcome.code, outcome.out.as_str()), (code, ""), "{words:?}: {}", outcome.err);
    }
    assert!(!fs::exists(svg).unwrap());
}

#[test]
fn a_correction_a_name_and_a_price_are_set_and_taken_back() {
    let shell = experiment();
    let made = shell.json(&["correct", "setting", "model=tiny-1", "depth:2"]);
    shell.text(&["conditions", "--name", "tiny-1/depth-2=Deep"]);
    let cost = || shell.json(&["compare", "depth:1", "condition:deep"])["b"]["spending"]["dollars"].as_f64();
    assert_eq!(cost(), None);
    shell.text(&["prices", "set", "tiny-1", "--input", "10000", "--output", "0", "--date", "2026-01-01"]);
    assert_eq!(cost(), Some(8.0));
    shell.text(&["prices", "remove", "tiny-1", "2026-01-01"]);
    assert_eq!(cost(), None);
    shell.text(&["correct", "undo", made["id"].as_str().unwrap()]);
    assert_eq!((shell.count(&["correct", "list"]), shell.count(&["runs", "model:tiny"])), (0, 0));
}
