//! Listing sources, reading them again, and removing them.

use std::fs;

use fathom_api::trace::{Amendment, Cancel};
use fathom_api::{ErrorCode, NewCorrection, OnDisk, Page, StorySubject};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::properties::{file, seeded};
use crate::support::{Bench, Log, cell, lines, row};

fn bench() -> Bench {
    Bench::with(&[
        ("logs/sample_0.jsonl", Log::new(1, 0, "ships", "Wren").steps([cell("a", "mizzen")]).text()),
        ("logs/sample_1.jsonl", Log::new(1, 1, "boats", "Lark").text() + "[1]\n"),
        ("logs/rows.jsonl", lines([row(0, "Wren", "Wren"), row(1, "Lark", "Kite")])),
    ])
}

#[test]
fn the_list_counts_runs_labels_and_problems_and_looks_at_the_disk() {
    let bench = bench();
    bench.stall("sample:0", None);
    fs::remove_file(bench.path("logs/sample_0.jsonl")).unwrap();
    bench.write("logs/rows.jsonl", "");
    let listed = bench
        .app
        .ingest
        .sources()
        .unwrap()
        .into_iter()
        .map(|it| (it.runs, it.labels, it.problems, it.on_disk));
    assert_eq!(
        Vec::from_iter(listed),
        [(2, 1, 0, OnDisk::Changed), (1, 1, 0, OnDisk::Missing), (1, 0, 1, OnDisk::Same)]
    );
    assert_eq!(
        bench.app.ingest.source_problems(&bench.path("logs/sample_1.jsonl")).unwrap()[0].line,
        Some(4)
    );
}

#[test]
fn a_labelled_source_goes_only_when_asked_twice_and_its_labels_come_back_with_it() {
    let mut bench = bench();
    let (label, folder) = (bench.stall("sample:0", Some("mizzen")), [bench.path("logs")]);
    let amendment = Amendment::Setting { name: "model".into(), value: Some("other".into()) };
    bench.app.ingest.correct(NewCorrection { query: "sample:0".into(), amendment }).unwrap();
    let story = bench
        .app
        .publish
        .add_story(bench.app.publish.draft_story(&StorySubject::Run { run: label.run.clone() }).unwrap())
        .unwrap();
    let runs = bench.all("");
    let refusal = bench.app.ingest.remove_sources(&folder, false).unwrap_err();
    assert!(refusal.code == ErrorCode::NeedsConsent && refusal.message.contains("1 label"));
    assert_eq!(bench.all(""), runs);

    let removal = bench.app.ingest.remove_sources(&folder, true).unwrap();
    assert_eq!((removal.files.len(), removal.runs, removal.labels), (3, 2, 1));
    assert_eq!((bench.stored("frame"), bench.search("mizzen", Page::ALL).unwrap().total), (0, 0));
    assert_eq!(Vec::from_iter(bench.labels("").unwrap().iter().map(|it| it.detached)), [true]);
    assert_eq!(bench.app.publish.story(&story.id).unwrap().story, story.story);
    assert_eq!((bench.status().unwrap().runs, bench.app.ingest.corrections().unwrap().len()), (0, 1));

    bench.rebuild();
    fs::rename(&folder[0], bench.path("moved")).unwrap();
    bench.add(&[bench.path("moved")]);
    assert_eq!(bench.labels("model:other").unwrap(), [label]);
}

#[test]
fn removing_one_side_of_a_join_leaves_the_other() {
    let bench = bench();
    assert_eq!(bench.app.ingest.remove_sources(&[bench.path("logs/sample_0.jsonl")], false).unwrap().runs, 0);
    assert_eq!((bench.only("Wren").step_count, bench.only("Wren").score), (0, Some(1.0)));
    assert_eq!(bench.app.ingest.remove_sources(&[bench.path("logs/rows.jsonl")], false).unwrap().runs, 1);
    assert_eq!((bench.only("").step_count, bench.only("").score), (2, None));
    assert_eq!(
        bench.app.ingest.remove_sources(&[bench.path("log")], false).unwrap_err().code,
        ErrorCode::NotFound
    );
}

#[test]
fn an_only_copy_goes_only_with_consent() {
    let text = Log::new(1, 0, "ships", "Wren").text();
    let is_asked = |change: &dyn Fn(&Bench)| {
        let bench = Bench::with(&[("a.jsonl", text.clone())]);
        change(&bench);
        let refusal = bench.app.ingest.remove_sources(&[bench.path("a.jsonl")], false).err();
        refusal.is_some_and(|it| it.message.contains("only copy") && !bench.all("Wren").is_empty())
    };
    let other = Log::new(1, 1, "boats", "Lark").text();
    assert!(is_asked(&|bench| fs::remove_file(bench.path("a.jsonl")).unwrap()));
    assert!(is_asked(&|bench| drop(bench.write("a.jsonl", &other))));
    assert!(is_asked(&|bench| drop(bench.add_file("a.jsonl", &other))));
    assert!(!is_asked(&|bench| drop(bench.write("a.jsonl", text.clone() + &other))));
    assert!(!is_asked(&|bench| {
        fs::remove_file(bench.path("a.jsonl")).unwrap();
        bench.add_file("renamed.jsonl", &text);
    }));
}

#[test]
fn reading_a_truncated_log_again_keeps_its_runs() {
    let log = Log::new(1, 0, "ships", "Wren");
    let bench = Bench::with(&[("a.jsonl", log.text())]);
    let path = bench.write("a.jsonl", lines([log.metadata()]));
    bench.app.ingest.reread_sources(&[path], &|_| {}, &Cancel::default()).unwrap();
    assert_eq!(bench.answers(""), ["Wren"]);
}

#[test]
fn reading_a_missing_file_again_loses_nothing() {
    let bench = bench();
    let runs = bench.all("");
    fs::remove_dir_all(bench.path("logs")).unwrap();
    let report = bench.app.ingest.reread_sources(&[bench.path("logs")], &|_| {}, &Cancel::default()).unwrap();
    assert_eq!((report.skipped.len(), bench.all("")), (3, runs));
}

#[test]
fn the_demo_leaves_without_a_question_and_without_a_trace() {
    let bench = bench();
    let runs = bench.all("");
    bench.app.import_demo(&|_| {}).unwrap();
    assert_eq!(
        bench.app.ingest.remove_sources(&bench.app.ingest.demo_files().unwrap(), false).unwrap().runs,
        81
    );
    assert_eq!(
        (bench.all(""), bench.status().unwrap().labels, bench.app.publish.stories().unwrap().len()),
        (runs, 0, 0)
    );
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_study_that_lost_a_file_is_one_that_never_had_it(files in prop::collection::vec(file(), 2..6), lost in any::<Index>()) {
        let (had, never) = (Bench::new(), Bench::new());
        let paths = files.iter().zip('a'..).map(|((folder, text), name)| had.write(&format!("{folder}{name}.jsonl"), text));
        let mut paths: Vec<_> = paths.collect();
        had.add(&paths);
        had.app.ingest.remove_sources(&[paths.remove(lost.index(paths.len()))], false).unwrap();
        never.add(&paths);
        prop_assert_eq!(had.all(""), never.all(""));
        prop_assert_eq!(had.pairs("", None, Page::ALL), never.pairs("", None, Page::ALL));
        prop_assert_eq!(had.search("Wren", Page::ALL), never.search("Wren", Page::ALL));
    }
}
