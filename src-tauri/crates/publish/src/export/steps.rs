//! Steps and sub-calls as flat rows, one run in memory at a time.

use std::io::Write;

use fathom_analysis::action::Actions;
use fathom_study::{Error, ErrorCode, Result, load};
use fathom_trace::text::counted;
use fathom_trace::{Cell, Run, Step, StepPath};
use serde_json::{Value, json};

use super::rows::Rows;
use crate::{ExportRequest, Publisher};

const STEP_COLUMNS: &str = "run step level started_by kind outcome caption voice thinking message code stdout stderr \
    answer cell_count sub_call_count seconds timestamp input_tokens output_tokens";
const CALL_COLUMNS: &str = "run call step level model prompt response error is_nested_run batch_of seconds input_tokens output_tokens";

impl Publisher {
    pub(super) fn write_steps(&self, request: &ExportRequest, out: &mut dyn Write) -> Result<String> {
        let rows = Rows::new(request.format, STEP_COLUMNS, out)?;
        let count = self.write_for_steps(&request.query, rows, |id, root| {
            let (actions, steps) = (Actions::default(), root.walk());
            let logged = steps.iter().filter(|(_, step)| !step.is_missing);
            logged.map(|(path, step)| step_row(id, &actions, root, path, step)).collect()
        })?;
        Ok(counted(count, "step"))
    }

    pub(super) fn write_calls(&self, request: &ExportRequest, out: &mut dyn Write) -> Result<String> {
        let rows = Rows::new(request.format, CALL_COLUMNS, out)?;
        let count = self.write_for_steps(&request.query, rows, |id, root| {
            root.walk().iter().flat_map(|(path, step)| call_rows(id, path, step)).collect()
        })?;
        Ok(counted(count, "sub-call"))
    }

    fn write_for_steps(
        &self,
        query: &str,
        mut rows: Rows,
        rows_of: fn(&str, &Run) -> Vec<Value>,
    ) -> Result<usize> {
        let (query, mut count) = (self.study.query(query)?, 0);
        let mut write = |id: &str, run: &Run| -> Result<()> {
            rows_of(id, run)
                .into_iter()
                .inspect(|_| count += 1)
                .try_for_each(|row| row.as_object().map_or(Ok(()), |row| rows.write(row)))
        };
        self.study.store().read(|reader| {
            // In the order of their sources, so that each frame is unpacked once.
            for number in reader.matching(&query)? {
                let stored = reader.unjudged_run(number)?;
                let Some((run, _)) = load::parse(reader, &stored)? else {
                    let id = stored.summary.id;
                    let advice = format!("To export the rest, add -run:{id} to the query.");
                    return Ok(Err(Error::new(
                        ErrorCode::Failed,
                        format!("The run {id} cannot be read back. {advice}"),
                    )));
                };
                if let Err(error) = write(&stored.summary.id, &run) {
                    return Ok(Err(error));
                }
            }
            Ok(Ok(()))
        })??;
        rows.finish().map(|()| count)
    }
}

fn step_row<'a>(id: &str, actions: &Actions<'a>, root: &'a Run, path: &StepPath, step: &'a Step) -> Value {
    let started_by = path.parent().filter(|call| !call.numbers().is_empty());
    let run = started_by.as_ref().and_then(|call| root.nested(call)).unwrap_or(root);
    let action = actions.of(run, step);
    let of_cells = |text: fn(&Cell) -> &str| {
        let texts: Vec<_> = step.cells.iter().map(text).filter(|text| !text.is_empty()).collect();
        (!texts.is_empty()).then(|| texts.join("\n"))
    };
    json!({
        "run": id, "step": path, "level": path.level(), "started_by": started_by,
        "kind": action.kind, "outcome": action.outcome, "caption": action.caption, "voice": step.voice,
        "thinking": step.thinking, "message": step.message,
        "code": of_cells(|cell| &cell.code), "stdout": of_cells(|cell| &cell.stdout),
        "stderr": of_cells(|cell| &cell.stderr), "answer": step.answer,
        "cell_count": step.cells.len(), "sub_call_count": step.calls().count(),
        "seconds": step.seconds, "timestamp": step.timestamp,
        "input_tokens": step.usage.map(|it| it.input), "output_tokens": step.usage.map(|it| it.output),
    })
}

fn call_rows(id: &str, path: &StepPath, step: &Step) -> Vec<Value> {
    let rows = step.calls().enumerate().map(|(index, call)| {
        let usage = call.own_usage();
        json!({
            "run": id, "call": path.child(index), "step": path, "level": path.level() + 1, "model": call.model,
            "prompt": call.prompt, "response": call.response, "error": call.error,
            "is_nested_run": call.nested.is_some(), "batch_of": call.batch_of, "seconds": call.seconds,
            "input_tokens": usage.map(|it| it.input), "output_tokens": usage.map(|it| it.output),
        })
    });
    rows.collect()
}
