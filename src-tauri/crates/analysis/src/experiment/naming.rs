//! Each condition's id, label and colour, and names for sets of conditions.

use std::collections::{BTreeSet, HashMap};

use fathom_trace::settings::{
    COMPACTION, DATASET, DEPTH, FORK, HELPERS, METHOD, MODEL, NEW_QUESTIONS, QUESTION, RERUN,
};
use fathom_trace::short_id;

use super::factors::{self, Factor};
use super::keys::{COMMON_SETTINGS, FIXED, Values};
use super::{Condition, Group, only, phrases};
use crate::words;

/// The palette's first colours are those of the depths.
const DEPTH_COLOURS: u32 = 5;
const COLOURS: u32 = 10;

impl Condition {
    /// Whether what the user said of a condition with these settings could be about this one.
    pub fn fits(&self, settings: &Values) -> bool {
        FIXED.iter().all(|name| self.settings.contains_key(*name) == settings.contains_key(*name))
            && settings.iter().all(|(key, value)| self.settings.get(key) == Some(value))
    }

    fn is_made_here(&self) -> bool {
        self.is_rerun || self.value(DATASET) == Some(NEW_QUESTIONS)
    }
}

/// The condition that had these settings, even if a later import has told more of them.
pub(super) fn find(conditions: &[Condition], settings: &Values) -> Option<usize> {
    let fitting = conditions.iter().enumerate().filter(|(_, it)| it.fits(settings));
    let fitting: Vec<_> = fitting.map(|(at, it)| (it.settings.len() > settings.len(), at)).collect();
    fitting.iter().min().filter(|(is_fuller, _)| !is_fuller || fitting.len() == 1).map(|(_, at)| *at)
}

pub(super) fn name(conditions: &mut [Condition], groups: &[Group], given: &[(Values, String)]) {
    for condition in conditions.iter_mut() {
        let settings = condition.settings.iter().flat_map(|(name, value)| [&**name, value]);
        condition.short_id = short_id(&Vec::from_iter(settings))[..8].into();
        condition.id = slug(condition);
    }
    let mut colours: HashMap<String, u32> = HashMap::new();
    for group in groups {
        let members = &mut conditions[group.conditions.clone()];
        let labels = labels(members, group);
        let mut taken = BTreeSet::new();
        let mut unused = (DEPTH_COLOURS..COLOURS).chain((0..DEPTH_COLOURS).rev()).chain(COLOURS..);
        for (condition, label) in members.iter_mut().zip(labels) {
            let of_depth = condition.depth().map(|depth| depth.min(DEPTH_COLOURS - 1));
            let mut wished = colours.get(&label).copied().into_iter().chain(of_depth).chain(&mut unused);
            let free = wished.find(|colour| taken.insert(*colour)).unwrap_or_default();
            condition.colour = free % COLOURS;
            colours.entry(label.clone()).or_insert(free);
            condition.label = label;
            condition.values = Vec::from_iter(group.factors.iter().map(|factor| {
                let cell = factor.level(condition).map(|level| level.cell.clone());
                cell.or_else(|| Some(phrases::alone(&factor.name, factor.value(condition)?)))
            }));
        }
    }
    for (settings, name) in given {
        if let Some(at) = find(conditions, settings) {
            (conditions[at].label, conditions[at].is_named) = (name.clone(), true);
        }
    }
    for condition in conditions.iter_mut() {
        let group = &groups[condition.group];
        let names = group.model.iter().filter(|_| condition.value(MODEL).is_some()).chain(&group.dataset);
        condition.title = match Vec::from_iter(names.cloned()).join(" on ") {
            names if names.is_empty() => condition.label.clone(),
            names => format!("{} ({names})", condition.label),
        };
    }
    let mut bearers: HashMap<String, usize> = HashMap::new();
    conditions.iter().for_each(|condition| *bearers.entry(condition.id.clone()).or_default() += 1);
    for condition in conditions.iter_mut().filter(|condition| bearers[&condition.id] > 1) {
        condition.id = format!("{}/{}", condition.id, condition.short_id);
    }
}

/// No two are the same.
fn labels(members: &[Condition], group: &Group) -> Vec<String> {
    let mut lacks = Lacks { factors: &group.factors, members, by_known: HashMap::new() };
    let label = |own| {
        let own: &Condition = own;
        let parts = match own.is_made_here() || group.factors.is_empty() {
            true => by_settings(own, members, group),
            false => by_factors(own, group, lacks.of(own)),
        };
        if parts.is_empty() { "No known settings".into() } else { parts.join(" · ") }
    };
    let labels: Vec<String> = members.iter().map(label).collect();
    let mut seen = BTreeSet::new();
    let unique = |(label, own): (String, &Condition)| match seen.insert(label.clone()) {
        true => label,
        false => format!("{label} · {}", own.short_id),
    };
    labels.into_iter().zip(members).map(unique).collect()
}

/// A factor that a condition lacks is worth naming only beside one that has it and is the same in all else.
struct Lacks<'a> {
    factors: &'a [Factor],
    members: &'a [Condition],
    /// By which factors are known, and then by their values: the first other factor that such a condition has.
    by_known: HashMap<Vec<bool>, HashMap<Vec<Option<&'a str>>, usize>>,
}

