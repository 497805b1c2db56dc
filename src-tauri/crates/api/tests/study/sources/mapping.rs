//! Tables whose columns are not known by name.

use fathom_api::trace::{Cancel, Mapping};
use fathom_api::{ErrorCode, FileState, Ingest};
use serde_json::{Value, json};

use crate::support::{Bench, lines};

const TABLE: &str =
    "Case,Asked,Said,Truth,Marks,Arm\nq1,Which ship?,Wren,Wren,5,terse\nq1,Which ship?,Lark,Wren,2,wordy\n";
/// Neither its names nor its values show which column is the answer.
const UNCLEAR: &str =
    "Case,Asked,Port,Starboard,Arm\nq1,Which ship?,Wren,Wren,terse\nq1,Which ship?,Lark,Wren,wordy\n";
const ROWS: [&str; 2] = ["q1|Wren|Wren|1", "q1|Lark|Wren|0.4"];

fn mapping(fields: Value) -> Mapping {
    serde_json::from_value(fields).unwrap()
}

fn full() -> Mapping {
    mapping(json!({
        "id": "Case", "question": "Asked", "answer": "Said", "expected": "Truth",
        "score": "Marks", "score_out_of": 5, "condition": ["Arm"],
    }))
}

fn mapped(text: &str, mapping: &Mapping) -> Bench {
    let bench = Bench::new();
    let (paths, mappings) = ([bench.write("table", text)], std::slice::from_ref(mapping));
    let report = bench.app.ingest.import_mapped(&paths, mappings, &|_| {}, &Cancel::default());
    assert_eq!(report.unwrap().problems, []);
    bench
}

#[test]
fn an_unknown_file_is_reported_and_gives_no_runs() {
    let files = [
        (UNCLEAR.to_owned(), true),
        (lines([json!({"id": 1, "loss": 0.3}), json!({"id": 2, "loss": 0.2})]), true),
        (json!({"trials": [{"case": 1, "port": "Wren"}, {"case": 2, "port": "Lark"}]}).to_string(), true),
        ("Dear all,\nthe ship is in.\n".into(), false),
    ];
    for (text, is_table) in files {
        let bench = Bench::new();
        let report = bench.add_file("file", &text);
        let counts =
            (report.runs_added, report.skipped.len(), report.problems.len(), report.unknown_tables.len());
        assert_eq!(counts, (0, 1, 1, usize::from(is_table)), "{text}");
    }
}

#[test]
fn a_preview_shows_the_rows_or_says_why_not_and_remembers_nothing() {
    let bench = Bench::new();
    let path = bench.write("table.csv", TABLE);
    let unclear = bench.write("unclear.csv", UNCLEAR);
    let blank = bench.app.ingest.preview_table(&unclear, None).unwrap();
    assert_eq!((&*blank.columns[2].name, blank.columns[2].values[1].as_deref()), ("Port", Some("Lark")));
    assert!(blank.refusal.unwrap().contains("Choose an answer, a score or steps"));
    assert_eq!(
        bench
            .app
            .ingest
            .preview_table(&unclear, Some(mapping(json!({"answer": "Port"}))))
            .unwrap()
            .rows
            .len(),
        2
    );
    let row = bench.app.ingest.preview_table(&path, Some(full())).unwrap().rows.remove(1);
    assert_eq!(
        (row.answer.as_deref(), row.score, row.condition.as_deref()),
        (Some("Lark"), Some(0.4), Some("wordy"))
    );
    let refusal = bench.app.ingest.set_mapping(&path, mapping(json!({"answer": "Sid"}))).unwrap_err();
    assert!(refusal.message.contains("no column “Sid”. It has: Case, Asked"));
    assert_eq!(bench.add(&[unclear]).runs_added, 0);
    bench.add(&[path]);
    assert_eq!(bench.rows(), ["q1|Wren|Wren|1", "q1|Lark|Wren|0"], "the marks are not used");
}

#[test]
fn a_mapping_makes_conditions_and_is_remembered_for_the_same_columns() {
    let mut bench = mapped(TABLE, &full());
    assert_eq!(bench.condition_ids().len(), 2);
    bench.rebuild();
    assert_eq!(bench.answers("\"which ship\" in:question"), ["Lark", "Wren"]);
    let report =
        bench.add_file("later.tsv", "arm\tmarks\ttruth\tsaid\tasked\tcase\nterse\t0\tKite\tTern\tWho?\tq2\n");
    assert_eq!((report.runs_added, bench.only("sample:q2").score), (1, Some(0.0)));
}

