//! Scoring by what an answer mentions: whole expected values, or their key terms.

use std::collections::BTreeSet;

use fathom_trace::Expected;

use super::Grade;
use super::collection::bracketed;
use super::text::{folded, has_phrase, is_exact, is_in_word};
use crate::text::pattern;

/// Negations are absent on purpose: they carry meaning.
const FILLER: &str = "a an and are as at be been but by did do does for from had has have he her his i in into is it \
    its of on or s she so than that the their them then there these they this those to was we were which who will with";

pub(super) fn grade_contains(answer: &str, expected: &Expected) -> Grade {
    let answer = folded(answer);
    share_found(&values(expected), |value| has_phrase(&answer, value))
}

pub(super) fn grade_any_of(answer: &str, expected: &Expected) -> Grade {
    let Grade { score, extracted } = grade_contains(answer, expected);
    Grade::right_if(score > 0.0 || is_exact(answer, expected), extracted)
}

/// RULER finds a value inside a longer word too, and reads every control character as a line break.
pub(super) fn grade_ruler(answer: &str, expected: &Expected) -> Grade {
    let answer = answer.trim().replace(|c| c < ' ', "\n").to_lowercase();
    let numbers = bracketed(&expected.text).filter(|_| expected.values == [expected.text.trim()]);
    let values = numbers.unwrap_or_else(|| expected.values.iter().map(|it| it.to_lowercase()).collect());
    share_found(&values, |value| answer.contains(value))
}

pub(super) fn grade_ruler_qa(answer: &str, expected: &Expected) -> Grade {
    let Grade { score, extracted } = grade_ruler(answer, expected);
    Grade::right_if(score > 0.0, extracted)
}

pub(super) fn grade_key_terms(answer: &str, expected: &Expected, pass_mark: f64) -> Grade {
    let Grade { score, extracted } = match &expected.values[..] {
        [value] => {
            let words = words(answer);
            share_found(&Vec::from_iter(key_terms(value)), |term| words.contains(term))
        }
        _ => grade_contains(answer, expected),
    };
    Grade::right_if(score > 0.0 && score >= pass_mark, extracted)
}

/// The expected values, if the answer has them all; else any numbers that it offers in their place.
pub(super) fn values_said(answer: &str, expected: &Expected) -> Option<String> {
    let grade = grade_contains(answer, expected);
    if grade.score == 1.0 {
        return grade.extracted;
    }
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    let is_like_expected = |word: &&str| {
        is_number(word) && expected.values.iter().any(|value| is_number(value) && value.len() == word.len())
    };
    let offered: BTreeSet<_> = answer.split(|c| !is_in_word(c)).filter(is_like_expected).collect();
    (!offered.is_empty()).then(|| Vec::from_iter(offered).join(" "))
}

/// The expected answer, if this one passes for it; else the answer's own key terms.
pub(super) fn terms_said(answer: &str, expected: Option<&Expected>, pass_mark: f64) -> Option<String> {
    let passed = expected.filter(|expected| grade_key_terms(answer, expected, pass_mark).score == 1.0);
    let terms = key_terms(passed.map_or(answer, |expected| &expected.text));
    (!terms.is_empty()).then(|| Vec::from_iter(terms).join(" "))
}

fn values(expected: &Expected) -> Vec<String> {
    expected.values.iter().map(|value| folded(value)).filter(|value| !value.is_empty()).collect()
}

fn share_found(phrases: &[String], is_found: impl Fn(&str) -> bool) -> Grade {
    let found: Vec<_> = phrases.iter().map(String::as_str).filter(|phrase| is_found(phrase)).collect();
    Grade {
        score: found.len() as f64 / phrases.len().max(1) as f64,
        extracted: (!found.is_empty()).then(|| found.join(", ")),
    }
}

/// A number is one word, so that 3 is not found in 3.5. So is each character of a script without spaces.
fn words(text: &str) -> BTreeSet<String> {
    let word = pattern!(
        r"[0-9]+(?:[.,][0-9]+)+|[\p{Han}\p{Hiragana}\p{Katakana}]|[\w--\p{Han}--\p{Hiragana}--\p{Katakana}]+"
    );
    word.find_iter(text).map(|word| word.as_str().to_lowercase().replace(',', "")).collect()
}

pub(crate) fn is_filler(word: &str) -> bool {
    FILLER.split(' ').any(|filler| filler == word)
}

/// The words but for filler, unless that is all there is.
pub(super) fn key_terms(text: &str) -> BTreeSet<String> {
    let (filler, terms): (BTreeSet<_>, _) = words(text).into_iter().partition(|word| is_filler(word));
    if terms.is_empty() { filler } else { terms }
}
