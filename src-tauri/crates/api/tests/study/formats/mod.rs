//! The logs of other frameworks and harnesses. The files here are invented.

mod archives;
mod conversations;
mod damage;
mod frameworks;
mod fuzzing;
mod limits;
mod versions;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fathom_api::trace::{Ending, Run};

use crate::support::Bench;

fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/study/formats/files").join(name)
}

fn text(name: &str) -> String {
    fs::read_to_string(file(name)).unwrap()
}

/// Under a name that says nothing, and with no problem.
#[track_caller]
fn imported(name: &str) -> Bench {
    let bench = Bench::new();
    assert_eq!(bench.add_file("log", text(name)).problems, []);
    bench
}

/// As it is read back from the study.
#[track_caller]
fn run(bench: &Bench, query: &str) -> Arc<Run> {
    bench.load(&bench.only(query).id).unwrap().run.clone()
}

#[track_caller]
fn captions(bench: &Bench, query: &str) -> Vec<String> {
    let outline = bench.view(&bench.only(query).id).unwrap().outline;
    outline.into_iter().map(|row| format!("{} {}", row.path, row.action.caption)).collect()
}

#[test]
fn no_detector_fires_falsely_on_these_runs_and_each_can_be_told_and_compared() {
    let bench = Bench::new();
    bench.add(&[file("")]);
    let runs = bench.all("");
    assert_eq!(runs.len(), 27);
    for (run, other) in runs.iter().zip(runs.iter().cycle().skip(1)) {
        let flags = Vec::from_iter((run.ending == Ending::Forced).then_some("out-of-steps"));
        assert_eq!(run.flags, flags, "{}", run.source);
        assert_eq!(bench.load(&run.id).unwrap().run.answer, run.answer, "{}", run.source);
        assert!(!bench.diff(&run.id, &other.id).unwrap().diff.rows.is_empty(), "{}", run.source);
        let request = fathom_api::SlideRequest::Step { run: run.id.clone(), step: "1".parse().unwrap() };
        assert!(bench.app.publish.make_slide(&request).is_ok(), "{}", run.source);
    }
    assert_eq!(bench.add(&[file("")]).runs_added, 0);
}
