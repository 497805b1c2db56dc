//! Values that have broken other trace viewers, from import to export.

use fathom_api::trace::Ending;
use fathom_api::{ExportFormat, ExportRequest, NewLabel, Page};
use serde_json::json;

use crate::support::{Bench, Log, cell, lines, row};
use crate::tables::recorded;

fn exports(bench: &Bench) -> [String; 2] {
    [ExportFormat::Csv, ExportFormat::Jsonl].map(|format| {
        let request = ExportRequest {
            format,
            content: None,
            query: String::new(),
            author: None,
            examples: None,
            table: Default::default(),
        };
        let path = bench.write("../exported", "");
        bench.app.publish.export(&request, &path).unwrap();
        std::fs::read_to_string(path).unwrap()
    })
}

fn variables(bench: &Bench) -> Vec<String> {
    let run = bench.load(&bench.only("").id).unwrap().run.clone();
    run.steps[0].cells[0].changed.iter().map(|variable| variable.value.clone()).collect()
}

/// A log whose one cell has `locals`.
fn log_with(locals: serde_json::Value) -> Log {
    let mut cell = cell("x = 1", "");
    cell["result"]["locals"] = locals;
    Log::new(1, 0, "ships", "Wren").steps([cell])
}

#[test]
fn numbers_that_are_not_finite_read_as_written() {
    let text = log_with(json!({"a": "@"}))
        .text()
        .replace(r#""@""#, r#"NaN, "b": Infinity, "c": -Infinity, "d": "NaN""#);
    assert_eq!(variables(&Bench::with(&[("log", text)])), ["NaN", "Infinity", "-Infinity", "NaN"]);
}

#[test]
fn half_a_surrogate_pair_can_be_found_labelled_and_exported() {
    let text = Log::new(1, 0, "ships", "@")
        .steps([cell("x", "@")])
        .text()
        .replace('@', r"a\ud83d b \udc00 \ud83d\ude00");
    let (bench, read) = (Bench::with(&[("log", text)]), "a\u{fffd} b \u{fffd} 😀");
    let hit = bench.search("b in:output", Page::ALL).unwrap().hits.remove(0);
    assert_eq!(hit.snippet, read);
    let label =
        NewLabel { run: hit.run, code: "stall".into(), quote: Some(read.into()), ..NewLabel::default() };
    assert!(!bench.add_label(label).unwrap().detached);
    assert!(exports(&bench).iter().all(|text| text.contains(read)));
}

#[test]
fn each_bad_line_is_named_by_file_and_line_and_the_rest_imports() {
    let bench = Bench::new();
    let whole = Log::new(1, 0, "ships", "Wren").steps([cell("a", "b"), cell("c", "d")]).text();
    let cut = bench.write("cut.jsonl", &whole[..whole.rfind("wisely").unwrap()]);
    let list = bench.write("list.jsonl", Log::new(2, 0, "boats", "Lark").text().replacen('\n', "\n[1]\n", 1));
    let problems = bench.add(&[bench.path("")]).problems.into_iter().map(|it| (it.path.into(), it.line));
    assert_eq!(Vec::from_iter(problems), [(cut, Some(4)), (list, Some(2))]);
    let read = ["depth:1", "depth:2"].map(|query| bench.only(query)).map(|run| (run.step_count, run.ending));
    assert_eq!(read, [(2, Ending::Incomplete), (2, Ending::Answered)]);
}

#[test]
fn a_long_integer_keeps_its_last_digit() {
    let long = 9007199254740993_u64;
    let log = Log { answer: Some(json!(long)), ..log_with(json!({"total": long})) };
    let (name, text) = recorded(&log, |records| {
        records[0]["fathom"] = json!({"sample": {"id": long, "expected": long - 1}})
    });
    let bench = Bench::with(&[(&name, text)]);
    let (run, digits) = (bench.only(""), long.to_string());
    assert_eq!([run.sample.unwrap(), run.answer.unwrap(), variables(&bench).remove(0)], [&*digits; 3]);
    assert_eq!(run.score, Some(0.0));
    for text in exports(&bench) {
        assert!(text.matches(&digits).count() == 2 && text.contains("9007199254740992"), "{text}");
    }
}

#[test]
fn runs_with_one_sample_id_open_separately_and_the_pair_names_its_own() {
    let log = |depth, minute, answer| {
        let log = Log::new(depth, minute, "ships", answer);
        recorded(&log, |records| records[0]["fathom"]["sample"]["id"] = json!("a"))
    };
    let bench = crate::tables::study_of_logs([log(1, 0, "Wren"), log(1, 1, "Lark"), log(2, 0, "Kite")]);
    let opened = |id: &String| bench.load(id).unwrap().run.answer.clone().unwrap();
    let pair = bench.compare("depth:1", "depth:2").unwrap().pairs.remove(0);
    let mut answers = Vec::from_iter(pair.a.iter().chain(&pair.b).map(opened));
    answers[..2].sort();
    assert_eq!(answers, ["Lark", "Wren", "Kite"]);
}

#[test]
fn an_id_is_matched_and_shown_as_written() {
    let rows = [row("007", "a", "a"), row(7, "b", "b"), row(70, "c", "c"), row(0, "d", "d")];
    let bench = Bench::with(&[("rows.jsonl", lines(rows))]);
    for id in ["007", "7", "70", "0"] {
        assert_eq!(bench.only(&format!("sample:{id}")).sample.unwrap(), id);
    }
}

#[test]
fn tags_and_backslashes_reach_the_exports() {
    let answer = r"<TITLE>x</TITLE> <class 'str'> <think>y</think> costs $5 and $10 \boxed{\frac{1}{2}}";
    let [csv, jsonl] = exports(&Bench::with(&[("log", Log::new(1, 0, "ships", answer).text())]));
    assert!(csv.contains(answer) && jsonl.contains(&json!(answer).to_string()));
}

#[test]
fn chinese_is_found_and_marked_whether_or_not_it_was_escaped() {
    let log = |minute| Log::new(1, minute, "ships", "Wren").steps([cell("x", "今天天气很好")]).text();
    let escaped = log(1).replace("今天天气很好", r"\u4eca\u5929\u5929\u6c14\u5f88\u597d");
    let hits = Bench::with(&[("raw", log(0)), ("escaped", escaped)]).search("天气", Page::ALL).unwrap().hits;
    let marked = hits.iter().flat_map(|hit| &hit.segments).filter(|it| it.marked).map(|it| &*it.text);
    assert_eq!(Vec::from_iter(marked), ["天气"; 2]);
    assert_ne!(hits[0].run, hits[1].run);
}

#[test]
fn counts_with_a_point_and_offsets_with_no_colon_read_as_the_usual_ones() {
    let step = |number: u32, timestamp: &str| json!({"type": "iteration", "iteration": number, "timestamp": timestamp, "response": "Hm", "code_blocks": []});
    let log = lines([
        json!({"type": "metadata", "root_model": "m", "max_depth": 2.0, "max_iterations": 10.0}),
        step(1, "2026-02-22T14:00:00+0000"),
        step(2, "2026-02-22 15:00:07+01:00"),
    ]);
    let bench = Bench::with(&[("log", log)]);
    let run = bench.load(&bench.only("depth:2").id).unwrap().run.clone();
    assert_eq!(run.steps[1].clock.unwrap() - run.steps[0].clock.unwrap(), 7.0);
}

#[test]
fn a_less_common_column_fills_the_role_that_the_usual_ones_leave() {
    for (table, answer) in [
        ("question,answer,generation,correct\nWhich?,Wren,Lark,0\n", "Lark"),
        ("id,prediction,label\n1,Lark,Wren\n", "Lark"),
        ("id,answer,gold,generation\n1,Lark,Wren,It was the Lark\n", "Lark"),
    ] {
        let run = Bench::with(&[("results.csv", table.into())]).only("");
        assert_eq!((run.answer.as_deref(), run.expected.as_deref()), (Some(answer), Some("Wren")), "{table}");
    }
}

#[test]
fn an_error_column_that_says_there_was_none_is_no_crash() {
    let table = "id,answer,score,error\n1,a,1,0\n2,b,1,No\n3,c,1,[]\n4,d,0,timeout\n";
    assert_eq!(Bench::with(&[("results.csv", table.into())]).answers("ending:error"), ["d"]);
}
