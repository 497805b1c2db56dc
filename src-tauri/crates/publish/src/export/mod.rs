//! Writing runs, labels and results to a file.

mod counts;
mod gallery;
mod labels;
mod own_keys;
mod paper;
mod rows;
mod steps;

use std::io::{self, Write};
use std::path::Path;

use fathom_redact::{Redactor, Secrets};
use fathom_study::{Error, Result};

use self::own_keys::WithoutKeys;
use crate::{ExportContent, ExportFormat, ExportRequest, Publisher};

impl Publisher {
    /// Gives what was written, in a few words. `path` is not touched until the whole export is ready.
    pub fn export(&self, request: &ExportRequest, path: &Path) -> Result<String> {
        let redactor =
            Redactor::of_credentials(&self.study.with_own_secrets(Secrets::default(), (self.known_keys)()));
        self.write_file(path, |out| {
            if redactor.is_empty() {
                return self.export_to(request, out);
            }
            let mut out = WithoutKeys { out, redactor, line: Vec::new() };
            let written = self.export_to(request, &mut out)?;
            Ok(out.flush().map(|()| written)?)
        })
    }

    fn export_to(&self, request: &ExportRequest, out: &mut dyn Write) -> Result<String> {
        use {ExportContent::*, ExportFormat::*};
        match (request.format, request.content) {
            (Csv | Jsonl, None | Some(Runs)) => self.write_runs(request, out),
            (Csv | Jsonl, Some(Labels)) => self.write_labels(request, out),
            (Csv | Jsonl, Some(Steps)) => self.write_steps(request, out),
            (Csv | Jsonl, Some(Calls)) => self.write_calls(request, out),
            (Csv | Jsonl, Some(Notes)) => self.write_notes(request, out),
            (Csv | Jsonl, Some(Verdicts)) => self.write_verdicts(request, out),
            (Csv | Jsonl, Some(Counts)) => self.write_counts(request, out),
            (Markdown | Latex, None | Some(Counts | Methods | Gallery)) => self.write_paper(request, out),
            (Exchange, None | Some(Labels | Codebook)) => {
                let file = self.study.exchange(
                    &request.query,
                    request.author.as_deref(),
                    request.content == Some(Codebook),
                )?;
                serde_json::to_writer_pretty(&mut *out, &file).map_err(io::Error::from)?;
                writeln!(out)?;
                let labels = file.labels.iter().filter(|label| !label.removed).count();
                let labels = fathom_trace::text::counted(labels, "label");
                Ok(match file.notes.iter().filter(|note| !note.removed).count() {
                    0 => format!("the codebook and {labels}"),
                    notes => {
                        format!("the codebook, {labels} and {}", fathom_trace::text::counted(notes, "note"))
                    }
                })
            }
            (Csv | Jsonl, _) => Err(Error::bad_input(
                "CSV and JSONL hold runs, steps, calls, labels, notes, verdicts or counts.",
            )),
            (Markdown | Latex, _) => Err(Error::bad_input(
                "Markdown and LaTeX hold the methods, the counts, the gallery, or all three.",
            )),
            (Exchange, _) => Err(Error::bad_input("An exchange file holds labels or the codebook.")),
        }
    }
}
