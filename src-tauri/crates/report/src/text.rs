//! Making untrusted text safe to show, and fitting it to a width.

use std::collections::{HashMap, HashSet};

use crate::font::Font;

const NAME_LIMIT: usize = 120;
const PROSE_LIMIT: usize = 1200;
const BREAKS: [char; 4] = [' ', '-', '_', '/'];

pub fn name(text: &str) -> String {
    clean(text, NAME_LIMIT)
}

pub fn prose(text: &str) -> String {
    clean(text, PROSE_LIMIT)
}

/// The parts that are not blank, as one name.
pub fn joined<'a>(parts: impl IntoIterator<Item = &'a String>) -> String {
    let names = parts.into_iter().map(|part| name(part));
    names.filter(|name| !name.is_empty()).collect::<Vec<_>>().join(" · ")
}

/// One line, without what XML forbids or what would reorder the text around it.
fn clean(text: &str, limit: usize) -> String {
    let is_gap = |c: char| {
        c.is_whitespace()
            || c.is_control()
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    let line = text.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    let characters: Vec<char> = line.chars().collect();
    if characters.len() > limit { elide(&characters, limit - 1) } else { line }
}

/// Cuts from the middle, as names that begin alike often differ at the end.
fn elide(characters: &[char], kept: usize) -> String {
    let tail = kept * 2 / 5;
    let head = String::from_iter(&characters[..kept - tail]);
    let tail = String::from_iter(&characters[characters.len() - tail..]);
    format!("{}…{}", head.trim_end(), tail.trim_start())
}

/// Empty if not even an ellipsis fits.
pub fn shorten(text: &str, font: Font, width: f64) -> String {
    if font.width(text) <= width {
        return text.to_owned();
    }
    let characters: Vec<char> = text.chars().collect();
    let counts: Vec<usize> = (0..characters.len()).collect();
    let fitting = counts.partition_point(|&kept| font.width(&elide(&characters, kept)) <= width);
    fitting.checked_sub(1).map_or_else(String::new, |kept| elide(&characters, kept))
}

/// Names that stand side by side. One that is too wide loses first the words that most of them share.
pub struct Names<'a> {
    bearers: HashMap<&'a str, usize>,
}

impl<'a> Names<'a> {
    pub fn new(names: impl IntoIterator<Item = &'a String>) -> Self {
        let mut bearers = HashMap::new();
        for name in names {
            let words: HashSet<_> = name.split(BREAKS).collect();
            words.into_iter().for_each(|word| *bearers.entry(word).or_default() += 1);
        }
        Self { bearers }
    }

    pub fn shorten(&self, name: &str, font: Font, width: f64) -> String {
        let mut words: Vec<_> = name.split_inclusive(BREAKS).collect();
        let bearers = |word: &str| self.bearers.get(word.trim_end_matches(BREAKS)).copied().unwrap_or(0);
        let mut shared: Vec<_> = (0..words.len()).filter(|at| bearers(words[*at]) > 1).collect();
        // A separator or a digit takes less room than the mark that would replace it.
        shared.retain(|at| words[*at].chars().count() > 3);
        shared.sort_by_key(|at| std::cmp::Reverse(bearers(words[*at])));
        let mut text = name.to_owned();
        for at in shared.into_iter().take(words.len().saturating_sub(1)) {
            if font.width(&text) <= width {
                break;
            }
            words[at] = "…";
            let mut pieces: Vec<_> = words.iter().flat_map(|word| word.chars()).collect();
            pieces.dedup_by(|a, b| (*a, *b) == ('…', '…'));
            text = String::from_iter(pieces);
        }
        shorten(&text, font, width)
    }
}

/// Whether `text` can be wrapped in `most` lines without cutting a word.
pub fn wraps_whole(text: &str, font: Font, width: f64, most: usize) -> bool {
    font.widest(text.split_inclusive(BREAKS)) <= width && lines(text, font, width).len() <= most
}

/// At most `most` lines, of which the last is shortened if need be.
pub fn wrap(text: &str, font: Font, width: f64, most: usize) -> Vec<String> {
    let mut lines = lines(text, font, width);
    if lines.len() > most && most > 0 {
        lines[most - 1] = lines[most - 1..].concat();
    }
    lines.iter().take(most).map(|line| shorten(line.trim(), font, width)).collect()
}

fn lines(text: &str, font: Font, width: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    let mut room = 0.0;
    for word in text.split_inclusive(BREAKS) {
        let is_too_long = font.width(word.trim_end()) > width;
        for piece in word.split_inclusive(|_| is_too_long) {
            match lines.last_mut() {
                Some(line) if font.width(piece.trim_end()) <= room => line.push_str(piece),
                _ => {
                    lines.push(piece.to_owned());
                    room = width;
                }
            }
            room -= font.width(piece);
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_among_others_keeps_the_word_that_differs() {
        let all = ["regex", "token"]
            .map(|word| format!("hierarchical partitioning with {word} retrieval and summaries"));
        let names = Names::new(&all);
        assert_eq!(
            all.each_ref().map(|name| names.shorten(name, Font::LABEL, 125.0)),
            ["…regex …summaries", "…token …summaries"]
        );
    }
}
