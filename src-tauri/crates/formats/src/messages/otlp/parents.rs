//! Which span lies inside which.

use std::collections::HashMap;

use super::span::Span;

/// How far above a span its tool or agent is looked for. It ends the search where parents form a circle.
const MOST_ANCESTORS: usize = 1000;

/// Each span's parent, by its place among them.
pub struct Parents(Vec<Option<usize>>);

impl Parents {
    pub fn of(spans: &[Span]) -> Self {
        let numbers: HashMap<_, _> =
            spans.iter().enumerate().map(|(number, span)| (&span.id, number)).collect();
        Self(spans.iter().map(|span| numbers.get(span.parent.as_ref()?).copied()).collect())
    }

    /// Nearest first.
    pub fn above(&self, span: usize) -> impl Iterator<Item = usize> {
        let above = std::iter::successors(self.0[span], |at| self.0[*at]);
        above.take(MOST_ANCESTORS).take_while(move |at| *at != span)
    }
}
