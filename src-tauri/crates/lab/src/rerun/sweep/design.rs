//! Checks that a controlled sweep or a bisection can show anything, and gives its conditions.

use std::collections::BTreeSet;

use fathom_analysis::words;
use fathom_study::{Error, LoadedRun, Result};
use fathom_trace::settings;
use serde::{Deserialize, Serialize};

use super::control::{self, Change};
use super::slots::{self, Condition};
use crate::rerun::{Prepared, fork};
use crate::{Design, Lab, SweepPlan, SweepSource};

const NOTHING_TO_TEST: &str = "Nothing is changed, so there is nothing to test against a control. \
    Edit a step, fork, or change a setting. Both sides use the same model.";

/// What a bisection's forks have in common. It has no steps for any other sweep.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Forks {
    /// How many steps they can start from.
    pub steps: u32,
    /// The names of the settings in which they differ from the original.
    pub differences: Vec<String>,
}

impl Lab {
    /// `changed`, and the control that the plan asks for.
    pub(super) fn with_control(
        &self,
        plan: &SweepPlan,
        originals: &[String],
        changed: Vec<Condition>,
    ) -> Result<Vec<Condition>> {
        if plan.design != Design::Controlled {
            return Ok(changed);
        }
        let mut refusal = Error::bad_input(NOTHING_TO_TEST);
        for id in originals {
            match self.control_for(plan, &self.original(id)?, &changed) {
                Ok(control) => return Ok([changed, vec![control]].concat()),
                Err(error) => refusal = error,
            }
        }
        Err(refusal)
    }

    fn control_for(
        &self,
        plan: &SweepPlan,
        original: &LoadedRun,
        changed: &[Condition],
    ) -> Result<Condition> {
        let prepared = |condition| self.prepare(original, &slots::request(plan, original, condition, None));
        let behaviour = |it: Prepared| (it.job.strategy, it.job.limits, it.job.settings);
        let arms = changed.iter().map(|it| prepared(*it)).collect::<Result<Vec<_>>>()?;
        arms.iter().try_for_each(check_scored)?;
        let arms = Vec::from_iter(arms.into_iter().map(behaviour));
        for change in Change::IN_ORDER.into_iter().filter(|it| changed.len() == 1 || *it == Change::Settings)
        {
            let base = if change == Change::Settings { Condition::default() } else { changed[0] };
            let control = base.without(change);
            let made = prepared(control)?;
            check_scored(&made)?;
            let made = behaviour(made);
            if arms.iter().any(|arm| *arm != made) {
                return Ok(control);
            }
        }
        Err(Error::bad_input(NOTHING_TO_TEST))
    }

    pub(super) fn forks_to_bisect(&self, plan: &SweepPlan) -> Result<Forks> {
        let SweepSource::Run { run } = &plan.from else {
            return Err(Error::bad_input("A bisection is of one run."));
        };
        let (original, conditions) = (self.original(run)?, slots::conditions(plan)?);
        let first = slots::request(plan, &original, conditions[0].forked_at(1), None);
        let prepared = self.prepare(&original, &first)?;
        let steps = fork::last_step(&original)
            .min(original.run.steps.len() as u32)
            .min(prepared.job.limits.steps + 1);
        let unchanged = self.prepare(&original, &control::without(Change::Settings, first, &original))?.job;
        let (job, differs) =
            (&prepared.job, |name: &str| prepared.job.settings.get(name) != unchanged.settings.get(name));
        let names =
            BTreeSet::from_iter(job.settings.keys().chain(unchanged.settings.keys()).map(String::as_str));
        let names = names.into_iter().filter(|name| differs(name) && !settings::BOOKKEEPING.contains(name));
        let others = [
            (settings::MODEL, job.settings.contains_key(settings::SUBSTITUTE_FOR)),
            (settings::DEPTH, job.limits.depth != unchanged.limits.depth),
            (settings::MAX_STEPS, job.limits.steps != unchanged.limits.steps),
        ];
        let others = others.into_iter().filter(|(_, differs)| *differs).map(|(name, _)| name);
        let differences = others.chain(names).map(words::setting).collect();
        let objection = match original.summary.score {
            _ if plan.changes.fork.is_some() => {
                "A bisection chooses its own steps to fork from, and edits none."
            }
            _ if differs(settings::QUESTION) || differs(settings::CONTEXT) => {
                "A bisection keeps the run's question and context."
            }
            _ if conditions.len() > 1 => "A bisection has one depth and one strategy.",
            Some(score) if score >= 1.0 && plan.changes.expected.is_none() => {
                "This run is right, so no step made it fail."
            }
            _ if steps < 2 => "This run has only one step to fork from, so there are no steps to tell apart.",
            _ => return check_scored(&prepared).map(|()| Forks { steps, differences }),
        };
        Err(Error::bad_input(objection))
    }
}

fn check_scored(prepared: &Prepared) -> Result<()> {
    let message = "The expected answer is unknown, so no run could be counted as right. Give it, or import the dataset.";
    prepared.job.expected.as_ref().map(drop).ok_or_else(|| Error::bad_input(message))
}
