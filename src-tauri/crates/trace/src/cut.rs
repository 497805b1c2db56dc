//! What a cell printed, and how much of that its model was shown.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Cell, Run};

/// The parts of a cell's output that the harness left out of the next prompt, as byte ranges in order.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cut {
    pub stdout: Vec<Range<usize>>,
    pub stderr: Vec<Range<usize>>,
    /// It comes from the harness's known limit, and not from a logged prompt.
    pub is_estimate: bool,
}

/// What a step's logged prompt lacks of the run so far.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PromptLoss {
    /// The earlier steps, counted from 0, that an earlier prompt held and this one does not.
    pub steps: Range<usize>,
    /// An earlier prompt held the question, and this one does not.
    pub question: bool,
}

impl Cell {
    /// The byte ranges of `stdout` that are not cut.
    pub fn uncut_stdout(&self) -> Vec<Range<usize>> {
        uncut(&self.stdout, self.cut.as_ref().map_or(&[], |cut| &cut.stdout))
    }

    pub fn uncut_stderr(&self) -> Vec<Range<usize>> {
        uncut(&self.stderr, self.cut.as_ref().map_or(&[], |cut| &cut.stderr))
    }
}

fn uncut(text: &str, cuts: &[Range<usize>]) -> Vec<Range<usize>> {
    let starts = [0].into_iter().chain(cuts.iter().map(|cut| cut.end));
    let ends = cuts.iter().map(|cut| cut.start).chain([text.len()]);
    let parts =
        starts.zip(ends).map(|(start, end)| text.ceil_char_boundary(start)..text.floor_char_boundary(end));
    parts.filter(|part| !part.is_empty()).collect()
}

impl Run {
    /// Whether a model took another turn after the step at `index`, and so was sent its output.
    pub fn reads_output_of(&self, index: usize) -> bool {
        index + 1 < self.steps.len()
    }
}
