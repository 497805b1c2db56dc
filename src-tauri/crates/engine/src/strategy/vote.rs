//! Samples several answers, and takes the one that most agree on.

use fathom_trace::text::{counted, one_line};
use fathom_trace::thinking::after_thoughts;
use fathom_trace::{Confidence, ConfidenceBasis, Ending};

use super::stage::{Stage, Steps, about_the_sample};
use super::{Ended, reply};
use crate::RunEnd;

const TALLIED_CHARS: usize = 200;

pub struct Tally {
    /// Most votes first, and among equals the one that was sampled first. Never empty.
    pub groups: Vec<Group>,
    /// Of all samples, those with no answer included.
    pub share: f64,
}

pub struct Group {
    key: String,
    pub answer: String,
    /// The first reply that gave it.
    pub reply: String,
    pub votes: usize,
}

pub fn run(steps: &mut Steps) -> Ended {
    let job = steps.runner.job;
    decide(
        steps,
        "The same question is asked several times, and equal answers are counted together.",
        about_the_sample(job, &[reply::HOW_TO_ANSWER]),
    )
}

/// A vote that ends the run.
pub fn decide(steps: &mut Steps, purpose: &str, prompt: String) -> Ended {
    let runner = steps.runner;
    let caption = format!("Votes among {}", counted(runner.job.options.votes as usize, "answer"));
    steps.stage(&caption, purpose.to_owned(), |stage| {
        let mut tally = hold(stage, prompt, |answer| runner.resources.normaliser.answer(answer))?;
        Err(RunEnd::answered(Ending::Answered, tally.groups.swap_remove(0).answer))
    })
}

/// Sets the stage's report and confidence.
pub fn hold(stage: &mut Stage, prompt: String, key_of: impl Fn(&str) -> String) -> Result<Tally, RunEnd> {
    let asked = stage.runner.job.options.votes.max(1) as usize;
    let replies = stage.ask(0, vec![prompt; asked])?;
    let (mut groups, mut empty, mut unlabelled) = (Vec::<Group>::new(), 0, 0);
    for reply in replies.iter().flatten() {
        let Some(answer) = reply::answer(reply) else {
            empty += 1;
            continue;
        };
        unlabelled += usize::from(!reply::has_answer_line(reply));
        let key = key_of(answer);
        match groups.iter_mut().find(|group| group.key == key) {
            Some(group) => group.votes += 1,
            None => groups.push(Group {
                key,
                answer: answer.to_owned(),
                reply: after_thoughts(reply).to_owned(),
                votes: 1,
            }),
        }
    }
    groups.sort_by_key(|group| std::cmp::Reverse(group.votes));
    let most = groups
        .first()
        .ok_or_else(|| RunEnd::stopped(Ending::Error, "No sample of a vote held an answer."))?
        .votes;
    let tied = groups.iter().filter(|group| group.votes == most).count();
    let notes = [
        (tied > 1, format!("{tied} answers tie, and the one that was sampled first leads.")),
        (empty > 0, format!("{} held no answer.", counted(empty, "sample"))),
        (unlabelled > 0, format!("{} had no answer line, and counted whole.", counted(unlabelled, "sample"))),
    ];
    notes.iter().filter(|(holds, _)| *holds).for_each(|(_, note)| stage.step.add_note(note));
    let line =
        |group: &Group| format!("{} of {asked}: {}", group.votes, one_line(&group.answer, TALLIED_CHARS));
    stage.report = Vec::from_iter(groups.iter().map(line)).join("\n");
    let share = most as f64 / asked as f64;
    stage.step.confidence = Some(Confidence { value: share, basis: ConfidenceBasis::Voted });
    Ok(Tally { groups, share })
}
