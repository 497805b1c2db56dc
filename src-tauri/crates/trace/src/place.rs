//! Addresses inside a run.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use specta::Type;

/// Step and sub-call numbers in turn, from 1: `3.2.1` is step 1 of the run nested in sub-call 2 of step 3.
/// The empty path is the root run.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StepPath(Vec<u32>);

impl StepPath {
    /// The path of the step or sub-call at `index`, counted from 0, under this one.
    pub fn child(&self, index: usize) -> Self {
        Self(self.0.iter().copied().chain([index as u32 + 1]).collect())
    }

    pub fn parent(&self) -> Option<Self> {
        self.0.split_last().map(|(_, parent)| Self(parent.to_vec()))
    }

    /// The last number, counted from 0.
    pub fn last_index(&self) -> Option<usize> {
        self.0.last().map(|number| *number as usize - 1)
    }

    pub fn numbers(&self) -> &[u32] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_step(&self) -> bool {
        self.0.len() % 2 == 1
    }

    /// The level of the model that speaks here: 0 for `3`, 1 for `3.2` and `3.2.1`.
    pub fn level(&self) -> usize {
        self.0.len() / 2
    }
}

impl fmt::Display for StepPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(u32::to_string).collect::<Vec<_>>().join("."))
    }
}

impl FromStr for StepPath {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.trim().split('.').map(|part| part.parse().ok().filter(|number| *number > 0));
        let numbers = numbers.collect::<Option<_>>();
        numbers.map(Self).ok_or_else(|| format!("“{text}” is not a step number such as 3 or 3.2.1"))
    }
}

impl Serialize for StepPath {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for StepPath {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

impl Type for StepPath {
    fn definition(types: &mut specta::Types) -> specta::datatype::DataType {
        String::definition(types)
    }
}

/// A kind of text in a run. The comments say what [`Place::index`] counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Field {
    Question,
    Context,
    SystemPrompt,
    Thinking,
    /// The part of `Step::prose`.
    Message,
    /// The cell.
    Code,
    /// The cell.
    Stdout,
    /// The cell.
    Stderr,
    /// The changed variable, across the step's cells.
    Variable,
    /// The sub-call, across the step's cells.
    CallPrompt,
    /// The sub-call, across the step's cells.
    CallReply,
    Answer,
    Expected,
    Feedback,
}

impl Field {
    /// The search index stores positions in this list: add at the end.
    pub const ALL: [Self; 14] = [
        Self::Question,
        Self::Context,
        Self::SystemPrompt,
        Self::Thinking,
        Self::Message,
        Self::Code,
        Self::Stdout,
        Self::Stderr,
        Self::Variable,
        Self::CallPrompt,
        Self::CallReply,
        Self::Answer,
        Self::Expected,
        Self::Feedback,
    ];

    /// Names a text that many runs may share, so that it is kept and indexed once.
    pub fn key(self, text: &str) -> crate::Key {
        crate::Key::of(&[self.scope(), text])
    }

    pub fn is_output(self) -> bool {
        matches!(self, Self::Stdout | Self::Stderr)
    }

    /// Its name after `in:` in a query, and in a search hit.
    pub fn scope(self) -> &'static str {
        match self {
            Self::Question => "question",
            Self::Context => "context",
            Self::SystemPrompt => "prompt",
            Self::Thinking => "thinking",
            Self::Message => "message",
            Self::Code => "code",
            Self::Stdout | Self::Stderr => "output",
            Self::Variable => "variable",
            Self::CallPrompt | Self::CallReply => "call",
            Self::Answer => "answer",
            Self::Expected => "expected",
            Self::Feedback => "feedback",
        }
    }
}

/// One text in a run.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, Type)]
pub struct Place {
    /// None for the root run's question, context, system prompt, answer and expected answer.
    pub step: Option<StepPath>,
    pub field: Field,
    /// From 0; 0 where the field has only one text.
    pub index: u32,
}

impl Place {
    pub fn of_run(field: Field) -> Self {
        Self { step: None, field, index: 0 }
    }
}

/// A stretch of one text, in UTF-16 units as the window counts them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Span {
    pub place: Place,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The span of the byte range `bytes` of `text`.
    pub fn of_bytes(place: Place, text: &str, bytes: std::ops::Range<usize>) -> Self {
        let start = crate::text::utf16_len(&text[..bytes.start]);
        Self { place, start, end: start + crate::text::utf16_len(&text[bytes]) }
    }
}
