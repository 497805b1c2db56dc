//! Finds the runs within one record of a file.

use std::ops::ControlFlow::{self, Continue};

use crate::json::{Json, Object};
use crate::leaves::{self, ABOVE, KEY, Leaf, Leaves, Lists};

/// One run's place, before any role is read.
pub struct LocatedRun<'a, 'b> {
    pub leaves: Leaves<'a, 'b>,
    /// None for a table's row.
    pub object: Option<&'b Object<'a>>,
    /// Its text, if it is only a part of the record.
    pub written: Option<&'a str>,
    /// The objects that hold it, outermost first.
    pub ancestors: &'b [Object<'a>],
    /// It is an item of a list.
    pub is_listed: bool,
    /// The keys and the arm that lead to it, outermost first.
    pub keys: Vec<String>,
    /// The limit has left out some of its values, or of those that were passed on the way.
    pub is_cut: bool,
}

pub trait Visitor<'a> {
    fn run(&mut self, found: LocatedRun<'a, '_>) -> ControlFlow<()>;

    /// A list of runs holds something that is no object.
    fn non_object(&mut self, _value: Json<'a>) {}
}

#[derive(Default)]
pub struct Walk<'a> {
    above: Vec<Leaf<'a>>,
    ancestors: Vec<Object<'a>>,
    keys: Vec<String>,
    is_cut: bool,
}

/// What is left of `path` below the member `name`.
fn below<'p>(path: &'p str, name: &str) -> Option<&'p str> {
    let rest = path.strip_prefix(name).or_else(|| path.strip_prefix('*'))?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('.') }
}

fn holds_objects(value: Json) -> bool {
    value.is_object() || value.items().next().is_some_and(|first| first.is_object() || first.is_array())
}

impl<'a> Walk<'a> {
    /// Visits what `paths` lead to from `object`. A list on the way stands for each of its items.
    pub fn object(
        &mut self,
        object: &Object<'a>,
        paths: &[&str],
        to: &mut dyn Visitor<'a>,
    ) -> ControlFlow<()> {
        let rests = |name: &str| Vec::from_iter(paths.iter().filter_map(|path| below(path, name)));
        let is_followed = |(name, value): &&(String, Json)| {
            !rests(name).is_empty() && (holds_objects(*value) || value.is_array())
        };
        let depth = self.above.len();
        self.enter(object, object.0.iter().filter(|member| !is_followed(member)));
        let first = |path: &str| path.split('.').next().unwrap_or_default().to_owned();
        let is_keyed = paths.iter().any(|path| path.starts_with('*') || first(path) != first(paths[0]));
        let is_named = |name: &str| paths.iter().any(|path| leaves::is_within(path, name));
        for (name, value) in object.0.iter().filter(is_followed) {
            self.keys.extend(is_keyed.then(|| name.clone()));
            if holds_objects(*value) || is_named(name) {
                self.value(*value, &rests(name), 0, to)?;
            }
            self.keys.truncate(self.keys.len() - usize::from(is_keyed));
        }
        self.above.truncate(depth);
        self.ancestors.pop();
        Continue(())
    }

    /// Takes `object` as a holder of what is visited from now on.
    pub fn enter<'m>(&mut self, object: &Object<'a>, shared: impl Iterator<Item = &'m (String, Json<'a>)>)
    where
        'a: 'm,
    {
        let (shared, is_cut) = leaves::within_limit(shared, ABOVE, Lists::Numbered);
        self.above.extend(shared);
        self.is_cut |= is_cut;
        self.ancestors.push(Object(object.0.clone()));
    }

    fn value(
        &mut self,
        value: Json<'a>,
        paths: &[&str],
        lists: usize,
        to: &mut dyn Visitor<'a>,
    ) -> ControlFlow<()> {
        if value.is_array() && lists < 2 {
            return value.items().try_for_each(|item| self.value(item, paths, lists + 1, to));
        }
        if !value.is_object() {
            to.non_object(value);
            return Continue(());
        }
        self.reach(&value.object(), Some(value.written), paths, lists > 0, to)
    }

    /// Visits `object` itself if a path ends here, and otherwise goes on.
    pub fn reach(
        &mut self,
        object: &Object<'a>,
        written: Option<&'a str>,
        paths: &[&str],
        is_listed: bool,
        to: &mut dyn Visitor<'a>,
    ) -> ControlFlow<()> {
        if !paths.is_empty() && !paths.contains(&"") {
            return self.object(object, paths, to);
        }
        let (mut own, is_cut) = leaves::within_limit(&object.0, "", Lists::Numbered);
        own.extend(
            self.keys.iter().rev().enumerate().map(|(at, key)| Leaf::of_text(key_name(at), key.clone())),
        );
        let (leaves, keys) = (Leaves { own, above: &self.above }, self.keys.clone());
        let (ancestors, is_cut) = (&self.ancestors, is_cut || self.is_cut);
        to.run(LocatedRun { leaves, object: Some(object), written, ancestors, is_listed, keys, is_cut })
    }
}

/// `at` counts outwards from the run.
pub fn key_name(at: usize) -> String {
    if at == 0 { KEY.into() } else { format!("(key {})", at + 1) }
}

/// The part of `name` that the `*` of an arm's pattern stands for.
pub fn within_arm<'n>(name: &'n str, pattern: &str) -> Option<&'n str> {
    let (before, after) = pattern.split_once('*')?;
    name.strip_prefix(before)?.strip_suffix(after).filter(|rest| !rest.is_empty())
}

impl<'a> LocatedRun<'a, '_> {
    /// One run for each arm that has a value, with the arm's columns under the part of their names that is not the
    /// arm's. The row's other columns stand above it. With no arms, it is the one run.
    pub fn each_arm(
        self,
        arms: &[String],
        visit: &mut dyn FnMut(LocatedRun<'a, '_>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if arms.is_empty() {
            return visit(self);
        }
        // `gpt-4_*` must not take the columns of `gpt-4_mini_*`.
        let arm_of = |leaf: &Leaf| {
            arms.iter().filter(|arm| within_arm(&leaf.name, arm).is_some()).max_by_key(|arm| arm.len())
        };
        let shared = self.leaves.own.iter().filter(|leaf| arm_of(leaf).is_none());
        let shared =
            shared.map(|leaf| Leaf { name: [ABOVE, &leaf.name].concat(), pattern: None, ..leaf.clone() });
        let above: Vec<_> = self.leaves.above.iter().cloned().chain(shared).collect();
        for arm in arms {
            let own = self.leaves.own.iter().filter(|leaf| arm_of(leaf) == Some(arm)).map(|leaf| Leaf {
                name: within_arm(&leaf.name, arm).unwrap_or_default().into(),
                pattern: None,
                ..leaf.clone()
            });
            let mut own: Vec<_> = own.collect();
            if own.iter().all(|leaf| leaf.text().is_none()) {
                continue;
            }
            let name = arm.replace('*', "").trim_matches(['_', '-', '.', ' ']).to_owned();
            own.push(Leaf::of_text(KEY, name.clone()));
            let keys = self.keys.iter().cloned().chain([name]).collect();
            visit(LocatedRun { leaves: Leaves { own, above: &above }, keys, is_listed: false, ..self })?;
        }
        Continue(())
    }
}
