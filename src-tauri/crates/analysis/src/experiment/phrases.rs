//! A setting's values as they read in a column and in a name.

use std::collections::{BTreeMap, BTreeSet};

use fathom_trace::settings::{
    CONDITION, DATASET, DEPTH, HELPERS, MAX_STEPS, METHOD, MODEL, OF_THE_LAB, PASSAGES, RERUN, ROUNDS,
    SCRIPTED, TUNING, VOTES,
};
use fathom_trace::text::one_line;

use super::Condition;
use super::factors::{ARM_NAMES, is_optional};
use crate::words;

pub(super) const VALUE_CHARS: usize = 40;
/// Values that could be any setting's.
const BARE_WORDS: [&str; 10] = ["true", "false", "yes", "no", "on", "off", "none", "null", "auto", "default"];

/// One value of a factor.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Level {
    /// Under the factor's heading: "30".
    pub cell: String,
    /// With no heading: "30 steps".
    pub phrase: String,
}

/// With the setting's name, unless it is one whose values need none. Ids are made of these, so they must not change.
pub(super) fn in_full(name: &str, value: &str) -> String {
    match (name, value) {
        (DEPTH, "0") | (METHOD, "plain") => "Plain".into(),
        (METHOD, "rlm") => "RLM".into(),
        (DEPTH, _) => format!("Depth {value}"),
        (MAX_STEPS, _) => format!("{value} steps"),
        (VOTES | PASSAGES | ROUNDS, _) => format!("{value} {name}"),
        (RERUN, _) => "Re-run".into(),
        (HELPERS, "none") => "no helpers".into(),
        (SCRIPTED, _) => "scripted".into(),
        (MODEL | METHOD | CONDITION | DATASET, _) => value.into(),
        _ if ARM_NAMES.contains(&name) => value.into(),
        _ => format!("{} {value}", words::setting(name)),
    }
}

/// Where no other value stands beside it.
pub(super) fn alone(name: &str, value: &str) -> String {
    in_full(name, &one_line(value, VALUE_CHARS))
}

/// The same for a value of `condition`.
pub(super) fn alone_in(condition: &Condition, name: &str, value: &str) -> String {
    if name == DEPTH && !condition.is_plain() { format!("Depth {value}") } else { alone(name, value) }
}

pub(super) fn lacking(name: &str) -> String {
    match is_optional(name) {
        true => format!("No {}", words::setting(name)),
        false if name == SCRIPTED => "not scripted".into(),
        false => format!("{} unknown", words::setting(name)),
    }
}

/// `is_ambiguous` if another factor has one of the same values.
pub(super) fn levels(name: &str, values: &BTreeSet<&str>, is_ambiguous: bool) -> BTreeMap<String, Level> {
    let is_bare = |value: &str| {
        value.chars().all(|c| !c.is_alphabetic())
            || value.parse::<f64>().is_ok()
            || BARE_WORDS.contains(&value.to_lowercase().as_str())
    };
    let needs_name = is_ambiguous || TUNING.contains(&name) || OF_THE_LAB.contains(&name);
    let level = |(value, short): (&&str, String)| {
        let phrase = match ARM_NAMES.contains(&name) || name == CONDITION {
            true if value.parse::<f64>().is_ok() => format!("{name} {short}"),
            _ if needs_name || is_bare(value) || !is_optional(name) => in_full(name, &short),
            _ => short.clone(),
        };
        let is_word = matches!((name, *value), (DEPTH, "0") | (METHOD, "plain" | "rlm"));
        ((*value).to_owned(), Level { cell: if is_word { phrase.clone() } else { short }, phrase })
    };
    values.iter().zip(shortened(&Vec::from_iter(values.iter().copied()))).map(level).collect()
}

/// Long values lose words that tell nothing apart, and never the first word in which two differ. They come sorted.
fn shortened(values: &[&str]) -> Vec<String> {
    let words: Vec<Vec<&str>> =
        values.iter().map(|it| it.split_inclusive(|c: char| !c.is_alphanumeric()).collect()).collect();
    let shared = |a: &[&str], b: &[&str]| a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let with_next: Vec<_> = words.windows(2).map(|two| shared(&two[0], &two[1])).collect();
    // Sorted values branch like a tree. These are the words at which each parts from those before or after it.
    let forks = |steps: &mut dyn Iterator<Item = &usize>| {
        let mut forks: Vec<usize> = Vec::new();
        let mut of_each = vec![Vec::new()];
        for step in steps {
            forks.retain(|fork| fork < step);
            forks.push(*step);
            of_each.push(forks.clone());
        }
        of_each
    };
    let (before, after) = (forks(&mut with_next.iter()), forks(&mut with_next.iter().rev()));
    let short = |(at, words): (usize, &Vec<&str>)| {
        if values.len() == 1 || values[at].chars().count() <= VALUE_CHARS {
            return one_line(values[at], VALUE_CHARS);
        }
        let forks = before[at].iter().chain(&after[values.len() - 1 - at]);
        let mut kept: BTreeSet<_> = forks.map(|fork| (*fork).min(words.len() - 1)).collect();
        let length = |word: &usize| words[*word].chars().count();
        let (first, mut used) = (kept.first().copied().unwrap_or(0), kept.iter().map(length).sum::<usize>());
        for word in first..words.len() {
            used += if kept.contains(&word) { 0 } else { length(&word) };
            if used > VALUE_CHARS {
                break;
            }
            kept.insert(word);
        }
        let mut text = String::new();
        for (word, piece) in words.iter().enumerate() {
            match kept.contains(&word) {
                true => text += piece,
                false if !text.ends_with('…') => {
                    text = format!("{}…", text.trim_end_matches([' ', '_', '-']))
                }
                false => {}
            }
        }
        one_line(&text, 3 * VALUE_CHARS)
    };
    words.iter().enumerate().map(short).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_value_keeps_the_words_that_differ() {
        let start = "You are a careful assistant who reads the whole text and";
        let middle = "before you write down a single word of your reply to the user, in";
        let values = [
            format!("{start} counts {middle} English"),
            format!("{start} counts {middle} French"),
            format!("{start} thinks"),
            "short".into(),
        ];
        let short = shortened(&values.each_ref().map(String::as_str));
        assert_eq!(short[0], "You are a careful…counts…English");
        assert_eq!(short[1], "You are a careful…counts…French");
        assert!(short[2].ends_with("…thinks") && short[3] == "short", "{short:?}");
    }
}
