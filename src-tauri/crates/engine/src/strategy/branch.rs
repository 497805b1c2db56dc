//! Splits the problem into subgoals, votes on each, checks the doubtful ones, then assembles and votes once more.

use fathom_trace::text::{counted, one_line};
use fathom_trace::thinking::after_thoughts;

use super::stage::{Steps, about_the_sample};
use super::subgoals::{self, COUNT, HOW_TO_SPLIT, Subgoal};
use super::vote::{self, Group};
use super::{Ended, reply};
use crate::RunEnd;

const AGREED: f64 = 0.8;
pub const CANDIDATES: usize = 3;
pub const CHECKS: usize = 2;
/// A finding goes into every later prompt.
const FINDING_CHARS: usize = 500;
const HOW_TO_CHECK: &str =
    "Check that answer against the text. End with one line: `Verdict: correct` or `Verdict: wrong`.";

pub fn run(steps: &mut Steps) -> Ended {
    let (runner, job) = (steps.runner, steps.runner.job);
    let mut findings = Vec::new();
    for subgoal in split(steps)? {
        let finding = settle(steps, &subgoal, &listed(&findings))?;
        findings.push(format!("- {}\n  {finding}", subgoal.goal));
    }
    let known = listed(&findings);
    let assembling =
        about_the_sample(job, &[&known, "Put together a solution to the question.", reply::HOW_TO_ANSWER]);
    let draft = steps
        .turn("Assembles a solution", assembling, |step| Ok(after_thoughts(&step.response).to_owned()))?;
    runner.update(|status| status.has_answer = !draft.is_empty());
    let draft = format!("A draft solution, which may be wrong:\n{draft}");
    let deciding = about_the_sample(
        job,
        &[&known, &draft, "Give your own answer to the question.", reply::HOW_TO_ANSWER],
    );
    vote::decide(
        steps,
        "With the findings and the draft in view, the question itself is put to a vote.",
        deciding,
    )
}

fn listed(findings: &[String]) -> String {
    if findings.is_empty() { String::new() } else { format!("Found so far:\n{}", findings.join("\n")) }
}

/// The model has two tries. After those, it goes on with whatever subgoals it gave.
fn split(steps: &mut Steps) -> Result<Vec<Subgoal>, RunEnd> {
    let job = steps.runner.job;
    let mut attempt = |caption, complaint: &str, is_last: bool| {
        steps.turn(caption, about_the_sample(job, &[HOW_TO_SPLIT, complaint]), |step| {
            let mut plan = subgoals::read(&step.response);
            let given = counted(plan.len(), "subgoal");
            if plan.len() < *COUNT.start() {
                let sequel = if is_last { "The run goes on all the same" } else { "It is asked again" };
                step.add_note(&format!("The reply holds {given} in the form asked for. {sequel}."));
                if !is_last {
                    return Ok(None);
                }
            } else if plan.len() > *COUNT.end() {
                step.add_note(&format!("The reply holds {given}, and the first {} are kept.", COUNT.end()));
                plan.truncate(*COUNT.end());
            }
            let (plan, forced) = subgoals::in_order(plan);
            for number in forced {
                step.add_note(&format!(
                    "Subgoal {number} is part of a cycle, so it goes ahead of what it needs."
                ));
            }
            Ok(Some(plan))
        })
    };
    match attempt("Splits the problem", "", false)? {
        Some(plan) => Ok(plan),
        None => {
            let complaint =
                "Your last reply was not such a list of 3 to 6 subgoals. Reply with the list alone.";
            Ok(attempt("Splits the problem again", complaint, true)?.unwrap_or_default())
        }
    }
}

/// What later prompts are told of the subgoal.
fn settle(steps: &mut Steps, subgoal: &Subgoal, known: &str) -> Result<String, RunEnd> {
    let (runner, Subgoal { number, goal, needs }) = (steps.runner, subgoal);
    let asking = format!("For now, answer only this part of it: {goal}");
    let prompt = about_the_sample(runner.job, &[known, &asking, reply::HOW_TO_ANSWER]);
    let needs = Vec::from_iter(needs.iter().map(usize::to_string)).join(", ");
    let purpose = format!(
        "Subgoal {number}{}: {goal}",
        if needs.is_empty() { needs } else { format!(", which needs {needs}") }
    );
    let mut tally =
        steps.stage(&format!("Votes on subgoal {number}: {}", one_line(goal, 80)), purpose, |stage| {
            vote::hold(stage, prompt, |answer| runner.resources.normaliser.finding(answer))
        })?;
    tally.groups.truncate(CANDIDATES);
    tally.groups.iter_mut().for_each(|group| group.answer = one_line(&group.answer, FINDING_CHARS));
    if tally.share >= AGREED {
        return Ok(format!("Answer: {}", tally.groups[0].answer));
    }
    verify(steps, subgoal, known, &tally.groups)
}

/// The candidate that passes most checks wins, and among equals the one with most votes.
fn verify(steps: &mut Steps, subgoal: &Subgoal, known: &str, candidates: &[Group]) -> Result<String, RunEnd> {
    let job = steps.runner.job;
    let checking = |candidate: &Group| {
        let claim = format!(
            "One part of it is: {}\nA proposed answer to that part: {}",
            subgoal.goal, candidate.answer
        );
        vec![about_the_sample(job, &[known, &claim, HOW_TO_CHECK]); CHECKS]
    };
    let caption = format!("Verifies {} to subgoal {}", counted(candidates.len(), "answer"), subgoal.number);
    let purpose = format!("Agreement was below {AGREED}, so each leading answer is checked twice.");
    steps.stage(&caption, purpose, |stage| {
        let replies = stage.ask(0, candidates.iter().flat_map(checking).collect())?;
        let verdicts: Vec<_> = replies.iter().map(|said| reply::verdict(said.as_deref()?)).collect();
        let count = |at: usize, verdict| {
            verdicts[at * CHECKS..][..CHECKS].iter().filter(|it| **it == Some(verdict)).count()
        };
        let best = (0..candidates.len())
            .rev()
            .max_by_key(|at| (count(*at, true), CHECKS - count(*at, false)))
            .unwrap_or(0);
        let unclear = replies
            .iter()
            .zip(&verdicts)
            .filter(|(said, verdict)| said.is_some() && verdict.is_none())
            .count();
        if unclear > 0 {
            stage.step.add_note(&format!("{} gave no verdict.", counted(unclear, "check")));
        }
        let doubt = if count(best, true) == 0 { " (no check confirmed it)" } else { "" };
        let mut finding = format!("Answer{doubt}: {}", candidates[best].answer);
        let mut lines = Vec::new();
        for (at, Group { answer, .. }) in candidates.iter().enumerate() {
            let is_dead_end = at != best && count(at, false) > 0;
            if is_dead_end {
                finding += &format!("\n  Dead end, which a check found wrong: {answer}");
            }
            let fate = if at == best {
                "Chosen"
            } else if is_dead_end {
                "Dead end"
            } else {
                "Passed over"
            };
            lines.push(format!("{fate} ({} correct, {} wrong): {answer}", count(at, true), count(at, false)));
        }
        stage.report = lines.join("\n");
        Ok(finding)
    })
}
