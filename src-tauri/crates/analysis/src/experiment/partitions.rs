//! The ways to divide some conditions into the columns of a table.

use std::collections::HashMap;

use super::{Condition, Experiment, factors, only};
use crate::words::{capitalised, setting};

/// Up to this many conditions of one group are best shown each by itself.
const FEW_CONDITIONS: usize = 4;
const MOST_PARTS: usize = 40;

pub struct Partition {
    /// "Depth", or "Condition".
    pub title: String,
    pub parts: Vec<Part>,
}

pub struct Part {
    pub label: String,
    /// None if its conditions have several.
    pub colour: Option<u32>,
    pub conditions: Vec<usize>,
}

impl Experiment {
    /// By each factor and by condition. What the experiment varies comes before the model and the dataset that group it.
    pub fn partitions(&self, places: &[usize]) -> Vec<Partition> {
        let conditions = Vec::from_iter(places.iter().map(|at| &self.conditions[*at]));
        let is_one_group = only(conditions.iter().map(|it| it.group)).is_some();
        let name = |it: &Condition| if is_one_group { it.label.clone() } else { it.title.clone() };
        let whole = self.partition("Condition", places, name);
        let mut ranked = Vec::new();
        for factor in factors::of(&conditions) {
            let name = |it: &Condition| match factor.level(it) {
                Some(level) if level.cell.starts_with(|c: char| c.is_ascii_digit()) => {
                    capitalised(&level.phrase)
                }
                Some(level) => level.cell.clone(),
                None if factor.is_optional() => format!("No {}", setting(&factor.name)),
                None => "Not stated".into(),
            };
            let partition = self.partition(&factor.title, places, name);
            let mut within_groups = conditions.iter().flat_map(|it| &self.groups[it.group].factors);
            let is_known = factor.is_optional() || conditions.iter().all(|it| factor.level(it).is_some());
            let rank = if is_known && within_groups.any(|it| it.name == factor.name) { 1 } else { 3 };
            ranked.extend((partition.parts.len() < places.len()).then_some((rank, partition)));
        }
        ranked.push((if is_one_group && places.len() <= FEW_CONDITIONS { 0 } else { 2 }, whole));
        ranked.retain(|(_, it)| (2..=MOST_PARTS).contains(&it.parts.len()));
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, partition)| partition).collect()
    }

    fn partition(&self, title: &str, places: &[usize], name: impl Fn(&Condition) -> String) -> Partition {
        let (mut parts, mut labelled) = (Vec::<Part>::new(), HashMap::new());
        for at in places {
            let condition = &self.conditions[*at];
            let (label, colour) = (name(condition), Some(condition.colour));
            let place = *labelled.entry(label.clone()).or_insert(parts.len());
            match parts.get_mut(place) {
                Some(part) => {
                    part.conditions.push(*at);
                    part.colour = part.colour.filter(|own| *own == condition.colour);
                }
                None => parts.push(Part { label, colour, conditions: vec![*at] }),
            }
        }
        Partition { title: title.into(), parts }
    }
}
