//! Whom the server answers.

use std::fs;

use serde_json::{Value, json};

use super::{GENERAL_KEY, Served};
use crate::support::in_project;

#[test]
fn a_request_needs_this_servers_token() {
    let (served, other) = (Served::new(), Served::new());
    let (host, origin) = (("Host", served.host.as_str()), format!("http://{}", served.host));
    for request in ["POST /api/status", "POST /api/sing", "POST /upload/drop/a.jsonl"] {
        assert_eq!(served.send(request, &[host], b"").status, 401, "{request}");
        assert_eq!(served.send(&format!("{request}?token={}", served.token), &[host], b"").status, 401);
        for wrong in ["Bearer", &other.bearer(), &served.bearer()[..40], &served.token] {
            assert_eq!(served.send(request, &[host, ("Authorization", wrong)], b"").status, 401, "{wrong}");
        }
    }
    assert!(served.listen("", &origin).is_none() && served.listen(&other.token, &origin).is_none());
}

#[test]
fn only_its_own_pages_are_answered_on_any_forwarded_port() {
    let served = Served::new();
    let status = |host: &str, origin: Option<&str>| {
        let bearer = served.bearer();
        let headers =
            [("Host", host), ("Authorization", &bearer)].into_iter().chain(origin.map(|it| ("Origin", it)));
        served.send("POST /api/status", &Vec::from_iter(headers), b"").status
    };
    for host in [served.host.as_str(), "localhost:9000", "127.0.0.1:9000", "[::1]:9000"] {
        assert_eq!((status(host, None), status(host, Some(&format!("http://{host}")))), (200, 200), "{host}");
    }
    for host in
        ["site.example", "site.example:9000", "localhost.site.example", "localhost:1@site.example", ""]
    {
        assert_eq!((status(host, None), status(host, Some(&format!("http://{host}")))), (403, 403), "{host}");
    }
    for origin in ["http://site.example", "http://127.0.0.1:1", "null"] {
        assert_eq!(status(&served.host, Some(origin)), 403, "{origin}");
        assert!(served.listen(&served.token, origin).is_none(), "{origin}");
    }
    assert_eq!(served.send("GET /", &[("Host", "site.example")], b"").status, 403);
}

#[test]
fn pages_have_the_windows_content_policy_and_only_they_are_given_out() {
    let served = Served::new();
    let page = served.get("/");
    assert_eq!((page.status, page.header("content-type")), (200, Some("text/html")));
    let policy = Vec::from_iter(page.header("content-security-policy").unwrap().split("; "));
    let window: Value =
        serde_json::from_str(&fs::read_to_string(in_project("tauri.conf.json")).unwrap()).unwrap();
    for (name, sources) in window["app"]["security"]["csp"].as_object().unwrap() {
        let sources = if name == "connect-src" { "'self'" } else { sources.as_str().unwrap() };
        assert!(policy.contains(&format!("{name} {sources}").as_str()), "{name}");
    }
    for path in [
        "/../../logs/a.jsonl",
        "/%2e%2e/%2e%2e/logs/a.jsonl",
        &format!("/{}", served.fathom.path("logs/a.jsonl")),
    ] {
        assert_eq!(served.get(path).status, 404, "{path}");
    }
}

#[test]
fn a_request_may_not_be_too_large() {
    let served = Served::new();
    let padded =
        |length: usize| served.post("/api/status", (" ".repeat(length - 2) + "{}").as_bytes()).status;
    assert_eq!((padded(16 << 20), padded((16 << 20) + 1)), (200, 413));
    let (bearer, length) = (served.bearer(), ((1 << 30) + 1).to_string());
    let headers = [("Host", served.host.as_str()), ("Authorization", &bearer), ("Content-Length", &length)];
    assert_eq!(served.send("POST /upload/drop/a.jsonl", &headers, b"").status, 413);
}

/// `key_status` says which key would be sent, and calls nothing.
#[test]
fn a_request_cannot_have_the_general_key_leave_the_machine() {
    let served = Served::new();
    let status = |url: &str| served.call("key_status", json!({ "address": { "base_url": url } }));
    assert_eq!(status("https://models.example/v1")["source"], Value::Null);
    let local = status(&format!("http://{}/v1", served.host));
    assert!(local["source"] == "environment" && !local.to_string().contains(GENERAL_KEY), "{local}");
}
