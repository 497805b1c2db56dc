//! Which runs a share is out of.

use fathom_api::QueueOrder::Random;
use fathom_api::QueuePlan;
use fathom_api::trace::LabelOrigin::{Field, Note, Review, Suggestion};
use fathom_api::trace::Remark;

use super::answering;

#[test]
fn notes_and_suggestions_give_a_count_and_no_share() {
    let bench = answering(&["FINAL_VAR(x)"; 4]);
    bench.code_from(0, "format-collapse", Note, "x");
    bench.code_from(1, "format-collapse", Suggestion, "x");
    bench.say_no(2, "format-collapse", Suggestion, "x");
    let results = bench.label_results("", None).unwrap();
    assert_eq!((bench.count_of("", "format-collapse"), bench.count_of("", "stall")), ((2, None), (0, None)));
    assert_eq!((results.reviewed, bench.samples("is:reviewed")), (0, String::new()));
    assert!(results.detectors.iter().all(|it| it.accuracy.precision.is_none()));
    let verdicts = bench.verdicts("format-collapse").unwrap();
    assert_eq!((verdicts.yes.len(), verdicts.no.len()), (2, 1));
}

#[test]
fn a_code_from_notes_has_a_share_once_every_reviewed_run_has_a_verdict() {
    let bench = answering(&["a"; 4]);
    (0..3).for_each(|sample| bench.find_nothing(sample, "x"));
    bench.add_code("late");
    for sample in [0, 3] {
        bench.code_from(sample, "late", Note, "x");
    }
    assert_eq!(bench.count_of("", "late"), (2, None));
    bench.say_no(1, "late", Review, "x");
    bench.find_nothing(2, "x");
    assert_eq!(bench.count_of("", "late"), (2, Some((1, 3))));
}

#[test]
fn a_no_is_an_authors_own_and_against_a_label_a_ruling() {
    let bench = answering(&["a"; 2]);
    bench.code(0, "stall", "x");
    let [against_label, alone] = [0, 1].map(|sample| bench.absence(&bench.run_of(sample), "stall").unwrap());
    assert_eq!(against_label, Remark::Ruling { code: "stall".into(), applies: false });
    bench.app.ingest.mark(&bench.run_of(1), alone, true, Some("x")).unwrap();
    assert_eq!(["stall", "gave-up"].map(|code| bench.count_of("", code).1), [Some((1, 2)), Some((0, 1))]);
    bench.code(1, "stall", "x");
    assert_eq!(bench.count_of("", "stall").1, Some((2, 2)));
}

#[test]
fn a_field_gives_a_share_only_if_it_also_says_no() {
    let bench = answering(&["a"; 3]);
    bench.code_from(0, "stall", Field, "file");
    assert_eq!(bench.count_of("", "stall"), (1, None));
    bench.say_no(1, "stall", Field, "file");
    assert_eq!(["stall", "gave-up"].map(|code| bench.count_of("", code).1), [Some((1, 2)), None]);
}

#[test]
fn a_random_sample_leaves_hand_picked_runs_out_of_the_shares() {
    let bench = answering(&["a"; 8]);
    let (number, drawn) = bench.draw(Some(3));
    let others = Vec::from_iter((0..8).filter(|sample| !drawn.contains(sample)));
    others[..2].iter().for_each(|sample| drop(bench.code(*sample, "stall", "x")));
    assert_eq!(bench.count_of("", "stall"), (2, Some((2, 2))));

    bench.code(drawn[0], "stall", "x");
    drawn[1..].iter().for_each(|sample| bench.find_nothing(*sample, "x"));
    // A draw among the labelled runs is no sample of all.
    bench
        .start_queue(&QueuePlan { query: "label:stall".into(), order: Random, ..QueuePlan::default() })
        .unwrap();
    assert_eq!(bench.count_of("", "stall"), (3, Some((1, 3))));
    let results = bench.label_results("", None).unwrap();
    assert_eq!((results.reviewed, results.sampled, results.sample.len()), (5, 3, 1));
    assert!(
        results.notes[0].contains("random sample (3 of 8 runs)") && results.notes[1].contains("hand-picked")
    );
    assert_eq!(bench.count_of(&format!("queue:{number}"), "stall"), (1, Some((1, 3))));
    assert_eq!(
        bench.label_results("queue:99", None).unwrap_err().code,
        bench.query("depth:two").unwrap_err().code
    );

    bench.add_code("late");
    bench.code(drawn[0], "late", "x");
    assert_eq!(bench.count_of("", "late"), (1, None));

    // Once every run is reviewed in turn, none is hand-picked.
    bench.start_queue(&QueuePlan::default()).unwrap();
    others[2..].iter().for_each(|sample| bench.find_nothing(*sample, "x"));
    assert_eq!(bench.count_of("", "stall"), (3, Some((3, 8))));
}

#[test]
fn a_shuffle_of_all_runs_is_a_sample_as_far_as_it_is_reviewed() {
    let bench = answering(&["a"; 6]);
    let (_, order) = bench.draw(None);
    order[..2].iter().for_each(|sample| bench.find_nothing(*sample, "x"));
    bench.code(order[4], "stall", "x");
    assert_eq!(bench.count_of("", "stall"), (1, Some((0, 2))));
}
