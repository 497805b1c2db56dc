//! Where a run first held the expected answer.

use fathom_trace::{Run, Span};

/// The first place that the run itself produced the expected answer; the context and echoes of it do not count.
pub fn first_sighting(_run: &Run) -> Option<Span> {
    todo!()
}
