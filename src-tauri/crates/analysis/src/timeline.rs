//! When each step and sub-call ran.

use fathom_trace::{Run, StepPath};
use serde::Serialize;
use specta::Type;

use crate::action::Outcome;

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Timeline {
    pub seconds: f64,
    pub bars: Vec<Bar>,
    /// Some starts were not logged, and are placed by order and duration.
    pub has_estimates: bool,
}

/// A step, or a plain sub-call.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Bar {
    pub path: StepPath,
    pub level: u32,
    /// Bars that overlap on one level get lanes of their own, from 0.
    pub lane: u32,
    pub start: f64,
    pub seconds: f64,
    pub outcome: Outcome,
    pub estimated: bool,
}

/// None if the log has no times.
pub fn timeline(_run: &Run) -> Option<Timeline> {
    todo!()
}
