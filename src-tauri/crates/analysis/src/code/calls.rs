//! What a call does: whose function it is, what it prints, and what the model's own functions do.

use std::mem::replace;
use std::rc::Rc;

use fathom_trace::is_model_call;

use super::flow::Flow;
use super::syntax::{Function, Kind, Node, Write};
use super::{Call, CallKind, Content, Print, Value, names};

/// Following every call of every function could take for ever, and later calls tell little that is new.
const MOST_CALLS_FOLLOWED: usize = 3;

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
                if pieces.iter().any(Value::is_string) { pieces } else { vec![self.worked_out(&pieces)] }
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
}
