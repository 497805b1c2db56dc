//! Each run's partner: the run of its sample, at another depth, whose other settings differ least.

use std::collections::{BTreeMap, HashMap};

use fathom_trace::{Facts, JoinedRun, settings};

use super::condition::{ModelFit, bare_name, model_fit};
use crate::experiment::MOST_TRIED;

/// These differ between any two conditions, or between repeats.
const NOT_COMPARED: [&str; 4] = [settings::DEPTH, settings::METHOD, settings::EXPERIMENT, settings::REPEAT];

/// The runs of one sample under one condition.
struct Repeats<'a> {
    depth: u32,
    /// Those of the first.
    facts: &'a Facts,
    runs: Vec<usize>,
}

/// Sorts conditions so that those with the same model and settings stand together.
type Likeness<'a> = (Option<String>, Vec<(&'a str, &'a str)>);

/// A sample's conditions at one depth.
struct Level<'r, 'a> {
    conditions: &'r [Repeats<'a>],
    /// Their places in order of likeness, if they are too many to try them all.
    by_likeness: Vec<(Likeness<'a>, usize)>,
}

impl<'r, 'a> Level<'r, 'a> {
    fn of(conditions: &'r [Repeats<'a>]) -> Self {
        let crowd = conditions.iter().filter(|_| conditions.len() > MOST_TRIED);
        let mut by_likeness = Vec::from_iter(crowd.map(|it| likeness(it.facts)).zip(0..));
        by_likeness.sort_unstable();
        Self { conditions, by_likeness }
    }

    fn depth(&self) -> u32 {
        self.conditions[0].depth
    }

    /// The first of those that differ least, among those that could have the same model.
    fn nearest(&self, facts: &'a Facts) -> Option<&'r Repeats<'a>> {
        let tried: Vec<usize> = if self.by_likeness.is_empty() {
            (0..self.conditions.len()).collect()
        } else {
            let own = likeness(facts);
            let first =
                self.by_likeness.partition_point(|(other, _)| *other < own).saturating_sub(MOST_TRIED / 2);
            self.by_likeness[first..].iter().take(MOST_TRIED).map(|(_, at)| *at).collect()
        };
        let fits = |at: &usize| {
            model_fit(&facts.settings, &self.conditions[*at].facts.settings) >= ModelFit::Possible
        };
        let nearest = tried.into_iter().filter(fits).min_by_key(|at| {
            let other = self.conditions[*at].facts;
            let is_scored_otherwise = other.score.is_some() != facts.score.is_some();
            (
                distance(facts, other),
                is_scored_otherwise,
                other.family != facts.family,
                other.steps.is_empty(),
                *at,
            )
        });
        nearest.map(|at| &self.conditions[at])
    }
}

pub fn choose(runs: &mut [JoinedRun]) {
    let mut samples: HashMap<&str, BTreeMap<_, Vec<usize>>> = HashMap::new();
    for (index, run) in runs.iter().enumerate().filter(|(_, run)| run.pairing.basis.is_some()) {
        let held = &run.lead.facts.settings;
        let Some(depth) = held.number(settings::DEPTH) else { continue };
        let facts = &run.lead.facts;
        let is_compared = |name: &str| {
            name != settings::REPEAT && (facts.shape.is_some() || settings::IDENTIFYING.contains(&name))
        };
        let stated =
            held.iter().filter(|(name, _)| is_compared(name)).map(|(name, setting)| (name, &setting.value));
        let table = run.file_names[0].as_ref().map(|name| &name.path);
        let condition = (depth, Vec::from_iter(stated), facts.system_prompt, table);
        samples.entry(&run.pairing.sample_key).or_default().entry(condition).or_default().push(index);
    }
    let mut chosen = Vec::new();
    for conditions in samples.into_values() {
        let conditions = Vec::from_iter(conditions.into_iter().map(|((depth, ..), mut repeats)| {
            repeats.sort_by_key(|run| repeat_order(&runs[*run]));
            Repeats { depth, facts: &runs[repeats[0]].lead.facts, runs: repeats }
        }));
        let levels = Vec::from_iter(conditions.chunk_by(|a, b| a.depth == b.depth).map(Level::of));
        for (at, level) in levels.iter().enumerate() {
            // Less depth comes before more, and a plain call last.
            let (plain, shallower) = levels[..at].split_at(usize::from(at > 0 && levels[0].depth() == 0));
            for own in level.conditions {
                let mut others = shallower.iter().rev().chain(&levels[at + 1..]).chain(plain);
                let Some(nearest) = others.find_map(|other| other.nearest(own.facts)) else { continue };
                let is_deeper = (1..own.depth).contains(&nearest.depth);
                let partners = nearest.runs.iter().cycle().map(|other| runs[*other].lead.number);
                chosen.extend(own.runs.iter().zip(partners).map(|(run, partner)| (*run, partner, is_deeper)));
            }
        }
    }
    for (run, partner, is_deeper) in chosen {
        (runs[run].pairing.partner, runs[run].pairing.is_deeper) = (Some(partner), is_deeper);
    }
}

fn likeness(facts: &Facts) -> Likeness<'_> {
    let others = compared(facts).filter(|(name, _)| *name != settings::MODEL);
    (facts.settings.value(settings::MODEL).map(bare_name), others.collect())
}

fn compared(facts: &Facts) -> impl Iterator<Item = (&str, &str)> {
    facts
        .settings
        .iter()
        .filter(|(name, _)| !NOT_COMPARED.contains(name))
        .map(|(name, it)| (name, &*it.value))
}

fn repeat_order(run: &JoinedRun) -> impl Ord + '_ {
    let facts = &run.lead.facts;
    (
        facts.settings.number(settings::REPEAT),
        facts.score.is_none(),
        &facts.started,
        &run.lead.path,
        run.lead.position,
        &run.id,
    )
}

fn distance(a: &Facts, b: &Facts) -> usize {
    compared(a).filter(|(name, value)| b.settings.value(name).is_some_and(|other| other != *value)).count()
}
