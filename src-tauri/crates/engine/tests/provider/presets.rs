//! How the providers that speak OpenAI's dialect differ. A blank provider is any compatible address.

use std::time::Duration;

use fathom_engine::{ProviderModel, Tuning};
use fathom_trace::{Charge, Usage};
use serde_json::{Value, json};

use crate::server::{Reply, Server, delta};
use crate::{ask_as, converse, endpoint, tuned};

const LIMITED: Tuning = Tuning {
    temperature: Some(0.5),
    top_p: None,
    reasoning_effort: None,
    max_output_tokens: Some(64),
    window: Some(8192),
};

#[test]
fn each_is_sent_only_the_fields_that_it_takes() {
    let cases = [
        ("openai", "stream_options temperature max_completion_tokens"),
        ("mistral", "temperature max_tokens"),
        ("deepseek", "stream_options temperature max_tokens"),
        ("vllm", "stream_options temperature max_tokens"),
        ("", "stream_options temperature max_tokens"),
    ];
    for (provider, fields) in cases {
        let server = Server::playing([Reply::says("a")]);
        converse(&tuned(provider, &server.url, LIMITED), &[("user", "Hello")]).unwrap();
        let body = server.requests().remove(0).body;
        let sent = Vec::from_iter(body.as_object().unwrap().keys().map(String::as_str));
        assert_eq!(sent.join(" "), format!("model messages stream {fields}"), "{provider}");
    }
}

#[test]
fn a_bare_host_gets_its_presets_path() {
    for (provider, path) in [("vllm", "/v1"), ("gemini", "/v1beta/openai"), ("deepseek", ""), ("", "")] {
        let server = Server::playing([Reply::says("a")]);
        converse(&tuned(provider, server.url.trim_end_matches("/v1"), LIMITED), &[("user", "Hello")])
            .unwrap();
        assert_eq!(server.requests()[0].route(), format!("POST {path}/chat/completions"));
    }
}

#[test]
fn a_history_is_changed_only_for_a_provider_that_would_refuse_it() {
    let turns = [("user", "Go"), ("assistant", ""), ("user", "Go on"), ("assistant", "Answer")];
    for (provider, empty, last) in
        [("", "", "assistant"), ("moonshot", "(empty)", "assistant"), ("mistral", "(empty)", "user")]
    {
        let server = Server::playing([Reply::says("a")]);
        converse(&tuned(provider, &server.url, LIMITED), &turns).unwrap();
        let messages = &server.requests()[0].body["messages"];
        assert_eq!(messages[1], json!({ "role": "assistant", "content": empty }), "{provider}");
        assert_eq!(messages[3], json!({ "role": last, "content": "Answer" }), "{provider}");
    }
}

#[test]
fn a_server_that_wants_the_other_name_for_the_limit_gets_it() {
    let refusal = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.";
    let server = Server::playing([Reply::error(400, refusal), Reply::says("a")]);
    converse(&tuned("", &server.url, LIMITED), &[("user", "Hello")]).unwrap();
    let body = &server.requests()[1].body;
    assert_eq!((body.get("max_tokens"), &body["max_completion_tokens"]), (None, &json!(64)));
}

#[test]
fn cached_tokens_are_part_of_the_input_and_a_reported_cost_is_kept() {
    let usage = |more: Value| {
        let mut usage = json!({ "prompt_tokens": 1000, "completion_tokens": 50 });
        usage.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        usage
    };
    let last = |more| json!({ "choices": [], "usage": usage(more) });
    let details = json!({
        "total_tokens": 1050,
        "prompt_tokens_details": { "cached_tokens": 900 },
        "completion_tokens_details": { "reasoning_tokens": 40 },
    });
    let own_key =
        json!({ "cost": 0.25, "is_byok": true, "cost_details": { "upstream_inference_cost": 5.0 } });
    let cases = [
        ("openai", last(details), 50, 900, None),
        (
            "deepseek",
            last(json!({ "prompt_cache_hit_tokens": 900, "prompt_cache_miss_tokens": 100 })),
            50,
            900,
            None,
        ),
        (
            "moonshot",
            json!({ "choices": [{ "usage": usage(json!({ "cached_tokens": 900 })) }] }),
            50,
            900,
            None,
        ),
        (
            "openrouter",
            last(json!({ "cost": 0.25, "cost_details": { "upstream_inference_cost": 0.25 } })),
            50,
            0,
            Some(0.25),
        ),
        ("openrouter", last(own_key), 50, 0, Some(5.25)),
        ("openrouter", last(json!({ "cost": 0.25, "is_byok": true })), 50, 0, None),
        ("gemini", last(json!({ "total_tokens": 1250 })), 250, 0, None),
    ];
    for (provider, chunk, output, cached, dollars) in cases {
        let reply = ask_as(provider, &Server::playing([Reply::chunks(&[chunk]).done()])).unwrap();
        assert_eq!(
            (reply.usage, reply.charge),
            (Some(Usage { input: 1000, output }), Charge { dollars, cached }),
            "{provider}"
        );
    }
}

