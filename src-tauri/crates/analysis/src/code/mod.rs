//! What the Python or JavaScript of a run does, as far as reading it can tell.
//!
//! tree-sitter parses a cell, `python` and `javascript` turn its tree into the one of `syntax`, and `flow` goes
//! through that once, following values from cell to cell and noting `facts`.

mod calls;
mod comments;
mod control;
mod facts;
mod flow;
mod javascript;
mod library;
mod names;
mod parse;
mod python;
mod slices;
mod syntax;
mod value;
mod variables;

use fathom_trace::{Cell, Run, Step};
use rustc_hash::FxHashMap;

use crate::traceback::{exception, exception_name};
pub use facts::{
    Assignment, Call, CallKind, CellCode, Comment, HandIn, KeywordTest, Language, Print, Scan, ScanKind,
    Site, Slice,
};
use flow::Flow;
pub(crate) use library::has_words;
pub use names::is_context_name;
pub(crate) use names::{hands_in, is_usual_function};
use parse::Parser;
pub use value::{Content, Origin, Part, Span, Split, Value};

/// The code of a run's own cells, and not of the runs nested in it. Parsing takes time, so make it once.
#[derive(Debug, Clone, Default)]
pub struct RunCode {
    steps: Vec<Vec<CellCode>>,
    variables: FxHashMap<String, Value>,
    first_split: Option<Split>,
}

impl RunCode {
    pub fn of(run: &Run) -> Self {
        let mut reader = CodeReader::new(run);
        let steps: Vec<_> =
            run.steps.iter().enumerate().map(|(index, step)| reader.read(index, step)).collect();
        let cells = run.steps.iter().flat_map(|step| &step.cells).zip(steps.iter().flatten());
        let mut scans = cells.filter(|(cell, _)| !has_failed(cell)).flat_map(|(_, code)| &code.scans);
        let first_split = scans.find_map(Scan::split_of_context);
        Self { variables: reader.flow.variables.into_values(), steps, first_split }
    }

    /// One for each of the cells of the step at `index`. That of a tool call has no facts.
    pub fn step(&self, index: usize) -> &[CellCode] {
        self.steps.get(index).map_or(&[], Vec::as_slice)
    }

    /// Each cell, after the index of its step and its own within that.
    pub fn cells(&self) -> impl DoubleEndedIterator<Item = (usize, usize, &CellCode)> {
        let steps = self.steps.iter().enumerate();
        steps.flat_map(|(step, cells)| cells.iter().enumerate().map(move |(index, cell)| (step, index, cell)))
    }

    /// A variable as the last cell left it.
    pub fn variable(&self, name: &str) -> Option<&Value> {
        self.variables.get(name)
    }

    /// What the last step of `run` hands in, if its code or its `FINAL_VAR(…)` says.
    pub fn handed_in(&self, run: &Run) -> Option<&Value> {
        let mut cells = self.step(run.steps.len().checked_sub(1)?).iter().rev();
        let in_code = cells.find_map(|cell| Some(&cell.hand_in.as_ref()?.value));
        in_code.or_else(|| self.variable(crate::reply::handed_in_name(run)?))
    }

    /// How the context was first split, in a cell that did not fail.
    pub fn first_split(&self) -> Option<Split> {
        self.first_split
    }

    pub fn scans_whole_context(&self) -> bool {
        self.cells().any(|(.., cell)| cell.scans_whole_context())
    }

    pub fn is_partly_read(&self) -> bool {
        self.cells().any(|(.., cell)| cell.is_partly_read)
    }
}

impl Scan {
    /// Splitting each line into its fields is not splitting the context.
    pub fn split_of_context(&self) -> Option<Split> {
        let ScanKind::Split(split) = self.kind else { return None };
        let is_all = self.over.origin.whole_context && self.over.is_context_text() && !self.site.in_loop;
        (is_all || self.over.part() == Some(&Part::Whole)).then_some(split)
    }
}

impl CellCode {
    /// A cell read alone, with nothing known of its run.
    pub fn of(cell: &Cell) -> Self {
        CodeReader::new(&Run::default()).read_cell(0, cell)
    }
}

/// Reads the steps of one run in their order, for a caller that may not need them all.
pub(crate) struct CodeReader<'a> {
    parser: Parser,
    flow: Flow<'a>,
}

impl<'a> CodeReader<'a> {
    pub fn new(run: &Run) -> Self {
        Self { parser: Parser::default(), flow: Flow::new(&run.sample) }
    }

    pub fn read(&mut self, index: usize, step: &'a Step) -> Vec<CellCode> {
        step.cells.iter().map(|cell| self.read_cell(index, cell)).collect()
    }

    fn read_cell(&mut self, step: usize, cell: &'a Cell) -> CellCode {
        if cell.tool.is_some() {
            return CellCode::default();
        }
        self.flow.read(step, self.parser.parse(&cell.code), has_failed(cell))
    }
}

fn has_failed(cell: &Cell) -> bool {
    exception(&cell.stderr).is_some()
}

/// Whether the REPL refused the cell's code. `JSON.parse` raises a `SyntaxError` too, which is not that.
pub fn is_syntax_error(cell: &Cell) -> bool {
    let Some(line) = exception(&cell.stderr).filter(|line| !line.contains("JSON")) else { return false };
    exception_name(line).is_some_and(|name| matches!(&*name, "SyntaxError" | "IndentationError" | "TabError"))
}
