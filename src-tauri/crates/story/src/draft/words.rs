//! Numbers and terms for people who do not code.

use std::sync::LazyLock;

use fathom_analysis::words::capitalised;
use fathom_trace::text::counted;
use regex::{Captures, Regex};

pub(super) const TOKENS: &str = "Tokens are the small pieces of text that a model is billed by.";

/// Stands for any setting that has no lay name.
pub(super) const TECHNICAL: &str = "technical settings";

pub(super) fn sentences(parts: impl IntoIterator<Item = Option<String>>) -> String {
    Vec::from_iter(parts.into_iter().flatten().filter(|part| !part.is_empty())).join(" ")
}

pub(super) fn duration(seconds: f64) -> String {
    match seconds.round() as usize {
        _ if seconds < 1.0 => "under a second".to_owned(),
        whole @ ..120 => counted(whole, "second"),
        whole => counted((whole + 30) / 60, "minute"),
    }
}

pub(super) fn size(text: &str) -> String {
    counted(text.chars().count(), "character")
}

/// Terms of the trade, each with its lay word. Capitals and plurals follow.
const TERMS: &[(&str, &str)] = &[
    ("(?:the )?REPL", "commands"),
    (r"FINAL\(…\) wrapper", "command for handing in an answer"),
    ("not parsed", "not carried out"),
    (r"helper \d+(?:\.\d+)+", "a helper"),
    (r"(?:step|sub-call) \d+(?:\.\d+)+", "a helper’s turn"),
    ("step-by-step", "detailed"),
    ("token limit", "length limit"),
    ("step cap", "limit on turns"),
    ("nested run(s)?", "helper$1"),
    ("(?:helper |sub-)call(s)?", "helper request$1"),
    ("root(?: model)?", "main model"),
    ("(?:step|iteration)(s)?", "turn$1"),
    ("(?:context|input)(s)?", "document$1"),
    ("variable(s)?", "note$1"),
    ("prompt(s)?", "request$1"),
    ("(?:the )?harness", "the program that runs the model"),
    ("scorer", "marking program"),
    ("expected answer", "right answer"),
    ("(its|the|no|any) code", "$1 command"),
    ("code that was", "a command that was"),
    ("code", "commands"),
    ("the run", "the attempt"),
    ("provider", "service"),
    ("Python", "a command"),
    ("output(s)?", "result$1"),
    ("print(s|ed)?", "display$1"),
];

/// A codebook's or a detector's words, without the terms of the trade. What stands in quotation marks is the log's.
pub(super) fn lay(text: &str) -> String {
    static RULES: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
        let pattern = |term| Regex::new(&format!(r"(?i)“[^”]*”|\b(?:{term})\b")).expect("each term is valid");
        TERMS.iter().map(|(term, plain)| (pattern(term), *plain)).collect()
    });
    RULES.iter().fold(text.to_owned(), |text, (term, plain)| {
        let replace = |found: &Captures| {
            let mut words = String::new();
            found.expand(plain, &mut words);
            match found.get(0).map(|it| (it.as_str(), text[..it.start()].trim_end())) {
                Some((quoted, _)) if quoted.starts_with('“') => quoted.to_owned(),
                Some((term, before))
                    if term.starts_with(char::is_uppercase)
                        && (before.is_empty() || before.ends_with('.')) =>
                {
                    capitalised(&words)
                }
                _ => words,
            }
        };
        term.replace_all(&text, replace).into_owned()
    })
}

pub(super) fn setting(name: &str) -> String {
    use fathom_trace::settings::*;
    match name {
        MAX_STEPS | "max_iterations" => "the limit on turns".into(),
        MAX_TOKENS => "the limit on a reply’s length".into(),
        SYSTEM_PROMPT | PROLOGUE => "the instructions".into(),
        TEMPERATURE | TOP_P => "how much randomness is allowed".into(),
        SUB_MODEL => "the helpers’ model".into(),
        DATASET => "the set of questions".into(),
        MODEL | METHOD | DEPTH | REASONING_EFFORT => format!("the {}", name.replace('_', " ")),
        _ => TECHNICAL.into(),
    }
}

/// "the model and the instructions"
pub(super) fn settings<'a>(names: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let mut named: Vec<String> = Vec::new();
    for name in names.into_iter().map(setting) {
        if !named.contains(&name) {
            named.push(name);
        }
    }
    (!named.is_empty()).then(|| fathom_analysis::words::listed(&named, " and "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_are_put_in_lay_words_and_quotes_are_left_alone() {
        for (text, plain) in [
            ("Steps 2 to 4 print “step 1 of the context”.", "Turns 2 to 4 display “step 1 of the context”."),
            ("At step 3 the variable “sub_prompt” holds it.", "At turn 3 the note “sub_prompt” holds it."),
            ("Step 2.1.3 searches the context.", "A helper’s turn searches the document."),
            ("Silent REPL", "Silent commands"),
        ] {
            assert_eq!(lay(text), plain);
        }
    }
}
