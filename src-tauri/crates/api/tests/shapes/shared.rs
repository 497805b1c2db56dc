//! Real experiments, against the counts that come with them.

use std::collections::BTreeMap;
use std::fs;

use fathom_api::trace::{RunSummary, ScoreBasis};
use fathom_api::{App, Publisher};
use serde_json::Value;

use crate::figures::{conditions, questions};
use crate::support::{Bench, corpus};

fn imported(experiment: &str) -> Bench {
    let bench = Bench::new();
    bench.add(&[corpus("../experiments").join(experiment)]);
    bench
}

/// `wanted` is a number, a range such as `3-5`, or empty for any.
fn is_within(count: usize, wanted: &str) -> bool {
    let (low, high) = wanted.split_once('-').unwrap_or((wanted, wanted));
    wanted.is_empty() || (low.parse().unwrap()..=high.parse().unwrap()).contains(&count)
}

fn misses(bench: &Bench, wanted: &BTreeMap<&str, &str>) -> Vec<String> {
    let runs = bench.all("");
    let sum = |count: fn(&RunSummary) -> u32| runs.iter().map(count).sum::<u32>() as usize;
    let counts = [
        ("runs", runs.len()),
        ("steps", sum(|run| run.step_count)),
        ("sub_calls", sum(|run| run.sub_call_count)),
        ("answers", sum(|run| run.answer.as_ref().is_some_and(|answer| !answer.is_empty()).into())),
        ("conditions", conditions(bench).len()),
    ];
    let wrong = counts.into_iter().filter(|(name, count)| !is_within(*count, wanted[name]));
    let mut misses: Vec<_> =
        wrong.map(|(name, count)| format!("{name} {count}, not {}", wanted[name])).collect();
    let logged = runs.iter().filter(|run| run.score_basis == Some(ScoreBasis::Logged));
    let logged: Vec<_> = logged.filter_map(|run| run.score).collect();
    let (mean, means) = (logged.iter().sum::<f64>() / logged.len() as f64, wanted["mean_score"]);
    if !means.is_empty() && !means.split(" or ").any(|it| (mean - it.parse::<f64>().unwrap()).abs() < 0.005) {
        misses.push(format!("mean logged score {mean:.3}, not {means}"));
    }
    misses
}

#[test]
#[ignore = "needs ../shared"]
fn each_experiment_opens_rightly_and_few_ask() {
    let table = fs::read_to_string(corpus("../experiments/EXPECTED.tsv")).unwrap();
    let (headings, rows) = table.split_once('\n').unwrap();
    let (mut wrong, mut asking) = (BTreeMap::new(), BTreeMap::new());
    for row in rows.lines() {
        let wanted: BTreeMap<_, _> = headings.split('\t').zip(row.split('\t')).collect();
        let bench = imported(wanted["folder"]);
        wrong.insert(wanted["folder"], misses(&bench, &wanted));
        asking.insert(wanted["folder"], questions(&bench));
    }
    assert!(wrong.len() >= 19);
    wrong.retain(|_, misses| !misses.is_empty());
    asking.retain(|_, questions| !questions.is_empty());
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert!(asking.len() <= 6 && asking.values().all(|questions| questions.len() <= 3), "{asking:#?}");
}

#[test]
#[ignore = "needs ../shared"]
fn a_factor_of_a_real_experiment_is_a_filter() {
    let bench = imported("factorial");
    let (found, others) = (bench.all("position:start"), bench.all("-position:start"));
    assert!(!found.is_empty() && !others.is_empty());
    let is_at_start = |run: &RunSummary| {
        let settings = &bench.load(&run.id).unwrap().run.settings;
        settings.value("position") == Some("start")
    };
    assert!(found.iter().all(is_at_start) && !others.iter().any(is_at_start));
}

#[test]
#[ignore = "needs ../shared"]
fn a_study_that_an_earlier_release_misread_keeps_each_label_on_its_run() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("study");
    Publisher::unpack(&corpus("../cases/format-5.fathom"), &path).unwrap();
    let app = App::open(&path).unwrap();
    app.catch_up(&|_| {}).unwrap();
    let wanted: Vec<Value> =
        serde_json::from_slice(&fs::read(corpus("../cases/format-5.labels.json")).unwrap()).unwrap();
    let labels = app.study.labels("").unwrap();
    assert_eq!((wanted.len(), labels.len()), (44, 44));
    for wanted in wanted {
        let run = app.study.load(wanted["run"].as_str().unwrap()).unwrap();
        let label = labels.iter().find(|label| label.note.as_deref() == wanted["note"].as_str()).unwrap();
        let step = label.step.as_ref().map(ToString::to_string);
        assert_eq!((&label.run, step.as_deref()), (&run.summary.id, wanted["step"].as_str()), "{wanted}");
        assert!(!label.detached && run.summary.labels.contains(&label.code), "{wanted}");
    }
}
