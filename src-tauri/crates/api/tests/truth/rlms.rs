//! The reference library, DSPy and rlmflow.

use std::collections::BTreeMap;
use std::fs;

use fathom_api::trace::{Ending, TokenBasis, settings};
use serde_json::{Value, json};

use crate::figures::{beside, conditions, opened, run_of, scores};
use crate::support::{Bench, Log, cell, lines};

/// What tells each condition from the others, as `name=value`.
fn factors(bench: &Bench) -> Vec<String> {
    let all = Vec::from_iter(conditions(bench).into_iter().map(|view| view.condition.settings));
    let own = |held: &BTreeMap<String, String>| {
        let varied = held.iter().filter(|(name, value)| all.iter().any(|it| it.get(*name) != Some(value)));
        Vec::from_iter(varied.map(|(name, value)| format!("{name}={value}"))).join(" ")
    };
    let mut factors = Vec::from_iter(all.iter().map(own));
    factors.sort();
    factors
}

/// A log with more on its first line.
fn log_with(log: &Log, more: Value) -> String {
    let mut metadata = log.metadata();
    metadata.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    lines([metadata].into_iter().chain(log.iterations()))
}

/// Runs of one sample, whose paths say nothing.
fn logs_with(first_lines: impl IntoIterator<Item = Value>) -> Bench {
    let bench = Bench::new();
    for (minute, more) in (1..).zip(first_lines) {
        let name = format!("rlm_2026-03-01_10-0{minute}-00_4f0c9a1{minute}.jsonl");
        bench.write(&name, log_with(&Log::new(1, minute, "The Wren left last.", "Wren"), more));
    }
    assert_eq!(bench.add(&[bench.path("")]).problems, []);
    bench
}

fn asking(model: &str) -> Value {
    let mut cell = cell("a = llm_query('Which?')", "");
    let usage = json!({"total_calls": 1, "total_input_tokens": 100, "total_output_tokens": 10});
    cell["result"]["rlm_calls"] =
        json!([{"root_model": model, "prompt": "Which?", "response": "Wren", "usage_summary": usage}]);
    cell
}

#[test]
fn sampling_the_helper_and_the_prologue_each_make_conditions() {
    let sampling = opened("rlms-sampling");
    assert_eq!(factors(&sampling), ["temperature=0", "temperature=1"]);
    let runs = sampling.all("").into_iter().map(|run| sampling.load(&run.id).unwrap().run.clone());
    let mut limits = Vec::from_iter(runs.map(|run| run.settings.number(settings::MAX_TOKENS)));
    limits.sort();
    assert_eq!(limits, [Some(256), Some(8192)]);
    assert_eq!(factors(&opened("rlms-helper")), ["sub_model=gpt-5-mini", "sub_model=gpt-5-nano"]);
    let tip = settings::fingerprint("Tip: skip the heading row.");
    assert_eq!(factors(&opened("rlms-prologue")), [String::new(), format!("prologue={tip}")]);
}

#[test]
fn a_sub_calls_prompt_may_be_a_list_of_messages() {
    let run = run_of(&opened("rlms-list-prompt"), "");
    let calls = Vec::from_iter(run.steps[0].calls().map(|call| (&*call.prompt, &*call.response)));
    assert_eq!(calls, [("HELP count", "12")]);
}

#[test]
fn an_argument_left_at_its_default_is_a_condition_too() {
    let request = |arguments: Value| json!({"backend_kwargs": {"sampling_args": arguments}});
    let bench = logs_with([
        json!({}),
        request(json!({"extra_body": {"reasoning": {"effort": "low"}}})),
        request(json!({"max_completion_tokens": 512.0})),
        request(json!({"extra_body": {"chat_template_kwargs": {"enable_thinking": false}}})),
        json!({"environment_kwargs": {"cell_timeout": 5}}),
    ]);
    assert_eq!(
        factors(&bench),
        ["", "enable_thinking=false", "environment_cell_timeout=5", "max_tokens=512", "reasoning_effort=low"]
    );
}

#[test]
fn a_shared_table_does_not_give_one_arms_temperature_to_the_other() {
    let warm = json!({"backend_kwargs": {"sampling_args": {"temperature": 1.0}}});
    let log = |minute, more| log_with(&Log::new(1, minute, "The Wren left last.", "Wren"), more);
    let row = |log: &str| json!({"id": 1, "prediction": "Wren", "correct": true, "log_file": log});
    let rows = lines([row("first.jsonl"), row("second.jsonl")]);
    let bench = Bench::with(&[
        ("first.jsonl", log(1, warm)),
        ("second.jsonl", log(2, json!({}))),
        ("results.jsonl", rows),
    ]);
    assert_eq!(factors(&bench), ["", "temperature=1"]);
    assert_eq!(scores(&bench), [(1, 100), (1, 100)]);
}

