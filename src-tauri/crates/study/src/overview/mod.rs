//! An experiment at a glance: its conditions, findings and repeats.

mod comparing;
mod matrix;

use std::collections::{HashMap, HashSet};

use fathom_analysis::experiment::{Experiment, Lost, by_sample};
use fathom_analysis::findings::{Exchange, Finding};
use fathom_analysis::stats;
use fathom_trace::Trial;

use crate::experiment::{query_for_runs, within};
use crate::{
    ConditionChange, ConditionRepeats, ConditionView, Error, GroupView, Overview, RepeatedSample, Result,
    Study,
};

const MOST_SAMPLES: usize = 200;
const MAX_NAME_CHARS: usize = 60;

impl Study {
    /// How many of the matching runs each condition lost, in a few sentences. None if none did.
    pub fn losses(&self, query: &str) -> Result<Option<String>> {
        let [selection] = self.select([query])?;
        Ok(selection.experiment.losses(&selection.trials()))
    }

    pub fn overview(&self, query: &str) -> Result<Overview> {
        let [selection] = self.select([query])?;
        let (experiment, trials) = (&*selection.experiment, selection.trials());
        let evidence = selection.evidence();
        let query_for = |condition| within(query, &experiment.query_for(&[condition]));
        let contrasts: HashMap<_, _> = evidence.contrasts.iter().map(|it| (it.conditions[1], it)).collect();
        let view = |at: &usize| {
            let change = contrasts.get(at).map(|contrast| {
                let (it, baseline) = (&contrast.comparison, contrast.conditions[0]);
                ConditionChange {
                    baseline_label: experiment.conditions[baseline].label.clone(),
                    baseline_brief: experiment.baseline_in_brief(baseline, *at),
                    baseline_query: query_for(baseline),
                    pairs: it.scored_pairs(),
                    broke: it.broke,
                    fixed: it.fixed,
                    difference: it.test.map(|test| test.difference),
                    p_value: it.test.and_then(|test| test.p_value),
                    is_significant: it.is_significant,
                    summary: format!("{} {}", it.headline, it.summary).trim_end().into(),
                }
            });
            let (condition, totals) = (experiment.conditions[*at].clone(), selection.totals()[at].clone());
            ConditionView { condition, query: query_for(*at), totals, change }
        };
        let groups = (0..).zip(&experiment.groups).map(|(number, group)| {
            let conditions =
                Vec::from_iter(evidence.conditions.range(group.conditions.clone()).map(|(at, _)| *at));
            let mut samples: Vec<_> =
                conditions.iter().flat_map(|at| &evidence.conditions[at]).map(|it| it.sample).collect();
            samples.sort();
            samples.dedup();
            let query = within(query, &experiment.query_for(&conditions));
            let mut notes =
                group.notes(&Vec::from_iter(conditions.iter().map(|at| &experiment.conditions[*at])));
            let lost = |at: &usize| (&*experiment.conditions[*at].label, selection.totals()[at].lost);
            notes.extend(Lost::told(conditions.iter().map(lost)));
            let of_group = conditions.iter().flat_map(|at| &evidence.conditions[at]);
            notes.extend(experiment.scoring_notes_by_condition(&Vec::from_iter(of_group.copied())));
            let conditions = conditions.iter().map(view).collect();
            GroupView {
                number,
                title: match experiment.groups.len() == 1 && group.names().is_empty() {
                    true => "All runs".into(),
                    false => group.title(),
                },
                query,
                samples: samples.len() as u32,
                factors: group.factors.clone(),
                constants: group.constants.clone(),
                notes,
                chosen_baseline: group.chosen_baseline.map(|at| experiment.conditions[at].id.clone()),
                conditions,
            }
        });
        Ok(Overview {
            runs: trials.len() as u32,
            samples: by_sample(&trials).count() as u32,
            groups: groups.filter(|group| !group.conditions.is_empty()).collect(),
            keys: experiment.keys.clone(),
            keys_are_chosen: self.store.read(|reader| reader.preferences())?.condition_keys.is_some(),
        })
    }

    /// The most important first.
    pub fn findings(&self, query: &str) -> Result<Vec<Finding>> {
        let [selection] = self.select([query])?;
        let mut evidence = selection.evidence();
        self.store.read(|reader| {
            evidence.read_answers(|trial| {
                let texts = reader.exchange(trial.number)?;
                Ok(texts.map(|(question, answer, expected)| Exchange { question, answer, expected }))
            })
        })?;
        let mut findings = evidence.findings();
        for finding in &mut findings {
            let sides = finding.comparisons.iter_mut().flat_map(|link| [&mut link.a, &mut link.b]);
            sides.chain([&mut finding.query]).for_each(|part| *part = within(query, part));
        }
        Ok(findings)
    }

