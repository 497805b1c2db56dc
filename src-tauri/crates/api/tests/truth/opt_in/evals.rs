//! Fathom's figures against those of Inspect and verifiers.

use std::collections::BTreeMap;
use std::path::PathBuf;

use fathom_api::trace::{Ending, Stop};
use serde::Deserialize;

use super::run_script;
use crate::evals::told_apart_by_settings;
use crate::figures::{conditions, run_of};
use crate::support::Bench;

/// What the library says of one configuration.
#[derive(Deserialize)]
struct Figures {
    name: String,
    score: f64,
    input_tokens: u64,
}

struct Written {
    files: Bench,
    figures: Vec<Figures>,
}

impl Written {
    fn by(script: &str) -> Self {
        let files = Bench::new();
        let printed = run_script(script, &files.path(""));
        let figures = printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        Self { files, figures }
    }

    fn folders(&self, names: &[&str]) -> Vec<PathBuf> {
        names.iter().map(|name| self.files.path(name)).collect()
    }

    /// A study of each configuration alone, whose figures are the library's or else say that they are not.
    fn checked(&self) -> BTreeMap<&str, Bench> {
        let mut studies = BTreeMap::new();
        for Figures { name, score, input_tokens } in &self.figures {
            let bench = Bench::new();
            let report = bench.add(&self.folders(&[name]));
            let [condition] = &conditions(&bench)[..] else { panic!("{name} is not one condition") };
            let (totals, problems) = (&condition.totals, &report.problems);
            assert_eq!((totals.spending.input_tokens, totals.own_scored), (Some(*input_tokens), 0), "{name}");
            if name == "best-epoch" {
                assert!(
                    problems[0].message.contains(&format!("“max” over epochs, is {score:.3}")),
                    "{problems:?}"
                );
            } else {
                assert!(problems.is_empty() && report.skipped.is_empty(), "{name}: {report:?}");
                assert!((totals.mean_score.unwrap() - score).abs() < 1e-6, "{name}: {totals:?}, not {score}");
            }
            studies.insert(name.as_str(), bench);
        }
        studies
    }

    /// Only `patient` differs from `usual` in nothing but bookkeeping.
    fn check_conditions(&self, others: &[&str]) {
        for other in others.iter().chain(&["patient"]) {
            let bench = Bench::new();
            bench.add(&self.folders(&["usual", other]));
            assert_eq!(told_apart_by_settings(&bench), if *other == "patient" { 1 } else { 2 }, "{other}");
        }
    }
}

/// Its steps, sub-calls, nested runs and depth reached.
fn outline(bench: &Bench) -> [u32; 4] {
    let run = bench.only("sample:1");
    [run.step_count, run.sub_call_count, run.nested_run_count, run.deepest_level.unwrap()]
}

#[test]
#[ignore = "needs FATHOM_PRODUCERS_PYTHON, a Python with inspect-ai"]
fn inspects_own_figures_are_fathoms() {
    let written = Written::by("inspect_logs.py");
    let studies = written.checked();
    written.check_conditions(&["warm", "short", "any-target", "agent", "limit"]);
    assert_eq!(run_of(&studies["short"], "sample:1").last_stop(), Some(Stop::CutOff));
    assert_eq!(studies["errors"].only("ending:error").score, None);
    assert_eq!(studies["limit"].only("sample:1").ending, Ending::Budget);
    assert_eq!(
        ["helpers", "agent", "aside"].map(|name| outline(&studies[name])),
        [[4, 6, 2, 2], [2, 2, 0, 1], [2, 1, 0, 1]]
    );
    let run = run_of(&studies["helpers"], "sample:1");
    let prompts: Vec<_> = run.steps[0].cells[0].calls.iter().map(|call| call.prompt.clone()).collect();
    assert_eq!(prompts, ["Count part one".into(), format!("Count part one{}", " again".repeat(40))]);
}

#[test]
#[ignore = "needs FATHOM_PRODUCERS_PYTHON, a Python with verifiers"]
fn verifiers_own_figures_are_fathoms() {
    let written = Written::by("verifiers_logs.py");
    let studies = written.checked();
    written.check_conditions(&["warm", "short", "errors", "helpers", "limit"]);
    assert_eq!(run_of(&studies["short"], "sample:1").last_stop(), Some(Stop::CutOff));
    assert_eq!(studies["errors"].only("ending:error").score, None);
    assert_eq!(studies["limit"].only("sample:1").ending, Ending::Budget);
    assert_eq!((studies["best-of-n"].all("").len(), outline(&studies["helpers"])), (12, [2, 1, 0, 1]));
}
