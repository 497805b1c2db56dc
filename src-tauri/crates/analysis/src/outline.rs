//! A run's tree as a flat list of captioned rows.

use fathom_trace::{Run, StepPath};
use serde::Serialize;
use specta::Type;

use crate::action::Action;

/// A step (`3`, `3.2.1`), or a sub-call that holds a nested run (`3.2`).
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct OutlineRow {
    pub path: StepPath,
    pub is_step: bool,
    pub level: u32,
    pub action: Action,
    pub seconds: Option<f64>,
    pub call_count: u32,
}

/// Rows in reading order.
pub fn outline(_run: &Run) -> Vec<OutlineRow> {
    todo!()
}
