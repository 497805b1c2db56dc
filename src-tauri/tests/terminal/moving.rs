//! A study that is moved, copied or read-only.

use std::fs;

use crate::support::{Fathom, in_project};

fn with_a_rerun() -> Fathom {
    let fathom = Fathom::new();
    fs::create_dir_all(fathom.study().join("reruns")).unwrap();
    fs::copy(in_project("sample-traces/logs/lease_depth1.jsonl"), fathom.study().join("reruns/a.jsonl"))
        .unwrap();
    let run = fathom.json(&["runs"])[0]["id"].take();
    fathom.json(&["label", "add", run.as_str().unwrap(), "stall"]);
    fathom
}

#[test]
fn a_moved_study_has_each_rerun_once_and_can_remove_it() {
    let (old, new) = (with_a_rerun(), Fathom::new());
    let labels = old.json(&["label", "list"]);
    fs::rename(old.study(), new.study()).unwrap();
    let sources = new.list(&["sources"]);
    assert_eq!(
        (sources.len(), &sources[0]["on_disk"], new.json(&["label", "list"])),
        (1, &"same".into(), labels)
    );
    assert_eq!(new.json(&["sources", "remove", &new.path("study/reruns/a.jsonl"), "--yes"])["runs"], 1);
    assert_eq!(new.list(&["runs"]).len(), 0);
}

#[test]
fn the_demo_is_not_added_twice_to_a_moved_study() {
    let (old, new) = (Fathom::new(), Fathom::new());
    old.json(&["demo"]);
    let state = |fathom: &Fathom| (fathom.list(&["sources"]).len(), fathom.json(&["label", "list"]));
    let before = state(&old);
    fs::rename(old.study(), new.study()).unwrap();
    new.json(&["demo"]);
    assert_eq!(state(&new), before);
}

#[test]
#[cfg(unix)]
fn a_copied_study_leaves_the_original_alone() {
    let (original, copy) = (with_a_rerun(), Fathom::new());
    assert!(
        std::process::Command::new("cp")
            .arg("-R")
            .args([original.study(), copy.study()])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(copy.list(&["sources"]).len(), 1);
    copy.json(&["sources", "remove", &copy.path("study/reruns"), "--yes"]);
    assert_eq!((copy.list(&["runs"]).len(), &original.json(&["sources"])[0]["on_disk"]), (0, &"same".into()));
}

/// Each way runs in a user namespace: to mount, or so that permissions bind root too. Skipped where there are none.
#[test]
#[cfg(target_os = "linux")]
fn a_read_only_study_is_read_and_packed_and_refuses_edits_by_name() {
    use std::process::Command;

    use crate::support::parsed;

    let ways = [
        ("-rm", r#"mount --bind "$0" "$0" && mount -o remount,ro,bind "$0" && exec "$@""#),
        ("-U", r#"chmod -R a-w "$0" && "$@"; ended=$?; chmod -R u+w "$0"; exit $ended"#),
    ];
    if !Command::new("unshare").args(["-rm", "true"]).status().is_ok_and(|it| it.success()) {
        return eprintln!("skipped: there are no user namespaces");
    }
    for (way, has_derived) in ways.into_iter().flat_map(|way| [(way, true), (way, false)]) {
        let (fathom, colleague) = (with_a_rerun(), Fathom::new());
        let lists = [&["runs"][..], &["label", "list"], &["search", "days"]];
        let (before, pack) = (lists.map(|list| fathom.json(list)), fathom.path("study.fathom"));
        if !has_derived {
            fs::remove_dir_all(fathom.study().join("derived")).unwrap();
        }
        let run = |arguments: &[&str]| {
            let (inner, mut outer) = (fathom.command(arguments), Command::new("unshare"));
            outer.args([way.0, "sh", "-c", way.1]).arg(fathom.study()).env("FATHOM_KEYCHAIN", "off");
            outer.arg(inner.get_program()).args(inner.get_args()).output().unwrap()
        };
        assert_eq!(lists.map(|list| parsed(&run(list))), before);
        parsed(&run(&["pack", "-o", &pack]));
        assert_eq!(colleague.json(&["unpack", &pack])["labels"], 1);
        let (id, logs) = (before[0][0]["id"].as_str().unwrap(), in_project("sample-traces/logs"));
        for edit in
            [&["label", "add", id, "cut-off"][..], &["import", &logs], &["demo"], &["rerun", id, "--demo"]]
        {
            let output = run(edit);
            assert!(String::from_utf8_lossy(&output.stderr).contains("is read-only"), "{edit:?}: {output:?}");
        }
    }
}
