//! The detectors, on runs as an import joins them.

use std::collections::BTreeMap;
use std::fs;

use fathom_api::analysis::detect::{DETECTORS, Flag, Known, detect};
use fathom_api::trace::RunSummary;
use serde_json::{Value, json};

use crate::support::{Bench, Log, cell, corpus, lines};

fn flags(bench: &Bench, run: &RunSummary) -> Vec<Flag> {
    detect(&bench.load(&run.id).unwrap().run, &Known::default())
}

/// As an import stored them.
fn codes(bench: &Bench, run: &RunSummary) -> Vec<&'static str> {
    let stored = bench.only(&format!("run:{}", run.id)).flags;
    stored.iter().map(|code| DETECTORS.iter().find(|detector| detector.code == code).unwrap().code).collect()
}

/// The flag on a log of these steps, the last of which has this reply and this logged answer.
#[track_caller]
fn flag_on(steps: Vec<Value>, (reply, answer): (&str, Value), code: &str) -> Flag {
    let log = Log { answer: None, ..Log::new(1, 0, "Sales by person: Alice 3, Bob 7.", "") }.steps(steps);
    let mut records = log.iterations();
    let last = records.last_mut().unwrap();
    (last["response"], last["final_answer"]) = (json!(reply), answer);
    let bench = Bench::with(&[("run.jsonl", lines([log.metadata()].into_iter().chain(records)))]);
    let flags = flags(&bench, &bench.only(""));
    flags.iter().find(|flag| flag.code == code).unwrap_or_else(|| panic!("{flags:#?}")).clone()
}

fn setting(code: &str, name: &str, value: Value) -> Value {
    let mut cell = cell(code, "");
    cell["result"]["locals"][name] = value;
    cell
}

#[test]
fn every_starting_code_has_a_detector() {
    let codebook: Vec<_> = Bench::new().codebook().unwrap().into_iter().map(|code| code.name).collect();
    let detectors = Vec::from_iter(DETECTORS.iter().map(|detector| detector.code.to_owned()));
    assert_eq!(detectors, codebook);
}

#[test]
fn an_answer_from_imagined_output_is_flagged() {
    let reply = "```repl\nprint(top(context))\n```\nOutput: Alice 1200\nFINAL(Alice)";
    let flag =
        flag_on(vec![cell("print(top(context))", "Bob 7\n")], (reply, json!("Alice")), "invented-output");
    assert_eq!(flag.quote.unwrap(), "Output: Alice 1200");
    assert!(flag.evidence.contains("printed “Bob 7”"), "{}", flag.evidence);
}

#[test]
fn a_variables_name_is_flagged_with_its_value() {
    for reply in ["```repl\nresult = 6 * 7\nFINAL(result)\n```", "Done."] {
        let steps = vec![setting("result = 6 * 7", "result", json!(42))];
        let flag = flag_on(steps, (reply, json!("result")), "format-collapse");
        assert_eq!(flag.evidence, "The answer is the name of a variable, not its value, which was “42”.");
    }
}

#[test]
fn the_parsers_own_pair_is_an_unresolved_variable() {
    let steps = vec![setting("answer = 'Bob'", "answer", json!("Bob"))];
    let flag = flag_on(steps, ("FINAL_VAR(answer)", json!(["FINAL_VAR", "answer"])), "format-collapse");
    assert_eq!(
        flag.evidence,
        "The answer is an unresolved reference to the variable answer, which held “Bob”."
    );
}

#[test]
fn an_answer_cut_at_a_parenthesis_is_flagged() {
    let flag = flag_on(vec![cell("print(1)", "1\n")], ("FINAL(f(1, 2) + g(3))", json!("f(1, 2")), "cut-off");
    assert!(flag.evidence.contains("goes on with “) + g(3)”"), "{}", flag.evidence);
}

