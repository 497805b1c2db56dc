use std::fs;

use crate::shell::*;

#[test]
fn a_story_is_drafted_hidden_exported_removed_and_restored() {
    let shell = Shell::new();
    shell.json(&["import", &shell.file("log.jsonl", &log_of("Kittiwake \u{1b}[2J"))]);
    let (run, file) = (shell.id(""), shell.file("story.html", ""));
    let saved = shell.json(&["story", "draft", &run]);
    let id = saved["id"].as_str().unwrap();
    let shown = shell.text(&["story", "show", id]);
    assert!(shown.contains("Kittiwake") && !shown.contains('\u{1b}'));

    shell.text(&["story", "hide", id, "kittiwake"]);
    shell.text(&["story", "export", id, "-o", &file]);
    for shown in [shell.text(&["story", "show", id]), fs::read_to_string(&file).unwrap()] {
        assert!(shown.contains("How it ends") && !shown.contains("Kittiwake"));
    }

    shell.text(&["story", "remove", id]);
    assert_eq!(shell.count(&["story", "list"]), 0);
    shell.text(&["story", "restore", id]);
    assert_eq!(shell.count(&["story", "list"]), 1);

    assert!(shell.text(&["story", "draft", "--experiment"]).contains("1 attempt at 1 question"));

    shell.text(&["export", "html", "-o", &file]);
    assert!(fs::read_to_string(&file).unwrap().contains("Kittiwake"));
    for (words, code) in [
        (&["story", "draft", &run, &run][..], 1),
        (&["story", "draft", "--finding", "1"], 1),
        (&["story", "show", "nothing"], 1),
        (&["story", "draft", "--experiment", "depth:9"], 1),
        (&["story", "draft"], 2),
        (&["story", "hide", id, " "], 2),
    ] {
        assert_eq!(shell.run(words).code, code, "{words:?}");
    }
}
