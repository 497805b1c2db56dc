//! JavaScript's grammar, as the tree of `syntax`.

use super::syntax::{Builder, Kind, Parsed, Write, children};

pub(super) fn kind_of<'a>(builder: &mut Builder<'a>, parsed: Parsed) -> Kind<'a> {
    match parsed.kind() {
        "identifier" | "shorthand_property_identifier" | "shorthand_property_identifier_pattern" => {
            Kind::Name(builder.text(parsed.byte_range()))
        }
        "number" => builder.number(parsed),
        "string" | "template_string" => {
            let mut fields = children(parsed);
            fields.retain(|part| part.kind() == "template_substitution");
            builder.string(parsed.start_byte() + 1..parsed.end_byte().saturating_sub(1), &fields)
        }
        "regex" => Kind::Pattern(builder.field_text(parsed, "pattern")),
        "expression_statement"
        | "parenthesized_expression"
        | "await_expression"
        | "spread_element"
        | "template_substitution" => builder.inner(parsed),
        "array" | "object" | "array_pattern" | "object_pattern" => Kind::List(builder.nodes(parsed)),
        "pair" => builder.pair(parsed),
        "pair_pattern" => builder.field(parsed, "value").kind,
        "assignment_pattern" | "object_assignment_pattern" => builder.field(parsed, "left").kind,
        "member_expression" => Kind::Attribute {
            of: builder.child(parsed, "object"),
            name: builder.field_text(parsed, "property"),
        },
        "subscript_expression" => {
            Kind::Index { of: builder.child(parsed, "object"), index: builder.child(parsed, "index") }
        }
        "call_expression" => call(builder, parsed, "function"),
        "new_expression" => call(builder, parsed, "constructor"),
        "unary_expression" => builder.unary(parsed),
        "binary_expression" => builder.binary(parsed),
        "ternary_expression" | "if_statement" => branches(builder, parsed),
        "arrow_function" | "function_expression" | "generator_function" | "method_definition" => {
            function(builder, parsed)
        }
        _ => statement(builder, parsed),
    }
}

fn statement<'a>(builder: &mut Builder<'a>, parsed: Parsed) -> Kind<'a> {
    match parsed.kind() {
        "variable_declarator" => builder.assignment(parsed, ["name", "value"], Write::Bind),
        "assignment_expression" => builder.assignment(parsed, ["left", "right"], Write::Replace),
        "augmented_assignment_expression" => builder.assignment(parsed, ["left", "right"], Write::Update),
        "update_expression" => builder.assignment(parsed, ["argument", "operator"], Write::Update),
        "for_statement" | "for_in_statement" | "while_statement" | "do_statement" => {
            let start = builder.field(parsed, "initializer");
            let body = builder.body(|builder| {
                Kind::Block(vec![builder.field(parsed, "body"), builder.field(parsed, "increment")])
                    .at(parsed)
            });
            let repetition = builder.repetition(parsed, body).at(parsed);
            Kind::Scope(Box::new(Kind::Block(vec![start, repetition]).at(parsed)))
        }
        "catch_clause" | "switch_case" | "switch_default" => builder.handler(parsed),
        "break_statement" | "continue_statement" => builder.jump(),
        "function_declaration" | "generator_function_declaration" | "class_declaration" => {
            let function = function(builder, parsed);
            builder.declaration(parsed, function)
        }
        "return_statement" => Kind::Return(builder.nodes(parsed)),
        "statement_block" => Kind::Scope(Box::new(Kind::Block(builder.nodes(parsed)).at(parsed))),
        "program" | "ERROR" | "lexical_declaration" | "variable_declaration" => {
            Kind::Block(builder.nodes(parsed))
        }
        kind if kind.ends_with("_statement") => Kind::Block(builder.nodes(parsed)),
        _ => Kind::Other(builder.nodes(parsed)),
    }
}

fn call<'a>(builder: &mut Builder<'a>, parsed: Parsed, callee: &str) -> Kind<'a> {
    let function = builder.child(parsed, callee);
    let arguments = parsed.child_by_field_name("arguments").map(|list| builder.nodes(list));
    Kind::Call { function, arguments: arguments.unwrap_or_default() }
}

/// A chain of `else if` is laid flat, however long it is.
fn branches<'a>(builder: &mut Builder<'a>, parsed: Parsed) -> Kind<'a> {
    let (mut branches, mut next) = (Vec::new(), Some(parsed));
    while let Some(branch) = next {
        next = match branch.kind() {
            "else_clause" => children(branch).pop(),
            "if_statement" | "ternary_expression" => {
                branches
                    .push((Some(builder.field(branch, "condition")), builder.field(branch, "consequence")));
                branch.child_by_field_name("alternative")
            }
            _ => {
                branches.push((None, builder.node(branch)));
                None
            }
        };
    }
    Kind::Branches(branches)
}

fn function<'a>(builder: &mut Builder<'a>, parsed: Parsed) -> Kind<'a> {
    let parameters = match parsed.child_by_field_name("parameters") {
        Some(list) => builder.nodes(list),
        None => vec![builder.field(parsed, "parameter")],
    };
    builder.function(parsed, parameters)
}
