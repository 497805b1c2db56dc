//! Sub-calls: the rows of a step's table, and the tree of who asked whom.

use fathom_analysis::action::Outcome;
use fathom_analysis::call_table::CallRow;
use fathom_analysis::cost::CostBasis;
use fathom_trace::{Ending, StepPath, Stop, TokenBasis, Usage};
use serde::Serialize;
use specta::Type;

use crate::TextSlice;

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct CallView {
    /// `3.2`
    pub path: StepPath,
    pub level: u32,
    pub model: Option<String>,
    pub prompt: Option<TextSlice>,
    pub reply: Option<TextSlice>,
    pub row: CallRow,
    /// Null if its prompt holds none of the run's input, or the log cannot tell.
    pub input: Option<CallInput>,
    /// Whether it was shown the stretch of the input that holds the question. Null if none is known to.
    pub has_question: Option<bool>,
    /// Why it failed.
    pub error: Option<String>,
    /// Why the reply, or the last one of its nested run, ended early.
    pub stop: Option<Stop>,
    pub seconds: Option<f64>,
    pub usage: Option<Usage>,
    /// One of this many calls that were logged with one call's tokens and an equal share of the time.
    pub batch_of: Option<u32>,
    /// Why it looks as if the helper was not sent its data.
    pub starved: Option<String>,
    pub nested_step_count: Option<u32>,
    pub nested_ending: Option<Ending>,
}

/// The main stretch of the run's input that a call was sent, in characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
pub struct CallInput {
    pub start: u32,
    pub end: u32,
    pub other_stretches: u32,
}

/// The root run, a nested run, or all the calls of one step.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct CallNode {
    /// Of the sub-call or the step; empty for the root.
    pub path: StepPath,
    /// How many nodes stand above it.
    pub indent: u32,
    /// One line. A nested run under a shared prompt has only its own part here.
    pub asked: String,
    /// One line. Of a step, the tally of its replies.
    pub returned: String,
    pub seconds: Option<f64>,
    /// With all that lies under it.
    pub cost: NodeCost,
    pub kind: NodeKind,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
#[serde(tag = "is", rename_all = "snake_case")]
pub enum NodeKind {
    Run {
        steps: u32,
        ending: Ending,
        outcome: Outcome,
        model: Option<String>,
        /// Of the call that started it.
        prompt: Option<Box<TextSlice>>,
        reply: Option<Box<TextSlice>>,
    },
    Step {
        plain_calls: u32,
        nested_runs: u32,
        failed_calls: u32,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Type)]
pub struct NodeCost {
    pub tokens: Option<u64>,
    pub token_basis: TokenBasis,
    pub dollars: Option<f64>,
    pub cost_basis: CostBasis,
    /// Some calls have no cost, so the true figure is higher.
    pub cost_is_partial: bool,
}
