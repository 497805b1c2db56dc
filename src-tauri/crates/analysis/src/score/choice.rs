//! Which lettered option an answer picks.

use fathom_trace::Expected;

use super::Grade;
use super::text::{boxed, is_exact, stated_answers, without_text_commands};
use crate::text::pattern;

pub(super) fn grade(answer: &str, expected: &Expected) -> Grade {
    let letter = picked(answer);
    let is_expected = letter.is_some() && expected.values.iter().any(|value| picked(value) == letter);
    Grade::right_if(is_expected || is_exact(answer, expected), letter.map(String::from))
}

/// The most explicit statement counts. None if the answer names no option, or several with no preference.
pub(super) fn picked(answer: &str) -> Option<char> {
    lone_letter(answer)
        .or_else(|| opening_letter(&without_text_commands(boxed(answer)?)))
        .or_else(|| stated_answers(answer).find_map(opening_letter))
        .or_else(|| only_option_named(answer))
        .or_else(|| lone_letter(answer.trim_end().lines().next_back()?))
}

/// A letter with nothing but brackets or markup around it.
pub(super) fn lone_letter(text: &str) -> Option<char> {
    capital(&pattern!(r#"^[\s*(\["'`$]*([A-Ja-j])[\s*)\]"'`$.:]*$"#).captures(text)?[1])
}

fn opening_letter(line: &str) -> Option<char> {
    lone_letter(line).or_else(|| {
        let opening =
            pattern!(r#"^[\s*(\["'`$]*(?i:option |choice )?[*(]*([A-J])(?-u:\b)(.*)"#).captures(line)?;
        let (letter, rest) = (&opening[1], &opening[2]);
        let is_a_word = matches!(letter, "A" | "I")
            && pattern!(r"^[ '’][a-z]").is_match(rest)
            && !pattern!(r"^ (?:because|since|as|is) ").is_match(rest);
        let is_hedged =
            pattern!(r"^[*)]*(?: or | and |, ?|/)[*(]*[A-J](?:[*),./]|$| or | and )").is_match(rest);
        capital(letter).filter(|_| !is_a_word && !is_hedged)
    })
}

fn only_option_named(answer: &str) -> Option<char> {
    let named = pattern!(
        r"(?m)(?i:option|choice) [*(]*([A-J])(?-u:\b)|\(([A-J])\)|\*\*([A-J])\*\*|^[ *]*([A-J])[.):]\**\s"
    );
    let mut letters = named.captures_iter(answer).filter_map(|found| capital(found.extract::<1>().1[0]));
    letters.next().filter(|&first| letters.all(|letter| letter == first))
}

fn capital(letter: &str) -> Option<char> {
    letter.chars().next().map(|letter| letter.to_ascii_uppercase())
}
