//! Which records are one run.

use fathom_api::trace::{Basis, JoinBasis};
use serde_json::json;

use crate::support::{Bench, Log, file_of, lines, row};

const SHIPS: [&str; 8] = ["Wren", "Lark", "Kite", "Tern", "Rook", "Swift", "Heron", "Finch"];

fn logs(answers: &[&str]) -> Vec<Log> {
    (0..)
        .zip(answers)
        .map(|(minute, answer)| Log::new(1, minute, &format!("about {answer}"), answer))
        .collect()
}

fn table(answers: &[&str]) -> String {
    lines((0..).zip(answers).map(|(id, answer)| row(id, answer, SHIPS[id as usize])))
}

fn joined_by(bench: &Bench, query: &str) -> Option<JoinBasis> {
    bench.view(&bench.only(query).id).unwrap().origins.iter().find_map(|origin| origin.joined_by)
}

#[test]
fn a_row_joins_the_log_that_it_names_and_its_old_id_still_works() {
    let mut named = row("x", "wren", "Wren");
    named["trace_path"] = json!(r"C:\runs\one\trace.jsonl");
    let bench = Bench::with(&[("rows.jsonl", lines([named]))]);
    let row_id = bench.only("").id;
    bench.add_file("two/trace.jsonl", Log::new(1, 1, "other ships", "Wren").text());
    bench.add_file("one/trace.jsonl", Log::new(1, 0, "ships", "Wren").text());
    assert_eq!(joined_by(&bench, "sample:x"), Some(JoinBasis::FileName));
    assert_eq!(bench.load(&row_id).unwrap().summary, bench.only("source:one/ is:log"));
    assert_eq!(bench.only("source:two/").score, None);
}

#[test]
fn a_named_log_with_another_answer_is_left_apart_and_reported() {
    let mut named = row("x", "Lark", "Lark");
    named["trace_path"] = json!("trace.jsonl");
    let bench = Bench::with(&[("trace.jsonl", Log::new(1, 0, "ships", "Wren").text())]);
    let report = bench.add_file("rows.jsonl", lines([named]));
    assert!(report.problems[0].message.contains("another answer"));
    assert_eq!(bench.only("is:log").score, None);
}

#[test]
fn a_path_names_the_sample_and_a_crashed_attempt_takes_no_score() {
    let crashed = Log { answer: None, ..Log::new(2, 0, "ships", "") };
    let bench = Bench::with(&[
        ("sample_1_depth2/a.jsonl", crashed.text()),
        ("sample_1_depth2/b.jsonl", Log::new(2, 1, "ships", "Lark").text()),
        ("depth1.jsonl", table(&["Wren", "Lark"])),
        ("depth2.jsonl", table(&["Tern", "Lark"])),
    ]);
    assert_eq!(joined_by(&bench, "is:log score:1 source:depth2.jsonl"), Some(JoinBasis::Path));
    assert_eq!((bench.only("ending:incomplete").score, bench.all("").len()), (None, 5));
}

#[test]
fn a_resumed_log_joins_by_the_order_of_its_answers() {
    let bench = Bench::with(&[("log.jsonl", file_of(&logs(&SHIPS[3..7]))), ("rows.jsonl", table(&SHIPS))]);
    let samples: Vec<_> = bench.all("is:log").into_iter().map(|run| run.sample.unwrap()).collect();
    assert_eq!(samples, ["3", "4", "5", "6"]);
    assert_eq!(joined_by(&bench, "sample:3"), Some(JoinBasis::Order));
}

#[test]
fn one_file_for_each_run_joins_by_time() {
    let bench = Bench::with(&[("rows.jsonl", table(&SHIPS[..3]))]);
    for (name, log) in ["z", "x", "y"].into_iter().zip(logs(&SHIPS[..3])) {
        bench.add_file(&format!("logs/{name}.jsonl"), log.text());
    }
    assert_eq!((bench.all("").len(), bench.all("is:log score:1").len()), (3, 3));
}

#[test]
fn one_short_answer_or_another_runs_results_join_nothing() {
    let lone = Bench::with(&[("log.jsonl", file_of(&logs(&["Kite"]))), ("rows.jsonl", table(&SHIPS))]);
    assert_eq!(lone.only("is:log").score, None);
    let other = table(&["Wren", "Rook", "Kite", "Rook", "Rook", "Rook"]);
    let overwritten = Bench::with(&[("log.jsonl", file_of(&logs(&SHIPS[..6]))), ("rows.jsonl", other)]);
    assert_eq!(overwritten.all("is:log score:unknown").len(), 6);
}

#[test]
fn runs_that_finished_out_of_order_join_by_their_questions() {
    let questions = ["Is it red?", "Is it old?", "Is it new?"];
    let rows = (0..)
        .zip(questions)
        .map(|(id, question)| json!({"id": id, "question": question, "pred": "yes", "score": id % 2}));
    let logs: Vec<_> = (0..)
        .zip([1, 0, 2])
        .map(|(minute, id)| Log { question: questions[id], ..Log::new(1, minute, "x", "yes") })
        .collect();
    let bench = Bench::with(&[("log.jsonl", file_of(&logs)), ("rows.jsonl", lines(rows))]);
    assert_eq!((bench.only("score:1").question.unwrap(), bench.all("").len()), (questions[1].into(), 3));
}

