//! Chat messages, coding agents' transcripts and traces.

mod claude_code;
mod traces;

use fathom_api::trace::{Ending, Run, Stop};
use serde_json::{Value, json};

use crate::figures::{conditions, opened, run_of};
use crate::support::{Bench, lines};

/// Each cell's code, output and error.
fn cells(run: &Run) -> Vec<[&str; 3]> {
    let cells = run.steps.iter().flat_map(|step| &step.cells);
    cells.map(|cell| [&*cell.code, &cell.stdout, &cell.stderr]).collect()
}

fn dollars(bench: &Bench) -> f64 {
    let dollars: f64 = conditions(bench).iter().map(|view| view.totals.spending.dollars.unwrap()).sum();
    (dollars * 1e6).round() / 1e6
}

/// A file that is read with no problem.
#[track_caller]
fn read(text: String) -> Bench {
    let bench = Bench::new();
    assert_eq!(bench.add_file("log", text).problems, []);
    bench
}

/// Each problem's line and message.
fn problems(text: String) -> Vec<(u64, String)> {
    let problems = Bench::new().add_file("log", text).problems;
    problems.into_iter().map(|problem| (problem.line.unwrap(), problem.message)).collect()
}

fn asked() -> Value {
    json!({"role": "user", "content": "How many rows?"})
}

#[test]
fn cached_tokens_are_priced_as_cached_in_either_of_openais_spellings() {
    assert_eq!(dollars(&opened("chat-cached.jsonl")), 0.475);
}

