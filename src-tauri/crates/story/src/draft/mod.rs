//! First drafts. Their words claim only what a log shows, and need no knowledge of code.

mod actor;
mod column;
mod course;
mod deed;
mod endings;
mod evidence;
mod finding;
mod found;
mod gallery;
mod helpers;
mod judged;
mod material;
mod question;
mod quote;
mod replay;
mod step;
mod tally;
mod trouble;
mod words;

use fathom_analysis::diff::Diff;
use fathom_trace::PairBasis;
use fathom_trace::text::one_line;

use crate::Story;
use actor::Actor;
pub use finding::of_finding;
pub use gallery::{MOST_CARDS, gallery};
pub use material::{FindingMaterial, Material, PairMaterial, Peers, Share, Suggestion};
pub use replay::replay;
pub use step::{of_selection, of_step};

pub fn of_run(run: &Material) -> Story {
    tell(&[Actor::alone(run)], None)
}

pub fn of_pair(runs: [&Material; 2], pair: &PairMaterial) -> Story {
    tell(&Actor::both(runs, &pair.diff), Some(pair))
}

fn tell(cast: &[Actor], pair: Option<&PairMaterial>) -> Story {
    let diff: Option<&Diff> = pair.map(|pair| &pair.diff);
    let scenes = evidence::scenes(cast, diff);
    let opening = question::slide(cast, pair);
    let title = title(cast, pair.and_then(|pair| pair.basis));
    let mut slides = vec![opening];
    slides.extend(course::slide(cast, &scenes, diff));
    slides.extend(scenes.iter().map(|scene| scene.slide.clone()));
    slides.extend(helpers::slide(cast));
    slides.push(endings::slide(cast));
    slides.extend(tally::slide(cast, pair, &scenes));
    slides.extend(replay::slide(cast).filter(|_| cast.iter().all(replay::is_worth_playing)));
    Story { title, slides, ..Story::default() }
}

fn title(cast: &[Actor], basis: Option<PairBasis>) -> String {
    let run = &cast[0].summary;
    let subject = match (&run.sample, &run.question) {
        _ if cast.len() > 1 && basis.is_none() => "Two attempts".to_owned(),
        (Some(sample), _) => format!("Question {}", one_line(sample, 40)),
        (None, Some(question)) => format!("“{}”", one_line(question, 70)),
        (None, None) => "One question".to_owned(),
    };
    let outcome = |actor: &Actor| match &actor.tag {
        Some(tag) => format!("{} with {tag}", actor.outcome()),
        None => actor.outcome().to_owned(),
    };
    match cast.iter().any(|actor| actor.summary.score.is_some()) {
        true => format!("{subject}: {}", Vec::from_iter(cast.iter().map(outcome)).join(", ")),
        false => subject,
    }
}