#[test]
fn a_table_goes_with_the_folder_of_its_name() {
    let bench = Bench::new();
    for (minute, name) in (0..).zip(["baseline", "terse"]) {
        bench.write(&format!("logs/{name}/sample_0.jsonl"), Log::new(1, minute, "ships", "Wren").text());
        bench.write(
            &format!("results/{name}.csv"),
            format!("id,pred,score,seconds\n0,Wren,{minute},{minute}\n"),
        );
    }
    bench.add(&[bench.path("")]);
    assert!(bench.only("score:1 is:log").source.contains("terse"));
}

#[test]
fn an_id_alone_does_not_join_another_projects_table() {
    let bench = Bench::with(&[
        ("legal/scores.csv", "id,score\n0,1\n1,0\n".into()),
        ("mmlu/results.csv", "id,pred,score\n0,A,1\n1,B,0\n".into()),
        ("longbench/logs/sample_0.jsonl", Log::new(1, 0, "ships", "A").text()),
    ]);
    assert_eq!(bench.only("is:log").score, None);
}

#[test]
fn a_table_that_is_graded_regraded_or_checkpointed_stays_one_set() {
    let bench = Bench::with(&[("log.jsonl", file_of(&logs(&SHIPS[..4])))]);
    let graded = |scores: &[u8]| {
        let rows = scores.iter().enumerate().map(|(id, score)| format!("{id},{},{score}\n", SHIPS[id]));
        format!("id,pred,score\n{}", rows.collect::<String>())
    };
    bench.add_file("results.csv", "id,pred\n0,Wren\n1,Lark\n2,Kite\n3,Tern\n");
    bench.add_file("results.csv", graded(&[1, 1, 1, 0]));
    bench.add_file("results.csv", graded(&[1, 1, 1, 1]));
    bench.add_file("old/checkpoint.csv", graded(&[1, 1, 1]));
    assert_eq!((bench.all("").len(), bench.all("is:log score:1").len()), (4, 4));
}

#[test]
fn tables_with_the_same_answers_stay_apart_if_anything_else_differs() {
    for column in ["seconds", "context_length"] {
        let table = |value| format!("id,pred,score,{column}\n0,Wren,1,{value}\n");
        assert_eq!(Bench::with(&[("a.csv", table(1.1)), ("b.csv", table(1.4))]).all("").len(), 2, "{column}");
    }
}

#[test]
fn a_tie_is_left_to_the_user() {
    let bench = Bench::with(&[
        ("s1/a.jsonl", Log::new(1, 0, "ships", "Lark").text()),
        ("s1/b.jsonl", Log::new(1, 1, "ships", "Lark").text()),
    ]);
    let report = bench.add_file("rows.jsonl", table(&["Wren", "Lark", "Kite"]));
    assert!(report.problems[0].message.contains("equally well"));
    assert_eq!(bench.all("is:log score:unknown").len(), 2);
}

#[test]
fn a_csv_and_its_json_are_one_set_and_the_json_leads() {
    let bench = Bench::with(&[(
        "mistral_depth2.csv",
        "sample,predicted,ground_truth,correct\n0,a,a,True\n0,a,a,True\n".into(),
    )]);
    let first = bench.all("");
    let depth = bench
        .view(&first[0].id)
        .unwrap()
        .settings
        .into_iter()
        .find(|setting| setting.name == "depth")
        .unwrap();
    assert_eq!((first.len(), depth.value.as_str(), depth.basis), (2, "2", Basis::Path));
    let twin =
        json!({"model": "mistral-large", "max_depth": 2, "results": [row(0, "a", "a"), row(0, "a", "a")]});
    assert_eq!(bench.add_file("mistral_depth2.json", twin.to_string()).runs_added, 0);
    assert_eq!(bench.load(&first[1].id).unwrap().summary.model.as_deref(), Some("mistral-large"));
}

#[test]
fn equal_rows_of_different_conditions_or_experiments_stay_apart() {
    let same = table(&SHIPS[..2]);
    assert_eq!(
        Bench::with(&[("depth1.jsonl", same.clone()), ("depth2.jsonl", same.clone())]).all("").len(),
        4
    );
    let bench = Bench::with(&[("monday.jsonl", same)]);
    let id = bench.only("sample:0").id;
    bench.add_file("friday.jsonl", table(&["Wren", "Tern"]));
    let runs = bench.all("sample:0");
    assert!(runs.len() == 2 && runs[0].id != runs[1].id);
    assert!(bench.load(&id).unwrap().summary.source.ends_with("monday.jsonl"));
}

#[test]
fn a_dataset_gives_its_text_only_where_the_expected_answers_agree() {
    let dataset = |ships: &[&str]| {
        lines(ships.iter().map(|ship| json!({"question": format!("Where is {ship}?"), "context": format!("{ship} is at sea"), "answer": ship})))
    };
    let reversed: Vec<_> = SHIPS.into_iter().rev().map(|ship| &ship[1..]).collect();
    let bench = Bench::with(&[("rows.jsonl", table(&SHIPS[..3])), ("other.jsonl", dataset(&reversed))]);
    assert_eq!(bench.only("sample:2").question, None);
    bench.add_file("ships.jsonl", dataset(&SHIPS));
    let loaded = bench.load(&bench.only("sample:2").id).unwrap();
    assert_eq!(loaded.run.sample.context.as_ref().unwrap().text, "Kite is at sea");
    assert_eq!(loaded.context_origin.as_deref(), Some("the dataset ships.jsonl"));
    assert_eq!(bench.all("").len(), 3);
}
