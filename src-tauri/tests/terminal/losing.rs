//! Every way of losing `edits.sqlite` or `sources.sqlite`, and the way back.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Fathom, in_project};

const PAGE: usize = 4096;

/// A study with two logs, of which `gone.jsonl` is no longer on disk, and two labels.
struct Victim {
    fathom: Fathom,
    run: String,
    /// Both databases from before the second log and the second label.
    older: [Vec<u8>; 2],
}

impl Victim {
    fn new() -> Self {
        let fathom = Fathom::new();
        let import = |sample: &str, name| {
            fs::copy(in_project(&format!("sample-traces/logs/{sample}.jsonl")), fathom.path(name)).unwrap();
            fathom.json(&["import", &fathom.path(name)]);
        };
        import("lease_depth1", "gone.jsonl");
        fs::remove_file(fathom.path("gone.jsonl")).unwrap();
        let run = fathom.json(&["runs"])[0]["id"].as_str().unwrap().to_owned();
        fathom.json(&["label", "add", &run, "stall", "--note", &"A long note. ".repeat(1000)]);
        let older =
            ["edits.sqlite", "sources.sqlite"].map(|name| fs::read(fathom.study().join(name)).unwrap());
        import("lease_depth2", "kept.jsonl");
        fathom.json(&["label", "add", &run, "gave-up", "--note", "newest"]);
        Self { fathom, run, older }
    }

    fn file(&self, name: &str) -> PathBuf {
        self.fathom.study().join(name)
    }

    /// Oldest first.
    fn files(&self, folder: &str, start: &str) -> Vec<PathBuf> {
        let paths = fs::read_dir(self.file(folder)).unwrap().map(|entry| entry.unwrap().path());
        let is_wanted = |path: &PathBuf| {
            path.file_name().unwrap().to_str().unwrap().starts_with(start)
                && path.extension().is_some_and(|it| it == "sqlite")
        };
        Vec::from_iter(BTreeSet::from_iter(paths.filter(is_wanted)))
    }

    fn labels(&self) -> Value {
        self.fathom.json(&["label", "list"])
    }

    fn restore(&self) -> Value {
        self.fathom.json(&["restore", "--yes"])["repairs"][0].take()
    }

    /// Every command names the file and the way out, and none changes it or writes a pack.
    #[track_caller]
    fn assert_refused(&self, name: &str, words: &str) {
        let (before, pack) = (fs::read(self.file(name)).ok(), self.fathom.path("new.fathom"));
        for command in [&["runs"][..], &["label", "add", &self.run, "cut-off"], &["pack", "-o", &pack]] {
            let said = self.fathom.refusal(command);
            assert!([name, words, "restore"].iter().all(|it| said.contains(it)), "{words}: {said}");
        }
        assert!(self.fathom.refusal(&["restore"]).contains("--yes"));
        assert!(fs::read(self.file(name)).ok() == before && !Path::new(&pack).exists());
    }
}

/// What each way of losing the file leaves of it, and how that is told.
fn losses(victim: &Victim, name: &str) -> Vec<(Option<Vec<u8>>, &'static str)> {
    let (whole, is_edits) = (fs::read(victim.file(name)).unwrap(), name == "edits.sqlite");
    let other = Victim::new();
    vec![
        (None, "is missing"),
        (Some(vec![]), "is empty"),
        (Some(whole[..whole.len() / 2].to_vec()), "is damaged"),
        (Some(b"not a database".repeat(999)), "is damaged"),
        (fs::read(victim.file("derived/runs.sqlite")).ok(), "is not this study's"),
        (fs::read(other.file(name)).ok(), "is not this study's"),
        (Some(victim.older[usize::from(!is_edits)].clone()), "is older"),
    ]
}

fn replace(path: &Path, bytes: &Option<Vec<u8>>) {
    bytes.as_ref().map_or_else(|| fs::remove_file(path), |bytes| fs::write(path, bytes)).unwrap();
}

#[test]
fn lost_edits_are_named_and_come_back_whole_only_with_consent() {
    let victim = Victim::new();
    let labels = victim.labels();
    for (bytes, words) in losses(&victim, "edits.sqlite") {
        replace(&victim.file("edits.sqlite"), &bytes);
        victim.assert_refused("edits.sqlite", words);
        let repair = victim.restore();
        assert_eq!((victim.labels(), &repair["loss"]), (labels.clone(), &Value::Null), "{words}");
        assert!(repair["kept_as"].as_str().map(|kept| fs::read(kept).unwrap()) == bytes, "{words}");
    }
    assert_eq!(victim.fathom.json(&["restore"]), json!({"restored": false, "repairs": []}));
}

