//! What standard error says of an exception.

use std::borrow::Cow;

use regex::Regex;

use crate::text::pattern;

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
