//! Published results, recomputed from their files.

use std::fs;

use serde_json::Value;

use crate::shell::*;

/// Model, dataset, then plain, depth 1 and depth 2 as score, seconds and tokens; broke; fixed; exact McNemar.
const TABLE: [&str; 4] = [
    "deepseek ruler | 100.00 3.6 76648 | 85.00 89.3 503516 | 70.00 344.5 401736 | 3 5 11 13 16 18 | 8 17 19 | 0.5078",
    "deepseek oolong | 0.00 19.0 23875 | 42.11 103.1 162591 | 33.67 195.9 131209 | 3 9 18 19 | 15 | 0.3750",
    "kimi ruler | 100.00 34.5 86143 | 90.00 437.9 2383541 | 90.00 359.3 1792444 | 1 14 | 2 15 | 1.0000",
    "kimi oolong | 86.58 110.5 64384 | 60.00 340.0 947886 | 55.00 239.1 1060915 | 4 7 13 16 19 | 5 12 14 17 | 1.0000",
];

fn files(folder: &str, ending: &str) -> Vec<String> {
    let entries = fs::read_dir(in_project(&format!("../shared/corpus/{folder}"))).unwrap();
    entries.map(|it| it.unwrap().path().display().to_string()).filter(|it| it.ends_with(ending)).collect()
}

fn imported(paths: &[String]) -> Shell {
    let shell = Shell::new();
    shell.json(&Vec::from_iter(["import"].into_iter().chain(paths.iter().map(String::as_str))));
    shell
}

fn findings(shell: &Shell, kind: &str) -> Vec<Value> {
    shell.json(&["findings"]).as_array().unwrap().iter().filter(|it| it["kind"] == kind).cloned().collect()
}

fn line(shell: &Shell, model: &str, dataset: &str) -> String {
    let query = |part: &str| format!("model:{model} dataset:{dataset} {part}");
    let [plain, deep] = [["method:plain", "depth:1"], ["depth:1", "depth:2"]]
        .map(|[a, b]| shell.json(&["compare", &query(a), &query(b)]));
    let [plain, one, two] = [&plain["a"], &deep["a"], &deep["b"]].map(|side| {
        let [score, seconds] = ["mean_score", "mean_seconds"].map(|name| side[name].as_f64().unwrap());
        format!("{:.2} {seconds:.1} {}", score * 100.0, side["total_tokens"])
    });
    let [broke, fixed] = ["broke", "fixed"].map(|change| {
        let pairs = deep["pairs"].as_array().unwrap().iter().filter(|pair| pair["change"] == change);
        Vec::from_iter(pairs.map(|pair| pair["sample"].as_str().unwrap())).join(" ")
    });
    let p = deep["p_value"].as_f64().unwrap();
    format!("{model} {dataset} | {plain} | {one} | {two} | {broke} | {fixed} | {p:.4}")
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn the_table_and_the_findings_come_from_json_alone_and_from_csv_alone() {
    for ending in [".json", ".csv"] {
        let shell = imported(&files("paper-results", ending));
        for expected in TABLE {
            let names: Vec<_> = expected.split(' ').collect();
            assert_eq!(line(&shell, names[0], names[1]), expected, "{ending}");
        }
        let runs = shell.json(&["runs", "model:deepseek dataset:oolong method:plain"]);
        let ids: Vec<_> = runs.as_array().unwrap().iter().map(|run| run["id"].clone()).collect();
        let [cap] = &findings(&shell, "token-cap")[..] else { panic!("one cut-off from {ending}") };
        assert_eq!((ids.len(), &cap["runs"]), (20, &Value::from(ids)));
        assert!(cap["summary"].as_str().unwrap().contains("exactly 512 output tokens"));
        assert_eq!(findings(&shell, "not-significant")[0]["title"], "11 other differences could be chance");
        // Both sure gaps come of the cut-off, and say so. None is between depths 1 and 2.
        let gaps = findings(&shell, "gap");
        assert_eq!(gaps[0]["title"], "Depth 1 scores 42.1 points higher than Plain");
        assert!(gaps[1]["title"].as_str().unwrap().contains("41.9 points higher than deepseek"));
        assert!(gaps.iter().all(|gap| gap["summary"].as_str().unwrap().contains("look cut off")));
        assert_eq!(findings(&shell, "suspect-passes")[0]["run_count"], 30);
        assert_eq!(shell.count(&["findings"]), 5);
        let scores = shell.json(&["scores"]);
        let sum =
            |name: &str| scores.as_array().unwrap().iter().filter_map(|it| it[name].as_u64()).sum::<u64>();
        assert_eq!((sum("logged"), sum("disagreement_count")), (240, 0), "{ending}");
    }
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn the_real_pairs_never_recursed_and_the_scripted_logs_did() {
    let pairs = findings(&imported(&[in_project("../shared/corpus/rlm-pairs")]), "never-recursed");
    assert_eq!((&pairs[0]["title"], &pairs[0]["run_count"]), (&"Depth 2 never recursed".into(), &15.into()));
    let all = files("rlm-scripted", ".jsonl");
    let deep: Vec<_> = all.iter().filter(|path| path.contains("depth2")).cloned().collect();
    assert_eq!(deep.len(), 3);
    for paths in deep.chunks(1).chain([&deep[..], &all]) {
        assert!(findings(&imported(paths), "never-recursed").is_empty(), "{paths:?}");
    }
}
