//! The task that a run attempts.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::Expected;

/// A task. Any part may be unknown.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub id: Option<String>,
    pub dataset: Option<String>,
    pub question: Option<String>,
    /// None for a question that the run's own records state.
    pub question_source: Option<QuestionSource>,
    pub context: Option<Context>,
    pub context_size: Option<ContextSize>,
    pub expected: Option<Expected>,
}

impl Sample {
    /// As the prompt states it, or else as counted.
    pub fn context_chars(&self) -> Option<usize> {
        let stated = self.context_size.as_ref().map(|size| size.chars as usize);
        stated.or_else(|| Some(self.context.as_ref()?.text.chars().count()))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum QuestionSource {
    Dataset,
    /// Another run of the sample.
    OtherRun,
    /// The model was given one text with the question in it, and this is what the log has of that text.
    Input,
}

/// The long input.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Context {
    pub text: String,
    /// The model was given a list or a dict, and `text` is its JSON.
    pub is_json: bool,
}

/// What the first prompt says of the context, which is known even when the context is not.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ContextSize {
    pub chars: u64,
    /// The list of chunk lengths as written, where the prompt has one.
    pub chunks: Option<String>,
}
