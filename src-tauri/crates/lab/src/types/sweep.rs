//! Many re-runs in a queue that outlasts the process.

use fathom_analysis::experiment::Lost;
use fathom_engine::Strategy;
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
    pub repeats: u32,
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

/// New totals for a sweep that is resumed. What is absent stays as it was.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, Type)]
pub struct SweepTotals {
    pub dollars: Option<f64>,
    pub tokens: Option<u64>,
}

impl SweepPlan {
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

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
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
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SweepEvent {
    /// Sent before each run. `next` names its sample and condition.
    Progress { sweep: Box<Sweep>, next: String },
    /// Of the run under way.
    Run { event: Box<RerunEvent> },
}
