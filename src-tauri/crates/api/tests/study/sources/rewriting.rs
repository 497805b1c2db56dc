//! A file that is written over: the version on disk decides.

use std::fs;

use fathom_api::trace::{Amendment, Cancel};
use fathom_api::{NewCorrection, NewLabel, OnDisk};
use proptest::prelude::*;
use serde_json::json;

use crate::properties::seeded;
use crate::support::{Bench, Log, cell, file_of, lines};

/// Ten rows in `order`, of which those below `right` score 1.
fn table(right: u32, order: impl IntoIterator<Item = u32>, answer: &str) -> String {
    let rows = order.into_iter().map(|id| format!("{id},{answer}{id},g{id},{}\n", u8::from(id < right)));
    format!("id,prediction,gold,score\n{}", rows.collect::<String>())
}

impl Bench {
    /// How many runs there are, and how many are right.
    fn tally(&self) -> (usize, usize) {
        let runs = self.all("");
        assert_eq!(
            [self.overview("").unwrap().runs as usize, self.status().unwrap().runs as usize],
            [runs.len(); 2]
        );
        (runs.len(), self.all("score:1").len())
    }

    fn reread(&self, name: &str) {
        self.app.ingest.reread_sources(&[self.path(name)], &|_| {}, &Cancel::default()).unwrap();
    }
}

#[test]
fn a_replaced_row_stays_readable_with_its_label_and_counts_nowhere() {
    let mut bench = Bench::with(&[("results.csv", table(10, 0..10, "a"))]);
    let label = bench.stall("sample:3", None);
    bench.write("results.csv", table(0, 0..10, "b"));
    bench.reread("results.csv");
    for _ in 0..2 {
        assert_eq!((bench.tally(), bench.all("is:replaced").len()), ((10, 0), 10));
        let old = bench.view(&label.run).unwrap();
        assert_eq!((old.summary.answer.as_deref(), old.summary.score), (Some("a3"), Some(1.0)));
        assert_eq!(old.summary.replaced_by, Some(bench.only("sample:3").id));
        assert_eq!([old.labels, bench.labels("").unwrap()], [[label.clone()], [label.clone()]]);
        assert_eq!(
            (bench.all("label:any").len(), bench.only("is:replaced label:any").id),
            (0, label.run.clone())
        );
        assert_eq!((bench.all("a3"), bench.view(&bench.only("b3").id).unwrap().siblings), (vec![], vec![]));
        let source = bench.source("results.csv");
        assert_eq!((source.runs, source.replaced, source.left_over), (10, 10, 0));
        bench.rebuild();
    }
}

#[test]
fn a_regraded_table_may_come_in_any_order_and_its_unchanged_rows_stay_as_they_were() {
    let bench = Bench::with(&[("results.csv", table(2, 0..10, "a"))]);
    let label = bench.stall("sample:0", None);
    bench.add_file("results.csv", table(8, [1, 0].into_iter().chain(2..10), "a"));
    assert_eq!((bench.tally(), bench.all("is:replaced").len()), ((10, 8), 6));
    assert_eq!(bench.only("label:any").id, label.run);
}

#[test]
fn going_back_to_the_first_grades_brings_their_runs_back() {
    let mut bench = Bench::with(&[("results.csv", table(8, 0..10, "a"))]);
    let first = bench.all("");
    bench.add_file("results.csv", table(2, 0..10, "a"));
    let label = bench.stall("sample:5", None);
    bench.add_file("results.csv", table(8, 0..10, "a"));
    assert_eq!(bench.source("results.csv").on_disk, OnDisk::Same);
    for _ in 0..2 {
        assert_eq!(
            (bench.all(""), bench.only("is:replaced label:any").id),
            (first.clone(), label.run.clone())
        );
        bench.rebuild();
    }
}

#[test]
fn arms_and_repeats_are_replaced_row_for_row() {
    let save = |rows: &str| format!("id,model,seed,prediction,score\n{rows}");
    let bench = Bench::with(&[("r.csv", save("1,big,1,a,0\n1,big,2,b,0\n1,small,1,c,0\n1,small,2,d,0\n"))]);
    bench.add_file("r.csv", save("1,small,1,C2,1\n1,big,2,B2,1\n1,big,1,A2,1\n1,tiny,1,E2,1\n"));
    let successor =
        |answer| bench.load(&bench.only(&format!("is:replaced {answer} in:answer")).replaced_by.unwrap());
    let successors = ["a", "b", "c"].map(|answer| successor(answer).unwrap().summary.answer.clone().unwrap());
    assert_eq!(successors, ["A2", "B2", "C2"]);
    assert_eq!((bench.answers("").join(" "), bench.source("r.csv").left_over), ("A2 B2 C2 E2 d".into(), 1));
}

