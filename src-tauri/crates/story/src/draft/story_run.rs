//! A run as a story calls it.

use std::ops::Deref;

use fathom_analysis::diff::{Diff, diff};
use fathom_analysis::timeline::timeline;
use fathom_analysis::words::capitalised;
use fathom_trace::{Ending, ScoreBasis, StepPath, settings};

use super::RunInput;
use super::words::sentences;
use crate::{Attempt, Source, StoryVerdict};

pub(super) struct StoryRun<'a> {
    input: &'a RunInput,
    /// Its name, colour and verdict, as slides show them.
    pub card: Attempt,
    /// Inside a sentence: "the second attempt".
    pub noun: &'static str,
    /// What sets it apart: "depth 2".
    pub tag: Option<String>,
}

impl Deref for StoryRun<'_> {
    type Target = RunInput;

    fn deref(&self) -> &RunInput {
        self.input
    }
}

impl<'a> StoryRun<'a> {
    pub fn alone(input: &'a RunInput) -> Self {
        let tag = input.summary.depth.map(|depth| match depth {
            0 => "no helpers".to_owned(),
            _ => format!("depth {depth}"),
        });
        Self::new(input, "The attempt", "the attempt", tag)
    }

    pub fn both([a, b]: [&'a RunInput; 2], diff: &Diff) -> [Self; 2] {
        [
            Self::new(a, "First attempt", "the first attempt", tag(&diff.name_a)),
            Self::new(b, "Second attempt", "the second attempt", tag(&diff.name_b)),
        ]
    }

    /// The first one or two.
    pub fn all(runs: &'a [RunInput]) -> Vec<Self> {
        match runs {
            [a, b, ..] => Self::both([a, b], &diff(&a.run, &b.run, true)).into(),
            _ => runs.iter().map(Self::alone).collect(),
        }
    }

    fn new(input: &'a RunInput, name: &str, noun: &'static str, tag: Option<String>) -> Self {
        let verdict = match input.summary.score {
            None => StoryVerdict::Unscored,
            Some(score) if score >= 1.0 => StoryVerdict::Right,
            Some(score) if score <= 0.0 => StoryVerdict::Wrong,
            Some(_) => StoryVerdict::Partly,
        };
        let name = tag.as_ref().map_or(name.to_owned(), |tag| format!("{name} ({tag})"));
        Self { input, card: Attempt { name, colour: input.colour, verdict }, noun, tag }
    }

    pub fn subject(&self) -> String {
        capitalised(self.noun)
    }

    pub fn is_right(&self) -> bool {
        self.card.verdict == StoryVerdict::Right
    }

    pub fn fell_short(&self) -> bool {
        matches!(self.card.verdict, StoryVerdict::Wrong | StoryVerdict::Partly)
    }

    pub fn outcome(&self) -> &'static str {
        match self.card.verdict {
            StoryVerdict::Right => "right",
            StoryVerdict::Wrong => "wrong",
            StoryVerdict::Partly => "partly right",
            StoryVerdict::Unscored => "not scored",
        }
    }

    pub fn is_logged(&self) -> bool {
        !self.run.steps.is_empty()
    }

    pub fn ran_out(&self) -> bool {
        self.run.ending == Ending::Forced || self.run.stopped_at_step_cap()
    }

    /// It ran out of turns, and they number just what was allowed. Some harnesses force an answer over further turns.
    pub fn used_its_cap(&self) -> bool {
        let is_marked = self.run.steps.last().is_some_and(|last| last.forced);
        self.ran_out() && (is_marked || self.summary.max_steps == Some(self.turns() as u32))
    }

    /// The one time that every slide gives. A harness may time more than its steps, or less than its log spans.
    pub fn seconds(&self) -> Option<f64> {
        let spanned = timeline(&self.run).map(|timeline| timeline.seconds);
        self.summary.seconds.into_iter().chain(spanned).reduce(f64::max)
    }

    /// Without the forced reply after the last.
    pub fn turns(&self) -> usize {
        self.run.logged_steps().filter(|step| !step.forced).count()
    }

    /// "on turn 5". What a helper does is dated by the turn that asked for it.
    pub fn when(&self, path: &StepPath) -> String {
        match path.numbers().first().map_or(1, |turn| *turn as usize) {
            turn if turn > self.turns() => "after its last turn".to_owned(),
            turn => format!("on turn {turn}"),
        }
    }

    pub fn source(&self, step: Option<StepPath>) -> Option<Source> {
        Some(Source { run: self.summary.id.clone(), step, span: None })
    }
}

/// A diff's name for a side, in lay words.
fn tag(name: &str) -> Option<String> {
    let is_ours = ["Depth ", "Original", "Re-run"].iter().any(|word| name.starts_with(word));
    match (name, name.strip_prefix("Cap of ")) {
        ("Run A" | "Run B", _) => None,
        ("Plain call", _) => Some("no helpers".to_owned()),
        (_, Some(cap)) => Some(format!("a limit of {cap} turns")),
        _ if is_ours => Some(name.to_lowercase().replace("in the plain call", "with no helpers")),
        _ => Some(name.to_owned()),
    }
}

/// "Both attempts", or the one of which it `holds`.
pub(super) fn those(attempts: &[StoryRun], holds: impl Fn(&StoryRun) -> bool) -> Option<&'static str> {
    let mut nouns = attempts.iter().filter(|attempt| holds(attempt)).map(|attempt| attempt.noun);
    nouns.next().map(|noun| if nouns.next().is_some() { "both attempts" } else { noun })
}

pub(super) fn scripted(attempts: &[StoryRun]) -> Option<String> {
    let who = those(attempts, |it| it.summary.scripted || it.run.settings.get(settings::SCRIPTED).is_some())?;
    Some(format!("The replies in {who} came from a script, not from a real model."))
}

/// Why a verdict may not be what it seems.
pub(super) fn doubts(attempts: &[StoryRun]) -> String {
    let is_from = |it: &StoryRun, basis| it.summary.score_basis == Some(basis);
    let own = those(attempts, |it| is_from(it, ScoreBasis::Fathom) && it.summary.logged_score.is_none());
    let rescored = those(attempts, |it| is_from(it, ScoreBasis::Fathom) && it.summary.logged_score.is_some());
    let ruled = those(attempts, |it| is_from(it, ScoreBasis::Verdict));
    let disputed = those(attempts, |it| it.is_score_disputed && !is_from(it, ScoreBasis::Verdict));
    sentences([
        own.map(|who| format!("No score was recorded for {who}, so the verdict is Fathom’s own.")),
        rescored.map(|who| format!("The verdict on {who} is Fathom’s own, in place of the recorded score.")),
        ruled.map(|who| format!("The verdict on {who} is a reviewer’s, who found the score mistaken.")),
        disputed.map(|who| format!("A reviewer has marked the score of {who} as mistaken.")),
        scripted(attempts),
    ])
}
