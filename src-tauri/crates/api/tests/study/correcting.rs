//! Corrections, and the user's choices about conditions.

use std::fmt::Debug;
use std::fs;

use fathom_api::NewCorrection;
use fathom_api::trace::Amendment;
use serde_json::Value;

use crate::support::{Bench, Log, lines, row};
use crate::tables::{Table, study_of};

fn correct(bench: &Bench, query: &str, amendment: Amendment) -> String {
    bench.app.ingest.correct(NewCorrection { query: query.into(), amendment }).unwrap().id
}

fn setting(name: &str, value: &str) -> Amendment {
    Amendment::Setting { name: name.into(), value: Some(value.into()) }
}

fn two_depths() -> Bench {
    study_of([Table::new(1, 4, 4), Table::new(2, 4, 1)])
}

fn pair_count(bench: &Bench) -> u32 {
    bench.comparison("depth:1", "depth:2").unwrap().pair_count()
}

/// What `look` sees after a second import, a later one, reopening and a rebuild.
#[track_caller]
fn assert_lasts<T: PartialEq + Debug>(bench: &mut Bench, look: impl Fn(&Bench) -> T, expected: &T) {
    assert_eq!(&look(bench), expected);
    bench.add(&[bench.path("")]);
    assert_eq!(&look(bench), expected, "imported again");
    bench.add_file("later.jsonl", Table::new(5, 2, 1).with("dataset", "later").text());
    assert_eq!(&look(bench), expected, "after a later import");
    bench.reopen();
    assert_eq!(&look(bench), expected, "reopened");
    fs::remove_dir_all(bench.folder().join("derived")).unwrap();
    bench.reopen();
    assert_eq!(&look(bench), expected, "rebuilt");
}

/// The correction takes what `look` sees from the first value to the second, lasts, and can be undone and restored.
#[track_caller]
fn check<T: PartialEq + Debug>(
    mut bench: Bench,
    query: &str,
    amendment: Amendment,
    look: impl Fn(&Bench) -> T,
    [before, after]: [T; 2],
) {
    assert_eq!(look(&bench), before);
    let ids: Vec<_> = bench.all("").into_iter().map(|run| run.id).collect();
    let id = correct(&bench, query, amendment);
    assert_lasts(&mut bench, &look, &after);
    ids.iter().for_each(|id| drop(bench.load(id).unwrap()));
    bench.app.ingest.set_correction_undone(&id, true).unwrap();
    assert_eq!(
        (look(&bench), bench.app.ingest.corrections().unwrap().len(), bench.all("is:corrected").len()),
        (before, 0, 0)
    );
    bench.app.ingest.set_correction_undone(&id, false).unwrap();
    assert_eq!(look(&bench), after);
}

#[test]
fn a_setting_of_one_run_or_many() {
    let at_three = |bench: &Bench| bench.all("depth:3").len();
    check(two_depths(), "depth:2 sample:0", setting("depth", "3"), at_three, [0, 1]);
    check(two_depths(), "depth:2", setting("Depth", " 03"), at_three, [0, 4]);
    check(two_depths(), "depth:2", setting("depth", "0"), |it| it.all("method:plain").len(), [0, 4]);
    let confounded =
        study_of([Table::new(1, 9, 9).with("model", "a"), Table::new(2, 9, 0).with("model", "b")]);
    let found = ["gap 18, confounded 18", "gap 18"].map(String::from);
    check(confounded, "model:b", setting("model", "a"), |it| it.found().join(", "), found);
}

#[test]
fn a_dataset_brings_samples_together() {
    let bench = study_of([
        Table::new(1, 4, 4).with("dataset", "boats"),
        Table::new(2, 4, 1).with("dataset", "baots"),
    ]);
    check(bench, "dataset:baots", setting("dataset", "boats"), pair_count, [0, 4]);
}

#[test]
fn a_dataset_brings_samples_together_across_folders() {
    let table = |depth, dataset: &str| Table::new(depth, 4, 2).with("dataset", dataset).text();
    let bench = Bench::with(&[("x/one.jsonl", table(1, "boats")), ("y/two.jsonl", table(2, "baots"))]);
    check(bench, "dataset:baots", setting("dataset", "boats"), pair_count, [0, 4]);
}

#[test]
fn a_pair_is_made_or_broken() {
    let bench = study_of([Table::new(1, 2, 2), Table::new(2, 2, 1).at(1..2, "sample", "one")]);
    let with = Some(bench.only("sample:1").id);
    check(bench, "sample:one", Amendment::Pair { with }, pair_count, [1, 2]);
    check(two_depths(), "depth:2 sample:0", Amendment::Pair { with: None }, pair_count, [4, 3]);
    check(two_depths(), "depth:2", Amendment::Pair { with: None }, pair_count, [4, 0]);
}

