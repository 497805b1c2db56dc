//! What a cell's code says that it does. The code is read and never run, so a fact after the line at which a cell
//! failed did not happen.

use std::collections::BTreeSet;
use std::ops::Range;

use super::{Part, Split, Value};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    Python,
    JavaScript,
}

/// The facts of one cell, each list in the order of execution. What one of the model's functions does is listed
/// where the function is called, with the site of that call.
#[derive(Debug, Clone, Default)]
pub struct CellCode {
    pub language: Language,
    /// The parser met something that is not of the language. Whether the REPL agreed is in the cell's `stderr`.
    pub has_syntax_error: bool,
    /// The code was too long or too deeply nested to read to its end, so a missing fact proves nothing.
    pub is_partly_read: bool,
    /// It has no statement.
    pub is_empty: bool,
    pub comments: Vec<Comment>,
    /// Top-level modules: `os` for `import os.path`.
    pub imports: Vec<String>,
    /// The functions and classes that it defines.
    pub definitions: Vec<String>,
    /// The strings that are written out in it, other than those with fields to fill in.
    pub strings: Vec<String>,
    /// The variables that it reads.
    pub reads: BTreeSet<String>,
    pub assignments: Vec<Assignment>,
    pub calls: Vec<Call>,
    pub prints: Vec<Print>,
    pub slices: Vec<Slice>,
    pub scans: Vec<Scan>,
    pub keyword_tests: Vec<KeywordTest>,
    pub hand_in: Option<HandIn>,
    /// Its last statement, if that is an expression written for its value, as in a notebook.
    pub last_expression: Option<Print>,
}

/// Where in its cell something happens.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Site {
    /// Bytes of `Cell::code`.
    pub bytes: Range<usize>,
    /// In a loop, a comprehension or a callback such as `map`'s.
    pub in_loop: bool,
    /// Under a condition or in a handler, so it may not have run.
    pub in_branch: bool,
}

impl Site {
    pub fn contains(&self, other: &Self) -> bool {
        self.bytes.start <= other.bytes.start && other.bytes.end <= self.bytes.end
    }

    /// Whether it ran exactly once, if the cell did not fail.
    pub fn is_certain(&self) -> bool {
        !self.in_loop && !self.in_branch
    }
}

/// Comment lines in a row are one comment.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Comment {
    /// Its lines, without their `#` or `//`.
    pub text: String,
    pub bytes: Range<usize>,
    /// It stands before the cell's first statement or on its line. Imports and a line or two of set-up do not count.
    pub is_opening: bool,
}

/// `name = …`, or a change to what `name` holds: `name[key] = …`, `name += …`, `name.append(…)`.
#[derive(Debug, Clone, PartialEq)]
pub struct Assignment {
    pub name: String,
    pub is_update: bool,
    pub value: Value,
    pub site: Site,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Call {
    /// `findall`, of `re.findall(…)`.
    pub name: String,
    pub kind: CallKind,
    /// Those given by position, and then those given by name.
    pub arguments: Vec<Value>,
    pub site: Site,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CallKind {
    /// `llm_query` and its like.
    Model,
    /// A function that neither the language, the usual REPL nor the run's code defines: the task's own, or imagined.
    Tool,
    /// A function that the run's code defines.
    Own,
    /// A function of the language or the usual REPL.
    BuiltIn,
    /// A function of a module.
    Imported,
    Method,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Print {
    /// Each argument, with formatted and joined strings taken apart: `f"Size: {n}"` is a text and `n`.
    /// Their origins include those of the conditions and loops around the call.
    pub values: Vec<Value>,
    pub site: Site,
}

/// A part that is taken from the context, under any of its names.
#[derive(Debug, Clone, PartialEq)]
pub struct Slice {
    pub part: Part,
    pub site: Site,
}

/// Code that goes through a text or a list.
#[derive(Debug, Clone, PartialEq)]
pub struct Scan {
    pub kind: ScanKind,
    /// What it goes through.
    pub over: Value,
    pub site: Site,
}

#[derive(Debug, Clone, PartialEq)]
pub enum ScanKind {
    /// For any of `terms`, which is empty if the code works them out.
    Search {
        terms: Vec<String>,
        is_pattern: bool,
    },
    Split(Split),
    Loop,
    /// As JSON, CSV or a Python literal.
    Parse,
    /// With `Counter`.
    Tally,
}

/// A condition that looks in a text for words that the model wrote out, such as `any(w in line for w in WORDS)` or
/// `"who" in line or "whom" in line`. It is listed where it is written, also inside a function.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KeywordTest {
    pub words: Vec<String>,
    pub site: Site,
}

/// `FINAL(x)`, `FINAL_VAR("x")`, `SUBMIT(x)`, `answer["content"] = x`, or a `return x` outside any function.
#[derive(Debug, Clone, PartialEq)]
pub struct HandIn {
    pub value: Value,
    pub site: Site,
}

impl CellCode {
    /// `source`, the code of this cell, in pieces that leave out its comments.
    pub fn without_comments<'a>(&self, source: &'a str) -> Vec<&'a str> {
        let starts = [0].into_iter().chain(self.comments.iter().map(|comment| comment.bytes.end));
        let ends = self.comments.iter().map(|comment| comment.bytes.start).chain([source.len()]);
        starts.zip(ends).filter_map(|(start, end)| source.get(start..end)).collect()
    }

    pub fn calls_of(&self, kind: CallKind) -> impl Iterator<Item = &Call> {
        self.calls.iter().filter(move |call| call.kind == kind)
    }

    /// Whether it does anything with the context's text, or with what was made from that.
    pub fn uses_context(&self) -> bool {
        let shown = self.prints.iter().chain(&self.last_expression).flat_map(|print| &print.values);
        let calls = self.calls.iter().filter(|call| !matches!(&*call.name, "len" | "type" | "isinstance"));
        let kept =
            self.assignments.iter().map(|set| &set.value).chain(self.hand_in.iter().map(|it| &it.value));
        let scanned = self.scans.iter().map(|scan| &scan.over);
        let mut values = shown.chain(calls.flat_map(|call| &call.arguments)).chain(kept).chain(scanned);
        !self.slices.is_empty() || values.any(|value| value.origin.context)
    }

    /// Whether it searches, splits, loops over or parses all of the context, or data made from all of it.
    pub fn scans_whole_context(&self) -> bool {
        self.scans.iter().any(|scan| scan.over.origin.whole_context)
    }
}
