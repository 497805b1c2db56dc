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

#[test]
fn flags_are_judged_counted_and_exported() {
    let shell = Shell::new();
    let table = "sample,predicted,expected,score\n0,FINAL_VAR(x),a,0\n1,FINAL_VAR(y),b,0\n2,c,c,1\n";
    shell.json(&["import", &shell.file("rows.csv", table)]);
    assert_eq!(shell.json(&["runs", "flag:format-collapse"])[0]["flags"], json!(["format-collapse"]));
    assert_has(&shell.json(&["flag", "list"])[0], "run code step quote evidence state");
    shell.text(&["flag", "accept", &shell.id("sample:0"), "format-collapse"]);
    shell.text(&["flag", "reject", &shell.id("sample:1"), "format-collapse"]);
    shell.text(&["label", "mark", &shell.id("sample:2"), "--reviewed", "--wrong-score"]);
    shell.text(&["code", "rename", "format-collapse", "garbled"]);
    let counts = shell.text(&["label", "counts"]);
    assert!(counts.contains("garbled") && counts.contains("1/2 50% (9–91)"), "{counts}");
    assert!(shell.text(&["code", "undo"]).contains("Renamed format-collapse to garbled"));

    let file = shell.file("out", "");
    for (words, lines) in
        [(&["csv"][..], 4), (&["jsonl", "-score:1"], 2), (&["jsonl", "--what", "labels"], 1)]
    {
        shell.json(&[&["export"], words, &["-o", &file]].concat());
        assert_eq!(std::fs::read_to_string(&file).unwrap().lines().count(), lines, "{words:?}");
    }
    assert_eq!(shell.run(&["export", "pdf", "-o", &file]).code, 2);
}

#[test]
fn two_authors_exchange_labels_and_see_where_they_differ() {
    let [own, other] = [("x", "stall"), ("y", "cut-off")].map(|(author, code)| {
        let shell = Shell::new();
        shell.json(&["import", &shell.file("a.jsonl", &log_of("ferry"))]);
        shell.text(&["label", "author", author]);
        shell.text(&["label", "add", &shell.id(""), code]);
        shell
    });
    let file = other.file("labels.json", "");
    other.text(&["label", "export", "-o", &file]);
    assert_eq!(own.text(&["label", "import", &file]).trim(), "Added 1 label from y.");
    own.text(&["label", "mark", &own.id(""), "--absent", "cut-off"]);
    let agreement = own.json(&["label", "agreement"]);
    assert_eq!((&agreement["authors"], &agreement["unsettled"]), (&json!(["x", "y"]), &json!(1)));
    assert!(own.text(&["label", "agreement"]).contains("absent"));
}

#[test]
fn a_note_is_added_listed_shown_and_sorted_into_a_code() {
    let shell = Shell::new();
    shell.json(&["import", &shell.file("a.jsonl", &log_of("it fell by -5 points"))]);
    let (run, text) = (shell.id(""), "-5 is the wrong sign\n答案");
    let note = shell.json(&["note", "add", &run, text, "--quote", "-5 points", "--author", "t"]);
    let fields = ["run", "text", "step", "quote", "author"].map(|field| note[field].clone());
    assert_eq!(json!(fields), json!([run, text, "1", "-5 points", "t"]));
    assert_eq!(shell.json(&["note", "list", "-depth:2"]), json!([note]));
    assert!(shell.text(&["show", &run]).contains("-5 is the wrong sign"));
    assert_eq!(shell.count(&["label", "list"]), 0);

    let other = shell.json(&["note", "add", &run, "Drops the signs"]);
    assert_eq!(shell.json(&["note", "groups"])[0]["notes"], json!([note["id"], other["id"]]));
    shell.text(&["note", "sort", "Wrong sign", note["id"].as_str().unwrap()]);
    assert_eq!(shell.id("label:wrong-sign"), run);
}

#[test]
fn a_study_starts_with_no_codes_and_takes_them_from_a_field() {
    let shell = Shell::new();
    shell.text(&["code", "drop-starting"]);
    let table = "sample,predicted,expected,score,why\n0,x,a,0,Late\n1,y,b,0,late\n2,c,c,1,none\n";
    shell.json(&["import", &shell.file("rows.csv", table)]);
    let preview = shell.text(&["label", "from-field", "why", "--dry-run"]);
    assert!(preview.contains("Late · late") && preview.contains("would add 2 labels"), "{preview}");
    assert_eq!(shell.count(&["label", "codes"]), 0);
    assert_eq!(shell.json(&["label", "from-field", "why"])["author"], "rows.csv: why");
    assert_eq!((shell.count(&["label", "codes"]), shell.count(&["runs", "cause:late"])), (1, 2));
    shell.text(&["label", "from-field", "why", "--remove"]);
    assert_eq!(shell.count(&["label", "list"]), 0);
}

#[test]
fn similar_lists_the_runs_with_no_verdict_and_says_why() {
    let shell = Shell::new();
    let rows = ["[1]", "a", "[2]", "b", "c"].iter().zip(0..).map(|(answer, sample)| {
        format!("{}\n", json!({"sample": sample, "predicted": answer, "ground_truth": "z", "correct": false}))
    });
    shell.json(&["import", &shell.file("rows.jsonl", &String::from_iter(rows))]);
    let [yes, no, like] = ["sample:0", "sample:1", "sample:2"].map(|query| shell.id(query));
    assert!(shell.run(&["similar", "stall", "--json"]).err.contains("No run has the code stall"));
    assert_eq!(shell.json(&["label", "add", &yes, "stall", "--suggested"])["origin"], "suggestion");
    shell.json(&["label", "mark", &no, "--absent", "stall"]);
    let found = shell.json(&["similar", "stall"]);
    assert_eq!((found.as_array().unwrap().len(), &found[0]["run"]), (3, &json!(like)));
    assert!(found[0]["why"].as_str().unwrap().contains("its answer is a list"));
    assert_eq!(shell.count(&["similar", "stall", "-sample:2"]), 2);
    let text = shell.text(&["similar", "stall", "--limit", "1"]);
    assert!(
        text.contains("answer: [2]") && text.contains("1 of 3 runs with no verdict, from 1 yes and 1 no")
    );
}

#[test]
fn a_random_queue_is_counted_alone_and_looked_at_again_for_a_later_code() {
    let shell = Shell::new();
    let rows = String::from_iter((0..6).map(|sample| format!("{sample},x,a,0\n")));
    shell.json(&["import", &shell.file("rows.csv", &format!("sample,predicted,expected,score\n{rows}"))]);
    let queue = shell.json(&["label", "queue", "--order", "random", "--size", "2"]);
    shell.text(&["label", "add", queue["runs"][0].as_str().unwrap(), "stall"]);
    shell.text(&["label", "mark", queue["runs"][1].as_str().unwrap(), "--reviewed"]);
    assert!(shell.text(&["label", "queues"]).contains("2 of 2"));
    assert_eq!(shell.json(&["label", "counts", "--queue", "1"])["runs"], 2);
    shell.text(&["code", "add", "late"]);
    assert!(shell.text(&["label", "counts"]).contains("2 runs, for late (2)"));
    assert_eq!(shell.count(&["runs", "recheck:late"]), 2);

    let file = shell.file("out", "");
    shell.json(&[
        "export",
        "latex",
        "--what",
        "counts",
        "--by",
        "none",
        "--codes",
        "late,stall",
        "-o",
        &file,
    ]);
    let table = std::fs::read_to_string(&file).unwrap();
    assert!(table.contains("Late‡ & – & –") && table.contains(r"Stall & 1/2 (50\%)"), "{table}");
}
