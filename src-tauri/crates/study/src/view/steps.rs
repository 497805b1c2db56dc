//! Steps as the transcript shows them.

use std::collections::HashMap;

use fathom_analysis::action::{action, cell_failure, starvation};
use fathom_analysis::shown::prompt_loss;
use fathom_trace::text::clip;
use fathom_trace::{Field, Run, Step, StepPath};

use super::cuts::output_cut;
use super::texts::{missing_step, opening};
use crate::{CallView, CellView, Result, StepView, Study, VariableView};

impl Study {
    pub fn steps(&self, id: &str, paths: &[StepPath]) -> Result<Vec<StepView>> {
        let run = &self.load(id)?.run;
        let view = |path: &StepPath| {
            let step = run.step(path).filter(|_| path.is_step()).ok_or_else(|| missing_step(path))?;
            Ok(step_view(run, step, path))
        };
        paths.iter().map(view).collect()
    }
}

pub fn step_view(root: &Run, step: &Step, path: &StepPath) -> StepView {
    let run = path.parent().and_then(|parent| root.nested(&parent)).unwrap_or(root);
    let passages = step.passages(path).into_iter();
    let passages: HashMap<_, _> =
        passages.map(|it| ((it.place.field, it.place.index as usize), it)).collect();
    let text = |field, index| passages.get(&(field, index)).map(|it| opening(it.place.clone(), it.text));
    let (mut call_numbers, mut variable_numbers) = (0.., 0..);
    let cells = step.cells.iter().enumerate().map(|(index, cell)| {
        let calls = cell.calls.iter().zip(&mut call_numbers).map(|(call, number)| CallView {
            path: path.child(number),
            level: path.level() as u32 + 1,
            model: call.model.clone(),
            prompt: text(Field::CallPrompt, number),
            reply: text(Field::CallReply, number),
            error: call.error.as_deref().map(|error| clip(error, 2000)),
            stop: call.last_stop(),
            seconds: call.seconds,
            usage: call.usage.or_else(|| call.nested.as_ref()?.tokens().usage),
            batch_of: call.batch_of,
            starved: starvation(run, call),
            nested_step_count: call.nested.as_ref().map(|nested| nested.steps.len() as u32),
            nested_ending: call.nested.as_ref().map(|nested| nested.ending),
        });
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
        action: action(run, step),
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
