//! The slides of what reviewers have said: a decisive step, and labels.

use fathom_analysis::diff::Diff;
use fathom_trace::{Code, StepPath};

use super::column::{column, step_column};
use super::evidence::{Scene, scene};
use super::lay_cause::lay_code;
use super::story_run::StoryRun;
use super::words::sentences;

pub(super) const A_JUDGEMENT: &str = "A label is a reviewer’s judgement, not a measurement.";

pub(super) fn pinned(attempts: &[StoryRun], diff: Option<&Diff>) -> Option<Scene> {
    let mut columns = Vec::from_iter(attempts.iter().map(|it| step_column(it, it.decisive_step.clone()?)));
    let pins = attempts.iter().zip(&columns).filter(|(_, column)| column.is_some());
    let pins =
        Vec::from_iter(pins.filter_map(|(attempt, _)| Some((attempt, attempt.decisive_step.as_ref()?))));
    let heading = match pins[..] {
        [] => return None,
        [(attempt, path)] if attempt.step_test.is_some() => {
            format!("A test puts the turning point of {} {}.", attempt.noun, attempt.when(path))
        }
        _ if pins.len() > 1 && pins.iter().any(|(it, _)| it.step_test.is_some()) => {
            "Each has a turning point.".to_owned()
        }
        [(attempt, path)] => {
            format!("A reviewer puts the turning point of {} {}.", attempt.noun, attempt.when(path))
        }
        _ => "A reviewer picked the turning point of each.".to_owned(),
    };
    let notes = sentences(
        pins.iter().map(|(it, path)| Some(format!("Step {path} of {} is pinned as decisive.", it.noun))),
    );
    if let ([(_, path)], Some(diff)) = (&pins[..], diff) {
        let other = usize::from(columns[0].is_some());
        let mut rows = diff.rows.iter().map(|row| [&row.a, &row.b]);
        let beside =
            rows.find(|row| row[1 - other].contains(&path.numbers()[0])).and_then(|row| row[other].first());
        columns[other] = beside
            .and_then(|turn| step_column(&attempts[other], StepPath::default().child(*turn as usize - 1)));
    }
    let basis = |(attempt, _): &(&StoryRun, &StepPath)| match attempt.step_test {
        Some(test) => Some(format!(
            "When {} was started again from that turn or an earlier one, {} of {} tries ended right. From a later turn, {} of {} did.{}",
            attempt.noun,
            test.right_before,
            test.tries_before,
            test.right_after,
            test.tries_after,
            if test.is_changed { " Those tries used another model or other settings." } else { "" }
        )),
        None if pins.iter().any(|(it, _)| it.step_test.is_some()) => {
            Some(format!("That of {} is a reviewer’s judgement.", attempt.noun))
        }
        None => None,
    };
    let basis = Some(sentences(pins.iter().map(basis))).filter(|it| !it.is_empty());
    let basis = basis.as_deref().unwrap_or("That is a reviewer’s judgement.");
    Some(scene(attempts, ["The turning point", &heading, basis], columns, notes))
}

pub(super) fn labelled(attempts: &[StoryRun]) -> Option<Scene> {
    let chosen = attempts.iter().map(|it| {
        let is_told = |code: &Code| it.causes.iter().take(2).any(|cause| cause.title == code.title);
        let labels = it.labels.iter().filter(|(code, _)| !is_told(code));
        labels.min_by_key(|(_, label)| (!label.is_example, label.span.is_none()))
    });
    let chosen = Vec::from_iter(attempts.iter().zip(chosen));
    let told = Vec::from_iter(chosen.iter().filter_map(|(attempt, label)| Some((attempt, (*label)?))));
    let heading = match told[..] {
        [] => return None,
        [(attempt, (code, _))] => format!("A reviewer labelled {} “{}”.", attempt.noun, lay_code(code)[0]),
        _ => "A reviewer labelled both attempts.".to_owned(),
    };
    let columns = chosen.iter().map(|(attempt, label)| {
        let (code, label) = (*label)?;
        let remark = lay_code(code).join(": ");
        column(
            attempt,
            label.step.clone(),
            Vec::from_iter(attempt.quote_label(label)),
            remark.trim_end_matches([':', ' ']).into(),
        )
    });
    let notes = sentences(
        told.iter().map(|(_, (code, label))| Some(format!("{} was applied by {}.", code.name, label.author))),
    );
    Some(scene(attempts, ["A reviewer’s view", &heading, A_JUDGEMENT], columns.collect(), notes))
}
