//! The runs that a sweep's plan stands for.

use std::collections::HashMap;
use std::ops::ControlFlow;

use fathom_engine::Strategy;
use fathom_study::{Error, LoadedRun, Result};
use fathom_trace::RunSummary;
use fathom_trace::text::counted;
use serde::{Deserialize, Serialize};

use super::control::{self, Change};
use crate::rerun::inherited::DEPTHS;
use crate::rerun::job::checked;
use crate::{Changes, ForkAt, Lab, ModelChoice, RerunRequest, SweepPlan, SweepSource};

const MOST_SAMPLES: usize = 1000;
pub const MOST_RUNS: usize = 10_000;

/// What is absent is the original's.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    strategy: Option<Strategy>,
    depth: Option<u32>,
    /// For a control: what it leaves out.
    #[serde(default)]
    pub without: Option<Change>,
    /// For a fork of a bisection, once it has begun.
    #[serde(default)]
    pub from_step: Option<u32>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Slot {
    pub original: String,
    pub condition: Condition,
    pub repeat: u32,
}

pub fn conditions(plan: &SweepPlan) -> Result<Vec<Condition>> {
    check(plan)?;
    let mut strategies: Vec<_> = plan.strategies.iter().copied().map(Some).collect();
    if strategies.is_empty() {
        strategies.push(plan.changes.strategy);
    }
    let has_loop = |strategy: &Option<Strategy>| matches!(strategy, None | Some(Strategy::Rlm));
    if !plan.depths.is_empty() && !strategies.iter().any(has_loop) {
        return Err(Error::bad_input("Only the rlm strategy has a depth. Add it, or give no depths."));
    }
    let mut conditions = Vec::new();
    for strategy in strategies {
        let at_depth = |depth: &u32| match depth {
            0 => Condition { strategy: Some(Strategy::Plain), ..Condition::default() },
            _ => Condition { strategy: Some(Strategy::Rlm), depth: Some(*depth), ..Condition::default() },
        };
        let by_depth: Vec<_> = plan.depths.iter().filter(|_| has_loop(&strategy)).map(at_depth).collect();
        for condition in
            if by_depth.is_empty() { vec![Condition { strategy, ..Condition::default() }] } else { by_depth }
        {
            if !conditions.contains(&condition) {
                conditions.push(condition);
            }
        }
    }
    Ok(conditions)
}

fn check(plan: &SweepPlan) -> Result<()> {
    checked("number of repeats", plan.repeats, 1..=MOST_RUNS as u32)?;
    plan.depths.iter().try_for_each(|depth| checked("depth", *depth, DEPTHS).map(drop))?;
    plan.check_totals()?;
    plan.parallel.map(|runs| checked("number of runs at a time", runs, 1..=32)).transpose()?;
    let changes = &plan.changes;
    let others = [&changes.helper, &changes.embedder].into_iter().flatten().flat_map(|other| &other.address);
    if let Some(address) = others.chain([&plan.address]).find(|address| !address.is_storable()) {
        crate::providers::locate(address)?;
        return Err(Error::bad_input(
            "A sweep is stored, so its address may not have a query, which could hold a secret. Only Azure's api-version is allowed.",
        ));
    }
    let is_for_one_sample = plan.context_file.is_some()
        || changes.fork.is_some()
        || changes.question.is_some()
        || changes.expected.is_some();
    if is_for_one_sample && matches!(plan.from, SweepSource::Query { .. }) {
        return Err(Error::bad_input(
            "A context file, a question, an expected answer or a fork belongs to one run. Sweep that run, not a query.",
        ));
    }
    Ok(())
}

