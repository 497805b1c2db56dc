//! What the server is for.

use std::net::TcpStream;

use serde_json::{Value, json};
use tungstenite::WebSocket;

use super::{Served, log_of, write};
use crate::support::Fathom;

fn next(tab: &mut WebSocket<TcpStream>, kind: &str) -> Value {
    let mut events =
        std::iter::repeat_with(|| serde_json::from_slice::<Value>(&tab.read().unwrap().into_data()).unwrap());
    events.find(|event| event["kind"] == kind).unwrap()
}

#[test]
fn it_imports_its_paths_and_answers_commands() {
    let served = Served::new();
    assert!(served.host.starts_with("127.0.0.1:") && served.token.len() == 64);
    assert_eq!(served.runs(), 1);
    assert_eq!(served.attempt("sing", json!({})).status, 404);
    let answer = served.post("/api/view", b"{\"id\":");
    assert_eq!((answer.status, &answer.json()["code"]), (400, &json!("bad_input")));
    let port = served.host.rsplit(':').next().unwrap();
    assert!(served.fathom.refusal(&["serve", "--port", port]).contains("--port 0"));
    assert!(served.fathom.refusal(&["serve", "--port", "0", "no-such-folder"]).contains("no-such-folder"));
}

#[test]
fn many_tabs_hear_of_each_others_labels_and_the_terminals() {
    let served = Served::new();
    let (run, mut tabs) = (served.first_run(), Vec::from_iter((0..12).map(|_| served.tab())));
    let mut all_hear_of_labels =
        || tabs.iter_mut().all(|tab| next(tab, "changed")["topics"] == json!(["labels"]));
    served.call("add_label", json!({ "label": { "run": run, "code": "stall" } }));
    assert!(all_hear_of_labels());
    served.fathom.json(&["label", "add", &run, "stall", "--author", "Ada"]);
    assert!(all_hear_of_labels());
    assert_eq!(served.call("status", json!({}))["labels"], 2);
}

#[test]
fn a_job_goes_on_after_its_request() {
    let served = Served::new();
    let (mut tab, log) = (served.tab(), write(&served.fathom, "logs/c.jsonl", &log_of("tram")));
    let request = json!({ "paths": [log] }).to_string();
    assert_eq!(served.post("/api/import_paths?job=one", request.as_bytes()).json(), Value::Null);
    assert_eq!(next(&mut tab, "progress")["progress"]["phase"], "copying");
    assert_eq!(next(&mut tab, "ended")["job"], "one");
    assert_eq!(served.call("job_result", json!({ "id": "one" }))["runs_added"], 1);
}

#[test]
fn the_demo_and_its_re_runs_work_though_they_lie_outside_the_served_folders() {
    let served = Served::new();
    assert_eq!(served.call("import_samples", json!({}))["runs_added"], 81);
    let run = served.fathom.json(&["runs", "is:demo", "source:lease_depth2.jsonl"])[0]["id"].take();
    let request = json!({ "run": run, "demo": true, "model": { "model": "" }, "depth": 0 });
    assert_eq!(served.call("rerun", json!({ "request": request }))["model"], "scripted-demo");
}

#[test]
fn a_damaged_study_is_served_so_that_it_can_be_restored() {
    let fathom = Fathom::new();
    fathom.json(&["import", &write(&fathom, "logs/a.jsonl", &log_of("ferry"))]);
    fathom.json(&["label", "add", fathom.json(&["runs"])[0]["id"].as_str().unwrap(), "stall"]);
    write(&fathom, "study/edits.sqlite", "no database");
    let served = Served::on(fathom, &[]);
    assert_eq!(served.attempt("status", json!({})).json()["code"], "damaged");
    for name in ["restore", "reopen", "catch_up"] {
        served.call(name, json!({}));
    }
    assert_eq!(served.call("status", json!({}))["labels"], 1);
    served.refuses("preview_table", json!({ "path": served.fathom.path("private/b.jsonl") }));
}

#[cfg(unix)]
#[test]
fn being_told_to_end_leaves_no_upload_behind() {
    let mut served = Served::new();
    let upload = served.post("/upload/drop/c.jsonl", b"{}").json();
    let upload = std::path::Path::new(upload.as_str().unwrap());
    assert!(upload.exists());
    std::process::Command::new("kill").arg(served.process.id().to_string()).status().unwrap();
    assert!(served.process.wait().unwrap().success() && !upload.exists());
}
