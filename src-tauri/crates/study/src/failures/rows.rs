//! Counts runs by their codes and their conditions.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use fathom_analysis::experiment::{Experiment, Part, Partition, Trials};
use fathom_analysis::stats::median;
use fathom_analysis::words::{grouped, listed};
use fathom_store::{Causes, RunCode};
use fathom_trace::text::counted;
use fathom_trace::{CauseBasis, Trial};

use crate::experiment::{query_for_runs, within};
use crate::labels::Codes;
use crate::{FailureRow, Failures, Split, SplitColumn};

/// Runs are called slow from this many times their conditions' usual time.
const SLOW: f64 = 2.0;

/// Runs, each with whether it is labelled with the code of its row.
type Members<'a> = Vec<(&'a Trial, bool)>;

pub(super) struct Tally<'a> {
    experiment: &'a Experiment,
    trials: &'a Trials<'a>,
    causes: &'a Causes,
    codes: &'a Codes,
    /// A query for the trials. Without one, each row's query lists its runs.
    scope: Option<String>,
    partitions: Vec<Partition>,
}

impl<'a> Tally<'a> {
    pub fn new(
        experiment: &'a Experiment,
        trials: &'a Trials<'a>,
        causes: &'a Causes,
        codes: &'a Codes,
        scope: Option<String>,
    ) -> Self {
        Self { experiment, trials, causes, codes, scope, partitions: Vec::new() }
    }

    pub fn failures(mut self) -> Failures {
        let conditions = BTreeSet::from_iter(self.trials.iter().map(|it| self.experiment.condition_of(it)));
        self.partitions = self.experiment.partitions(&Vec::from_iter(conditions));
        Failures { also_seen: self.also_seen(), splits: self.splits(), ..self.causes_alone() }
    }

    pub fn causes_alone(&self) -> Failures {
        let wrong =
            Vec::from_iter(self.trials.iter().copied().filter(|it| self.causes.wrong.contains(it.number)));
        let explained = wrong.iter().filter_map(|trial| Some((*trial, self.causes.cause_of(trial.number)?)));
        let row = |(code, members): (&str, Members)| {
            self.row(Some(code), self.codes.described(code), &format!("cause:{code}"), members)
        };
        let mut causes = Vec::from_iter(by_code(explained.clone()).into_iter().map(row));
        causes.sort_by_key(|row| Reverse(row.count));
        let unexplained = wrong.iter().filter(|trial| self.causes.cause_of(trial.number).is_none());
        let unexplained = Vec::from_iter(unexplained.map(|trial| (*trial, false)));
        let without_steps = unexplained.iter().filter(|(trial, _)| !trial.has_steps).count();
        let described = ("No cause found".into(), why_unexplained(without_steps, unexplained.len()));
        let confirmed = causes.iter().map(|row| row.confirmed).sum();
        Failures {
            scored: self.trials.iter().filter(|it| self.causes.scored.contains(it.number)).count() as u32,
            wrong: wrong.len() as u32,
            partly_right: wrong.iter().filter(|it| it.score.is_some_and(|score| score > 0.0)).count() as u32,
            confirmed,
            without_steps: without_steps as u32,
            basis: basis(&explained.map(|(_, cause)| cause.basis).collect(), confirmed),
            causes,
            unexplained: self.row(None, described, "cause:none", unexplained),
            also_seen: Vec::new(),
            splits: Vec::new(),
        }
    }

    fn also_seen(&self) -> Vec<FailureRow> {
        let usual = |(at, trials): (usize, Vec<&Trial>)| {
            Some((at, median(trials.iter().filter_map(|it| it.seconds))?))
        };
        let usual_seconds =
            BTreeMap::from_iter(self.experiment.by_condition(self.trials).into_iter().filter_map(usual));
        let slowness =
            |trial: &Trial| Some(trial.seconds? / usual_seconds.get(&self.experiment.condition_of(trial))?);
        let coded = self
            .trials
            .iter()
            .flat_map(|it| self.causes.other_codes_of(it.number).iter().map(|code| (*it, code)));
        let row = |(code, members): (&str, Members)| {
            let slowness =
                median(members.iter().filter_map(|(trial, _)| slowness(trial))).filter(|it| *it >= SLOW);
            let slowness =
                slowness.map_or(String::new(), |times| format!(", which took {times:.0}× the usual time"));
            let described = (self.codes.described(code).0, format!("{}{slowness}.", self.outcomes(&members)));
            self.row(Some(code), described, &format!("flag:{code} OR label:{code} -cause:{code}"), members)
        };
        let mut rows = Vec::from_iter(by_code(coded).into_iter().map(row));
        rows.sort_by_key(|row| Reverse(row.count));
        rows
    }

