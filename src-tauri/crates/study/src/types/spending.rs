//! What one run spent.

use fathom_analysis::cost::Spending;
use serde::Serialize;
use specta::Type;

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct RunSpending {
    #[serde(flatten)]
    pub spending: Spending,
    pub steps: Vec<StepInput>,
}

/// What the root model was sent at a step.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct StepInput {
    pub step: u32,
    pub input_tokens: Option<u64>,
    /// The tokens are the history's characters divided by four.
    pub is_estimate: bool,
    pub output_tokens: Option<u64>,
    pub history_chars: Option<u64>,
}
