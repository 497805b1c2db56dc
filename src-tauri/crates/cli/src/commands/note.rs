//! `fathom note`

use fathom_api::trace::text::{counted, one_line};
use fathom_api::trace::{Note, ReplacedKind, ReplacedText};
use fathom_api::{JudgeProgress, JudgeRequest, NewNote, NoteSorting};

use super::{Shell, judge};
use crate::terminal::Tone;
use crate::{Failure, Host, Result, arguments, describe};

pub(super) fn run(shell: &Shell, command: &arguments::Note, host: &Host) -> Result {
    let study = &shell.study;
    match command {
        arguments::Note::Add { run, text, step, quote, author } => {
            let (run, text, step, quote) = (run.clone(), text.clone(), step.clone(), quote.clone());
            let note = NewNote { run, text, step, quote, span: None, author: author.clone() };
            report(shell, "Added", &study.add_note(note)?)
        }
        arguments::Note::List { query, author } => list(shell, &query.text(), author.as_deref()),
        arguments::Note::Edit { note, text } => report(shell, "Changed", &study.set_note_text(note, text)?),
        arguments::Note::Remove { note: Some(note), .. } => {
            report(shell, "Removed", &study.set_note_removed(note, true)?)
        }
        arguments::Note::Remove { model, .. } => {
            let model = model.as_deref().unwrap_or_default();
            let notes = study.remove_model_notes(model)?;
            shell.tell(&notes, &format!("Removed {} by {model}.", counted(notes.len(), "note")))
        }
        arguments::Note::Restore { note } => report(shell, "Restored", &study.set_note_removed(note, false)?),
        arguments::Note::Groups { query, author } => groups(shell, &query.text(), author.as_deref()),
        arguments::Note::Sort { code, notes, definition, author } => {
            let (code, notes, definition) = (code.clone(), notes.clone(), definition.clone());
            let sorted =
                study.sort_notes(&NoteSorting { notes, code, definition, author: author.clone() })?;
            let advice = format!("To find the rest: fathom similar {}", sorted.code.name);
            shell.tell(&sorted, &format!("{}. {advice}", sorted.summary))
        }
        arguments::Note::Draft { by, plan } => draft(shell, &request(by), *plan, host),
        arguments::Note::Propose(by) => propose(shell, &request(by), host),
    }
}

fn groups(shell: &Shell, query: &str, author: Option<&str>) -> Result {
    let board = shell.study.board(query, author)?;
    if shell.json {
        return Ok(shell.terminal.json(&board.groups)?);
    }
    if board.groups.is_empty() {
        return shell.nothing_found("No two notes that feed no code yet look alike.");
    }
    for group in &board.groups {
        let basis =
            group.model.as_ref().map_or("shared words".into(), |model| format!("proposed by {model}"));
        let details = format!("  {} · {basis}", counted(group.notes.len(), "note"));
        shell.terminal.styled(&[(Tone::Strong, &group.title), (Tone::Faint, &details)])?;
        for card in board.notes.iter().filter(|card| group.notes.contains(&card.note.id)) {
            let (id, text) = (format!("  {}  ", card.note.id), one_line(&card.note.text, 200));
            shell.terminal.styled(&[(Tone::Faint, &id), (Tone::Plain, &text)])?;
        }
    }
    Ok(shell.terminal.styled(&[(Tone::Faint, "\nTo make a code of some: fathom note sort CODE ID…")])?)
}

fn request(by: &arguments::NoteModel) -> JudgeRequest {
    judge::request(by.query.text(), by.at.address(), by.model.clone(), &by.calls)
}

