use std::cell::RefCell;
use std::io::Write;

use fathom_api::ImportPhase;
use fathom_api::trace::{Cancel, Ending, Field, TokenBasis};
use flate2::write::GzEncoder;
use serde_json::json;

use crate::support::{Bench, Log, cell, file_of, lines, nesting_cell, row};

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::none());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn files_are_known_by_content_and_others_are_skipped_with_a_reason() {
    let bench = Bench::new();
    bench.write("notes.csv", gzip(&Log::new(1, 0, "ships", "Wren").text()));
    bench.write("photo.jsonl", [0x89, b'P', b'N', b'G', 0]);
    bench.write("config.json", r#"{"colour": "red"}"#);
    bench.write(".git/copy.jsonl", Log::new(2, 0, "ships", "Lark").text());
    let report = bench.add(&[bench.path(""), bench.path("missing")]);
    assert_eq!((report.files, report.runs_added, report.read[0].format.as_str()), (1, 1, "RLM log"));
    let reasons: Vec<_> = report.skipped.iter().map(|file| file.reason.as_str()).collect();
    assert!(
        reasons[0].contains("no such file")
            && reasons[1].contains("fields: colour")
            && reasons[2].contains("neither JSON")
    );
}

#[test]
fn nested_runs_are_counted_to_any_depth() {
    let inner = Log::new(3, 2, "least", "c");
    let middle = Log::new(3, 1, "less", "b").steps([nesting_cell(&inner)]);
    let run =
        Bench::with(&[("log", Log::new(3, 0, "all", "a").steps([nesting_cell(&middle)]).text())]).only("");
    assert_eq!(
        (run.step_count, run.sub_call_count, run.nested_run_count, run.deepest_level),
        (2, 4, 2, Some(2))
    );
    assert_eq!((run.input_tokens, run.token_basis), (None, TokenBasis::Unknown));
}

#[test]
fn odd_values_and_a_cut_last_line_lose_nothing_else() {
    let mut odd = cell("x = 1", "a@HIGH b");
    odd["result"]["locals"] = json!({"a": "@NAN", "b": "@INF", "c": "NaN", "d": "@HUGE"});
    let text = Log::new(1, 0, "ships", "Wren").steps([odd, cell("y", "second")]).text();
    let text = text.replace("\"@NAN\"", "NaN").replace("\"@INF\"", "-Infinity").replace("@HIGH", r"\ud83d");
    let text = text.replace("\"@HUGE\"", "1234567890123456789012345678901");
    let bench = Bench::new();
    let report = bench.add_file("log.jsonl", &text[..text.len() - 30]);
    assert_eq!(report.problems.iter().map(|problem| problem.line).collect::<Vec<_>>(), [Some(4)]);
    let run = bench.load(&bench.only("").id).unwrap().run.clone();
    assert_eq!((run.steps.len(), run.ending), (2, Ending::Incomplete));
    assert_eq!(run.steps[0].cells[0].stdout, "a\u{fffd} b");
    let values: Vec<_> =
        run.steps[0].cells[0].changed.iter().map(|variable| variable.value.as_str()).collect();
    assert_eq!(values, ["NaN", "-Infinity", "NaN", "1234567890123456789012345678901"]);
}

#[test]
fn a_cut_off_archive_keeps_the_runs_before_the_cut() {
    let logs: Vec<_> = (0..3).map(|minute| Log::new(1, minute, &"ship ".repeat(9000), "Wren")).collect();
    let archive = gzip(&file_of(&logs));
    let bench = Bench::new();
    let report = bench.add_file("log.jsonl.gz", &archive[..archive.len() - 2000]);
    assert_eq!(bench.all("ending:answered").len(), 2);
    assert!(report.problems.iter().any(|problem| problem.message.contains("only in part")));
}

#[test]
fn an_empty_or_falsy_answer_is_an_answer() {
    let answers = [json!(0), json!(false), json!(""), json!(["FINAL_VAR", "x"])];
    let logs: Vec<_> = (0..)
        .zip(answers)
        .map(|(minute, answer)| Log { answer: Some(answer), ..Log::new(1, minute, "ships", "") })
        .collect();
    assert_eq!(Bench::with(&[("log", file_of(&logs))]).all("ending:answered").len(), 4);
}

#[test]
fn a_log_that_grows_or_is_renamed_stays_one_run_with_one_id() {
    let log = Log::new(1, 0, "ships", "Wren").steps([cell("a", "first"), cell("b", "second")]);
    let bench =
        Bench::with(&[("log.jsonl", Log { answer: None, ..log.clone().steps([cell("a", "first")]) }.text())]);
    let id = bench.only("").id;
    bench.add_file("log.jsonl", Log { answer: None, ..log.clone() }.text());
    assert_eq!(bench.only("second").step_count, 2);
    assert_eq!(bench.add_file("renamed.txt", log.text()).runs_added, 0);
    let run = bench.only("source:log.jsonl source:renamed");
    assert_eq!((run.id, run.step_count), (id, 3));
}

#[test]
fn a_study_outlives_its_logs() {
    let bench = Bench::with(&[("log.jsonl", Log::new(1, 0, "ships at sea", "Wren").text())]);
    std::fs::remove_dir_all(bench.path("")).unwrap();
    assert_eq!(bench.find(&bench.only("").id, "at sea", Some(Field::Context)).unwrap().total, 1);
}

#[test]
fn a_table_reads_the_same_however_a_spreadsheet_saved_it() {
    let read = |text: &str| {
        let runs = Bench::with(&[("table.csv", text.into())]).all("");
        runs.into_iter().map(|run| (run.sample, run.answer, run.expected, run.score)).collect::<Vec<_>>()
    };
    let clean = read("sample_id,prediction,gold,score\n1,\"a, b\",a,0.5\n2,c,c,1\n");
    assert_eq!(clean[0], (Some("1".into()), Some("a, b".into()), Some("a".into()), Some(0.5)));
    assert_eq!(
        read(
            "\u{feff}March trial\r\n\r\nSample ID;Prediction;GOLD;Score\r\n1;a, b;a;0,5\r\n;;;\r\n2;c;c;1\r\n"
        ),
        clean
    );
    assert_eq!(read("score\tgold\tprediction\tsample_id\n50%\ta\ta, b\t1\n100%\tc\tc\t2"), clean);
}

#[test]
fn padding_float_ids_and_a_row_of_units_change_nothing() {
    let bench = Bench::with(&[(
        "table.csv",
        "id, prediction, score, seconds\n, , (0-1), s\n1.0, a, 1, 2.5\n".into(),
    )]);
    let run = bench.only("sample:1");
    assert_eq!((run.answer.as_deref(), run.seconds, bench.all("").len()), (Some("a"), Some(2.5), 1));
}

#[test]
fn a_list_reads_the_same_however_its_file_is_indented() {
    let rows = json!([{"id": 1, "prediction": "a", "gold": ["a,\n b", "c"]}]);
    let bench = Bench::with(&[("rows.json", format!("{rows:#}"))]);
    assert_eq!(bench.only("").expected.unwrap(), r#"["a,\n b", "c"]"#);
}

#[test]
fn only_a_right_answer_gets_a_score_of_one() {
    let scores = |text: &str| {
        let runs = Bench::with(&[("table.csv", text.into())]).all("");
        runs.into_iter().map(|run| run.score).collect::<Vec<_>>()
    };
    assert_eq!(scores("id,score,success\n0,,true\n1,0,true\n"), [None, Some(0.0)]);
    assert_eq!(scores("id,success\n0,true\n"), [Some(1.0)]);
    assert_eq!(scores("id,output,score\n0,a,1\n1,b,4\n2,c,5\n"), [None; 3]);
    assert_eq!(scores("id,score,correct\n0,1,no\n1,40,no\n2,95,yes\n"), [Some(0.0), Some(0.0), Some(1.0)]);
}

#[test]
fn a_column_called_answer_is_the_expected_one_only_if_wrong_rows_differ_from_it() {
    let expected = |text: &str| Bench::with(&[("table.csv", text.into())]).only("sample:0").expected;
    assert_eq!(expected("id,response,answer,correct\n0,It is Wren.,Lark,no\n").as_deref(), Some("Lark"));
    assert_eq!(expected("id,response,answer,correct\n0,It is Wren.,Wren,no\n"), None);
}

#[test]
fn spare_columns_stand_in_and_a_needles_depth_is_not_a_runs() {
    let row = json!({"index": 4, "rlm_response": null, "llm_response": "Paris", "score": 1, "depth": 50});
    let run = Bench::with(&[("rows.jsonl", lines([row]))]).only("sample:4");
    assert_eq!((run.answer.as_deref(), run.depth), (Some("Paris"), None));
}

#[test]
fn the_other_methods_answers_are_read_though_no_sampled_row_has_one() {
    let row = |id: u32| if id < 300 { format!("{id},Wren,,Wren\n") } else { format!("{id},,Lark,Wren\n") };
    let table = format!("id,rlm_response,llm_response,gold\n{}", String::from_iter((0..301).map(row)));
    assert_eq!(Bench::with(&[("table.csv", table)]).answers("sample:300"), ["Lark"]);
}

#[test]
fn a_prefix_and_a_suffix_to_answer_make_no_arms() {
    let sample = |id: u32| {
        json!({
            "index": id, "input": format!("The number of ship {id} is hidden here."), "outputs": [id.to_string()],
            "answer_prefix": format!("The number of ship {id} is"), "token_position_answer": 40 + id,
        })
    };
    let report = Bench::new().add_file("samples.jsonl", lines((0..3).map(sample)));
    assert_eq!((report.files, report.runs_added, report.problems), (1, 0, vec![]));
}

#[test]
fn a_record_appended_to_half_a_line_is_kept() {
    let first = Log::new(1, 0, "ships", "Wren").text();
    let text =
        format!("{}{}", &first[..first.rfind("wisely").unwrap()], Log::new(2, 0, "boats", "Lark").text());
    assert_eq!(Bench::with(&[("log", text)]).only("Lark").depth, Some(2));
}

#[test]
fn another_tools_events_are_not_taken_for_results() {
    let events = [json!({"type": "query", "id": "n1"}), json!({"type": "exec", "id": "n2", "output": "7"})];
    assert_eq!(Bench::new().add_file("events.jsonl", lines(events)).skipped.len(), 1);
}

#[test]
fn a_cancelled_import_keeps_nothing_and_can_be_tried_again() {
    for phase in [ImportPhase::Copying, ImportPhase::Reading, ImportPhase::Joining] {
        let (mut bench, cancel, phases) = (Bench::new(), Cancel::default(), RefCell::new(Vec::new()));
        let paths = [bench.write("rows.jsonl", lines([row(1, "a", "a"), row(2, "b", "c")]))];
        let watch = |progress: fathom_api::ImportProgress| {
            phases.borrow_mut().push(progress.phase);
            if progress.phase == phase {
                cancel.cancel();
            }
        };
        assert!(bench.app.ingest.import(&paths, &watch, &cancel).unwrap().cancelled);
        assert_eq!(phases.borrow().last(), Some(&phase));
        bench.reopen();
        assert_eq!(bench.status().unwrap().runs, 0);
        assert_eq!(bench.add(&paths).runs_added, 2);
    }
}
