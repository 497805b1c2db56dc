//! What a run's code shows of the REPL that ran it.

use std::collections::BTreeSet;

use fathom_trace::{Cell, Run};

use crate::code::{Call, CallKind, CellCode, RunCode, Value, is_usual_function};
use crate::text::pattern;

fn cells(run: &Run) -> impl Iterator<Item = &Cell> {
    run.walk().into_iter().flat_map(|(_, step)| &step.cells).filter(|cell| cell.tool.is_none())
}

/// The cells of the run and of those nested in it, each with its facts.
fn parsed_cells(run: &Run) -> Vec<(&Cell, CellCode)> {
    let calls = run.walk().into_iter().flat_map(|(_, step)| step.calls());
    let mut parsed = Vec::new();
    for run in [run].into_iter().chain(calls.filter_map(|call| call.nested.as_deref())) {
        let code = RunCode::of(run);
        parsed.extend(code.cells().map(|(step, cell, facts)| (&run.steps[step].cells[cell], facts.clone())));
    }
    parsed
}

fn has_worked(cell: &Cell) -> bool {
    cell.stderr.trim().is_empty() && !cell.output_is_missing
}

/// The calls of `name` that are under no condition.
fn sure_calls(cell: &Cell, name: &str) -> Vec<Call> {
    let calls = if cell.code.contains(name) { CellCode::of(cell).calls } else { Vec::new() };
    calls.into_iter().filter(|call| call.name == name && call.site.is_certain()).collect()
}

/// The top-level modules that it imported, but for those that its own REPL lacked.
pub fn imported_modules(run: &Run) -> BTreeSet<String> {
    let mut modules = BTreeSet::from_iter(parsed_cells(run).into_iter().flat_map(|(_, code)| code.imports));
    let has_failed =
        |module: &str| cells(run).any(|it| it.stderr.contains(&format!("No module named '{module}'")));
    modules.retain(|module| !has_failed(module));
    modules
}

/// The functions of the usual REPL and of Python that its own REPL turned out not to have.
pub fn undefined_functions(run: &Run) -> Vec<String> {
    let errors = cells(run)
        .flat_map(|cell| pattern!(r"NameError: name '(\w+)' is not defined").captures(&cell.stderr));
    let names = BTreeSet::from_iter(errors.map(|found| found[1].to_owned()));
    names.into_iter().filter(|name| is_usual_function(name)).collect()
}

/// Python's functions that its REPL turned out to have set to `None`, as some do with those that run or reach code.
pub fn disabled_functions(run: &Run) -> Vec<String> {
    let failed = cells(run).filter(|cell| cell.stderr.contains("'NoneType' object is not callable"));
    let calls =
        failed.flat_map(|cell| CellCode::of(cell).calls).filter(|call| call.kind == CallKind::BuiltIn);
    let may_be_disabled =
        |name: &String| matches!(&**name, "input" | "eval" | "exec" | "compile" | "globals" | "locals");
    BTreeSet::from_iter(calls.map(|call| call.name).filter(may_be_disabled)).into_iter().collect()
}

/// Whether its code called `FINAL` as a function, with success. No version of the reference library has one.
pub fn has_final_function(run: &Run) -> bool {
    cells(run).any(|cell| has_worked(cell) && !sure_calls(cell, "FINAL").is_empty())
}

/// Whether it went on after a line of code that, read as text, hands in an answer.
pub fn passed_over_a_tag_in_code(run: &Run) -> bool {
    let has_tag = |cell: &Cell| pattern!(r"(?m)^\s*FINAL\(.*\)\s*$").is_match(&cell.code);
    let steps = run.walk().into_iter().map(|(_, step)| step);
    steps
        .filter(|it| it.answer.is_none() && !it.message.contains("FINAL_VAR("))
        .any(|it| it.cells.iter().any(has_tag))
}

/// Whether a `FINAL_VAR` of a missing variable ended a run, with the error as its answer.
pub fn took_an_error_as_answer(run: &Run) -> bool {
    let is_error = |answer: &String| pattern!(r"^Error: Variable '.*' not found").is_match(answer);
    run.walk()
        .iter()
        .any(|(_, step)| step.message.contains("FINAL_VAR(") && step.answer.as_ref().is_some_and(is_error))
}

/// Whether its code called `FINAL` or `FINAL_VAR`, and the run went on all the same.
pub fn ignores_tag_calls(run: &Run) -> bool {
    // A variable that does not exist ends no run.
    let is_known = |name: &str| cells(run).flat_map(|it| &it.changed).any(|variable| variable.name == name);
    let names_a_variable = |call: &Call| call.arguments.first().and_then(Value::text).is_some_and(is_known);
    let hands_in = |cell: &Cell| {
        has_worked(cell)
            && (sure_calls(cell, "FINAL_VAR").iter().any(names_a_variable)
                || !sure_calls(cell, "FINAL").is_empty())
    };
    run.walk().iter().any(|(_, step)| step.answer.is_none() && step.cells.iter().any(hands_in))
}

/// Functions that it called with success, and that neither Python, the usual REPL nor its own code defines.
pub fn harness_tools(run: &Run) -> BTreeSet<String> {
    let is_offered = |name: &str| run.system_prompt.as_ref().is_some_and(|prompt| prompt.contains(name));
    let calls =
        parsed_cells(run).into_iter().filter(|(cell, _)| has_worked(cell)).flat_map(|(_, code)| code.calls);
    // A call in a branch or a loop may never have run.
    let has_run = |call: &Call| call.site.is_certain() || is_offered(&call.name);
    let is_supplied = |call: &Call| {
        call.kind == CallKind::Tool || (call.kind == CallKind::Model && !is_usual_function(&call.name))
    };
    calls.filter(|call| is_supplied(call) && has_run(call)).map(|call| call.name).collect()
}

#[cfg(test)]
mod tests {
    use fathom_trace::Step;

    use super::*;

    fn run(cells: &[(&str, &str)]) -> Run {
        let cell = |(code, stderr): &(&str, &str)| Cell {
            code: (*code).into(),
            stderr: (*stderr).into(),
            ..Cell::default()
        };
        Run {
            steps: vec![Step { cells: cells.iter().map(cell).collect(), ..Step::default() }],
            ..Run::default()
        }
    }

    #[test]
    fn only_imports_that_worked_count() {
        let run = run(&[
            (
                "import numpy as np, os.path\nfrom scipy.stats import norm; import re\nprint('import torch')",
                "",
            ),
            ("import pandas", "ModuleNotFoundError: No module named 'pandas'"),
        ]);
        assert_eq!(Vec::from_iter(imported_modules(&run)), ["numpy", "os", "re", "scipy"]);
    }

    #[test]
    fn a_tool_is_a_function_that_nothing_else_defines() {
        let run = run(&[
            (
                "from collections import Counter\ndef own(x):\n    return unused(x)\nprint(Counter(own), 'f(x)'.upper())",
                "",
            ),
            ("hits = web_search(llm_query('q'))", ""),
            ("imagined()", "NameError: name 'imagined' is not defined"),
            ("FINAL(1)", "NameError: name 'FINAL' is not defined"),
        ]);
        assert_eq!(Vec::from_iter(harness_tools(&run)), ["web_search"]);
        assert_eq!((undefined_functions(&run), ignores_tag_calls(&run)), (vec!["FINAL".to_owned()], false));
    }
}
