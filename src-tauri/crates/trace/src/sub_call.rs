//! Model calls that a step's code makes.

use serde::{Deserialize, Serialize};

use crate::{Charge, Run, Stop, Usage};

/// A model call made from code.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SubCall {
    pub model: Option<String>,
    pub prompt: String,
    pub response: String,
    pub error: Option<String>,
    /// Of a plain call's reply.
    pub stop: Option<Stop>,
    pub seconds: Option<f64>,
    /// When it began, on the steps' `clock`, where that was logged.
    pub started: Option<f64>,
    /// A plain call's tokens. A nested run reports its own.
    pub usage: Option<Usage>,
    pub charge: Charge,
    /// The size of its batch, if the logger gave the whole batch one call's usage and an equal share of the time.
    pub batch_of: Option<u32>,
    pub nested: Option<Box<Run>>,
}

impl SubCall {
    /// None in a batch, whose entries all copy one call's usage.
    pub fn own_usage(&self) -> Option<Usage> {
        self.usage.filter(|_| self.batch_of.is_none())
    }
}

/// Sub-calls that a log counts, and says no more of. The run's own `usage` leaves them out.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnlistedCalls {
    pub count: u32,
    pub usage: Option<Usage>,
}
