//! Tidying and searching an answer's text.

use fathom_trace::Expected;

use crate::text::pattern;

const SENTENCE_WORDS: usize = 6;

/// In lower case, with single spaces.
pub(super) fn folded(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// Folded, and without the quotes or bold around it or a closing full stop.
pub(super) fn plain(text: &str) -> String {
    let is_wrapping = |c: char| c.is_whitespace() || "\"'`“”‘’".contains(c);
    let bare = text.trim_start_matches(is_wrapping).trim_end_matches(|c| is_wrapping(c) || c == '.');
    let bare = bare.strip_prefix("**").and_then(|rest| rest.strip_suffix("**")).unwrap_or(bare);
    // An answer may be nothing but such marks.
    folded(if bare.is_empty() { text } else { bare })
}

/// Of the whole answer, or of the one that it states.
pub(super) fn is_exact(answer: &str, expected: &Expected) -> bool {
    let given = Vec::from_iter([plain(answer)].into_iter().chain(stated(answer).map(|it| plain(&it))));
    expected.values.iter().chain([&expected.text]).any(|value| given.contains(&plain(value)))
}

/// What its last box holds, or what its last line gives as the answer.
pub(super) fn stated(answer: &str) -> Option<String> {
    let last_line = || {
        let line = answer.trim_end().lines().next_back().filter(|line| !line.starts_with("FINAL("))?;
        Some(
            stated_answers(line)
                .next()?
                .trim_end_matches("</answer>")
                .trim_end_matches(['*', '.'])
                .to_owned(),
        )
    };
    boxed(answer).map(without_text_commands).or_else(last_line).filter(|it| !it.trim().is_empty())
}

/// Several lines or a sentence, which nobody repeats word for word.
pub(super) fn is_prose(text: &str) -> bool {
    let (text, words) = (text.trim(), text.split_whitespace().count());
    // Where there are no spaces, a word has about two characters.
    let unspaced = text.chars().filter(|c| c.is_alphabetic() && !is_in_word(*c)).count() / 2;
    words + unspaced >= SENTENCE_WORDS || text.contains('\n') || (words > 2 && text.ends_with(['.', '!']))
}

pub(super) fn number_of_word(word: &str) -> Option<u32> {
    let small = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen \
        sixteen seventeen eighteen nineteen";
    let tens = "twenty thirty forty fifty sixty seventy eighty ninety hundred";
    let mut all = small.split(' ').zip(0..).chain(tens.split(' ').zip((20..).step_by(10)));
    all.find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|(_, number)| number)
}

/// Scripts from the CJK blocks on are mostly written without spaces, so they have no word edges to find.
pub(super) fn is_in_word(c: char) -> bool {
    c == '_' || (c.is_alphanumeric() && c < '\u{2e80}')
}

/// Whether `phrase` is in `text`, and not just as part of a longer word or number.
pub(super) fn has_phrase(text: &str, phrase: &str) -> bool {
    let joins = |a: Option<char>, b: Option<char>| a.is_some_and(is_in_word) && b.is_some_and(is_in_word);
    text.match_indices(phrase).any(|(start, _)| {
        !joins(text[..start].chars().next_back(), phrase.chars().next())
            && !joins(phrase.chars().next_back(), text[start + phrase.len()..].chars().next())
    })
}

/// What the last `\boxed{...}` holds. None if it is empty or never closed.
pub(super) fn boxed(text: &str) -> Option<&str> {
    let inside = &text[pattern!(r"\\(?:boxed|fbox)\s*\{").find_iter(text).last()?.end()..];
    let mut depth = 1;
    let end = inside.find(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth == 0
    })?;
    Some(inside[..end].trim()).filter(|inside| !inside.is_empty())
}

/// With `\text{...}` and its like replaced by what they hold.
pub(super) fn without_text_commands(latex: &str) -> String {
    pattern!(r"\\(?:text[a-z]*|math(?:rm|bf)|mbox)\s*\{([^{}]*)\}").replace_all(latex, "$1").into_owned()
}

/// The line that follows each "Answer:" or "the answer is", last first.
pub(super) fn stated_answers(text: &str) -> impl Iterator<Item = &str> {
    let marker =
        pattern!(r"(?im)(?:(?-u:\b)answer[*\s]*(?:is(?-u:\b)[*\s]*:?|[:=])|<answer>|^FINAL\()[*\s]*");
    let starts: Vec<_> = marker.find_iter(text).map(|found| found.end()).collect();
    starts.into_iter().rev().filter_map(|start| text[start..].lines().next())
}
