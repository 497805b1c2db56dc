use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::Path;
use std::time::{Duration, Instant};

use fathom_api::ErrorCode;

use super::under_way;
use crate::support::{Bench, Log};

#[track_caller]
fn wait_for(is_so: impl Fn() -> bool) {
    let give_up = Instant::now() + Duration::from_secs(60);
    while !is_so() {
        assert!(Instant::now() < give_up, "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Ends the watch even if the test fails.
struct Stop<'a>(&'a Bench, &'a str);

impl Drop for Stop<'_> {
    fn drop(&mut self) {
        self.0.app.ingest.remove_watch(self.1).unwrap();
    }
}

/// `act` runs while the study watches `folder`.
pub fn watching(bench: &Bench, folder: &Path, act: impl FnOnce()) {
    let folder = bench.app.ingest.add_watch(folder).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| bench.app.ingest.keep_watching(&folder).unwrap());
        let _stop = Stop(bench, &folder);
        act();
    });
}

fn while_watching(act: impl FnOnce(&Bench)) {
    let bench = Bench::new();
    bench.write("log.jsonl", under_way(1).text());
    watching(&bench, &bench.path(""), || {
        wait_for(|| bench.all("").len() == 1);
        act(&bench);
    });
    assert_eq!(bench.app.ingest.watches().unwrap(), []);
}

#[test]
fn half_lines_new_files_and_rewritten_ones_arrive_and_a_label_stays() {
    while_watching(|bench| {
        let label = bench.stall("", Some("seen 1"));
        let line = format!("{}\n", under_way(2).iterations()[1]);
        let mut log = OpenOptions::new().append(true).open(bench.path("log.jsonl")).unwrap();
        log.write_all(&line.as_bytes()[..90]).unwrap();
        wait_for(|| bench.source("log.jsonl").problems == 1);
        log.write_all(&line.as_bytes()[90..]).unwrap();
        wait_for(|| bench.only("").step_count == 2);
        assert_eq!(bench.source("log.jsonl").problems, 0);

        let draft = bench.write("later/on/new.jsonl.tmp", Log::new(2, 1, "boats", "Lark").text());
        fs::rename(&draft, draft.with_extension("")).unwrap();
        wait_for(|| bench.all("Lark source:new.jsonl").len() == 1);
        bench.write("log.jsonl", Log::new(1, 2, "rafts", "Kite").text());
        wait_for(|| bench.all("Kite").len() == 1);
        assert_eq!((bench.all("").len(), bench.labels("").unwrap()), (3, vec![label]));
    });
}

#[test]
fn an_unknown_table_is_offered_until_it_is_mapped() {
    while_watching(|bench| {
        let table = bench.write("odd.csv", "case,port\n1,Wren\n2,Tern\n");
        wait_for(|| bench.app.ingest.watches().unwrap()[0].unknown_tables == [table.to_str().unwrap()]);
        bench
            .app
            .ingest
            .set_mapping(&table, serde_json::from_str(r#"{"id": "case", "answer": "port"}"#).unwrap())
            .unwrap();
        bench.write("odd.csv", "case,port\n1,Wren\n2,Tern\n3,Lark\n");
        wait_for(|| bench.all("source:odd").len() == 3);
        assert_eq!(bench.app.ingest.watches().unwrap()[0].skipped, []);
    });
}

#[test]
fn a_folder_that_goes_is_watched_again_when_it_is_back() {
    while_watching(|bench| {
        fs::remove_dir_all(bench.path("")).unwrap();
        wait_for(|| bench.app.ingest.watches().unwrap()[0].trouble.is_some());
        bench.write("next.jsonl", Log::new(2, 1, "boats", "Lark").text());
        wait_for(|| bench.all("").len() == 2 && bench.app.ingest.watches().unwrap()[0].trouble.is_none());
    });
}

#[test]
fn only_a_folder_can_be_watched() {
    let bench = Bench::new();
    for path in [bench.write("log.jsonl", ""), bench.path("missing")] {
        assert_eq!(bench.app.ingest.add_watch(&path).unwrap_err().code, ErrorCode::BadInput);
    }
}

#[test]
fn a_change_of_which_the_system_says_nothing_arrives_too() {
    while_watching(|bench| {
        // As on a network drive: the folder hears nothing of a write through a link from outside it.
        let elsewhere = bench.path("../link.jsonl");
        fs::hard_link(bench.path("log.jsonl"), &elsewhere).unwrap();
        let mut log = OpenOptions::new().append(true).open(elsewhere).unwrap();
        writeln!(log, "{}", under_way(2).iterations()[1]).unwrap();
        wait_for(|| bench.only("").step_count == 2);
    });
}
