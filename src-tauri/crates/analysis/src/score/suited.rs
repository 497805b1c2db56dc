//! Choosing a scorer when the user has not.

use fathom_trace::Expected;

use super::Scorer;
use super::choice::lone_letter;
use super::collection::{bracketed, grids, only_pairs};
use super::numeric::is_numeric;
use super::oolong::COMPARISONS;
use super::text::{folded, has_phrase, is_prose};
use crate::text::pattern;

/// A longer list is no list of spellings.
const MOST_ALTERNATIVES: usize = 50;

impl Scorer {
    /// By the first of `names` that names a benchmark, and otherwise by the shape of the expected answer.
    /// None for prose, which can be right in any number of wordings.
    ///
    /// Give the names of the dataset, the experiment and the files, the most telling first.
    pub fn suited(names: &[&str], expected: &Expected) -> Option<Self> {
        if expected.text.trim().is_empty() {
            return None;
        }
        // The nearer a part of a path is to the file, the more it says of it.
        let parts = names.iter().flat_map(|name| name.rsplit(['/', '\\']));
        let parts = Vec::from_iter(parts.map(str::to_lowercase));
        by_structure(expected, parts.iter().any(|part| has_word(part, "pairs")))
            .or_else(|| parts.iter().find_map(|part| by_name(part, expected, &parts)))
            .or_else(|| by_shape(expected))
    }
}

fn has_word(name: &str, word: &str) -> bool {
    name.split(|c: char| !c.is_alphabetic()).any(|it| it == word)
}

/// No benchmark's scorer reads these, whatever the files are called.
fn by_structure(expected: &Expected, is_of_pairs: bool) -> Option<Scorer> {
    let text = expected.text.trim();
    let is_grid = grids(text).is_some();
    let is_pairs = only_pairs(text).is_some_and(|pairs| match is_grid {
        // A grid may be two cells wide.
        true => is_of_pairs || pairs.iter().all(|(a, b)| a.len() > 2 && b.len() > 2),
        // One alone may be a point or a range.
        false => is_of_pairs || pairs.len() > 1 || text.starts_with("[("),
    });
    match bracketed(text) {
        _ if expected.is_any_of() => Some(Scorer::AnyOf),
        Some(items) if items.is_empty() => Some(if is_of_pairs { Scorer::Pairs } else { Scorer::Set }),
        _ if is_pairs && !pattern!(r"^\[[^\[(]*\]$").is_match(text) => Some(Scorer::Pairs),
        _ => is_grid.then_some(Scorer::Grid),
    }
}

fn by_name(name: &str, expected: &Expected, all: &[String]) -> Option<Scorer> {
    let has = |word| has_word(name, word);
    let any_has = |word| all.iter().any(|name| has_word(name, word));
    let is_list = expected.text.trim_start().starts_with('[');
    let is_oolong = (has("oolong") || has("oolongbench") || (has("trec") && has("coarse"))) && !has("pairs");
    let is_rulers = |name: &str| {
        let task = pattern!(r"^(?:niah_(?:single|multi)|(?:qa_[12]|vt|cwe|fwe)(?:\.|$))");
        has_word(name, "ruler") || (is_list && task.is_match(name))
    };
    let is_needle = has("niah") || has("sniah");
    let is_ruler = is_rulers(name) || (is_needle && all.iter().any(|name| is_rulers(name)));
    match (is_oolong, is_ruler) {
        (true, false) if !is_list && (has("real") || any_has("dnd")) => Some(Scorer::OolongReal),
        (true, false) => Some(Scorer::Oolong),
        (false, true) if any_has("qa") => Some(Scorer::RulerQa),
        (false, true) => Some(Scorer::Ruler),
        (false, false) if is_needle => Some(Scorer::Contains),
        _ => None,
    }
}

pub(super) fn by_shape(expected: &Expected) -> Option<Scorer> {
    let [value] = &expected.values[..] else {
        let is_wordy = expected.values.iter().all(|value| is_prose(value));
        let are_alternatives = expected.is_any_of() || are_spellings(&expected.values);
        return (!is_wordy).then_some(if are_alternatives { Scorer::AnyOf } else { Scorer::Set });
    };
    let is_quoted_list = value != expected.text.trim() && expected.text.contains(['"', '\'']);
    let is_comparison = COMPARISONS.iter().any(|phrase| value.starts_with(phrase));
    // Its leading zeros are part of a code.
    let is_code = pattern!(r"^0[0-9]+$").is_match(value);
    if (is_quoted_list && is_comparison) || value.starts_with("[datetime.date(") {
        Some(Scorer::Oolong)
    } else if lone_letter(value).is_some() {
        Some(Scorer::Choice)
    } else if bracketed(value).is_some() {
        Some(Scorer::Set)
    } else if is_numeric(value) && !is_code {
        Some(Scorer::Numeric)
    } else if is_prose(value) {
        None
    } else {
        Some(if is_quoted_list { Scorer::Set } else { Scorer::Exact })
    }
}

/// Most values hold another or are held by one, as "Paris" and "in Paris" are.
fn are_spellings(values: &[String]) -> bool {
    if values.len() > MOST_ALTERNATIVES {
        return false;
    }
    let values = Vec::from_iter(values.iter().map(|value| folded(value)));
    let overlaps = |at: &usize| {
        let mut others = values.iter().enumerate().filter(|(other, _)| other != at);
        others.any(|(_, other)| has_phrase(other, &values[*at]) || has_phrase(&values[*at], other))
    };
    (0..values.len()).filter(overlaps).count() * 2 > values.len()
}
