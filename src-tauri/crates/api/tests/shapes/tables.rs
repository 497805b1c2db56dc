//! Results tables: their runs, conditions and scores.

use fathom_api::trace::{Cancel, Ending, ScoreBasis};
use fathom_api::{FileState, Ingest, Page};

use crate::figures::{beside, conditions, imported, logged_count, opened, percent, questions, scores};
use crate::support::Bench;

#[test]
fn arms_stay_apart_wherever_they_are_named() {
    for case in [
        "arm-in-unknown-column",
        "arms-in-folder-names",
        "rows-under-any-key",
        "wide-row-one-object-per-arm",
        "score-in-nested-object",
        "rows-with-score-only/accuracy.csv",
    ] {
        let bench = opened(case);
        assert_eq!((scores(&bench), logged_count(&bench)), (vec![(4, 25), (4, 75)], 8), "{case}");
    }
}

#[test]
fn a_depth_that_only_the_deeper_folders_name_is_asked_for() {
    let (bench, _) = imported("depth-only-in-deeper-folder");
    let mut found = Vec::from_iter(conditions(&bench).iter().map(|view| {
        let run = bench.all(&view.query).remove(0);
        (if run.source.contains("small-root") { "small" } else { "large" }, run.depth, percent(view))
    }));
    found.sort();
    assert_eq!(
        found,
        [("large", None, 100), ("large", Some(2), 75), ("small", None, 75), ("small", Some(2), 25)]
    );
    let [question] = bench.app.ingest.questions().unwrap().try_into().unwrap();
    assert!(question.text.contains("Which depth"), "{}", question.text);

    let choice = question.choices.into_iter().find(|choice| choice.label == "Depth 1").unwrap();
    bench.app.ingest.answer(choice.answer).unwrap();
    let pairs = bench.pairs("", None, Page::ALL).unwrap();
    assert_eq!((pairs.total, pairs.broke, questions(&bench).len()), (8, 3, 0));
}

#[test]
fn a_depth_of_0_in_every_row_makes_no_plain_call_of_an_rlm() {
    let bench = opened("depth-0-column-on-rlm-rows");
    assert_eq!(scores(&bench), [(4, 25), (4, 50), (4, 100)]);
    assert_eq!((bench.all("method:rlm").len(), bench.all("method:plain").len()), (8, 4));

    // The case's folder has a depth in its name, and one file alone does not.
    let rows = std::fs::read(bench.path("depth-0-column-on-rlm-rows/RLM_token.json")).unwrap();
    let alone = Bench::new();
    alone.add_file("RLM_token.json", rows);
    assert_eq!(Vec::from_iter(alone.all("method:rlm").iter().map(|run| run.depth)), [None; 4]);
}

#[test]
fn rows_of_units_and_totals_are_no_runs_though_their_cells_are_filled() {
    let rows =
        String::from_iter((0..5).map(|id| format!("q{id},How many lanterns are in shed {id}?,7,7,1\n")));
    let bench = Bench::new();
    let report =
        bench.add_file("own.csv", format!("id,problem,reply,truth,points\n,,-,-,-\n{rows}Total,,35,35,5\n"));
    assert_eq!(scores(&bench), [(5, 100)]);
    assert_eq!(Vec::from_iter(report.problems.iter().map(|problem| problem.line)), [Some(2), Some(8)]);
}

#[test]
fn tables_of_two_tasks_stay_apart() {
    let bench = opened("two-tasks-one-condition");
    assert_eq!(scores(&bench), [(4, 25), (4, 100)]);
    for view in conditions(&bench) {
        let basis = if percent(&view) == 25 { ScoreBasis::Logged } else { ScoreBasis::Fathom };
        assert!(bench.all(&view.query).iter().all(|run| run.score_basis == Some(basis)));
    }
}

#[test]
fn a_checkpoint_and_its_scored_copy_count_once() {
    let bench = opened("scored-copy-counted-twice");
    assert_eq!((bench.all("").len(), logged_count(&bench)), (5, 4));
}

#[test]
fn totals_in_a_header_are_no_settings() {
    let bench = opened("header-totals-as-settings");
    let runs = bench.all("");
    assert_eq!(runs.len(), 8);
    for run in runs {
        let settings = &bench.load(&run.id).unwrap().run.settings;
        let values = ["model", "passed", "failed"].map(|name| settings.value(name));
        assert_eq!(values, [Some("gpt-5-mini"), None, None]);
    }
}

