//! Improves a solution until it is confident, stops changing, or has had its rounds.

use fathom_trace::thinking::after_thoughts;
use fathom_trace::{Confidence, ConfidenceBasis, Ending};

use super::stage::{Steps, about_the_sample};
use super::{Ended, reply, vote};
use crate::RunEnd;
use crate::log::Iteration;
use crate::runner::Runner;

const CONFIDENT: f64 = 0.9;
const IMPROVE: &str =
    "Check that solution against the text, and write a better one. Keep its answer if it is right.";
const SAY_HOW_SURE: &str = "After that line, add one of the form `Confidence: <a number from 0 to 1>`.";

#[derive(Clone)]
struct Solution {
    text: String,
    answer: String,
}

pub fn run(steps: &mut Steps) -> Ended {
    let (runner, job) = (steps.runner, steps.runner.job);
    let (mut best, mut round) = (None::<Solution>, 0);
    loop {
        round += 1;
        let so_far = best
            .as_ref()
            .map(|best| format!("A solution so far:\n{}\n\n{IMPROVE}", best.text))
            .unwrap_or_default();
        let caption = if best.is_none() { "Writes a solution" } else { "Improves the solution" };
        let is_last = round >= job.options.rounds;
        best = match job.options.confidence_by {
            ConfidenceBasis::SelfReported => {
                let prompt = about_the_sample(job, &[&so_far, reply::HOW_TO_ANSWER, SAY_HOW_SURE]);
                steps.turn(caption, prompt, |step| {
                    let basis = ConfidenceBasis::SelfReported;
                    step.confidence =
                        reply::confidence(&step.response).map(|value| Confidence { value, basis });
                    let text = after_thoughts(&step.response).to_owned();
                    let new = reply::answer(&text).map(str::to_owned).map(|answer| Solution { text, answer });
                    weigh(runner, step, best, new, is_last)
                })?
            }
            ConfidenceBasis::Voted => {
                let prompt = about_the_sample(job, &[&so_far, reply::HOW_TO_ANSWER]);
                let purpose = format!(
                    "Round {round}: several solutions are sampled, and their agreement is the confidence."
                );
                steps.stage(&format!("{caption}, by a vote"), purpose, |stage| {
                    let mut tally =
                        vote::hold(stage, prompt, |answer| runner.resources.normaliser.answer(answer))?;
                    let winner = tally.groups.swap_remove(0);
                    let new = Solution { text: winner.reply, answer: winner.answer };
                    weigh(runner, &mut stage.step, best, Some(new), is_last)
                })?
            }
        };
    }
}

/// The solution to go on with, or the run's ending.
fn weigh(
    runner: &Runner,
    step: &mut Iteration,
    before: Option<Solution>,
    new: Option<Solution>,
    is_last: bool,
) -> Result<Option<Solution>, RunEnd> {
    let key = |solution: &Solution| runner.resources.normaliser.answer(&solution.answer);
    let is_confident =
        new.is_some() && step.confidence.is_some_and(|confidence| confidence.value >= CONFIDENT);
    let is_unchanged = before.as_ref().zip(new.as_ref()).is_some_and(|(before, new)| key(before) == key(new));
    if new.is_none() {
        step.add_note("The reply holds no solution.");
    } else if step.confidence.is_none() {
        step.add_note("The reply states no confidence from 0 to 1.");
    }
    let best = new.or(before);
    runner.update(|status| status.has_answer = best.is_some());
    let (ending, why) = match () {
        () if is_confident => {
            (Ending::Answered, format!("It stops, with a confidence of {CONFIDENT} or more."))
        }
        () if is_unchanged => (Ending::Answered, "It stops, as the answer did not change.".to_owned()),
        () if is_last => (Ending::Forced, "It stops at the last round, short of confidence.".to_owned()),
        () => return Ok(best),
    };
    step.add_note(&why);
    Err(best.map_or_else(
        || RunEnd::stopped(Ending::Error, "No round gave a solution."),
        |best| RunEnd::answered(ending, best.answer),
    ))
}
