//! Opens the invented experiments in the suite's `cases/`, and reads a study's figures.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use fathom_api::trace::Run;
use fathom_api::{ConditionView, ImportReport};

use crate::support::Bench;

/// A study with the files of a case beside it, so that the project's own path is not read for settings.
pub fn beside(case: &str) -> Bench {
    let suite = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(env!("CARGO_CRATE_NAME"));
    let (bench, cases) = (Bench::new(), suite.join("cases"));
    for path in walkdir::WalkDir::new(cases.join(case)).into_iter().map(|entry| entry.unwrap().into_path()) {
        if path.is_file() {
            bench.write(path.strip_prefix(&cases).unwrap().to_str().unwrap(), fs::read(&path).unwrap());
        }
    }
    bench
}

/// `case` is a folder, or one file of it.
pub fn imported(case: &str) -> (Bench, ImportReport) {
    let bench = beside(case);
    let report = bench.add(&[bench.path(case)]);
    (bench, report)
}

/// A case that is read with no problem and no question.
#[track_caller]
pub fn opened(case: &str) -> Bench {
    let (bench, report) = imported(case);
    assert_eq!(report.problems, [], "{case}");
    assert_eq!(questions(&bench), [""; 0], "{case}");
    bench
}

pub fn questions(bench: &Bench) -> Vec<String> {
    bench.app.ingest.questions().unwrap().into_iter().map(|question| question.text).collect()
}

pub fn conditions(bench: &Bench) -> Vec<ConditionView> {
    bench.overview("").unwrap().groups.into_iter().flat_map(|group| group.conditions).collect()
}

/// Each condition's runs and its score in percent, lowest score first.
pub fn scores(bench: &Bench) -> Vec<(usize, u32)> {
    let figures = |view: &ConditionView| (bench.all(&view.query).len(), percent(view));
    let mut scores: Vec<_> = conditions(bench).iter().map(figures).collect();
    scores.sort_by_key(|(runs, percent)| (*percent, *runs));
    scores
}

pub fn percent(view: &ConditionView) -> u32 {
    (view.totals.mean_score.expect("the condition has scores") * 100.0).round() as u32
}

pub fn logged_count(bench: &Bench) -> usize {
    bench.all("").iter().filter(|run| run.logged_score.is_some()).count()
}

#[track_caller]
pub fn run_of(bench: &Bench, query: &str) -> Arc<Run> {
    bench.load(&bench.only(query).id).unwrap().run.clone()
}