    /// "In 3 wrong runs and 1 right run"
    fn outcomes(&self, members: &Members) -> String {
        let count =
            |runs: &fathom_store::RunSet| members.iter().filter(|(it, _)| runs.contains(it.number)).count();
        let (wrong, scored) = (count(&self.causes.wrong), count(&self.causes.scored));
        let counts = [(wrong, "wrong"), (scored - wrong, "right"), (members.len() - scored, "unscored")];
        let told = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, kind)| counted(*count, &format!("{kind} run")));
        format!("In {}", listed(&Vec::from_iter(told), " and "))
    }

    fn row(
        &self,
        code: Option<&str>,
        described: (String, String),
        filter: &str,
        mut members: Members,
    ) -> FailureRow {
        members.sort_by_key(|(trial, is_labelled)| (!is_labelled, !trial.has_steps));
        let runs = Vec::from_iter(members.iter().map(|(trial, _)| trial.id.clone()));
        FailureRow {
            code: code.map(Into::into),
            title: described.0,
            description: described.1,
            count: members.len() as u32,
            confirmed: members.iter().filter(|(_, is_labelled)| *is_labelled).count() as u32,
            query: within(&self.scope.clone().unwrap_or_else(|| query_for_runs(&runs)), filter),
            counts: self.counts(members.iter().map(|(trial, _)| *trial)),
            runs,
        }
    }

    /// For each partition, how many of the trials each part has.
    fn counts<'t>(&self, trials: impl Iterator<Item = &'t Trial>) -> Vec<Vec<u32>> {
        let mut of_condition = vec![0; self.experiment.conditions.len()];
        trials.for_each(|trial| of_condition[self.experiment.condition_of(trial)] += 1);
        let of_part = |part: &Part| part.conditions.iter().map(|at| of_condition[*at]).sum::<u32>();
        self.partitions.iter().map(|partition| partition.parts.iter().map(of_part).collect()).collect()
    }

    fn splits(&self) -> Vec<Split> {
        let [scored, wrong] = [&self.causes.scored, &self.causes.wrong]
            .map(|runs| self.counts(self.trials.iter().copied().filter(|it| runs.contains(it.number))));
        let split = |(at, partition): (usize, &Partition)| {
            let column = |(column, part): (usize, &Part)| SplitColumn {
                label: part.label.clone(),
                colour: part.colour,
                query: self.experiment.query_for(&part.conditions),
                scored: scored[at][column],
                wrong: wrong[at][column],
            };
            Split {
                title: partition.title.clone(),
                columns: partition.parts.iter().enumerate().map(column).collect(),
            }
        };
        self.partitions.iter().enumerate().map(split).collect()
    }
}

fn by_code<'a>(coded: impl Iterator<Item = (&'a Trial, &'a RunCode)>) -> BTreeMap<&'a str, Members<'a>> {
    let mut members: BTreeMap<&str, Members> = BTreeMap::new();
    coded.for_each(|(trial, it)| {
        members.entry(&it.code).or_default().push((trial, it.basis == CauseBasis::Label))
    });
    members
}

fn why_unexplained(without_steps: usize, count: usize) -> String {
    match without_steps {
        0 => "No rule explains these. Read them, and label what you find.".into(),
        _ if without_steps == count => "No steps were logged, so only the answers could be checked.".into(),
        1 => "1 has no logged steps, so only its answer could be checked.".into(),
        _ => format!(
            "{} have no logged steps, so only their answers could be checked.",
            grouped(without_steps)
        ),
    }
}

fn basis(bases: &BTreeSet<CauseBasis>, confirmed: u32) -> String {
    let suggesters = bases.iter().filter_map(|basis| match basis {
        CauseBasis::Label => None,
        CauseBasis::Field => Some("your files".to_owned()),
        CauseBasis::Rule => Some("rules".to_owned()),
        CauseBasis::Judge => Some("a judge".into()),
        CauseBasis::Query => Some("saved queries".into()),
    });
    match (listed(&Vec::from_iter(suggesters), " and ").as_str(), confirmed) {
        ("", 0) => String::new(),
        ("", _) => "Each cause is confirmed".into(),
        (suggesters, 0) => format!("Suggested by {suggesters}; none confirmed"),
        (suggesters, _) => format!("Suggested by {suggesters}; {} confirmed", grouped(confirmed as usize)),
    }
}
