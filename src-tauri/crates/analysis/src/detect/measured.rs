//! How each detector did on model-labelled runs that it was not written from. A test holds these figures to the runs.

use fathom_trace::text::counted;

/// How many runs the figures are of, right ones included.
pub const HELD_OUT_RUNS: usize = 49;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Measured {
    pub code: &'static str,
    pub flagged: usize,
    pub labelled: usize,
    /// Runs with the flag and the label.
    pub both: usize,
}

const fn row(code: &'static str, flagged: usize, labelled: usize, both: usize) -> Measured {
    Measured { code, flagged, labelled, both }
}

/// In the codebook's order. A code is left out if it was not looked for, or if no run has its flag or its label.
pub const HELD_OUT: &[Measured] = &[
    row("format-collapse", 1, 4, 1),
    row("lost-answer", 1, 2, 1),
    row("gave-up", 1, 1, 1),
    row("never-read", 7, 7, 7),
    row("silent-repl", 10, 12, 10),
    row("stall", 4, 3, 3),
    row("endless-verification", 0, 2, 0),
    row("error-loop", 0, 2, 0),
    row("out-of-steps", 26, 28, 26),
    row("cut-off", 0, 3, 0),
    row("provider-error", 1, 1, 1),
    row("scorer-mismatch", 1, 1, 1),
    row("empty-result", 1, 1, 1),
    row("near-miss", 1, 1, 1),
    row("blind-submit", 0, 3, 0),
    row("task-not-read", 12, 9, 9),
    row("barely-read", 2, 3, 2),
    row("bad-parse", 1, 2, 1),
    row("keyword-shortcut", 2, 2, 2),
    row("repeat-loop", 0, 2, 0),
    row("deadline-guess", 1, 1, 1),
];

/// What is known of how far a built-in detector can be trusted, in a sentence.
pub fn reliability(code: &str) -> String {
    let Some(Measured { flagged, labelled, both, .. }) = HELD_OUT.iter().find(|it| it.code == code) else {
        return "This rule has no figures from runs that it was not written from.".into();
    };
    let agreed = match flagged {
        0 => "it raised no flag".to_owned(),
        _ => format!("{both} of its {} agreed with the label", counted(*flagged, "flag")),
    };
    format!(
        "On {HELD_OUT_RUNS} model-labelled runs that it was not written from, this rule found {both} of {}, \
        and {agreed}.",
        counted(*labelled, "case")
    )
}
