//! Which settings make a condition.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use fathom_trace::settings::{
    ARM, CONDITION, DATASET, DEPTH, EXPERIMENT, FILE, FOLDER, MAX_STEPS, METHOD, MODEL, NEW_QUESTIONS,
    NOT_KEPT, OF_THE_LAB, REASONING_EFFORT, REPEAT, RERUN, SCORED_BY, SCRIPTED, SUB_BACKEND, SUBSTITUTE_FOR,
    TEMPERATURE, TOP_P, TUNING,
};
use fathom_trace::{Basis, Key, Preferences, Settings, Setup, Trial};
use rustc_hash::FxHashMap;
use serde::Serialize;
use specta::Type;

use super::differences::DESCRIPTIVE;
use super::{file_names, unstated};
use crate::link::{ModelFit, model_fit};

pub(super) type Values = BTreeMap<String, String>;
/// Each set of setups that has run one sample.
pub(super) type Meetings = BTreeSet<Vec<usize>>;

/// These make conditions wherever they are stated.
pub(super) const COMMON_SETTINGS: [&str; 10] =
    [DATASET, MODEL, RERUN, DEPTH, METHOD, MAX_STEPS, TEMPERATURE, CONDITION, ARM, SCRIPTED];
/// These do so whatever the user has chosen.
pub(super) const FIXED: [&str; 2] = [RERUN, SCRIPTED];
/// A setting with one of these words names arms, even if each arm has samples of its own.
const ARM_WORDS: [&str; 8] =
    ["arm", "scaffold", "pipeline", "variant", "strategy", "approach", "technique", "treatment"];
/// So do these where a log states them: traces seldom name their samples, and nobody varies these by the task.
const DELIBERATE: [&str; 5] = [REASONING_EFFORT, TOP_P, "top_k", "thinking", "thinking_budget"];
const EXAMPLES: usize = 4;

/// A setting that some run has.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct ConditionKey {
    pub name: String,
    /// It tells conditions apart.
    pub is_used: bool,
    /// It always does.
    pub is_fixed: bool,
    /// The user said that runs which differ only in it are repeats.
    pub are_repeats: bool,
    pub value_count: u32,
    pub examples: Vec<String>,
}

