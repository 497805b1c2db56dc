//! The features that depend on the runs alone, kept until those change.

use std::collections::HashMap;
use std::sync::Arc;

use fathom_analysis::experiment::Experiment;
use fathom_analysis::ranking::{self, AnswerText, Feature, FieldValues, Population, Runs};
use fathom_store::{Memo, Reader, Store};
use fathom_trace::Trial;

use super::notes::NoteTerms;
use super::words::WordCache;

/// Later fields, in the order of reading, are left out.
const MOST_FIELDS: usize = 100;

pub(crate) struct Table {
    pub(super) experiment: Arc<Experiment>,
    pub(super) population: Population,
    pub(super) words: WordCache,
    pub(super) note_terms: Memo<Vec<String>, NoteTerms>,
    features: Memo<(), Vec<Feature>>,
    /// For each run's number, its place among the experiment's trials.
    places: Vec<Option<u32>>,
}

impl Table {
    pub(super) fn new(experiment: &Arc<Experiment>) -> Self {
        let trials = &experiment.trials;
        let mut places = vec![None; trials.iter().map(|trial| trial.number as usize + 1).max().unwrap_or(0)];
        trials
            .iter()
            .enumerate()
            .for_each(|(place, trial)| places[trial.number as usize] = Some(place as u32));
        Self {
            experiment: experiment.clone(),
            population: Population::of(experiment),
            features: Memo::default(),
            words: WordCache::default(),
            note_terms: Memo::default(),
            places,
        }
    }

    pub(super) fn features(&self, store: &Store) -> fathom_store::Result<Arc<Vec<Feature>>> {
        self.features.get_or_make((), || store.read(|reader| self.read_features(reader)))
    }

    fn read_features(&self, reader: &Reader) -> fathom_store::Result<Vec<Feature>> {
        let (trials, count) = (&self.experiment.trials, self.experiment.trials.len());
        let mut answers = Vec::new();
        reader.each_answer(|run, given, expected| {
            answers.extend(self.place(run).map(|run| (run, AnswerText::new(given, expected))));
        })?;
        let mut features = ranking::of_results(trials, &self.population, &answers);
        features.extend(ranking::of_traits(count, &self.placed(reader.traits()?)));
        let habits = self.placed(reader.habits()?.iter().map(|(run, habits)| (*run, *habits)));
        features.extend(ranking::of_habits(count, &habits));

        let mut fields = HashMap::<String, FieldValues>::new();
        reader.each_field(|run, name, value| {
            let Some(run) = self.place(run) else { return };
            if let Some(values) = fields.get_mut(name) {
                values.add(run, value);
            } else if fields.len() < MOST_FIELDS {
                fields.entry(name.into()).or_default().add(run, value);
            }
        })?;
        let mut fields = Vec::from_iter(fields);
        fields.sort_by(|a, b| a.0.cmp(&b.0));
        features.extend(fields.iter().flat_map(|(name, values)| values.features(name, &self.population)));
        Ok(features)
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
