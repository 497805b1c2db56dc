//! OOLONG's scoring. It is as strict as the benchmark's own, so that the scores can be set beside published ones.

use std::collections::BTreeSet;

use fathom_trace::Expected;

use super::date::iso_date;
use super::{Grade, Task};
use crate::text::pattern;

pub(super) const COMPARISONS: [&str; 3] = ["more common", "less common", "same frequency"];

/// An answer of fewer characters is taken whole.
const SHORT: usize = 20;
const CREDIT_PER_MISS: f64 = 0.75;
/// Users' ids have five digits, which a count hardly reaches.
const LEAST_USER: i128 = 10_000;

pub(super) fn grade_synth(answer: &str, expected: &Expected, task: &Task) -> Grade {
    if is_of_real(answer, Some(expected)) {
        return grade_real(answer, expected);
    }
    let (given, wanted) = (extract(answer), first_value(expected));
    let is_right = given == wanted
        || (COMPARISONS.contains(&given.as_str()) && wanted.contains(&given))
        || iso_date(wanted).is_some_and(|date| iso_date(&given) == Some(date));
    let count = count_score(&given, wanted).filter(|_| asks_for_count(answer, wanted, task));
    Grade { score: count.unwrap_or(is_right.into()), extracted: Some(given).filter(|it| !it.is_empty()) }
}

/// OOLONG-real asks for a box, and its expected answers are bare where OOLONG-synth's are Python lists.
fn is_of_real(answer: &str, expected: Option<&Expected>) -> bool {
    !expected.is_some_and(|expected| expected.text.trim_start().starts_with('['))
        && first_box(answer).is_some()
}

/// The benchmark accepts only the first value of a list.
fn first_value(expected: &Expected) -> &str {
    let value = expected.values.first().map_or("", String::as_str);
    let numbers = pattern!(r"^\[(-?[0-9]+),[-0-9, ]*\]$").captures(value);
    numbers.and_then(|found| found.get(1)).map_or(value, |first| first.as_str())
}

/// A user's id is a number too, but a near miss is another user.
fn asks_for_count(answer: &str, wanted: &str, task: &Task) -> bool {
    match (task.answer_type, task.question) {
        (Some(kind), _) => kind.to_lowercase().contains("numeric"),
        (None, Some(question)) if question.contains("in the form") => !question.contains("form 'User:"),
        _ => !pattern!(r"User:[^:]*$").is_match(answer) && integer(wanted) < Some(LEAST_USER),
    }
}

pub(super) fn synth_said(answer: &str, expected: Option<&Expected>) -> Option<String> {
    if is_of_real(answer, expected) {
        return real_said(answer);
    }
    let given = Some(extract(answer).trim().to_owned()).filter(|given| !given.is_empty())?;
    let phrase = COMPARISONS.into_iter().find(|phrase| given.contains(phrase)).map(str::to_owned);
    Some(phrase.or_else(|| iso_date(&given)).or_else(|| Some(integer(&given)?.to_string())).unwrap_or(given))
}

fn extract(answer: &str) -> String {
    let is_short = |text: &str| text.chars().count() < SHORT;
    let Some((_, last)) = answer.rsplit_once(':') else {
        let last_word = answer.split_whitespace().next_back().filter(|_| !is_short(answer));
        return last_word.unwrap_or(answer).to_owned();
    };
    let given = last.trim().replace(['*', '[', ']'], "");
    let phrase = COMPARISONS.into_iter().find(|phrase| !is_short(&given) && given.contains(phrase));
    phrase.map_or(given, str::to_owned)
}

/// OOLONG-real compares only values of one kind.
enum Value<'a> {
    Count(i128),
    List(Vec<&'a str>),
    Text(&'a str),
}

impl<'a> Value<'a> {
    fn of(text: &'a str) -> Self {
        match integer(text) {
            Some(count) => Self::Count(count),
            None if text.contains(',') => {
                Self::List(text.split(',').map(str::trim).filter(|item| !item.is_empty()).collect())
            }
            None => Self::Text(text),
        }
    }
}

pub(super) fn grade_real(answer: &str, expected: &Expected) -> Grade {
    let in_box = first_box(answer);
    let score = match (in_box.map_or(Value::Text(answer), Value::of), Value::of(&expected.text)) {
        (Value::Count(given), Value::Count(wanted)) => credit(given, wanted),
        (Value::Text(given), Value::Text(wanted)) => {
            (given.trim().to_lowercase() == wanted.trim().to_lowercase()).into()
        }
        (Value::List(given), Value::List(wanted)) => {
            let shared = BTreeSet::from_iter(&wanted).into_iter().filter(|item| given.contains(item));
            shared.count() as f64 / wanted.len().max(1) as f64
        }
        _ => 0.0,
    };
    Grade { score, extracted: in_box.map(str::to_owned) }
}

pub(super) fn real_said(answer: &str) -> Option<String> {
    Some(match Value::of(first_box(answer)?) {
        Value::Count(count) => count.to_string(),
        Value::List(items) => Vec::from_iter(BTreeSet::from_iter(items)).join(","),
        Value::Text(text) => text.trim().to_lowercase(),
    })
}

/// A box of `\text` comes before any other.
fn first_box(answer: &str) -> Option<&str> {
    let forms = [pattern!(r"\\boxed\{\\text\{([^}]*)\}\}"), pattern!(r"\\boxed\{+([^}]*)\}")];
    forms.iter().find_map(|form| Some(form.captures(answer)?.get(1)?.as_str()))
}

fn count_score(given: &str, wanted: &str) -> Option<f64> {
    Some(credit(integer(given)?, integer(wanted)?))
}

fn credit(given: i128, wanted: i128) -> f64 {
    CREDIT_PER_MISS.powf(given.abs_diff(wanted) as f64)
}

fn integer(text: &str) -> Option<i128> {
    text.trim().parse().ok()
}