#[test]
fn keys_seeds_and_bookkeeping_make_no_conditions() {
    let bench = logs_with((1..3).map(|n| {
        let private = format!("private-{n}");
        let request = json!({
            "seed": n, "user": private, "extra_headers": {"X-Team": private}, "extra_body": {"api_key": private},
        });
        let client = json!({
            "timeout": n, "max_retries": n, "azure_ad_token": private, "http_client": format!("<Client at 0x{n}>"),
            "sampling_args": request,
        });
        let environment = json!({"name": private, "env": {"HF": private}, "setup_code": "pin = 'private'"});
        json!({"backend_kwargs": client, "environment_kwargs": environment})
    }));
    assert_eq!(factors(&bench), [""]);
    assert!(!format!("{:?}", run_of(&bench, "field.seed:2").settings).contains("private"));
}

#[test]
fn a_run_that_asked_no_helper_stays_with_its_neighbours() {
    let bench = Bench::new();
    for (minute, helper) in [(0, "wren"), (10, "lark")] {
        let asked = Log::new(1, minute + 1, "First quay.", "Wren").steps([asking(helper)]);
        let alone = Log::new(1, minute + 2, "Second quay.", "Wren");
        for (name, log) in [("one", asked), ("two", alone)] {
            bench.write(
                &format!("{helper}/{name}.jsonl"),
                log_with(&log, json!({"other_backends": ["openai"]})),
            );
        }
    }
    bench.add(&[bench.path("")]);
    assert_eq!(factors(&bench), ["sub_model=lark", "sub_model=wren"]);
    assert!(conditions(&bench).iter().all(|view| bench.all(&view.query).len() == 2));
}

#[test]
fn a_summary_that_the_helpers_client_wrote_over_is_partial() {
    let log = Log::new(1, 1, "The Wren left last.", "Wren").steps([asking("tiny-1")]);
    let mut metadata = log.metadata();
    metadata["other_backends"] = json!(["openai"]);
    let returned = |calls: u32| {
        let usage = json!({"total_calls": calls, "total_input_tokens": calls * 100, "total_output_tokens": calls * 10});
        let trajectory = json!({"run_metadata": metadata, "iterations": log.iterations()});
        let object = json!({"root_model": "tiny-1", "response": "Wren", "usage_summary": usage, "metadata": trajectory});
        let run = Bench::with(&[("returned.jsonl", lines([object]))]).only("");
        (run.input_tokens, run.token_basis)
    };
    assert_eq!([1, 3].map(returned), [(Some(100), TokenBasis::Partial), (Some(300), TokenBasis::Measured)]);
}

#[test]
fn a_returned_error_is_no_answer() {
    let object = json!({"root_model": "tiny-1", "prompt": "Rows.", "response": "", "usage_summary": {}, "error": "It broke."});
    let run = run_of(&Bench::with(&[("returned.jsonl", lines([object]))]), "");
    assert_eq!((run.ending, run.answer.as_deref(), run.recorded.sub_calls), (Ending::Error, None, false));
}

#[test]
fn the_question_is_taken_from_any_prompt_and_never_from_the_context() {
    let inside = run_of(&opened("question-called-not-recorded"), "");
    assert_eq!(inside.sample.question, None);
    assert!(inside.sample.context.as_ref().unwrap().text.contains("Which pier closed in May?"));
    let log = Log::new(1, 1, "Rows.", "Wren");
    for told in [
        "Answer the following: Which \"ship\"?",
        "Go on to answer the original prompt: \"Which \"ship\"?\".\n\nNow:",
    ] {
        for stating in 0..2 {
            let mut steps = log.iterations();
            steps.iter_mut().for_each(|step| step["prompt"] = json!([]));
            steps[stating]["prompt"] =
                json!([{"role": "system", "content": "Work."}, {"role": "user", "content": told}]);
            let bench = Bench::with(&[("log.jsonl", lines([log.metadata()].into_iter().chain(steps)))]);
            assert_eq!(bench.only("").question.as_deref(), Some("Which \"ship\"?"));
        }
    }
}

fn turn(code: &str, output: &str) -> Value {
    json!({"reasoning": "Next.", "code": code, "output": output})
}

#[test]
fn of_several_outputs_the_answer_is_the_one_so_named() {
    let bench = opened("dspy-two-fields.json");
    let run = bench.only("");
    assert_eq!(run.fields["evidence"].0, "row 30");
    assert_eq!((run.answer.as_deref(), run.score, run.max_steps), (Some("12"), Some(1.0), Some(20)));
}

