//! The runs that a sweep's plan stands for.

use std::collections::HashMap;
use std::ops::ControlFlow;

use fathom_engine::Strategy;
use fathom_study::{Error, Result};
use fathom_trace::RunSummary;
use fathom_trace::text::counted;
use serde::{Deserialize, Serialize};

use crate::rerun::job::checked;
use crate::rerun::usual::DEPTHS;
use crate::{Changes, Lab, RerunRequest, SweepPlan, SweepSource};

const MOST_SAMPLES: usize = 1000;
const MOST_RUNS: usize = 10_000;

/// What is absent is the original's.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    strategy: Option<Strategy>,
    depth: Option<u32>,
}

#[derive(Serialize, Deserialize)]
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
            0 => Condition { strategy: Some(Strategy::Plain), depth: None },
            _ => Condition { strategy: Some(Strategy::Rlm), depth: Some(*depth) },
        };
        let by_depth: Vec<_> = plan.depths.iter().filter(|_| has_loop(&strategy)).map(at_depth).collect();
        for condition in
            if by_depth.is_empty() { vec![Condition { strategy, depth: None }] } else { by_depth }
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
    original: &str,
    condition: Condition,
    api_key: Option<&str>,
) -> RerunRequest {
    RerunRequest {
        run: original.to_owned(),
        demo: plan.demo,
        provider: plan.address.provider.clone(),
        base_url: plan.address.base_url.clone().unwrap_or_default(),
        model: plan.model.clone(),
        api_key: api_key.map(str::to_owned),
        depth: condition.depth,
        max_steps: plan.max_steps,
        context_file: plan.context_file.clone(),
        changes: Changes {
            strategy: condition.strategy,
            budget: Some(plan.budget()),
            ..plan.changes.clone()
        },
    }
}

impl Slot {
    pub fn name(&self, sample: Option<&str>) -> String {
        let Condition { strategy, depth } = self.condition;
        let condition =
            depth.map(|depth| format!("depth {depth}")).or(strategy.map(|it| it.name().to_owned()));
        let parts = [sample.map(str::to_owned), condition, Some(format!("repeat {}", self.repeat))];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}
