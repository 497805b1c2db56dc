//! `fathom label`

use fathom_api::trace::text::{counted, one_line};
use fathom_api::trace::{Label, LabelOrigin, Remark, ReplacedKind, ReplacedText};
use fathom_api::{ExportContent, NewLabel};

use super::{Shell, counts, export, queues};
use crate::table::{self, Cell};
use crate::terminal::Tone;
use crate::{Result, arguments, describe};

pub(super) fn run(shell: &Shell, command: &arguments::Label) -> Result {
    match command {
        arguments::Label::Add { run, code, step, quote, note, suggested, author } => {
            let label = NewLabel {
                run: run.clone(),
                code: code.clone(),
                step: step.clone(),
                quote: quote.clone(),
                note: note.clone(),
                author: author.clone(),
                origin: if *suggested { LabelOrigin::Suggestion } else { LabelOrigin::Review },
                ..NewLabel::default()
            };
            report(shell, "Added", &shell.study.add_label(label)?)
        }
        arguments::Label::Remove { label } => report(shell, "Removed", &shell.study.remove_label(label)?),
        arguments::Label::Restore { label } => report(shell, "Restored", &shell.study.restore_label(label)?),
        arguments::Label::Replaced { dismiss } => {
            dismiss.iter().try_for_each(|id| shell.study.dismiss_replaced_text(id, true))?;
            list_replaced(shell)
        }
        arguments::Label::FromField(given) => super::field_labels::run(shell, given),
        arguments::Label::List(query) => list(shell, &query.text()),
        arguments::Label::Codes => codes(shell),
        arguments::Label::Pin { label, off } => report(
            shell,
            if *off { "Unpinned" } else { "Pinned" },
            &shell.study.set_label_example(label, !off)?,
        ),
        arguments::Label::Mark(given) => mark(shell, given),
        arguments::Label::Counts { query, author, queue } => {
            let queue = queue.map(|number| format!("queue:{number} ")).unwrap_or_default();
            counts::run(shell, (queue + &query.text()).trim(), author.as_deref())
        }
        arguments::Label::Queue(new) => queues::start(shell, new),
        arguments::Label::Queues => queues::list(shell),
        arguments::Label::Agreement { query, author } => counts::agreement(shell, &query.text(), author),
        arguments::Label::Export { query, output, author } => {
            export::exchange(shell, ExportContent::Labels, query.text(), author.clone(), output)
        }
        arguments::Label::Import { file } => {
            let report = shell.ingest.merge_labels(file)?;
            let advice = [
                (!report.labels_removed.is_empty(), "\nTo put a label back: fathom label restore ID"),
                (!report.notes_removed.is_empty(), "\nTo put a note back: fathom note restore ID"),
                (report.texts_kept > 0, "\nTo see what was replaced: fathom label replaced"),
            ];
            let advice =
                String::from_iter(advice.into_iter().filter_map(|(applies, it)| applies.then_some(it)));
            shell.tell(&report, &format!("{}{advice}", report.summary))
        }
        arguments::Label::Author { name } => {
            name.iter().try_for_each(|name| shell.study.set_author(Some(name)))?;
            let author = shell.study.author(None)?;
            shell.tell(&serde_json::json!({ "author": author }), &format!("You label as {author}."))
        }
    }
}

fn mark(shell: &Shell, given: &arguments::Mark) -> Result {
    let remarks = [
        given.reviewed.then_some(Remark::Reviewed),
        given.decisive_step.clone().map(|step| Remark::DecisiveStep { step, tested: None }),
        given.wrong_score.then_some(Remark::ScoreIsWrong { is_right: None }),
        given.applies.clone().map(|code| Remark::Ruling { code, applies: true }),
        given.absent.as_ref().map(|code| absence(shell, given, code)).transpose()?,
    ];
    let marks = remarks
        .into_iter()
        .flatten()
        .map(|it| shell.ingest.mark(&given.run, it, !given.undo, given.author.as_deref()));
    let marks = marks.collect::<fathom_api::Result<Vec<_>>>()?;
    let verb = if given.undo { "Took back" } else { "Made" };
    shell.tell(&marks, &format!("{verb} {} on run {}.", counted(marks.len(), "mark"), given.run))
}

fn absence(shell: &Shell, given: &arguments::Mark, code: &str) -> Result<Remark> {
    Ok(match given.suggested {
        true => Remark::Absent { code: code.into(), origin: LabelOrigin::Suggestion },
        false => shell.study.absence(&given.run, code)?,
    })
}

