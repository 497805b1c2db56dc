use std::net::TcpListener;
use std::time::Duration;

use fathom_engine::{Model, Progress, ProviderModel};
use fathom_trace::Cancel;
use serde_json::json;

use crate::server::{Reply, Server, delta};
use crate::{KEY, ask, hello, model};

#[test]
fn passing_faults_are_retried_with_growing_waits_or_the_wait_asked_for() {
    let server = Server::playing([
        Reply::error(503, "busy"),
        Reply::chunks(&[delta(json!({ "content": "cut o" }))]),
        Reply::error(429, "slow down").header("Retry-After", "0.025"),
        Reply::chunks(&[json!({ "error": { "code": 502, "message": "model down" } })]),
        Reply::says("whole"),
    ]);
    let mut waits = Vec::new();
    let mut progress = |progress: Progress| {
        if let Progress::Retrying { wait, .. } = progress {
            waits.push(wait);
        }
    };
    assert_eq!(
        model(&server.url).complete(&hello(), &mut progress, &Cancel::default()).unwrap().text,
        "whole"
    );
    assert_eq!(waits, [1, 2, 25, 8].map(Duration::from_millis));
}

#[test]
fn retries_run_out() {
    let server = Server::playing([Reply::error(500, "on fire")]);
    let message = ask(&server).unwrap_err().message;
    assert!(
        message.ends_with("answered 500 Internal Server Error: “on fire”. Fathom tried 5 times."),
        "{message}"
    );
    assert_eq!(server.requests().len(), 5);
}

#[test]
fn lasting_faults_are_not_retried_and_say_what_to_do() {
    let cases = [
        (Reply::error(401, "no"), "Check the API key"),
        (Reply::error(404, "no such model"), "Check the model's name"),
        (Reply::error(400, "upstream says the prompt is too long"), "the prompt is too long"),
        (Reply::json(429, json!({ "error": { "type": "insufficient_quota" } })), "out of credit"),
        (Reply::json(200, json!({ "error": { "code": 402, "message": "pay" } })), "out of credit"),
        (Reply::error(429, "later").header("Retry-After", "3600"), "try again later"),
        (
            Reply::error(429, "later").header("Retry-After", "Fri, 01 Jan 2100 00:00:00 GMT"),
            "try again later",
        ),
        (Reply::error(500, "never").header("x-should-retry", "false"), "never"),
        (Reply::new(200, "text/html", "<html>Welcome</html>"), "other than a chat completion"),
        (Reply::json(200, json!({ "data": [] })), "other than a chat completion"),
    ];
    for (reply, advice) in cases {
        let server = Server::playing([reply]);
        let message = ask(&server).unwrap_err().message;
        assert!(message.contains(advice), "{message}");
        assert_eq!(server.requests().len(), 1, "{message}");
    }
}

#[test]
fn a_server_that_hangs_up_is_named_without_the_rest_of_its_address() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || listener.incoming().for_each(drop));
    let model = model(&format!("http://{address}/v1?token=private-token"));
    let message = model.complete(&hello(), &mut |_| {}, &Cancel::default()).unwrap_err().message;
    assert!(message.starts_with(&format!("The server at {address} could not be reached")), "{message}");
    assert!(!message.contains("private-token"), "{message}");
}

#[test]
fn a_key_that_the_server_quotes_is_hidden() {
    // The second quote straddles the point at which a long message is cut.
    let quoted = format!("Bad key {KEY}. {} {KEY}", "x".repeat(365));
    let message = ask(&Server::playing([Reply::error(401, &quoted)])).unwrap_err().message;
    assert!(message.contains("Bad key [hidden]") && !message.contains("sk-"), "{message}");
    assert_eq!(
        ask(&Server::playing([Reply::says(&format!("Yours is {KEY}"))])).unwrap().text,
        "Yours is [hidden]"
    );
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = Server::playing([Reply::says("thanks")]);
    let moved = Reply::error(307, "moved").header("Location", &format!("{}/chat/completions", elsewhere.url));
    assert!(ask(&Server::playing([moved])).unwrap_err().message.contains("Redirects are not followed"));
    assert!(elsewhere.requests().is_empty());
}

#[test]
fn bad_settings_are_refused_without_being_quoted() {
    let url = Server::playing([Reply::says("a")]).url;
    let with_password = url.replace("//", "//me:sk-secret@");
    let cases = [
        ("sk-secret", "m", ""),
        ("localhost:80", "m", ""),
        (&with_password, "m", ""),
        (&url, " ", ""),
        (&url, "m", "sk-secret\nb"),
    ];
    for (url, name, key) in cases {
        let message = ProviderModel::new(url, name, Some(key)).err().expect(url).0;
        assert!(!message.contains("sk-secret"), "{message}");
    }
}

#[test]
fn cancelling_ends_a_stalled_stream_and_keeps_what_came() {
    let server = Server::playing([Reply::chunks(&[delta(json!({ "content": "So far" }))]).stalled()]);
    let cancel = Cancel::default();
    let error = model(&server.url).complete(&hello(), &mut |_| cancel.cancel(), &cancel).unwrap_err();
    assert_eq!(error.partial.text, "So far");
}

#[test]
fn cancelling_ends_the_wait_before_a_retry() {
    let server = Server::playing([Reply::error(500, "busy")]);
    let (model, cancel) =
        (model(&server.url).with_first_back_off(Duration::from_secs(86_400)), Cancel::default());
    assert!(model.complete(&hello(), &mut |_| cancel.cancel(), &cancel).is_err());
    assert_eq!(server.requests().len(), 1);
}
