//! Making, opening and naming studies.

use std::fs;

use serde_json::{Value, json};

use super::Window;
use crate::ErrorCode;

fn recent(window: &Window) -> Value {
    let studies = window.call("recent_studies", json!({}));
    studies.as_array().unwrap().iter().map(|study| json!([study["name"], study["is_open"]])).collect()
}

#[test]
fn a_study_goes_by_its_folder_until_it_is_renamed() {
    let window = Window::new();
    assert_eq!(window.status()["name"], "first");
    window.call("rename_study", json!({ "name": "  Depth\nablation " }));
    assert!(window.changed().contains(&json!("status")));
    assert_eq!(window.session.study_name().unwrap(), "Depth ablation");
    assert_eq!(recent(&window), json!([["Depth ablation", true]]));
    assert_eq!(window.attempt("rename_study", json!({ "name": " " })).unwrap_err().code, ErrorCode::BadInput);
}

#[test]
fn a_new_study_is_empty_and_the_old_one_opens_again() {
    let (window, _) = Window::with_a_run();
    window.call("new_study", json!({ "name": "../Maze runs" }));
    assert!(window.changed().contains(&json!("study")));
    let status = window.status();
    assert_eq!((&status["name"], &status["runs"]), (&json!("../Maze runs"), &json!(0)));
    window.call("new_study", json!({ "name": "Maze runs" }));
    assert!(window.path("studies/maze-runs").is_dir() && window.path("studies/maze-runs-2").is_dir());

    window.call("open_study", json!({ "path": window.path("first") }));
    assert_eq!(window.status()["runs"], 1);
    assert_eq!(recent(&window), json!([["first", true], ["Maze runs", false], ["../Maze runs", false]]));
    fs::remove_dir_all(window.path("studies/maze-runs")).unwrap();
    assert_eq!(recent(&window), json!([["first", true], ["Maze runs", false]]));
}

#[test]
fn the_next_window_opens_the_study_that_was_last_open() {
    let window = Window::new();
    window.call("new_study", json!({ "name": "Maze", "folder": window.path("elsewhere") }));
    window.session.close().unwrap();
    assert!(window.path("elsewhere/maze").is_dir());
    assert_eq!(Window::start(None, window.home.clone()).status()["name"], "Maze");
}

#[test]
fn what_is_no_study_is_refused_and_left_alone() {
    let (window, _) = Window::with_a_run();
    for path in ["logs", "logs/a.jsonl", "missing"] {
        assert!(window.attempt("open_study", json!({ "path": window.path(path) })).is_err(), "{path}");
    }
    assert_eq!(window.status()["runs"], 1);
    let count = |folder| fs::read_dir(window.path(folder)).unwrap().count();
    assert_eq!((count("logs"), count("studies")), (1, 0));
}

#[test]
fn a_pack_opens_as_a_copy_and_later_as_that_same_copy() {
    let (window, run) = Window::with_a_run();
    let pack = json!({ "path": window.path("shared.fathom") });
    window.call("pack_study", pack.clone());
    window.call("open_study", pack.clone());
    window.call("catch_up", json!({}));
    assert_eq!(window.status()["name"], "shared");
    window.call("add_label", json!({ "label": { "run": run, "code": "stall" } }));
    window.call("open_study", json!({ "path": window.path("first") }));
    assert_eq!(window.status()["labels"], 0);
    window.call("open_study", pack);
    assert_eq!(window.status()["labels"], 1);
}

#[test]
fn only_another_projects_files_suggest_a_new_study() {
    let window = Window::new();
    let offer = |folder: &str| {
        window.log_at(&format!("{folder}/b.jsonl"));
        window.call("unrelated_project", json!({ "paths": [window.path(folder)] }))
    };
    assert_eq!(offer("work/maze/logs"), Value::Null, "an empty study takes anything");
    window.call("import_paths", json!({ "paths": [window.log_at("work/ferry/logs/depth1/a.jsonl")] }));
    for own in ["work/ferry/logs/depth2", "work/ferry/results", "work/ferry", "work"] {
        assert_eq!(offer(own), Value::Null, "{own}");
    }
    assert_eq!((offer("work/maze"), offer("work/maze/logs")), (json!("maze"), json!("maze")));

    for project in ["work/ferry/.git", "work/maze/.git"] {
        fs::create_dir(window.path(project)).unwrap();
    }
    assert_eq!(
        (offer("work/ferry/ablation/june"), offer("work/maze/ablation")),
        (Value::Null, json!("maze"))
    );
}