#[test]
fn one_mapping_reads_a_table_however_it_was_saved() {
    let row = |said, marks, arm| json!({"Case": "q1", "Asked": "Which ship?", "Said": said, "Truth": "Wren", "Marks": marks, "Arm": arm});
    let rows = [row("Wren", 5, "terse"), row("Lark", 2, "wordy")];
    let sheet = format!("\u{feff}March trial;;;;;\n\n{}", TABLE.replace(',', ";").replace(";2;", ";2,0;"))
        .replace('\n', "\r\n");
    for text in [
        TABLE.into(),
        sheet,
        lines(rows.clone()),
        format!("{:#}", json!(rows)),
        json!({"trials": rows}).to_string(),
    ] {
        let mut read = mapped(&text, &full()).rows();
        read.sort_by(|a, b| b.cmp(a));
        assert_eq!(read, ROWS, "{text}");
    }
}

#[test]
fn a_mapping_reads_a_file_that_looked_like_no_runs_at_all() {
    let events = lines(["j0", "j1"].into_iter().flat_map(|job| {
        [json!({"job": job, "ev": "a", "p": "Count them."}), json!({"job": job, "ev": "z", "v": "12"})]
    }));
    let bench = Bench::new();
    bench.write("notes.md", "Dear all,\nthe ship is in.\n");
    assert_eq!(bench.add_file("events.jsonl", events).skipped[0].state, FileState::Other);
    let given = mapping(json!({
        "steps": "(records)", "group_by": "job", "step_kind": "ev", "id": "job",
        "step_message": "a.p", "step_answer": "z.v",
    }));
    let report =
        bench.app.ingest.import_mapped(&[bench.path("")], &[given], &|_| {}, &Cancel::default()).unwrap();
    assert_eq!((report.runs_added, bench.answers("sample:j1")), (2, vec!["12".into()]));
}

#[test]
fn a_nested_field_is_named_by_its_path() {
    let text = lines([json!({"doc": {"key": 7, "ok": "Wren"}, "resps": [["Wren"]], "judge": {"won": true}})]);
    let fields = json!({"id": "doc.key", "answer": "resps.0.0", "expected": "doc.ok", "score": "judge.won"});
    assert_eq!(mapped(&text, &mapping(fields)).rows(), ["7|Wren|Wren|1"]);
}

#[test]
fn labels_outlast_a_change_of_mapping_and_its_loss() {
    let first = mapping(json!({"id": "Case", "answer": "Port", "expected": "Starboard"}));
    let bench = mapped(UNCLEAR, &first);
    let (label, path) = (bench.stall("Lark", None), bench.path("table"));
    bench.app.ingest.set_mapping(&path, mapping(json!({"id": "Arm", "answer": "Starboard"}))).unwrap();
    assert_eq!(bench.only("label:stall").sample.as_deref(), Some("wordy"));
    bench.app.ingest.forget_mapping(&path).unwrap();
    assert_eq!((bench.all("").len(), bench.source("table").problems), (0, 1));
    std::fs::remove_file(&path).unwrap();
    bench.app.ingest.set_mapping(&path, first).unwrap();
    assert_eq!(bench.labels("Lark").unwrap(), [label]);
}

#[test]
fn a_mapping_overrules_the_usual_names_and_keeps_the_ids() {
    let bench =
        Bench::with(&[("table.csv", "id,output,final,gold,score\n1,Let me see,Wren,Wren,1\n".into())]);
    let id = bench.only("").id;
    bench
        .app
        .ingest
        .set_mapping(&bench.path("table.csv"), mapping(json!({"answer": "final", "id": ""})))
        .unwrap();
    assert_eq!((bench.rows(), bench.only("").id), (vec!["|Wren|Wren|1".into()], id));
}

#[test]
fn a_mapping_file_reads_back_and_a_slip_in_it_is_named() {
    let bench = Bench::new();
    let path = bench.write("mapping.json", "\u{feff}{\"anser\": \"Said\"}\r\n");
    let refusal = Ingest::read_mappings(&path).unwrap_err();
    assert!(refusal.code == ErrorCode::BadInput && refusal.message.contains("anser"));
    bench.app.publish.write_mapping(&full(), &path).unwrap();
    assert_eq!(Ingest::read_mappings(&path).unwrap(), [full()]);
}

#[test]
fn less_common_names_are_known_beside_something_to_judge_by() {
    let bench = Bench::with(&[(
        "rows.jsonl",
        lines([json!({"idx": 3, "generation": "Wren", "label": "Wren", "acc": 1})]),
    )]);
    assert_eq!(bench.rows(), ["3|Wren|Wren|1"]);
}

#[test]
fn mapping_one_of_the_answers_by_method_keeps_the_other() {
    let table = "id,method,rlm_response,llm_response,gold\n1,rlm,Wren,,Wren\n1,plain,,Lark,Wren\n";
    let bench = mapped(table, &mapping(json!({ "answer": "rlm_response" })));
    assert_eq!(
        (bench.answers("method:rlm"), bench.answers("method:plain")),
        (vec!["Wren".into()], vec!["Lark".into()])
    );
}
