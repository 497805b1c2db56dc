//! Figures.

use fathom_report::{Drawing, Look};
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum FigureKind {
    Score,
    /// Wrong runs by their likeliest cause.
    Failures,
    Time,
    Tokens,
    Cost,
    ScoreCost,
    Spread,
    PassAtK,
    /// Input per call, step by step, with a line for each run.
    Growth,
    /// The same for the size of the history.
    History,
}

impl FigureKind {
    pub const NAMED: [(&str, Self); 10] = [
        ("score", Self::Score),
        ("failures", Self::Failures),
        ("time", Self::Time),
        ("tokens", Self::Tokens),
        ("cost", Self::Cost),
        ("score-cost", Self::ScoreCost),
        ("spread", Self::Spread),
        ("pass-at-k", Self::PassAtK),
        ("growth", Self::Growth),
        ("history", Self::History),
    ];
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize, Type)]
pub struct FigureRequest {
    pub kind: FigureKind,
    pub query: String,
    pub look: Look,
    /// Width and height; null suits the content.
    pub size: Option<(u32, u32)>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct FigureView {
    pub title: String,
    pub notes: Vec<String>,
    pub drawing: Drawing,
    /// A query for the runs of each mark.
    pub queries: Vec<String>,
}
