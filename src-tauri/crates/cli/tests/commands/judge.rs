//! `fathom judge`

use serde_json::json;

use crate::providers::server::{Reply, Server};
use crate::shell::*;

fn shell_with_a_run() -> Shell {
    let shell = Shell::new();
    shell.json(&["import", &shell.file("run.jsonl", &log_of("Probably the Wren"))]);
    shell
}

#[test]
fn it_plans_flags_measures_and_withdraws() {
    let reply = json!({"codes": [
        {"code": "gave-up", "step": 1, "quote": "Probably the", "reason": "It \u{1b}[2Jguesses."},
        {"code": "stall", "quote": "I will look later"},
    ]});
    let (shell, server) = (shell_with_a_run(), Server::playing([Reply::says(&reply.to_string())]));
    let judge = ["judge", "-depth:2", "--base-url", &server.url, "--model", "owl-1"];
    let plan = shell.text(&[&judge[..], &["--plan"]].concat());
    assert!(plan.contains("1 call to make") && plan.contains("no known price"), "{plan}");
    let calls = || server.requests().iter().filter(|it| it.route().starts_with("POST")).count();
    assert!(plan.contains("an assumed window") && calls() == 0, "{plan}");

    let told = shell.text(&judge);
    assert!(
        told.contains("unverified: These words are not in this run.") && !told.contains('\u{1b}'),
        "{told}"
    );
    assert!(told.contains("has had no trial"), "{told}");
    let report = shell.json(&judge);
    assert_has(&report, "model total done cached failed verified unverified spent stopped runs plan");
    assert_has(&report["runs"][0]["suggestions"][0], "code step quote reason verified problem");

    shell.text(&["flag", "accept", &shell.id("judge:owl"), "gave-up"]);
    let trial = shell.text(&[&judge[..], &["--trial"]].concat());
    assert!(trial.contains("1/1 100%") && trial.contains("flatters it: 1 label"), "{trial}");
    let counts = shell.text(&["label", "counts"]);
    assert!(counts.contains("owl-1") && counts.contains("1 of 1"), "{counts}");
    assert_eq!(calls(), 1);
    assert_eq!(shell.json(&["judge", "--list"]), json!([{"model": "owl-1", "flags": 1, "runs": 1}]));
    shell.text(&["judge", "--withdraw", "owl-1"]);
    assert_eq!((shell.count(&["runs", "judge:any"]), shell.count(&["label", "list"])), (0, 1));
}

#[test]
fn it_fails_if_no_run_gets_a_verdict() {
    let (shell, server) = (shell_with_a_run(), Server::playing([Reply::error(401, "Who are you?")]));
    let outcome = shell.run(&["judge", "--base-url", &server.url, "--model", "owl-1"]);
    assert!(outcome.code == 1 && outcome.out.contains("Who are you?"), "{outcome:?}");
    assert_eq!(shell.run(&["judge", "--model", "owl-1"]).code, 2);
}
