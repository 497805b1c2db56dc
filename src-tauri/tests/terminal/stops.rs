//! Replies that were cut off, refused or filtered are shown as that, in every dialect and at every level.

use serde_json::{Value, json};

use crate::rerunnable::{Rerunnable, finish, last_message, served_by, with_helpers};
use crate::support::server::{Reply, Server, delta};

const CUT: &str = "The gate code is 58";

fn whole(reason: &str, text: Option<&str>) -> Reply {
    Reply::json(200, json!({ "choices": [{ "message": { "content": text }, "finish_reason": reason }] }))
}

fn streamed(part: Value, reason: &str) -> Reply {
    Reply::chunks(&[delta(part), json!({ "choices": [{ "delta": {}, "finish_reason": reason }] })]).done()
}

fn anthropic(reason: &str, output: u32) -> Reply {
    let usage = json!({ "input_tokens": 9, "output_tokens": output });
    Reply::json(200, json!({ "content": [{ "text": CUT }], "stop_reason": reason, "usage": usage }))
}

#[test]
fn each_dialects_reason_gives_its_own_flag_and_no_other() {
    let refusing = [
        json!({ "type": "message_delta", "delta": { "stop_reason": "refusal" } }),
        json!({ "type": "message_stop" }),
    ];
    let no_message = json!({ "choices": [{ "finish_reason": "content_filter: PROHIBITED_CONTENT" }] });
    let ollama = json!({ "message": { "content": CUT }, "done": true, "done_reason": "length" });
    let study = Rerunnable::new();
    for (provider, reply, flag) in [
        ("vllm", whole("length", Some(CUT)), "cut-off"),
        ("vllm", streamed(json!({ "content": CUT }), "length"), "cut-off"),
        ("vllm", whole("content_filter", None), "filtered"),
        ("vllm", streamed(json!({ "refusal": "I cannot find that." }), "stop"), "refused"),
        ("gemini", Reply::json(200, no_message), "filtered"),
        ("gemini", streamed(json!({}), "SAFETY"), "filtered"),
        ("anthropic", anthropic("max_tokens", 5), "cut-off"),
        ("anthropic", Reply::events(&refusing), "refused"),
        ("ollama", Reply::lines(&[ollama]), "cut-off"),
    ] {
        let run = study.rerun(&Server::playing([reply]), &format!("--depth 0 --provider {provider}"));
        assert_eq!(run["flags"], json!([flag]), "{provider}");
        assert_eq!(run["score"].is_null(), flag == "filtered", "{provider} {flag}");
    }
}

#[test]
fn a_helper_a_nested_run_and_a_vote_keep_their_reasons() {
    let study = Rerunnable::new();
    let shown = |run: &Value| study.json(&["show", run["id"].as_str().unwrap()]);

    let helped = study
        .rerun(&with_helpers(finish("llm_query('HELP ' + context)"), |_| whole("length", Some(CUT))), "");
    assert_eq!(
        (&helped["flags"], &shown(&helped)["steps"][0]["calls"][0]["stop"]),
        (&json!(["cut-off"]), &json!("cut_off"))
    );

    let nesting = Server::playing([Reply::says(&finish("rlm_query(context)")), whole("length", Some(CUT))]);
    let nested = study.rerun(&nesting, "--depth 2 --max-steps 1");
    assert_eq!(nested["flags"], json!(["out-of-steps", "cut-off"]));
    assert_eq!(shown(&nested)["steps"][0]["calls"][0]["steps"][1]["stop"], "cut_off");

    let voted = study.rerun(&Server::playing([whole("length", Some(CUT))]), "--strategy vote");
    assert_eq!(voted["flags"], json!(["cut-off"]));

    let blocked = Reply::json(
        400,
        json!({ "error": { "code": "content_filter", "message": "The response was filtered." } }),
    );
    let run =
        study.rerun(&with_helpers(finish("llm_query('HELP ' + context)"), move |_| blocked.clone()), "");
    assert!(run["flags"].as_array().unwrap().contains(&json!("filtered")) && run["score"].is_null(), "{run}");
}

#[test]
fn a_reply_cut_at_the_limit_that_fathom_chose_is_not_scored() {
    let (study, server) = (Rerunnable::new(), Server::playing([anthropic("max_tokens", 16_384)]));
    assert_eq!(study.rerun(&server, "--depth 0 --provider anthropic")["lost"], "limit");
    assert_eq!(study.rerun(&server, "--depth 0 --provider anthropic --max-output 16384")["score"], 0.0);
}

#[test]
fn ask_and_the_judge_say_why_a_reply_ended() {
    let study = Rerunnable::new();
    let server = Server::new(|_, request| match last_message(request).contains("Why so?") {
        true => whole("length", Some("Because the")),
        false => whole("content_filter", None),
    });
    let asked = study.text(&[vec!["ask", "Why so?"], served_by(&server, "--mode simple")].concat());
    assert!(asked.contains("The reply was cut off"), "{asked}");
    let judged = study.text(&[vec!["judge"], served_by(&server, "")].concat());
    assert!(judged.contains("content filter stopped the reply"), "{judged}");
}
