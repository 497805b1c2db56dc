//! One model turn, and the code that it ran.

use std::cell::LazyCell;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::fences::Fences;
use crate::{Charge, Cut, PromptLoss, Stop, SubCall, Usage};

/// One model turn.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// Which agent took the turn, where several take turns.
    pub speaker: Option<String>,
    pub voice: Voice,
    /// What the step is for, where the harness says so.
    pub caption: Option<String>,
    /// What the harness wants a reader to know of it, such as a replay that went differently.
    pub note: Option<String>,
    /// Reasoning that the provider sent apart, or that stood in `<think>` tags.
    pub thinking: Option<String>,
    /// The reply without its thinking; code fences included.
    pub message: String,
    pub stop: Option<Stop>,
    pub cells: Vec<Cell>,
    /// What the user or the harness said to it, apart from its cells' output.
    pub feedback: Option<String>,
    /// None if its prompt lost nothing, or is not logged.
    pub prompt_loss: Option<PromptLoss>,
    /// The answer handed in at this step.
    pub answer: Option<String>,
    /// The extra turn after the step cap.
    pub forced: bool,
    /// The log holds the sub-calls that it made, but not the step itself. It is not counted.
    pub is_missing: bool,
    /// The log lists nested runs beside the steps, and this step is only the likeliest to have started them.
    pub calls_are_guessed: bool,
    /// Model time, code and sub-calls together.
    pub seconds: Option<f64>,
    /// When the step ended, as written in the log.
    pub timestamp: Option<String>,
    /// The same in seconds, from an arbitrary origin shared by the whole tree.
    pub clock: Option<f64>,
    /// This turn's own tokens, which few logs have.
    pub usage: Option<Usage>,
    pub charge: Charge,
    pub confidence: Option<Confidence>,
    /// Where a root step's record lies in its source. A nested step has none: its root step holds it.
    pub record: Option<Range<u64>>,
}

/// Whose words a step's message is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Voice {
    #[default]
    Model,
    /// Taken from the parent run's log, with its helpers' replies. Its code ran again.
    Replayed,
    /// The user's. Its code ran, and its sub-calls were live.
    Edited,
    /// A strategy's own work. Models speak only in its sub-calls.
    Fathom,
}

/// How sure a step was of its answer so far.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, Type)]
pub struct Confidence {
    /// From 0 to 1.
    pub value: f64,
    pub basis: ConfidenceBasis,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum ConfidenceBasis {
    /// The model's own word.
    SelfReported,
    /// The share of several samples that agreed.
    Voted,
}

/// A block of code that was run, or a tool call.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    /// The tool's name, if `code` is a tool call written out and `stdout` its result.
    pub tool: Option<String>,
    pub code: String,
    pub stdout: String,
    pub stderr: String,
    /// Nothing is known of its output, which is not to say that it had none.
    pub output_is_missing: bool,
    /// None if nothing was cut, or if the log cannot tell.
    pub cut: Option<Cut>,
    /// Its code asks for plain calls, and its log has no place for them.
    pub calls_are_missing: bool,
    pub seconds: Option<f64>,
    /// Variables that this cell made or changed. The context itself is left out.
    pub changed: Vec<Variable>,
    pub calls: Vec<SubCall>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variable {
    pub name: String,
    /// A string as it is; any other value as JSON, with its text unescaped where JSON allows.
    pub value: String,
    pub is_new: bool,
}

impl Step {
    /// Sub-calls in the order that numbers them, across cells.
    pub fn calls(&self) -> impl Iterator<Item = &SubCall> {
        self.cells.iter().flat_map(|cell| &cell.calls)
    }

    /// Changed variables in the order that numbers them, across cells.
    pub fn variables(&self) -> impl Iterator<Item = &Variable> {
        self.cells.iter().flat_map(|cell| &cell.changed)
    }

    /// Its answer is simply what it said, with no act of handing in.
    pub fn answer_is_message(&self) -> bool {
        self.answer.as_ref() == Some(&self.message)
    }

    /// The message's prose around other code, each piece in a `repl` fence.
    pub fn with_code<'a>(&self, code: impl IntoIterator<Item = &'a str>) -> String {
        let (mut prose, mut parts) = (self.prose().into_iter(), Vec::new());
        for code in code {
            parts.extend(prose.next().map(str::to_owned));
            parts.push(format!("```repl\n{}\n```", code.trim()));
        }
        parts.extend(prose.map(str::to_owned));
        parts.retain(|part| !part.is_empty());
        parts.join("\n\n")
    }

    /// The message without the code that ran: part `i` stands before cell `i`, and the last after all cells.
    pub fn prose(&self) -> Vec<&str> {
        let (mut rest, fences) = (self.message.as_str(), LazyCell::new(|| Fences::of(&self.message)));
        let mut parts = Vec::with_capacity(self.cells.len() + 1);
        for cell in &self.cells {
            let passed = self.message.len() - rest.len();
            match fences.holding(&cell.code, passed) {
                Some(fence) => {
                    parts.push(self.message[passed..fence.start].trim());
                    rest = &self.message[fence.end..];
                }
                None => parts.push(""),
            }
        }
        parts.push(rest.trim());
        // With no fence found, nothing shows that the text followed the code.
        if rest.len() == self.message.len() {
            parts.rotate_right(1);
        }
        parts
    }
}

/// One message of the history sent to a model.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Message {
    pub role: String,
    pub content: String,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn step(message: &str, code: &[&str]) -> Step {
        let cells = code.iter().map(|code| Cell { code: (*code).into(), ..Cell::default() }).collect();
        Step { message: message.into(), cells, ..Step::default() }
    }

    #[test]
    fn prose_keeps_its_place_around_the_code_that_ran() {
        let step = step("Look.\n```repl\nprint(1)\n```\nOutput: 7\n```python\nx\n```", &["print(1)"]);
        assert_eq!(step.prose(), ["Look.", "Output: 7\n```python\nx\n```"]);
    }

    #[test]
    fn prose_comes_first_when_the_code_is_not_in_the_message() {
        assert_eq!(step("Look.", &["print(1)"]).prose(), ["Look.", ""]);
        assert_eq!(step("Look.", &[]).prose(), ["Look."]);
    }
}
