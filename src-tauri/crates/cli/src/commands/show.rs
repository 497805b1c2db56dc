//! `fathom show`

use std::ops::Range;

use fathom_api::analysis::action::Actions;
use fathom_api::analysis::outline::OutlineRow;
use fathom_api::trace::text::{counted, one_line};
use fathom_api::trace::{QuestionSource, Run, RunSummary, ScoreBasis, Span, StepPath, SubCall};
use fathom_api::{LoadedRun, NamedSetting, RunCause, RunReview, RunSpending, RunView};
use serde::Serialize;
use serde_json::{Value, json};

use super::{Shell, call_table, flag, label, note, prompt, reading, transcript};
use crate::arguments::Show;
use crate::table::Cell;
use crate::terminal::Tone;
use crate::{Failure, Result, describe, totals};

#[derive(Serialize)]
struct Shown<'a> {
    #[serde(flatten)]
    run: &'a RunSummary,
    ending_detail: &'a Option<String>,
    settings: &'a [NamedSetting],
    expected_first_seen: &'a Option<Span>,
    partner: Option<&'a str>,
    spending: RunSpending,
    review: &'a RunReview,
    cause_detail: &'a Option<RunCause>,
    steps: Vec<Value>,
}

pub(super) fn run(shell: &Shell, show: &Show) -> Result {
    let loaded = shell.study.load(&show.run)?;
    let run = &loaded.run;
    if let Some(path) = &show.step {
        if let Some(part) = show.prompt {
            return Ok(prompt::print(
                shell.terminal,
                path,
                &shell.study.full_prompt(&show.run, path)?,
                part,
            )?);
        }
        return print_part(shell, &loaded, path, show.full);
    }
    let (view, review) = (shell.study.view(&show.run)?, shell.study.review_of(&show.run)?);
    if shell.json {
        return Ok(shell.terminal.json(&Shown {
            run: &loaded.summary,
            ending_detail: &run.ending_detail,
            settings: &view.settings,
            expected_first_seen: &view.expected_first_seen,
            partner: view.partner.as_ref().map(|partner| partner.id.as_str()),
            spending: shell.study.spending(&show.run)?,
            review: &review,
            cause_detail: &view.cause,
            steps: steps(run, &StepPath::default()),
        })?);
    }
    print_facts(shell, &loaded.summary, &view, show.full || run.steps.is_empty())?;
    reading::sentence(&view.trail).iter().try_for_each(|trail| shell.terminal.line(&format!("\n{trail}")))?;
    let replaced = shell.study.replaced_texts()?;
    label::print(shell, &view.labels, &replaced)?;
    if !view.notes.is_empty() {
        shell.terminal.styled(&[(Tone::Faint, "Notes")])?;
    }
    view.notes.iter().try_for_each(|it| note::print(shell, &it.note, &replaced))?;
    if !review.flags.is_empty() {
        shell.terminal.styled(&[(Tone::Faint, "Flags")])?;
    }
    review.flags.iter().try_for_each(|flag| flag::print(shell, flag))?;
    if !run.steps.is_empty() {
        shell.terminal.line("")?;
    }
    if show.full {
        return Ok(transcript::print(shell.terminal, run, &run.walk(), &[])?);
    }
    print_outline(shell, &view)
}

/// A step, or a sub-call.
fn print_part(shell: &Shell, loaded: &LoadedRun, path: &StepPath, in_full: bool) -> Result {
    let (run, id) = (&*loaded.run, &loaded.summary.id);
    let missing = || Failure::Failed(format!("Run {id} has no step {path}."));
    if !path.is_step() {
        return Ok(transcript::print_call(shell.terminal, run.call(path).ok_or_else(missing)?, path)?);
    }
    let step = run.step(path).ok_or_else(missing)?;
    let mut tabled =
        Vec::from_iter(loaded.step_views(std::slice::from_ref(path))?.into_iter().flat_map(|it| it.cells));
    tabled.retain(|cell| !in_full && cell.calls.len() > call_table::MOST_WHOLE);
    transcript::print(shell.terminal, run, &[(path.clone(), step)], &tabled)?;
    if let Some(cell) = tabled.first() {
        let advice =
            format!("Read a sub-call: fathom show {id} --step {}, or add --full", cell.calls[0].path);
        shell.terminal.styled(&[(Tone::Faint, &advice)])?;
    }
    Ok(())
}

