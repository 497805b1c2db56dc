//! Goes once through each cell's tree, following values through variables, branches and loops.

use std::mem::take;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use fathom_trace::Sample;
use rustc_hash::{FxHashMap, FxHashSet};

use super::parse::Program;
use super::slices::Input;
use super::syntax::{Function, Kind, Node, Write};
use super::variables::Variables;
use super::{Assignment, CallKind, CellCode, Content, HandIn, Origin, Part, Print, Site, Value, names};

/// A call goes on into its function's tree, so the depth of one tree does not bound the stack.
const DEEPEST: usize = 96;
const MOST_NODES_OF_A_CELL: usize = 50_000;
/// Joined strings can double in length with each line.
const LONGEST_JOINED_TEXT: usize = 2_000;
const MOST_TEXTS_OF_A_LIST: usize = 1_000;

/// What the cells so far have left behind, and the cell under way.
pub(super) struct Flow<'a> {
    pub input: Input,
    pub variables: Variables<'a>,
    pub functions: FxHashMap<&'a str, Rc<Function<'a>>>,
    /// Every name that the code assigns to or defines, in any scope.
    pub written: FxHashSet<&'a str>,
    pub imported: FxHashSet<&'a str>,
    /// After `import *`, any name may be a module's.
    pub imports_all: bool,
    pub cell: Progress<'a>,
    pub place: Place,
}

#[derive(Default)]
pub(super) struct Progress<'a> {
    pub facts: CellCode,
    pub step: usize,
    /// How often each function has been followed.
    pub followed: FxHashMap<&'a str, usize>,
    /// What the function under way returns.
    pub returned: Option<Value>,
    /// The words that the condition under way looks for.
    pub tested: Option<Vec<String>>,
    depth: usize,
    nodes: usize,
}

/// What surrounds the node under way.
#[derive(Clone, Default)]
pub(super) struct Place {
    pub in_loop: bool,
    pub in_branch: bool,
    pub in_function: bool,
    /// The function is being defined, and is not running.
    pub in_definition: bool,
    /// The call by which a named function was entered.
    pub caller: Option<Range<usize>>,
    /// What the conditions and loops around it depend on.
    pub control: Origin,
}

impl<'a> Flow<'a> {
    pub fn new(sample: &Sample) -> Self {
        let (input, mut variables) = (Input::of(sample), Variables::default());
        variables.provide("context", Input::whole());
        Self {
            input,
            variables,
            functions: FxHashMap::default(),
            written: FxHashSet::default(),
            imported: FxHashSet::default(),
            imports_all: false,
            cell: Progress::default(),
            place: Place::default(),
        }
    }

    pub fn read(&mut self, step: usize, program: Program<'a>, has_failed: bool) -> CellCode {
        self.cell = Progress { facts: program.facts, step, ..Progress::default() };
        self.written.extend(program.written);
        let values: Vec<_> = self.values(&program.statements);
        if let Some((last, value)) = program.statements.iter().zip(values).next_back()
            && self.is_for_its_value(last)
        {
            self.cell.facts.last_expression = Some(Print { values: vec![value], site: self.site(last) });
        }
        self.variables.end_cell(has_failed);
        take(&mut self.cell.facts)
    }

    fn is_for_its_value(&self, statement: &Node) -> bool {
        let facts = &self.cell.facts;
        let is_here = |site: &Site| site.bytes == statement.bytes;
        match statement.kind {
            Kind::Call { .. } => facts.calls.last().is_some_and(|call| {
                let shows = facts.prints.last().is_some_and(|print| is_here(&print.site));
                let may_act =
                    matches!(call.kind, CallKind::Own | CallKind::Tool) || names::has_effect(&call.name);
                !shows && !may_act && !names::hands_in(&call.name)
            }),
            // A comprehension, unless it is written for the prints in it.
            Kind::Scope(ref inner) => {
                let prints =
                    facts.prints.last().is_some_and(|it| it.site.bytes.start >= statement.bytes.start);
                matches!(inner.kind, Kind::Loop(_)) && !prints
            }
            Kind::Assign { .. }
            | Kind::Branches(_)
            | Kind::Return(_)
            | Kind::Import { .. }
            | Kind::Block(_) => false,
            _ => true,
        }
    }

