//! One attempt at a sample, as its log tells it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Charge, Ending, Expected, HalfUsage, Loss, Recorded, Settings, Spend, StepPath, Stop, Usage};

/// What a record holds that has no role in Fathom, as text, by name. `a.b` is the member `b` of the object `a`.
pub type Fields = BTreeMap<String, String>;

/// A root run, or the run nested in a sub-call. A bare result row is a run with no steps.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub sample: Sample,
    pub settings: Settings,
    pub fields: Fields,
    /// The model that the provider said answered. A name does not always fix it.
    pub served_by: Option<String>,
    pub system_prompt: Option<String>,
    pub protocol: Option<Protocol>,
    pub harness: Harness,
    pub recorded: Recorded,
    /// The kinds of thing in its record that the reader does not know, such as `content of type “hologram”`.
    pub unknown_parts: BTreeSet<String>,
    /// Fathom's engine ran it, so its budgets were Fathom's and not the experiment's.
    pub is_made_by_fathom: bool,
    /// The models that the user's own server ran.
    pub own_models: Vec<String>,
    pub steps: Vec<Step>,
    /// As logged. An answer that was not a string is its JSON text.
    pub answer: Option<String>,
    /// What its results file took from that answer and scored, where that is another text.
    pub parsed_answer: Option<String>,
    pub ending: Ending,
    /// Why it ended so, where that was logged: an error message, the limit that was hit.
    pub ending_detail: Option<String>,
    /// A study works this out, and a reader leaves it empty.
    pub lost: Option<Loss>,
    /// From 0 to 1, as logged.
    pub score: Option<f64>,
    pub seconds: Option<f64>,
    /// The run's own report of its total, which may leave out some sub-calls: see [`Run::tokens`].
    pub usage: Option<Usage>,
    pub half_usage: Option<HalfUsage>,
    pub charge: Charge,
    /// The logged cost of the whole tree, where `charge` cannot be told apart from that of the nested runs.
    pub whole_dollars: Option<f64>,
    /// Some turns' tokens were logged before their replies had ended, so the true count is higher.
    pub is_undercounted: bool,
    /// How many model calls `usage` covers.
    pub usage_calls: Option<u32>,
    /// Calls that no logged step holds: those of a step that was under way when its process was killed, or a
    /// helper model's total.
    pub unfinished_calls: Vec<Spend>,
    pub unlisted_calls: UnlistedCalls,
    /// The id of the run that this one re-ran.
    pub parent: Option<String>,
}

/// Sub-calls that a log counts, and says no more of. The run's own `usage` leaves them out.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnlistedCalls {
    pub count: u32,
    pub usage: Option<Usage>,
}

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

/// A model call made from code.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SubCall {
    pub model: Option<String>,
    pub prompt: String,
    pub response: String,
    pub error: Option<String>,
    /// Of a plain call's reply.
    pub stop: Option<Stop>,
    pub seconds: Option<f64>,
    /// When it began, on the steps' `clock`, where that was logged.
    pub started: Option<f64>,
    /// A plain call's tokens. A nested run reports its own.
    pub usage: Option<Usage>,
    pub charge: Charge,
    /// The size of its batch, if the logger gave the whole batch one call's usage and an equal share of the time.
    pub batch_of: Option<u32>,
    pub nested: Option<Box<Run>>,
}

/// One message of the history sent to a model.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Message {
    pub role: String,
    pub content: String,
}

impl SubCall {
    /// None in a batch, whose entries all copy one call's usage.
    pub fn own_usage(&self) -> Option<Usage> {
        self.usage.filter(|_| self.batch_of.is_none())
    }
}

impl Step {
    /// Sub-calls in the order that numbers them, across cells.
    pub fn calls(&self) -> impl Iterator<Item = &SubCall> {
        self.cells.iter().flat_map(|cell| &cell.calls)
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
        let mut rest = self.message.as_str();
        let mut parts = Vec::with_capacity(self.cells.len() + 1);
        for cell in &self.cells {
            match fence_of(rest, &cell.code) {
                Some(fence) => {
                    parts.push(rest[..fence.start].trim());
                    rest = &rest[fence.end..];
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

/// The first fence in `message` that holds exactly `code`, a `repl` fence before any other.
fn fence_of(message: &str, code: &str) -> Option<Range<usize>> {
    let fence = |open: &str| {
        message.match_indices(open).find_map(|(start, _)| {
            let body = message[start + open.len()..].trim_start();
            let after = body.strip_prefix(code.trim())?.trim_start().strip_prefix("```")?;
            Some(start..message.len() - after.len())
        })
    };
    let languages = ["repl", "python", "py", "bash", "sh", "javascript", "js", "typescript", "ts", "sql"];
    languages.into_iter().find_map(|language| fence(&format!("```{language}")))
}

impl Run {
    /// Every step of the tree in reading order: a step, then the runs nested in it.
    pub fn walk(&self) -> Vec<(StepPath, &Step)> {
        let mut steps = Vec::new();
        self.walk_into(&StepPath::default(), &mut steps);
        steps
    }

    fn walk_into<'a>(&'a self, prefix: &StepPath, steps: &mut Vec<(StepPath, &'a Step)>) {
        for (index, step) in self.steps.iter().enumerate() {
            let path = prefix.child(index);
            steps.push((path.clone(), step));
            for (call_index, call) in step.calls().enumerate() {
                if let Some(nested) = &call.nested {
                    nested.walk_into(&path.child(call_index), steps);
                }
            }
        }
    }

    /// The step at a path such as `3` or `3.2.1`.
    pub fn step(&self, path: &StepPath) -> Option<&Step> {
        let run = self.nested(&path.parent()?)?;
        run.steps.get(path.last_index()?)
    }

    /// The sub-call at a path such as `3.2`.
    pub fn call(&self, path: &StepPath) -> Option<&SubCall> {
        self.step(&path.parent()?)?.calls().nth(path.last_index()?)
    }

    /// The run nested in the sub-call at `path`; this run for the empty path.
    pub fn nested(&self, path: &StepPath) -> Option<&Run> {
        if path.is_empty() { Some(self) } else { self.call(path)?.nested.as_deref() }
    }

    /// The root steps that the log holds.
    pub fn logged_steps(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(|step| !step.is_missing)
    }

    /// The answer that its score is of.
    pub fn scored_answer(&self) -> Option<&str> {
        self.parsed_answer.as_deref().or(self.answer.as_deref())
    }

    pub fn sub_call_count(&self) -> usize {
        let listed: usize = self.walk().iter().map(|(_, step)| step.calls().count()).sum();
        listed + self.unlisted_calls.count as usize
    }

    pub fn nested_run_count(&self) -> usize {
        self.walk().iter().flat_map(|(_, step)| step.calls()).filter(|call| call.nested.is_some()).count()
    }

    /// The deepest level at which a model was called: 0 with no sub-call.
    pub fn deepest_level(&self) -> usize {
        let levels = self.walk().into_iter().map(|(path, step)| path.level() + step.calls().take(1).count());
        levels.max().unwrap_or(0).max(usize::from(self.unlisted_calls.count > 0))
    }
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
