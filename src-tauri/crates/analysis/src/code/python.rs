//! Python's grammar, as the tree of `syntax`.

use super::syntax::{Builder, Kind, Node, Parsed, Write, children};

/// A comprehension's clauses nest in the tree, though they stand side by side in the code.
const MOST_CLAUSES: usize = 4;

pub(super) fn kind_of<'a>(builder: &mut Builder<'a>, parsed: Parsed) -> Kind<'a> {
    match parsed.kind() {
        "identifier" => Kind::Name(builder.text(parsed.byte_range())),
        "integer" => builder.number(parsed),
        "string" => string(builder, parsed),
        "concatenated_string" => Kind::Format(builder.nodes(parsed)),
        "interpolation" => builder.field(parsed, "expression").kind,
        "keyword_argument" => builder.field(parsed, "value").kind,
        "expression_statement" | "parenthesized_expression" | "await" | "list_splat" | "if_clause" => {
            builder.inner(parsed)
        }
        "list" | "tuple" | "set" | "dictionary" | "expression_list" | "pattern_list" | "tuple_pattern" => {
            Kind::List(builder.nodes(parsed))
        }
        "pair" => builder.pair(parsed),
        "attribute" => Kind::Attribute {
            of: builder.child(parsed, "object"),
            name: builder.field_text(parsed, "attribute"),
        },
        "subscript" => subscript(builder, parsed),
        "call" => call(builder, parsed),
        "unary_operator" => builder.unary(parsed),
        "binary_operator" => builder.binary(parsed),
        "comparison_operator" => comparison(builder, parsed),
        "conditional_expression" => match <[Node; 3]>::try_from(builder.nodes(parsed)) {
            Ok([yes, condition, no]) => Kind::Branches(vec![(Some(condition), yes), (None, no)]),
            Err(nodes) => Kind::Other(nodes),
        },
        "list_comprehension" | "set_comprehension" | "dictionary_comprehension" | "generator_expression" => {
            let clauses = Vec::from_iter(children(parsed).into_iter().skip(1).take(MOST_CLAUSES));
            Kind::Scope(Box::new(comprehension(builder, parsed, &clauses)))
        }
        "lambda" => function(builder, parsed),
        "named_expression" => builder.assignment(parsed, ["name", "value"], Write::Bind),
        _ => statement(builder, parsed),
    }
}

fn statement<'a>(builder: &mut Builder<'a>, parsed: Parsed) -> Kind<'a> {
    match parsed.kind() {
        "assignment" => builder.assignment(parsed, ["left", "right"], Write::Bind),
        "augmented_assignment" => builder.assignment(parsed, ["left", "right"], Write::Update),
        "as_pattern" => match <[Node; 2]>::try_from(builder.nodes(parsed)) {
            Ok([value, target]) => builder.assign(target, value, Write::Bind),
            Err(nodes) => Kind::Other(nodes),
        },
        "if_statement" => branches(builder, parsed),
        "except_clause" | "case_clause" | "else_clause" => builder.handler(parsed),
        "for_statement" | "while_statement" => {
            let body = builder.body(|builder| builder.field(parsed, "body"));
            let repetition = builder.repetition(parsed, body).at(parsed);
            Kind::Block(vec![repetition, builder.field(parsed, "alternative")])
        }
        "break_statement" | "continue_statement" => builder.jump(),
        "function_definition" | "class_definition" => {
            let function = function(builder, parsed);
            builder.declaration(parsed, function)
        }
        "return_statement" => Kind::Return(builder.nodes(parsed)),
        "import_statement" | "import_from_statement" => import(builder, parsed),
        "module" | "block" | "ERROR" | "decorated_definition" => Kind::Block(builder.nodes(parsed)),
        kind if kind.ends_with("_statement") => Kind::Block(builder.nodes(parsed)),
        _ => Kind::Other(builder.nodes(parsed)),
    }
}

fn string<'a>(builder: &mut Builder<'a>, parsed: Parsed) -> Kind<'a> {
    let mut parts = children(parsed);
    let (Some(open), Some(close)) = (parts.first(), parts.last()) else { return Kind::NOTHING };
    let bytes = open.end_byte()..close.start_byte();
    parts.retain(|part| part.kind() == "interpolation");
    builder.string(bytes, &parts)
}