#[test]
fn lost_sources_are_named_and_what_is_on_disk_comes_back() {
    for way in 0..7 {
        let victim = Victim::new();
        let (bytes, words) = losses(&victim, "sources.sqlite").swap_remove(way);
        replace(&victim.file("sources.sqlite"), &bytes);
        victim.assert_refused("sources.sqlite", words);
        let repair = victim.restore();
        let lost = repair["lost_files"].as_array().unwrap();
        assert!(lost.iter().all(|path| path.as_str().unwrap().ends_with("gone.jsonl")), "{repair}");
        assert!(lost.is_empty() || words != "is older");
        assert_eq!(victim.fathom.list(&["runs"]).len() + lost.len(), 2, "{words}: {repair}");
        assert_eq!(victim.labels().as_array().unwrap().len(), 2);
        assert!(repair["kept_as"].as_str().map(|kept| fs::read(kept).unwrap()) == bytes, "{words}");
    }
}

#[test]
fn no_wiped_page_of_the_edits_goes_unnoticed() {
    let victim = Victim::new();
    let (labels, path) = (victim.labels(), victim.file("edits.sqlite"));
    let whole = fs::read(&path).unwrap();
    for page in 0..whole.len() / PAGE {
        let mut bytes = whole.clone();
        bytes[page * PAGE..][..PAGE].fill(0);
        fs::write(&path, bytes).unwrap();
        let output = victim.fathom.command(&["label", "list"]).output().unwrap();
        // A page that is not in use may be wiped.
        let is_whole = serde_json::from_slice::<Value>(&output.stdout).is_ok_and(|listed| listed == labels);
        assert!(
            is_whole || String::from_utf8_lossy(&output.stderr).contains("edits.sqlite, which"),
            "{page}: {output:?}"
        );
    }
}

#[test]
fn a_wiped_page_of_the_sources_is_named_and_costs_at_most_the_file_on_it() {
    let pages = fs::read(Victim::new().file("sources.sqlite")).unwrap().len() / PAGE;
    let mut losses = 0;
    for page in 0..pages {
        let victim = Victim::new();
        let mut bytes = fs::read(victim.file("sources.sqlite")).unwrap();
        bytes[page * PAGE..][..PAGE].fill(0);
        fs::write(victim.file("sources.sqlite"), bytes).unwrap();
        let said = victim.fathom.refusal(&["pack", "-o", &victim.fathom.path("new.fathom")]);
        assert!(said.contains("sources.sqlite, which") && !said.contains("rebuilt"), "{page}: {said}");
        let lost = victim.restore()["lost_files"].as_array().unwrap().len();
        assert_eq!(victim.fathom.list(&["runs"]).len() + lost, 2, "{page}");
        losses += lost;
    }
    assert!(losses < pages / 2, "{losses} of {pages}");
}

#[test]
fn a_spoiled_copy_is_named_when_it_is_opened_and_never_drops_out_of_a_rebuild() {
    let victim = Victim::new();
    let mut bytes = fs::read(victim.file("sources.sqlite")).unwrap();
    let frames =
        Vec::from_iter((0..bytes.len()).filter(|at| bytes[*at..].starts_with(&[0x28, 0xb5, 0x2f, 0xfd])));
    frames.into_iter().for_each(|at| bytes[at + 200] ^= 0xff);
    fs::write(victim.file("sources.sqlite"), bytes).unwrap();
    assert!(victim.fathom.refusal(&["show", &victim.run]).contains("sources.sqlite, which"));
    fs::remove_dir_all(victim.file("derived")).unwrap();
    assert!(victim.fathom.refusal(&["runs"]).contains("sources.sqlite, which"));
}

