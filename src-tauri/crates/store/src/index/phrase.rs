//! Text to search for, and where it stands in a text that the index found.

use std::ops::Range;

use super::tokens::{fold_into, pieces};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Phrase {
    pub(crate) typed: String,
    pub(super) words: Vec<String>,
}

impl Phrase {
    /// None if there is nothing in it to search for.
    pub fn new(typed: &str) -> Option<Self> {
        let words = pieces(typed).filter(|piece| !piece.is_part).map(|piece| {
            let mut word = String::new();
            fold_into(&typed[piece.range], &mut word);
            word
        });
        Some(Self { typed: typed.to_owned(), words: words.collect() })
            .filter(|phrase| !phrase.words.is_empty())
    }

    /// In lower case.
    pub(crate) fn longest_word(&self) -> &str {
        self.words.iter().max_by_key(|word| word.len()).map_or("", String::as_str)
    }

    /// The byte ranges that the index would match, by where they end.
    pub fn find<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        // Matches under way: where each began, in bytes and in positions, and how many words it has.
        let mut open: Vec<(usize, usize, usize)> = Vec::new();
        let mut word = String::new();
        pieces(text).filter_map(move |piece| {
            fold_into(&text[piece.range.clone()], &mut word);
            open.retain(|(_, first, length)| first + length >= piece.position);
            open.extend((word == self.words[0]).then_some((piece.range.start, piece.position, 0)));
            for (_, first, length) in &mut open {
                *length += usize::from(*first + *length == piece.position && self.words[*length] == word);
            }
            let whole =
                open.iter().find(|(_, _, length)| *length == self.words.len()).map(|(start, ..)| *start);
            open.retain(|(_, _, length)| *length < self.words.len());
            whole.map(|start| start..piece.range.end)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(typed: &str, text: &str) -> Vec<String> {
        Phrase::new(typed).unwrap().find(text).map(|range| text[range].to_owned()).collect()
    }

    #[test]
    fn identifiers_are_found_whole_and_by_their_parts() {
        assert_eq!(found("get_user", "get user; GET_USER_details"), ["GET_USER"]);
        assert_eq!(found("error", "HTTPError terror valueError"), ["Error", "Error"]);
        assert_eq!(found("136", "HAT136 1360"), ["136"]);
        assert_eq!(found("FINAL_VAR(", "FINAL_VAR x FINAL_VAR('a')"), ["FINAL_VAR("]);
    }

    #[test]
    fn unspaced_scripts_colour_codes_and_escapes_hide_nothing() {
        assert_eq!(found("天气", "今天天气很好"), ["天气"]);
        assert_eq!(found("ValueError: x", "\x1b[31mValueError\x1b[0m: x").len(), 1);
        assert_eq!(found("apple", r"'pear\napple'"), ["apple"]);
        assert_eq!(found("a a b", "a a a b"), ["a a b"]);
    }
}
