//! Whether a value looks written or generated.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::pattern;

const LONGEST_WORD: usize = 24;
const LONGEST_IN_CAPITALS: usize = 15;
/// A longer number among words is part of a key.
const LONGEST_DATE: usize = 8;
/// Anything longer is a file in base64.
const LONGEST_KEY: usize = 400;
const SHORTEST_RANDOM_PART: usize = 20;
/// Providers number their calls and replies at random too.
const IDS: [&str; 7] = ["call_", "toolu_", "chatcmpl-", "gen-", "msg_", "req_", "resp_"];

/// Words and numbers, as in prose or a name in code: `swordfish`, `self.api_key`, `1234567`.
pub(crate) fn is_words(text: &str) -> bool {
    let is_word = |part: &str| {
        let capitals = part.chars().filter(|it| it.is_uppercase()).count();
        let length = part.chars().count();
        part.chars().all(char::is_alphabetic)
            && length <= LONGEST_WORD
            && ((capitals == length && length <= LONGEST_IN_CAPITALS) || capitals <= length.div_ceil(4))
    };
    let is_number = |part: &str| {
        part.bytes().all(|it| it.is_ascii_digit()) && (part.len() <= LONGEST_DATE || part.len() == text.len())
    };
    text.split([' ', '_', '-', '.', '/']).all(|part| is_word(part) || is_number(part))
}

/// The bytes of each run of letters and digits.
pub(crate) fn parts(text: &str) -> impl Iterator<Item = Range<usize>> {
    static PART: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\p{L}\p{N}]+"));
    PART.find_iter(text).map(|part| part.range())
}

/// False if it is all words and numbers, which are blanked only beside their names.
pub fn may_hold_secret(text: &str) -> bool {
    text.split_whitespace().any(|word| !is_words(word.trim_matches(|it: char| !it.is_alphanumeric())))
}

/// What stands for a secret in code and examples: `$KEY`, `<your key>`, `sk-xxxx`, `None`.
pub(super) fn is_placeholder(value: &str) -> bool {
    static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
        let forms = [
            r"^\$(?:[A-Z_][A-Z0-9_]*|[a-z_]+|[{(].*)$|^%\w+%$|^%s$|^\{[\w.\s{\[\]()'-]*\}*$|^<[^<>]*>?$|^\[[\w\s-]*\]?$",
            r"^[\p{P}\p{S}\s]*$|^[\w-]{0,8}(?:x{4,}|X{4,}|\*{3,}|\.{3}|…)$",
            r"(?i)^(?:your|my|example|sample|dummy|insert|enter)[ _-][a-z _-]*$",
            r"(?i)^(?:none|null|nil|true|false|empty|undefined|required|optional|str|string|redacted|unknown)$",
            r"(?i)^[a-z_. -]*(?:password|passwd|secret|token|key)(?:[ _-]here)?$",
        ];
        pattern(&forms.join("|"))
    });
    PLACEHOLDER.is_match(value)
}

/// It has a prefix that model providers use, or a long stretch in which capitals, small letters and digits take turns.
pub(super) fn is_key(token: &str) -> bool {
    static PREFIX: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?:^|[-_/])(?:sk|gsk|xai|hf|gh[oprsu]|github_pat|pplx|nvapi|tgp|lsv2)[-_](.{16,})")
    });
    let has_prefix =
        PREFIX.captures(token).is_some_and(|it| it[1].split(['-', '_', '/']).any(is_long_and_mixed));
    let is_id = IDS.iter().any(|prefix| token.starts_with(prefix));
    token.len() <= LONGEST_KEY && !is_id && (has_prefix || is_random(token))
}

pub(super) fn is_long_and_mixed(part: &str) -> bool {
    part.len() >= 12 && !is_words(part) && !is_placeholder(part)
}

fn is_random(token: &str) -> bool {
    let class = |it: u8| [it.is_ascii_lowercase(), it.is_ascii_uppercase(), it.is_ascii_digit()];
    let classes = Vec::from_iter(token.bytes().filter(u8::is_ascii_alphanumeric).map(class));
    // In a random string, one pair in four goes from a small letter to a capital, and letters stand in short runs.
    let changes = classes.windows(2).filter(|pair| pair[0] != pair[1]).count();
    let share = |at: usize| classes.iter().filter(|class| class[at]).count() as f64 / classes.len() as f64;
    let longest_part = token.split(['-', '_', '/']).map(str::len).max().unwrap_or(0);
    let in_words: usize =
        token.split(|it: char| !it.is_ascii_lowercase()).map(str::len).filter(|it| *it > 3).sum();
    classes.len() >= SHORTEST_RANDOM_PART
        && longest_part >= SHORTEST_RANDOM_PART * 3 / 4
        && changes * 5 >= classes.len() * 2
        && in_words * 2 < classes.len()
        && share(0) >= 0.15
        && share(1) >= 0.15
}
