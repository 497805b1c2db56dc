//! Files whose records are steps or events, of one run or of several that take turns.

use std::collections::HashMap;
use std::ops::Range;

use fathom_trace::{Mapping, Role};

use super::steps::{Steps, under_kind};
use crate::item::Item;
use crate::leaves::{self, Leaf, Leaves, Lists, is_within};
use crate::limits::MAX_FIELDS;

/// The last value under a name that has no role in a step.
struct LastValue {
    leaf: Leaf<'static>,
    varies: bool,
    /// How many records of steps there had been by then; None if it stood in one.
    after: Option<usize>,
}

/// The records of one run.
pub struct Group {
    pub steps: Steps,
    values: Vec<LastValue>,
    /// How many of its records have had a part of a step.
    step_records: usize,
    places: HashMap<String, usize>,
    number: Option<f64>,
    /// Its first records, up to the first step.
    pub identity: String,
    pub head: Range<u64>,
    pub body: Range<u64>,
    pub line: u64,
    pub separator: Option<u8>,
    /// The limit has left out some of its values.
    pub is_cut: bool,
}

#[derive(Default)]
pub struct Groups {
    pub all: Vec<Group>,
    open: HashMap<Vec<String>, usize>,
}

impl Groups {
    pub fn push(&mut self, mapping: &Mapping, item: &Item) {
        let leaves = under_kind(mapping, leaves::of_item(item, Lists::Repeated));
        let text = |path: &String| leaves.text(std::slice::from_ref(path));
        let key: Vec<_> = mapping.paths(Role::GroupBy).iter().filter_map(text).collect();
        let is_at_root = leaves.text(mapping.paths(Role::StepDepth)).is_none_or(|depth| depth == "0");
        let number = leaves.text(mapping.paths(Role::StepNumber)).and_then(|number| number.parse().ok());
        let number = number.filter(|_| is_at_root);
        // A record that names no run belongs to the latest, and a count that starts over begins another.
        let known = if key.is_empty() { self.all.len().checked_sub(1) } else { self.open.get(&key).copied() };
        let goes_on =
            |at: &usize| number.zip(self.all[*at].number).is_none_or(|(own, last): (f64, f64)| own >= last);
        let is_nameless = |at: &usize| !self.all[*at].has_step() && self.open.is_empty();
        let at = known.filter(goes_on).or(self.all.len().checked_sub(1).filter(is_nameless)).unwrap_or_else(
            || {
                self.all.push(Group::new(item));
                self.all.len() - 1
            },
        );
        if !key.is_empty() {
            self.open.insert(key, at);
        }
        self.all[at].number = number.or(self.all[at].number);
        self.all[at].push(mapping, item, &leaves);
    }
}

impl Group {
    fn new(item: &Item) -> Self {
        Self {
            steps: Steps::default(),
            values: Vec::new(),
            places: HashMap::new(),
            number: None,
            identity: String::new(),
            step_records: 0,
            head: item.head.clone(),
            body: item.range.clone(),
            line: item.line,
            separator: item.separator(),
            is_cut: false,
        }
    }

    fn push(&mut self, mapping: &Mapping, item: &Item, leaves: &Leaves) {
        self.body.end = item.range.end;
        self.is_cut |= leaves::is_too_wide(item);
        if !self.has_step() {
            self.identity += &item.row().identity();
        }
        let is_step = self.steps.push(mapping, leaves, item.object(), item.range.clone());
        let is_closing =
            mapping.has(Role::StepKind) && leaves.text(mapping.paths(Role::StepAnswer)).is_some();
        self.step_records += usize::from(is_step);
        let after = Some(self.step_records).filter(|_| !is_step || is_closing);
        let is_of_a_step = |leaf: &&Leaf| {
            let mut roles =
                mapping.assigned().filter(|(role, _)| role.is_of_a_step() && *role != Role::GroupBy);
            roles.any(|(_, path)| is_within(&leaf.name, path))
        };
        for leaf in
            leaves.own.iter().filter(|leaf| !leaf.is_object() && leaf.item == 0 && !is_of_a_step(leaf))
        {
            let Some(text) = leaf.text() else { continue };
            let own = Leaf::of_text(&leaf.name, text.clone().into_owned());
            match self.places.get(&leaf.name).map(|at| &mut self.values[*at]) {
                Some(held) if held.leaf.text() != Some(text) => {
                    *held = LastValue { leaf: own, varies: true, after }
                }
                Some(held) if held.after != Some(0) => held.after = after,
                None if self.places.len() < MAX_FIELDS => {
                    self.places.insert(leaf.name.clone(), self.values.len());
                    self.values.push(LastValue { leaf: own, varies: false, after });
                }
                None => self.is_cut = true,
                Some(_) => {}
            }
        }
    }

    pub fn has_step(&self) -> bool {
        self.step_records > 0
    }

    /// Events between the first step and the last are about a step.
    fn is_of_the_run(&self, held: &LastValue, mapping: &Mapping) -> bool {
        !mapping.has(Role::StepKind)
            || held.after.is_some_and(|after| after == 0 || after == self.step_records)
    }

    /// What its records say of the whole run. A value that changes is a step's, unless the mapping asks for it.
    pub fn leaves(&self, mapping: &Mapping) -> Vec<Leaf<'static>> {
        let is_named = |held: &LastValue| mapping.columns().any(|path| path == held.leaf.name);
        let is_kept =
            |held: &&LastValue| (!held.varies && self.is_of_the_run(held, mapping)) || is_named(held);
        self.values.iter().filter(is_kept).map(|held| held.leaf.clone()).collect()
    }

    /// The values that a mapping might ask for, each with whether it changes from step to step.
    pub fn candidates<'g>(&'g self, mapping: &'g Mapping) -> impl Iterator<Item = (&'g Leaf<'static>, bool)> {
        self.values
            .iter()
            .filter(|held| self.is_of_the_run(held, mapping))
            .map(|held| (&held.leaf, held.varies))
    }
}
