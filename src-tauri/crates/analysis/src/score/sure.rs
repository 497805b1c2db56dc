//! Whether a scorer that nobody chose can be sure of its score.

use std::collections::BTreeSet;

use fathom_trace::Expected;

use super::collection::{expected_items, grids, grids_given, listed, pair_sets};
use super::suited::by_shape;
use super::text::{
    boxed, folded, has_phrase, is_exact, is_prose, number_of_word, plain, stated, stated_answers,
};
use super::{Scorer, Task, choice, numeric, terms};
use crate::detect::says_nothing_was_found;
use crate::text::pattern;

/// Words that begin with this many of the same letters may be forms of one word.
const STEM: usize = 5;
/// A longer answer that says it found nothing may go on to guess.
const DENIAL_BYTES: usize = 300;

impl Scorer {
    /// None where a reader might judge the answer otherwise. A benchmark's scorer defines its score, and is always sure.
    pub fn sure_score(&self, answer: &str, expected: &Expected, task: &Task) -> Option<f64> {
        let score = self.grade_in(task, answer, expected).score;
        let is_right = score >= 1.0;
        let is_sure = match self {
            Self::Oolong | Self::OolongReal | Self::Ruler | Self::RulerQa | Self::Contains => true,
            _ if answer.trim().is_empty() => !is_empty(expected),
            Self::KeyTerms { .. } => false,
            Self::Exact | Self::AnyOf | Self::Numeric if !is_right && wavers(answer, expected) => false,
            Self::Exact => is_right || is_surely_none_of(answer, &expected.values),
            Self::AnyOf if is_right => is_exact(answer, expected),
            Self::AnyOf => is_surely_none_of(answer, &expected.values),
            Self::Choice => is_right || choice::picked(answer).is_some() || says_nothing_was_found(answer),
            Self::Numeric => numeric::is_sure(answer, expected, is_right),
            Self::Set if is_right => is_order_free(answer, expected, task),
            Self::Set => is_surely_another_set(answer, expected),
            Self::Pairs => is_right || are_pairs_read(answer, expected),
            Self::Grid => match grids_given(answer) {
                // Several grids for one may be attempts, of which one counts.
                Some(given) => grids(&expected.text).is_some_and(|wanted| given.len() <= wanted.len()),
                None => !pattern!(r"[0-9](?:[\s,|]*[0-9]){5}").is_match(answer),
            },
        };
        is_sure.then_some(score)
    }

    /// Whether the answer gives the expected one as its own, and does not merely hold it somewhere.
    pub fn is_plainly_right(&self, answer: &str, expected: &Expected, task: &Task) -> bool {
        let strict = match self {
            Self::Contains | Self::Ruler | Self::RulerQa | Self::KeyTerms { .. } => by_shape(expected),
            _ => Some(*self),
        };
        strict.is_some_and(|scorer| {
            scorer.sure_score(answer, expected, task) == Some(1.0)
                && (scorer != Self::Numeric || numeric::is_singled_out(answer))
                && (is_empty(expected) || is_exact(answer, expected) || !says_nothing_was_found(answer))
        })
    }
}

/// It is a collection with nothing in it, which is an answer like any other.
pub fn is_empty(expected: &Expected) -> bool {
    matches!(expected.text.trim(), "[]" | "{}")
}

/// It gave the expected answer in its opening line, a box or a statement, before it went on to another.
fn wavers(answer: &str, expected: &Expected) -> bool {
    let Some((opening, _)) = answer.trim().split_once('\n') else { return false };
    let boxes =
        pattern!(r"\\boxed\{([^{}]*)\}").captures_iter(answer).filter_map(|it| Some(it.get(1)?.as_str()));
    let mut offered = boxes.chain(stated_answers(answer));
    let values = Vec::from_iter(expected.values.iter().map(|value| plain(value)));
    // A short value, such as 1, stands in an opening line by chance.
    let opens =
        |value: &String| plain(opening) == *value || (value.len() > 3 && has_phrase(&folded(opening), value));
    offered.any(|it| values.contains(&plain(it))) || values.iter().any(opens)
}

/// A miss may be the same thing in other words. That is ruled out for a code, and for a short answer that is nothing like it.
fn is_surely_none_of(answer: &str, values: &[String]) -> bool {
    let given = stated(answer).unwrap_or_else(|| answer.to_owned());
    let is_denial = answer.len() <= DENIAL_BYTES && says_nothing_was_found(answer);
    let is_short = is_denial || !is_prose(given.trim_end_matches('.'));
    let (whole, given) = (folded(answer), plain(&given));
    // A last line may be cut short, or be one of several attempts.
    let is_open = boxed(answer).is_none() && stated(answer).is_some();
    values.iter().map(|value| plain(value)).all(|value| {
        let (squeezed_given, squeezed_value) = (squeezed(&given), squeezed(&value));
        let are_names = [&given, &value].iter().all(|it| pattern!(r"^[-\w]+$").is_match(it));
        match truth(&value).filter(|_| !value.contains(' ')) {
            Some(wanted) => truth(&given).map_or_else(
                || {
                    is_short
                        && given.contains([' ', '_'])
                        && !given.split(|c: char| !c.is_alphanumeric()).any(|it| truth(it) == Some(wanted))
                },
                |given| given != wanted,
            ),
            None if are_names && (is_code(&value) || given.contains('_')) => squeezed_given != squeezed_value,
            None if is_code(&value) => !squeezed_given.contains(&squeezed_value),
            None if is_open && has_phrase(&whole, &value) => false,
            None => is_short && squeezed_given != squeezed_value && !resembles(&given, &value),
        }
    })
}

