//! The codebook, flags, reviewing, exchange and export.

mod causes;
mod codebook;
mod exchange;
mod export;
mod flags;
mod from_field;
mod notes;
mod queue;
mod results;
mod starting;

use std::path::PathBuf;

use fathom_api::trace::{Label, Remark};
use fathom_api::{CodeDraft, CodebookChange, ExportContent, ExportFormat, ExportRequest, NewLabel};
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
    ExportRequest { format, content, query: String::new(), author: None, examples: None }
}

impl Bench {
    fn run_of(&self, sample: usize) -> String {
        self.only(&format!("sample:{sample}")).id
    }

    fn code(&self, sample: usize, code: &str, author: &str) -> Label {
        let (run, code, author) = (self.run_of(sample), code.into(), Some(author.into()));
        self.add_label(NewLabel { run, code, author, ..NewLabel::default() }).unwrap()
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