/// A row without a log knows less than its neighbours with one. It takes what all of its batch that know agree on.
/// Where the two ran the same sample, a value that a row leaves out is what sets it apart.
pub(super) fn completed(setups: &[Setup], meetings: &Meetings) -> Vec<Values> {
    let batch = |setup: &Setup| {
        let names =
            [EXPERIMENT, DATASET, METHOD, DEPTH].map(|name| setup.settings.value(name).map(str::to_owned));
        Some((setup.table?, names))
    };
    let mut agreed: HashMap<_, BTreeMap<&str, Option<&str>>> = HashMap::new();
    let mut members: HashMap<_, Vec<&Setup>> = HashMap::new();
    for (batch, setup) in setups.iter().filter_map(|setup| Some((batch(setup)?, setup))) {
        members.entry(batch.clone()).or_default().push(setup);
        let values = agreed.entry(batch).or_default();
        for (name, setting) in setup.settings.iter().filter(|(name, _)| *name != REPEAT) {
            let value = values.entry(name).or_insert(Some(&setting.value));
            *value = value.filter(|value| *value == setting.value);
        }
    }
    for (batch, members) in members {
        agreed
            .entry(batch)
            .or_default()
            .extend(unstated::disputed(&members).into_iter().map(|name| (name, None)));
    }
    let mut models: HashMap<Key, BTreeMap<&str, &Settings>> = HashMap::new();
    for setup in setups {
        if let Some((table, model)) = setup.table.zip(setup.settings.get(MODEL)) {
            models.entry(table).or_default().insert(&model.value, &setup.settings);
        }
    }
    // Two models that the rows themselves name stay two.
    let is_logged = |held: &&Settings| held.get(MODEL).is_some_and(|model| model.basis == Basis::Log);
    models.retain(|_, named| named.len() == 2 && named.values().filter(|held| is_logged(held)).count() == 1);
    let (of_siblings, of_arms) = (agreed_by_siblings(setups), models_of_arms(setups));
    let mut left_out = HashSet::new();
    for meeting in meetings {
        let mut stated: HashMap<_, BTreeSet<&str>> = HashMap::new();
        for setup in meeting.iter().map(|at| &setups[*at]) {
            let own =
                setup.settings.iter().filter(|(_, it)| it.basis == Basis::Results).map(|(name, _)| name);
            stated.entry((setup.table, setup.settings.value(REPEAT))).or_default().extend(own);
        }
        for at in meeting {
            let names = &stated[&(setups[*at].table, setups[*at].settings.value(REPEAT))];
            left_out.extend(
                names.iter().filter(|name| setups[*at].settings.get(name).is_none()).map(|name| (*at, *name)),
            );
        }
    }
    // Where only logs state the method and depth, a row whose log is missing is of the batch that they all name.
    let (mut batches, mut logs): (HashMap<_, Vec<_>>, HashMap<_, HashSet<_>>) = Default::default();
    agreed.keys().for_each(|batch| batches.entry((batch.0, batch.1[..2].to_vec())).or_default().push(batch));
    for (at, setup) in setups.iter().enumerate() {
        if setup.settings.get(METHOD).is_some_and(|it| it.basis == Basis::Log) {
            logs.entry(setup.table).or_default().insert(at);
        }
    }
    let mut beside_a_log = HashSet::new();
    for meeting in meetings {
        let is_logged = |at: &&usize| logs.get(&setups[**at].table).is_some_and(|logs| logs.contains(at));
        let tables = HashSet::<_>::from_iter(meeting.iter().filter(is_logged).map(|at| setups[*at].table));
        beside_a_log.extend(meeting.iter().copied().filter(|at| tables.contains(&setups[*at].table)));
    }
    let logged_batch = |at: usize, (table, own): &(Key, [Option<String>; 4])| {
        let [_, _, None, None] = own else { return None };
        let mut others = batches[&(*table, own[..2].to_vec())].iter().filter(|(_, names)| names != own);
        let only = others.next().filter(|_| others.next().is_none())?;
        (logs.contains_key(&Some(*table)) && !beside_a_log.contains(&at)).then(|| (*only).clone())
    };
    let complete = |(at, setup): (usize, &Setup)| {
        let own_batch = batch(setup).map(|own| logged_batch(at, &own).unwrap_or(own));
        let shared = own_batch.into_iter().flat_map(|batch| &agreed[&batch]);
        let shared = shared.filter(|(name, _)| !left_out.contains(&(at, **name)));
        let own = setup.settings.iter().map(|(name, setting)| (name, setting.value.as_str()));
        let assumed =
            siblings(setup).and_then(|siblings| of_siblings.get(&siblings)).map(|model| (MODEL, *model));
        let assumed = arm(setup).and_then(|arm| Some((MODEL, (*of_arms.get(&arm)?)?))).or(assumed);
        let all =
            assumed.into_iter().chain(shared.filter_map(|(name, value)| Some((*name, (*value)?)))).chain(own);
        // A log may add a date to the model that its table names.
        let namesakes =
            setup.table.and_then(|table| models.get(&table)).into_iter().flat_map(|it| it.values().copied());
        let namesakes = namesakes.filter(|other| model_fit(&setup.settings, other) == ModelFit::Same);
        let model = namesakes.filter_map(|other| Some((MODEL, other.value(MODEL)?))).next();
        all.chain(model).map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
    };
    let mut completed: Vec<_> = setups.iter().enumerate().map(complete).collect();
    unstated::assume_unshown(setups, &mut completed);
    completed
}

fn arm(setup: &Setup) -> Option<(Key, &str)> {
    Some((setup.shape?, setup.settings.value(ARM)?))
}

/// The model of each arm whose rows name only one. A row that failed often names none.
fn models_of_arms(setups: &[Setup]) -> HashMap<(Key, &str), Option<&str>> {
    let mut models = HashMap::new();
    for (arm, model) in setups.iter().filter_map(|setup| arm(setup).zip(setup.settings.value(MODEL))) {
        let held = models.entry(arm).or_insert(Some(model));
        *held = held.filter(|held| *held == model);
    }
    models
}

/// Tables of one shape in one folder.
fn siblings(setup: &Setup) -> Option<(Key, &str)> {
    Some((setup.shape?, setup.file_names[0].as_ref()?.path.rsplit_once('/')?.0))
}

/// The model of a table that has no logs, where the logs of two or more tables beside it all name one.
fn agreed_by_siblings(setups: &[Setup]) -> HashMap<(Key, &str), &str> {
    let mut logged: HashMap<_, (BTreeSet<_>, BTreeSet<_>)> = HashMap::new();
    for (setup, model) in setups.iter().filter_map(|setup| Some((setup, setup.settings.get(MODEL)?))) {
        let Some((models, tables)) = siblings(setup).map(|it| logged.entry(it).or_default()) else {
            continue;
        };
        models.insert(model.value.as_str());
        tables.extend(setup.table.filter(|_| model.basis == Basis::Log));
    }
    let agreeing = logged.into_iter().filter(|(_, (models, tables))| models.len() == 1 && tables.len() > 1);
    agreeing.filter_map(|(siblings, (models, _))| Some((siblings, *models.first()?))).collect()
}

