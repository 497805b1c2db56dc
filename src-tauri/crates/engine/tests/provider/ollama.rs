use fathom_engine::{Completion, Tuning};
use fathom_trace::{Charge, Usage};
use serde_json::{Value, json};

use crate::server::{Reply, Server};
use crate::{ask_as, converse, tuned};

fn part(message: Value) -> Value {
    json!({ "model": "tiny:latest", "message": message, "done": false })
}

fn whole_stream() -> Reply {
    let end = json!({
        "message": { "content": "" }, "done": true, "done_reason": "stop",
        "prompt_eval_count": 1000, "prompt_eval_cached_count": 900, "eval_count": 3,
    });
    // Longer than one read, so that a line and its characters are split.
    let long = part(json!({ "content": "天".repeat(40_000) }));
    Reply::lines(&[part(json!({ "content": "", "thinking": "hm" })), long, end])
}

#[test]
fn the_native_route_is_used_with_the_window_and_limits_that_were_set() {
    let server = Server::playing([whole_stream()]);
    let tuning = Tuning {
        temperature: Some(0.0),
        max_output_tokens: Some(50),
        window: Some(32_768),
        ..Tuning::default()
    };
    let expected = Completion {
        text: "天".repeat(40_000),
        reasoning: "hm".into(),
        finish_reason: Some("stop".into()),
        usage: Some(Usage { input: 1000, output: 3 }),
        charge: Charge { dollars: None, cached: 900 },
        served_by: Some("tiny:latest".into()),
    };
    assert_eq!(converse(&tuned("ollama", &server.url, tuning), &[("user", "Hello")]), Ok(expected));
    let request = &server.requests()[0];
    assert_eq!(request.route(), "POST /api/chat");
    assert_eq!(request.body["options"], json!({ "temperature": 0.0, "num_predict": 50, "num_ctx": 32_768 }));
}

#[test]
fn overflow_is_an_error_that_says_how_to_widen_the_window() {
    // As Ollama does, it answers from what is left unless it is told neither to cut nor to shift.
    for status in [400, 500] {
        let server = Server::new(move |_, request| {
            if request.body["truncate"] == false && request.body["shift"] == false {
                Reply::json(status, json!({ "error": "the input length exceeds the context length" }))
            } else {
                whole_stream()
            }
        });
        let message = ask_as("ollama", &server).unwrap_err().message;
        assert!(message.contains("does not fit") && message.contains("OLLAMA_CONTEXT_LENGTH"), "{message}");
        assert_eq!(server.requests().len(), 1);
    }
}

#[test]
fn a_stream_that_fails_or_stops_short_is_tried_again() {
    let start = part(json!({ "content": "lost" }));
    let failed = Reply::lines(&[start.clone(), json!({ "error": "the runner has stopped" })]);
    let server = Server::playing([failed, Reply::lines(&[start]), whole_stream()]);
    assert!(ask_as("ollama", &server).unwrap().text.starts_with('天'));
    assert_eq!(server.requests().len(), 3);
}

#[test]
fn a_whole_reply_may_be_empty_and_have_no_usage() {
    let server = Server::playing([Reply::json(200, json!({ "message": { "content": "" }, "done": true }))]);
    assert_eq!(ask_as("ollama", &server), Ok(Completion::default()));
}
