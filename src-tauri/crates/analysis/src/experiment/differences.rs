//! The settings in which two sides differ.

use std::collections::{BTreeMap, BTreeSet};

use fathom_trace::settings::{
    BOOKKEEPING, DATASET, DEPTH, MAX_STEPS, METHOD, MODEL, OF_THE_LAB, TEMPERATURE, TUNING,
};
use fathom_trace::{Settings, Trial};
use serde::Serialize;
use specta::Type;

use super::Experiment;
use super::factors::{ARM_NAMES, is_optional};
use super::matching::Match;
use super::order::pieces;

/// The first of these that differs is taken as what the comparison is about.
const LIKELY_SUBJECTS: [&str; 6] = [DEPTH, METHOD, MODEL, DATASET, MAX_STEPS, TEMPERATURE];
/// A plain call has no use for the rest.
const OF_A_PLAIN_CALL: [&str; 4] = [DEPTH, MODEL, DATASET, TEMPERATURE];
/// What a results file's header may say of its runs, which does not change how they behave.
pub(crate) const DESCRIPTIVE: [&str; 10] =
    ["name", "run_name", "title", "label", "tag", "description", "note", "notes", "comment", "output_file"];

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Difference {
    pub name: String,
    /// Each side's values; none if that side never states the setting.
    pub a: Vec<String>,
    pub b: Vec<String>,
    /// Both sides state it.
    pub is_certain: bool,
}

impl Difference {
    /// As a deployment's name may repeat the model's, or `iter30` a step cap of 30.
    fn only_spells_out(&self, other: &Self) -> bool {
        let spells = |name: &String, value: &String| {
            let (is_word, name, value) = (name.contains(char::is_alphabetic), pieces(name), pieces(value));
            is_word && !value.is_empty() && name.windows(value.len()).any(|part| part == value)
        };
        [(&self.a, &other.a), (&self.b, &other.b)].iter().all(|(names, values)| {
            names.is_empty() == values.is_empty()
                && names.iter().all(|name| values.iter().any(|value| spells(name, value)))
        })
    }
}

/// Certain ones first, and among them those in `named`.
pub(super) fn of(experiment: &Experiment, matches: &[Match], named: &[String]) -> Vec<Difference> {
    let setups = |side: &Vec<&Trial>| side.iter().map(|trial| trial.setup).collect::<BTreeSet<_>>();
    let are_alike = |a: &Match, b: &Match| {
        a.iter().zip(b).all(|(a, b)| a.iter().map(|it| it.setup).eq(b.iter().map(|it| it.setup)))
    };
    let kinds: BTreeSet<_> =
        matches.chunk_by(are_alike).map(|alike| alike[0].each_ref().map(setups)).collect();
    let mut differing: BTreeMap<&str, [BTreeSet<&str>; 2]> = BTreeMap::new();
    let mut known_to_both = BTreeSet::new();
    for kind in kinds {
        let sides: [Vec<&Settings>; 2] =
            kind.map(|side| side.into_iter().map(|setup| &experiment.setups[setup].settings).collect());
        let [a, b] = sides.each_ref().map(|side| side.iter().all(|held| held.value(METHOD) == Some("plain")));
        let names: BTreeSet<_> =
            sides.iter().flatten().flat_map(|held| held.iter()).map(|(name, _)| name).collect();
        for name in names {
            let is_idle = [&BOOKKEEPING[..], &ARM_NAMES, &DESCRIPTIVE].iter().any(|it| it.contains(&name));
            if is_idle || (a != b && !OF_A_PLAIN_CALL.contains(&name)) {
                continue;
            }
            let [a, b]: [BTreeSet<_>; 2] =
                sides.each_ref().map(|side| side.iter().filter_map(|held| held.value(name)).collect());
            let is_certain = !a.is_empty() && !b.is_empty();
            if is_certain && known_to_both.insert(name) {
                differing.remove(name);
            }
            if a != b && is_certain == known_to_both.contains(name) {
                let values = differing.entry(name).or_default();
                values[0].extend(a);
                values[1].extend(b);
            }
        }
    }
    let differences = differing.into_iter().map(|(name, values)| {
        let [a, b] = values.map(|values| values.into_iter().map(String::from).collect());
        Difference { name: name.into(), a, b, is_certain: known_to_both.contains(name) }
    });
    let mut differences: Vec<_> = differences.collect();
    let is_real = |it: &&Difference| {
        let name = it.name.as_str();
        let is_known = !is_optional(name) || TUNING.contains(&name) || OF_THE_LAB.contains(&name);
        is_known || experiment.keys.iter().any(|key| key.is_used && key.name == name)
    };
    let real: Vec<_> = differences.iter().filter(is_real).cloned().collect();
    differences.retain(|it| real.contains(it) || !real.iter().any(|other| it.only_spells_out(other)));
    differences.sort_by_key(|it| {
        let likely = LIKELY_SUBJECTS.iter().position(|name| *name == it.name);
        (!it.is_certain, !named.contains(&it.name), likely.unwrap_or(usize::MAX))
    });
    differences
}
