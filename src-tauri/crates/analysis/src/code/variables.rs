//! The variables of a run's REPL, with a journal of writes so that a scope or a branch can be closed.

use rustc_hash::FxHashMap;

use super::Value;
use super::syntax::Write;

#[derive(Default)]
pub(super) struct Variables<'a> {
    values: FxHashMap<&'a str, Value>,
    /// Each write of the current cell, with what the variable held before.
    journal: Vec<(&'a str, Option<Value>, Write)>,
}

/// A point in the journal.
#[derive(Clone, Copy)]
pub(super) struct Mark(usize);

impl<'a> Variables<'a> {
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.values.get(name)
    }

    pub fn write(&mut self, name: &'a str, value: Value, how: Write) {
        let before = self.values.insert(name, Value { variable: Some(name.into()), ..value });
        self.journal.push((name, before, how));
    }

    /// Gives a variable a value that it has had all along.
    pub fn provide(&mut self, name: &'a str, value: Value) {
        self.values.insert(name, Value { variable: Some(name.into()), ..value });
    }

    pub fn mark(&self) -> Mark {
        Mark(self.journal.len())
    }

    /// What was written since `mark` may not have been, so each variable holds its old value or its new one.
    pub fn doubt(&mut self, mark: Mark) {
        for (name, before, _) in &self.journal[mark.0..] {
            if let (Some(now), Some(before)) = (self.values.get_mut(name), before) {
                *now = std::mem::take(now).or(before);
            }
        }
    }

    /// Undoes those writes since `mark` that `is_undone` picks.
    pub fn undo(&mut self, mark: Mark, is_undone: fn(Write) -> bool) {
        let undone: Vec<_> = self.journal.extract_if(mark.0.., |(.., how)| is_undone(*how)).collect();
        for (name, before, _) in undone.into_iter().rev() {
            match before {
                Some(value) => self.values.insert(name, value),
                None => self.values.remove(name),
            };
        }
    }

    pub fn end_cell(&mut self, has_failed: bool) {
        if has_failed {
            self.doubt(Mark(0));
        }
        self.journal.clear();
    }

    pub fn into_values(self) -> FxHashMap<String, Value> {
        self.values.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
    }
}
