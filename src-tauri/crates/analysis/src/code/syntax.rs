//! One small syntax tree for both languages, and what they share in building it from tree-sitter's.

use std::ops::Range;
use std::rc::Rc;

pub(super) use tree_sitter::Node as Parsed;

/// Everything that goes through the tree recurses, so this bounds the stack.
const DEEPEST: usize = 48;

pub(super) struct Node<'a> {
    pub kind: Kind<'a>,
    pub bytes: Range<usize>,
}

type Child<'a> = Box<Node<'a>>;

pub(super) enum Kind<'a> {
    Name(&'a str),
    Number(i64),
    Text(&'a str),
    Pattern(&'a str),
    /// A string with fields, or strings side by side.
    Format(Vec<Node<'a>>),
    /// Any collection, or a pattern that takes one apart.
    List(Vec<Node<'a>>),
    Pair {
        key: Child<'a>,
        value: Child<'a>,
    },
    Attribute {
        of: Child<'a>,
        name: &'a str,
    },
    Index {
        of: Child<'a>,
        index: Child<'a>,
    },
    Slice {
        of: Child<'a>,
        start: Option<Child<'a>>,
        end: Option<Child<'a>>,
    },
    Call {
        function: Child<'a>,
        arguments: Vec<Node<'a>>,
    },
    Binary {
        operator: &'a str,
        left: Child<'a>,
        right: Child<'a>,
    },
    Assign {
        target: Child<'a>,
        value: Child<'a>,
        how: Write,
    },
    /// Each with its condition, if it has one.
    Branches(Vec<(Option<Node<'a>>, Node<'a>)>),
    Loop(Box<Loop<'a>>),
    Function(Rc<Function<'a>>),
    Return(Vec<Node<'a>>),
    /// With no names, it takes all that its module has.
    Import {
        modules: Vec<&'a str>,
        names: Vec<&'a str>,
    },
    Block(Vec<Node<'a>>),
    /// The names that are bound inside are forgotten after it.
    Scope(Child<'a>),
    /// An expression of which only the parts matter.
    Other(Vec<Node<'a>>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Write {
    /// Makes a variable of the current scope.
    Bind,
    /// Replaces the value of a variable, wherever it was made.
    Replace,
    /// Changes a part of the value, or adds to it.
    Update,
}

pub(super) struct Loop<'a> {
    /// None for a `while`, whose condition is `over`.
    pub target: Option<Node<'a>>,
    pub over: Node<'a>,
    pub body: Body<'a>,
}

pub(super) struct Function<'a> {
    pub parameters: Vec<Node<'a>>,
    pub body: Body<'a>,
}

pub(super) struct Body<'a> {
    pub node: Node<'a>,
    /// The names that it assigns to.
    pub written: Vec<&'a str>,
    /// It has a `break` or a `continue`.
    pub has_jump: bool,
}

pub(super) struct Builder<'a> {
    source: &'a str,
    kind_of: fn(&mut Self, Parsed) -> Kind<'a>,
    depth: usize,
    jumps: usize,
    pub written: Vec<&'a str>,
    pub strings: Vec<&'a str>,
    pub is_too_deep: bool,
}

impl<'a> Builder<'a> {
    pub fn new(source: &'a str, kind_of: fn(&mut Self, Parsed) -> Kind<'a>) -> Self {
        let (written, strings) = (Vec::new(), Vec::new());
        Self { source, kind_of, depth: 0, jumps: 0, written, strings, is_too_deep: false }
    }

    pub fn node(&mut self, parsed: Parsed) -> Node<'a> {
        if self.depth == DEEPEST {
            self.is_too_deep = true;
            return Kind::NOTHING.at(parsed);
        }
        self.depth += 1;
        let kind = (self.kind_of)(self, parsed);
        self.depth -= 1;
        kind.at(parsed)
    }

    pub fn text(&self, bytes: Range<usize>) -> &'a str {
        self.source.get(bytes).unwrap_or_default()
    }

    pub fn field_text(&self, parsed: Parsed, field: &str) -> &'a str {
        parsed.child_by_field_name(field).map_or("", |child| self.text(child.byte_range()))
    }

    /// Broken code may lack any field.
    pub fn field(&mut self, parsed: Parsed, field: &str) -> Node<'a> {
        parsed.child_by_field_name(field).map_or(Kind::NOTHING.at(parsed), |child| self.node(child))
    }

    pub fn child(&mut self, parsed: Parsed, field: &str) -> Child<'a> {
        Box::new(self.field(parsed, field))
    }

    pub fn nodes(&mut self, parsed: Parsed) -> Vec<Node<'a>> {
        children(parsed).into_iter().map(|child| self.node(child)).collect()
    }

    /// What a wrapper, such as a pair of brackets, holds.
    pub fn inner(&mut self, parsed: Parsed) -> Kind<'a> {
        match <[Node; 1]>::try_from(self.nodes(parsed)) {
            Ok([only]) => only.kind,
            Err(nodes) => Kind::Other(nodes),
        }
    }

    pub fn number(&self, parsed: Parsed) -> Kind<'a> {
        self.text(parsed.byte_range()).replace('_', "").parse().map_or(Kind::NOTHING, Kind::Number)
    }

    pub fn unary(&mut self, parsed: Parsed) -> Kind<'a> {
        let right = self.child(parsed, "argument");
        match self.field_text(parsed, "operator") {
            "-" => Kind::Binary { operator: "-", left: Box::new(Kind::Number(0).at(parsed)), right },
            _ => Kind::Other(vec![*right]),
        }
    }

    pub fn binary(&mut self, parsed: Parsed) -> Kind<'a> {
        let operator = self.field_text(parsed, "operator");
        Kind::Binary { operator, left: self.child(parsed, "left"), right: self.child(parsed, "right") }
    }

    pub fn pair(&mut self, parsed: Parsed) -> Kind<'a> {
        Kind::Pair { key: self.child(parsed, "key"), value: self.child(parsed, "value") }
    }

    /// A string whose text lies at `bytes`, with `fields` in it to fill in.
    pub fn string(&mut self, bytes: Range<usize>, fields: &[Parsed]) -> Kind<'a> {
        if fields.is_empty() {
            let text = self.text(bytes);
            self.strings.push(text);
            return Kind::Text(text);
        }
        let (mut parts, mut start) = (Vec::new(), bytes.start);
        for field in fields {
            parts.push(self.text_node(start..field.start_byte()));
            parts.push(self.node(*field));
            start = field.end_byte();
        }
        parts.push(self.text_node(start..bytes.end));
        Kind::Format(parts)
    }

    fn text_node(&self, bytes: Range<usize>) -> Node<'a> {
        Node { kind: Kind::Text(self.text(bytes.clone())), bytes }
    }

    pub fn assign(&mut self, target: Node<'a>, value: Node<'a>, how: Write) -> Kind<'a> {
        target.add_names(&mut self.written);
        Kind::Assign { target: Box::new(target), value: Box::new(value), how }
    }

    pub fn assignment(&mut self, parsed: Parsed, [target, value]: [&str; 2], how: Write) -> Kind<'a> {
        let (target, value) = (self.field(parsed, target), self.field(parsed, value));
        self.assign(target, value, how)
    }

    /// `value` under the name that `parsed` declares.
    pub fn declaration(&mut self, parsed: Parsed, value: Kind<'a>) -> Kind<'a> {
        let name = self.field(parsed, "name");
        self.assign(name, value.at(parsed), Write::Bind)
    }

    pub fn jump(&mut self) -> Kind<'a> {
        self.jumps += 1;
        Kind::Block(Vec::new())
    }

    pub fn body(&mut self, build: impl FnOnce(&mut Self) -> Node<'a>) -> Body<'a> {
        let (written, jumps) = (self.written.len(), self.jumps);
        let node = build(self);
        Body { node, written: self.written[written..].to_vec(), has_jump: self.jumps > jumps }
    }

    /// A loop over the field `right` with `left` as its variable, or else one while `condition` holds.
    pub fn repetition(&mut self, parsed: Parsed, body: Body<'a>) -> Kind<'a> {
        let target = parsed.child_by_field_name("left").map(|target| self.node(target));
        let over = self.field(parsed, if target.is_some() { "right" } else { "condition" });
        Kind::Loop(Box::new(Loop { target, over, body }))
    }

    pub fn function(&mut self, parsed: Parsed, parameters: Vec<Node<'a>>) -> Kind<'a> {
        let body = self.body(|builder| builder.field(parsed, "body"));
        Kind::Function(Rc::new(Function { parameters, body }))
    }

    /// Code that runs only sometimes, on a condition that tells nothing.
    pub fn handler(&mut self, parsed: Parsed) -> Kind<'a> {
        Kind::Branches(vec![(None, Kind::Block(self.nodes(parsed)).at(parsed))])
    }
}

/// Without comments and punctuation.
pub(super) fn children(parsed: Parsed) -> Vec<Parsed> {
    parsed.named_children(&mut parsed.walk()).filter(|child| child.is_error() || !child.is_extra()).collect()
}

impl<'a> Kind<'a> {
    pub const NOTHING: Self = Self::Other(Vec::new());

    pub fn at(self, parsed: Parsed) -> Node<'a> {
        Node { kind: self, bytes: parsed.byte_range() }
    }
}

impl<'a> Node<'a> {
    pub fn name(&self) -> Option<&'a str> {
        if let Kind::Name(name) = self.kind { Some(name) } else { None }
    }

    /// `rows`, of `rows[0].cells`.
    pub fn root_name(&self) -> Option<&'a str> {
        match &self.kind {
            Kind::Attribute { of, .. } | Kind::Index { of, .. } | Kind::Slice { of, .. } => of.root_name(),
            _ => self.name(),
        }
    }

    fn add_names(&self, names: &mut Vec<&'a str>) {
        match &self.kind {
            Kind::List(targets) | Kind::Other(targets) => targets.iter().for_each(|it| it.add_names(names)),
            _ => names.extend(self.root_name()),
        }
    }
}
