use fathom_api::trace::{Ending, RunSummary, TokenBasis};
use serde_json::{Value, json};

use super::run_script;
use crate::figures::conditions;
use crate::support::Bench;

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

fn asked<'r>(runs: &'r [RunSummary], own: &Value) -> Vec<&'r RunSummary> {
    runs.iter().filter(|run| run.question.as_deref() == own["question"].as_str()).collect()
}

#[test]
#[ignore = "needs the libraries: set FATHOM_PRODUCERS_PYTHON"]
fn dspy_evaluate_gives_the_score_that_it_returns() {
    let written = Bench::new();
    let arms: Value = serde_json::from_str(&run_script("dspy_logs.py", &written.path(""))).unwrap();
    for form in ["json", "csv"] {
        let bench = Bench::new();
        assert_eq!(bench.add(&[written.path(form)]).problems, [], "{form}");
        let conditions = conditions(&bench);
        assert_eq!(conditions.len(), items(&arms).len(), "{form}");
        for (condition, arm) in conditions.iter().zip(items(&arms)) {
            let percent = condition.totals.mean_score.unwrap() * 100.0;
            assert!((percent - arm["percent"].as_f64().unwrap()).abs() < 0.01, "{form}: {percent} {arm}");
            let runs = bench.all(&condition.query);
            assert_eq!(runs.len(), items(&arm["runs"]).len(), "{form}");
            for own in items(&arm["runs"]) {
                let run = asked(&runs, own)[0];
                let read = json!({
                    "question": run.question, "expected": run.expected, "answer": run.answer,
                    "steps": run.step_count, "score": run.logged_score,
                });
                assert_eq!(read, *own, "{form}");
                assert_eq!(
                    run.ending == Ending::Forced,
                    own["question"].as_str().unwrap().contains("shed 3")
                );
                let context = bench.load(&run.id).unwrap().run.sample.context.clone();
                assert!(context.unwrap().text.starts_with("Shed"), "{form}");
            }
        }
    }
}

#[test]
#[ignore = "needs the libraries: set FATHOM_PRODUCERS_PYTHON"]
fn rlms_logs_and_objects_give_what_completion_returns() {
    let written = Bench::new();
    let arms: Value = serde_json::from_str(&run_script("rlms_logs.py", &written.path(""))).unwrap();
    let arms = arms.as_object().unwrap();
    // Every arm has the same script.
    let returned = items(&arms["usual"]);
    assert!(arms.values().all(|arm| items(arm) == returned));
    let right = returned.iter().filter(|own| own["correct"] == true).count() as f64 / returned.len() as f64;
    for form in ["logs", "returned.jsonl"] {
        let bench = Bench::new();
        assert_eq!(bench.add(&[written.path(form)]).problems, [], "{form}");
        let conditions = conditions(&bench);
        assert_eq!(conditions.len(), arms.len(), "{form}: {conditions:#?}");
        for condition in conditions {
            let runs = bench.all(&condition.query);
            assert_eq!(runs.len(), returned.len(), "{form}");
            assert_eq!(condition.totals.mean_score, (form == "logs").then_some(right));
            for own in returned {
                let run = asked(&runs, own)[0];
                let read = json!([run.answer, run.step_count, run.sub_call_count]);
                assert_eq!(read, json!([own["answer"], own["steps"], own["sub_calls"]]), "{form}");
                assert_eq!(run.ending == Ending::Forced, own["question"] == "Endless?");
                if form == "logs" {
                    assert_ne!(run.token_basis, TokenBasis::Measured);
                    continue;
                }
                // The library's own total leaves out nested runs.
                let total =
                    if run.nested_run_count == 0 { "returned_input_tokens" } else { "served_input_tokens" };
                assert_eq!((run.input_tokens, run.token_basis), (own[total].as_u64(), TokenBasis::Measured));
            }
        }
    }
}
