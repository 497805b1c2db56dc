//! Damage, crashes, and several users at once.

use std::fs;
use std::path::Path;

use fathom_api::trace::Cancel;
use fathom_api::{App, ErrorCode, ImportPhase, NewLabel, Study};

use crate::support::{Bench, Log, lines, row};

fn bench() -> Bench {
    Bench::with(&[
        ("s0.jsonl", Log::new(1, 0, "ships", "Wren").text()),
        ("rows.jsonl", lines([row(0, "Wren", "Wren")])),
    ])
}

#[test]
fn missing_or_damaged_derived_data_is_rebuilt() {
    let damages: [fn(&Path); 4] = [
        |derived| fs::remove_dir_all(derived.join("search-index")).unwrap(),
        |derived| fs::write(derived.join("search-index/meta.json"), "{").unwrap(),
        |derived| fs::write(derived.join("runs.sqlite"), "not a database".repeat(100)).unwrap(),
        |derived| fs::remove_file(derived.join("runs.sqlite")).unwrap(),
    ];
    let mut bench = bench();
    let runs = bench.all("ships");
    for damage in damages {
        damage(&bench.folder().join("derived"));
        bench.reopen();
        assert_eq!(bench.all("ships"), runs);
    }
}

#[test]
fn what_a_killed_import_left_in_the_index_goes_with_the_next() {
    let bench = bench();
    let left = bench.folder().join("derived/search-index/0123456789abcdef0123456789abcdef.pos");
    fs::write(&left, "half a segment").unwrap();
    bench.add_file("later.jsonl", Log::new(2, 0, "boats", "Lark").text());
    assert!(!left.exists());
    assert_eq!([bench.all("ships").len(), bench.all("boats").len()], [1, 1]);
}

#[test]
fn an_import_that_died_before_its_last_commit_is_finished_with_no_double_hits() {
    let mut bench = bench();
    let database = bench.folder().join("derived/runs.sqlite");
    let before = fs::read(&database).unwrap();
    bench.add_file("later.jsonl", Log::new(2, 0, "boats", "Lark").text());
    fs::write(&database, before).unwrap();
    bench.reopen();
    assert_eq!(bench.search("Lark", fathom_api::Page::ALL).unwrap().total, 1);
}

#[test]
fn a_rerun_log_left_by_a_crash_is_taken_in() {
    let mut bench = bench();
    fs::create_dir(bench.folder().join("reruns")).unwrap();
    fs::write(bench.folder().join("reruns/x.jsonl.part"), Log::new(2, 0, "boats", "Lark").text()).unwrap();
    bench.reopen();
    assert!(bench.only("Lark").source.ends_with("x.jsonl"));
}

#[test]
fn a_study_in_the_users_own_folder_leaves_their_files_alone() {
    let bench = Bench::new();
    let theirs = bench.write("derived/rows.jsonl", lines([row(0, "Wren", "Wren")]));
    let app = App::open(&bench.path("")).unwrap();
    let report = app.ingest.import(&[bench.path("")], &|_| {}, &Cancel::default()).unwrap();
    assert!(theirs.exists());
    assert_eq!((report.runs_added, report.problems), (1, vec![]));
}

#[test]
fn a_newer_format_is_refused_by_name() {
    let bench = bench();
    let path = bench.folder().join("edits.sqlite");
    let mut bytes = fs::read(&path).unwrap();
    // SQLite keeps `user_version` in bytes 60 to 63.
    bytes[63] = 99;
    fs::write(&path, bytes).unwrap();
    assert!(Study::open(bench.folder()).err().unwrap().message.contains("format 99"));
}

#[test]
fn reading_and_labelling_go_on_during_an_import() {
    let bench = bench();
    let other = App::open(bench.folder()).unwrap();
    let meanwhile = |progress: fathom_api::ImportProgress| {
        if progress.phase == ImportPhase::Joining {
            other.catch_up(&|_| {}).unwrap();
            assert_eq!(other.study.status().unwrap().runs, 1);
            other
                .study
                .add_label(NewLabel { run: bench.only("").id, code: "stall".into(), ..NewLabel::default() })
                .unwrap();
        }
    };
    let paths = [bench.write("later.jsonl", Log::new(2, 0, "boats", "Lark").text())];
    bench.app.ingest.import(&paths, &meanwhile, &Cancel::default()).unwrap();
    assert_eq!((other.study.status().unwrap().runs, bench.all("label:stall").len()), (2, 1));
}

