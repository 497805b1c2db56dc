//! Arguments, exit codes and streams.

use std::io::{self, Write};

use crate::shell::*;

#[test]
fn a_query_is_one_argument_or_several_and_may_start_with_a_dash() {
    let shell = Shell::with_samples();
    let spellings: [&[&str]; 5] = [
        &["runs", "-depth:1 score:1", "--json"],
        &["runs", "-depth:1", "--json", "score:1"],
        &["--json", "runs", "score:1", "-depth:1"],
        &["runs", "--json", "--", "-depth:1", "score:1"],
        &["runs", "-hovercraft", "depth:2", "score:1", "--json"],
    ];
    let expected = shell.text(&["runs", "depth:2 score:1", "--json"]);
    assert!(expected.contains("outage"));
    for words in spellings {
        assert_eq!(shell.text(words), expected, "{words:?}");
    }
}

#[test]
fn wrong_usage_is_2_and_failure_is_1() {
    let shell = Shell::new();
    let rerun = ["rerun", "abc", "--base-url", "http://127.0.0.1:9/v1", "--model", "m"];
    let cases: [(&[&str], u8); 11] = [
        (&[], 2),
        (&["frobnicate"], 2),
        (&["import"], 2),
        (&["search"], 2),
        (&["runs", "--jsno"], 2),
        (&["search", "x", "--limit", "many"], 2),
        (&[&rerun[..], &["--strategy", "guess"]].concat(), 2),
        (&[&rerun[..], &["--strategy", "plain", "--depth", "2"]].concat(), 2),
        (&rerun, 1),
        (&["show", "abc", "--json"], 1),
        (&["diff", "abc", "def"], 1),
    ];
    for (words, code) in cases {
        let outcome = shell.run(words);
        assert_eq!((outcome.code, outcome.out.as_str()), (code, ""), "{words:?}");
        assert!(!outcome.err.is_empty());
    }
    assert!(shell.text(&["runs", "-h"]).contains("Usage: fathom runs"));
}

struct Refusing(io::ErrorKind);

impl Write for Refusing {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Err(self.0.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_closed_pipe_ends_quietly_and_a_full_disk_does_not() {
    let shell = Shell::with_samples();
    for words in [&["runs"][..], &["runs", "--json"], &["search", "print"]] {
        assert_eq!(shell.run_into(words, &mut Refusing(io::ErrorKind::BrokenPipe)), (0, String::new()));
        assert_eq!(shell.run_into(words, &mut Refusing(io::ErrorKind::StorageFull)).0, 1);
    }
}

#[test]
fn an_interrupted_import_says_so_and_fails() {
    let shell = Shell::new();
    shell.cancel.cancel();
    let outcome = shell.run(&["import", &in_project("sample-traces")]);
    assert_eq!((outcome.code, outcome.err.trim()), (1, "error: The import was cancelled."));
    assert_eq!(shell.count(&["runs"]), 0);
}

#[test]
fn open_says_where_it_looked_for_the_window() {
    let outcome = Shell::new().run(&["open"]);
    assert!(outcome.code == 1 && outcome.err.contains("fathom-desktop"), "{outcome:?}");
}

#[test]
fn the_demo_is_added_once_and_its_model_takes_the_place_of_an_endpoint() {
    let shell = Shell::new();
    assert!(shell.text(&["demo"]).contains("81 runs"));
    assert_eq!(shell.json(&["demo"])["runs_added"], 0);
    let run = shell.id("source:lease_depth2.jsonl");
    assert_eq!(shell.json(&["rerun", &run, "--demo", "--depth", "0"])[0]["model"], "scripted-demo");
    assert_eq!(shell.run(&["rerun", &run]).code, 2);
    assert_eq!(shell.run(&["rerun", &run, "--demo", "--model", "m"]).code, 2);

    shell.json(&["import", &shell.file("a.jsonl", &log_of("ferry"))]);
    let refused = shell.run(&["rerun", &shell.id("ferry"), "--demo"]);
    assert!(refused.code == 1 && refused.err.contains("no script for this question"), "{refused:?}");
}
