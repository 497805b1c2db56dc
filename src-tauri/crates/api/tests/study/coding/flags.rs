use std::cell::Cell;

use fathom_api::trace::{Cancel, SavedQuery};
use fathom_api::{FlagState, ImportPhase};
use serde_json::json;

use super::answering;
use crate::support::{Bench, Log, cell, lines};

#[test]
fn a_flag_becomes_a_label_only_when_accepted() {
    let bench = answering(&["FINAL_VAR(x)", "FINAL_VAR(y)", "Lark"]);
    assert_eq!((bench.all("flag:format-collapse").len(), bench.all("label:any").len()), (2, 0));
    let label = bench.accept_flag(&bench.run_of(0), "format-collapse", None).unwrap();
    assert_eq!(label.quote.as_deref(), Some("FINAL_VAR(x)"));
    bench.reject_flag(&bench.run_of(1), "format-collapse", None).unwrap();
    let states = Vec::from_iter(bench.flags("").unwrap().into_iter().map(|flag| flag.state));
    assert_eq!(states, [FlagState::Accepted, FlagState::Rejected]);
    assert_eq!(bench.answers("flag:any"), ["FINAL_VAR(x)"]);
    assert!(bench.accept_flag(&bench.run_of(2), "format-collapse", None).is_err());
    bench.accept_flag(&bench.run_of(1), "format-collapse", None).unwrap();
    assert_eq!(bench.all("flag:any label:any").len(), 2);
}

#[test]
fn flags_follow_what_later_files_tell_of_a_run() {
    let bench = Bench::with(&[(
        "sample_3.jsonl",
        Log::new(1, 0, "The ship is the Wren.", "I could not find it.").text(),
    )]);
    assert!(bench.all("flag:gave-up").is_empty());
    bench.add_file("rows.jsonl", lines([crate::support::row(3, "I could not find it.", "Wren")]));
    assert_eq!(bench.only("flag:gave-up").step_count, 2);
}

#[test]
fn a_cut_off_shows_once_enough_runs_stop_at_one_length() {
    let row = |id: u32| {
        let answer = format!("Let me count {id}");
        json!({"sample": id, "model": "m", "predicted": answer, "score": 0, "input_tokens": 9, "output_tokens": 256})
    };
    let bench = Bench::with(&[("a.jsonl", lines([row(0)]))]);
    assert!(bench.all("flag:cut-off").is_empty());
    bench.add_file("b.jsonl", lines([1, 2, 3].map(row)));
    assert_eq!(bench.all("flag:cut-off").len(), 4);
}

#[test]
fn an_outage_is_flagged_on_a_bare_row() {
    let bench = answering(&["Error code: 503 - service unavailable", "Lark"]);
    assert_eq!(bench.only("flag:provider-error").sample.as_deref(), Some("0"));
}

#[test]
fn a_saved_query_flags_old_and_new_runs_with_its_evidence() {
    let log = |minute, output| {
        Log::new(1, minute, "sea", "sea")
            .steps([cell("print(1)", "1"), cell("print(context)", output)])
            .text()
    };
    let mut bench = Bench::with(&[("a.jsonl", log(0, "Too Long a prompt")), ("b.jsonl", log(1, "fine"))]);
    let saved = SavedQuery {
        name: "overflow".into(),
        query: "\"too long\" in:output".into(),
        code: Some("cut-off".into()),
    };
    bench.app.ingest.save_query(&saved).unwrap();
    let flag = bench.flags("flag:cut-off").unwrap().remove(0);
    assert_eq!((flag.step.unwrap().to_string(), flag.quote.unwrap()), ("2".into(), "Too Long".into()));
    bench.add_file("c.jsonl", log(2, "too long"));
    std::fs::remove_dir_all(bench.folder().join("derived")).unwrap();
    bench.reopen();
    assert_eq!(bench.all("flag:cut-off").len(), 2);
    assert!(bench.app.ingest.save_query(&SavedQuery { query: "label:cut-off".into(), ..saved }).is_err());
    bench.app.ingest.remove_query("overflow").unwrap();
    assert!(bench.all("flag:cut-off").is_empty());
}

#[test]
fn flagging_that_was_cancelled_is_finished_later() {
    let (mut bench, cancel, was_told) = (Bench::new(), Cancel::default(), Cell::new(false));
    let path = bench.write("rows.jsonl", lines([crate::support::row(0, "FINAL_VAR(x)", "Wren")]));
    let watch = |progress: fathom_api::ImportProgress| {
        if progress.phase == ImportPhase::Flagging && !was_told.replace(true) {
            cancel.cancel();
        }
    };
    assert_eq!(bench.app.ingest.import(&[path], &watch, &cancel).unwrap().runs_added, 1);
    assert!(bench.only("").flags.is_empty());
    bench.reopen();
    assert_eq!(bench.only("").flags, ["format-collapse"]);
}
