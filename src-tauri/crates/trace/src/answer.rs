//! Expected answers, and telling whether two spellings are one answer.

use serde::{Deserialize, Serialize};

/// Opens the text of a list of alternatives. Only the text is stored, so it has to say this itself.
const ANY_OF: &str = "any of ";

/// The expected answer as written, and the one or more values that it lists.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Expected {
    pub text: String,
    pub values: Vec<String>,
}

impl Expected {
    /// Reads a list of quoted strings, in JSON's or Python's spelling, as its items; anything else as one value.
    pub fn new(text: impl Into<String>) -> Self {
        let text = text.into();
        let list = text.strip_prefix(ANY_OF).unwrap_or(&text);
        let values = listed_values(list.trim()).unwrap_or_else(|| vec![text.trim().to_owned()]);
        Self { text, values }
    }

    /// A list of alternatives, of which any one is right. What lists fewer than two is read as by [`Self::new`].
    pub fn any_of(text: impl Into<String>) -> Self {
        let listed = Self::new(text);
        if listed.values.len() < 2 || listed.is_any_of() {
            return listed;
        }
        Self { text: format!("{ANY_OF}{}", listed.text.trim()), ..listed }
    }

    /// Whether the values are known to be alternatives. Otherwise they may be the parts of one answer.
    pub fn is_any_of(&self) -> bool {
        self.values.len() > 1 && self.text.starts_with(ANY_OF)
    }

    /// The same for every spelling of the same values.
    pub fn normalised(&self) -> String {
        self.values.iter().map(|value| normalise_answer(value)).collect::<Vec<_>>().join("\n")
    }

    /// Whether `answer` is one of the values, but for case, spacing and quotes.
    pub fn is_exactly(&self, answer: &str) -> bool {
        let answer = tidy(answer);
        self.values.iter().chain([&self.text]).any(|value| tidy(value) == answer)
    }
}

fn listed_values(text: &str) -> Option<Vec<String>> {
    let mut rest = text.strip_prefix('[')?.strip_suffix(']')?.trim();
    if rest.parse::<f64>().is_ok() {
        return Some(vec![rest.to_owned()]);
    }
    let mut values = Vec::new();
    while let Some(quote) = rest.chars().next() {
        let (value, after) = unquoted(rest.strip_prefix(['"', '\''])?, quote)?;
        values.push(value);
        rest = after.trim_start().trim_start_matches(',').trim_start();
    }
    (!values.is_empty()).then_some(values)
}

/// The string that `quote` closes, with its escapes read, and what follows it.
fn unquoted(text: &str, quote: char) -> Option<(String, &str)> {
    let (mut value, mut rest) = (String::new(), text.chars());
    loop {
        let next = rest.next()?;
        if next == quote {
            return Some((value, rest.as_str()));
        }
        if next != '\\' {
            value.push(next);
            continue;
        }
        value.push(match rest.next()? {
            'n' => '\n',
            't' => '\t',
            'u' => {
                let digits: String = rest.by_ref().take(4).collect();
                char::from_u32(u32::from_str_radix(&digits, 16).ok()?)?
            }
            same @ ('"' | '\'' | '\\' | '/') => same,
            _ => return None,
        });
    }
}

fn tidy(text: &str) -> String {
    let words: Vec<_> = text.trim().trim_matches(['"', '\'', '`']).split_whitespace().collect();
    words.join(" ").to_lowercase()
}

/// An answer without what harnesses commonly strip before they store it: case, spacing, quotes and `FINAL(...)`.
pub fn normalise_answer(answer: &str) -> String {
    let answer = tidy(answer);
    let unwrapped =
        ["final(", "final_var("].iter().find_map(|open| answer.strip_prefix(open)?.strip_suffix(')'));
    unwrapped.map_or(answer.clone(), tidy)
}

/// Whether a result row's answer could have come from a log's: the same, cut short, or extracted from it.
/// Both are normalised.
pub fn answers_agree(logged: &str, row: &str) -> bool {
    let row = row.trim_end_matches(['…', '.', ' ']);
    if row.is_empty() {
        return logged.trim_end_matches(['…', '.', ' ']).is_empty();
    }
    let is_word = |c: Option<char>| c.is_some_and(|c| c.is_ascii_alphanumeric());
    let long_enough_to_be_cut = row.len() >= 40;
    logged.match_indices(row).any(|(start, _)| {
        long_enough_to_be_cut
            || !(is_word(logged[..start].chars().next_back())
                || is_word(logged[start + row.len()..].chars().next()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_are_read_in_either_spelling() {
        assert_eq!(Expected::new("['human being']").values, ["human being"]);
        assert_eq!(Expected::new(r#"["1", "a, b"]"#).values, ["1", "a, b"]);
        assert_eq!(Expected::new("[12]").values, ["12"]);
        assert_eq!(Expected::new("[ab, cd]").values, ["[ab, cd]"]);
    }

    #[test]
    fn alternatives_are_known_again_from_their_text() {
        let expected = Expected::any_of(r#"["Paris", "the \"City of Light\""]"#);
        assert_eq!(expected.values, ["Paris", "the \"City of Light\""]);
        assert!(expected.is_any_of());
        assert_eq!(Expected::new(expected.text.clone()), expected);
        assert_eq!(Expected::any_of("['Paris']"), Expected::new("['Paris']"));
        assert!(!Expected::new("any of them").is_any_of());
    }

    #[test]
    fn a_wrapped_answer_is_not_the_expected_one() {
        let expected = Expected::new("think");
        assert!(expected.is_exactly(" Think\n"));
        assert!(!expected.is_exactly("FINAL_VAR('think')"));
    }

    #[test]
    fn an_extracted_answer_agrees_only_as_a_whole_word() {
        assert!(answers_agree(&normalise_answer("FINAL( Think )"), "think"));
        assert!(answers_agree("the answer is b.", "b"));
        assert!(!answers_agree("about", "b"));
        assert!(!answers_agree("about", ""));
    }
}
