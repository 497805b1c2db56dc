//! Which runs the detectors must see: the new and changed ones, and those whose condition's output cap has changed.
//!
//! A cap is a fact of a whole condition, and which conditions there are is a fact of the whole study. So the conditions
//! are kept, and while no run changes its place among them only those with changed runs are looked at again.

use std::collections::BTreeSet;

use fathom_analysis::detect::Known;
use fathom_analysis::experiment::{Experiment, Trials, settle_condition};
use fathom_analysis::findings::{output_cap, stand_in};
use fathom_store::{KeptCondition, Reader, Result, RunSet, Writer};
use fathom_trace::{Loss, Preferences};
use rustc_hash::FxHashMap;

pub type Job = (i64, Known);

/// In the order of their sources, so that each frame is unpacked once.
pub fn jobs(reader: &Reader, writer: &Writer) -> Result<Vec<Job>> {
    let seen = Seen { unflagged: reader.unflagged()?, capped: reader.capped()? };
    let mut jobs = match in_changed_conditions(reader, &seen)? {
        Some(jobs) => jobs,
        None => in_all_conditions(reader, writer, &seen)?,
    };
    jobs.sort_by_key(|(run, _)| *run);
    Ok(jobs)
}

/// None if the change may bear on other conditions too.
fn in_changed_conditions(reader: &Reader, seen: &Seen) -> Result<Option<Vec<Job>>> {
    let Some(stand_ins) = reader.kept_stand_ins()? else { return Ok(None) };
    let mut jobs = Vec::new();
    for mut condition in reader.changed_conditions()? {
        settle_condition(&mut condition.trials);
        let trials = Vec::from_iter(&condition.trials);
        if stand_in(&trials) != condition.stand_in {
            return Ok(None);
        }
        jobs.extend(seen.jobs(&trials, &stand_ins));
    }
    Ok(Some(jobs))
}

fn in_all_conditions(reader: &Reader, writer: &Writer, seen: &Seen) -> Result<Vec<Job>> {
    let form = |(setups, trials)| Experiment::new(setups, trials, &Preferences::default());
    let experiment = form(reader.trials(false)?).followed_by(&form(reader.trials(true)?));
    let conditions = experiment.by_condition(&Vec::from_iter(&experiment.trials));
    let kept = Vec::from_iter(conditions.values().map(|trials| {
        let mut setups = BTreeSet::new();
        trials.iter().for_each(|trial| _ = setups.insert(experiment.setup_of(trial).key));
        KeptCondition { setups, is_demo: trials[0].is_demo, stand_in: stand_in(trials) }
    }));
    writer.keep_conditions(&kept)?;
    let stand_ins = BTreeSet::from_iter(kept.iter().filter_map(|it| it.stand_in));
    Ok(conditions.values().flat_map(|trials| seen.jobs(trials, &stand_ins)).collect())
}

/// What the detectors have been shown so far.
struct Seen {
    unflagged: RunSet,
    capped: FxHashMap<i64, u64>,
}

impl Seen {
    fn jobs(&self, condition: &Trials, stand_ins: &BTreeSet<u64>) -> Vec<Job> {
        let cap = output_cap(condition, stand_ins);
        let jobs = condition.iter().filter_map(|trial| {
            let [_, output] = trial.ledger.counts();
            let output_cap = cap.filter(|cap| output == Some(*cap));
            let is_due = self.unflagged.contains(trial.number)
                || self.capped.get(&trial.number) != output_cap.as_ref();
            is_due.then(|| (trial.number, Known { is_outage: trial.lost == Some(Loss::Outage), output_cap }))
        });
        jobs.collect()
    }
}
