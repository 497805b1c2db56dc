//! Branches, loops and definitions: code that runs only sometimes, many times, or not yet.

use std::mem::{replace, take};

use super::flow::{Flow, Place};
use super::syntax::{Body, Function, Kind, Loop, Node, Write};
use super::{KeywordTest, Origin, ScanKind, Value};

impl<'a> Flow<'a> {
    pub(super) fn branches(&mut self, branches: &[(Option<Node<'a>>, Node<'a>)]) -> Value {
        let (outside, mut result) = (self.place.clone(), None::<Value>);
        for (condition, body) in branches {
            if let Some(condition) = condition {
                let origin = self.condition(condition).origin;
                self.place.control |= Origin { counter: false, ..origin };
            }
            self.place.in_branch = true;
            let mark = self.variables.mark();
            let mut value = self.value(body);
            self.variables.doubt(mark);
            value.origin |= self.place.control;
            result = Some(result.iter().fold(value, Value::or));
        }
        self.place = outside;
        result.unwrap_or_default()
    }

    fn condition(&mut self, condition: &Node<'a>) -> Value {
        let outer = self.cell.tested.replace(Vec::new());
        let value = self.value(condition);
        let words = replace(&mut self.cell.tested, outer).unwrap_or_default();
        if !words.is_empty() && self.place.caller.is_none() {
            let site = self.site(condition);
            self.cell.facts.keyword_tests.push(KeywordTest { words, site });
        }
        value
    }

    pub(super) fn repeat(&mut self, node: &Node, Loop { target, over, body }: &Loop<'a>) -> Value {
        let Some(target) = target else {
            self.forget(body);
            let condition = self.value(over);
            return self.looping(node, &condition, body, |flow| flow.value(&body.node));
        };
        let counted = match (&over.kind, &target.kind) {
            (Kind::Call { function, arguments }, Kind::List(targets))
                if function.name() == Some("enumerate") =>
            {
                arguments.first().zip(<&[Node; 2]>::try_from(&targets[..]).ok())
            }
            _ => None,
        };
        let over = self.value(counted.map_or(over, |(items, _)| items));
        self.forget(body);
        self.looping(node, &over, body, |flow| {
            if let Some((_, [counter, _])) = counted {
                flow.store(None, counter, Value::counter(), Write::Bind);
            }
            flow.store(
                None,
                counted.map_or(target, |(_, [_, item])| item),
                over.clone().element(),
                Write::Bind,
            );
            flow.value(&body.node)
        })
    }

    /// In a later round, what the body writes no longer holds what it did before the loop.
    pub(super) fn forget(&mut self, body: &Body<'a>) {
        for name in &body.written {
            let Some(value) = self.variables.get(name).cloned() else { continue };
            if !value.is_empty_list() {
                let origin =
                    Origin { counter: value.origin.counter || value.number().is_some(), ..value.origin };
                self.variables.write(name, Value { origin, ..value.blurred() }, Write::Replace);
            }
        }
    }

    /// Reads `round` as the body of a loop, and returns the list of its values.
    pub(super) fn looping(
        &mut self,
        node: &Node,
        over: &Value,
        body: &Body,
        round: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        if over.origin.is_data() {
            self.scan(node, ScanKind::Loop, over);
        }
        let (outside, mark) = (self.place.clone(), self.variables.mark());
        self.place.in_loop = true;
        self.place.control |= Origin { counter: false, ..over.origin };
        let jumps = body.has_jump.then_some(self.cell.facts.prints.len());
        let item = round(self);
        // A jump may skip some of what the rounds would print.
        let skipped = jumps.and_then(|first| self.cell.facts.prints.get_mut(first..)).unwrap_or_default();
        skipped.iter_mut().for_each(|print| print.site.in_branch = true);
        self.variables.doubt(mark);
        self.place = outside;
        self.worked_out([over, &item]).holding(item.blurred().content)
    }

    pub(super) fn scoped(&mut self, read: impl FnOnce(&mut Self) -> Value) -> Value {
        let mark = self.variables.mark();
        let value = read(self);
        self.variables.undo(mark, |how| how == Write::Bind);
        value
    }

    /// Nothing runs yet, so only what is a fact of the text is kept.
    pub(super) fn define(&mut self, function: &Function<'a>) -> Value {
        if self.place.caller.is_some() {
            return Value::default();
        }
        let (outside, mark) = (self.place.clone(), self.variables.mark());
        let facts = take(&mut self.cell.facts);
        self.place = Place { in_definition: true, in_branch: true, ..Place::default() };
        self.enter(function, &[]);
        self.variables.undo(mark, |_| true);
        self.place = outside;
        let inside = replace(&mut self.cell.facts, facts);
        let facts = &mut self.cell.facts;
        facts.keyword_tests.extend(inside.keyword_tests);
        facts.imports.extend(inside.imports);
        facts.is_partly_read |= inside.is_partly_read;
        Value::default()
    }

    pub(super) fn give_back(&mut self, node: &Node, results: &[Node<'a>]) -> Value {
        let mut value = self.values(results).pop().unwrap_or_default();
        value.origin |= self.place.control;
        if self.place.in_function {
            self.cell.returned = Some(self.cell.returned.iter().fold(value, Value::or));
        } else if !results.is_empty() {
            self.hand_in(node, value);
        }
        Value::default()
    }
}
