//! How well ten verdicts rank the rest of some model-labelled runs. docs/reference/similar.md has the figures.

use std::collections::BTreeSet;
use std::fs;

use fathom_api::SimilarRequest;
use fathom_api::trace::{Key, Mark, Remark};

use crate::ranking::add_own_code;
use crate::support::{Bench, corpus};

const YES: usize = 3;
const NO: usize = 7;

/// Each run's id and codes.
type Labelled = Vec<(String, Vec<String>)>;

fn labelled(bench: &Bench, table: &str) -> Labelled {
    let all = bench.all("");
    let rows = table.lines().skip(1).map(|line| Vec::from_iter(line.split('\t')));
    rows.map(|row| {
        let run = all.iter().find(|run| run.source.ends_with(row[0]) && run.position.to_string() == row[1]);
        (run.expect(row[0]).id.clone(), row[2].split_terminator(',').map(String::from).collect())
    })
    .collect()
}

fn average_precision(hits: impl Iterator<Item = bool>) -> f64 {
    let places =
        Vec::from_iter(hits.zip(1..).filter(|(is_hit, _)| *is_hit).map(|(_, place)| f64::from(place)));
    places.iter().zip(1..).map(|(place, found)| f64::from(found) / place).sum::<f64>() / places.len() as f64
}

/// The mean average precision without flags, with them, and in random order, over the codes that have runs to find.
/// Each code in turn is given as the user's own. Runs that are not labelled are ranked, and not counted.
fn measure(bench: &Bench, request: &SimilarRequest, runs: &Labelled, draws: usize) -> [f64; 3] {
    let has = |run: &(String, Vec<String>), code| run.1.contains(code);
    let mut codes = BTreeSet::from_iter(runs.iter().flat_map(|(_, codes)| codes));
    codes.retain(|code| runs.iter().filter(|run| has(run, *code)).count() > YES);
    let rule = |yes: &[&String], no: &[&String], removed| {
        let rulings = yes.iter().map(|run| (run, true)).chain(no.iter().map(|run| (run, false)));
        let marks = rulings.map(|(run, applies)| Mark {
            run: (*run).clone(),
            author: "draw".into(),
            remark: Remark::Ruling { code: request.code.clone(), applies },
            removed,
            changed: String::new(),
            codebook: None,
        });
        bench.store().edits().unwrap().put(&[], &Vec::from_iter(marks)).unwrap();
    };
    let mut means = [0.0; 3];
    for code in &codes {
        let mut of_code = [0.0; 3];
        for draw in 0..draws {
            let shuffled = |salt: &str| {
                let mut all = Vec::from_iter(runs);
                all.sort_by_key(|(id, _)| Key::of(&[id, code, &draw.to_string(), salt]));
                all
            };
            let [yes, no] = [true, false].map(|side| {
                Vec::from_iter(
                    shuffled("draw").into_iter().filter(|it| has(it, *code) == side).map(|it| &it.0),
                )
            });
            let ((given_yes, yes), (given_no, no)) = (yes.split_at(YES), no.split_at(NO));
            rule(given_yes, given_no, false);
            let ranked = |without_flags| {
                let found = bench.similar(&SimilarRequest { without_flags, ..request.clone() }).unwrap();
                Vec::from_iter(found.into_iter().map(|it| it.run))
            };
            let orders =
                [ranked(true), ranked(false), shuffled("order").iter().map(|it| it.0.clone()).collect()];
            for (sum, order) in of_code.iter_mut().zip(orders) {
                let rest = order.iter().filter(|run| yes.contains(run) || no.contains(run));
                *sum += average_precision(rest.map(|run| yes.contains(&run))) / draws as f64;
            }
            rule(given_yes, given_no, true);
        }
        println!("  {code}: {of_code:.2?}");
        means.iter_mut().zip(of_code).for_each(|(mean, it)| *mean += it / codes.len() as f64);
    }
    println!("{} runs, {} codes: {means:.2?}", runs.len(), codes.len());
    means
}

fn on_the_corpus(draws: usize) -> [f64; 3] {
    let bench = Bench::new();
    bench.add(&[corpus("labelled")]);
    let runs = labelled(&bench, &fs::read_to_string(corpus("labelled/labels.tsv")).unwrap());
    measure(&bench, &add_own_code(&bench), &runs, draws)
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn ten_verdicts_rank_the_rest_of_the_corpus() {
    let [without_flags, with_flags, _] = on_the_corpus(3);
    assert!(without_flags >= 0.7 && with_flags >= 0.7);
}

mod opt_in {
    use super::*;

    const DRAWS: usize = 20;

    #[test]
    #[ignore = "needs ../shared/corpus, and is slow"]
    fn the_figures_on_the_corpus() {
        assert!(on_the_corpus(DRAWS)[0] >= 0.7);
    }

    /// The projects that the table names make one study.
    fn beats_chance_on(table: &str) {
        let folders = BTreeSet::from_iter(table.lines().skip(1).filter_map(|line| line.split('/').next()));
        let bench = Bench::new();
        folders.into_iter().for_each(|folder| drop(bench.add(&[corpus("../experiments").join(folder)])));
        let [without_flags, _, random] =
            measure(&bench, &add_own_code(&bench), &labelled(&bench, table), DRAWS);
        assert!(without_flags > 1.5 * random);
    }

    #[test]
    #[ignore = "needs ../shared/experiments, and is slow"]
    fn the_figures_on_the_development_labels() {
        beats_chance_on(include_str!("labels/development.tsv"));
    }

    #[test]
    #[ignore = "needs ../shared/experiments, and is slow"]
    fn the_figures_on_the_held_out_labels() {
        beats_chance_on(include_str!("labels/held-out.tsv"));
    }

    #[test]
    #[ignore = "needs ../shared/experiments, and is slow"]
    fn the_figures_on_the_causes() {
        beats_chance_on(&fs::read_to_string(corpus("../experiments/CAUSES.tsv")).unwrap());
    }
}