    /// The conditions that ran a sample more than once. A score up to `threshold` counts as a near-total failure.
    pub fn repeats(&self, query: &str, threshold: f64) -> Result<Vec<ConditionRepeats>> {
        if !(0.0..=1.0).contains(&threshold) {
            return Err(Error::bad_input("The threshold is a score, from 0 to 1."));
        }
        let [selection] = self.select([query])?;
        let experiment = &selection.experiment;
        let of_condition = |(at, trials): (usize, Vec<&Trial>)| {
            let attempts: Vec<_> = by_sample(&trials).map(Experiment::attempts).collect();
            let repeats = stats::repeats(&attempts, threshold)?;
            let repeated = by_sample(&trials).zip(&attempts).filter(|(_, attempts)| attempts.len() > 1);
            let samples = repeated.filter_map(|(sample, attempts)| {
                Some(RepeatedSample {
                    sample: sample.iter().find_map(|trial| trial.sample_name()),
                    query: query_for_runs(sample.iter().map(|trial| &trial.id)),
                    scores: attempts.iter().map(|attempt| attempt.score).collect(),
                    repeats: stats::sample_repeats(attempts, threshold)?,
                })
            });
            let mut samples: Vec<_> = samples.collect();
            let unrest =
                |it: &RepeatedSample| (it.repeats.score.sd.unwrap_or_default(), it.repeats.agrees_on_wrong);
            samples.sort_by(|a, b| unrest(b).0.total_cmp(&unrest(a).0).then(unrest(b).1.cmp(&unrest(a).1)));
            samples.truncate(MOST_SAMPLES);
            let (condition, query) =
                (experiment.conditions[at].clone(), within(query, &experiment.query_for(&[at])));
            Some(ConditionRepeats {
                condition,
                query,
                repeats,
                samples,
                lost: Lost::among(&trials),
                notes: experiment.scoring_notes(&trials),
            })
        };
        Ok(experiment.by_condition(&selection.trials()).into_iter().filter_map(of_condition).collect())
    }

    /// Settings and fields, named as in a query. None lets Fathom choose.
    pub fn set_condition_keys(&self, keys: Option<&[String]>) -> Result<()> {
        let experiment = self.whole_experiment()?;
        let key = |typed: &String| match experiment.keys.iter().any(|key| key.name == *typed) {
            true => Ok(typed.clone()),
            false => self.condition_key(typed),
        };
        let keys = keys.map(|keys| keys.iter().map(key).collect::<Result<Vec<_>>>()).transpose()?;
        Ok(self.store.edits()?.set_condition_keys(keys.as_deref())?)
    }

    /// None or a blank takes the name off.
    pub fn name_condition(&self, condition: &str, name: Option<&str>) -> Result<()> {
        let name = name.map(str::trim).filter(|name| !name.is_empty());
        if name.is_some_and(|name| name.chars().count() > MAX_NAME_CHARS || name.contains(char::is_control)) {
            return Err(Error::bad_input(format!(
                "A name is one line of up to {MAX_NAME_CHARS} characters."
            )));
        }
        let (experiment, named) = self.conditions_named(condition)?;
        let edits = self.store.edits()?;
        let given = self.store.read(|reader| reader.preferences())?.condition_names;
        let name_one = |at: usize| {
            let condition = &experiment.conditions[at];
            // Its present name may date from when fewer of its settings were known.
            let mut former =
                given.iter().filter(|(stored, name)| *name == condition.label && condition.fits(stored));
            former.try_for_each(|(settings, _)| edits.name_condition(settings, None))?;
            edits.name_condition(&condition.settings, name)
        };
        Ok(named.into_iter().try_for_each(name_one)?)
    }

    /// The other conditions of its group are read against it. None lets Fathom choose in every group.
    pub fn set_baseline(&self, condition: Option<&str>) -> Result<()> {
        let Some(condition) = condition else { return Ok(self.store.edits()?.set_baselines(&[])?) };
        let (experiment, named) = self.conditions_named(condition)?;
        let all = &experiment.conditions;
        let named: Vec<_> = named.iter().map(|at| &all[*at]).collect();
        if named.iter().any(|it| it.is_rerun) {
            return Err(Error::bad_input(
                "A re-run is no part of the experiment, and cannot be its baseline.",
            ));
        }
        let groups: HashSet<_> = named.iter().map(|it| it.group).collect();
        if groups.len() < named.len() {
            return Err(Error::bad_input("A group has one baseline. Give one of its conditions."));
        }
        let mut chosen = self.store.read(|reader| reader.preferences())?.baselines;
        chosen.retain(|stored| !all.iter().any(|it| groups.contains(&it.group) && it.fits(stored)));
        chosen.extend(named.iter().map(|it| it.settings.clone()));
        Ok(self.store.edits()?.set_baselines(&chosen)?)
    }
}
