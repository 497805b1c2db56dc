//! Scorers, and findings about the measurement.

use std::collections::BTreeSet;

use fathom_api::analysis::findings::Finding;
use fathom_api::trace::{Amendment, Remark, ScoreBasis};
use fathom_api::{FigureKind, NewCorrection, StorySubject};
use serde_json::{Value, json};

use crate::figures::{conditions, opened, percent};
use crate::support::{Bench, corpus, lines};

const OF_THE_MEASUREMENT: [&str; 3] = ["scorer-mismatch", "suspect-passes", "wrong-question"];

fn own_scores(bench: &Bench) -> Vec<Option<f64>> {
    bench.all("").iter().map(|run| Some((run.own_score? * 1e4).round() / 1e4)).collect()
}

fn correct(bench: &Bench, amendment: Amendment) -> String {
    bench.app.ingest.correct(NewCorrection { query: String::new(), amendment }).unwrap().id
}

fn scorer(name: &str, in_figures: bool) -> Amendment {
    Amendment::Scorer { dataset: None, scorer: Some(name.into()), in_figures }
}

/// Of expected answers and answers, with a logged score unless that is null.
fn table(model: &str, rows: &[(&str, &str, Value)]) -> String {
    lines(rows.iter().enumerate().map(|(id, (expected, answer, score))| {
        let mut row = json!({"id": id, "model": model, "question": format!("Which stops are on line {id}?"),
            "expected": expected, "prediction": answer});
        if !score.is_null() {
            row["score"] = score.clone();
        }
        row
    }))
}

fn notes(bench: &Bench) -> String {
    bench.overview("").unwrap().groups.iter().map(|group| group.notes.join(" ")).collect()
}

/// Each must select its own runs, and make a story.
#[track_caller]
fn measurement_findings(bench: &Bench) -> Vec<Finding> {
    let all = (0..).zip(bench.findings("").unwrap());
    let check = |(place, finding): (u32, Finding)| {
        let selected = BTreeSet::from_iter(bench.all(&finding.query).into_iter().map(|run| run.id));
        assert_eq!(selected, BTreeSet::from_iter(finding.runs.clone()), "{}", finding.summary);
        let story =
            bench.app.publish.draft_story(&StorySubject::Finding { query: String::new(), place }).unwrap();
        assert!(
            story.title.starts_with(&finding.run_count.to_string()) && story.slides.len() >= 3,
            "{story:#?}"
        );
        finding
    };
    all.filter(|(_, it)| OF_THE_MEASUREMENT.contains(&it.kind.as_str())).map(check).collect()
}

fn kinds(bench: &Bench) -> Vec<(String, u32)> {
    measurement_findings(bench).into_iter().map(|it| (it.kind, it.run_count)).collect()
}

#[test]
fn oolong_is_scored_as_its_own_code_does() {
    let real = [0.0, 0.0, 1.0, 0.0, 0.6667, 0.5625, 1.0];
    assert_eq!(own_scores(&opened("oolong/oolong_real.jsonl")), real.map(Some));
    let synth = [0.0, 1.0, 0.0, 0.0, 1.0, 0.5625, 0.75];
    assert_eq!(own_scores(&opened("oolong/oolong_synth.jsonl")), synth.map(Some));
}

#[test]
fn oolongs_own_output_has_the_expected_answer_under_answer() {
    let run = opened("oolong/full_output_oolong.jsonl").only("sample:2");
    assert_eq!((run.answer.as_deref(), run.expected.as_deref()), (Some("Label: location"), Some("entity")));
    assert_eq!((run.logged_score, run.own_score), (Some(0.0), Some(0.0)));
}

#[test]
fn any_one_of_rulers_qa_answers_is_right() {
    assert_eq!(own_scores(&opened("ruler")), [Some(1.0); 2]);
}

#[test]
fn prose_is_scored_only_by_a_scorer_that_the_user_picks() {
    let bench = opened("own-score-fails-right-answer");
    assert_eq!(own_scores(&bench), [None; 3]);
    assert_eq!(bench.all("is:unsure").len(), 3);
    assert!(notes(&bench).contains("cannot be sure of the answer of 3 runs"));
    assert_eq!(bench.scores("", &[]).unwrap()[0].unsure, 3);
    correct(&bench, scorer("contains", false));
    assert_eq!(own_scores(&bench), [1.0, 0.0, 0.0].map(Some));
}

#[test]
fn lists_of_pairs_score_their_f1() {
    assert_eq!(own_scores(&opened("pair-lists-scored-by-key-terms")), [Some(0.0), Some(0.5)]);
}

