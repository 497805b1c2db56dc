use serde_json::json;

use crate::shell::*;

#[test]
fn a_label_is_added_listed_found_and_removed() {
    let shell = Shell::new();
    shell.json(&["import", &shell.file("a.jsonl", &log_of("it fell by -5 points"))]);
    let run = shell.id("");
    let note = "--odd, \"very\"\n答案";
    let words = [
        "label",
        "add",
        &run,
        "stall",
        "--step",
        "1",
        "--quote",
        "-5 points",
        "--note",
        note,
        "--author",
        "t",
    ];
    let label = shell.json(&words);
    let fields = ["run", "code", "step", "quote", "note", "author"].map(|field| label[field].clone());
    assert_eq!(json!(fields), json!([run, "stall", "1", "-5 points", note, "t"]));
    assert_eq!(shell.json(&["label", "list", "-depth:2"]), json!([label]));
    assert_eq!(shell.id("label:stall"), run);
    assert!(shell.text(&["label", "list"]).contains("“-5 points”"));
    shell.text(&["label", "remove", label["id"].as_str().unwrap()]);
    assert_eq!(shell.count(&["label", "list"]), 0);
}

#[test]
fn a_label_that_cannot_be_placed_is_refused() {
    let shell = Shell::new();
    shell.json(&["import", &shell.file("a.jsonl", &log_of("ferry"))]);
    let run = shell.id("");
    for rest in [&["no-such-code"][..], &["stall", "--step", "9"], &["stall", "--quote", "zeppelin"]] {
        let outcome = shell.run(&[&["label", "add", &run, "--json"], rest].concat());
        assert_eq!((outcome.code, outcome.out.as_str()), (1, ""), "{rest:?}");
    }
    assert_eq!(shell.count(&["label", "list"]), 0);
    assert!(shell.text(&["label", "codes"]).contains("starved-helper"));
}
