//! The codebook, flags, reviewing, exchange and export.

mod causes;
mod codebook;
mod exchange;
mod export;
mod flags;
mod from_field;
mod notes;
mod queue;
mod recheck;
mod results;
mod shares;
mod starting;
mod table;

use std::path::PathBuf;

use fathom_api::trace::{Label, LabelOrigin, Remark};
use fathom_api::{
    CodeDraft, CodebookChange, ExportContent, ExportFormat, ExportRequest, NewLabel, Page, QueueOrder,
    QueuePlan, Sort,
};
use serde_json::json;

use crate::support::{Bench, lines};

/// One wrong result row for each answer, with samples from 0.
fn answering(answers: &[&str]) -> Bench {
    let row =
        |(id, answer)| json!({"sample": id, "predicted": answer, "ground_truth": "Wren", "correct": false});
    Bench::with(&[("rows.jsonl", lines((0..).zip(answers).map(row)))])
}

fn named(name: &str) -> CodeDraft {
    CodeDraft { name: Some(name.into()), ..CodeDraft::default() }
}

fn request(format: ExportFormat, content: Option<ExportContent>) -> ExportRequest {
    ExportRequest {
        format,
        content,
        query: String::new(),
        author: None,
        examples: None,
        table: Default::default(),
    }
}

impl Bench {
    fn run_of(&self, sample: usize) -> String {
        self.only(&format!("sample:{sample}")).id
    }

    fn code(&self, sample: usize, code: &str, author: &str) -> Label {
        self.code_from(sample, code, LabelOrigin::Review, author)
    }

    fn code_from(&self, sample: usize, code: &str, origin: LabelOrigin, author: &str) -> Label {
        let (run, code, author) = (self.run_of(sample), code.into(), Some(author.into()));
        self.add_label(NewLabel { run, code, author, origin, ..NewLabel::default() }).unwrap()
    }

    fn say_no(&self, sample: usize, code: &str, origin: LabelOrigin, author: &str) {
        let no = Remark::Absent { code: code.into(), origin };
        self.app.ingest.mark(&self.run_of(sample), no, true, Some(author)).unwrap();
    }

    fn add_code(&self, name: &str) {
        self.change_codebook(&CodebookChange::Add { draft: named(name) }).unwrap();
    }

    /// Starts a random queue, and gives its number and its samples.
    fn draw(&self, size: Option<u32>) -> (u32, Vec<usize>) {
        let plan = QueuePlan { order: QueueOrder::Random, size, seed: 7, ..QueuePlan::default() };
        let number = self.start_queue(&plan).unwrap().number;
        let runs = self.queue_runs(number, Page::ALL).unwrap();
        (number, runs.iter().map(|it| self.samples(&format!("run:{}", it.run)).parse().unwrap()).collect())
    }

    /// Those of the matching runs, joined.
    fn samples(&self, query: &str) -> String {
        self.runs(query, Sort::default(), Page::ALL)
            .unwrap()
            .runs
            .into_iter()
            .filter_map(|run| run.sample)
            .collect()
    }

    /// All runs with the code, and its share.
    fn count_of(&self, query: &str, code: &str) -> (u32, Option<(u32, u32)>) {
        let results = self.label_results(query, None).unwrap();
        let total = results.codes.iter().find(|it| it.code.name == code).unwrap().total;
        (total.runs, total.labelled.map(|share| (share.count, share.of)))
    }

    fn find_nothing(&self, sample: usize, author: &str) {
        self.app.ingest.mark(&self.run_of(sample), Remark::Reviewed, true, Some(author)).unwrap();
    }

    fn edit_code(&self, code: &str, draft: CodeDraft) {
        self.change_codebook(&CodebookChange::Edit { code: code.into(), draft }).unwrap();
    }

    fn merge_codes(&self, code: &str, into: &str) {
        self.change_codebook(&CodebookChange::Merge { code: code.into(), into: into.into() }).unwrap();
    }

    fn label_codes(&self) -> Vec<String> {
        self.labels("").unwrap().into_iter().map(|label| label.code).collect()
    }

    fn exported(&self, format: ExportFormat, content: Option<ExportContent>) -> PathBuf {
        let path = self.write("../exported", "");
        self.app.publish.export(&request(format, content), &path).unwrap();
        path
    }
}