#[test]
fn a_right_set_is_right_in_any_spelling() {
    let run = opened("right-set-scored-wrong").only("is:disputed");
    assert_eq!((run.score, run.own_score, run.scorer.as_deref()), (Some(0.0), Some(1.0), Some("set")));
}

#[test]
fn an_empty_collection_is_an_answer() {
    let rows = [json!([]), json!(["elm"]), json!("None")].into_iter().enumerate();
    let rows = rows.map(|(id, answer)| json!({"id": id, "gold": [], "prediction": answer}));
    let last = json!({"id": 3, "gold": ["elm", "fir"], "prediction": []});
    let bench = Bench::with(&[("rows.jsonl", lines(rows.chain([last])))]);
    assert_eq!(own_scores(&bench), [1.0, 0.0, 1.0, 0.0].map(Some));
}

/// The logged scorer fails two right answers of four.
fn strictly_scored() -> String {
    let rows = [
        ("[elm, fir]", "['fir', 'elm']", 0),
        ("[oak]", "['oak']", 0),
        ("[ash]", "[ash]", 1),
        ("[yew]", "[]", 0),
    ];
    table("heron", &rows.map(|(expected, answer, score)| (expected, answer, score.into())))
}

#[test]
fn right_answers_that_were_failed_are_a_finding_until_another_scorer_counts() {
    let mut bench = Bench::with(&[("rows.jsonl", strictly_scored())]);
    let [finding] = &measurement_findings(&bench)[..] else { panic!("one finding") };
    assert_eq!(finding.title, "2 right answers are scored as wrong");
    assert!(finding.detail.contains("the mean is 75%, not 25%."), "{}", finding.detail);

    let choice = correct(&bench, scorer("set", true));
    bench.reopen();
    let view = &conditions(&bench)[0];
    assert_eq!((percent(view), view.totals.logged_score, view.totals.own_scored), (75, Some(0.25), 4));
    assert!(
        notes(&bench).contains("(set) count for 4 runs with a logged score. As logged: 25%."),
        "{}",
        notes(&bench)
    );
    assert_eq!((kinds(&bench), bench.all("score:1").len()), (vec![], 3));
    bench.app.ingest.set_correction_undone(&choice, true).unwrap();
    assert_eq!((percent(&conditions(&bench)[0]), notes(&bench)), (25, String::new()));
}

#[test]
fn verdicts_count_when_asked_and_keep_their_sense_under_another_scorer() {
    let bench = Bench::with(&[("rows.jsonl", strictly_scored())]);
    let mark = |sample: &str, stands| {
        bench
            .app
            .ingest
            .mark(&bench.only(sample).id, Remark::ScoreIsWrong { is_right: None }, stands, None)
            .unwrap();
    };
    let figures =
        || conditions(&bench).iter().map(|it| (percent(it), it.totals.logged_score)).next().unwrap();
    mark("sample:0", true);
    assert_eq!(figures(), (25, None));
    correct(&bench, Amendment::Verdicts);
    assert_eq!(figures(), (50, Some(0.25)));
    mark("sample:1", true);
    assert_eq!(figures(), (75, Some(0.25)));
    mark("sample:1", false);
    assert_eq!(figures(), (50, Some(0.25)));
    correct(&bench, scorer("set", true));
    let run = bench.only("sample:0");
    assert_eq!(
        (run.score, run.score_basis, run.logged_score),
        (Some(1.0), Some(ScoreBasis::Verdict), Some(0.0))
    );
}

#[test]
fn logged_scores_are_not_set_against_fathoms() {
    let unscored = [("[elm, fir]", "[elm, fir]"), ("[oak]", "[oak]"), ("[ash]", "[ash]"), ("[yew]", "[]")];
    let unscored = table("stork", &unscored.map(|(expected, answer)| (expected, answer, Value::Null)));
    let bench = Bench::with(&[("heron.jsonl", strictly_scored()), ("stork.jsonl", unscored)]);
    let compared = bench.compare("model:heron", "model:stork").unwrap();
    let it = &compared.comparison;
    assert_eq!((it.a.compared_score, it.b.compared_score, it.fixed), (Some(0.75), Some(0.75), 0));
    assert_eq!(it.a.totals.logged_score, Some(0.25));
    assert!(compared.pairs.iter().all(|pair| pair.cell_a.score == pair.cell_b.score));
    assert!(it.caveats.iter().any(|it| it.starts_with("To keep to one scale")), "{:?}", it.caveats);

    let told =
        bench.app.publish.save_figure(FigureKind::Score, "", &bench.path("score.csv")).unwrap().join(" ");
    assert!(told.contains("To keep to one scale") && told.contains("As logged: 25%"), "{told}");
    assert_eq!(std::fs::read_to_string(bench.path("score.csv")).unwrap().matches(",0.75,").count(), 2);
}