fn squeezed(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// An identifier, a hash or a serial number, which has one spelling.
fn is_code(value: &str) -> bool {
    pattern!(r"^(?:\w+_\w+|0[0-9]+|[a-z]+-?[0-9][-a-z0-9]*|[0-9]+[a-z]+[0-9][a-z0-9]*|[0-9a-f]{8,})$")
        .is_match(value)
}

/// By its first word.
fn truth(text: &str) -> Option<bool> {
    match text.split(|c: char| !c.is_alphanumeric()).next()? {
        "yes" | "true" => Some(true),
        "no" | "false" => Some(false),
        _ => None,
    }
}

/// They share a number, or where one has none a word's stem; or one is the other's initials.
fn resembles(a: &str, b: &str) -> bool {
    let parts = |text: &str| -> (BTreeSet<String>, BTreeSet<String>) {
        let spaced = pattern!(r"[0-9]+(?:[.,][0-9]+)*").replace_all(text, " $0 ");
        let stem = |term: String| match term.parse::<f64>().ok().or(number_of_word(&term).map(f64::from)) {
            Some(number) => number.to_string(),
            None => term.trim_end_matches('s').chars().take(STEM).collect(),
        };
        terms::key_terms(&spaced).into_iter().map(stem).partition(|term| term.parse::<f64>().is_ok())
    };
    let abbreviates = |short: &str, long: &str| {
        let initials: String = long.split_whitespace().filter_map(|word| word.chars().next()).collect();
        let short = squeezed(short);
        initials.len() > 1 && short.len() <= STEM && short.chars().take(2).eq(initials.chars().take(2))
    };
    let ((numbers_a, words_a), (numbers_b, words_b)) = (parts(a), parts(b));
    match numbers_a.is_empty() || numbers_b.is_empty() {
        true => !words_a.is_disjoint(&words_b) || abbreviates(a, b) || abbreviates(b, a),
        false => !numbers_a.is_disjoint(&numbers_b),
    }
}

/// The right items in another order are wrong if the task is to order them.
fn is_order_free(answer: &str, expected: &Expected, task: &Task) -> bool {
    let (given, wanted) = (listed(answer).items, expected_items(expected));
    if given == wanted || plain(answer) == plain(&expected.text) {
        return true;
    }
    let is_sequence = match task.question {
        Some(question) => {
            pattern!(r"(?i-u)\b(?:sort|rank|sequence|path\b|route\b|chronolog|order)").is_match(question)
                && !pattern!(r"(?i-u)any order|order does(?: not|n't) matter").is_match(question)
        }
        None => wanted.iter().all(|item| item.parse::<f64>().is_ok()),
    };
    !is_sequence && BTreeSet::from_iter(&wanted).len() == wanted.len()
}

fn is_surely_another_set(answer: &str, expected: &Expected) -> bool {
    let (given, wanted) = (listed(answer), expected_items(expected));
    let words = |item: &String| item.split_whitespace().count();
    let longest = wanted.iter().map(words).max().unwrap_or(1);
    let is_list = given.is_bracketed || given.items.iter().all(|item| words(item) <= longest);
    if !is_list {
        return match wanted.is_empty() {
            true => !pair_sets(answer, expected)[0].is_empty(),
            false => is_surely_none_of(answer, &wanted),
        };
    }
    // A list of quoted strings may be of alternatives.
    if let ([one], [_, _, ..], false) = (&given.items[..], &expected.values[..], given.is_bracketed)
        && wanted.contains(one)
    {
        return false;
    }
    let (missing, extra) = (without(&wanted, &given.items), without(&given.items, &wanted));
    extra.len() != missing.len() || extra.iter().any(|item| is_surely_none_of(item, &missing))
}

fn without(items: &[String], others: &[String]) -> Vec<String> {
    let others = BTreeSet::from_iter(others);
    items.iter().filter(|item| !others.contains(item)).cloned().collect()
}

/// An answer that names expected items, but no pair, may give its pairs in a form of its own.
fn are_pairs_read(answer: &str, expected: &Expected) -> bool {
    let ([given, wanted], text) = (pair_sets(answer, expected), folded(answer));
    let items = BTreeSet::from_iter(wanted.iter().flat_map(|(a, b)| [a, b]));
    !given.is_empty()
        || (!items.is_empty() && items.iter().filter(|item| has_phrase(&text, item)).nth(1).is_none())
}
