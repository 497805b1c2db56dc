//! The runs that a query counts, with their verdicts and their sample. Screens and exports all count from this.

use std::sync::Arc;

use fathom_analysis::coding::{Coded, Rate};
use fathom_analysis::words::{grouped, listed};
use fathom_store::RunSet;
use fathom_trace::Trial;
use fathom_trace::text::counted;

use super::{Coding, sample};
use crate::experiment::Selection;
use crate::{Queue, QueueOrder, Result, Study};

pub struct Counting {
    pub selection: Arc<Selection>,
    pub coding: Coding,
    pub query: String,
    /// None for everyone together.
    pub author: Option<String>,
    /// The random queues that shares are taken from. With none, they are of all reviewed runs.
    pub sample: Vec<Queue>,
}

impl Study {
    pub fn counting(&self, query: &str, author: Option<&str>) -> Result<Counting> {
        let ([selection], mut coding) = (self.select([query])?, self.coding()?);
        let trials = selection.experiment.without_reruns(&selection.trials());
        let counted = RunSet::from_iter(trials.iter().map(|trial| trial.number));
        let (sample, sampled) = self.store.read(|reader| {
            sample::of(reader, query, |run| counted.contains(run), |run| coding.run(run).is_reviewed(author))
        })?;
        for (number, run) in &mut coding.runs {
            run.is_outside_sample = !sample.is_empty() && !sampled.contains(*number);
        }
        Ok(Counting { selection, coding, query: query.trim().into(), author: author.map(Into::into), sample })
    }
}

impl Counting {
    /// Re-runs count only where the query matches nothing else.
    pub fn trials(&self) -> Vec<&Trial> {
        self.selection.experiment.without_reruns(&self.selection.trials())
    }

    pub fn runs(&self) -> Vec<&Coded> {
        self.coding.of(&self.trials())
    }

    /// One for each standing code, in the codebook's order.
    pub fn rates(&self) -> Vec<Rate<'_>> {
        let runs = Vec::from_iter(self.runs().into_iter().filter(|run| !run.readings.is_empty()));
        let codes = self.coding.codes.names();
        codes
            .into_iter()
            .map(|code| Rate::new(&runs, code, self.author.as_deref(), !self.sample.is_empty()))
            .collect()
    }

    pub fn reviewed(&self, runs: &[&Coded]) -> u32 {
        runs.iter().filter(|run| run.was_looked_at(self.author.as_deref())).count() as u32
    }

    /// Those of the reviewed runs that shares are taken from.
    pub fn sampled(&self, runs: &[&Coded]) -> u32 {
        self.reviewed(&Vec::from_iter(runs.iter().copied().filter(|run| !run.is_outside_sample)))
    }

    /// What the shares are out of, in a sentence.
    pub fn basis(&self) -> String {
        let runs = self.runs();
        let (sampled, all) = (self.sampled(&runs) as usize, counted(runs.len(), "run"));
        let of = format!("{} of {all}", grouped(sampled));
        let mut sources = Vec::from_iter(self.sample.iter().map(|it| it.plan.query.trim()));
        sources.retain(|query| !query.is_empty() && *query != self.query);
        sources.dedup();
        let from = match Vec::from_iter(sources.iter().map(|query| format!("“{query}”"))) {
            sources if sources.is_empty() => String::new(),
            sources => format!(", drawn from those that match {}", listed(&sources, " and ")),
        };
        let is_stratified = self.sample.iter().any(|it| it.plan.order == QueueOrder::Stratified);
        let kind = if is_stratified { "random sample, stratified by condition" } else { "random sample" };
        match sampled {
            0 => format!("None of the {all} was reviewed, so there are counts and no shares."),
            _ if self.sample.is_empty() || sampled == runs.len() => {
                format!("Shares are of the runs reviewed ({of}), with 95% Wilson intervals.")
            }
            _ => format!("Shares are of a {kind} ({of}{from}), with 95% Wilson intervals."),
        }
    }

    /// What is so of the runs themselves, whoever labelled them.
    pub fn caveats(&self) -> Vec<String> {
        let trials = self.trials();
        let demo = trials.iter().any(|trial| trial.is_demo).then(|| crate::demo::NOTE.into());
        self.selection.experiment.losses(&trials).into_iter().chain(demo).collect()
    }
}
