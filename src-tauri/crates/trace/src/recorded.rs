//! What a log has a place for. Where it has none, an absence says nothing of the run.

use serde::{Deserialize, Serialize};

/// Each reader states this of its format. The default claims nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recorded {
    /// Every block of code or tool call that ran.
    pub code: bool,
    /// What they printed or returned.
    pub output: bool,
    /// Every model call that they made.
    pub sub_calls: bool,
    /// The steps of a sub-call that had a loop of its own.
    pub nesting: bool,
    /// The long input.
    pub context: bool,
    /// What the root model was sent.
    pub prompts: bool,
    /// The act of handing in an answer.
    pub submit: bool,
}

impl Recorded {
    pub const ALL: Self = Self {
        code: true,
        output: true,
        sub_calls: true,
        nesting: true,
        context: true,
        prompts: true,
        submit: true,
    };
    /// Messages, tool calls and their results, but nothing of what a tool did inside.
    pub const MESSAGES: Self = Self { sub_calls: false, nesting: false, context: false, ..Self::ALL };
    /// A REPL's code and output, and the call that ends the run.
    pub const REPL: Self = Self { prompts: false, ..Self::MESSAGES };
}
