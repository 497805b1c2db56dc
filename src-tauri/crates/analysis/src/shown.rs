//! Puts into words what a model was not shown: output that was cut, and what a prompt has lost.

use std::ops::Range;

use fathom_trace::text::{counted, grouped};
use fathom_trace::{Cell, Field, Passage, Run, Step, StepPath, Unshown, UnshownParts};
use serde::Serialize;
use specta::Type;

use crate::words::{capitalised, listed};

/// A harness counts the line breaks that it puts around an output, and its marker may match the output by chance.
const LIMIT_SLACK: usize = 5;
const MOST_STEP_RANGES: usize = 6;

/// A few words beside a step's caption.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct StepTag {
    pub text: String,
    /// The same in full.
    pub sentence: String,
    pub is_estimate: bool,
}

/// What the step at `path` of `run`, which may be a nested one, has newly lost of its prompt, and of its output.
pub fn step_tags(run: &Run, path: &StepPath) -> Vec<StepTag> {
    let Some((index, step)) = path.last_index().and_then(|index| Some((index, run.steps.get(index)?))) else {
        return Vec::new();
    };
    let is_new = index == 0 || run.steps[index - 1].prompt_loss != step.prompt_loss;
    let loss =
        step.prompt_loss.as_ref().zip(prompt_loss(step, path)).filter(|_| is_new).map(|(loss, sentence)| {
            let text = if loss.question { "question dropped" } else { "history dropped" };
            StepTag { text: text.into(), sentence, is_estimate: false }
        });
    loss.into_iter()
        .chain(step.cells.iter().enumerate().find_map(|(at, cell)| cut_tag(cell, &step.cells[..at])))
        .collect()
}

fn cut_tag(cell: &Cell, earlier: &[Cell]) -> Option<StepTag> {
    let Some(cut) = &cell.cut else {
        let is_marked = [&cell.stdout, &cell.stderr].iter().any(|output| cell.cut_marker(output).is_some());
        return is_marked.then(|| StepTag {
            text: "cut".into(),
            sentence: CUT_BEFORE_LOGGING.into(),
            is_estimate: false,
        });
    };
    let lost = chars_in(&cell.stdout, &cut.stdout) + chars_in(&cell.stderr, &cut.stderr);
    let (all, uncut) = (output_chars(cell), [cell.uncut_stdout(), cell.uncut_stderr()]);
    let is_gone = |cuts: &[Range<usize>], text: &str| cuts.last().is_some_and(|it| it.end == text.len());
    let (first, first_cuts) =
        if cell.stdout.is_empty() { (&cell.stderr, &cut.stderr) } else { (&cell.stdout, &cut.stdout) };
    let keeps_start = first_cuts.first().is_none_or(|it| !first[..it.start].trim().is_empty());
    let loses_end = is_gone(&cut.stderr, &cell.stderr) || is_gone(&cut.stdout, &cell.stdout);
    let text = match (keeps_start, loses_end) {
        _ if uncut.iter().all(Vec::is_empty) => "not shown".to_owned(),
        (true, true) => {
            let (kept, before) = (all - lost, earlier.iter().map(output_chars).sum::<usize>());
            format!("cut at {}", grouped(as_limit(kept).or(as_limit(before + kept)).unwrap_or(kept)))
        }
        (true, false) => "middle cut".to_owned(),
        (false, _) => "start cut".to_owned(),
    };
    let reason = if cut.is_estimate { Unshown::EstimatedCut } else { Unshown::Cut };
    let text = if cut.is_estimate { text + " (est.)" } else { text };
    Some(StepTag { text, sentence: sentence(reason, lost, all), is_estimate: cut.is_estimate })
}

/// The round number that `kept` characters show a limit to be.
fn as_limit(kept: usize) -> Option<usize> {
    Some((kept + 50) / 100 * 100).filter(|round| *round > 0 && round.abs_diff(kept) <= LIMIT_SLACK)
}

fn output_chars(cell: &Cell) -> usize {
    cell.stdout.chars().count() + cell.stderr.chars().count()
}

fn chars_in(text: &str, ranges: &[Range<usize>]) -> usize {
    ranges.iter().map(|range| text[range.clone()].chars().count()).sum()
}

/// Of an output that holds a harness's marker of a cut.
pub const CUT_BEFORE_LOGGING: &str =
    "A marker in this output says that it was cut before it was logged. What was cut is not in the log.";

/// How much of the output `text` reached no model, and why.
pub fn unshown_output(text: &str, parts: &UnshownParts) -> String {
    sentence(parts.reason, chars_in(text, &parts.ranges), text.chars().count())
}

