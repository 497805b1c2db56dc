//! Just enough reading of Python to tell what a cell is for. It accepts broken code, as models write it.

use std::borrow::Cow;

use regex::{Captures, Regex};

/// A pattern that is compiled on first use.
macro_rules! pattern {
    ($source:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($source).expect("the pattern is valid"));
        &*PATTERN
    }};
}
pub(crate) use pattern;

fn comment_or_string() -> &'static Regex {
    pattern!(concat!(
        r"#[^\n]*|((?-u:\b)[rbfuRBFU]{1,2})?(",
        r#""""(?s:\\.|.)*?"""|"#,
        r"'''(?s:\\.|.)*?'''|",
        r#""(?:\\(?s:.)|[^"\\\n])*"|"#,
        r"'(?:\\(?s:.)|[^'\\\n])*')",
    ))
}

/// Code in which no pattern can match inside a comment or a string.
pub(crate) struct Python {
    /// Comments are gone, and string `n` stands as `"n"`, followed by its `{fields}` if it is an f-string.
    pub bare: String,
}

impl Python {
    pub fn read<'a>(cells: impl IntoIterator<Item = &'a str>) -> Self {
        let mut strings = Vec::new();
        let mut bare = String::new();
        for cell in cells {
            bare += &comment_or_string().replace_all(cell, |found: &Captures| stand_in(found, &mut strings));
            bare.push('\n');
        }
        Self { bare }
    }

    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.bare.lines().map(str::trim_end).filter(|line| !line.is_empty())
    }

    /// The last statement, with the lines that its brackets join. None if it stands inside a block.
    pub fn last_statement(&self) -> Option<&str> {
        let code = self.bare.trim_end();
        let mut depth = 0;
        let start = code.rfind(|c| {
            depth += i64::from(matches!(c, ')' | ']' | '}')) - i64::from(matches!(c, '(' | '[' | '{'));
            c == '\n' && depth <= 0
        });
        let statement = &code[start.map_or(0, |newline| newline + 1)..];
        statement.starts_with(|c: char| !c.is_whitespace()).then_some(statement)
    }

    /// Models write JavaScript for some harnesses.
    pub fn is_another_language(&self) -> bool {
        pattern!(r"(?m)^\s*(?:const|let|var|function) [\w{\[]|console\.log\(").is_match(&self.bare)
    }

    /// The functions and methods that it calls.
    pub fn called(&self) -> impl Iterator<Item = &str> {
        let calls = pattern!(r"[A-Za-z_][A-Za-z0-9_]*\(").find_iter(&self.bare);
        calls.map(|call| call.as_str().trim_end_matches('('))
    }

    /// Each `name = value` line.
    pub fn assignments(&self) -> impl Iterator<Item = (&str, &str)> {
        self.lines().filter_map(assignment)
    }
}

pub(crate) fn assignment(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.split_once('=')?;
    (is_name(name.trim()) && !value.starts_with('=')).then(|| (name.trim(), value.trim()))
}

pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_') && text.chars().all(is_word_character)
}

/// `context`, `context_0`, and forks' names such as `completion_context` and `session_context_0`.
pub(crate) fn is_context_name(name: &str) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches('_');
    stem.eq_ignore_ascii_case("context") || stem.ends_with("_context")
}

pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word_character(c)).filter(|word| !word.is_empty())
}

fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn stand_in(found: &Captures, strings: &mut Vec<String>) -> String {
    let Some(quoted) = found.get(2).map(|string| string.as_str()) else { return String::new() };
    let is_triple = quoted.len() >= 6 && (quoted.starts_with("\"\"\"") || quoted.starts_with("'''"));
    let quotes = if is_triple { 3 } else { 1 };
    let text = &quoted[quotes..quoted.len() - quotes];
    let mut stand_in = format!("\"{}\"", strings.len());
    if found.get(1).is_some_and(|prefix| prefix.as_str().contains(['f', 'F'])) {
        stand_in.extend(pattern!(r#"\{[^{}"'\n]+\}"#).find_iter(text).map(|field| field.as_str()));
    }
    strings.push(text.to_owned());
    stand_in
}

/// The line of standard error that names an exception. Warnings, progress bars and [`background`] reports are not failures.
pub(crate) fn exception(stderr: &str) -> Option<&str> {
    let raised = pattern!(
        r"^(?:[a-z_.]+\.)?(?:error|[A-Za-z]*(?:Error|Exception|Exit|Interrupt|Iteration|Timeout|Exceeded))(?::|$)"
    );
    let (mut is_background, mut was_background, mut last) = (false, false, None);
    for line in stderr.lines().map(str::trim_end) {
        if raised.is_match(&without_colour(line)) {
            last = if is_background { last } else { Some(line) };
            was_background = std::mem::take(&mut is_background);
        } else {
            let is_chained =
                line.starts_with("During handling of") || line.starts_with("The above exception");
            is_background |= background().is_match(line) || (is_chained && was_background);
        }
    }
    last
}

/// How Python opens its report of an exception in a thread, a task or a finaliser, after which the code goes on.
pub(crate) fn background() -> &'static Regex {
    pattern!(concat!(
        r"(?m)^(?:(?:Task|Future) exception was never retrieved|",
        r"Exception (?:ignored|in thread|in callback)|--- Logging error)"
    ))
}

/// `KeyError`, of a line such as `KeyError: 'a'`.
pub(crate) fn exception_name(line: &str) -> Option<String> {
    without_colour(exception(line)?).split(':').next().map(str::to_owned)
}

fn without_colour(line: &str) -> Cow<'_, str> {
    pattern!(r"\x1b\[[0-9;]*m").replace_all(line, "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_warning_is_not_an_exception() {
        assert_eq!(exception("<string>:1: SyntaxWarning: invalid escape\n"), None);
        assert_eq!(exception("note\nKeyError: 'a'\n"), Some("KeyError: 'a'"));
        assert_eq!(exception("re.error: bad\njson.JSONDecodeError: x"), Some("json.JSONDecodeError: x"));
    }

    #[test]
    fn an_exception_in_the_background_is_not_the_cells() {
        let noise =
            "Exception in thread T:\nKeyError: 1\n\nDuring handling of the above exception\nOSError: 2\n";
        assert_eq!(exception(noise), None);
        assert_eq!(exception(&format!("{noise}\nNameError: x")), Some("NameError: x"));
        assert_eq!(exception(&format!("NameError: x\n{noise}")), Some("NameError: x"));
    }
}
