//! The demo study has something to show on every screen, and keeps out of the user's way.

use fathom_api::{CodeDraft, CodebookChange, NewLabel};

use crate::support::*;

fn demo() -> Bench {
    let bench = Bench::new();
    assert_eq!(bench.app.import_demo(&|_| {}).unwrap().problems, []);
    bench
}

#[test]
fn its_runs_are_scripted_scored_repeated_and_nested() {
    let bench = demo();
    assert!(bench.all("").iter().all(|run| run.scripted && run.step_count > 0 && run.score.is_some()));
    for query in ["method:plain", "depth:1", "depth:2"] {
        assert_eq!(bench.all(query).len(), 27, "{query}");
    }
    assert_eq!(bench.only("source:refunds_depth2.jsonl").nested_run_count, 3);
    let conditions = bench.repeats("", 0.1).unwrap();
    assert_eq!(conditions.len(), 3);
    for it in conditions.iter().map(|it| &it.repeats) {
        assert!(it.repeated_samples == 9 && it.by_k.len() == 3 && it.flipped.unwrap().count > 0, "{it:?}");
    }
    let findings = Vec::from_iter(bench.findings("").unwrap().into_iter().map(|finding| finding.kind));
    assert_eq!(findings, ["not-significant", "forced-answers"]);
}

#[test]
fn the_detectors_flag_each_failure_where_it_was_scripted_and_nowhere_else() {
    let bench = demo();
    for (code, sample, count) in [
        ("hallucination", "mileage", 2),
        ("format-collapse", "supplier", 3),
        ("endless-verification", "budget", 3),
        ("starved-helper", "lease", 3),
    ] {
        let flagged = bench.all(&format!("flag:{code}")).into_iter().filter_map(|run| run.sample);
        assert_eq!(Vec::from_iter(flagged), vec![sample; count], "{code}");
    }
}

#[test]
fn it_brings_labels_by_two_authors_and_a_story() {
    let bench = demo();
    let labels = bench.labels("").unwrap();
    assert!(labels.iter().all(|label| !label.detached));
    assert_eq!(labels.iter().filter(|label| label.is_example && label.note.is_some()).count(), 4);
    let agreement = bench.agreement("", &[]).unwrap();
    assert_eq!(agreement.authors, ["demo script A", "demo script B"]);
    assert_eq!((agreement.shared_runs, agreement.unsettled), (10, 2));
    let [story] = &bench.app.publish.stories().unwrap()[..] else { panic!("there should be one story") };
    assert!(story.title.contains("scripted") && story.slide_count > 6);
}

#[test]
fn a_second_import_adds_nothing_and_brings_back_nothing() {
    let bench = demo();
    let labels = bench.labels("").unwrap();
    bench.remove_label(&labels[0].id).unwrap();
    bench.set_label_note(&labels[1].id, Some("Mine")).unwrap();
    bench.app.publish.set_story_removed(&bench.app.publish.stories().unwrap()[0].id, true).unwrap();
    let before = bench.labels("").unwrap();
    assert_eq!(bench.app.import_demo(&|_| {}).unwrap().runs_added, 0);
    assert_eq!((bench.labels("").unwrap(), bench.app.publish.stories().unwrap()), (before, vec![]));
}

#[test]
fn it_leaves_the_users_runs_labels_and_codebook_alone() {
    let row = r#"{"id": "lease", "depth": 1, "answer": "a year", "expected": "a year", "score": 1}"#;
    let bench = Bench::with(&[("results.jsonl", row.into())]);
    let run = bench.only("").id;
    bench.add_label(NewLabel { run, code: "stall".into(), ..NewLabel::default() }).unwrap();
    let draft = CodeDraft { retired: Some(true), ..CodeDraft::default() };
    bench.change_codebook(&CodebookChange::Edit { code: "hallucination".into(), draft }).unwrap();
    let own = || {
        let query = "-is:scripted";
        (
            bench.all(query),
            bench.labels(query).unwrap(),
            bench.codebook().unwrap(),
            bench.author(None).unwrap(),
        )
    };
    let before = own();
    bench.app.import_demo(&|_| {}).unwrap();
    assert_eq!(own(), before);
    assert!(bench.labels("").unwrap().iter().all(|label| !label.is_example && label.code != "hallucination"));
}
