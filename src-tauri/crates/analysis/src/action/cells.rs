//! What the cells of a step that made no sub-call are for. The first rule that fits gives the caption.

use std::collections::BTreeSet;

use fathom_trace::text::one_line;
use fathom_trace::{Cell, Harness, Run, Step, Variable, asks_a_model, submitting_line};

use super::offsets::Offsets;
use super::{
    Action, ActionKind, Activity, Delivery, Extent, Outcome, Reading, ToolCalls, comment, failure, reading,
};
use crate::code::{
    Assignment, Call, CallKind, CellCode, Content, Part, Scan, ScanKind, Value, is_context_name,
};
use crate::reply;
use crate::text::pattern;
use crate::traceback::exception_name;

const QUOTE_LENGTH: usize = 32;
/// In code that works out more variables than this, a search is only one of the means.
const MOST_RESULTS_OF_A_SEARCH: usize = 6;
/// A step that splits the context and then prints more of it than this, in bytes, is mainly reading.
const LONGEST_PEEK: usize = 500;

pub(super) struct Cells<'a> {
    pub run: &'a Run,
    pub step: &'a Step,
    /// The step's place in the run.
    pub index: usize,
    /// One for each cell.
    pub code: &'a [CellCode],
    /// Of the run's context.
    pub offsets: &'a Offsets,
}

