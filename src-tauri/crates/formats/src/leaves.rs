//! Every value of a record, under the name by which a mapping refers to it.

use std::borrow::Cow;
use std::ops::ControlFlow::{self, Break, Continue};

use crate::item::Item;
use crate::json::{Json, Object};
use crate::limits::{MAX_FIELDS, MAX_NAME_PARTS};
use crate::row::column_name;

/// The items of a longer list have no names of their own.
const MAX_NUMBERED_ITEMS: usize = 2;
/// The name of a column that has no heading, such as a data frame's index.
pub const UNNAMED: &str = "(unnamed)";
/// Before the name of a field of an object that holds the run.
pub const ABOVE: &str = "../";
/// The key under which the run stands. Those further out are `(key 2)` and so on.
pub const KEY: &str = "(key)";
pub const FILE: &str = "(file)";
pub const FOLDER: &str = "(folder)";

#[derive(Debug, Clone)]
pub enum Value<'a> {
    Json(Json<'a>),
    Text(Cow<'a, str>),
}

#[derive(Debug, Clone)]
pub struct Leaf<'a> {
    pub name: String,
    /// The name with `*` for keys that are data, as in `usage.*.tokens` for `usage.gpt-5.tokens`.
    pub pattern: Option<String>,
    pub value: Value<'a>,
    /// Which item it belongs to, in a list whose items share their names.
    pub item: usize,
}

impl<'a> Leaf<'a> {
    pub fn of_text(name: impl Into<String>, text: impl Into<Cow<'a, str>>) -> Self {
        Self { name: name.into(), pattern: None, value: Value::Text(text.into()), item: 0 }
    }

    pub fn json(&self) -> Option<Json<'a>> {
        match self.value {
            Value::Json(json) => Some(json),
            Value::Text(_) => None,
        }
    }

    /// None for null or a blank.
    pub fn text(&self) -> Option<Cow<'_, str>> {
        let text = match &self.value {
            Value::Json(json) if json.is_null() => return None,
            Value::Json(json) => Cow::Owned(json.text()),
            Value::Text(text) => Cow::Borrowed(&**text),
        };
        Some(text).filter(|text| !text.trim().is_empty())
    }

    pub fn is_object(&self) -> bool {
        self.json().is_some_and(Json::is_object)
    }

    pub fn is_called(&self, path: &str) -> bool {
        self.name == path || self.pattern.as_deref() == Some(path)
    }
}

/// How the items of lists are named.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lists {
    /// `choices.0.text`, for short lists. It suits a run, which has one value for each role.
    Numbered,
    /// `cells.code`, once for each item. It suits a step, which may run several cells.
    Repeated,
}

