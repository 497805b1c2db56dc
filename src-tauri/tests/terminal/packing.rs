//! A study as one file, and the studies that earlier releases made.

use std::fs;

use serde_json::json;

use crate::support::{Fathom, in_project};

const LISTS: [&[&str]; 6] =
    [&["runs"], &["label", "list"], &["code", "list"], &["story", "list"], &["prices"], &["flag", "list"]];

#[test]
fn a_colleague_gets_the_whole_study_and_labels_in_their_own_name() {
    let (sender, colleague) = (Fathom::new(), Fathom::new());
    sender.json(&["demo"]);
    sender.json(&["label", "author", "The sender"]);
    let file = sender.path("study.fathom");
    assert_eq!(sender.json(&["pack", "-o", &file])["labels"], 14);
    assert_eq!(colleague.json(&["unpack", &file])["runs"], 81);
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
    // One bit alone may lie in a part of a header that nothing reads.
    spoiled[whole.len() / 2..][..256].iter_mut().for_each(|byte| *byte ^= 1);
    for bytes in [&whole[..whole.len() / 2], &spoiled, b"id,answer"] {
        fs::write(&file, bytes).unwrap();
        assert!(colleague.refusal(&["unpack", &file]).contains("cannot be unpacked"));
    }
    fs::write(&file, whole).unwrap();
    assert_eq!(colleague.json(&["unpack", &file])["runs"], 0);
}

/// Each folder in `released/` holds the demo with the edits that `scripts/keep-study` makes.
#[test]
fn the_study_of_every_release_keeps_its_labels_notes_and_story() {
    let releases = Vec::from_iter(fs::read_dir(in_project("src-tauri/tests/released")).unwrap());
    assert!(releases.len() >= 2);
    for release in releases.into_iter().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()) {
        println!("{}", release.display());
        let fathom = Fathom::new();
        fathom.json(&["unpack", release.join("study.fathom").to_str().unwrap()]);
        let has =
            |list: &[&str], field: &str, value: &str| fathom.list(list).iter().any(|it| it[field] == value);

        // A label that is attached has found its run by the id of that release, and its quote in the run.
        let labels = fathom.list(&["label", "list"]);
        assert_eq!(labels.len(), 15);
        assert!(labels.iter().all(|label| label["detached"] == false), "{labels:#?}");
        let own = labels.iter().find(|label| label["author"] == "script").unwrap();
        assert_eq!(
            ["code", "step", "quote", "note"].map(|field| own[field].as_str().unwrap()),
            ["drift", "2.1.3", "standard period", "Vague, 答案"]
        );
        let format: u32 = release.to_str().unwrap().rsplit('-').next().unwrap().parse().unwrap();
        assert_eq!(has(&["note", "list"], "text", "Which period, 期间?"), format >= 8);
        assert!(has(&["code", "list"], "definition", "Wanders off the question."));
        assert!(has(&["code", "list"], "name", "task-not-read"));
        assert!(has(&["flag", "list"], "detector", "invents-days"));
        assert_eq!(fathom.list(&["runs", "temperature:0.5 -is:rerun"])[0]["id"], own["run"]);
        assert_eq!(fathom.list(&["runs", "is:rerun"]).len(), 1);

        let id = fathom.json(&["story", "list"])[0]["id"].take();
        let story = fathom.json(&["story", "show", id.as_str().unwrap()])["story"].take();
        assert_eq!(story["title"], "The helper that never saw the lease (scripted demo)");
        let slides = story["slides"].as_array().unwrap();
        assert_eq!(
            (slides.len(), &slides[slides.len() - 1]["heading"]),
            (if format < 8 { 11 } else { 13 }, &json!("A helper knows only what it is sent."))
        );
        assert!(story.to_string().contains("Read the lease in the context"));
    }
}

#[test]
fn a_colleague_can_remove_the_demo_from_a_packed_study() {
    let colleague = Fathom::new();
    colleague.json(&["unpack", &in_project("src-tauri/tests/released/format-5/study.fathom")]);
    assert_ne!(colleague.json(&["runs", "is:scripted"]), json!([]));
    colleague.json(&["sources", "remove", "--demo", "--yes"]);
    assert_eq!(colleague.json(&["runs", "source:scripted-samples"]), json!([]));
}