#[test]
fn rows_with_no_id_go_by_their_question_and_else_by_their_position() {
    let bench = Bench::with(&[
        ("asked.csv", "question,prediction,score\nWho?,Wren,0\nWhere?,Hull,0\n".into()),
        ("bare.csv", "prediction,gold,score\nKite,x,0\nTern,y,0\n".into()),
    ]);
    bench.add_file("asked.csv", "question,prediction,score\nWhere?,Leith,1\n");
    bench.add_file("bare.csv", "prediction,gold,score\nGull,x,1\n");
    assert_eq!(
        [bench.answers(""), bench.answers("is:replaced")].map(|it| it.join(" ")),
        ["Gull Leith Tern Wren", "Hull Kite"]
    );
}

#[test]
fn a_table_that_gains_a_column_of_settings_still_replaces_its_rows() {
    let bench = Bench::with(&[("r.csv", "id,prediction,score\n1,a,0\n".into())]);
    bench.add_file("r.csv", "id,model,prediction,score\n1,big,b,1\n");
    assert_eq!(bench.answers(""), ["b"]);
}

#[test]
fn logged_runs_with_sample_ids_are_replaced_even_if_they_begin_alike() {
    let attempt = |minute, output, answer| {
        let log = Log::new(1, minute, "ships", answer).steps([cell("look()", "sea"), cell("look()", output)]);
        let mut heading = log.metadata();
        heading["fathom"] = json!({"sample": {"id": "s1", "dataset": "ships"}});
        lines([heading].into_iter().chain(log.iterations()))
    };
    let mut bench = Bench::with(&[("log.jsonl", attempt(0, "fog", "Wren"))]);
    let label = bench.stall("", Some("fog"));
    for (minute, output, answer) in [(0, "rain", "Lark"), (5, "sun", "Kite")] {
        bench.add_file("log.jsonl", attempt(minute, output, answer));
        for _ in 0..2 {
            let (new, old) = (bench.only(""), bench.view(&label.run).unwrap());
            assert_eq!(bench.load(&new.id).unwrap().summary.answer.as_deref(), Some(answer));
            assert_eq!(
                (old.summary.answer.as_deref(), old.summary.replaced_by),
                (Some("Wren"), Some(new.id))
            );
            assert!(!old.labels[0].detached);
            bench.rebuild();
        }
    }
}

#[test]
fn corrections_pass_to_the_rows_that_take_their_place() {
    let bench = Bench::with(&[("results.csv", table(2, 0..10, "a"))]);
    let amendment = Amendment::Setting { name: "depth".into(), value: Some("2".into()) };
    bench.app.ingest.correct(NewCorrection { query: "-sample:0".into(), amendment }).unwrap();
    bench.add_file("results.csv", table(8, 0..10, "b"));
    assert_eq!([bench.all("depth:2").len(), bench.all("is:replaced depth:2").len()], [9, 9]);
    bench.app.ingest.drop_earlier_versions(&[bench.path("")]).unwrap();
    assert_eq!(bench.all("depth:2").len(), 9);
}

#[test]
fn runs_that_nothing_replaces_stay_until_they_are_dropped() {
    let logs = Vec::from_iter((0..5).map(|minute| Log::new(1, minute, &format!("sea {minute}"), "Wren")));
    let bench = Bench::with(&[("log.jsonl", file_of(&logs))]);
    let path = [bench.write("log.jsonl", lines([logs[0].metadata()]))];
    bench.reread("log.jsonl");
    assert_eq!((bench.all("").len(), bench.app.ingest.earlier_versions(&path).unwrap().left_over), (5, 5));
    assert_eq!(bench.app.ingest.drop_earlier_versions(&path).unwrap().left_over, 5);
    assert_eq!((bench.all("").len(), bench.source("log.jsonl").versions), (0, 1));
}