#[test]
fn a_join_is_made_or_broken() {
    let scores = |bench: &Bench| Vec::from_iter(bench.all("is:log").into_iter().map(|run| run.score));
    let log = |minute: u32| Log::new(1, minute, &format!("sea {minute}"), "Wren").text();
    let apart = Bench::with(&[("log.jsonl", log(0)), ("results.jsonl", lines([row(5, "Lark", "Lark")]))]);
    let row_id = Some(apart.only("is:row").id);
    check(apart, "is:log", Amendment::Join { row: row_id }, scores, [vec![None], vec![Some(1.0)]]);
    let rows = lines([row(0, "Wren", "Wren"), row(1, "Wren", "Lark")]);
    let joined =
        Bench::with(&[("sample_0.jsonl", log(0)), ("sample_1.jsonl", log(1)), ("results.jsonl", rows)]);
    check(
        joined,
        "is:log",
        Amendment::Join { row: None },
        scores,
        [vec![Some(1.0), Some(0.0)], vec![None; 2]],
    );
}

#[test]
fn a_scorer_fills_in_missing_scores_and_leaves_logged_ones() {
    let table =
        Table::new(1, 2, 0).each("predicted", |at| format!("It is ship {at}.")).with("dataset", "boats");
    let bench = study_of([table.at(1..2, "correct", Value::Null)]);
    assert_eq!((bench.all("is:rescored").len(), bench.all("is:unsure").len()), (0, 2));
    let scores = |bench: &Bench| {
        let runs = bench.all("dataset:boats");
        (Vec::from_iter(runs.iter().map(|run| [run.score, run.own_score])), bench.all("is:disputed").len())
    };
    let scorer = Amendment::Scorer {
        dataset: Some("boats".into()),
        scorer: Some("contains".into()),
        in_figures: false,
    };
    check(
        bench,
        "",
        scorer,
        scores,
        [(vec![[Some(0.0), None], [None; 2]], 0), (vec![[Some(0.0), Some(1.0)], [Some(1.0); 2]], 1)],
    );
}

#[test]
fn the_latest_correction_wins_and_a_bad_one_is_not_kept() {
    let bench = two_depths();
    correct(&bench, "depth:2", setting("depth", "3"));
    let latest = correct(&bench, "depth:3", setting("depth", "4"));
    assert_eq!(bench.condition_ids(), ["depth-1", "depth-4"]);
    bench.app.ingest.set_correction_undone(&latest, true).unwrap();
    assert_eq!(bench.condition_ids(), ["depth-1", "depth-3"]);
    let scorer = Amendment::Scorer { dataset: None, scorer: Some("guess".into()), in_figures: false };
    let bad = [
        ("depth:7", setting("depth", "1")),
        ("", setting("depth", "two")),
        ("", setting("rerun", "yes")),
        ("", scorer),
    ];
    for (query, amendment) in bad {
        assert!(bench.app.ingest.correct(NewCorrection { query: query.into(), amendment }).is_err());
    }
    assert_eq!(bench.app.ingest.corrections().unwrap().len(), 1);
}

#[test]
fn the_user_chooses_what_makes_a_condition_and_names_it() {
    let mut bench = study_of([10, 30].map(|cap| Table::new(1, 4, 2).with("max_steps", cap)));
    assert_eq!(bench.condition_ids(), ["depth-1/10-steps", "depth-1/30-steps"]);
    assert!(bench.set_condition_keys(Some(&["colour".into()])).is_err());
    bench.set_condition_keys(Some(&["depth".into()])).unwrap();
    bench.name_condition("depth-1", Some("My baseline")).unwrap();
    assert_lasts(&mut bench, |it| it.all("condition:\"my baseline\"").len(), &8);
    bench.set_condition_keys(None).unwrap();
    assert_eq!(bench.condition_ids().len(), 3);
}

#[test]
fn a_name_follows_its_condition_and_can_still_be_taken_off() {
    let bench = two_depths();
    let label = || bench.overview("depth:1").unwrap().groups[0].conditions[0].condition.label.clone();
    bench.name_condition("depth-1", Some("Baseline")).unwrap();
    correct(&bench, "", setting("max_steps", "10"));
    assert_eq!(label(), "Baseline");
    bench.name_condition("Baseline", None).unwrap();
    assert_eq!(label(), "Depth 1");
}

#[test]
fn numbered_experiments_are_repeats_only_if_their_seeds_say_so() {
    let run = |name: &str, seed: u32| Table::new(1, 4, 2).with("experiment", name).with("seed", seed);
    assert_eq!(study_of([run("base-1", 1), run("base-2", 2)]).condition_ids().len(), 1);
    assert_eq!(study_of([run("base-1", 1), run("base-2", 1)]).condition_ids().len(), 2);
    let prompted = |prompt: &str, seed| run("base", seed).with("system_prompt", prompt);
    assert_eq!(study_of([prompted("Be brief.", 1), prompted("Be slow.", 2)]).condition_ids().len(), 2);
}
