//! The matrix of samples by conditions, comparisons and repeats.

use fathom_analysis::experiment::{
    Cell, Comparison, Condition, ConditionKey, Constant, Factor, Lost, SamplePair, Shift, Totals,
};
use fathom_analysis::stats::{Repeats, SampleRepeats};
use fathom_trace::{PairBasis, RunSummary};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::Page;

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Overview {
    pub runs: u32,
    pub samples: u32,
    pub groups: Vec<GroupView>,
    /// Every setting in the study, and whether it makes a condition.
    pub keys: Vec<ConditionKey>,
    /// The user chose them.
    pub keys_are_chosen: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct GroupView {
    /// For asking for its cells.
    pub number: u32,
    pub title: String,
    /// Selects its runs among those of the overview.
    pub query: String,
    pub samples: u32,
    /// The settings that vary among its conditions, in the order of each condition's `values`.
    pub factors: Vec<Factor>,
    /// Those that do not, besides the model and the dataset in its title.
    pub constants: Vec<Constant>,
    /// What its table does not show, in sentences.
    pub notes: Vec<String>,
    /// The id of the condition that the user chose to read all the others against.
    pub chosen_baseline: Option<String>,
    pub conditions: Vec<ConditionView>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ConditionView {
    #[serde(flatten)]
    pub condition: Condition,
    /// Selects its runs among those of the overview.
    pub query: String,
    pub totals: Totals,
    pub change: Option<ConditionChange>,
}

/// A condition against its baseline.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ConditionChange {
    pub baseline_label: String,
    /// The part of that label which its own does not share.
    pub baseline_brief: String,
    pub baseline_query: String,
    /// The samples that were scored under both.
    pub pairs: u32,
    pub broke: u32,
    pub fixed: u32,
    /// Its score minus the baseline's, on those samples if there are any.
    pub difference: Option<f64>,
    /// That of the comparison's test.
    pub p_value: Option<f64>,
    pub is_significant: bool,
    /// The whole result, in sentences.
    pub summary: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize, Type)]
pub struct CellsRequest {
    pub query: String,
    pub group: u32,
    /// A query for runs whose cells are to be marked.
    pub highlight: Option<String>,
    pub only: Option<Columns>,
    pub page: Page,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Columns {
    Changed,
    Highlighted,
    /// Some condition got it wrong.
    Missed,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct MatrixPage {
    pub total: u32,
    pub columns: Vec<MatrixColumn>,
    /// The first column with a highlighted cell, on whatever page it is.
    pub first_highlighted: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct MatrixColumn {
    pub sample: Option<String>,
    /// One for each of the group's conditions; null where the sample was not run.
    pub cells: Vec<Option<MatrixCell>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct MatrixCell {
    #[serde(flatten)]
    pub cell: Cell,
    /// The same sample under the baseline.
    pub baseline: Option<Cell>,
    pub change: Option<Shift>,
    /// Its mean score differs from the baseline's, even if right and wrong do not.
    pub is_changed: bool,
    pub is_highlighted: bool,
    /// Selects its runs.
    pub query: String,
}

/// The command line's form of a comparison, with every id.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct FullComparison {
    #[serde(flatten)]
    pub comparison: Comparison,
    pub pairs: Vec<SamplePair>,
    pub unpaired: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum PairKind {
    Broke,
    Fixed,
    Same,
    Unscored,
    Unpaired,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ComparedPage {
    pub total: u32,
    pub rows: Vec<ComparedRow>,
}

/// A pair, or an unpaired run with the other side null.
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ComparedRow {
    pub sample: Option<String>,
    pub a: Option<ComparedSide>,
    pub b: Option<ComparedSide>,
    pub change: Option<Shift>,
    pub basis: Option<PairBasis>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ComparedSide {
    pub cell: Cell,
    /// Its condition's, or else how many conditions it pools.
    pub label: String,
    /// Null if it pools several.
    pub colour: Option<u32>,
    /// The cell's typical run, clipped as in a list.
    pub run: RunSummary,
    /// Selects all of its repeats.
    pub query: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct ConditionRepeats {
    pub condition: Condition,
    pub query: String,
    pub repeats: Repeats,
    pub lost: Lost,
    /// Which of its scores are not the logged ones.
    pub notes: Vec<String>,
    /// Up to 200 of the repeated samples, the least steady first.
    pub samples: Vec<RepeatedSample>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct RepeatedSample {
    pub sample: Option<String>,
    pub query: String,
    pub scores: Vec<f64>,
    pub repeats: SampleRepeats,
}
