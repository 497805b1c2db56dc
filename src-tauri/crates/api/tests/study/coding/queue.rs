use fathom_api::trace::Remark;
use fathom_api::{Page, QueueOrder, QueuePlan};
use serde_json::json;

use super::answering;
use crate::support::{Bench, lines};

fn table(depth: u32, samples: u32) -> (&'static str, String) {
    let row =
        |id| json!({"sample": id, "max_depth": depth, "predicted": format!("{depth} {id}"), "score": 0});
    (["", "depth1.jsonl", "depth2.jsonl"][depth as usize], lines((0..samples).map(row)))
}

fn drawn(bench: &Bench, plan: QueuePlan) -> Vec<String> {
    let runs = bench.queue_runs(bench.start_queue(&plan).unwrap().number, Page::ALL).unwrap();
    runs.into_iter().map(|it| bench.load(&it.run).unwrap().summary.answer.clone().unwrap()).collect()
}

#[test]
fn a_seed_draws_the_same_sample_in_any_study() {
    let [a, b] = [[table(1, 30), table(2, 30)], [table(2, 30), table(1, 30)]].map(|files| {
        let bench = Bench::new();
        files.iter().for_each(|(name, text)| drop(bench.add_file(name, text)));
        bench
    });
    let plan = |seed| QueuePlan { order: QueueOrder::Random, size: Some(8), seed, ..QueuePlan::default() };
    assert_eq!(drawn(&a, plan(1)), drawn(&b, plan(1)));
    assert_ne!(drawn(&a, plan(1)), drawn(&a, plan(2)));
}

#[test]
fn a_stratified_sample_takes_equally_from_each_condition() {
    let bench = Bench::with(&[table(1, 60), table(2, 5)]);
    let runs =
        drawn(&bench, QueuePlan { order: QueueOrder::Stratified, size: Some(8), ..QueuePlan::default() });
    assert_eq!((runs.len(), runs.iter().filter(|answer| answer.starts_with('2')).count()), (8, 4));
}

#[test]
fn flagged_runs_come_first_and_a_blind_order_says_nothing() {
    let flagged = QueuePlan { order: QueueOrder::FlaggedFirst, ..QueuePlan::default() };
    assert_eq!(drawn(&answering(&["a", "b", "FINAL_VAR(x)"]), flagged), ["FINAL_VAR(x)", "a", "b"]);
    let bench = Bench::with(&[table(1, 10), table(2, 10)]);
    let depths = |blind| {
        String::from_iter(
            drawn(&bench, QueuePlan { blind, ..QueuePlan::default() }).iter().map(|it| &it[..1]),
        )
    };
    assert_eq!(depths(false), "12".repeat(10));
    assert_ne!(depths(true), depths(false));
}

#[test]
fn progress_is_each_authors_own_and_is_kept() {
    let mut bench = answering(&["a", "b", "c", "d"]);
    bench.set_author(Some("me")).unwrap();
    let number = bench.start_queue(&QueuePlan::default()).unwrap().number;
    bench.code(1, "stall", "me");
    bench.find_nothing(3, "me");
    bench.find_nothing(2, "other");
    bench.move_queue(number, 2).unwrap();
    bench.reopen();
    let queue = bench.queue(number).unwrap();
    assert_eq!((queue.total, queue.reviewed, queue.position), (4, 2, 2));
    assert_eq!([0, 2].map(|after| bench.next_in_queue(number, after).unwrap()), [Some(2), Some(0)]);
    assert_eq!((bench.all("is:reviewed").len(), bench.answers("author:other")), (3, vec!["c".to_owned()]));
    bench.remove_queue(number).unwrap();
    assert_eq!((bench.queues().unwrap(), bench.label_codes().len()), (Vec::new(), 1));
}

#[test]
fn a_score_marked_as_wrong_stays_as_logged() {
    let bench = answering(&["a", "b"]);
    bench.app.ingest.mark(&bench.run_of(1), Remark::ScoreIsWrong { is_right: None }, true, None).unwrap();
    assert_eq!(bench.only("is:misscored").score, Some(0.0));
    bench.app.ingest.mark(&bench.run_of(1), Remark::ScoreIsWrong { is_right: None }, false, None).unwrap();
    assert!(bench.all("is:misscored").is_empty());
}

#[test]
fn an_author_has_one_decisive_step_for_a_run() {
    let bench = Bench::with(&[("a.jsonl", crate::support::Log::new(1, 0, "sea", "Wren").text())]);
    let (run, at) =
        (bench.only("").id, |step: &str| Remark::DecisiveStep { step: step.parse().unwrap(), tested: None });
    assert_eq!(
        ["1", "2", "3"].map(|step| bench.app.ingest.mark(&run, at(step), true, None).is_ok()),
        [true, true, false]
    );
    assert_eq!(
        Vec::from_iter(bench.review_of(&run).unwrap().marks.into_iter().map(|it| it.remark)),
        [at("2")]
    );
}