#[test]
fn a_damaged_backup_is_passed_over_and_the_loss_is_told() {
    let victim = Victim::new();
    let pack = victim.fathom.path("backup.fathom");
    victim.fathom.json(&["pack", "-o", &pack]);
    let (good_pack, latest) = (fs::read(&pack).unwrap(), victim.files("backups", "edits-").pop().unwrap());
    let text = fs::read(&latest).unwrap();
    let at = text.windows(6).position(|it| it == b"newest").unwrap();
    fs::write(&latest, [&text[..at], b"N", &text[at + 1..]].concat()).unwrap();
    fs::write(victim.file("edits.sqlite"), "").unwrap();
    let repair = victim.restore();
    assert!(repair["remedy"].as_str().unwrap().contains("1 damaged backup"), "{repair}");
    assert!(repair["loss"].as_str().unwrap().contains("last 1 change"), "{repair}");
    assert_eq!(victim.labels().as_array().unwrap().len(), 1);

    victim.fathom.json(&["pack", "-o", &pack]);
    let kept = fs::read_dir(victim.fathom.path("")).unwrap().map(|entry| fs::read(entry.unwrap().path()));
    assert!(kept.flatten().any(|bytes| bytes == good_pack), "the pack with both labels is kept");
}

#[test]
fn with_no_backup_the_study_goes_on_with_what_can_be_read() {
    let victim = Victim::new();
    let (labels, path) = (victim.labels(), victim.file("edits.sqlite"));
    fs::remove_dir_all(victim.file("backups")).unwrap();
    let mut bytes = fs::read(&path).unwrap();
    // The codebook is the second table.
    bytes[2 * PAGE..][..PAGE].fill(0);
    fs::write(&path, bytes).unwrap();
    victim.assert_refused("edits.sqlite", "is damaged");
    assert_eq!((&victim.restore()["has_backup"], victim.labels()), (&json!(false), labels));

    fs::remove_dir_all(victim.file("backups")).unwrap();
    for name in ["edits.sqlite", "last-saved.json"] {
        fs::remove_file(victim.file(name)).unwrap();
    }
    victim.assert_refused("edits.sqlite", "is missing");
    assert!(victim.restore()["loss"].is_string());
    assert_eq!((victim.labels(), victim.fathom.list(&["runs"]).len()), (json!([]), 2));
}

#[test]
fn backups_are_few_and_any_of_them_can_be_chosen() {
    let victim = Victim::new();
    for number in 0..20 {
        victim.fathom.json(&["label", "add", &victim.run, "stall", "--note", &number.to_string()]);
    }
    let backups = victim.files("backups", "edits-");
    assert!((5..=6).contains(&backups.len()), "{backups:?}");
    victim.fathom.json(&["restore", "--yes", "--from", backups[backups.len() - 3].to_str().unwrap()]);
    assert_eq!(
        (victim.labels().as_array().unwrap().len(), victim.files("", "edits.damaged-").len()),
        (20, 1)
    );
}

#[test]
#[cfg(unix)]
fn a_restore_with_no_room_changes_nothing() {
    let victim = Victim::new();
    let labels = victim.labels();
    fs::write(victim.file("edits.sqlite"), "garbage".repeat(99)).unwrap();
    assert!(!crate::damage::with_little_room(&victim.fathom, 80, &["restore", "--yes"]).status.success());
    victim.assert_refused("edits.sqlite", "is damaged");
    victim.restore();
    assert_eq!(victim.labels(), labels);
}

#[test]
fn a_killed_pack_or_restore_leaves_nothing_behind_and_can_be_run_again() {
    let victim = Victim::new();
    let (labels, pack) = (victim.labels(), victim.fathom.path("study.fathom"));
    let unfinished = |folder: &Path| {
        let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        Vec::from_iter(paths.filter(|path| path.file_name().unwrap().to_str().unwrap().starts_with(".tmp")))
    };
    let (study, beside) = (victim.fathom.study(), PathBuf::from(victim.fathom.path("")));
    let pack = ["pack", "-o", &pack];
    for (command, folder, file) in [
        (&pack[..], &study, "edits.sqlite"),
        (&pack, &beside, "draft"),
        (&["restore", "--yes"], &study, "edits.sqlite"),
    ] {
        if command[0] == "restore" {
            fs::write(victim.file("edits.sqlite"), "").unwrap();
        }
        let mut child = victim.fathom.command(command).stdout(Stdio::null()).spawn().unwrap();
        while child.try_wait().unwrap().is_none()
            && !unfinished(folder).iter().any(|it| it.join(file).exists())
        {}
        child.kill().unwrap();
        child.wait().unwrap();
        victim.fathom.json(command);
        assert_eq!((unfinished(folder), victim.labels()), (vec![], labels.clone()));
    }
}