#[test]
fn a_right_answer_with_no_code_having_worked_is_flagged() {
    let mut broken = cell("print(context)", "");
    broken["result"]["stderr"] = json!("the sandbox is not running");
    let log = Log::new(1, 0, "The ship is the Aurora.", "Aurora").steps(vec![broken; 3]);
    let result =
        json!({"log_file": "run.jsonl", "predicted": "Aurora", "ground_truth": "Aurora", "correct": true});
    let bench = Bench::with(&[("run.jsonl", log.text()), ("results.jsonl", lines([result]))]);
    let run = bench.only("score:1 is:log");
    assert_eq!(codes(&bench, &run), ["never-read", "error-loop"]);
    assert!(flags(&bench, &run)[0].evidence.contains("no code having worked"));
}

fn imported(part: &str) -> Bench {
    let bench = Bench::new();
    bench.add(&[corpus(part)]);
    bench
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn the_papers_exhibits_are_flagged_and_no_others() {
    let bench = imported("paper-results");
    let flagged = |code, query| {
        let runs = bench.all(query).into_iter().filter(|run| codes(&bench, run).contains(&code));
        let mut samples: Vec<u32> = runs.map(|run| run.sample.unwrap().parse().unwrap()).collect();
        samples.sort_unstable();
        samples
    };
    assert_eq!(flagged("hallucination", "model:deepseek dataset:ruler depth:2"), [5, 11, 13, 16, 18]);
    assert_eq!(flagged("format-collapse", "model:kimi dataset:oolong depth:1"), [17]);
    assert_eq!(flagged("format-collapse", "model:kimi dataset:oolong depth:2"), [19]);
    assert_eq!(flagged("format-collapse", "model:kimi dataset:ruler depth:2"), [1, 14]);
    assert_eq!((flagged("hallucination", "").len(), flagged("format-collapse", "").len()), (5, 4));
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn the_pairs_that_broke_say_why() {
    let bench = imported("rlm-pairs");
    assert!(codes(&bench, &bench.only("sample:13 depth:2")).contains(&"starved-helper"));
    let unparsed = codes(&bench, &bench.only("sample:7 depth:2"));
    assert_eq!(unparsed, ["format-collapse", "lost-answer", "stall", "out-of-steps"]);
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn flags_agree_with_the_model_labelled_runs() {
    const LOOKED_FOR: [&str; 7] = [
        "format-collapse",
        "out-of-steps",
        "stall",
        "never-read",
        "silent-repl",
        "phantom-tool",
        "starved-helper",
    ];
    let bench = imported("labelled");
    let runs = bench.all("is:log");
    // For each code: runs with both a flag and a label, with a flag, and with a label.
    let mut counts: BTreeMap<&str, [u32; 3]> = BTreeMap::new();
    for line in fs::read_to_string(corpus("labelled/labels.tsv")).unwrap().lines().skip(1) {
        let row: Vec<_> = line.split('\t').collect();
        let run = runs.iter().find(|run| run.source.ends_with(row[0]) && run.position.to_string() == row[1]);
        let flagged = codes(&bench, run.unwrap());
        for code in LOOKED_FOR {
            let (is_flagged, is_labelled) =
                (flagged.contains(&code), row[2].split(',').any(|label| label == code));
            for (count, holds) in counts.entry(code).or_default().iter_mut().zip([
                is_flagged && is_labelled,
                is_flagged,
                is_labelled,
            ]) {
                *count += u32::from(holds);
            }
        }
    }
    println!("both, flagged, labelled: {counts:?}");
    let [both, flagged, labelled] =
        [0, 1, 2].map(|column| counts.values().map(|row| row[column]).sum::<u32>());
    assert!(labelled > 0 && 10 * both >= 9 * flagged.max(labelled), "{counts:?}");
}

#[test]
fn a_built_in_flag_says_how_far_its_rule_can_be_trusted() {
    let row = json!({"id": 1, "predicted": "FINAL_VAR(x)", "ground_truth": "Wren", "correct": false});
    let flag = Bench::with(&[("rows.jsonl", lines([row]))]).flags("").unwrap().remove(0);
    assert!(flag.reliability.unwrap().contains("runs that it was not written from"));
}
