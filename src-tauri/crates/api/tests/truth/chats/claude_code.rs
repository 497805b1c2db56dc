use std::fs;

use fathom_api::trace::{Ending, TokenBasis};
use serde_json::{Value, json};

use super::{cells, dollars, problems, read};
use crate::figures::{conditions, opened, run_of};
use crate::support::{Bench, corpus, lines};

fn turn(id: &str, block: Value) -> Value {
    let usage = json!({"input_tokens": 10, "cache_read_input_tokens": 90, "output_tokens": 1});
    json!({"type": "assistant", "message": {"id": id, "role": "assistant", "model": "tiny-1", "content": [block], "usage": usage}})
}

fn says(id: &str, text: &str) -> Value {
    turn(id, json!({"type": "text", "text": text}))
}

fn calls(id: &str, call: &str, tool: &str) -> Value {
    turn(id, json!({"type": "tool_use", "id": call, "name": tool, "input": {"prompt": "Count them"}}))
}

fn hears(content: impl Into<Value>) -> Value {
    json!({"type": "user", "message": {"role": "user", "content": content.into()}})
}

fn result(call: &str, text: &str) -> Value {
    hears(json!([{"type": "tool_result", "tool_use_id": call, "content": text}]))
}

fn with(mut line: Value, more: Value) -> Value {
    line.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    line
}

fn stream(session: &str, setup: Value, rest: impl IntoIterator<Item = Value>) -> String {
    let first = with(json!({"type": "system", "subtype": "init", "model": "tiny-1"}), setup);
    lines([first].into_iter().chain(rest).map(|line| with(line, json!({"session_id": session}))))
}

/// Each line follows the one before, a second later.
fn transcript(name: &str, about: Value, own: impl IntoIterator<Item = Value>) -> String {
    lines(own.into_iter().zip(0..).map(|(line, at)| {
        let place = json!({
            "sessionId": "s-1", "uuid": format!("{name}{at}"), "timestamp": format!("2026-03-01T10:00:{at:02}Z"),
            "parentUuid": (at > 0).then(|| format!("{name}{}", at - 1)), "isSidechain": false,
        });
        with(with(line, place), about.clone())
    }))
}

fn session(about_result: Value) -> String {
    let own = [
        hears("How many lanterns?"),
        calls("m1", "t1", "Task"),
        with(result("t1", "ten"), about_result),
        says("m2", "10"),
    ];
    transcript("u", json!({}), own)
}

fn sub_agent(about: Value) -> String {
    let own = [hears("Count them"), calls("m3", "t2", "Read"), result("t2", "x x"), says("m4", "ten")];
    transcript("v", with(json!({"isSidechain": true}), about), own)
}

#[test]
fn a_turn_after_a_compaction_no_longer_has_the_turns_before() {
    let boundary = json!({"type": "system", "subtype": "compact_boundary"});
    let own = [hears("How many?"), calls("m1", "t1", "Read"), result("t1", "x x"), boundary, says("m2", "2")];
    let run = run_of(&Bench::with(&[("s.jsonl", transcript("u", json!({}), own))]), "is:compacted");
    let lost = run.steps.iter().map(|step| step.prompt_loss.clone().map(|loss| loss.steps));
    assert_eq!(Vec::from_iter(lost), [None, Some(0..1)]);
}

