//! A cell's `locals`, which repeat every variable: the context among them, and what changed.

use std::collections::HashMap;

use fathom_trace::{Context, ContextSize, Variable};

use crate::json::{Json, Object};

pub fn as_context(value: Json) -> Context {
    Context { text: value.text(), is_json: !value.is_string() }
}

/// The context, from the first cell's variables. Forks rename it, and that cell may have overwritten it.
pub fn find_context(locals: &Object, stated: Option<&ContextSize>) -> Option<Context> {
    let mut named: Vec<_> = locals.0.iter().filter(|(name, _)| name.contains("context")).collect();
    named.sort_by_key(|(name, _)| !name.starts_with("context_"));
    let mut texts = named.iter().filter(|(_, value)| value.is_string()).map(|(_, value)| as_context(*value));
    let as_stated =
        stated.and_then(|size| texts.find(|context| context.text.chars().count() as u64 == size.chars));
    let unmeasured = |value: &Json| stated.is_none() || !value.is_string();
    as_stated.or_else(|| {
        locals.get("context_0").or_else(|| locals.get("context").filter(unmeasured)).map(as_context)
    })
}

#[derive(Default)]
pub struct Variables {
    /// Each value as last written.
    seen: HashMap<String, String>,
}

impl Variables {
    pub fn has_seen_any(&self) -> bool {
        !self.seen.is_empty()
    }

    pub fn changes(&mut self, locals: &Object, context: Option<&Context>) -> Vec<Variable> {
        let mut changed = Vec::new();
        for (name, logged) in &locals.0 {
            if self.seen.get(name).is_some_and(|seen| seen == logged.written) {
                continue;
            }
            let is_new = self.seen.insert(name.clone(), logged.written.to_owned()).is_none();
            let value = logged.text();
            let is_context = name.contains("context") && context.is_some_and(|context| context.text == value);
            if !is_context && !is_library_state(name, *logged, is_new) {
                changed.push(Variable { name: name.clone(), value, is_new });
            }
        }
        changed
    }
}

/// What the library itself leaves among the model's variables.
fn is_library_state(name: &str, value: Json, is_new: bool) -> bool {
    match name {
        "f" => value.written.starts_with("\"<_io.TextIOWrapper") && value.written.contains("context"),
        "answer" => {
            let answer = value.object();
            is_new
                && answer.text("content").is_some_and(|content| content.is_empty())
                && !answer.is_true("ready")
        }
        "history" => {
            value.is_array() && value.items().next().map_or(is_new, |first| first.object().has("role"))
        }
        _ => false,
    }
}
