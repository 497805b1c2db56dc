//! The features that depend on the runs alone, kept until those change.

use std::collections::HashMap;
use std::sync::Arc;

use fathom_analysis::experiment::Experiment;
use fathom_analysis::ranking::{self, AnswerText, Feature, FieldValues, Population, Runs};
use fathom_store::{Memo, Reader};
use fathom_trace::Trial;

use super::notes::NoteTerms;
use super::words::WordCache;

/// Later fields, in the order of reading, are left out.
const MOST_FIELDS: usize = 100;

pub(crate) struct Table {
    pub(super) experiment: Arc<Experiment>,
    pub(super) population: Population,
    pub(super) features: Vec<Feature>,
    pub(super) words: WordCache,
    pub(super) note_terms: Memo<Vec<String>, NoteTerms>,
    /// For each run's number, its place among the experiment's trials.
    places: Vec<Option<u32>>,
}

impl Table {
    pub(super) fn read(reader: &Reader, experiment: &Arc<Experiment>) -> fathom_store::Result<Self> {
        let (trials, count) = (&experiment.trials, experiment.trials.len());
        let mut places = vec![None; trials.iter().map(|trial| trial.number as usize + 1).max().unwrap_or(0)];
        trials
            .iter()
            .enumerate()
            .for_each(|(place, trial)| places[trial.number as usize] = Some(place as u32));
        let mut table = Self {
            experiment: experiment.clone(),
            population: Population::of(experiment),
            features: Vec::new(),
            words: WordCache::default(),
            note_terms: Memo::default(),
            places,
        };

        let mut answers = Vec::new();
        reader.each_answer(|run, given, expected| {
            answers.extend(table.place(run).map(|run| (run, AnswerText::new(given, expected))));
        })?;
        let mut features = ranking::of_results(trials, &table.population, &answers);
        features.extend(ranking::of_traits(count, &table.placed(reader.traits()?)));
        let habits = table.placed(reader.habits()?.iter().map(|(run, habits)| (*run, *habits)));
        features.extend(ranking::of_habits(count, &habits));

        let mut fields = HashMap::<String, FieldValues>::new();
        reader.each_field(|run, name, value| {
            let Some(run) = table.place(run) else { return };
            if let Some(values) = fields.get_mut(name) {
                values.add(run, value);
            } else if fields.len() < MOST_FIELDS {
                fields.entry(name.into()).or_default().add(run, value);
            }
        })?;
        let mut fields = Vec::from_iter(fields);
        fields.sort_by(|a, b| a.0.cmp(&b.0));
        features.extend(fields.iter().flat_map(|(name, values)| values.features(name, &table.population)));
        table.features = features;
        Ok(table)
    }

    /// None for a run that is not of the experiment.
    pub(super) fn place(&self, number: i64) -> Option<usize> {
        Some((*self.places.get(number as usize)?)? as usize)
    }

    fn placed<T>(&self, by_number: impl IntoIterator<Item = (i64, T)>) -> Vec<(usize, T)> {
        by_number.into_iter().filter_map(|(run, value)| Some((self.place(run)?, value))).collect()
    }

    pub(super) fn trial(&self, place: usize) -> &Trial {
        &self.experiment.trials[place]
    }

    pub(super) fn no_runs(&self) -> Runs {
        Runs::with_capacity(self.experiment.trials.len())
    }
}
