//! `outage-scored-wrong` and `forced-answers`: scores that tell of the harness more than of the model.

use fathom_trace::text::counted;
use fathom_trace::{Ending, Loss, Trial};

use super::{Finding, Survey, WRONG_NUMBER};
use crate::experiment::{Trials, independent, mean};
use crate::words::percent;

fn count(trials: &Trials, holds: impl Fn(&Trial) -> bool) -> usize {
    trials.iter().filter(|trial| holds(trial)).count()
}

pub(super) fn outages(evidence: &Survey) -> Vec<Finding> {
    let is_hit =
        |trial: &Trial| trial.lost == Some(Loss::Outage) && trial.score.is_some_and(|score| score < 1.0);
    let of_condition = |(at, trials): (&usize, &Vec<&Trial>)| {
        let hit = Some(count(trials, is_hit)).filter(|hit| *hit > 0)?;
        let title = format!(
            "{} scored as wrong",
            counted(hit, "provider failure") + if hit == 1 { " is" } else { " are" }
        );
        // By sample, as the condition's own score is.
        let rest = mean(independent(trials, |trial| trial.score.filter(|_| !is_hit(trial))));
        let all = mean(independent(trials, |trial| trial.score));
        let effect = rest.zip(all).filter(|(rest, all)| percent(*rest) != percent(*all));
        let effect = effect.map_or(String::new(), |(rest, all)| {
            format!(" Without them it scores {}, not {}.", percent(rest), percent(all))
        });
        let detail = format!(
            "In {}, {hit} of {} runs got an error in place of a reply.{effect}",
            evidence.title(*at),
            trials.len()
        );
        let weight = WRONG_NUMBER * (rest.unwrap_or(1.0) - all.unwrap_or(0.0));
        Some(evidence.finding(
            ["outage-scored-wrong", &title, &detail],
            weight,
            &[*at],
            "is:outage score:<1",
            is_hit,
        ))
    };
    evidence.conditions.iter().filter_map(of_condition).collect()
}

/// One forced answer in ten is enough to move a score.
pub(super) fn forced(evidence: &Survey) -> Vec<Finding> {
    let is_forced = |trial: &Trial| trial.ending == Ending::Forced;
    let share = |trials: &Trials| (count(trials, is_forced), with_known_ending(trials).count());
    let is_telling = |(forced, known): (usize, usize)| forced >= 2 && forced * 10 >= known;
    if !evidence.conditions.values().any(|trials| is_telling(share(trials))) {
        return Vec::new();
    }
    let hit = evidence.conditions.iter().filter(|(_, trials)| count(trials, is_forced) > 0);
    let hit: Vec<_> = hit.map(|(at, _)| *at).collect();
    let known = Vec::from_iter(hit.iter().flat_map(|at| with_known_ending(&evidence.conditions[at])));
    let total = count(&known, is_forced);
    let title = format!("{} were forced at the step cap", counted(total, "answer"));
    let mut detail =
        format!("Of the runs whose ending is known, {} were made to answer.", evidence.shares(&hit, share));
    let scores = [Ending::Forced, Ending::Answered]
        .map(|wanted| mean(known.iter().filter(|it| it.ending == wanted).filter_map(|it| it.score)));
    let mut weight = 0.0;
    if let [Some(own), Some(rest)] = scores {
        detail += &format!(
            " They score {}, and those that answered by themselves {}.",
            percent(own),
            percent(rest)
        );
        let runs: usize = hit.iter().map(|at| evidence.conditions[at].len()).sum();
        weight = (rest - own).abs() * total as f64 / runs as f64;
    }
    let stopped = count(&known, |trial| trial.ending == Ending::Budget);
    if stopped > 0 {
        detail += &format!(" Neither figure holds the {} that a limit stopped.", counted(stopped, "run"));
    }
    vec![evidence.finding(["forced-answers", &title, &detail], weight, &hit, "ending:forced", is_forced)]
}

/// Where logs show the endings, a row whose log is missing may have been forced too.
fn with_known_ending<'a>(trials: &Trials<'a>) -> impl Iterator<Item = &'a Trial> {
    let rows_tell = trials.iter().any(|trial| !trial.has_steps && trial.ending == Ending::Forced);
    trials.iter().copied().filter(move |trial| trial.has_steps || rows_tell)
}
