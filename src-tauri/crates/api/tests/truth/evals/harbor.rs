use fathom_api::trace::{Ending, Stop};
use serde_json::{Value, json};

use super::with;
use crate::figures::{beside, conditions, opened, run_of, scores};
use crate::support::Bench;

fn trajectory(session: &str, turn: Value) -> String {
    let steps = [
        json!({"source": "user", "message": "How many?"}),
        with(json!({"source": "agent", "message": "12"}), turn),
    ];
    let agent =
        json!({"name": "deckhand", "model_name": "root", "extra": {"temperature": 0.7, "cwd": session}});
    format!(
        "{:#}",
        json!({"schema_version": "ATIF-v1.8", "session_id": session, "agent": agent, "steps": steps})
    )
}

fn result(name: &str, more: Value) -> String {
    let trial = json!({
        "task_name": "rows", "trial_name": name, "source": "bench", "agent_info": {"name": "deckhand"},
        "config": {"agent": {"model_name": "lab/root", "kwargs": {"logs_dir": name}}},
        "verifier_result": {"rewards": {"reward": 1.0}},
    });
    format!("{:#}", with(trial, more))
}

fn failure(name: &str, is_valid: bool) -> Value {
    let policy = json!({"has_valid_reward": is_valid});
    let failure = json!({"exception_type": name, "exception_message": "", "policy": policy});
    json!({"exception_info": failure, "verifier_result": {"rewards": {"reward": 0.0}}})
}

#[test]
fn a_trial_is_joined_to_a_log_that_is_no_atif() {
    let bench = opened("harbor-dspy");
    let run = run_of(&bench, "sample:rows dataset:bench model:gpt-5 score:1");
    assert_eq!((run.answer.as_deref(), &*run.steps[0].cells[0].code), (Some("12"), "SUBMIT(solution='12')"));
    assert_eq!(bench.all("").len(), 1);
}

#[test]
fn the_steps_of_a_task_are_one_run_which_the_id_of_each_opens() {
    let bench = opened("harbor-steps");
    let run = run_of(&bench, "");
    assert_eq!((run.sample.id.as_deref(), run.score, run.steps.len()), (Some("rows"), Some(1.0), 2));
    assert_eq!((run.steps[0].feedback.as_deref(), run.answer.as_deref()), (Some("Do two"), Some("Done two")));
    for step in ["one", "two"] {
        let text = std::fs::read_to_string(
            bench.path(&format!("harbor-steps/rows__b/steps/{step}/agent/trajectory.json")),
        );
        let alone = Bench::with(&[("log", text.unwrap())]).only("").id;
        assert_eq!(bench.load(&alone).unwrap().summary.id, bench.only("").id);
    }
}

#[test]
fn any_part_of_a_trial_stands_for_the_whole() {
    for part in ["result.json", "steps/two/agent/trajectory.json"] {
        let bench = beside("harbor-steps");
        bench.add(&[bench.path("harbor-steps/rows__b").join(part)]);
        assert_eq!(bench.only("score:1").step_count, 2);
    }
}

#[test]
fn a_result_that_was_imported_before_its_log_is_the_same_run() {
    let bench = Bench::with(&[("a/result.json", result("a", json!({})))]);
    let id = bench.only("score:1 steps:0").id;
    bench.add_file("a/agent/trajectory.json", trajectory("s", json!({})));
    assert_eq!((bench.all("").len(), bench.load(&id).unwrap().summary.step_count), (1, 1));
}

#[test]
fn a_job_is_one_condition_without_the_trials_that_harbor_leaves_out() {
    let spent = json!({"agent_result": {"n_input_tokens": 900, "n_cache_tokens": 800, "n_output_tokens": 9, "cost_usd": 0.5}});
    let bench = Bench::with(&[
        ("a/result.json", result("a", spent)),
        ("a/agent/trajectory.json", trajectory("s", json!({}))),
        ("a/verifier/ctrf.json", json!({"results": [{"id": 1, "passed": true}]}).to_string()),
        ("b/result.json", result("b", failure("AgentTimeoutError", true))),
        ("b/agent/trajectory.json", trajectory("s", json!({}))),
        ("c/result.json", result("c", failure("ApiRateLimitError", false))),
        ("d/result.json", result("d", json!({"verifier_result": null}))),
    ]);
    let totals = &conditions(&bench)[0].totals;
    assert_eq!((scores(&bench), totals.scored, totals.spending.dollars), (vec![(4, 50)], 2, Some(0.5)));
    assert_eq!((bench.only("score:0").ending, bench.only("ending:error").score), (Ending::Budget, None));
}

#[test]
fn an_agents_arguments_tell_conditions_apart() {
    let arm = json!({"config": {"agent": {"kwargs": {"llm_kwargs": {"top_k": 5}}}}});
    let bench =
        Bench::with(&[("a/result.json", result("a", json!({}))), ("b/result.json", result("b", arm))]);
    assert_eq!(scores(&bench), [(1, 100), (1, 100)]);
}

#[test]
fn a_sub_agents_file_is_no_run_of_its_own_and_its_id_opens_its_parent() {
    let calls =
        ["a", "b"].map(|id| json!({"tool_call_id": id, "function_name": "delegate", "arguments": {}}));
    let results = json!([{"source_call_id": "a", "subagent_trajectory_ref": [{"trajectory_path": "helpers/one.json"}]}]);
    let helper = trajectory("helper", json!({"extra": {"stop_reason": "max_tokens"}}));
    let alone = Bench::with(&[("log", helper.clone())]).only("").id;
    let root = trajectory("root", json!({"tool_calls": calls, "observation": {"results": results}}));
    let bench = Bench::with(&[("root.json", root), ("helpers/one.json", helper)]);
    assert_eq!(bench.add(&[bench.path("helpers/one.json")]).runs_added, 0);
    assert_eq!(bench.load(&alone).unwrap().summary.id, bench.only("").id);
    assert_eq!(run_of(&bench, "").steps[0].cells[0].calls[0].last_stop(), Some(Stop::CutOff));
}
