//! A chat request, and the parts of it that the three APIs write alike.

use fathom_trace::Message;
use serde_json::{Value, json};

use super::Tuning;
use super::presets::ProviderQuirks;
use crate::Completion;

/// Stands for a turn in which the model said nothing, where that would be refused.
const EMPTY: &str = "(empty)";

pub struct Chat<'a> {
    pub model: &'a str,
    pub messages: &'a [Message],
    pub tuning: Tuning,
    pub quirks: ProviderQuirks,
    pub streams: bool,
}

impl Chat<'_> {
    /// Each message's role and content, changed only where the server would refuse them.
    pub fn turns(&self) -> impl Iterator<Item = (&str, &str)> {
        self.messages.iter().enumerate().map(|(index, Message { role, content })| {
            let must_be_user = self.quirks.needs_user_last && index + 1 == self.messages.len();
            let is_refused = self.quirks.refuses_empty_messages && content.trim().is_empty();
            (
                if must_be_user { "user" } else { role.as_str() },
                if is_refused { EMPTY } else { content.as_str() },
            )
        })
    }
}

pub fn turn((role, content): (&str, &str)) -> Value {
    json!({ "role": role, "content": content })
}

/// Leaves out what the user did not set, as a model may refuse the field itself.
pub fn without_nulls(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    object
}

pub fn note_model(json: &Value, reply: &mut Completion) {
    if let Some(model) = json["model"].as_str().filter(|model| !model.is_empty()) {
        reply.served_by = Some(model.to_owned());
    }
}
