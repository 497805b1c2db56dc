//! What a step does, and how it went.

use serde::Serialize;
use specta::Type;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum ActionKind {
    Talk,
    Read,
    Ask,
    Compute,
    Answer,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Ok,
    Empty,
    Error,
    /// A helper was asked about data that it was not sent.
    Starved,
    Forced,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Action {
    pub kind: ActionKind,
    pub outcome: Outcome,
    /// Plain words: "Asks 4 helpers".
    pub caption: String,
}
