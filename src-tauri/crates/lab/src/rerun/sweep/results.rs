//! What a controlled sweep or a bisection has shown so far, in numbers and in words.

use std::collections::BTreeMap;

use fathom_analysis::experiment::ALPHA;
use fathom_analysis::stats::{self, ChangePoint, Successes};
use fathom_analysis::words::{listed, p_value};
use fathom_trace::StepPath;
use fathom_trace::text::counted;

use super::control::Change;
use super::design::Forks;
use super::slots::{Condition, Slot};
use crate::{Bisection, Effect, ScoredRun, ScoredRuns, StepChance, SweepPlan};

/// A gap in the share of right forks that is worth more forks.
const GAP_IN_SIGHT: f64 = 0.2;

const FEWEST_TO_JUDGE: u32 = 12;

/// A slot, with its run and that run's score.
pub struct Made {
    pub slot: Slot,
    pub run: Option<String>,
    pub score: Option<f64>,
}

fn successes<'a>(made: impl IntoIterator<Item = &'a Made>) -> Successes {
    made.into_iter().filter_map(|it| it.score).map(Successes::of).sum()
}

fn scored(made: &[&Made]) -> ScoredRuns {
    let Successes { tries, right } = successes(made.iter().copied());
    let run =
        |it: &&Made| Some(ScoredRun { id: it.run.clone()?, is_right: it.score.map(|score| score >= 1.0) });
    let interval = stats::share(right, tries).map(|share| share.interval);
    ScoredRuns { tries, right, interval, runs: made.iter().filter_map(run).collect() }
}

fn caveats(plan: &SweepPlan, made: &[&Made]) -> Vec<String> {
    let unscored = made.iter().filter(|it| it.run.is_some() && it.score.is_none()).count();
    let caveats = [
        (unscored > 0)
            .then(|| format!("Left out, as a budget or an error ended them: {}.", counted(unscored, "run"))),
        plan.demo.then(|| {
            "The demo model plays a script, so its repeats are all alike. A real model's vary.".to_owned()
        }),
    ];
    caveats.into_iter().flatten().collect()
}

pub fn effects(plan: &SweepPlan, made: &[Made]) -> Vec<Effect> {
    let (control, changed): (Vec<_>, Vec<_>) =
        made.iter().partition(|it| it.slot.condition.without.is_some());
    let Some(change) = control.first().and_then(|it| it.slot.condition.without) else { return Vec::new() };
    let mut conditions: Vec<Condition> = Vec::new();
    for condition in changed.iter().map(|it| it.slot.condition) {
        if !conditions.contains(&condition) {
            conditions.push(condition);
        }
    }
    let effect = |condition: &Condition| {
        let step = plan.changes.fork.as_ref().map_or(1, |at| at.step);
        let names = match (change, condition.name().filter(|_| conditions.len() > 1)) {
            (Change::Edit, _) => ["With this edit".to_owned(), "without it".to_owned()],
            (Change::Fork, _) => [format!("From step {step}"), "from the start".to_owned()],
            (Change::Settings, Some(name)) => [format!("With {name}"), "unchanged".to_owned()],
            (Change::Settings, None) => ["With this change".to_owned(), "without it".to_owned()],
        };
        let own = Vec::from_iter(changed.iter().copied().filter(|it| it.slot.condition == *condition));
        effect(plan, names, [&own, &control], conditions.len())
    };
    conditions.iter().map(effect).collect()
}

fn effect(plan: &SweepPlan, [with, without]: [String; 2], sides: [&[&Made]; 2], tests: usize) -> Effect {
    let mut samples: BTreeMap<&str, [Vec<&Made>; 2]> = BTreeMap::new();
    for (side, made) in sides.iter().enumerate() {
        made.iter().for_each(|it| samples.entry(&it.slot.original).or_default()[side].push(it));
    }
    let counts = Vec::from_iter(samples.values().map(|sides| sides.clone().map(successes)));
    let (p, [changed, control]) = (stats::fisher(&counts), sides.map(scored));
    let sentence = match p {
        None => "No result yet: it takes a scored run on each side.".to_owned(),
        Some(p) => format!(
            "{with} {} of {} {} right, {without} {} of {} ({}).{}",
            changed.right,
            changed.tries,
            if changed.right == 1 { "was" } else { "were" },
            control.right,
            control.tries,
            p_value(p),
            if p < ALPHA { "" } else { " That could be chance." },
        ),
    };
    let mut caveats = caveats(plan, &sides.concat());
    caveats.extend((tests > 1).then(|| format!("This is one of {tests} tests against the same control.")));
    let control_name = fathom_analysis::words::capitalised(&without);
    Effect { changed_name: with, control_name, changed, control, p_value: p, sentence, caveats }
}