impl Victim {
    fn copy(&self) -> Fathom {
        let copy = Fathom::new();
        fs::create_dir(copy.study()).unwrap();
        for name in ["edits.sqlite", "sources.sqlite"] {
            fs::copy(self.file(name), copy.study().join(name)).unwrap();
        }
        copy
    }
}

#[test]
fn edits_from_a_copy_that_went_its_own_way_are_noticed() {
    let victim = Victim::new();
    let copy = victim.copy();
    victim.fathom.json(&["label", "add", &victim.run, "cut-off"]);
    let labels = victim.labels();
    for code in ["error-loop", "never-read"] {
        copy.json(&["label", "add", &victim.run, code]);
    }
    fs::copy(copy.study().join("edits.sqlite"), victim.file("edits.sqlite")).unwrap();
    victim.assert_refused("edits.sqlite", "from a copy of this study");
    victim.restore();
    assert_eq!(victim.labels(), labels);
}

#[test]
fn a_pack_replaces_only_one_that_the_study_grew_out_of() {
    let victim = Victim::new();
    let (copy, pack) = (victim.copy(), victim.fathom.path("study.fathom"));
    let keeps_the_earlier =
        |fathom: &Fathom| fathom.json(&["pack", "-o", &pack]).to_string().contains("study.before-");
    assert!(!keeps_the_earlier(&victim.fathom));
    victim.fathom.json(&["label", "add", &victim.run, "cut-off"]);
    assert!(!keeps_the_earlier(&victim.fathom));

    for code in ["error-loop", "never-read"] {
        copy.json(&["label", "add", &victim.run, code]);
    }
    assert!(keeps_the_earlier(&copy) && keeps_the_earlier(&victim.fathom));

    fs::write(victim.file("sources.sqlite"), "").unwrap();
    victim.restore();
    assert!(keeps_the_earlier(&victim.fathom));
    assert!(victim.fathom.refusal(&["restore", "--from", &pack]).contains("unpack"));
}

#[test]
fn backups_alone_are_enough_to_restore_the_edits() {
    let victim = Victim::new();
    fs::remove_dir_all(victim.file("derived")).unwrap();
    for name in ["edits.sqlite", "sources.sqlite", "last-saved.json"] {
        fs::remove_file(victim.file(name)).unwrap();
    }
    victim.restore();
    victim.fathom.json(&["import", &in_project("sample-traces/logs/lease_depth1.jsonl")]);
    assert_eq!(victim.labels().as_array().unwrap().len(), 2);
}

#[test]
fn nothing_is_written_over_a_study_a_source_or_a_pack() {
    let (victim, other) = (Victim::new(), Victim::new());
    let pack = victim.fathom.path("study.fathom");
    victim.fathom.json(&["pack", "-o", &pack]);
    let backup = victim.files("backups", "edits").remove(0);
    let of_studies = [victim.file("sources.sqlite"), backup, other.file("edits.sqlite")];
    let precious = of_studies.map(|path| path.display().to_string());
    for path in precious.iter().chain([&victim.fathom.path("kept.jsonl"), &pack]) {
        let before = fs::read(path).unwrap();
        for command in [&["export", "csv"][..], &["label", "export"], &["pack"]] {
            if command != ["pack"] || *path != pack {
                assert!(victim.fathom.refusal(&[command, &["-o", path]].concat()).contains("another name"));
            }
        }
        assert!(fs::read(path).unwrap() == before, "{path}");
    }
}

#[test]
fn a_clock_that_is_ahead_undoes_no_removal() {
    let victim = Victim::new();
    let file = victim.fathom.path("labels.json");
    victim.fathom.json(&["label", "export", "-o", &file]);
    let mut theirs: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    let label = &mut theirs["labels"][0];
    (label["changed"], label["note"]) = (json!("2099-01-01T00:00:00.000Z"), json!("From the future"));
    let id = label["id"].as_str().unwrap().to_owned();
    fs::write(&file, theirs.to_string()).unwrap();
    for command in [["label", "import", &file], ["label", "remove", &id], ["label", "import", &file]] {
        victim.fathom.json(&command);
    }
    assert_eq!(victim.labels().as_array().unwrap().len(), 1);
}