#[test]
fn an_evaluation_reads_alike_as_json_and_as_csv() {
    for case in ["dspy-evaluate/json", "dspy-evaluate/csv"] {
        let bench = opened(case);
        assert_eq!(scores(&bench), [(4, 75)], "{case}");
        let runs = bench.all("");
        assert_eq!(runs.iter().map(|run| run.step_count).sum::<u32>(), 12, "{case}");
        assert!(runs.iter().all(|run| run.logged_score.is_some() && run.max_steps == Some(5)), "{case}");
        let mut expected = Vec::from_iter(runs.iter().filter_map(|run| run.expected.as_deref()));
        expected.sort_unstable();
        assert_eq!(expected, ["10", "11", "12", "13"], "{case}");
        for run in runs {
            assert_eq!(bench.load(&run.id).unwrap().run.steps[0].cells[0].code, "print(context[:40])");
        }
    }
    let both = beside("dspy-evaluate");
    fs::rename(both.path("dspy-evaluate/csv/results.csv"), both.path("dspy-evaluate/json/results.csv"))
        .unwrap();
    both.add(&[both.path("")]);
    assert_eq!(scores(&both), [(4, 75)]);
}

/// A file of `dspy.Evaluate`'s whose first row raised. Its members' order matters.
fn evaluation(second_score: &str) -> String {
    let turns = json!([turn("SUBMIT(port='Hull')", "FINAL: {'port': 'Hull'}")]);
    format!(
        r#"[{{"question": "Which first?", "port": "Leith", "judge": 0.0}}, {{"question": "Which last?",
        "example_port": "Hull", "pred_port": "Hull", "final_reasoning": "Next.", "trajectory": {turns}, "judge": {second_score}}}]"#
    )
}

#[test]
fn a_row_that_raised_counts_in_each_arm_as_dspy_counts_it() {
    let bench = Bench::with(&[("baseline.json", evaluation("0.5")), ("ours.json", evaluation("true"))]);
    assert_eq!(scores(&bench), [(2, 25), (2, 50)]);
    let failed = run_of(&bench, "source:ours ending:error");
    assert_eq!((failed.sample.expected.as_ref().map(|it| &*it.text), &failed.answer), (Some("Leith"), &None));

    let table = "question,port,judge,example_port,pred_port,final_reasoning,trajectory\nWhich first?,Leith,0.0,,,,\n\
        Which last?,,\"Prediction(\n    score=1.0\n)\",Hull,Hull,Next.,\"[{'reasoning': '', 'code': 'x', 'output': ''}]\"\n";
    let bench = Bench::with(&[("results.csv", table.into())]);
    assert_eq!(scores(&bench), [(2, 50)]);
    assert_eq!(bench.only("ending:error").expected.as_deref(), Some("Leith"));
}

