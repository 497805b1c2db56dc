//! What a study gathers for a draft.

use std::collections::BTreeMap;
use std::sync::Arc;

use fathom_analysis::action::Outcome;
use fathom_analysis::cost::Spending;
use fathom_analysis::diff::Diff;
use fathom_analysis::experiment::{Comparison, Lost, SamplePair};
use fathom_analysis::findings::Finding;
use fathom_report::Figure;
use fathom_trace::{Code, Label, PairBasis, Run, RunSummary, Span, StepPath};

/// One run, and all that has been said of it.
#[derive(Debug, Clone, Default)]
pub struct RunInput {
    pub summary: RunSummary,
    pub run: Arc<Run>,
    /// A re-run that is under way.
    pub is_live: bool,
    pub colour: u32,
    pub spending: Spending,
    /// Those of Fathom's own detectors that no one has rejected.
    pub flags: Vec<Suggestion>,
    /// The detectors whose codes someone has said do not apply.
    pub rejected: Vec<String>,
    pub labels: Vec<(Code, Label)>,
    pub decisive_step: Option<StepPath>,
    /// The forks that showed it, if it is more than a judgement.
    pub step_test: Option<fathom_trace::StepTest>,
    pub is_score_disputed: bool,
    pub peers: Peers,
}

impl RunInput {
    pub(super) fn rejects(&self, detector: &str) -> bool {
        self.rejected.iter().any(|name| name == detector)
    }

    /// `outcome`, unless it rests on a flag that was rejected.
    pub(super) fn upheld(&self, outcome: Outcome) -> Outcome {
        if outcome == Outcome::Starved && self.rejects("starved-helper") { Outcome::Ok } else { outcome }
    }
}

#[derive(Debug, Clone)]
pub struct Suggestion {
    pub detector: String,
    pub step: Option<StepPath>,
    pub span: Option<Span>,
    pub evidence: String,
}

/// The runs of its condition, itself included.
#[derive(Debug, Clone, Default)]
pub struct Peers {
    pub title: String,
    pub scored: u32,
    pub right: u32,
    /// Those whose score is Fathom's own, and those whose score is a reviewer's verdict.
    pub own_scored: u32,
    pub verdicts: u32,
    pub lost: Lost,
    /// Those that have logged steps if this run has, or else all, and how many of them each of its detectors flags.
    pub checked: u32,
    pub flagged: BTreeMap<String, u32>,
}

#[derive(Debug, Clone)]
pub struct PairInput {
    pub diff: Diff,
    pub basis: Option<PairBasis>,
    /// Of their conditions, if those differ, and how their own sample came out in it.
    pub comparison: Option<Comparison>,
    pub own_sample: Option<SamplePair>,
}

#[derive(Debug, Clone)]
pub struct FindingInput {
    pub finding: Finding,
    pub shares: Vec<Share>,
    /// The one with the widest gap, of those that it is about, and its title.
    pub comparison: Option<(String, Comparison)>,
    /// Some of the answers in that comparison look cut off.
    pub is_cut_off: bool,
    /// Which of its conditions' scores are not the logged ones.
    pub scoring: Vec<String>,
    /// With its own notes of that kind.
    pub figure: Option<(Figure, Vec<String>)>,
    /// A run, or two of one sample.
    pub examples: Vec<RunInput>,
}

/// How many of a condition's runs a finding is about.
#[derive(Debug, Clone)]
pub struct Share {
    pub title: String,
    pub colour: u32,
    pub count: u32,
    pub runs: u32,
    /// Those that have logged steps.
    pub logged: u32,
    /// Those whose logs show how deep they went.
    pub showing_depth: u32,
}
