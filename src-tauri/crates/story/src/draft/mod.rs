//! First drafts. Their words claim only what a log shows, and need no knowledge of code.

mod column;
mod early_answer;
mod endings;
mod evidence;
mod experiment;
mod failures;
mod finding;
mod gallery;
mod helpers;
mod input;
mod judged;
mod lay_caption;
mod lay_cause;
mod question;
mod quote;
mod reading;
mod replay;
mod step;
mod story_run;
mod tally;
mod turn_by_turn;
mod why;
mod words;

use fathom_analysis::diff::Diff;
use fathom_trace::PairBasis;
use fathom_trace::text::one_line;

use crate::Story;
pub use experiment::of_experiment;
pub use finding::of_finding;
pub use gallery::{MOST_CARDS, gallery};
pub use input::{
    Cause, CauseCount, ExperimentInput, FailuresInput, FindingInput, PairInput, Peers, RunInput, Share,
};
pub use replay::replay;
pub use step::{of_selection, of_step};
use story_run::StoryRun;

pub fn of_run(run: &RunInput) -> Story {
    tell(&[StoryRun::alone(run)], None)
}

pub fn of_pair(runs: [&RunInput; 2], pair: &PairInput) -> Story {
    tell(&StoryRun::both(runs, &pair.diff), Some(pair))
}

fn tell(attempts: &[StoryRun], pair: Option<&PairInput>) -> Story {
    let diff: Option<&Diff> = pair.map(|pair| &pair.diff);
    let scenes = evidence::scenes(attempts, diff);
    let opening = question::slide(attempts, pair);
    let title = title(attempts, pair.and_then(|pair| pair.basis));
    let mut slides = vec![opening];
    slides.extend(turn_by_turn::slide(attempts, &scenes, diff));
    slides.extend(scenes.iter().map(|scene| scene.slide.clone()));
    slides.extend(reading::slide(attempts));
    slides.extend(helpers::slide(attempts));
    slides.push(endings::slide(attempts));
    slides.extend(tally::slide(attempts, pair));
    slides.extend(replay::slide(attempts).filter(|_| attempts.iter().all(replay::is_worth_playing)));
    Story { title, slides, ..Story::default() }
}

fn title(attempts: &[StoryRun], basis: Option<PairBasis>) -> String {
    let run = &attempts[0].summary;
    let subject = match (&run.sample, &run.question) {
        _ if attempts.len() > 1 && basis.is_none() => "Two attempts".to_owned(),
        (Some(sample), _) => format!("Question {}", one_line(sample, 40)),
        (None, Some(question)) => format!("“{}”", one_line(question, 70)),
        (None, None) => "One question".to_owned(),
    };
    let outcome = |attempt: &StoryRun| match &attempt.tag {
        Some(tag) => format!("{} with {tag}", attempt.outcome()),
        None => attempt.outcome().to_owned(),
    };
    match attempts.iter().any(|attempt| attempt.summary.score.is_some()) {
        true => format!("{subject}: {}", Vec::from_iter(attempts.iter().map(outcome)).join(", ")),
        false => subject,
    }
}
