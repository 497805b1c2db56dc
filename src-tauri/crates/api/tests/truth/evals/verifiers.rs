use fathom_api::trace::{Ending, Stop, TokenBasis};
use serde_json::{Value, json};

use super::{told_apart_by_settings, with};
use crate::figures::{conditions, opened, run_of, scores};
use crate::support::{Bench, lines};

fn episode(id: u32, trace: Value) -> Value {
    let nodes = [given(None, "user", "How many?"), turn(0, "12", json!([]))];
    let rewards = json!({"correct": {"score": 1.0, "weight": 1.0}});
    let trace = with(json!({"task": {}, "ok": true, "nodes": nodes, "rewards": rewards}), trace);
    let task = json!({"data": {"idx": id, "answer": "12"}});
    json!({"id": id, "env": {"id": "rows"}, "task": task, "ok": trace["ok"], "errors": [], "traces": [trace]})
}

fn given(parent: Option<u32>, role: &str, text: &str) -> Value {
    json!({"parent": parent, "message": {"role": role, "content": text}})
}

fn turn(parent: u32, text: &str, links: Value) -> Value {
    with(given(Some(parent), "assistant", text), json!({"sampled": true, "semantic_parents": links}))
}

fn rollout(more: Value) -> Value {
    let [prompt, completion] = [("user", "How many?"), ("assistant", "12")]
        .map(|(role, text)| json!([{"role": role, "content": text}]));
    with(
        json!({"example_id": 0, "prompt": prompt, "completion": completion, "answer": "12", "reward": 1.0}),
        more,
    )
}

fn study_of(records: impl IntoIterator<Item = Value>) -> Bench {
    Bench::with(&[("log", lines(records))])
}

#[test]
fn a_sub_agent_is_a_nested_run() {
    let bench = opened("verifiers-subagent");
    let (summary, run) = (bench.only(""), run_of(&bench, ""));
    assert_eq!((summary.step_count, summary.nested_run_count, summary.input_tokens), (2, 1, Some(400)));
    let (cell, answer) = (&run.steps[0].cells[0], run.answer.as_deref());
    assert_eq!((&*cell.stdout, answer), ("helper says 7", Some("12")));
    assert_eq!((&*cell.calls[0].prompt, &*cell.calls[0].response), ("Count part one", "Part one has 7"));
    assert_eq!(cell.calls[0].nested.as_ref().unwrap().steps[0].cells[0].stdout, "7");
}

#[test]
fn a_history_written_anew_is_still_the_roots_and_a_side_branch_is_a_sub_call() {
    let nodes = [
        given(None, "user", "How many?"),
        turn(0, "Looking.", json!([])),
        given(None, "user", "Read part one"),
        turn(2, "7", json!([])),
        given(None, "user", "So far: 7"),
        turn(
            4,
            "Looking on.",
            json!([{"node": 1, "type": "compaction"}, {"node": 3, "type": "vendor:review"}]),
        ),
        given(Some(4), "assistant", "Looking on"),
        given(Some(6), "user", "Go on"),
        turn(7, "12", json!([])),
    ];
    let run = run_of(&study_of([episode(0, json!({"nodes": nodes}))]), "");
    let said: Vec<_> = run.steps.iter().map(|step| (&*step.message, step.feedback.as_deref())).collect();
    assert_eq!(said, [("Looking.", Some("So far: 7")), ("Looking on.", Some("Go on")), ("12", None)]);
    let calls: Vec<_> = run.steps[0].calls().map(|call| (&*call.prompt, &*call.response)).collect();
    assert_eq!((calls, run.nested_run_count()), (vec![("Read part one", "7")], 0));
    assert!(run.unknown_parts.contains("link of type “vendor:review”"));
}

#[test]
fn the_harness_gives_the_depth() {
    let bench = opened("verifiers-depth");
    assert_eq!((bench.only("depth:0").score, bench.only("depth:2").score), (Some(1.0), Some(0.0)));
    let labels: Vec<_> = conditions(&bench).into_iter().map(|view| view.condition.label).collect();
    assert_eq!(labels, ["Depth 0", "Depth 2"]);
}

#[test]
fn a_judge_is_no_part_of_the_run_that_it_judges() {
    let run = opened("verifiers-judge").only("");
    assert_eq!((run.answer.as_deref(), run.logged_score, run.step_count), (Some("12"), Some(1.0), 1));
    assert_eq!(run.fields["judge.reply"].0, "The work passes.");
}

