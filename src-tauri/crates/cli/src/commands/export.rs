//! `fathom export`

use std::path::Path;

use fathom_api::redact::Hiding;
use fathom_api::{ExportContent, ExportFormat, ExportRequest, PageSubject, TableChoice};
use serde_json::json;

use super::{Shell, page};
use crate::arguments::{Blanking, Content, Export, Format};
use crate::{Failure, Host, Result};

pub(super) fn run(shell: &Shell, export: &Export, host: &Host) -> Result {
    let Blanking { hide, restore, dry_run } = &export.blanking;
    if !matches!(export.format, Format::Html) && (*dry_run || !hide.is_empty() || !restore.is_empty()) {
        return Err(Failure::Usage("--hide, --restore and --dry-run are for html.".into()));
    }
    if !matches!(export.format, Format::Html) && export.whole_texts {
        return Err(Failure::Usage("--whole-texts is for html. The other formats cut no text.".into()));
    }
    let format = match export.format {
        Format::Csv => ExportFormat::Csv,
        Format::Jsonl => ExportFormat::Jsonl,
        Format::Markdown => ExportFormat::Markdown,
        Format::Latex => ExportFormat::Latex,
        Format::Html => {
            let subject = PageSubject::Runs { query: export.query.text(), whole_texts: export.whole_texts };
            return page::export(shell, &subject, Hiding::default(), &export.blanking, host, &export.output);
        }
    };
    let content = export.what.map(|what| match what {
        Content::Runs => ExportContent::Runs,
        Content::Steps => ExportContent::Steps,
        Content::Calls => ExportContent::Calls,
        Content::Labels => ExportContent::Labels,
        Content::Counts => ExportContent::Counts,
        Content::Notes => ExportContent::Notes,
        Content::Verdicts => ExportContent::Verdicts,
        Content::Methods => ExportContent::Methods,
        Content::Gallery => ExportContent::Gallery,
    });
    let (query, author) = (export.query.text(), export.author.clone());
    let by = export.by.as_ref().map(|by| by.iter().filter(|name| *name != "none").cloned().collect());
    let table = TableChoice { codes: export.codes.clone(), by };
    write(
        shell,
        &ExportRequest { format, content, query, author, examples: export.examples, table },
        &export.output,
    )
}

pub(super) fn exchange(
    shell: &Shell,
    content: ExportContent,
    query: String,
    author: Option<String>,
    path: &Path,
) -> Result {
    write(
        shell,
        &ExportRequest {
            format: ExportFormat::Exchange,
            content: Some(content),
            query,
            author,
            examples: None,
            table: TableChoice::default(),
        },
        path,
    )
}

fn write(shell: &Shell, request: &ExportRequest, path: &Path) -> Result {
    let written = shell.publish.export(request, path)?;
    let file = path.display().to_string();
    shell.tell(&json!({ "file": file, "written": written }), &format!("Wrote {written} to {file}."))
}