fn draft(shell: &Shell, request: &JudgeRequest, only_plans: bool, host: &Host) -> Result {
    let (plan, terminal) = (shell.lab.note_plan(request)?, shell.terminal);
    let work = format!("{} at {}: {}", plan.model, plan.host, judge::work(&plan.batch));
    if only_plans {
        return shell.tell(&plan, &work);
    }
    terminal.note(&work);
    let show = |now: JudgeProgress| terminal.progress(&format!("{} of {} read", now.done, now.total));
    let report = shell.lab.draft_notes(request, &show, &(host.catch_interrupt)());
    terminal.progress("");
    let report = report?;
    let JudgeProgress { total, done, failed, verified, unverified, spent, .. } = &report.progress;
    if !shell.json {
        let mut has_news = report.runs.iter().filter(|it| it.error.is_some() || !it.suggestions.is_empty());
        has_news.try_for_each(|run| judge::print_run(terminal, run))?;
    }
    let tally = describe::dotted([
        Some(format!("{} of {} read", done - failed, counted(*total as usize, "run"))),
        Some(counted(*verified as usize, "note")),
        (*unverified > 0).then(|| format!("{unverified} discarded")),
        (spent.calls > 0).then(|| judge::spending(spent)),
    ]);
    shell.tell(&report, &tally)?;
    match &report.stopped {
        Some(reason) => {
            Err(Failure::Failed(format!("{reason} The notes so far are kept: run it again to go on.")))
        }
        None if failed == total => Err(Failure::Failed("No run got a reply that could be read.".into())),
        None => Ok(()),
    }
}

fn propose(shell: &Shell, request: &JudgeRequest, host: &Host) -> Result {
    let proposed = shell.lab.propose_groups(request, &(host.catch_interrupt)())?;
    let tally = describe::dotted([
        Some(format!(
            "{} among {}",
            counted(proposed.groups as usize, "group"),
            counted(proposed.notes_sent as usize, "note")
        )),
        (proposed.notes_left_out > 0).then(|| format!("{} more did not fit", proposed.notes_left_out)),
        Some(judge::spending(&proposed.spent)),
    ]);
    shell.tell(&proposed, &format!("{tally}\nTo see them: fathom note groups"))
}

fn report(shell: &Shell, verb: &str, note: &Note) -> Result {
    if shell.json {
        return Ok(shell.terminal.json(note)?);
    }
    shell.terminal.line(&format!("{verb} a note on run {}:", note.run))?;
    print(shell, note, &[])
}

fn list(shell: &Shell, query: &str, author: Option<&str>) -> Result {
    let mut notes = shell.study.notes(query, author)?;
    if shell.json {
        return Ok(shell.terminal.json(&notes)?);
    }
    if notes.is_empty() {
        return shell.nothing_found("No note matches. Add one with: fathom note add RUN TEXT");
    }
    let replaced = shell.study.replaced_texts()?;
    notes.sort_by(|a, b| a.run.cmp(&b.run));
    for of_run in notes.chunk_by(|a, b| a.run == b.run) {
        shell.terminal.styled(&[(Tone::Strong, &format!("Run {}", of_run[0].run))])?;
        of_run.iter().try_for_each(|note| print(shell, note, &replaced))?;
    }
    Ok(shell.terminal.styled(&[(Tone::Faint, &format!("\n{}.", counted(notes.len(), "note")))])?)
}

pub(super) fn print(shell: &Shell, note: &Note, replaced: &[ReplacedText]) -> Result {
    note.text.lines().try_for_each(|line| shell.terminal.line(&format!("  {line}")))?;
    let quote = note.quote.as_ref().map(|quote| format!("“{}”", one_line(quote, 200)));
    let earlier = replaced.iter().filter(|it| it.kind == ReplacedKind::Note && it.subject == note.id);
    let earlier = earlier.map(|it| format!("Replaced in a merge: {}", it.text.replace('\n', "\n    ")));
    let details = describe::dotted([
        note.step.as_ref().map(|step| format!("step {step}")),
        Some(format!("by {}{}", if note.is_by_model { "the model " } else { "" }, note.author)),
        Some(format!("note {}", note.id)),
    ]);
    for line in quote.into_iter().chain(earlier).chain([details]) {
        shell.terminal.styled(&[(Tone::Faint, &format!("    {line}"))])?;
    }
    Ok(())
}
