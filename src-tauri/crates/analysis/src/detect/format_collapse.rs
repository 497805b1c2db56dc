//! Things that were handed in as the answer and are not one.

use fathom_trace::text::one_line;
use fathom_trace::{Ending, Harness};

use super::lookup::{line_at, lists, quoted};
use super::{Detection, Detector, Role, Subject};
use crate::reply::{self, Shape};
use crate::text::{is_name, pattern};

pub(super) const DETECTOR: Detector = Detector {
    code: "format-collapse",
    role: Role::HandIn,
    rule: "The answer is empty, an unparsed FINAL(…), a variable’s name, the prompt’s placeholder, REPL code, or an announcement of work.",
    find,
};

pub(super) fn find(subject: &Subject) -> Option<Detection> {
    let answer = subject.scored_answer()?;
    if subject.run.sample.expected.as_ref().is_some_and(|expected| expected.is_exactly(answer)) {
        return None;
    }
    [empty, unresolved, wrapper, variable_name, placeholder, code, plan]
        .iter()
        .find_map(|rule| rule(subject, answer))
}

fn empty(subject: &Subject, answer: &str) -> Option<Detection> {
    // A run that did not end by answering often has a blank in place of no answer.
    let has_answered = matches!(subject.run.ending, Ending::Answered | Ending::Forced);
    let evidence = match answer {
        _ if subject.is_scored_right() || !has_answered => return None,
        "" | "\"\"" | "''" => "The answer is empty.",
        "[]" | "{}" | "()" if subject.is_scored_wrong() && asks_for_one_value(subject) => {
            "The answer is a pair of brackets with nothing in it, where one value was asked for."
        }
        _ => return None,
    };
    Some(subject.in_answer(answer, evidence.into()))
}

/// To any other question, an empty list may be a fair answer.
fn asks_for_one_value(subject: &Subject) -> bool {
    let (sample, many) = (
        &subject.run.sample,
        pattern!(r"(?i)[\[{]|(?-u:\b)(?:lists?|set|array|json|all|every|which)(?-u:\b)"),
    );
    sample.question.as_deref().is_some_and(|question| !many.is_match(question))
        && sample.expected.as_ref().is_some_and(|it| matches!(&it.values[..], [one] if !many.is_match(one)))
}

/// `FINAL_VAR(x)`, the parser's own pair, or its complaint that there is no `x`.
fn unresolved(subject: &Subject, answer: &str) -> Option<Detection> {
    let name = unresolved_name(answer)?;
    let held = match subject.value_of(name) {
        Some(value) => format!(", which held {}", quoted(value)),
        None => String::new(),
    };
    let is_known_to_be_none =
        held.is_empty() && !subject.run.steps.is_empty() && subject.run.harness == Harness::Reference;
    let absent = if is_known_to_be_none { ", and the log shows no variable of that name" } else { "" };
    let evidence = format!(
        "The answer is an unresolved reference to the variable {}{held}{absent}.",
        one_line(name, 40)
    );
    Some(subject.in_answer(answer, evidence))
}

pub(super) fn unresolved_name(answer: &str) -> Option<&str> {
    let reference = pattern!(concat!(
        r#"(?i)^(?:FINAL_VAR\(\s*["']?([^\s"'()]+)["']?\s*\)$|[\[(]\s*["']FINAL_VAR["'],\s*["']([^"']+)["']\s*[\])]$|"#,
        r"Error: Variable '([^']+)' not found)"
    ));
    Some(reference.captures(answer)?.iter().skip(1).flatten().next()?.as_str())
}

/// Flagged even if a lenient scorer saw through it. Some results files put every answer in lower case.
fn wrapper(subject: &Subject, answer: &str) -> Option<Detection> {
    let found = pattern!(r#"(?-u:\b)FINAL(?:_VAR)?\(|(?m:^)final(?:_var)?\(|^[\[(]\s*["']FINAL["'],"#)
        .find(answer)?;
    let evidence = if reply::is_wrapped(answer) {
        "The answer is still inside its FINAL(…) wrapper, which was not parsed."
    } else if found.as_str().ends_with(',') {
        "The answer is a pair of the word FINAL and a value, and not that value alone."
    } else {
        "The answer holds a FINAL(…) wrapper that was not parsed."
    };
    Some(subject.in_answer(line_at(answer, found.range()), evidence.into()))
}

fn variable_name(subject: &Subject, answer: &str) -> Option<Detection> {
    if !is_name(answer) || subject.is_scored_right() {
        return None;
    }
    let value = subject.value_of(answer);
    let is_for_results =
        pattern!(r"(?i)^(?:result|answer|ans|output|response|final|summary)s?$").is_match(answer);
    let is_variable =
        reply::shape(subject.run, answer) == Some(Shape::VariableName) || (is_for_results && value.is_some());
    // A label that the task offers may also be the name of its counter.
    if !is_variable || value == Some(answer) || subject.instructions().any(|text| lists(text, answer)) {
        return None;
    }
    let evidence = match value {
        Some(value) => {
            format!("The answer is the name of a variable, not its value, which was {}.", quoted(value))
        }
        None => "The answer is the name of a variable that the code sets, not its value.".to_owned(),
    };
    Some(subject.in_answer(answer, evidence))
}

/// The prompt shows how to answer, as in `FINAL(tool_name)`, and the answer is that very word.
fn placeholder(subject: &Subject, answer: &str) -> Option<Detection> {
    let form = is_name(answer).then(|| format!("FINAL({answer})")).filter(|_| !subject.is_scored_right())?;
    subject.instructions().any(|text| text.contains(&form) && !lists(text, answer)).then(|| {
        subject.in_answer(answer, format!("The answer is the placeholder in the prompt’s {}.", quoted(&form)))
    })
}

fn code(subject: &Subject, answer: &str) -> Option<Detection> {
    let for_the_repl =
        pattern!(r#"```repl|<repl>|(?m:^answer\[["'](?:content|ready)["']\] *=)"#).find(answer);
    // Other code may be what the task asks for.
    let expected = subject.run.sample.expected.as_ref();
    let wants_no_code = expected.is_some_and(|expected| !expected.text.contains(['(', '=', '\n']));
    let is_out_of_place = wants_no_code && !subject.is_scored_right();
    let python = || pattern!(r"^(?:```py|print\(.*\)$)").find(answer).filter(|_| is_out_of_place);
    let start = for_the_repl.or_else(python)?.start();
    Some(subject.in_answer(&answer[start..], "The answer holds code that was meant to be run.".into()))
}

fn plan(subject: &Subject, answer: &str) -> Option<Detection> {
    let is_plan = !subject.is_scored_right() && reply::is_plan(subject.run, answer);
    is_plan.then(|| subject.in_answer(answer, "The answer announces work that is still to be done.".into()))
}
