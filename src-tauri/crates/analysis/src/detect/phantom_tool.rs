//! The task's tools, which exist only in its text, run as Python.

use std::collections::HashSet;

use fathom_trace::Field;

use super::lookup::{has_word, lists, quoted};
use super::{Detection, Detector, Role, Subject};
use crate::code::{Assignment, is_context_name};
use crate::text::{pattern, words};
use crate::traceback::exception;

pub(super) const DETECTOR: Detector = Detector {
    code: "phantom-tool",
    role: Role::Work,
    rule: "Code fails with a NameError on running a name that the prompt or the context offers, \
        and that the model never defined.",
    find,
};

/// Each name costs a pass over the context.
const NAMES_LOOKED_UP: usize = 8;

fn find(subject: &Subject) -> Option<Detection> {
    let mut tried = HashSet::new();
    let cells = subject.run.steps.iter().enumerate().flat_map(|(step_index, step)| {
        step.cells.iter().enumerate().map(move |(index, cell)| (step_index, index, cell))
    });
    let attempts = cells.filter_map(|(step, index, cell)| {
        let error = exception(&cell.stderr)?;
        let name =
            pattern!(r"NameError\S*: .*?name '([^']+)' is not defined").captures(error)?.get(1)?.as_str();
        let code = &subject.code().step(step)[index];
        let is_called = code.calls.iter().any(|call| call.name == name);
        let is_run = is_called
            || code
                .without_comments(&cell.code)
                .iter()
                .flat_map(|it| it.lines())
                .any(|line| line.trim_end() == name);
        (is_run && !is_of_the_repl(name) && tried.insert((name, is_called)))
            .then_some((step, index, error, name, is_called))
    });
    // An error on the right tool may turn it away from the right answer.
    let is_expected = |name| subject.run.sample.expected.as_ref().is_some_and(|it| it.is_exactly(name));
    let mut attempts = Vec::from_iter(attempts.take(NAMES_LOOKED_UP));
    attempts.sort_by_key(|(.., name, _)| !is_expected(*name));
    let (step, index, error, name, _) = attempts
        .into_iter()
        .find(|(.., name, is_called)| is_offered(subject, name, *is_called) && !is_own(subject, name))?;
    let evidence = format!(
        "Step {} runs {}, a name from the task’s text, as Python, and gets a NameError.",
        subject.step(step),
        quoted(name)
    );
    Some(
        subject
            .in_step(step, (Field::Stderr, index), error, evidence)
            .cause_if(is_expected(name) && subject.is_wrong()),
    )
}

/// The system prompt names these too, and some versions of the REPL lack them.
fn is_of_the_repl(name: &str) -> bool {
    is_context_name(name) || pattern!(r"(?i)^(?:final|submit$|show_vars$|answer$)|lm_query").is_match(name)
}

/// A plain word such as `inspect` is in many prompts by chance, so it must be an item of a list.
fn is_offered(subject: &Subject, name: &str, is_called: bool) -> bool {
    let looks_like_a_tool = is_called && pattern!(r"[a-z][_A-Z]").is_match(name);
    let mut given = subject.instructions().chain(subject.context());
    given.any(|text| if looks_like_a_tool { has_word(text, name) } else { lists(text, name) })
}

/// A definition is lost when its cell fails, and the NameError then follows from that.
fn is_own(subject: &Subject, name: &str) -> bool {
    subject.code().cells().any(|(step, index, code)| {
        let source = &subject.run.steps[step].cells[index].code;
        let defines =
            |line: &str| pattern!(r"^\s*(?:def|class|import|from) ").is_match(line) && has_word(line, name);
        // In `tool = tool()`, it is used before it is set.
        let is_only_set = |set: &Assignment| {
            let statement = source.get(set.site.bytes.clone()).unwrap_or_default();
            set.name == name && words(statement).filter(|word| *word == name).count() == 1
        };
        source.contains(name) && (source.lines().any(defines) || code.assignments.iter().any(is_only_set))
    })
}
