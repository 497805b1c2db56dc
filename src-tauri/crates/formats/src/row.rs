//! A JSON object or a spreadsheet row as named values.

use std::rc::Rc;

use crate::json::{Json, Object};

/// Names separated by blanks, best first.
type Names = &'static str;

#[derive(Debug, Default)]
pub struct Row {
    values: Vec<(String, Value)>,
    /// A table's, as written.
    headings: Option<Rc<[String]>>,
    /// None for JSON.
    pub separator: Option<u8>,
}

#[derive(Debug, Clone)]
pub struct Value {
    /// None for null or an empty cell.
    pub text: Option<String>,
    pub shape: Shape,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    String,
    /// A number, a truth value, or a cell, which has no type.
    Scalar,
    List,
    Map,
}

/// Objects whose members count as columns of the row that holds them.
const GROUPS: [&str; 8] = ["usage", "verdict", "metrics", "result", "config", "settings", "args", "params"];
/// Parts of a returned RLM object that are read elsewhere, and are large.
const NOT_COLUMNS: [&str; 2] = ["metadata", "iterations"];

/// `Sample ID`, `sampleId` and `usage.sample_id` are all `sample_id`.
pub fn column_name(heading: &str) -> String {
    let heading =
        heading.split_once('.').filter(|(group, _)| GROUPS.contains(group)).map_or(heading, |(_, name)| name);
    let mut name = String::with_capacity(heading.len());
    let mut previous = ' ';
    for character in heading.chars() {
        let begins_word =
            !previous.is_alphanumeric() || (previous.is_lowercase() && character.is_uppercase());
        if character.is_alphanumeric() {
            name.extend((begins_word && !name.is_empty()).then_some('_'));
            name.extend(character.to_lowercase());
        }
        previous = character;
    }
    name
}

fn squeeze(text: &str) -> String {
    text.split_whitespace().collect()
}

impl Shape {
    fn of(json: Json) -> Self {
        match json {
            json if json.is_string() => Self::String,
            json if json.is_array() => Self::List,
            json if json.is_object() => Self::Map,
            _ => Self::Scalar,
        }
    }
}

fn json_value(name: &str, json: Json) -> (String, Value) {
    let shape = Shape::of(json);
    let unread = NOT_COLUMNS.contains(&name) && matches!(shape, Shape::List | Shape::Map);
    (column_name(name), Value { text: (!json.is_null() && !unread).then(|| json.text()), shape })
}

impl Row {
    pub fn of_object(object: &Object) -> Self {
        Self::of_members(object, |_| true)
    }

    /// A file's header: its object without the lists.
    pub fn of_scalars(object: &Object) -> Self {
        Self::of_members(object, |value| !value.is_array() && !value.is_object())
    }

    fn of_members(object: &Object, keep: fn(Json) -> bool) -> Self {
        let groups: Vec<_> = GROUPS.iter().map(|group| object.object(group)).collect();
        let members = object.0.iter().chain(groups.iter().flat_map(|group| &group.0));
        let values = members.filter(|(_, value)| keep(*value)).map(|(name, value)| json_value(name, *value));
        Self { values: values.collect(), headings: None, separator: None }
    }

    pub fn of_cells(headings: &Rc<[String]>, cells: Vec<String>, separator: u8) -> Self {
        let mut cells = cells.into_iter();
        let values = headings.iter().map(|heading| {
            let text = cells.next().filter(|cell| !cell.trim().is_empty());
            (column_name(heading), Value { text, shape: Shape::Scalar })
        });
        Self { values: values.collect(), headings: Some(headings.clone()), separator: Some(separator) }
    }

    /// Some of an object's members.
    pub fn only(mut self, keep: impl Fn(&str) -> bool) -> Self {
        self.values.retain(|(name, _)| keep(name));
        self
    }

    /// Empty for JSON.
    pub fn headings(&self) -> &[String] {
        self.headings.as_deref().unwrap_or_default()
    }

    /// A table's cells under their headings as written.
    pub fn cells(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.headings().iter().zip(&self.values).map(|(heading, (_, value))| (heading.trim(), value))
    }

    /// The same for tables with the same columns, in any order.
    pub fn signature(&self) -> String {
        let mut names: Vec<_> = self.values.iter().map(|(name, _)| name.as_str()).collect();
        names.retain(|name| !name.is_empty());
        names.sort_unstable();
        names.join(" ")
    }

    /// The columns that are present, empty or not, in the order of `names`.
    pub fn all(&self, names: Names) -> impl Iterator<Item = (&str, &Value)> {
        // As bytes, which part far more quickly than text does. Each row is asked for hundreds of names.
        let names = names.as_bytes().split(|byte| *byte == b' ');
        let found = names.filter_map(|wanted| self.values.iter().find(|(name, _)| name.as_bytes() == wanted));
        found.map(|(name, value)| (name.as_str(), value))
    }

    pub fn get(&self, names: Names) -> Option<&Value> {
        self.all(names).next().map(|(_, value)| value)
    }

    pub fn has(&self, names: Names) -> bool {
        self.get(names).is_some()
    }

    /// The best column's text, unless it is blank.
    pub fn text(&self, names: Names) -> Option<&str> {
        self.get(names)?.text.as_deref().filter(|text| !text.trim().is_empty())
    }

    /// Like [`Self::text`], without blanks around it.
    pub fn word(&self, names: Names) -> Option<String> {
        self.text(names).map(|text| text.trim().to_owned())
    }

    /// The text of the best column that has any.
    pub fn first_text(&self, names: Names) -> Option<&str> {
        self.all(names).find_map(|(_, value)| value.text.as_deref().filter(|text| !text.trim().is_empty()))
    }

    /// An id as written, but for the `.0` that a data frame gives whole numbers once one is missing.
    pub fn id(&self, names: Names) -> Option<String> {
        let id = self.word(names)?;
        let is_number = self.get(names)?.shape == Shape::Scalar;
        let whole = id.strip_suffix(".0").filter(|whole| is_number && whole.parse::<u64>().is_ok());
        Some(whole.unwrap_or(&id).to_owned())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.values.iter().filter_map(|(name, value)| Some((name.as_str(), value.text.as_deref()?)))
    }

    /// The first few column names, for a message.
    pub fn names(&self, limit: usize) -> String {
        let names: Vec<_> = self.values.iter().take(limit).map(|(name, _)| name.as_str()).collect();
        let names = fathom_trace::text::clip(&names.join(", "), 160);
        if self.values.len() > limit { names + ", …" } else { names }
    }

    /// The row's content, whatever its column order, spacing or line ends.
    pub fn identity(&self) -> String {
        let mut fields: Vec<_> =
            self.iter().map(|(name, text)| [name, "=", &squeeze(text)].concat()).collect();
        fields.sort();
        fields.join("\0")
    }
}