#[test]
fn several_may_create_a_study_and_import_at_once() {
    let bench = Bench::new();
    let folder = bench.path("shared study");
    std::thread::scope(|scope| {
        for minute in 0..4 {
            let (log, folder) = (
                bench.write(&format!("{minute}.jsonl"), Log::new(1, minute, "ships", "Wren").text()),
                &folder,
            );
            scope.spawn(move || {
                App::open(folder).unwrap().ingest.import(&[log], &|_| {}, &Cancel::default()).unwrap()
            });
        }
    });
    assert_eq!(Study::open(&folder).unwrap().status().unwrap().runs, 4);
}

#[test]
fn a_rerun_that_was_killed_before_its_first_line_leaves_nothing_behind() {
    let bench = Bench::new();
    let part = bench.folder().join("reruns/20260101-000000-a.jsonl.part");
    std::fs::create_dir_all(part.parent().unwrap()).unwrap();
    std::fs::write(&part, "").unwrap();
    bench.app.catch_up(&|_| {}).unwrap();
    assert!(!part.exists());
}

fn label(study: &Study, run: &str, note: &str) -> fathom_api::Result<()> {
    let (run, note) = (run.into(), Some(note.into()));
    study.add_label(NewLabel { run, code: "stall".into(), note, ..NewLabel::default() }).map(drop)
}

#[test]
fn a_lost_or_stale_write_ahead_log_is_noticed_and_costs_no_label() {
    for is_stale in [false, true] {
        let mut bench = bench();
        let (run, [edits, log]) =
            (bench.only("").id, ["", "-wal"].map(|it| bench.folder().join(format!("edits.sqlite{it}"))));
        let before = fs::read(&edits).unwrap();
        // While a connection is open, changes stay in the log.
        let holder = rusqlite::Connection::open(&edits).unwrap();
        holder.execute_batch("SELECT * FROM label").unwrap();
        label(&bench, &run, "first").unwrap();
        let stale = fs::read(&log).unwrap();
        drop(holder);
        label(&bench, &run, "second").unwrap();
        bench.back_up().unwrap();
        if is_stale { fs::write(&log, stale) } else { fs::write(&edits, before) }.unwrap();

        let damaged = fs::read(&edits).unwrap();
        assert!(Study::open(bench.folder()).err().unwrap().message.contains("is older"));
        let kept = Study::restore(bench.folder(), None).unwrap().remove(0).kept_as.unwrap();
        assert!(fs::read(kept).unwrap() == damaged);
        bench.reopen();
        assert_eq!(bench.labels("").unwrap().len(), 2);
    }
}

#[test]
fn edits_that_are_lost_while_the_study_is_open_take_no_more_and_push_out_no_backup() {
    let losses: [fn(&Path, &[u8]); 4] = [
        |edits, _| fs::remove_file(edits).unwrap(),
        |edits, _| fs::write(edits, "").unwrap(),
        |edits, older| fs::write(edits, older).unwrap(),
        |edits, _| rusqlite::Connection::open(edits).unwrap().execute_batch("DELETE FROM label").unwrap(),
    ];
    for lose in losses {
        let bench = bench();
        let (run, edits) = (bench.only("").id, bench.folder().join("edits.sqlite"));
        let older = fs::read(&edits).unwrap();
        label(&bench, &run, "backed up").unwrap();
        bench.back_up().unwrap();
        label(&bench, &run, "not yet").unwrap();
        lose(&edits, &older);
        for refusal in [label(&bench, &run, "too late").unwrap_err(), bench.back_up().unwrap_err()] {
            assert!(
                refusal.code == ErrorCode::Damaged && refusal.message.starts_with("edits.sqlite"),
                "{refusal}"
            );
        }
        assert!(Study::restore(bench.folder(), None).unwrap()[0].loss.as_ref().unwrap().contains("1 change"));
        App::open(bench.folder()).unwrap().catch_up(&|_| {}).unwrap();
        assert_eq!(bench.labels("").unwrap()[0].note.as_deref(), Some("backed up"));
    }
}
