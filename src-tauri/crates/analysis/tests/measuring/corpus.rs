use std::fs;
use std::path::{Path, PathBuf};

use fathom_analysis::score::{Scorer, is_outage};

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../../shared/corpus").join(folder);
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|found| found == extension));
    files.sort();
    files
}

/// How many rows have a logged score, and those that the suited scorer scores otherwise.
fn rescore(files: &[PathBuf]) -> (usize, Vec<String>) {
    let (mut scored, mut differing) = (0, Vec::new());
    for file in files {
        let name = file.file_name().unwrap().to_str().unwrap();
        for (row, record) in fathom_formats::read_records(&fs::read(file).unwrap()).into_iter().enumerate() {
            let run = record.run;
            let (Some(logged), Some(expected)) = (run.score, run.sample.expected) else { continue };
            let answer = run.answer.unwrap_or_default();
            assert!(!is_outage(&answer), "{name} row {row}");
            let scorer = Scorer::suited(&[&run.sample.dataset.unwrap_or_default(), name], &expected).unwrap();
            let grade = scorer.grade(&answer, &expected);
            scored += 1;
            if (grade.score - logged).abs() > 1e-6 {
                differing.push(format!("{name} row {row}: logged {logged}, {scorer} gives {grade:?}"));
            }
        }
    }
    (scored, differing)
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn the_papers_scores_are_reproduced_from_either_kind_of_file() {
    for extension in ["json", "csv"] {
        assert_eq!(rescore(&files("paper-results", extension)), (240, vec![]));
    }
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn other_tables_are_scored_by_the_shape_of_their_answers() {
    assert_eq!(rescore(&files("rlm-pairs/taubench/results", "jsonl")), (20, vec![]));
    assert_eq!(rescore(&files("rlm-pairs/taubench_logs", "json")), (42, vec![]));
    assert_eq!(rescore(&files("results-tables", "jsonl")), (59, vec![]));
    // One name differs by an accent, which its harness forgave and `exact` does not.
    let (scored, differing) = rescore(&files("results-tables", "json"));
    assert_eq!((scored, differing.len()), (5, 1), "{differing:?}");
}
