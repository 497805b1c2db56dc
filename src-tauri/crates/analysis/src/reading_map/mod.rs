//! The reading map: which stretches of the input each model was shown.
//!
//! Code can use text that no model sees, so a low share is no failure in itself.

mod fold;
mod input;
mod landmarks;
mod matcher;
mod question;
mod ranges;
mod sent;
mod trail;
mod view;

use std::cell::OnceCell;
use std::ops::Range;

use fathom_trace::{Harness, Run, StepPath};

use crate::code::{Part, RunCode};
use fold::Folded;
use input::Input;
pub use landmarks::{Landmark, LandmarkKind, evidence_places};
use ranges::RangeSet;
use sent::Fate;
pub use trail::{TrailPart, trail};
pub use view::{Block, BlockKind, Lane, MapMark, ReadingView};

/// Of one cell, to place repeated text by.
const MOST_SLICES: usize = 16;

/// Each list is in order of time.
#[derive(Debug, Clone, Default)]
pub struct ReadingMap {
    pub characters: u32,
    pub root: Vec<Stretch>,
    /// Shown to a helper at any level.
    pub helpers: Vec<Stretch>,
    /// Printed, and left out of the next prompt.
    pub cut: Vec<Stretch>,
    /// Printed at a last step, which no model read.
    pub unread: Vec<Stretch>,
    /// Sent in a call that failed.
    pub failed: Vec<Stretch>,
    /// Handed to a nested run as its context.
    pub given: Vec<Stretch>,
    pub root_share: f64,
    /// Shown to any model. None if the log lacks sub-calls.
    pub seen_share: Option<f64>,
    /// Some of it rests on an estimate, for a reason in `caveats`.
    pub is_estimate: bool,
    /// Characters of output that a model read and that match no stretch. They may be the input in another form.
    pub unmatched_output: usize,
    /// The log shows what the root was first asked, so what that lacks was not given.
    pub knows_first_prompt: bool,
    /// None if it is not in the input.
    pub question: Option<Landmark>,
    pub expected: Vec<Landmark>,
    pub caveats: Vec<&'static str>,
    seen: RangeSet,
}

/// In characters of the input, as Python counts them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Stretch {
    pub start: u32,
    pub end: u32,
    /// The step that printed it, or the call that sent it. The empty path stands for the root's first prompt.
    pub path: StepPath,
}

impl Stretch {
    fn new(range: Range<u32>, path: &StepPath) -> Self {
        Self { start: range.start, end: range.end, path: path.clone() }
    }

    pub fn range(&self) -> Range<u32> {
        self.start..self.end
    }

    fn touches(&self, place: &Range<u32>) -> bool {
        self.start < place.end && place.start < self.end
    }

    pub fn level(&self) -> usize {
        self.path.level()
    }

    /// The sub-call whose model it was for. The empty path stands for the root.
    pub fn reader(&self) -> StepPath {
        self.path.parent().filter(|_| self.path.is_step()).unwrap_or_else(|| self.path.clone())
    }
}

/// Why a run has no map, if it has none.
pub fn why_unmapped(run: &Run) -> Option<&'static str> {
    let read = run.steps.iter().rev().skip(1).flat_map(|step| &step.cells);
    Some(match &run.sample.context {
        _ if run.steps.is_empty() => "No steps were logged, so nothing shows what was read.",
        None if run.harness == Harness::Conversation => {
            "This run is a conversation, with no separate input to map."
        }
        None => "The log does not hold the input. Import its dataset to see what was read.",
        Some(context) if context.text.trim().is_empty() => "The input is empty.",
        _ if run.harness == Harness::Conversation && run.first_prompt.is_none() => {
            "The log does not show what the model was sent."
        }
        _ if !run.recorded.output || read.clone().any(|cell| cell.output_is_missing) => {
            "The log lacks output of its code, so it cannot tell what the model was shown."
        }
        _ if run.steps.iter().any(|step| step.is_missing) => {
            "The log lacks some steps, so it cannot tell what the model was shown."
        }
        _ => return None,
    })
}

impl ReadingMap {
    /// None if the log cannot tell: see [`why_unmapped`].
    pub fn of(run: &Run) -> Option<Self> {
        let code = OnceCell::new();
        Self::with_code(run, || code.get_or_init(|| RunCode::of(run)))
    }

