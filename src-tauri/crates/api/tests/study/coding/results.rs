use fathom_api::trace::Remark;

use super::answering;
use crate::support::Bench;

fn counted(bench: &Bench, code: &str, author: Option<&str>) -> (Option<(u32, u32)>, u32) {
    let results = bench.label_results("", author).unwrap();
    let total = results.codes.iter().find(|it| it.code.name == code).unwrap().total;
    (total.labelled.map(|share| (share.count, share.of)), total.flagged)
}

#[test]
fn an_unreviewed_run_is_no_negative_and_a_flag_is_no_label() {
    let bench = answering(&["FINAL_VAR(x)", "FINAL_VAR(y)", "a", "b"]);
    assert_eq!(counted(&bench, "format-collapse", None), (None, 2));
    bench.code(2, "format-collapse", "x");
    bench.find_nothing(3, "x");
    assert_eq!(counted(&bench, "format-collapse", None), (Some((1, 2)), 2));
    assert_eq!(counted(&bench, "format-collapse", Some("y")), (None, 2));
}

#[test]
fn a_counts_query_selects_the_runs_that_were_counted() {
    let bench = answering(&["a", "b", "c", "d"]);
    for (sample, author) in [(0, "x"), (1, "x"), (1, "y"), (2, "y")] {
        bench.code(sample, "stall", author);
    }
    let samples = |author| {
        let results = bench.label_results("", author).unwrap();
        let stall = results.codes.into_iter().find(|it| it.code.name == "stall").unwrap();
        let [all, of_condition] = [&stall.query, &stall.queries[0]].map(|query| bench.samples(query));
        assert_eq!(all, of_condition);
        all
    };
    assert_eq!([None, Some("x"), Some("y")].map(samples), ["012", "01", "12"]);
    for (sample, applies) in [(0, false), (3, true)] {
        let ruling = Remark::Ruling { code: "stall".into(), applies };
        bench.app.ingest.mark(&bench.run_of(sample), ruling, true, None).unwrap();
    }
    assert_eq!([None, Some("x")].map(samples), ["123", "01"]);
}

#[test]
fn one_hit_and_one_false_alarm_leave_two_true_negatives() {
    let bench = answering(&["FINAL_VAR(x)", "I could not find it.", "FINAL_VAR(unreviewed)", "a"]);
    bench.code(0, "format-collapse", "x");
    bench.find_nothing(1, "x");
    let detectors = bench.label_results("", Some("x")).unwrap().detectors;
    let cells = ["format-collapse", "gave-up"].map(|name| {
        let it = detectors.iter().find(|it| it.detector == name).unwrap().accuracy;
        [it.true_positives, it.false_positives, it.false_negatives, it.true_negatives]
    });
    assert_eq!(cells, [[1, 0, 0, 1], [0, 1, 0, 1]]);
}

#[test]
fn a_rejected_flag_counts_against_its_detector_and_reviews_nothing_else() {
    let bench = answering(&["FINAL_VAR(x)"]);
    bench.reject_flag(&bench.run_of(0), "format-collapse", Some("x")).unwrap();
    let results = bench.label_results("", Some("x")).unwrap();
    assert_eq!((results.reviewed, results.detectors[1].accuracy.false_positives), (0, 1));
}

#[test]
fn codes_that_occur_together_are_set_beside_chance() {
    let bench = answering(&["a", "b", "c", "d"]);
    for (sample, code) in [(0, "stall"), (0, "cut-off"), (1, "stall"), (2, "gave-up")] {
        bench.code(sample, code, "x");
    }
    bench.find_nothing(3, "x");
    let [it] = &bench.label_results("", None).unwrap().together[..] else { panic!() };
    assert_eq!((&*it.a, &*it.b, it.both, it.by_chance), ("stall", "cut-off", 1, 0.5));
}

/// The usual worked example: 20 yes from both, 5 and 10 from one, and 15 from neither give a kappa of 0.4.
#[test]
fn agreement_is_over_shared_runs_and_a_ruling_changes_only_the_counts() {
    let bench = answering(&["a"; 11]);
    let verdicts = [[true; 2]; 4]
        .into_iter()
        .chain([[true, false], [false, true], [false, true]])
        .chain([[false; 2]; 3]);
    for (sample, verdicts) in verdicts.enumerate() {
        for (author, applies) in ["x", "y"].into_iter().zip(verdicts) {
            if applies {
                drop(bench.code(sample, "stall", author))
            } else {
                bench.find_nothing(sample, author)
            }
        }
    }
    bench.code(10, "stall", "x");
    assert_eq!(counted(&bench, "stall", None).0, Some((8, 11)));
    let ruling = Remark::Ruling { code: "stall".into(), applies: false };
    bench.app.ingest.mark(&bench.run_of(4), ruling, true, Some("z")).unwrap();
    assert_eq!(counted(&bench, "stall", None).0, Some((7, 11)));

    let agreement = bench.agreement("", &[]).unwrap();
    assert_eq!((agreement.shared_runs, agreement.unsettled, agreement.disagreements.len()), (10, 2, 3));
    let stall = agreement.codes.iter().find(|it| it.code == "stall").unwrap();
    assert!((stall.pairs[0].kappa.unwrap() - 0.4).abs() < 1e-12);
    assert!((stall.alpha.unwrap() - (1.0 - 19.0 * 3.0 / (11.0 * 9.0))).abs() < 1e-12);
    assert_eq!((agreement.codes[0].alpha, agreement.codes[0].pairs[0].kappa), (None, None));
}
