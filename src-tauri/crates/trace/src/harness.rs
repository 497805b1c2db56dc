//! The program that drove a run.

use serde::{Deserialize, Serialize};

/// The kind of loop that made a run, which decides what its log can show and which rules apply.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Harness {
    /// The reference library or Fathom's engine: the context, variables and sub-calls are all logged.
    #[default]
    Reference,
    /// Another REPL loop. Its variables are not logged, and its context and sub-calls may not be.
    OtherRepl,
    /// Messages and tool calls. The input is in the prompt, and a turn need not run anything.
    Conversation,
}

/// How the model was told to hand in its answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Protocol {
    /// `FINAL(...)` or `FINAL_VAR(...)`.
    FinalTag,
    /// `answer["ready"] = True`.
    AnswerDict,
}

impl Protocol {
    pub fn asked_for_in(system_prompt: &str) -> Option<Self> {
        let asks = ["answer[\"ready\"]", "answer['ready']"].iter().any(|form| system_prompt.contains(form));
        asks.then_some(Self::AnswerDict).or_else(|| Self::tagged_in(system_prompt))
    }

    pub fn tagged_in(text: &str) -> Option<Self> {
        (text.contains("FINAL(") || text.contains("FINAL_VAR(")).then_some(Self::FinalTag)
    }
}
