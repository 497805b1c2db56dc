//! Layouts that other releases of the same programs write.

use fathom_api::trace::{Ending, TokenBasis};
use serde_json::{Value, json};

use super::{captions, imported, run, text};
use crate::support::{Bench, lines};

#[test]
fn a_saved_rlmflow_graph_reads_alike_as_a_list_or_a_tree() {
    for name in ["rlmflow-graph.json", "rlmflow-tree.json"] {
        let bench = imported(name);
        let summary = bench.only("depth:2 dusk in:context");
        assert_eq!((summary.model, summary.input_tokens, summary.seconds), (None, Some(300), Some(7.0)));
        let run = run(&bench, "");
        let calls: Vec<_> = run.steps[0].calls().map(|call| (&*call.prompt, &*call.response)).collect();
        assert_eq!((calls, &*run.steps[0].cells[0].stdout), (vec![("Read it", "Wren")], "Wren"));
        assert_eq!(
            (run.steps.len(), run.steps[0].seconds, run.answer.as_deref()),
            (2, Some(5.0), Some("Wren"))
        );
    }
}

#[test]
fn agents_in_folders_inside_one_another_are_one_run_whatever_their_graph_holds() {
    let graph: Value = serde_json::from_str(&text("rlmflow-graph.json")).unwrap();
    for manifest in [&graph, &json!({"root_agent_id": "root", "agents": []})] {
        let bench = Bench::new();
        bench.write("graph.json", format!("{manifest:#}"));
        bench.write("latest.json", r#"{"result": "Wren"}"#);
        for (agent, folder) in [("root", "root"), ("root.clerk", "root/clerk")] {
            let nodes = graph["nodes"].as_array().unwrap().iter().filter(|node| node["agent_id"] == agent);
            bench.write(&format!("agents/{folder}/session.jsonl"), lines(nodes.cloned()));
        }
        let report = bench.add(&[bench.path("")]);
        assert_eq!((report.files, report.problems, report.skipped), (1, Vec::new(), Vec::new()));
        assert_eq!(run(&bench, "steps:2").steps[0].calls().count(), 1);
    }
}

#[test]
fn rlmkits_messages_are_steps_with_their_children() {
    let bench = imported("rlmkit-trace.json");
    let summary = bench.only("depth:2 steps:3 ending:answered");
    assert_eq!((summary.input_tokens, summary.token_basis), (Some(400), TokenBasis::Measured));
    assert_eq!(captions(&bench, "")[0], "1 Runs code that fails with NameError");
    assert_eq!(run(&bench, "").steps[1].calls().map(|call| &*call.response).collect::<Vec<_>>(), ["Wren"]);
}

#[test]
fn later_fast_rlm_lists_tools_after_the_question_and_marks_the_end() {
    let probe = "Required output schema for FINAL (JSON Schema):\n{}\n---\nContext type:  <class 'str'>\n\
        Context length: 11\nContext:  Which ship?\n---\nAvailable tools: (none provided)";
    let times = json!({"execution_start": "2026-03-01T10:00:00Z", "execution_end": "2026-03-01T10:00:02Z"});
    let refusal = "[FULL OUTPUT SHOWN]... \nFINAL value failed schema validation.";
    let mut events = [
        json!({"event_type": "execution_result", "step": 0, "output": probe}),
        json!({"event_type": "execution_result", "step": 1, "code": "FINAL(1)", "output": refusal, "hasError": true, "timestamps": times}),
        json!({"event_type": "agent_end"}),
    ];
    events.iter_mut().for_each(|event| (event["run_id"], event["depth"]) = ("a".into(), 0.into()));
    let run = run(&Bench::with(&[("log", lines(events))]), "");
    assert_eq!((run.sample.question.as_deref(), run.ending), (Some("Which ship?"), Ending::Budget));
    let cell = &run.steps[0].cells[0];
    assert_eq!((&*cell.stderr, cell.seconds), ("FINAL value failed schema validation.", Some(2.0)));
}

#[test]
fn a_recursive_think_reply_reads_as_words() {
    let reply = json!({"analysis": "Two\nships.", "updated_state": {"current_solution": "Wren", "open_questions": ""}});
    let step =
        json!({"state_before": {}, "state_after": {}, "model_output": format!("```json\n{reply}\n```")});
    let run = run(&Bench::with(&[("log", lines([step]))]), "");
    assert_eq!(run.steps[0].message, "**Analysis:** Two\nships.\n\n**Current solution:** Wren");
}

#[test]
fn an_inspect_agent_used_as_a_tool_is_a_nested_run() {
    let bench = imported("inspect-agents.json");
    let summary = bench.only("");
    assert_eq!((summary.step_count, summary.nested_run_count, summary.input_tokens), (2, 1, Some(400)));
    let run = run(&bench, "");
    let call = run.steps[0].calls().next().unwrap();
    assert_eq!((&*call.prompt, &*call.response), ("Read the ledger", "The Wren"));
    assert_eq!(call.nested.as_ref().unwrap().steps[0].cells[0].stdout, "The Wren sailed at dusk.");
}

#[test]
fn spans_as_pythons_sdk_prints_them_are_a_trace() {
    let bench = imported("otel-console.json");
    let summary = bench.only("model:tiny-3 ship in:question");
    assert_eq!((summary.input_tokens, summary.seconds), (Some(100), Some(4.0)));
    assert_eq!(run(&bench, "").answer.as_deref(), Some("Wren"));
}

#[test]
fn the_items_of_one_response_are_one_step() {
    let run = run(&imported("responses.jsonl"), "steps:2");
    let results: Vec<_> = run.steps[0].cells.iter().map(|cell| &*cell.stdout).collect();
    assert_eq!((run.steps[0].thinking.as_deref(), results), (Some("Try both quays."), vec!["Lark", "Wren"]));
}

#[test]
fn cached_input_is_counted_where_a_provider_counts_it_apart() {
    let usage = json!({"input_tokens": 5, "cache_read_input_tokens": 90, "cache_creation_input_tokens": 5, "output_tokens": 10});
    let chat = lines([json!({"messages": [{"role": "assistant", "content": "Wren", "usage": usage}]})]);
    assert_eq!(Bench::with(&[("log", chat)]).only("").input_tokens, Some(100));
    let episode = text("verifiers-episodes.jsonl")
        .replace(r#""prompt_tokens""#, r#""cached_input_tokens": 50, "prompt_tokens""#);
    assert_eq!(Bench::with(&[("log", episode)]).only("").input_tokens, Some(150));
}

#[test]
fn a_harbor_trial_gives_its_trajectory_a_task_and_a_score() {
    let bench = Bench::new();
    let verdict = json!({"rewards": {"reward": 1.0}});
    let trial = json!({"task_name": "ledger", "trial_name": "ledger__1", "source": "quays", "agent_info": {}, "verifier_result": verdict});
    bench.write("trial/agent/trajectory.json", text("atif/helper.json"));
    bench.write("trial/result.json", format!("{trial:#}"));
    let report = bench.add(&[bench.path("")]);
    assert_eq!((report.files, report.problems, report.skipped), (1, Vec::new(), Vec::new()));
    assert_eq!(run(&bench, "sample:ledger dataset:quays score:1").steps.len(), 1);
}
