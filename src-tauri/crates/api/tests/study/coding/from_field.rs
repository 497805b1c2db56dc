//! A field of the user's files, taken as labels.

use fathom_api::{ExportFormat, FieldLabels, FieldLabelsRequest};
use serde_json::{Value, json};

use super::named;
use crate::support::{Bench, lines};

/// One wrong row for each value of `why`, with samples from `first`.
fn rows(first: usize, values: &Value) -> String {
    let row = |(id, why)| json!({"sample": id, "predicted": "Gull", "ground_truth": "Wren", "correct": false, "why": why});
    lines((first..).zip(values.as_array().unwrap()).map(row))
}

fn study(values: Value) -> Bench {
    Bench::with(&[("rows.jsonl", rows(0, &values))])
}

fn request() -> FieldLabelsRequest {
    FieldLabelsRequest { field: "why".into(), ..FieldLabelsRequest::default() }
}

fn codes(report: &FieldLabels) -> Vec<String> {
    report.codes.iter().map(|it| format!("{} {}", it.code.name, it.runs)).collect()
}

impl Bench {
    fn take(&self) -> FieldLabels {
        self.take_field_labels(&request()).unwrap()
    }

    fn yes_and_no(&self, code: &str) -> (usize, usize) {
        self.verdicts(code).map(|it| (it.yes.len(), it.no.len())).unwrap()
    }
}

#[test]
fn values_become_codes_in_any_spelling_and_any_kind_of_list() {
    let bench = study(json!([
        "wrong_tool",
        "WrongTool",
        "WRONG TOOL; stall",
        ["wrong_tool", "wrong-tool"],
        "['stall', 'Read too little']",
        "stall,late",
        "Slow, but sure",
        "None",
        "n/a",
        null,
        []
    ]));
    let preview = bench.preview_field_labels(&request()).unwrap();
    assert_eq!(codes(&preview), ["wrong-tool 4", "stall 3", "late 1", "barely-read 1", "slow-but-sure 1"]);
    assert_eq!((preview.negative_runs, preview.empty_runs, &*preview.author), (1, 3, "rows.jsonl: why"));
    assert_eq!(bench.label_codes(), [""; 0]);

    assert_eq!(bench.take(), preview);
    assert_eq!([bench.yes_and_no("wrong-tool"), bench.yes_and_no("gave-up")], [(4, 4), (0, 0)]);
    bench.take_field_labels(&FieldLabelsRequest { empty_means_no: true, ..request() }).unwrap();
    assert_eq!(bench.yes_and_no("wrong-tool"), (4, 7));
    let exported = std::fs::read_to_string(bench.exported(ExportFormat::Exchange, None)).unwrap();
    assert!(!exported.contains("/rows.jsonl"));
}

#[test]
fn truths_make_one_code_and_numbers_follow_the_fields_name() {
    let preview = |values| codes(&study(values).preview_field_labels(&request()).unwrap());
    assert_eq!(preview(json!([true, "False", "yes", 0])), ["why 2"]);
    assert_eq!(preview(json!([2, 2.0, -2, "any"])), ["why-2 2", "why-minus-2 1", "why-any 1"]);
}

#[test]
fn the_author_of_many_files_is_what_their_names_share() {
    let names = ["a/part-1.jsonl", "a/part-12.jsonl", "b/part-2.jsonl"];
    let bench = Bench::with(&[0, 1, 2].map(|at| (names[at], rows(at, &json!(["late"])))));
    assert_eq!(bench.take().author, "part-*.jsonl: why");
}

#[test]
fn what_is_no_category_is_refused() {
    let many = Vec::from_iter((0..102).map(|at| format!("kind{}", at / 2)));
    for (values, reason) in [
        (json!(many), "over 50 different values"),
        (json!(["a", "b", "c", "d", "e", "f"]), "ids or free text"),
        (json!(["word ".repeat(30)]), "free text"),
        (json!([2.5, 2.5]), "measurements"),
        (json!([[{"a": 1}]]), "plain values"),
        (json!([false, "none"]), "every value is empty"),
    ] {
        let refusal = study(values).take_field_labels(&request()).unwrap_err().message;
        assert!(refusal.contains(reason), "{refusal}");
    }
}

#[test]
fn taking_it_again_follows_the_files_and_each_time_can_be_undone() {
    let bench = study(json!(["early", "late", "late"]));
    let before = bench.code_names();
    bench.take();
    assert_eq!(bench.take().runs_changed, 0);
    bench.edit_code("late", named("tardy"));
    bench.add_file("rows.jsonl", rows(0, &json!(["early", "late", "early"])));
    bench.add_file("more.jsonl", rows(3, &json!(["lost"])));
    let again = bench.take();
    assert_eq!((again.labels_added, again.labels_removed, &*again.author), (2, 1, "rows.jsonl: why"));
    assert_eq!(["early", "tardy", "lost"].map(|code| bench.all(&format!("label:{code}")).len()), [2, 1, 1]);
    assert_eq!(bench.yes_and_no("lost"), (1, 3));

    bench.undo_codebook_change().unwrap();
    assert_eq!(bench.label_codes(), ["early", "tardy", "tardy"]);
    while bench.undo_codebook_change().is_ok() {}
    assert_eq!((bench.label_codes().len(), bench.code_names()), (0, before.clone()));
    assert_eq!(bench.yes_and_no("early"), (0, 0));

    assert_eq!(bench.take().author, "more.jsonl, rows.jsonl: why");
    assert_eq!(bench.remove_field_labels("why").unwrap(), "Took off 4 labels from why");
    assert_eq!((bench.label_codes().len(), bench.code_names()), (0, before));
    bench.undo_codebook_change().unwrap();
    assert_eq!(bench.yes_and_no("early"), (2, 2));
}

#[test]
fn its_labels_are_causes_after_a_persons_and_are_compared_with_theirs() {
    let bench = study(json!(["early", "late", "late"]));
    bench.take();
    bench.code(1, "early", "ada");
    assert_eq!([1, 2].map(|at| bench.only(&format!("sample:{at}")).cause.unwrap()), ["early", "late"]);
    assert_eq!(bench.failures("").unwrap().basis, "Suggested by your files; 1 confirmed");
    let disputes = bench.agreement("", &[]).unwrap().disagreements;
    assert_eq!(Vec::from_iter(disputes.iter().map(|it| &*it.code)), ["early", "late"]);
    let results = bench.label_results("", Some("rows.jsonl: why")).unwrap();
    let late = results.codes.iter().find(|it| it.code.name == "late").unwrap();
    assert_eq!(late.total.labelled.as_ref().map(|it| (it.count, it.of)), Some((2, 3)));
}

#[test]
fn values_that_differ_by_a_sign_are_different_codes() {
    let bench = study(json!(["C++", "C#", "c#", "<5", ">5"]));
    bench.take();
    assert_eq!(
        ["c-plus-plus", "c-sharp", "below-5", "above-5"].map(|code| bench.yes_and_no(code).0),
        [1, 2, 1, 1]
    );
}
