//! A run is a "no" for a code only if someone reviewed it with that code in the codebook.

use fathom_api::trace::{LabelOrigin, Remark};
use fathom_api::{CodeDraft, CodebookChange, ExportFormat, Page, QueuePlan};

use super::{answering, named};
use crate::support::Bench;

impl Bench {
    fn to_recheck(&self, code: &str) -> String {
        self.samples(&format!("recheck:{code}"))
    }

    fn set_retired(&self, code: &str, retired: bool) {
        self.edit_code(code, CodeDraft { retired: Some(retired), ..CodeDraft::default() });
    }
}

#[test]
fn a_later_code_counts_once_its_runs_are_looked_at_again() {
    let bench = answering(&["a"; 4]);
    bench.set_author(Some("x")).unwrap();
    bench.code(0, "stall", "x");
    (1..3).for_each(|sample| bench.find_nothing(sample, "x"));
    bench.add_code("late");
    bench.add_code("later");
    assert_eq!((bench.count_of("", "late"), bench.to_recheck("late")), ((0, None), "012".into()));
    assert_eq!(bench.label_results("", None).unwrap().recheck, 3);

    let queue =
        bench.start_queue(&QueuePlan { query: "recheck:any".into(), ..QueuePlan::default() }).unwrap();
    assert_eq!((queue.total, queue.reviewed), (3, 0));
    // Coming back with one new code says nothing of the other.
    bench.code(0, "late", "x");
    assert_eq!((bench.to_recheck("late"), bench.to_recheck("later")), ("12".into(), "012".into()));
    assert_eq!(bench.review_of(&bench.run_of(0)).unwrap().recheck, ["later"]);
    (0..3).for_each(|sample| bench.find_nothing(sample, "x"));
    assert_eq!(
        [bench.count_of("", "late"), bench.count_of("", "later")],
        [(1, Some((1, 3))), (0, Some((0, 3)))]
    );
    assert!(bench.queue_runs(queue.number, Page::ALL).unwrap().iter().all(|it| it.is_reviewed));

    // Taking the second look back leaves the first.
    bench.app.ingest.mark(&bench.run_of(1), Remark::Reviewed, false, None).unwrap();
    assert_eq!((bench.count_of("", "stall").1, bench.to_recheck("any")), (Some((1, 3)), "1".into()));
    assert_eq!(bench.next_in_queue(queue.number, 2).unwrap(), Some(1));
}

#[test]
fn a_review_follows_a_code_through_renames_and_splits_but_not_into_a_wider_code() {
    let bench = answering(&["a"; 4]);
    bench.add_code("old");
    let label = bench.code(0, "old", "x");
    bench.find_nothing(1, "x");
    bench.edit_code("old", named("renamed"));
    let split =
        CodebookChange::Split { code: "renamed".into(), draft: named("part"), labels: vec![label.id] };
    bench.change_codebook(&split).unwrap();
    bench.edit_code("part", named("piece"));
    assert_eq!(["renamed", "piece"].map(|code| bench.count_of("", code).1), [Some((0, 2)), Some((1, 2))]);

    bench.add_code("unused");
    bench.merge_codes("unused", "piece");
    assert_eq!(bench.count_of("", "piece").1, Some((1, 2)));
    bench.add_code("new");
    bench.code(2, "new", "x");
    for (code, into) in [("new", "piece"), ("piece", "new")] {
        bench.merge_codes(code, into);
        assert_eq!((bench.count_of("", into), bench.to_recheck(into)), ((2, Some((1, 1))), "1".into()));
        bench.undo_codebook_change().unwrap();
    }
}

#[test]
fn a_review_says_nothing_of_a_code_that_was_retired_then() {
    let bench = answering(&["a"; 2]);
    bench.code(0, "stall", "x");
    bench.set_retired("stall", true);
    bench.find_nothing(1, "x");
    assert_eq!(bench.to_recheck("any"), "");
    bench.set_retired("stall", false);
    assert_eq!((bench.count_of("", "stall").1, bench.to_recheck("stall")), (Some((1, 1)), "1".into()));
}

#[test]
fn a_colleague_says_no_only_to_the_codes_that_they_had() {
    let [own, other] = [(); 2].map(|()| answering(&["a"; 3]));
    own.add_code("mine");
    own.code(0, "mine", "x");
    (0..2).for_each(|sample| other.find_nothing(sample, "y"));
    other.say_no(2, "stall", LabelOrigin::Suggestion, "y");
    own.app.ingest.merge_labels(&other.exported(ExportFormat::Exchange, None)).unwrap();
    assert_eq!(["mine", "stall"].map(|code| own.count_of("", code).1), [Some((1, 1)), Some((0, 2))]);
    assert!(own.agreement("", &[]).unwrap().codes.iter().all(|it| it.code != "mine"));
    assert_eq!(own.verdicts("stall").unwrap().no.len(), 3);
}

#[test]
fn a_table_of_labels_speaks_of_the_codes_that_it_uses() {
    let bench = answering(&["a"; 2]);
    let table = format!("run,code\n{},stall\n{},gave-up\n", bench.run_of(0), bench.run_of(1));
    bench.app.ingest.merge_labels(&bench.write("../given.csv", &table)).unwrap();
    assert_eq!(["stall", "cut-off"].map(|code| bench.count_of("", code).1), [Some((1, 2)), None]);
}

#[test]
fn a_review_from_before_format_8_is_read_by_its_time() {
    let bench = answering(&["a"; 2]);
    bench.add_code("late");
    let edits = bench.store().edits().unwrap();
    for (sample, time) in [(0, "2020-03-01T10:00:00.500Z"), (1, "2999-03-01T10:00:00Z")] {
        let mut mark = bench.store_mark(&bench.run_of(sample), Remark::Reviewed, false, Some("x")).unwrap();
        (mark.removed, mark.changed, mark.codebook) = (false, time.into(), None);
        edits.put(&[], &[mark]).unwrap();
    }
    assert_eq!((bench.count_of("", "stall").1, bench.to_recheck("late")), (Some((0, 2)), "0".into()));
}

#[test]
fn a_label_takes_back_its_authors_own_ruling_and_nobody_elses() {
    let bench = answering(&["Lark"]);
    bench.code(0, "stall", "x");
    let run = bench.run_of(0);
    bench.app.ingest.mark(&run, bench.absence(&run, "stall").unwrap(), true, Some("x")).unwrap();
    let counts = ["y", "x"].map(|author| {
        bench.code(0, "stall", author);
        bench.verdicts("stall").unwrap().yes.len()
    });
    assert_eq!(counts, [0, 1]);
}