#[test]
fn a_last_number_is_no_score_if_it_is_on_another_scale_or_is_a_time() {
    let bench = Bench::new();
    assert!(bench.add_file("graded.json", evaluation("4")).problems[0].message.contains("“judge”"));
    assert!(bench.all("").iter().all(|run| run.logged_score.is_none()));
    let turns = json!([turn("SUBMIT(answer='12')", "FINAL: {'answer': '12'}")]);
    for (name, score) in [("seconds", None), ("timed_out", None), ("same_number", Some(0.5))] {
        let file =
            format!(r#"[{{"gold": "12", "final_reasoning": "", "trajectory": {turns}, "{name}": 0.5}}]"#);
        assert_eq!(Bench::with(&[("own.json", file)]).only("").logged_score, score, "{name}");
    }
}

#[test]
fn an_answer_that_no_step_submitted_was_forced() {
    let run = run_of(&opened("no-submit-called-handed-in"), "");
    assert_eq!(
        (run.ending, run.answer.as_deref()),
        (Ending::Forced, Some("It is probably set in the client."))
    );
    assert!(run.steps.iter().all(|step| step.answer.is_none()));

    let ending = |turns: Value| {
        let run = run_of(
            &Bench::with(&[("run.json", json!({"turns": turns, "final_answer": "7"}).to_string())]),
            "",
        );
        (run.ending, run.steps.iter().position(|step| step.answer.is_some()))
    };
    let printed = turn("print('FINAL: 7')", "FINAL: 7");
    assert_eq!(ending(json!([printed, turn("if n:\n    SUBMIT(n)", "")])), (Ending::Forced, None));
    assert_eq!(ending(json!([turn("SUBMIT(n)", "[Error] NameError: n")])), (Ending::Forced, None));
    assert_eq!(ending(json!([turn("n = 7", ""), turn("SUBMIT(n)", "")])), (Ending::Answered, Some(1)));
}

#[test]
fn a_dspy_run_that_failed_at_once_stays_in_its_files_condition() {
    let mut entry = turn("SUBMIT(answer='12')", "FINAL: {'answer': '12'}");
    entry["max_output_chars"] = 100.into();
    let history = json!({"messages": [{"iteration": "1/5", "repl_entry": entry}]});
    let failed = json!({"question": "Which?", "trajectory": [], "error": "It broke."});
    let answered = json!({"question": "Which?", "trajectory": [entry], "history": history});
    let bench = Bench::with(&[("runs.jsonl", lines([failed, answered]))]);
    assert_eq!((bench.all("").len(), factors(&bench)), (2, vec![String::new()]));
}

#[test]
fn a_csv_row_opens_by_the_id_that_it_had_as_a_bare_result() {
    let run = opened("dspy-evaluate/csv").load("3436bd48aade439c").unwrap();
    assert_eq!((run.summary.answer.as_deref(), run.summary.step_count), (Some("10"), 3));
}

#[test]
fn a_bare_trajectory_is_a_run() {
    let turns = json!([turn("SUBMIT(solution='12')", "FINAL: {'solution': '12'}")]);
    let run = Bench::with(&[("agent/rlm/trajectory.json", format!("{turns:#}"))]).only("");
    assert_eq!((run.step_count, run.answer.as_deref(), run.ending), (1, Some("12"), Ending::Answered));
}

#[test]
fn dspys_usage_is_kept_by_model_with_its_cached_tokens() {
    let usage = json!({
        "heron": {"prompt_tokens": 900, "completion_tokens": 90, "prompt_tokens_details": {"cached_tokens": 500}},
        "wren": {"prompt_tokens": 100, "completion_tokens": 10},
    });
    let turns = json!([turn("SUBMIT(llm_query('Which?'))", "FINAL: {'answer': 'Wren'}")]);
    let file = json!({"trajectory": turns, "lm_usage": usage, "max_llm_calls": 5});
    let run = run_of(&Bench::with(&[("run.json", file.to_string())]), "model:heron");
    let ledger = run.ledger();
    let spent = ledger.lines.iter().map(|it| (it.model.as_deref(), it.usage.input, it.charge.cached));
    assert_eq!(Vec::from_iter(spent), [(None, 900, 500), (Some("wren"), 100, 0)]);
    assert_eq!(
        (ledger.total().basis(), run.settings.number("max_llm_calls")),
        (TokenBasis::Measured, Some(5))
    );
}

#[test]
fn rlmflows_budget_is_an_ending_and_no_answer() {
    let run = run_of(&opened("rlmflow-budget"), "");
    assert_eq!((run.ending, run.answer.as_deref()), (Ending::Budget, None));
    assert_eq!(Vec::from_iter(run.steps.iter().map(|step| step.cells.len())), [1, 0]);
    assert_eq!(run.settings.number("max_budget"), Some(150));
}

#[test]
fn rlmflows_unlogged_batch_makes_its_tokens_partial() {
    let run = opened("rlmflow-batched").only("");
    assert_eq!((run.answer.as_deref(), run.deepest_level), (Some("12"), None));
    assert_eq!((run.input_tokens, run.token_basis), (Some(100), TokenBasis::Partial));
}

#[test]
fn an_rlmflow_turn_past_the_cap_is_forced_and_an_unknown_node_is_noted() {
    let node = |kind: &str, id: u32| json!({"type": kind, "id": id, "agent_id": "root", "code": "done(n)", "output": "(no output)", "result": "12"});
    let states = ["llm_output", "exec_output", "hologram", "llm_output", "done_output"].into_iter().zip(1..);
    let states = Vec::from_iter(states.map(|(kind, id)| node(kind, id)));
    let graph =
        json!({"agent_id": "root", "query": "How many?", "config": {"max_iterations": 1}, "states": states});
    let run = run_of(&Bench::with(&[("saved.json", graph.to_string())]), "");
    assert_eq!((run.ending, run.answer.as_deref()), (Ending::Forced, Some("12")));
    assert_eq!(Vec::from_iter(run.steps.iter().map(|step| step.forced)), [false, true]);
    assert_eq!(run.steps[0].cells[0].stdout, "");
    assert_eq!(Vec::from_iter(&run.unknown_parts), ["node of type “hologram”"]);
}