pub fn is_identifier(key: &str) -> bool {
    key.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// Whether `name` is `parent`, or a part of it.
pub fn is_within(name: &str, parent: &str) -> bool {
    name.strip_prefix(parent).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// Objects come before their members.
pub fn of_members<'a, 'm>(
    members: impl IntoIterator<Item = &'m (String, Json<'a>)>,
    prefix: &str,
    lists: Lists,
) -> Vec<Leaf<'a>>
where
    'a: 'm,
{
    within_limit(members, prefix, lists).0
}

/// Like [`of_members`], and says whether [`MAX_FIELDS`] left any out.
pub fn within_limit<'a, 'm>(
    members: impl IntoIterator<Item = &'m (String, Json<'a>)>,
    prefix: &str,
    lists: Lists,
) -> (Vec<Leaf<'a>>, bool)
where
    'a: 'm,
{
    let (mut leaves, mut members) = (Vec::new(), members.into_iter());
    // So that a record's own members are never the ones that the limit costs.
    for (name, json) in members.by_ref().take(MAX_FIELDS) {
        leaves.push(Leaf {
            name: [prefix, name].concat(),
            pattern: None,
            value: Value::Json(*json),
            item: 0,
        });
    }
    let is_cut = (0..leaves.len()).try_for_each(|at| add_parts(&mut leaves, at, 1, lists)).is_break();
    (leaves, is_cut || members.next().is_some())
}

/// Breaks at the limit.
fn add_parts(leaves: &mut Vec<Leaf>, at: usize, parts: usize, lists: Lists) -> ControlFlow<()> {
    let has_members = |json: &Json| json.is_object() || json.is_array();
    let Some(json) = leaves[at].json().filter(has_members) else { return Continue(()) };
    if parts >= MAX_NAME_PARTS {
        // Its members get no names, so it is kept as one text.
        if json.is_object() {
            leaves[at].value = Value::Text(json.text().into());
        }
        return Continue(());
    }
    let parent = leaves[at].clone();
    let inner: Vec<(String, Json, usize)> = if json.is_object() {
        json.object().0.into_iter().map(|(name, value)| (name, value, parent.item)).collect()
    } else if lists == Lists::Repeated {
        let objects = json.items().take_while(|item| item.is_object()).map(Json::object).enumerate();
        objects
            .flat_map(|(item, object)| object.0.into_iter().map(move |(name, value)| (name, value, item)))
            .collect()
    } else if json.items().nth(MAX_NUMBERED_ITEMS).is_none() {
        json.items().enumerate().map(|(number, value)| (number.to_string(), value, 0)).collect()
    } else {
        return Continue(());
    };
    for (part, value, item) in inner {
        if leaves.len() >= MAX_FIELDS && lists == Lists::Numbered {
            return Break(());
        }
        let is_data = value.is_object() && !is_identifier(&part);
        let pattern = (is_data || parent.pattern.is_some()).then(|| {
            format!(
                "{}.{}",
                parent.pattern.as_ref().unwrap_or(&parent.name),
                if is_data { "*" } else { &part }
            )
        });
        leaves.push(Leaf {
            name: format!("{}.{part}", parent.name),
            pattern,
            value: Value::Json(value),
            item,
        });
        add_parts(leaves, leaves.len() - 1, parts + 1, lists)?;
    }
    Continue(())
}

/// The steps in `value`, each with its text: a list's items, or the rows of an object whose lists stand side by side.
pub fn steps_in(value: Json<'_>) -> Vec<(Object<'_>, &str)> {
    if !value.is_object() {
        return value.items().map(|item| (item.object(), item.written)).collect();
    }
    let mut steps: Vec<(Object, &str)> = Vec::new();
    for (name, list) in value.object().0 {
        for (at, item) in list.items().enumerate() {
            steps.resize_with(steps.len().max(at + 1), || (Object::default(), value.written));
            steps[at].0.0.push((name.clone(), item));
        }
    }
    steps
}

/// A table's cells, or an object's members.
pub fn of_item<'a>(item: &'a Item, lists: Lists) -> Vec<Leaf<'a>> {
    if let Some(object) = item.object() {
        return of_members(&object.0, "", lists);
    }
    let cells = item.row().cells().enumerate().filter(|(at, (name, _))| *at == 0 || !name.is_empty());
    let named = cells.take(MAX_FIELDS).map(|(_, (name, value))| {
        Leaf::of_text(if name.is_empty() { UNNAMED } else { name }, value.text.as_deref().unwrap_or_default())
    });
    named.collect()
}

/// Whether it has more cells or members than [`of_item`] gives.
pub fn is_too_wide(item: &Item) -> bool {
    let headings = || item.row().headings().iter().filter(|heading| !heading.trim().is_empty()).count();
    item.object().map_or_else(headings, |object| object.0.len()) > MAX_FIELDS
}

/// A run's own values, and those of the objects that hold it, outermost first.
pub struct Leaves<'a, 'b> {
    pub own: Vec<Leaf<'a>>,
    pub above: &'b [Leaf<'a>],
}

impl<'a> Leaves<'a, '_> {
    /// Nearest first.
    pub fn iter(&self) -> impl Iterator<Item = &Leaf<'a>> {
        self.own.iter().chain(self.above.iter().rev())
    }

    pub fn all<'s>(&'s self, path: &'s str) -> impl Iterator<Item = &'s Leaf<'a>> {
        let among = if path.starts_with(ABOVE) { self.above } else { &self.own };
        among.iter().rev().filter(move |leaf| leaf.is_called(path))
    }

    /// The first of `paths` that has a value, and its text.
    pub fn filled<'s>(&'s self, paths: &'s [String]) -> Option<(&'s Leaf<'a>, Cow<'s, str>)> {
        paths.iter().flat_map(|path| self.all(path)).find_map(|leaf| Some((leaf, leaf.text()?)))
    }

    pub fn text(&self, paths: &[String]) -> Option<String> {
        self.filled(paths).map(|(_, text)| text.into_owned())
    }

    pub fn json(&self, paths: &[String]) -> Option<Json<'a>> {
        paths
            .iter()
            .flat_map(|path| self.all(path))
            .find_map(|leaf| leaf.json().filter(|json| !json.is_null()))
    }
}

/// Whether two names are one but for case and separators.
pub fn is_spelled_alike(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(column_name);
    !a.is_empty() && a == b
}