pub(super) fn meetings(trials: &[Trial]) -> Meetings {
    let mut meetings = Meetings::new();
    let mut setups = Vec::new();
    for sample in trials.chunk_by(|a, b| a.sample == b.sample) {
        setups.clear();
        setups.extend(sample.iter().map(|trial| trial.setup));
        setups.sort_unstable();
        setups.dedup();
        if !meetings.contains(&setups) {
            meetings.insert(setups.clone());
        }
    }
    meetings
}

/// Setups of one shape that may have run the same samples, though nothing shows it: those with the same ids, and
/// those with none. The second set adds those that have only questions, which each arm may word in its own way.
fn possible_meetings(setups: &[Setup], trials: &[Trial], meetings: &Meetings) -> [Meetings; 2] {
    let mut by_id: FxHashMap<(Key, Option<&str>), Vec<usize>> = FxHashMap::default();
    let is_listed = |setup: &Setup| setup.file_names[0].as_ref().is_some_and(|name| !name.holds_one_run);
    for trial in trials.iter().filter(|trial| setups.len() > 1 && is_listed(&setups[trial.setup])) {
        let Some(shape) = setups[trial.setup].shape else { continue };
        let met = by_id.entry((shape, trial.sample_id.as_deref())).or_default();
        if let Err(place) = met.binary_search(&trial.setup) {
            met.insert(place, trial.setup);
        }
    }
    let [mut likely, mut possible] = [meetings.clone(), meetings.clone()];
    for ((_, id), met) in by_id {
        likely.insert(Vec::from_iter(
            met.iter().copied().filter(|at| id.is_some() || setups[*at].is_anonymous),
        ));
        possible.insert(met);
    }
    [likely, possible]
}

/// Also cuts each setup down to the values that make its condition. `completed` are the setups' values.
pub(super) fn choose(
    (setups, completed): (&[Setup], &[Values]),
    trials: &[Trial],
    meetings: &Meetings,
    preferences: &Preferences,
) -> (Vec<ConditionKey>, Vec<Values>) {
    let chosen = preferences.condition_keys.as_deref();
    let is_chosen = |name: &str| chosen.map(|chosen| chosen.iter().any(|it| it == name));
    let are_repeats = |name: &str| preferences.repeats.get(name) == Some(&true);
    let [likely, possible] = possible_meetings(setups, trials, meetings);
    let values = values_by_name(completed);
    let is_own = |name: &str| {
        let is_a_field =
            setups.iter().any(|it| it.settings.get(name).is_some_and(|it| it.basis == Basis::Results));
        is_a_field && name != EXPERIMENT && !TUNING.contains(&name) && !DESCRIPTIVE.contains(&name)
    };
    // Two fields with two values each say more than the one with four that joins them. A name only stands in for a
    // setting that was not logged.
    let mut names: Vec<_> = values.keys().copied().collect();
    names.sort_by_cached_key(|name| {
        let common =
            COMMON_SETTINGS.iter().position(|common| common == name).unwrap_or(COMMON_SETTINGS.len());
        let is_a_name = [EXPERIMENT, SUB_BACKEND].contains(name) || DESCRIPTIVE.contains(name);
        (common, is_a_name, !is_own(name), is_own(name).then(|| values[name].len()))
    });
    let mut conditions = vec![Values::new(); setups.len()];
    let take = |conditions: &mut [Values], name: &str, is_taken: &dyn Fn(&Values) -> bool| {
        for (condition, setup) in conditions.iter_mut().zip(completed).filter(|(_, setup)| is_taken(setup)) {
            condition.extend(setup.get(name).map(|value| (name.to_owned(), value.clone())));
        }
    };
    // What the user called repeats is set apart first, so that nothing else takes its place.
    let (ruled_out, names): (Vec<_>, Vec<_>) = names.into_iter().partition(|name| are_repeats(name));
    ruled_out.iter().for_each(|name| take(&mut conditions, name, &|_| true));
    for name in names.iter().copied() {
        if FIXED.contains(&name) || is_chosen(name).unwrap_or(COMMON_SETTINGS.contains(&name)) {
            take(&mut conditions, name, &|_| true);
        } else if chosen.is_none() && ![REPEAT, SUBSTITUTE_FOR, SCORED_BY, NOT_KEPT].contains(&name) {
            let shapes = is_own(name).then_some(setups);
            let mut needing = needing(name, &conditions, completed, shapes, &likely);
            needing.extend(changed_in_the_lab(name, completed).filter(|_| OF_THE_LAB.contains(&name)));
            take(&mut conditions, name, &|setup| needing.contains(&scope(setup)));
        }
    }
    let names_arms = |name: &str| {
        let is_logged = |setup: &Setup| setup.settings.get(name).is_some_and(|it| it.basis == Basis::Log);
        name.split('_').any(|it| ARM_WORDS.contains(&it))
            || (DELIBERATE.contains(&name) && setups.iter().any(is_logged))
    };
    for name in names.iter().filter(|name| chosen.is_none() && names_arms(name)) {
        let everyone = Meetings::from([Vec::from_iter(0..setups.len())]);
        let needing = needing(name, &conditions, completed, None, &everyone);
        take(&mut conditions, name, &|setup| needing.contains(&scope(setup)));
    }
    for name in names.iter().filter(|_| chosen.is_none()) {
        let needing = unstated::left_at_default(name, &conditions, (setups, completed), meetings);
        take(&mut conditions, name, &|setup| needing.contains(&scope(setup)));
    }
    if [FILE, FOLDER].into_iter().any(|name| is_chosen(name).unwrap_or(true)) {
        file_names::tell_apart(setups, &possible, &mut conditions);
    }
    let named = conditions.clone();
    for condition in &mut conditions {
        condition.retain(|name, _| {
            !are_repeats(name) && (FIXED.contains(&name.as_str()) || is_chosen(name).unwrap_or(true))
        });
    }
    let (of_paths, used) = (values_by_name(&named), values_by_name(&conditions));
    let of_paths = of_paths.iter().filter(|(name, _)| !values.contains_key(*name));
    let all = names.iter().chain(&ruled_out).map(|name| (name, &values[name])).chain(of_paths);
    let keys = all.map(|(name, values)| ConditionKey {
        name: (*name).to_owned(),
        is_used: used.contains_key(name),
        is_fixed: FIXED.contains(name),
        are_repeats: are_repeats(name),
        value_count: values.len() as u32,
        examples: values.iter().take(EXAMPLES).map(|value| (*value).to_owned()).collect(),
    });
    (keys.collect(), conditions)
}