fn subscript<'a>(builder: &mut Builder<'a>, parsed: Parsed) -> Kind<'a> {
    let of = builder.child(parsed, "value");
    let Some(slice) = parsed.child_by_field_name("subscript").filter(|index| index.kind() == "slice") else {
        return Kind::Index { of, index: builder.child(parsed, "subscript") };
    };
    let (mut bounds, mut colons) = ([None, None, None], 0);
    for part in slice.children(&mut slice.walk()).filter(|part| !part.is_extra()) {
        if part.kind() == ":" {
            colons += 1;
        } else if let Some(bound) = bounds.get_mut(colons) {
            *bound = Some(Box::new(builder.node(part)));
        }
    }
    match bounds {
        [start, end, None] => Kind::Slice { of, start, end },
        // With a stride, it is no one stretch.
        bounds => {
            let bounds = bounds.into_iter().flatten().map(|bound| *bound).collect();
            Kind::Index { of, index: Box::new(Kind::Other(bounds).at(slice)) }
        }
    }
}

fn call<'a>(builder: &mut Builder<'a>, parsed: Parsed) -> Kind<'a> {
    let function = builder.child(parsed, "function");
    let arguments = match parsed.child_by_field_name("arguments") {
        Some(list) if list.kind() == "argument_list" => builder.nodes(list),
        generator => Vec::from_iter(generator.map(|generator| builder.node(generator))),
    };
    Kind::Call { function, arguments }
}

fn comparison<'a>(builder: &mut Builder<'a>, parsed: Parsed) -> Kind<'a> {
    let asks_if_in = |part: Parsed| matches!(part.kind(), "in" | "not in");
    let operator = if parsed.children(&mut parsed.walk()).any(asks_if_in) { "in" } else { "==" };
    match <[Node; 2]>::try_from(builder.nodes(parsed)) {
        Ok([left, right]) => Kind::Binary { operator, left: Box::new(left), right: Box::new(right) },
        Err(nodes) => Kind::Other(nodes),
    }
}

fn comprehension<'a>(builder: &mut Builder<'a>, parsed: Parsed, clauses: &[Parsed]) -> Node<'a> {
    let Some((clause, rest)) = clauses.split_first() else { return builder.field(parsed, "body") };
    let kind = if clause.kind() == "for_in_clause" {
        let body = builder.body(|builder| comprehension(builder, parsed, rest));
        builder.repetition(*clause, body)
    } else {
        Kind::Branches(vec![(Some(builder.node(*clause)), comprehension(builder, parsed, rest))])
    };
    kind.at(parsed)
}

fn branches<'a>(builder: &mut Builder<'a>, parsed: Parsed) -> Kind<'a> {
    let others: Vec<_> = parsed.children_by_field_name("alternative", &mut parsed.walk()).collect();
    let branches = [parsed].into_iter().chain(others).map(|branch| match branch.kind() {
        "else_clause" => (None, builder.field(branch, "body")),
        _ => (Some(builder.field(branch, "condition")), builder.field(branch, "consequence")),
    });
    Kind::Branches(branches.collect())
}

fn function<'a>(builder: &mut Builder<'a>, parsed: Parsed) -> Kind<'a> {
    let listed = parsed.child_by_field_name("parameters").map(children).unwrap_or_default();
    // A parameter with a type or a default has its name first.
    let names = listed.into_iter().map(|parameter| parameter.named_child(0).unwrap_or(parameter));
    let parameters = names.map(|name| builder.node(name)).collect();
    builder.function(parsed, parameters)
}

fn import<'a>(builder: &mut Builder<'a>, parsed: Parsed) -> Kind<'a> {
    let first_word = |text: &'a str| text.split(['.', ' ']).next().unwrap_or(text);
    let listed: Vec<_> = parsed.children_by_field_name("name", &mut parsed.walk()).collect();
    let bound = listed.iter().map(|name| name.child_by_field_name("alias").unwrap_or(*name));
    let names = bound.map(|name| first_word(builder.text(name.byte_range()))).collect();
    let modules = parsed.child_by_field_name("module_name").map_or(listed, |module| vec![module]);
    let modules = modules.iter().map(|module| first_word(builder.text(module.byte_range())));
    Kind::Import { modules: modules.filter(|module| !module.is_empty()).collect(), names }
}
