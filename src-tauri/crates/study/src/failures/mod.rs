//! Why runs failed: one run, all that match a query, or those that a change broke.

mod rows;

use std::collections::HashSet;

use fathom_analysis::experiment::{Cell, Experiment, SamplePair, Shift, Trials};
use fathom_analysis::habits::HabitComparison;
use fathom_analysis::words::grouped;
use fathom_store::{CodeSource, RunCode};
use fathom_trace::Trial;

use crate::experiment::within;
use crate::labels::Codes;
use crate::{ComparisonReasons, Failures, LoadedRun, Result, RunCause, Setbacks, Study};
use rows::Tally;

impl Study {
    /// None if the run is not scored wrong, or if no cause was found.
    pub fn cause(&self, loaded: &LoadedRun) -> Result<Option<RunCause>> {
        let Some(number) = loaded.number.filter(|_| loaded.summary.cause.is_some()) else { return Ok(None) };
        let (chosen, flags, codes) = self.store.read(|reader| {
            Ok((reader.cause_of(number)?, reader.flags(Some(number))?, Codes(reader.codes()?)))
        })?;
        let Some(RunCode { code, basis, source }) = chosen else { return Ok(None) };
        let (mut flags, described) = (flags.into_iter().filter(|it| it.code == code), codes.described(&code));
        let (by, step, quote, span, evidence) = match source {
            CodeSource::Flag(place) => {
                let Some(flag) = flags.find(|flag| flag.place == place) else { return Ok(None) };
                let found = self.evidence_of(&flag)?;
                (flag.detector, found.step, found.quote, found.span, Some(found.sentence))
            }
            CodeSource::Label(id) => {
                let Some(label) = self.labels_of(loaded)?.into_iter().find(|it| it.id == id) else {
                    return Ok(None);
                };
                // A label that was accepted from a rule's or a judge's flag keeps that flag's sentence.
                let stated = flags.filter(|flag| flag.evidence.is_some());
                let found = stated.map(|flag| self.evidence_of(&flag)).collect::<Result<Vec<_>>>()?;
                let evidence = found.into_iter().find(|it| it.step == label.step).map(|it| it.sentence);
                (label.author, label.step, label.quote, label.span, evidence)
            }
        };
        let (title, definition) = described;
        Ok(Some(RunCause { code, title, definition, basis, by, step, quote, span, evidence }))
    }

    pub fn failures(&self, query: &str) -> Result<Failures> {
        let [selection] = self.select([query])?;
        let (experiment, all) = (&*selection.experiment, selection.trials());
        let trials = experiment.without_reruns(&all);
        let scope = without_reruns(experiment, &all, query);
        let (causes, codes) = self.store.read(|reader| Ok((reader.causes()?, Codes(reader.codes()?))))?;
        Ok(Tally::new(experiment, &trials, &causes, &codes, Some(scope)).failures())
    }

    /// What wrong runs do differently from right runs of the same sample.
    pub fn habits(&self, query: &str) -> Result<HabitComparison> {
        let ([selection], habits) = (self.select([query])?, self.store.read(|reader| reader.habits())?);
        let habits_of = |run| habits.get(&run).copied().unwrap_or_default();
        let (experiment, trials) = (&*selection.experiment, selection.trials());
        let mut scope = without_reruns(experiment, &trials, query);
        if trials.iter().any(|trial| trial.lost.is_some()) {
            scope = within(&scope, "-is:lost");
        }
        let queries = ["score:<1", "score:1"].map(|side| within(&scope, side));
        Ok(HabitComparison { queries, ..experiment.habits_by_outcome(&trials, habits_of) })
    }

    pub fn comparison_reasons(&self, a: &str, b: &str) -> Result<ComparisonReasons> {
        let sides = self.select([a, b])?;
        let (experiment, trials) = (&*sides[0].experiment, sides.each_ref().map(|side| side.trials()));
        let (causes, habits, codes) =
            self.store.read(|reader| Ok((reader.causes()?, reader.habits()?, Codes(reader.codes()?))))?;
        let (pairs, _) = experiment.pairs([&trials[0], &trials[1]]);
        let setbacks = |side: usize| {
            let worse = Vec::from_iter(pairs.iter().filter(|pair| is_worse(pair, side)));
            let ids: HashSet<_> = worse.iter().flat_map(|pair| [&pair.a, &pair.b][side]).collect();
            let is_wanted = |trial: &&Trial| ids.contains(&trial.id) && causes.wrong.contains(trial.number);
            let wrong = Vec::from_iter(trials[side].iter().copied().filter(is_wanted));
            let failures = Tally::new(experiment, &wrong, &causes, &codes, None).causes_alone();
            Setbacks { pairs: worse.len() as u32, note: beyond_changes(&worse, side), failures }
        };
        let habits_of = |run| habits.get(&run).copied().unwrap_or_default();
        let queries = [0, 1].map(|side| without_reruns(experiment, &trials[side], [a, b][side]));
        let habits =
            HabitComparison { queries, ..experiment.habits_by_side([&trials[0], &trials[1]], habits_of) };
        Ok(ComparisonReasons { broke: setbacks(1), fixed: setbacks(0), habits })
    }
}

/// A query for those of its `trials` that count.
fn without_reruns(experiment: &Experiment, trials: &Trials, query: &str) -> String {
    if experiment.without_reruns(trials).len() < trials.len() {
        within(query, "-is:rerun")
    } else {
        query.into()
    }
}

/// With repeats, a side can do worse on a sample whose majority does not change.
fn beyond_changes(worse: &[&SamplePair], side: usize) -> Option<String> {
    let (shift, verb) = [(Shift::Fixed, "fixed"), (Shift::Broke, "broke")][side];
    let changed = worse.iter().filter(|pair| pair.change == Some(shift)).count();
    match (changed, worse.len() - changed) {
        (_, 0) => None,
        (0, _) => Some("right in fewer repeats".into()),
        (_, rest) => {
            Some(format!("{} {verb}; {} only right in fewer repeats", grouped(changed), grouped(rest)))
        }
    }
}

/// Whether a smaller share of that side's runs is right.
fn is_worse(pair: &SamplePair, side: usize) -> bool {
    let [own, other] = [side, 1 - side].map(|side| [&pair.cell_a, &pair.cell_b][side]);
    let cross = |a: &Cell, b: &Cell| u64::from(a.right) * u64::from(b.scored);
    cross(own, other) < cross(other, own)
}
