//! A disk with no room, and a search index that has been spoiled.

use std::fs;

use crate::support::{Fathom, in_project};

fn demo() -> Fathom {
    let fathom = Fathom::new();
    fathom.json(&["demo"]);
    fathom
}

/// No file may grow past that many blocks, which fails a write as a full disk does.
#[cfg(unix)]
pub fn with_little_room(fathom: &Fathom, blocks: u32, arguments: &[&str]) -> std::process::Output {
    let command = fathom.command(arguments);
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$@\""), "sh"]);
    shell.arg(command.get_program()).args(command.get_args()).output().unwrap()
}

#[test]
#[cfg(unix)]
fn an_import_with_no_room_fails_cleanly_and_works_once_there_is_some() {
    let traces = in_project("sample-traces");
    let mut failures = 0;
    for blocks in [0, 70, 120, 200, 400, 700] {
        let fathom = Fathom::new();
        fathom.json(&["import", &format!("{traces}/logs/lease_depth1.jsonl")]);
        let run = fathom.json(&["runs"])[0]["id"].take();
        let label = fathom.json(&["label", "add", run.as_str().unwrap(), "stall"]);
        let output = with_little_room(&fathom, blocks, &["import", &traces]);
        assert!(matches!(output.status.code(), Some(0 | 1)), "{output:?}");
        failures += usize::from(!output.status.success());
        assert_eq!(fathom.json(&["label", "list"])[0]["id"], label["id"]);
        fathom.json(&["import", &traces]);
        assert_eq!(fathom.list(&["runs"]).len(), 81);
        assert_eq!(fathom.list(&["runs", "\"Mill Lane\""]).len(), 9);
    }
    assert!(failures >= 3);
}

#[test]
#[cfg(unix)]
fn an_export_with_no_room_leaves_the_earlier_file() {
    let fathom = demo();
    let file = fathom.path("steps.jsonl");
    fs::write(&file, "earlier").unwrap();
    let output = with_little_room(&fathom, 100, &["export", "jsonl", "--what", "steps", "-o", &file]);
    assert!(String::from_utf8_lossy(&output.stderr).contains("too large"), "{output:?}");
    assert_eq!(fs::read_to_string(&file).unwrap(), "earlier");
    assert_eq!(fs::read_dir(fathom.path("")).unwrap().count(), 2);
}

#[test]
fn a_spoiled_index_is_rebuilt_and_never_gives_wrong_hits() {
    let fathom = demo();
    let search = ["search", "90 days", "--limit", "500"];
    let hits = fathom.json(&search);
    let damages: [fn(&mut Vec<u8>); 3] = [
        Vec::clear,
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| {
            let half = bytes.len() / 2;
            bytes[..half].fill(0xa5);
        },
    ];
    // Each rebuild takes seconds, so each kind of file gets the subtlest damage, and one of the others.
    let kinds = ["idx", "pos", "term", "fast"];
    let gross = damages[..2].iter().copied().cycle().zip(kinds);
    for (damage, kind) in gross.chain(kinds.map(|kind| (damages[2], kind))) {
        let files = fs::read_dir(fathom.study().join("derived/search-index")).unwrap();
        for path in
            files.map(|it| it.unwrap().path()).filter(|it| it.extension().is_some_and(|it| it == kind))
        {
            let mut bytes = fs::read(&path).unwrap();
            damage(&mut bytes);
            fs::write(path, bytes).unwrap();
        }
        assert!(fathom.json(&search) == hits, "{kind}");
    }
}