    pub fn site(&self, node: &Node) -> Site {
        let Place { in_loop, in_branch, ref caller, .. } = self.place;
        Site { bytes: caller.as_ref().unwrap_or(&node.bytes).clone(), in_loop, in_branch }
    }

    pub fn value(&mut self, node: &Node<'a>) -> Value {
        self.cell.nodes += 1;
        if self.cell.depth == DEEPEST || self.cell.nodes > MOST_NODES_OF_A_CELL {
            self.cell.facts.is_partly_read = true;
            return Value::default();
        }
        self.cell.depth += 1;
        let value = self.evaluate(node);
        self.cell.depth -= 1;
        value
    }

    pub fn values(&mut self, nodes: &[Node<'a>]) -> Vec<Value> {
        nodes.iter().map(|node| self.value(node)).collect()
    }

    fn evaluate(&mut self, node: &Node<'a>) -> Value {
        match &node.kind {
            Kind::Name(name) => self.variable(name),
            Kind::Number(number) => Content::Number(*number).into(),
            Kind::Text(text) => Content::Text((*text).into()).into(),
            Kind::Pattern(source) => Content::Pattern((*source).into()).into(),
            Kind::Format(parts) => joined(&self.values(parts)),
            Kind::List(items) => listed(&self.values(items)),
            Kind::Pair { key, value } => self.pair(key, value),
            Kind::Attribute { of, name } => self.attribute(of, name),
            Kind::Index { of, index } => self.index(node, of, index),
            Kind::Slice { of, start, end } => self.slice(node, of, [start.as_deref(), end.as_deref()]),
            Kind::Call { function, arguments } => self.call(node, function, arguments),
            Kind::Binary { operator, left, right } => self.binary(node, operator, left, right),
            Kind::Assign { target, value, how } => self.assign(node, target, value, *how),
            Kind::Branches(branches) => self.branches(branches),
            Kind::Loop(repetition) => self.repeat(node, repetition),
            Kind::Function(function) => self.define(function),
            Kind::Return(results) => self.give_back(node, results),
            Kind::Import { modules, names } => self.import(modules, names),
            Kind::Block(statements) => self.block(statements),
            Kind::Scope(inner) => self.scoped(|flow| flow.value(inner)),
            Kind::Other(parts) => Value::gathering(&self.values(parts)),
        }
    }

    fn block(&mut self, statements: &[Node<'a>]) -> Value {
        statements.iter().for_each(|statement| drop(self.value(statement)));
        Value::default()
    }

    pub fn variable(&mut self, name: &'a str) -> Value {
        if !self.cell.facts.reads.contains(name) {
            self.cell.facts.reads.insert(name.to_owned());
        }
        if let Some(value) = self.variables.get(name) {
            return value.clone();
        }
        let is_context = names::is_context_name(name) && !self.written.contains(name);
        let value = if is_context { Input::whole() } else { Value::default() };
        Value { variable: (!names::is_usual_function(name)).then(|| name.into()), ..value }
    }

    /// What this step works out from `inputs`.
    pub fn worked_out<'v>(&self, inputs: impl IntoIterator<Item = &'v Value>) -> Value {
        Value { made_in: Some(self.cell.step), ..Value::gathering(inputs) }
    }

    fn pair(&mut self, key: &Node<'a>, value: &Node<'a>) -> Value {
        let (key, value) = (self.value(key), self.value(value));
        let pair = Value::gathering([&key, &value]);
        if matches!(value.content, Content::Texts(_)) { pair.holding(value.content) } else { pair }
    }

    fn attribute(&mut self, of: &Node<'a>, name: &str) -> Value {
        let of = self.value(of);
        match name {
            "length" | "size" => self.size(of),
            "__name__" => of,
            _ => of.holding(Content::Unknown),
        }
    }

    fn binary(&mut self, node: &Node, operator: &str, left: &Node<'a>, right: &Node<'a>) -> Value {
        let operands = [self.value(left), self.value(right)];
        let [left, right] = &operands;
        match (operator, left.number(), right.number()) {
            ("in", ..) => self.membership(node, left, right),
            (_, Some(a), Some(b)) => {
                let number = match operator {
                    "+" => a.checked_add(b),
                    "-" => a.checked_sub(b),
                    "*" => a.checked_mul(b),
                    "//" if b > 0 => Some(a.div_euclid(b)),
                    _ => None,
                };
                self.worked_out(&operands).holding(number.map_or(Content::Unknown, Content::Number))
            }
            // A rule of dashes.
            ("*", None, Some(_)) if left.text().is_some() => Value::gathering(&operands),
            ("+" | "%", ..) if operands.iter().any(Value::is_string) => joined(&operands),
            _ => self.worked_out(&operands),
        }
    }

    fn assign(&mut self, node: &Node, target: &Node<'a>, source: &Node<'a>, how: Write) -> Value {
        if let (Some(name), Kind::Function(function)) = (target.name(), &source.kind) {
            self.functions.insert(name, Rc::clone(function));
            if !self.place.in_function {
                self.cell.facts.definitions.push(name.to_owned());
            }
            return self.value(source);
        }
        if let (Kind::List(targets), Kind::List(sources)) = (&target.kind, &source.kind)
            && targets.len() == sources.len()
        {
            for (target, value) in targets.iter().zip(self.values(sources)) {
                self.store(Some(node), target, value, how);
            }
            return Value::default();
        }
        let value = self.value(source);
        if let Kind::Index { of, index } = &target.kind
            && of.name() == Some("answer")
            && matches!(index.kind, Kind::Text("content"))
        {
            self.hand_in(node, value.clone());
        }
        self.store(Some(node), target, value.clone(), how);
        value
    }

    /// `statement` is None for a loop's variable or a parameter, which is no fact.
    pub fn store(&mut self, statement: Option<&Node>, target: &Node<'a>, value: Value, how: Write) {
        let (name, value, how) = match &target.kind {
            Kind::List(targets) | Kind::Other(targets) => {
                let is_listed = matches!(value.content, Content::OneOf(_));
                let part = if is_listed { value } else { value.blurred() };
                return targets.iter().for_each(|target| self.store(statement, target, part.clone(), how));
            }
            Kind::Name(name) if how != Write::Update => (*name, value, how),
            _ => {
                let Some(name) = target.root_name() else { return };
                let before = self.value(target);

                let mut after = self.worked_out([&before, &value]);
                if value.is_context_text()
                    && target.name().is_some()
                    && (before.is_empty_list() || before.is_context_text())
                {
                    after.content = Content::Context(Part::Unknown);
                }
                (name, after, Write::Update)
            }
        };
        // A loop's variable owes nothing to the conditions around it.
        let control = if statement.is_some() { self.place.control } else { Origin::default() };
        let value = Value { origin: value.origin | control, ..value };
        let is_local = self.place.caller.is_some() || (self.place.in_function && how == Write::Bind);
        if let Some(statement) = statement.filter(|_| !is_local) {
            let (is_update, site) = (how == Write::Update, self.site(statement));
            self.cell.facts.assignments.push(Assignment {
                name: name.to_owned(),
                is_update,
                value: value.clone(),
                site,
            });
        }
        self.variables.write(name, value, how);
    }

    pub fn hand_in(&mut self, node: &Node, value: Value) {
        self.cell.facts.hand_in = Some(HandIn { value, site: self.site(node) });
    }

    fn import(&mut self, modules: &[&str], names: &[&'a str]) -> Value {
        self.cell.facts.imports.extend(modules.iter().map(|module| (*module).to_owned()));
        self.imported.extend(names);
        self.imports_all |= names.is_empty();
        Value::default()
    }
}

fn joined(parts: &[Value]) -> Value {
    let texts: Option<Vec<&str>> = parts.iter().map(Value::text).collect();
    let mut fields = parts.iter().filter(|part| part.text().is_none());
    match (texts, fields.next(), fields.next()) {
        (Some(texts), ..) if texts.iter().map(|text| text.len()).sum::<usize>() <= LONGEST_JOINED_TEXT => {
            Value::gathering(parts).holding(Content::Text(texts.concat().into()))
        }
        (_, Some(only), None) => only.clone().blurred(),
        _ => Value::gathering(parts),
    }
}

fn listed(items: &[Value]) -> Value {
    let (list, mut texts) = (Value::gathering(items), Vec::<Arc<str>>::new());
    for item in items {
        match &item.content {
            Content::Text(text) | Content::Pattern(text) => texts.push(Arc::clone(text)),
            Content::Texts(more) if texts.len() < MOST_TEXTS_OF_A_LIST => texts.extend(more.iter().cloned()),
            _ => return list,
        }
    }
    list.holding(Content::Texts(texts.into()))
}
