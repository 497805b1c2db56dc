//! What a study gathers for a draft.

use std::sync::Arc;

use fathom_analysis::action::Outcome;
use fathom_analysis::cost::Spending;
use fathom_analysis::diff::Diff;
use fathom_analysis::experiment::{Comparison, Lost, SamplePair};
use fathom_analysis::findings::Finding;
use fathom_analysis::reading_map::ReadingMap;
use fathom_report::Figure;
use fathom_trace::{CauseBasis, Code, EvidencePassage, Label, PairBasis, Run, RunSummary, Span, StepPath};

/// One run, and all that has been said of it.
#[derive(Debug, Clone, Default)]
pub struct RunInput {
    pub summary: RunSummary,
    pub run: Arc<Run>,
    /// A re-run that is under way.
    pub is_live: bool,
    pub colour: u32,
    pub spending: Spending,
    /// Those of Fathom's own detectors that flag it, and that no one has rejected.
    pub flags: Vec<String>,
    /// The likeliest first.
    pub causes: Vec<Cause>,
    pub reading: Option<ReadingMap>,
    /// The passages of its input that users have marked.
    pub evidence: Vec<EvidencePassage>,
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

/// A label or a flag that may explain why a run fell short.
#[derive(Debug, Clone)]
pub struct Cause {
    /// The detector that found it, or else its code. Empty for a starting code that the user has given a new meaning.
    pub name: String,
    pub title: String,
    pub definition: String,
    pub basis: CauseBasis,
    pub step: Option<StepPath>,
    pub span: Option<Span>,
    /// A flag's sentence.
    pub evidence: Option<String>,
}

impl Cause {
    pub fn of_code(name: &str, title: &str, definition: &str) -> Self {
        let [name, title, definition] = [name, title, definition].map(String::from);
        Self { name, title, definition, basis: CauseBasis::Rule, step: None, span: None, evidence: None }
    }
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
    /// Those that have the same likeliest cause as this run.
    pub same_cause: u32,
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

#[derive(Debug, Clone)]
pub struct ExperimentInput {
    pub query: String,
    pub leaves_out_reruns: bool,
    pub runs: u32,
    pub samples: u32,
    pub conditions: u32,
    /// The settings that vary among them.
    pub factors: Vec<String>,
    pub mixes_datasets: bool,
    pub has_steps: bool,
    pub is_scripted: bool,
    /// Any run, for its question.
    pub example: Option<RunInput>,
    pub score_figure: Figure,
    /// Which of its scores are not the logged ones.
    pub scoring: Vec<String>,
    /// The findings that say whether a gap could be chance, and those that cast doubt on the scores.
    pub comparisons: Vec<FindingInput>,
    pub cautions: Vec<FindingInput>,
    pub failures: FailuresInput,
}

/// Counts of runs.
#[derive(Debug, Clone)]
pub struct FailuresInput {
    pub scored: u32,
    pub wrong: u32,
    pub confirmed: u32,
    pub unexplained: u32,
    /// Those of the unexplained that have no steps logged.
    pub without_steps: u32,
    /// The commonest first.
    pub causes: Vec<CauseCount>,
    pub figure: Option<Figure>,
}

#[derive(Debug, Clone)]
pub struct CauseCount {
    pub cause: Cause,
    pub count: u32,
    pub example: Option<RunInput>,
}