#[test]
fn every_list_of_a_file_is_read_with_or_without_a_mapping() {
    for is_mapped in [false, true] {
        let bench = beside("mapping-reads-one-list");
        let [results, mapping] =
            ["results.json", "mapping.txt"].map(|name| bench.path("mapping-reads-one-list").join(name));
        if is_mapped {
            let mappings = Ingest::read_mappings(&mapping).unwrap();
            bench.app.ingest.import_mapped(&[results], &mappings, &|_| {}, &Cancel::default()).unwrap();
        } else {
            bench.add(&[results]);
        }
        let logged: Vec<_> = bench.all("").iter().map(|run| run.logged_score.unwrap()).collect();
        assert_eq!((logged.len(), logged.iter().sum()), (5, 3.0), "mapped: {is_mapped}");
    }
}

#[test]
fn a_row_that_failed_is_a_run() {
    let bench = opened("failed-row-dropped");
    assert_eq!((bench.all("").len(), bench.all("ending:error").len()), (4, 1));
}

#[test]
fn a_score_is_enough_for_a_run_whatever_it_is_called() {
    for case in [
        "rows-with-score-only/tests.json",
        "rows-with-score-only/rewards.json",
        "unknown-answer-column",
        "unknown-score-column",
        "score-in-words",
    ] {
        let bench = opened(case);
        assert_eq!((scores(&bench), logged_count(&bench)), (vec![(4, 75)], 4), "{case}");
        assert!(bench.all("").iter().all(|run| run.ending == Ending::Answered), "{case}");
    }
}

#[test]
fn an_answer_is_found_under_an_unknown_name() {
    let answers = opened("unknown-answer-column").answers("");
    assert_eq!(answers, ["I count 10.", "I count 11.", "I count 12.", "I count 99."]);
}

#[test]
fn longbench_rows_are_scored_by_their_judge() {
    let bench = opened("longbench-v2-rows");
    assert_eq!((scores(&bench), logged_count(&bench)), (vec![(3, 33)], 3));
    let preview = bench.app.ingest.preview_table(&bench.path("longbench-v2-rows/pred.jsonl"), None).unwrap();
    assert_eq!(preview.mapping.paths(fathom_api::trace::Role::Score), ["judge"]);
}

#[test]
fn tokens_are_added_up_over_the_models_of_a_row() {
    let run = opened("usage-summaries-in-rows").only("");
    assert_eq!((run.input_tokens, run.output_tokens), (Some(5000), Some(500)));
}

#[test]
fn how_a_row_ended_makes_no_condition() {
    let bench = opened("outcome-named-mode");
    assert_eq!(scores(&bench), [(6, 33), (6, 67)]);
    assert_eq!(bench.all("failure_mode:timeout").len(), 4);
}

#[test]
fn notes_take_one_line_and_totals_need_no_mapping() {
    let (bench, report) = imported("skip-noise");
    let kinds: Vec<_> = report.kinds.iter().map(|kind| (kind.state, kind.paths.len())).collect();
    assert_eq!(kinds, [(FileState::Read, 1), (FileState::Totals, 1), (FileState::Other, 6)]);
    assert_eq!((report.unknown_tables.len(), questions(&bench).len(), bench.all("").len()), (0, 0, 4));
}

fn conditions_of(name: &str, text: String) -> Vec<(usize, u32)> {
    let bench = Bench::new();
    bench.add(&[bench.write(name, text)]);
    scores(&bench)
}

#[test]
fn a_list_that_a_file_holds_twice_is_not_two_arms() {
    let rows = |more: &str| {
        let row = |n| format!(r#"{{"accuracy": {}, "latency": 1.2345{n}, "error": null{more}}}"#, n % 2);
        Vec::from_iter((1..=6).map(row)).join(",")
    };
    let text = format!(r#"{{"trials": [{}], "all_results": [{}]}}"#, rows(""), rows(r#", "topic": "sheds""#));
    assert_eq!(conditions_of("results.json", text), [(6, 50)]);
}

#[test]
fn a_count_that_is_swept_makes_conditions() {
    let row = |n: u32| {
        format!("{},shed {n},shed {},{}\n", 2 << (n / 4), if n < 4 { n } else { 99 }, u32::from(n < 4))
    };
    let text = String::from("num_docs,response,expected,correct\n") + &String::from_iter((0..12).map(row));
    assert_eq!(conditions_of("sweep.csv", text), [(4, 0), (4, 0), (4, 100)]);
}
