use fathom_engine::{Completion, Model, Progress, ProviderModel};
use fathom_trace::{Cancel, Usage};
use serde_json::json;

use crate::server::{Reply, Server, delta};
use crate::{KEY, ask, hello, model};

#[test]
fn a_stream_is_shown_as_it_grows_and_brings_its_usage() {
    let server = Server::playing([Reply::says("天气 很好")]);
    let mut seen = Vec::new();
    let mut progress = |progress: Progress| {
        if let Progress::Writing(reply) = progress {
            seen.push(reply.text.clone());
        }
    };
    let reply = model(&server.url).complete(&hello(), &mut progress, &Cancel::default()).unwrap();
    let usage = Some(Usage { input: 100, output: 10 });
    assert_eq!(
        reply,
        Completion {
            text: "天气 很好".into(),
            finish_reason: Some("stop".into()),
            usage,
            ..Completion::default()
        }
    );
    assert_eq!(seen[..2], ["天气 ", "天气 很好"]);

    let request = &server.requests()[0];
    assert!(request.head.starts_with("POST /v1/chat/completions "));
    assert!(request.head.contains(&format!("authorization: Bearer {KEY}")));
    let sent = json!({ "model": "tiny", "messages": hello(), "stream": true, "stream_options": { "include_usage": true } });
    assert_eq!(request.body, sent);
}

#[test]
fn every_spelling_of_the_base_url_reaches_one_route_and_the_key_is_optional() {
    let server = Server::playing([Reply::says("a")]);
    for (ending, route) in [("/", ""), ("/chat/completions", ""), ("?api-version=1", "?api-version=1")] {
        let model = ProviderModel::new(&format!("{}{ending}", server.url), "tiny", Some(" ")).unwrap();
        model.complete(&hello(), &mut |_| {}, &Cancel::default()).unwrap();
        let head = server.requests().pop().unwrap().head;
        assert!(head.starts_with(&format!("POST /v1/chat/completions{route} ")), "{head}");
        assert!(!head.contains("authorization"));
    }
}

#[test]
fn a_server_that_does_not_stream_is_understood() {
    let message = json!({ "content": "whole", "reasoning_content": "hm" });
    let usage = json!({ "prompt_tokens": 1000, "completion_tokens": 5, "prompt_tokens_details": { "cached_tokens": 900 } });
    let body = json!({ "choices": [{ "message": message, "finish_reason": "length" }], "usage": usage });
    let reply = ask(&Server::playing([Reply::new(200, "application/json", format!("\n\n{body}"))])).unwrap();
    assert_eq!(
        (&*reply.text, &*reply.reasoning, reply.finish_reason.as_deref()),
        ("whole", "hm", Some("length"))
    );
    assert_eq!(reply.usage, Some(Usage { input: 1000, output: 5 }));
}

#[test]
fn thoughts_are_kept_apart_in_every_spelling() {
    let thinking = json!({ "type": "thinking", "thinking": [{ "type": "text", "text": "d" }] });
    let chunks = [
        json!({ "reasoning_content": "a", "content": null }),
        json!({ "reasoning": "b" }),
        json!({ "reasoning": "c", "reasoning_content": "c" }),
        json!({ "content": [thinking, { "type": "text", "text": "said" }] }),
    ];
    let reply = ask(&Server::playing([Reply::chunks(&chunks.map(delta)).done()])).unwrap();
    assert_eq!((&*reply.reasoning, &*reply.text), ("abcd", "said"));
}

#[test]
fn null_content_is_an_empty_reply_and_missing_usage_is_unknown() {
    for usage in [json!(null), json!({ "prompt_tokens": 0, "completion_tokens": 0 })] {
        let body = json!({ "choices": [{ "message": { "content": null } }], "usage": usage });
        assert_eq!(ask(&Server::playing([Reply::json(200, body)])), Ok(Completion::default()));
    }
}

#[test]
fn usage_that_repeats_is_not_added_up_and_the_end_marker_may_be_missing() {
    let chunk = |output: u64, finish: Option<&str>| {
        let usage = json!({ "prompt_tokens": 7, "completion_tokens": output });
        json!({ "choices": [{ "delta": { "content": "a" }, "finish_reason": finish }], "usage": usage })
    };
    let reply = ask(&Server::playing([Reply::chunks(&[chunk(1, None), chunk(2, Some("stop"))])])).unwrap();
    assert_eq!((&*reply.text, reply.usage), ("aa", Some(Usage { input: 7, output: 2 })));
}

#[test]
fn fields_that_a_server_refuses_are_dropped_for_good() {
    let server = Server::new(|_, request| {
        match (request.body.get("stream_options"), request.body["stream"] == true) {
            (Some(_), _) => {
                Reply::json(422, json!({ "message": { "detail": [{ "loc": ["body", "stream_options"] }] } }))
            }
            (None, true) => Reply::error(400, "You may not stream this model."),
            (None, false) => Reply::json(200, json!({ "choices": [{ "message": { "content": "ok" } }] })),
        }
    });
    let model = model(&server.url);
    for _ in 0..2 {
        assert_eq!(model.complete(&hello(), &mut |_| {}, &Cancel::default()).unwrap().text, "ok");
    }
    assert_eq!(server.requests().len(), 4);
}
