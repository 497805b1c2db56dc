//! A span's attributes, in which lists and objects are spelled out as dotted names.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use crate::json::{Json, Object, with_json};

/// Deeper than any convention goes.
const MAX_DEPTH: usize = 12;
/// OpenInference repeats a list's name in each of its items.
const FILLERS: [&str; 6] =
    ["message", "message_content", "tool_call", "document", "annotation", "evaluation"];
/// What a data frame puts before an attribute's name.
const COLUMN: &str = "attributes.";
/// The ends of names whose values are data, and no attributes.
const WHOLE: [&str; 6] = [".value", "parameters", "params", "arguments", ".result", "metadata"];

#[derive(Default)]
pub struct Attributes(BTreeMap<String, String>);

impl Attributes {
    pub fn of(parent: &Object) -> Self {
        let read = |attribute: Object| {
            let value = match any_value(&attribute.object("value"), 0) {
                Value::Null => return None,
                Value::String(text) => text,
                other => other.to_string(),
            };
            Some((attribute.text("key")?, value))
        };
        let mut all = Self(parent.items("attributes").map(Json::object).filter_map(read).collect());
        let columns = parent.0.iter().filter_map(|(name, value)| Some((name.strip_prefix(COLUMN)?, value)));
        let plain = parent.object("attributes");
        for (name, value) in plain.0.iter().map(|(name, value)| (name.as_str(), value)).chain(columns) {
            all.spell_out(name.into(), *value, 0);
        }
        // MLflow writes every value as JSON, even a word.
        if all.first(&["mlflow.spanType", "mlflow.traceRequestId"]).is_some_and(|it| it.starts_with('"')) {
            all.0.retain(|_, text| text != "null");
            for text in all.0.values_mut().filter(|text| text.starts_with('"')) {
                *text = with_json(text, |word| word.text());
            }
        }
        all
    }

    /// Phoenix's exports put back together some of what was sent as dotted names.
    fn spell_out(&mut self, name: String, value: Json, depth: usize) {
        let is_whole = depth >= MAX_DEPTH
            || name.starts_with("mlflow.")
            || WHOLE.iter().any(|end| name.ends_with(end))
            || (value.is_array() && name.starts_with("gen_ai."));
        if value.is_object() && !is_whole {
            for (member, value) in value.object().0 {
                self.spell_out(format!("{name}.{member}"), value, depth + 1);
            }
        } else if !is_whole && value.items().next().is_some_and(Json::is_object) {
            for (number, item) in value.items().enumerate() {
                self.spell_out(format!("{name}.{number}"), item, depth + 1);
            }
        } else if !is_whole && name.starts_with("llm.") && value.written.starts_with("\"[{\\\"message") {
            with_json(&value.text(), |list| self.spell_out(name, list, depth + 1));
        } else if !value.is_null() && value.written != "NaN" {
            self.0.insert(name, value.text());
        }
    }

    /// Those whose names begin with `prefix`, without it.
    fn under<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        let from = self.0.range(prefix.to_owned()..);
        from.map_while(move |(name, value)| Some((name.strip_prefix(prefix)?, value.as_str())))
    }

    /// Adds those that it lacks.
    pub fn complete_with(&mut self, other: Self) {
        for (name, value) in other.0 {
            self.0.entry(name).or_insert(value);
        }
    }

    pub fn first(&self, names: &[&str]) -> Option<&str> {
        names.iter().find_map(|name| self.0.get(*name)).map(String::as_str)
    }

    pub fn count(&self, names: &[&str]) -> Option<u64> {
        self.first(names)?
            .parse::<f64>()
            .ok()
            .filter(|count| count.is_finite() && *count >= 0.0)
            .map(|count| count as u64)
    }

    /// The object under `name` as JSON, whether it is one value or one for each member.
    pub fn object(&self, name: &str) -> Option<String> {
        let prefix = format!("{name}.");
        let members: Map<_, _> =
            self.under(&prefix).map(|(name, value)| (name.into(), value.into())).collect();
        self.first(&[name])
            .map(Into::into)
            .or_else(|| (!members.is_empty()).then(|| Value::Object(members).to_string()))
    }

    /// The list under `name` as JSON, whether it is one value or many numbered ones.
    pub fn list(&self, name: &str) -> Option<String> {
        let prefix = format!("{name}.");
        let leaves: Vec<_> = self
            .under(&prefix)
            .map(|(name, value)| {
                (Vec::from_iter(name.split('.').filter(|part| !FILLERS.contains(part))), value)
            })
            .filter(|(path, _)| {
                path.len() <= MAX_DEPTH && path.first().is_some_and(|it| it.parse::<u32>().is_ok())
            })
            .collect();
        match leaves.is_empty() {
            true => self.first(&[name]).map(Into::into),
            false => {
                Some(tree(leaves.iter().map(|(path, value)| (path.as_slice(), *value)).collect()).to_string())
            }
        }
    }
}

type Leaves<'a> = Vec<(&'a [&'a str], &'a str)>;

fn tree(leaves: Leaves) -> Value {
    let mut branches: BTreeMap<(Option<u32>, &str), Leaves> = BTreeMap::new();
    for (path, value) in leaves {
        let Some((name, rest)) = path.split_first() else { return value.into() };
        branches.entry((name.parse().ok(), name)).or_default().push((rest, value));
    }
    match branches.keys().all(|(number, _)| number.is_some()) {
        true => branches.into_values().map(tree).collect(),
        false => Value::Object(
            branches.into_iter().map(|((_, name), leaves)| (name.into(), tree(leaves))).collect(),
        ),
    }
}

/// `{"stringValue": "a"}` and its kin. Numbers stay as text, as they are often written so.
fn any_value(wrapper: &Object, depth: usize) -> Value {
    let Some((kind, value)) =
        wrapper.0.iter().find(|(_, value)| !value.is_null()).filter(|_| depth < MAX_DEPTH)
    else {
        return Value::Null;
    };
    let values = || value.object().items("values").map(Json::object);
    if kind.starts_with("array") {
        values().map(|item| any_value(&item, depth + 1)).collect()
    } else if kind.starts_with("kvlist") {
        let member = |it: Object| Some((it.text("key")?, any_value(&it.object("value"), depth + 1)));
        Value::Object(values().filter_map(member).collect::<Map<_, _>>())
    } else {
        value.text().into()
    }
}
