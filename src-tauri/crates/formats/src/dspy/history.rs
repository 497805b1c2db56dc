//! A prediction's `history`, which alone tells the signature's inputs from its outputs, and states the step cap.

use super::turn::Outputs;
use crate::json::{Json, Object};

const ENTRY: &str = "repl_entry";

#[derive(Default)]
pub struct History<'a> {
    pub inputs: Object<'a>,
    pub outputs: Outputs,
    pub max_steps: Option<u32>,
    pub was_extracted: bool,
}

impl<'a> History<'a> {
    /// An event lists its inputs, its entry, and then its outputs. Earlier calls' events may come first.
    pub fn of(prediction: &Object<'a>) -> Self {
        let mut history = Self::default();
        for event in prediction.object("history").items("messages").map(Json::object) {
            let Some(entry) = event.0.iter().position(|(name, _)| name == ENTRY) else { continue };
            if let Some(cap) = event.text("iteration").as_deref().and_then(|label| label.strip_prefix("1/")) {
                let inputs = event.0[..entry]
                    .iter()
                    .filter(|(name, _)| name != "variables_info" && name != "iteration");
                (history.inputs, history.max_steps) = (Object(inputs.cloned().collect()), cap.parse().ok());
            }
            history.outputs =
                event.0[entry + 1..].iter().map(|(name, it)| (name.clone(), it.text())).collect();
            history.was_extracted = event.object(ENTRY).says("__dspy_repl__", "extract_fallback");
        }
        history
    }
}
