//! Review queues, counts of labels, and agreement between reviewers.

mod opinions;
mod queue;
mod results;

use std::collections::{BTreeSet, HashMap, HashSet};

use fathom_analysis::coding::Coded;
use fathom_store::Judgements;
use fathom_trace::{Remark, Trial};

use crate::labels::Codes;
use crate::{Result, Study};

/// All that people and detectors have said, by run number.
pub struct Coding {
    pub codes: Codes,
    runs: HashMap<i64, Coded>,
    /// Runs whose score was marked as wrong, and by whom.
    misscored: HashSet<(i64, String)>,
    untouched: Coded,
}

impl Coding {
    pub fn of<'a>(&'a self, trials: &[&Trial]) -> Vec<&'a Coded> {
        trials.iter().map(|trial| self.runs.get(&trial.number).unwrap_or(&self.untouched)).collect()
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
        let (codes, Judgements { labels, marks }, flags, verdicts) = self.store.read(|reader| {
            Ok((
                Codes(reader.codes()?),
                reader.judgements()?,
                reader.flags(None)?,
                reader.verdicts_on_reviewed()?,
            ))
        })?;
        let (mut runs, mut misscored) = (HashMap::<i64, Coded>::new(), HashSet::new());
        opinions::add(&mut runs, &verdicts, &flags, &labels, &codes);
        for flag in flags {
            let by = if flag.is_judged { as_judge(&flag.detector) } else { flag.detector };
            runs.entry(flag.run).or_default().flags.insert((flag.code, by));
        }
        for (run, label) in labels {
            let reading = runs.entry(run).or_default().readings.entry(label.author).or_default();
            reading.codes.insert(codes.current(&label.code).to_owned());
            reading.reviewed = reading.reviewed.take().max(Some(label.created));
        }
        for (number, mark) in marks {
            let run = runs.entry(number).or_default();
            match codes.renamed(mark.remark) {
                Remark::Reviewed => {
                    let reading = run.readings.entry(mark.author).or_default();
                    reading.reviewed = reading.reviewed.take().max(Some(mark.changed));
                }
                Remark::FlagRejected { code } => {
                    _ = run.readings.entry(mark.author).or_default().rejected.insert(code)
                }
                Remark::Ruling { code, applies } => _ = run.rulings.insert(code, applies),
                Remark::ScoreIsWrong { .. } => _ = misscored.insert((number, mark.author)),
                Remark::DecisiveStep { .. } | Remark::Evidence { .. } => {}
            }
        }
        Ok(Coding { codes, runs, misscored, untouched: Coded::default() })
    }
}