impl Lab {
    /// The runs to start from, each to be re-run under so many conditions.
    pub(super) fn originals(&self, plan: &SweepPlan, conditions: usize) -> Result<Vec<String>> {
        let originals = match &plan.from {
            SweepSource::Query { query } => self.one_run_a_sample(query)?,
            SweepSource::Run { run } => vec![self.study.load(run)?.summary.id.clone()],
            SweepSource::NewQuestion => vec![String::new()],
        };
        let runs = originals.len() * conditions * plan.repeats as usize;
        if runs > MOST_RUNS {
            let [runs, most] = [runs, MOST_RUNS].map(|count| counted(count, "run"));
            return Err(Error::bad_input(format!("That is {runs}, and a sweep has at most {most}.")));
        }
        Ok(originals)
    }

    /// A run with a log has a prompt to keep, and the deepest one's is the likeliest to allow recursion.
    fn one_run_a_sample(&self, query: &str) -> Result<Vec<String>> {
        let rank = |run: &RunSummary| (run.parent.is_none(), run.step_count > 0, run.depth);
        let (mut chosen, mut places) = (Vec::new(), HashMap::new());
        self.study.each_run(query, &mut |run| {
            let place = *places.entry(run.sample_key.clone()).or_insert(chosen.len());
            match chosen.get(place) {
                None => chosen.push((rank(&run), run.id)),
                Some((held, _)) if rank(&run) > *held => chosen[place] = (rank(&run), run.id),
                Some(_) => {}
            }
            if chosen.len() > MOST_SAMPLES { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        match chosen.len() {
            0 => Err(Error::bad_input("No run matches the query.")),
            1..=MOST_SAMPLES => Ok(chosen.into_iter().map(|(_, id)| id).collect()),
            _ => Err(Error::bad_input(format!(
                "The query has more than {}, the most for a sweep. Narrow it.",
                counted(MOST_SAMPLES, "sample")
            ))),
        }
    }
}

/// Repeat by repeat and sample by sample, so that a sweep that is cut short is still balanced.
pub fn in_order(originals: &[String], conditions: &[Condition], repeats: u32) -> Vec<Slot> {
    let mut slots = Vec::new();
    for repeat in 1..=repeats {
        for original in originals {
            slots.extend(conditions.iter().map(|&condition| Slot {
                original: original.clone(),
                condition,
                repeat,
            }));
        }
    }
    slots
}

pub fn request(
    plan: &SweepPlan,
    original: &LoadedRun,
    condition: Condition,
    api_key: Option<&str>,
) -> RerunRequest {
    let from_step = condition.from_step.map(|step| ForkAt { step, ..ForkAt::default() });
    let request = RerunRequest {
        run: original.summary.id.clone(),
        demo: plan.demo,
        model: ModelChoice {
            address: plan.address.clone(),
            model: plan.model.clone(),
            api_key: api_key.map(str::to_owned),
        },
        depth: condition.depth,
        max_steps: plan.max_steps,
        context_file: plan.context_file.clone(),
        changes: Changes {
            strategy: condition.strategy,
            budget: Some(plan.budget()),
            fork: from_step.or_else(|| plan.changes.fork.clone()),
            ..plan.changes.clone()
        },
    };
    match condition.without {
        Some(change) => control::without(change, request, original),
        None => request,
    }
}

impl Condition {
    pub fn without(self, change: Change) -> Self {
        Self { without: Some(change), ..self }
    }

    pub fn forked_at(self, step: u32) -> Self {
        Self { from_step: Some(step), ..self }
    }

    pub fn name(self) -> Option<String> {
        let own =
            self.depth.map(|depth| format!("depth {depth}")).or(self.strategy.map(|it| it.name().to_owned()));
        self.without
            .map(|_| "control".to_owned())
            .or(self.from_step.map(|step| format!("from step {step}")))
            .or(own)
    }
}

impl Slot {
    pub fn name(&self, sample: Option<&str>) -> String {
        let repeat = self.condition.from_step.is_none().then(|| format!("repeat {}", self.repeat));
        Vec::from_iter([sample.map(str::to_owned), self.condition.name(), repeat].into_iter().flatten())
            .join(", ")
    }
}