fn steps(run: &Run, prefix: &StepPath) -> Vec<Value> {
    let actions = Actions::default();
    let steps = run.steps.iter().enumerate().map(|(index, step)| {
        let path = prefix.child(index);
        let cells = step.cells.iter().map(|cell| {
            let variables = cell.changed.iter().map(|changed| json!({"name": changed.name, "value": changed.value}));
            let variables: Vec<_> = variables.collect();
            json!({
                "tool": cell.tool,
                "code": cell.code,
                "stdout": cell.stdout,
                "stderr": cell.stderr,
                "cut": cell.cut.as_ref().map(|cut| json!({
                    "stdout": in_characters(&cell.stdout, &cut.stdout),
                    "stderr": in_characters(&cell.stderr, &cut.stderr),
                    "is_estimate": cut.is_estimate,
                })),
                "output_is_missing": cell.output_is_missing,
                "variables": variables,
            })
        });
        json!({
            "step": path,
            "action": actions.of(run, step),
            "seconds": step.seconds,
            "confidence": step.confidence,
            "speaker": step.speaker,
            "is_missing": step.is_missing,
            "prompt_loss": step.prompt_loss.as_ref().map(|loss| json!({
                "steps": Vec::from_iter(loss.steps.clone().map(|index| prefix.child(index))),
                "question": loss.question,
            })),
            "thinking": step.thinking,
            "message": step.message,
            "stop": step.stop,
            "cells": cells.collect::<Vec<_>>(),
            "calls": step.calls().enumerate().map(|(index, made)| call(made, &path.child(index))).collect::<Vec<_>>(),
            "feedback": step.feedback,
            "answer": step.answer,
        })
    });
    steps.collect()
}

fn in_characters(text: &str, bytes: &[Range<usize>]) -> Vec<Range<usize>> {
    let before = |at: usize| text[..at].chars().count();
    bytes.iter().map(|range| before(range.start)..before(range.end)).collect()
}

fn call(call: &SubCall, path: &StepPath) -> Value {
    json!({
        "model": call.model,
        "prompt": call.prompt,
        "response": call.response,
        "error": call.error,
        "stop": call.stop,
        "seconds": call.seconds,
        "steps": call.nested.as_ref().map(|nested| steps(nested, path)).unwrap_or_default(),
    })
}

