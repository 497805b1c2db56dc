//! The slides that show where it went wrong, or where two runs part.

use fathom_analysis::diff::Diff;
use fathom_trace::StepPath;

use super::column::{Column, column, step_column};
use super::early_answer::early_answer;
use super::judged::{labelled, pinned};
use super::story_run::{StoryRun, scripted};
use super::why;
use super::words::sentences;
use crate::{Slide, SlideBody};

const NOT_A_CAUSE: &str = "The log shows what happened, not that this decided the result.";

pub(super) struct Scene {
    pub slide: Slide,
    /// For each run, the step that it shows.
    pub steps: Vec<Option<StepPath>>,
    /// The runs whose likeliest cause it tells.
    pub causes_of: Vec<usize>,
}

/// The weightiest first.
pub(super) fn scenes(attempts: &[StoryRun], diff: Option<&Diff>) -> Vec<Scene> {
    let mut scenes = why::scenes(attempts);
    scenes.extend(pinned(attempts, diff));
    if scenes.iter().flat_map(|scene| &scene.steps).all(Option::is_none) {
        let scene = diff.and_then(|diff| parting(attempts, diff)).or_else(|| discovery(attempts));
        // Where a run fell short, a mere difference is not its key turn.
        let is_key = !attempts.iter().any(StoryRun::fell_short);
        scenes.extend(
            scene.map(|it| if is_key { it } else { Scene { steps: vec![None; attempts.len()], ..it } }),
        );
    }
    scenes.extend(labelled(attempts));
    scenes
}

pub(super) fn scene(
    attempts: &[StoryRun],
    [kicker, heading, caveat]: [&str; 3],
    columns: Vec<Column>,
    notes: String,
) -> Scene {
    let (steps, panels): (Vec<_>, Vec<_>) = columns.into_iter().map(Option::unzip).unzip();
    let panels = Vec::from_iter(panels.into_iter().flatten());
    let slide = Slide {
        kicker: kicker.into(),
        heading: heading.into(),
        body: if panels.is_empty() { SlideBody::Words } else { SlideBody::Quotes { panels } },
        small_print: sentences([Some(caveat.into()), scripted(attempts)]),
        notes,
        ..Slide::default()
    };
    Scene { slide, steps: steps.into_iter().map(Option::flatten).collect(), causes_of: Vec::new() }
}

fn parting(attempts: &[StoryRun], diff: &Diff) -> Option<Scene> {
    let turns = [diff.first_difference.a, diff.first_difference.b];
    let paths = turns.map(|turn| Some(StepPath::default().child(turn? as usize - 1)));
    let columns =
        Vec::from_iter(attempts.iter().zip(paths).map(|(attempt, path)| step_column(attempt, path?)));
    let heading = match turns {
        [None, None] => return None,
        [Some(a), Some(b)] if a == b => format!("Their kinds of work first differ on turn {a}."),
        [Some(_), Some(_)] => "This is where their kinds of work first differ.".to_owned(),
        [a, _] => {
            format!("{} goes on after the other has ended.", attempts[usize::from(a.is_none())].subject())
        }
    };
    let caveat = if attempts[0].card.verdict == attempts[1].card.verdict { "" } else { NOT_A_CAUSE };
    Some(scene(attempts, ["Where they part", &heading, caveat], columns, diff.summary.clone()))
}

/// With nothing amiss, the point of a run is where its answer came from.
fn discovery(attempts: &[StoryRun]) -> Option<Scene> {
    let shown = |attempt: &StoryRun| {
        let found = early_answer(attempt).filter(|_| attempt.is_right())?;
        let remark = format!("It {} {}.", found.how, attempt.when(&found.step));
        column(attempt, Some(found.step), vec![found.quote], remark)
    };
    let columns = Vec::from_iter(attempts.iter().map(shown));
    let words = ["A closer look", "The right answer turns up here.", ""];
    columns
        .iter()
        .any(Option::is_some)
        .then(|| scene(attempts, words, columns, "Text copied from the context does not count.".into()))
}
