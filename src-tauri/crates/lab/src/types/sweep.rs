//! Many re-runs in a queue that outlasts the process.

use fathom_analysis::experiment::Lost;
use fathom_analysis::stats::Interval;
use fathom_engine::Strategy;
use fathom_trace::StepPath;
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Address, Changes, RerunEvent, Skipped};

/// It is stored in the study, so it holds no key.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
pub struct SweepPlan {
    pub from: SweepSource,
    pub demo: bool,
    pub address: Address,
    pub model: String,
    /// For the RLM loop. Each original's own if empty.
    pub depths: Vec<u32>,
    /// Each original's own if empty.
    pub strategies: Vec<Strategy>,
    /// Of each condition, or the number of forks of a bisection.
    pub repeats: u32,
    #[serde(default)]
    pub design: Design,
    /// A bisection pins the step that it names, whenever it ends.
    #[serde(default)]
    pub pins_step: bool,
    /// The most runs at a time. [`Self::DEFAULT_PARALLEL`] if absent.
    #[serde(default)]
    pub parallel: Option<u32>,
    pub max_steps: Option<u32>,
    pub context_file: Option<String>,
    pub changes: Changes,
    /// For all its runs together.
    pub total_dollars: f64,
    /// The user set that total, so no call of unknown cost may pass.
    #[serde(default)]
    pub total_dollars_are_given: bool,
    /// If absent, [`Self::USUAL_TOTAL_TOKENS`] holds once a call's cost is unknown.
    #[serde(default)]
    pub total_tokens: Option<u64>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Design {
    #[default]
    Repeats,
    /// As many runs without the change stand beside those with it.
    Controlled,
    /// Forks of one run, each from the step that can teach the most.
    Bisection,
}

/// New totals for a sweep that is resumed. What is absent stays as it was.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, Type)]
pub struct SweepTotals {
    pub dollars: Option<f64>,
    pub tokens: Option<u64>,
    /// To add to a bisection.
    #[serde(default)]
    pub more_forks: Option<u32>,
}

impl SweepPlan {
    pub const DEFAULT_PARALLEL: u32 = 4;
    pub const USUAL_TOTAL_DOLLARS: f64 = 10.0;
    pub const USUAL_TOTAL_TOKENS: u64 = 25_000_000;
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SweepSource {
    /// One run of each sample that it matches.
    Query {
        query: String,
    },
    Run {
        run: String,
    },
    /// The question in `changes`, about `context_file`.
    NewQuestion,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Sweep {
    pub number: u32,
    pub plan: SweepPlan,
    pub created: String,
    pub total: u32,
    pub done: u32,
    /// Still to be run.
    pub waiting: u32,
    /// Runs that cannot start, and will not be tried again.
    pub skipped: Vec<Skipped>,
    /// Null if no call's cost is known. It may rest on the price table.
    pub dollars: Option<f64>,
    pub tokens: u64,
    /// The total that holds for them now, if any does.
    pub token_limit: Option<u64>,
    pub lost: Lost,
    /// What each of its conditions lost, in words.
    pub losses: Option<String>,
    /// Some process is working through it.
    pub running: bool,
    /// Why it last stopped with runs still waiting.
    pub paused_because: Option<String>,
    /// Finds its runs.
    pub query: String,
    /// Of a controlled sweep: one for each changed condition.
    pub effects: Vec<Effect>,
    pub bisection: Option<Bisection>,
}

/// Runs of one kind.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Type)]
pub struct ScoredRuns {
    /// Those with a score.
    pub tries: u32,
    pub right: u32,
    /// For the chance of a right answer. Null with no tries.
    pub interval: Option<Interval>,
    pub runs: Vec<ScoredRun>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ScoredRun {
    pub id: String,
    /// Null if it has no score, as when it was lost.
    pub is_right: Option<bool>,
}

/// A change against its control.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Effect {
    /// What to call each side: "With this edit", "Without it".
    pub changed_name: String,
    pub control_name: String,
    pub changed: ScoredRuns,
    pub control: ScoredRuns,
    /// Fisher's exact test, within each sample.
    pub p_value: Option<f64>,
    /// "With this edit 9 of 10 were right, without it 2 of 10 (p = 0.005)."
    pub sentence: String,
    pub caveats: Vec<String>,
}

/// The chance of a right answer from each step of a run.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Bisection {
    pub run: String,
    /// The last step from which forks still succeed. Null unless the drop after it is significant, and its place sure.
    pub decisive_step: Option<StepPath>,
    /// Those that were tried, in order.
    pub steps: Vec<StepChance>,
    /// For a drop anywhere. It allows for the search, and for forks that are added later.
    pub p_value: Option<f64>,
    pub sentence: String,
    /// Roughly how many more forks would name a step, where some drop is in sight.
    pub forks_needed: Option<u32>,
    pub caveats: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct StepChance {
    /// A fork from it replays the steps before, and the model writes this one anew.
    pub step: StepPath,
    #[serde(flatten)]
    pub forks: ScoredRuns,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SweepEvent {
    /// Sent before each run. `next` names its sample and condition.
    Progress { sweep: Box<Sweep>, next: String },
    /// Of the run that began last, and any run's warnings and end.
    Run { event: Box<RerunEvent> },
}
