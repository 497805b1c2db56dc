//! Calls, jobs and change events.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::Window;
use crate::{App, COMMANDS, ErrorCode};

#[test]
fn no_two_commands_share_a_name() {
    assert_eq!(BTreeSet::from_iter(COMMANDS.iter().map(|command| command.name)).len(), COMMANDS.len());
}

#[test]
fn a_bad_call_says_what_is_wrong() {
    let window = Window::new();
    assert_eq!(window.attempt("sing", json!({})).unwrap_err().code, ErrorCode::NotFound);
    let error = window.attempt("view", json!({})).unwrap_err();
    assert!(error.code == ErrorCode::BadInput && error.message.contains("missing field `id`"), "{error}");
}

#[test]
fn an_edit_announces_only_its_own_topics_and_a_read_none() {
    let (window, run) = Window::with_a_run();
    let changed_by = |name, request| {
        let answer = window.call(name, request);
        (json!(window.changed()), answer)
    };
    let (topics, label) = changed_by("add_label", json!({ "label": { "run": run, "code": "stall" } }));
    assert_eq!(topics, json!(["labels"]));
    assert_eq!(
        changed_by("set_label_note", json!({ "label": label["id"], "note": "idle" })).0,
        json!(["labels"])
    );
    assert_eq!(
        changed_by("draft_story", json!({ "subject": { "kind": "run", "run": run } })).0,
        json!(["stories"])
    );
    assert_eq!(changed_by("set_author", json!({ "name": "Ada" })).0, json!(["status", "preferences"]));
    let key = json!({ "address": { "provider": "openai" }, "key": "sk-test-0123456789", "remember": false });
    assert_eq!(changed_by("set_key", key).0, json!(["keys"]));
    assert_eq!(changed_by("view", json!({ "id": run })).0, json!([]));
    assert_eq!(changed_by("changes_since", json!({})).0, json!([]));
}

#[test]
fn every_table_of_the_edits_has_a_topic() {
    let window = Window::new();
    let open = window.session.current();
    for (table, _) in open.app().unwrap().study.store().read(|reader| reader.edit_table_versions()).unwrap() {
        assert!(crate::Topic::of(&table).len() <= 2, "{table} needs a line in Topic::of");
    }
}

#[test]
fn a_write_from_outside_is_announced_and_can_be_caught_up_with() {
    let window = Window::new();
    let before = window.call("changes_since", json!({}))["revision"].take();
    let other = App::open(&window.path("first")).unwrap();
    other.ingest.import(&[window.log_at("logs/a.jsonl")], &|_| {}, &Default::default()).unwrap();
    assert_eq!(window.wait_for(|event| event["kind"] == "changed")["topics"], json!(["runs"]));
    assert_eq!(window.call("changes_since", json!({ "revision": before }))["topics"], json!(["runs"]));
}

#[test]
fn a_job_reports_its_progress_and_keeps_its_result() {
    let window = Window::new();
    let request = json!({ "paths": [window.log_at("logs/a.jsonl")] }).to_string();
    let answer = window.session.call("import_paths", request.as_bytes(), Some("one".into())).unwrap();
    assert_eq!(json!(answer), Value::Null);
    assert_eq!(window.wait_for(|event| event["kind"] == "progress")["job"], "one");
    assert_eq!(window.wait_for(|event| event["kind"] == "ended")["job"], "one");
    assert_eq!(window.call("job_result", json!({ "id": "one" }))["runs_added"], 1);
    assert_eq!(window.call("jobs", json!({})), json!([]));

    window.session.call("import_paths", b"{}", Some("two".into())).unwrap();
    window.wait_for(|event| event["kind"] == "ended");
    assert_eq!(window.attempt("job_result", json!({ "id": "two" })).unwrap_err().code, ErrorCode::BadInput);
}

#[test]
fn a_job_is_listed_while_it_runs_and_can_be_cancelled() {
    let window = Window::new();
    let other = App::open(&window.path("first")).unwrap();
    let _import_lock = other.study.store().try_lock().unwrap().unwrap();
    let request = json!({ "paths": [window.log_at("logs/a.jsonl")] }).to_string();
    let start = || window.session.call("import_paths", request.as_bytes(), Some("one".into()));
    start().unwrap();
    assert_eq!(start().unwrap_err().code, ErrorCode::BadInput);
    assert_eq!(window.call("jobs", json!({})), json!([{ "id": "one", "command": "import_paths" }]));
    window.call("cancel_job", json!({ "id": "one" }));
    window.wait_for(|event| event["kind"] == "ended");
    assert_eq!(window.call("job_result", json!({ "id": "one" }))["cancelled"], true);
    assert_eq!(window.status()["runs"], 0);
}

#[test]
fn a_watched_folder_announces_new_logs() {
    let (window, _) = Window::with_a_run();
    let folder = window.call("add_watch", json!({ "folder": window.path("logs") }));
    for _tab in 0..2 {
        window.call("keep_watching", json!({ "folder": folder }));
    }
    window.log_at("logs/b.jsonl");
    let is_about_runs =
        |event: &Value| event["topics"].as_array().is_some_and(|it| it.contains(&json!("runs")));
    window.wait_for(|event| is_about_runs(event) && window.status()["runs"] == 2);
    window.session.close().unwrap();
}

#[test]
fn a_saved_answer_is_used_until_what_it_was_made_from_changes() {
    let (window, run) = Window::with_a_run();
    let ask = |name, query| window.call(name, json!({ "query": query }));
    let mark_saved = || {
        let mut files = walkdir::WalkDir::new(window.path("first/derived/answers")).into_iter().flatten();
        files.try_for_each(|file| match std::fs::read_to_string(file.path()) {
            Ok(text) => std::fs::write(file.path(), format!("{}\n\"saved\"", text.lines().next().unwrap())),
            Err(_) => Ok(()),
        })
    };
    let are_saved = || ["overview", "failures"].map(|name| ask(name, "") == "saved");
    assert_eq!(are_saved(), [false, false]);
    ask("overview", "label:stall");
    mark_saved().unwrap();
    assert_eq!(are_saved(), [true, true]);
    assert_ne!(ask("overview", "label:stall"), "saved");

    window.call("add_label", json!({ "label": { "run": run, "code": "stall" } }));
    assert_eq!(are_saved(), [true, false]);
    mark_saved().unwrap();
    window.call("import_paths", json!({ "paths": [window.log_at("logs/b.jsonl")] }));
    assert_eq!(are_saved(), [false, false]);
    assert_eq!(std::fs::read_dir(window.path("first/derived/answers")).unwrap().count(), 1);
}
