//! The JSON that scripts rely on.

use serde_json::{Value, json};

use crate::shell::*;

const RUN: &str = "id source position dataset sample model method depth deepest_level nested_run_count step_count \
    sub_call_count question answer expected score ending seconds input_tokens output_tokens token_basis flags labels";

#[test]
fn import_counts_files_and_runs_and_names_each_bad_line() {
    let shell = Shell::new();
    let file = shell.file("a.jsonl", &(log_of("ferry") + "{\"type\": \"iter"));
    let outcome = shell.run(&["import", &file, "--json"]);
    let report: Value = serde_json::from_str(&outcome.out).unwrap();
    assert_eq!((outcome.code, &report["files"], &report["runs_added"]), (0, &json!(1), &json!(1)));
    assert_has(&report["problems"][0], "path line message");
    assert!(outcome.err.contains("a.jsonl:3: "), "{outcome:?}");
    assert_eq!(shell.json(&["import", &file])["runs_added"], 0);
}

#[test]
fn import_fails_only_when_nothing_could_be_read() {
    let shell = Shell::new();
    let (notes, log) = (shell.file("notes.txt", "Buy milk."), shell.file("a.jsonl", &log_of("ferry")));
    let outcome = shell.run(&["--json", "import", &notes, "no-such-file"]);
    assert_eq!(
        (outcome.code, &serde_json::from_str::<Value>(&outcome.out).unwrap()["files"]),
        (1, &json!(0))
    );
    assert_eq!(shell.run(&["import", &notes, &log]).code, 0);
}

#[test]
fn runs_is_a_list_of_whole_runs_even_when_empty() {
    let shell = Shell::new();
    assert_eq!(shell.json(&["runs"]), json!([]));
    let long = "ferry ".repeat(200) + "end";
    shell.json(&["import", &shell.file("a.jsonl", &log_of(&long))]);
    let runs = shell.json(&["runs"]);
    assert_has(&runs[0], RUN);
    assert_eq!((&runs[0]["answer"], &runs[0]["score"]), (&json!(long), &Value::Null));
}

#[test]
fn show_gives_the_whole_tree() {
    let shell = Shell::with_samples();
    let run = shell.json(&["show", &shell.id("sample:refunds depth:2")[..8]]);
    assert_has(&run, RUN);
    let steps = run["steps"].as_array().unwrap();
    assert_eq!(run["step_count"], steps.len());
    assert_has(&steps[0]["cells"][0], "code stdout stderr");
    let calls: Vec<_> = steps.iter().flat_map(|step| step["calls"].as_array().unwrap()).collect();
    assert_eq!(run["nested_run_count"], calls.iter().filter(|call| call["steps"] != json!([])).count());
    assert_has(calls[0], "prompt response");
    assert_has(&calls[0]["steps"][0], "message cells calls");
}

#[test]
fn search_counts_every_hit_whatever_the_limit() {
    let shell = Shell::with_samples();
    let (all, one) = (
        shell.json(&["search", "print", "in:code"]),
        shell.json(&["search", "--limit", "1", "print in:code"]),
    );
    assert!(all["total"].as_u64().unwrap() > 1);
    assert_eq!((&one["total"], one["hits"].as_array().unwrap().len()), (&all["total"], 1));
    assert_has(&one["hits"][0], "run step field snippet");
    assert!(one["hits"][0]["step"].is_string());
}

#[test]
fn diff_numbers_root_steps() {
    let shell = Shell::with_samples();
    let [a, b] = [1, 2].map(|depth| shell.id(&format!("sample:refunds depth:{depth}")));
    let diff = shell.json(&["diff", &a, &b]);
    assert!(diff["summary"].is_string() && diff["first_difference"]["a"].is_u64());
    assert_eq!((&diff["rows"][0]["a"], &diff["rows"][0]["b"]), (&json!([1]), &json!([1])));
    assert_eq!(shell.json(&["diff", &a, &a])["first_difference"], json!({"a": null, "b": null}));
}

#[test]
fn pairs_can_be_narrowed_to_a_change() {
    let shell = Shell::with_samples();
    let pairs = shell.json(&["pairs", "--change", "fixed"]);
    assert_eq!((&pairs["total"], &pairs["broke"]), (&json!(1), &json!(4)));
    assert_eq!(pairs["pairs"][0]["a"]["sample"], "outage");
}

#[test]
fn failures_lists_each_wrong_run_once() {
    let shell = Shell::with_samples();
    let failures = shell.json(&["failures", "depth:2"]);
    assert_has(&failures, "wrong causes unexplained habits");
    let lists = failures["causes"].as_array().unwrap().iter().map(|cause| &cause["runs"]);
    let mut listed =
        Vec::from_iter(lists.chain([&failures["unexplained"]]).flat_map(|ids| ids.as_array().unwrap()));
    let wrong = shell.json(&["runs", "depth:2 score:<1"]);
    let mut wrong = Vec::from_iter(wrong.as_array().unwrap().iter().map(|run| &run["id"]));
    [&mut listed, &mut wrong].into_iter().for_each(|ids| ids.sort_by_key(|id| id.as_str()));
    assert_eq!((&failures["wrong"], listed), (&json!(wrong.len()), wrong));

    let (code, run) = (failures["causes"][0]["code"].as_str().unwrap(), &failures["causes"][0]["runs"][0]);
    assert_eq!(shell.json(&["show", run.as_str().unwrap()])["cause"], code);
    assert!(shell.text(&["show", run.as_str().unwrap()]).contains("(suggested by a rule)"));
    assert!(shell.text(&["failures"]).contains(code));
}
