//! The study as an experiment, kept in memory until it changes, and queries that name its conditions.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use fathom_analysis::experiment::{Experiment, Totals};
use fathom_analysis::findings::{Contrast, Evidence};
use fathom_store::{Memo, Query, Reader, RunSet};
use fathom_trace::text::one_line;
use fathom_trace::{Preferences, Trial};

use crate::fields::split_by_fields;
use crate::{Result, Study};

/// By the version of the runs.
pub(crate) type Cache = Memo<(String, Preferences), Held>;

pub(crate) struct Held {
    experiment: Arc<Experiment>,
    /// By query, and by the version of the edits unless the query is empty.
    selections: Memo<(Query, Option<i64>), Selection, 4>,
}

/// The runs that a query matches, and the sums that its overview, findings and figures share.
pub(crate) struct Selection {
    pub experiment: Arc<Experiment>,
    /// None for all.
    numbers: Option<RunSet>,
    totals: OnceLock<BTreeMap<usize, Totals>>,
    contrasts: OnceLock<Vec<Contrast>>,
}

impl Selection {
    pub fn holds(&self, trial: &Trial) -> bool {
        self.numbers.as_ref().is_none_or(|numbers| numbers.contains(trial.number))
    }

    pub fn trials(&self) -> Vec<&Trial> {
        self.experiment.trials.iter().filter(|trial| self.holds(trial)).collect()
    }

    /// By condition.
    pub fn totals(&self) -> &BTreeMap<usize, Totals> {
        self.totals
            .get_or_init(|| self.experiment.totals_of_each(&self.experiment.by_condition(&self.trials())))
    }

    pub fn evidence(&self) -> Evidence<'_> {
        let mut evidence = Evidence::of(&self.experiment, &self.trials());
        evidence.contrasts = self.contrasts.get_or_init(|| evidence.against_baselines(self.totals())).clone();
        evidence
    }
}

impl Held {
    fn select(&self, typed: &str, reader: &Reader) -> fathom_store::Result<Arc<Selection>> {
        let mut query = Query::parse(typed)?;
        query.resolve_fields(reader)?;
        query.resolve_conditions(|name| runs_of_condition(&self.experiment, name))?;
        let edits = (!query.is_empty()).then(|| reader.edits_version()).transpose()?;
        self.selections.get_or_make((query.clone(), edits), || {
            let numbers = edits.map(|_| reader.matching(&query)).transpose()?.map(RunSet::from_iter);
            let (totals, contrasts) = Default::default();
            Ok(Selection { experiment: self.experiment.clone(), numbers, totals, contrasts })
        })
    }
}

impl Study {
    pub(crate) fn query(&self, typed: &str) -> Result<Query> {
        let mut query = Query::parse(typed)?;
        if query.names_fields() {
            self.store.read(|reader| query.resolve_fields(reader))?;
        }
        query.resolve_conditions(|name| {
            runs_of_condition(&self.store.read(|reader| self.held(reader))?.experiment, name)
        })?;
        Ok(query)
    }

    /// All from one view of the study.
    pub(crate) fn select<const N: usize>(&self, typed: [&str; N]) -> Result<[Arc<Selection>; N]> {
        let selections: Vec<_> = self.store.read(|reader| {
            let held = self.held(reader)?;
            typed.iter().map(|typed| held.select(typed, reader)).collect()
        })?;
        Ok(std::array::from_fn(|at| selections[at].clone()))
    }

    fn held(&self, reader: &Reader) -> fathom_store::Result<Arc<Held>> {
        let preferences = reader.preferences()?;
        self.experiment.get_or_make((reader.runs_version()?, preferences.clone()), || {
            let (mut setups, mut trials) = reader.trials()?;
            let keys = preferences.condition_keys.as_deref().unwrap_or_default();
            split_by_fields(reader, keys, &mut setups, &mut trials)?;
            let experiment = Arc::new(Experiment::new(setups, trials, &preferences));
            Ok(Held { experiment, selections: Memo::default() })
        })
    }
}

fn runs_of_condition(experiment: &Experiment, name: &str) -> fathom_store::Result<RunSet> {
    let conditions = experiment.conditions_named(name).ok_or_else(|| {
        let example =
            experiment.conditions.first().map_or(String::new(), |it| format!(", such as {}", it.id));
        let name = one_line(name, 80);
        fathom_store::Error::BadQuery(format!(
            "No condition is called “{name}”. Give its name or its id{example}."
        ))
    })?;
    let conditions = BTreeSet::from_iter(conditions);
    let trials =
        experiment.trials.iter().filter(|trial| conditions.contains(&experiment.condition_of(trial)));
    Ok(trials.map(|trial| trial.number).collect())
}

/// A query for the runs that match both.
pub(crate) fn within(query: &str, part: &str) -> String {
    format!("{part} {query}").trim().into()
}

pub(crate) fn query_for_runs<'a>(ids: impl IntoIterator<Item = &'a String>) -> String {
    format!("run:{}", Vec::from_iter(ids.into_iter().map(String::as_str)).join(","))
}
