//! A study as one file, and the studies that earlier releases made.

use std::fs;

use serde_json::Value;

use crate::support::{Fathom, in_project};

const LISTS: [&[&str]; 6] =
    [&["runs"], &["label", "list"], &["code", "list"], &["story", "list"], &["prices"], &["flag", "list"]];

fn words_of(svg: &str) -> Vec<&str> {
    svg.split('<').filter_map(|tag| Some(tag.split_once('>')?.1.trim())).filter(|it| !it.is_empty()).collect()
}

/// Whether `now` says all that `then` said. It may have more fields.
fn keeps(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            // How a detector words its rule is no part of a study.
            then.iter()
                .filter(|(name, _)| *name != "rule")
                .all(|(name, then)| now.get(name).is_some_and(|now| keeps(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| keeps(now, then))
        }
        // A figure is drawn afresh from its stored numbers, and its look may change.
        (Value::String(now), Value::String(then)) if then.starts_with("<svg") => {
            words_of(now) == words_of(then)
        }
        _ => now == then,
    }
}

#[test]
fn a_colleague_gets_the_whole_study_and_labels_in_their_own_name() {
    let (sender, colleague) = (Fathom::new(), Fathom::new());
    sender.json(&["demo"]);
    sender.json(&["label", "author", "The sender"]);
    let file = sender.path("study.fathom");
    assert_eq!(sender.json(&["pack", "-o", &file])["labels"], 14);
    assert_eq!(colleague.json(&["unpack", &file])["runs"], 72);
    LISTS.iter().for_each(|list| assert!(colleague.json(list) == sender.json(list), "{list:?}"));
    let run = colleague.json(&["runs"])[0]["id"].take();
    assert_ne!(colleague.json(&["label", "add", run.as_str().unwrap(), "stall"])["author"], "The sender");

    assert!(colleague.refusal(&["unpack", &file]).contains("already"));
    assert_eq!(colleague.list(&["label", "list"]).len(), 15);
    assert!(colleague.refusal(&["import", &file]).contains("fathom unpack"));
}

#[test]
fn a_damaged_pack_leaves_no_study_behind() {
    let (sender, colleague) = (Fathom::new(), Fathom::new());
    let file = sender.path("study.fathom");
    sender.json(&["pack", "-o", &file]);
    let whole = fs::read(&file).unwrap();
    let mut spoiled = whole.clone();
    spoiled[whole.len() / 2] ^= 1;
    for bytes in [&whole[..whole.len() / 2], &spoiled, b"id,answer"] {
        fs::write(&file, bytes).unwrap();
        assert!(colleague.refusal(&["unpack", &file]).contains("cannot be unpacked"));
    }
    fs::write(&file, whole).unwrap();
    assert_eq!(colleague.json(&["unpack", &file])["runs"], 0);
}

/// Each folder in `released/` holds a study's databases, and what the release that made them printed.
#[test]
fn the_study_of_every_release_opens_whole() {
    let releases = Vec::from_iter(fs::read_dir(in_project("src-tauri/tests/released")).unwrap());
    assert!(releases.len() >= 2);
    for release in releases.into_iter().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()) {
        let fathom = Fathom::new();
        fathom.json(&["unpack", release.join("study.fathom").to_str().unwrap()]);
        let printed: Vec<(Vec<String>, Value)> =
            serde_json::from_slice(&fs::read(release.join("printed.json")).unwrap()).unwrap();
        for (words, then) in printed {
            let now = fathom.json(&Vec::from_iter(words.iter().map(String::as_str)));
            assert!(keeps(&now, &then), "{words:?} of {release:?}:\n{now:#}\n{then:#}");
        }
    }
}

#[test]
fn a_colleague_can_remove_the_demo_from_a_packed_study() {
    let colleague = Fathom::new();
    colleague.json(&["unpack", &in_project("src-tauri/tests/released/format-5/study.fathom")]);
    assert_ne!(colleague.json(&["runs", "is:scripted"]), serde_json::json!([]));
    colleague.json(&["sources", "remove", "--demo", "--yes"]);
    assert_eq!(colleague.json(&["runs", "source:scripted-samples"]), serde_json::json!([]));
}
