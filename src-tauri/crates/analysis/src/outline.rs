//! A run's tree as a flat list of captioned rows.

use fathom_trace::text::one_line;
use fathom_trace::{Run, StepPath};
use serde::Serialize;
use specta::Type;

use crate::action::{Action, ActionKind, Actions, Activity, CallChecks, call_outcome};
use crate::shown::{StepTag, step_tags};

/// A step (`3`, `3.2.1`), or a sub-call that holds a nested run (`3.2`).
#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct OutlineRow {
    pub path: StepPath,
    pub is_step: bool,
    pub level: u32,
    pub action: Action,
    pub seconds: Option<f64>,
    pub call_count: u32,
    /// What its model was not shown.
    pub tags: Vec<StepTag>,
}

/// Rows in reading order.
pub fn outline(run: &Run) -> Vec<OutlineRow> {
    let mut rows = Vec::new();
    add_rows(run, &StepPath::default(), &mut rows);
    rows
}

fn add_rows(run: &Run, prefix: &StepPath, rows: &mut Vec<OutlineRow>) {
    let (actions, checks) = (Actions::default(), CallChecks::of(run));
    for (index, step) in run.steps.iter().enumerate() {
        let path = prefix.child(index);
        rows.push(OutlineRow {
            tags: step_tags(run, &path),
            ..row(&path, actions.of(run, step), step.seconds, step.calls().count())
        });
        for (index, call) in step.calls().enumerate() {
            let Some(nested) = &call.nested else { continue };
            let path = path.child(index);
            let task = call.prompt.lines().find(|line| !line.trim().is_empty());
            let activity = Activity::NestedRun(task.map(|task| one_line(task, 60)));
            let action = Action::new(ActionKind::Ask, call_outcome(&checks, call), activity);
            let calls = nested.steps.iter().map(|step| step.calls().count()).sum();
            rows.push(row(&path, action, call.seconds.or(nested.seconds), calls));
            add_rows(nested, &path, rows);
        }
    }
}

fn row(path: &StepPath, action: Action, seconds: Option<f64>, calls: usize) -> OutlineRow {
    let (is_step, level) = (path.is_step(), path.level() as u32);
    OutlineRow {
        path: path.clone(),
        is_step,
        level,
        action,
        seconds,
        call_count: calls as u32,
        tags: Vec::new(),
    }
}