#[test]
fn one_mean_holds_one_scale() {
    let rows =
        [("[elm]", "['elm']", json!(0)), ("[oak]", "[fir]", json!(0)), ("[ash]", "[ash]", Value::Null)];
    let bench = Bench::with(&[("rows.jsonl", table("heron", &rows))]);
    assert_eq!(percent(&conditions(&bench)[0]), 0);
    assert!(notes(&bench).contains("left out for 1 run"), "{}", notes(&bench));

    let rows = [("(1, 2)\n(1, 3)", "(1, 2)\n(2, 3)", Value::Null), ("7", "7", Value::Null)];
    let bench = Bench::with(&[("rows.jsonl", table("heron", &rows))]);
    assert_eq!((own_scores(&bench), percent(&conditions(&bench)[0])), (vec![Some(0.5), Some(1.0)], 50));
    assert!(notes(&bench).contains("only full marks count"), "{}", notes(&bench));
}

/// Each question asks for the code of a shed. `answer` is given that shed and its code.
fn sheds(answer: impl Fn(&str, usize) -> String) -> Bench {
    let sheds = ["alder", "birch", "cedar", "hazel", "larch", "maple", "rowan", "willow"];
    let rows = sheds.iter().zip(4100..).map(|(shed, code)| {
        json!({"id": shed, "question": format!("What is the door code for {shed} in the register?"),
            "expected": code.to_string(), "prediction": answer(shed, code), "score": 1})
    });
    Bench::with(&[("rows.jsonl", lines(rows))])
}

#[test]
fn passes_that_deny_finding_anything_are_a_finding() {
    let bench = sheds(|shed, code| match code % 2 {
        0 => format!("No code for {shed} was found. A stray number is {code}."),
        _ => format!("It is {code}. No other codes were found."),
    });
    let [finding] = &measurement_findings(&bench)[..] else { panic!("one finding") };
    assert_eq!((&*finding.kind, finding.run_count), ("suspect-passes", 4));
    assert!(finding.detail.ends_with("the mean is 50%, not 100%."), "{}", finding.detail);
}

#[test]
fn answers_about_one_thing_that_nobody_asked_for_are_a_finding() {
    let swapped = sheds(|_, code| format!("The door code for placeholder is {code}."));
    let missed =
        sheds(|_, code| format!("It may be {code}. The text does not mention Acme Storage anywhere."));
    for (bench, subject) in [(swapped, "placeholder"), (missed, "Acme Storage")] {
        let titles = Vec::from_iter(measurement_findings(&bench).into_iter().map(|it| it.title));
        assert_eq!(titles, [format!("8 of 8 answers speak of “{subject}”, which no question names")]);
    }
}

#[test]
fn a_shared_turn_of_phrase_is_no_wrong_question() {
    let answers: [fn(&str, usize) -> String; 4] = [
        |shed, code| format!("Based on my careful analysis, the door code for {shed} is {code}."),
        |_, code| format!("The door code for that shed appears to be {code}, says the \"Site Handbook\"."),
        |_, code| format!("{{\"answer\": {code}, \"confidence\": \"high\"}}"),
        |_, code| format!("It is {code}. No date was found in the \"context\" variable."),
    ];
    for answer in answers {
        assert_eq!(kinds(&sheds(answer)), [], "{}", answer("alder", 1));
    }
}

fn shared(parts: &[&str]) -> Bench {
    let bench = Bench::new();
    bench.add(&Vec::from_iter(parts.iter().map(|part| corpus(part))));
    bench
}

#[test]
#[ignore = "needs ../shared"]
fn the_papers_files_give_what_the_paper_missed() {
    let bench = shared(&["paper-results", "rlm-pairs"]);
    assert_eq!(kinds(&bench), [("wrong-question".into(), 105), ("suspect-passes".into(), 30)]);
    assert_eq!(bench.all("is:disputed source:paper-results").len(), 0);
}

#[test]
#[ignore = "needs ../shared"]
fn real_scorers_that_fail_right_answers_are_found() {
    assert_eq!(kinds(&shared(&["../experiments/own-taxonomy"])), [("scorer-mismatch".into(), 3)]);
    assert_eq!(kinds(&shared(&["../experiments/eleven-arms"]))[0].0, "scorer-mismatch");
    assert_eq!(kinds(&shared(&["../experiments/factorial"])), []);
}

#[test]
#[ignore = "needs ../shared"]
fn the_f1_of_pairs_is_the_one_that_their_owner_logged() {
    let bench = shared(&["../experiments/lists-of-pairs"]);
    let both = bench.all("").into_iter().filter(|run| run.logged_score.and(run.own_score).is_some());
    assert_eq!((both.count(), bench.all("is:disputed").len()), (20, 0));
}
