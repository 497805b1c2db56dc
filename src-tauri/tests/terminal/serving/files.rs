//! Which files the server reads and writes.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::{Served, log_of, write};
use crate::support::Fathom;
use crate::support::server::{Reply, Server};

fn names(entries: Value) -> Value {
    entries.as_array().unwrap().iter().map(|entry| entry["name"].clone()).collect()
}

/// Every way in which a request can have a file read.
fn assert_unread(served: &Served, path: &str) {
    let model = Server::new(|_, _| Reply::says("FINAL(7)"));
    let rerun = json!({ "run": served.first_run(), "demo": false, "model": { "base_url": model.url, "model": "tiny" }, "context_file": path });
    let change = json!({ "kind": "no_runs" });
    served.refuses("import_paths", json!({ "paths": [path] }));
    served.refuses("add_watch", json!({ "folder": path }));
    served.refuses("change_mapping", json!({ "path": path, "change": change }));
    served.refuses(
        "answer_question",
        json!({ "answer": { "kind": "mapping", "path": path, "change": change } }),
    );
    for name in ["list_folder", "preview_table", "forget_mapping", "merge_labels", "open_study"] {
        served.refuses(name, json!({ "path": path }));
    }
    for name in ["preview_rerun", "rerun"] {
        served.refuses(name, json!({ "request": rerun }));
    }
    assert!(model.requests().is_empty());
}

#[test]
fn nothing_outside_its_folders_is_read() {
    let served = Served::new();
    write(&served.fathom, "logs/.env", "KEY=hunter2");
    write(&served.fathom, "logs-too/b.jsonl", &log_of("hunter2"));
    let outside = ["private", "private/b.jsonl", "private/missing", "logs-too/b.jsonl", "study/edits.sqlite"];
    for path in
        outside.into_iter().chain(["logs/../private/b.jsonl", "logs/no/../../private/b.jsonl", "logs/.env"])
    {
        assert_unread(&served, &served.fathom.path(path));
    }
    assert_eq!(served.runs(), 1);
}

#[cfg(unix)]
#[test]
fn a_link_counts_by_where_it_leads() {
    let fathom = Fathom::new();
    write(&fathom, "logs/a.jsonl", "");
    write(&fathom, "allowed/c.jsonl", &log_of("tram"));
    let links = [("private/b.jsonl", "b.jsonl"), ("private", "folder"), ("allowed/c.jsonl", "c.jsonl")];
    for (target, link) in links {
        std::os::unix::fs::symlink(fathom.path(target), fathom.path(format!("logs/{link}"))).unwrap();
    }
    let (allowed, logs) = (fathom.path("allowed"), fathom.path("logs"));
    let served = Served::on(fathom, &["--allow", &allowed]);
    for path in ["b.jsonl", "folder", "folder/b.jsonl", "folder/../private/b.jsonl"] {
        assert_unread(&served, &format!("{logs}/{path}"));
    }
    let report = served.call("import_paths", json!({ "paths": [logs] }));
    assert_eq!((served.runs(), report["skipped"].as_array().unwrap().len()), (json!(2), 2), "{report}");
    assert_eq!(names(served.call("list_folder", json!({ "path": logs }))), json!(["a.jsonl", "c.jsonl"]));
    assert_eq!(names(served.call("served", json!({}))), json!(["logs", "allowed"]));
}

#[cfg(unix)]
#[test]
fn a_log_cannot_lead_to_a_companion_outside() {
    let trajectory = |session: &str, message: &str, more: Value| {
        let steps = json!([{ "step_id": 1, "source": "agent", "message": message, "observation": { "results": [more] } }]);
        json!({ "schema_version": "ATIF-v1.4", "session_id": session, "agent": { "name": "a" }, "steps": steps }).to_string()
    };
    let fathom = Fathom::new();
    let reference =
        json!({ "subagent_trajectory_ref": [{ "session_id": "two", "trajectory_path": "sub.json" }] });
    let parent = write(&fathom, "logs/parent.json", &trajectory("one", "Asking.", reference));
    let private = write(&fathom, "private/sub.json", &trajectory("two", "hunter2", json!({ "content": "" })));
    std::os::unix::fs::symlink(private, fathom.path("logs/sub.json")).unwrap();
    let served = Served::on(fathom, &[]);
    let hits = || served.fathom.json(&["search", "hunter2"])["total"].take();
    served.call("import_paths", json!({ "paths": [parent] }));
    assert_eq!((served.runs(), hits()), (json!(2), json!(0)));
    served.fathom.json(&["import", &parent]);
    assert_ne!(hits(), 0, "the terminal does follow it");
}

#[test]
fn a_source_outside_stays_as_it_was_imported() {
    let fathom = Fathom::new();
    let table = write(&fathom, "earlier/results.csv", "id,answer,score\n1,tram,1\n2,bus,0\n");
    fathom.json(&["import", &table]);
    let served = Served::on(fathom, &[]);
    fs::write(&table, "id,answer,score\n1,hunter2,1\n2,bus,0\n").unwrap();
    assert_eq!(served.call("reread_sources", json!({ "paths": [table] }))["files"], 0);
    let preview = served.call("preview_table", json!({ "path": table })).to_string();
    assert!(preview.contains("tram") && !preview.contains("hunter2"), "{preview}");
}

#[test]
fn exports_are_downloads_and_no_path_is_written() {
    let served = Served::new();
    let page = json!({ "kind": "runs", "query": "" });
    let export = |path: &Value| {
        json!({
            "path": path, "to": path, "paths": [], "kind": "score", "query": "", "subject": page,
            "hiding": { "hidden_text": [], "restored": [] }, "request": { "format": "csv", "query": "" },
        })
    };
    for path in [served.fathom.path("logs/out.csv"), "/download/guess/out.csv".into()] {
        for name in ["export_file", "export_page", "pack_study", "save_figure", "save_mappings"] {
            served.refuses(name, export(&json!(path)));
        }
        served.refuses("new_study", json!({ "name": "Maze", "folder": path }));
        assert!(!Path::new(&path).exists());
    }
    for (name, content) in
        [("export_file", "ferry"), ("export_page", "ferry"), ("pack_study", "edits.sqlite")]
    {
        let address = served.call("new_download", json!({ "name": "../my runs.out" }));
        served.call(name, export(&address));
        let download = served.get(address.as_str().unwrap());
        assert!(download.text().contains(content), "{name}");
        assert_eq!(download.header("content-disposition"), Some("attachment"));
        assert_eq!(served.get(address.as_str().unwrap()).status, 404);
    }
}

#[test]
fn uploads_and_archives_can_be_imported() {
    let served = Served::new();
    let [first, second] = ["tram", "bus"]
        .map(|it| served.post(&format!("/upload/drop/new/{it}.jsonl"), log_of(it).as_bytes()).json());
    assert_eq!(first, second);
    assert_eq!(served.call("import_paths", json!({ "paths": [first] }))["runs_added"], 2);
    for path in ["../c.jsonl", "%2e%2e/c.jsonl", "%2Fc.jsonl"] {
        assert_eq!(served.post(&format!("/upload/drop/{path}"), b"").status, 403, "{path}");
    }

    let archive = served.fathom.path("logs/more.zip");
    let mut zip = zip::ZipWriter::new(fs::File::create(&archive).unwrap());
    zip.start_file("c.jsonl", zip::write::SimpleFileOptions::default()).unwrap();
    std::io::Write::write_all(&mut zip, log_of("barge").as_bytes()).unwrap();
    zip.finish().unwrap();
    assert_eq!(served.call("import_paths", json!({ "paths": [archive] }))["runs_added"], 1);
}