#[test]
fn a_label_keeps_a_dropped_run_readable_and_keeps_no_run_in_the_figures() {
    let mut bench = Bench::with(&[("results.csv", table(10, 0..10, "a"))]);
    let label = bench.stall("sample:7", None);
    bench.add_file("results.csv", table(0, 0..4, "b"));
    assert_eq!(bench.tally(), (10, 6));
    assert_eq!(bench.app.ingest.drop_earlier_versions(&[bench.path("")]).unwrap().left_over, 6);
    for _ in 0..2 {
        let dropped = bench.only("is:replaced label:any");
        assert_eq!((bench.tally(), &dropped.id, dropped.replaced_by), ((4, 0), &label.run, None));
        bench.rebuild();
    }
    bench.add_file("results.csv", table(10, 0..10, "a"));
    assert_eq!((bench.tally(), bench.only("label:any").id), ((10, 10), label.run));
}

#[test]
fn labels_come_back_under_a_name_that_states_a_setting() {
    let mut bench = Bench::with(&[("results.csv", table(5, 0..10, "a"))]);
    let label = bench.stall("sample:4", None);
    bench.app.ingest.remove_sources(&[bench.path("results.csv")], true).unwrap();
    fs::remove_file(bench.path("results.csv")).unwrap();
    for rows in [10, 11] {
        bench.add_file("results_gpt-5.csv", table(5, 0..rows, "a"));
        for _ in 0..2 {
            assert_eq!(bench.only("label:any model:gpt-5").sample.as_deref(), Some("4"));
            assert_eq!(bench.load(&label.run).unwrap().summary.answer.as_deref(), Some("a4"));
            bench.rebuild();
        }
    }
}

#[test]
fn a_restored_id_goes_back_to_its_own_row_when_that_returns_too() {
    let bench = Bench::with(&[("results_gpt-4o.csv", table(5, 0..10, "a"))]);
    bench.stall("sample:4", None);
    bench.app.ingest.remove_sources(&[bench.path("")], true).unwrap();
    bench.add_file("results_gpt-5.csv", table(5, 0..10, "a"));
    assert_eq!(bench.only("label:any").model.as_deref(), Some("gpt-5"));
    bench.add(&[bench.path("results_gpt-4o.csv")]);
    assert_eq!(bench.only("label:any").model.as_deref(), Some("gpt-4o"));
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn after_any_history_the_rows_on_disk_count_and_every_id_still_opens(
        history in prop::collection::vec(prop::collection::vec((0..3u8, 0..2u8, 0..2u8), 1..6), 2..5),
    ) {
        let (mut bench, mut shown) = (Bench::new(), Vec::new());
        for rows in &history {
            let rows = rows.iter().map(|(id, answer, score)| format!("{id},a{answer},{score}\n"));
            bench.add_file("r.csv", format!("id,prediction,score\n{}", rows.collect::<String>()));
            shown.extend(bench.all(""));
        }
        for id in 0..3 {
            let most = history.iter().map(|rows| rows.iter().filter(|row| row.0 == id).count()).max();
            prop_assert_eq!(Some(bench.all(&format!("sample:{id}")).len()), most);
        }
        let runs = [bench.all(""), bench.all("is:replaced")];
        bench.rebuild();
        prop_assert_eq!([bench.all(""), bench.all("is:replaced")], runs);
        for run in shown {
            let now = bench.load(&run.id).unwrap();
            prop_assert_eq!((&now.summary.answer, now.summary.score), (&run.answer, run.score));
        }
        bench.app.ingest.drop_earlier_versions(&[bench.path("")]).unwrap();
        let mut on_disk = Vec::from_iter(history[history.len() - 1].iter().map(|(id, answer, score)| format!("{id}|a{answer}||{score}")));
        let mut rows = bench.rows();
        [&mut on_disk, &mut rows].into_iter().for_each(|rows| rows.sort());
        prop_assert_eq!(rows, on_disk);
    }
}

#[test]
fn a_label_stays_on_its_run_when_a_file_goes_back_and_forth_between_runs_that_hash_alike() {
    let log = |output| Log::new(1, 0, "sea", "Wren").steps([cell("a", output), cell("b", output)]).text();
    let mut bench = Bench::with(&[("a.jsonl", log("gull"))]);
    let label = NewLabel { run: bench.only("").id, code: "stall".into(), ..NewLabel::default() };
    bench.add_label(label).unwrap();
    for output in ["albatross", "gull", "albatross"] {
        bench.add_file("a.jsonl", log(output));
        assert_eq!(bench.only("label:stall").id, bench.only("gull").id, "after {output}");
    }
    std::fs::remove_dir_all(bench.folder().join("derived")).unwrap();
    bench.reopen();
    assert_eq!(bench.only("label:stall").id, bench.only("gull").id);
}
