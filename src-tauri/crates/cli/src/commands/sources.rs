//! `fathom sources`

use std::path::{Path, PathBuf};

use fathom_api::trace::text::counted;
use fathom_api::{ErrorCode, FieldUse, ImportReport, Ingest, MAPPING_FILE, OnDisk, RowPreview, SourceView};
use serde_json::json;

use super::Shell;
use super::import::{conclude, nearby, show_progress};
use crate::arguments::Sources;
use crate::table::Column::{Name, Number, Text};
use crate::table::{self, Cell};
use crate::terminal::Tone;
use crate::{Failure, Host, Result};

/// How much of a path a list shows: its end, which tells files apart.
const PATH_CHARS: usize = 64;

pub(super) fn run(shell: &Shell, action: Option<&Sources>, host: &Host) -> Result {
    match action {
        None | Some(Sources::List) => list(shell),
        Some(Sources::Reread { paths, yes }) => reread(shell, paths.clone(), *yes, host),
        Some(Sources::Remove { paths, demo, yes }) => {
            let files = demo.then(|| shell.ingest.demo_files()).transpose()?;
            if files.as_ref().is_some_and(Vec::is_empty) {
                return Err(Failure::Failed("The demo is not in this study.".into()));
            }
            remove(shell, &Vec::from_iter(paths.iter().cloned().chain(files.into_iter().flatten())), *yes)
        }
        Some(Sources::Preview { path, mapping, output }) => {
            preview(shell, path, mapping.as_deref(), output.as_deref())
        }
        Some(Sources::SaveMapping { folder, output }) => {
            let beside = || {
                if folder.is_file() { folder.with_file_name(MAPPING_FILE) } else { folder.join(MAPPING_FILE) }
            };
            let file = output.clone().unwrap_or_else(beside);
            shell.publish.save_mappings(std::slice::from_ref(folder), &file)?;
            shell.tell(&json!({"file": file.to_string_lossy()}), &format!("Wrote {}.", file.display()))
        }
        Some(Sources::Unmap { path }) => {
            shell.ingest.forget_mapping(path)?;
            shell.tell(&json!({"forgotten": true}), "Forgot the mapping.")
        }
    }
}

fn list(shell: &Shell) -> Result {
    let sources = shell.ingest.sources()?;
    if shell.json {
        return Ok(shell.terminal.json(&sources)?);
    }
    if sources.is_empty() {
        return shell.nothing_found("The study has no sources.");
    }
    let row = |source: &SourceView| -> [Cell; 9] {
        let path = nearby(&source.path);
        let cut = path.char_indices().rev().nth(PATH_CHARS).map(|(at, _)| format!("…{}", &path[at..]));
        let state = match source.on_disk {
            OnDisk::Same | OnDisk::Present => "",
            OnDisk::Changed => "changed",
            OnDisk::Missing => "missing",
        };
        let [runs, left_over, replaced, samples, labels, problems] =
            [source.runs, source.left_over, source.replaced, source.samples, source.labels, source.problems]
                .map(|count| Some(count).filter(|it| *it > 0).into());
        [
            cut.unwrap_or(path).into(),
            source.format.clone().into(),
            runs,
            left_over,
            replaced,
            samples,
            labels,
            problems,
            Cell::new(Tone::Marked, state),
        ]
    };
    let columns = [
        Name("Path"),
        Text("Format"),
        Number("Runs"),
        Number("Left over"),
        Number("Replaced"),
        Number("Samples"),
        Number("Labels"),
        Number("Problems"),
        Name("On disk"),
    ];
    Ok(table::list(
        shell.terminal,
        columns,
        &["Format", "Samples"],
        &Vec::from_iter(sources.iter().map(row)),
    )?)
}