fn sentence(reason: Unshown, lost: usize, all: usize) -> String {
    let part = match lost == all {
        true => counted(all, "character"),
        false => format!("{} of {}", grouped(lost), counted(all, "character")),
    };
    match reason {
        Unshown::RunEnded => "No model read this: the run ended with this step.".to_owned(),
        Unshown::Cut => format!("{part} {}.", reason.words()),
        Unshown::EstimatedCut => {
            format!(
                "{part} {}. Estimated from the harness’s limit, as no logged prompt tells.",
                reason.words()
            )
        }
    }
}

/// What the prompt of the step at `path` lacks of the run so far.
pub fn prompt_loss(step: &Step, path: &StepPath) -> Option<String> {
    let (loss, run) = (step.prompt_loss.as_ref()?, path.parent()?);
    let steps = (!loss.steps.is_empty()).then(|| steps_in_words(&run, loss.steps.clone()));
    let lost = Vec::from_iter(loss.question.then(|| "the question".to_owned()).into_iter().chain(steps));
    Some(format!("This step’s prompt no longer held {}.", lost.join(" or ")))
}

/// Where some words were printed and not shown, and when they first reached a prompt.
///
/// `find` gives their places in a text. None unless they were printed unseen before their model had them.
pub fn first_shown(root: &Run, find: impl Fn(&str) -> Vec<Range<usize>>) -> Option<String> {
    let reasons = |passage: &Passage| {
        let parts = root.unshown_parts(&passage.place);
        Vec::from_iter(
            find(passage.text).iter().map(|at| parts.as_ref().and_then(|parts| parts.reason_at(at))),
        )
    };
    let passages = root.step_passages();
    let outputs = || passages.iter().filter(|it| it.place.field.is_output());
    let prefix =
        outputs().find(|it| reasons(it).iter().any(Option::is_some))?.place.step.as_ref()?.parent()?;
    let run = root.nested(&prefix)?;
    let given = [
        &run.system_prompt,
        if run.first_prompt.is_some() { &run.first_prompt } else { &run.sample.question },
    ];
    if given.into_iter().flatten().any(|text| !find(text).is_empty()) {
        return None;
    }
    let (mut unseen, mut reason, mut helper) = (Vec::new(), None, None);
    let mut reached = "No later step was shown it.".to_owned();
    for (index, step) in run.steps.iter().enumerate() {
        let path = prefix.child(index);
        let (mut source, mut hidden) = (None, None);
        for passage in step.passages(&path) {
            let (field, call) = (passage.place.field, passage.place.index as usize);
            let reasons = if field == Field::Variable { Vec::new() } else { reasons(&passage) };
            hidden = hidden.or(reasons.iter().find_map(|it| *it));
            match field {
                _ if !reasons.contains(&None) => {}
                Field::Stdout | Field::Stderr => source = Some(format!("the output of step {path}")),
                Field::Message | Field::Code => source = Some(format!("what the model wrote at step {path}")),
                Field::Feedback => source = Some(format!("what the model was told after step {path}")),
                Field::CallPrompt if step.calls().nth(call).is_some_and(|it| it.nested.is_none()) => {
                    helper = helper.or_else(|| Some(format!("A helper was sent it at step {path}.")));
                }
                _ => {}
            }
        }
        match source {
            Some(_) if unseen.is_empty() => return None,
            Some(source) if index + 1 < run.steps.len() => {
                reached =
                    format!("It first reaches a prompt at step {}, in {source}.", prefix.child(index + 1));
                break;
            }
            Some(source) => reached = format!("It is in {source}, which is the last."),
            None => {
                unseen.extend(hidden.map(|_| index));
                reason = reason.or(hidden);
            }
        }
    }
    let ranges =
        Vec::from_iter(unseen.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[run.len() - 1] + 1));
    let mut steps =
        Vec::from_iter(ranges.iter().take(MOST_STEP_RANGES).map(|it| steps_in_words(&prefix, it.clone())));
    steps.extend((ranges.len() > MOST_STEP_RANGES).then(|| "others".to_owned()));
    let printed = format!("{}: {}.", capitalised(&listed(&steps, " and ")), reason?.words());
    Some(Vec::from_iter([Some(printed), helper, Some(reached)].into_iter().flatten()).join(" "))
}

/// `step 3`, `steps 8 to 12`.
fn steps_in_words(run: &StepPath, steps: Range<usize>) -> String {
    let (first, last) = (run.child(steps.start), run.child(steps.end - 1));
    match steps.len() {
        1 => format!("step {first}"),
        2 => format!("steps {first} and {last}"),
        _ => format!("steps {first} to {last}"),
    }
}
