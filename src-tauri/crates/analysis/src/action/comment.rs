//! The sentence in which a model says what its code is for.

use fathom_trace::text::one_line;

use crate::code::{CellCode, Comment};
use crate::text::pattern;

const QUOTE_LENGTH: usize = 72;
const FEWEST_WORDS: usize = 2;
/// "Perfect match!" is a remark, and "Check case 2" a purpose.
const FEWEST_TOKENS: usize = 3;

/// From the comments before the step's first statement.
pub(super) fn opening(code: &[CellCode]) -> Option<String> {
    purpose(code.first()?.comments.iter().filter(|comment| comment.is_opening))
}

pub(super) fn any(code: &[CellCode]) -> Option<String> {
    purpose(code.iter().flat_map(|cell| &cell.comments))
}

/// Models often think aloud first, so a sentence that announces work is preferred to the first one.
fn purpose<'a>(comments: impl Iterator<Item = &'a Comment>) -> Option<String> {
    let announces = pattern!(concat!(
        r"(?i)^(?:(?:now|first|next|then|so|ok|okay|step [0-9]+)[,:]? )*",
        r"(?:let me|let(?:'|’)s|I(?:'ll| will| need to)|aggregate|analy[sz]e|apply|build|check|classify|collect|",
        r"compare|compute|count|create|debug|examine|extract|filter|find|get|identify|inspect|look|parse|print|",
        r"search|show|test|try|verify) "
    ));
    let sentences: Vec<_> =
        comments.flat_map(|comment| sentences(&comment.text)).filter(|it| is_prose(it)).collect();
    let only_muses = pattern!(r"(?i-u)\b(?:re-?)?(?:think|consider|step back)\b|^let(?: me|'s) [a-z]+[.:]?$");
    let announcement = sentences.iter().find(|it| announces.is_match(it) && !only_muses.is_match(it));
    Some(one_line(announcement.or(sentences.first())?.trim_end_matches(['.', ':']), QUOTE_LENGTH))
}

/// A line ends its sentence, unless the next one goes on in lower case.
fn sentences(comment: &str) -> Vec<String> {
    let mut sentences: Vec<String> = Vec::new();
    let mut is_open = false;
    for line in comment.lines().map(|line| line.trim_matches(['=', '-', ' '])) {
        let mut start = 0;
        let ends = pattern!(r"[.!?] +[A-Z]").find_iter(line).map(|end| end.end() - 1).chain([line.len()]);
        for end in ends {
            let sentence = line[start..end].trim();
            match sentences.last_mut().filter(|_| is_open && sentence.starts_with(char::is_lowercase)) {
                Some(last) => last.extend([" ", sentence]),
                None => sentences.push(sentence.to_owned()),
            }
            (start, is_open) = (end, !sentence.is_empty() && !sentence.ends_with(['.', '!', '?', ':']));
        }
    }
    sentences
}

/// Not a row of figures, or code that was commented out.
fn is_prose(sentence: &str) -> bool {
    let is_word =
        |word: &&str| word.trim_matches(|c: char| c.is_ascii_punctuation()).chars().all(char::is_alphabetic);
    let has_letters = |word: &&str| word.contains(char::is_alphabetic);
    let words = sentence.split_whitespace().filter(is_word).filter(has_letters).count();
    // Some scripts put no space between words.
    let is_unspaced =
        sentence.chars().filter(|c| c.is_alphabetic() && c.len_utf8() > 2).count() >= 2 * FEWEST_TOKENS;
    let tokens = sentence.split_whitespace().count();
    is_unspaced || (words >= FEWEST_WORDS && tokens >= FEWEST_TOKENS && 2 * words >= tokens)
}
