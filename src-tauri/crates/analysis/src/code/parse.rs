//! From a cell's text to its tree, in whichever language it is, with a bound on the work.

use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, ParseState, Tree};

use super::syntax::{Builder, Kind, Node};
use super::{CellCode, Language, comments, javascript, python};
use crate::text::pattern;

const MOST_BYTES_OF_A_CELL: usize = 100_000;
const MOST_BYTES_OF_A_RUN: usize = 4_000_000;
/// tree-sitter reports once in a hundred operations. Counting those, and not time, gives every machine one result.
const MOST_PROGRESS_REPORTS: usize = 3_000;
const MOST_SET_UP_LINES: usize = 2;

/// The default is a cell that was not parsed.
#[derive(Default)]
pub(super) struct Program<'a> {
    pub statements: Vec<Node<'a>>,
    /// The names that it assigns to or defines, at any depth.
    pub written: Vec<&'a str>,
    /// Those that its text alone gives.
    pub facts: CellCode,
}

/// Parses the cells of one run.
#[derive(Default)]
pub(super) struct Parser {
    parser: tree_sitter::Parser,
    /// That of the last cell, which the next is likely to share.
    language: Language,
    bytes_read: usize,
}

impl Parser {
    pub fn parse<'a>(&mut self, code: &'a str) -> Program<'a> {
        let source = &code[..code.floor_char_boundary(MOST_BYTES_OF_A_CELL)];
        self.bytes_read += source.len();
        let tree = (self.bytes_read <= MOST_BYTES_OF_A_RUN).then(|| self.tree(source)).flatten();
        let Some(tree) = tree else {
            return Program {
                facts: CellCode { is_partly_read: true, ..CellCode::default() },
                ..Program::default()
            };
        };
        let mut builder = match self.language {
            Language::Python => Builder::new(source, python::kind_of),
            Language::JavaScript => Builder::new(source, javascript::kind_of),
        };
        let (root, is_cut) = (tree.root_node(), source.len() < code.len());
        let statements = builder.nodes(root);
        let mut own =
            statements.iter().filter(|statement| !matches!(statement.kind, Kind::Import { .. })).enumerate();
        let first =
            own.find(|(index, statement)| *index == MOST_SET_UP_LINES || !is_set_up(source, statement));
        let facts = CellCode {
            language: self.language,
            has_syntax_error: root.has_error() && !is_cut,
            is_partly_read: is_cut || builder.is_too_deep,
            is_empty: statements.is_empty() && !root.has_error() && !is_cut,
            comments: comments::find(source, root, self.language, first.map(|(_, first)| first.bytes.start)),
            strings: builder.strings.into_iter().map(str::to_owned).collect(),
            ..CellCode::default()
        };
        Program { statements, written: builder.written, facts }
    }

    fn tree(&mut self, source: &str) -> Option<Tree> {
        let other = if self.language == Language::Python { Language::JavaScript } else { Language::Python };
        let tree = self.tree_in(self.language, source);
        let is_sound = |tree: &Option<Tree>| tree.as_ref().is_some_and(|tree| !tree.root_node().has_error());
        if is_sound(&tree) || !looks_like(other, source) {
            return tree;
        }
        let others = self.tree_in(other, source);
        if !is_sound(&others) && looks_like(self.language, source) {
            return tree;
        }
        self.language = other;
        others
    }

    fn tree_in(&mut self, language: Language, source: &str) -> Option<Tree> {
        let grammar = match language {
            Language::Python => tree_sitter_python::LANGUAGE,
            Language::JavaScript => tree_sitter_javascript::LANGUAGE,
        };
        // This also drops what is left of a parse that was given up.
        self.parser.set_language(&grammar.into()).ok()?;
        let mut reports = 0;
        let mut report = |_: &ParseState| {
            reports += 1;
            if reports > MOST_PROGRESS_REPORTS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let options = ParseOptions::new().progress_callback(&mut report);
        let mut text_from = |at: usize, _| source.as_bytes().get(at..).unwrap_or_default();
        self.parser.parse_with_options(&mut text_from, None, Some(options))
    }
}

/// A line such as `task = json.loads(context)`, which a model may put before it says what the cell is for.
fn is_set_up(source: &str, statement: &Node) -> bool {
    let assigns = match &statement.kind {
        Kind::Block(parts) => matches!(parts[..], [Node { kind: Kind::Assign { .. }, .. }]),
        kind => matches!(kind, Kind::Assign { .. }),
    };
    assigns && source.get(statement.bytes.clone()).is_some_and(|line| !line.contains('\n'))
}

fn looks_like(language: Language, source: &str) -> bool {
    let sign = match language {
        Language::Python => pattern!(r"(?m-u)^[ \t]*(?:#|def \w|import \w|from \w|print\()|:\r?$"),
        Language::JavaScript => {
            pattern!(r"(?m-u)^[ \t]*(?://|(?:const|let|var|function) [\w{\[])|console\.log\(|;\r?$")
        }
    };
    sign.is_match(source)
}