fn values_by_name(setups: &[Values]) -> BTreeMap<&str, BTreeSet<&str>> {
    let mut values: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for (name, value) in setups.iter().flatten() {
        values.entry(name).or_default().insert(value);
    }
    values
}

pub(super) type Scope<'a> = [Option<&'a String>; 3];

/// So that one experiment's settings do not split another's conditions.
pub(super) fn scope(setup: &Values) -> Scope<'_> {
    [DATASET, MODEL, RERUN].map(|name| setup.get(name))
}

/// A run made here logs all that was changed, so there a missing value is a value too.
fn changed_in_the_lab<'a>(name: &str, setups: &'a [Values]) -> impl Iterator<Item = Scope<'a>> {
    let is_made_here = |setup: &&Values| {
        setup.contains_key(RERUN) || setup.get(DATASET).is_some_and(|it| it == NEW_QUESTIONS)
    };
    let changed: Vec<_> = setups.iter().filter(is_made_here).filter(|it| it.contains_key(name)).collect();
    changed.into_iter().map(scope)
}

/// Where runs that differ in `name` would pass for repeats without it, though they are not. With `shapes`, a value
/// that one of two files of a shape lacks counts as a difference.
fn needing<'a>(
    name: &str,
    conditions: &[Values],
    setups: &'a [Values],
    shapes: Option<&[Setup]>,
    meetings: &Meetings,
) -> BTreeSet<Scope<'a>> {
    // What is left of a value once all that could be a repeat's own mark is taken out.
    let unnumbered = |value: &str| match name {
        _ if shapes.is_some() || TUNING.contains(&name) => value.to_owned(),
        _ if name == EXPERIMENT || DESCRIPTIVE.contains(&name) => {
            value.replace(|c: char| c.is_ascii_digit(), "")
        }
        _ => String::new(),
    };
    let of_meeting = |meeting: &Vec<usize>| {
        let (mut of_repeat, mut of_condition, mut of_shape) =
            (HashMap::new(), HashMap::new(), HashMap::new());
        let differing = meeting.iter().filter(|at| {
            let (setup, condition) = (&setups[**at], &conditions[**at]);
            let (value, shape) = (setup.get(name), shapes.and_then(|setups| setups[**at].shape));
            let is_left_out = shape.is_some()
                && *of_shape.entry((condition, shape)).or_insert(value.is_some()) != value.is_some();
            is_left_out
                || value.is_some_and(|value| {
                    *of_repeat.entry((condition, setup.get(REPEAT))).or_insert(value) != value
                        || unnumbered(of_condition.entry(condition).or_insert(value)) != unnumbered(value)
                })
        });
        differing.map(|at| scope(&setups[*at])).collect::<Vec<_>>()
    };
    meetings.iter().filter(|meeting| meeting.len() > 1).flat_map(of_meeting).collect()
}
