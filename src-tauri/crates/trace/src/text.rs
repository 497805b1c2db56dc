//! Measuring, cutting and matching text.

use regex::Regex;
use serde::{Deserialize, Serialize};
use specta::Type;

pub fn utf16_len(text: &str) -> u32 {
    if text.is_ascii() { text.len() as u32 } else { text.encode_utf16().count() as u32 }
}

/// The byte offset of a UTF-16 offset, moved on to a character boundary and held within the text.
pub fn byte_offset(text: &str, utf16: u32) -> usize {
    if text.is_ascii() {
        return text.len().min(utf16 as usize);
    }
    let mut units = 0;
    for (offset, character) in text.char_indices() {
        if units >= utf16 {
            return offset;
        }
        units += character.len_utf16() as u32;
    }
    text.len()
}

/// At most `limit` characters, ending in an ellipsis if cut.
pub fn clip(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.to_owned(),
    }
}

/// Like [`clip`], with every run of white space as one blank.
pub fn one_line(text: &str, limit: usize) -> String {
    let words = text.split_whitespace().flat_map(|word| word.chars().chain([' ']));
    clip(words.take(limit + 2).collect::<String>().trim_end(), limit)
}

/// For a pattern that is written in the source.
pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// The source of a pattern that matches `text` with any white space between its words.
pub fn in_any_spacing(text: &str) -> String {
    Vec::from_iter(text.split_whitespace().map(regex::escape)).join(r"\s+")
}

/// `2,066`.
pub fn grouped(number: usize) -> String {
    let digits = number.to_string();
    Vec::from_iter(digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy)).join(",")
}

/// `1 step`, `2,066 steps`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

pub fn dollars(dollars: f64) -> String {
    let decimals = (1.0 - dollars.log10().floor()).clamp(2.0, 6.0) as usize;
    if dollars == 0.0 { "$0".into() } else { format!("${dollars:.decimals$}") }
}

/// A piece of text that is highlighted or not, so that no markup is ever mixed into a log's words.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Segment {
    pub text: String,
    pub marked: bool,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_count_an_emoji_as_two_units() {
        assert_eq!(utf16_len("a😀天"), 4);
        assert_eq!([1, 2, 3, 9].map(|units| byte_offset("a😀天", units)), [1, 5, 5, 8]);
    }

    #[test]
    fn cutting_is_shown() {
        assert_eq!(one_line(" a\n\n bc ", 4), "a bc");
        assert_eq!(one_line("a\nbc d", 4), "a bc…");
        assert_eq!(counted(2066, "character"), "2,066 characters");
    }
}
