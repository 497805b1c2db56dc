//! The slides that show where it went wrong, or where two runs part.

use fathom_analysis::diff::Diff;
use fathom_trace::StepPath;
use fathom_trace::text::counted;

use super::column::{Column, column, counterpart, step_column};
use super::early_answer::early_answer;
use super::judged::{labelled, pinned};
use super::story_run::{StoryRun, scripted};
use super::trouble::{Trouble, troubles};
use super::words::sentences;
use crate::{Quote, Slide, SlideBody};

const NOT_A_CAUSE: &str = "The log shows what happened, not that this decided the result.";

pub(super) struct Scene {
    pub slide: Slide,
    /// For each run, the step that it shows.
    pub steps: Vec<Option<StepPath>>,
    /// Whose trouble it tells of, and its detector.
    pub about: Option<(usize, &'static str)>,
}

/// The weightiest first.
pub(super) fn scenes(attempts: &[StoryRun], diff: Option<&Diff>) -> Vec<Scene> {
    let mut scenes = Vec::from_iter(pinned(attempts, diff));
    let all = Vec::from_iter(attempts.iter().map(troubles));
    let faulty = Vec::from_iter((0..attempts.len()).filter(|side| !attempts[*side].is_right()));
    if let [side] = faulty[..] {
        let twin = |it: &Trouble| all.get(1 - side)?.iter().find(|other| other.detector == it.detector);
        // What the run that got it right did as much of does not set the two apart.
        let telling =
            all[side].iter().filter(|it| twin(it).is_none_or(|twin| it.turns == 0 || twin.turns < it.turns));
        scenes.extend(telling.take(2 - scenes.len()).map(|it| contrast(attempts, side, it, twin(it))));
    } else {
        let firsts = Vec::from_iter(faulty.iter().filter_map(|side| Some((*side, all[*side].first()?))));
        let is_shared = |a: &(usize, &Trouble), b: &(usize, &Trouble)| {
            a.1.claim == b.1.claim && a.1.claim.starts_with(' ')
        };
        scenes.extend(firsts.chunk_by(is_shared).map(|told| of_troubles(attempts, told, None)));
    }
    if scenes.is_empty() {
        scenes.extend(diff.and_then(|diff| parting(attempts, diff)).or_else(|| discovery(attempts)));
        scenes.extend(conclusions(attempts));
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
    let slide = Slide {
        kicker: kicker.into(),
        heading: heading.into(),
        body: SlideBody::Quotes { panels: panels.into_iter().flatten().collect() },
        small_print: sentences([Some(caveat.into()), scripted(attempts)]),
        notes,
        ..Slide::default()
    };
    Scene { slide, steps: steps.into_iter().map(Option::flatten).collect(), about: None }
}

/// A trouble beside what the run that got it right did, which may have had its `twin`.
fn contrast(attempts: &[StoryRun], side: usize, trouble: &Trouble, twin: Option<&Trouble>) -> Scene {
    let mut beside = attempts.get(1 - side).and_then(|other| counterpart(other, trouble.detector));
    if let Some(((_, panel), twin)) = beside.as_mut().zip(twin) {
        panel.remark += &match twin.turns {
            0 => " It too shows this trouble, elsewhere.".to_owned(),
            turns => format!(" It too had this trouble, for {}.", counted(turns, "turn")),
        };
    }
    of_troubles(attempts, &[(side, trouble)], beside)
}

/// One run's trouble, or the same one in both.
fn of_troubles(attempts: &[StoryRun], told: &[(usize, &Trouble)], beside: Column) -> Scene {
    let ((side, first), kicker) =
        (told[0], if beside.is_some() { "Where they differ" } else { "A closer look" });
    let (mut columns, mut notes) = (vec![beside; attempts.len()], Vec::new());
    for (side, it) in told {
        let attempt = &attempts[*side];
        columns[*side] = column(attempt, it.step.clone(), it.quotes.clone(), it.remark.clone());
        notes.push(it.step.as_ref().map(|step| format!("See step {step} of run {}.", attempt.summary.id)));
        let flag = attempt.flags.iter().find(|flag| flag.detector == it.detector);
        notes.push(flag.map(|flag| format!("Flagged {}: {}", flag.detector, flag.evidence)));
    }
    let who = if told.len() > 1 { "Each attempt".to_owned() } else { attempts[side].subject() };
    let check = first.is_suggestion.then(|| "An automatic check pointed this out.".to_owned());
    let caveat = sentences([check, attempts[side].is_logged().then(|| NOT_A_CAUSE.into())]);
    let scene =
        scene(attempts, [kicker, &format!("{who}{}.", first.claim), &caveat], columns, sentences(notes));
    Scene { about: Some((side, first.detector)), ..scene }
}

/// Where no trouble shows and an answer is still wrong, the model's own last words are all there is to go on.
fn conclusions(attempts: &[StoryRun]) -> Option<Scene> {
    let heading = match attempts {
        _ if !attempts.iter().any(|it| it.fell_short() && it.is_logged() && it.run.answer.is_some()) => {
            return None;
        }
        [a, b] if a.run.answer != b.run.answer && b.run.answer.is_some() && a.run.answer.is_some() => {
            "They come to different answers."
        }
        _ => "This is how the work ends.",
    };
    let shown = |attempt: &StoryRun| {
        attempt.last_words().and_then(|(step, quote)| column(attempt, Some(step), vec![quote], String::new()))
    };
    let columns = Vec::from_iter(attempts.iter().map(shown));
    // Code without a comment gives no reasons.
    let has_words = |it: &Quote| !it.is_code || it.segments.iter().any(|part| part.text.contains('#'));
    columns.iter().flatten().find(|(_, panel)| panel.quotes.iter().any(has_words))?;
    let notes = "No trouble that a draft can name was found, so read the steps.".into();
    Some(scene(attempts, ["In the model’s own words", heading, ""], columns, notes))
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
