//! Review queues, counts of labels, and agreement between reviewers.

mod counting;
mod methods;
mod opinions;
mod queue;
mod readings;
mod recheck;
mod results;
mod sample;
mod split;

use std::collections::{BTreeSet, HashMap, HashSet};

use fathom_analysis::coding::Coded;
use fathom_store::Reader;
use fathom_trace::{Remark, Trial};

use crate::labels::Codes;
use crate::{Result, Study, Verdicts};
pub use counting::Counting;
pub(crate) use recheck::runs_to_recheck;
pub use split::{Part, Split};

/// All that people and detectors have said, by run number.
pub struct Coding {
    pub codes: Codes,
    runs: HashMap<i64, Coded>,
    /// Runs whose score was marked as wrong, and by whom.
    misscored: HashSet<(i64, String)>,
    untouched: Coded,
}

impl Coding {
    /// What people have said, and with `with_flags` what detectors and judges have.
    fn read(reader: &Reader, with_flags: bool) -> fathom_store::Result<Self> {
        let (codes, judgements) = (Codes(reader.codes()?), reader.judgements()?);
        let mut runs = readings::of_runs(reader, &judgements, &codes)?;
        if with_flags {
            let flags = reader.flags(None)?;
            opinions::add(&mut runs, &reader.verdicts_on_reviewed()?, &flags, &judgements.labels, &codes);
            for flag in flags {
                let by = if flag.is_judged { as_judge(&flag.detector) } else { flag.detector };
                runs.entry(flag.run).or_default().flags.insert((flag.code, by));
            }
        }
        let doubts =
            judgements.marks.into_iter().filter(|(_, it)| matches!(it.remark, Remark::ScoreIsWrong { .. }));
        let misscored = doubts.map(|(run, mark)| (run, mark.author)).collect();
        Ok(Self { codes, runs, misscored, untouched: Coded::default() })
    }

    pub fn of<'a>(&'a self, trials: &[&Trial]) -> Vec<&'a Coded> {
        trials.iter().map(|trial| self.run(trial.number)).collect()
    }

    pub fn run(&self, number: i64) -> &Coded {
        self.runs.get(&number).unwrap_or(&self.untouched)
    }
}

/// A model's name among the detectors. No saved query's name has a line break, so the two cannot be confused.
fn as_judge(model: &str) -> String {
    format!("judge\n{model}")
}

fn authors(runs: &[&Coded]) -> Vec<String> {
    Vec::from_iter(runs.iter().flat_map(|run| run.readings.keys().cloned()).collect::<BTreeSet<_>>())
}

impl Study {
    pub fn coding(&self) -> Result<Coding> {
        Ok(self.store.read(|reader| Coding::read(reader, true))?)
    }

    /// Everyone's together, however they came about.
    pub fn verdicts(&self, code: &str) -> Result<Verdicts> {
        let Coding { codes, runs, .. } = self.store.read(|reader| Coding::read(reader, false))?;
        let code = &codes.0[codes.find(code)?].current;
        let [yes, no] = [true, false].map(|applies| {
            let with_it = runs.iter().filter(|(_, run)| run.verdict(code, None) == Some(applies));
            Vec::from_iter(BTreeSet::from_iter(with_it.map(|(number, _)| *number)))
        });
        Ok(Verdicts { yes, no })
    }
}