pub(super) fn report(shell: &Shell, verb: &str, label: &Label) -> Result {
    if shell.json {
        return Ok(shell.terminal.json(label)?);
    }
    shell.terminal.line(&format!("{verb} a label on run {}:", label.run))?;
    print_one(shell, label)
}

fn list(shell: &Shell, query: &str) -> Result {
    let (mut labels, replaced) = (shell.study.labels(query)?, shell.study.replaced_texts()?);
    if shell.json {
        let listed =
            labels.iter().map(|label| Listed { label, replaced_notes: replaced_notes(label, &replaced) });
        return Ok(shell.terminal.json(&Vec::from_iter(listed))?);
    }
    if labels.is_empty() {
        return shell.nothing_found("No label matches. Add one with: fathom label add RUN CODE");
    }
    labels.sort_by(|a, b| a.run.cmp(&b.run));
    for of_run in labels.chunk_by(|a, b| a.run == b.run) {
        shell.terminal.styled(&[(Tone::Strong, &format!("Run {}", of_run[0].run))])?;
        print(shell, of_run, &replaced)?;
    }
    Ok(shell.terminal.styled(&[(Tone::Faint, &format!("\n{}.", counted(labels.len(), "label")))])?)
}

#[derive(serde::Serialize)]
struct Listed<'a> {
    #[serde(flatten)]
    label: &'a Label,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    replaced_notes: Vec<&'a str>,
}

fn replaced_notes<'a>(label: &Label, replaced: &'a [ReplacedText]) -> Vec<&'a str> {
    let own = replaced.iter().filter(|it| it.kind == ReplacedKind::Note && it.subject == label.id);
    own.map(|it| it.text.as_str()).collect()
}

fn list_replaced(shell: &Shell) -> Result {
    let replaced = shell.study.replaced_texts()?;
    if shell.json || replaced.is_empty() {
        return shell.tell(&replaced, "No note, definition or mark that a merge replaced is left.");
    }
    for ReplacedText { id, kind, subject, text } in &replaced {
        let heading = match kind {
            ReplacedKind::Note => format!("Note {subject}  "),
            ReplacedKind::Definition => format!("Definition of {subject}  "),
            ReplacedKind::Mark => format!("Mark on run {subject}  "),
        };
        shell.terminal.styled(&[(Tone::Strong, &heading), (Tone::Faint, id)])?;
        text.lines().try_for_each(|line| shell.terminal.line(&format!("  {line}")))?;
    }
    Ok(shell.terminal.styled(&[(Tone::Faint, "\nTo take one off the list, add --dismiss ID.")])?)
}

pub(super) fn print(shell: &Shell, labels: &[Label], replaced: &[ReplacedText]) -> Result {
    for label in labels {
        print_one(shell, label)?;
        for note in replaced_notes(label, replaced) {
            let note = format!("    Replaced in a merge: {}", note.replace('\n', "\n    "));
            shell.terminal.styled(&[(Tone::Faint, &note)])?;
        }
    }
    Ok(())
}

fn print_one(shell: &Shell, label: &Label) -> Result {
    let details = describe::dotted([
        label.step.as_ref().map(|step| format!("step {step}")),
        label.detached.then(|| "detached".to_owned()),
        label.is_example.then(|| "example".to_owned()),
        (label.origin != LabelOrigin::Review).then(|| format!("from a {}", label.origin.name())),
        Some(format!("by {}", label.author)),
        Some(format!("label {}", label.id)),
    ]);
    shell.terminal.styled(&[(Tone::Accent, &format!("  {}  ", label.code)), (Tone::Faint, &details)])?;
    if let Some(quote) = &label.quote {
        shell.terminal.line(&format!("    “{}”", one_line(quote, 200)))?;
    }
    for line in label.note.iter().flat_map(|note| note.lines()) {
        shell.terminal.line(&format!("    {line}"))?;
    }
    Ok(())
}

fn codes(shell: &Shell) -> Result {
    let codes = shell.study.codebook()?;
    if shell.json {
        return Ok(shell.terminal.json(&codes)?);
    }
    if codes.is_empty() {
        return shell.nothing_found(super::code::NO_CODES);
    }
    let name_width = codes.iter().map(|code| code.name.len() as u16).max().unwrap_or(0) + 2;
    let rest = shell.terminal.screen.width.unwrap_or(120).saturating_sub(name_width).max(20);
    let rows: Vec<_> =
        codes.into_iter().map(|code| [Cell::new(Tone::Accent, code.name), code.definition.into()]).collect();
    Ok(table::grid(shell.terminal, [name_width, rest], &rows)?)
}
