//! Steps as the transcript shows them.

use std::collections::HashMap;

use fathom_analysis::action::{Actions, CallChecks, cell_failure};
use fathom_analysis::call_table::call_table;
use fathom_analysis::shown::prompt_loss;
use fathom_trace::text::clip;
use fathom_trace::{Field, Run, Step, StepPath};

use super::calls::{CallInputs, call_view};
use super::cuts::output_cut;
use super::texts::{missing_step, opening};
use crate::{CellView, LoadedRun, Result, StepView, Study, VariableView};

impl Study {
    pub fn steps(&self, id: &str, paths: &[StepPath]) -> Result<Vec<StepView>> {
        self.load(id)?.step_views(paths)
    }
}

impl LoadedRun {
    pub fn step_views(&self, paths: &[StepPath]) -> Result<Vec<StepView>> {
        let inputs = self.reading_map().map(CallInputs::of).unwrap_or_default();
        let actions = Actions::default();
        let view = |path: &StepPath| {
            let step = self.run.step(path).filter(|_| path.is_step()).ok_or_else(|| missing_step(path))?;
            Ok(step_view(&self.run, step, path, &actions, &inputs))
        };
        paths.iter().map(view).collect()
    }
}

fn step_view<'a>(
    root: &'a Run,
    step: &'a Step,
    path: &StepPath,
    actions: &Actions<'a>,
    inputs: &CallInputs,
) -> StepView {
    let run = path.parent().and_then(|parent| root.nested(&parent)).unwrap_or(root);
    let passages = step.passages(path).into_iter();
    let passages: HashMap<_, _> =
        passages.map(|it| ((it.place.field, it.place.index as usize), it)).collect();
    let text = |field, index| passages.get(&(field, index)).map(|it| opening(it.place.clone(), it.text));
    let (mut call_numbers, mut variable_numbers, checks) = (0.., 0.., CallChecks::of(run));
    let cells = step.cells.iter().enumerate().map(|(index, cell)| {
        let (call_table, rows) = call_table(&Vec::from_iter(&cell.calls));
        let calls = cell.calls.iter().zip(rows).zip(&mut call_numbers);
        let calls =
            calls.map(|((call, row), number)| call_view(&checks, call, path.child(number), row, inputs));
        let variables =
            cell.changed.iter().zip(&mut variable_numbers).map(|(variable, number)| VariableView {
                name: variable.name.clone(),
                is_new: variable.is_new,
                value: text(Field::Variable, number),
            });
        CellView {
            prose: text(Field::Message, index),
            tool: cell.tool.as_deref().map(|name| clip(name, 80)),
            code: text(Field::Code, index),
            output_is_missing: cell.output_is_missing,
            has_failed: cell_failure(cell).is_some(),
            calls: calls.collect(),
            call_table,
            stdout: text(Field::Stdout, index),
            stderr: text(Field::Stderr, index),
            stdout_cut: passages.get(&(Field::Stdout, index)).and_then(|it| output_cut(root, cell, it)),
            stderr_cut: passages.get(&(Field::Stderr, index)).and_then(|it| output_cut(root, cell, it)),
            variables: variables.collect(),
            seconds: cell.seconds,
        }
    });
    StepView {
        path: path.clone(),
        level: path.level() as u32,
        action: actions.of(run, step),
        seconds: step.seconds,
        timestamp: step.timestamp.clone(),
        usage: step.usage,
        confidence: step.confidence,
        voice: step.voice,
        stop: step.stop,
        note: step.note.as_deref().map(|note| clip(note, 2000)),
        prompt_loss: prompt_loss(step, path),
        thinking: text(Field::Thinking, 0),
        cells: cells.collect(),
        closing_prose: text(Field::Message, step.cells.len()),
        feedback: text(Field::Feedback, 0),
        is_missing: step.is_missing,
        answer: step
            .answer
            .as_deref()
            .filter(|_| !run.answers_in_words(step))
            .map(|answer| clip(answer, 2000)),
    }
}
