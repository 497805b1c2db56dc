//! Very wide and very deep files.

use fathom_api::ImportReport;

use crate::support::Bench;

const VERY_MANY: usize = 100_000;
const ROW: &str = r#""prediction": "7", "gold": "7", "score": 1"#;

fn members(count: usize) -> String {
    Vec::from_iter((0..count).map(|key| format!(r#""k{key}": {key}"#))).join(", ")
}

fn rows(count: usize, rest: &str) -> Vec<String> {
    (0..count).map(|id| format!(r#"{{"id": {id}, {ROW}, {rest}}}"#)).collect()
}

#[track_caller]
fn assert_names_the_limit_once(report: &ImportReport, case: &str) {
    let [problem] = &report.problems[..] else { panic!("{case}: {:?}", report.problems) };
    assert!(problem.message.contains("limit of 1,000"), "{case}: {}", problem.message);
}

#[test]
fn a_wide_file_keeps_its_runs_and_names_the_limit_once() {
    let headings = String::from_iter((0..VERY_MANY).map(|key| format!(",k{key}")));
    let cells = String::from_iter((0..2).map(|id| format!("{id},7,7,1{}\n", ",3".repeat(VERY_MANY))));
    let listed = rows(300, r#""seconds": 2"#).join(", ");
    for (name, text, runs) in [
        ("rows.jsonl", rows(2, &members(VERY_MANY)).join("\n"), 2),
        ("nested.jsonl", rows(2, &format!(r#""extra": {{{}}}"#, members(VERY_MANY))).join("\n"), 2),
        ("header.json", format!(r#"{{"results": [{listed}], {}}}"#, members(VERY_MANY)), 300),
        ("table.csv", format!("id,prediction,gold,score{headings}\n{cells}"), 2),
    ] {
        let bench = Bench::new();
        assert_names_the_limit_once(&bench.add_file(name, text), name);
        let scores: Vec<_> = bench.all("").iter().map(|run| run.logged_score).collect();
        assert_eq!(scores, vec![Some(1.0); runs], "{name}");
    }
}

#[test]
fn wide_steps_name_the_limit_once() {
    let step = |turn| format!(r#"{{"turn": {turn}, "code": "print(7)", "stdout": "7", {}}}"#, members(2000));
    let steps = [step(1), step(2)];
    for (name, text) in [
        ("steps.jsonl", steps.join("\n")),
        ("run.json", format!(r#"{{"id": 0, {ROW}, "turns": [{}]}}"#, steps.join(", "))),
    ] {
        let bench = Bench::new();
        assert_names_the_limit_once(&bench.add_file(name, text), name);
        assert_eq!(bench.only("").step_count, 2, "{name}");
    }
}

#[test]
fn the_limit_is_named_only_when_a_value_is_left_out() {
    let bench = Bench::new();
    assert_eq!(bench.add_file("fits.jsonl", rows(1, &members(996)).join("\n")).problems, []);
    assert_eq!(bench.all("k995:995").len(), 1);
    assert_names_the_limit_once(
        &Bench::new().add_file("over.jsonl", rows(1, &members(997)).join("\n")),
        "over",
    );
}

#[test]
fn a_file_that_may_hold_runs_past_the_limit_says_so() {
    let report = Bench::new().add_file("late.json", format!("{{{}, {ROW}}}", members(VERY_MANY)));
    let [skipped] = &report.skipped[..] else { panic!("{report:?}") };
    assert!(skipped.reason.contains("limit of 600"), "{}", skipped.reason);
}

#[test]
fn what_lies_deeper_than_five_parts_of_a_name_is_one_text() {
    let deep = format!("{}1{}", r#"{"a": "#.repeat(VERY_MANY), "}".repeat(VERY_MANY));
    let rest = format!(r#""a": {{"b": {{"c": {{"d": {{"e": 5, "f": {deep}}}}}}}}}"#);
    let bench = Bench::new();
    bench.add_file("deep.jsonl", rows(1, &rest).join("\n"));
    let run = bench.only("score:1");
    assert_eq!(Vec::from_iter(run.fields.keys()), ["a.b.c.d.e", "a.b.c.d.f"]);
    assert!(run.fields["a.b.c.d.f"].0.starts_with(r#"{"a":"#));
}

#[test]
fn a_file_that_is_nothing_but_depth_is_skipped() {
    for (open, close) in [("[", "]"), (r#"{"a": "#, "}")] {
        let text = format!("{}1{}", open.repeat(VERY_MANY), close.repeat(VERY_MANY));
        let report = Bench::new().add_file("deep.json", text);
        assert_eq!((report.runs_added, report.skipped.len()), (0, 1), "{open}");
    }
}