fn print_facts(shell: &Shell, run: &RunSummary, view: &RunView, in_full: bool) -> Result {
    let Cell { tone, text: score } = describe::score(run);
    let condition = format!("  {}  ", describe::condition(run));
    shell.terminal.styled(&[(Tone::Strong, &run.id), (Tone::Plain, &condition), (tone, &score)])?;
    if run.replaced {
        let fate = run.replaced_by.as_ref().map_or("dropped".into(), |id| format!("replaced by run {id}"));
        let notice = format!("Its file was written again, and it was {fate}. It no longer counts.");
        shell.terminal.styled(&[(Tone::Marked, &notice)])?;
    }
    shell.terminal.line("")?;
    let text = |text: &Option<String>| {
        text.as_ref().map(|text| if in_full { text.clone() } else { one_line(text, 300) })
    };
    let context = match (&view.context, view.stated_context_chars) {
        (Some(context), _) => Some(counted(context.chars as usize, "character")),
        (None, stated) => stated.map(|chars| format!("{}, not logged", counted(chars as usize, "character"))),
    };
    let level = run.deepest_level.map(|level| format!("reached level {level}"));
    let field = |(name, value): (&String, &String)| {
        format!("{}: {}", one_line(name, 80), if in_full { value.clone() } else { one_line(value, 300) })
    };
    let fields = Vec::from_iter(view.fields.iter().map(field));
    let source = match view.question_source {
        Some(QuestionSource::Dataset) => " (from the dataset)",
        Some(QuestionSource::OtherRun) => " (from another run of this sample)",
        Some(QuestionSource::Input) | None => "",
    };
    let facts = [
        ("Cause", describe::cause(run, view.cause.as_ref())),
        ("Question", text(&run.question).map(|question| question + source)),
        ("Context", context),
        ("Answer", text(&run.answer)),
        ("Expected", text(&describe::expected(run))),
        (
            "Unseen",
            view.expected_unshown.as_ref().and_then(|it| {
                Some(format!(
                    "At step {} the expected answer was {}.",
                    it.span.place.step.as_ref()?,
                    it.unshown?.words()
                ))
            }),
        ),
        ("Ending", Some(view.ending.clone())),
        ("Work", Some(describe::dotted([Some(describe::effort(run)), level]))),
        ("Unlogged", Some(view.not_recorded.join(", ")).filter(|gaps| !gaps.is_empty())),
        ("Tokens", Some(describe::tokens(run))),
        ("Cost", totals::cost(&shell.study.spending(&run.id)?.spending)),
        ("Re-run of", run.parent.clone()),
        (
            "Score",
            run.score_field
                .as_ref()
                .filter(|_| run.score_basis != Some(ScoreBasis::Verdict))
                .map(|field| format!("from the field {field}, by your choice")),
        ),
        ("Logged score", run.logged_score.filter(|it| Some(*it) != run.score).map(|it| format!("{it:.2}"))),
        ("Fields", Some(fields.join("\n")).filter(|_| !fields.is_empty())),
        ("Source", Some(run.source.clone())),
    ];
    for (name, value) in facts {
        let Some(value) = value else { continue };
        let value = value.trim().replace('\n', &format!("\n{:10}", ""));
        shell.terminal.styled(&[(Tone::Faint, &format!("{name:10}")), (Tone::Plain, &value)])?;
    }
    if !view.labels.is_empty() {
        shell.terminal.styled(&[(Tone::Faint, "Labels")])?;
    }
    Ok(())
}

fn print_outline(shell: &Shell, view: &RunView) -> Result {
    // The run's own answer has no step, and was handed in at the last.
    let last = view.outline.iter().map(|row| &row.path).rfind(|path| path.level() == 0);
    let seen_at = view.expected_first_seen.as_ref().and_then(|span| span.place.step.as_ref().or(last));
    for OutlineRow { path, action, seconds, tags, .. } in &view.outline {
        let number =
            format!("{:indent$}{:>3}  ", "", path.to_string(), indent = 2 * (path.numbers().len() - 1));
        let time = seconds.map(|seconds| format!("  {}", describe::seconds(seconds))).unwrap_or_default();
        let seen = if seen_at == Some(path) { "  ★ expected answer first seen" } else { "" };
        let tags: String = tags.iter().map(|tag| format!("  [{}]", tag.text)).collect();
        let parts = [
            (Tone::Faint, &*number),
            (describe::tone(action), &action.caption.to_string()),
            (Tone::Marked, &tags),
            (Tone::Faint, &time),
            (Tone::Good, seen),
        ];
        shell.terminal.styled(&parts)?;
    }
    let id = &view.summary.id;
    let read = (!view.outline.is_empty()).then(|| format!("\nRead a step: fathom show {id} --step 1"));
    let compare = view.partner.as_ref().map(|other| format!("\nCompare: fathom diff {id} {}", other.id));
    let advice: String = read.into_iter().chain(compare).collect();
    if !advice.is_empty() {
        shell.terminal.styled(&[(Tone::Faint, &advice)])?;
    }
    Ok(())
}
