//! However its files came and went, a study is what a rebuild from its sources makes of them.
//! `FATHOM_HISTORIES` says how many random histories are tried.

use std::collections::BTreeMap;

use fathom_api::Page;
use fathom_api::trace::SavedQuery;
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

use super::under_way;
use super::watching::watching;
use crate::properties::seeded;
use crate::support::{Bench, Log, cell, file_of, lines, row};

const USUAL_HISTORIES: u32 = 5;
const FILES: [&str; 4] = ["sample_0.jsonl", "many.jsonl", "depth2/sample_1.jsonl", "results.jsonl"];

#[derive(Debug, Clone)]
enum Change {
    /// By so many whole lines, and then part of one.
    Grow(usize, Option<Index>),
    /// With its other text, or with the same from the start.
    Rewrite(bool),
    Remove,
}

fn change() -> impl Strategy<Value = (usize, Change, bool)> {
    let change = prop_oneof![
        8 => (0..4usize, prop::option::weighted(0.3, any::<Index>())).prop_map(|(lines, part)| Change::Grow(lines, part)),
        1 => any::<bool>().prop_map(Change::Rewrite),
        1 => Just(Change::Remove),
    ];
    (0..FILES.len(), change, prop::bool::weighted(0.8))
}

/// All that a file will come to hold.
fn full_text(file: usize, is_other: bool) -> String {
    let answers = if is_other { ["Kite", "Lark", "Wren"] } else { ["Wren", "Lark", "Kite"] };
    let run = |depth, id: u32| {
        let context = format!("The log of voyage {id} names the ship that left the harbour first.");
        let steps =
            [cell("print(context)", &context), cell("look()", "high tide"), cell("look()", "high tide")];
        Log::new(depth, id, &context, answers[id as usize]).steps(steps)
    };
    // Long enough to be stored in chunks, and indexed in parts.
    let long = |word: &str| cell("dump()", &format!("{word} {} tide", "-".repeat(70_000)));
    match file {
        0 => run(1, 0).steps([long("first"), cell("look()", "low tide"), long("second")]).text(),
        1 => file_of(&[run(1, 1), run(1, 2)]),
        2 => run(2, 1).text(),
        _ => lines((0..).zip(answers).map(|(id, answer)| row(id, answer, "Wren"))),
    }
}

fn line_end(text: &str, from: usize) -> usize {
    text[from..].find('\n').map_or(text.len(), |end| from + end + 1)
}

impl Bench {
    fn add_detector(&self, name: &str, query: &str) {
        let detector = SavedQuery { name: name.into(), query: query.into(), code: Some("stall".into()) };
        self.app.ingest.save_query(&detector).unwrap();
    }

    fn go_through(&self, changes: Vec<(usize, Change, bool)>) {
        let (mut files, mut waiting) = ([(false, 0); FILES.len()], Vec::new());
        for (file, change, is_imported_now) in changes {
            let (path, (is_other, written)) = (self.path(FILES[file]), &mut files[file]);
            match change {
                Change::Grow(lines, part) => {
                    let text = full_text(file, *is_other);
                    *written = (0..=lines).fold(*written, |at, _| line_end(&text, at));
                    *written += part.map_or(0, |part| part.index(line_end(&text, *written) - *written + 1));
                }
                Change::Rewrite(is_now_other) => {
                    let text = full_text(file, is_now_other);
                    (*is_other, *written) =
                        (is_now_other, if is_now_other { text.len() } else { line_end(&text, 0) });
                }
                Change::Remove => {
                    // It may never have been imported.
                    let _ = self.app.ingest.remove_sources(&[path], true);
                    continue;
                }
            }
            waiting.push(self.write(FILES[file], &full_text(file, *is_other)[..*written]));
            if is_imported_now {
                // As a watch does, and a window that is looking on.
                self.add(&std::mem::take(&mut waiting));
                self.overview("tide").unwrap();
            }
        }
    }

    fn all_that_is_shown(&self) -> BTreeMap<&'static str, Value> {
        let runs = self.all("");
        BTreeMap::from([
            ("opened runs", json!(Vec::from_iter(runs.iter().map(|run| self.view(&run.id).unwrap())))),
            ("runs", json!(runs)),
            ("replaced runs", json!(self.all("is:replaced"))),
            ("flags", json!(self.flags("").unwrap())),
            ("hits", json!(["tide", "second", "Wren"].map(|word| self.search(word, Page::ALL).unwrap()))),
            ("pairs", json!(self.pairs("", None, Page::ALL).unwrap())),
            ("overview", json!(self.overview("").unwrap())),
            ("findings", json!(self.findings("").unwrap())),
            ("failures", json!(self.failures("").unwrap())),
            ("fields", json!(self.fields("").unwrap())),
            ("sources", json!(self.app.ingest.sources().unwrap())),
        ])
    }
}

#[test]
fn a_history_of_changes_ends_as_a_rebuild_does() {
    let histories = std::env::var("FATHOM_HISTORIES").map_or(USUAL_HISTORIES, |count| count.parse().unwrap());
    proptest!(seeded(histories), |(changes in prop::collection::vec(change(), 6..16))| {
        let mut bench = Bench::new();
        bench.add_detector("saw it", "seen_share:>0.5");
        // A watch keeps more in memory. It is of another folder, so that what is imported when is not left to chance.
        let elsewhere = bench.path("../elsewhere");
        std::fs::create_dir_all(bench.path("")).and_then(|()| std::fs::create_dir(&elsewhere)).unwrap();
        watching(&bench, &elsewhere, || bench.go_through(changes));
        let shown = bench.all_that_is_shown();
        bench.store().check_fully().unwrap();
        bench.rebuild();
        for (name, rebuilt) in bench.all_that_is_shown() {
            prop_assert_eq!(&shown[name], &rebuilt, "{}", name);
        }
    });
}

#[test]
fn a_detector_sees_how_much_a_new_run_was_shown() {
    let bench = Bench::new();
    bench.add_detector("saw it", "root_share:>0.5");
    bench.add_file("many.jsonl", full_text(1, false));
    assert_eq!((bench.all("root_share:>0.5").len(), bench.all("flag:stall").len()), (2, 2));
}

#[test]
fn a_log_that_gains_a_step_keeps_its_row() {
    let mut own = row(0, "", "Wren");
    own["log_file"] = "log.jsonl".into();
    let bench = Bench::with(&[("log.jsonl", under_way(1).text()), ("rows.jsonl", lines([own]))]);
    for steps in 2..=3 {
        bench.add_file("log.jsonl", under_way(steps).text());
        let run = bench.only("");
        assert_eq!((run.step_count as usize, run.expected.as_deref()), (steps, Some("Wren")));
    }
}

#[test]
fn a_long_run_that_grows_is_found_by_each_of_its_steps() {
    let (bench, words) = (Bench::new(), ["first", "second", "third"]);
    let steps = words.map(|word| cell("dump()", &format!("{word} {} tide", "-".repeat(70_000))));
    for count in 1..=words.len() {
        bench.add_file("log.jsonl", under_way(0).steps(steps[..count].to_vec()).text());
        let hits =
            |query: &str| bench.search(&format!("{query} in:output"), Page::ALL).unwrap().total as usize;
        assert_eq!((hits("tide"), words.map(hits)), (count, [0, 1, 2].map(|at| usize::from(at < count))));
    }
    bench.app.ingest.remove_sources(&[bench.path("")], true).unwrap();
    assert_eq!(bench.search("tide", Page::ALL).unwrap().total, 0);
}