#[test]
fn each_attempt_of_an_episode_is_a_run() {
    let bench = opened("verifiers-best-of-n");
    assert_eq!(scores(&bench), [(4, 75)]);
    let wrong = run_of(&bench, "score:0");
    assert_eq!(Some(&wrong.steps[0].message), wrong.answer.as_ref());
}

#[test]
fn a_failed_trace_is_left_out_and_one_at_its_limit_counts() {
    let errors = json!([{"type": "TaskError", "message": "torn"}]);
    let bench = study_of([
        episode(0, json!({"ok": false, "errors": errors})),
        episode(1, json!({"stop_condition": "max_turns", "calls": [{"node": 1, "finish_reason": "length"}]})),
        episode(2, json!({"errors": errors, "rewards": {"correct": {"score": 0.0}, "tidy": null}})),
        with(episode(3, json!({})), json!({"ok": false, "errors": errors, "traces": []})),
    ]);
    let outcomes: Vec<_> = bench.all("").iter().map(|run| (run.ending, run.score)).collect();
    let failed = (Ending::Error, None);
    assert_eq!(outcomes, [failed, (Ending::Budget, Some(1.0)), (Ending::Answered, Some(0.0)), failed]);
    assert_eq!((run_of(&bench, "sample:1").last_stop(), scores(&bench)), (Some(Stop::CutOff), vec![(4, 50)]));
}

#[test]
fn an_rlm_environment_counts_its_sub_calls() {
    let run = opened("verifiers-rlmenv").only("");
    assert_eq!((run.ending, run.answer.as_deref()), (Ending::Answered, Some("12")));
    assert_eq!((run.sub_call_count, run.deepest_level), (20, Some(1)));
    assert_eq!((run.input_tokens, run.token_basis), (Some(903_000), TokenBasis::Measured));
}

#[test]
fn an_answer_from_a_variable_is_not_guessed() {
    let arguments = json!({"code": "answer['content'] = '1' + n\nanswer['ready'] = True"});
    let completion = json!([{"role": "assistant", "tool_calls": [{"name": "repl", "arguments": arguments}]}]);
    let more = json!({"completion": completion, "stop_condition": "answer_ready", "sub_llm_call_count": 0});
    let run = study_of([rollout(more)]).only("");
    assert_eq!((run.ending, run.answer), (Ending::Answered, None));
}

#[test]
fn a_measure_is_not_the_expected_answer() {
    let runs = opened("verifiers-metric-as-expected").all("");
    assert_eq!(Vec::from_iter(runs.iter().map(|run| run.expected.as_deref())), [Some("10"), Some("11")]);
}

#[test]
fn a_rollout_is_at_its_limit_only_if_that_stopped_it() {
    let ending = |more| run_of(&study_of([rollout(more)]), "");
    let single = ending(json!({"stop_condition": "max_turns_reached", "is_truncated": true}));
    assert_eq!((single.ending, single.last_stop()), (Ending::Answered, Some(Stop::CutOff)));
    let long = ending(json!({"stop_condition": "prompt_too_long", "is_truncated": true}));
    assert_eq!((long.ending, long.last_stop()), (Ending::Budget, None));
}

#[test]
fn the_metadata_beside_older_results_gives_their_condition() {
    let (bench, results) = (Bench::new(), lines([rollout(json!({}))]));
    let before = bench.write("a/results.jsonl", &results);
    bench.add(&[before]);
    let id = bench.only("").id;
    let metadata =
        json!({"env_id": "rows", "model": "root", "sampling_args": {"temperature": 0.0}, "env_args": {}});
    let arms = [
        json!({}),
        json!({"sampling_args": {"temperature": 1}}),
        json!({"env_args": {"sub_model": "small"}}),
    ];
    for (folder, more) in ["a", "b", "c"].into_iter().zip(arms) {
        bench.write(&format!("{folder}/metadata.json"), format!("{:#}", with(metadata.clone(), more)));
        bench.write(&format!("{folder}/results.jsonl"), &results);
    }
    let report = bench.add(&[bench.path("")]);
    assert_eq!((report.problems, report.skipped), (vec![], vec![]));
    assert_eq!((bench.all("dataset:rows model:root").len(), told_apart_by_settings(&bench)), (3, 3));
    assert_eq!(bench.load(&id).unwrap().run.steps[0].message, "12");
}
