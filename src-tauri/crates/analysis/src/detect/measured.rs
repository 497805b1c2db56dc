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
pub const HELD_OUT: &[Measured] = &[];

/// What is known of how far a built-in detector can be trusted, in a sentence.
pub fn reliability(code: &str) -> String {
    let Some(Measured { flagged, labelled, both, .. }) = HELD_OUT.iter().find(|it| it.code == code) else {
        return "This rule has no figures from runs that it was not written from.".into();
    };
    format!(
        "On {HELD_OUT_RUNS} model-labelled runs that it was not written from, this rule raised {}, \
        of which {both} agreed with the label, and it missed {}.",
        counted(*flagged, "flag"),
        counted(labelled - both, "labelled run")
    )
}