impl<'a> Lacks<'a> {
    fn of(&mut self, own: &'a Condition) -> Option<usize> {
        let (factors, members) = (self.factors, self.members);
        let known: Vec<_> = factors.iter().map(|factor| factor.value(own).is_some()).collect();
        let values = |it: &'a Condition| {
            Vec::from_iter(factors.iter().zip(&known).map(|(factor, is)| factor.value(it).filter(|_| *is)))
        };
        let fuller = self.by_known.entry(known.clone()).or_insert_with(|| {
            let extra = |it: &'a Condition| {
                let extra = (0..factors.len()).find(|at| !known[*at] && factors[*at].value(it).is_some());
                Some((values(it), extra?))
            };
            members.iter().rev().filter(|it| !it.is_rerun).filter_map(extra).collect()
        });
        fuller.get(&values(own)).copied()
    }
}

/// Its depth says that it is an RLM or a plain call.
fn is_implied(name: &str, value: &str, has_depth: bool) -> bool {
    name == METHOD && has_depth && ["rlm", "plain"].contains(&value)
}

fn by_factors(own: &Condition, group: &Group, lacked: Option<usize>) -> Vec<String> {
    let has_depth = group.factors.iter().any(|it| it.name == DEPTH && it.value(own).is_some());
    let part = |(at, factor): (usize, &Factor)| match factor.value(own) {
        Some(value) if is_implied(&factor.name, value, has_depth) => None,
        Some(_) => factor.level(own).map(|level| level.phrase.clone()),
        None => (lacked == Some(at)).then(|| phrases::lacking(&factor.name)),
    };
    group.factors.iter().enumerate().filter_map(part).collect()
}

/// For a lone condition, and for those made in Fathom, which follow no design: what it is, and what sets it apart.
fn by_settings(own: &Condition, members: &[Condition], group: &Group) -> Vec<String> {
    let is_alike = |other: &&Condition| {
        (other.is_plain(), other.is_rerun, other.value(METHOD))
            == (own.is_plain(), own.is_rerun, own.value(METHOD))
    };
    let is_told = |name: &str, value: &str| match name {
        MODEL => group.model.is_none(),
        DEPTH | METHOD | RERUN | FORK | QUESTION | COMPACTION | HELPERS => true,
        _ => members.iter().filter(is_alike).any(|other| other.value(name) != Some(value)),
    };
    let phrase = |(name, value): (&str, &str)| phrases::alone_in(own, name, value);
    let told: Vec<_> = stated(own).filter(|(name, value)| is_told(name, value)).map(phrase).collect();
    if told.is_empty() { stated(own).filter(|it| it.0 != DATASET).map(phrase).collect() } else { told }
}

/// The usual settings, and then the rest.
fn stated(own: &Condition) -> impl Iterator<Item = (&str, &str)> {
    let others = own.settings.keys().map(String::as_str).filter(|name| !COMMON_SETTINGS.contains(name));
    let all = COMMON_SETTINGS.into_iter().chain(others).filter_map(|name| Some((name, own.value(name)?)));
    all.filter(|(name, value)| !is_implied(name, value, own.value(DEPTH).is_some()))
}

/// `oolong/gpt-5/depth-2`
fn slug(own: &Condition) -> String {
    let part = |(name, value)| {
        let phrase = phrases::alone(name, value).to_lowercase();
        phrase.replace(|c: char| !c.is_alphanumeric() && !['.', '_'].contains(&c), "-")
    };
    let parts: Vec<_> = stated(own).map(part).collect();
    if parts.is_empty() { "unknown".into() } else { parts.join("/") }
}

/// The part of a condition's label that `other` does not share.
pub(super) fn apart_from(own: &Condition, other: &Condition, factors: &[Factor]) -> String {
    let differing = Vec::from_iter(factors.iter().filter(|factor| factor.value(own) != factor.value(other)));
    let stated =
        Vec::from_iter(differing.iter().filter_map(|factor| Some(factor.level(own)?.phrase.as_str())));
    match differing.first() {
        Some(factor) if !own.is_named && stated.is_empty() => phrases::lacking(&factor.name),
        Some(_) if !own.is_named => stated.join(" · "),
        _ => own.label.clone(),
    }
}

/// Two sides by their labels, or else their titles. With `may_pool`, sets of conditions go by what separates them.
pub(crate) fn side_names(sides: [&[&Condition]; 2], may_pool: bool) -> Option<[String; 2]> {
    let by = |name: fn(&Condition) -> &String| {
        let [a, b] = sides.map(|side| only(side.iter().map(|it| name(it))));
        Some([a?.clone(), b?.clone()]).filter(|[a, b]| a != b)
    };
    let [groups_a, groups_b] = sides.map(|side| BTreeSet::from_iter(side.iter().map(|it| it.group)));
    let labels = by(|it| &it.label).filter(|_| groups_a == groups_b);
    labels.or_else(|| by(|it| &it.title)).or_else(|| {
        let has_runs = may_pool && sides.iter().all(|side| !side.is_empty());
        Some(by_factor(has_runs.then(|| factors::separating(sides))?.first()?, sides))
    })
}

/// "8k" and "66k"
fn by_factor(factor: &Factor, sides: [&[&Condition]; 2]) -> [String; 2] {
    let phrase = |it: &&Condition| factor.level(it).map(|level| level.phrase.clone());
    let phrases = sides.map(|side| BTreeSet::from_iter(side.iter().map(phrase)));
    [0, 1].map(|side| {
        if phrases[side].len() > 1 && phrases[1 - side].iter().all(Option::is_none) {
            return format!("Any {}", words::setting(&factor.name));
        }
        let told =
            phrases[side].iter().map(|it| it.clone().unwrap_or_else(|| phrases::lacking(&factor.name)));
        words::some_of(&Vec::from_iter(told), 2)
    })
}
