//! What a cell printed, and how much of that its model was shown.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::text::pattern;
use crate::{
    Cell, Ending, Field, Harness, Place, Protocol, Run, Span, Step, Voice, overlap, settings, submitting_line,
};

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
    /// The earlier steps, counted from 0, that it does not hold.
    pub steps: Range<usize>,
    /// An earlier prompt held the question, and this one does not.
    pub question: bool,
}

/// Why text that was printed reached no model.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Unshown {
    /// The next prompt lacks it.
    Cut,
    /// The next prompt is not logged, and it lies past the harness's limit.
    EstimatedCut,
    /// The run ended with the step that printed it.
    RunEnded,
}

/// The byte ranges of one output that reached no model, in order.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UnshownParts {
    pub reason: Unshown,
    pub ranges: Vec<Range<usize>>,
}

/// A stretch of one text, as a [`Span`] is, and whether it is output that reached no model.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Occurrence {
    #[serde(flatten)]
    pub span: Span,
    pub unshown: Option<Unshown>,
}

impl Unshown {
    pub fn words(self) -> &'static str {
        match self {
            Self::Cut => "printed, but not shown to the model",
            Self::EstimatedCut => "printed, but probably not shown to the model",
            Self::RunEnded => "printed as the run ended, so no model read it",
        }
    }
}

impl UnshownParts {
    /// The reason, if any of these bytes reached no model.
    pub fn reason_at(&self, bytes: &Range<usize>) -> Option<Unshown> {
        self.ranges.iter().any(|it| it.start < bytes.end && bytes.start < it.end).then_some(self.reason)
    }

    /// The other ranges of the output `text`.
    pub fn shown_in(&self, text: &str) -> Vec<Range<usize>> {
        uncut(text, &self.ranges)
    }
}

impl Cell {
    /// The byte ranges of `stdout` that are not cut.
    pub fn uncut_stdout(&self) -> Vec<Range<usize>> {
        uncut(&self.stdout, self.cut.as_ref().map_or(&[], |cut| &cut.stdout))
    }

    pub fn uncut_stderr(&self) -> Vec<Range<usize>> {
        uncut(&self.stderr, self.cut.as_ref().map_or(&[], |cut| &cut.stderr))
    }

    /// Estimates the cut of a harness that keeps so many characters from each end of `stdout` and `stderr` together.
    pub fn estimate_cut(&mut self, head: usize, tail: usize) {
        self.cut = None;
        if self.stdout.len() + self.stderr.len() <= head.saturating_add(tail) {
            return;
        }
        let counts = [&self.stdout, &self.stderr].map(|text| text.chars().count());
        let end = (counts[0] + counts[1]).saturating_sub(tail);
        let within = |text: &str, before: usize| {
            let byte =
                |at: usize| text.char_indices().nth(at.saturating_sub(before)).map_or(text.len(), |it| it.0);
            Vec::from_iter(Some(byte(head)..byte(end)).filter(|range| !range.is_empty()))
        };
        self.cut = Cut::of(within(&self.stdout, 0), within(&self.stderr, counts[0]), true);
    }

    /// Where `output`, which is one of its own, says that it was cut before it was logged: `[12 chars omitted]`.
    pub fn cut_marker(&self, output: &str) -> Option<Range<usize>> {
        const CUT_WORDS: &str = "(?i-u:truncated|omitted|elided|clipped|not kept|left out)";
        static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(CUT_WORDS));
        static MARKER: LazyLock<Regex> = LazyLock::new(|| {
            let words = r"[A-Za-z0-9 ,.:;/~+_-]{0,60}";
            pattern(&format!(r"(?:\.\.\. ?)?[\[(<]{words}{CUT_WORDS}{words}[\])>](?: ?\.\.\.?)?"))
        });
        let near = |word: regex::Match| {
            let start = output.floor_char_boundary(word.start().saturating_sub(70));
            let found = MARKER.find(&output[start..output.ceil_char_boundary(word.end() + 70)])?;
            let (range, marker) = (start + found.start()..start + found.end(), found.as_str().to_lowercase());
            // Prose has such words in brackets too, but seldom at the end or with a count of characters or lines.
            let is_last = output[range.end..].trim().is_empty();
            let is_counted = marker.contains(|it: char| it.is_ascii_digit())
                && ["char", "line", "byte", "token"].iter().any(|unit| marker.contains(unit));
            ((is_last || is_counted) && !self.code.contains(word.as_str())).then_some(range)
        };
        WORD.find_iter(output).find_map(near)
    }
}

impl Cut {
    fn of(stdout: Vec<Range<usize>>, stderr: Vec<Range<usize>>, is_estimate: bool) -> Option<Self> {
        (!stdout.is_empty() || !stderr.is_empty()).then_some(Self { stdout, stderr, is_estimate })
    }
}

