//! Real files, against the counts that come with them.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use fathom_api::trace::{Ending, RunSummary};
use fathom_api::{Change, Page, SkippedFile};
use serde_json::Value;

use crate::support::{Bench, corpus};

fn imported(parts: &[&str]) -> Bench {
    let bench = Bench::new();
    bench.add(&parts.iter().map(|part| corpus(part)).collect::<Vec<_>>());
    bench
}

fn files_in(parts: &[&str]) -> Vec<PathBuf> {
    let entries = parts.iter().flat_map(|part| walkdir::WalkDir::new(corpus(part)).sort_by_file_name());
    entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file()).collect()
}

fn expected_rows() -> Vec<Vec<String>> {
    let table = fs::read_to_string(corpus("EXPECTED.tsv")).unwrap();
    table.lines().skip(1).map(|line| line.split('\t').map(Into::into).collect()).collect()
}

/// Runs, steps, sub-calls, the deepest level and answers, against the rows that give them.
#[track_caller]
fn assert_counts(runs: &[RunSummary], rows: &[&Vec<String>]) {
    let sum = |count: fn(&RunSummary) -> u32| runs.iter().map(count).sum::<u32>();
    let deepest = runs.iter().filter_map(|run| run.deepest_level).max().unwrap_or(0);
    let answers = sum(|run| run.answer.is_some().into());
    let found = [sum(|_| 1), sum(|run| run.step_count), sum(|run| run.sub_call_count), deepest, answers];
    for (column, found) in (2..).zip(found) {
        // A file with no run, such as a part of a workspace, leaves every count empty.
        let cells = rows.iter().filter(|row| !row[2].is_empty()).map(|row| row[column].parse::<u32>().ok());
        let Some(cells) = cells.collect::<Option<Vec<_>>>() else { continue };
        let expected = if column == 5 { cells.into_iter().max().unwrap_or(0) } else { cells.iter().sum() };
        assert_eq!(found, expected, "column {column} of {}", rows[0][0]);
    }
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn each_file_alone_gives_its_expected_counts() {
    let rows = expected_rows();
    assert!(rows.len() > 90);
    for row in rows.iter().filter(|row| row[1] != "rlmflow-part") {
        let bench = Bench::new();
        let mut report = bench.add(&[corpus(&row[0])]);
        report
            .problems
            .retain(|problem| !problem.message.contains("rewards or scores do not run from 0 to 1"));
        assert_eq!((report.files, &report.problems), (1, &Vec::new()), "{}", row[0]);
        assert_counts(&bench.all(""), &[row]);
    }
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn the_whole_corpus_imports_at_once_and_matches_folder_by_folder() {
    let (bench, rows) = (Bench::new(), expected_rows());
    let report = bench.add(&[corpus("")]);
    let is_about_data = |path: &str| [".md", ".tsv", ".truth.json"].iter().any(|end| path.ends_with(end));
    assert_eq!(
        Vec::from_iter(report.skipped.iter().filter(|file| !is_about_data(&file.path))),
        [] as [&SkippedFile; 0]
    );
    let folders: BTreeSet<_> = rows.iter().map(|row| row[0].split('/').next().unwrap()).collect();
    for folder in folders {
        let rows: Vec<_> = rows.iter().filter(|row| row[0].starts_with(&format!("{folder}/"))).collect();
        let runs = bench.all(&format!("source:corpus/{folder}/"));
        // A row that has a log, and a CSV beside its JSON, are that same run again.
        let is_log = |row: &&Vec<String>| !row[3].is_empty();
        match folder {
            "paper-results" => {
                assert_counts(&runs, &Vec::from_iter(rows.into_iter().filter(|row| row[1] != "paper-csv")))
            }
            "rlm-pairs" | "rlm-completion" => {
                let is_logged =
                    |run: &RunSummary| rows.iter().any(|row| is_log(row) && run.source.ends_with(&row[0]));
                let in_folder = imported(&[folder]).all("");
                assert_eq!(runs.len(), in_folder.len(), "{folder}");
                let logs = Vec::from_iter(in_folder.into_iter().filter(is_logged));
                assert_counts(&logs, &Vec::from_iter(rows.iter().copied().filter(is_log)));
            }
            // So is a sub-agent's trajectory beside its parent's.
            "atif" => assert_counts(
                &runs,
                &Vec::from_iter(rows.into_iter().filter(|row| !row[0].contains("_sub_"))),
            ),
            _ => assert_counts(&runs, &rows),
        }
    }
    for run in bench.all("is:log") {
        assert_eq!(
            bench.load(&run.id).unwrap().run.logged_steps().count(),
            run.step_count as usize,
            "{}",
            run.source
        );
    }
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn scripted_logs_match_their_truth_files() {
    let logs: Vec<_> =
        files_in(&["rlm-scripted"]).into_iter().filter(|path| path.extension().unwrap() == "jsonl").collect();
    assert!(logs.len() > 10);
    for log in logs {
        let truth =
            fs::read_to_string(log.with_extension("truth.json")).unwrap().replace(r"\ud83d", r"\ufffd");
        let truth: Value = serde_json::from_str(&truth).unwrap();
        let bench = Bench::new();
        bench.add(std::slice::from_ref(&log));
        let runs = bench.runs_in(&log).unwrap();
        assert_eq!(runs.len(), truth["run_count"], "{log:?}");
        for (run, truth) in runs.iter().zip(truth["runs"].as_array().unwrap()) {
            let levels = truth["levels"].as_array().unwrap();
            let total = |name: &str| levels.iter().map(|level| level[name].as_u64().unwrap()).sum::<u64>();
            // A call made in the step that aborted a run reached the server, but never the log.
            let deepest = levels.iter().rposition(|level| level["sub_call_entries_in_log"] != 0).unwrap_or(0);
            let tokens =
                |side: &str| truth["recoverable_tokens_total"][side].as_u64().filter(|count| *count > 0);
            assert_eq!(run.step_count, truth["root_steps"], "{log:?}");
            assert_eq!(run.question.as_deref(), truth["question"].as_str(), "{log:?}");
            assert_eq!(run.answer.as_deref(), truth["final_answer"].as_str(), "{log:?}");
            assert_eq!(u64::from(run.sub_call_count), total("sub_call_entries_in_log"), "{log:?}");
            assert_eq!(u64::from(run.nested_run_count), total("child_rlms"), "{log:?}");
            assert_eq!(run.deepest_level, Some(deepest as u32), "{log:?}");
            assert_eq!((run.input_tokens, run.output_tokens), (tokens("input"), tokens("output")), "{log:?}");
        }
    }
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn the_papers_results_count_once_and_pair_up() {
    let bench = imported(&["paper-results"]);
    let runs = bench.all("");
    assert_eq!(runs.len(), 240);
    assert!(runs.iter().all(|run| run.source.ends_with(".json")));
    assert_eq!(bench.all("method:plain depth:0").len(), 80);
    let changed = |query, change| {
        let pairs = bench.pairs(query, Some(change), Page::ALL).unwrap().pairs;
        pairs.into_iter().map(|pair| pair.a.sample.unwrap()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(changed("model:deepseek dataset:ruler", Change::Broke), "3 5 11 13 16 18");
    assert_eq!(changed("model:kimi dataset:oolong", Change::Fixed), "5 12 14 17");
    assert_eq!(bench.pairs("", None, Page::ALL).unwrap().total, 80);
    for run in bench.all("dataset:ruler model:kimi depth:2") {
        let sample = bench.load(&run.id).unwrap().run.sample.clone();
        assert!(sample.context.unwrap().text.contains(&sample.expected.unwrap().values[0]));
        assert!(sample.question.unwrap().contains("magic number"));
    }
    assert_eq!(bench.all("dataset:oolong magic in:context").len(), 0);
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn the_pairs_are_found_and_scored_unaided() {
    let bench = imported(&["rlm-pairs"]);
    assert_eq!((bench.all("").len(), bench.all("steps:0").len()), (65, 35));
    let pairs = bench.pairs("", None, Page::ALL).unwrap().pairs;
    let logged = pairs.iter().filter(|pair| pair.a.step_count > 0 && pair.b.step_count > 0);
    let mut found: Vec<_> =
        logged.map(|pair| format!("{} {:?}", pair.a.sample.as_ref().unwrap(), pair.change)).collect();
    found.sort();
    let expected = "11 Same, 11_0_10 Same, 11_0_12 Same, 11_0_4 Same, 11_0_6 Broke, 12 Fixed, 13 Broke, 5 Same, \
        6_0_12 Same, 6_0_14 Same, 6_0_16 Same, 6_0_20 Broke, 6_0_4 Fixed, 6_0_8 Same, 7 Broke";
    assert_eq!(found.join(", "), expected);
    let broken = bench.only("sample:7 depth:2");
    assert_eq!((broken.ending, broken.score), (Ending::Forced, Some(0.0)));
    assert_eq!(bench.view(&broken.id).unwrap().partner.unwrap().experiment.unwrap(), "base_depth1_iter10");
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn logs_pair_by_their_text_when_no_results_come_with_them() {
    let bench = Bench::new();
    let is_log = |path: &PathBuf| path.file_name().unwrap().to_string_lossy().starts_with("rlm_");
    bench.add(&files_in(&["rlm-pairs"]).into_iter().filter(is_log).collect::<Vec<_>>());
    let pairs = bench.pairs("", None, Page::ALL).unwrap().pairs;
    assert_eq!(pairs.len(), 15);
    assert!(pairs.iter().all(|pair| (pair.a.position, &pair.a.sample) == (pair.b.position, &pair.b.sample)));
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn returned_objects_join_the_rows_that_name_them() {
    let bench = imported(&["rlm-completion/akramlodi/round_00"]);
    assert_eq!((bench.all("").len(), bench.all("is:log score:0").len()), (8, 2));
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn neither_order_nor_repetition_nor_neighbours_change_anything() {
    let parts = [
        "paper-results",
        "rlm-pairs",
        "rlm-logger",
        "rlm-completion",
        "rlm-scripted",
        "results-tables",
        "labelled",
    ];
    let together = imported(&parts);
    let runs = together.all("");
    assert_eq!(together.add(&parts.map(corpus)).runs_added, 0);
    assert_eq!(together.all(""), runs);
    let backwards = Bench::new();
    for files in files_in(&parts).rchunks(4) {
        backwards.add(files);
    }
    assert_eq!(backwards.all(""), runs);
    let scored = |bench: &Bench| {
        let runs = bench.all("source:rlm-pairs is:log -source:rlm-logger").into_iter();
        runs.map(|run| (run.id, (run.sample, run.score, run.expected)))
            .collect::<std::collections::BTreeMap<_, _>>()
    };
    assert_eq!(scored(&together), scored(&imported(&["rlm-pairs"])));
}