/// It needs no parsing, so a caller that wants nothing else need not wait for that.
pub(super) fn outcome(run: &Run, step: &Step) -> Outcome {
    // The answer is not among the variables that a log lists.
    let sets_answer = pattern!(r#"(?m)^answer\[["']content["']\] *=[^=]"#);
    let has_result = |cell: &Cell| {
        !cell.stdout.trim().is_empty() || !cell.changed.is_empty() || sets_answer.is_match(&cell.code)
    };
    let is_silent = !step.cells.iter().any(|cell| cell.output_is_missing || has_result(cell));
    match attempt(run, step) {
        Some(attempt) => attempt.outcome,
        None if failure(step).is_some() => Outcome::Error,
        None if is_silent => Outcome::Empty,
        None => Outcome::Ok,
    }
}

/// A sub-call or an answer that the code asks for and the log does not show.
fn attempt(run: &Run, step: &Step) -> Option<Action> {
    let any_code = |has: fn(&str) -> bool| step.cells.iter().any(|cell| has(&cell.code));
    let (asks, fails) = (any_code(asks_a_model), failure(step).is_some());
    let may_be_unlogged = run.harness != Harness::Reference && !fails;
    if asks && fails {
        Some(Action::new(ActionKind::Ask, Outcome::Error, Activity::TriesToAsk))
    } else if asks && may_be_unlogged {
        Some(Action::new(ActionKind::Ask, Outcome::Ok, Activity::RunsAsk))
    } else if may_be_unlogged && any_code(|code| submitting_line(code).is_some()) {
        Some(Action::new(ActionKind::Answer, Outcome::Ok, Activity::RunsSubmit))
    } else {
        (run.recorded.submit && any_code(|code| pattern!(r"(?m)^FINAL(?:_VAR)?\(").is_match(code)))
            .then(|| Action::new(ActionKind::Answer, Outcome::Error, Activity::TriesToHandIn))
    }
}

impl<'a> Cells<'a> {
    pub fn action(&self) -> Action {
        // A model call may stand in a string, or in a function that is never called.
        let may_ask = self.calls().any(|call| call.kind == CallKind::Model)
            || self.code.iter().any(|cell| cell.has_syntax_error || cell.is_partly_read);
        let attempt = attempt(self.run, self.step).filter(|it| it.kind != ActionKind::Ask || may_ask);
        attempt.unwrap_or_else(|| {
            let activity = failure(self.step).map_or_else(|| self.main_work(), |error| self.failing(error));
            // A search that fails is lined up with one that works.
            let reads =
                activity.is_reading() || (matches!(activity, Activity::Fails(_)) && self.search().is_some());
            let kind = if reads { ActionKind::Read } else { ActionKind::Compute };
            Action::new(kind, outcome(self.run, self.step), activity)
        })
    }

    /// The code may have failed before any of its work, so none is claimed.
    fn failing(&self, error: &str) -> Activity {
        let undefined =
            pattern!(r"^(?:NameError: name '|ReferenceError: )(\w+)'? is not defined").captures(error);
        let module = pattern!(r"^[a-z_.]+\.([A-Z])");
        let prints_context = self.printed().any(Value::is_context_text);
        match undefined {
            Some(name) if self.tool_calls().any(|call| call.name == name[1]) => {
                Activity::CallsUndefined(quoted(&name[1]))
            }
            None if prints_context
                && self.only_views()
                && self.search().is_none()
                && self.printed_bytes() == 0 =>
            {
                Activity::TriesToRead
            }
            _ => Activity::Fails(exception_name(error).map(|name| quoted(&module.replace(&name, "$1")))),
        }
    }

    fn main_work(&self) -> Activity {
        let reading = reading::of(self);
        let read_if = |holds: &dyn Fn(&Reading, usize) -> bool| {
            let (reading, _) = reading.clone().filter(|(reading, bytes)| holds(reading, *bytes))?;
            Some(Activity::Reads(reading))
        };
        let is_named = |reading: &Reading| !matches!(reading.extent, Extent::Part | Extent::Unknown);
        let is_a_peek = self.printed_bytes() <= LONGEST_PEEK;
        let is_small = self.results().len() <= MOST_RESULTS_OF_A_SEARCH;
        read_if(&|_, bytes| bytes > 0 && 2 * bytes >= self.printed_bytes())
            .or_else(|| self.tools())
            .or_else(|| self.classifying())
            .or_else(|| self.search().filter(|_| is_small))
            .or_else(|| read_if(&|reading, _| is_named(reading) && self.only_views()))
            .or_else(|| self.split().filter(|_| self.only_views() && (reading.is_none() || is_a_peek)))
            .or_else(|| read_if(&|_, _| self.only_views()))
            .or_else(|| self.storing())
            .or_else(|| self.showing())
            .or_else(|| comment::opening(self.code).map(Activity::Comment))
            .or_else(|| self.search())
            .or_else(|| self.own_function())
            .or_else(|| self.parsing())
            .or_else(|| self.computing())
            .or_else(|| read_if(&|_, _| true))
            .unwrap_or_else(|| self.anything())
    }

    fn tool_calls(&self) -> impl Iterator<Item = &'a Call> {
        // Some REPLs load classes such as `Counter` beforehand.
        let is_library = |name: &str| pattern!(r"^(?:[A-Z][a-z]+|defaultdict|deque)$").is_match(name);
        self.calls().filter(move |call| call.kind == CallKind::Tool && !is_library(&call.name))
    }

    fn tools(&self) -> Option<Activity> {
        let calls: Vec<_> = self.tool_calls().collect();
        let sure: Vec<_> = calls.iter().filter(|call| !call.site.in_branch).collect();
        let names: Vec<_> = distinct(sure.iter().map(|call| quoted(&call.name)));
        let count = calls.iter().all(|call| call.site.is_certain()).then_some(calls.len());
        let argument = sure.first()?.arguments.iter().find_map(Value::text).filter(|_| count == Some(1));
        let argument = argument.map(quoted).filter(|text| !text.is_empty());
        Some(Activity::CallsTools(ToolCalls { names, count, argument, failed: 0, got_nothing: false }))
    }

    /// One value put in one variable, and perhaps printed.
    fn storing(&self) -> Option<Activity> {
        let [set] = self.assignments().collect::<Vec<_>>()[..] else { return None };
        if !set.site.is_certain() {
            return None;
        } else if set.name == "answer" && self.code.iter().any(|cell| cell.hand_in.is_some()) {
            return Some(Activity::StoresAnswer);
        }
        let literal =
            set.value.text().map(str::to_owned).or(set.value.number().map(|number| number.to_string()));
        let literal = literal.filter(|_| self.only_calls_print() && set.value.made_in.is_none())?;
        let is_handed_in = match self.run.answer.as_deref().map(str::trim) {
            Some(answer) if reply::is_wrapped(answer) => reply::handed_in_name(self.run) == Some(&set.name),
            answer => answer == Some(literal.trim()),
        };
        Some(if is_handed_in {
            Activity::StoresAnswer
        } else {
            Activity::Sets { name: quoted(&set.name), value: quoted(&literal) }
        })
    }

    /// Code that only shows what there already is.
    fn showing(&self) -> Option<Activity> {
        let is_silent = self.is_silent();
        let shown: Vec<_> =
            self.shown().filter(|value| value.text().is_none() || value.variable.is_some()).collect();
        let is_measure = |value: &&Value| {
            matches!(value.content, Content::Size(_) | Content::Type)
                && value.variable.as_deref().is_some_and(is_context_name)
        };
        let measures =
            self.assignments().map(|set| &set.value).chain(shown.iter().copied()).any(|it| is_measure(&it));
        let is_bare = |value: &&Value| {
            matches!(value.content, Content::Size(_) | Content::Type) && !value.origin.is_data()
        };
        if measures && !shown.is_empty() && shown.iter().all(is_bare) {
            return Some(Activity::MeasuresContext { is_silent });
        } else if self.assignments().next().is_some() || !self.only_views() {
            return None;
        } else if self.calls().any(|call| call.name == "SHOW_VARS") && shown.len() <= 1 {
            return Some(Activity::ListsVariables { is_silent });
        }
        let reads = BTreeSet::from_iter(self.code.iter().flat_map(|cell| &cell.reads));
        match Vec::from_iter(reads)[..] {
            _ if !self.only_calls_print() || !self.prints_for_certain() || self.printed_bytes() == 0 => None,
            [] => shown.iter().all(|value| value.made_in.is_none()).then_some(Activity::PrintsOwnWords),
            [name] if self.prints_whole(name) => Some(Activity::PrintsVariable(quoted(name))),
            _ => None,
        }
    }

    fn only_calls_print(&self) -> bool {
        self.calls().all(|call| matches!(&*call.name, "print" | "log"))
    }

    fn prints_for_certain(&self) -> bool {
        self.code.iter().flat_map(|cell| &cell.prints).all(|print| print.site.is_certain())
    }

    /// A value's facts do not tell `x` from `x[0]`, so this looks at the code.
    fn prints_whole(&self, name: &str) -> bool {
        let cells = self.code.iter().zip(&self.step.cells);
        let mut prints = cells.flat_map(|(code, cell)| {
            code.prints.iter().filter_map(|it| cell.code.get(it.site.bytes.clone()))
        });
        prints.any(|print| [')', ',', '}'].iter().any(|end| print.contains(&format!("{name}{end}"))))
    }

    /// The last of its own functions that it calls, which tends to call the others.
    fn own_function(&self) -> Option<Activity> {
        let defined = distinct(self.code.iter().flat_map(|cell| &cell.definitions));
        let called = self.calls().filter(|call| call.kind == CallKind::Own && !call.site.in_branch).last();
        match (called, defined.last()) {
            (Some(call), _) => Some(Activity::RunsFunction {
                name: quoted(&call.name),
                is_new: defined.contains(&&call.name),
            }),
            (None, Some(name)) if self.results().is_empty() => {
                Some(Activity::Defines { name: quoted(name), has_more: defined.len() > 1 })
            }
            _ => None,
        }
    }

    /// A cell tends to end by showing what it was for.
    fn computing(&self) -> Option<Activity> {
        let is_kept =
            |set: &&Assignment| (set.is_update || set.site.is_certain()) && !self.is_scratch(&set.name);
        let kept: Vec<_> = self.results().into_iter().filter(is_kept).map(|set| set.name.as_str()).collect();
        let name = match self.shown().filter_map(|value| value.variable.as_deref()).last() {
            Some(shown) => kept.iter().find(|name| **name == shown),
            None => kept.last(),
        };
        Some(Activity::Computes(quoted(name?)))
    }

    /// A variable that each round of a loop makes anew says nothing of the step.
    fn is_scratch(&self, name: &str) -> bool {
        self.assignments().any(|set| set.name == name && !set.is_update && set.site.in_loop)
    }

    fn parsing(&self) -> Option<Activity> {
        let is_parse = |scan: &Scan| scan.kind == ScanKind::Parse && scan.over.part() == Some(&Part::Whole);
        let parses = self.scans().any(|scan| is_parse(scan) && !scan.site.in_branch);
        parses.then(|| Activity::ParsesContext { prints: self.prints_data() })
    }

    fn prints_data(&self) -> bool {
        self.printed_bytes() > 0 && self.printed().any(|value| value.origin.context)
    }

    fn anything(&self) -> Activity {
        let names = distinct(self.printed().filter_map(|value| value.variable.as_deref()));
        if self.code.iter().all(|cell| cell.is_empty) {
            Activity::RunsEmptyCell
        } else if let Some(comment) = comment::any(self.code) {
            Activity::Comment(comment)
        } else if let ([name], 1..) = (&names[..], self.printed_bytes())
            && self.prints_for_certain()
        {
            Activity::PrintsFrom(quoted(name))
        } else if self.prints_data() {
            Activity::PrintsData
        } else if self.is_silent() {
            Activity::PrintsNothing
        } else {
            Activity::RunsCode
        }
    }

    /// It cuts, measures and shows what it has, and works nothing out from it.
    fn only_views(&self) -> bool {
        self.results().is_empty() && !self.calls().any(|call| call.kind == CallKind::Own)
    }

    /// The last assignment to each variable that the step works out from data.
    fn results(&self) -> Vec<&'a Assignment> {
        let is_result = |set: &&Assignment| {
            let is_position =
                !set.value.origin.is_data() && (set.site.in_loop || set.value.origin.context_size);
            let is_view =
                set.value.is_context_text() || matches!(set.value.content, Content::Size(_) | Content::Type);
            set.value.made_in == Some(self.index) && !is_view && !is_position
        };
        let mut names = BTreeSet::new();
        let all: Vec<_> = self.assignments().filter(is_result).collect();
        let mut results: Vec<_> = all.into_iter().rev().filter(|set| names.insert(&set.name)).collect();
        results.reverse();
        results
    }

    pub fn assignments(&self) -> impl Iterator<Item = &'a Assignment> + use<'a> {
        self.code.iter().flat_map(|cell| &cell.assignments)
    }

    pub fn calls(&self) -> impl Iterator<Item = &'a Call> + use<'a> {
        self.code.iter().flat_map(|cell| &cell.calls)
    }

    pub fn scans(&self) -> impl Iterator<Item = &'a Scan> + use<'a> {
        self.code.iter().flat_map(|cell| &cell.scans)
    }

    pub fn printed(&self) -> impl Iterator<Item = &'a Value> + use<'a> {
        self.code.iter().flat_map(|cell| &cell.prints).flat_map(|print| &print.values)
    }

    /// What it prints, and what it ends on as if in a notebook.
    fn shown(&self) -> impl Iterator<Item = &'a Value> + use<'a> {
        let shows = self.code.iter().flat_map(|cell| cell.prints.iter().chain(&cell.last_expression));
        shows.flat_map(|print| &print.values)
    }

    pub fn printed_bytes(&self) -> usize {
        self.step.cells.iter().map(|cell| cell.stdout.trim().len()).sum()
    }

    pub fn is_silent(&self) -> bool {
        self.printed_bytes() == 0 && !self.step.cells.iter().any(|cell| cell.output_is_missing)
    }

    /// How much of the output reached the model.
    pub fn delivery(&self) -> Delivery {
        let is_cut = self.step.cells.iter().any(|cell| {
            cell.cut.as_ref().is_some_and(|cut| !cut.stdout.is_empty())
                || cell.cut_marker(&cell.stdout).is_some()
        });
        if self.is_silent() {
            Delivery::NotPrinted
        } else if is_cut {
            Delivery::Cut
        } else if self.printed_bytes() > 0 && self.run.reads_output_of(self.index) {
            Delivery::Shown
        } else {
            Delivery::Printed
        }
    }

    pub fn changed(&self) -> impl Iterator<Item = &'a Variable> + use<'a> {
        self.step.cells.iter().flat_map(|cell| &cell.changed)
    }
}

pub(super) fn quoted(text: &str) -> String {
    one_line(text, QUOTE_LENGTH)
}

/// Each once, in their order.
pub(super) fn distinct<T: Ord + Clone>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = BTreeSet::new();
    items.filter(|item| seen.insert(item.clone())).collect()
}
