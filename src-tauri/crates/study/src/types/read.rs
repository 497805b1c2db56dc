//! Reading one run, or two side by side. Offsets are UTF-16 units.

use std::collections::BTreeMap;

use fathom_analysis::action::Action;
use fathom_analysis::call_table::CallTable;
use fathom_analysis::diff::Diff;
use fathom_analysis::outline::OutlineRow;
use fathom_analysis::prompt_changes::PromptChanges;
use fathom_analysis::reading_map::{ReadingView, TrailPart};
use fathom_analysis::timeline::Timeline;
use fathom_trace::{
    Basis, Confidence, JoinBasis, Label, Message, Occurrence, PairBasis, Place, QuestionSource, RunSummary,
    Span, StepPath, Stop, Unshown, Usage, Voice,
};
use serde::Serialize;
use specta::Type;

use crate::{CallView, RunCause};

/// A window on one text. `Study::text` gives any other.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct TextSlice {
    pub place: Place,
    pub text: String,
    pub start: u32,
    /// The length of the whole text.
    pub total: u32,
    /// The whole text's characters and lines, for showing its size.
    pub chars: u32,
    pub lines: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct RunView {
    /// Clipped as in a list; the slices below lead to the whole texts.
    pub summary: RunSummary,
    pub question: Option<TextSlice>,
    pub question_source: Option<QuestionSource>,
    /// What its log has no place for, such as "sub-calls".
    pub not_recorded: Vec<String>,
    /// What its log holds that Fathom cannot read.
    pub unknown_parts: Vec<String>,
    pub context: Option<TextSlice>,
    /// The length that the first prompt states, which is known even if the context is not.
    pub stated_context_chars: Option<u64>,
    /// Where the context came from if not from this run's log: "the dataset validation.jsonl".
    pub context_origin: Option<String>,
    pub system_prompt: Option<TextSlice>,
    pub answer: Option<TextSlice>,
    pub expected: Option<TextSlice>,
    /// How it ended, in a sentence.
    pub ending: String,
    pub settings: Vec<NamedSetting>,
    /// The user's own fields, whole and as their files have them.
    pub fields: BTreeMap<String, String>,
    pub origins: Vec<Origin>,
    pub outline: Vec<OutlineRow>,
    pub timeline: Option<Timeline>,
    pub reading: Option<ReadingView>,
    /// Why there is no `reading`.
    pub why_unmapped: Option<String>,
    /// One sentence on where the evidence was shown, and what became of the expected answer. It may be empty.
    pub trail: Vec<TrailPart>,
    pub expected_first_seen: Option<Span>,
    /// Where it was printed no later than that, and reached no model.
    pub expected_unshown: Option<Occurrence>,
    /// The run to diff with: a re-run's parent, else the nearest run of the sample at another depth.
    pub partner: Option<RunSummary>,
    /// Other runs of the sample, re-runs included; at most 50.
    pub siblings: Vec<RunSummary>,
    pub labels: Vec<Label>,
    pub notes: Vec<crate::PlacedNote>,
    pub cause: Option<RunCause>,
    /// It is being re-run now, and is not in the study yet.
    pub live: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct NamedSetting {
    pub name: String,
    pub value: String,
    pub basis: Basis,
}

/// A file that tells of the run.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Origin {
    pub path: String,
    pub position: u32,
    /// "log", "result row" or "dataset sample".
    pub role: String,
    pub joined_by: Option<JoinBasis>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct StepView {
    pub path: StepPath,
    pub level: u32,
    pub action: Action,
    pub seconds: Option<f64>,
    pub timestamp: Option<String>,
    pub usage: Option<Usage>,
    pub confidence: Option<Confidence>,
    pub voice: Voice,
    /// Why the reply ended early.
    pub stop: Option<Stop>,
    /// What Fathom says of the step, such as that a replay printed something else than the log.
    pub note: Option<String>,
    /// What its prompt lacks of the run so far, in a sentence.
    pub prompt_loss: Option<String>,
    pub thinking: Option<TextSlice>,
    pub cells: Vec<CellView>,
    /// What the model wrote after its last cell, before it saw any output; its whole message if no code ran.
    pub closing_prose: Option<TextSlice>,
    /// What the user or the harness said to it.
    pub feedback: Option<TextSlice>,
    /// The log holds its sub-calls, but not the step itself.
    pub is_missing: bool,
    /// The answer handed in here, clipped; null if that is simply its message.
    pub answer: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct CellView {
    /// What the model wrote before this cell.
    pub prose: Option<TextSlice>,
    /// The tool's name, if this is a tool call.
    pub tool: Option<String>,
    pub code: Option<TextSlice>,
    pub output_is_missing: bool,
    /// Its standard error tells of a failure, and is not just a warning or noise.
    pub has_failed: bool,
    pub calls: Vec<CallView>,
    pub call_table: CallTable,
    pub stdout: Option<TextSlice>,
    pub stderr: Option<TextSlice>,
    pub stdout_cut: Option<OutputCut>,
    pub stderr_cut: Option<OutputCut>,
    pub variables: Vec<VariableView>,
    pub seconds: Option<f64>,
}

/// What no model was shown of one output.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct OutputCut {
    /// Null if it was cut before it was logged. Its one range is then the marker that says so.
    pub reason: Option<Unshown>,
    pub ranges: Vec<TextRange>,
    pub sentence: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
pub struct TextRange {
    pub start: u32,
    pub end: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct VariableView {
    pub name: String,
    pub is_new: bool,
    pub value: Option<TextSlice>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct FullPrompt {
    pub messages: Vec<Message>,
    /// Set if the log does not hold exactly what was sent at this step.
    pub caveat: Option<String>,
    /// What it lacks of the run so far, in a sentence.
    pub loss: Option<String>,
    /// Since the step before; null at a first step, or if the log lacks that step's prompt.
    pub changes: Option<PromptChanges>,
}

/// A window on a record, as it stands in its file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct RawRecord {
    pub path: String,
    pub text: String,
    pub start: u32,
    pub total: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct FindResults {
    pub total: u64,
    /// In reading order; the first 5,000.
    pub matches: Vec<Occurrence>,
    /// Where it was printed before its model was shown it, and when it first reached a prompt.
    pub first_shown: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct DiffView {
    /// Clipped as in a list.
    pub a: RunSummary,
    pub b: RunSummary,
    /// Null if the two are not known to be of one sample.
    pub pairing: Option<PairBasis>,
    pub labels_a: Vec<Label>,
    pub labels_b: Vec<Label>,
    pub cause_a: Option<RunCause>,
    pub cause_b: Option<RunCause>,
    pub reading_a: Option<ReadingView>,
    pub reading_b: Option<ReadingView>,
    pub diff: Diff,
}
