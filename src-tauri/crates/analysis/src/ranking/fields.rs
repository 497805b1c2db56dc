//! Features of the user's own fields.

use fathom_trace::fields::number;
use fathom_trace::text::one_line;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::feature::at_quartiles;
use super::{Feature, Kind, Population, Subject};

/// A field with more values is a measure, an id or free text.
const MOST_VALUES: usize = 24;
/// Numbers of more values than this are compared by size.
const MOST_NUMBERS: usize = 4;
/// With fewer runs to compare, a field may seem fixed by chance.
const FEWEST_COMPARED: usize = 5;

/// One field's values, as they are read.
#[derive(Default)]
pub struct FieldValues {
    /// Each run, and a hash of its value.
    runs: Vec<(usize, u64)>,
    numbers: Vec<(usize, f64)>,
    /// The first values, up to one too many.
    values: Vec<(u64, String)>,
}

impl FieldValues {
    pub fn add(&mut self, run: usize, value: &str) {
        let hash = std::hash::BuildHasher::hash_one(&FxBuildHasher, value);
        // One text among the values makes it no measure.
        if self.numbers.len() == self.runs.len() {
            self.numbers.extend(number(value).map(|number| (run, number)));
        }
        self.runs.push((run, hash));
        if self.values.len() <= MOST_VALUES && self.values.iter().all(|(known, _)| *known != hash) {
            self.values.push((hash, one_line(value, 40)));
        }
    }

    /// A field that describes the sample or the condition says nothing of what a run did, and has none.
    pub fn features(&self, name: &str, population: &Population) -> Vec<Feature> {
        let (count, name) = (population.samples.len(), one_line(name, 60));
        let subject = format!("field {name}");
        let feature = |wording: [String; 2], values: &mut dyn Iterator<Item = (usize, bool)>| {
            let [has, lacks] = &wording;
            Feature::new(Kind::Value, Subject::Other(subject.clone()), [has, lacks], count, values)
        };
        let mut features = Vec::new();
        if self.runs.len() < count {
            let mut has = vec![false; count];
            self.runs.iter().for_each(|(run, _)| has[*run] = true);
            if !is_fixed(has.iter().map(|has| u64::from(*has)).enumerate(), population) {
                let wording = [format!("has the field {name}"), format!("has no field {name}")];
                features.push(feature(wording, &mut has.into_iter().enumerate()));
            }
        }
        if is_fixed(self.runs.iter().copied(), population) {
            return features;
        }
        if self.numbers.len() == self.runs.len() && self.values.len() > MOST_NUMBERS {
            let wording = |limit| ["at least", "under"].map(|side| format!("its {name} is {side} {limit}"));
            features.extend(at_quartiles(&subject, count, &self.numbers, wording));
        } else if self.values.len() <= MOST_VALUES {
            features.extend(self.values.iter().map(|(hash, value)| {
                let wording = ["is", "is not"].map(|verb| format!("its {name} {verb} “{value}”"));
                feature(wording, &mut self.runs.iter().map(|(run, own)| (*run, own == hash)))
            }));
        }
        features
    }
}

/// Whether the value is the same throughout each sample, or throughout each condition.
fn is_fixed(values: impl Iterator<Item = (usize, u64)> + Clone, population: &Population) -> bool {
    [&population.samples, &population.conditions].into_iter().any(|groups| {
        let (mut firsts, mut all) = (FxHashMap::default(), values.clone());
        let agree = all.all(|(run, value)| *firsts.entry(groups[run]).or_insert(value) == value);
        agree && values.clone().count() - firsts.len() >= FEWEST_COMPARED
    })
}