#[test]
fn the_words_after_a_server_tool_are_the_answer() {
    let bench = opened("chat-anthropic-server-tool.json");
    let run = run_of(&bench, "");
    assert_eq!((run.answer.as_deref(), run.ending), (Some("12"), Ending::Answered));
    assert_eq!(cells(&run), [[r#"bash_code_execution(command="wc -l rows.txt")"#, "12 rows.txt", ""]]);
}

#[test]
fn responses_items_are_cells_with_their_output() {
    let run = run_of(&opened("chat-responses-items.json"), "");
    assert_eq!(
        cells(&run),
        [
            ["python(print(zebra_count))", "giraffe 11", ""],
            [r#"code_interpreter(code="print(walrus_count)")"#, "otter 12", ""]
        ]
    );
    assert_eq!((run.answer.as_deref(), run.sample.question.as_deref()), (Some("12"), Some("How many rows?")));
}

#[test]
fn ids_are_those_of_the_last_release() {
    let cases = [
        ("chat-anthropic-server-tool.json", "b5a4b3ec6738c38f"),
        ("chat-responses-items.json", "15e7956a9927fed4"),
        ("claude-code-stream", "9ea994a13a0f17b9"),
        ("mlflow-trace", "b86805b626ccbb1e"),
    ];
    for (case, id) in cases {
        let bench = opened(case);
        assert_eq!(bench.load(id).unwrap().summary.id, bench.only("").id, "{case}");
    }
}

#[test]
fn a_paused_turn_gets_its_result_in_the_next_and_is_not_lost() {
    let call =
        json!({"type": "server_tool_use", "id": "s1", "name": "code_execution", "input": {"code": "1/0"}});
    let ran = json!({"type": "code_execution_result", "stdout": "", "stderr": "ZeroDivisionError", "return_code": 1});
    let rest = json!([
        {"type": "code_execution_tool_result", "tool_use_id": "s1", "content": ran}, {"type": "text", "text": "12"},
    ]);
    let bench = read(lines([
        asked(),
        json!({"role": "assistant", "content": [call], "stop_reason": "pause_turn", "model": "tiny-1"}),
        json!({"role": "assistant", "content": rest, "stop_reason": "max_tokens"}),
    ]));
    let run = run_of(&bench, "model:tiny-1");
    assert_eq!(cells(&run), [[r#"code_execution(code="1/0")"#, "", "ZeroDivisionError"]]);
    assert_eq!(Vec::from_iter(run.steps.iter().map(|step| step.stop)), [None, Some(Stop::CutOff)]);
    assert_eq!((run.answer.as_deref(), run.lost), (Some("12"), None));
}

#[test]
fn geminis_code_thoughts_and_cache_are_read() {
    let parts = json!([
        {"text": "I will count."}, {"executableCode": {"language": "PYTHON", "code": "print(12)"}},
        {"codeExecutionResult": {"outcome": "OUTCOME_OK", "output": "12\n"}}, {"text": "12"},
    ]);
    let usage = json!({
        "promptTokenCount": 100, "candidatesTokenCount": 5, "thoughtsTokenCount": 20, "cachedContentTokenCount": 60,
    });
    let bench = read(lines([asked(), json!({"role": "model", "parts": parts, "usageMetadata": usage})]));
    let run = run_of(&bench, "");
    assert_eq!(cells(&run), [[r#"code_execution(code="print(12)")"#, "12\n", ""]]);
    assert_eq!((run.answer.as_deref(), run.steps[0].charge.cached), (Some("12"), 60));
    assert_eq!((bench.only("").input_tokens, bench.only("").output_tokens), (Some(100), Some(25)));
}

#[test]
fn langchains_messages_are_read_however_they_were_dumped() {
    let calling = json!({
        "content": [{"type": "tool_use", "id": "c1", "name": "count", "input": {}}], "type": "ai",
        "tool_calls": [{"id": "c1", "name": "count", "args": {}, "type": "tool_call"}],
        "usage_metadata": {"input_tokens": 90, "output_tokens": 9, "input_token_details": {"cache_read": 30}},
    });
    let messages = [
        ("HumanMessage", json!({"content": "How many rows?", "type": "human"})),
        ("AIMessage", calling),
        ("ToolMessage", json!({"content": "12 rows", "type": "tool", "tool_call_id": "c1"})),
        (
            "AIMessage",
            json!({"content": "12", "type": "ai", "response_metadata": {"finish_reason": "length"}}),
        ),
    ];
    let dumps: [fn(&str, &Value) -> Value; 3] = [
        |_, own| own.clone(),
        |_, own| json!({"type": own["type"], "data": own}),
        |class, own| json!({"lc": 1, "type": "constructor", "id": ["langchain", class], "kwargs": own}),
    ];
    for dump in dumps {
        let list = Vec::from_iter(messages.iter().map(|(class, own)| dump(class, own)));
        for text in [json!(list), json!({"id": 3, "messages": list})] {
            let run = run_of(&read(text.to_string()), "");
            assert_eq!(cells(&run), [["count()", "12 rows", ""]], "{text}");
            assert_eq!((run.steps[0].charge.cached, run.last_stop()), (30, Some(Stop::CutOff)), "{text}");
        }
    }
}

#[test]
fn a_refusal_and_a_reason_beside_the_messages_are_stops() {
    let chat =
        |id, reply: Value, reason| json!({"id": id, "messages": [asked(), reply], "finish_reason": reason});
    let bench = read(lines([
        chat(1, json!({"role": "assistant", "content": null, "refusal": "I cannot."}), "stop"),
        chat(2, json!({"role": "assistant", "content": "There are"}), "length"),
    ]));
    let stops = ["sample:1", "sample:2"].map(|query| run_of(&bench, query).last_stop());
    assert_eq!(stops, [Some(Stop::Refused), Some(Stop::CutOff)]);
}

#[test]
fn each_unknown_part_is_reported_once_at_its_first_line() {
    let reply =
        |kind| json!({"role": "assistant", "content": [{"type": kind}, {"type": "text", "text": "12"}]});
    let chat = |id, kind| json!({"id": id, "messages": [asked(), {"type": "mcp_list_tools"}, reply(kind)]});
    let mapped = problems(lines([chat(1, "image"), chat(2, "hologram"), chat(3, "hologram")]));
    assert!(
        matches!(&mapped[..], [(2, said)] if said.starts_with("content of type “hologram” is not known"))
    );
    let bare =
        problems(lines([asked(), reply("text"), json!({"type": "seance"}), json!({"type": "seance"})]));
    assert!(matches!(&bare[..], [(3, said)] if said.starts_with("an item of type “seance”")), "{bare:?}");
}

#[test]
fn endless_kinds_of_unknown_part_meet_a_limit() {
    let parts = Vec::from_iter((0..80).map(|number| json!({"type": format!("kind{number}")})));
    let found = problems(lines([asked(), json!({"role": "assistant", "content": parts})]));
    assert_eq!((found.len(), found.iter().filter(|it| it.1.contains("limit of 50")).count()), (51, 1));
}
