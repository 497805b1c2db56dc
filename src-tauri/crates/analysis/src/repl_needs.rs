//! What a run's code shows of the REPL that ran it.

use std::collections::BTreeSet;

use fathom_trace::{Cell, Run};

use crate::python::{Python, pattern};

/// Those of the reference library, and of Fathom.
const REPL_FUNCTIONS: [&str; 7] =
    ["llm_query", "llm_query_batched", "rlm_query", "rlm_query_batched", "SHOW_VARS", "FINAL", "FINAL_VAR"];
/// What can stand before a bracket in any Python, apart from the exceptions.
const BUILT_IN: &str = "abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile \
    complex delattr dict dir divmod enumerate eval exec exit filter float format frozenset getattr globals hasattr hash \
    help hex id input int isinstance issubclass iter len list locals map max memoryview min next object oct open ord pow \
    print property quit range repr reversed round set setattr slice sorted staticmethod str sum super tuple type vars zip \
    __import__ and assert await case del elif else except for if in is lambda match not or raise return while with yield \
    Exception BaseException StopIteration SystemExit KeyboardInterrupt";

fn cells(run: &Run) -> impl Iterator<Item = &Cell> {
    run.walk().into_iter().flat_map(|(_, step)| &step.cells).filter(|cell| cell.tool.is_none())
}

/// The top-level modules that it imported, but for those that its own REPL lacked.
pub fn imported_modules(run: &Run) -> BTreeSet<String> {
    let code = Python::read(cells(run).map(|cell| cell.code.as_str()));
    let statements =
        pattern!(r"(?m)(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+import\b|import[ \t]+([\w., \t]+))");
    let lists = statements.captures_iter(&code.bare).filter_map(|found| found.get(1).or(found.get(2)));
    let modules =
        lists.flat_map(|list| list.as_str().split(',')).filter_map(|it| it.trim().split([' ', '.']).next());
    let has_failed =
        |module: &str| cells(run).any(|it| it.stderr.contains(&format!("No module named '{module}'")));
    BTreeSet::from_iter(modules)
        .into_iter()
        .filter(|module| !module.is_empty() && !has_failed(module))
        .map(str::to_owned)
        .collect()
}

/// The functions of the usual REPL and of Python that its own REPL turned out not to have.
pub fn undefined_functions(run: &Run) -> Vec<String> {
    let errors = cells(run)
        .flat_map(|cell| pattern!(r"NameError: name '(\w+)' is not defined").captures(&cell.stderr));
    let names = BTreeSet::from_iter(errors.map(|found| found[1].to_owned()));
    names.into_iter().filter(|name| is_usual(name)).collect()
}

fn is_usual(name: &str) -> bool {
    REPL_FUNCTIONS.contains(&name)
        || BUILT_IN.split_whitespace().any(|it| it == name)
        || name.ends_with("Error")
}

/// Python's functions that its REPL turned out to have set to `None`, as some do with those that run or reach code.
pub fn disabled_functions(run: &Run) -> Vec<String> {
    let failed = cells(run).filter(|cell| cell.stderr.contains("'NoneType' object is not callable"));
    let code = Python::read(failed.map(|cell| cell.code.as_str()));
    let calls = pattern!(r"(?:^|[^.\w])(input|eval|exec|compile|globals|locals)\(").captures_iter(&code.bare);
    BTreeSet::from_iter(calls.map(|found| found[1].to_owned())).into_iter().collect()
}

/// Whether its code called `FINAL` as a function, with success. No version of the reference library has one.
pub fn has_final_function(run: &Run) -> bool {
    let calls_it = |cell: &Cell| {
        pattern!(r"(?m)^(?:print\()?FINAL\(").is_match(&Python::read([cell.code.as_str()]).bare)
    };
    cells(run).any(|cell| cell.stderr.trim().is_empty() && !cell.output_is_missing && calls_it(cell))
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
    let hands_in = |cell: &Cell| {
        let code = Python::read([cell.code.as_str()]);
        let name = pattern!(r#"(?m)^(?:print\()?FINAL_VAR\("(\d+)"\)"#).captures(&code.bare);
        // A variable that does not exist ends no run.
        let is_known =
            |name: &str| cells(run).flat_map(|it| &it.changed).any(|variable| variable.name == name);
        let has_tag = name.is_some_and(|name| code.string(&name[1]).is_some_and(is_known))
            || pattern!(r"(?m)^FINAL\(").is_match(&code.bare);
        has_tag && cell.stderr.trim().is_empty() && !cell.output_is_missing
    };
    run.walk().iter().any(|(_, step)| step.answer.is_none() && step.cells.iter().any(hands_in))
}

/// Functions that it called with success, and that neither Python, the usual REPL nor its own code defines.
pub fn harness_tools(run: &Run) -> BTreeSet<String> {
    let all = Python::read(cells(run).map(|cell| cell.code.as_str()));
    let uses = pattern!(r"(\.|\bdef |\bclass )?\b([A-Za-z_]\w*)(\()?");
    let is_call = |found: &regex::Captures| found.get(1).is_none() && found.get(3).is_some();
    let bound = uses.captures_iter(&all.bare).filter(|found| !is_call(found) && !found[0].starts_with('.'));
    let bound = BTreeSet::from_iter(bound.map(|found| found[2].to_owned()));
    let is_known = |name: &str| bound.contains(name) || is_usual(name);
    let sound = cells(run).filter(|cell| cell.stderr.trim().is_empty() && !cell.output_is_missing);
    let sound = Python::read(sound.map(|cell| cell.code.as_str()));
    let mut tools = BTreeSet::new();
    for line in sound.lines().filter(|_| !all.bare.contains("import *")) {
        // An indented line may never have run.
        let is_sure = |name: &str| {
            !line.starts_with([' ', '\t']) || run.system_prompt.as_ref().is_some_and(|it| it.contains(name))
        };
        let called = uses.captures_iter(line).filter(is_call).map(|found| found[2].to_owned());
        tools.extend(called.filter(|name| !is_known(name) && is_sure(name)));
    }
    tools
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
