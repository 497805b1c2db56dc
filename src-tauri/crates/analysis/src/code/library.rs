//! What the functions and methods of the two languages do with a text: search it, split it, or pass it on.

use std::mem::replace;

use super::flow::Flow;
use super::slices::Input;
use super::syntax::Node;
use super::{Content, Origin, Part, Scan, ScanKind, Span, Value, names};

const MOST_TERMS: usize = 200;
const LONGEST_TERM: usize = 1_000;

impl Flow<'_> {
    pub(super) fn function(&mut self, node: &Node, name: &str, arguments: &[Value]) -> Option<Value> {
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
                let span = match numbers().as_deref() {
                    Some(&[end]) if end >= 0 => Some(Span { start: 0, end: Some(end) }),
                    Some(&[start, end]) if start >= 0 && end >= 0 => Some(Span { start, end: Some(end) }),
                    _ => None,
                };
                Some(counters.holding(span.map_or(Content::Unknown, Content::Numbers)))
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
    pub(super) fn pattern_function(&mut self, node: &Node, name: &str, arguments: &[Value]) -> Option<Value> {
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

    pub(super) fn method(
        &mut self,
        node: &Node,
        name: &str,
        of: &Value,
        arguments: &[Value],
    ) -> Option<Value> {
        if matches!(of.content, Content::Pattern(_)) || matches!(name, "findall" | "finditer") {
            return self.pattern_function(node, name, &[of.clone(), arguments.first()?.clone()]);
        }
        match (name, arguments) {
            ("strip" | "lstrip" | "rstrip" | "trim" | "lower" | "upper" | "toLowerCase" | "copy", _) => {
                Some(of.clone())
            }
            ("items" | "values", []) if matches!(of.content, Content::Texts(_)) => Some(of.clone()),
            (
                "read" | "replace" | "replaceAll" | "items" | "values" | "toString" | "padStart" | "padEnd",
                _,
            ) => Some(of.clone().blurred()),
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
