//! Input past a limit is refused by name, and costs no other record.

use std::io::{BufReader, Read, repeat};
use std::ops::ControlFlow;

use fathom_formats::{Record, Sink};
use serde_json::json;

use crate::support::{Bench, Log};

/// The steps of each run, and the problems.
#[derive(Default)]
struct Outcome(Vec<usize>, Vec<(u64, String)>);

impl Sink for Outcome {
    fn record(&mut self, record: Record) -> ControlFlow<()> {
        self.0.push(record.run.steps.len());
        ControlFlow::Continue(())
    }

    fn problem(&mut self, line: u64, message: String) {
        self.1.push((line, message));
    }
}

/// Reads `middle` between two runs of two steps each.
fn between_runs(middle: impl Read) -> Outcome {
    let ([before, after], mut outcome) =
        ([0, 1].map(|minute| Log::new(1, minute, "sea", "Wren").text()), Outcome::default());
    let text = before.as_bytes().chain(middle).chain(after.as_bytes());
    fathom_formats::read(BufReader::with_capacity(1 << 20, text), &mut outcome).unwrap();
    outcome
}

fn long_text(opening: &str) -> impl Read {
    opening.as_bytes().chain(repeat(b'a').take(70 << 20)).chain(&b"\"}\n"[..])
}

#[test]
fn a_line_over_a_limit_costs_no_other() {
    let list = format!("{{\"type\": \"iteration\", \"code_blocks\": [{}{{}}]}}\n", "{},".repeat(1_000_001));
    let outcomes = [between_runs(long_text("{\"type\": \"a\\\"")), between_runs(list.as_bytes())];
    for (Outcome(steps, problems), limit) in
        outcomes.into_iter().zip(["64 MiB for one text", "1,000,000 objects"])
    {
        assert_eq!((steps, problems.len(), problems[0].0), (vec![2, 2], 1, 4));
        assert!(problems[0].1.contains(limit), "{problems:?}");
    }
}

#[test]
fn a_document_over_a_limit_is_refused_by_name() {
    let refusal = fathom_formats::recognise(BufReader::with_capacity(1 << 20, long_text("[{\"type\": \"")));
    assert!(refusal.unwrap_err().to_string().contains("64 MiB for one text"));
}

#[test]
fn a_run_over_the_limit_keeps_its_first_steps() {
    let step = |number, cells: usize| {
        format!("{{\"iteration\": {number}, \"code_blocks\": [{}{{}}]}}\n", "{},".repeat(cells))
    };
    let Outcome(steps, problems) =
        between_runs([step(1, 0), step(2, 140_000), step(3, 0)].concat().as_bytes());
    assert_eq!((steps, problems.len()), (vec![2, 1, 2], 1));
    assert!(problems[0].1.contains("128 MiB, so its steps from step 2 on"), "{problems:?}");
}

#[test]
fn compressed_input_may_have_many_lines_only_as_an_indented_document() {
    let (bench, lines) = (Bench::new(), "\n".repeat(600_000));
    let chat = json!({"messages": [{"role": "user", "content": "Which?"}, {"role": "assistant", "content": "Wren"}]});
    for (name, text) in
        [("lines.zst", format!("{chat}{lines}")), ("document.zst", format!("{chat:#}{lines}"))]
    {
        bench.write(name, zstd::encode_all(text.as_bytes(), 1).unwrap());
    }
    let report = bench.add(&[bench.path("")]);
    assert_eq!((report.runs_added, report.skipped.len()), (1, 1));
    assert!(
        report.skipped[0].path.ends_with("lines.zst") && report.skipped[0].reason.contains("30,000 lines")
    );
}

#[test]
fn a_compressed_table_may_have_more_lines_than_a_log() {
    let table = format!("sample,correct\n1,true\n{}", "\n".repeat(200_000));
    let report = Bench::new().add_file("table.csv.zst", zstd::encode_all(table.as_bytes(), 1).unwrap());
    assert_eq!((report.runs_added, report.skipped.len()), (1, 0));
}