fn reread(shell: &Shell, mut paths: Vec<PathBuf>, yes: bool, host: &Host) -> Result {
    if paths.is_empty() {
        let may_differ = |source: &SourceView| match source.on_disk {
            OnDisk::Changed | OnDisk::Present => true,
            OnDisk::Same => source.left_over > 0 || (yes && source.versions > 1),
            OnDisk::Missing => false,
        };
        let changed = shell.ingest.sources()?.into_iter().filter(may_differ);
        paths.extend(changed.map(|source| source.path.into()));
    }
    if paths.is_empty() {
        return shell.tell(&ImportReport::default(), "No source has changed on disk.");
    }
    let progress = |progress| show_progress(shell.terminal, &progress);
    conclude(shell, shell.ingest.reread_sources(&paths, &progress, &(host.catch_interrupt)())?)?;
    let earlier =
        if yes { Ingest::drop_earlier_versions } else { Ingest::earlier_versions }(&shell.ingest, &paths)?;
    let (files, runs) = (counted(earlier.files.len(), "file"), counted(earlier.left_over as usize, "run"));
    let sentence = match (earlier.left_over, yes) {
        _ if earlier.files.is_empty() => return Ok(()),
        (0, true) => format!("Dropped the earlier versions of {files}."),
        (_, true) => format!("Dropped the earlier versions of {files}, with {runs} that nothing replaced."),
        (0, false) => {
            "Runs that were replaced no longer count. See them with: fathom runs is:replaced".into()
        }
        (_, false) => format!("Kept {runs} that the files no longer hold. To drop such runs, add --yes."),
    };
    if shell.json {
        shell.terminal.note(&format!("note: {sentence}"));
        return Ok(());
    }
    Ok(shell.terminal.line(&sentence)?)
}

fn remove(shell: &Shell, paths: &[PathBuf], yes: bool) -> Result {
    let removal = shell.ingest.remove_sources(paths, yes).map_err(|error| match error.code {
        ErrorCode::NeedsConsent => {
            Failure::Failed(format!("Nothing was removed. {} To go ahead, add --yes.", error.message))
        }
        _ => error.into(),
    })?;
    let mut sentence = format!(
        "Removed {} and {}.",
        counted(removal.files.len(), "file"),
        counted(removal.runs as usize, "run")
    );
    if removal.labels + removal.marks + removal.notes > 0 {
        sentence += " Your labels, marks and notes are kept, and come back when you import the files again.";
    }
    shell.tell(&removal, &sentence)
}

fn preview(shell: &Shell, path: &Path, mapping: Option<&Path>, output: Option<&Path>) -> Result {
    let preview = shell.ingest.preview_table(
        path,
        mapping.map(Ingest::read_mappings).transpose()?.and_then(|all| all.into_iter().next()),
    )?;
    output.map(|file| shell.publish.write_mapping(&preview.mapping, file)).transpose()?;
    let terminal = shell.terminal;
    if shell.json {
        return Ok(terminal.json(&preview)?);
    }
    let columns = preview.columns.iter().map(|column| {
        let used_as = match &column.used_as {
            FieldUse::Role { role } => json!(role).as_str().unwrap_or_default().to_owned(),
            FieldUse::Setting { name } => format!("setting {name}"),
            FieldUse::Kept => String::new(),
        };
        let values = Vec::from_iter(column.values.iter().flatten().map(String::as_str)).join(" · ");
        let name = if column.is_of_a_step { format!("step: {}", column.name) } else { column.name.clone() };
        [name.into(), Cell::new(Tone::Accent, used_as), values.into()]
    });
    table::list(
        terminal,
        [Name("Field"), Name("Read as"), Text("First values")],
        &[],
        &Vec::from_iter(columns),
    )?;
    terminal.line("")?;
    let row = |row: RowPreview| -> [Cell; 6] {
        [
            row.id.into(),
            row.question.into(),
            row.answer.into(),
            row.expected.into(),
            row.score.into(),
            row.condition.into(),
        ]
    };
    let columns =
        [Text("Id"), Text("Question"), Text("Answer"), Text("Expected"), Number("Score"), Text("Condition")];
    table::list(terminal, columns, &["Question"], &Vec::from_iter(preview.rows.into_iter().map(row)))?;
    preview
        .problems
        .iter()
        .chain(&preview.refusal)
        .try_for_each(|line| terminal.styled(&[(Tone::Marked, line)]))?;
    let advice = match output {
        Some(file) => {
            format!("Edit {0}, then: fathom import {1} --mapping {0}", file.display(), path.display())
        }
        None => "Add -o FILE to write this mapping, edit it, and give it to: fathom import --mapping".into(),
    };
    Ok(terminal.styled(&[(Tone::Faint, &advice)])?)
}
