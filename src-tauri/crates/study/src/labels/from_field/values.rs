//! Reading a field's values as categories.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use fathom_trace::fields::{folded, number};
use fathom_trace::text::{counted, one_line};

use crate::{Error, Result};

const MOST_CATEGORIES: usize = 50;
const MAX_CATEGORY_CHARS: usize = 100;
/// With so many values, of which none occurs twice, a field holds ids or free text.
const ALL_DIFFERENT: usize = 6;

/// As [`folded`] spells them.
const YES: [&str; 2] = ["true", "yes"];
const NO: [&str; 13] = [
    "false",
    "no",
    "none",
    "nothing",
    "-",
    "ok",
    "success",
    "correct",
    "pass",
    "passed",
    "noerror",
    "nofailure",
    "noissue",
];
const UNKNOWN: [&str; 6] = ["null", "nan", "na", "unknown", "?", ""];

#[derive(Debug, Default)]
pub(super) struct Category {
    /// What its code is called.
    pub title: String,
    /// The commonest first.
    pub spellings: Vec<String>,
    pub runs: u32,
}

#[derive(Debug, Default)]
pub(super) struct Categories {
    /// By a key that is equal for all its spellings.
    pub all: BTreeMap<String, Category>,
    /// The keys for each text that says something: none if it says that nothing applies.
    pub of_text: BTreeMap<String, BTreeSet<String>>,
    /// The texts that say that nothing applies.
    pub negatives: Vec<String>,
}

/// `texts` has each value of the field, with the number of runs that have it.
pub(super) fn categories(field: &str, texts: &BTreeMap<&str, u32>) -> Result<Categories> {
    let refusal =
        |why: String| Error::bad_input(format!("“{}” cannot be labels: {why}.", one_line(field, 60)));
    let said = Vec::from_iter(texts.iter().filter(|(text, _)| !is_among(text, &UNKNOWN)));
    let is_yes = |text: &str| is_among(text, &YES) || number(text.trim()) == Some(1.0);
    let is_no = |text: &str| is_among(text, &NO) || number(text.trim()) == Some(0.0);
    let is_truth = said.iter().all(|(text, _)| is_yes(text) || is_no(text));
    let whole: HashSet<_> = said.iter().map(|(text, _)| key_of(text)).collect();
    let (mut found, mut spellings) = (Categories::default(), BTreeMap::<String, u32>::new());
    for (text, runs) in said {
        let parts = if is_truth {
            Vec::from_iter(is_yes(text).then(|| text.trim().to_owned()))
        } else {
            parts(text, &whole).ok_or_else(|| refusal("its lists hold more than plain values".into()))?
        };
        if !parts.is_empty() && parts.iter().all(|part| is_among(part, &UNKNOWN)) {
            continue;
        }
        let mut keys = BTreeSet::new();
        for part in parts.into_iter().filter(|part| !is_among(part, &NO) && !is_among(part, &UNKNOWN)) {
            if part.chars().count() > MAX_CATEGORY_CHARS {
                return Err(refusal(format!("it holds free text, such as “{}”", one_line(&part, 60))));
            }
            if number(&part).is_some_and(|number| number.fract() != 0.0) {
                return Err(refusal(format!("it holds measurements, such as {part}")));
            }
            let key = if is_truth { YES[0].to_owned() } else { key_of(&part) };
            let category = found.all.entry(key.clone()).or_default();
            category.runs += if keys.insert(key) { *runs } else { 0 };
            if !category.spellings.contains(&part) {
                category.spellings.push(part.clone());
            }
            *spellings.entry(part).or_default() += *runs;
        }
        if found.all.len() > MOST_CATEGORIES {
            let why = format!("it has over {MOST_CATEGORIES} different values, and each would be a code");
            return Err(refusal(why));
        }
        found.negatives.extend(keys.is_empty().then(|| one_line(text, 40)));
        found.of_text.insert((*text).to_owned(), keys);
    }
    if found.all.is_empty() {
        return Err(refusal("every value is empty, false or “none”".into()));
    }
    if found.all.len() >= ALL_DIFFERENT && found.all.values().all(|it| it.runs == 1) {
        let values = counted(found.all.len(), "value");
        return Err(refusal(format!(
            "none of its {values} occurs twice, so it seems to hold ids or free text"
        )));
    }
    for category in found.all.values_mut() {
        category.spellings.sort_by_key(|spelling| std::cmp::Reverse(spellings[spelling]));
        category.title = if is_truth { words(field) } else { title(field, &category.spellings[0]) };
    }
    Ok(found)
}

fn is_among(text: &str, words: &[&str]) -> bool {
    words.contains(&folded(text.trim()).as_str())
}

/// With its signs in words, as they tell `C++` from `C#`, and `<5` from `>5`.
pub(super) fn spelt(text: &str) -> String {
    let signs = [('+', " plus "), ('#', " sharp "), ('<', " below "), ('>', " above "), ('=', " equal ")];
    signs.iter().fold(text.to_owned(), |text, (sign, word)| text.replace(*sign, word))
}

fn key_of(text: &str) -> String {
    number(text.trim()).map_or_else(|| folded(&spelt(text.trim())), |number| format!("#{number}"))
}

/// The items of a list as JSON or Python writes it, or of one with `;`, `|` or commas. None if it is nested.
fn parts(text: &str, whole: &HashSet<String>) -> Option<Vec<String>> {
    use serde_json::Value;
    if let Ok(items) = serde_json::from_str::<Vec<Value>>(text) {
        let plain = |item: Value| match item {
            Value::String(text) => Some(text.trim().to_owned()),
            Value::Array(_) | Value::Object(_) => None,
            other => Some(other.to_string()),
        };
        return items.into_iter().map(plain).collect();
    }
    let split = |text: &str, at: &[char]| -> Vec<String> {
        text.split(at).map(|part| part.trim().trim_matches(['\'', '"']).to_owned()).collect()
    };
    if let Some(items) = text.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        return (!items.contains(['[', '{'])).then(|| split(items, &[',']));
    }
    // "Right, but scored wrong" is one value.
    let at_commas = split(text, &[',']);
    let is_list = at_commas.iter().all(|part| !part.contains(' '))
        || (at_commas.len() > 1 && at_commas.iter().any(|part| whole.contains(&key_of(part))));
    Some(split(text, if is_list { &[';', '|', ','][..] } else { &[';', '|'] }))
}

/// A value that means nothing by itself follows the field's name: "severity 2".
fn title(field: &str, value: &str) -> String {
    let name = words(field.rsplit('.').next().unwrap_or(field));
    match number(value) {
        _ if is_among(value, &YES) || is_among(value, &["any"]) => format!("{name} {}", words(value)),
        Some(number) if number < 0.0 => format!("{name} minus {}", -number),
        Some(number) => format!("{name} {number}"),
        None => words(value),
    }
}

/// `SKIPPED_CHECK` and `skippedCheck` are "skipped check". A text with spaces is in words already.
fn words(text: &str) -> String {
    if text.contains(' ') {
        return text.to_owned();
    }
    let (mut words, mut follows_lower) = (String::new(), false);
    for letter in text.chars() {
        words.extend((follows_lower && letter.is_uppercase()).then_some(' '));
        words.push(if matches!(letter, '_' | '-' | '.') { ' ' } else { letter });
        follows_lower = letter.is_lowercase();
    }
    one_line(&words.to_lowercase(), MAX_CATEGORY_CHARS)
}
