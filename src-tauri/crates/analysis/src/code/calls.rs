//! What a call does: whose function it is, what it prints, searches or hands in, and what it returns.

use std::mem::replace;
use std::rc::Rc;

use fathom_trace::is_model_call;

use super::flow::{Flow, is_string};
use super::slices::Input;
use super::syntax::{Function, Kind, Node, Write};
use super::{Call, CallKind, Content, Origin, Part, Print, Scan, ScanKind, Value, names};

/// Following every call of every function could take for ever, and later calls tell little that is new.
const MOST_CALLS_FOLLOWED: usize = 3;
const MOST_TERMS: usize = 200;
const LONGEST_TERM: usize = 1_000;

/// What is being called.
struct Callee<'a> {
    name: &'a str,
    module: Option<&'a str>,
    receiver: Option<Value>,
    kind: CallKind,
}

impl<'a> Flow<'a> {
    pub(super) fn call(&mut self, node: &Node, function: &Node<'a>, arguments: &[Node<'a>]) -> Value {
        let callee = self.callee(function);
        let is_own = callee.kind == CallKind::Own;
        let (values, result) = if !is_own && names::prints(callee.module, callee.name) {
            (self.print(node, arguments), Value::default())
        } else {
            let is_callback = |argument: &&Node| matches!(argument.kind, Kind::Function(_));
            let values =
                Vec::from_iter(arguments.iter().filter(|it| !is_callback(it)).map(|it| self.value(it)));
            let mut result = match callee.kind {
                CallKind::Own => self.call_own(node, callee.name, &values),
                _ => self.result(node, &callee, &values),
            };
            for argument in arguments {
                result = self.call_back(node, argument, &callee, &values).unwrap_or(result);
            }
            (values, result)
        };
        if let Kind::Attribute { of, name } = &function.kind
            && callee.receiver.is_some()
            && names::updates(name)
        {
            let added = if let [only] = &values[..] { only.clone() } else { Value::gathering(&values) };
            self.store(Some(node), of, added, Write::Update);
        }
        let (name, site) = (callee.name.to_owned(), self.site(node));
        self.cell.facts.calls.push(Call { name, kind: callee.kind, arguments: values, site });
        result
    }

    fn callee(&mut self, function: &Node<'a>) -> Callee<'a> {
        let (name, module, receiver) = match &function.kind {
            Kind::Name(name) => (*name, None, None),
            Kind::Attribute { of, name } => match of.name().filter(|of| self.is_module(of)) {
                Some(module) => (*name, Some(module), None),
                None => (*name, None, Some(self.value(of))),
            },
            Kind::Function(function) => ("", None, Some(self.enter(function, &[]))),
            _ => ("", None, Some(self.value(function))),
        };
        let is_plain = module.is_none() && receiver.is_none();
        let is_variable = || self.written.contains(name) || self.variables.get(name).is_some();
        let kind = if is_plain && self.functions.contains_key(name) {
            CallKind::Own
        } else if (name.contains("lm") || name.contains("LM")) && is_model_call(name) {
            CallKind::Model
        } else if receiver.is_some() {
            CallKind::Method
        } else if !is_plain || self.imported.contains(name) {
            CallKind::Imported
        } else if names::is_usual_function(name) {
            CallKind::BuiltIn
        } else if is_variable() {
            CallKind::Own
        } else if self.imports_all {
            CallKind::Imported
        } else {
            CallKind::Tool
        };
        Callee { name, module, receiver, kind }
    }

    fn is_module(&self, name: &str) -> bool {
        (self.imported.contains(name) || names::is_usual_module(name)) && self.variables.get(name).is_none()
    }

    fn print(&mut self, node: &Node, arguments: &[Node<'a>]) -> Vec<Value> {
        let mut values = Vec::from_iter(arguments.iter().flat_map(|argument| self.pieces(argument)));
        values.iter_mut().for_each(|value| value.origin |= self.place.control);
        let site = self.site(node);
        self.cell.facts.prints.push(Print { values: values.clone(), site });
        values
    }

    /// The values that make up a printed string.
    fn pieces(&mut self, node: &Node<'a>) -> Vec<Value> {
        match &node.kind {
            Kind::Format(parts) => parts.iter().flat_map(|part| self.pieces(part)).collect(),
            Kind::Binary { operator: "+", left, right } => {
                let mut pieces = self.pieces(left);
                pieces.extend(self.pieces(right));
                if pieces.iter().any(is_string) { pieces } else { vec![self.worked_out(&pieces)] }
            }
            _ => vec![self.value(node)],
        }
    }

    fn call_own(&mut self, node: &Node, name: &'a str, arguments: &[Value]) -> Value {
        let opaque = self.worked_out(arguments);
        let Some(function) = self.function_to_follow(name) else { return opaque };
        let caller = Some(self.site(node).bytes);
        let outer_caller = replace(&mut self.place.caller, caller);
        let returned = self.enter(&function, arguments);
        self.place.caller = outer_caller;
        match returned.content {
            Content::Unknown => Value { origin: returned.origin | opaque.origin, ..opaque },
            _ => Value { variable: None, ..returned },
        }
    }

    fn function_to_follow(&mut self, name: &'a str) -> Option<Rc<Function<'a>>> {
        let function = self.functions.get(name).filter(|_| !self.place.in_definition)?;
        let count = self.cell.followed.entry(name).or_default();
        *count += 1;
        (*count <= MOST_CALLS_FOLLOWED).then(|| Rc::clone(function))
    }

    /// Reads a function's body, and returns what it does.
    pub(super) fn enter(&mut self, function: &Function<'a>, arguments: &[Value]) -> Value {
        let was_in_function = replace(&mut self.place.in_function, true);
        let outer_result = self.cell.returned.take();
        let expression = self.scoped(|flow| {
            for (index, parameter) in function.parameters.iter().enumerate() {
                flow.store(None, parameter, arguments.get(index).cloned().unwrap_or_default(), Write::Bind);
            }
            flow.value(&function.body.node)
        });
        self.place.in_function = was_in_function;
        replace(&mut self.cell.returned, outer_result).unwrap_or(expression)
    }

    /// If `argument` is a function, it is taken to be called for each item of the data that the call was given.
    fn call_back(
        &mut self,
        node: &Node,
        argument: &Node<'a>,
        callee: &Callee,
        values: &[Value],
    ) -> Option<Value> {
        let (function, caller) = match &argument.kind {
            Kind::Function(function) => (Rc::clone(function), self.place.caller.clone()),
            Kind::Name(name) if self.variables.get(name).is_none() => {
                (self.function_to_follow(name)?, Some(self.site(node).bytes))
            }
            _ => return None,
        };
        let given = || callee.receiver.iter().chain(values);
        let over =
            given().find(|value| value.origin.is_data()).or(given().next()).cloned().unwrap_or_default();
        let outer_caller = replace(&mut self.place.caller, caller);
        self.forget(&function.body);
        let results = self.looping(node, &over, &function.body, |flow| {
            let other = Value { origin: over.origin | Value::counter().origin, ..Value::default() };
            flow.enter(&function, &[over.clone().element(), other])
        });
        self.place.caller = outer_caller;
        let keeps_items = matches!(callee.name, "filter" | "find" | "sort" | "sorted");
        Some(if keeps_items { results.holding(over.blurred().content) } else { results })
    }

    fn result(&mut self, node: &Node, callee: &Callee, arguments: &[Value]) -> Value {
        let mut result = self.worked_out(callee.receiver.iter().chain(arguments));
        result.origin.helper |= callee.kind == CallKind::Model;
        result.origin.tool |= callee.kind == CallKind::Tool;
        let known = match (&callee.receiver, callee.module) {
            (Some(receiver), _) => self.method(node, callee.name, receiver, arguments),
            (None, Some("re")) => self.pattern_function(node, callee.name, arguments),
            (None, _) => self.function(node, callee.name, arguments),
        };
        known.unwrap_or(result)
    }

    fn function(&mut self, node: &Node, name: &str, arguments: &[Value]) -> Option<Value> {
        let first = arguments.first()?;
        if names::hands_in(name) {
            let named =
                first.text().filter(|_| name == "FINAL_VAR").and_then(|name| self.variables.get(name));
            self.hand_in(node, named.unwrap_or(first).clone());
        }
        let numbers = || arguments.iter().map(Value::number).collect::<Option<Vec<_>>>();
        let number = |number| self.worked_out(arguments).holding(Content::Number(number));
        match name {
            "len" => Some(self.size(first.clone())),
            "type" | "isinstance" => Some(type_of(first)),
            "min" => numbers()?.into_iter().min().map(number),
            "max" => numbers()?.into_iter().max().map(number),
            "int" | "list" | "tuple" | "set" | "Set" if first.part().is_none() => Some(first.clone()),
            "str" | "repr" | "String" | "dumps" | "stringify" | "pformat" => {
                let is_text = first.part().is_some() && matches!(self.input, Input::Text { .. });
                Some(if is_text { first.clone() } else { first.clone().blurred() })
            }
            "range" => {
                let mut counters = Value::gathering(arguments.iter().chain([&Value::counter()]));
                let all = self.input.characters().map(|all| all as i64);
                counters.origin.context_size |=
                    all.is_some() && arguments.iter().any(|it| it.number() >= all);
                Some(counters)
            }
            "RegExp" => compiled(first),
            "loads" | "parse" | "literal_eval" | "reader" | "DictReader" | "read_csv" => {
                self.scan(node, ScanKind::Parse, first);
                None
            }
            "Counter" => {
                self.scan(node, ScanKind::Tally, first);
                None
            }
            _ => None,
        }
    }

    /// A function of Python's `re`, or a method of a compiled pattern, which then stands first among `arguments`.
    fn pattern_function(&mut self, node: &Node, name: &str, arguments: &[Value]) -> Option<Value> {
        match (name, arguments) {
            ("compile", [source, ..]) => compiled(source),
            ("escape", [text]) => Some(text.clone()),
            ("split", [pattern, text, ..]) => Some(self.split(node, text, Some(pattern), false)),
            (
                "search" | "match" | "fullmatch" | "findall" | "finditer" | "test" | "exec",
                [pattern, text, ..],
            ) => Some(self.search(node, text, pattern, true)),
            _ => None,
        }
    }

    fn method(&mut self, node: &Node, name: &str, of: &Value, arguments: &[Value]) -> Option<Value> {
        if matches!(of.content, Content::Pattern(_)) || matches!(name, "findall" | "finditer") {
            return self.pattern_function(node, name, &[of.clone(), arguments.first()?.clone()]);
        }
        match (name, arguments) {
            ("strip" | "lstrip" | "rstrip" | "trim" | "lower" | "upper" | "toLowerCase" | "copy", _) => {
                Some(of.clone())
            }
            ("items" | "values", []) if matches!(of.content, Content::Texts(_)) => Some(of.clone()),
            ("replace" | "replaceAll" | "items" | "values" | "toString" | "padStart" | "padEnd", _) => {
                Some(of.clone().blurred())
            }
            ("keys", []) => Some(type_of(of)),
            ("format", _) => Some(Value::gathering([of].into_iter().chain(arguments))),
            ("join", _) => {
                // Python's separator stands where JavaScript's list does.
                let list = arguments.first().filter(|_| of.text().is_some()).unwrap_or(of).clone();
                Some(if list.part().is_some_and(|part| *part != Part::Whole) { list } else { list.blurred() })
            }
            ("get", [key, ..]) => Some(self.indexed(node, of.clone(), key)),
            ("slice" | "substring", _) => {
                Some(self.sliced(node, of.clone(), [arguments.first(), arguments.get(1)]))
            }
            ("split", _) => Some(self.split(node, of, arguments.first(), arguments.len() > 1)),
            ("splitlines", _) => Some(self.split(node, of, Some(&Content::Text(r"\n".into()).into()), false)),
            ("includes" | "has", [item, ..]) => Some(self.membership(node, item, of)),
            ("find" | "rfind" | "index" | "count" | "indexOf" | "lastIndexOf", [term, ..]) => {
                Some(self.search(node, of, term, false))
            }
            ("startswith" | "endswith" | "startsWith" | "endsWith", [term, ..]) => {
                self.note_test(&terms(term));
                self.place.in_loop.then(|| self.search(node, of, term, false))
            }
            ("match" | "matchAll" | "search", [pattern]) if of.origin.is_data() => {
                Some(self.search(node, of, pattern, true))
            }
            _ => None,
        }
    }

    /// `item in collection`.
    pub(super) fn membership(&mut self, node: &Node, item: &Value, collection: &Value) -> Value {
        let asks_for_key = self.input == Input::Dict && collection.part() == Some(&Part::Whole);
        if let Content::Texts(_) = collection.content {
            self.note_test(&terms(collection));
        } else if !asks_for_key && (collection.is_context_text() || !terms(item).is_empty()) {
            return self.search(node, collection, item, false);
        }
        self.worked_out([item, collection])
    }

    fn search(&mut self, node: &Node, text: &Value, term: &Value, is_pattern: bool) -> Value {
        let terms = terms(term);
        let mut found = self.worked_out([text, term]);
        if !matches!(text.content, Content::Text(_)) {
            // To find a separator is part of splitting.
            found.origin.search |= is_pattern || terms.is_empty() || terms.iter().any(|term| has_words(term));
            self.note_test(&if is_pattern {
                terms.iter().flat_map(|it| alternatives(it)).collect()
            } else {
                terms.clone()
            });
            self.scan(node, ScanKind::Search { terms, is_pattern }, text);
        }
        found
    }

    fn note_test(&mut self, terms: &[String]) {
        let Some(words) = &mut self.cell.tested else { return };
        for term in terms.iter().filter(|term| has_words(term)) {
            if words.len() < MOST_TERMS && !words.contains(term) {
                words.push(term.clone());
            }
        }
    }

    pub(super) fn scan(&mut self, node: &Node, kind: ScanKind, over: &Value) {
        let site = self.site(node);
        self.cell.facts.scans.push(Scan { kind, over: over.clone(), site });
    }
}

fn type_of(value: &Value) -> Value {
    let origin = if value.part() == Some(&Part::Whole) { Origin::default() } else { value.origin };
    Value { origin, ..value.clone().holding(Content::Type) }
}

fn compiled(source: &Value) -> Option<Value> {
    Some(Content::Pattern(source.text()?.into()).into())
}

fn terms(value: &Value) -> Vec<String> {
    let term = |text: &str| text[..text.floor_char_boundary(LONGEST_TERM)].to_owned();
    match &value.content {
        Content::Text(text) | Content::Pattern(text) => vec![term(text)],
        Content::OneOf(texts) | Content::Texts(texts) => {
            texts.iter().take(MOST_TERMS).map(|it| term(it)).collect()
        }
        _ => Vec::new(),
    }
}

/// Whether a string, as it is written in code, has a letter or a digit that is not part of an escape.
pub(crate) fn has_words(text: &str) -> bool {
    let mut is_escaped = false;
    text.chars().any(|c| !replace(&mut is_escaped, c == '\\') && c.is_alphanumeric())
}

/// The plain words among the alternatives of a pattern such as `\b(who|whom)\b`.
fn alternatives(pattern: &str) -> Vec<String> {
    let pattern = pattern.replace(r"\b", "").replace("(?:", "(");
    let words = pattern.trim_matches(['^', '$', '(', ')']).split('|');
    let is_plain = |word: &&str| word.chars().all(|c| c.is_alphabetic() || matches!(c, ' ' | '\'' | '-'));
    words.filter(is_plain).map(str::to_owned).collect()
}
