//! What lists show of a run, and what went wrong in reading one.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Ending, FieldValue, Loss, PairBasis, TokenBasis};

/// Scores that differ by no more than this agree, as a table may round them.
pub const SCORE_ROUNDING: f64 = 0.005;

/// The `run` of the command-line contract. Unknown values are null.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct RunSummary {
    pub id: String,
    pub source: String,
    /// Counts runs in the source, from 0.
    pub position: u32,
    pub dataset: Option<String>,
    pub sample: Option<String>,
    pub experiment: Option<String>,
    pub model: Option<String>,
    pub method: Option<String>,
    /// The depth allowed.
    pub depth: Option<u32>,
    pub max_steps: Option<u32>,
    /// The deepest level at which a model was called; null where no log shows it.
    pub deepest_level: Option<u32>,
    pub nested_run_count: u32,
    pub step_count: u32,
    pub sub_call_count: u32,
    /// From 0 to 1: how much of the input the root model was shown. Null where the log cannot tell.
    pub root_share: Option<f64>,
    /// The same for any model, helpers included.
    pub seen_share: Option<f64>,
    pub question: Option<String>,
    pub answer: Option<String>,
    pub expected: Option<String>,
    /// From 0 to 1: what the user chose to count, or else the logged score, or else Fathom's own.
    pub score: Option<f64>,
    pub score_basis: Option<ScoreBasis>,
    /// The field that the user chose as the score.
    pub score_field: Option<String>,
    pub logged_score: Option<f64>,
    /// Fathom's own score, which stands beside a logged one. Null where it cannot be sure.
    pub own_score: Option<f64>,
    /// The scorer that gave `own_score`.
    pub scorer: Option<String>,
    pub ending: Ending,
    /// Why its result says nothing of the model. It then has no score of Fathom's.
    pub lost: Option<Loss>,
    pub seconds: Option<f64>,
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
    pub token_basis: TokenBasis,
    /// The token counts leave out the root model's own turns.
    pub tokens_omit_root: bool,
    pub flags: Vec<String>,
    pub labels: Vec<String>,
    /// The code of a wrong run's likeliest cause.
    pub cause: Option<String>,
    pub cause_basis: Option<CauseBasis>,
    /// The same for all runs of one sample, whatever their condition. It may change with an import.
    pub sample_key: String,
    /// How surely the run belongs with the others of its `sample_key`; null if there are none.
    pub pairing: Option<PairBasis>,
    /// The run that this one re-ran.
    pub parent: Option<String>,
    /// The replies came from a script, not a model.
    pub scripted: bool,
    /// It is one of the demo's invented runs, or a re-run of one.
    pub is_demo: bool,
    /// The user has corrected its settings, its pair or its join.
    pub corrected: bool,
    /// It is of an earlier version of its file, and so outside the lists and the figures.
    pub replaced: bool,
    /// The run that took its place; null if the user dropped it.
    pub replaced_by: Option<String>,
    /// What its records hold besides, under the names that their files use.
    pub fields: BTreeMap<String, FieldValue>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum ScoreBasis {
    Logged,
    Fathom,
    Field,
    /// A reviewer marked the score as wrong.
    Verdict,
}

impl ScoreBasis {
    pub fn name(self) -> &'static str {
        match self {
            Self::Logged => "logged",
            Self::Fathom => "fathom",
            Self::Field => "field",
            Self::Verdict => "verdict",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        [Self::Logged, Self::Fathom, Self::Field, Self::Verdict].into_iter().find(|it| it.name() == name)
    }
}

/// Who says that a code is a run's cause. An earlier one outranks a later, and all but a person's label are suggestions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum CauseBasis {
    Label,
    /// A label that came from a field of the user's files.
    Field,
    /// A built-in detector.
    Rule,
    Judge,
    /// A detector made of a saved query.
    Query,
}

impl RunSummary {
    /// It has a score, and less than full marks.
    pub fn is_wrong(&self) -> bool {
        self.score.is_some_and(|score| score < 1.0)
    }

    /// With its question, answer, expected answer and fields cut to a line.
    pub fn clipped(mut self) -> Self {
        let texts = [&mut self.question, &mut self.answer, &mut self.expected].into_iter().flatten();
        for text in texts.chain(self.fields.values_mut().map(|value| &mut value.0)) {
            *text = crate::text::one_line(text, 200);
        }
        self
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Problem {
    pub path: String,
    /// From 1; null when it concerns the whole file.
    pub line: Option<u64>,
    pub message: String,
}
