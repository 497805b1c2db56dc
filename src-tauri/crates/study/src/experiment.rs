//! The study as an experiment, kept in memory until it changes, and queries that name its conditions.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use fathom_analysis::experiment::{Experiment, Totals};
use fathom_analysis::findings::{Contrast, Survey};
use fathom_store::{Memo, Query, Reader, RunSet};
use fathom_trace::text::one_line;
use fathom_trace::{Preferences, Trial};

use crate::fields::split_by_fields;
use crate::review::runs_to_recheck;
use crate::{Error, Result, Study};

/// By the version of the runs.
pub(crate) type Cache = Memo<(String, Preferences), Experiments>;

/// The experiments that the runs form, and the latest selections from them.
pub(crate) struct Experiments {
    /// The user's own runs; in a study with none, the demo's.
    main: Arc<Experiment>,
    /// The demo's runs, where the user has runs too. It is formed alone, so neither changes the other's conditions.
    demo: Option<Experiment>,
    whole: OnceLock<Arc<Experiment>>,
    /// By query, by the version of the edits unless the query is empty, and by whether the experiment is the whole.
    selections: Memo<(Query, Option<i64>, bool), Selection, 4>,
}

/// The runs that a query matches, and the sums that its overview, findings and figures share.
pub struct Selection {
    pub experiment: Arc<Experiment>,
    /// None for all.
    numbers: Option<RunSet>,
    totals: OnceLock<BTreeMap<usize, Totals>>,
    contrasts: OnceLock<Vec<Contrast>>,
}

impl Selection {
    pub fn contains(&self, trial: &Trial) -> bool {
        self.numbers.as_ref().is_none_or(|numbers| numbers.contains(trial.number))
    }

    pub fn trials(&self) -> Vec<&Trial> {
        self.experiment.trials.iter().filter(|trial| self.contains(trial)).collect()
    }

    /// By condition.
    pub fn totals(&self) -> &BTreeMap<usize, Totals> {
        self.totals
            .get_or_init(|| self.experiment.totals_of_each(&self.experiment.by_condition(&self.trials())))
    }

    pub fn evidence(&self) -> Survey<'_> {
        let mut evidence = Survey::of(&self.experiment, &self.trials());
        evidence.contrasts = self.contrasts.get_or_init(|| evidence.against_baselines(self.totals())).clone();
        evidence
    }
}

impl Experiments {
    /// With the demo's conditions after the user's own.
    fn whole(&self) -> &Arc<Experiment> {
        let Some(demo) = &self.demo else { return &self.main };
        self.whole.get_or_init(|| Arc::new(Experiment::clone(&self.main).followed_by(demo)))
    }

    /// A name such as “Depth 2” means the user's own conditions, unless the demo is asked for. An id means any.
    fn conditions_named(&self, typed: &str, with_demo: bool) -> Option<(&Arc<Experiment>, Vec<usize>)> {
        let own = self.main.conditions_named(typed).filter(|_| !with_demo);
        own.map(|named| (&self.main, named)).or_else(|| {
            let named = self.whole().conditions_named(typed)?;
            let ids = BTreeSet::from_iter(typed.split(',').map(|id| id.trim().to_lowercase()));
            let is_by_id = |at: &usize| {
                let condition = &self.whole().conditions[*at];
                ids.contains(&condition.id) || ids.contains(&condition.short_id)
            };
            (with_demo || named.iter().all(is_by_id)).then(|| (self.whole(), named))
        })
    }

