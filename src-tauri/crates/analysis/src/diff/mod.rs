//! Two runs side by side.

mod align;
mod caveats;
mod evidence;
mod fields;
mod fork;
mod moves;
mod names;
mod nested;
mod rows;
mod story;
mod summary;
pub(crate) mod words;

use fathom_trace::text::Segment;
use fathom_trace::{Field, Run, Setting, StepPath};
use serde::Serialize;
use specta::Type;

use crate::action::Action;
use moves::Course;
use rows::Side;

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Diff {
    /// What to call each side: "Depth 1" and "Depth 2", or whatever else tells them apart.
    pub name_a: String,
    pub name_b: String,
    /// "Sample 7: right at depth 1, wrong at depth 2".
    pub title: String,
    /// One sentence that claims only what the logs show.
    pub summary: String,
    /// What to bear in mind, such as that the extra depth was never used.
    pub caveats: Vec<String>,
    /// Both null if the runs do the same things in the same order, or if either has no steps.
    pub first_difference: FirstDifference,
    /// The row before which the runs part.
    pub parting_row: Option<u32>,
    pub rows: Vec<DiffRow>,
    pub settings: Vec<SettingDifference>,
    /// The two answers, with the words that differ marked.
    pub answers: WordDiff,
}

/// Step numbers; null for a run that had ended by then.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Type)]
pub struct FirstDifference {
    pub a: Option<u32>,
    pub b: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct DiffRow {
    /// Step numbers: several for folded idle steps, none for a gap.
    pub a: Vec<u32>,
    pub b: Vec<u32>,
    pub relation: Relation,
    pub side_a: Option<RowSide>,
    pub side_b: Option<RowSide>,
    /// The runs nested in these steps, matched up.
    pub nested: Vec<NestedPair>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    /// The same code with the same output.
    Same,
    /// The same kind of action with the same outcome.
    Similar,
    /// The same kind of action with another outcome or answer.
    Different,
    OnlyA,
    OnlyB,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct RowSide {
    /// The full path of the row's first step.
    pub path: StepPath,
    pub action: Action,
    /// The short text that best shows what came of it.
    pub evidence: Vec<Evidence>,
    /// A fact to point out: "Sent 234 characters, with a literal {context}".
    pub remark: Option<String>,
    pub expected_first_seen: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct Evidence {
    pub field: Field,
    /// The expected answer, or the telling part, is marked.
    pub segments: Vec<Segment>,
}

/// Sub-calls with a nested run on at least one side, to be passed to [`diff_nested`].
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct NestedPair {
    pub a: Option<NestedSide>,
    pub b: Option<NestedSide>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct NestedSide {
    pub path: StepPath,
    /// 0 for a plain call that stands where the other run nested.
    pub step_count: u32,
    pub task: String,
    pub reply: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct SettingDifference {
    pub name: String,
    pub a: Option<Setting>,
    pub b: Option<Setting>,
}

/// Each side's text, with the words that the other lacks marked.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Type)]
pub struct WordDiff {
    pub a: Vec<Segment>,
    pub b: Vec<Segment>,
    /// Only the beginning of a very long text was compared.
    pub clipped: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct FieldDiff {
    pub field: Field,
    pub words: WordDiff,
}

/// `same_sample` is whether the study paired the two.
pub fn diff(a: &Run, b: &Run, same_sample: bool) -> Diff {
    let root = StepPath::default();
    let shared = fork::shared_steps([a, b]);
    let (side_a, side_b) = (Side::new(a, Some(&root), shared), Side::new(b, Some(&root), shared));
    let parting = shared.or_else(|| align::parting(&side_a.course, &side_b.course));
    let mut rows = rows::of(&side_a, &side_b, parting);
    if let Some(shared) = shared {
        fork::show_edit(&mut rows[shared], [a, b].map(|run| run.steps.get(shared)));
    }
    let number = |course: &Course| Some(course.moves.get(parting?)?.numbers()[0]);
    let names = names::of(a, b);
    let settings = caveats::setting_differences(a, b);
    Diff {
        title: names::title([a, b], &names, same_sample),
        summary: summary::sentence([&side_a, &side_b], &names, parting),
        caveats: caveats::of([a, b], &names, &settings, same_sample),
        first_difference: FirstDifference { a: number(&side_a.course), b: number(&side_b.course) },
        parting_row: parting.map(|row| row as u32),
        rows,
        settings,
        answers: words::diff(
            a.answer.as_deref().unwrap_or_default(),
            b.answer.as_deref().unwrap_or_default(),
        ),
        name_a: names[0].label.clone(),
        name_b: names[1].label.clone(),
    }
}

/// The rows of the runs nested in two sub-calls. A side with no nested run is all gaps.
pub fn diff_nested(a: &Run, call_a: Option<&StepPath>, b: &Run, call_b: Option<&StepPath>) -> Vec<DiffRow> {
    let (a, b) = (Side::new(a, call_a, None), Side::new(b, call_b, None));
    rows::of(&a, &b, align::parting(&a.course, &b.course))
}

/// A word diff of two steps, field by field.
pub fn diff_steps(a: &Run, step_a: Option<&StepPath>, b: &Run, step_b: Option<&StepPath>) -> Vec<FieldDiff> {
    fields::diff(step_a.and_then(|path| a.step(path)), step_b.and_then(|path| b.step(path)))
}
