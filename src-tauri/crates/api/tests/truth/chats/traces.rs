use fathom_api::trace::{Ending, Stop};
use serde_json::{Value, json};

use super::{cells, problems, read};
use crate::figures::{conditions, imported, opened, run_of, scores};
use crate::support::lines;

/// As Phoenix exports it. It lasts from `start` to `end` seconds, and `start` is its id too.
fn span(kind: &str, parent: Option<u32>, (start, end): (u32, u32), attributes: Value) -> Value {
    let time = |second| format!("2026-03-01T10:00:{second:02}Z");
    json!({
        "name": kind.to_lowercase(), "context": {"trace_id": "t1", "span_id": start.to_string()}, "span_kind": kind,
        "parent_id": parent.map(|id| id.to_string()), "start_time": time(start), "end_time": time(end),
        "attributes": attributes,
    })
}

fn model(parent: u32, start: u32, reply: Value) -> Value {
    let llm = json!({
        "model_name": "tiny-1", "token_count": {"prompt": 100, "completion": 10},
        "input_messages": [{"message": {"role": "user", "content": "How many?"}}],
        "output_messages": [{"message": reply}],
    });
    span("LLM", Some(parent), (start, start + 1), json!({"llm": llm}))
}

fn says(parent: u32, start: u32, text: &str) -> Value {
    model(parent, start, json!({"role": "assistant", "content": text}))
}

fn asks(parent: u32, start: u32) -> Value {
    let call = json!({"tool_call": {"id": "c1", "function": {"name": "tool", "arguments": "{}"}}});
    model(parent, start, json!({"role": "assistant", "tool_calls": [call]}))
}

fn root(attributes: Value) -> Value {
    span("AGENT", None, (0, 50), attributes)
}

fn tool(parent: u32, time: (u32, u32)) -> Value {
    span("TOOL", Some(parent), time, json!({"output.value": "ten"}))
}

#[test]
fn an_embedding_is_no_run() {
    let (bench, report) = imported("otel-embedding.json");
    assert_eq!((bench.only("").step_count, bench.only("").input_tokens), (1, Some(100)));
    assert!(report.problems[0].message.starts_with("passed over 1 trace"));
}

#[test]
fn phoenixs_spans_are_a_run() {
    let run = opened("phoenix-span-jsonl").only("model:gpt-5-mini");
    assert_eq!((run.step_count, run.input_tokens, run.answer.as_deref()), (2, Some(200), Some("10")));
}

#[test]
fn an_mlflow_trace_of_dspys_rlm_has_its_code_and_what_it_returned() {
    let bench = opened("mlflow-trace");
    let (summary, run) = (bench.only(""), run_of(&bench, ""));
    assert_eq!((summary.step_count, summary.input_tokens, run.answer.as_deref()), (2, Some(230), Some("10")));
    assert_eq!(cells(&run)[0], ["print(context)", "Shed 0 holds 10 lanterns.", ""]);
    assert_eq!(run.sample.question.as_deref(), Some("How many lanterns are in shed 0?"));
}

#[test]
fn a_model_call_inside_a_tool_is_a_sub_call() {
    let bench = read(lines([
        root(json!({})),
        asks(0, 1),
        tool(0, (3, 9)),
        says(3, 4, "six"),
        says(3, 6, "four"),
        says(0, 10, "10"),
    ]));
    let (summary, run) = (bench.only(""), run_of(&bench, ""));
    assert_eq!((summary.step_count, summary.nested_run_count, summary.input_tokens), (2, 0, Some(400)));
    assert_eq!(Vec::from_iter(run.steps[0].calls().map(|call| &*call.response)), ["six", "four"]);
    assert_eq!(cells(&run), [["tool()", "ten", ""]]);
}

#[test]
fn an_agent_or_a_loop_inside_a_tool_or_between_turns_is_a_nested_run() {
    let agent = |parent| span("AGENT", Some(parent), (4, 18), json!({"input.value": "How many?"}));
    let ways = [(vec![tool(0, (3, 19)), agent(3)], 4), (vec![tool(0, (3, 19))], 3), (vec![agent(0)], 4)];
    for (around, inner) in ways {
        let own = [root(json!({})), asks(0, 1), says(0, 20, "10")];
        let nested = [asks(inner, 5), tool(inner, (7, 8)), says(inner, 9, "ten")];
        let bench = read(lines(own.into_iter().chain(around).chain(nested)));
        let (summary, run) = (bench.only(""), run_of(&bench, ""));
        assert_eq!((summary.step_count, summary.nested_run_count, summary.input_tokens), (2, 1, Some(400)));
        let call = run.steps[0].calls().next().unwrap();
        assert_eq!((&*call.response, call.nested.as_ref().unwrap().steps.len()), ("ten", 2));
    }
}

