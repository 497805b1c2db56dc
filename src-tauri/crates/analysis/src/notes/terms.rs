//! The words of notes that carry meaning, each reduced to its stem.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use fathom_trace::text::pattern;
use regex::Regex;
use rust_stemmers::{Algorithm, Stemmer};

/// Where none fits better than another, the first counts.
const LANGUAGES: [(&str, Algorithm); 8] = [
    ("en", Algorithm::English),
    ("de", Algorithm::German),
    ("fr", Algorithm::French),
    ("es", Algorithm::Spanish),
    ("pt", Algorithm::Portuguese),
    ("it", Algorithm::Italian),
    ("nl", Algorithm::Dutch),
    ("ru", Algorithm::Russian),
];
/// Any note on a run may have these.
const EMPTY_WORDS: [&str; 13] = [
    "model", "run", "step", "also", "never", "though", "instead", "without", "seem", "one", "say", "get",
    "make",
];

/// Scripts without spaces are matched as stretches, and then cut into pairs of characters.
static WORD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"([\p{Han}\p{Hiragana}\p{Katakana}]+)|[\p{L}--\p{Han}--\p{Hiragana}--\p{Katakana}][\w--\p{Han}--\p{Hiragana}--\p{Katakana}]+",
    )
});

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Term {
    pub stem: String,
    /// In bytes of its note.
    pub range: Range<usize>,
}

/// All are read in one language: that whose small words they use most.
pub fn terms_of_each(texts: &[&str]) -> Vec<Vec<Term>> {
    let mut notes = Vec::from_iter(texts.iter().map(|text| words(text)));
    let small_words = |language| HashSet::<&str>::from_iter(stop_words::get(language).iter().copied());
    let languages = LANGUAGES.into_iter().rev().map(|(language, rules)| (small_words(language), rules));
    let uses =
        |small: &HashSet<&str>| notes.iter().flatten().filter(|it| small.contains(it.stem.as_str())).count();
    let Some((small, rules)) = languages.max_by_key(|(small, _)| uses(small)) else { return notes };
    let stemmer = Stemmer::create(rules);
    for terms in &mut notes {
        terms.retain(|it| !small.contains(it.stem.as_str()));
        terms.iter_mut().for_each(|it| it.stem = stemmer.stem(&it.stem).into_owned());
        terms.retain(|it| !EMPTY_WORDS.contains(&it.stem.as_str()));
    }
    notes
}

fn words(text: &str) -> Vec<Term> {
    let ranges = WORD.captures_iter(text).flat_map(|found| match found.get(1) {
        Some(stretch) => {
            let starts = stretch.as_str().char_indices().map(|(at, _)| stretch.start() + at);
            Vec::from_iter(starts.chain([stretch.end()])).windows(3).map(|it| it[0]..it[2]).collect()
        }
        None => vec![found.get_match().range()],
    });
    ranges.map(|range| Term { stem: text[range.clone()].to_lowercase(), range }).collect()
}
