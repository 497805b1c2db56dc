use std::fs;
use std::path::{Path, PathBuf};

use fathom_analysis::diff::{Diff, RowSide, diff};
use fathom_analysis::outline::outline;
use fathom_analysis::timeline::timeline;
use fathom_trace::Run;

use crate::build::*;

fn files(folder: &str) -> Vec<PathBuf> {
    fn under(path: PathBuf) -> Vec<PathBuf> {
        let Ok(entries) = fs::read_dir(&path) else { return vec![path] };
        entries.flat_map(|entry| under(entry.unwrap().path())).collect()
    }
    let mut files =
        under(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../../shared/corpus").join(folder));
    files.sort();
    files
}

fn runs(path: &str) -> Vec<Run> {
    files(path).iter().flat_map(|file| fathom_formats::read_runs(&fs::read(file).unwrap())).collect()
}

fn pair(sample: &str, expected: &str) -> Diff {
    let [a, b] = ["base_depth1", "exp2_depth2"]
        .map(|condition| runs(&format!("rlm-pairs/taubench_logs/{sample}_{condition}_iter10")).remove(0));
    diff(&scored(a, expected), &scored(b, expected), true)
}

fn step(diff: &Diff, side: usize, number: u32) -> &RowSide {
    let row = diff.rows.iter().find(|row| [&row.a, &row.b][side].contains(&number)).unwrap();
    [&row.side_a, &row.side_b][side].as_ref().unwrap()
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn s7_idles_longer_holds_the_answer_and_returns_the_wrapper() {
    let diff = pair("s7", "get_reservation_details");
    assert_eq!(parts_at(&diff), (Some(5), Some(8)));
    assert_eq!(numbers(&diff)[0], (vec![1, 2, 3], vec![1, 2, 3, 4, 5, 6]));
    assert_eq!(numbers(&diff)[2..4], [(vec![], vec![8]), (vec![5], vec![9])]);
    assert_eq!(step(&diff, 1, 10).action.caption.to_string(), "Stores the answer");
    assert_eq!(
        diff.summary,
        "Depth 2 ran no code for 6 steps in a row (against 3), held the expected answer in tool_name at step 10, \
         then ran out of steps and returned FINAL_VAR('tool_name') unparsed."
    );
    assert_eq!(diff.caveats, ["Depth 2 started no nested run, so its extra depth was never used."]);
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn s13_forgets_the_f_before_a_string() {
    let diff = pair("s13", "get_reservation_details");
    assert_eq!(parts_at(&diff), (Some(5), Some(5)));
    assert_eq!(numbers(&diff)[2], (vec![5], vec![5]));
    assert_eq!(step(&diff, 0, 5).remark.as_deref(), Some("Sent 2,066 characters"));
    let remark = "Sent 234 characters, with a literal {context}: the string has no f before it";
    assert_eq!(step(&diff, 1, 5).remark.as_deref(), Some(remark));
    assert!(diff.summary.contains("{context} in place of the text at step 5 (234 characters against 2,066)"));
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn s12_idles_and_ends_on_a_plan() {
    assert_eq!(
        pair("s12", "search_direct_flight").summary,
        "Depth 1 ran no code for 7 steps in a row, then ran out of steps and ended on a plan in place of an answer."
    );
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn a_scripted_pair_parts_where_one_run_nests() {
    let [a, b] = [1, 2].map(|depth| runs(&format!("rlm-scripted/same_sample_depth{depth}.jsonl")).remove(0));
    assert_eq!(parts_at(&diff(&a, &b, true)), (Some(3), Some(3)));
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn every_real_step_has_a_short_caption_and_a_place_in_time() {
    let all = ["rlm-logger", "rlm-pairs", "rlm-completion", "rlm-scripted", "labelled"].map(runs).concat();
    assert!(all.len() > 100);
    for run in all.iter().filter(|run| !run.steps.is_empty()) {
        assert!(
            outline(run).iter().all(|row| (4..=90).contains(&row.action.caption.to_string().chars().count()))
        );
        let timeline = timeline(run).unwrap();
        assert!(
            timeline.bars.iter().all(|bar| bar.start >= 0.0 && bar.start + bar.seconds <= timeline.seconds)
        );
    }
}