#[test]
fn an_agent_that_is_handed_the_conversation_takes_turns_in_it() {
    let next = span("AGENT", Some(0), (4, 18), json!({}));
    let run = read(lines([root(json!({})), asks(0, 1), next, says(4, 5, "10")])).only("");
    assert_eq!((run.step_count, run.sub_call_count, run.answer.as_deref()), (2, 0, Some("10")));
}

#[test]
fn neither_a_grader_nor_a_guardrail_gives_the_answer() {
    let verdict =
        json!({"evaluations.0.evaluation.name": "correctness", "evaluations.0.evaluation.score": 1});
    let (check, grader) =
        (span("GUARDRAIL", Some(0), (3, 6), json!({})), span("EVALUATOR", Some(0), (7, 10), verdict));
    let spans = [root(json!({})), says(0, 1, "10"), check, says(3, 4, "safe"), grader, says(7, 8, "right")];
    let run = read(lines(spans)).only("");
    assert_eq!((run.step_count, run.sub_call_count, run.input_tokens), (1, 1, Some(200)));
    assert_eq!((run.answer.as_deref(), run.logged_score), (Some("10"), Some(1.0)));
}

#[test]
fn parameters_tell_conditions_apart_and_bookkeeping_does_not() {
    let spellings: [fn(f64, &str) -> Value; 2] = [
        |heat, id| json!({"llm.invocation_parameters": json!({"model": "tiny-1", "temperature": heat, "user": id}).to_string()}),
        |heat, id| json!({"gen_ai.request.model": "tiny-1", "gen_ai.request.temperature": heat, "gen_ai.response.id": id}),
    ];
    for spelling in spellings {
        let trace = |(id, heat)| {
            let mut call = span("LLM", None, (1, 2), spelling(heat, id));
            call["context"]["trace_id"] = json!(id);
            call
        };
        let bench = read(lines([("a", 0.0), ("b", 0.0), ("c", 1.0)].map(trace)));
        assert_eq!((conditions(&bench).len(), bench.all("temperature:0").len()), (2, 2));
    }
}

#[test]
fn a_reply_says_why_it_stopped_in_any_convention() {
    let response = json!({"choices": [{"message": {"content": "There are"}, "finish_reason": "length"}]});
    let parts = json!([{"role": "assistant", "parts": [{"type": "text", "content": "There"}], "finish_reason": "length"}]);
    for attributes in [
        json!({"llm.finish_reason": "length"}),
        json!({"gen_ai.response.finish_reasons": ["length"]}),
        json!({"gen_ai.output.messages": parts}),
        json!({"llm.output_messages.0.message.content": "There are", "output.value": response.to_string()}),
    ] {
        let bench = read(lines([span("LLM", None, (1, 2), attributes.clone())]));
        assert_eq!(run_of(&bench, "").last_stop(), Some(Stop::CutOff), "{attributes}");
    }
}

#[test]
fn the_outermost_spans_error_ends_the_run() {
    let mut failed = root(json!({}));
    (failed["status_code"], failed["status_message"]) = (json!("ERROR"), json!("It broke."));
    let run = run_of(&read(lines([failed, asks(0, 1)])), "");
    assert_eq!((run.ending, run.ending_detail.as_deref()), (Ending::Error, Some("It broke.")));
}

#[test]
fn a_data_frame_of_spans_is_read_as_json_and_as_csv() {
    let row = |name, score| {
        json!({
            "span_kind": "LLM", "start_time": 1_772_359_200_000_u64, "end_time": 1_772_359_202_000_u64,
            "context.span_id": "1", "context.trace_id": "t1", "attributes.llm.token_count.prompt": 100.0,
            "attributes.llm.token_count.completion": 10.0, "attributes.input.value": null,
            "attributes.llm.output_messages": [{"message.role": "assistant", "message.content": "It's\n10"}],
            "annotation_name": name, "result.score": score,
        })
    };
    let table = "span_kind,start_time,end_time,context.span_id,context.trace_id,attributes.llm.token_count.prompt,\
        attributes.llm.token_count.completion,attributes.llm.output_messages,annotation_name,result.score\n\
        LLM,2026-03-01 10:00:00+00:00,2026-03-01 10:00:02+00:00,1,t1,100.0,10.0,\
        \"[{'message.role': 'assistant', 'message.content': \"\"It's\\n10\"\"}]\",QA Correctness,0.0\n";
    for text in [lines([row("toxicity", 1), row("QA Correctness", 0)]), table.into()] {
        let run = read(text).only("");
        assert_eq!((run.step_count, run.input_tokens, run.seconds), (1, Some(100), Some(2.0)));
        assert_eq!((run.answer.as_deref(), run.logged_score), (Some("It's\n10"), Some(0.0)));
    }
}