/// The forks from each of the first `steps` steps.
pub fn by_step(made: &[Made], steps: u32) -> Vec<Successes> {
    (1..=steps)
        .map(|step| successes(made.iter().filter(|it| it.slot.condition.from_step == Some(step))))
        .collect()
}

pub fn bisection(plan: &SweepPlan, made: &[Made], forks: &Forks) -> Option<Bisection> {
    let steps = forks.steps;
    let counts = by_step(made, steps);
    let (found, all) = (ChangePoint::of(&counts)?, successes(made));
    let chance = |step: u32| {
        let forks = Vec::from_iter(made.iter().filter(|it| it.slot.condition.from_step == Some(step)));
        Some(StepChance { step: StepPath::default().child(step as usize - 1), forks: scored(&forks) })
            .filter(|it| it.forks.tries > 0)
    };
    let (sentence, forks_needed) = match made.iter().filter(|it| it.run.is_none()).count() {
        waiting if waiting > 0 && found.decisive().is_none() => {
            (format!("No step is named so far, with {} still to make.", counted(waiting, "fork")), None)
        }
        _ => verdict(&found, &counts),
    };
    let mut caveats = caveats(plan, &Vec::from_iter(made));
    let differences = (!forks.differences.is_empty()).then(|| listed(&forks.differences, " and "));
    caveats.extend(differences.map(|names| format!("The forks differ from the original in {names}.")));
    Some(Bisection {
        run: made.first()?.slot.original.clone(),
        decisive_step: found.decisive().map(|index| StepPath::default().child(index)),
        steps: (1..=steps).filter_map(chance).collect(),
        p_value: (all.tries > 0).then(|| found.p_value()),
        sentence,
        forks_needed,
        caveats,
    })
}

/// The forks from steps up to the one at `index`, and those from later ones.
pub fn around(counts: &[Successes], index: usize) -> [Successes; 2] {
    [&counts[..=index], &counts[index + 1..]].map(|steps| steps.iter().copied().sum())
}

fn verdict(found: &ChangePoint, counts: &[Successes]) -> (String, Option<u32>) {
    let (all, index): (Successes, _) = (counts.iter().copied().sum(), found.likeliest());
    let ([before, after], step) = (around(counts, index), index + 1);
    let rate = |it: Successes| f64::from(it.right) / f64::from(it.tries);
    let gap = format!(
        "{} of {} forks from it or earlier were right, and {} of {} from later steps ({})",
        before.right,
        before.tries,
        after.right,
        after.tries,
        p_value(found.p_value())
    );
    let (needed, (first, last)) = (found.forks_needed().next_multiple_of(5), found.range());
    let (forks, right) = (counted(all.tries as usize, "fork"), all.right);
    match (found.decisive(), found.is_significant()) {
        (Some(_), _) => (format!("Step {step} is decisive: {gap}."), None),
        (None, true) => {
            let (first, last) = (first + 1, last + 1);
            let drop =
                format!("The chance drops at one of steps {first} to {last} ({}).", p_value(found.p_value()));
            (format!("{drop} About {needed} more forks would tell which."), Some(needed))
        }
        _ if all.tries == 0 => ("No fork has a score yet.".to_owned(), None),
        _ if all.tries < FEWEST_TO_JUDGE => {
            let lacking = FEWEST_TO_JUDGE - all.tries;
            (
                format!(
                    "No step is named: {right} of {forks} were right, and it takes at least {lacking} more to see a drop."
                ),
                Some(lacking),
            )
        }
        _ if all.right == 0 => {
            let from = counts.iter().position(|it| it.tries > 0).unwrap_or_default() + 1;
            let advice =
                "A step can be named only if some forks succeed, which may take another model or prompt.";
            (format!("No step is named: none of {forks} was right, even from step {from}. {advice}"), None)
        }
        _ if rate(before) - rate(after) >= GAP_IN_SIGHT => {
            let advice = format!("If that drop is real, about {needed} more forks would show it.");
            (format!("No step is named. The likeliest is step {step}: {gap}. {advice}"), Some(needed))
        }
        _ => {
            let advice =
                "The run may have been unlucky at its very end, and a small drop would take many more forks.";
            (
                format!(
                    "No step is named: {right} of {forks} were right, with no clear drop from early steps to late ones. {advice}"
                ),
                None,
            )
        }
    }
}
