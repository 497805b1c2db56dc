//! `fathom code`

use fathom_api::{CodeDraft, CodeView, CodebookChange, ExportContent};
use serde_json::json;

use super::{Shell, export};
use crate::Result;
use crate::arguments::{Code, CodeDetails};
use crate::table::Column::{Name, Number, Text};
use crate::table::{self, Cell};
use crate::terminal::Tone;

pub(super) const NO_CODES: &str = "The codebook is empty. Add a code with: fathom code add NAME";

pub(super) fn run(shell: &Shell, command: &Code) -> Result {
    let edit = |code: &String, draft| CodebookChange::Edit { code: code.clone(), draft };
    let change = match command {
        Code::List => return list(shell),
        Code::Export { output } => {
            return export::exchange(shell, ExportContent::Codebook, String::new(), None, output);
        }
        Code::DropStarting => return tell_change(shell, &shell.study.drop_starting_codes()?),
        Code::RestoreStarting => return tell_change(shell, &shell.study.restore_starting_codes()?),
        Code::Undo => {
            let summary = shell.study.undo_codebook_change()?;
            return shell.tell(&json!({ "undone": summary }), &format!("Undone: {summary}."));
        }
        Code::Add { name, details } => CodebookChange::Add { draft: draft(Some(name), details) },
        Code::Edit { code, details } => edit(code, draft(None, details)),
        Code::Rename { code, name } => {
            edit(code, CodeDraft { name: Some(name.clone()), ..CodeDraft::default() })
        }
        Code::Retire { code } => edit(code, CodeDraft { retired: Some(true), ..CodeDraft::default() }),
        Code::Restore { code } => edit(code, CodeDraft { retired: Some(false), ..CodeDraft::default() }),
        Code::Merge { code, into } => CodebookChange::Merge { code: code.clone(), into: into.clone() },
        Code::Split { code, name, query, details } => {
            let labels = shell.study.label_ids(code, &query.text())?;
            CodebookChange::Split { code: code.clone(), draft: draft(Some(name), details), labels }
        }
    };
    let changed = shell.study.change_codebook(&change)?;
    shell.tell(&changed, &with_undo(&changed.summary))
}

pub(super) fn tell_change(shell: &Shell, summary: &str) -> Result {
    shell.tell(&json!({ "summary": summary }), &with_undo(summary))
}

pub(super) fn with_undo(summary: &str) -> String {
    format!("{summary}. To take it back: fathom code undo")
}

fn draft(name: Option<&String>, details: &CodeDetails) -> CodeDraft {
    CodeDraft {
        name: name.cloned(),
        title: details.title.clone(),
        definition: details.definition.clone(),
        group: details.group.clone(),
        key: details.key.clone(),
        colour: details.colour,
        retired: None,
    }
}

fn list(shell: &Shell) -> Result {
    let mut codebook = shell.study.full_codebook()?;
    if shell.json {
        return Ok(shell.terminal.json(&codebook.codes)?);
    }
    if codebook.codes.is_empty() {
        return shell.nothing_found(NO_CODES);
    }
    codebook.codes.sort_by_key(|it| (it.code.retired, it.usage));
    let row = |it: CodeView| -> [Cell; 6] {
        let name = if it.code.retired { format!("{} (retired)", it.code.name) } else { it.code.name };
        let [labels, examples] =
            [it.label_count as usize, it.examples.len()].map(|count| Some(count).filter(|it| *it > 0));
        [
            it.code.key.into(),
            Cell::new(Tone::Accent, name),
            labels.into(),
            examples.into(),
            it.former_names.join(", ").into(),
            it.code.definition.into(),
        ]
    };
    let columns = [
        Name("Key"),
        Name("Code"),
        Number("Labels"),
        Number("Examples"),
        Text("Formerly"),
        Text("Definition"),
    ];
    Ok(table::list(
        shell.terminal,
        columns,
        &["Formerly"],
        &Vec::from_iter(codebook.codes.into_iter().map(row)),
    )?)
}
