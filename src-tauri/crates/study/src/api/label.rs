//! Labelling.

use fathom_trace::{Span, StepPath};
use serde::Deserialize;
use specta::Type;

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, Type)]
pub struct NewLabel {
    pub run: String,
    pub code: String,
    pub step: Option<StepPath>,
    /// Text to look for in the step, or in the whole run if there is no step.
    pub quote: Option<String>,
    /// A selection made in the window, which stands in for `step` and `quote`.
    pub span: Option<Span>,
    pub note: Option<String>,
    /// The user's login name if null.
    pub author: Option<String>,
}
