//! The full prompt of one step, read from its record on demand.

use fathom_trace::{Message, StepPath};

use super::builder::trajectory_of;
use super::prompt;
use crate::json::{Json, Object, without_non_finite};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PromptHistory {
    pub messages: Vec<Message>,
    /// The log holds the run's final history here, and it was cut back to before this step's reply.
    pub rebuilt: bool,
}

/// `record` is the root step that `path` starts at.
pub fn prompt_history(record: &str, path: &StepPath) -> Option<PromptHistory> {
    let valid = without_non_finite(record);
    let mut step = Json::new(&valid, record).parse_object().ok()?;
    for pair in path.numbers().get(1..)?.chunks_exact(2) {
        let calls =
            step.items("code_blocks").flat_map(|block| block.object().object("result").items("rlm_calls"));
        let call = calls.into_iter().nth(pair[0] as usize - 1)?.object();
        step = trajectory_of(&call)?.items("iterations").nth(pair[1] as usize - 1)?.object();
    }
    let mut messages: Vec<_> = prompt::messages(&step).collect();
    let own_reply = own_reply(&step, &messages, path.last_index()?);
    messages.truncate(own_reply.unwrap_or(usize::MAX));
    Some(PromptHistory { messages, rebuilt: own_reply.is_some() })
}

/// Some versions log one shared list, so that a step's prompt holds its own reply and all later ones.
fn own_reply(step: &Object, messages: &[Message], earlier_steps: usize) -> Option<usize> {
    let response = step.text("response")?;
    let replies = messages.iter().enumerate().skip(2).filter(|(_, message)| message.role == "assistant");
    replies
        .skip(earlier_steps)
        .take(1)
        .find(|(_, message)| message.content == response)
        .map(|(index, _)| index)
}
