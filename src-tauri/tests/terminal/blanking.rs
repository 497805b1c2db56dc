//! Checking and changing what an HTML file leaves blank.

use serde_json::{Value, json};

use crate::support::Fathom;

/// A study of one run, whose question names a firm, a path and a password.
fn study() -> Fathom {
    let fathom = Fathom::new();
    let question = "Does Acme keep DB_PASSWORD=Summer2024! in /srv/ada/notes.txt?";
    let row = json!({"id": 1, "question": question, "prediction": "No", "gold": "Yes", "score": 0});
    std::fs::write(fathom.path("rows.jsonl"), format!("{row}\n")).unwrap();
    fathom.json(&["import", &fathom.path("rows.jsonl")]);
    fathom
}

fn id_of<'a>(listed: &'a Value, kind: &str) -> &'a str {
    let mut blanks = listed["blanks"].as_array().unwrap().iter();
    blanks.find(|it| it["kind"] == kind).unwrap()["id"].as_str().unwrap()
}

#[test]
fn a_page_lists_its_blanks_and_takes_changes() {
    let fathom = study();
    let file = fathom.path("page.html");
    let export = |more: &[&str]| fathom.json(&[&["export", "html", "-o", &file], more].concat());
    let listed = export(&["--dry-run", "--hide", "ACME"]);
    let blanks = listed["blanks"].as_array().unwrap().iter();
    let blanks = Value::from_iter(blanks.map(|it| json!([it["lead"], it["text"], it["places"]])));
    assert_eq!(blanks, json!([["", "ACME", 1], ["DB_PASSWORD=", "Su…4!", 1], ["", "/srv/ada/notes.txt", 1]]));
    assert!(!std::fs::exists(&file).unwrap());

    export(&["--hide", "ACME", "--restore", id_of(&listed, "path")]);
    let page = std::fs::read_to_string(&file).unwrap();
    assert!(page.contains("Does █████ keep DB_PASSWORD=█████ in /srv/ada/notes.txt?"));
    assert!(fathom.refusal(&["export", "html", "-o", &file, "--restore", "abc"]).contains("--dry-run"));
}

#[test]
fn a_story_keeps_what_was_hidden_and_restored() {
    let fathom = study();
    let run = fathom.list(&["runs"]).remove(0);
    let story = fathom.json(&["story", "draft", run["id"].as_str().unwrap()]);
    let (story, file) = (story["id"].as_str().unwrap(), fathom.path("story.html"));
    assert_eq!(fathom.json(&["story", "hide", story, "acme"])["places"], 1);
    assert_eq!(fathom.json(&["story", "hide", story, "Akme"])["places"], 0);
    let listed = fathom.json(&["story", "export", story, "-o", &file]);
    let page = || std::fs::read_to_string(&file).unwrap();
    assert!(page().contains("Does █████ keep DB_PASSWORD=█████ in █████?") && !page().contains("Summer"));

    fathom.json(&["story", "unhide", story, id_of(&listed, "path")]);
    fathom.json(&["story", "unhide", story, "Acme"]);
    fathom.json(&["story", "export", story, "-o", &file]);
    assert!(page().contains("Does Acme keep DB_PASSWORD=█████ in /srv/ada/notes.txt?"));
}