    /// `code` gives the run's parsed code, which is needed only to place repeated text.
    pub fn with_code<'a>(run: &Run, code: impl Fn() -> &'a RunCode) -> Option<Self> {
        let folded = Folded::new(&run.sample.context.as_ref().filter(|_| why_unmapped(run).is_none())?.text);
        let input = Input::new(&folded);
        let mut map = Self { characters: input.characters.count(), ..Self::default() };
        let ambiguous = map.add_stretches(run, &input, code);
        let whole = 0..map.characters;
        map.root_share = input.covered(map.root.iter().map(Stretch::range)).share_of(whole.clone());
        map.seen = input.covered(map.root.iter().chain(&map.helpers).map(Stretch::range));
        let has_calls = run.shown().sub_calls && !run.omits_some_sub_calls() && run.unlisted_calls.count == 0;
        map.seen_share = has_calls.then(|| map.seen.share_of(whole.clone()));
        map.knows_first_prompt = run.first_prompt.is_some();

        let mut cells = run.walk().into_iter().flat_map(|(_, step)| &step.cells);
        let estimates = [
            (
                cells.any(|cell| cell.cut.as_ref().is_some_and(|cut| cut.is_estimate)),
                "Prompts were not logged, so the cuts are estimated from the harness's known limit.",
            ),
            (
                ambiguous.share_of(whole) > 0.01,
                "The input repeats itself, so the places of some stretches are estimates.",
            ),
            (
                map.may_have_shown_more(),
                "Much output matches no stretch. If that is the input in another form, more was shown than is drawn.",
            ),
        ];
        map.caveats.extend(estimates.into_iter().filter_map(|(holds, caveat)| holds.then_some(caveat)));
        map.is_estimate = !map.caveats.is_empty();
        map.caveats
            .extend((!has_calls).then_some("The log lacks sub-calls, so helpers may have been shown more."));
        map.question = map.find_question(run, &input.characters);
        map.expected = map.find_expected(run, &input.characters);
        Some(map)
    }

    /// Gives the stretches whose place is not sure.
    fn add_stretches<'a>(&mut self, run: &Run, input: &Input, code: impl Fn() -> &'a RunCode) -> RangeSet {
        let mut ambiguous = RangeSet::default();
        for batch in sent::batches(run) {
            let find = |slices: &[u32]| {
                let mut hints = input.hints(slices);
                Vec::from_iter(batch.texts.iter().map(|sent| input.find_in(sent.text, &mut hints)))
            };
            let mut found = find(&[]);
            let is_repeated = found.iter().flatten().any(|it| it.is_ambiguous);
            if let Some((step, cell)) = batch.cell.filter(|_| is_repeated) {
                let starts = code().step(step)[cell].slices.iter().filter_map(|slice| match slice.part {
                    Part::Characters(span) => Some(span.within(self.characters as usize).start as u32),
                    _ => None,
                });
                let starts = Vec::from_iter(starts.take(MOST_SLICES));
                if !starts.is_empty() {
                    found = find(&starts);
                }
            }
            for (sent, found) in batch.texts.iter().zip(found) {
                let list = match sent.fate {
                    Fate::Shown if sent.path.level() == 0 => &mut self.root,
                    Fate::Shown => &mut self.helpers,
                    Fate::Cut => &mut self.cut,
                    Fate::Unread => &mut self.unread,
                    Fate::Failed => &mut self.failed,
                    Fate::Given => &mut self.given,
                };
                if sent.fate == Fate::Shown && sent.path.is_step() {
                    let matched = found.iter().map(|it| it.characters.len()).sum();
                    self.unmatched_output += sent.text.chars().count().saturating_sub(matched);
                }
                for found in found {
                    if found.is_ambiguous {
                        ambiguous.insert(found.characters.clone());
                    }
                    list.push(Stretch::new(found.characters, &sent.path));
                }
            }
        }
        ambiguous
    }

    /// Output that matches no stretch is long enough to be much of what seems unseen.
    pub fn may_have_shown_more(&self) -> bool {
        let unseen: usize = self.unseen().iter().map(Range::len).sum();
        unseen * 2 > self.characters as usize && self.unmatched_output * 3 > self.characters as usize
    }

    /// From 0 to 1: how much any helper was shown.
    pub fn helper_share(&self) -> f64 {
        RangeSet::from_iter(self.helpers.iter().map(Stretch::range)).share_of(0..self.characters)
    }

    /// The stretches that no logged model was shown.
    pub fn unseen(&self) -> Vec<Range<u32>> {
        self.seen.missing(0..self.characters)
    }
}
