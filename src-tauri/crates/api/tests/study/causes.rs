//! The detectors and their ranking, against model-labelled runs of other projects.

use std::collections::BTreeSet;
use std::fs;

use fathom_api::analysis::detect::measured::{HELD_OUT, HELD_OUT_RUNS, Measured};
use fathom_api::analysis::detect::{DETECTORS, Flag, Known, detect};
use fathom_api::trace::Loss;

use crate::support::{Bench, corpus};

/// The labels in `labels/` do not use these codes.
const NOT_LOOKED_FOR: [&str; 2] = ["context-growth", "trusted-helper"];

/// A run with its label and its flags.
struct Labelled {
    is_wrong: bool,
    codes: Vec<String>,
    flags: Vec<Flag>,
}

impl Labelled {
    fn lists(&self, flag: &Flag) -> bool {
        self.codes.iter().any(|code| code == flag.code)
    }

    fn cause(&self) -> Option<&Flag> {
        self.flags.iter().find(|flag| flag.rank == Some(0))
    }
}

/// The runs of each table of labels. Each experiment is imported once and apart, as its owner would.
fn labelled(tables: [&str; 3]) -> [Vec<Labelled>; 3] {
    let lines = tables
        .iter()
        .enumerate()
        .flat_map(|(table, text)| text.lines().skip(1).map(move |line| (table, line)));
    let rows = Vec::from_iter(lines.map(|(table, line)| (table, Vec::from_iter(line.split('\t')))));
    let mut runs: [Vec<_>; 3] = Default::default();
    for folder in BTreeSet::from_iter(rows.iter().filter_map(|(_, row)| row[0].split('/').next())) {
        let bench = Bench::new();
        bench.add(&[corpus("../experiments").join(folder)]);
        let all = bench.all("");
        for (table, row) in rows.iter().filter(|(_, row)| row[0].starts_with(folder)) {
            let run =
                all.iter().find(|run| run.source.ends_with(row[0]) && run.position.to_string() == row[1]);
            let run = &bench.load(&run.expect(row[0]).id).unwrap().run;
            let known = Known { is_outage: run.lost == Some(Loss::Outage), ..Known::default() };
            let run = Labelled {
                is_wrong: !row[4].starts_with("Right") && !row[4].starts_with("No failure"),
                codes: row[2].split_terminator(',').map(String::from).collect(),
                flags: detect(run, &known),
            };
            println!("{} {}: {:?}, labelled {:?}", row[0], row[1], run.cause().map(|it| it.code), run.codes);
            runs[*table].push(run);
        }
    }
    runs
}

/// Asserts the least shares, in percent, of wrong runs with a listed flag, and of likeliest causes that are listed.
fn assert_reaches(runs: &[Labelled], least_flagged: usize, least_causes: usize) {
    let (wrong, right): (Vec<_>, Vec<_>) = runs.iter().partition(|run| run.is_wrong);
    let flagged = wrong.iter().filter(|run| run.flags.iter().any(|flag| run.lists(flag))).count();
    let causes = Vec::from_iter(wrong.iter().filter_map(|run| Some(run.lists(run.cause()?))));
    let listed = causes.iter().filter(|is_listed| **is_listed).count();
    let blamed = right.iter().filter(|run| run.cause().is_some_and(|cause| !run.lists(cause))).count();
    println!("{flagged} of {} wrong runs have a listed flag", wrong.len());
    println!("{listed} of {} likeliest causes are listed", causes.len());
    println!("{blamed} of {} right runs have a cause that is not listed", right.len());
    assert!(100 * flagged >= least_flagged * wrong.len() && 100 * listed >= least_causes * causes.len());
    assert!(4 * blamed <= right.len());
}

#[test]
#[ignore = "needs ../shared/experiments"]
fn labelled_runs_get_their_causes_and_held_out_ones_the_stated_figures() {
    let table = fs::read_to_string(corpus("../experiments/CAUSES.tsv")).unwrap();
    let [first, development, runs] =
        labelled([&table, include_str!("labels/development.tsv"), include_str!("labels/held-out.tsv")]);
    assert_reaches(&first, 75, 85);
    assert_reaches(&development, 60, 85);
    let measured = DETECTORS.iter().filter(|it| !NOT_LOOKED_FOR.contains(&it.code)).map(|detector| {
        let code = detector.code;
        let flagged = runs.iter().filter(|run| run.flags.iter().any(|flag| flag.code == code));
        let is_labelled = |run: &&Labelled| run.codes.iter().any(|label| label == code);
        let (labelled, both) =
            (runs.iter().filter(is_labelled).count(), flagged.clone().filter(is_labelled).count());
        Measured { code, flagged: flagged.count(), labelled, both }
    });
    let measured = Vec::from_iter(measured.filter(|it| it.flagged + it.labelled > 0));
    assert_reaches(&runs, 60, 80);
    assert_eq!((runs.len(), &measured[..]), (HELD_OUT_RUNS, HELD_OUT), "update detect/measured.rs");
}

#[test]
fn the_reference_states_the_figures_of_every_detector() {
    let reference = include_str!("../../../../../docs/reference/detectors.md");
    let (_, figures) = reference.split_once("### On runs that they were not written from").unwrap();
    let (figures, _) = figures.split_once("\n### ").unwrap();
    let (table, unmeasured) = figures.split_once("There are no such figures").unwrap();
    for code in DETECTORS.iter().map(|detector| detector.code) {
        match HELD_OUT.iter().find(|it| it.code == code) {
            Some(Measured { flagged, labelled, both, .. }) => {
                assert!(
                    table.contains(&format!("| `{code}` | {both} of {flagged} | {both} of {labelled} |")),
                    "{code}"
                );
            }
            None => assert!(unmeasured.contains(&format!("`{code}`")), "{code}"),
        }
    }
}
