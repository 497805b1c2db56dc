//! Numbers and terms for people who do not code.

use fathom_trace::text::counted;

pub(super) const TOKENS: &str = "Tokens are the small pieces of text that a model is billed by.";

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

/// A codebook's words, without the terms of the trade.
pub(super) fn lay(text: &str) -> String {
    let terms =
        [("REPL", "commands"), ("a variable's name", "a note's name"), ("token limit", "length limit")];
    terms.iter().fold(text.to_owned(), |text, (term, plain)| text.replace(term, plain))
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
        _ => "technical settings".into(),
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
