//! What is blanked, and what is left. Every secret here is made up.

mod finding;
mod pieces;

use fathom_redact::{HIDDEN, Hiding, Redactor, Secrets};

fn secrets_in(text: &str) -> Secrets {
    Secrets::in_texts(&mut text.to_owned())
}

fn redactor(text: &str) -> Redactor {
    Redactor::new(&secrets_in(text), &Hiding::default()).unwrap()
}

/// With `#` for each blank.
fn shown(text: &str) -> String {
    let mut shown = text.to_owned();
    redactor(text).blank_whole(&mut shown);
    shown.replace(HIDDEN, "#")
}