    fn runs_of_condition(&self, name: &str, with_demo: bool) -> fathom_store::Result<RunSet> {
        let (experiment, conditions) = self.conditions_named(name, with_demo).ok_or_else(|| {
            let example =
                self.main.conditions.first().map_or(String::new(), |it| format!(", such as {}", it.id));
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

    /// All are of one experiment, which has the demo only if one of them matches some of it.
    fn select(&self, typed: &[&str], reader: &Reader) -> fathom_store::Result<Vec<Arc<Selection>>> {
        let (mut queries, mut is_whole) = (Vec::new(), false);
        for typed in typed {
            let mut query = Query::parse(typed)?;
            let with_demo = query.asks_for_demo();
            query.resolve_fields(reader)?;
            query.resolve_conditions(|name| self.runs_of_condition(name, with_demo))?;
            query.resolve_rechecks(|code| runs_to_recheck(reader, code))?;
            is_whole |= self.demo.is_some() && !query.is_empty() && !reader.matching_demo(&query)?.is_empty();
            queries.push(query);
        }
        let experiment = if is_whole { self.whole() } else { &self.main };
        let select = |query: Query| {
            let edits = (!query.is_empty()).then(|| reader.edits_version()).transpose()?;
            self.selections.get_or_make((query.clone(), edits, is_whole), || {
                let numbers = (is_whole || !query.is_empty()).then(|| reader.matching(&query)).transpose()?;
                let (numbers, (totals, contrasts)) = (numbers.map(RunSet::from_iter), Default::default());
                Ok(Selection { experiment: experiment.clone(), numbers, totals, contrasts })
            })
        };
        queries.into_iter().map(select).collect()
    }
}

impl Study {
    pub fn query(&self, typed: &str) -> Result<Query> {
        let mut query = Query::parse(typed)?;
        let with_demo = query.asks_for_demo();
        if query.names_fields() {
            self.store.read(|reader| query.resolve_fields(reader))?;
        }
        query.resolve_conditions(|name| {
            self.store.read(|reader| self.experiments(reader))?.runs_of_condition(name, with_demo)
        })?;
        query.resolve_rechecks(|code| self.store.read(|reader| runs_to_recheck(reader, code)))?;
        Ok(query)
    }

    /// All from one view of the study.
    pub fn select<const N: usize>(&self, typed: [&str; N]) -> Result<[Arc<Selection>; N]> {
        let selections = self.store.read(|reader| self.experiments(reader)?.select(&typed, reader))?;
        Ok(std::array::from_fn(|at| selections[at].clone()))
    }

    /// For looking up a run or a setting that may be the demo's. A figure takes its trials from [`Self::select`].
    pub fn whole_experiment(&self) -> Result<Arc<Experiment>> {
        Ok(self.store.read(|reader| self.experiments(reader))?.whole().clone())
    }

    /// The conditions that a name or an id means, as places in the experiment that comes with them.
    pub(crate) fn conditions_named(&self, typed: &str) -> Result<(Arc<Experiment>, Vec<usize>)> {
        let experiments = self.store.read(|reader| self.experiments(reader))?;
        let missing = || Error::not_found(format!("No condition is called “{}”.", one_line(typed, 80)));
        let (experiment, named) = experiments.conditions_named(typed, false).ok_or_else(missing)?;
        Ok((experiment.clone(), named))
    }

    fn experiments(&self, reader: &Reader) -> fathom_store::Result<Arc<Experiments>> {
        let preferences = reader.preferences()?;
        self.experiment.get_or_make((reader.runs_version()?, preferences.clone()), || {
            let form = |is_demo| -> fathom_store::Result<_> {
                let (mut setups, mut trials) = reader.trials(is_demo)?;
                let keys = preferences.condition_keys.as_deref().filter(|_| !trials.is_empty());
                split_by_fields(reader, keys.unwrap_or_default(), &mut setups, &mut trials)?;
                Ok(Experiment::new(setups, trials, &preferences))
            };
            let (main, demo) = match (form(false)?, form(true)?) {
                (own, demo) if own.trials.is_empty() => (demo, None),
                (own, demo) => (own, Some(demo).filter(|demo| !demo.trials.is_empty())),
            };
            Ok(Experiments {
                main: Arc::new(main),
                demo,
                whole: OnceLock::new(),
                selections: Memo::default(),
            })
        })
    }
}

/// A query for the runs that match both.
pub fn within(query: &str, part: &str) -> String {
    format!("{part} {query}").trim().into()
}

pub fn query_for_runs<'a>(ids: impl IntoIterator<Item = &'a String>) -> String {
    format!("run:{}", Vec::from_iter(ids.into_iter().map(String::as_str)).join(","))
}