fn uncut(text: &str, cuts: &[Range<usize>]) -> Vec<Range<usize>> {
    let starts = [0].into_iter().chain(cuts.iter().map(|cut| cut.end));
    let ends = cuts.iter().map(|cut| cut.start).chain([text.len()]);
    let parts =
        starts.zip(ends).map(|(start, end)| text.ceil_char_boundary(start)..text.floor_char_boundary(end));
    parts.filter(|part| !part.is_empty()).collect()
}

impl Step {
    /// Sets its cells' cuts from `feedback`, which is what the next prompt holds after this step's reply.
    pub fn find_cuts(&mut self, feedback: &str) {
        let outputs = Vec::from_iter(self.cells.iter().flat_map(|cell| [&*cell.stdout, &cell.stderr]));
        let mut gaps = overlap::left_out(feedback, &outputs).into_iter();
        for cell in &mut self.cells {
            cell.cut = Cut::of(gaps.next().unwrap_or_default(), gaps.next().unwrap_or_default(), false);
        }
    }
}

impl Run {
    /// Whether a model was called after the step at `index`, and so was sent its output.
    pub fn reads_output_of(&self, index: usize) -> bool {
        let Some(step) = self.steps.get(index) else { return false };
        // Some harnesses take an answer from the history, in a call that is no step.
        let is_extracted = self.ending == Ending::Forced && step.answer.is_none() && !step.forced;
        step.voice != Voice::Fathom && (index + 1 < self.steps.len() || is_extracted)
    }

    /// Whether the log shows that the run ended with the step at `index`, before a model could read its output.
    pub fn ends_before_reading(&self, index: usize) -> bool {
        let Some(step) = self.steps.last().filter(|_| index + 1 == self.steps.len()) else { return false };
        // Other logs may give their last step an answer that came from a later turn, or after a provider's own tool.
        let hands_in = || {
            self.harness == Harness::Reference
                || Protocol::tagged_in(&step.message).is_some()
                || step.cells.iter().any(|cell| cell.tool.is_none() && submitting_line(&cell.code).is_some())
        };
        // The library raises its other limits after a turn that it then does not log.
        let is_stopped =
            self.ending == Ending::Budget && (self.is_made_by_fathom || self.stopped_at_step_cap());
        step.voice != Voice::Fathom
            && !self.reads_output_of(index)
            && (is_stopped || (self.last_step_submits() && hands_in()))
    }

    /// Whether any output of the tree was cut, before or after it was logged. None if the log cannot tell.
    pub fn has_cut_output(&self) -> Option<bool> {
        let is_cut = |cell: &Cell| {
            cell.cut.is_some() || [&cell.stdout, &cell.stderr].iter().any(|it| cell.cut_marker(it).is_some())
        };
        let has_cut = self.walk().iter().any(|(_, step)| step.cells.iter().any(is_cut));
        // Each known framework either marks its cuts, or has a known limit.
        let is_known = self.recorded.prompts || self.settings.get(settings::FRAMEWORK).is_some();
        (has_cut || (self.recorded.output && is_known)).then_some(has_cut)
    }

    /// Whether some prompt of the tree lacks earlier steps.
    pub fn has_compacted_history(&self) -> bool {
        self.walk()
            .iter()
            .any(|(_, step)| step.prompt_loss.as_ref().is_some_and(|loss| !loss.steps.is_empty()))
    }

    /// None unless `place` is an output, at any level, of which some part is known to have reached no model.
    pub fn unshown_parts(&self, place: &Place) -> Option<UnshownParts> {
        let path = place.step.as_ref().filter(|_| place.field.is_output())?;
        let (run, index) = (self.nested(&path.parent()?)?, path.last_index()?);
        let cell = run.steps.get(index)?.cells.get(place.index as usize)?;
        let is_error = place.field == Field::Stderr;
        if run.ends_before_reading(index) {
            let whole = 0..if is_error { cell.stderr.len() } else { cell.stdout.len() };
            return Some(UnshownParts { reason: Unshown::RunEnded, ranges: Vec::from([whole]) });
        }
        let cut = cell.cut.as_ref()?;
        let reason = if cut.is_estimate { Unshown::EstimatedCut } else { Unshown::Cut };
        let ranges = if is_error { cut.stderr.clone() } else { cut.stdout.clone() };
        (!ranges.is_empty()).then_some(UnshownParts { reason, ranges })
    }

    /// Why these bytes of the text at `place` reached no model, if they are output that did not.
    pub fn unshown_at(&self, place: &Place, bytes: &Range<usize>) -> Option<Unshown> {
        self.unshown_parts(place)?.reason_at(bytes)
    }
}