#[test]
fn lines_that_share_a_message_id_are_one_turn() {
    let bench = opened("claude-code-stream");
    let (summary, run) = (bench.only(""), run_of(&bench, ""));
    assert_eq!((summary.step_count, summary.input_tokens, summary.seconds), (2, Some(200), Some(4.0)));
    assert_eq!(
        cells(&run),
        [[r#"Read(file_path="a.txt")"#, "four", ""], [r#"Read(file_path="b.txt")"#, "six", ""]]
    );
    assert_eq!((run.answer.as_deref(), dollars(&bench)), (Some("10"), 0.01));
}

#[test]
fn a_result_between_the_lines_of_a_turn_does_not_end_it() {
    let own = [
        hears("Which?"),
        calls("m1", "t1", "Read"),
        result("t1", "four"),
        calls("m1", "t2", "Grep"),
        result("t2", "six"),
        says("m2", "10"),
    ];
    let bench = read(transcript("u", json!({}), own));
    let (summary, run) = (bench.only(""), run_of(&bench, ""));
    assert_eq!((summary.step_count, run.steps[0].cells.len(), run.steps[0].seconds), (2, 2, Some(4.0)));
    // No line says why its reply stopped, so none has its final count.
    assert_eq!((summary.input_tokens, summary.token_basis), (Some(200), TokenBasis::Partial));
}

#[test]
fn a_streams_sub_agent_is_nested_and_is_counted_and_paid_for_once() {
    let inside = |line| with(line, json!({"parent_tool_use_id": "t1"}));
    let end = json!({
        "type": "result", "subtype": "success", "result": "10", "total_cost_usd": 0.25,
        "usage": {"input_tokens": 20, "cache_read_input_tokens": 180, "output_tokens": 50},
        "modelUsage": {"tiny-1": {"inputTokens": 30, "cacheReadInputTokens": 270, "outputTokens": 80}},
    });
    let own = [
        calls("m1", "t1", "Agent"),
        inside(calls("m3", "t2", "Read")),
        inside(result("t2", "x x")),
        result("t1", "ten"),
        says("m2", "10"),
        end,
    ];
    let bench = read(stream("s1", json!({}), own));
    let (summary, run) = (bench.only(""), run_of(&bench, ""));
    assert_eq!((summary.step_count, summary.nested_run_count), (2, 1));
    assert_eq!((summary.input_tokens, summary.output_tokens, dollars(&bench)), (Some(300), Some(80), 0.25));
    let call = run.steps[0].calls().next().unwrap();
    assert_eq!(
        (&*call.prompt, &*call.response, summary.token_basis),
        ("Count them", "ten", TokenBasis::Measured)
    );
}

#[test]
fn the_result_gives_the_ending() {
    let endings = [
        (json!({"subtype": "error_max_turns", "is_error": true}), Ending::Budget),
        (json!({"subtype": "error_max_budget_usd", "is_error": true}), Ending::Budget),
        (json!({"subtype": "success", "is_error": true, "result": "API Error: 529"}), Ending::Error),
        (json!({"subtype": "error_during_execution", "terminal_reason": "aborted_tools"}), Ending::Cancelled),
        (json!({"subtype": "success", "result": ""}), Ending::Incomplete),
    ];
    for (end, ending) in endings {
        let own = [says("m1", "Let me see."), with(json!({"type": "result"}), end)];
        let run = read(stream("s1", json!({}), own)).only("");
        assert_eq!((run.ending, run.answer), (ending, None));
    }
}

#[test]
fn an_error_in_place_of_a_reply_is_no_step_and_no_answer() {
    let mut failed = with(says("m2", "API Error: 529"), json!({"isApiErrorMessage": true}));
    failed["message"]["model"] = json!("<synthetic>");
    let own = [hears("Which?"), calls("m1", "t1", "Read"), result("t1", "four"), failed];
    let run = read(transcript("u", json!({}), own)).only("model:tiny-1");
    assert_eq!((run.step_count, run.ending, run.answer), (1, Ending::Error, None));
}

#[test]
fn effort_tells_conditions_apart_and_the_working_folder_does_not() {
    let run = |(id, effort)| stream(id, json!({"effort": effort, "cwd": id}), [says("m1", id)]);
    let bench = read([("a", "low"), ("b", "low"), ("c", "high")].map(run).concat());
    assert_eq!((conditions(&bench).len(), bench.all("reasoning_effort:low").len()), (2, 2));
}

#[test]
fn a_sub_agents_transcript_is_nested_wherever_it_was_kept() {
    let named = session(json!({"toolUseResult": {"agentId": "a1"}}));
    let (agent, compaction) = (json!({"agentId": "a1"}), json!({"agentId": "acompact-1"}));
    let layouts = [
        vec![
            ("s-1.jsonl", named.clone()),
            ("s-1/subagents/agent-a1.jsonl", sub_agent(agent.clone())),
            ("s-1/subagents/agent-acompact-1.jsonl", sub_agent(compaction)),
        ],
        vec![("s-1.jsonl", named), ("agent-a1.jsonl", sub_agent(agent))],
        vec![("s-1.jsonl", session(json!({})) + &sub_agent(json!({})))],
    ];
    for files in layouts {
        let bench = Bench::with(&files);
        let (summary, run) = (bench.only(""), run_of(&bench, ""));
        assert_eq!((summary.step_count, summary.input_tokens), (2, Some(400)), "{}", files.len());
        let nested = run.steps[0].calls().next().unwrap().nested.as_ref().unwrap();
        assert_eq!((nested.steps.len(), nested.answer.as_deref()), (2, Some("ten")));
    }
}

#[test]
fn a_sub_agents_transcript_that_was_imported_alone_keeps_its_run() {
    let bench = Bench::with(&[("s-1/subagents/agent-a1.jsonl", sub_agent(json!({"agentId": "a1"})))]);
    let id = bench.only("").id;
    bench.write("s-1.jsonl", session(json!({})));
    bench.add(&[bench.path("")]);
    assert_eq!(bench.load(&id).unwrap().run.answer.as_deref(), Some("ten"));
}

#[test]
fn unknown_lines_are_reported_also_in_a_sub_agents_file() {
    let own = [
        json!({"type": "rate_limit_event"}),
        json!({"type": "omen"}),
        says("m1", "10"),
        json!({"type": "omen"}),
    ];
    let found = problems(stream("s1", json!({}), own));
    assert!(matches!(&found[..], [(3, said)] if said.starts_with("a line of type “omen”")), "{found:?}");
    let bench = Bench::new();
    let odd = lines([json!({"type": "omen", "isSidechain": true, "agentId": "a1"})]);
    bench.write("agent-a1.jsonl", sub_agent(json!({"agentId": "a1"})) + &odd);
    let [problem] = &bench.add_file("s-1.jsonl", session(json!({}))).problems[..] else { panic!() };
    assert!(
        problem.line == Some(5) && problem.message.starts_with("in agent-a1.jsonl, a line"),
        "{problem:?}"
    );
}

#[test]
#[ignore = "needs ../shared"]
fn real_streams_cost_what_their_results_say() {
    let runs = "../experiments/agent-transcripts/rlm_vs_agent_experiment/_archive/prior_cold_runs/rlm_skill_opus/_runs";
    let bench = read(fs::read_to_string(corpus(runs).join("task_17000206.stream.jsonl")).unwrap());
    let run = bench.only("");
    assert_eq!((run.step_count, run.input_tokens, run.output_tokens), (10, Some(355_819), Some(4379)));
    assert!((dollars(&bench) - 0.47533).abs() < 1e-5);
}