/// In the third version of MLflow's schema, or in the second.
fn mlflow(id: u32, is_third: bool, assessments: Value) -> Value {
    let request = json!({"model": "tiny-1", "temperature": 0, "messages": [{"role": "user", "content": format!("Shed {id}?")}]});
    let usage = json!({"prompt_tokens": 100, "completion_tokens": 10});
    let response = json!({"choices": [{"message": {"role": "assistant", "content": "10"}}], "usage": usage});
    let attributes = json!({
        "mlflow.spanType": "\"CHAT_MODEL\"", "mlflow.spanInputs": request.to_string(),
        "mlflow.spanOutputs": response.to_string(),
    });
    let (start, end, id) = (1_772_359_200_000_000_000_u64, 1_772_359_202_000_000_000_u64, id.to_string());
    let span = match is_third {
        true => {
            json!({"trace_id": id, "span_id": "1", "start_time_unix_nano": start, "end_time_unix_nano": end, "attributes": attributes})
        }
        false => {
            json!({"context": {"trace_id": id, "span_id": "1"}, "start_time": start, "end_time": end, "attributes": attributes})
        }
    };
    json!({"info": {"assessments": assessments, "tags": {"mlflow.user": "ann", "wording": "terse"}}, "data": {"spans": [span]}})
}

#[test]
fn both_of_mlflows_schemas_are_read() {
    for is_third in [true, false] {
        let run =
            read(mlflow(1, is_third, json!([])).to_string()).only("model:tiny-1 temperature:0 wording:terse");
        assert_eq!(
            (run.answer.as_deref(), run.input_tokens, run.seconds),
            (Some("10"), Some(100), Some(2.0))
        );
    }
}

#[test]
fn only_an_assessment_of_correctness_that_stands_is_the_score() {
    let said = |name, value: Value| json!({"assessment_name": name, "feedback": {"value": value}});
    let overridden = json!({"assessment_name": "correctness", "feedback": {"value": "yes"}, "valid": false});
    let failed = json!({"assessment_name": "correctness", "feedback": {"error": {"error_code": "X"}}});
    let expected = json!({"assessment_name": "expected_response", "expectation": {"value": "11"}});
    let bench = read(lines([
        mlflow(1, true, json!([said("safety", json!(false)), said("correctness", json!("yes"))])),
        mlflow(2, true, json!([said("correctness", json!("no")), overridden, expected])),
        mlflow(3, true, json!([failed, said("exact_match", json!(true))])),
    ]));
    assert_eq!(scores(&bench), [(3, 50)]);
    assert_eq!(bench.only("score:0").expected.as_deref(), Some("11"));
    assert_eq!(
        (bench.only("safety:0").logged_score, bench.only("exact_match:1").logged_score),
        (Some(1.0), None)
    );
}

#[test]
fn an_unknown_kind_of_span_is_reported_from_a_nested_run() {
    let (agent, odd) =
        (span("AGENT", Some(3), (4, 8), json!({})), span("ORACLE", Some(4), (7, 8), json!({})));
    let found =
        problems(lines([root(json!({})), asks(0, 1), tool(0, (3, 9)), agent, says(4, 5, "ten"), odd]));
    assert!(matches!(&found[..], [(6, said)] if said.starts_with("a span of kind “ORACLE”")), "{found:?}");
}

#[test]
fn spans_in_a_circle_or_nested_without_end_cost_no_others() {
    let chain = (0..300).map(|level| {
        let mut inner = tool(0, (5, 6));
        (inner["context"]["span_id"], inner["parent_id"]) =
            (json!(format!("n{level}")), json!(format!("n{}", level - 1)));
        inner
    });
    for odd in [vec![tool(4, (3, 9)), tool(3, (4, 9))], chain.collect()] {
        let found = problems(lines([root(json!({})), says(0, 1, "10")].into_iter().chain(odd)));
        assert!(matches!(&found[..], [(1, said)] if said.contains("left out")), "{found:?}");
    }
}