#[test]
fn a_stream_that_breaks_before_its_usage_keeps_its_text_and_names_the_model_that_answered() {
    let chunk = json!({ "model": "other-4.1", "choices": [{ "delta": { "content": "a" }, "finish_reason": "length" }] });
    let reply = ask_as("deepseek", &Server::playing([Reply::chunks(&[chunk])])).unwrap();
    assert_eq!((&*reply.text, reply.served_by.as_deref()), ("a", Some("other-4.1")));
    assert_eq!((reply.usage, reply.charge), (None, Charge::default()));
}

#[test]
fn tagged_thoughts_leave_the_text_only_if_they_also_came_apart() {
    let tagged = "<think>\nhm\n</think>\nsaid";
    for (apart, text) in [(Some("hm"), "said"), (None, tagged)] {
        let chunk = delta(json!({ "content": tagged, "reasoning_content": apart }));
        assert_eq!(
            ask_as("llama.cpp", &Server::playing([Reply::chunks(&[chunk]).done()])).unwrap().text,
            text
        );
    }
}

#[test]
fn an_ending_that_is_a_fault_is_retried_whatever_the_model_had_said() {
    let ending = |reason| {
        let choice = json!({ "delta": { "content": "insufficient_quota" }, "finish_reason": reason });
        Reply::chunks(&[json!({ "choices": [choice] })]).done()
    };
    let server = Server::playing([
        ending("error"),
        ending("insufficient_system_resource"),
        Reply::error(400, "once more").header("x-should-retry", "true"),
        Reply::error(409, "busy").header("retry-after-ms", "2").header("Retry-After", "3600"),
        ending("model_length"),
    ]);
    assert_eq!(ask_as("mistral", &server).unwrap().finish_reason.as_deref(), Some("length"));
    assert_eq!(server.requests().len(), 5);
}

#[test]
fn a_connection_that_is_only_kept_alive_meets_the_deadline() {
    for (kind, filler) in [("text/event-stream", ": keep-alive\n\n"), ("application/json", "\n\n")] {
        let server = Server::playing([Reply::new(200, kind, filler).stalled()]);
        let endpoint = endpoint("deepseek", &server.url).with_patience(Duration::from_millis(100), 4);
        let error = converse(&ProviderModel::at(endpoint, "tiny", LIMITED).unwrap(), &[("user", "Hello")]);
        assert!(error.unwrap_err().message.contains("did not finish its reply in 0.1 seconds"));
    }
}

#[test]
fn each_providers_way_of_refusing_gets_the_right_advice_and_no_retry() {
    let typed = |kind: &str, message: &str| json!({ "error": { "type": kind, "message": message } });
    let said = |message: &str| typed("invalid_request_error", message);
    let vllm = "'max_tokens' or 'max_completion_tokens' is too large: 64. This model's maximum context length is 80 tokens";
    let cases = [
        ("deepseek", 402, said("Insufficient Balance"), "out of credit"),
        ("moonshot", 429, typed("exceeded_current_quota_error", "suspended"), "out of credit"),
        ("moonshot", 403, typed("exceeded_current_quota_error", "suspended"), "out of credit"),
        ("anthropic", 400, said("Your credit balance is too low"), "out of credit"),
        (
            "gemini",
            400,
            json!([{ "error": { "code": 400, "message": "API key not valid." } }]),
            "valid.”. Check the API key",
        ),
        ("moonshot", 404, typed("resource_not_found_error", "Not found the model"), "may be retired"),
        ("deepseek", 400, said("Model Not Exist"), "may be retired"),
        (
            "mistral",
            400,
            json!({ "message": "Invalid model: tiny", "type": "invalid_model" }),
            "may be retired",
        ),
        ("openrouter", 400, said("tiny is not a valid model ID"), "may be retired"),
        ("ollama", 404, json!({ "error": "model 'tiny' not found" }), "not installed"),
        ("openai", 400, json!({ "error": { "code": "context_length_exceeded" } }), "larger window"),
        ("anthropic", 400, said("prompt is too long: 9 tokens > 8 maximum"), "larger window"),
        ("vllm", 400, json!({ "object": "error", "message": vllm }), "--max-model-len"),
        (
            "llama.cpp",
            400,
            json!({ "error": { "code": 400, "type": "exceed_context_size_error" } }),
            "--ctx-size",
        ),
        ("openai", 400, said("Unsupported value: 'temperature'"), "Leave the temperature unset"),
        ("anthropic", 400, said("max_tokens: 16384 > 8192"), "lower limit"),
        (
            "mistral",
            422,
            json!({ "message": { "detail": [{ "type": "extra_forbidden" }] } }),
            "extra_forbidden",
        ),
    ];
    for (provider, status, body, advice) in cases {
        let server = Server::playing([Reply::json(status, body)]);
        let message = ask_as(provider, &server).unwrap_err().message;
        assert!(message.contains(advice), "{provider}: {message}");
        assert_eq!(server.requests().len(), 1, "{provider}: {message}");
    }
}

#[test]
fn a_server_that_is_not_running_is_reported_at_once_with_the_way_to_start_it() {
    // The port is held, so that nothing else can answer on it, but nothing listens.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let url = format!("http://{}", socket.local_addr().unwrap());
    for (provider, advice) in [("ollama", "ollama serve"), ("vllm", "vllm serve"), ("", "server is running")]
    {
        let message = converse(&tuned(provider, &url, LIMITED), &[("user", "Hello")]).unwrap_err().message;
        assert!(message.contains(advice) && !message.contains("Fathom tried"), "{message}");
    }
}
